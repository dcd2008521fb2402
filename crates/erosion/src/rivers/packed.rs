//! The surface tile: one array of floats that the CPU and shaders read alike.
//!
//! ```text
//! the header | each of the planes, with an apron | a list of segments for each row | the segments
//! ```
//!
//! A segment is a straight piece of a river or gully. A row's list is ordered by where its segments
//! begin, so the segments of neighbouring cells lie together. A segment adds exactly nothing where
//! it does not reach. The lists' entries, and the planes that point into the lists, are offsets
//! from the first list.

use super::network::{NO_RECEIVER, Reach};
use super::regolith::Bed;
use super::streams::{BANK, Streams};
use landform_core::stencil::TILE;
use landform_core::stencil::scalar::{max, min};
use landform_core::tiles::Samples;
use landform_core::tiles::{Address, Tile};
use serde::{Deserialize, Serialize};

/// Nodes along a plane's side, with the apron: cubic interpolation reads one before a cell, and two
/// after.
pub(super) const SIDE: usize = TILE + 3;
/// Floats in the header: the height of the lip at the foot of a bank, its inverse, and cells per
/// metre.
pub(super) const HEADER: usize = 3;
/// Floats in a segment: its start and its vector as (x, z), one over its squared length, its water
/// level and the change of that, its half width and the change of that, and its depth. A gully has
/// its depth in place of the level, one over its bank's width in place of the half width, and 0 at
/// the end.
pub(super) const SEGMENT: usize = 10;
/// Index of the water's depth in a segment, which is above 0 for a river and 0 for a gully.
pub(super) const WATER_DEPTH: usize = SEGMENT - 1;
/// Offset of the first list in a tile's data.
pub(super) const LISTS: usize = PackedPlane::ListEnds.start() + SIDE * SIDE;
/// Cells outside a tile from which a gully, with its receiver, can extend into it.
pub(super) const GULLY_RADIUS: usize = 4;

/// A gully that is shallower than this many metres is left out.
const MIN_GULLY_DEPTH: f32 = 0.02;
/// Keeps the inverse of a segment's length finite, in cells².
const MIN_LENGTH_SQUARED: f32 = 1e-4;
/// No corner of a cell is further than this from its middle, in cells, with room for rounding.
const HALF_DIAGONAL: f32 = 0.72;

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

/// A reach that has water, for queries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct WetReach {
    pub reach: Reach,
    /// Half the river's width, in cells.
    pub half_width: f32,
    /// The depth in the middle, in metres.
    pub depth: f32,
    /// The side from which the same river comes, or [`NO_RECEIVER`] at its source.
    pub source: u8,
    pub meets_sea: bool,
    pub is_on_kept_ground: bool,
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

/// The index within a plane of one of the tile's nodes.
#[inline(always)]
pub(super) fn plane_index([column, row]: [usize; 2]) -> usize {
    (row + 1) * SIDE + column + 1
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
    pub fn has_lake(&self, place: [usize; 2]) -> bool {
        self.data
            .get(PackedPlane::Lake.start() + plane_index(place))
            .is_some_and(|&level| level > 0.0)
    }

    /// The interpolated ground at a node in or near a lake, and that lake's level.
    pub fn shore(&self, place: [usize; 2]) -> [f32; 2] {
        let row = |at: usize| self.data[at - 1] + 4.0 * self.data[at] + self.data[at + 1];
        let [ground, fill] = [PackedPlane::Ground, PackedPlane::Fill].map(|plane| {
            let at = plane.start() + plane_index(place);
            (row(at - SIDE) + 4.0 * row(at) + row(at + SIDE)) / 36.0
        });
        [max(ground, fill), self.data[PackedPlane::Lake.start() + plane_index(place)]]
    }

    /// Appends the last two planes, the lists and the segments. The streams' window is `margin`
    /// cells wider than the tile on each side.
    pub fn add_beds(&mut self, streams: &Streams, beds: &[Bed], margin: usize) {
        let mut segments = Vec::new();
        let mut spans = Vec::new();
        for index in 0..streams.depths.len() {
            let Some(segment) = segment(streams, beds, index, margin) else { continue };
            let before = spans.len();
            each_span(&segment, |[first, last]| {
                spans.push([first, last, segments.len()].map(|at| at as u32))
            });
            segments.extend((spans.len() > before).then_some(segment));
        }
        let mut ends = vec![0u32; SIDE * SIDE + 1];
        spans.iter().for_each(|&[first, ..]| ends[first as usize + 1] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += *end;
            *end = total;
        }
        let mut starts = ends[1..].to_vec();
        let mut lists = vec![0.0; spans.len()];
        for &[first, last, segment] in &spans {
            let entry = ends[first as usize];
            ends[first as usize] += 1;
            lists[entry as usize] = (spans.len() + segment as usize * SEGMENT) as f32;
            starts[first as usize..=last as usize].iter_mut().for_each(|at| *at = entry.min(*at));
        }
        self.data.reserve_exact(2 * SIDE * SIDE + lists.len() + segments.len() * SEGMENT);
        self.data.extend(starts.iter().chain(&ends[..SIDE * SIDE]).map(|&entry| entry as f32));
        self.data.extend(lists);
        self.data.extend_from_slice(segments.as_flattened());
    }

    /// Decodes a cached tile. `None` if it is malformed, or belongs elsewhere than `blank` does.
    pub fn decode(blank: &Self, bytes: &[u8]) -> Option<Self> {
        let is_valid = |tile: &Self| {
            (tile.identity, tile.level, tile.index) == (blank.identity, blank.level, blank.index)
                && tile
                    .wet_reaches
                    .iter()
                    .all(|wet| wet.reach.is_valid() && wet.source <= NO_RECEIVER)
                && (tile.data.is_empty() || tile.has_valid_lists())
        };
        postcard::from_bytes(bytes).ok().filter(is_valid)
    }

    fn has_valid_lists(&self) -> bool {
        let Some(rest) = self.data.get(PackedPlane::ListEnds.start()..) else { return false };
        let mut starts =
            self.data[PackedPlane::ListStarts.start()..PackedPlane::ListEnds.start()].iter();
        landform_core::engine::segment_lists_are_valid(rest, SIDE * SIDE, SEGMENT)
            && rest.iter().all(|end| starts.next().is_none_or(|first| first <= end))
    }
}

