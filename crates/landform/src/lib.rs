#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// The floors, from the lowest up. Each imports only those before it: see `docs/architecture.md`.
#[macro_use]
mod base;

mod syntax;

pub mod schema;

mod program;

mod tiles;

mod raster;

mod erosion;

mod filters;

mod shapes;

mod edits;

mod build;

mod steps;

pub mod recipe;

mod compile;

mod world;

mod mesh;

mod scatter;

mod chunk;

mod stream;

pub use base::{Error, Grid, Problem, Result};
pub use chunk::{Chunk, ChunkId, ChunkOptions, Chunker, Heaviest, Normals, WaterMesh};
pub use edits::{Edit, Edits, Region};
pub use erosion::{Lake, Mouth, River, RiverPoint, Waters};
pub use mesh::Mesh;
pub use program::Sampler;
pub use raster::{Georeference, Raster};
pub use recipe::Recipe;
pub use scatter::Instance;
pub use shapes::{Crossing, RoadCourse};
pub use stream::{Changes, Focus, StreamJob, StreamOptions, Streamer};
pub use tiles::{Job, Jobs, TileId, TileUsage};
pub use world::{Channel, Cost, Hit, Loader, Shader, ShaderData, Site, Walker, World};

/// Runs the Rust in the repository's manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/edits.md")]
struct Manual;
