//! Settling the joints of the graph on exact land, and the pieces between them.

use super::lattice::{Node, neighbour, opposite};
use super::ways::{Graph, GraphView};
use super::{Link, NetworkSpec, REACH, RoadLands};
use crate::settlement::memo::Stage;
use crate::settlement::{Area, Patch, Place, Sites, squares};
use crate::shapes::{
    Corridor, End, Point, RoadSpec, Station, corners, distance, minus, plus, sample,
};
use landform_core::tiles::Address;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A piece stays within this many cells of the line through its nodes.
const CORRIDOR: f64 = 1.15;
/// A joint moves by up to this many steps of a search, each of which is this share of a cell.
const JOINT_STEPS: usize = 4;
const JOINT_STEP: f64 = 0.07;
/// The costs of a joint: of a gradient of 1, of water or a drawn road beside it, of moving by a cell, and of lying a cell
/// above or below the coarse land that its route was planned on.
const JOINT_COSTS: [f64; 4] = [6.0, 4.0, 1.0, 8.0];
/// A piece can surely climb at its grade over this share of the distance between its ends, and over more for each
/// of its edges after the first, as those leave room for hairpins.
const CLIMBING: [f64; 2] = [0.6, 0.22];
/// The metres by which a piece's level parts can be longer than planned, since they end at its stations.
const LEVEL_MARGIN: f64 = 7.0;
/// The metres that a road is straight and level for at a joint, in widths with its verges: where it only goes on,
/// and at a junction.
const APRONS: [f64; 2] = [1.1, 2.0];
/// A site draws along the nodes up to this many cells from its own.
const DRAWING: i64 = 2;
/// A joint that is this near to a pad's rim takes its level.
const NEAR_PAD: f64 = 30.0;

/// A link's use of a piece.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Use {
    pub link: Link,
    /// It rises along the link.
    pub order: u64,
    pub is_reversed: bool,
}

/// The road between two joints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(super) stations: Vec<Station>,
    pub(super) width: f64,
    grade: f64,
    pub(super) uses: Vec<Use>,
}

impl Piece {
    pub(super) fn spec(&self) -> RoadSpec {
        RoadSpec::of_network(self.width, self.grade, REACH)
    }
}

#[derive(Debug)]
pub(super) struct Builder {
    pub graph: Graph,
    pub specs: Vec<NetworkSpec>,
    pub sites: Sites,
    pub lands: Arc<RoadLands>,
}

/// A joint's place on exact land.
#[derive(Clone, Copy)]
struct Joint {
    at: Point,
    level: f64,
    /// The radius of its site's pad, if it is a site.
    pad: Option<f64>,
    /// The least level that it can be cut down to. `None` if it must keep its level.
    lowest: Option<f64>,
}

/// The graph around one piece, on exact land.
struct Surroundings<'a> {
    builder: &'a Builder,
    graph: GraphView<'a>,
    joints: BTreeMap<Node, Joint>,
}

fn unit(way: Point) -> Point {
    way.map(|part| part / libm::fmax(distance(way, [0.0; 2]), 1e-9))
}

impl Builder {
    /// The furthest that a joint lies from its node.
    fn displacement(&self) -> f64 {
        let kinds = self.specs.iter().flat_map(|spec| &spec.kinds);
        kinds.map(|&kind| self.sites.settling_reach(kind)).fold(0.0, libm::fmax)
            + self.graph.lattice.cell / 2.0
    }

    /// The address of each piece that can come into an area, in order. It is the node of the piece's lesser end, and
    /// as the level the direction from there.
    pub fn addresses_near(&self, area: Area) -> BTreeSet<Address> {
        let cell = self.graph.lattice.cell;
        let mut graph = self.graph.view();
        let mut found = BTreeSet::new();
        let near = corners(area, (CORRIDOR + 1.0) * cell);
        for node in squares(corners(near, self.displacement()), cell) {
            // Only the pieces near a site lie far from their nodes.
            if !crate::shapes::overlap(near, [self.graph.lattice.position(node); 2])
                && (graph.edges(node) == 0 || graph.sites_near(node, DRAWING).is_empty())
            {
                continue;
            }
            for way in graph.ways(node) {
                let back = |graph: &mut GraphView<'_>, start| {
                    graph.way_to_joint(start).pop().map(|(end, way)| (end, opposite(way)))
                };
                let ends = back(&mut graph, (node, way))
                    .and_then(|end| Some(end.min(back(&mut graph, end)?)));
                found.extend(ends.map(|(node, way)| Address::new(0, way, node)));
            }
        }
        found
    }
}

