//! A tile as it is read: one run of floats, for the CPU and for shaders alike.
//!
//! ```text
//! the header | each of the planes, with an apron | each cell's list of segments | the segments
//! ```
//!
//! A list's entries, and the plane of starts, count from the first list.

use super::network::{NOWHERE, Reach};
use super::streams::{BANK, Streams};
use crate::program::Samples;
use crate::tiles::TILE;
use crate::tiles::scalar::{max, min};
use crate::tiles::{Address, Tile};
use serde::{Deserialize, Serialize};

/// The nodes along a plane's side: a cubic reads one before a cell, and two after.
pub(super) const SIDE: usize = TILE + 3;
/// The height of the lip at the foot of a bank, and cells per metre.
pub(super) const HEADER: usize = 2;
/// A segment's start and its run as (x, z), one over its length squared, its level and the fall,
/// its half width and the growth of that, and its depth.
pub(super) const SEGMENT: usize = 10;
pub(super) const LISTS: usize = Sheet::Starts.start() + SIDE * SIDE;

/// Keeps the inverse of a segment's length finite, in cells².
const SHORTEST: f32 = 1e-4;
/// No corner of a cell is further than this from its middle, in cells.
const HALF_DIAGONAL: f32 = 0.71;

/// The planes, in order.
#[derive(Clone, Copy)]
pub(super) enum Sheet {
    Ground,
    Weight,
    Roughness,
    Discharge,
    Wetness,
    Sediment,
    /// For each cell, the level of a lake that its cubic touches, or 0.
    Lake,
    /// Where each cell's list starts. The next cell's start ends it.
    Starts,
}

impl Sheet {
    pub const fn start(self) -> usize {
        HEADER + self as usize * SIDE * SIDE
    }
}

/// A reach that has water, for queries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Flowing {
    pub reach: Reach,
    /// In cells.
    pub half_width: f32,
    /// The side from which the same river comes, or [`NOWHERE`] at its source.
    pub source: u8,
    pub meets_sea: bool,
    pub is_on_kept_ground: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Packed {
    /// That of its pyramid.
    pub identity: u64,
    pub level: u8,
    pub index: [i64; 2],
    /// Empty if it has no land.
    pub data: Vec<f32>,
    /// Row by row.
    pub flowing: Vec<Flowing>,
}

/// The index within a plane of one of the tile's nodes.
#[inline(always)]
pub(super) fn spot([column, row]: [usize; 2]) -> usize {
    (row + 1) * SIDE + column + 1
}

impl Packed {
    pub fn empty(identity: u64, address: Address) -> Self {
        Self {
            identity,
            level: address.level,
            index: address.index(),
            data: vec![],
            flowing: vec![],
        }
    }

    /// Whether a node lies in or near a lake.
    pub fn has_lake(&self, place: [usize; 2]) -> bool {
        self.data.get(Sheet::Lake.start() + spot(place)).is_some_and(|&level| level > 0.0)
    }

    /// The ground at such a node as it is read, and the lake's level.
    pub fn shore(&self, place: [usize; 2]) -> [f32; 2] {
        let at = Sheet::Ground.start() + spot(place);
        let row = |at: usize| self.data[at - 1] + 4.0 * self.data[at] + self.data[at + 1];
        [
            (row(at - SIDE) + 4.0 * row(at) + row(at + SIDE)) / 36.0,
            self.data[Sheet::Lake.start() + spot(place)],
        ]
    }

