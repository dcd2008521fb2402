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

/// Stands for the side across a crest where there is none.
const NO_CREST: f32 = 4.0;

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
    let bends = [0, 1, 2, 3].map(|side| {
        let per_cell = if side % 2 == 1 { 0.7 } else { 1.0 };
        let [ahead, behind] = [side, side + 4].map(|side| window.beside(window.side + 1, side));
        let first = window.side + 1;
        let mut plane = window.filled(0.0);
        let nodes = plane[first..].iter_mut().zip(&ground[first..]);
        for ((bend, own), (ahead, behind)) in
            nodes.zip(ground[ahead..].iter().zip(&ground[behind..]))
        {
            *bend = max(2.0 * own - ahead - behind, 0.0) * per_cell;
        }
        plane
    });
    let planes = bends.each_ref().map(Vec::as_slice);
    let least = 2.0 * cell * TUNING.ridge_slope[0];
    // The side across which a node is bent most, if it is bent more than both of its neighbours there.
    let sides = window.pass(
        planes,
        planes,
        #[inline(always)]
        |around, own| {
            let mut most = -1.0;
            let mut found = NO_CREST;
            for side in 0..4 {
                let [ahead, behind] = [around[side][side], around[side][side + 4]];
                let is_crest = (own[side] > behind)
                    & (own[side] >= ahead)
                    & (behind + own[side] + ahead > least);
                let own_side = if is_crest { side as f32 } else { NO_CREST };
                found = if own[side] > most { own_side } else { found };
                most = max(most, own[side]);
            }
            found
        },
    );
    let crest = |node: usize| {
        let across = (sides[node] != NO_CREST).then_some(sides[node] as usize)?;
        let [behind, own, ahead] =
            [window.beside(node, across + 4), node, window.beside(node, across)]
                .map(|node| bends[across][node]);
        let total = behind + own + ahead;
        let share = sharpness * ramp(TUNING.ridge_slope, 0.5 * total / cell);
        let shift = (ahead - behind) / total;
        let place = window.place(node);
        let position = [0, 1]
            .map(|axis| (place[axis] - margin as i32) as f32 + shift * SIDES[across][axis] as f32);
        Some(Crest { position, height: share * total / 6.0, across })
    };
    let segment = |node: usize| {
        let from: Crest = crest(node)?;
        // A ridge runs at right angles to its slopes, to within one side.
        let next = [2, 1, 3]
            .into_iter()
            .find_map(|turn| crest(window.beside(node, from.across + turn)))?;
        Some(segments::ridge([from.position, next.position], [from.height, next.height], FLANK))
    };
    debug_assert_eq!(window.side, TILE + 2 * margin);
    window.nodes(margin - OUTSIDE).filter_map(segment).collect()
}
