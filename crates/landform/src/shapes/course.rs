//! The course of a river or a road. It is planned once from the ground, and kept as one tile.

use super::curve::{distinct, through};
use super::figure::relative;
use super::hydrography::sample;
use super::planned::{Planned, Planner};
use super::{Figure, Point, minus, plus};
use landform_core::base::Positions;
use landform_core::base::{Corners, Progress, Shareable, metres, ticks};
use landform_core::program::{Sampler, SamplerExt};
use landform_core::tiles::{Address, Store, Tiles};
use std::sync::Arc;

/// The spacing in metres of the points along a course whose ground tiles are made before it is
/// planned.
const PREFETCH_SPACING: f64 = 40.0;

/// The settings of a river or a road, which plan its course and draw it. All positions are relative
/// to its first point.
pub(crate) trait CourseSpec: Shareable + serde::Serialize {
    /// A name that distinguishes these tiles from those of another kind of course with the same
    /// settings.
    const KIND: &str;

    /// The bounding box of everything that the course can change.
    fn area(&self, points: &[Point]) -> [Point; 2];

    /// Plans the course through `points`. `None` if `progress` cancelled it.
    fn plan(&self, points: &[Point], ground: &Ground, progress: Progress<'_>) -> Option<Plan>;

    /// The figures that draw a planned course. `anchor` is the first point's position in the world.
    fn figures(&self, anchor: Point, stations: &[Station]) -> Vec<Figure>;
}

/// A point on a planned course.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Station {
    pub at: Point,
    /// The height of the river's water or of the road's surface.
    pub level: f64,
    /// The level of the water that is there already.
    pub water: Option<f64>,
}

impl Station {
    /// The position as (x, y, z).
    pub fn point(&self) -> [f64; 3] {
        [self.at[0], self.level, self.at[1]]
    }
}

/// The reason why a course cannot be built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Water,
    Steepness,
    Junction,
}

impl Obstacle {
    const ALL: [Self; 3] = [Self::Water, Self::Steepness, Self::Junction];
}

/// A course's stations, or the obstacle that blocks it and its position.
pub(crate) type Plan = std::result::Result<Vec<Station>, (Obstacle, Point)>;

/// The land that the steps above leave.
#[derive(Debug)]
pub(crate) struct Ground {
    /// Samples the fields of a [`GroundSample`], in order.
    sampler: Sampler,
    anchor: Point,
}

/// The ground and water at one position.
#[derive(Clone, Copy)]
pub(super) struct GroundSample {
    /// The water level, or the height on dry land.
    pub surface: f32,
    /// The depth of any river.
    pub river_depth: f32,
    /// The depth of any sea or lake.
    pub still_depth: f32,
    /// The value of the field `road`.
    pub road: f32,
    /// Whether the water is a lake that no `Lake` step has drawn.
    pub is_simulated_lake: bool,
}

impl GroundSample {
    /// The water level, or `None` on dry land.
    pub fn water(self) -> Option<f64> {
        (self.river_depth + self.still_depth > 0.0).then_some(self.surface.into())
    }
}

impl Ground {
    /// The ground at positions that are in the world's metres.
    pub(super) fn in_the_world(sampler: Sampler) -> Self {
        Self { sampler, anchor: [0.0; 2] }
    }

    pub(super) fn at(&self, points: &[Point]) -> Vec<GroundSample> {
        let placed = |at: &Point| plus(self.anchor, at.map(|part| metres(ticks(part))), 1.0);
        let points: Vec<_> = points.iter().map(placed).collect();
        sample(&self.sampler, &points).into_iter().map(Self::sample).collect()
    }

    /// As [`at`](Self::at), but a brook that passes between two points counts at the nearer one.
    pub(super) fn along(&self, curve: &[Point]) -> Vec<GroundSample> {
        /// Samples taken from one point to the next.
        const SUBSAMPLES: usize = 8;
        let between = |pair: &[Point]| -> [Point; SUBSAMPLES] {
            let run = minus(pair[1], pair[0]);
            std::array::from_fn(|subsample| {
                plus(pair[0], run, subsample as f64 / SUBSAMPLES as f64)
            })
        };
        let subsamples: Vec<_> = curve.windows(2).flat_map(between).collect();
        let mut samples = self.at(curve);
        for (index, subsample) in self.at(&subsamples).into_iter().enumerate() {
            let nearest = &mut samples[(index + SUBSAMPLES / 2) / SUBSAMPLES];
            if subsample.river_depth > 0.0 && nearest.water().is_none() {
                *nearest = GroundSample { road: nearest.road, ..subsample };
            }
        }
        samples
    }

