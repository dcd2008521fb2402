//! Smooth random motion along one axis.

use crate::{Noise, Settings};
use std::hash::{BuildHasher, RandomState};

/// One-dimensional noise for animation: a flickering torch, a swaying branch, a shaking camera.
///
/// ```
/// use landform_noise::Wobble;
///
/// let flicker = Wobble::new(None);
/// let brightness = flicker.noise(1.25, 8.0, 0.3);
/// assert!((0.0..=0.3).contains(&brightness));
///
/// // Keep the seed to get the same flicker again.
/// assert_eq!(Wobble::new(flicker.seed()).noise(1.25, 8.0, 0.3), brightness);
/// ```
#[derive(Clone, Debug)]
pub struct Wobble(Noise<1>);

impl Wobble {
    /// The motion for a seed, or with `None` for a seed picked at random. On
    /// `wasm32-unknown-unknown`, which has no source of randomness, the picks differ from each
    /// other but are the same in every run.
    pub fn new(seed: impl Into<Option<u64>>) -> Self {
        let seed = seed.into().unwrap_or_else(|| RandomState::new().hash_one(0));
        Self(Settings::new(seed).build().expect("the default settings are valid"))
    }

    /// The seed that was given or picked.
    pub fn seed(&self) -> u64 {
        self.0.settings().seed
    }

    /// A value in [0, `amplitude`] that rises and falls some `frequency` times for each unit of `x`.
    pub fn noise(&self, x: f64, frequency: f64, amplitude: f32) -> f32 {
        (self.0.get([x * frequency]) * 0.5 + 0.5) * amplitude
    }
}
