//! Rivers and gullies as straight segments, which stay sharp at any spacing of the samples.
//!
//! A tile lists its segments row by row. A row's list is ordered by where its segments begin, so
//! the segments of neighbouring cells lie together. A segment adds exactly nothing where it does
//! not reach. The lists' entries, and the planes that point into the lists, are offsets from the
//! first list.

use super::regolith::Bed;
use super::{BANK, Streams};
use crate::stencil::TILE;
use crate::stencil::scalar::{max, min};
use landform_noise::engine::Lanes;

/// Nodes along a plane's side, with the apron: cubic interpolation reads one before a cell, and two
/// after.
pub const SIDE: usize = TILE + 3;
/// Floats in a segment: its start and its vector as (x, z), one over its squared length, its water
/// level and the change of that, its half width and the change of that, and its depth. A gully has
/// its depth in place of the level, one over its bank's width in place of the half width, and 0 at
/// the end.
pub const SEGMENT: usize = 10;
/// Index of the water's depth in a segment, which is above 0 for a river, 0 for a gully,
/// and below 0 for a ridge.
pub const WATER_DEPTH: usize = SEGMENT - 1;
/// Cells outside a tile from which a gully, with its receiver, can extend into it.
pub const GULLY_RADIUS: usize = 4;

/// A gully that is shallower than this many metres is left out.
const MIN_GULLY_DEPTH: f32 = 0.02;
/// Keeps the inverse of a segment's length finite, in cells².
const MIN_LENGTH_SQUARED: f32 = 1e-4;
/// No corner of a cell is further than this from its middle, in cells, with room for rounding.
const HALF_DIAGONAL: f32 = 0.72;

/// The index within a plane of one of the tile's nodes.
#[inline(always)]
pub fn plane_index([column, row]: [usize; 2]) -> usize {
    (row + 1) * SIDE + column + 1
}

/// Appends the two planes that point into the lists, then the lists, and then the segments. An engine
/// may add floats of its own to each.
pub fn append<const N: usize>(data: &mut Vec<f32>, all: impl Iterator<Item = [f32; N]>) {
    let mut segments = Vec::new();
    let mut spans = Vec::new();
    for segment in all {
        let before = spans.len();
        each_span(
            segment.first_chunk().expect("a segment has the shared floats"),
            |[first, last]| spans.push([first, last, segments.len()].map(|at| at as u32)),
        );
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
        lists[entry as usize] = (spans.len() + segment as usize * N) as f32;
        starts[first as usize..=last as usize].iter_mut().for_each(|at| *at = entry.min(*at));
    }
    data.reserve_exact(2 * SIDE * SIDE + lists.len() + segments.len() * N);
    data.extend(starts.iter().chain(&ends[..SIDE * SIDE]).map(|&entry| entry as f32));
    data.extend(lists);
    data.extend_from_slice(segments.as_flattened());
}

/// Whether no index leads outside a decoded tile, whose lists' planes begin at `start`, and whose
/// segments have `floats` each.
pub fn are_valid(data: &[f32], start: usize, floats: usize) -> bool {
    let Some(rest) = data.get(start + SIDE * SIDE..) else { return false };
    crate::engine::segment_lists_are_valid(rest, SIDE * SIDE, floats)
        && data[start..start + SIDE * SIDE].iter().zip(rest).all(|(first, end)| first <= end)
}

/// The segment from one reach to the next, in cells from the first node of the tile that lies
/// `margin` cells inside the streams' window. `None` for a gully that would not show there.
pub fn segment(
    streams: &Streams,
    beds: &[Bed],
    index: usize,
    margin: usize,
) -> Option<[f32; SEGMENT]> {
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

/// A river's segment with no fall, from one position to another.
pub fn still([from, to]: [[f32; 2]; 2], level: f32, half_width: f32, depth: f32) -> [f32; SEGMENT] {
    let [east, south] = [to[0] - from[0], to[1] - from[1]];
    let inverse = 1.0 / (east * east + south * south + MIN_LENGTH_SQUARED);
    [from[0], from[1], east, south, inverse, level, 0.0, half_width, 0.0, depth]
}

/// A gully's segment, given its depth at each end and the width of its banks.
pub fn gully(ends: [[f32; 2]; 2], [from, to]: [f32; 2], bank: f32) -> [f32; SEGMENT] {
    let [x, z, east, south, inverse, ..] = still(ends, 0.0, 0.0, 0.0);
    [x, z, east, south, inverse, from, to - from, 1.0 / bank, 0.0, 0.0]
}

/// A ridge's segment. It is laid out as a gully's, with heights for depths, and with -1 at the end.
pub fn ridge(ends: [[f32; 2]; 2], heights: [f32; 2], flank: f32) -> [f32; SEGMENT] {
    let mut segment = gully(ends, heights, flank);
    segment[WATER_DEPTH] = -1.0;
    segment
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

/// Returns the greater of `cut` and the depth of one gully segment at `offset`. A gully is sharp at
/// the bottom, and has no edge at the top.
#[inline(always)]
pub fn add_gully<L: Lanes>(l: L, cut: L::F, offset: [L::F; 2], segment: &[L::F; SEGMENT]) -> L::F {
    let [_, _, run_x, run_z, inverse, depth, deepening, per_bank, narrowing, _] = *segment;
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let within = l.min(l.max((offset[0] * run_x + offset[1] * run_z) * inverse, zero), one);
    let [x, z] = [offset[0] - within * run_x, offset[1] - within * run_z];
    let share = l.max(one - l.sqrt(x * x + z * z) * (per_bank + within * narrowing), zero);
    l.max(cut, share * share * (depth + within * deepening))
}
