//! Moraines: the arcs of debris that a glacier left where it ended, or paused in its retreat.
//!
//! Lengths are in half widths of its trough.

use super::Pyramid;
use super::ancestors::Anchor;
use super::channels::{self, Segment};
use super::glaciers;
use super::stored::Lip;
use landform_core::drainage::{Layer, segments};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{min, ramp};
use landform_core::tiles::{Address, Needs};
use std::iter::successors;

/// The cells of its own level that a moraine reaches from its lip.
const RADIUS: usize = 6;
/// The radius of an arc across its valley, and along it.
const ARC: [f32; 2] = [0.6, 0.9];
/// The angles from the valley's axis between which each half of an arc lies. The river has breached its tip.
const ANGLES: [f32; 2] = [0.12, 2.0];
/// The segments in each half.
const PIECES: u8 = 10;
/// The width of a moraine's flank.
const FLANK: f32 = 0.2;
/// Its height, as a share of the trough's walls.
const HEIGHT: f32 = 0.11;
/// The greatest height and the widest flank, in natural cells. Streams must be able to cut through.
const MAX_SIZE: [f32; 2] = [1.0, 6.0];

/// The levels that cut troughs above a tile of `level`, each with the window that is read there.
fn windows(pyramid: &Pyramid, level: u8, tile: Window) -> impl Iterator<Item = (u8, Window)> {
    let all = (0..=level).rev().zip(successors(Some(tile), |window| Some(window.halved())));
    let cutting = all.skip(1).filter(|&(level, _)| glaciers::cuts(pyramid, level));
    cutting.map(|(level, window)| (level, window.grown(RADIUS)))
}

/// The tiles that [`segments`] reads.
pub(super) fn needs(pyramid: &Pyramid, level: u8, tile: Window) -> Vec<Address> {
    let tiles = |(level, window)| pyramid.layout.tiles(Layer::Land, level, window);
    windows(pyramid, level, tile).flat_map(tiles).collect()
}

/// The ridges of the moraines on a tile.
pub(super) fn segments(
    pyramid: &Pyramid,
    needs: Needs<'_>,
    finest: u8,
    tile: Window,
) -> Vec<Segment> {
    let Some(ice) = &pyramid.model.ice else { return vec![] };
    let natural_cell = pyramid.model.natural_cell;
    let mut all = Vec::new();
    for (level, window) in windows(pyramid, finest, tile) {
        let cell = pyramid.layout.cell(level) as f32;
        let land = pyramid.view(needs, Layer::Land, level, window);
        for reach in land.reaches_where(0, |reach| reach.history.lip == Lip::Moraine) {
            if reach.history.basin_height >= ice.line_at(&reach) {
                continue;
            }
            let anchor = Anchor::new((window, reach.node), finest - level, tile);
            let half_width = ice.trough_cells(&reach, cell);
            let [east, south] = reach.step();
            let heading = libm::atan2f(south, east);
            let (sin, cos) = libm::sincosf(heading);
            let joint = |piece: u8, side: f32| {
                let share = f32::from(piece) / f32::from(PIECES);
                let (right, down) =
                    libm::sincosf(side * (ANGLES[0] + (ANGLES[1] - ANGLES[0]) * share));
                let [right, down] =
                    [ARC[0] * right, ARC[1] * (down - 0.7)].map(|part| part * half_width);
                let offset = [down * cos - right * sin, down * sin + right * cos];
                let size = min(ramp([-0.02, 0.12], share), ramp([1.0, 0.5], share));
                let height =
                    min(HEIGHT * ice.aspect * half_width * cell, MAX_SIZE[0] * natural_cell) * size;
                (anchor.place([0, 1].map(|axis| reach.offset[axis] + offset[axis])), height)
            };
            let flank = min(FLANK * half_width, MAX_SIZE[1] * natural_cell / cell) * anchor.scale();
            for (piece, side) in (0..PIECES).flat_map(|piece| [(piece, -1.0), (piece, 1.0)]) {
                let [from, to] = [piece, piece + 1].map(|piece| joint(piece, side));
                all.push(channels::plain(segments::ridge([from.0, to.0], [from.1, to.1], flank)));
            }
        }
    }
    all
}
