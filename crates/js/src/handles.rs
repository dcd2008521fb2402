//! The classes whose objects hold something in WebAssembly's memory.

use wasm_bindgen::prelude::*;

/// A recipe that is ready to be sampled. It never changes.
#[wasm_bindgen]
pub struct World(pub(crate) landform::World);

/// The ground that an edit acts on in full.
#[wasm_bindgen]
pub struct Region(pub(crate) landform::Region);

/// Changes to a world, in the order in which they apply. Each eases out over `blend` metres.
#[wasm_bindgen]
pub struct Edits(pub(crate) landform_flat::edits::Edits);

/// Makes the chunks of one world.
#[wasm_bindgen]
pub struct Chunker(pub(crate) landform::Chunker);

/// Hands out chunks around cameras, the nearest first. It makes them on this thread, so a page
/// should use a `TerrainWorker`.
#[wasm_bindgen]
pub struct Streamer(pub(crate) landform_flat::chunks::Streamer);

/// A search for a path that can be advanced a little at a time.
#[wasm_bindgen]
pub struct PathSearch(pub(crate) landform_flat::paths::PathSearch);

/// The work that an area still needs.
#[wasm_bindgen]
pub struct Jobs(pub(crate) landform::Jobs);

/// The making of one tile or one chunk. If it is freed before it has run, it is handed out again.
#[wasm_bindgen]
pub struct Job(pub(crate) landform_flat::jobs::Job);
