//! Searching the exact land of a corridor for a line.
//!
//! It is an A* search over the nodes of a grid and sixteen headings. Unlike the search for a drawn road, it
//! has no height in its state, so its cost is small and bounded. The costs are in metres of level road for each metre,
//! and are tuned by eye.

use super::{Corridor, End, PAST_RIM, RoadSpec};
use crate::shapes::{Point, corners, distance, minus, plus};
use landform_core::base::ticks;
use landform_core::program::{Sampler, SamplerExt};
use landform_core::stencil::Plane;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The move of each heading, in order.
const MOVES: [[isize; 2]; 16] = [
    [1, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 1],
    [-1, 2],
    [-1, 1],
    [-2, 1],
    [-1, 0],
    [-2, -1],
    [-1, -1],
    [-1, -2],
    [0, -1],
    [1, -2],
    [1, -1],
    [2, -1],
];
/// The turns that one move can make, in headings, each with its cost in metres.
const TURNS: [(usize, f64); 5] = [(0, 0.0), (1, 3.0), (15, 3.0), (2, 16.0), (14, 16.0)];
/// The nodes that lie between the grid's border and any that can be reached.
const BORDER: usize = 3;
/// The costs of ground that slopes at 45°, of a metre up or down, of a river or a drawn road, and of still water.
const SLOPE_COST: f64 = 2.5;
const CLIMB_COST: f64 = 3.0;
const CROSSING_COST: f64 = 20.0;
const BRIDGE_COST: f64 = 30.0;
/// The cost of the pad of a site that the road only passes.
const TRESPASS_COST: f64 = 60.0;
/// The weight of the heuristic. Overestimating finds a good line quickly, though not the best.
const HEURISTIC_WEIGHT: f64 = 1.25;

/// The exact land of a corridor.
pub(super) struct Terrain {
    corner: Point,
    cell: f64,
    size: [usize; 2],
    /// Without the bumps that a road cuts through.
    heights: Vec<f32>,
    /// The cost of a metre at each node. It is infinite outside the corridor.
    costs: Vec<f32>,
    /// The level of any water at each node.
    waters: Vec<Option<f32>>,
}

impl Terrain {
    pub fn new(spec: &RoadSpec, corridor: &Corridor, land: &Sampler, gap: f64) -> Self {
        let cell = libm::fmax(spec.width + RoadSpec::VERGE, 8.0);
        let [corner, far] =
            corners(corridor.line.iter().copied(), corridor.reach + (BORDER + 1) as f64 * cell);
        let size = minus(far, corner).map(|side| (side / cell) as usize + 1);
        let [xs, zs] = [0, 1].map(|axis| -> Vec<_> {
            (0..size[axis]).map(|index| ticks(corner[axis] + index as f64 * cell)).collect()
        });
        let [surface, depth, still_depth, near_water, road] = land.planes_at_ticks(&xs, &zs);
        let heights = Plane::from_fn(size, |_, node| surface[node]).blurred(1).values;
        let waters = surface
            .iter()
            .zip(&depth)
            .map(|(&level, &depth)| (depth > 0.0).then_some(level))
            .collect();
        let mut terrain = Self { corner, cell, size, heights, costs: vec![], waters };
        for node in 0..surface.len() {
            if let Some(level) = corridor.pad_at(terrain.position(node), PAST_RIM) {
                terrain.heights[node] = level as f32;
            }
        }
        let cost = |node: usize| {
            let at = terrain.position(node);
            let is_inner = [node % size[0], node / size[0]]
                .into_iter()
                .zip(size)
                .all(|(index, side)| (BORDER..side - BORDER).contains(&index));
            let is_own = |level: f64| corridor.ends.iter().any(|end| end.level == level);
            let is_at_end = corridor.ends.iter().any(|end| end.is_approached_at(at, cell));
            if !is_inner
                || !(is_at_end
                    || corridor.pad_at(at, 0.0).is_some_and(is_own)
                    || corridor.owns(at, gap * spec.seam))
            {
                return f32::INFINITY;
            }
            let trespass = f64::from(corridor.pad_at(at, cell).is_some_and(|level| !is_own(level)));
            let [east, south] = [1, size[0]].map(|by| {
                f64::from(terrain.heights[node + by] - terrain.heights[node - by]) / (2.0 * cell)
            });
            let water = CROSSING_COST * f64::from(near_water[node] + road[node])
                + BRIDGE_COST * f64::from(still_depth[node] > 0.0);
            (1.0 + SLOPE_COST * libm::fmin(east * east + south * south, 4.0)
                + water
                + TRESPASS_COST * trespass) as f32
        };
        terrain.costs = (0..surface.len()).map(cost).collect();
        terrain
    }

