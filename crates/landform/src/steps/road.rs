use super::course::{check_points, course};
use super::shapes::POINTS;
use crate::build::{
    Budget, BuiltIn, Check, Context, Earthworks, FigureSample, Lower, Role, Version, Waterline,
};
use crate::schema::{Kind, Limits, record};
use crate::shapes::{Feature, RoadSpec, UndercutShores};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Id, Math};

/// The ground is sheltered from `Weather` up to this fraction of the earthworks' reach.
const SHELTER_REACH: f64 = 0.4;
/// The defaults from version 3: `bridge` and `traverse` in metres, and `radius` in widths.
const BRIDGE: f64 = 120.0;
const TRAVERSE: f64 = 400.0;
const RADIUS_WIDTHS: f64 = 2.0;

record! {
    /// Builds a road through some points, level across, with cuts and embankments. Where the direct
    /// line is too steep, it finds its own route, with hairpins. It meets earlier roads at their
    /// height, leaves a gap for a bridge over each river or narrow strait, and fills the field `road`.
    pub struct Road {
        /// The points to pass through, each as (x, z). The road starts and ends at ground level.
        points: Vec<[f64; 2]> [POINTS],
    } optional {
        /// The road's width. There is also a level verge of 1.5 m on each side.
        width: f64 [Kind::Number(Limits::new(0.1, 500.0, "m"))] = 6.0,
        /// The road's maximum slope.
        steepest: f64 [Kind::Number(Limits::new(0.1, 45.0, "°"))] = 8.0,
        /// The depth of cut or embankment beyond which the road looks for another route. Where
        /// there is none, they can be four times as deep.
        cut: f64 [Kind::Number(Limits::new(0.1, 500.0, "m"))] = 8.0,
        /// Builds the road after the last `Lake`, `River` or `Erode` of the stack, so that it sees
        /// the water of steps below it too. A point in one of `Erode`'s lakes then moves to the
        /// shore. By default on from version 3.
        all_water: Option<bool> [Kind::Optional(&Kind::Flag)] = None,
        /// The longest bridge over the sea or a lake. By default 120 m from version 3, and 0 before.
        bridge: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 5000.0, "m")))] = None,
        /// The least radius of a bend, unless the road's own points force a tighter one. By default
        /// twice the width from version 3, and before that 0, which sets no limit.
        radius: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1000.0, "m")))] = None,
        /// The extra length of road that is worth building to save one hairpin. More gives longer
        /// traverses. By default 400 m from version 3, and 0 before.
        traverse: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e4, "m")))] = None,
    }
    example "World(version: 3, height: [
    Plane(from: (0, 330), to: (0, -330), range: (0, 130)),
    Noise(size: 500, octaves: 4, range: (0, 40)),
    Road(points: [(-200, 420), (160, -420)], width: 12, steepest: 5),
])"
}

impl Lower for Road {
    fn role(&self) -> Option<Role> {
        Some(Role::Road)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn waits_for_water(&self, version: Version) -> bool {
        self.all_water.unwrap_or(version.engineers_roads())
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let figures = self.read(cx)?;
        let works = Earthworks::of_road(self.spec(cx.globals.version).reach());
        let earlier = cx.before_step(|cx| cx.filled(Filled::Road))?;
        Ok(cx.earthworks(input, &figures, works, earlier))
    }

    fn fill(&self, cx: &mut Context<'_>, _: Id, field: Filled, before: Id) -> Lowered<Id> {
        let drawn = self.read(cx)?;
        let own = match field {
            Filled::Road => cx.on_dry_land(drawn.sum)?,
            Filled::Shelter => {
                let fade = [
                    RoadSpec::VERGE + SHELTER_REACH * self.spec(cx.globals.version).reach(),
                    RoadSpec::VERGE,
                ];
                let near = cx.math(Math::Ramp, &[drawn.distance], &fade);
                cx.max_field(near, drawn.sum)
            }
            _ => return Ok(before),
        };
        Ok(cx.max_field(before, own))
    }

    fn feature(&self, cx: &mut Context<'_>) -> Lowered<Option<Feature>> {
        Ok(Some(Feature::Road(course(cx, self.spec(cx.globals.version), &self.points)?)))
    }

    fn undercut_shores(&self, cx: &mut Context<'_>) -> Lowered<Option<Waterline>> {
        if !cx.is_below_erosion() {
            return Ok(None);
        }
        let spec = self.spec(cx.globals.version);
        let course = course(cx, spec, &self.points)?;
        let shores = cx.once(|cx| Ok(UndercutShores::new(course, &cx.assets.store)))?;
        let distance = cx.draw_second(shores, Bounds::UNIT, Bounds::UNIT).distance;
        Ok(Some(Waterline::new(distance, spec.reach(), true)))
    }

    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Points => self.points.len() as f64,
            Budget::RoadMetres => crate::shapes::length(&self.points),
            _ => 0.0,
        }
    }

    fn check(&self) -> Check {
        check_points(&self.points, "road", [2e4, 2e5])
    }
}

impl Road {
    pub(crate) fn spec(&self, version: Version) -> RoadSpec {
        let default = |value: f64| if version.engineers_roads() { value } else { 0.0 };
        RoadSpec {
            width: self.width,
            grade: libm::tan(self.steepest.to_radians()),
            cut: self.cut,
            bridge: self.bridge.unwrap_or(default(BRIDGE)),
            min_radius: self.radius.unwrap_or(default(RADIUS_WIDTHS * self.width)),
            traverse: self.traverse.unwrap_or(default(TRAVERSE)),
            goes_ashore: self.waits_for_water(version),
            seam: 2.0 * RoadSpec::VERGE + default(self.width),
        }
    }

    /// Samples the road's course: its mask, the distance from its edge, and its level.
    fn read(&self, cx: &mut Context<'_>) -> Lowered<FigureSample> {
        let surface = cx.before_step(|cx| cx.built_in(BuiltIn::WaterLevel))?;
        let Bounds { least, most } = cx.bounds(surface);
        let course = course(cx, self.spec(cx.globals.version), &self.points)?;
        Ok(cx.draw(course, Bounds::UNIT, Bounds::around([least, most + RoadSpec::CLEARANCE])))
    }
}
