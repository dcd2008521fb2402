//! Routing a link on the lattice, by A* search on coarse land. The costs are in metres of level road, and are tuned by
//! eye.

use super::RoadLands;
use super::lattice::{COARSENING, Lattice, Node, STEPS, directions, neighbour};
use super::links::{Links, MAX_LINKS, Pair};
use super::ways::Graph;
use crate::settlement::memo::{Memo, Stage};
use crate::settlement::{Area, Patch, roll};
use crate::shapes::{Point, corners, distance, overlap};
use landform_core::base::{Fingerprint, Threads};
use landform_core::tiles::{Address, Store};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// A link strays from the rectangle around its ends by at most this share of its length, and these many cells.
const DETOUR: [f64; 2] = [0.4, 3.0];
/// A leg is cut into parts of about this many cells for the next finer lattice, and into at most `MAX_PARTS`.
const PART_CELLS: usize = 10;
const MAX_PARTS: usize = 16;
/// A part's end lies on the best finer route between the nodes this far to each side of it.
const OVERLAP: usize = 2;
/// The cells by which a part can stray from its nodes, and the parts of that again all together.
const STRAYING: [f64; 2] = [3.0, 4.5];
/// The bits of an address that number a part.
const PATH_BITS: u32 = 20;

/// The share of the greatest grade that a route counts on.
const CLIMB_MARGIN: f64 = 0.8;
/// No edge climbs more than this many times what a straight road could, even with hairpins.
const MAX_HAIRPINS: f64 = 1.7;
/// The cost of each metre that hairpins add, of a metre up or down, and of a metre on ground that slopes at 45°.
const HAIRPIN_COST: f64 = 3.0;
const CLIMB_COST: f64 = 4.0;
const SLOPE_COST: f64 = 22.0;
/// The steepest ground that a route crosses. Exact land has deep gullies there, which coarse land does not show.
const MAX_SLOPE: f64 = 0.5;
/// Each coarser lattice counts its slopes this many times more, since its land is smoother.
const RUGGEDNESS: f64 = 1.7;
/// The cost of a node on a river of 1 m³/s, which grows as the root of that.
const RIVER_COST: f64 = 130.0;
/// The cost of each metre of an edge that crosses still water.
const BRIDGE_COST: f64 = 12.0;
/// The share by which chance raises the cost of an edge. On a plain, roads would follow the lattice without it.
const WHIM: f64 = 0.7;
/// The share of its cost that an edge has where there is a road already.
const SHARED: f64 = 0.55;
/// A link is left out if it costs this many times its straight length.
const MAX_COST: f64 = 16.0;

/// A part of a link on one lattice.
pub(super) struct Leg {
    pub link: Pair,
    /// The number of the part on each finer lattice than the link's first, as a digit.
    pub path: u32,
    pub nodes: Vec<Node>,
}

/// Routes legs on one lattice.
#[derive(Debug)]
pub(super) struct Router {
    level: usize,
    links: Arc<Memo<Links>>,
    lands: Arc<RoadLands>,
    /// The roads that have been routed before.
    earlier: Graph,
    coarser: Option<Arc<Memo<Router>>>,
}

fn address(link: &Pair, path: u32) -> Address {
    let column = (link.square[0] * MAX_LINKS as i64 + link.index as i64) << PATH_BITS;
    Address::new(0, 0, [column | i64::from(path), link.square[1]])
}

/// A number from 0 to 1 for a node, half of which it shares with the nodes around it.
fn whim(node: Node) -> f64 {
    let own = |side: i64| {
        roll(node[0].div_euclid(side) as u64, node[1].div_euclid(side) as u64 ^ (side as u64) << 60)
    };
    own(1).midpoint(own(3))
}

/// The indices of the nodes at which a leg of this many nodes is cut, its ends included.
fn cuts(count: usize) -> Vec<usize> {
    let parts = ((count - 1 + PART_CELLS / 2) / PART_CELLS).clamp(1, MAX_PARTS);
    (0..=parts).map(|part| part * (count - 1) / parts).collect()
}

