use super::island::{Coast, Falloff, INNER};
use crate::build::{Assets, Check, Context, Lower, Pattern, Scale, ensure};
use crate::schema::{AMOUNT, FRACTION, Kind, LENGTH, LENGTH_OR_NONE, record};
use landform_core::base::TICK;
use landform_core::lowering::Land;
use landform_core::lowering::{Fractal, Lowered};
use landform_core::program::{Bounds, Id, NoiseSource};
use landform_noise::Settings;
use landform_noise::engine::Octaves;

record! {
    /// Lowers the land to `floor` around each island of an endless, irregular archipelago. Islands
    /// that would overlap make room for each other.
    pub struct Islands {
        /// The mean distance between neighbours.
        spacing: f64 [Kind::Number(LENGTH)],
        /// The least and the greatest radius, at most `spacing`.
        radius: [f64; 2] [Kind::Pair(LENGTH)],
    }
    optional {
        /// The fraction of candidate positions that have an island.
        chance: f64 [Kind::Number(FRACTION)] = 1.0,
        /// The value between the islands.
        floor: f64 [Kind::Number(AMOUNT)] = 0.0,
        /// The share of each radius within which the value is left as it is.
        inner: f64 [Kind::Number(INNER)] = 0.5,
        /// How each island falls from its inner part to its rim.
        falloff: Falloff [Falloff::KIND] = Falloff::Smooth,
        /// Cuts bays into the coasts.
        ragged: f64 [Kind::Number(FRACTION)] = 0.0,
        /// Repeats exactly after this distance. 0 leaves an axis endless.
        period: Option<[f64; 2]> [Kind::Optional(&Kind::PerAxis(LENGTH_OR_NONE))] = None,
        /// Pins the islands' places, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 200, range: (0, 70)), Islands(spacing: 330, radius: (110, 220), inner: 0.1, floor: -15, ragged: 0.3)])"
}

impl Islands {
    fn discs(&self, seed: u64) -> Octaves {
        let settings =
            Settings::new(seed).size(self.spacing).period(self.period.unwrap_or_default());
        Octaves::discs(
            &settings,
            TICK,
            self.radius.map(|radius| radius / self.spacing),
            self.chance,
        )
    }
}

impl Lower for Islands {
    fn scale(&self, _: &Assets) -> Option<Scale> {
        Some(Scale::Islands(2.0 * self.radius[1]))
    }

    fn pattern(&self) -> Pattern {
        Pattern { period: self.period, ..Pattern::pinned(self.seed) }
    }

    fn land(&self, cx: &Context<'_>) -> Option<Land> {
        Some(Land::Discs { discs: self.discs(cx.seed(0)), radius: self.radius[1] })
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let period = self.period.unwrap_or_default();
        let closeness = cx.source(0, None, |seed| {
            Ok(NoiseSource {
                octaves: self.discs(seed),
                offset: [0; 4],
                turn: None,
                bounds: Bounds::UNIT,
            })
        })?;
        let distance = cx.affine(closeness, -1.0, 1.0);
        let bays = Fractal::coast((self.radius[0] + self.radius[1]) / 2.0, period);
        let Self { inner, floor, falloff, ragged, .. } = *self;
        Coast { radius: 1.0, inner, floor, falloff, ragged, bays }.lower(cx, input, distance)
    }

    fn check(&self) -> Check {
        let [least, most] = self.radius;
        ensure(least <= most, "radius", "`radius` is (least, greatest); swap them")?;
        ensure(
            most <= self.spacing,
            "radius",
            "a radius can be at most `spacing`; about half of it keeps islands apart",
        )
    }
}