impl Surroundings<'_> {
    fn joint(&mut self, node: Node) -> Joint {
        if let Some(&known) = self.joints.get(&node) {
            return known;
        }
        let Builder { sites, .. } = self.builder;
        let site = self
            .graph
            .visits(node)
            .filter_map(|visit| visit.site)
            .find_map(|own| sites.settled(&own));
        let joint = match site {
            Some(site) => Joint {
                at: site.at(),
                level: site.position[1],
                pad: Some(site.radius.into()),
                lowest: None,
            },
            None => self.on_good_ground(node),
        };
        self.joints.insert(node, joint);
        joint
    }

    /// The most level and dry place near a node.
    fn on_good_ground(&mut self, node: Node) -> Joint {
        const AROUND: usize = 3;
        let Builder { graph: Graph { lattice, .. }, lands, sites, .. } = self.builder;
        let middle = self.drawn(node);
        let patch = Patch::around(middle, JOINT_STEP * lattice.cell, JOINT_STEPS + AROUND);
        let [surface, depth, _, near_water, road] = patch.sample(&lands.exact);
        let [planned, ..] = sample::<3>(&lands.routes[0], &[middle])[0];
        let cost = |node: usize| {
            let around = patch.disc(node, AROUND as f64);
            let hindrance =
                around.clone().map(|own| f64::from(near_water[own] + road[own])).sum::<f64>()
                    / around.count() as f64;
            let slope =
                patch.disc(node, 1.0).map(|own| patch.slope(&surface, own)).sum::<f64>() / 5.0;
            let moved = distance(patch.position(node), middle) / lattice.cell;
            let off = f64::from((surface[node] - planned).abs()) / lattice.cell;
            JOINT_COSTS[3] * off
                + JOINT_COSTS[0] * slope
                + JOINT_COSTS[1] * (hindrance + f64::from(near_water[node]))
                + JOINT_COSTS[2] * moved
        };
        let best = patch
            .inner(AROUND)
            .map(|node| (cost(node), node))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |best| best.1);
        let at = patch.position(best);
        let waters = patch.disc(best, AROUND as f64).filter(|&own| depth[own] > 0.0);
        let least = waters
            .map(|own| f64::from(surface[own]) + RoadSpec::CLEARANCE)
            .chain(lands.has_sea.then_some(RoadSpec::CLEARANCE));
        let pad = sites
            .reaching([at; 2], NEAR_PAD)
            .into_iter()
            .find(|pad| distance(pad.at(), at) < f64::from(pad.radius) + NEAR_PAD);
        let lowest = least.fold(f64::MIN, libm::fmax);
        let level = pad.map_or(libm::fmax(surface[best].into(), lowest), |pad| pad.position[1]);
        Joint { at, level, pad: None, lowest: pad.is_none().then_some(lowest) }
    }

    /// The level of the road at a joint. It leaves the ground where a piece could not climb to the next joint.
    fn level(&mut self, node: Node) -> f64 {
        let own = self.joint(node);
        let Some(lowest) = own.lowest else { return own.level };
        let [mut down, mut up] = [0.0; 2];
        for way in self.graph.ways(node) {
            let steps = self.graph.way_to_joint((node, way));
            let far = steps[steps.len() - 1].0;
            let other = self.joint(far);
            let users = self.graph.visits(node).filter(|visit| visit.ways.contains(&Some(way)));
            let grade = users
                .map(|visit| self.builder.specs[visit.link.network].grade)
                .fold(f64::MAX, libm::fmin);
            let apart = distance(own.at, other.at);
            let hairpins = CLIMBING[1] * (steps.len() - 1) as f64;
            let past_pad = apart - other.pad.map_or(0.0, |radius| radius + NEAR_PAD / 2.0);
            let sloping = apart
                - End::level_for(self.apron(node), None, apart)
                - End::level_for(self.apron(far), other.pad, apart)
                - LEVEL_MARGIN;
            let run = libm::fmin(past_pad * (CLIMBING[0] + hairpins), sloping * (1.0 + hairpins));
            let run = libm::fmax(run, 0.0);
            let share = if other.lowest.is_some() { 0.5 } else { 1.0 };
            down = libm::fmax(down, share * (own.level - other.level - grade * run));
            up = libm::fmax(up, share * (other.level - own.level - grade * run));
        }
        libm::fmax(own.level + up - down, lowest)
    }

    /// Where a node lies. A site can settle far from its own, and draws those around it along, so that the roads
    /// still leave it in their directions.
    fn drawn(&mut self, node: Node) -> Point {
        let Builder { graph: Graph { lattice, .. }, sites, .. } = self.builder;
        let own = lattice.position(node);
        self.graph.sites_near(node, DRAWING).into_iter().fold(own, |at, (other, site)| {
            let from = lattice.position(other);
            let share =
                libm::fmax(1.0 - distance(own, from) / ((DRAWING + 1) as f64 * lattice.cell), 0.0);
            sites.settled(&site).map_or(at, |site| plus(at, minus(site.at(), from), share))
        })
    }

    /// Where the line of a road passes a node.
    fn position(&mut self, node: Node) -> Point {
        if self.graph.is_joint(node) { self.joint(node).at } else { self.drawn(node) }
    }

    /// The metres for which all roads are straight and level at a joint.
    fn apron(&mut self, node: Node) -> f64 {
        let widths =
            self.graph.visits(node).map(|visit| self.builder.specs[visit.link.network].width);
        let widest = widths.fold(0.0, libm::fmax);
        APRONS[usize::from(self.graph.ways(node).count() != 2)] * (widest + 2.0 * RoadSpec::VERGE)
    }

    /// The end of a piece that leaves a joint in some direction.
    fn end(&mut self, (node, way): (Node, u8)) -> End {
        let Joint { at, pad, .. } = self.joint(node);
        let others: Vec<_> = self.graph.ways(node).filter(|&other| other != way).collect();
        let mut step = |way: u8| unit(minus(self.position(neighbour(node, way)), at));
        let heading = match others[..] {
            [other] => unit(minus(step(way), step(other))),
            _ => step(way),
        };
        let heading = pad.is_none().then_some(heading);
        End { at, level: self.level(node), heading, apron: self.apron(node) }
    }

    /// The lines of the other pieces near some nodes.
    fn others(&mut self, nodes: &[Node]) -> Vec<[Point; 2]> {
        const NEAR: i64 = 3;
        let around = |&[x, z]: &Node| {
            (-NEAR..=NEAR)
                .flat_map(move |south| (-NEAR..=NEAR).map(move |east| [x + east, z + south]))
        };
        let mut lines = Vec::new();
        for node in nodes.iter().flat_map(around).collect::<BTreeSet<_>>() {
            for next in self.graph.ways(node).filter(|&way| way < 4).map(|way| neighbour(node, way))
            {
                if !nodes.windows(2).any(|pair| pair == [node, next] || pair == [next, node]) {
                    lines.push([self.position(node), self.position(next)]);
                }
            }
        }
        lines
    }
}

