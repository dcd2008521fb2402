use crate::build::{Bank, Budget, BuiltIn, Context, Lower, Pattern, Role, StencilSample};
use crate::schema::{Kind, Limits, record};
use landform_core::lowering::{Filled, Fractal, Lowered};
use landform_core::program::{Bounds, Builder, Frame, Id, Math};
use landform_erosion::weather;
use landform_noise::Settings;

/// Beyond this many metres, heights are too coarse for water to find its way.
const MAX_HEIGHT: f64 = 1e8;
/// A change stays within this share of `depth`, so that rounding cannot take it past.
const MAX_CHANGE: f64 = 0.999;
/// Land by the sea loses at most this share of its height.
const MAX_COASTAL_LOSS: f64 = 0.8;
/// Land by the sea gains at most this many times its height, so that a fan ends at the shore.
const MAX_COASTAL_GAIN: f64 = 4.0;
// All tuned by eye.
/// The size of the crags that weathered ground has between the finest nodes, in cells.
const CRAG_SIZE: f64 = 1.4;
/// How far the crags stand out, in cells.
const CRAG_HEIGHT: f64 = 0.07;
/// The change of height at which crags have their full height, as a fraction of `depth`.
const FULL_CRAGS_AT: f64 = 0.05;
/// The deposit thickness at which the field `deposits` is 0.5, as a fraction of `depth`.
const HALF_DEPOSIT: f64 = 0.03;
/// The simulated flow at which the saturation curve of the field `flow` reaches a half.
const HALF_FLOW: f64 = 0.4;

record! {
    /// Cuts branching gullies into slopes, and lays scree and fans below them. It keeps the shape
    /// of the land, leaves water, flats and roads alone, and works anywhere. It reads metres, and
    /// fills the fields `flow`, `wear` and `deposits`.
    pub struct Weather {
        /// About the distance between the largest gullies. The finest are a 16th of that.
        size: f64 [Kind::Number(Limits::new(0.5, 1e6, "m"))],
        /// No point moves up or down by more than this. A third of `size` is dramatic.
        depth: f64 [Kind::Number(Limits::new(0.0, 1e6, "m"))],
    } optional {
        /// Pins the gullies, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 900, octaves: 2, range: (0, 330)), Weather(size: 128, depth: 40)])"
}

impl Lower for Weather {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Surface)
    }

    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Weathers => 1.0,
            _ => 0.0,
        }
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn bank(&self) -> Bank {
        Bank::Sheltered
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let Some(Weathering { change, .. }) = self.read(cx, input)? else { return Ok(input) };
        Ok(cx.math(Math::Add, &[input, change], &[]))
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let Some(Weathering { change, flow, deposit }) = self.read(cx, input)? else {
            return Ok(before);
        };
        let own = match field {
            Filled::Flow => {
                let brightened = cx.math(Math::Saturate, &[flow], &[HALF_FLOW]);
                cx.affine(brightened, 1.0 + HALF_FLOW, 0.0)
            }
            Filled::Wear => {
                let cut = cx.math(Math::Subtract, &[deposit, change], &[]);
                cx.math(Math::Unit, &[cut], &[0.0, self.depth])
            }
            Filled::Deposits => cx.math(Math::Saturate, &[deposit], &[HALF_DEPOSIT * self.depth]),
            _ => return Ok(before),
        };
        Ok(cx.max_field(before, own))
    }
}

/// The simulation's results at a position.
struct Weathering {
    change: Id,
    flow: Id,
    deposit: Id,
}

impl Weather {
    /// Samples the simulation, adding crags and sparing water and roads. `None` if the step changes
    /// nothing.
    fn read(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Option<Weathering>> {
        let before = cx.bounds(input);
        if before.most > MAX_HEIGHT || before.least < -MAX_HEIGHT {
            return Err(cx.error(
                "Weather reads metres, up to 1e8 either way; scale the heights down before it"
                    .into(),
            ));
        }
        if self.depth < 1e-6 {
            return Ok(None);
        }
        let period = cx.period_above().unwrap_or_default();
        let pyramid = cx.once(|cx| {
            let lattices = weather::Weather::lattices(self.size, period);
            let input = cx.input(&lattices.cells(), |cx| {
                Ok(vec![cx.above(Frame::SAMPLE)?, protected(cx)?])
            })?;
            cx.check_span(&input.0, &lattices, 0, ("size", self.size))?;
            let stencil = weather::Weather {
                seed: cx.seed(0),
                size: self.size as f32,
                depth: self.depth as f32,
            };
            Ok(cx.pyramid(stencil, lattices, input))
        })?;
        let cell = pyramid.lattices.cell(pyramid.lattices.finest);
        let max_change = MAX_CHANGE * self.depth;
        let bounds: [_; weather::Weather::SHOWN] = [
            Bounds::around([-max_change, max_change]),
            Bounds::UNIT,
            Bounds::around([0.0, 2.0 * max_change]),
        ];
        let Some(StencilSample { planes: [mut change, flow, deposit], .. }) =
            cx.sheets(pyramid, cx.frame(), bounds)
        else {
            return Ok(None);
        };
        let crags =
            Settings::default().size(CRAG_SIZE * cell).octaves(4).persistence(0.42).period(period);
        let crags =
            cx.fractal(1, &Fractal::new(crags, [-CRAG_HEIGHT * cell, CRAG_HEIGHT * cell]))?;
        let size = cx.math(Math::Abs, &[change], &[]);
        let weathered = cx.math(Math::Unit, &[size], &[0.0, FULL_CRAGS_AT * self.depth]);
        let crags = cx.math(Math::Multiply, &[crags, weathered], &[]);
        change = cx.math(Math::Add, &[change, crags], &[]);
        change = cx.clamp(change, bounds[0]);
        if !cx.is_in_height() {
            return Ok(Some(Weathering { change, flow, deposit }));
        }
        if cx.globals.has_sea {
            let lowest = cx.affine(input, -MAX_COASTAL_LOSS, 0.0);
            let ashore = cx.math(Math::Max, &[change, lowest], &[]);
            change = cx.clamp(ashore, bounds[0]);
            if cx.globals.mends_water {
                let highest = cx.affine(input, MAX_COASTAL_GAIN, 0.0);
                let unbounded = cx.math(Math::Min, &[change, highest], &[]);
                let own = cx.bounds(change);
                change = cx.spanning(unbounded, own);
            }
        }
        // The simulation's grid can miss a stream, so water is protected here too.
        let [change, flow, deposit] = [change, flow, deposit].map(|value| cx.sheltered(value));
        Ok(Some(Weathering { change: change?, flow: flow?, deposit: deposit? }))
    }
}

/// A mask that is above 0 where there is water or a road, which the simulation must not change.
fn protected(cx: &mut Context<'_>) -> Lowered<Id> {
    if !cx.is_in_height() {
        return Ok(Builder::ZERO);
    }
    cx.before_step(|cx| {
        let water = cx.built_in(BuiltIn::Water)?;
        let road = cx.filled(Filled::Road)?;
        Ok(cx.max_field(road, water))
    })
}
