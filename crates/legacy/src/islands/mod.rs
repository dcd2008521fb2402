//! The erosion of recipe version 1. Its bits are frozen.
//!
//! An island is a closed system: all its water ends in the sea around it. So it is solved once on a
//! coarse grid. The result, a *bake*, is one large tile that can be read at any point. The
//! rectangle that a bake covers is its *plot*.
//!
//! `plots` says where bakes lie. `bake` makes one: `steady_state` shapes the land, `lakes` and
//! `network` add the water, and `packed` lays it out for `read`.
//!
//! The solver works in *model metres*, in which the largest island is 9000 wide and 900 high. That
//! is why an islet and a continent both look right. Unless a constant says otherwise, its lengths
//! are model metres, and it was tuned by eye.

mod bake;
mod buckets;
mod encoding;
mod fast_marching;
mod fields;
mod glsl;
mod lakes;
mod level;
mod lowering;
mod network;
mod packed;
mod plots;
mod priority_flood;
mod read;
mod routing;
mod setup;
mod steady_state;
mod surface;

pub use lowering::IslandEngine;

use landform_core::base::Positions;
use landform_core::base::{Corners, Error, Progress, Result, Threads, locate_area};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Bounds, Reader, SamplePoints, Sampler, ShaderSamples};
use landform_core::tiles::{Address, Density, Needs, Simulation, Store, Tile, Tiles};
use landform_core::water::LakeExt;
use landform_core::water::RiverExt;
use landform_core::water::{RUNOFF, Waters};
use landform_noise::engine::Isa;
use packed::Bake;
use plots::{Plot, Plots};
use std::sync::Arc;
use surface::{CHANNELS, Surface};

/// Width of the largest island, in model metres.
const MODEL_WIDTH: f32 = 9000.0;
/// Height of the largest island, in model metres.
const MODEL_PEAK: f32 = 900.0;
/// Square kilometres in a square metre.
const KM2_PER_M2: f32 = 1e-6;
/// How many bakes each thread is given at once, when a query goes through many.
const BAKES_AT_ONCE: usize = 4;

/// The parameters of `Erode` that a bake depends on.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Settings {
    pub seed: u64,
    pub amount: f64,
    pub resolution: u32,
    pub steepest: f64,
    pub valleys: f64,
    pub rivers: f64,
    pub lakes: f64,
}

/// All that is needed to make any bake of one world.
#[derive(Debug)]
pub(crate) struct Bakes {
    /// Hash of all that the bakes depend on, under which they are cached.
    pub identity: u64,
    pub settings: Settings,
    pub plots: Plots,
    /// The height before erosion, and the hardness if there is one.
    pub input: Sampler,
    /// What is added to a position before a bake is read there.
    pub jitter: Sampler,
}

/// One world's erosion, as its program and its queries read it.
#[derive(Debug)]
pub(crate) struct Islands {
    bakes: Arc<Bakes>,
    tiles: Tiles,
}

impl Islands {
    pub fn new(bakes: Bakes, store: &Arc<Store>) -> Self {
        let bakes = Arc::new(bakes);
        Self { tiles: Tiles::new(bakes.clone(), store), bakes }
    }

    /// The bounds of each channel, given those of the height before erosion.
    fn bounds(&self, height: Bounds) -> Surface<Bounds> {
        let land = Bounds::around([0.0, height.least, height.most]);
        let steepest = (land.most - land.least) / self.cell();
        let gradient = Bounds::around([-steepest, steepest]);
        Surface {
            ground: land,
            east: gradient,
            south: gradient,
            weight: Bounds::UNIT,
            roughness: Bounds::UNIT,
            bed: land,
            dry: Bounds::UNIT,
            water: Bounds::around([0.0, land.most]),
            discharge: Bounds::around([0.0, self.bakes.plots.area() * RUNOFF]),
            wetness: Bounds::UNIT,
            sediment: Bounds::UNIT,
            riverside: Bounds::UNIT,
            lake: Bounds::around([0.0, land.most]),
        }
    }
}

impl Bakes {
    fn plot(&self, address: Address) -> Option<Plot> {
        self.plots.plot(address.index()).filter(|plot| plot.address() == address)
    }
}

impl Simulation for Bakes {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn density(&self) -> Option<Density> {
        self.plots.density()
    }

    fn endless_tile_width(&self) -> Option<f64> {
        self.plots.island_spacing()
    }

    fn has(&self, address: Address) -> bool {
        self.plots.is_in_reach(address.index()) && self.plot(address).is_some()
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        const MAX_CELLS: i64 = 1 << 16;
        let mut found = Vec::new();
        if self.plots.each(area, MAX_CELLS, |plot| found.push(plot.address())) {
            return Ok(found);
        }
        Err(Error::Argument(
            "this area holds more than 65,536 islands to erode; ask for it in parts".into(),
        ))
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        self.plots.each_under(positions, |plot| found.push(plot.address()));
    }

    fn make(
        &self,
        address: Address,
        _: Needs<'_>,
        progress: Progress<'_>,
    ) -> Option<Arc<dyn Tile>> {
        let plot = self.plot(address).expect("only plots have an address");
        Some(Arc::new(bake::bake(self, &plot, progress)?))
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        Some(Arc::new(encoding::decode(self.blank(&self.plot(address)?), bytes)?))
    }
}

impl Reader for Islands {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        read::fill(self, isa, points, planes);
    }

    fn cost(&self) -> f32 {
        13.0
    }

    fn fingerprint(&self) -> u64 {
        self.bakes.identity
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own)
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        for listed in data {
            let own = listed.of_type::<Bake>().filter(|bake| bake.identity == self.bakes.identity);
            table.extend(
                own.into_iter().flat_map(|bake| bake.lattice.entries(anchor, listed.start)),
            );
        }
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}

impl Erosion for Islands {
    fn cell(&self) -> f64 {
        self.bakes.plots.spacing
    }

    fn cells(&self) -> Vec<f64> {
        Vec::new()
    }

    fn warning(&self) -> Option<&'static str> {
        self.bakes.plots.are_too_close().then_some(
            "nothing is eroded, since the islands lie closer than two cells of a bake; give Islands a \
             greater `spacing` or `period`",
        )
    }

    fn waters(
        &self,
        area: [[f64; 2]; 2],
        _: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let addresses = self.bakes.within(locate_area(area[0], area[1])?)?;
        let batches = addresses.chunks(BAKES_AT_ONCE * threads.count());
        let count = batches.len() as f32;
        let mut waters = Waters::default();
        for (done, batch) in batches.enumerate() {
            let progress = |share| progress((done as f32 + share) / count);
            let _held =
                self.tiles.hold(batch.to_vec(), threads, &progress).ok_or(Error::Cancelled)?;
            for bake in batch.iter().filter_map(|&address| self.tiles.get_as::<Bake>(address)) {
                waters
                    .rivers
                    .extend(bake.rivers.iter().filter(|river| river.touches(area)).cloned());
                waters.lakes.extend(bake.lakes.iter().filter(|lake| lake.touches(area)).cloned());
            }
        }
        Ok(waters)
    }
}
