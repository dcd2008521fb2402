//! The course of a river or a road. It is planned once from the ground, and kept as one tile.

use super::curve::{distinct, through};
use super::figure::relative;
use super::measure::CHANNELS;
use super::{Figure, FigureBvh, Point, glsl, minus, plus, read};
use landform_core::base::Positions;
use landform_core::base::{Corners, Grid, Progress, Result, Shareable, Threads, metres, ticks};
use landform_core::program::SamplerExt;
use landform_core::program::{Reader, SamplePoints, Sampler, ShaderSamples};
use landform_core::tiles::Samples;
use landform_core::tiles::{Address, Density, Needs, Simulation, Store, Tile, Tiles};
use landform_noise::engine::Isa;
use std::sync::Arc;

/// The address of a course's single tile.
const ONLY_TILE: Address = Address { layer: 0, level: 0, row: 0, column: 0 };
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    pub at: Point,
    /// The height of the river's water or of the road's surface.
    pub level: f64,
    /// The level of the water that is there already.
    pub water: Option<f64>,
}

impl Station {
    /// The position as (x, y, z).
    pub(super) fn point(&self) -> [f64; 3] {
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
}

impl GroundSample {
    /// The water level, or `None` on dry land.
    pub fn water(self) -> Option<f64> {
        (self.river_depth + self.still_depth > 0.0).then_some(self.surface.into())
    }
}

impl Ground {
    pub(super) fn at(&self, points: &[Point]) -> Vec<GroundSample> {
        let within = |at: Point| {
            plus(self.anchor, at.map(|part| metres(ticks(part))), 1.0)
                .map(|part| part.clamp(-Grid::REACH, Grid::REACH))
        };
        let points: Vec<_> = points.iter().copied().map(within).collect();
        let mut planes = [(); 4].map(|()| vec![0.0; points.len()]);
        self.sampler
            .fill_points(&points, &mut planes.each_mut().map(Vec::as_mut_slice))
            .expect("there is a plane for each channel");
        (0..points.len()).map(|index| Self::sample(&planes, index)).collect()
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
        (0..size[0] * size[1]).map(|index| Self::sample(&planes, index)).collect()
    }

    fn sample(planes: &[Vec<f32>; 4], index: usize) -> GroundSample {
        let [surface, river_depth, still_depth, road] = planes.each_ref().map(|plane| plane[index]);
        GroundSample { surface, river_depth, still_depth, road }
    }
}

/// The simulation that plans a course.
#[derive(Debug)]
struct Planner<W> {
    identity: u64,
    spec: W,
    points: Vec<Point>,
    ground: Ground,
    area: Corners,
}

/// A course's tile: its plan, and the figures that draw it.
#[derive(Debug)]
struct CourseTile {
    identity: u64,
    plan: Plan,
    bvh: FigureBvh,
}

/// The reader of a river or a road. It has the same channels as [`Shapes`](super::Shapes).
#[derive(Debug)]
pub(crate) struct Course<W> {
    planner: Arc<Planner<W>>,
    tiles: Tiles,
}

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
        let planner =
            Arc::new(Planner { identity, spec, points, ground: Ground { sampler, anchor }, area });
        Self { tiles: Tiles::new(planner.clone(), store), planner }
    }

    /// Plans the course if it can reach into an area, making the tiles that it reads on several
    /// threads.
    pub fn prepare(&self, area: Corners, threads: &Threads) {
        self.tiles.hold(
            self.planner.overlaps(area).then_some(ONLY_TILE).into_iter().collect(),
            threads,
            &|_| true,
        );
    }

    pub(super) fn spec(&self) -> &W {
        &self.planner.spec
    }

    /// The ground that the steps above leave at a position in the world.
    pub(super) fn ground_at(&self, at: Point) -> GroundSample {
        let ground = &self.planner.ground;
        ground.at(&[super::minus(at, ground.anchor)])[0]
    }

    /// The course's plan, in the world's metres. `None` if it cannot reach into the area, or a
    /// preview lacks it.
    pub(super) fn plan_within(&self, area: Corners) -> Option<Plan> {
        let tile =
            self.planner.overlaps(area).then(|| self.tiles.get_as::<CourseTile>(ONLY_TILE))??;
        let placed = |at: Point| plus(self.planner.ground.anchor, at, 1.0);
        Some(match &tile.plan {
            Ok(stations) => Ok(stations
                .iter()
                .map(|station| Station { at: placed(station.at), ..*station })
                .collect()),
            Err((obstacle, at)) => Err((*obstacle, placed(*at))),
        })
    }
}

