//! The road search's heuristic: the cost from each position to the goal, for a road with no limit
//! on how tightly it turns.
//!
//! A road that climbs keeps the hill on one side, and changes that side only in a hairpin. So for a
//! road that avoids hairpins, each node has a cost for either side, and changing sides is dear.

use super::RoadSpec;
use super::profile::sort_key;
use super::search::{BRIDGE_COST, slope_cost};
use crate::shapes::course::{Ground, GroundSample};
use crate::shapes::{Point, distance, minus, plus};
use landform_core::stencil::Plane;
use landform_core::stencil::scalar::ramp;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Maximum number of nodes along a side of the grid.
const MAX_SIDE_NODES: f64 = 220.0;
const SMOOTHING_PASSES: usize = 2;
/// The cells over which the smoothed ground is drawn to the height of the goal.
const APPROACH_CELLS: f32 = 6.0;
/// Half of the moves to a node's neighbours and to the nodes a knight's move away. The rest are
/// their opposites.
const MOVES: [[i32; 2]; 8] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [-1, 2], [-1, 1], [-2, 1]];
/// A traverse has the moves of up to this many cells along each axis, since it must follow the
/// contours closely.
const MAX_TRAVERSE_MOVE: i32 = 4;
/// On a traverse, climbing faster than the grade costs this many times the road that it saves.
const OVERCLIMB_COST: f64 = 4.0;
/// The cost of a metre of traverse that misses the ground by the road's `cut`.
const UNEVEN_COST: f64 = 8.0;
/// Changing sides is free on ground this many times as steep as the road, and a hairpin from this.
const HAIRPIN_SLOPES: [f32; 2] = [0.7, 1.5];

/// The hill that a road climbs is the ground without what is narrower than this fraction of its
/// `traverse`. Otherwise every knoll would offer a free hairpin.
const HILL_WIDTH: f64 = 0.15;
const MAX_HILL_PASSES: usize = 200;

/// The side of the road on which the ground rises. A road that does not avoid hairpins is always
/// `Left`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Left,
    Right,
}

/// The hill at a node, for a road that avoids hairpins.
#[derive(Clone, Copy)]
struct Hillside {
    gradient: Point,
    hairpin_cost: f64,
}

impl Hillside {
    fn side(self, [x, z]: Point) -> Side {
        if x * self.gradient[1] - z * self.gradient[0] > 0.0 { Side::Right } else { Side::Left }
    }
}

/// The nodes and sides that wait to be expanded, the cheapest first.
type Queue = BinaryHeap<Reverse<(i64, usize, Side)>>;

pub(super) struct Heuristic {
    corner: Point,
    cell: f64,
    size: [usize; 2],
    /// The cost from each node to the goal, for each [`Side`]. Infinite where water is in the way.
    costs: Vec<[f64; 2]>,
    /// The hill at each node, and the gradient of `heights` there. Both are empty unless the road
    /// avoids hairpins.
    hillsides: Vec<Hillside>,
    gradients: Vec<Point>,
    /// The ground's heights, smoothed to remove the bumps that a road cuts through.
    heights: Vec<f32>,
}

