//! The floodplains and terraces of the valley floors, and what covers them.

use super::base::Base;
use super::tuning::TUNING;
use super::{Pyramid, SeedPurpose};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{steepness, zip};

/// The cells from the first terrace's scarp to the second's.
pub(super) const SECOND_SCARP: f32 = 4.5;
/// No terrace lies nearer than this many cells to water.
const FROM_WATER: f32 = 2.2;
/// Passes that measure that distance beyond the few cells that it is known to.
const SPREAD_PASSES: usize = 7;
/// The distance from water that is known beforehand, in cells.
const KNOWN_DISTANCE: f32 = 2.0;
/// Ramp of a floodplain over the cells inside a valley floor.
const ON_FLOOR: [f32; 2] = [-1.5, 0.5];
/// Ramp of a floodplain over its slope.
const LEVEL: [f32; 2] = [0.14, 0.05];
/// The share of fine noise in the edges of terraces, and in those of marshes.
const RAGGED: [f32; 2] = [0.05, 0.5];
/// Ramp of a backswamp over its noise.
const SWAMPY: [f32; 2] = [0.1, 0.16];
/// Ramp of a backswamp over the cells from water, since levees are drier.
const BEHIND_LEVEE: [f32; 2] = [1.5, 4.0];

pub(super) struct Floodplains {
    /// The metres that floods have added to the floor, which make its rivers' banks.
    pub silt: Vec<f32>,
    /// The cells by which a node lies behind the scarp of the first terrace.
    pub terraces: Vec<f32>,
    /// 1 on a floodplain, and 2 on its marshes.
    pub cover: Vec<f32>,
}

impl Floodplains {
    /// `distance` has the cells from each node to the nearest river or lake.
    pub fn new(base: &Base<'_>, ground: &[f32], distance: &[f32]) -> Self {
        let Base { pyramid: Pyramid { model, .. }, window, cell, .. } = *base;
        let floor = &base.floor[..];
        if floor.iter().all(|&inside| inside < -SECOND_SCARP * cell) {
            let [silt, terraces, cover] = [0.0, -1.0, 0.0].map(|value| window.filled(value));
            return Self { silt, terraces, cover };
        }
        let size = TUNING.terrace_size * model.natural_cell;
        let terraces = base.noise(size, SeedPurpose::Terraces);
        let [marshes, fine] =
            [0.5 * size, model.natural_cell].map(|size| base.noise(size, SeedPurpose::Marshes));
        let [terrace_noise, marsh_noise] =
            [(terraces, RAGGED[0]), (marshes, RAGGED[1])].map(|(broad, share)| {
                window.blurred(zip([&broad, &fine], |[broad, fine]| broad + share * fine), 1)
            });
        let known = zip([distance], |[own]| if own < KNOWN_DISTANCE { max(own, 0.0) } else { 1e3 });
        let distance = window.spread(known, SPREAD_PASSES, 1.0);
        let distance = zip([&distance], |[distance]| min(distance, SPREAD_PASSES as f32));
        let distance = window.blurred(distance, 2);
        let free = window.blurred(zip([&base.calm], |[calm]| f32::from(calm == 0.0)), 2);
        // Only a wide floor has been flooded often, or has room for terraces.
        let widest = window.blurred(window.dilated(floor.to_vec(), 3), 2);
        let bank = TUNING.bank_height * model.freeboard;
        let silt = zip([&widest, &free, ground], |[widest, free, ground]| {
            min(bank * ramp([0.0, 5.0], widest / model.natural_cell), 0.5 * max(ground, 0.0)) * free
        });
        let planes = [floor, &widest, &terrace_noise, &distance, ground];
        let terraces = zip(planes, |[floor, widest, noise, distance, ground]| {
            let patch =
                (TUNING.terrace_width * model.natural_cell * noise - max(floor, 0.0)) / cell;
            let inland = 4.0 * (ground / model.terrace_height() - 1.0);
            let room = min(widest / cell - 1.0, inland);
            max(min(min(patch, distance - FROM_WATER), room), -1.0)
        });
        let slopes = window.pass([ground], [], |[around], []| steepness(around) / cell);
        let planes = [floor, &slopes, &terraces, &marsh_noise, &distance, ground];
        let cover = zip(planes, |[floor, slope, terrace, noise, distance, ground]| {
            let plain =
                ramp(ON_FLOOR, floor / cell) * ramp(LEVEL, slope) * ramp([0.4, -0.6], terrace);
            let swamp =
                ramp(SWAMPY, noise) * ramp(BEHIND_LEVEE, distance) * ramp([1.0, 4.0], floor / cell);
            plain * (1.0 + swamp * plain) * f32::from(ground > 0.0)
        });
        Self { silt, terraces, cover }
    }
}