/// The nodes of a leg from one cut to another, with those that overlap its neighbours.
fn overlapping(nodes: &[Node], [from, to]: [usize; 2]) -> &[Node] {
    &nodes[from.saturating_sub(OVERLAP)..nodes.len().min(to + OVERLAP + 1)]
}

impl Router {
    /// The router of the finest lattice, with those of all coarser ones.
    pub fn chain(
        identity: u64,
        links: &Arc<Memo<Links>>,
        lands: &Arc<RoadLands>,
        earlier: &Graph,
        store: &Arc<Store>,
    ) -> Arc<Memo<Self>> {
        let link = |coarser, level: usize| {
            let router = Self {
                level,
                links: links.clone(),
                lands: lands.clone(),
                earlier: earlier.clone(),
                coarser,
            };
            Some(Memo::new(Fingerprint::identity("legs", &(identity, level)), router, store))
        };
        (0..lands.routes.len()).rev().fold(None, link).expect("there is a finest lattice")
    }

    fn lattice(&self) -> Lattice {
        self.earlier.lattice.coarser(self.level)
    }

    fn top(&self, link: &Pair) -> usize {
        self.earlier.lattice.top_for(link.length())
    }

    fn site(&self, link: &Pair, end: usize) -> Point {
        let finest = if self.level == 0 { 0.0 } else { 1.5 * self.lattice().cell };
        self.links.sites.approach(&link.ends[end], finest).at()
    }

    /// The nodes of a part of a `coarser` leg.
    fn part(&self, link: &Pair, coarser: &Memo<Self>, path: u32) -> Option<Vec<Node>> {
        let (whole, part) = (path / MAX_PARTS as u32, path as usize % MAX_PARTS);
        let nodes = coarser.get(address(link, whole));
        let cuts = cuts(nodes.len().max(1));
        let span = [*cuts.get(part)?, *cuts.get(part + 1).filter(|_| !nodes.is_empty())?];
        let around = |nodes: &[Node]| {
            corners(
                nodes.iter().map(|&node| coarser.lattice().position(node)),
                STRAYING[0] * coarser.lattice().cell,
            )
        };
        let area = around(overlapping(&nodes, span));
        let end = |side: usize| {
            let cut = span[side];
            if cut == [0, nodes.len() - 1][side] {
                let is_site = coarser.ends_at_site(link, whole, side);
                return Some(if is_site {
                    self.lattice().nearest(self.site(link, side))
                } else {
                    nodes[cut].map(|at| at * COARSENING)
                });
            }
            let near = overlapping(&nodes, [cut; 2]);
            let route = self.route(
                [near[0], near[near.len() - 1]].map(|node| node.map(|at| at * COARSENING)),
                around(near),
                None,
            )?;
            Some(route[route.len() / 2])
        };
        self.route([end(0)?, end(1)?], area, None)
    }