/// The segment from one reach to the next, in cells from the tile's first node.
fn segment(streams: &Streams, beds: &[Bed], index: usize, margin: usize) -> Option<[f32; SEGMENT]> {
    let Streams { network, main_donors, half_widths, depths, meets_sea } = streams;
    let from = &network.reaches[index];
    let place = network.window.place(from.node as usize);
    let [x, z] = [0, 1].map(|axis| (place[axis] - margin as i32) as f32 + from.offset[axis]);
    let run = network.run(index);
    let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + MIN_LENGTH_SQUARED);
    if depths[index] == 0.0 {
        let Bed { depth, bank } = beds[index];
        let is_continued = |&next: &usize| main_donors[next] == index && depths[next] == 0.0;
        let end = beds[network.receiver(index).filter(is_continued).unwrap_or(index)];
        let is_near = |at: i32| (1..(TILE + 2 * GULLY_RADIUS) as i32 - 1).contains(&at);
        let shows = max(depth, end.depth) > MIN_GULLY_DEPTH
            && place.iter().all(|at| is_near(at + GULLY_RADIUS as i32 - margin as i32));
        let deepening = end.depth - depth;
        let narrowing = 1.0 / end.bank - 1.0 / bank;
        let gully = [x, z, run[0], run[1], inverse, depth, deepening, 1.0 / bank, narrowing, 0.0];
        return shows.then_some(gully);
    }
    let half_width = half_widths[index];
    let (level, end_width) = match network.receiver(index) {
        // A tributary keeps its own size up to where it joins.
        Some(next) if main_donors[next] == index && depths[next] > 0.0 => {
            (network.reaches[next].water_level, half_widths[next])
        }
        Some(next) => (network.reaches[next].water_level, half_width),
        None => (if meets_sea[index] { 0.0 } else { from.water_level }, half_width),
    };
    let segment = [
        x,
        z,
        run[0],
        run[1],
        inverse,
        from.water_level,
        level - from.water_level,
        half_width,
        end_width - half_width,
        depths[index],
    ];
    Some(segment)
}

/// Visits the first and the last [`plane_index`] that a segment's banks cover, in each row of the
/// tile.
fn each_span(
    &[x, z, run_x, run_z, inverse, _, _, size, growth, depth]: &[f32; SEGMENT],
    mut visit: impl FnMut([usize; 2]),
) {
    let radius = match depth > 0.0 {
        true => size + max(growth, 0.0) + BANK,
        false => 1.0 / (size + min(growth, 0.0)),
    };
    let span = |from: f32, run: f32| {
        let [first, end] = [from + min(run, 0.0) - radius, from + max(run, 0.0) + radius + 1.0];
        first as usize..(end as usize).min(TILE)
    };
    let furthest = (radius + HALF_DIAGONAL) * (radius + HALF_DIAGONAL);
    for row in span(z, run_z) {
        let is_reached = |&column: &usize| {
            let [east, south] = [column as f32 + 0.5 - x, row as f32 + 0.5 - z];
            let along = min(max((east * run_x + south * run_z) * inverse, 0.0), 1.0);
            let [east, south] = [east - along * run_x, south - along * run_z];
            east * east + south * south < furthest
        };
        let mut reached = span(x, run_x).filter(is_reached);
        if let Some(first) = reached.next() {
            visit(
                [first, reached.next_back().unwrap_or(first)]
                    .map(|column| plane_index([column, row])),
            );
        }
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
