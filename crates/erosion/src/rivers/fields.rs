//! The planes of a surface tile that describe its water: discharge, speed, wetness and sediment.

use super::finish::stamp;
use landform_core::drainage::Streams;
use landform_core::drainage::regolith::Site;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{steepness, zip};
use landform_core::water::{MEAN_DEPTH, RUNOFF};

/// Cells up to which the distance to water is measured.
const MAX_DISTANCE: usize = 5;
/// No corner of a cell that a reach's water runs through lies further than this outside the reach.
const SEGMENT_REACH: f32 = 2.9;
/// A river within this many metres of still water's level has merged with it.
const MERGED: f32 = 0.01;
/// Ramp of the wetness over the eighth root of the topographic wetness index, in cells.
const WET_INDEX: [f32; 2] = [1.05, 2.3];
/// Ramp of the wetness over the cells from water.
const WET_NEAR_WATER: [f32; 2] = [4.0, 0.0];
/// Added to the slope in the wetness index, to keep that finite on level ground.
const SLOPE_OFFSET: f32 = 0.02;
/// Ramp of the sediment over the slope.
const SETTLING_SLOPE: [f32; 2] = [0.25, 0.04];
/// Ramp of the sediment over the natural cells inside a valley floor.
const SETTLING_FLOOR: [f32; 2] = [-5.0, 1.0];

pub(super) struct Fields {
    /// Distance from each node to the nearest river or lake, in cells. It is -1 in *open water*: the sea
    /// or a lake, with no higher river near.
    pub distance: Vec<f32>,
    /// The mean speed of the nearest river, in m/s.
    pub speed: Vec<f32>,
    /// Drainage areas, with each river's spread over its width.
    drainage_area: Vec<f32>,
}

impl Fields {
    pub fn new(
        streams: &Streams,
        [lakes, input]: [&[f32]; 2],
        mut drainage_area: Vec<f32>,
        cell: f32,
    ) -> Self {
        let window = streams.network.window;
        let mut nearest = window.filled(MAX_DISTANCE as f32);
        let mut speed = window.filled(0.0);
        let mut highest = window.filled(0.0);
        for (index, reach) in streams.network.reaches.iter().enumerate() {
            let [half_width, depth] = [streams.half_widths[index], streams.depths[index]];
            if depth == 0.0 {
                continue;
            }
            let own = reach.drainage_area * RUNOFF as f32
                / (2.0 * half_width * cell * MEAN_DEPTH * depth);
            stamp(window, reach, half_width + SEGMENT_REACH, |node, distance| {
                highest[node] = max(highest[node], reach.water_level);
                let outside = distance - half_width;
                if outside < nearest[node] {
                    (nearest[node], speed[node]) = (outside, own);
                }
                if outside < 0.75 {
                    drainage_area[node] = max(drainage_area[node], reach.drainage_area);
                }
            });
        }
        let distance = zip(
            [&nearest, lakes],
            |[outside, lake]| if lake > 0.0 { 0.0 } else { max(outside, 0.0) },
        );
        let distance = window.spread(distance, MAX_DISTANCE - 3, 1.0);
        let distance =
            zip([&distance, lakes, input, &highest], |[distance, lake, input, highest]| {
                if ((lake > 0.0) | (input <= 0.0)) & (highest <= lake + MERGED) {
                    -1.0
                } else {
                    distance
                }
            });
        Self { distance, speed, drainage_area }
    }

    /// The discharge, the wetness and the sediment on the finished `ground`.
    ///
    /// Wetness follows the topographic wetness index, which is high where the drainage area is large
    /// and the slope small. Sediment settles on gentle ground, on valley floors and beside water.
    pub fn masks(
        &self,
        site: &Site<'_>,
        ground: &[f32],
        outlets: &[f32],
        natural_cell: f32,
    ) -> [Vec<f32>; 3] {
        let Site { window, cell, .. } = *site;
        let slopes = window.pass([ground], [], |[around], []| steepness(around) / cell);
        let discharge = zip([&self.drainage_area, outlets], |[area, outlet]| {
            area * RUNOFF as f32 * (1.0 - outlet)
        });
        let wetness = zip(
            [&slopes, &self.drainage_area, &self.distance, outlets],
            #[inline(always)]
            |[slope, area, distance, outlet]| {
                let index = (area / (cell * cell * (slope + SLOPE_OFFSET))).sqrt().sqrt().sqrt();
                max(ramp(WET_INDEX, index), ramp(WET_NEAR_WATER, distance)) * (1.0 - outlet)
            },
        );
        let sediment = zip(
            [&slopes, &site.floor, &self.distance, outlets],
            #[inline(always)]
            |[slope, floor, distance, outlet]| {
                let low =
                    max(ramp(SETTLING_FLOOR, floor / natural_cell), ramp(WET_NEAR_WATER, distance));
                min(ramp(SETTLING_SLOPE, slope) * low, 1.0 - outlet)
            },
        );
        [discharge, window.blurred(wetness, 1), window.blurred(sediment, 1)]
    }
}
