//! Keeping the right chunks around a moving camera.
//!
//! All planning happens on the worker threads. [`Streamer::update`] only leaves the camera's
//! position in a mailbox, and takes out what is finished.

mod tree;

use crate::base::{Grid, Result, lock, require};
use crate::chunk::{Chunk, ChunkId, Chunker};
use std::sync::{Arc, Mutex, MutexGuard};
use tree::{Swap, Tree};

/// How many used chunks are kept for their memory.
const MOST_SPARES: usize = 16;

options! {
    /// How far and how finely a [`Streamer`] covers the world.
    pub struct StreamOptions {
        /// Everything within this many metres of the camera is covered.
        view_distance: f64 = 4000.0,
        /// A chunk is split into four when the camera is nearer than this many of its widths. From
        /// 1.5 to 16.
        detail: f64 = 2.0,
        /// The most MiB in chunks that are shown or in the making. If the view needs more, its
        /// finest levels are left out.
        memory_mib: u32 = 512,
        /// Makes chunks on `rayon`'s threads. If it is off, and always on WebAssembly or without
        /// that feature, [`Streamer::update`] makes them itself.
        background: bool = true,
        /// Without threads, the most chunks that one update makes. It is at least 4.
        chunks_per_update: u32 = 8,
    }
}

/// What to do to the scene. Apply all of it before drawing: then there is never a hole or an
/// overlap, and neighbours differ by one level at most, which their skirts cover.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Chunks to take away. Do this first, since one of them can be added again.
    pub removed: Vec<ChunkId>,
    /// Chunks to show.
    pub added: Vec<Chunk>,
}

/// Hands out chunks around a camera: fine ones near it, coarse ones far away, the nearest first.
#[derive(Debug)]
pub struct Streamer {
    shared: Arc<Shared>,
    options: StreamOptions,
    /// The camera that the workers know of.
    posted: Option<[f64; 3]>,
    settled: bool,
}

#[derive(Debug)]
struct Shared {
    chunker: Chunker,
    /// Whoever needs both locks takes this one first.
    tree: Mutex<Tree>,
    mailbox: Mutex<Mailbox>,
}

#[derive(Debug, Default)]
struct Mailbox {
    /// `None` once the streamer is gone.
    camera: Option<[f64; 3]>,
    changes: Changes,
    spares: Vec<Chunk>,
    workers: usize,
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
        options.background &= cfg!(all(feature = "rayon", not(target_arch = "wasm32")));
        let tree = Mutex::new(Tree::new(&chunker, &options)?);
        Ok(Self {
            shared: Arc::new(Shared { chunker, tree, mailbox: Mutex::default() }),
            options,
            posted: None,
            settled: false,
        })
    }

    /// What makes its chunks.
    pub fn chunker(&self) -> &Chunker {
        &self.shared.chunker
    }

    /// Call this once a frame with the camera's (x, y, z). With threads, it never waits.
    ///
    /// # Errors
    /// If the camera is outside the world. The chunks then stay as they are.
    pub fn update(&mut self, camera: [f64; 3]) -> Result<Changes> {
        require!(
            camera.iter().all(|part| part.abs() <= Grid::REACH),
            "the camera is outside the world, at {camera:?}"
        );
        let slack = self.chunker().extent(0) / 4.0;
        let moved = self
            .posted
            .is_none_or(|posted| (0..3).any(|axis| (camera[axis] - posted[axis]).abs() > slack));
        if self.settled && !moved {
            return Ok(Changes::default());
        }
        self.settled = false;
        let Ok(mut mailbox) = self.shared.mailbox.try_lock() else { return Ok(Changes::default()) };
        if moved {
            (self.posted, mailbox.camera) = (Some(camera), Some(camera));
        }
        if !self.options.background {
            drop(mailbox);
            let mut allowance = self.options.chunks_per_update.max(4) as usize;
            while let Some(swap) = (allowance >= 4).then(|| self.shared.claim()).flatten() {
                allowance -= self.shared.carry_out(swap);
            }
            self.settled = allowance >= 4;
            return Ok(std::mem::take(&mut lock(&self.shared.mailbox).changes));
        }
        let changes = std::mem::take(&mut mailbox.changes);
        let idle = mailbox.workers == 0;
        mailbox.workers += usize::from(idle && moved);
        drop(mailbox);
        if idle && moved {
            Arc::clone(&self.shared).spawn();
        }
        self.settled = idle && !moved;
        Ok(changes)
    }

    /// Whether the last update handed out the last chunk for its camera, as a loading screen asks.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// Gives back a chunk that you have no more use for, so that its memory is used again.
    pub fn recycle(&self, chunk: Chunk) {
        if let Ok(mut mailbox) = self.shared.mailbox.try_lock()
            && mailbox.spares.len() < MOST_SPARES
        {
            mailbox.spares.push(chunk);
        }
    }
}

