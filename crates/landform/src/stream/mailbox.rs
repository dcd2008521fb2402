//! What passes between the game and the planner. Its lock is only ever held for a moment.

use super::Focus;
use super::wanted::Levels;
use crate::chunk::{Chunk, ChunkId};
use landform_core::tiles::Jobs;
use std::collections::{BTreeSet, VecDeque};

/// How many used chunks are kept for their memory.
const MAX_SPARES: usize = 16;
/// With a limit for each update, work rests while this many swaps wait for the game.
const MAX_WAITING: usize = 32;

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

/// Input that the planner has not yet received.
#[derive(Debug, Default)]
pub(super) struct Inbox {
    pub foci: Option<Vec<Focus>>,
    /// The levels of a changed world.
    pub levels: Option<Levels>,
    /// The tiles that the game wants ready.
    pub kept: Option<Jobs>,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.foci.is_none() && self.levels.is_none() && self.kept.is_none()
    }
}

#[derive(Debug, Default)]
pub(super) struct Mailbox {
    pub inbox: Inbox,
    /// The planner has nothing left to do for the input that it has received.
    pub is_done: bool,
    /// There may be a job that the dispatcher has not seen.
    pub has_news: bool,
    pub is_closed: bool,
    /// The bytes that the coarsest chunks would need, if they do not fit the memory.
    pub shortfall: Option<f64>,
    /// The message of the first job that panicked. No job is handed out after it.
    pub panic: Option<String>,
    /// Whether each update has a limit. Without one, all changes are merged as they come.
    pub is_limited: bool,
    /// Pending changes, each of which can be shown without the later ones.
    changes: VecDeque<Changes>,
    spares: Vec<Chunk>,
}

impl Mailbox {
    pub fn post(&mut self, write: impl FnOnce(&mut Inbox)) {
        write(&mut self.inbox);
        self.is_done = false;
        self.has_news = true;
    }

    pub fn is_full(&self) -> bool {
        self.changes.len() >= MAX_WAITING
    }

    pub fn is_settled(&self) -> bool {
        self.is_done && self.changes.is_empty()
    }

    pub fn deliver(&mut self, changes: Changes) {
        if changes.removed.is_empty() && changes.added.is_empty() {
            return;
        }
        let joined = match self.changes.pop_back_if(|_| !self.is_limited) {
            Some(earlier) => self.joined(earlier, changes),
            None => changes,
        };
        self.changes.push_back(joined);
    }

    /// Takes the first changes, and as many later ones as keep within `max_added` chunks.
    pub fn take(&mut self, max_added: usize) -> Changes {
        let mut taken = self.changes.pop_front().unwrap_or_default();
        while let Some(next) =
            self.changes.pop_front_if(|next| taken.added.len() + next.added.len() <= max_added)
        {
            taken = self.joined(taken, next);
        }
        taken
    }

    /// Merges two changes, leaving out any chunk that the first adds and the second removes.
    fn joined(&mut self, mut first: Changes, second: Changes) -> Changes {
        let mut removed: BTreeSet<_> = second.removed.into_iter().collect();
        first
            .added
            .extract_if(.., |chunk| removed.remove(&chunk.id))
            .for_each(|chunk| self.recycle(chunk));
        first.removed.extend(removed);
        first.added.extend(second.added);
        first
    }

    pub fn recycle(&mut self, chunk: Chunk) {
        self.spares.extend((self.spares.len() < MAX_SPARES).then_some(chunk));
    }

    pub fn spare(&mut self) -> Chunk {
        self.spares.pop().unwrap_or_default()
    }
}
