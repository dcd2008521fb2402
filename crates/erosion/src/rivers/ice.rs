//! Today's ice on a surface tile: the glaciers in their troughs, and the snowfields that feed them.
//! It is a part of the ground, so that one can stand on it.

use super::glaciers::{Ice, NO_ICE};
use super::model::Model;
use super::stored::{Field, View};
use super::tuning::TUNING;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{steepness, zip};

/// Passes that smooth the ground under the ice.
const SMOOTHING_PASSES: usize = 5;
/// Ramp of a snowfield over the slope of that ground.
const SETTLING: [f32; 2] = [1.0, 0.55];
/// Ramp of a snowfield over its height above the snow line, as a share of the relief.
const LASTING: [f32; 2] = [0.0, 0.08];
/// Passes that blur the ice cover, and the ramp of a stream's width over the result.
const TAPER_PASSES: usize = 4;
const TAPER: [f32; 2] = [0.45, 0.0];
/// How much faster the surface falls once it is a cell under the ground.
const BURIAL: f32 = 10.0;
/// No ice lies within this many cells of the sea. It buries lakes.
const FROM_WATER: usize = 2;

pub(super) struct Glaciers {
    /// The height of the ice's surface, which lies under the ground where there is none.
    pub surface: Vec<f32>,
    /// The metres from the ground up to that surface.
    pub depth: Vec<f32>,
    /// The share of its width that a stream has, which tapers away towards the ice.
    pub open: Vec<f32>,
}

impl Glaciers {
    /// `None` if the window has no ice. `barred` is above 0 in the sea, and where the erosion fades.
    pub fn new(
        (model, ice): (&Model, &Ice),
        land: &View<'_>,
        [ground, barred, snow_rise]: [&[f32]; 3],
        cell: f32,
    ) -> Option<Self> {
        let window = land.window;
        let glaciers = land.optional(Field::Ice, NO_ICE);
        let lines = zip([snow_rise], |[rise]| ice.snow_line + rise);
        let has_snow = || ground.iter().zip(&lines).any(|(height, line)| height > line);
        let glaciers = glaciers.or_else(|| has_snow().then(|| window.filled(NO_ICE)))?;
        let smooth = window.blurred(ground.to_vec(), SMOOTHING_PASSES);
        let slopes = window.pass([&smooth], [], |[around], []| steepness(around) / cell);
        // Far outside the area no input is sampled, and what stands in for it would tower over the border.
        let smooth =
            zip(
                [&smooth, ground, barred],
                |[smooth, own, bar]| if bar > 0.0 { min(smooth, own) } else { smooth },
            );
        let free =
            zip([&window.dilated(barred.to_vec(), FROM_WATER)], |[bar]| f32::from(bar <= 0.0));
        let free = window.blurred(free, FROM_WATER);
        let thickness = TUNING.snowfield_depth * model.relief;
        let surface = zip(
            [&smooth, &slopes, &glaciers, &free, &lines],
            |[smooth, slope, glacier, free, line]| {
                let snow = ramp(SETTLING, slope) * ramp(LASTING, (smooth - line) / model.relief);
                let buried = -3.0 * cell;
                let depth =
                    max(glacier, min(buried + 4.0 * snow * (thickness - buried), thickness * snow));
                let depth = buried + (depth - buried) * free * free;
                // Far from the ice, its surface must lie under all else, as it does on a window with none.
                smooth + depth + BURIAL * min(depth + cell, 0.0)
            },
        );
        let depth = zip([&surface, ground], |[surface, ground]| surface - ground);
        let near = window.blurred(zip([&depth], |[depth]| f32::from(depth > 0.0)), TAPER_PASSES);
        let open =
            zip([&near, &depth], |[near, depth]| ramp(TAPER, near) * f32::from(depth <= 0.0));
        Some(Self { surface, depth, open })
    }
}
