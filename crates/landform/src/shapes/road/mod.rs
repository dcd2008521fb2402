//! Planning a road: its route and its vertical profile.
//!
//! Each leg, from one point to the next, follows the smooth curve if `profile` can grade that with
//! shallow cuts. Otherwise `search` finds a route, using the cost estimates of `heuristic`, the
//! heights in `ground_cache` and the queue of states in `frontier`. `bends` widens the tightest
//! turns, and the whole road is then graded once more. `crossings` finds its bridges.

mod bends;
mod crossings;
mod frontier;
mod ground_cache;
mod heuristic;
mod profile;
mod search;

use super::course::{Course, CourseSpec, Ground, Obstacle, Plan, Station};
use super::curve::{Span, length, through};
use super::figure::Vertex;
use super::{Figure, Point, Purpose, corners, distance, minus, plus};
use landform_core::base::{Corners, Progress};
use search::{LegStart, Search};

pub use crossings::Crossing;
use crossings::FinishedLand;

/// A searched route stays within this fraction of a leg's length of that leg.
const DETOUR: f64 = 0.6;
/// However short a leg is, a searched route may stray this many metres from it.
const MIN_DETOUR: f64 = 500.0;
/// A road is graded to this fraction of its maximum grade, which leaves room for rounding and for
/// blending.
const GRADE_MARGIN: f64 = 0.96;
/// Where there is no other route, a cut can be this many times the road's `cut`.
const MAX_CUT_FACTOR: f64 = 4.0;
/// Smoothing passes over a searched route. Each tightens its hairpins, so a road with a least radius
/// gets fewer.
const SMOOTHING_PASSES: usize = 3;
const SMOOTHING_PASSES_WITH_RADIUS: usize = 1;
/// The search turns this many times wider than the least radius, which leaves room for smoothing.
const RADIUS_MARGIN: f64 = 1.12;
/// To widen a bend, a station moves by at most this many radii, and this fraction of its leg.
const MAX_WIDENING_RADII: f64 = 1.5;
const MAX_WIDENING_SHARE: f64 = 0.15;

/// A road's centre line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoadCourse {
    /// The index of the road's step in the recipe's `height`.
    pub step: usize,
    /// The centre line from start to end, as (x, y, z) points about a third of the width apart.
    pub points: Vec<[f64; 3]>,
    /// The road's width in metres.
    pub width: f32,
    /// The road's water crossings, in order from its start.
    pub crossings: Vec<Crossing>,
}

/// The settings of a `Road` step.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct RoadSpec {
    pub width: f64,
    /// The maximum grade, in metres of height per metre.
    pub grade: f64,
    /// The deepest cut, and the highest embankment, that the road should need.
    pub cut: f64,
    /// The longest bridge over the sea or a lake.
    pub bridge: f64,
    /// The least radius of a bend, or 0 for no limit.
    pub min_radius: f64,
    /// The length of level road that costs as much as one hairpin.
    pub traverse: f64,
}

impl RoadSpec {
    /// The level strip on each side, in metres.
    pub const VERGE: f64 = 1.5;
    /// The road passes this many metres above a river.
    pub const CLEARANCE: f64 = 0.8;
    /// The gradient of a cut's sides.
    pub const CUT_SLOPE: f64 = 1.3;
    /// The gradient of an embankment's sides.
    pub const FILL_SLOPE: f64 = 0.8;

    /// How far beyond its edge the road can change the ground.
    pub fn reach(&self) -> f64 {
        Self::VERGE + self.width + 3.0 * self.cut
    }

    /// The radius of the tightest bend that the search makes.
    fn radius(&self) -> f64 {
        libm::fmax(libm::fmax(1.5 * self.width, 4.0) + Self::VERGE, RADIUS_MARGIN * self.min_radius)
    }

    /// The distance between stations, in metres.
    fn step(&self) -> f64 {
        libm::fmax(self.width / 3.0, 1.0)
    }

    fn search_area(&self, leg: &[Point]) -> [Point; 2] {
        let least = libm::fmax(MIN_DETOUR, 10.0 * self.radius());
        corners(leg.iter().copied(), libm::fmax(DETOUR * distance(leg[0], leg[1]), least))
    }

