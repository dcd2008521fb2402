//! Rounded ridge crests. Soil creeps off a crest, so the slope is limited more the nearer it is to
//! one.

use super::boundary::{Boundary, UNREACHED};
use super::stored::Field;
use super::tuning::TUNING;
use landform_core::drainage::Layer;
use landform_core::stencil::scalar::{max, ramp};
use landform_core::stencil::{steepness, zip};
use landform_core::tiles::Needs;

/// Radius of the blur that smooths the land, as a share of the crest's width.
const BLUR_SHARE: f32 = 0.6;
/// The most passes that this blur takes.
const MAX_PASSES: usize = 12;
/// Ratios of convexity to slope at which ground starts to count as a flank and fully does.
const FLANK: [f32; 2] = [0.6, 0.0];
/// Added to the slope in that ratio, to keep it finite.
const SLOPE_OFFSET: f32 = 0.05;
/// Added to `soil` in that ratio, to keep it finite.
const SOIL_OFFSET: f32 = 0.15;

/// The steepest slope that each node may have. `depths` is the noise that varies the soil's depth.
pub(super) fn slope_limits(boundary: &Boundary<'_>, needs: Needs<'_>, depths: &[f32]) -> Vec<f32> {
    let Boundary { pyramid, level, window, cell, .. } = *boundary;
    let soil = pyramid.settings.soil as f32;
    let width = TUNING.crest_width * soil * pyramid.model.detail_unit * pyramid.model.depth;
    let Some(coarse) = boundary.parent.filter(|_| cell <= width) else {
        return window.filled(UNREACHED);
    };
    let step = 2.0 * cell;
    let slopes =
        |heights: &[f32]| coarse.pass([heights], [], |[around], []| steepness(around) / step);
    let heights = pyramid.view(needs, Layer::Land, level - 1, coarse).plane(Field::Height, 0.0);
    let own = coarse.blurred(slopes(&heights), 2);
    let broad = coarse.blurred(own.clone(), 4);
    let variance = (BLUR_SHARE * width / step) * (BLUR_SHARE * width / step);
    let smooth = coarse.blurred(heights, ((2.0 * variance) as usize).clamp(1, MAX_PASSES));
    let radius = variance.clamp(0.5, MAX_PASSES as f32 / 2.0).sqrt();
    let convexity = coarse.pass([&smooth], [&smooth], |[around], [own]| {
        (8.0 * own - around.iter().sum::<f32>()) / step * radius
    });
    let [on_crest, on_flank] = TUNING.crest_allowance;
    let sliding = TUNING.sliding;
    let slope_limits = zip(
        [&slopes(&smooth), &convexity, &own, &broad],
        |[smooth_slope, convexity, own, broad]| {
            let flank = ramp(FLANK, convexity / (own + SLOPE_OFFSET));
            smooth_slope + on_crest + on_flank * flank + ramp(sliding, broad / (soil + SOIL_OFFSET))
        },
    );
    zip([&window.doubled(coarse, &slope_limits), depths], |[limit, depth]| limit + max(-depth, 0.0))
}
