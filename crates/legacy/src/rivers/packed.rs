//! The surface tile: one array of floats that the CPU and shaders read alike.
//!
//! ```text
//! the header | each of the planes, with an apron | a list of segments for each row | the segments
//! ```

use landform_core::drainage::segments::{self, SIDE, plane_index};
use landform_core::drainage::{TileSummary, WetReach};
use landform_core::stencil::TILE;
use landform_core::stencil::scalar::max;
use landform_core::tiles::Samples;
use landform_core::tiles::{Address, Tile};
use serde::{Deserialize, Serialize};

/// Floats in the header: the height of the lip at the foot of a bank, its inverse, and cells per
/// metre.
pub(super) const HEADER: usize = 3;
/// Offset of the first list in a tile's data.
pub(super) const LISTS: usize = PackedPlane::ListEnds.start() + SIDE * SIDE;

/// The planes of a surface tile, in the order in which they are stored. Most hold the channel of
/// [`Surface`](super::Surface) with the same name.
#[derive(Clone, Copy)]
pub(super) enum PackedPlane {
    Ground,
    /// The top of floors and fans, which lies under the ground where there are none.
    Fill,
    Weight,
    Roughness,
    Rock,
    Discharge,
    Wetness,
    Sediment,
    Scree,
    /// For each cell, the level of a lake that its cubic touches, or 0.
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
    /// The reaches that carry water, ordered by node.
    pub wet_reaches: Vec<WetReach>,
}

impl SurfaceTile {
    pub fn empty(identity: u64, address: Address) -> Self {
        Self {
            identity,
            level: address.level,
            index: address.index(),
            data: vec![],
            wet_reaches: vec![],
        }
    }

    /// Whether a node lies in or near a lake.
    fn has_lake(&self, place: [usize; 2]) -> bool {
        self.data
            .get(PackedPlane::Lake.start() + plane_index(place))
            .is_some_and(|&level| level > 0.0)
    }

    /// The interpolated ground at a node in or near a lake, and that lake's level.
    fn shore(&self, place: [usize; 2]) -> [f32; 2] {
        let row = |at: usize| self.data[at - 1] + 4.0 * self.data[at] + self.data[at + 1];
        let [ground, fill] = [PackedPlane::Ground, PackedPlane::Fill].map(|plane| {
            let at = plane.start() + plane_index(place);
            (row(at - SIDE) + 4.0 * row(at) + row(at + SIDE)) / 36.0
        });
        [max(ground, fill), self.data[PackedPlane::Lake.start() + plane_index(place)]]
    }

    /// What queries need of the tile.
    pub fn summary(&self) -> TileSummary {
        let place = |node: usize| [node % TILE, node / TILE];
        let shores = (0..TILE * TILE).filter(|&node| self.has_lake(place(node)));
        let shores = shores.map(|node| (node as u32, self.shore(place(node)))).collect();
        TileSummary { wet_reaches: self.wet_reaches.clone(), shores, puddles: vec![] }
    }

    /// Decodes a cached tile. `None` if it is malformed, or belongs elsewhere than `blank` does.
    pub fn decode(blank: &Self, bytes: &[u8]) -> Option<Self> {
        let is_valid = |tile: &Self| {
            (tile.identity, tile.level, tile.index) == (blank.identity, blank.level, blank.index)
                && tile.wet_reaches.iter().all(WetReach::is_valid)
                && (tile.data.is_empty()
                    || segments::are_valid(
                        &tile.data,
                        PackedPlane::ListStarts.start(),
                        segments::SEGMENT,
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
        size_of::<Self>() + size_of_val(&*self.data) + size_of_val(&*self.wet_reaches)
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}
