//! What the library makes, and its user frees.

use landform::{Chunk, ChunkId, Chunker, Jobs, Region, World};
use landform_flat::chunks::Streamer;
use landform_flat::edits::Edits;
use landform_flat::jobs::Job;
use landform_flat::paths::PathSearch;
use std::collections::VecDeque;

/// A recipe that is ready to be sampled.
pub struct LandformWorld(pub(crate) World);

/// The ground that an edit acts on in full. The edit eases out over its `blend` metres around that.
pub struct LandformRegion(pub(crate) Region);

/// Changes to a world, in the order in which they apply.
pub struct LandformEdits(pub(crate) Edits);

/// Makes the chunks of one world.
pub struct LandformChunker(pub(crate) Chunker);

/// One square of the world. Its samples run row by row from its north-west corner.
pub struct LandformChunk(pub(crate) Chunk);

/// Hands out chunks around cameras, the nearest first.
pub struct LandformStreamer(pub(crate) Streamer, pub(crate) Untaken);

/// The changes that have not been taken yet. A change with no chunk is a removal.
pub(crate) type Untaken = std::sync::Mutex<VecDeque<(ChunkId, Option<Chunk>)>>;

/// A search for a path that can be advanced a little at a time.
pub struct LandformPathSearch(pub(crate) PathSearch);

/// The work that an area still needs.
pub struct LandformJobs(pub(crate) Jobs);

/// The making of one tile or one chunk. If it is freed before it has run, it is handed out again.
pub struct LandformJob(pub(crate) Job);

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_free(world: Option<Box<LandformWorld>>) {
    drop(world);
}

/// Frees a region. Edits keep their own copy.
#[unsafe(no_mangle)]
pub extern "C" fn landform_region_free(region: Option<Box<LandformRegion>>) {
    drop(region);
}

/// Frees a list of edits. Worlds keep their own copy.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_free(edits: Option<Box<LandformEdits>>) {
    drop(edits);
}

/// Frees a chunker.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunker_free(chunker: Option<Box<LandformChunker>>) {
    drop(chunker);
}

/// Frees a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunk_free(chunk: Option<Box<LandformChunk>>) {
    drop(chunk);
}

/// Frees a streamer, and stops its work.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_free(streamer: Option<Box<LandformStreamer>>) {
    drop(streamer);
}

/// Frees a search.
#[unsafe(no_mangle)]
pub extern "C" fn landform_path_search_free(path_search: Option<Box<LandformPathSearch>>) {
    drop(path_search);
}

/// Frees a list of jobs.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs_free(jobs: Option<Box<LandformJobs>>) {
    drop(jobs);
}

/// Frees a job.
#[unsafe(no_mangle)]
pub extern "C" fn landform_job_free(job: Option<Box<LandformJob>>) {
    drop(job);
}
