//! Keeps the results of a pure function in the store of tiles.

use landform_core::base::{Corners, Positions, Progress, Result, Shareable, Threads};
use landform_core::tiles::{
    Address, Density, Needs, Samples, Simulation, Store, Tile, Tiles, Worth,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::ops::Deref;
use std::sync::Arc;

/// About what the store needs to keep a tile, which is most of the cost of an empty one.
const ENTRY_BYTES: usize = 160;

/// One stage of planning. It reads the earlier ones as it goes, since its results decide which it needs.
pub(super) trait Stage: Shareable {
    type Item: Shareable + Serialize + DeserializeOwned;

    /// The items at an address.
    fn make(&self, address: Address) -> Vec<Self::Item>;

    /// The memory that an item holds besides its own size.
    fn heap_bytes(_item: &Self::Item) -> usize {
        0
    }
}

/// A stage whose results are kept.
#[derive(Debug)]
pub(super) struct Memo<S> {
    keeper: Arc<Keeper<S>>,
    tiles: Tiles,
}

#[derive(Debug)]
struct Keeper<S> {
    identity: u64,
    stage: S,
}

/// The items of one address.
#[derive(Debug)]
pub(super) struct Kept<S: Stage>(Vec<S::Item>);

impl<S: Stage> Memo<S> {
    pub fn new(identity: u64, stage: S, store: &Arc<Store>) -> Arc<Self> {
        let keeper = Arc::new(Keeper { identity, stage });
        Arc::new(Self { tiles: Tiles::new(keeper.clone(), store), keeper })
    }

    pub fn identity(&self) -> u64 {
        self.keeper.identity
    }

    /// The items at an address. A preview has none.
    pub fn get(&self, address: Address) -> Arc<Kept<S>> {
        self.tiles.get_as(address).unwrap_or_else(|| Arc::new(Kept(Vec::new())))
    }

    /// The items of a square of the stage's own lattice.
    pub fn square(&self, index: [i64; 2]) -> Arc<Kept<S>> {
        self.get(Address::new(0, 0, index))
    }

    /// Makes the items of some addresses on several threads.
    pub fn prepare(&self, addresses: impl IntoIterator<Item = Address>, threads: &Threads) {
        self.tiles.hold(addresses.into_iter().collect(), threads, &|_| true);
    }
}

impl<S> Deref for Memo<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.keeper.stage
    }
}

impl<S: Stage> Deref for Kept<S> {
    type Target = [S::Item];

    fn deref(&self) -> &[S::Item] {
        &self.0
    }
}

/// No program reads these tiles, so none lies under any position.
impl<S: Stage> Simulation for Keeper<S> {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn density(&self) -> Option<Density> {
        None
    }

    fn has(&self, _: Address) -> bool {
        true
    }

    fn within(&self, _: Corners) -> Result<Vec<Address>> {
        Ok(Vec::new())
    }

    fn under(&self, _: Positions<'_>, _: &mut Vec<Address>) {}

    fn make(&self, address: Address, _: Needs<'_>, _: Progress<'_>) -> Option<Arc<dyn Tile>> {
        Some(Arc::new(Kept::<S>(self.stage.make(address))))
    }

    fn decode(&self, _: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        Some(Arc::new(Kept::<S>(postcard::from_bytes(bytes).ok()?)))
    }
}

impl<S: Stage> Samples for Kept<S> {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl<S: Stage> Tile for Kept<S> {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + size_of_val(&self.0[..]) + self.0.iter().map(S::heap_bytes).sum::<usize>()
    }

    fn worth(&self) -> Worth {
        Worth::Summary
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(&self.0, bytes).expect("a vector takes any bytes")
    }
}
