//! Passes that `slopes` and `land` share: integrating slopes into heights, and routing each node
//! to a receiver.

use super::SeedPurpose;
use super::boundary::{Boundary, UNREACHED};
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Around, least, zip};
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// [`NO_RECEIVER`] as a value in a plane of flow directions.
const NO_DIRECTION: f32 = NO_RECEIVER as f32;
/// Multiplies the drop towards a river when a receiver is picked, so that streams join the river
/// instead of running alongside it.
const RIVER_PULL: f32 = 5.5;
/// Multiplies the drop towards kept ground, so that water avoids it.
const KEPT_PULL: f32 = 0.1;
/// Share of the minimum drop that routing ignores, since so small a drop might round to nothing on
/// finer levels.
const MIN_DROP_SHARE: f32 = 0.3;

/// The planes that flow routing needs and that stay the same in every round.
pub(super) struct Router {
    /// Multiplier of the drop towards each node.
    pull: Vec<f32>,
    /// 1 at nodes that are not routed: inherited rivers and outlets.
    fixed: Vec<f32>,
    /// A random number from 0 to 1 for each node, which picks its receiver.
    rolls: Vec<f32>,
}

/// Upwind update of the eikonal equation: a node's height from the heights `a` and `b` of two
/// neighbours at right angles, where the ground climbs by `step_height` per step.
#[inline(always)]
fn eikonal_update(a: f32, b: f32, step_height: f32) -> f32 {
    let apart = min((a - b).abs(), step_height);
    min(a, b) + 0.5 * (apart + (2.0 * step_height * step_height - apart * apart).sqrt())
}

impl Boundary<'_> {
    /// Solves |∇h| = slope upwards from the sources, along the axes and along the diagonals (after
    /// Hassouna and Farag, 2007). A node is only ever set above a neighbour, and heights only ever
    /// fall, so there is no depression after any number of sweeps.
    ///
    /// `margin` is the width of the window's border that is already inexact. If it is given, rows
    /// that the sweeps could not get right are skipped.
    pub fn march(&self, slopes: &[f32], sweeps: usize, margin: Option<usize>) -> Vec<f32> {
        let Self { window, cell, .. } = *self;
        let step_heights = zip([slopes], |[slope]| slope * cell);
        // The waterline lies between nodes, where the input crosses sea level.
        let fall = self.min_drop();
        let mut heights = self.sources.clone();
        let own = [&self.input[..], &step_heights, &self.sources, &self.lowest];
        window.pass_into(
            &mut heights,
            0,
            [&self.input],
            own,
            #[inline(always)]
            |[around], [input, step_height, source, lowest]| {
                let deepest = least(around);
                let shore_height = max(
                    max(step_height * input / (input - deepest + f32::MIN_POSITIVE), fall),
                    lowest,
                );
                if deepest <= 0.0 { min(source, shore_height) } else { source }
            },
        );
        window.relaxed(
            heights,
            sweeps,
            margin,
            [&step_heights, &self.lowest],
            #[inline(always)]
            |own, around, [step_height, lowest]| {
                let [east, south_east, south, south_west, west, north_west, north, north_east] =
                    around;
                let straight = eikonal_update(min(east, west), min(south, north), step_height);
                let diagonal = eikonal_update(
                    min(south_east, north_west),
                    min(south_west, north_east),
                    step_height * SQRT_2,
                );
                min(own, max(min(straight, diagonal), lowest))
            },
        )
    }

    /// Prepares flow routing on this window.
    pub fn router(&self) -> Router {
        let Self { pyramid, level, window, .. } = *self;
        let mut pull = self.keep.as_ref().map_or_else(
            || window.filled(1.0),
            |keep| zip([keep], |[keep]| 1.0 + (KEPT_PULL - 1.0) * keep),
        );
        let mut fixed = self.outlets.clone();
        for reach in &self.rivers.reaches {
            pull[reach.node as usize] = RIVER_PULL;
            fixed[reach.node as usize] = 1.0;
        }
        window.frame(&mut fixed, 1.0);
        let noise = pyramid.layout.white_noise(level, window, pyramid.seed(SeedPurpose::Routes));
        Router { pull, fixed, rolls: zip([&noise], |[noise]| 0.5 + 0.499 * noise) }
    }

    /// Each routed node's flow direction, as the index of a neighbour. The receiver is a lower
    /// neighbour picked at random, so that the grid does not show. The odds go as the square of the
    /// slope, or with `FOURTH_POWER` as its fourth power.
    pub fn route<const FOURTH_POWER: bool>(
        &self,
        router: &Router,
        heights: &[f32],
        margin: usize,
    ) -> Vec<f32> {
        let least = MIN_DROP_SHARE * self.min_drop();
        let per_metre = 1.0 / self.cell;
        let mut directions = self.window.filled(NO_DIRECTION);
        let own = [heights, &router.fixed, &router.rolls];
        self.window.pass_into(
            &mut directions,
            margin,
            [heights, &router.pull],
            own,
            #[inline(always)]
            |[around, pull], [own, fixed, roll]| {
                let mut totals: Around = [0.0; 8];
                let mut total = 0.0;
                for side in 0..8 {
                    let per_length =
                        if side % 2 == 1 { per_metre * FRAC_1_SQRT_2 } else { per_metre };
                    let slope =
                        min(max(own - around[side] - least, 0.0) * per_length, 1e3) * pull[side];
                    total += if FOURTH_POWER {
                        (slope * slope) * (slope * slope)
                    } else {
                        slope * slope
                    };
                    totals[side] = total;
                }
                let mut direction = 0.0;
                for so_far in totals {
                    direction += if so_far <= roll * total { 1.0 } else { 0.0 };
                }
                if (fixed > 0.0) | (own >= UNREACHED) { NO_DIRECTION } else { direction }
            },
        );
        directions
    }
}
