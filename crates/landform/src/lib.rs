#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[macro_use]
mod options;

mod chunk;
mod erosion;
mod error;
mod grid;
mod loader;
mod lower;
mod mesh;
mod parallel;
mod problem;
mod program;
mod query;
mod raster;
pub mod recipe;
mod sampler;
mod scatter;
pub mod schema;
mod shader;
mod steps;
mod stream;
mod syntax;
mod water;
mod world;

pub use chunk::{Chunk, ChunkId, ChunkOptions, Chunker, Normals};
pub use error::{Error, Result};
pub use grid::Grid;
pub use loader::Loader;
pub use mesh::Mesh;
pub use problem::Problem;
pub use query::{Hit, Site};
pub use raster::Raster;
pub use recipe::Recipe;
pub use sampler::{Channel, Sampler};
pub use scatter::Instance;
pub use shader::{Shader, ShaderData};
pub use stream::{Changes, StreamOptions, Streamer};
pub use water::{Lake, Mouth, River, RiverPoint};
pub use world::World;

/// Runs the Rust in the repository's manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
