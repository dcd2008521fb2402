//! From swaps and changed worlds to jobs, and from finished jobs to changes.
//!
//! Each chunk in the making is a *piece* of a *batch*, which the game gets whole or not at all.
//! A changed world waits until the one before it is shown, so the scene goes from one to the next.

use super::Focus;
use super::job::{FinishedChunk, Task};
use super::mailbox::{Changes, Inbox};
use super::tree::{Shown, Swap, Tree, meets};
use super::wanted::{Eye, Levels};
use crate::chunk::{Chunk, ChunkId};
use landform_core::tiles::JobsExt;
use landform_core::tiles::{Jobs, TileId};
use std::collections::{BTreeMap, BTreeSet};

/// No more pieces are begun while this many wait for tiles, which are mostly the same ones.
const MAX_WAITING: usize = 8;
/// The most roots whose tiles are planned ahead.
const MAX_AHEAD: usize = 128;
/// A chunk reads the ground up to this many of its cells beyond its edge.
const BORDER: f64 = 1.01;

/// The number of a batch, and a piece's index in it.
pub(super) type Ticket = (u64, usize);

#[derive(Debug)]
struct Batch {
    /// The swap that the batch is for, or `None` if it replaces stale chunks.
    swap: Option<Swap>,
    /// The levels as they were when the batch began.
    levels: Levels,
    pieces: Vec<Piece>,
    missing: usize,
}

#[derive(Debug)]
struct Piece {
    id: ChunkId,
    made: Option<Box<FinishedChunk>>,
}

#[derive(Debug)]
pub(super) struct Planner {
    tree: Tree,
    foci: Vec<Focus>,
    /// The ground under some focus is only guessed.
    is_guessing: bool,
    batches: BTreeMap<u64, Batch>,
    count: u64,
    /// The pieces that no job has yet, and those that wait for their tiles.
    unassigned: BTreeSet<Ticket>,
    waiting: BTreeMap<Ticket, Jobs>,
    /// The tiles of the roots that are still to come. These jobs never run. They only hold what other jobs have
    /// made until its last use, so that little is made twice for want of memory.
    ahead: Option<Jobs>,
    /// The tiles that jobs are out for.
    running: BTreeMap<TileId, Jobs>,
    /// The tiles that the game wants ready, which come before all else.
    kept: Jobs,
    /// The levels of the newest world, if work on it has not begun.
    next: Option<Levels>,
    /// The shown chunks that may differ from the world that is begun.
    stale: BTreeSet<ChunkId>,
    /// No swap was made since the last renewal. One comes first, or steady change would stop them all.
    owes_swap: bool,
    max_added: usize,
    /// Results that wait to be moved to the mailbox.
    pub changes: Vec<Changes>,
    pub spares: Vec<Chunk>,
    pub shortfall: Option<f64>,
}

impl Planner {
    pub fn new(levels: Levels, max_added: usize) -> Self {
        Self {
            tree: Tree::new(levels),
            foci: vec![],
            is_guessing: false,
            batches: BTreeMap::new(),
            count: 0,
            unassigned: BTreeSet::new(),
            waiting: BTreeMap::new(),
            ahead: None,
            running: BTreeMap::new(),
            kept: Jobs::holding(vec![]),
            next: None,
            stale: BTreeSet::new(),
            owes_swap: false,
            max_added,
            changes: vec![],
            spares: vec![],
            shortfall: None,
        }
    }

    pub fn receive(&mut self, Inbox { foci, levels, kept }: Inbox) {
        if let Some(kept) = kept {
            self.kept = kept;
        }
        self.next = levels.or(self.next.take());
        if let Some(foci) = foci {
            self.foci = foci;
            self.update_view(false);
        }
    }

