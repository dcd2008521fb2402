//! Tracing the shores of lakes on a grid of samples.

use super::{Point, corners, distance, minus, plus};
use landform_core::stencil::SIDES;
use landform_core::water::{Lake, LakeExt, rim_of};
use std::collections::{BTreeMap, BTreeSet};

/// Nodes along the longer side of the grid.
const GRID_NODES: f64 = 160.0;
/// Bisection steps in the search for the waterline within a cell.
const BISECTIONS: u32 = 10;

type Node = [i64; 2];

/// Samples some positions. A value is negative in the water, and least where that is deepest.
pub(super) type Sounder<'a> = &'a dyn Fn(&[Point]) -> Vec<f32>;

/// The wet nodes of a grid over a rectangle.
pub(super) struct WetNodes<'a> {
    corner: Point,
    cell: f64,
    /// Each wet node, with its sounding.
    nodes: BTreeMap<Node, f32>,
    sounder: Sounder<'a>,
}

impl<'a> WetNodes<'a> {
    pub fn new([from, to]: [Point; 2], sounder: Sounder<'a>) -> Self {
        let [width, depth] = minus(to, from);
        let cell = libm::fmax(width, depth) / GRID_NODES;
        let [columns, rows] = [width, depth].map(|side| (side / cell) as i64);
        let all = (0..=columns).flat_map(|column| (0..=rows).map(move |row| [column, row]));
        let mut grid = Self { corner: from, cell, nodes: BTreeMap::new(), sounder };
        let places: Vec<_> = all.clone().map(|node| grid.position(node)).collect();
        grid.nodes = all.zip(sounder(&places)).filter(|&(_, sounding)| sounding < 0.0).collect();
        grid
    }

    /// The position of each wet node.
    pub fn positions(&self) -> Vec<Point> {
        self.nodes.keys().map(|&node| self.position(node)).collect()
    }

    fn position(&self, node: Node) -> Point {
        plus(self.corner, node.map(|at| at as f64), self.cell)
    }

    /// One terminal lake for each connected body of water.
    pub fn lakes(&self, level: f32) -> Vec<Lake> {
        components(self.nodes.keys().copied())
            .iter()
            .map(|nodes| self.describe(nodes, level))
            .collect()
    }

    /// Polygons that enclose all of the water, a cell or two outside its shore.
    pub fn envelopes(&self) -> Vec<Vec<Point>> {
        let grown = self.nodes.keys().flat_map(|&node| around(node).chain([node]));
        let envelope = |nodes: BTreeSet<Node>| {
            let rim: Vec<_> = rim_of(&nodes).iter().map(|&[_, dry]| self.position(dry)).collect();
            // A mean of neighbours takes the grid's stairs out of the outline.
            let mean = |first: usize| {
                (first..first + 4).fold([0.0; 2], |sum, at| plus(sum, rim[at % rim.len()], 0.25))
            };
            (0..rim.len()).step_by(2).map(mean).collect()
        };
        components(grown).into_iter().map(envelope).collect()
    }

    /// Traces the shore of one connected set of wet nodes, and measures its lake.
    fn describe(&self, nodes: &BTreeSet<Node>, level: f32) -> Lake {
        let mut pairs: Vec<_> =
            rim_of(nodes).into_iter().map(|pair| pair.map(|node| self.position(node))).collect();
        for _ in 0..BISECTIONS {
            let middles: Vec<_> =
                pairs.iter().map(|&[wet, dry]| plus(wet, minus(dry, wet), 0.5)).collect();
            for ((pair, &middle), sounding) in
                pairs.iter_mut().zip(&middles).zip((self.sounder)(&middles))
            {
                pair[usize::from(sounding >= 0.0)] = middle;
            }
        }
        let outline: Vec<_> = pairs.into_iter().map(|[wet, _]| wet).collect();
        let soundings = nodes.iter().map(|node| (self.nodes[node], self.position(*node)));
        let (_, deepest) = soundings.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a lake has a node");
        let swept = |pair: &[Point]| {
            let [a, b] = [pair[0], pair[1]].map(|at| minus(at, outline[0]));
            (a[0] * b[1] - a[1] * b[0]) / 2.0
        };
        let nearest =
            |a: &Point, b: &Point| distance(*a, deepest).total_cmp(&distance(*b, deepest));
        let area = outline.windows(2).map(swept).sum();
        let outlet = outline.iter().copied().min_by(nearest).expect("a lake has a shore");
        let margin = distance(self.position([0, 0]), self.position([1, 0]));
        let mut lake =
            Lake::new(level, area, deepest, outlet, corners(outline.iter().copied(), margin));
        lake.is_terminal = true;
        lake.outline = outline;
        lake
    }
}

/// The eight neighbours of a node.
fn around(node: Node) -> impl Iterator<Item = Node> {
    SIDES.into_iter().map(move |side| [0, 1].map(|axis| node[axis] + i64::from(side[axis])))
}

/// Splits nodes into their connected components. A node can repeat, and can lie just off the grid.
fn components(nodes: impl Iterator<Item = Node>) -> Vec<BTreeSet<Node>> {
    /// Room for the nodes off the grid, and for their neighbours.
    const BORDER: i64 = 2;
    const SIDE: i64 = GRID_NODES as i64 + 1 + 2 * BORDER;
    let slot = |[column, row]: Node| ((column + BORDER) * SIDE + row + BORDER) as usize;
    let mut is_left = vec![false; (SIDE * SIDE) as usize];
    nodes.for_each(|node| is_left[slot(node)] = true);
    let mut components = Vec::new();
    for first in (0..SIDE * SIDE).map(|index| [index / SIDE - BORDER, index % SIDE - BORDER]) {
        let mut take = |node: &Node| std::mem::take(&mut is_left[slot(*node)]);
        let mut component = Vec::from_iter(Some(first).filter(&mut take));
        let mut done = 0;
        while let Some(&node) = component.get(done) {
            component.extend(around(node).filter(&mut take));
            done += 1;
        }
        if !component.is_empty() {
            component.sort_unstable_by_key(|&node| slot(node));
            components.push(component.into_iter().collect());
        }
    }
    components
}
