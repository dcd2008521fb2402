//! Results of queries on tiles, which the store keeps within its budget as it does tiles.

use super::{Address, Samples, Tile, TileId, Tiles, Worth};
use crate::base::Shareable;
use landform_noise::engine::derive_seed;
use std::any::Any;
use std::sync::Arc;

#[derive(Debug)]
struct Memo<T> {
    value: Arc<T>,
    bytes: usize,
}

impl<T: Shareable> Samples for Memo<T> {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl<T: Shareable> Tile for Memo<T> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.bytes
    }

    fn worth(&self) -> Worth {
        Worth::Summary
    }

    /// No job names a memo, so none leaves the process.
    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

impl Tiles {
    fn memo_id(&self, topic: u64, address: Address) -> TileId {
        TileId { simulation: derive_seed(self.simulation.identity(), topic), address }
    }

    /// Keeps a value of about this many `bytes`, which depends only on the tiles, a `topic` and an address.
    /// A preview keeps none, since it lacks tiles.
    pub fn remember<T: Shareable>(
        &self,
        topic: u64,
        address: Address,
        value: &Arc<T>,
        bytes: usize,
    ) {
        if !self.store.is_sealed() {
            let memo = Arc::new(Memo { value: Arc::clone(value), bytes });
            self.store.insert(self.memo_id(topic, address), memo);
        }
    }

    /// What was given to [`Self::remember`], unless the store has dropped it.
    pub fn recall<T: Shareable>(&self, topic: u64, address: Address) -> Option<Arc<T>> {
        let memo = self.store.find(self.memo_id(topic, address))?;
        (&*memo as &dyn Any).downcast_ref::<Memo<T>>().map(|memo| Arc::clone(&memo.value))
    }
}
