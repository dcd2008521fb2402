//! A raster while it is being read, and the limits on its size and memory.

use crate::earth::{Pitch, Placement};

/// The most samples along one side of a raster.
pub const MAX_SIDE: usize = 32_000;
pub(crate) const MAX_SAMPLES: usize = 16_385 * 16_385;

/// The samples of a file, with their unit and their location. A missing sample is NaN.
pub(crate) struct DecodedRaster {
    pub size: [usize; 2],
    pub values: Vec<f32>,
    pub unit: Unit,
    pub place: Option<Placement>,
    pub pitch: Option<Pitch>,
    /// For each sample, whether it was missing. It is empty unless [`crate::gaps::record`] found some.
    pub voids: Vec<bool>,
}

/// What the samples of a raster measure.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Metres,
    /// Integer codes from 0 to this value.
    Codes(f64),
    /// Numbers from 0 to this value that are metres, unless the step gives them a range.
    Either(f64),
}

/// The result of decoding. Its error says what is wrong with the file.
pub(crate) type DecodeResult<T = DecodedRaster> =
    std::result::Result<T, Box<dyn std::error::Error>>;

impl DecodedRaster {
    pub(crate) fn new(size: [usize; 2], values: Vec<f32>, unit: Unit) -> Self {
        Self { size, values, unit, place: None, pitch: None, voids: vec![] }
    }

    /// The least and the greatest sample, ignoring NaN.
    pub(crate) fn extremes(&self) -> [f32; 2] {
        let widen =
            |[least, most]: [f32; 2], &value| [libm::fminf(least, value), libm::fmaxf(most, value)];
        self.values.iter().fold([f32::MAX, f32::MIN], widen)
    }
}

impl Unit {
    /// The code that stands for the top of the range. `None` if the samples are metres.
    pub(crate) fn highest_code(self, has_range: bool) -> Option<f64> {
        match self {
            Self::Metres => None,
            Self::Codes(highest) => Some(highest),
            Self::Either(highest) => has_range.then_some(highest),
        }
    }
}

/// The number of samples, or an error if the size is outside the limits.
pub(crate) fn checked_count([width, height]: [usize; 2]) -> DecodeResult<usize> {
    let side = 1..=MAX_SIDE;
    if side.contains(&width) && side.contains(&height) && width * height <= MAX_SAMPLES {
        return Ok(width * height);
    }
    let longest = MAX_SIDE;
    Err(format!("it has {width}×{height} samples; a raster has 1 to {longest} a side, and at most 16385² in all, so of a larger GeoTIFF or set of tiles choose a piece with `crop`").into())
}

pub(crate) const OUT_OF_MEMORY: &str = "it does not fit in memory; use a smaller one";

/// An empty buffer with capacity for `count` values. Running out of memory is an error, not an
/// abort.
pub(crate) fn try_with_capacity<T>(count: usize) -> DecodeResult<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| OUT_OF_MEMORY)?;
    Ok(values)
}

/// A buffer of `count` copies of a value. Running out of memory is an error, not an abort.
pub(crate) fn try_filled<T: Clone>(count: usize, value: T) -> DecodeResult<Vec<T>> {
    let mut values = try_with_capacity(count)?;
    values.resize(count, value);
    Ok(values)
}
