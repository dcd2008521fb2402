#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// Kernels index several small arrays by axis. Zipped iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod axis;
mod basis;
mod block;
mod cell_sites;
mod cell_spans;
mod discs;
mod error;
mod glsl;
mod hash;
mod kernels;
mod lanes;
mod noise;
mod octaves;
mod perlin_spans;
mod point;
mod positions;
mod rows;
mod settings;
mod slabs;
mod spans;
mod stages;
mod vector;
mod warped;
mod wobble;

pub use basis::Basis;
pub use error::Error;
pub use noise::Noise;
pub use settings::{Settings, Shape};
pub use vector::{VectorNoise, WarpedNoise};
pub use wobble::Wobble;

/// Internals for Landform's other crates and for tests. They may change in any release, which is
/// why those crates ask for an exact version of this one.
#[doc(hidden)]
pub mod engine {
    pub use crate::axis::to_ticks;
    pub use crate::discs::Disc;
    pub use crate::glsl::{KernelSource, glsl_table};
    pub use crate::hash::derive_seed;
    pub use crate::lanes::{Isa, Lanes, MAX_LANES, Scalar, Task, Term, Trace, Wide};
    pub use crate::noise::with_isa;
    pub use crate::octaves::Octaves;
    pub use crate::positions::{Along, Block, Point};
    pub use crate::settings::MAX_OCTAVES;
}
