//! Landform for Python. `landform.pyi` has the types, and `README.md` is the manual.

mod chunk;
mod edits;
mod error;
#[rustfmt::skip]
mod generated;
mod handles;
mod records;
mod threads;
mod world;

/// Procedural terrain from a short recipe.
///
/// Lengths are in metres. x points east, y up and z south, and the sea is at height 0.
// `PerProcess` relies on the GIL to keep a fork from happening under its lock.
#[pyo3::pymodule(gil_used = true)]
mod landform {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        chunk::{Chunk, Focus},
        error::RecipeError,
        handles::{Chunker, Edits, Job, Jobs, PathSearch, Region, Streamer, World},
        records::Instances,
        world::presets,
    };

    #[pymodule_init]
    fn add_named_tuples(module: &Bound<PyModule>) -> PyResult<()> {
        crate::generated::NAMED_TUPLES.iter().try_for_each(|tuple| tuple.add_to(module))
    }
}
