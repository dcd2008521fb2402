//! Keeping the right chunks around moving cameras and players.
//!
//! ```text
//! Streamer ─ foci, worlds ─▶ mailbox ─▶ planner ─ jobs ─▶ rayon, the frame, or the game's own pool
//!     ▲                        │  ▲        │ ▲                          │
//!     └─────── changes ────────┘  └─ swaps ┘ └───── tiles, chunks ──────┘
//! ```
//!
//! The `planner` turns the swaps that the `tree` finds due into jobs. `wanted` says what the foci
//! call for, and `dispatch` feeds `rayon`.

#[cfg(all(feature = "rayon", not(target_arch = "wasm32")))]
mod dispatch;
mod job;
mod mailbox;
mod planner;
#[cfg(test)]
mod tests;
mod tree;
mod wanted;

pub use job::StreamJob;
pub use mailbox::Changes;

use crate::chunk::{Chunk, Chunker};
use crate::world::World;
use job::Shared;
use landform_core::base::{Error, Grid, Result, lock, require};
use landform_core::tiles::{Jobs, JobsExt};
use mailbox::Inbox;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wanted::Levels;

const MAX_FOCI: usize = 4096;
/// A split brings this many chunks at once.
const MIN_ADDED: u32 = 4;

options! {
    /// How far and how finely a [`Streamer`] covers the world, and who makes its chunks.
    pub struct StreamOptions {
        /// Everything within this many metres of the camera is covered. No [`Focus`] reaches further.
        view_distance: f64 = 4000.0,
        /// A chunk is split into four when the camera is nearer than this many of its widths. From
        /// 1.5 to 16.
        detail: f64 = 2.0,
        /// The most MiB in chunks that are shown or in the making. If the view needs more, its
        /// finest levels are left out. Replacements for changed chunks come on top.
        memory_mib: u32 = 512,
        /// Makes chunks on `rayon`'s threads. If it is off, and always on WebAssembly or without
        /// that feature, [`Streamer::update`] makes them itself.
        background: bool = true,
        /// Without threads, the most chunks that one update makes. It is at least 4.
        chunks_per_update: u32 = 8,
        /// Without threads, an update starts no job after this long, however many chunks it has made.
        /// WebAssembly has no clock, so there use `own_jobs` with the browser's.
        time_budget: Option<Duration> = None,
        /// The streamer makes nothing itself, and you run what [`Streamer::next_job`] hands out.
        own_jobs: bool = false,
        /// The most chunks that one update adds, to spread their upload over frames. It is at least
        /// 4. More changed chunks than this come in parts, which can leave cracks for those frames.
        max_added: Option<u32> = None,
    }
}

/// A place that a [`Streamer`] keeps chunks around: a camera, a player or a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Focus {
    /// The position, as (x, y, z). Detail falls with the distance from it, so also with its height
    /// above the ground.
    pub position: [f64; 3],
    /// Everything within this many metres is covered, up to the streamer's `view_distance`.
    pub radius: f64,
    /// The finest level that this focus asks for.
    pub finest: u8,
}

impl Focus {
    /// A focus with the whole view distance, and full detail.
    pub fn new(position: [f64; 3]) -> Self {
        Self { position, radius: f64::INFINITY, finest: 0 }
    }

    /// Sets the radius.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Sets the finest level.
    #[must_use]
    pub fn finest(self, finest: u8) -> Self {
        Self { finest, ..self }
    }
}

/// Hands out chunks around a camera: fine ones near it, coarse ones far away, the nearest first.
#[derive(Debug)]
pub struct Streamer {
    shared: Arc<Shared>,
    chunker: Chunker,
    options: StreamOptions,
    /// The foci that were last posted to the planner.
    posted: Option<Vec<Focus>>,
    /// The areas of [`Self::keep_ready`].
    kept: Vec<[[f64; 2]; 2]>,
    settled: bool,
}

