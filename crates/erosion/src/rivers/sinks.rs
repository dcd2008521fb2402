//! The sinks of an endless top level, where water ends that reaches no sea.

use super::SeedPurpose;
use super::boundary::{Boundary, Sink};
use super::stored::{Field, View};
use super::tuning::TUNING;
use landform_core::stencil::scalar::max;

/// Cells by which the input is read beyond a window. No block is longer.
pub(super) const RADIUS: usize = 20;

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
    for rows in &rows {
        for columns in &columns {
            let nodes =
                rows.clone().flat_map(|row| columns.clone().map(move |at| row * wide.side + at));
            let lowest =
                nodes.reduce(|best, node| if rank(node) < rank(best) { node } else { best });
            let node =
                lowest.and_then(|node| window.node(wide.place(node).map(|at| at - RADIUS as i32)));
            if let Some(node) = node.filter(|&node| boundary.outlets[node] == 0.0) {
                let height = boundary.input[node];
                let level = max(height - depth, 0.5 * height);
                boundary.sinks.push(Sink { node, level, offset: None, inflow: 0.0 });
            }
        }
    }
}
