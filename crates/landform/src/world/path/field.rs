//! The grid that a walker searches, which is sampled a block at a time.

use super::{Barrier, Walker};
use crate::shapes::{Point, RoadCourse, corners, distance, minus, plus};
use crate::world::World;
use foldhash::{HashMap, HashMapExt};
use landform_core::base::{Grid, Result};
use landform_core::program::Sampler;

/// Nodes along the side of a block, which is sampled in one call.
pub(super) const BLOCK_SIDE: i64 = 32;
/// A move is checked in steps of this many metres, or of a 16th of the grid's spacing if that is more.
const FINE_STEP: f64 = 0.25;
/// Roads are listed in squares of this many metres.
const ROAD_SQUARE: f64 = 1024.0;
/// The value of the cost field from which ground cannot be crossed.
const FORBIDDEN: f32 = 1e6;
/// A guide cannot tell whether there is a way through. It takes what looks like a barrier at this cost for each metre.
const DOUBT: f32 = 6.0;
/// The share of the walker's slope that a guide, whose coarse grid shows gentler ground, doubts from.
const GUIDE_SLOPE: f64 = 0.85;

/// A grid node, in steps east and south of the start.
pub(super) type Node = [i64; 2];

#[derive(Clone, Copy)]
pub(super) struct NodeState {
    /// The cost of the best path to this node so far.
    pub cost: f64,
    height: f32,
    /// The cost of a level metre.
    rate: f32,
    barrier: Option<Barrier>,
    is_closed: bool,
    /// Whether each move to it is checked in fine steps.
    is_suspect: bool,
    /// The last move of that path.
    last_move: [i8; 2],
}

/// A straight part of a road.
#[derive(Clone, Copy)]
struct Stretch {
    ends: [[f64; 3]; 2],
    half_width: f64,
}

impl Stretch {
    /// The road's level at a position that lies within `margin` of it.
    fn level_at(&self, at: Point, margin: f64) -> Option<f32> {
        let [from, to] = self.ends;
        let ([x, z], run @ [east, south]) =
            (minus(at, [from[0], from[2]]), [to[0] - from[0], to[2] - from[2]]);
        let share =
            ((x * east + z * south) / (east * east + south * south + 1e-12)).clamp(0.0, 1.0);
        (distance([x, z], plus([0.0; 2], run, share)) <= self.half_width + margin)
            .then_some((from[1] + share * (to[1] - from[1])) as f32)
    }

    fn corners(&self, margin: f64) -> [Point; 2] {
        corners(self.ends.map(|[x, _, z]| [x, z]), self.half_width + margin)
    }
}

pub(super) struct Field {
    world: World,
    walker: Walker,
    /// Samples the height, the water depth, the field `road` and the cost field.
    sampler: Sampler,
    /// The grid, whose first sample is the start.
    lattice: Grid,
    /// The first and last corner of the area that may be visited.
    limits: [Node; 2],
    max_gradient: f64,
    /// Whether this is the coarse grid of a guide.
    is_guide: bool,
    /// Each block of the area, row by row. It is empty until it is sampled.
    blocks: Vec<Vec<NodeState>>,
    /// The bridges of each square that has been listed, or for a guide all its roads.
    stretches: HashMap<Node, Vec<Stretch>>,
}

impl Field {
    pub fn new(
        world: &World,
        walker: &Walker,
        lattice: Grid,
        limits: [Node; 2],
        is_guide: bool,
    ) -> Result<Self> {
        let [across, down] =
            [0, 1].map(|axis| ((limits[1][axis] - limits[0][axis]) / BLOCK_SIDE + 1) as usize);
        Ok(Self {
            sampler: world.walking_sampler(walker.cost_field.as_deref())?,
            world: world.clone(),
            walker: walker.clone(),
            lattice,
            limits,
            max_gradient: libm::tan(walker.max_slope.to_radians())
                * if is_guide { GUIDE_SLOPE } else { 1.0 },
            is_guide,
            blocks: vec![vec![]; across * down],
            stretches: HashMap::new(),
        })
    }

    pub fn position(&self, node: Node) -> Point {
        plus(self.lattice.origin(), node.map(|at| at as f64), self.lattice.spacing())
    }

    /// The least that one step can cost.
    pub fn least_cost(&self) -> f64 {
        self.lattice.spacing() * if self.world.has_roads() { self.walker.road_cost } else { 1.0 }
    }

