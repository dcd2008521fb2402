use crate::build::{Bank, Context, Lower, Pattern, Role};
use crate::schema::{FRACTION, Kind, Limits, record};
use landform_core::lowering::{Filled, Fractal, Lowered};
use landform_core::program::{Builder, Id, Math};
use landform_noise::Settings;

// All tuned by eye. Lengths are multiples of the layers' `thickness`.
/// Each pair of layers is moved by up to this much, which makes their thickness uneven.
const THICKNESS_JITTER: f64 = 1.25;
/// The size of the noise that breaks up the cliffs, and how far it moves them up or down.
const CLIFF_NOISE: [f64; 2] = [2.2, 0.075];
/// The size of the cones of scree, and how much of a cliff they can bury.
const CONE_NOISE: [f64; 2] = [1.3, 0.3];
/// The least and the greatest share of a layer's slope that draws together into scree and a cliff.
const STEEP_PART: [f64; 2] = [0.3, 0.62];
/// The fraction of the steep part that is cliff.
const CLIFF_SHARE: f64 = 0.3;
/// The fraction of a layer's height that the scree makes up.
const SCREE_RISE: f64 = 0.22;
/// How hard the softest and the hardest beds are.
const HARDNESS: [f64; 2] = [0.3, 1.0];
/// A rim is rounded over this much of its height.
const RIM_ROUNDING: f64 = 0.02;

record! {
    /// Layers of rock, of uneven thickness and hardness. Each hard bed stands out of a slope as a
    /// cliff, with a bench above it and scree below. It only raises the land, by less than two
    /// layers, and leaves water and roads alone. It reads metres, and fills `rock` and `scree`.
    pub struct Strata {
        /// The mean height from one cliff's rim to the next.
        thickness: f64 [Kind::Number(Limits::new(0.1, 1e6, "m"))],
    } optional {
        /// 0 leaves the slopes as they were; at 1, the hardest beds have level tops.
        hardness: f64 [Kind::Number(FRACTION)] = 0.9,
        /// The slope of the layers.
        dip: f64 [Kind::Number(Limits::new(0.0, 60.0, "°"))] = 0.0,
        /// The direction in which the layers slope down, clockwise from north.
        angle: f64 [Kind::Number(Limits::new(-360.0, 360.0, "°"))] = 0.0,
        /// Pins the layers, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 900, octaves: 4, range: (0, 260)), Strata(thickness: 45, dip: 2)])"
}

impl Lower for Strata {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Surface)
    }

    fn bank(&self) -> Bank {
        Bank::Sheltered
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Beds { lift, .. } = self.beds(cx, input)?;
        Ok(cx.math(Math::AddScaled, &[input, lift], &[self.thickness]))
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        Ok(match field {
            Filled::Rock => {
                let Beds { cliff, .. } = self.beds(cx, input)?;
                cx.max_field(before, cliff)
            }
            Filled::Scree => {
                let Beds { cliff, scree, .. } = self.beds(cx, input)?;
                let scree = cx.max_field(before, scree);
                cx.math(Math::Fade, &[scree, cliff], &[0.0])
            }
            _ => before,
        })
    }
}

/// The effect of the strata at a position: the lift, and the masks of cliff and scree.
struct Beds {
    /// How far the ground is raised, in layer thicknesses.
    lift: Id,
    cliff: Id,
    scree: Id,
}

