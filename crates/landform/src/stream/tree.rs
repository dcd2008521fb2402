//! Which chunks are shown, and which swap is due next.
//!
//! The shown chunks are the leaves of a grid of quadtrees. Each swap leaves the same ground
//! covered, and neighbours within one level of each other.

use super::wanted::{Eye, HYSTERESIS, Levels, Wanted, children};
use crate::chunk::ChunkId;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Swap {
    /// Shows a chunk of the coarsest level where there was nothing.
    Root(ChunkId),
    /// Replaces a chunk with its children.
    Split(ChunkId),
    /// Replaces four children with their parent.
    Merge(ChunkId),
}

impl Swap {
    fn id(self) -> ChunkId {
        let (Self::Root(id) | Self::Split(id) | Self::Merge(id)) = self;
        id
    }

    pub fn added(self) -> Vec<ChunkId> {
        if let Self::Split(id) = self { children(id).collect() } else { vec![self.id()] }
    }

    pub fn removed(self) -> Vec<ChunkId> {
        match self {
            Self::Root(_) => vec![],
            Self::Split(id) => vec![id],
            Self::Merge(id) => children(id).collect(),
        }
    }
}

/// What is kept of a chunk that the game has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shown {
    pub digest: u64,
    pub highest: f32,
}

#[derive(Debug)]
pub(super) struct Tree {
    pub levels: Levels,
    pub shown: BTreeMap<ChunkId, Shown>,
    split: BTreeSet<ChunkId>,
    claimed: BTreeSet<Swap>,
    /// For each level, the chunks that are shown or claimed.
    counts: Vec<u64>,
    reserve: u64,
    eyes: Vec<Eye>,
    /// The nodes to add, and the wider set of nodes that may stay.
    wanted: Wanted,
    kept: Wanted,
    /// Swaps that may be possible, by the bits of their distance.
    due: BTreeSet<(u64, Swap)>,
    /// A swap was made since all were last looked at.
    has_changed: bool,
}

impl Tree {
    pub fn new(levels: Levels) -> Self {
        Self {
            counts: vec![0; usize::from(levels.coarsest) + 1],
            levels,
            shown: BTreeMap::new(),
            split: BTreeSet::new(),
            claimed: BTreeSet::new(),
            reserve: 0,
            eyes: vec![],
            wanted: Wanted::default(),
            kept: Wanted::default(),
            due: BTreeSet::new(),
            has_changed: false,
        }
    }

    /// Finds the nodes that the eyes want. Returns the bytes that the roots need, if those exceed
    /// the memory.
    pub fn set_eyes(&mut self, eyes: Vec<Eye>) -> Option<f64> {
        let levels = &self.levels;
        let mut finest = levels.finest;
        let bytes = loop {
            self.kept = Wanted::new(levels, &eyes, HYSTERESIS, finest);
            self.reserve = levels.reserve(finest);
            let bytes = self.kept.bytes(levels) + self.reserve as f64;
            if finest == levels.coarsest || bytes <= levels.memory as f64 {
                break bytes;
            }
            finest += 1;
        };
        self.wanted = Wanted::new(levels, &eyes, 1.0, finest);
        self.eyes = eyes;
        self.due.clear();
        self.has_changed = true;
        (bytes > levels.memory as f64).then_some(bytes)
    }

    pub fn eyes(&self) -> &[Eye] {
        &self.eyes
    }

    fn exists(&self, id: ChunkId) -> bool {
        self.shown.contains_key(&id) || self.split.contains(&id)
    }

    /// The split nodes that touch a chunk, and are a level finer.
    fn too_fine_for(&self, id: ChunkId) -> impl Iterator<Item = ChunkId> {
        children(id).flat_map(ChunkId::neighbours).filter(|beside| self.split.contains(beside))
    }

    /// Whether a swap is due, and would leave neighbours within one level of each other.
    pub fn wants(&self, swap: Swap) -> bool {
        let id = swap.id();
        let is_there = |other| self.exists(other) || !self.levels.is_in_world(other);
        match swap {
            Swap::Root(_) => self.wanted.roots.contains_key(&id) && !self.exists(id),
            Swap::Merge(_) => {
                !self.kept.splits.contains_key(&id)
                    && children(id).all(|child| self.shown.contains_key(&child))
                    && self.too_fine_for(id).next().is_none()
            }
            Swap::Split(_) => {
                self.shown.contains_key(&id)
                    && self.wanted.splits.contains_key(&id)
                    && (id.level == self.levels.coarsest
                        || id.neighbours().into_iter().all(is_there))
            }
        }
    }

    pub fn distance(&self, id: ChunkId) -> f64 {
        self.eyes.iter().map(|eye| self.levels.distance(id, eye)).fold(f64::MAX, libm::fmin)
    }

    /// The roots that are wanted and not yet shown, the nearest first.
    pub fn missing_roots(&self) -> Vec<ChunkId> {
        let mut roots: Vec<_> =
            self.wanted.roots.keys().copied().filter(|&id| !self.exists(id)).collect();
        roots.sort_by_key(|id| self.wanted.roots[id].to_bits());
        roots
    }

    fn consider(&mut self, swap: Swap) {
        if self.wants(swap) {
            let distance = match swap {
                Swap::Root(id) => self.wanted.roots[&id],
                Swap::Split(id) => self.wanted.splits[&id],
                Swap::Merge(id) => self.distance(id),
            };
            self.due.insert((distance.to_bits(), swap));
        }
    }

