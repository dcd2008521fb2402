//! The interface through which a program reads stored or simulated samples.

use super::SamplePoints;
use crate::base::{Corners, Shareable};
use crate::tiles::{Samples, Tiles};
use landform_noise::engine::Isa;
use std::any::Any;
use std::sync::Arc;

/// The most channels that a reader can have.
pub(crate) const MAX_CHANNELS: usize = 20;

/// Gives a few values (channels) at any position, from stored data such as a raster or tiles.
pub trait Reader: Shareable {
    fn channels(&self) -> usize;

    /// Fills `planes` with as many channels as it has room for, one plane after another.
    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]);

    /// The approximate cost of a read, in nanoseconds per grid sample on one Zen 3 core.
    fn cost(&self) -> f32;

    /// A hash that is equal for readers that give the same values.
    fn fingerprint(&self) -> u64;

    /// Defines `void own(ivec2 entries, vec2 p, out float read[CHANNELS])` for the shader called
    /// `shader`. `entries` are the start and end of the reader's directory in the table. The text
    /// holds none of the reader's numbers, so that readers of one kind share a function.
    fn glsl(&self, shader: &str, own: &str) -> String;

    /// Appends the reader's directory to `table`: where its own items of `data` start in the
    /// shader's data, and where they lie relative to `anchor`.
    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    );

    /// Whether the reader's GLSL reads the shader's data, and not only the table.
    fn reads_data(&self) -> bool {
        true
    }

    /// Whether the channels are pairs of a factor and a term that change nothing in most places, as
    /// edits are.
    fn can_idle(&self) -> bool {
        false
    }

    /// Whether each factor is 1 and each term is -0 all over an area, so that reading can be
    /// skipped.
    fn is_idle(&self, _area: Corners) -> bool {
        false
    }

    /// The samples that the reader reads, if they are always in memory.
    fn samples(&self) -> Option<Arc<dyn Samples>> {
        None
    }

    /// The tiles that the reader reads, if its data has to be simulated first.
    fn tiles(&self) -> Option<&Tiles> {
        None
    }
}

/// Some samples, and where they start in a shader's data.
pub struct ShaderSamples<'a> {
    pub samples: &'a dyn Samples,
    pub start: usize,
}

impl<'a> ShaderSamples<'a> {
    /// The samples, if they are of type `T`.
    pub fn of_type<T: Samples>(&self) -> Option<&'a T> {
        (self.samples as &dyn Any).downcast_ref()
    }
}
