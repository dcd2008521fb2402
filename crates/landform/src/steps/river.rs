use super::basin::Basin;
use super::course::{check_points, course};
use super::drawn_water::{DrawnWater, Footprint};
use super::shapes::POINTS;
use crate::build::{Budget, BuiltIn, Check, Context, Lower, Pattern, Role, Waterline};
use crate::schema::{FRACTION, Kind, Limits, record};
use crate::shapes::{Capture, Course, Feature, RiverSpec, distinct};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Id, Math};
use std::sync::Arc;

/// The default `blend`, in river widths.
const BLEND_WIDTHS: f64 = 8.0;
/// The minimum default `blend`, in metres.
const MIN_BLEND: f64 = 30.0;
/// The height of the banks above the water, as a fraction of the depth.
const FREEBOARD: f64 = 0.5;

record! {
    /// Cuts a bed with water in it, along a smooth curve. The water never runs uphill: where the
    /// ground rises, the bed cuts through. An earlier river that it cuts into from below ends there.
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
        /// Gives the river the looping bends of one on a floodplain, as `Erode` does. At 1 they reach about
        /// five widths to each side, and double its length.
        bends: f64 [Kind::Number(FRACTION)] = 0.0,
        /// Pins the raggedness and the meanders, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
        /// Runs the river from its higher end, and never below the water that it ends in. By
        /// default on from version 3.
        downhill: Option<bool> [Kind::Optional(&Kind::Flag)] = None,
        /// Takes all the water of each earlier river that it crosses, even at the same level. By
        /// default on from version 3.
        captures: Option<bool> [Kind::Optional(&Kind::Flag)] = None,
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
        Ok(self.carve(cx, input)?.ground)
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let basin = self.basin(cx)?;
        let spec = self.spec(cx);
        let on_water = |cx: &mut Context<'_>, value: f64| {
            let value = cx.constant(value);
            let own = cx.math(Math::Below, &[value, basin.distance], &[0.0, 0.0]);
            cx.max_field(before, own)
        };
        Ok(match field {
            Filled::Inland => self.carve(cx, input)?.inland,
            Filled::Lake => self.carve(cx, input)?.lake,
            Filled::Discharge => on_water(cx, spec.discharge),
            Filled::Current => {
                let speed = cx.constant(spec.point([0.0; 3]).speed.into());
                cx.math(Math::Pick, &[before, speed, basin.distance], &[])
            }
            Filled::Flow => on_water(cx, 1.0),
            _ => basin.fill(cx, field, before),
        })
    }

    fn feature(&self, cx: &mut Context<'_>) -> Lowered<Option<Feature>> {
        Ok(Some(Feature::River(self.course(cx)?)))
    }

    fn waterline(&self, cx: &mut Context<'_>) -> Lowered<Option<Waterline>> {
        Ok(Some(self.basin(cx)?.waterline()))
    }

    fn capture(&self, cx: &mut Context<'_>) -> Lowered<Option<Arc<Capture>>> {
        self.capture_of(cx)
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
        let version = cx.globals.version;
        RiverSpec {
            width: self.width,
            depth: self.depth,
            discharge: match version.gauges_rivers() {
                true => RiverSpec::discharge_of_channel(self.width, self.depth),
                false => RiverSpec::discharge_of_width(self.width),
            },
            freeboard: FREEBOARD * self.depth,
            blend: self.blend.unwrap_or(libm::fmax(BLEND_WIDTHS * self.width, MIN_BLEND)),
            ragged: self.ragged,
            meander: self.meander,
            bends: self.bends,
            seed: cx.seed(0) as u32,
            has_sea: cx.globals.has_sea,
            is_downhill: self.downhill.unwrap_or(version.guides_rivers()),
        }
    }

    fn course(&self, cx: &mut Context<'_>) -> Lowered<Arc<Course<RiverSpec>>> {
        course(cx, self.spec(cx), &self.points)
    }
}

impl DrawnWater for RiverStep {
    fn footprint(&self, cx: &mut Context<'_>) -> Lowered<Footprint> {
        let spec = self.spec(cx);
        let points: Vec<_> = distinct(&self.points).iter().map(|&at| self.points[at]).collect();
        let takes_rivers = self.captures.unwrap_or(cx.globals.version.guides_rivers());
        Ok(Footprint { guide: spec.curve(&points), reach: spec.reach(), takes_rivers })
    }

    fn basin(&self, cx: &mut Context<'_>) -> Lowered<Basin> {
        let spec = self.spec(cx);
        let surface = cx.before_step(|cx| cx.built_in(BuiltIn::WaterLevel))?;
        let Bounds { least, most } = cx.bounds(surface);
        let course = self.course(cx)?;
        let bounds = Bounds::around([spec.lowest(least, &self.points), most]);
        let drawn = cx.draw(course, Bounds::around([0.0, spec.max_rise()]), bounds);
        let mut level = drawn.value;
        if cx.is_below_water() {
            let risen = cx.math(Math::Add, &[level, drawn.sum], &[]);
            level = cx.clamp(risen, bounds);
        }
        let RiverSpec { freeboard, blend, .. } = spec;
        Ok(Basin {
            distance: drawn.distance,
            level,
            depth: self.depth,
            inradius: self.width / 2.0,
            freeboard,
            blend,
            is_lake: false,
        })
    }
}
