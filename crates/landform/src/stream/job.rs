//! The streamer's work, in pieces that any thread can run.

use super::StreamOptions;
use super::mailbox::Mailbox;
use super::planner::{Planner, Ticket};
use super::wanted::Levels;
use crate::chunk::{Chunk, ChunkId, Chunker};
use landform_core::base::lock;
use landform_core::tiles::{Job, Jobs};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};

/// The making of one chunk or one tile, from [`Streamer::next_job`](crate::Streamer::next_job).
/// Any thread can run it. If it is dropped instead, it is handed out again.
#[derive(Debug)]
#[must_use]
pub struct StreamJob {
    shared: Arc<Shared>,
    pub(super) task: Option<Task>,
}

#[derive(Debug)]
pub(super) enum Task {
    Tile(Job),
    /// One chunk of a batch. `tiles` holds the tiles that it reads, once they are made.
    Chunk {
        ticket: Ticket,
        id: ChunkId,
        chunker: Chunker,
        tiles: Option<Jobs>,
    },
}

#[derive(Debug)]
pub(super) struct FinishedChunk {
    pub chunk: Chunk,
    pub digest: u64,
}

/// The state that a streamer shares with its jobs and its dispatcher.
#[derive(Debug)]
pub(super) struct Shared {
    /// Whoever needs both locks takes this one first. No chunk is made, and no land is simulated,
    /// under either.
    planner: Mutex<Planner>,
    pub mailbox: Mutex<Mailbox>,
    /// Wakes the dispatcher when the mailbox has news.
    pub news_signal: Condvar,
}

impl Shared {
    pub fn new(levels: Levels, options: &StreamOptions) -> Self {
        let max_added = options.max_added.unwrap_or(u32::MAX) as usize;
        let mut mailbox = Mailbox::default();
        mailbox.is_limited =
            options.max_added.is_some() || !(options.background || options.own_jobs);
        Self {
            planner: Mutex::new(Planner::new(levels, max_added)),
            mailbox: Mutex::new(mailbox),
            news_signal: Condvar::new(),
        }
    }

    pub fn next_job(self: &Arc<Self>) -> Option<StreamJob> {
        let next = |planner: &mut Planner| {
            let mut mailbox = lock(&self.mailbox);
            (!mailbox.is_closed && mailbox.panic.is_none()).then_some(())?;
            let inbox = std::mem::take(&mut mailbox.inbox);
            let may_begin = !mailbox.is_full();
            drop(mailbox);
            planner.receive(inbox);
            planner.next_task(may_begin)
        };
        let task = self.catch_panic(|| self.plan(next))??;
        Some(StreamJob { shared: Arc::clone(self), task: Some(task) })
    }

    /// Keeps a panic for the next update to report, since one on a thread of `rayon` aborts the process.
    fn catch_panic<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let keep = |payload: Box<dyn std::any::Any + Send>| {
            let owned = payload.downcast_ref::<String>().map(String::as_str);
            let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            lock(&self.mailbox).panic.get_or_insert_with(|| message.to_owned());
        };
        // Nothing is planned after a panic, so no state that it left half changed is seen.
        catch_unwind(AssertUnwindSafe(work)).map_err(keep).ok()
    }

    /// Runs `work` on the locked planner, and moves the planner's results to the mailbox.
    fn plan<T>(&self, work: impl FnOnce(&mut Planner) -> T) -> T {
        let mut planner = lock(&self.planner);
        let result = work(&mut planner);
        let mut mailbox = lock(&self.mailbox);
        planner.changes.drain(..).for_each(|changes| mailbox.deliver(changes));
        planner.spares.drain(..).for_each(|chunk| mailbox.recycle(chunk));
        mailbox.shortfall = planner.shortfall.take().or(mailbox.shortfall);
        mailbox.is_done = mailbox.inbox.is_empty() && planner.is_done();
        result
    }

    pub fn announce(&self) {
        lock(&self.mailbox).has_news = true;
        self.news_signal.notify_one();
    }

    pub fn close(&self) {
        lock(&self.mailbox).is_closed = true;
        self.announce();
        lock(&self.planner).cancel();
    }
}

impl StreamJob {
    /// Runs the job on this thread. Its result arrives in a later update.
    pub fn run(self) {
        self.execute();
    }

    /// Runs the job, and returns whether it made a chunk.
    pub(super) fn execute(self) -> bool {
        Arc::clone(&self.shared).catch_panic(|| self.execute_unguarded()).unwrap_or(false)
    }

    fn execute_unguarded(mut self) -> bool {
        let shared = &self.shared;
        match self.task.take() {
            Some(Task::Tile(job)) => {
                let tile = job.id();
                // It is only cancelled once the streamer is gone.
                _ = job.run();
                shared.plan(|planner| planner.tile_ended(tile));
                false
            }
            Some(Task::Chunk { ticket, id, chunker, tiles }) => {
                let tiles = tiles.unwrap_or_else(|| chunker.tiles(id));
                if !tiles.is_done() {
                    shared.plan(|planner| planner.requeue(ticket, Some(tiles)));
                    return false;
                }
                let mut chunk = lock(&shared.mailbox).spare();
                chunker
                    .fill(id, &mut chunk)
                    .expect("the tree asks only for chunks that can be made");
                let finished = FinishedChunk { digest: chunk.digest(), chunk };
                shared.plan(|planner| planner.finish(ticket, finished));
                true
            }
            None => false,
        }
    }
}

impl Drop for StreamJob {
    fn drop(&mut self) {
        match self.task.take() {
            Some(Task::Tile(job)) => {
                let tile = job.id();
                drop(job);
                self.shared.plan(|planner| planner.tile_ended(tile));
            }
            Some(Task::Chunk { ticket, tiles, .. }) => {
                self.shared.plan(|planner| planner.requeue(ticket, tiles));
            }
            None => {}
        }
    }
}