impl<W: CourseSpec> Planner<W> {
    fn overlaps(&self, [from, to]: Corners) -> bool {
        (0..2).all(|axis| from[axis] <= self.area[1][axis] && to[axis] >= self.area[0][axis])
    }

    /// Whether any position is in the course's bounding box. Scattered positions can surround it
    /// without that.
    fn is_read_at(&self, points: &SamplePoints<'_>) -> bool {
        let is_inside = |index: usize| self.overlaps([points.position(index); 2]);
        points.count() > 0
            && self.overlaps(points.corners())
            && (!points.loose || (0..points.count()).any(is_inside))
    }

    fn tile(&self, plan: Plan) -> Arc<dyn Tile> {
        let figures = plan
            .as_ref()
            .map_or(vec![], |stations| self.spec.figures(self.ground.anchor, stations));
        Arc::new(CourseTile { identity: self.identity, bvh: FigureBvh::new(&figures), plan })
    }
}

impl<W: CourseSpec> Reader for Course<W> {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        let tile = self
            .planner
            .is_read_at(points)
            .then(|| self.tiles.get_as::<CourseTile>(ONLY_TILE))
            .flatten();
        read::fill(tile.as_ref().map(|tile| &tile.bvh), isa, points, planes);
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        self.planner.identity
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own, true)
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        for listed in data {
            if let Some(tile) =
                listed.of_type::<CourseTile>().filter(|tile| tile.identity == self.planner.identity)
            {
                return glsl::write_directory(&tile.bvh, listed.start, anchor, table);
            }
        }
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}

impl<W: CourseSpec> Simulation for Planner<W> {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn density(&self) -> Option<Density> {
        None
    }

    fn has(&self, address: Address) -> bool {
        address == ONLY_TILE
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        Ok(self.overlaps(area).then_some(ONLY_TILE).into_iter().collect())
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        found.extend(self.is_read_at(&positions.spots()).then_some(ONLY_TILE));
    }

    fn sources(&self, _: Address) -> Vec<(Tiles, Vec<Address>)> {
        let places = through(&self.points, PREFETCH_SPACING)
            .into_iter()
            .map(|at| plus(self.ground.anchor, at, 1.0));
        let (xs, zs): (Vec<_>, Vec<_>) = places.map(|[x, z]| (ticks(x), ticks(z))).unzip();
        self.ground.sampler.tiles_at(Positions::Loose { xs: &xs, zs: &zs })
    }

    fn make(&self, _: Address, _: Needs<'_>, progress: Progress<'_>) -> Option<Arc<dyn Tile>> {
        Some(self.tile(self.spec.plan(&self.points, &self.ground, progress)?))
    }

    fn decode(&self, _: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        let (&kind, rest) = bytes.split_first()?;
        let numbers: Vec<_> = rest.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        numbers.iter().all(|number| number.abs() < 1e30).then_some(())?;
        let station = |&[x, z, level, is_wet, water]: &[f64; 5]| Station {
            at: [x, z],
            level,
            water: (is_wet > 0.0).then_some(water),
        };
        Some(self.tile(match (kind, numbers.as_chunks()) {
            (0, (stations @ [_, _, ..], [])) => Ok(stations.iter().map(station).collect()),
            (1.., ([], &[x, z])) => Err((*Obstacle::ALL.get(usize::from(kind) - 1)?, [x, z])),
            _ => return None,
        }))
    }
}

impl Samples for CourseTile {
    fn values(&self) -> &[f32] {
        self.bvh.values()
    }
}

impl Tile for CourseTile {
    fn bytes(&self) -> usize {
        size_of_val(self.values())
            + self.plan.as_ref().map_or(0, |stations| size_of_val(&stations[..]))
    }

    fn encode(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let parts = |&Station { at: [x, z], level, water }: &Station| {
            [x, z, level, water.is_some().into(), water.unwrap_or(0.0)]
        };
        let (kind, numbers) = match &self.plan {
            Ok(stations) => (0, stations.iter().flat_map(parts).collect()),
            Err((obstacle, at)) => (*obstacle as u8 + 1, at.to_vec()),
        };
        bytes.push(kind);
        bytes.extend(numbers.into_iter().flat_map(f64::to_le_bytes));
        bytes
    }
}