    /// Samples a grid, row by row.
    pub(super) fn on_grid(
        &self,
        corner: Point,
        spacing: f64,
        size: [usize; 2],
    ) -> Vec<GroundSample> {
        let [xs, zs] = [0, 1].map(|axis| -> Vec<_> {
            (0..size[axis])
                .map(|index| {
                    ticks(self.anchor[axis]) + ticks(corner[axis] + index as f64 * spacing)
                })
                .collect()
        });
        let planes = self.sampler.planes_at_ticks(&xs, &zs);
        let at = |index: usize| planes.each_ref().map(|plane| plane[index]);
        (0..size[0] * size[1]).map(at).map(Self::sample).collect()
    }

    fn sample([surface, river_depth, still_depth, road, simulated_lake]: [f32; 5]) -> GroundSample {
        GroundSample {
            surface,
            river_depth,
            still_depth,
            road,
            is_simulated_lake: simulated_lake > 0.0,
        }
    }
}

/// Plans a course on the ground.
#[derive(Debug)]
pub(crate) struct CoursePlanner<W> {
    spec: W,
    points: Vec<Point>,
    ground: Ground,
}

/// The reader of a river or a road.
pub(crate) type Course<W> = Planned<CoursePlanner<W>>;

impl<W: CourseSpec> Course<W> {
    /// Sets up a course, without planning it. At least two of the points must be distinct.
    pub fn new(
        identity: u64,
        spec: W,
        points: &[Point],
        sampler: Sampler,
        store: &Arc<Store>,
    ) -> Self {
        let anchor = points[0].map(|part| metres(ticks(part)));
        let all = relative(points);
        let points: Vec<_> = distinct(&all).into_iter().map(|index| all[index]).collect();
        let area = spec.area(&points).map(|corner| plus(anchor, corner, 1.0).map(ticks));
        let planner = CoursePlanner { spec, points, ground: Ground { sampler, anchor } };
        Self::within(area, identity, planner, store)
    }

    pub fn spec(&self) -> &W {
        &self.planner().spec
    }

    /// The ground that the steps above leave at some positions in the world.
    pub(super) fn ground_at(&self, places: &[Point]) -> Vec<GroundSample> {
        let ground = &self.planner().ground;
        ground.at(&places.iter().map(|&at| minus(at, ground.anchor)).collect::<Vec<_>>())
    }

    /// The course's plan, in the world's metres. `None` if it cannot reach into the area, or a
    /// preview lacks it.
    pub(super) fn plan_within(&self, area: Corners) -> Option<Plan> {
        let tile = self.tile_within(area)?;
        let placed = |at: Point| plus(self.planner().ground.anchor, at, 1.0);
        Some(match &tile.plan {
            Ok(stations) => Ok(stations
                .iter()
                .map(|station| Station { at: placed(station.at), ..*station })
                .collect()),
            Err((obstacle, at)) => Err((*obstacle, placed(*at))),
        })
    }
}

impl<W: CourseSpec> Planner for CoursePlanner<W> {
    type Plan = Plan;

    fn sources(&self) -> Vec<(Tiles, Vec<Address>)> {
        let places = through(&self.points, PREFETCH_SPACING)
            .into_iter()
            .map(|at| plus(self.ground.anchor, at, 1.0));
        let (xs, zs): (Vec<_>, Vec<_>) = places.map(|[x, z]| (ticks(x), ticks(z))).unzip();
        self.ground.sampler.tiles_at(Positions::Loose { xs: &xs, zs: &zs })
    }

    fn plan(&self, progress: Progress<'_>) -> Option<Plan> {
        self.spec.plan(&self.points, &self.ground, progress)
    }

    fn figures(&self, plan: &Plan) -> Vec<Figure> {
        plan.as_ref().map_or(vec![], |stations| self.spec.figures(self.ground.anchor, stations))
    }

    fn bytes(plan: &Plan) -> usize {
        plan.as_ref().map_or(0, |stations| size_of_val(&stations[..]))
    }

    fn encode(plan: &Plan, mut bytes: Vec<u8>) -> Vec<u8> {
        let parts = |&Station { at: [x, z], level, water }: &Station| {
            [x, z, level, water.is_some().into(), water.unwrap_or(0.0)]
        };
        let (kind, numbers) = match plan {
            Ok(stations) => (0, stations.iter().flat_map(parts).collect()),
            Err((obstacle, at)) => (*obstacle as u8 + 1, at.to_vec()),
        };
        bytes.push(kind);
        bytes.extend(numbers.into_iter().flat_map(f64::to_le_bytes));
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Plan> {
        let (&kind, rest) = bytes.split_first()?;
        let numbers: Vec<_> = rest.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        numbers.iter().all(|number| number.abs() < 1e30).then_some(())?;
        let station = |&[x, z, level, is_wet, water]: &[f64; 5]| Station {
            at: [x, z],
            level,
            water: (is_wet > 0.0).then_some(water),
        };
        Some(match (kind, numbers.as_chunks()) {
            (0, (stations @ [_, _, ..], [])) => Ok(stations.iter().map(station).collect()),
            (1.., ([], &[x, z])) => Err((*Obstacle::ALL.get(usize::from(kind) - 1)?, [x, z])),
            _ => return None,
        })
    }
}