impl Heuristic {
    /// Dijkstra's search from the goal, on a grid whose cells are no finer than `step`.
    pub fn new(
        spec: &RoadSpec,
        ground: &Ground,
        [from, to]: [Point; 2],
        goal: Point,
        step: f64,
        grade: f64,
    ) -> Self {
        let extent = minus(to, from);
        let cell = libm::fmax(libm::fmax(extent[0], extent[1]) / MAX_SIDE_NODES, step);
        let size = extent.map(|side| (side / cell) as usize + 2);
        let samples = ground.on_grid(from, cell, size);
        let goal_height = ground.at(&[goal])[0].surface;
        let smooth =
            Plane::from_fn(size, |_, node| samples[node].surface).blurred(SMOOTHING_PASSES);
        // The smoothed ground must meet the goal's true height, even on a crest.
        let [column, row] = minus(goal, from).map(|part| (part / cell) as f32);
        let missing = goal_height - smooth.cubic([column, row], 0.0);
        let heights = Plane::from_fn(size, |[x, z], node| {
            smooth[node]
                + missing
                    * ramp(
                        [APPROACH_CELLS, 0.0],
                        ((x - column) * (x - column) + (z - row) * (z - row)).sqrt(),
                    )
        })
        .values;
        let costs = vec![[f64::INFINITY; 2]; samples.len()];
        let mut heuristic =
            Self { corner: from, cell, size, costs, hillsides: vec![], gradients: vec![], heights };
        let is_spanned = heuristic.within_bridge_of_land(&samples, spec.bridge);
        let costs_per_metre: Vec<_> = (0..samples.len())
            .map(|node| cost_per_metre(&samples, size, node, cell, is_spanned[node]))
            .collect();
        if spec.traverse > 0.0 {
            // Each pass adds half a cell² of variance.
            let width = HILL_WIDTH * spec.traverse / cell;
            let hill = smooth.blurred(((2.0 * width * width) as usize).min(MAX_HILL_PASSES));
            let hillside = |node| {
                let gradient = heuristic.gradient(&hill.values, node);
                let steepness = ramp(HAIRPIN_SLOPES, (distance(gradient, [0.0; 2]) / grade) as f32);
                Hillside { gradient, hairpin_cost: spec.traverse * f64::from(steepness) }
            };
            heuristic.hillsides = (0..samples.len()).map(hillside).collect();
            let gradient = |node| heuristic.gradient(&heuristic.heights, node);
            heuristic.gradients = (0..samples.len()).map(gradient).collect();
        }
        let mut queue = Queue::new();
        let sides = &[Side::Left, Side::Right][..if spec.traverse > 0.0 { 2 } else { 1 }];
        for (node, _) in heuristic.around(goal).into_iter().flatten() {
            let climb = f64::from(heuristic.heights[node] - goal_height).abs();
            for &side in sides {
                heuristic.offer(&mut queue, node, side, libm::fmax(cell / 2.0, climb / grade));
            }
        }
        let moves = if spec.traverse > 0.0 { traverse_moves() } else { MOVES.into() };
        let moves: Vec<_> = moves.into_iter().flat_map(|[x, z]| [[x, z], [-x, -z]]).collect();
        while let Some(Reverse((key, node, side))) = queue.pop() {
            let known = heuristic.costs[node][side as usize];
            if key != sort_key(known) {
                continue;
            }
            let hillside = heuristic.hillsides.get(node).copied();
            if let Some(hillside) = hillside {
                let other = if side == Side::Left { Side::Right } else { Side::Left };
                heuristic.offer(&mut queue, node, other, known + hillside.hairpin_cost);
            }
            for &[x, z] in &moves {
                // The search runs backwards, so the road makes the opposite move.
                if hillside.is_some_and(|own| own.side([-x, -z].map(f64::from)) != side) {
                    continue;
                }
                let Some(next) = heuristic.neighbour(node, [x, z]) else { continue };
                if heuristic.costs[next][side as usize] <= known {
                    continue;
                }
                let cost = match hillside {
                    Some(_) => {
                        heuristic.traverse_cost(node, [x, z], &costs_per_metre, grade, spec.cut)
                    }
                    None => heuristic.zigzag_cost(node, [x, z], &costs_per_metre, grade),
                };
                heuristic.offer(&mut queue, next, side, known + cost);
            }
        }
        heuristic
    }

    /// Lowers the cost of a node and side, unless it is as low already.
    fn offer(&mut self, queue: &mut Queue, node: usize, side: Side, cost: f64) {
        if cost < self.costs[node][side as usize] {
            self.costs[node][side as usize] = cost;
            queue.push(Reverse((sort_key(cost), node, side)));
        }
    }

    /// The node that a move within the grid leads to.
    fn moved(&self, node: usize, [x, z]: [i32; 2]) -> usize {
        node.wrapping_add_signed(z as isize * self.size[0] as isize + x as isize)
    }

    /// The cost of a move for a road that can zigzag up any slope.
    fn zigzag_cost(&self, node: usize, [x, z]: [i32; 2], per_metre: &[f64], grade: f64) -> f64 {
        let next = self.moved(node, [x, z]);
        let between = if x.abs() + z.abs() > 2 { self.moved(node, [x / 2, z / 2]) } else { next };
        let climb = f64::from(self.heights[next] - self.heights[node]).abs();
        let length = libm::fmax(self.cell * f64::from(x * x + z * z).sqrt(), climb / grade);
        length * per_metre[next].midpoint(per_metre[between])
    }

    /// The cost of a move for a road that makes it in a straight line, at an even grade.
    fn traverse_cost(
        &self,
        node: usize,
        [x, z]: [i32; 2],
        per_metre: &[f64],
        grade: f64,
        cut: f64,
    ) -> f64 {
        let run = self.cell * f64::from(x * x + z * z).sqrt();
        let climb = f64::from(self.heights[self.moved(node, [x, z])] - self.heights[node]);
        let parts = x.abs().max(z.abs());
        let cost_at = |part: i32| {
            let by = [x, z].map(|whole| (2 * whole * part + parts).div_euclid(2 * parts));
            let passed = self.moved(node, by);
            // The nearest node lies beside the line, so its height is carried over to that.
            let share = f64::from(part) / f64::from(parts);
            let aside = minus([x, z].map(|whole| f64::from(whole) * share), by.map(f64::from));
            let [east, south] = self.gradients[passed];
            let ground = f64::from(self.heights[passed] - self.heights[node])
                + self.cell * (east * aside[0] + south * aside[1]);
            let miss = (ground - share * climb) / cut;
            per_metre[passed] + UNEVEN_COST * miss * miss
        };
        let length = run + OVERCLIMB_COST * libm::fmax(climb.abs() / grade - run, 0.0);
        length * (1..=parts).map(cost_at).sum::<f64>() / f64::from(parts)
    }

