use crate::build::{Assets, Context, Lower, Pattern, Scale};
use crate::schema::{Kind, LENGTH, Limits, record};
use landform_core::base::{metres, ticks};
use landform_core::lowering::{Fractal, Lowered};
use landform_core::program::{Bounds, Frame, Id, Math};
use landform_noise::Settings;

// All tuned by eye. Lengths are multiples of the dunes' `size`.
/// The size of the noise that makes crests wind, and how far it moves them.
const WINDING: [f64; 2] = [4.2, 0.58];
/// The size of the noise that varies the dunes' height, and the fraction of it that the lowest
/// keep.
const SAND_SUPPLY: [f64; 2] = [1.5, 0.0];
/// The slope of a slip face. Dry sand slips at about 34°; this leaves room for what a curved face
/// adds.
const SLIP_FACE_DEGREES: f64 = 31.0;
/// No dune is higher than this share of its length, which keeps its windward side gentle.
const MAX_HEIGHT_RATIO: f64 = 0.14;
/// The fraction of its length at which a dune would reach its full height.
const CREST_POSITION: f64 = 0.9;
/// Where dunes spread out, their local frequency still counts as this fraction of the nominal one.
const MIN_FREQUENCY: f64 = 0.9;

record! {
    /// Adds dunes of sand, in metres: long windward slopes, sharp brinks, and slip faces of about 31°.
    pub struct Dunes {
        /// The distance from one crest to the next.
        size: f64 [Kind::Number(LENGTH)],
        /// The height of the tallest dunes, capped at a seventh of `size`.
        height: f64 [Kind::Number(Limits::new(0.0, 1e6, "m"))],
    } optional {
        /// The direction that the wind blows towards and the slip faces face, clockwise from north.
        angle: f64 [Kind::Number(Limits::new(-360.0, 360.0, "°"))] = 90.0,
        /// Pins the dunes, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Constant(value: 10), Dunes(size: 200, height: 26, angle: 110)])"
}

impl Lower for Dunes {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn scale(&self, _: &Assets) -> Option<Scale> {
        Some(Scale::Features(self.size))
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let period = cx.period_above().unwrap_or_default();
        let (east, north) = libm::sincos(self.angle.to_radians());
        let mut rates = [east / self.size, -north / self.size];
        for (rate, period) in rates.iter_mut().zip(period).filter(|(_, period)| *period > 0.0) {
            *rate = (*rate * period).round() / period;
        }
        let frame = cx.frame();
        let straight = cx.phase(frame, rates, 1.0);
        let winding = self.winding(cx, frame)?;
        let phase = cx.add(straight, winding);
        let [_, within] = cx.split(phase);

        // The local frequency of the dunes, which converts a phase into a distance.
        let step = ticks(self.size / 64.0).max(1);
        let mut frequency = [phase; 2];
        for (axis, by) in [[step, 0], [0, step]].into_iter().enumerate() {
            let ahead = cx.shifted(frame, by);
            let ahead = self.winding(cx, ahead)?;
            let difference = cx.math(Math::Subtract, &[ahead, winding], &[]);
            frequency[axis] =
                cx.affine(difference, self.size / metres(step), self.size * rates[axis]);
        }
        let frequency = cx.math(Math::Length, &frequency, &[]);
        let least = cx.constant(MIN_FREQUENCY);
        let frequency = cx.math(Math::SmoothMax, &[frequency, least], &[2.0 * MIN_FREQUENCY]);

        let height = libm::fmin(self.height, MAX_HEIGHT_RATIO * self.size);
        let supply = Settings::default().size(SAND_SUPPLY[0] * self.size).octaves(1).period(period);
        let supply = cx.fractal(1, &Fractal::new(supply, [SAND_SUPPLY[1] * height, height]))?;
        let windward = cx.math(Math::Ramp, &[within], &[0.0, CREST_POSITION]);
        let windward = cx.times(windward, supply);
        let to_foot = cx.affine(within, -1.0, 1.0);
        let slip = libm::tan(SLIP_FACE_DEGREES.to_radians()) * self.size;
        let face = cx.math(Math::Direction, &[to_foot, frequency], &[slip]);
        let dunes = cx.math(Math::Min, &[windward, face], &[]);
        let dunes = cx.clamp(dunes, Bounds::around([0.0, height]));
        Ok(cx.add(input, dunes))
    }
}

impl Dunes {
    /// The noise that shifts the dunes' phase, so that their crests wind.
    fn winding(&self, cx: &mut Context<'_>, frame: Frame) -> Lowered<Id> {
        let [size, reach] = WINDING;
        let period = cx.period_above().unwrap_or_default();
        let settings = Settings::default()
            .size(size * self.size)
            .octaves(2)
            .lacunarity(2.6)
            .persistence(0.5)
            .period(period);
        cx.in_frame(frame, |cx| cx.fractal(0, &Fractal::new(settings, [-reach, reach])))
    }
}
