//! The lattice that roads are routed on: squares with one diagonal each, so that no two edges cross.

use crate::shapes::Point;

/// A node, in cells east and south of the origin.
pub(super) type Node = [i64; 2];

/// The step to the neighbour in each direction. Those four apart are opposite.
pub(super) const STEPS: [Node; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// The cells between two sites that a network is made for, and the limits of a cell in metres.
const CELLS_PER_SPACING: f64 = 24.0;
const CELL_RANGE: [f64; 2] = [64.0, 144.0];
/// Each coarser lattice has cells this many times as wide.
pub(super) const COARSENING: i64 = 4;
/// A link is routed whole on the finest lattice on which it is at most this many cells long.
const MAX_CELLS: f64 = 56.0;
/// A link is at most this many times as long as its network's spacing.
pub(super) const LONGEST: f64 = 2.0;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Lattice {
    pub(super) cell: f64,
    /// The number of lattices that the longest links need, this one included.
    depth: usize,
}

impl Lattice {
    /// The lattice for networks whose sites have these spacings.
    pub fn new(spacings: &[f64]) -> Self {
        let [least, most] =
            [libm::fmin, libm::fmax].map(|pick| spacings.iter().copied().fold(spacings[0], pick));
        let cell = (least / CELLS_PER_SPACING).clamp(CELL_RANGE[0], CELL_RANGE[1]).round();
        Self { cell, depth: Self { cell, depth: 0 }.top_for(LONGEST * most) + 1 }
    }

    /// The cell of this lattice and of each coarser one.
    pub fn cells(&self) -> Vec<f64> {
        (0..self.depth).map(|level| self.coarser(level).cell).collect()
    }

    pub(super) fn coarser(&self, levels: usize) -> Self {
        Self {
            cell: self.cell * COARSENING.pow(levels as u32) as f64,
            depth: self.depth.saturating_sub(levels),
        }
    }

    /// How many levels coarser a link of some length is routed first.
    pub(super) fn top_for(&self, length: f64) -> usize {
        (0..)
            .find(|&level| length <= MAX_CELLS * self.coarser(level).cell)
            .expect("a length is finite")
    }

    pub(super) fn position(&self, node: Node) -> Point {
        node.map(|at| at as f64 * self.cell)
    }

    pub(super) fn nearest(&self, at: Point) -> Node {
        at.map(|part| (part / self.cell).round() as i64)
    }
}

/// The directions in which a node has an edge.
pub(super) fn directions([x, z]: Node) -> impl Iterator<Item = u8> {
    (0..8).step_by(if (x + z) & 1 == 0 { 1 } else { 2 })
}

pub(super) fn neighbour([x, z]: Node, direction: u8) -> Node {
    let [east, south] = STEPS[usize::from(direction % 8)];
    [x + east, z + south]
}

pub(super) fn opposite(direction: u8) -> u8 {
    (direction + 4) % 8
}

/// The direction from a node to its neighbour.
pub(super) fn direction(from: Node, to: Node) -> Option<u8> {
    (0..8).find(|&direction| neighbour(from, direction) == to)
}
