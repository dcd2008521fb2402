//! The surface tile: one array of floats that the CPU and shaders read alike.
//!
//! ```text
//! the header | each of the planes, with an apron | a list of segments for each row | the segments
//! ```

use super::channels::WIDE_SEGMENT;
use landform_core::drainage::segments::{self, SIDE};
use landform_core::drainage::{TileSummary, WetReach};
use landform_core::tiles::{Address, Samples, Tile};
use serde::{Deserialize, Serialize};

/// Floats in the header: the freeboard of a bank, one over that, the height of a terrace, and the tile's
/// fineness.
pub(super) const HEADER: usize = 4;
/// Offset of the first list in a tile's data.
pub(super) const LISTS: usize = PackedPlane::ListEnds.start() + SIDE * SIDE;

/// The planes of a surface tile, in the order in which they are stored. Most hold the channel of
/// [`Surface`](super::Surface) with the same name.
#[derive(Clone, Copy)]
pub(super) enum PackedPlane {
    Hillside,
    Fill,
    Weight,
    Roughness,
    Rock,
    Floor,
    /// The cells behind the scarp of the first terrace.
    Terrace,
    /// The cells to the nearest river or lake, and -1 in open water.
    Distance,
    Discharge,
    Wetness,
    Sediment,
    Scree,
    Cover,
    /// The speed of the nearest river.
    Speed,
    /// For each cell, the level of the lake that may cover it, or 0.
    Lake,
    /// Where each cell's part of its row's list starts.
    ListStarts,
    /// Where each cell's part of its row's list ends.
    ListEnds,
}

impl PackedPlane {
    /// Offset of this plane in a tile's data.
    pub const fn start(self) -> usize {
        HEADER + self as usize * SIDE * SIDE
    }
}

/// A finished tile of the surface layer.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SurfaceTile {
    /// Identity of the pyramid that the tile belongs to.
    pub identity: u64,
    pub level: u8,
    pub index: [i64; 2],
    /// The header, planes, lists and segments. Empty if the tile has no land.
    pub data: Vec<f32>,
    pub summary: TileSummary,
}

impl SurfaceTile {
    pub fn empty(identity: u64, address: Address) -> Self {
        let Address { level, .. } = address;
        Self {
            identity,
            level,
            index: address.index(),
            data: vec![],
            summary: TileSummary::default(),
        }
    }

    /// Decodes a cached tile. `None` if it is malformed, or belongs elsewhere than `blank` does.
    pub fn decode(blank: &Self, bytes: &[u8]) -> Option<Self> {
        let is_valid = |tile: &Self| {
            (tile.identity, tile.level, tile.index) == (blank.identity, blank.level, blank.index)
                && tile.summary.wet_reaches.iter().all(WetReach::is_valid)
                && (tile.data.is_empty()
                    || segments::are_valid(
                        &tile.data,
                        PackedPlane::ListStarts.start(),
                        WIDE_SEGMENT,
                    ))
        };
        postcard::from_bytes(bytes).ok().filter(is_valid)
    }
}

impl Samples for SurfaceTile {
    fn values(&self) -> &[f32] {
        &self.data
    }
}

impl Tile for SurfaceTile {
    fn bytes(&self) -> usize {
        let TileSummary { wet_reaches, shores, .. } = &self.summary;
        size_of::<Self>()
            + size_of_val(&*self.data)
            + size_of_val(&**wet_reaches)
            + size_of_val(&**shores)
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}
