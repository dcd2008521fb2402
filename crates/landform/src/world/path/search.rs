//! One A* search over a [`Field`], which visits a node at a time.

use super::field::{Field, Node};
use super::{Barrier, NoPath};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The moves in one quadrant, each with the other nodes that it passes, which must be walkable too.
/// Quarter turns give the other three quadrants.
const MOVES: [(Node, &[Node]); 4] = [
    ([1, 0], &[]),
    ([1, 1], &[[1, 0], [0, 1]]),
    ([2, 1], &[[1, 0], [1, 1]]),
    ([1, 2], &[[0, 1], [1, 1]]),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Visited,
    Arrived,
    Exhausted,
}

pub(super) struct Search {
    start: Option<Node>,
    goal: Node,
    /// The estimate and the cost of each node that waits. Positive floats sort in the same order as their bits.
    frontier: BinaryHeap<Reverse<(u64, Node)>>,
    /// The estimate of the latest node, and that of the goal once it is reached.
    horizon: f64,
    arrival: Option<f64>,
    nearest: Node,
    has_met_limits: bool,
}

impl Search {
    pub fn new(start: Node, goal: Node) -> Self {
        Self {
            start: Some(start),
            goal,
            frontier: BinaryHeap::new(),
            horizon: 0.0,
            arrival: None,
            nearest: start,
            has_met_limits: false,
        }
    }

    pub fn is_new(&self) -> bool {
        self.start.is_some()
    }

    pub fn horizon(&self) -> f64 {
        self.horizon
    }

    /// Whether every node has been visited whose estimate is within some multiple of the goal's cost.
    pub fn has_passed(&self, breadth: f64) -> bool {
        self.arrival.is_some_and(|cost| self.horizon > breadth * cost)
    }

    /// Visits the most promising node. `remaining` estimates the cost from a node to the goal.
    pub fn visit(&mut self, field: &mut Field, remaining: impl Fn(Node) -> f64) -> Step {
        if let Some(start) = self.start.take() {
            field.start_at(start);
            self.frontier.push(Reverse((0, start)));
        }
        let Some(Reverse((estimate, node))) = self.frontier.pop() else { return Step::Exhausted };
        let Some(current) = field.close(node) else { return Step::Visited };
        self.horizon = f64::from_bits(estimate);
        let away = |[x, z]: Node| (x - self.goal[0]).pow(2) + (z - self.goal[1]).pow(2);
        if away(node) < away(self.nearest) {
            self.nearest = node;
        }
        self.has_met_limits |= field.is_on_limit(node);
        for (quarter_turns, (offset, passed)) in
            (0..4).flat_map(|quarter_turns| MOVES.map(|own| (quarter_turns, own)))
        {
            let turned = |offset: Node| (0..quarter_turns).fold(offset, |[x, z], _| [-z, x]);
            if let Some((next, cost)) =
                field.relax((node, &current), turned(offset), passed.iter().map(|&own| turned(own)))
            {
                self.frontier.push(Reverse(((cost + remaining(next)).to_bits(), next)));
            }
        }
        if node == self.goal {
            self.arrival = Some(current.cost);
            return Step::Arrived;
        }
        Step::Visited
    }

    /// Why a search that is exhausted did not arrive.
    pub fn failure(&self, field: &mut Field) -> NoPath {
        let towards = [0, 1].map(|axis| (self.goal[axis] - self.nearest[axis]).signum());
        let barrier = field.barrier_ahead(self.nearest, towards).unwrap_or(Barrier::Steepness);
        NoPath { barrier, at: field.position(self.nearest), needs_detour: self.has_met_limits }
    }
}
