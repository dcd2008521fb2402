#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// The layers, from the lowest up. Each imports only those before it: see `docs/architecture.md`.
#[macro_use]
mod options;

mod color;

mod syntax;

pub mod schema;

mod raster;

mod filters;

mod shapes;

mod settlement;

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

pub use chunk::{Chunk, ChunkId, ChunkOptions, Chunker, Heaviest, Normals, WaterMesh};
pub use edits::{Change, Edit, EditKey, Edits, Outline, Region, Skipped};
pub use landform_core::base::{Error, Grid, Problem, Result};
pub use landform_core::program::Sampler;
pub use landform_core::tiles::{Job, Jobs, TileId, TileUsage};
pub use landform_core::water::{Lake, Mouth, River, RiverPoint, Waters};
pub use landform_import::{Georeference, Raster};
pub use mesh::Mesh;
pub use recipe::Recipe;
pub use scatter::Instance;
pub use settlement::Place;
pub use shapes::{Crossing, Link, RoadCourse};
pub use stream::{Changes, Focus, StreamJob, StreamOptions, Streamer};
pub use world::{
    Audit, Barrier, Channel, Cost, Fault, FaultKind, Fingerprints, Hit, Loader, NoPath, PathResult,
    PathSearch, Shader, ShaderData, Site, Target, Walker, World,
};

/// What Landform's other crates use beyond the manual. It can change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::mesh::adaptive_topology;
    pub use crate::mesh::grid::{barycentric_areas, cell_triangles, rim_index};
    pub use crate::mesh::holes::Holes;
    pub use crate::mesh::water::{WaterCorner, WaterSurface, is_inland_water};
    pub use crate::schema::rewrite::pair_up;
    pub use crate::world::internal::{
        ShaderDataExt, WorldExt, erosion_can_keep, erosion_takes_drawn_water, example_place,
    };
    pub use crate::world::minimap::{hillshade, relief_shade};
    pub use crate::world::sampling::normal;
    pub use landform_import::GeoreferenceExt;
}

/// Runs the Rust in the repository's manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/edits.md")]
#[doc = include_str!("../../../docs/sites.md")]
struct Manual;