impl Strata {
    fn beds(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Beds> {
        let depth = self.depth_in_layers(cx, input)?;
        let [layer, within] = cx.split(depth);
        let mut random = |part: u64, [least, most]: [f64; 2]| {
            let random = random(cx, part, layer);
            cx.affine(random, most - least, least)
        };
        let hardness = random(1, HARDNESS.map(|share| share * self.hardness));
        let hardness = cx.math(Math::Root, &[hardness], &[]);
        let random = self::random(cx, 2, layer);
        let steep = cx.affine(random, STEEP_PART[1] - STEEP_PART[0], STEEP_PART[0]);

        // From 0 at the foot of the scree to 1 at the rim.
        let climbed = cx.math(Math::Direction, &[within, steep], &[1.0]);
        let cones = self.noise(cx, 4, CONE_NOISE, 2)?;
        let face = cx.math(Math::Affine, &[climbed], &[1.0 - CLIFF_SHARE, 1.0 / CLIFF_SHARE, 0.0]);
        let face = cx.math(Math::AddScaled, &[face, cones], &[1.0]);
        let apron = cx.math(Math::Square, &[climbed], &[]);
        let apron = cx.affine(apron, SCREE_RISE / ((1.0 - CLIFF_SHARE) * (1.0 - CLIFF_SHARE)), 0.0);
        let wall = cx.affine(face, 1.0 - SCREE_RISE, SCREE_RISE);
        let rise = cx.math(Math::Max, &[apron, wall], &[]);
        let height = cx.affine(steep, -1.0, 1.0);
        let rise = cx.times(rise, height);
        let bench = cx.affine(within, -1.0, 1.0);
        let lift = cx.math(Math::SmoothMin, &[rise, bench], &[RIM_ROUNDING]);
        let lift = cx.math(Math::Max, &[lift, Builder::ZERO], &[]);

        let strength = self.clearance_mask(cx, input)?;
        let strength = cx.times(strength, hardness);
        let shown = cx.math(Math::Ramp, &[strength], &[0.2, 0.6]);
        let over_rim = cx.math(Math::Subtract, &[rise, bench], &[]);
        let below_rim =
            cx.math(Math::Below, &[shown, over_rim], &[RIM_ROUNDING, 2.0 * RIM_ROUNDING]);
        let exposed = cx.math(Math::Subtract, &[wall, apron], &[]);
        let scree = cx.math(Math::Below, &[below_rim, exposed], &[0.0, RIM_ROUNDING]);
        Ok(Beds {
            lift: cx.times(lift, strength),
            cliff: cx.math(Math::Above, &[below_rim, exposed], &[0.0, RIM_ROUNDING]),
            scree: cx.math(Math::Above, &[scree, climbed], &[0.25, 0.3]),
        })
    }

    /// How many layers lie below a position, less some multiple of their cycle.
    fn depth_in_layers(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        if self.dip > 0.0 && cx.period_above().is_some_and(|period| period != [0.0; 2]) {
            let message = "layers that dip cannot repeat; remove `dip`, or the `period`";
            return Err(cx.error_on("dip", message.into()));
        }
        let (east, north) = libm::sincos(self.angle.to_radians());
        let rate = libm::tan(self.dip.to_radians()) / self.thickness;
        let frame = cx.frame();
        let tilt = cx.phase(frame, [east * rate, -north * rate], (2 * Math::ROLLS).into());
        let even = cx.math(Math::AddScaled, &[tilt, input], &[1.0 / self.thickness]);
        let broken = self.noise(cx, 3, CLIFF_NOISE, 4)?;
        let even = cx.add(even, broken);

        let pairs = cx.affine(even, 0.5, 0.0);
        let [pair, within] = cx.split(pairs);
        let next = cx.affine(pair, 1.0, 1.0);
        let [from, to] = [pair, next].map(|pair| random(cx, 0, pair));
        let moved = cx.math(Math::Mix, &[from, to, within], &[]);
        Ok(cx.math(Math::AddScaled, &[even, moved], &[THICKNESS_JITTER]))
    }

    /// Noise for one `part` of the seed, with a size and an amplitude in layer thicknesses.
    fn noise(
        &self,
        cx: &mut Context<'_>,
        part: u64,
        [size, reach]: [f64; 2],
        octaves: u32,
    ) -> Lowered<Id> {
        let period = cx.period_above().unwrap_or_default();
        let settings =
            Settings::default().size(size * self.thickness).octaves(octaves).period(period);
        cx.fractal(part, &Fractal::new(settings, [-reach, reach]))
    }

    /// A mask that is 0 in water, on roads and at the coast, and 1 well away from them.
    fn clearance_mask(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        if !cx.is_in_height() {
            return Ok(cx.constant(1.0));
        }
        let mut clearance_mask = match cx.globals.has_sea {
            true => cx.math(Math::Ramp, &[input], &[0.0, self.thickness / 2.0]),
            false => cx.constant(1.0),
        };
        if cx.before_step(|cx| Ok(cx.follows(&[Role::Erosion, Role::Water, Role::Road])))? {
            let wetness = cx.before_step(|cx| cx.filled(Filled::Wetness))?;
            let wet = cx.math(Math::Ramp, &[wetness], &[0.4, 0.95]);
            clearance_mask = cx.math(Math::Fade, &[clearance_mask, wet], &[0.0]);
            clearance_mask = cx.sheltered(clearance_mask)?;
        }
        Ok(clearance_mask)
    }
}

/// A random value from 0 to 1 for each whole number `layer`.
fn random(cx: &mut Context<'_>, part: u64, layer: Id) -> Id {
    let seed = (cx.seed(part) >> 40) as f64;
    cx.math(Math::Roll, &[layer], &[seed])
}
