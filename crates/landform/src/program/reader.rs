//! Stored samples, as a primitive.

use super::Spots;
use crate::erosion::Bakes;
use crate::raster::Placed;
use landform_noise::engine::Isa;
use std::sync::Arc;

/// The most values that one read gives.
pub(crate) const MOST_CHANNELS: usize = crate::erosion::CHANNELS;

#[derive(Debug)]
pub(crate) enum Reader {
    Raster(Placed),
    Bakes(Arc<Bakes>),
}

impl Reader {
    /// Fills `planes` with the first few channels, one after the other.
    pub fn fill(&self, isa: Isa, spots: &Spots<'_>, planes: &mut [f32]) {
        match self {
            Self::Raster(placed) => placed.fill(isa, spots, planes),
            Self::Bakes(bakes) => bakes.fill(isa, spots, planes),
        }
    }
}
