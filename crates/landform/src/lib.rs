#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[macro_use]
mod options;

mod chunk;
mod error;
mod grid;
mod lower;
mod mesh;
mod parallel;
mod problem;
mod program;
mod query;
pub mod recipe;
mod sampler;
mod scatter;
pub mod schema;
mod shader;
mod steps;
mod stream;
mod syntax;
mod world;

pub use chunk::{Chunk, ChunkId, ChunkOptions, Chunker, Normals};
pub use error::{Error, Result};
pub use grid::Grid;
pub use mesh::Mesh;
pub use problem::Problem;
pub use query::{Hit, Site};
pub use recipe::Recipe;
pub use sampler::{Channel, Sampler};
pub use scatter::Instance;
pub use shader::Shader;
pub use stream::{Changes, StreamOptions, Streamer};
pub use world::World;
