//! Sharp ridges. The spline between the nodes rounds every crest over about a cell, as deep soil does.
//! Where the soil is thin or the level coarse, segments along the crest put back what the spline takes.

use super::tuning::TUNING;
use landform_core::drainage::segments::{self, SEGMENT};
use landform_core::stencil::scalar::{max, ramp};
use landform_core::stencil::{SIDES, TILE, Window};

/// How far [`segments`] reads the ground around a tile, in cells.
pub(super) const RADIUS: usize = OUTSIDE + 3;
/// A segment that starts further than this many cells outside a tile does not reach it.
const OUTSIDE: usize = 3;
/// Width of a ridge's flank, in cells. With it, the flank continues the slope below.
const FLANK: f32 = 0.7;

/// The point of a crest that lies nearest to a node.
#[derive(Clone, Copy)]
struct Crest {
    /// In cells from the tile's first node.
    position: [f32; 2],
    /// The metres that the spline lies below it.
    height: f32,
    /// The one of [`SIDES`], from 0 to 3, that leads across it.
    across: usize,
}

/// The ridges of the tile that lies `margin` cells inside `window`. With a `sharpness` of 1, they
/// continue the slopes below them.
pub(super) fn segments(
    (window, margin): (Window, usize),
    ground: &[f32],
    cell: f32,
    sharpness: f32,
) -> Vec<[f32; SEGMENT]> {
    if sharpness == 0.0 {
        return vec![];
    }
    // How much the slope, in metres per cell, falls from one side of a node to the other.
    let bend = |node: usize, side: usize| {
        let sum = 2.0 * ground[node]
            - ground[window.beside(node, side)]
            - ground[window.beside(node, side + 4)];
        max(sum, 0.0) * if side % 2 == 1 { 0.7 } else { 1.0 }
    };
    let crest = |node: usize| {
        let across = (0..4)
            .reduce(|best, side| if bend(node, side) > bend(node, best) { side } else { best })?;
        let [behind, own, ahead] =
            [window.beside(node, across + 4), node, window.beside(node, across)]
                .map(|node| bend(node, across));
        let total = behind + own + ahead;
        let share = sharpness * ramp(TUNING.ridge_slope, 0.5 * total / cell);
        (share > 0.0 && own > behind && own >= ahead).then(|| {
            let shift = (ahead - behind) / total;
            let place = window.place(node);
            let position = [0, 1].map(|axis| {
                (place[axis] - margin as i32) as f32 + shift * SIDES[across][axis] as f32
            });
            Crest { position, height: share * total / 6.0, across }
        })
    };
    let mut crests = vec![None; window.count()];
    window.nodes(margin - OUTSIDE - 1).for_each(|node| crests[node] = crest(node));
    let segment = |node: usize| {
        let from: Crest = crests[node]?;
        // A ridge runs at right angles to its slopes, to within one side.
        let next = [2, 1, 3]
            .into_iter()
            .find_map(|turn| crests[window.beside(node, from.across + turn)])?;
        Some(segments::ridge([from.position, next.position], [from.height, next.height], FLANK))
    };
    debug_assert_eq!(window.side, TILE + 2 * margin);
    window.nodes(margin - OUTSIDE).filter_map(segment).collect()
}