    /// Goes on to the newest world, if its turn has come, and requests the chunks that may differ.
    fn begin_next_world(&mut self) {
        let is_due = self.stale.is_empty() && !self.owes_swap;
        let Some(levels) = self.next.take_if(|_| is_due) else { return };
        let old = std::mem::replace(&mut self.tree.levels, levels);
        let levels = &self.tree.levels;
        let areas = old.chunker.differences(&levels.chunker);
        self.stale.extend(areas.iter().flat_map(|&area| self.tree.meeting(area, BORDER)));
        let is_outdated = |piece: &Piece| {
            let border = BORDER * levels.chunker.spacing(piece.id.level);
            areas.iter().any(|&area| meets(levels, piece.id, area, border))
        };
        let is_resized = old.finest != levels.finest;
        for number in self.batches_where(|batch| batch.pieces.iter().any(is_outdated)) {
            self.close(number);
        }
        let mut ids: Vec<_> = self.stale.iter().copied().collect();
        ids.sort_by_cached_key(|&id| self.tree.distance(id).to_bits());
        ids.chunks(self.max_added).for_each(|some| self.open(None, some.to_vec()));
        self.owes_swap = true;
        self.update_view(is_resized);
    }

    fn batches_where(&self, holds: impl Fn(&Batch) -> bool) -> Vec<u64> {
        self.batches.iter().filter(|(_, batch)| holds(batch)).map(|(&number, _)| number).collect()
    }

    /// Finds what the foci call for, if they have moved over the ground, and drops what they do not.
    fn update_view(&mut self, is_forced: bool) {
        self.is_guessing = false;
        let eye = |focus: &Focus| {
            let [x, y, z] = focus.position;
            let ground = self.tree.levels.chunker.ready_height(x, z).unwrap_or_else(|| {
                self.is_guessing = true;
                let under = self.tree.meeting([[x, z]; 2], 0.0);
                under.first().map_or(f32::MAX, |id| self.tree.shown[id].highest)
            });
            Eye(Focus { position: [x, libm::fmax(y - f64::from(ground), 0.0), z], ..*focus })
        };
        let eyes: Vec<_> = self.foci.iter().map(eye).collect();
        if is_forced || eyes != self.tree.eyes() {
            self.shortfall = self.tree.set_eyes(eyes);
            let is_unwanted = |batch: &Batch| batch.swap.is_some_and(|swap| !self.tree.wants(swap));
            for number in self.batches_where(is_unwanted) {
                self.close(number);
            }
        }
    }

    /// The next task, if any. `may_begin` says whether the game has room for more changes.
    pub fn next_task(&mut self, may_begin: bool) -> Option<Task> {
        self.task(may_begin).or_else(|| {
            // There is no swap to be had.
            self.ahead.take_if(|_| self.batches.is_empty() && self.tree.is_idle());
            self.owes_swap &= !(may_begin && self.batches.is_empty());
            self.next.as_ref()?;
            self.task(may_begin)
        })
    }

    fn task(&mut self, may_begin: bool) -> Option<Task> {
        if may_begin {
            self.begin_next_world();
        }
        if let Some(job) = self.kept.next_job_but(|tile| self.running.contains_key(&tile)) {
            self.running.insert(job.id(), self.kept.clone());
            return Some(Task::Tile(job));
        }
        if let Some(task) = self.waiting_task() {
            return Some(task);
        }
        (self.waiting.len() < MAX_WAITING).then_some(())?;
        if self.unassigned.is_empty() && may_begin {
            let swap = self.claim()?;
            self.open(Some(swap), swap.added());
        }
        let ticket = self.unassigned.pop_first()?;
        Some(self.chunk_task(ticket, None))
    }

    fn claim(&mut self) -> Option<Swap> {
        // A second try is needed when every swap that was due has turned out to be unwanted.
        (0..2).find_map(|_| {
            let removed = self.tree.review();
            self.changes.push(Changes { removed, added: vec![] });
            // A changed chunk is first renewed along with its neighbours, so that they meet.
            let is_current = |id: &ChunkId| !self.stale.contains(id);
            self.tree.claim(|swap| swap.removed().iter().all(is_current))
        })
    }

    fn open(&mut self, swap: Option<Swap>, ids: Vec<ChunkId>) {
        self.count += 1;
        // Renewals come first, since a player waits to see them.
        let number = self.count + if swap.is_some() { 1 << 63 } else { 0 };
        self.unassigned.extend((0..ids.len()).map(|index| (number, index)));
        let pieces: Vec<_> = ids.into_iter().map(|id| Piece { id, made: None }).collect();
        let levels = self.tree.levels.clone();
        self.batches.insert(number, Batch { swap, levels, missing: pieces.len(), pieces });
    }

