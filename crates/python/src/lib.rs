//! Landform for Python. `landform.pyi` has the types, and `README.md` is the manual.

mod chunk;
mod edits;
mod error;
mod records;
mod threads;
mod world;

/// Procedural terrain from a short recipe.
///
/// Lengths are in metres. x points east, y up and z south, and the sea is at height 0.
#[pyo3::pymodule]
mod landform {
    #[pymodule_export]
    use crate::{
        chunk::{Chunk, Chunker, Streamer},
        edits::{Edits, Region},
        error::RecipeError,
        records::{Hit, Instances, River},
        world::{World, presets},
    };
}
