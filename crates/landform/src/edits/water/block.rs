//! The edited land and its natural water, on the lattice of nodes.

use super::{BLOCKS, DRY, Index, NODE_TICKS, Pools};
use foldhash::{HashMap, HashMapExt};
use landform_core::program::{Sampler, SamplerExt};
use landform_core::tiles::{Samples, Tile};
use std::sync::Arc;

/// Nodes along a side of a block.
pub(super) const BLOCK: i64 = 16;
/// Ground counts as dug from this many metres down, which is more than a merge's ripples.
const MIN_DUG: f32 = 0.02;

/// What is known of one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub ground: f32,
    /// The ground without the edits that move water.
    pub brim: f32,
    /// The level of the natural water, also where an edit has buried it.
    pub level: f32,
    is_river: bool,
    /// Any water here is drained, and feeds no canal.
    pub is_drained: bool,
}

impl Node {
    pub fn is_wet(self) -> bool {
        self.level > self.ground
    }

    pub fn is_dug(self) -> bool {
        self.ground < self.brim - MIN_DUG
    }

    pub fn is_river(self) -> bool {
        self.is_river && self.is_wet()
    }

    /// Whether an edit has lifted a river's bed out of its water.
    pub fn is_dam(self) -> bool {
        self.is_river && self.level > self.brim && !self.is_wet()
    }

    /// The height of the ground, or of the water on it.
    pub fn surface(self) -> f32 {
        libm::fmaxf(self.ground, self.level)
    }
}

#[derive(Debug)]
pub(super) struct Block {
    /// Row by row.
    nodes: Vec<Node>,
    pub has_water: bool,
    /// Whether dug ground touches each side, in the order of [`beside`].
    pub is_open: [bool; 4],
    /// Whether it has dug ground that is not under natural water.
    pub can_fill: bool,
    pub has_dam: bool,
}

impl Block {
    /// `land` gives the ground, the brim, the natural water's level, the level of any lake, and the weight of drains.
    pub fn new(land: &Sampler, index: Index) -> Self {
        let [xs, zs] =
            index.map(|at| Vec::from_iter((0..BLOCK).map(|by| (at * BLOCK + by) * NODE_TICKS)));
        let [grounds, brims, levels, lakes, drains] = land.planes_at_ticks(&xs, &zs);
        let node = |at: usize| Node {
            ground: grounds[at],
            brim: brims[at],
            level: levels[at],
            is_river: levels[at] > lakes[at],
            is_drained: drains[at] > 0.5,
        };
        let nodes: Vec<_> = (0..grounds.len()).map(node).collect();
        let has = |is: fn(Node) -> bool| nodes.iter().copied().any(is);
        let last = BLOCK as usize - 1;
        let is_open = |(first, step): (usize, usize)| {
            (0..=last).any(|along| nodes[first + along * step].is_dug())
        };
        Self {
            has_water: has(Node::is_wet),
            is_open: [(0, last + 1), (last, last + 1), (0, 1), (last * (last + 1), 1)].map(is_open),
            can_fill: has(|node| node.is_dug() && !node.is_wet()),
            has_dam: has(Node::is_dam),
            nodes,
        }
    }

    /// Each node of the block at `index`, with its column and row.
    pub fn nodes(&self, [column, row]: Index) -> impl Iterator<Item = (Index, Node)> {
        let place = move |at: i64| [column * BLOCK + at % BLOCK, row * BLOCK + at / BLOCK];
        (0..).map(place).zip(self.nodes.iter().copied())
    }
}

impl Samples for Block {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl Tile for Block {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.nodes[..])
    }

    /// No job names a block, so none leaves the process.
    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

/// Reads nodes anywhere, and holds their blocks.
pub(super) struct Survey<'a> {
    pools: &'a Pools,
    blocks: HashMap<Index, Option<Arc<Block>>>,
}

impl<'a> Survey<'a> {
    pub fn new(pools: &'a Pools) -> Self {
        Self { pools, blocks: HashMap::new() }
    }

    pub fn block(&mut self, index: Index) -> Option<&Arc<Block>> {
        self.blocks.entry(index).or_insert_with(|| self.pools.get(BLOCKS, index)).as_ref()
    }

    pub fn node(&mut self, at: Index) -> Node {
        let [column, row] = at.map(|at| at.rem_euclid(BLOCK));
        let unknown =
            Node { ground: 0.0, brim: 0.0, level: DRY, is_river: false, is_drained: false };
        let block = self.block(block_of(at));
        block.map_or(unknown, |block| block.nodes[(row * BLOCK + column) as usize])
    }
}

pub(super) fn block_of(node: Index) -> Index {
    node.map(|at| at.div_euclid(BLOCK))
}

/// The four nearest to a node, or to a block.
pub(super) fn beside([column, row]: Index) -> [Index; 4] {
    [[column - 1, row], [column + 1, row], [column, row - 1], [column, row + 1]]
}
