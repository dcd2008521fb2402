//! Solves for the eroded heights: one implicit step of stream power, h + ℓ·|∇h| = aim.
//!
//! A node never ends up above the input, except in a hollow, which fills with sediment and then
//! with water. It is always set above one of its neighbours, so the result has no pit.

use super::boundary::{Boundary, UNREACHED};
use super::levels::{further, rounded_up, still};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Around, zip};
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// The two coefficients of the equation, at each node of a window.
pub(super) struct Law {
    /// The height that the ground would have if it were level. With 0 it stays exactly level with its
    /// receiver.
    pub aim: Vec<f32>,
    /// The erosion length ℓ, in cells.
    pub length: Vec<f32>,
}

impl Law {
    /// The law that cuts nothing, and only fills the hollows.
    pub fn uncut(boundary: &Boundary<'_>) -> Self {
        Self { aim: boundary.ceiling.clone(), length: boundary.window.filled(0.0) }
    }
}

/// Whether a node with this height and this bed lies under a lake.
#[inline(always)]
pub(super) fn is_drowned(height: f32, bed: f32) -> bool {
    (still(height) > rounded_up(bed)) & (height < UNREACHED)
}

/// A node's height, given its neighbours'. `rise` is the least rise of dry ground over one cell.
#[inline(always)]
pub(super) fn height(
    around: Around,
    [aim, length, ceiling, bed, lowest]: [f32; 5],
    rise: f32,
) -> f32 {
    let [east, south_east, south, south_west, west, north_west, north, north_east] = around;
    // The lowest side and the lower corner beside it span the facet that water leaves through.
    let lower = |a: [f32; 2], b: [f32; 2]| [min(a[0], b[0]), if a[0] < b[0] { a[1] } else { b[1] }];
    let [top, bottom] = [min(north_west, north_east), min(south_west, south_east)];
    let [side, beside] = lower(
        lower([north, top], [south, bottom]),
        lower([west, min(north_west, south_west)], [east, min(north_east, south_east)]),
    );
    let corner = min(top, bottom);
    let room = max(aim - side, 1e-12);
    let tilt = max(side - beside, 0.0);
    let rest = max(room * room - (length * tilt) * (length * tilt), 0.0);
    // Each way down gives a fraction. Only the lower one is divided out.
    let by_side = [rest, room + length * (rest + tilt * tilt).sqrt()];
    let by_corner = [max(aim - corner, 0.0), 1.0 + length * FRAC_1_SQRT_2];
    let is_on_facet = tilt * (1.0 + length * SQRT_2) <= room;
    let is_lower =
        ((side - corner) * by_side[1] + by_side[0]) * by_corner[1] < by_corner[0] * by_side[1];
    let pick =
        |of_side: f32, of_corner: f32| if is_on_facet & is_lower { of_side } else { of_corner };
    let solved =
        pick(side, corner) + pick(by_side[0], by_corner[0]) / pick(by_side[1], by_corner[1]);

    let eroded = min(solved, ceiling);
    let rise = if aim > 0.0 { rise } else { 0.0 };
    let filled = min(min(side + rise, corner + rise * SQRT_2), bed);
    let dry = max(max(eroded, filled), lowest);
    let outlet = min(side, corner);
    if dry > outlet { rounded_up(dry) } else { further(outlet, 1) }
}

impl Boundary<'_> {
    /// Solves the law upwards from the sources. Each sweep reads only the one before, and heights
    /// only ever fall, so there is no pit after any number of them.
    ///
    /// The second count of `sweeps` changes only lakes. It levels those that a lower outlet had
    /// only begun to drain. `margin` is the width of the window's border that is already inexact.
    /// If it is given, rows that the sweeps could not get right are skipped.
    pub fn march(&self, law: &Law, sweeps: [usize; 2], margin: Option<usize>) -> Vec<f32> {
        let rise = self.min_rise();
        let sweep = |heights, count, margin, lowest: &[f32]| {
            self.window.relaxed(
                heights,
                count,
                margin,
                [&law.aim, &law.length, &self.ceiling, &self.bed, lowest],
                #[inline(always)]
                |own, around, planes| {
                    // A fixed node is at its lower bound already.
                    min(own, height(around, planes, rise))
                },
            )
        };
        let heights = sweep(self.sources.clone(), sweeps[0], margin, &self.lowest);
        let lowest = zip([&heights, &self.bed, &self.lowest], |[height, bed, lowest]| {
            if is_drowned(height, bed) { lowest } else { height }
        });
        if sweeps[1] == 0 || lowest == heights {
            return heights;
        }
        sweep(heights, sweeps[1], margin.map(|margin| margin + sweeps[0]), &lowest)
    }
}
