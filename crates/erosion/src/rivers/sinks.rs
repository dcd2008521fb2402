//! The top level's boundary conditions. It inherits no rivers, and has a base level and sinks instead.

use super::SeedPurpose;
use super::boundary::{Boundary, Sink};
use super::stored::{Field, View};
use super::tuning::TUNING;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::zip;

/// Cells by which the input is read beyond a window. No block is longer.
pub(super) const RADIUS: usize = 20;

/// Cells within which a summit overlooks the land.
const SUMMIT_RADIUS: usize = 4;

/// Finds the base level and the summits, and on endless land offers the lowest node of each block as a sink.
pub(super) fn start_top_level(boundary: &mut Boundary<'_>, input: &View<'_>) {
    let Boundary { pyramid, window, .. } = *boundary;
    let wide = input.window;
    let heights = input.plane(Field::Input, 0.0);
    let summits = wide.dilated(zip([&heights], |[height]| max(height, 0.0)), SUMMIT_RADIUS);
    boundary.summit = wide.cropped(&wide.blurred(summits, 2 * SUMMIT_RADIUS), window);
    if pyramid.is_whole(0) {
        let inside = pyramid.inside(0, wide).unwrap_or_default();
        let land = heights.iter().zip(inside).filter(|(_, inside)| *inside > 0.0);
        let lowest = land.fold(f32::MAX, |lowest, (&height, _)| min(lowest, height));
        boundary.base_level = window.filled(max(lowest, pyramid.settings.lowest as f32));
        return;
    }
    let depths = wide.dilated(zip([&heights], |[height]| -max(height, 0.0)), RADIUS / 2);
    let depths = wide.cropped(&wide.blurred(depths, RADIUS / 2), window);
    boundary.base_level = zip([&depths], |[depth]| -depth);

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