    fn waiting_task(&mut self) -> Option<Task> {
        let mut pieces = self.waiting.iter();
        let (ticket, jobs, job) = pieces.find_map(|(&ticket, jobs)| {
            let job = jobs.next_job_but(|tile| self.running.contains_key(&tile));
            (job.is_some() || jobs.is_done()).then(|| (ticket, jobs.clone(), job))
        })?;
        let Some(job) = job else {
            self.waiting.remove(&ticket);
            return Some(self.chunk_task(ticket, Some(jobs)));
        };
        self.running.insert(job.id(), jobs);
        Some(Task::Tile(job))
    }

    fn chunk_task(&self, ticket: Ticket, tiles: Option<Jobs>) -> Task {
        let batch = &self.batches[&ticket.0];
        Task::Chunk {
            ticket,
            id: batch.pieces[ticket.1].id,
            chunker: batch.levels.chunker.clone(),
            tiles,
        }
    }

    pub fn tile_ended(&mut self, tile: TileId) {
        self.waiting
            .values()
            .chain([&self.kept])
            .chain(&self.ahead)
            .for_each(|jobs| jobs.adopt(tile));
        self.ahead.take_if(|jobs| jobs.is_done());
        self.running.remove(&tile);
    }

    /// Takes back a piece that still lacks `tiles`, or with `None` a piece whose job was dropped.
    pub fn requeue(&mut self, ticket: Ticket, tiles: Option<Jobs>) {
        match tiles {
            _ if !self.batches.contains_key(&ticket.0) => {}
            Some(tiles) => {
                self.plan_ahead();
                self.waiting.insert(ticket, tiles);
            }
            None => drop(self.unassigned.insert(ticket)),
        }
    }

    fn plan_ahead(&mut self) {
        if self.ahead.is_none() {
            let chunker = &self.tree.levels.chunker;
            let roots = self.tree.missing_roots().into_iter().take(MAX_AHEAD);
            self.ahead = Some(Jobs::new(roots.flat_map(|id| chunker.wanted_tiles(id)).collect()));
        }
    }

    pub fn finish(&mut self, (number, index): Ticket, made: FinishedChunk) {
        let Some(batch) = self.batches.get_mut(&number) else {
            return self.spares.push(made.chunk);
        };
        batch.pieces[index].made = Some(Box::new(made));
        batch.missing -= 1;
        if batch.missing == 0 {
            self.close(number);
            if self.is_guessing {
                self.update_view(false);
            }
        }
    }

    /// Ends a batch, and hands it to the game if it is whole and still wanted.
    fn close(&mut self, number: u64) {
        let Some(Batch { swap, pieces, missing, .. }) = self.batches.remove(&number) else {
            return;
        };
        for ticket in (0..pieces.len()).map(|index| (number, index)) {
            self.unassigned.remove(&ticket);
            self.waiting.remove(&ticket);
        }
        let is_wanted = missing == 0 && swap.is_none_or(|swap| self.tree.wants(swap));
        let made: Vec<_> = pieces.into_iter().filter_map(|piece| piece.made).collect();
        let shown =
            |made: &FinishedChunk| Shown { digest: made.digest, highest: made.chunk.bounds[1] };
        let mut changes = Changes::default();
        match swap {
            Some(swap) if is_wanted => {
                self.tree.make(swap, made.iter().map(|made| (made.chunk.id, shown(made))));
                self.owes_swap = false;
                changes.removed = swap.removed();
                changes.added.extend(made.into_iter().map(|made| made.chunk));
            }
            Some(swap) => {
                self.tree.release(swap);
                self.spares.extend(made.into_iter().map(|made| made.chunk));
            }
            None => {
                for made in made {
                    let id = made.chunk.id;
                    self.stale.remove(&id);
                    match self.tree.shown.get_mut(&id).filter(|old| old.digest != made.digest) {
                        Some(old) => {
                            *old = shown(&made);
                            changes.removed.push(id);
                            changes.added.push(made.chunk);
                        }
                        None => self.spares.push(made.chunk),
                    }
                }
                self.tree.reconsider();
            }
        }
        self.changes.push(changes);
    }

    pub fn is_done(&self) -> bool {
        self.batches.is_empty() && self.next.is_none() && self.tree.is_idle() && self.kept.is_done()
    }

    /// Stops the tiles that are in the making.
    pub fn cancel(&self) {
        self.running.values().for_each(Jobs::cancel);
    }
}