impl Drop for Streamer {
    fn drop(&mut self) {
        lock(&self.shared.mailbox).camera = None;
    }
}

impl Shared {
    /// Starts a worker that has been counted. It does one swap and queues itself again, so that
    /// the game's own tasks get their turn.
    fn spawn(self: Arc<Self>) {
        let threads = self.chunker.world().threads().clone();
        threads.spawn(move || {
            let camera = lock(&self.mailbox).camera;
            let swap = self.claim();
            let mut mailbox = lock(&self.mailbox);
            if swap.is_none() && mailbox.camera == camera {
                mailbox.workers -= 1;
                return;
            }
            let helper = swap.is_some() && mailbox.workers < self.chunker.world().threads().count();
            mailbox.workers += usize::from(helper);
            drop(mailbox);
            if helper {
                Arc::clone(&self).spawn();
            }
            swap.map(|swap| self.carry_out(swap));
            self.spawn();
        });
    }

    /// The tree, once it knows where the camera is now. `None` if the streamer is gone.
    fn tree(&self) -> Option<MutexGuard<'_, Tree>> {
        let [x, y, z] = lock(&self.mailbox).camera?;
        let altitude = libm::fmax(y - f64::from(self.chunker.nearest_height(x, z)), 0.0);
        let mut tree = lock(&self.tree);
        tree.camera = [x, altitude, z];
        Some(tree)
    }

    fn claim(&self) -> Option<Swap> {
        let mut tree = self.tree()?;
        let removed = tree.drop_distant();
        self.post(removed, vec![]);
        tree.claim()
    }

    /// Makes a swap's chunks for as long as it is wanted, and says how many it asked for.
    fn carry_out(&self, swap: Swap) -> usize {
        let wanted = swap.added();
        let mut chunks = Vec::new();
        for &id in &wanted {
            let is_wanted = |_| lock(&self.mailbox).camera.is_some();
            let Ok(_held) = self.chunker.fetch(id, &is_wanted) else { break };
            let mut chunk = lock(&self.mailbox).spares.pop().unwrap_or_default();
            self.chunker
                .fill(id, &mut chunk)
                .expect("the tree asks only for chunks that can be made");
            chunks.push(chunk);
            let Some(mut tree) = self.tree() else { break };
            if chunks.len() == wanted.len() || !tree.wants(swap) {
                if let Some(removed) = tree.finish(swap) {
                    self.post(removed, chunks);
                }
                break;
            }
        }
        wanted.len()
    }

    fn post(&self, removed: Vec<ChunkId>, added: Vec<Chunk>) {
        if removed.is_empty() && added.is_empty() {
            return;
        }
        let Mailbox { changes, spares, .. } = &mut *lock(&self.mailbox);
        for id in removed {
            // The caller need not hear of a chunk that came and went between two updates.
            match changes.added.iter().position(|chunk| chunk.id == id) {
                Some(index) => spares.push(changes.added.remove(index)),
                None => changes.removed.push(id),
            }
        }
        spares.truncate(MOST_SPARES);
        changes.added.extend(added);
    }
}