    fn gradient(&self, heights: &[f32], node: usize) -> Point {
        let height = |by| f64::from(heights[self.neighbour(node, by).unwrap_or(node)]);
        [[1, 0], [0, 1]].map(|[x, z]| (height([x, z]) - height([-x, -z])) / (2.0 * self.cell))
    }

    /// Whether each node is land, or near enough to land to lie under a bridge of some length.
    fn within_bridge_of_land(&self, samples: &[GroundSample], bridge: f64) -> Vec<bool> {
        let mut is_near: Vec<_> = samples.iter().map(|sample| sample.still_depth <= 0.0).collect();
        let mut rim: Vec<_> = (0..samples.len()).filter(|&node| is_near[node]).collect();
        for _ in 0..(bridge / 2.0 / self.cell).ceil() as usize {
            let around =
                |node| (0..9).filter_map(move |at| self.neighbour(node, [at % 3 - 1, at / 3 - 1]));
            let is_new = |&node: &usize| !std::mem::replace(&mut is_near[node], true);
            rim = rim.into_iter().flat_map(around).filter(is_new).collect();
        }
        is_near
    }

    /// The side on which the hill lies for a road with some direction, and the cost of changing to
    /// that side there.
    pub fn hillside(&self, at: Point, direction: Point) -> (Side, f64) {
        let corners = self.around(at).filter(|_| !self.hillsides.is_empty());
        let mut mean = Hillside { gradient: [0.0; 2], hairpin_cost: 0.0 };
        for (node, weight) in corners.into_iter().flatten() {
            mean.gradient = plus(mean.gradient, self.hillsides[node].gradient, weight);
            mean.hairpin_cost += weight * self.hillsides[node].hairpin_cost;
        }
        (mean.side(direction), mean.hairpin_cost)
    }

    fn neighbour(&self, node: usize, [x, z]: [i32; 2]) -> Option<usize> {
        let column = (node % self.size[0])
            .checked_add_signed(x as isize)
            .filter(|&column| column < self.size[0])?;
        let row = (node / self.size[0])
            .checked_add_signed(z as isize)
            .filter(|&row| row < self.size[1])?;
        Some(row * self.size[0] + column)
    }

    /// The corners of the cell that holds a position, and their bilinear weights.
    fn around(&self, at: Point) -> Option<[(usize, f64); 4]> {
        let [x, z] = minus(at, self.corner).map(|part| part / self.cell);
        let [column, row] = [x as usize, z as usize];
        (x >= 0.0 && z >= 0.0 && column + 1 < self.size[0] && row + 1 < self.size[1]).then(|| {
            let weight =
                |within: f64, is_far: usize| if is_far == 1 { within } else { 1.0 - within };
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, south]| {
                (
                    (row + south) * self.size[0] + column + east,
                    weight(x - column as f64, east) * weight(z - row as f64, south),
                )
            })
        })
    }

    /// The cost from a position to the goal, and the height that this cost assumes. `None` outside
    /// the grid, and where there is no route.
    pub fn at(&self, at: Point, side: Side) -> Option<[f64; 2]> {
        let cost_of = |node: usize| self.costs[node][side as usize];
        let reached = self.around(at)?.into_iter().filter(|&(node, _)| cost_of(node).is_finite());
        let [cost, height, total] =
            reached.fold([0.0; 3], |[cost, height, total], (node, weight)| {
                [
                    cost + weight * cost_of(node),
                    height + weight * f64::from(self.heights[node]),
                    total + weight,
                ]
            });
        (total > 0.0).then(|| [cost / total, height / total])
    }
}

/// Half of the moves of a traverse: one for each direction. The rest are their opposites.
fn traverse_moves() -> Vec<[i32; 2]> {
    let is_shortest =
        |[x, z]: &[i32; 2]| (2..=MAX_TRAVERSE_MOVE).all(|by| x % by != 0 || z % by != 0);
    let quarter =
        (1..=MAX_TRAVERSE_MOVE).flat_map(|x| (0..=MAX_TRAVERSE_MOVE).map(move |z| [x, z]));
    quarter.filter(is_shortest).flat_map(|[x, z]| [[x, z], [-z, x]]).collect()
}

/// The cost of a metre of road at a node. `is_passable` is false in water that no bridge can span.
fn cost_per_metre(
    samples: &[GroundSample],
    [width, _]: [usize; 2],
    node: usize,
    cell: f64,
    is_passable: bool,
) -> f64 {
    let own = samples[node];
    let gradient = |by: usize| {
        samples.get(node + by).map_or(0.0, |next| f64::from(next.surface - own.surface) / cell)
    };
    let [east, south] = [gradient(usize::from(node % width + 1 < width)), gradient(width)];
    let cost = slope_cost((east * east + south * south).sqrt())
        + f64::from(own.water().is_some()) * BRIDGE_COST;
    if is_passable { cost } else { f64::INFINITY }
}