impl Streamer {
    /// A streamer that has not made any chunk yet.
    ///
    /// # Errors
    /// If an option is out of range, or if even the coarsest chunks do not fit the memory.
    pub fn new(chunker: Chunker, mut options: StreamOptions) -> Result<Self> {
        let StreamOptions { view_distance, detail, .. } = options;
        require!(
            view_distance > 0.0 && view_distance <= 1e9,
            "`view_distance` must be above 0 and at most 1e9 m, not {view_distance}"
        );
        require!((1.5..=16.0).contains(&detail), "`detail` must be from 1.5 to 16, not {detail}");
        require!(
            options.time_budget.is_none()
                || !cfg!(all(target_arch = "wasm32", target_os = "unknown")),
            "WebAssembly has no clock for `time_budget`; set `own_jobs`, and run them while you have time"
        );
        options.background &=
            cfg!(all(feature = "rayon", not(target_arch = "wasm32"))) && !options.own_jobs;
        options.chunks_per_update = options.chunks_per_update.max(MIN_ADDED);
        options.max_added = options.max_added.map(|limit| limit.max(MIN_ADDED));
        let shared = Arc::new(Shared::new(Levels::new(&chunker, &options)?, &options));
        #[cfg(all(feature = "rayon", not(target_arch = "wasm32")))]
        if options.background {
            dispatch::start(&shared, chunker.world().threads())?;
        }
        Ok(Self { shared, chunker, options, posted: None, kept: Vec::new(), settled: false })
    }

    /// The chunker that makes this streamer's chunks.
    pub fn chunker(&self) -> &Chunker {
        &self.chunker
    }

    /// Goes on with a changed world. The next updates replace the chunks that differ, all in one
    /// frame, so that no hole or crack opens. Where only the [edits](World::with_edits) have
    /// changed, no other chunk is looked at.
    ///
    /// # Errors
    /// If the options do not suit that world. It then keeps the one that it has.
    pub fn set_world(&mut self, world: &World) -> Result<()> {
        let chunker = Chunker::new(world, self.chunker.options().clone())?;
        let levels = Levels::new(&chunker, &self.options)?;
        let kept = tiles_of(world, &self.kept)?;
        self.post(|inbox| (inbox.levels, inbox.kept) = (Some(levels), Some(kept)));
        self.chunker = chunker;
        Ok(())
    }

    /// Makes the exact land of some areas before any more chunks, and keeps it in memory, as for a place that
    /// a player is about to be sent to. Each is given by its north-west and south-east corners, and they
    /// replace those of an earlier call. Once [`World::is_ready`] holds for an area, no query there waits.
    ///
    /// # Errors
    /// As for [`World::jobs`]. It then keeps the areas that it has.
    pub fn keep_ready(&mut self, areas: &[[[f64; 2]; 2]]) -> Result<()> {
        let kept = tiles_of(self.chunker.world(), areas)?;
        self.post(|inbox| inbox.kept = Some(kept));
        self.kept = areas.to_vec();
        Ok(())
    }

    fn post(&mut self, write: impl FnOnce(&mut Inbox)) {
        lock(&self.shared.mailbox).post(write);
        self.shared.news_signal.notify_one();
        self.settled = false;
    }

    /// Call this once a frame with the camera's (x, y, z). With threads, it waits for no work.
    ///
    /// # Errors
    /// If the camera is outside the world. The chunks then stay as they are. If a job has panicked,
    /// this and each later update give [`Error::Internal`], and no more chunks are made.
    pub fn update(&mut self, camera: [f64; 3]) -> Result<Changes> {
        self.update_all(&[Focus::new(camera)])
    }

