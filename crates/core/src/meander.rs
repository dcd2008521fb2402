//! The shape of a meandering river, as a displacement of its valley's axis.
//!
//! It is the sine-generated curve of Langbein and Leopold (1966), whose heading swings as a sine of the
//! distance along it. A position on it is a *phase*, which counts wavelengths upstream.
//! Any part of a river can so be drawn without the rest, and a confluence does not interrupt it.

use std::f32::consts::{PI, TAU};

/// The least and the greatest angle between a free river and its valley, in radians. The sinuosity is
/// then 1.3 and 3.2.
const ANGLE: [f32; 2] = [1.0, 1.85];
/// The least and the greatest distance by which a bend's apex lags upstream, in multiples of the square
/// of its amplitude. Both lengths are in wavelengths.
const LAG: [f32; 2] = [-0.1, 0.5];

/// Bends are this much fuller than the curve's, since the lattice and its smoothing sharpen them.
const FULLNESS: f32 = 1.15;

/// The form of the bends at one place of a river.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    /// The first two harmonics of the displacement to the right.
    across: [f32; 2],
    /// The first two of the displacement downstream.
    along: [f32; 2],
    /// The lag of an apex per square of its displacement to the side.
    lag: f32,
}

impl Form {
    /// Bends with lengths in the unit of `wavelength`. `freedom` is 0 for a straight river,
    /// and 1 on a wide, flat floor. The two `rolls`, from 0 to 1, pick their size and their lag.
    pub fn new(freedom: f32, wavelength: f32, rolls: [f32; 2]) -> Self {
        let between = |[from, to]: [f32; 2], share: f32| from + (to - from) * share;
        let angle = freedom * between(ANGLE, rolls[0]);
        // The Fourier series of the curve, in Bessel functions of the angle.
        let scale = wavelength / (PI * libm::j0f(angle));
        let term = |order: i32| scale * libm::jnf(order, angle) / order as f32;
        Self {
            across: [term(1), -FULLNESS * term(3)],
            along: [-FULLNESS * term(2), term(4)],
            lag: between(LAG, rolls[1]) / wavelength,
        }
    }

    /// The furthest that the river gets from its axis.
    pub fn amplitude(&self) -> f32 {
        self.across[0] - self.across[1]
    }

    /// The form that lies `share` of the way to `other`.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            across: [0, 1].map(|index| mix(self.across[index], other.across[index])),
            along: [0, 1].map(|index| mix(self.along[index], other.along[index])),
            lag: mix(self.lag, other.lag),
        }
    }

    /// How far the river lies downstream of its axis at `phase`, and how far to the right.
    pub fn displacement(&self, phase: f32) -> [f32; 2] {
        // The phase falls downstream.
        let (sin, cos) = libm::sincosf(TAU * (phase.ceil() - phase));
        let double = 2.0 * sin * cos;
        let triple = sin * (3.0 - 4.0 * sin * sin);
        let quadruple = 2.0 * double * (1.0 - 2.0 * sin * sin);
        let across = self.across[0] * sin + self.across[1] * triple;
        let along = self.along[0] * double + self.along[1] * quadruple;
        [along - self.lag * across * across, across]
    }
}
