//! Which chunks are shown, and which swap is due next.
//!
//! The shown chunks are the leaves of a grid of quadtrees. Each swap leaves the same ground
//! covered, and neighbours within one level of each other.

use super::StreamOptions;
use crate::base::{Result, require};
use crate::chunk::{ChunkId, Chunker};
use std::collections::BTreeSet;

/// A chunk stays until the camera is this much further off than where it came, or it would flicker.
const HYSTERESIS: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Swap {
    /// Shows a chunk of the coarsest level where there was nothing.
    Root(ChunkId),
    /// Replaces a chunk with its children.
    Split(ChunkId),
    /// The reverse.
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
}

fn children(id: ChunkId) -> impl Iterator<Item = ChunkId> {
    id.children().into_iter().flatten()
}

#[derive(Debug)]
pub(super) struct Tree {
    /// x, the height above the ground, and z.
    pub camera: [f64; 3],
    chunker: Chunker,
    view_distance: f64,
    detail: f64,
    finest: u8,
    coarsest: u8,
    shown: BTreeSet<ChunkId>,
    split: BTreeSet<ChunkId>,
    claimed: BTreeSet<Swap>,
    /// For each level, the width of a chunk and the most bytes in one.
    levels: Vec<(f64, u64)>,
    /// Bytes that no shown or claimed chunk could need.
    free: u64,
}

impl Tree {
    pub fn new(chunker: &Chunker, options: &StreamOptions) -> Result<Self> {
        let StreamOptions { view_distance, detail, memory_mib, .. } = *options;
        let coarsest = (1..=u8::MAX)
            .take_while(|&level| detail * chunker.extent(level) <= view_distance)
            .last()
            .unwrap_or(0);
        let levels: Vec<_> = (0..=coarsest)
            .map(|level| (chunker.extent(level), chunker.most_bytes(level) as u64))
            .collect();
        let scattered = chunker
            .options()
            .scatter_levels
            .checked_sub(1)
            .map(|level| chunker.extent(level.min(coarsest)));
        let instances = scattered
            .map_or(0, |extent| crate::scatter::most_instances(chunker.world().recipe(), extent));
        require!(
            instances <= 1_000_000,
            "one chunk could hold {instances} instances; lower `scatter_levels`"
        );

        // This many squares, on average, come within a radius of a point.
        let squares = |radius: f64| 1.0 + 4.0 * radius + std::f64::consts::PI * radius * radius;
        let bytes = |level: u8| levels[usize::from(level)].1 as f64;
        let roots = (squares(HYSTERESIS * view_distance / chunker.extent(coarsest)) + 4.0)
            * bytes(coarsest);
        let needed = |finest: u8| {
            roots
                + (finest..coarsest)
                    .map(|level| {
                        squares(HYSTERESIS * detail) * (4.0 * bytes(level) - bytes(level + 1))
                    })
                    .sum::<f64>()
        };
        let free = u64::from(memory_mib) << 20;
        let least = (roots / f64::from(1 << 20)).ceil();
        require!(
            roots <= free as f64,
            "`memory_mib` is {memory_mib}, but the coarsest chunks alone need {least}"
        );
        let finest =
            (0..coarsest).find(|&finest| needed(finest) <= free as f64).unwrap_or(coarsest);
        let (shown, split, claimed) = Default::default();
        Ok(Self {
            camera: [0.0; 3],
            chunker: chunker.clone(),
            view_distance,
            detail,
            finest,
            coarsest,
            shown,
            split,
            claimed,
            levels,
            free,
        })
    }

    fn width(&self, id: ChunkId) -> f64 {
        self.levels[usize::from(id.level)].0
    }

    fn bytes(&self, ids: impl IntoIterator<Item = ChunkId>) -> u64 {
        ids.into_iter().map(|id| self.levels[usize::from(id.level)].1).sum()
    }

    /// From a point at this height under the camera to the nearest point of a chunk.
    fn distance(&self, id: ChunkId, altitude: f64) -> f64 {
        let width = self.width(id);
        let gap = |index: i64, at: f64| {
            libm::fmax(((index as f64 + 0.5) * width - at).abs() - width / 2.0, 0.0)
        };
        let (x, z) = (gap(id.x, self.camera[0]), gap(id.z, self.camera[2]));
        (x * x + z * z + altitude * altitude).sqrt()
    }

    fn exists(&self, id: ChunkId) -> bool {
        self.shown.contains(&id) || self.split.contains(&id)
    }

