//! The tile cache that all simulations share.
//!
//! A *tile* is a pure function of its [`Simulation`] and its [`Address`], so it can be dropped at
//! any time and made again. It names the tiles that it needs. `jobs` turns that into a graph of
//! work, `store` keeps the results within a budget, and `bytes` lets them leave the process, as for the `disk`.

mod bytes;
mod disk;
mod heap;
mod id;
mod isa;
mod jobs;
mod memo;
mod store;

pub use disk::DiskCache;
pub use id::{Address, TileId};
pub(crate) use isa::current_isa;
pub use jobs::{Job, Jobs, JobsExt};
pub use store::{Store, TileUsage};

use crate::base::{Corners, Positions, Progress, Result, Shareable, Threads};
use jobs::Graph;
use std::any::Any;
use std::sync::Arc;

/// Handles that keep some tiles in memory for as long as they live.
pub type Hold = Vec<Arc<dyn Tile>>;

/// A run of floats that a shader can read.
pub trait Samples: Any + Shareable {
    fn values(&self) -> &[f32];
}

/// How the tiles of a store cover the map.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// The greatest distance between two places that need the same tile, in metres.
    pub width: f64,
    /// The area whose tiles fit the memory budget, in square metres.
    pub capacity: f64,
}

/// What a tile is kept for, which decides what the store drops first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    /// Only the tiles right beside it are made from it, and it is quick to make again.
    Scratch,
    /// Samples read it.
    Result,
    /// Other tiles are made from it.
    Stage,
    /// It is a small result of many large tiles.
    Summary,
}

/// One finished piece of a simulation.
pub trait Tile: Samples {
    /// The memory that the tile takes, in bytes.
    fn bytes(&self) -> usize;

    /// How long the store should keep the tile.
    fn worth(&self) -> Worth {
        Worth::Result
    }

    /// Appends the tile to `bytes`, in the form that [`Simulation::decode`] reads.
    fn encode(&self, bytes: Vec<u8>) -> Vec<u8>;
}

/// The dependencies of a tile, in the order in which [`Simulation::needs`] listed them.
pub type Needs<'a> = &'a [(Address, Arc<dyn Tile>)];

/// How a set of tiles is made.
pub trait Simulation: Shareable {
    /// A hash of all that the tiles depend on, including the recipe's version.
    fn identity(&self) -> u64;

    /// A hash of all that one tile depends on. Worlds that differ elsewhere then share that tile.
    #[inline]
    fn identity_at(&self, _address: Address) -> u64 {
        self.identity()
    }

    /// Whether a tile is made in a moment once its sources are there. It then counts as ready, and is not
    /// kept on the disk.
    fn is_quick(&self) -> bool {
        false
    }

    /// How the tiles cover the map. `None` if the simulation is a single tile, or has only a few.
    fn density(&self) -> Option<Density>;

    /// The node spacing, in metres, of each level that the simulation can stop at. It is empty if
    /// there is no coarse form.
    fn cells(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Whether the simulation has a tile at this address.
    fn has(&self, address: Address) -> bool;

    /// Whether reading a tile is sure to give nothing, so that it need not be made.
    fn is_blank(&self, _address: Address) -> bool {
        false
    }

    /// The width in metres of the tiles that are read, if the simulation is endless and each tile
    /// is costly.
    fn endless_tile_width(&self) -> Option<f64> {
        None
    }

    /// The tiles that are read within an area.
    ///
    /// # Errors
    /// If the area holds too many tiles.
    fn within(&self, area: Corners) -> Result<Vec<Address>>;

    /// Adds the tiles that are read at some positions.
    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>);

    /// The tiles of this simulation that a tile is made from. Dependencies form no cycle.
    fn needs(&self, _address: Address) -> Vec<Address> {
        Vec::new()
    }

    /// The tiles of other simulations that making a tile reads. Any that are left out are made on
    /// demand, on the same thread.
    fn sources(&self, _address: Address) -> Vec<(Tiles, Vec<Address>)> {
        Vec::new()
    }

    /// Makes a tile, on one thread and under no lock. `None` if `progress` cancelled it.
    fn make(
        &self,
        address: Address,
        needs: Needs<'_>,
        progress: Progress<'_>,
    ) -> Option<Arc<dyn Tile>>;