impl Stage for Builder {
    type Item = Piece;

    fn make(&self, address: Address) -> Vec<Piece> {
        let mut near =
            Surroundings { builder: self, graph: self.graph.view(), joints: BTreeMap::new() };
        let start @ (first, way) = (address.index(), address.level);
        let steps = near.graph.way_to_joint(start);
        let (last, arrival) = steps[steps.len() - 1];
        let uses = near.graph.visits(first).filter_map(|visit| {
            let is_reversed = visit.ways.iter().position(|&own| own == Some(way))? == 0;
            Some(Use {
                link: visit.link,
                order: visit.order.saturating_sub(u64::from(is_reversed)),
                is_reversed,
            })
        });
        let uses: Vec<_> = uses.collect();
        let specs = || uses.iter().map(|own| &self.specs[own.link.network]);
        let width = specs().map(|spec| spec.width).fold(0.0, libm::fmax);
        let grade = specs().map(|spec| spec.grade).fold(f64::MAX, libm::fmin);
        let nodes: Vec<_> =
            [first].into_iter().chain(steps.iter().map(|(node, _)| *node)).collect();
        let line: Vec<_> = nodes.iter().map(|&node| near.position(node)).collect();
        let reach = CORRIDOR * self.graph.lattice.cell;
        let pad = |site: Place| (site.at(), f64::from(site.radius), site.position[1]);
        let corridor = Corridor {
            ends: [start, (last, opposite(arrival))].map(|end| near.end(end)),
            others: near.others(&nodes),
            pads: self
                .sites
                .reaching(corners(line.iter().copied(), reach), 0.0)
                .into_iter()
                .map(pad)
                .collect(),
            line,
            reach,
            lowest: if self.lands.has_sea { RoadSpec::CLEARANCE / 2.0 } else { f64::MIN },
        };
        let stations = RoadSpec::of_network(width, grade, REACH).settle(
            &corridor,
            &self.lands.exact,
            &self.lands.ground,
        );
        Vec::from_iter(stations.map(|stations| Piece { stations, width, grade, uses }))
    }

    fn heap_bytes(piece: &Piece) -> usize {
        size_of_val(&piece.stations[..]) + size_of_val(&piece.uses[..])
    }
}
