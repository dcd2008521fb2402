//! What is compared between the target and the example: the relief around a point, seen from uphill.

use crate::tuning;
use crate::vector::{Axes, Vector, length};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Image, combine};

/// How rough the ground is for its slope, and how much it has rills rather than ledges. Each is in
/// units of which `Level::STYLE_UNIT` make a standard deviation of the example.
pub(crate) type Style = [i8; 2];

/// How far [`Relief::new`] reads the heights around a node.
pub(crate) const RELIEF_RADIUS: usize = 8;
/// How far a descriptor reads the relief around its point.
pub(crate) const RADIUS: usize = 10;
/// The values of a descriptor: its samples of the relief, the slope along each axis, and padding.
pub(crate) const LENGTH: usize = 64;
pub(crate) const SAMPLES: usize = 60;
/// The cells between the samples.
const SPACING: f32 = 2.0;
/// A stream's groove is at most this many times as deep as the relief around it, so that plains still
/// match plains.
const MAX_GROOVE: f32 = 12.0;
/// The strength of level ground, which keeps its descriptor finite.
const LEAST_STRENGTH: f32 = 0.01;
/// Positions are in fixed point, with this many steps to a cell.
const STEPS: f32 = 65536.0;

/// For each sample, its place along the two axes and its weight. They fill a disc.
const PATTERN: [[f32; LENGTH]; 3] = {
    let mut pattern = [[0.0; LENGTH]; 3];
    let mut count = 0;
    let mut place = 0;
    while place < 64 {
        let (along, across) = ((place % 8) as f32 - 3.5, (place / 8) as f32 - 3.5);
        let square = along * along + across * across;
        if square < 19.0 {
            pattern[0][count] = along * SPACING;
            pattern[1][count] = across * SPACING;
            pattern[2][count] = 1.0 - square / 32.0;
            count += 1;
        }
        place += 1;
    }
    assert!(count == SAMPLES);
    pattern
};

/// Land as it is matched.
pub(crate) struct Relief {
    /// The heights above their local mean.
    band: Image,
    /// That mean.
    smooth: Image,
}

/// The relief and the slope around a point, along some axes.
#[derive(Clone, Copy)]
pub(crate) struct Descriptor {
    /// The values, scaled to a length of 1.
    pub values: [f32; LENGTH],
    /// Their length before that.
    pub strength: f32,
    pub gradient: Vector,
}

impl Relief {
    pub fn new(heights: &Image) -> Self {
        let soft = heights.blurred(1);
        let smooth = soft.blurred(2);
        let taps = [heights.own(), soft.own(), smooth.own()];
        let band =
            combine(taps, |[own, soft, smooth]| 0.8 * (own - smooth) + 0.2 * (soft - smooth));
        Self { band, smooth }
    }

    pub fn band(&self) -> &Image {
        &self.band
    }

    /// Sinks the `streams`, which go from 0 to 1, into the band. Valleys then match valleys that
    /// drain as much, and channels run on from one patch to the next.
    pub fn groove(&mut self, streams: &Image, depth: f32) {
        let nearby = self.band.map(f32::abs).softened(2);
        self.band =
            combine([self.band.own(), nearby.own(), streams.own()], |[own, nearby, stream]| {
                own - min(depth, MAX_GROOVE * nearby) * stream
            });
    }

    /// The gradient of the smooth land at a node.
    #[inline]
    pub fn gradient(&self, node: usize) -> Vector {
        [2, 2 * self.smooth.width]
            .map(|by| (self.smooth[node + by] - self.smooth[node - by]) * 0.25)
    }

    /// Describes the point that lies `offset`, at most half a cell along each axis, from a node.
    pub fn describe(&self, node: usize, offset: Vector, axes: Axes) -> Descriptor {
        let width = self.band.width;
        let around = self.band.run(node - RADIUS * (width + 1), 2 * RADIUS * (width + 1) + 1);
        let [along, across, weights] = &PATTERN;
        let second = axes.second();
        let [columns, rows] = [0, 1].map(|axis| {
            let middle = offset[axis] + RADIUS as f32;
            let mut places = [0; LENGTH];
            for sample in 0..LENGTH {
                let at =
                    middle + (along[sample] * axes.first[axis] + across[sample] * second[axis]);
                places[sample] = fixed(at);
            }
            places
        });
        let mut corners = [[0.0; LENGTH]; 4];
        for sample in 0..SAMPLES {
            let start = (rows[sample] >> 16) as usize * width + (columns[sample] >> 16) as usize;
            let cell = &around[start..start + width + 2];
            [corners[0][sample], corners[1][sample]] = [cell[0], cell[1]];
            [corners[2][sample], corners[3][sample]] = [cell[width], cell[width + 1]];
        }
        let mut values = [0.0; LENGTH];
        for sample in 0..LENGTH {
            let east = (columns[sample] & 0xffff) as f32 / STEPS;
            let south = (rows[sample] & 0xffff) as f32 / STEPS;
            let upper = corners[0][sample] + (corners[1][sample] - corners[0][sample]) * east;
            let lower = corners[2][sample] + (corners[3][sample] - corners[2][sample]) * east;
            values[sample] = (upper + (lower - upper) * south) * weights[sample];
        }
        let gradient = axes.measure(self.gradient(node));
        values[SAMPLES] = gradient[0] * tuning::SLOPE_WEIGHT;
        values[SAMPLES + 1] = gradient[1] * tuning::SLOPE_WEIGHT;
        let strength = (dot(&values, &values) + LEAST_STRENGTH * LEAST_STRENGTH).sqrt();
        let scale = 1.0 / strength;
        values.iter_mut().for_each(|value| *value *= scale);
        Descriptor { values, strength, gradient }
    }
}

/// The strength of a descriptor of an even `slope`.
pub(crate) fn strength_of_plane(slope: f32) -> f32 {
    length([LEAST_STRENGTH, slope * tuning::SLOPE_WEIGHT])
}

/// A position from 0 to 128 cells in fixed point. The addition rounds it, which unlike a cast can be
/// vectorised on every instruction set.
#[inline(always)]
fn fixed(at: f32) -> i32 {
    ((at + 128.0).to_bits() & 0x7f_ffff) as i32
}

impl Descriptor {
    /// How badly another descriptor matches this one: about 0 if they are equal, and 2 if they are
    /// unrelated.
    pub fn cost(&self, other: &Self) -> f32 {
        let contrast = 2.0 * (self.strength - other.strength) / (self.strength + other.strength);
        let shape = max(2.0 - 2.0 * dot(&self.values, &other.values), 0.0);
        shape + tuning::STRENGTH_WEIGHT * contrast * contrast + 1e-3
    }
}

/// The dot product, summed in an order that suits SIMD and is the same everywhere.
#[inline]
fn dot(a: &[f32; LENGTH], b: &[f32; LENGTH]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))
}