    /// As [`Self::update`], around up to 4096 places. Each piece of ground has one chunk, as fine as
    /// any of them asks for.
    ///
    /// # Errors
    /// If a focus is outside the world or has a negative radius, and once for each move after which
    /// even the coarsest chunks of them all do not fit the memory. No change is lost.
    pub fn update_all(&mut self, foci: &[Focus]) -> Result<Changes> {
        let deadline = self.options.time_budget.map(|budget| (Instant::now(), budget));
        let moved = self.has_moved(foci)?;
        if self.settled && !moved {
            return Ok(Changes::default());
        }
        self.settled = false;
        if moved {
            self.post(|inbox| inbox.foci = Some(foci.to_vec()));
            self.posted = Some(foci.to_vec());
        }
        let mut limit = self.options.max_added.unwrap_or(u32::MAX);
        if !self.options.background && !self.options.own_jobs {
            let count = deadline.map_or(self.options.chunks_per_update, |_| u32::MAX);
            self.work(count, || deadline.is_none_or(|(start, budget)| start.elapsed() < budget));
            limit = limit.min(count);
        }
        let mut mailbox = lock(&self.shared.mailbox);
        if let Some(panic) = &mailbox.panic {
            return Err(Error::Internal(format!(
                "the streamer has stopped, since one of its jobs panicked: {panic}; this is a bug in Landform, so please report it, and make a new streamer"
            )));
        }
        if let Some(needed) = mailbox.shortfall.take() {
            return Err(Error::Argument(wanted::too_little_memory(
                self.options.memory_mib,
                needed,
            )));
        }
        let changes = mailbox.take(limit as usize);
        self.settled = mailbox.is_settled();
        if self.options.max_added.is_some() && !changes.added.is_empty() {
            mailbox.has_news = true;
            self.shared.news_signal.notify_one();
        }
        Ok(changes)
    }

    fn has_moved(&self, foci: &[Focus]) -> Result<bool> {
        require!(
            foci.len() <= MAX_FOCI,
            "a streamer follows at most {MAX_FOCI} places, not {}",
            foci.len()
        );
        for Focus { position, radius, .. } in foci {
            require!(
                position.iter().all(|part| part.abs() <= Grid::REACH),
                "the camera is outside the world, at {position:?}"
            );
            require!(*radius >= 0.0, "a focus cannot have a radius of {radius} m");
        }
        let slack = self.chunker.extent(0) / 4.0;
        let is_like = |(old, new): (&Focus, &Focus)| {
            (old.radius, old.finest) == (new.radius, new.finest)
                && (0..3).all(|axis| {
                    (old.position[axis] - new.position[axis]).abs()
                        <= libm::fmin(slack, new.radius / 8.0)
                })
        };
        Ok(!self
            .posted
            .as_ref()
            .is_some_and(|old| old.len() == foci.len() && old.iter().zip(foci).all(is_like)))
    }

    /// Runs at least one job, and makes at most this many chunks.
    fn work(&self, mut chunks: u32, has_time: impl Fn() -> bool) {
        while let Some(job) = self.next_job() {
            chunks -= u32::from(job.execute());
            if chunks == 0 || !has_time() {
                break;
            }
        }
    }

    /// A job for your own threads or frames, with [`StreamOptions::own_jobs`]. `None` if there is
    /// none now, so ask again in the next frame, or whenever one ends.
    pub fn next_job(&self) -> Option<StreamJob> {
        self.shared.next_job()
    }

    /// Whether the last update handed out the last chunk for its camera, as a loading screen asks.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// Gives back a chunk that you have no more use for, so that its memory is used again.
    pub fn recycle(&self, chunk: Chunk) {
        lock(&self.shared.mailbox).recycle(chunk);
    }
}

/// Jobs that make and hold the tiles of some areas.
fn tiles_of(world: &World, areas: &[[[f64; 2]; 2]]) -> Result<Jobs> {
    let tiles = areas.iter().map(|&[from, to]| world.tiles_near(from, to));
    Ok(Jobs::holding(tiles.collect::<Result<Vec<_>>>()?.concat()))
}

impl Drop for Streamer {
    fn drop(&mut self) {
        self.shared.close();
    }
}
