//! Figures that depend on the ground. They are planned once, and kept as one tile.

use super::measure::CHANNELS;
use super::{Figure, FigureBvh, Point, glsl, read};
use landform_core::base::{Corners, Positions, Progress, Result, Shareable, Threads, metres};
use landform_core::program::{Reader, SamplePoints, ShaderSamples};
use landform_core::tiles::{Address, Density, Needs, Samples, Simulation, Store, Tile, Tiles};
use landform_noise::engine::Isa;
use std::sync::Arc;

/// The address of a plan's single tile.
const ONLY_TILE: Address = Address { layer: 0, level: 0, row: 0, column: 0 };

/// Makes a plan from the ground, and draws it.
pub(crate) trait Planner: Shareable {
    type Plan: Shareable;

    /// The tiles to make before planning starts.
    fn sources(&self) -> Vec<(Tiles, Vec<Address>)>;

    /// Makes the plan. `None` if `progress` cancelled it.
    fn plan(&self, progress: Progress<'_>) -> Option<Self::Plan>;

    /// The figures that draw a plan.
    fn figures(&self, plan: &Self::Plan) -> Vec<Figure>;

    /// The memory that a plan holds.
    fn bytes(plan: &Self::Plan) -> usize;

    /// Appends a plan to `bytes`.
    fn encode(plan: &Self::Plan, bytes: Vec<u8>) -> Vec<u8>;

    /// Reads what [`Self::encode`] wrote. `None` if the bytes are malformed.
    fn decode(bytes: &[u8]) -> Option<Self::Plan>;
}

/// The simulation that makes a plan's tile.
#[derive(Debug)]
struct Planning<P> {
    identity: u64,
    planner: P,
    /// The bounding box of everything that the figures can change.
    area: Corners,
}

/// A plan, and the figures that draw it.
#[derive(Debug)]
pub(super) struct PlanTile<P: Planner> {
    identity: u64,
    pub plan: P::Plan,
    pub bvh: FigureBvh,
}

/// The reader of planned figures. It has the same channels as [`Shapes`](super::Shapes).
#[derive(Debug)]
pub(crate) struct Planned<P> {
    planning: Arc<Planning<P>>,
    tiles: Tiles,
}

impl<P: Planner> Planned<P> {
    /// Sets up the figures within `area`, without planning them.
    pub(super) fn within(area: Corners, identity: u64, planner: P, store: &Arc<Store>) -> Self {
        let planning = Arc::new(Planning { identity, planner, area });
        Self { tiles: Tiles::new(planning.clone(), store), planning }
    }

    /// Makes the plan if it can reach into an area, with the tiles that it reads made on several
    /// threads.
    pub fn prepare(&self, area: Corners, threads: &Threads) {
        self.tiles.hold(
            self.planning.overlaps(area).then_some(ONLY_TILE).into_iter().collect(),
            threads,
            &|_| true,
        );
    }

    /// The plan's tile, as a source of another plan.
    pub(super) fn as_source(&self) -> (Tiles, Vec<Address>) {
        (self.tiles.clone(), vec![ONLY_TILE])
    }

    /// As [`Self::corners`], in ticks.
    pub(super) fn area(&self) -> Corners {
        self.planning.area
    }

    pub(super) fn planner(&self) -> &P {
        &self.planning.planner
    }

    /// The bounding box of everything that the figures can change.
    pub fn corners(&self) -> [Point; 2] {
        self.planning.area.map(|corner| corner.map(metres))
    }

    /// The plan's tile. `None` if it cannot reach into the area, or a preview lacks it.
    pub(super) fn tile_within(&self, area: Corners) -> Option<Arc<PlanTile<P>>> {
        self.planning.overlaps(area).then(|| self.tiles.get_as(ONLY_TILE))?
    }
}

impl<P: Planner> Planning<P> {
    fn overlaps(&self, [from, to]: Corners) -> bool {
        (0..2).all(|axis| from[axis] <= self.area[1][axis] && to[axis] >= self.area[0][axis])
    }

    /// Whether any position is in the bounding box. Scattered positions can surround it without
    /// that.
    fn is_read_at(&self, points: &SamplePoints<'_>) -> bool {
        let is_inside = |index: usize| self.overlaps([points.position(index); 2]);
        points.count() > 0
            && self.overlaps(points.corners())
            && (!points.loose || (0..points.count()).any(is_inside))
    }

    fn tile(&self, plan: P::Plan) -> Arc<dyn Tile> {
        let bvh = FigureBvh::new(&self.planner.figures(&plan));
        Arc::new(PlanTile::<P> { identity: self.identity, bvh, plan })
    }
}

impl<P: Planner> Reader for Planned<P> {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        let tile = self
            .planning
            .is_read_at(points)
            .then(|| self.tiles.get_as::<PlanTile<P>>(ONLY_TILE))
            .flatten();
        read::fill(tile.as_ref().map(|tile| &tile.bvh), isa, points, planes);
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        self.planning.identity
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
        let is_own = |tile: &&PlanTile<P>| tile.identity == self.planning.identity;
        for listed in data {
            if let Some(tile) = listed.of_type().filter(is_own) {
                return glsl::write_directory(&tile.bvh, listed.start, anchor, table);
            }
        }
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}

impl<P: Planner> Simulation for Planning<P> {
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
        self.planner.sources()
    }

    fn make(&self, _: Address, _: Needs<'_>, progress: Progress<'_>) -> Option<Arc<dyn Tile>> {
        Some(self.tile(self.planner.plan(progress)?))
    }

    fn decode(&self, _: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        Some(self.tile(P::decode(bytes)?))
    }
}

impl<P: Planner> Samples for PlanTile<P> {
    fn values(&self) -> &[f32] {
        self.bvh.values()
    }
}

impl<P: Planner> Tile for PlanTile<P> {
    fn bytes(&self) -> usize {
        size_of_val(self.values()) + P::bytes(&self.plan)
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        P::encode(&self.plan, bytes)
    }
}