    /// Decodes what [`Tile::encode`] wrote. `None` unless the bytes are a tile that is safe to
    /// read.
    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>>;
}

/// How a simulation's tiles cover the map.
pub struct Density {
    /// The greatest distance between two places that need the same tile, in metres.
    pub width: f64,
    pub bytes_per_square_metre: f64,
}

/// A simulation, and the store that keeps its tiles.
#[derive(Clone, Debug)]
pub struct Tiles {
    pub simulation: Arc<dyn Simulation>,
    store: Arc<Store>,
}

impl Tiles {
    pub fn new(simulation: Arc<dyn Simulation>, store: &Arc<Store>) -> Self {
        Self { simulation, store: Arc::clone(store) }
    }

    #[inline]
    pub fn id(&self, address: Address) -> TileId {
        TileId { simulation: self.simulation.identity_at(address), address }
    }

    /// A tile, which is made on this thread if need be. `None` if a preview lacks it.
    pub fn get(&self, address: Address) -> Option<Arc<dyn Tile>> {
        self.find(address).or_else(|| {
            let graph = Graph::holding([(self.clone(), vec![address])]);
            graph.run(&Threads::Caller, &|_| true);
            graph.held().next()
        })
    }

    /// As [`Self::get`], for a caller that knows the tile's type.
    pub fn get_as<T: Tile>(&self, address: Address) -> Option<Arc<T>> {
        let tile: Arc<dyn Any + Send + Sync> = self.get(address)?;
        Some(tile.downcast().expect("an address has one type of tile"))
    }

    /// A tile, if it is in the store.
    pub fn find(&self, address: Address) -> Option<Arc<dyn Tile>> {
        self.store.find(self.id(address))
    }

    /// A tile, if it belongs to this simulation and is in the store.
    pub fn find_own(&self, id: TileId) -> Option<Arc<dyn Tile>> {
        self.owns(id).then(|| self.find(id.address))?
    }

    /// Whether this is a preview: a fixed set of tiles, to which none is ever added.
    pub(crate) fn is_preview(&self) -> bool {
        self.store.is_sealed()
    }

    /// Whether reading these tiles would wait for none.
    pub fn are_ready(&self, addresses: &[Address]) -> bool {
        self.hold_ready(addresses, &mut Hold::new())
    }

    /// As [`Self::are_ready`], and adds the tiles to `hold`, so that they stay ready.
    pub fn hold_ready(&self, addresses: &[Address], hold: &mut Hold) -> bool {
        let is_ready = |&address: &Address| {
            self.find(address).map(|tile| hold.push(tile)).is_some()
                || self.simulation.is_quick() && {
                    let sources = self.simulation.sources(address);
                    sources.iter().all(|(tiles, addresses)| tiles.hold_ready(addresses, hold))
                }
        };
        self.store.is_sealed() || addresses.iter().all(is_ready)
    }

    /// Makes tiles, and keeps them for as long as the result lives. `None` if it was cancelled.
    pub fn hold(
        &self,
        addresses: Vec<Address>,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Option<Hold> {
        let graph = Graph::holding([(self.clone(), addresses)]);
        graph.run(threads, progress).then(|| graph.held().collect())
    }

    /// The tiles that are read at some positions.
    pub fn under(&self, positions: &[Positions<'_>]) -> Vec<Address> {
        let mut found = Vec::new();
        positions.iter().for_each(|&positions| self.simulation.under(positions, &mut found));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// How the tiles cover the map. `None` for a single tile, and for a preview.
    pub fn tiling(&self) -> Option<Tiling> {
        let density = self.simulation.density().filter(|_| !self.store.is_sealed())?;
        let capacity = self.store.budget() as f64 / density.bytes_per_square_metre;
        Some(Tiling { width: density.width, capacity })
    }

    /// Whether every tile that these positions read is ready.
    pub fn has(&self, positions: &[Positions<'_>]) -> bool {
        self.store.is_sealed() || self.are_ready(&self.under(positions))
    }

    /// Makes and holds every tile that these positions read. `None` if `progress` cancelled it.
    pub fn fetch(
        &self,
        positions: &[Positions<'_>],
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Option<Hold> {
        let addresses = if self.store.is_sealed() { vec![] } else { self.under(positions) };
        self.hold(addresses, threads, progress)
    }
}

#[cfg(test)]
mod tests;
