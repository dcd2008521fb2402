//! [`EditKey`]: an edit's name, and its place in the order.

use serde::{Deserialize, Serialize};

/// Names an edit, and decides when it applies: by its layer, then by its time, and then by its author.
///
/// Edits with the same keys give the same world, in whichever order they were inserted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(deny_unknown_fields)]
pub struct EditKey {
    /// Higher layers apply after lower ones, such as the players' edits after a quest's.
    pub layer: u32,
    /// Any count that grows, such as the game's tick.
    pub time: u64,
    /// Tells apart the edits of one time, such as those of two players.
    pub author: u32,
}

impl EditKey {
    /// A key in layer 0.
    pub fn new(time: u64, author: u32) -> Self {
        Self { layer: 0, time, author }
    }

    /// Sets the layer.
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// A number that sorts as the keys do.
    pub(super) fn code(self) -> u128 {
        u128::from(self.layer) << 96 | u128::from(self.time) << 32 | u128::from(self.author)
    }

    /// The first key of the next time.
    pub(super) fn next(self) -> Self {
        let code = (self.code() | u128::from(u32::MAX)).saturating_add(1);
        Self { layer: (code >> 96) as u32, time: (code >> 32) as u64, author: code as u32 }
    }
}
