//! Sea cliffs on headlands, and beaches in bays. Both are cut into the land, so the coastline stays
//! where it is and no river is dammed.

use super::SeedPurpose;
use super::boundary::{Boundary, UNREACHED};
use super::stored::{Field, View};
use super::tuning::TUNING;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{least, zip};

/// Cell size of the level that classifies coasts as cliff or beach, in detail units.
const CLASSIFYING_CELL: f32 = 10.0;
/// Blur passes that measure a coast's exposure: the share of open sea around it.
const FETCH_PASSES: usize = 14;
/// Shares of sea at which land starts to count as coast and fully does. Inland tiles are thus all
/// 0, and need not store the plane.
const COASTAL: [f32; 2] = [0.0, 0.03];
/// Width of the coastal strip that each level shapes, in cells.
const INLAND_CELLS: usize = 8;

/// For each node, how far waves would cut back a coast there, or the negated width of its
/// beach. One level computes this plane, and finer ones inherit it. `None` if there is no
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
    let noise = pyramid.noise(level, wide, SeedPurpose::Cliffs, 5);
    let scale = detail_unit * pyramid.model.depth;
    let coast = zip([&sea_share, &noise], |[sea_share, noise]| {
        let exposure = sea_share + TUNING.exposure_noise * noise;
        let retreat = TUNING.max_retreat * ramp(TUNING.headland, exposure);
        let beach = TUNING.max_beach_width * ramp(TUNING.bay, exposure);
        (retreat - beach) * scale * ramp(COASTAL, sea_share)
    });
    Some(wide.cropped(&coast, window))
}

/// How the coast shapes a window.
pub(super) struct Shore {
    /// The share of each node's step that lies on a beach, or on the platform below a cliff.
    pub flat: Vec<f32>,
    /// From 0 to 1, how far each node lies on a headland, which rivers do not wear down.
    pub headland: Vec<f32>,
    /// From 0 to 1, how far each node lies in the hard rock of a cliff.
    pub cliff: Vec<f32>,
}

impl Shore {
    /// `None` if the window has no coast.
    pub fn new(boundary: &Boundary<'_>) -> Option<Self> {
        let Boundary { pyramid, window, cell, ref input, .. } = *boundary;
        let coast = boundary.coast.as_ref()?;
        // The waterline lies between nodes, where the input crosses sea level.
        let first = window.pass([input], [input], |[around], [own]| {
            let deepest = least(around);
            if own > 0.0 && deepest <= 0.0 { cell * own / (own - deepest) } else { UNREACHED }
        });
        let inland = window.spread(first, INLAND_CELLS, cell);
        let flat = zip([&inland, coast], |[inland, coast]| {
            min(max((coast.abs() - inland) / cell + 0.5, 0.0), 1.0)
        });
        let per_retreat = 1.0 / (TUNING.max_retreat * pyramid.model.detail_unit);
        let headland = zip([coast], |[coast]| ramp([0.0, 0.6], coast * per_retreat));
        let cliff = zip([&headland, &inland, coast], |[headland, inland, coast]| {
            headland * ramp([4.0 * cell, 2.0 * cell], inland - coast)
        });
        Some(Self { flat, headland, cliff })
    }
}
