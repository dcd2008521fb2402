//! Finds the lakes of an imported map. A survey sees a lake's surface, and records it as exactly level
//! ground.

use super::boundary::Boundary;
use super::levels::rounded_up;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, least, most, zip};

/// Heights that differ by less than this many metres are level.
const TOLERANCE: f32 = 0.02;
/// A lake has at least this many nodes with only level ground around them.
const MIN_INNER_NODES: usize = 3;
/// The land around a patch is judged this many cells from its inner nodes. Nearer to a shore, a map's
/// interpolation dips below the water.
const BEYOND: usize = 4;
/// How far that interpolation strays from the water's level, per metre of a cell.
const SHORE_RIPPLE: f32 = 0.015;
/// The land falls away from at most this share of a lake's shore. A bench on a hillside has more.
const MAX_LOW_SHORE: f32 = 0.35;
/// The land around a lake stands on average this many metres above it, per metre of a cell.
/// A plain with rounded heights is flatter.
const MIN_SHORE_SLOPE: f32 = 0.05;
/// Slope of a lake's bed.
const BED_SLOPE: f32 = 0.08;
/// The greatest depth of a lake, as a share of the relief.
const MAX_DEPTH: f32 = 0.012;

/// The connected sets of nodes for which `is_member` holds. `joins` says whether a node belongs with
/// the first node of a set.
pub(super) fn components(
    window: Window,
    is_member: impl Fn(usize) -> bool,
    joins: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut is_left = vec![false; window.count()];
    window.nodes(BEYOND).for_each(|node| is_left[node] = is_member(node));
    let mut components = Vec::new();
    for first in window.nodes(BEYOND) {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let mut nodes = vec![first];
        let mut seen = 0;
        while let Some(&node) = nodes.get(seen) {
            let around = (0..8).map(|side| window.beside(node, side));
            nodes.extend(
                around.filter(|&next| joins(first, next) && std::mem::take(&mut is_left[next])),
            );
            seen += 1;
        }
        components.push(nodes);
    }
    components
}

/// Digs a bed under each level patch that lies in a hollow, and holds its water at the patch's height.
pub(super) fn fill_with_lakes(boundary: &mut Boundary<'_>) {
    let Boundary { pyramid, window, cell, ref input, .. } = *boundary;
    let is_level = window.pass([input], [input], |[around], [own]| {
        f32::from(max(most(around), own) - min(least(around), own) < TOLERANCE)
    });
    let inside = pyramid.inside(0, window).unwrap_or_default();
    let is_inner = |node: usize| is_level[node] > 0.0 && boundary.outlets[node] == 0.0;
    let patches =
        components(window, is_inner, |first, node| (input[node] - input[first]).abs() < TOLERANCE);
    let mut levels = window.filled(0.0);
    for patch in patches.iter().filter(|patch| patch.len() >= MIN_INNER_NODES) {
        let level = input[patch[0]];
        let leaves = |&(node, side): &(usize, usize)| is_level[window.beside(node, side)] == 0.0;
        let edges =
            patch.iter().flat_map(|&node| (0..8).map(move |side| (node, side))).filter(leaves);
        let beyond =
            edges.map(|(node, side)| (0..BEYOND).fold(node, |node, _| window.beside(node, side)));
        let rises: Vec<_> =
            beyond.map(|node| input[node] - level).filter(|rise| rise.abs() >= TOLERANCE).collect();
        let low = rises.iter().filter(|&&rise| rise < -MIN_SHORE_SLOPE * cell).count() as f32;
        let count = rises.len() as f32;
        let is_enclosed = patch.iter().all(|&node| inside[node] > 2.0 * cell);
        if is_enclosed
            && low <= MAX_LOW_SHORE * count
            && rises.iter().sum::<f32>() > MIN_SHORE_SLOPE * cell * count
        {
            patch.iter().for_each(|&node| levels[node] = rounded_up(level));
        }
    }
    if levels.iter().all(|&level| level == 0.0) {
        return;
    }
    for _ in 1..BEYOND {
        levels = window.pass([&levels], [&levels, input], |[around], [own, height]| {
            let level = most(around);
            if (own == 0.0) & ((height - level).abs() < SHORE_RIPPLE * cell) { level } else { own }
        });
    }
    let deepest = MAX_DEPTH * pyramid.model.relief;
    let depths = zip([&levels], |[level]| if level > 0.0 { deepest } else { 0.0 });
    let depths = window.spread(depths, 8, BED_SLOPE * cell);
    let rims = window.dilated(levels.clone(), 1);
    for node in window.nodes(2).filter(|&node| rims[node] > 0.0) {
        if boundary.sources[node] == boundary.lowest[node] {
            continue;
        }
        boundary.lowest[node] = max(boundary.lowest[node], min(rims[node], boundary.bed[node]));
        if levels[node] > 0.0 {
            boundary.bed[node] = max(levels[node] - depths[node], 0.0);
            boundary.ceiling[node] = boundary.bed[node];
        }
    }
}