    /// Looks at every swap again if none is due, and gives the chunks that are out of view and gone.
    pub fn review(&mut self) -> Vec<ChunkId> {
        let mut removed = Vec::new();
        if self.due.is_empty() && std::mem::take(&mut self.has_changed) {
            self.distant().into_iter().for_each(|root| self.remove_subtree(root, &mut removed));
            let roots = self.wanted.roots.keys().copied().map(Swap::Root);
            let splits = self.wanted.splits.keys().copied().map(Swap::Split);
            let merges = self.split.iter().copied().map(Swap::Merge);
            let all: Vec<_> = roots.chain(splits).chain(merges).collect();
            all.into_iter().for_each(|swap| self.consider(swap));
        }
        removed
    }

    /// The roots that can go. A root stays while finer chunks beside it do, or it could not come back.
    fn distant(&self) -> BTreeSet<ChunkId> {
        let nodes = self.shown.keys().chain(&self.split).copied();
        let roots = nodes.filter(|id| id.level == self.levels.coarsest);
        let mut distant: BTreeSet<_> =
            roots.filter(|id| !self.kept.roots.contains_key(id)).collect();
        loop {
            let is_free =
                |&id: &ChunkId| self.too_fine_for(id).all(|fine| distant.contains(&fine.parent()));
            let free: BTreeSet<_> = distant.iter().copied().filter(is_free).collect();
            if free.len() == distant.len() {
                return free;
            }
            distant = free;
        }
    }

    pub fn is_idle(&self) -> bool {
        self.due.is_empty() && self.claimed.is_empty() && !self.has_changed
    }

    /// The nearest swap that is wanted, allowed and fits the memory. It must then be made or released.
    pub fn claim(&mut self, is_allowed: impl Fn(Swap) -> bool) -> Option<Swap> {
        let levels = 0..=self.levels.coarsest;
        let used: u64 =
            levels.zip(&self.counts).map(|(level, count)| count * self.levels.bytes(level)).sum();
        while let Some((_, swap)) = self.due.pop_first() {
            let added = swap.added();
            let bytes = added.len() as u64 * self.levels.bytes(added[0].level);
            let fits =
                matches!(swap, Swap::Merge(_)) || used + bytes + self.reserve <= self.levels.memory;
            if fits && self.wants(swap) && is_allowed(swap) && self.claimed.insert(swap) {
                self.counts[usize::from(added[0].level)] += added.len() as u64;
                return Some(swap);
            }
        }
        None
    }

    pub fn release(&mut self, swap: Swap) {
        self.claimed.remove(&swap);
        swap.added().iter().for_each(|id| self.counts[usize::from(id.level)] -= 1);
        self.has_changed = true;
    }

    /// Has the next review look at all swaps again, since something that held them back has ended.
    pub fn reconsider(&mut self) {
        self.has_changed = true;
    }

    /// Makes a swap that is claimed and wanted.
    pub fn make(&mut self, swap: Swap, added: impl Iterator<Item = (ChunkId, Shown)>) {
        self.claimed.remove(&swap);
        self.remove_subtree(swap.id(), &mut Vec::new());
        if let Swap::Split(id) = swap {
            self.split.insert(id);
        }
        self.shown.extend(added);
        self.has_changed = true;
        // Detail goes on where it has just come, ahead of what lies further off.
        for id in swap.added() {
            id.neighbours()
                .into_iter()
                .chain([id])
                .for_each(|other| self.consider(Swap::Split(other)));
        }
        if let Swap::Root(id) = swap {
            let beside = children(id).flat_map(ChunkId::neighbours);
            beside.for_each(|other| self.consider(Swap::Split(other)));
        }
    }

    /// The shown chunks that meet a rectangle, once each is wider by some of its cells.
    pub fn meeting(&self, [from, to]: [[f64; 2]; 2], cells: f64) -> Vec<ChunkId> {
        let margin = |level: u8| {
            cells * self.levels.width(level) / f64::from(self.levels.chunker.options().cells)
        };
        let meets = |id: &ChunkId| meets(&self.levels, *id, [from, to], margin(id.level));
        let top = margin(self.levels.coarsest);
        let around = [from.map(|at| at - top), to.map(|at| at + top)];
        let across = (to[0] - from[0] + to[1] - from[1]) / self.levels.width(self.levels.coarsest);
        if across * across > self.shown.len() as f64 {
            return self.shown.keys().copied().filter(meets).collect();
        }
        let mut waiting: Vec<_> = self.levels.within(self.levels.coarsest, around).collect();
        let mut found = Vec::new();
        while let Some(id) = waiting.pop() {
            if self.split.contains(&id) {
                waiting.extend(children(id).filter(meets));
            } else if self.shown.contains_key(&id) && meets(&id) {
                found.push(id);
            }
        }
        found
    }

    fn remove_subtree(&mut self, id: ChunkId, removed: &mut Vec<ChunkId>) {
        if self.shown.remove(&id).is_some() {
            self.counts[usize::from(id.level)] -= 1;
            removed.push(id);
        } else if self.split.remove(&id) {
            children(id).for_each(|child| self.remove_subtree(child, removed));
        }
    }
}

/// Whether a chunk comes within a margin of a rectangle.
pub(super) fn meets(levels: &Levels, id: ChunkId, [from, to]: [[f64; 2]; 2], margin: f64) -> bool {
    let width = levels.width(id.level);
    [id.x, id.z].into_iter().enumerate().all(|(axis, index)| {
        index as f64 * width - margin <= to[axis]
            && from[axis] <= (index + 1) as f64 * width + margin
    })
}