    /// The smooth curve of one leg, if it can be built with shallow cuts.
    fn direct(&self, span: &Span, from: Point, ground: &Ground) -> Option<Vec<Station>> {
        let curve: Vec<_> = std::iter::once(from).chain(span.points(self.step())).collect();
        let samples = ground.along(&curve);
        let indices: Vec<_> = (0..curve.len()).collect();
        let is_wet = |index: usize| samples[index].still_depth > 0.0;
        indices
            .chunk_by(|&a, &b| is_wet(a) == is_wet(b))
            .filter(|run| is_wet(run[0]))
            .map(|run| [run[0].saturating_sub(1), (run[run.len() - 1] + 1).min(curve.len() - 1)])
            .all(|shores| self.is_strait(shores.map(|index| curve[index]), ground))
            .then_some(())?;
        profile::grade(self, &curve, &samples).ok()
    }

    /// Whether the water between two shores is narrow enough for a bridge, and too long to go round.
    fn is_strait(&self, [from, to]: [Point; 2], ground: &Ground) -> bool {
        /// A detour is worth a search if the water ends within this many spans to one side.
        const MIN_SPANS: f64 = 2.0;
        const PLACES: u32 = 60;
        let [x, z] = minus(to, from);
        let goes_on = |side: f64| {
            let start = plus(plus(from, [x, z], -1.0), [-z, x], side * MIN_SPANS);
            let place = |index| plus(start, [x, z], 3.0 * f64::from(index) / f64::from(PLACES));
            let line: Vec<_> = (0..=PLACES).map(place).collect();
            ground.at(&line).iter().any(|sample| sample.still_depth > 0.0)
        };
        distance(from, to) <= self.bridge && goes_on(-1.0) && goes_on(1.0)
    }

    /// Routes each leg in turn, and grades the whole road. `None` if `progress` cancelled it.
    fn route(&self, points: &[Point], ground: &Ground, progress: Progress<'_>) -> Option<Plan> {
        let samples = ground.at(points);
        if let Some(index) = samples.iter().position(|sample| sample.still_depth > 0.0) {
            return Some(Err((Obstacle::Water, points[index])));
        }
        let mut search = Search::new(self, ground);
        let mut curve = vec![points[0]];
        let mut leeway = vec![0.0];
        let mut level = f64::from(samples[0].surface);
        let mut was_searched = false;
        for (index, leg) in points.windows(2).enumerate() {
            let progress =
                |share: f32| progress((index as f32 + share) / (points.len() - 1) as f32);
            progress(0.0).then_some(())?;
            let heading = curve.len().checked_sub(2).map(|before| minus(leg[0], curve[before]));
            let mut around = Span::around(points, index);
            if let Some(heading) = heading.filter(|_| was_searched) {
                around[0] =
                    plus(leg[0], heading, -distance(leg[0], leg[1]) / distance(heading, [0.0; 2]));
            }
            let direct = self.direct(&Span::new(around).widened(self.min_radius), leg[0], ground);
            was_searched = direct.is_none();
            let stations = match direct {
                Some(stations) => stations,
                None => {
                    let start = LegStart { at: leg[0], level, heading };
                    match search.run(start, leg[1], self.search_area(leg), &progress)? {
                        Ok(stations) => stations,
                        Err(failure) => return Some(Err(failure)),
                    }
                }
            };
            search.remember(&stations);
            level = stations[stations.len() - 1].level;
            let mut places: Vec<_> = stations.iter().map(|station| station.at).collect();
            if was_searched {
                places = through(&self.smoothed(places), self.step());
            }
            curve.extend(&places[1..]);
            let widest = MAX_WIDENING_SHARE * length(&places);
            leeway
                .resize(curve.len() - 1, libm::fmin(MAX_WIDENING_RADII * self.min_radius, widest));
            leeway.push(0.0);
        }
        if self.min_radius > 0.0 {
            curve = bends::widened(&curve, &leeway, self.min_radius);
        }
        Some(profile::grade_with_deep_cuts(self, &curve, &ground.along(&curve)))
    }