    pub fn is_on_limit(&self, node: Node) -> bool {
        (0..2).any(|axis| self.limits.iter().any(|corner| corner[axis] == node[axis]))
    }

    /// The index of a node's block, and its own in that.
    #[inline]
    fn locate(&self, node: Node) -> Option<[usize; 2]> {
        let [first, last] = self.limits;
        (0..2).all(|axis| (first[axis]..=last[axis]).contains(&node[axis])).then_some(())?;
        let [x, z] = [0, 1].map(|axis| (node[axis] - first[axis]) as usize);
        let (side, across) =
            (BLOCK_SIDE as usize, ((last[0] - first[0]) / BLOCK_SIDE + 1) as usize);
        Some([z / side * across + x / side, z % side * side + x % side])
    }

    /// The state of a node, or `None` if it is out of bounds.
    #[inline]
    fn state(&mut self, node: Node) -> Option<&mut NodeState> {
        let [block, index] = self.locate(node)?;
        if self.blocks[block].is_empty() {
            let corner =
                [0, 1].map(|axis| node[axis] - (node[axis] - self.limits[0][axis]) % BLOCK_SIDE);
            self.blocks[block] = self.sample_block(corner).ok()?;
        }
        Some(&mut self.blocks[block][index])
    }

    pub fn barrier_at(&mut self, node: Node) -> Option<Barrier> {
        self.state(node).map_or(Some(Barrier::Steepness), |state| state.barrier)
    }

    /// What blocks a move from a node.
    pub fn barrier_ahead(&mut self, node: Node, offset: Node) -> Option<Barrier> {
        let next = [0, 1].map(|axis| node[axis] + offset[axis]);
        self.barrier_at(next)
            .or_else(|| self.barrier_between([node, next].map(|own| self.position(own))))
    }

    pub fn start_at(&mut self, node: Node) {
        self.state(node).into_iter().for_each(|state| state.cost = 0.0);
    }

    /// Marks a node as visited and returns it, unless it was already.
    pub fn close(&mut self, node: Node) -> Option<NodeState> {
        let state = self.state(node)?;
        (!std::mem::replace(&mut state.is_closed, true)).then_some(*state)
    }

    pub fn forget_costs(&mut self) {
        self.blocks.iter_mut().flatten().for_each(|state| {
            (state.cost, state.is_closed, state.last_move) = (f64::INFINITY, false, [0; 2])
        });
    }

    /// The least cost of coming to the place of a node of a grid that is `finer` times as fine, by way of the nodes
    /// around it.
    pub fn cost_around(&self, node: Node, finer: i64) -> Option<f64> {
        let corner = node.map(|at| at.div_euclid(finer));
        let cost = |by: Node| {
            let own = [0, 1].map(|axis| corner[axis] + by[axis]);
            let [block, index] = self.locate(own)?;
            let state = self.blocks[block].get(index).filter(|state| state.cost.is_finite())?;
            let steps = distance(own.map(|at| at as f64), node.map(|at| at as f64 / finer as f64));
            Some(state.cost + steps * self.lattice.spacing() * f64::from(state.rate))
        };
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().filter_map(cost).reduce(libm::fmin)
    }

    /// Tries one move. If it improves the path to the node where it lands, records it and returns that node and its
    /// cost.
    #[inline]
    pub fn relax(
        &mut self,
        (node, current): (Node, &NodeState),
        offset: Node,
        passed: impl Iterator<Item = Node>,
    ) -> Option<(Node, f64)> {
        let beside = |offset: Node| [0, 1].map(|axis| node[axis] + offset[axis]);
        let run = self.lattice.spacing()
            * ((offset[0] * offset[0] + offset[1] * offset[1]) as f64).sqrt();
        let next =
            *self.state(beside(offset)).filter(|next| !next.is_closed && next.barrier.is_none())?;
        let mut rate = next.rate;
        for offset in passed {
            let own = self.state(beside(offset)).filter(|own| own.barrier.is_none())?;
            // A move along a narrow road passes nodes that lie beside it.
            rate = if rate < 1.0 && own.rate <= 1.0 { rate } else { libm::fmaxf(rate, own.rate) };
        }
        let climb = f64::from((next.height - current.height).abs());
        let cost = current.cost + run * f64::from(rate) + climb * self.walker.climb_cost;
        (cost < next.cost && (self.is_guide || climb <= self.max_gradient * run)).then_some(())?;
        if next.is_suspect
            && self.barrier_between([node, beside(offset)].map(|own| self.position(own))).is_some()
        {
            return None;
        }
        *self.state(beside(offset))? =
            NodeState { cost, last_move: offset.map(|part| part as i8), ..next };
        Some((beside(offset), cost))
    }