    /// The cheapest nodes from one to another within an area. With no `budget` it takes any climb, and any water
    /// that it must.
    fn route(&self, [from, to]: [Node; 2], area: Area, budget: Option<f64>) -> Option<Vec<Node>> {
        let lattice = self.lattice();
        let [first, last] =
            corners(area.into_iter().chain([from, to].map(|node| lattice.position(node))), 0.0)
                .map(|at| lattice.nearest(at));
        let size = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        // The samples lie on the nodes and on the middles of the edges, with a border for their slopes.
        let step = lattice.cell / 2.0;
        let patch = Patch {
            corner: lattice.position(first).map(|at| at - step),
            step,
            size: size.map(|nodes| 2 * nodes + 1),
        };
        let mut planes = patch.sample(&self.lands.routes[self.level]);
        if self.level == 0 {
            [planes[1]] = patch.sample(&self.lands.shores);
        }
        let land = Land {
            patch,
            planes,
            grade: self.links.spec.grade,
            ruggedness: libm::pow(RUGGEDNESS, self.level as f64),
            is_strict: budget.is_some(),
        };
        let index = |[x, z]: Node| (z - first[1]) as usize * size[0] + (x - first[0]) as usize;
        let sample = |[x, z]: Node| {
            (2 * (z - first[1]) + 1) as usize * patch.size[0] + (2 * (x - first[0]) + 1) as usize
        };
        let mut shared = self.earlier.view();
        let has_roads = self.level == 0 && !self.earlier.layers.is_empty();
        let least = |node: Node| distance(lattice.position(node), lattice.position(to));
        let mut costs = vec![(f64::MAX, 0); size[0] * size[1]];
        costs[index(from)].0 = 0.0;
        // Positive floats sort in the same order as their bits.
        let mut frontier = BinaryHeap::from([Reverse((0, 0, from))]);
        while let Some(Reverse((_, cost, node))) = frontier.pop() {
            if node == to {
                let back = |&node: &Node| {
                    (node != from).then(|| neighbour(node, costs[index(node)].1 + 4))
                };
                let mut nodes: Vec<_> = std::iter::successors(Some(to), back).collect();
                nodes.reverse();
                return Some(nodes);
            }
            if cost != costs[index(node)].0.to_bits() {
                continue;
            }
            let roads = if has_roads { shared.edges(node) } else { 0 };
            for direction in directions(node) {
                let next = neighbour(node, direction);
                if (0..2).any(|axis| !(first[axis]..=last[axis]).contains(&next[axis])) {
                    continue;
                }
                let Some(own) = land.cost(sample(node), direction, next == to) else { continue };
                let own = own * (1.0 + WHIM * whim(next));
                let cost = f64::from_bits(cost)
                    + own * if roads >> direction & 1 == 1 { SHARED } else { 1.0 };
                if cost < costs[index(next)].0
                    && budget.is_none_or(|budget| cost + least(next) < budget)
                {
                    costs[index(next)] = (cost, direction);
                    frontier.push(Reverse(((cost + least(next)).to_bits(), cost.to_bits(), next)));
                }
            }
        }
        None
    }
}

/// The coarse land under a search.
struct Land {
    patch: Patch,
    planes: [Vec<f32>; 3],
    grade: f64,
    ruggedness: f64,
    is_strict: bool,
}

impl Land {
    /// The cost of the edge that leaves a sample in some direction, unless it cannot be built.
    fn cost(&self, from: usize, direction: u8, is_last: bool) -> Option<f64> {
        let Self { patch, planes: [surface, depth, discharge], .. } = self;
        let by @ [east, south] = STEPS[usize::from(direction)].map(|part| part as isize);
        let middle = patch.beside(from, by);
        let to = patch.beside(middle, by);
        let length = 2.0 * patch.step * ((east * east + south * south) as f64).sqrt();
        let climb = f64::from(
            (surface[middle] - surface[from]).abs() + (surface[to] - surface[middle]).abs(),
        );
        let run = libm::fmax(length, climb / (CLIMB_MARGIN * self.grade));
        let wet = [middle, to].map(|sample| f64::from(depth[sample] > 0.0));
        // Only the finest lattice has edges as short as a bridge.
        let is_too_wet = wet[1] > 0.0 && !is_last || wet[0] > 0.0 && length > 250.0;
        let slope = self.ruggedness * patch.slope(surface, to);
        if self.is_strict
            && (is_too_wet
                || slope > MAX_SLOPE && !is_last
                || run > MAX_HAIRPINS * length / CLIMB_MARGIN)
        {
            return None;
        }
        let river = f64::from(discharge[middle]).sqrt().midpoint(f64::from(discharge[to]).sqrt());
        let hairpins = (run - length) * HAIRPIN_COST * run / length;
        Some(
            length * (1.0 + SLOPE_COST * slope * slope + BRIDGE_COST * (wet[0] + 4.0 * wet[1]))
                + hairpins
                + CLIMB_COST * climb
                + RIVER_COST * river,
        )
    }
}

impl Memo<Router> {
    /// Whether a leg's start or its end is that of its link.
    pub fn ends_at_site(&self, link: &Pair, path: u32, side: usize) -> bool {
        let Some(coarser) = self.coarser.as_ref().filter(|_| self.level < self.top(link)) else {
            return true;
        };
        let (whole, part) = (path / MAX_PARTS as u32, path as usize % MAX_PARTS);
        let last = || cuts(coarser.get(address(link, whole)).len().max(1)).len() - 2;
        part == if side == 0 { 0 } else { last() } && coarser.ends_at_site(link, whole, side)
    }

