//! Water that runs from a shore into dug ground.
//!
//! All fronts advance together by one node in each step, so a node takes the level of the nearest water,
//! and depends only on the nodes that are at most [`REACH`] steps away. The level never tops the ground as
//! it was before the digging, so a canal down a hill is a stream.

use super::block::{BLOCK, Node, Survey, beside, block_of};
use super::{HALO, Index, MARGIN, Nodes, Pools, REACH, Traits, grown, overlaps, square, squares};
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

/// The thickness of the bank that ends a canal, in nodes.
const BANK_NODES: i64 = 2;
/// That bank stands this many metres above the water, if the canal is deep enough.
const FREEBOARD: f32 = 0.3;

/// The water at a node.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Water {
    pub level: f32,
    /// It is level with a lake or the sea. Otherwise it counts as a river.
    pub is_standing: bool,
}

/// The water in and beside dug ground.
#[derive(Default)]
pub(super) struct Canals {
    pub waters: HashMap<Index, Water>,
    /// The height of the banks where the water ends.
    pub banks: HashMap<Index, f32>,
}

impl Canals {
    /// The canals, which are complete only at `nodes`.
    pub fn new(pools: &Pools, survey: &mut Survey<'_>, nodes: Nodes) -> Self {
        let blocks = connected_blocks(pools, survey, nodes);
        let mut canals = Self::default();
        if !blocks.iter().any(|&index| survey.block(index).is_some_and(|block| block.can_fill)) {
            return canals;
        }
        let mut front = HashMap::new();
        for &index in &blocks {
            let wet = survey.block(index).filter(|block| block.has_water);
            let is_shore = |&(at, node): &(Index, Node)| node.is_wet() && is_edited(pools, [at; 2]);
            for (at, node) in wet.iter().flat_map(|block| block.nodes(index)).filter(is_shore) {
                let water = Water { level: node.level, is_standing: !node.is_river() };
                canals.waters.insert(at, water);
                front.extend((!node.is_drained).then_some((at, water)));
            }
        }
        for step in 1..=REACH + BANK_NODES {
            let mut next = HashMap::new();
            for (from, water) in front {
                let is_open = |at: &Index| {
                    !canals.waters.contains_key(at)
                        && !canals.banks.contains_key(at)
                        && blocks.contains(&block_of(*at))
                };
                for at in beside(from).into_iter().filter(is_open) {
                    let node = survey.node(at);
                    let level = libm::fminf(water.level, node.brim);
                    let own =
                        Water { level, is_standing: water.is_standing && level == water.level };
                    if node.is_dug() && level > node.ground {
                        let highest = next.entry(at).or_insert(own);
                        *highest = if own > *highest { own } else { *highest };
                    }
                }
            }
            if step <= REACH {
                canals.waters.extend(&next);
            } else {
                let crest = |(&at, water): (&Index, &Water)| {
                    (at, libm::fminf(water.level + FREEBOARD, survey.node(at).brim))
                };
                canals.banks.extend(next.iter().map(crest));
            }
            front = next;
        }
        canals
    }
}

/// Whether an edit that moves water is on or beside some nodes.
fn is_edited(pools: &Pools, nodes: Nodes) -> bool {
    pools.has_edit(Traits::MOVING, nodes, 2)
}

/// The blocks beside an edit that hold some nodes, or that dug ground within reach can join to those.
fn connected_blocks(pools: &Pools, survey: &mut Survey<'_>, nodes: Nodes) -> HashSet<Index> {
    let is_edited = |nodes| is_edited(pools, nodes);
    let mut pending = squares(nodes, BLOCK, usize::MAX, is_edited).unwrap_or_default();
    let mut seen = HashSet::from_iter(pending.iter().copied());
    let mut found = HashSet::new();
    while let Some(index) = pending.pop() {
        found.insert(index);
        let is_open = survey.block(index).map_or([false; 4], |block| block.is_open);
        let is_new = |&other: &Index| {
            let own = square(other, BLOCK);
            overlaps(own, grown(nodes, HALO - MARGIN)) && seen.insert(other) && is_edited(own)
        };
        let open = (0..4).filter(|&side| is_open[side]).map(|side| beside(index)[side]);
        pending.extend(open.filter(is_new));
    }
    found
}
