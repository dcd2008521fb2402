//! Water that a dam holds back.
//!
//! From the river beside a dam, a priority flood (Barnes, Lehman and Mulla, 2014) finds the lowest way out:
//! to lower water, or to a node that is [`REACH`] away. The pond stands just below the highest point of that
//! way, so its shore is always closed.

use super::block::{Survey, beside};
use super::{Index, Nodes, Pools, REACH};
use foldhash::{HashSet, HashSetExt};
use landform_core::tiles::{Samples, Tile};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A pond stands this many metres below its spillway.
const FREEBOARD: f32 = 0.1;
/// Water that is this many metres lower than the river at the dam is downstream of it.
const MIN_FALL: f32 = 0.05;

/// The ponds behind the dams of one block.
#[derive(Debug)]
pub(super) struct Ponds(Vec<Pond>);

#[derive(Debug)]
struct Pond {
    level: f32,
    /// A node of the river at the dam.
    seed: Index,
    /// The flooded nodes, relative to the seed, as (row, column) and sorted.
    nodes: Vec<[i16; 2]>,
}

impl Ponds {
    pub fn new(pools: &Pools, index: Index) -> Self {
        let mut survey = Survey::new(pools);
        let block = survey.block(index).cloned();
        let dams =
            block.iter().flat_map(|block| block.nodes(index)).filter(|(_, node)| node.is_dam());
        let around =
            |(at, _): (Index, _)| (0..9).map(move |by| [at[0] + by % 3 - 1, at[1] + by / 3 - 1]);
        let mut seeds: Vec<_> = dams.flat_map(around).map(|at| (at, survey.node(at))).collect();
        seeds.retain(|(_, node)| node.is_river());
        seeds.sort_by(|a, b| a.1.level.total_cmp(&b.1.level).then(a.0.cmp(&b.0)));
        let mut flooded = HashSet::new();
        let pond = |(seed, _)| Pond::new(&mut survey, seed, &mut flooded);
        Self(seeds.into_iter().filter_map(pond).collect())
    }

    pub fn seeds(&self) -> Vec<Index> {
        self.0.iter().map(|pond| pond.seed).collect()
    }

    /// Visits each flooded node in a rectangle, with its level.
    pub fn each(&self, [first, last]: Nodes, mut visit: impl FnMut(Index, f32)) {
        for Pond { level, seed, nodes } in &self.0 {
            let place =
                |&[row, column]: &[i16; 2]| [seed[0] + i64::from(column), seed[1] + i64::from(row)];
            let start = nodes.partition_point(|node| place(node)[1] < first[1]);
            let rows = nodes[start..].iter().map(place).take_while(|at| at[1] <= last[1]);
            rows.filter(|at| (first[0]..=last[0]).contains(&at[0]))
                .for_each(|at| visit(at, *level));
        }
    }
}

impl Pond {
    /// The pond at a seed, if there is one. `searched` has the nodes that lower seeds have reached without
    /// rising, which would find the same.
    fn new(survey: &mut Survey<'_>, seed: Index, searched: &mut HashSet<Index>) -> Option<Self> {
        (!searched.contains(&seed)).then_some(())?;
        let river = survey.node(seed).level;
        let mut frontier = BinaryHeap::from([Reverse((sortable(river), seed))]);
        let mut seen = HashSet::from_iter([seed]);
        // Each node, with the highest point on the way to it.
        let mut reached = Vec::new();
        let mut spill = river;
        while let Some(Reverse((_, at))) = frontier.pop() {
            let node = survey.node(at);
            spill = libm::fmaxf(spill, node.surface());
            let is_far = (0..2).any(|axis| (at[axis] - seed[axis]).abs() >= REACH);
            if is_far || node.is_wet() && node.level < river - MIN_FALL {
                break;
            }
            reached.push((at, spill));
            for next in beside(at).into_iter().filter(|&next| seen.insert(next)) {
                frontier.push(Reverse((sortable(survey.node(next).surface()), next)));
            }
        }
        let level = spill - FREEBOARD;
        let is_pond = level > river + MIN_FALL;
        reached.retain(|&(_, highest)| highest < level || !is_pond);
        searched.extend(reached.iter().map(|(at, _)| at));
        let offset = |(at, _): (Index, f32)| [1, 0].map(|axis| (at[axis] - seed[axis]) as i16);
        let mut nodes: Vec<_> = reached.into_iter().map(offset).collect();
        nodes.sort_unstable();
        is_pond.then_some(Self { level, seed, nodes })
    }
}

/// An integer that sorts as the float does.
fn sortable(height: f32) -> i32 {
    let bits = height.to_bits().cast_signed();
    bits ^ (bits >> 31 & i32::MAX)
}

impl Samples for Ponds {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl Tile for Ponds {
    fn bytes(&self) -> usize {
        let pond = |pond: &Pond| size_of::<Pond>() + size_of_val(&pond.nodes[..]);
        size_of::<Self>() + self.0.iter().map(pond).sum::<usize>()
    }

    /// No job names a block's ponds, so they never leave the process.
    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}