    /// The points of the best path to a `goal`, which begins and finishes at the `ends`. `None` if it crosses something
    /// that the grid missed. The nodes around that are then suspect.
    pub fn walk(&mut self, goal: Node, ends: [Point; 2]) -> Option<Vec<[f64; 3]>> {
        const SUSPECT: i64 = 24;
        let back = |&node: &Node| {
            let last_move = self.state(node).filter(|_| node != [0; 2])?.last_move;
            Some([0, 1].map(|axis| node[axis] - i64::from(last_move[axis])))
        };
        let mut nodes: Vec<_> = std::iter::successors(Some(goal), back).collect();
        nodes.reverse();
        let mut is_clear = true;
        for pair in nodes.windows(2) {
            if self.barrier_between([pair[0], pair[1]].map(|own| self.position(own))).is_some() {
                is_clear = false;
                for by in
                    (-SUSPECT..=SUSPECT).flat_map(|z| (-SUSPECT..=SUSPECT).map(move |x| [x, z]))
                {
                    self.state([0, 1].map(|axis| pair[1][axis] + by[axis]))
                        .into_iter()
                        .for_each(|state| state.is_suspect = true);
                }
            }
        }
        is_clear.then_some(())?;
        let inner = nodes
            .get(1..nodes.len() - 1)
            .unwrap_or_default()
            .iter()
            .map(|&node| self.position(node));
        let places: Vec<_> = [ends[0]].into_iter().chain(inner).chain([ends[1]]).collect();
        let heights = self.footing(&places).into_iter().map(|(height, _)| height);
        Some(places.iter().zip(heights).map(|(&[x, z], height)| [x, height.into(), z]).collect())
    }

    /// What a walker meets on the straight line between two places.
    fn barrier_between(&mut self, [from, to]: [Point; 2]) -> Option<Barrier> {
        let length = distance(from, to);
        let count = (length / libm::fmax(FINE_STEP, self.lattice.spacing() / 16.0)).ceil() as u32;
        let places: Vec<_> = (0..=count)
            .map(|index| plus(from, minus(to, from), f64::from(index) / f64::from(count.max(1))))
            .collect();
        let footing = self.footing(&places);
        let rise = (self.max_gradient * length / f64::from(count.max(1))) as f32;
        // The least and the most height that the slope alone could have led to.
        let [mut lowest, mut highest] = [footing[0].0; 2];
        footing.into_iter().find_map(|(height, barrier)| {
            [lowest, highest] =
                [libm::fminf(lowest + rise, height), libm::fmaxf(highest - rise, height)];
            let is_ledge =
                f64::from(libm::fmaxf(height - lowest, highest - height)) > self.walker.max_step;
            barrier.or(is_ledge.then_some(Barrier::Steepness))
        })
    }

    /// The height that a walker has at each place, and any barrier there but its slope.
    fn footing(&mut self, places: &[Point]) -> Vec<(f32, Option<Barrier>)> {
        let [heights, depths, roads, costs] =
            transposed(crate::shapes::sample::<4>(&self.sampler, places));
        let margin = self.margin();
        let stretches = self.stretches_within(corners(places.iter().copied(), margin));
        let footing = |index: usize| match stretches
            .iter()
            .find_map(|own| own.level_at(places[index], margin))
        {
            Some(deck) => (libm::fmaxf(deck, heights[index]), None),
            None => (heights[index], self.barrier(depths[index], roads[index], costs[index])),
        };
        (0..places.len()).map(footing).collect()
    }

    fn barrier(&self, depth: f32, road: f32, cost: f32) -> Option<Barrier> {
        let water = (f64::from(depth) > self.walker.max_depth).then_some(Barrier::Water);
        water.or((cost >= FORBIDDEN && road < 0.5).then_some(Barrier::Cost))
    }

    /// How much wider a road is taken to be, so that its nodes hang together.
    fn margin(&self) -> f64 {
        if self.is_guide {
            0.6 * self.lattice.spacing()
        } else {
            libm::fmax(0.75 * self.lattice.spacing() - 2.0, 0.5)
        }
    }

