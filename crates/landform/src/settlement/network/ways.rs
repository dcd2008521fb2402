//! The graph of all roads, and where it is cut into pieces.

use super::Link;
use super::lattice::{Lattice, Node, direction, neighbour, opposite};
use super::legs::{Leg, Router};
use crate::settlement::memo::{Kept, Memo, Stage};
use crate::settlement::sites::Candidate;
use foldhash::{HashMap, HashMapExt};
use landform_core::base::Threads;
use landform_core::tiles::Address;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The nodes along the side of a block of the graph.
const BLOCK: i64 = 8;
/// A leg asks for a joint at every so many nodes, but gets none within `CLEAR` nodes of a junction.
const PIECE_NODES: u64 = 5;
const CLEAR: usize = 2;
/// The bits of an order that count the nodes of a leg.
const NODE_BITS: u32 = 20;

/// A leg at one of its nodes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Visit {
    node: Node,
    pub link: Link,
    /// It rises along the link, and by one from node to node of a leg.
    pub order: u64,
    /// The direction back along the leg, and on along it.
    pub ways: [Option<u8>; 2],
    /// The site that the link starts or ends at here.
    pub site: Option<Candidate>,
}

/// The visits of one network.
#[derive(Debug)]
pub(super) struct Ways {
    pub legs: Arc<Memo<Router>>,
    pub lattice: Lattice,
}

impl Stage for Ways {
    type Item = Visit;

    fn make(&self, address: Address) -> Vec<Visit> {
        let block = address.index();
        let area =
            [0, BLOCK - 1].map(|by| self.lattice.position(block.map(|index| index * BLOCK + by)));
        let mut visits = Vec::new();
        for Leg { link, path, nodes } in self.legs.near(area, &Threads::Caller) {
            for (index, &node) in nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| node.map(|at| at.div_euclid(BLOCK)) == block)
            {
                let ways = [index.checked_sub(1), Some(index + 1)]
                    .map(|other| direction(node, *nodes.get(other?)?));
                let end = (0..2).find(|&side| {
                    ways[side].is_none() && self.legs.ends_at_site(&link, path, side)
                });
                let order = u64::from(path) << NODE_BITS | index as u64;
                visits.push(Visit {
                    node,
                    link: link.id,
                    order,
                    ways,
                    site: end.map(|side| link.ends[side]),
                });
            }
        }
        visits.sort_by_key(|visit| (visit.node, visit.link, visit.order));
        visits
    }
}

/// The ways of some networks together.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub lattice: Lattice,
    pub layers: Vec<Arc<Memo<Ways>>>,
}

/// Reads a graph, and holds the blocks that it has read.
pub(super) struct GraphView<'a> {
    graph: &'a Graph,
    blocks: HashMap<Node, Vec<Arc<Kept<Ways>>>>,
}

impl Graph {
    pub fn view(&self) -> GraphView<'_> {
        GraphView { graph: self, blocks: HashMap::new() }
    }
}

impl GraphView<'_> {
    pub fn visits(&mut self, node: Node) -> impl Iterator<Item = &Visit> {
        let block = node.map(|at| at.div_euclid(BLOCK));
        let layers = self
            .blocks
            .entry(block)
            .or_insert_with(|| self.graph.layers.iter().map(|ways| ways.square(block)).collect());
        layers.iter().flat_map(move |all| {
            all[all.partition_point(|visit| visit.node < node)..]
                .iter()
                .take_while(move |visit| visit.node == node)
        })
    }

    /// The sites whose nodes are up to `reach` cells east, west, north or south of one.
    pub fn sites_near(&mut self, [x, z]: Node, reach: i64) -> Vec<(Node, Candidate)> {
        let around = (-reach..=reach)
            .flat_map(|south| (-reach..=reach).map(move |east| [x + east, z + south]));
        around
            .filter_map(|node| Some((node, self.visits(node).find_map(|visit| visit.site)?)))
            .collect()
    }

    /// A bit for each direction in which a road leaves a node.
    pub fn edges(&mut self, node: Node) -> u8 {
        self.visits(node)
            .flat_map(|visit| visit.ways)
            .flatten()
            .fold(0, |edges, way| edges | 1 << (way % 8))
    }

    pub fn ways(&mut self, node: Node) -> impl Iterator<Item = u8> + use<> {
        let edges = self.edges(node);
        (0..8).filter(move |direction| edges >> direction & 1 == 1)
    }

    /// Whether the legs that pass a node are not the same on both sides of it.
    pub fn is_junction(&mut self, node: Node) -> bool {
        self.edges(node).count_ones() != 2
            || self.visits(node).any(|visit| visit.ways.contains(&None))
    }

    /// The nodes from one in some direction, up to the first for which `is_last` holds or the `most`th, each with the
    /// direction that led to it.
    fn walk(
        &mut self,
        (mut node, mut way): (Node, u8),
        most: usize,
        is_last: fn(&mut Self, Node) -> bool,
    ) -> Vec<(Node, u8)> {
        let mut nodes = Vec::new();
        loop {
            node = neighbour(node, way);
            nodes.push((node, way));
            let on = self.ways(node).find(|&on| on != opposite(way));
            match on.filter(|_| nodes.len() < most && !is_last(self, node)) {
                Some(on) => way = on,
                None => return nodes,
            }
        }
    }

    /// Whether pieces end at a node that has a road.
    pub fn is_joint(&mut self, node: Node) -> bool {
        if self.is_junction(node) {
            return true;
        }
        // Between two junctions, the first visit is always that of the same leg.
        let is_asked = self
            .visits(node)
            .next()
            .is_some_and(|visit| (visit.order % (1 << NODE_BITS)).is_multiple_of(PIECE_NODES));
        is_asked
            && self.ways(node).all(|way| {
                self.walk((node, way), CLEAR, Self::is_junction)
                    .into_iter()
                    .all(|(near, _)| !self.is_junction(near))
            })
    }

    /// The nodes after one in some direction up to the next joint, each with the direction that led to it.
    pub fn way_to_joint(&mut self, start: (Node, u8)) -> Vec<(Node, u8)> {
        self.walk(start, 2 * (PIECE_NODES as usize + CLEAR), Self::is_joint)
    }
}