    /// Whether the camera's position calls for a swap.
    fn is_due(&self, swap: Swap) -> bool {
        let id = swap.id();
        let widths = || self.distance(id, self.camera[1]) / self.width(id);
        match swap {
            Swap::Root(_) => self.distance(id, 0.0) <= self.view_distance,
            Swap::Split(_) => id.level > self.finest && widths() < self.detail,
            Swap::Merge(_) => id.level <= self.coarsest && widths() > self.detail * HYSTERESIS,
        }
    }

    /// Whether a swap is due, and would leave neighbours within one level of each other.
    pub fn wants(&self, swap: Swap) -> bool {
        let id = swap.id();
        let nothing_too_fine = || {
            !children(id).flat_map(ChunkId::neighbours).any(|beside| self.split.contains(&beside))
        };
        let is_beyond_the_world = |mut id: ChunkId| {
            (id.level..self.coarsest).for_each(|_| id = id.parent());
            self.chunker.grid(id).is_err()
        };
        self.is_due(swap)
            && match swap {
                Swap::Root(_) => !self.exists(id) && nothing_too_fine() && !is_beyond_the_world(id),
                Swap::Merge(_) => {
                    children(id).all(|child| self.shown.contains(&child)) && nothing_too_fine()
                }
                Swap::Split(_) => {
                    let is_ready = |beside| {
                        id.level == self.coarsest
                            || self.exists(beside)
                            || is_beyond_the_world(beside)
                    };
                    self.shown.contains(&id) && id.neighbours().into_iter().all(is_ready)
                }
            }
    }

    /// The nearest swap that is wanted and fits the memory. It must then be finished.
    pub fn claim(&mut self) -> Option<Swap> {
        let width = self.chunker.extent(self.coarsest);
        let range = |at: f64| {
            ((at - self.view_distance) / width).floor() as i64
                ..=((at + self.view_distance) / width).floor() as i64
        };
        let roots = range(self.camera[2]).flat_map(|z| range(self.camera[0]).map(move |x| (x, z)));
        let roots = roots.map(|(x, z)| Swap::Root(ChunkId::new(x, z, self.coarsest)));
        let others = self
            .shown
            .iter()
            .map(|&id| Swap::Split(id))
            .chain(self.split.iter().map(|&id| Swap::Merge(id)));
        // Room is left for a merge, which takes memory before it gives any back.
        let reserve = |swap| {
            if let Swap::Merge(_) = swap {
                0
            } else {
                self.levels.iter().map(|level| level.1).max().unwrap_or(0)
            }
        };
        let possible = roots.chain(others).filter(|&swap| {
            self.wants(swap)
                && !self.claimed.contains(&swap)
                && self.bytes(swap.added()) + reserve(swap) <= self.free
        });
        let swap = possible
            .min_by(|a, b| self.distance(a.id(), 0.0).total_cmp(&self.distance(b.id(), 0.0)))?;
        self.free -= self.bytes(swap.added());
        self.claimed.insert(swap);
        Some(swap)
    }

    /// Ends a claim. If the swap is still wanted it is made, and this gives the chunks to remove.
    pub fn finish(&mut self, swap: Swap) -> Option<Vec<ChunkId>> {
        self.claimed.remove(&swap);
        if !self.wants(swap) {
            self.free += self.bytes(swap.added());
            return None;
        }
        let mut removed = Vec::new();
        self.uproot(swap.id(), &mut removed);
        if let Swap::Split(id) = swap {
            self.split.insert(id);
        }
        self.shown.extend(swap.added());
        Some(removed)
    }

    /// Removes the trees that are out of view, and gives their chunks.
    pub fn drop_distant(&mut self) -> Vec<ChunkId> {
        let is_distant = |id: &&ChunkId| {
            id.level == self.coarsest && self.distance(**id, 0.0) > self.view_distance * HYSTERESIS
        };
        let roots: Vec<_> =
            self.shown.iter().chain(&self.split).filter(is_distant).copied().collect();
        let mut removed = Vec::new();
        roots.into_iter().for_each(|root| self.uproot(root, &mut removed));
        removed
    }

    fn uproot(&mut self, id: ChunkId, removed: &mut Vec<ChunkId>) {
        if self.shown.remove(&id) {
            self.free += self.bytes([id]);
            removed.push(id);
        } else if self.split.remove(&id) {
            children(id).for_each(|child| self.uproot(child, removed));
        }
    }
}