    fn stretches_within(&mut self, area: [Point; 2]) -> Vec<Stretch> {
        let [first, last] = area.map(|corner| corner.map(|at| (at / ROAD_SQUARE).floor() as i64));
        let squares = (first[1]..=last[1])
            .flat_map(|row| (first[0]..=last[0]).map(move |column| [column, row]));
        let mut found = Vec::new();
        for square in squares.filter(|_| self.world.has_roads()) {
            let all = self.stretches.entry(square).or_insert_with(|| {
                let [from, to] = [0, 1].map(|by| {
                    square.map(|index| {
                        ((index + by) as f64 * ROAD_SQUARE).clamp(-Grid::REACH, Grid::REACH)
                    })
                });
                let roads = self.world.roads_for_walking(from, to, !self.is_guide);
                roads.iter().flat_map(|road| stretches(road, self.is_guide)).collect()
            });
            found.extend(all.iter().filter(|own| crate::shapes::overlap(own.corners(0.0), area)));
        }
        found
    }

    /// Samples the nodes of the block with this corner. Fails if the block reaches outside the world.
    fn sample_block(&mut self, corner: Node) -> Result<Vec<NodeState>> {
        const SIDE: usize = BLOCK_SIDE as usize + 2;
        let grid = self.lattice.window(corner.map(|at| at - 1), [SIDE; 2])?;
        let [mut heights, mut depths, mut roads, mut costs] = [[0.0; SIDE * SIDE]; 4];
        self.sampler.fill(&grid, &mut [&mut heights, &mut depths, &mut roads, &mut costs])?;
        let mut is_paved = roads.map(|road| road >= 0.5);
        let margin = self.margin();
        for stretch in self.stretches_within(corners(grid.corners(), margin)) {
            let [first, last] = stretch
                .corners(margin)
                .map(|at| minus(at, grid.origin()).map(|part| (part / grid.spacing()) as usize));
            for (column, row) in (first[1]..SIDE.min(last[1] + 1))
                .flat_map(|row| (first[0]..SIDE.min(last[0] + 1)).map(move |column| (column, row)))
            {
                if let Some(level) = stretch.level_at(grid.position(column, row), margin) {
                    let at = row * SIDE + column;
                    (heights[at], is_paved[at]) =
                        (if self.is_guide { level } else { libm::fmaxf(level, heights[at]) }, true);
                }
            }
        }
        let state = |at: usize| {
            let [east, south] = [1, SIDE].map(|by| f64::from(heights[at + by] - heights[at - by]));
            let is_steep =
                (east * east + south * south).sqrt() / (2.0 * grid.spacing()) > self.max_gradient;
            let barrier = self
                .barrier(depths[at], 0.0, costs[at])
                .or(is_steep.then_some(Barrier::Steepness))
                .filter(|_| !is_paved[at]);
            let wading = if depths[at] > 0.0 { self.walker.water_cost as f32 } else { 0.0 };
            let rate = if is_paved[at] {
                self.walker.road_cost as f32
            } else {
                1.0 + wading + costs[at].clamp(0.0, FORBIDDEN)
            };
            let (rate, barrier) = if self.is_guide && barrier.is_some() {
                (DOUBT + wading, None)
            } else {
                (rate, barrier)
            };
            NodeState {
                cost: f64::INFINITY,
                height: heights[at],
                rate,
                barrier,
                is_closed: false,
                is_suspect: false,
                last_move: [0; 2],
            }
        };
        Ok((1..SIDE - 1)
            .flat_map(|row| (1..SIDE - 1).map(move |column| row * SIDE + column))
            .map(state)
            .collect())
    }
}

fn transposed(samples: Vec<[f32; 4]>) -> [Vec<f32>; 4] {
    std::array::from_fn(|channel| samples.iter().map(|sample| sample[channel]).collect())
}

/// The straight parts of a road's bridges, or if `is_whole` of all of it, less finely.
fn stretches(road: &RoadCourse, is_whole: bool) -> Vec<Stretch> {
    const STRIDE: usize = 8;
    let stretch = |run: &[[f64; 3]]| Stretch {
        ends: [run[0], run[run.len() - 1]],
        half_width: f64::from(road.width) / 2.0,
    };
    if is_whole {
        return (0..road.points.len() - 1)
            .step_by(STRIDE)
            .map(|first| stretch(&road.points[first..road.points.len().min(first + STRIDE + 1)]))
            .collect();
    }
    road.crossings.iter().flat_map(|crossing| road.deck(crossing).windows(2).map(stretch)).collect()
}
