use super::basin::Basin;
use super::drawn_water::{DrawnWater, Footprint};
use super::shapes::POINTS;
use crate::build::{Budget, Check, Context, Lower, Pattern, Role, Waterline, ensure};
use crate::schema::{FRACTION, Kind, LENGTH, Limits, POSITION, record};
use crate::shapes::{self, Capture, Feature, Figure};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Id};
use std::sync::Arc;

/// The minimum default `blend`, in metres.
const MIN_BLEND: f64 = 10.0;
/// The height of the banks above the water, as a fraction of the blend.
const FREEBOARD: f64 = 0.006;

record! {
    /// Digs a basin that holds water at `level`. Where the ground is lower, it builds a bank. Give
    /// it a `radius` or `points`. Earlier streams run down into it, and a higher lake that it cuts
    /// into is drained.
    pub struct LakeStep as "Lake" {
        /// The height of the water's surface.
        level: f64 [Kind::Number(Limits::new(-1e6, 1e6, "m"))],
    } optional {
        /// The centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// No water is further than this from `center`.
        radius: Option<f64> [Kind::Optional(&Kind::Number(LENGTH))] = None,
        /// The shore, instead of a `radius`: a smooth ring through these points, each as (x, z).
        points: Vec<[f64; 2]> [POINTS] = Vec::new(),
        /// The depth from the surface to the floor.
        depth: f64 [Kind::Number(Limits::new(0.01, 1e5, "m"))] = 8.0,
        /// The distance from the shore over which the banks blend into the land. By default, the
        /// distance from the shore to the lake's middle.
        blend: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.1, LENGTH.most, "m")))] = None,
        /// Pushes headlands into the lake. 0 leaves the shore as it was drawn.
        ragged: f64 [Kind::Number(FRACTION)] = 0.3,
        /// Pins the headlands, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 600, range: (0, 160)), Lake(radius: 230, level: 70, depth: 14)])"
}

impl Lower for LakeStep {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Water)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(self.carve(cx, input)?.ground)
    }

    fn fill(&self, cx: &mut Context<'_>, input: Id, field: Filled, before: Id) -> Lowered<Id> {
        let basin = self.basin(cx)?;
        Ok(match field {
            Filled::Inland => self.carve(cx, input)?.inland,
            Filled::Lake => self.carve(cx, input)?.lake,
            Filled::Rim => basin.fill(cx, Filled::Shelter, before),
            _ => basin.fill(cx, field, before),
        })
    }

    fn feature(&self, cx: &mut Context<'_>) -> Lowered<Option<Feature>> {
        let is_sea = cx.globals.has_sea && self.level <= 0.0;
        Ok(Some(Feature::Lake(self.drawn(cx)?)).filter(|_| !is_sea))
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
            _ => 0.0,
        }
    }

    fn check(&self) -> Check {
        if self.radius.is_some() {
            return ensure(
                self.points.is_empty(),
                "points",
                "a lake has a `radius` or `points`; remove one",
            );
        }
        ensure(!self.points.is_empty(), "", "a lake needs a `radius`, or `points` for its shore")?;
        ensure(
            self.center == [0.0; 2],
            "center",
            "`points` say where this lake lies; remove `center`",
        )?;
        let has_area =
            self.points.len() >= 3 && Figure::polygon(&self.points, 0.0).inradius() > 0.0;
        ensure(
            has_area,
            "points",
            "these points go round no area; give three or more that are not in a line",
        )
    }
}

impl LakeStep {
    /// The lake's outline, built once for this step.
    fn drawn(&self, cx: &mut Context<'_>) -> Lowered<Arc<shapes::DrawnLake>> {
        cx.once(|cx| {
            let figure = match self.radius {
                Some(radius) => Figure::circle(self.center, radius, 0.0),
                None => Figure::ring(&self.points, 0.0),
            };
            let blend = self.blend.unwrap_or_else(|| libm::fmax(figure.inradius(), MIN_BLEND));
            Ok(shapes::DrawnLake::new(
                figure.softened(blend, self.ragged).seeded(cx.seed(0) as u32).measured(),
                self.level,
                cx.assets.store.isa(),
            ))
        })
    }
}

impl DrawnWater for LakeStep {
    fn footprint(&self, cx: &mut Context<'_>) -> Lowered<Footprint> {
        let lake = self.drawn(cx)?;
        Ok(Footprint { guide: lake.corners.into(), reach: lake.blend, takes_rivers: false })
    }

    fn basin(&self, cx: &mut Context<'_>) -> Lowered<Basin> {
        let drawn_lake = self.drawn(cx)?;
        let distance = cx.draw(drawn_lake.shapes.clone(), Bounds::UNIT, Bounds::UNIT).distance;
        let shapes::DrawnLake { inradius, blend, .. } = *drawn_lake;
        Ok(Basin {
            distance,
            level: cx.constant(self.level),
            depth: self.depth,
            inradius,
            freeboard: FREEBOARD * blend,
            blend,
            is_lake: true,
        })
    }
}