    /// The paths of the legs of a link that can come into an area.
    fn paths_near(&self, link: &Pair, area: Area) -> Vec<u32> {
        let Some(coarser) = self.coarser.as_ref().filter(|_| self.level < self.top(link)) else {
            return vec![0];
        };
        let lattice = coarser.lattice();
        let area = corners(area, STRAYING[1] * lattice.cell);
        let mut paths = Vec::new();
        for whole in coarser.paths_near(link, area) {
            let nodes = coarser.get(address(link, whole));
            for (part, span) in
                (0..).zip(cuts(nodes.len().max(1)).windows(2)).filter(|_| !nodes.is_empty())
            {
                let own = overlapping(&nodes, [span[0], span[1]])
                    .iter()
                    .map(|&node| lattice.position(node));
                paths.extend(
                    overlap(area, corners(own, 0.0)).then_some(whole * MAX_PARTS as u32 + part),
                );
            }
        }
        paths
    }

    /// The legs of the links that can come into an area, each link's in order.
    pub fn near(&self, area: Area, threads: &Threads) -> Vec<Leg> {
        self.near_where(area, threads, |_| true)
    }

    /// As [`Self::near`], with each link on the coarsest of its lattices whose cells are at most `cell` wide, and with
    /// that lattice.
    pub fn roughly_near(&self, area: Area, cell: f64, threads: &Threads) -> Vec<(Lattice, Leg)> {
        let coarser = self.coarser.as_ref().filter(|coarser| coarser.lattice().cell <= cell);
        let is_own = |link: &Pair| match coarser {
            Some(_) => self.top(link) == self.level,
            None => self.top(link) >= self.level,
        };
        let own =
            self.near_where(area, threads, is_own).into_iter().map(|leg| (self.lattice(), leg));
        own.chain(coarser.into_iter().flat_map(|coarser| coarser.roughly_near(area, cell, threads)))
            .collect()
    }

    fn near_where(
        &self,
        area: Area,
        threads: &Threads,
        is_wanted: impl Fn(&Pair) -> bool,
    ) -> Vec<Leg> {
        let margin = |length: f64| {
            let top = self.lattice().coarser(self.lattice().top_for(length));
            let parts = if top.cell > self.lattice().cell { STRAYING[1] } else { 0.0 };
            DETOUR[0] * length + (DETOUR[1] + 1.0 + parts) * top.cell + self.links.wander()
        };
        let links = self.links.near(area, margin).into_iter().filter(is_wanted);
        let legs: Vec<_> = links
            .flat_map(|link| self.paths_near(&link, area).into_iter().map(move |path| (link, path)))
            .collect();
        self.prepare(legs.iter().map(|(link, path)| address(link, *path)), threads);
        let leg = |(link, path): (Pair, u32)| Leg {
            link,
            path,
            nodes: self.get(address(&link, path)).to_vec(),
        };
        legs.into_iter().map(leg).filter(|leg| leg.nodes.len() > 1).collect()
    }
}

impl Stage for Router {
    type Item = Node;

    fn make(&self, address: Address) -> Vec<Node> {
        let (number, path) =
            (address.column >> PATH_BITS, (address.column & ((1 << PATH_BITS) - 1)) as u32);
        let links = self.links.square([number.div_euclid(MAX_LINKS as i64), address.row]);
        let Some(link) = links.get(number.rem_euclid(MAX_LINKS as i64) as usize) else {
            return vec![];
        };
        let route = match self.coarser.as_ref().filter(|_| self.level < self.top(link)) {
            Some(coarser) => self.part(link, coarser, path),
            None => {
                let ends = [0, 1].map(|end| self.site(link, end));
                let margin = DETOUR[0] * link.length() + DETOUR[1] * self.lattice().cell;
                let budget = MAX_COST * (link.length() + 2.0 * self.lattice().cell);
                self.route(
                    ends.map(|end| self.lattice().nearest(end)),
                    corners(ends, margin),
                    Some(budget),
                )
            }
        };
        route.unwrap_or_default()
    }
}
