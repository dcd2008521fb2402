//! Squares of the world, and keeping the right ones around cameras.

use crate::jobs::Job;
use crate::{Area, lock};
use landform::{Changes, Chunk, ChunkId, Chunker, Focus, Normals, World};
use std::sync::Mutex;

/// Hands out chunks around cameras. Any threads can share it.
#[derive(Debug)]
pub struct Streamer {
    inner: Mutex<landform::Streamer>,
    /// Whether its user asked to run its jobs.
    pub own_jobs: bool,
}

/// The lists that a chunk has in every binding, which each lays out by hand.
pub const CHUNK_LISTS: &[&str] = &[
    "heights",
    "bands",
    "parent_heights",
    "splats",
    "fields",
    "holes",
    "positions",
    "normals",
    "uvs",
    "colors",
    "tangents",
    "samples",
    "water_positions",
    "water_flows",
    "water_depths",
    "water_speeds",
    "instances",
];

section! {
    options {
        /// The size of chunks, and what they hold besides their heights.
        struct ChunkOptions {
            /// The cells along a side: an even number, up to 4096.
            cells: u32 = 64,
            /// The metres between samples at level 0. Each level doubles them.
            spacing: f64 = 1.0,
            /// Whether chunks have a mesh.
            mesh: bool = true,
            /// Whether the mesh has normals.
            normals: bool = true,
            /// Whether the mesh has colours.
            colors: bool = true,
            /// Whether the mesh has skirts, which close the gaps between levels.
            skirts: bool = true,
            /// Whether the mesh has tangents, for normal maps.
            tangents: bool = false,
            /// Whether triangles run clockwise from above, as Godot wants them.
            clockwise: bool = false,
            /// Whether chunks have the heaviest band at each sample.
            bands: bool = false,
            /// Whether chunks have the bands' weights as RGBA8 textures.
            splats: bool = false,
            /// The names of the fields that chunks have at each sample.
            fields: Vec<String> = Vec::new(),
            /// Whether chunks have a mesh of their lakes and rivers.
            water: bool = false,
            /// Whether chunks have the coarser level's surface, to morph from.
            parent_heights: bool = false,
            /// Whether far levels are read from a quick approximation of the world.
            coarse: bool = false,
            /// Leaves samples out of the mesh while it stays within this many metres of each.
            max_error: Option<f64> = None,
            /// This many of the finest levels have their instances.
            scatter_levels: u32 = 0,
        }

        /// How far and how finely a streamer covers the world.
        struct StreamOptions {
            /// Everything within this many metres of a camera is covered.
            view_distance: f64 = 4000.0,
            /// A chunk is split when a camera is nearer than this many of its widths. From 1.5 to 16.
            detail: f64 = 2.0,
            /// If the view needs more MiB, its finest levels are left out.
            memory_mib: u32 = 512,
            /// If this is above 0, one update adds at most this many chunks.
            max_added: u32 = 0,
            /// Whether the streamer makes nothing itself, and you run the jobs that it hands out.
            own_jobs: bool = false,
        }
    }

    impl Chunker {
        /// Prepares to make chunks.
        [own_c, own_csharp]
        fn new_chunker(world: &World, options: ChunkOptions) -> Chunker {
            Chunker::new(world, options.into())
        }

        /// Makes a chunk.
        [own_c = "landform_chunk_new", own_csharp = "Make", own_js, own_python]
        fn chunk(chunker: &Chunker, id: ChunkId) -> Chunk {
            chunker.chunk(id)
        }
    }

    impl Streamer {
        /// A streamer of the chunks that a chunker makes.
        [own_c, own_csharp]
        fn new_streamer(chunker: &Chunker, options: StreamOptions) -> Streamer {
            let own_jobs = options.own_jobs;
            let mut options = landform::StreamOptions::from(options);
            // With no threads, the binding runs the jobs against its own clock.
            options.own_jobs |= cfg!(target_arch = "wasm32");
            Ok(Streamer { inner: Mutex::new(landform::Streamer::new(chunker.clone(), options)?), own_jobs })
        }

        /// The chunks to remove and to add, for some cameras or players that each have their own radius and detail.
        [own_c = "landform_streamer_update_foci", own_csharp = "Focus", own_js = "Focus", own_python = "Focus"]
        fn update(streamer: &Streamer, foci: &[Focus]) -> Changes {
            lock(&streamer.inner).update_all(foci)
        }

        /// Switches to a changed world. Only the chunks that differ are replaced.
        fn set_world(streamer: &Streamer, world: &World) -> () {
            lock(&streamer.inner).set_world(world)
        }

        /// Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They
        /// replace those of an earlier call.
        fn keep_ready(streamer: &Streamer, areas: &[Area]) -> () {
            lock(&streamer.inner).keep_ready(areas)
        }

        /// Whether the last update gave the last chunk for its cameras.
        [getter]
        fn is_settled(streamer: &Streamer) -> bool {
            Ok(lock(&streamer.inner).is_settled())
        }

        /// A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.
        fn next_job(streamer: &Streamer) -> Option<Job> {
            Ok(lock(&streamer.inner).next_job().map(Job::from))
        }
    }
}

impl Streamer {
    /// Gives back a chunk whose lists have been copied, so that its memory is used again.
    pub fn recycle(&self, chunk: Chunk) {
        lock(&self.inner).recycle(chunk);
    }
}

impl From<ChunkOptions> for landform::ChunkOptions {
    fn from(options: ChunkOptions) -> Self {
        Self::new()
            .cells(options.cells)
            .spacing(options.spacing)
            .mesh(options.mesh)
            .normals(if options.normals { Normals::Smooth } else { Normals::None })
            .colors(options.colors)
            .skirts(options.skirts)
            .tangents(options.tangents)
            .clockwise(options.clockwise)
            .bands(options.bands)
            .splats(options.splats)
            .fields(options.fields)
            .water(options.water)
            .parent_heights(options.parent_heights)
            .coarse(options.coarse)
            .max_error(options.max_error)
            .scatter_levels(options.scatter_levels.try_into().unwrap_or(u8::MAX))
    }
}

impl From<StreamOptions> for landform::StreamOptions {
    fn from(options: StreamOptions) -> Self {
        Self::new()
            .view_distance(options.view_distance)
            .detail(options.detail)
            .memory_mib(options.memory_mib)
            .max_added(Some(options.max_added).filter(|&limit| limit > 0))
            .own_jobs(options.own_jobs)
    }
}

#[test]
fn the_defaults_are_those_of_the_library() {
    assert_eq!(landform::ChunkOptions::drawable(), ChunkOptions::default().into());
    assert_eq!(landform::StreamOptions::new(), StreamOptions::default().into());
}
