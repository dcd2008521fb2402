//! Planning a road: its route and its vertical profile.
//!
//! In `route`, each leg follows the smooth curve if `profile` can grade that with shallow cuts.
//! Otherwise `search` finds a route, using the cost estimates of `heuristic`, the heights in
//! `ground_cache` and the queue of states in `frontier`. `bends` widens the tightest turns, and the
//! whole road is then graded once more. `corridor` builds the pieces of a network's roads. `crossings` finds its bridges, and `shores` the lakes that its
//! cuts must spare.

mod bends;
mod corridor;
mod crossings;
mod frontier;
mod ground_cache;
mod heuristic;
mod profile;
mod route;
mod search;
mod shores;

use super::course::{Course, CourseSpec, Ground, Obstacle, Plan, Station};
use super::figure::Vertex;
use super::{Figure, Point, Purpose, corners, distance};
use landform_core::base::{Corners, Progress};

pub(crate) use corridor::{Corridor, End};
pub use crossings::Crossing;
use crossings::FinishedLand;
pub(crate) use shores::UndercutShores;

/// A searched route stays within this fraction of a leg's length of that leg.
const DETOUR: f64 = 0.6;
/// However short a leg is, a searched route may stray this many metres from it.
const MIN_DETOUR: f64 = 500.0;
/// A road is graded to this fraction of its maximum grade, which leaves room for rounding and for
/// blending.
const GRADE_MARGIN: f64 = 0.96;
/// Where there is no other route, a cut can be this many times the road's `cut`.
const MAX_CUT_FACTOR: f64 = 4.0;
/// The search turns this many times wider than the least radius, which leaves room for smoothing.
const RADIUS_MARGIN: f64 = 1.12;
/// A drawn road's bridge ends where the ground is at most this many metres below the road.
const MAX_ABUTMENT: f64 = 0.25;

/// A road's centre line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoadCourse {
    /// The index of the road's step in the recipe's `height`. A road that is no step has the number of those steps.
    pub step: usize,
    /// The centre line from start to end, as (x, y, z) points about a third of the width apart.
    pub points: Vec<[f64; 3]>,
    /// The road's width in metres.
    pub width: f32,
    /// The road's water crossings, in order from its start.
    pub crossings: Vec<Crossing>,
    /// What the road joins, if it belongs to a network.
    pub link: Option<Link>,
}

/// Names a road of a network.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub struct Link {
    /// The index of the network in [`Recipe::networks`](crate::Recipe::networks).
    pub network: usize,
    /// The [id](crate::Place::id) of the site at the road's start.
    pub from: u64,
    /// The id of the site at its end.
    pub to: u64,
}

impl RoadCourse {
    /// The points of the centre line from one end of one of the road's crossings to the other.
    pub fn deck(&self, crossing: &Crossing) -> &[[f64; 3]] {
        let first = self.points.iter().position(|&point| point == crossing.ends[0]).unwrap_or(0);
        let count = self.points[first..].iter().position(|&point| point == crossing.ends[1]);
        &self.points[first..=first + count.unwrap_or(0)]
    }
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
    /// Whether a point in a simulated lake is moved to its shore.
    pub goes_ashore: bool,
    /// The width over which the earthworks from the two sides of a bridge blend where they meet.
    pub seam: f64,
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
    pub fn step(&self) -> f64 {
        libm::fmax(self.width / 3.0, 1.0)
    }

    fn search_area(&self, leg: &[Point]) -> [Point; 2] {
        let least = libm::fmax(MIN_DETOUR, 10.0 * self.radius());
        corners(leg.iter().copied(), libm::fmax(DETOUR * distance(leg[0], leg[1]), least))
    }
}

impl CourseSpec for RoadSpec {
    const KIND: &str = "road";

    fn area(&self, points: &[Point]) -> [Point; 2] {
        let legs = points.windows(2).flat_map(|leg| self.search_area(leg));
        corners(legs, self.width + 1.1 * self.reach() + self.radius())
    }

    fn plan(&self, points: &[Point], ground: &Ground, progress: Progress<'_>) -> Option<Plan> {
        self.plan_route(points, ground, progress)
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
            seam: self.seam,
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
            crossings: spec.crossings(&stations, land, MAX_ABUTMENT),
            link: None,
        }))
    }
}
