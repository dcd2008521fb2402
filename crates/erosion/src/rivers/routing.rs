//! Routes each node's water to one of its neighbours.

use super::SeedPurpose;
use super::boundary::{Boundary, UNREACHED};
use super::tuning::TUNING;
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::scalar::max;
use landform_core::stencil::{Around, least, zip};
use std::f32::consts::FRAC_1_SQRT_2;

/// [`NO_RECEIVER`] as a value in a plane of flow directions.
pub(super) const NO_DIRECTION: f32 = NO_RECEIVER as f32;
/// Multiplies the drop towards kept ground, so that water avoids it.
const KEPT_PULL: f32 = 0.1;

/// The planes that flow routing needs and that stay the same in every round.
pub(super) struct Router {
    /// Multiplier of the drop towards each node.
    pull: Vec<f32>,
    /// For each node a random number from 0 to 1, which picks its receiver. It is 1 at nodes that
    /// are not routed: inherited rivers and outlets.
    rolls: Vec<f32>,
}

impl Router {
    pub fn new(boundary: &Boundary<'_>) -> Self {
        let Boundary { pyramid, level, window, .. } = *boundary;
        let mut pull = boundary.keep.as_ref().map_or_else(
            || window.filled(1.0),
            |keep| zip([keep], |[keep]| 1.0 + (KEPT_PULL - 1.0) * keep),
        );
        let noise = pyramid.layout.white_noise(level, window, pyramid.seed(SeedPurpose::Routes));
        let mut rolls =
            zip([&noise, &boundary.outlets], |[noise, outlet]| max(0.5 + 0.499 * noise, outlet));
        for reach in &boundary.rivers.reaches {
            pull[reach.node as usize] = TUNING.river_pull;
            rolls[reach.node as usize] = 1.0;
        }
        window.frame(&mut rolls, 1.0);
        Self { pull, rolls }
    }

    /// Each node's flow direction, as the index of a neighbour. The receiver is a lower neighbour
    /// picked at random, so that the grid does not show. The odds go as the square of the slope, or
    /// with `FOURTH_POWER` as its fourth power. A map that is only sharpened has its own channels, so
    /// there the steepest way nearly always wins.
    pub fn route<const FOURTH_POWER: bool>(
        &self,
        boundary: &Boundary<'_>,
        heights: &[f32],
        margin: usize,
    ) -> Vec<f32> {
        let pyramid = boundary.pyramid;
        match (pyramid.settings.is_map && pyramid.model.depth == 0.0, FOURTH_POWER) {
            (true, _) => self.route_by::<6>(boundary, heights, margin),
            (false, true) => self.route_by::<2>(boundary, heights, margin),
            (false, false) => self.route_by::<1>(boundary, heights, margin),
        }
    }

    /// As [`Self::route`], with odds that are the slope, squared `SQUARINGS` times.
    fn route_by<const SQUARINGS: usize>(
        &self,
        boundary: &Boundary<'_>,
        heights: &[f32],
        margin: usize,
    ) -> Vec<f32> {
        let mut directions = boundary.window.filled(NO_DIRECTION);
        boundary.window.pass_into(
            &mut directions,
            margin,
            [heights, &self.pull],
            [heights, &self.rolls],
            #[inline(always)]
            |[around, pull], [own, roll]| {
                // Drops are measured by the greatest, since those in a lake would underflow.
                let scale = 1.0 / max(own - least(around), 1e-30);
                let mut totals: Around = [0.0; 8];
                let mut total = 0.0;
                for side in 0..8 {
                    let per_length = if side % 2 == 1 { scale * FRAC_1_SQRT_2 } else { scale };
                    let slope = max(own - around[side], 0.0) * per_length;
                    let squared = |value: f32, times| (0..times).fold(value, |own, _| own * own);
                    // The pull is never raised so far that it overflows.
                    let pulled = SQUARINGS.min(2);
                    total += squared(squared(slope, SQUARINGS - pulled) * pull[side], pulled);
                    totals[side] = total;
                }
                // With no lower neighbour, or a roll of 1, all eight sides are passed over.
                let mut direction = 0.0;
                for so_far in totals {
                    direction += if so_far <= roll * total { 1.0 } else { 0.0 };
                }
                if own < UNREACHED { direction } else { NO_DIRECTION }
            },
        );
        // Drawn rivers gather the water that they meet, and pass it on.
        if boundary.level == 0 {
            for reach in &boundary.rivers.reaches {
                directions[reach.node as usize] = reach.direction.into();
            }
        }
        directions
    }
}
