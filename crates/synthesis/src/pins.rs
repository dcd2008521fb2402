//! Pins: the nodes that must keep the height of the step's input, because they lie on water or on other
//! ground that the step leaves alone. The land around them is brought to meet them.

use crate::stencil::Job;
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Image, combine};

/// How far [`Pins::held`] reads the heights around a node.
pub(crate) const RADIUS: usize = 7;
/// Ramp of a pin over the cells from water.
const BY_WATER: [f32; 2] = [1.6, 0.8];
/// The land moves half as far as the pins near it where they are this share of the nodes.
const HALF_MOVING: f32 = 0.028;
/// The land may lie one cell below the pins near it where they are this share of the nodes.
const CELL_BELOW: f32 = 0.001;

pub(crate) struct Pins {
    /// The height of the step's input.
    pub input: Image,
    /// From 0 to 1: how firmly each node is held to it.
    pub weights: Image,
}

impl Pins {
    pub fn new(job: &Job<'_>, window: Window) -> Self {
        let [input, kept, distances] =
            job.context.input(job.level, window).map(|values| Image::new(window.side, values));
        let per_cell = job.per_cell(job.level);
        let weights = combine([kept.own(), distances.own()], |[kept, distance]| {
            max(kept, ramp(BY_WATER, distance * per_cell))
        });
        Self { input: input.map(|metres| metres * per_cell), weights }
    }

    /// The part of the pins on the window `outer` that lies in `inner`.
    pub fn within(&self, outer: Window, inner: Window) -> Self {
        Self { input: self.input.within(outer, inner), weights: self.weights.within(outer, inner) }
    }

    /// Moves the `detailed` form of some `heights` to meet the pins. It is kept from lying below a river
    /// beside it, and above the `floors` of the level above, which move down with the input's `shift`.
    pub fn held(&self, [heights, detailed]: [&Image; 2], floors: &Image, shift: &Image) -> Image {
        let Self { input, weights } = self;
        let shift = shift.blurred(1).blurred(2).softened(4);
        if weights.values().iter().all(|&weight| weight == 0.0) {
            let taps = [detailed, floors, &shift].map(Image::own);
            return combine(taps, |[own, floor, shift]| max(own, floor + min(shift, 0.0)));
        }
        // The land around a pin moves with it, so that it keeps its shape and gets no crease.
        let misses =
            combine([input.own(), heights.own(), weights.own()], |[input, own, weight]| {
                weight * (input - own)
            });
        let levels = combine([input.own(), weights.own()], |[input, weight]| weight * input);
        let [misses, levels, nearby] =
            [&misses, &levels, weights].map(|plane| plane.softened(1).blurred(1).blurred(2));
        let taps =
            [detailed, &misses, &levels, &nearby, floors, &shift, input, weights].map(Image::own);
        combine(taps, |[own, misses, levels, nearby, floor, shift, input, weight]| {
            let moved = misses / (nearby + HALF_MOVING);
            let per_pin = 1.0 / (nearby + 1e-20);
            let beside = min(input, levels * per_pin) - CELL_BELOW * per_pin;
            let own = max(max(own + moved, beside), floor + min(shift, moved));
            own + weight * (input - own)
        })
    }
}