    /// Smooths a route, keeping its ends fixed.
    fn smoothed(&self, mut places: Vec<Point>) -> Vec<Point> {
        let passes =
            if self.min_radius > 0.0 { SMOOTHING_PASSES_WITH_RADIUS } else { SMOOTHING_PASSES };
        for _ in 0..passes {
            let before = places.clone();
            for (place, around) in places[1..].iter_mut().zip(before.windows(3)) {
                *place = plus(
                    *place,
                    plus(minus(around[0], around[1]), minus(around[2], around[1]), 1.0),
                    0.2,
                );
            }
        }
        places
    }
}

impl CourseSpec for RoadSpec {
    const KIND: &str = "road";

    fn area(&self, points: &[Point]) -> [Point; 2] {
        let legs = points.windows(2).flat_map(|leg| self.search_area(leg));
        corners(legs, self.width + 1.1 * self.reach() + self.radius())
    }

    fn plan(&self, points: &[Point], ground: &Ground, progress: Progress<'_>) -> Option<Plan> {
        let plan = self.route(points, ground, progress)?;
        // Where there is no room for long traverses, short ones are better than no road.
        if self.traverse > 0.0 && matches!(plan, Err((Obstacle::Steepness, _))) {
            return Self { traverse: 0.0, ..*self }.route(points, ground, progress);
        }
        Some(plan)
    }

    fn figures(&self, anchor: Point, stations: &[Station]) -> Vec<Figure> {
        let line = |stations: &[Station], value: fn(&Station) -> f64| {
            let vertex = |station: &Station| Vertex {
                at: station.at,
                half_width: self.width / 2.0,
                value: value(station),
            };
            Figure::new(anchor, stations.iter().map(vertex).collect(), false)
        };
        // The level is extrapolated past the end of each segment, or the road's edges would have a
        // step there.
        let earthworks = |stations: &[Station]| Figure {
            purpose: Purpose::Measure,
            blend: self.reach(),
            extrapolation: 2.0,
            seam: 2.0 * Self::VERGE,
            ..line(stations, |station| station.level)
        };
        let gaps = self.gaps(stations);
        let starts = std::iter::once(0).chain(gaps.iter().map(|gap| gap[1]));
        let ends = gaps.iter().map(|gap| gap[0]).chain([stations.len() - 1]);
        let parts = starts
            .zip(ends)
            .filter(|(start, end)| start < end)
            .map(|(start, end)| earthworks(&stations[start..=end]));
        parts.chain([Figure { blend: Self::VERGE, ..line(stations, |_| 1.0) }]).collect()
    }
}

impl Course<RoadSpec> {
    /// The position where the road is blocked, if it might reach into the area and cannot be built.
    pub fn blockage(&self, area: Corners) -> Option<Point> {
        self.plan_within(area)?.err().map(|(_, place)| place)
    }

    /// The whole road, or `None` if it does not reach into the area. An error says why it cannot be
    /// built.
    pub fn road(
        &self,
        step: usize,
        area: Corners,
        land: FinishedLand<'_>,
    ) -> Option<Result<RoadCourse, String>> {
        let spec = self.spec();
        let stations = match self.plan_within(area)? {
            Ok(stations) => stations,
            Err((obstacle, [x, z])) => {
                let why = match obstacle {
                    Obstacle::Water => {
                        "the sea or a lake is in its way; move its points onto land that hangs together, or raise `bridge`"
                    }
                    Obstacle::Steepness => {
                        "it finds no way on that is gentle enough; raise `steepest` or `cut`, or move its points"
                    }
                    Obstacle::Junction => {
                        "it cannot meet the road above it there; raise `steepest`, or let them meet elsewhere"
                    }
                };
                return Some(Err(format!(
                    "this road cannot be built at {:.0},{:.0}: {why}",
                    x.round() + 0.0,
                    z.round() + 0.0
                )));
            }
        };
        let [from, to] = area.map(|corner| corner.map(landform_core::base::metres));
        let is_near = |station: &Station| {
            (0..2).all(|axis| {
                (from[axis] - spec.width..=to[axis] + spec.width).contains(&station.at[axis])
            })
        };
        stations.iter().any(is_near).then_some(())?;
        Some(Ok(RoadCourse {
            step,
            points: stations.iter().map(Station::point).collect(),
            width: spec.width as f32,
            crossings: spec.crossings(&stations, land),
        }))
    }
}
