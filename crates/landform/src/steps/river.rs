use super::basin::Basin;
use super::course::{check_points, course};
use super::shapes::POINTS;
use crate::build::{Budget, BuiltIn, Check, Context, Lower, Pattern, Role};
use crate::schema::{FRACTION, Kind, Limits, record};
use crate::shapes::{Course, Feature, RiverSpec};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Id, Math};
use std::sync::Arc;

/// The default `blend`, in river widths.
const BLEND_WIDTHS: f64 = 8.0;
/// The minimum default `blend`, in metres.
const MIN_BLEND: f64 = 30.0;
/// The height of the banks above the water, as a fraction of the depth.
const FREEBOARD: f64 = 0.5;
/// No bank is built under other water that is this many metres deep.
const SUBMERGED_DEPTH: f64 = 0.2;

record! {
    /// Cuts a bed with water in it, along a smooth curve. The water never runs uphill: where the
    /// ground rises, the bed cuts through. Put it below `Erode`.
    pub struct RiverStep as "River" {
        /// The course from source to mouth, each point as (x, z).
        points: Vec<[f64; 2]> [POINTS],
    } optional {
        /// The width from bank to bank, at the widest.
        width: f64 [Kind::Number(Limits::new(0.1, 1e4, "m"))] = 10.0,
        /// The depth from the surface to the middle of the bed.
        depth: f64 [Kind::Number(Limits::new(0.01, 1e3, "m"))] = 1.5,
        /// The distance from the banks over which the valley blends into the land. By default,
        /// eight widths.
        blend: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.1, 1e5, "m")))] = None,
        /// Makes the river's width and its valley uneven.
        ragged: f64 [Kind::Number(FRACTION)] = 0.15,
        /// Swings the river from side to side, at 1 by two and a half widths.
        meander: f64 [Kind::Number(FRACTION)] = 0.0,
        /// Pins the raggedness and the meanders, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [
    Plane(from: (500, 0), to: (-500, 0), range: (0, 70)),
    Noise(size: 400, range: (0, 50)),
    River(points: [(-520, -200), (-220, 60), (40, -110), (270, 130), (520, 40)], width: 24, depth: 3),
])"
}

impl Lower for RiverStep {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Water)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let ground = self.basin(cx)?.ground(cx, input);
        let cut = cx.math(Math::Min, &[ground, input], &[]);
        let depth = cx.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        let submerged = cx.math(Math::Unit, &[depth], &[0.0, SUBMERGED_DEPTH]);
        let raised = cx.math(Math::Subtract, &[ground, cut], &[]);
        let raised = cx.math(Math::Fade, &[raised, submerged], &[0.0]);
        let height = cx.math(Math::Add, &[cut, raised], &[]);
        let bounds = cx.bounds(ground);
        Ok(cx.clamp(height, bounds))
    }

    fn fill(&self, cx: &mut Context<'_>, _: Id, field: Filled, before: Id) -> Lowered<Id> {
        let basin = self.basin(cx)?;
        let on_water = |cx: &mut Context<'_>, value: f64| {
            let value = cx.constant(value);
            let own = cx.math(Math::Below, &[value, basin.distance], &[0.0, 0.0]);
            cx.max_field(before, own)
        };
        Ok(match field {
            Filled::Inland | Filled::Lake => basin.water(cx, before, field == Filled::Inland),
            Filled::Discharge => on_water(cx, self.spec(cx).discharge()),
            Filled::Flow => on_water(cx, 1.0),
            _ => basin.fill(cx, field, before),
        })
    }

    fn feature(&self, cx: &mut Context<'_>) -> Lowered<Option<Feature>> {
        Ok(Some(Feature::River(self.course(cx)?)))
    }

    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Points => self.points.len() as f64,
            Budget::RiverMetres => crate::shapes::length(&self.points),
            _ => 0.0,
        }
    }

    fn check(&self) -> Check {
        check_points(&self.points, "river", [1e6, 1e6])
    }
}

impl RiverStep {
    fn spec(&self, cx: &Context<'_>) -> RiverSpec {
        RiverSpec {
            width: self.width,
            freeboard: FREEBOARD * self.depth,
            blend: self.blend.unwrap_or(libm::fmax(BLEND_WIDTHS * self.width, MIN_BLEND)),
            ragged: self.ragged,
            meander: self.meander,
            seed: cx.seed(0) as u32,
            has_sea: cx.globals.has_sea,
        }
    }

    fn course(&self, cx: &mut Context<'_>) -> Lowered<Arc<Course<RiverSpec>>> {
        course(cx, self.spec(cx), &self.points)
    }

    fn basin(&self, cx: &mut Context<'_>) -> Lowered<Basin> {
        let spec = self.spec(cx);
        let surface = cx.before_step(|cx| cx.built_in(BuiltIn::WaterLevel))?;
        let Bounds { least, most } = cx.bounds(surface);
        let course = self.course(cx)?;
        let drawn =
            cx.draw(course, Bounds::UNIT, Bounds::around([spec.lowest(least, &self.points), most]));
        let RiverSpec { freeboard, blend, .. } = spec;
        Ok(Basin {
            rim: cx.before_step(|cx| cx.filled(Filled::Rim))?,
            distance: drawn.distance,
            level: drawn.value,
            depth: self.depth,
            inradius: self.width / 2.0,
            freeboard,
            blend,
        })
    }
}