    fn position(&self, node: usize) -> Point {
        plus(
            self.corner,
            [node % self.size[0], node / self.size[0]].map(|index| index as f64),
            self.cell,
        )
    }

    fn nearest(&self, at: Point) -> usize {
        let [column, row] = minus(at, self.corner).map(|part| (part / self.cell).round() as usize);
        row * self.size[0] + column
    }

    pub fn allows(&self, at: Point) -> bool {
        let nodes = minus(at, self.corner).map(|part| part / self.cell);
        (0..2).all(|axis| (0.0..(self.size[axis] - 1) as f64).contains(&nodes[axis]))
            && self.costs[self.nearest(at)].is_finite()
    }

    fn moved(&self, node: usize, [east, south]: [isize; 2]) -> usize {
        node.wrapping_add_signed(south * self.size[0] as isize + east)
    }

    /// The cheapest nodes from one end to the other.
    pub fn search(&self, [from, to]: [End; 2], [grade, overclimb]: [f64; 2]) -> Option<Vec<Point>> {
        let [start, goal] = [from, to].map(|end| self.nearest(end.gate()));
        let lengths = MOVES.map(|by| self.cell * distance(by.map(|part| part as f64), [0.0; 2]));
        let follows = |heading: usize, way: Option<Point>, sign: f64| {
            let [east, south] =
                MOVES[heading].map(|part| sign * part as f64 * self.cell / lengths[heading]);
            way.is_none_or(|[x, z]| east * x + south * z > 0.9)
        };
        let height = |node: usize| match node {
            _ if node == start => from.level,
            _ if node == goal => to.level,
            _ => self.heights[node].into(),
        };
        let mut best = vec![(f32::MAX, u8::MAX); MOVES.len() * self.costs.len()];
        // Positive floats sort in the same order as their bits.
        let mut frontier = BinaryHeap::new();
        for heading in (0..MOVES.len()).filter(|&heading| follows(heading, from.heading, 1.0)) {
            best[MOVES.len() * start + heading].0 = 0.0;
            frontier.push(Reverse((0, 0, (MOVES.len() * start + heading) as u32)));
        }
        while let Some(Reverse((_, cost, state))) = frontier.pop() {
            let (node, heading) = (state as usize / MOVES.len(), state as usize % MOVES.len());
            if cost != best[state as usize].0.to_bits() {
                continue;
            }
            if node == goal && follows(heading, to.heading, -1.0) {
                let back = |&(node, heading): &(usize, usize)| {
                    let before = Some(best[MOVES.len() * node + heading].1)
                        .filter(|&before| before != u8::MAX)?;
                    Some((self.moved(node, MOVES[heading].map(|part| -part)), before.into()))
                };
                let mut places: Vec<_> = std::iter::successors(Some((node, heading)), back)
                    .map(|(node, _)| self.position(node))
                    .collect();
                places.reverse();
                return Some(places);
            }
            for (turn, turning) in TURNS {
                let onward = (heading + turn) % MOVES.len();
                let (by, run) = (MOVES[onward], lengths[onward]);
                let next = self.moved(node, by);
                let passed = self.moved(node, by.map(|part| part / 2));
                let climb = (height(next) - height(node)).abs();
                let own = run * f64::from(self.costs[next].midpoint(self.costs[passed]))
                    + turning
                    + CLIMB_COST * climb
                    + overclimb * libm::fmax(climb / grade - run, 0.0);
                let cost = f32::from_bits(cost) + own as f32;
                let state = MOVES.len() * next + onward;
                if cost < best[state].0 {
                    best[state] = (cost, heading as u8);
                    let climb = (to.level - height(next)).abs();
                    let rest = libm::fmax(distance(self.position(next), to.gate()), climb / grade)
                        + CLIMB_COST * climb;
                    frontier.push(Reverse((
                        (cost + (HEURISTIC_WEIGHT * rest) as f32).to_bits(),
                        cost.to_bits(),
                        state as u32,
                    )));
                }
            }
        }
        None
    }

    /// The least height at which a road's cuts spare the water beside a place.
    pub fn floor(&self, spec: &RoadSpec, at: Point) -> f64 {
        let (node, reach) = (self.nearest(at), BORDER as isize);
        let around = (-reach..=reach)
            .flat_map(|south| (-reach..=reach).map(move |east| self.moved(node, [east, south])));
        let least = |node: usize| {
            let level = f64::from((*self.waters.get(node)?)?);
            let beyond = libm::fmax(
                distance(self.position(node), at) - spec.width / 2.0 - RoadSpec::VERGE - self.cell,
                0.0,
            );
            Some(level + RoadSpec::CLEARANCE / 2.0 - RoadSpec::CUT_SLOPE * beyond)
        };
        around.filter_map(least).fold(f64::MIN, libm::fmax)
    }
}
