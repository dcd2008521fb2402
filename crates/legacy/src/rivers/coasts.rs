//! Sea cliffs on headlands, and beaches in bays. Both change only slopes, so the coastline stays
//! where it is and no river is dammed.

use super::SeedPurpose;
use super::boundary::{Boundary, UNREACHED};
use super::stored::{Field, View};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{least, zip};

// All tuned by eye. Lengths are in detail units (see `Settings::detail_unit`).
/// Cell size of the level that classifies coasts as cliff or beach.
const CLASSIFYING_CELL: f32 = 10.0;
/// Blur passes that measure a coast's exposure: the share of open sea around it.
const FETCH_PASSES: usize = 14;
/// Exposures at which a cliff starts and has its full height.
const HEADLAND: [f32; 2] = [0.46, 0.6];
/// Exposures at which a beach starts and has its full width.
const BAY: [f32; 2] = [0.46, 0.32];
/// Amplitude of the noise that is added to the exposure.
const EXPOSURE_NOISE: f32 = 0.35;
/// Shares of sea at which land starts to count as coast and fully does. Inland tiles are thus all
/// 0, and need not store the plane.
const COASTAL: [f32; 2] = [0.0, 0.03];
/// A cliff's height as a share of the height of the land behind it.
const CLIFF_SHARE: f32 = 0.7;
/// Height of the tallest cliff.
const MAX_CLIFF_HEIGHT: f32 = 5.0;
/// Slope of a cliff's face.
const CLIFF_SLOPE: f32 = 2.2;
/// Width of a beach in the most sheltered bay.
const MAX_BEACH_WIDTH: f32 = 7.0;
/// Slope of a beach.
const BEACH_SLOPE: f32 = 0.035;
/// Width of the coastal strip that each level shapes, in cells.
const INLAND_CELLS: usize = 8;
/// Radius in which the height of the land behind a cliff is measured, in cells.
const HINTERLAND_CELLS: usize = 3;

/// For each node, the height of the cliff that a coast there would have, or the negated width of
/// its beach. One level computes this plane, and finer ones inherit it. `None` if there is no
/// coast.
pub(super) fn classify(
    boundary: &Boundary<'_>,
    parent: &View<'_>,
    input: &View<'_>,
) -> Option<Vec<f32>> {
    let Boundary { pyramid, level, window, .. } = *boundary;
    let detail_unit = pyramid.model.detail_unit;
    if level != pyramid.layout.level_for(Some((CLASSIFYING_CELL * detail_unit).into())).max(1) {
        return Some(window.doubled(parent.window, &parent.optional(Field::Coast, 0.0)?));
    }
    let wide = input.window;
    let heights = input.plane(Field::Input, 0.0);
    let sea = zip([&heights], |[height]| f32::from(height <= 0.0));
    if !sea.contains(&1.0) {
        return None;
    }
    let sea_share = wide.blurred(sea, FETCH_PASSES);
    let hinterland = wide.blurred(wide.dilated(zip([&heights], |[height]| max(height, 0.0)), 2), 2);
    let noise = pyramid.noise(level, wide, SeedPurpose::Cliffs, 5);
    let classify = zip([&sea_share, &hinterland, &noise], |[sea_share, hinterland, noise]| {
        let exposure = sea_share + EXPOSURE_NOISE * noise;
        let cliff = min(CLIFF_SHARE * hinterland, MAX_CLIFF_HEIGHT * detail_unit)
            * ramp(HEADLAND, exposure);
        let beach = MAX_BEACH_WIDTH * detail_unit * ramp(BAY, exposure);
        (cliff - beach) * ramp(COASTAL, sea_share)
    });
    Some(wide.cropped(&classify, window))
}

/// Steepens `slopes` at cliffs and flattens them at beaches.
pub(super) fn with_cliffs_and_beaches(
    boundary: &Boundary<'_>,
    slopes: Vec<f32>,
    heights: &[f32],
) -> Vec<f32> {
    let Boundary { window, cell, ref input, coast: Some(ref coast), .. } = *boundary else {
        return slopes;
    };
    // The waterline lies between nodes, where the input crosses sea level.
    let first = window.pass([input], [input], |[around], [own]| {
        let deepest = least(around);
        if own > 0.0 && deepest <= 0.0 { cell * own / (own - deepest) } else { UNREACHED }
    });
    let inland = window.spread(first, INLAND_CELLS, cell);
    // A cliff that was higher than the land behind it would be a free-standing wall.
    let hinterland = window.blurred(window.dilated(heights.to_vec(), HINTERLAND_CELLS), 2);
    zip([&slopes, &inland, coast, &hinterland], |[slope, inland, coast, hinterland]| {
        let coast = min(coast, hinterland);
        let step = max(min(inland, cell), 1e-3 * cell);
        // The share of the step up to this node that lies within `width` metres of the sea.
        let within = |width: f32| min(max((width - (inland - step)) / step, 0.0), 1.0);
        let slope = slope + max(CLIFF_SLOPE - slope, 0.0) * within(coast / CLIFF_SLOPE);
        slope + min(BEACH_SLOPE - slope, 0.0) * within(-coast)
    })
}
