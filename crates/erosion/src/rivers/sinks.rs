//! The sinks of an endless top level, where water ends that reaches no sea.

use super::SeedPurpose;
use super::boundary::{Boundary, Sink};
use super::stored::{Field, View};
use super::tuning::TUNING;
use landform_core::stencil::scalar::{max, min, ramp};

/// Cells by which the input is read beyond a window. No block is longer.
pub(super) const RADIUS: usize = 20;

/// The distance from a sink at which the rim of its hollow is measured, as a share of the features' size.
const RIM_DISTANCE: f32 = 0.36;

/// The places that lie `cells` around a place.
fn ring([column, row]: [i32; 2], cells: i32) -> impl Iterator<Item = [i32; 2]> {
    let sides = move |at: i32| [[at, -cells], [at, cells], [-cells, at], [cells, at]];
    (-cells..=cells).flat_map(sides).map(move |[east, south]| [column + east, row + south])
}

/// Offers the lowest node of each block as a sink. `input` is wider than the boundary's window.
pub(super) fn offer(boundary: &mut Boundary<'_>, input: &View<'_>) {
    let Boundary { pyramid, window, .. } = *boundary;
    if pyramid.is_whole(0) {
        return;
    }
    let wide = input.window;
    let heights = input.plane(Field::Input, 0.0);
    let outlets = pyramid.outlets(0, wide, &heights);
    let keep = input.plane(Field::Keep, 0.0);
    let rain = input.plane(Field::Rain, 1.0);
    // The noise scatters the sinks of level ground.
    let noise = pyramid.layout.white_noise(0, wide, pyramid.seed(SeedPurpose::Sinks));
    let rank = |node: usize| [-outlets[node], keep[node], heights[node], noise[node]];
    let [columns, rows] = [0, 1].map(|axis| -> Vec<_> {
        let block = pyramid.layout.blocks[axis];
        let first = window.first[axis].div_euclid(block) * block - wide.first[axis];
        let end = window.first[axis] + window.side as i64 - wide.first[axis];
        let block_at = |start: i64| start as usize..(start + block) as usize;
        (first..end).step_by(block as usize).map(block_at).collect()
    });
    // A sink lies a little below the land, so that a plain drains into it instead of flooding.
    let depth = TUNING.terminal_depth * pyramid.model.relief * pyramid.model.amount;
    let rim_cells =
        ((RIM_DISTANCE * pyramid.model.size / boundary.cell) as i32).clamp(1, RADIUS as i32);
    for rows in &rows {
        for columns in &columns {
            let nodes =
                rows.clone().flat_map(|row| columns.clone().map(move |at| row * wide.side + at));
            let lowest =
                nodes.reduce(|best, node| if rank(node) < rank(best) { node } else { best });
            let Some(place) = lowest.map(|node| wide.place(node)) else { continue };
            let node = window.node(place.map(|at| at - RADIUS as i32));
            if let Some(node) = node.filter(|&node| boundary.outlets[node] == 0.0) {
                let height = boundary.input[node];
                let rim = ring(place, rim_cells).filter_map(|place| wide.node(place));
                let rim = rim.map(|node| heights[node]).fold(f32::MAX, min);
                let wet =
                    wide.node(place).map_or(1.0, |node| ramp(TUNING.terminal_rain, rain[node]));
                let filled = height + wet * TUNING.terminal_fill * max(rim - height, 0.0);
                let level = max(filled - depth, 0.5 * height);
                boundary.sinks.push(Sink { node, level, offset: None, inflow: 0.0 });
            }
        }
    }
}