    /// Appends the starts, the lists and the segments of streams whose window has this rim.
    pub fn add_beds(&mut self, streams: &Streams, rim: usize) {
        let mut segments = Vec::new();
        let mut touches = Vec::new();
        for segment in (0..streams.depths.len()).filter_map(|index| segment(streams, index, rim)) {
            let before = touches.len();
            each_touched(&segment, |spot| touches.push([spot as u32, segments.len() as u32]));
            segments.extend((touches.len() > before).then_some(segment));
        }
        let mut ends = vec![0u32; SIDE * SIDE + 1];
        touches.iter().for_each(|&[spot, _]| ends[spot as usize + 1] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += *end;
            *end = total;
        }
        self.data.reserve_exact(SIDE * SIDE + touches.len() + segments.len() * SEGMENT);
        self.data.extend(ends[..SIDE * SIDE].iter().map(|&start| start as f32));
        self.data.resize(LISTS + touches.len(), 0.0);
        for &[spot, segment] in &touches {
            self.data[LISTS + ends[spot as usize] as usize] =
                (touches.len() + segment as usize * SEGMENT) as f32;
            ends[spot as usize] += 1;
        }
        self.data.extend_from_slice(segments.as_flattened());
    }

    pub fn decode(blank: &Self, bytes: &[u8]) -> Option<Self> {
        let is_sound = |tile: &Self| {
            (tile.identity, tile.level, tile.index) == (blank.identity, blank.level, blank.index)
                && tile
                    .flowing
                    .iter()
                    .all(|flowing| flowing.reach.is_sound() && flowing.source <= NOWHERE)
                && (tile.data.is_empty()
                    || tile.data.get(Sheet::Starts.start()..).is_some_and(|rest| {
                        crate::erosion::lists_are_sound(rest, SIDE * SIDE, SEGMENT)
                    }))
        };
        postcard::from_bytes(bytes).ok().filter(is_sound)
    }
}

/// The segment from one reach to the next, in cells from the tile's first node.
fn segment(streams: &Streams, index: usize, rim: usize) -> Option<[f32; SEGMENT]> {
    let Streams { network, main, half_widths, depths, meets_sea } = streams;
    let from = &network.reaches[index];
    let place = network.window.place(from.node as usize);
    let [x, z] = [0, 1].map(|axis| (place[axis] - rim as i32) as f32 + from.offset[axis]);
    let run = network.run(index);
    let half_width = half_widths[index];
    let (level, end_width) = match network.next(index) {
        // A tributary keeps its own size up to where it joins.
        Some(next) if main[next] == index && (depths[index] > 0.0) == (depths[next] > 0.0) => {
            (network.reaches[next].water, half_widths[next])
        }
        Some(next) => (network.reaches[next].water, half_width),
        None => (if meets_sea[index] { 0.0 } else { from.water }, half_width),
    };
    let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + SHORTEST);
    let segment = [
        x,
        z,
        run[0],
        run[1],
        inverse,
        from.water,
        level - from.water,
        half_width,
        end_width - half_width,
        depths[index],
    ];
    (max(half_width, end_width) > -BANK).then_some(segment)
}

/// Visits the cells of the tile that a segment's banks reach.
fn each_touched(
    &[x, z, run_x, run_z, inverse, _, _, half_width, growth, _]: &[f32; SEGMENT],
    mut visit: impl FnMut(usize),
) {
    let reach = half_width + max(growth, 0.0) + BANK;
    let span = |from: f32, run: f32| {
        let [first, end] = [from + min(run, 0.0) - reach, from + max(run, 0.0) + reach + 1.0];
        first as usize..(end as usize).min(TILE)
    };
    let furthest = (reach + HALF_DIAGONAL) * (reach + HALF_DIAGONAL);
    for row in span(z, run_z) {
        for column in span(x, run_x) {
            let [east, south] = [column as f32 + 0.5 - x, row as f32 + 0.5 - z];
            let along = min(max((east * run_x + south * run_z) * inverse, 0.0), 1.0);
            let [east, south] = [east - along * run_x, south - along * run_z];
            if east * east + south * south < furthest {
                visit(spot([column, row]));
            }
        }
    }
}

impl Samples for Packed {
    fn values(&self) -> &[f32] {
        &self.data
    }
}

impl Tile for Packed {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.data) + size_of_val(&*self.flowing)
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}
