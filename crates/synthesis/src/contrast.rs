//! Restores the contrast between rough and smooth ground. The nearest match of a blurred view is seldom
//! an extreme one, and overlapping patches even each other out.

use crate::quantile::quantile;
use crate::tuning::{self, Stage};
use landform_core::stencil::{Image, combine};

/// How far [`Contrast::restored`] reads around a node.
pub(crate) const RADIUS: usize = 7;

/// How much the roughness of an example varies.
#[derive(Clone, Copy)]
pub(crate) struct Contrast {
    /// The median roughness.
    usual: f32,
    /// The share by which the finest band must grow on rough ground, and shrink on smooth ground.
    strength: f32,
}

/// The finest band of some heights, and the roughness: its mean size nearby.
fn roughness(heights: &Image) -> [Image; 2] {
    let band = combine([heights.own(), heights.blurred(1).own()], |[own, broad]| own - broad);
    // A bump on a cliff stands out of it by less than its height.
    let sizes = combine([band.own(), heights.squared_slopes().own()], |[band, slope]| {
        band.abs() / (1.0 + slope)
    });
    [band, sizes.softened(1).blurred(2)]
}

impl Contrast {
    /// Measures the example's `heights` on a sample of its nodes.
    pub fn new(heights: &Image, sample: &[usize]) -> Self {
        let [_, roughness] = roughness(heights);
        let slopes = heights.blurred(2).squared_slopes();
        let middle = quantile(sample.iter().map(|&node| slopes[node]), 0.5);
        let hillsides =
            sample.iter().filter(|&&node| slopes[node] >= middle).map(|&node| roughness[node]);
        let [smooth, rough] =
            [0.1, 0.9].map(|share| quantile(hillsides.clone(), share) + f32::EPSILON);
        let [even, patchy] = tuning::PATCHINESS;
        Self {
            usual: quantile(sample.iter().map(|&node| roughness[node]), 0.5) + f32::EPSILON,
            strength: tuning::MAX_CONTRAST
                * ((rough / smooth - even) / (patchy - even)).clamp(0.0, 1.0),
        }
    }

    /// Makes rough ground rougher, and smooth ground smoother.
    pub fn restored(self, heights: &Image, stage: Stage) -> Image {
        let [band, roughness] = roughness(heights);
        let strength = if stage == Stage::First { 0.0 } else { self.strength };
        combine([heights.own(), band.own(), roughness.own()], |[own, band, roughness]| {
            own + band
                * (tuning::SHARPENING
                    + strength * (roughness - self.usual) / (roughness + self.usual))
        })
    }
}
