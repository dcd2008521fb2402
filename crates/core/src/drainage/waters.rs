//! River queries: traces the rivers of an area through the surface tiles, as lines of points.

use super::{Layer, Layout, NO_RECEIVER, WetReach, shores};
use crate::base::{Corners, Error, Grid, Progress, Result, Threads, locate_area, metres};
use crate::erosion::Extent;
use crate::program::Sampler;
use crate::stencil::{MAX_TILES, SIDES, TILE, TileLayer, too_many_tiles};
use crate::tiles::{Address, Tiles};
use crate::water::{LakeExt, Mouth, RUNOFF, River, RiverExt, RiverPoint, RiverPointExt, Waters};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A river's points lie within this many nodes of where they are seen.
pub const SLACK: i64 = 4;
/// The side of the squares of tiles that are made together.
const BATCH_SIDE: i64 = 8;

/// The store's topic for the summaries of tiles. Each lake has the bits of its level as its topic.
const SUMMARY_TOPIC: u64 = 1 << 32;

/// Fixed-point iterations that invert the jitter. Each gains most of a digit.
const UNJITTER_ROUNDS: usize = 8;

/// Column and row of a node on the level that is read, not wrapped by any period.
pub type Node = [i64; 2];

/// The neighbour of a node in the direction `side`.
pub fn beside([column, row]: Node, side: usize) -> Node {
    [column + i64::from(SIDES[side][0]), row + i64::from(SIDES[side][1])]
}

/// The positions that `jitter` moves to `targets`.
pub fn unjittered(jitter: &Sampler, targets: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut points = targets.to_vec();
    let mut east = vec![0.0; points.len()];
    let mut south = vec![0.0; points.len()];
    for _ in 0..UNJITTER_ROUNDS {
        points
            .iter_mut()
            .for_each(|point| *point = point.map(|at| at.clamp(-Grid::REACH, Grid::REACH)));
        jitter
            .fill_points(&points, &mut [&mut east, &mut south])
            .expect("each point has its place");
        for (index, point) in points.iter_mut().enumerate() {
            *point = [
                targets[index][0] - f64::from(east[index]),
                targets[index][1] - f64::from(south[index]),
            ];
        }
    }
    points
}

/// The part of a surface tile that queries need. It is small, so the tile itself can be dropped.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct TileSummary {
    /// The reaches that carry water, ordered by node.
    pub wet_reaches: Vec<WetReach>,
    /// For each node at or near a lake, in order, its ground and that lake's level.
    pub shores: Vec<(u32, [f32; 2])>,
    /// The nodes of `shores`, in order, that stand for a puddle between dry nodes, each with the cells
    /// from it to where its ground was taken.
    pub puddles: Vec<(u32, [f32; 2])>,
}

type Ground<'a> = dyn Fn(&[[f64; 2]]) -> Vec<f32> + 'a;

/// One world's surface tiles, as queries read them.
pub struct Surfaces<'a> {
    pub layout: &'a Layout,
    /// The level that is read.
    pub level: u8,
    pub tiles: &'a Tiles,
    /// What is added to a position before the tiles are read there.
    pub jitter: &'a Sampler,
    /// Makes a tile and summarises it. `None` if a preview lacks it.
    pub summary: &'a dyn Fn(Address) -> Option<TileSummary>,
    /// The ground without beds and detail, at positions that the jitter has already moved.
    pub ground: &'a Ground<'a>,
}

/// Looks up rivers and lakes by node for one query, and caches a summary of each tile that it
/// visits.
pub struct Survey<'a> {
    pub surfaces: &'a Surfaces<'a>,
    summaries: BTreeMap<Address, Arc<TileSummary>>,
}

impl<'a> Survey<'a> {
    pub fn new(surfaces: &'a Surfaces<'a>) -> Self {
        Self { surfaces, summaries: BTreeMap::new() }
    }

    fn summary(&mut self, address: Address) -> &TileSummary {
        let Surfaces { tiles, summary, .. } = self.surfaces;
        let make = || {
            let own = Arc::new(summary(address).unwrap_or_default());
            let TileSummary { wet_reaches, shores, puddles } = &*own;
            let bytes = size_of_val(&wet_reaches[..])
                + size_of_val(&shores[..])
                + size_of_val(&puddles[..]);
            tiles.remember(SUMMARY_TOPIC, address, &own, bytes);
            own
        };
        self.summaries
            .entry(address)
            .or_insert_with(|| tiles.recall(SUMMARY_TOPIC, address).unwrap_or_else(make))
    }

    /// The summary of a node's tile, and the node's index in that tile.
    fn at(&mut self, node: Node) -> (&TileSummary, u32) {
        let surfaces = self.surfaces;
        let [(column, east), (row, south)] = [0, 1].map(|axis| {
            surfaces.layout.axes[axis].tile(Layer::Surface, surfaces.level, node[axis])
        });
        (
            self.summary(Layer::Surface.address(surfaces.level, [column, row])),
            (south * TILE + east) as u32,
        )
    }

    /// The reach at a node, if it carries water.
    pub fn wet_reach(&mut self, node: Node) -> Option<WetReach> {
        let (summary, tile_node) = self.at(node);
        let index =
            summary.wet_reaches.binary_search_by_key(&tile_node, |wet| wet.reach.node).ok()?;
        Some(summary.wet_reaches[index])
    }

    /// The ground at a node and the level of the lake, if there is one nearby.
    pub fn shore(&mut self, node: Node) -> Option<[f32; 2]> {
        let (summary, tile_node) = self.at(node);
        let index =
            summary.shores.binary_search_by_key(&tile_node, |(tile_node, _)| *tile_node).ok()?;
        Some(summary.shores[index].1)
    }

    /// The cells from a lake's node to the point that it stands for.
    pub fn wet_offset(&mut self, node: Node) -> [f32; 2] {
        let (summary, tile_node) = self.at(node);
        let index = summary.puddles.binary_search_by_key(&tile_node, |(tile_node, _)| *tile_node);
        index.map_or([0.0; 2], |index| summary.puddles[index].1)
    }

    /// The ground's height, without beds and detail, at each node and offset in cells.
    pub fn ground(&self, places: impl Iterator<Item = (Node, [f32; 2])>) -> Vec<f32> {
        let targets: Vec<_> = places.map(|(node, offset)| self.on_lattice(node, offset)).collect();
        (self.surfaces.ground)(&targets)
    }

    /// The position in metres of a point `offset` cells from a node, ignoring the jitter.
    fn on_lattice(&self, node: Node, offset: [f32; 2]) -> [f64; 2] {
        let surfaces = self.surfaces;
        [0, 1].map(|index| {
            let axis = &surfaces.layout.axes[index];
            metres(axis.position(surfaces.level, node[index]))
                + f64::from(offset[index]) * axis.cell(surfaces.level)
        })
    }

    /// The level of the lake that covers a node.
    pub fn lake(&mut self, node: Node) -> Option<f32> {
        self.shore(node).filter(|[ground, level]| ground < level).map(|[_, level]| level)
    }

    /// The nodes in a rectangle that have a river, and those that lie under a lake.
    fn nodes(&mut self, [first, last]: [Node; 2]) -> [Vec<Node>; 2] {
        let surfaces = self.surfaces;
        let [columns, rows] = [0, 1].map(|axis| {
            surfaces.layout.axes[axis].runs(
                Layer::Surface,
                surfaces.level,
                first[axis],
                (last[axis] - first[axis] + 1) as usize,
            )
        });
        let level = surfaces.level;
        let mut wet = Vec::new();
        let mut drowned = Vec::new();
        for (row, column) in
            rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            let node = |tile_node: u32| {
                let [east, south] = [
                    (tile_node as usize % TILE).checked_sub(column.in_tile)?,
                    (tile_node as usize / TILE).checked_sub(row.in_tile)?,
                ];
                (east < column.count && south < row.count).then(|| {
                    [
                        first[0] + (column.in_window + east) as i64,
                        first[1] + (row.in_window + south) as i64,
                    ]
                })
            };
            let summary = self.summary(Layer::Surface.address(level, [column.tile, row.tile]));
            wet.extend(summary.wet_reaches.iter().filter_map(|wet| node(wet.reach.node)));
            drowned.extend(
                summary
                    .shores
                    .iter()
                    .filter(|(_, [ground, level])| ground < level)
                    .filter_map(|(tile_node, _)| node(*tile_node)),
            );
        }
        [wet, drowned]
    }

    /// The world positions at which `places` appear once the jitter is applied. Each place is a
    /// node and an offset in cells.
    pub fn positions(&self, places: impl Iterator<Item = (Node, [f32; 2])>) -> Vec<[f64; 2]> {
        let targets: Vec<_> = places.map(|(node, offset)| self.on_lattice(node, offset)).collect();
        unjittered(self.surfaces.jitter, &targets)
    }

    /// The node from which the same river flows into this one, outside a lake.
    fn upstream(&mut self, node: Node) -> Option<Node> {
        let wet = self.wet_reach(node).filter(|wet| wet.source != NO_RECEIVER)?;
        self.lake(node)
            .is_none_or(|level| level < wet.reach.water_level)
            .then(|| beside(node, wet.source.into()))
    }

    /// Traces one river downstream from `start`, until it ends or leaves the nodes that `is_wanted`
    /// accepts.
    fn follow(
        &mut self,
        start: Node,
        is_wanted: &impl Fn(Node) -> bool,
        seen: &mut BTreeSet<Node>,
    ) -> Option<River> {
        let mut own = self.wet_reach(start)?;
        let id = own.reach.river_id;
        let mut course = vec![(start, own)];
        let mouth = loop {
            let (node, _) = course[course.len() - 1];
            seen.insert(node);
            if own.reach.direction == NO_RECEIVER {
                break Mouth::Lake;
            }
            let next = beside(node, own.reach.direction.into());
            if !is_wanted(next) {
                break Mouth::Beyond;
            }
            let found = self.wet_reach(next);
            // The last point is where the other water is, with this river's own size.
            let mut end = own;
            end.reach.offset = found.map_or([0.0; 2], |next| next.reach.offset);
            end.reach.water_level = found
                .map_or(if own.meets_sea { 0.0 } else { own.reach.water_level }, |next| {
                    next.reach.water_level
                });
            if let (None, Some(own_end)) = (found, own.end) {
                (end.reach.offset, end.reach.water_level) = own_end;
            }
            let mouth = match (self.lake(next), found) {
                (Some(level), _)
                    if level <= own.reach.water_level && end.reach.water_level <= level =>
                {
                    end.reach.water_level = level;
                    Mouth::Lake
                }
                (_, None) => {
                    if own.meets_sea {
                        Mouth::Sea
                    } else {
                        Mouth::Border
                    }
                }
                (_, Some(found))
                    if found.source == (own.reach.direction + 4) % 8 && !seen.contains(&next) =>
                {
                    let drainage_area =
                        libm::fmaxf(found.reach.drainage_area, own.reach.drainage_area);
                    own = found;
                    own.reach.drainage_area = drainage_area;
                    course.push((next, own));
                    continue;
                }
                (_, Some(_)) => Mouth::River,
            };
            course.push((next, end));
            break mouth;
        };
        // From one node of a lake to the next, there is no river.
        let is_drowned = course.len() == 2 && mouth == Mouth::Lake && self.lake(start).is_some();
        (course.len() > 1 && !is_drowned).then(|| self.river(id, &course, mouth))
    }

    /// Converts a traced course to world coordinates.
    fn river(&self, id: u64, course: &[(Node, WetReach)], mouth: Mouth) -> River {
        let cell = self.surfaces.layout.cell(self.surfaces.level) as f32;
        let mut joints = Vec::new();
        for (index, &(node, wet)) in course.iter().enumerate() {
            joints.push((node, wet));
            let Some((next, below)) = course.get(index + 1) else { break };
            let run = [0, 1].map(|axis| {
                (next[axis] - node[axis]) as f32 + below.reach.offset[axis] - wet.reach.offset[axis]
            });
            for piece in 1..wet.curve.pieces() {
                let (at, fallen) = wet.curve.point(run, piece);
                let mut joint = wet;
                joint.reach.offset = [0, 1].map(|axis| wet.reach.offset[axis] + at[axis]);
                joint.reach.water_level +=
                    (below.reach.water_level - wet.reach.water_level) * fallen;
                joint.half_width += (below.half_width - wet.half_width) * f32::from(piece)
                    / f32::from(wet.curve.pieces());
                joints.push((node, joint));
            }
        }
        let positions = self.positions(joints.iter().map(|(node, wet)| (*node, wet.reach.offset)));
        let point = |([x, z], (_, wet)): ([f64; 2], &(Node, WetReach))| {
            let position = [x, wet.reach.water_level.into(), z];
            let width = 2.0 * wet.half_width * cell;
            RiverPoint::new(position, width, wet.depth, wet.reach.drainage_area * RUNOFF as f32)
        };
        River::new(id, positions.into_iter().zip(&joints).map(point).collect(), mouth)
    }
}

/// The rivers and lakes in `area`, with heights above the simulation's sea level. `clip` gives the
/// part of a rectangle in which tiles can hold anything.
pub fn find_waters(
    surfaces: &Surfaces<'_>,
    area: [[f64; 2]; 2],
    clip: impl Fn(Corners) -> Option<Corners>,
    extent: Extent,
    threads: &Threads,
    progress: Progress<'_>,
) -> Result<Waters> {
    let Some(corners) = clip(locate_area(area[0], area[1])?) else {
        return Ok(Waters::default());
    };
    let [first, last] = surfaces.layout.nodes(surfaces.level, corners);
    let near = [first.map(|at| at - SLACK), last.map(|at| at + SLACK)];
    let [across, down] = [0, 1].map(|axis| (last[axis] - first[axis]) / TILE as i64 + 1);
    let addresses = surfaces.layout.within(Layer::Surface, surfaces.level, corners, MAX_TILES);
    let mut addresses = addresses
        .filter(|_| across.saturating_mul(down) <= MAX_TILES)
        .ok_or_else(too_many_tiles)?;
    let square = |address: &Address| {
        (address.row.div_euclid(BATCH_SIDE), address.column.div_euclid(BATCH_SIDE))
    };
    addresses.sort_by_key(square);
    let mut survey = Survey::new(surfaces);
    let mut done = 0;
    for batch in addresses.chunk_by(|a, b| square(a) == square(b)) {
        let progress = |share: f32| {
            progress((done as f32 + share * batch.len() as f32) / addresses.len() as f32)
        };
        let _held =
            surfaces.tiles.hold(batch.to_vec(), threads, &progress).ok_or(Error::Cancelled)?;
        batch.iter().for_each(|&address| _ = survey.summary(address));
        done += batch.len();
    }

    let [wet, drowned] = survey.nodes(near);
    let is_wanted = |node: Node| {
        !extent.is_clipped
            || (0..2).all(|axis| (near[0][axis]..=near[1][axis]).contains(&node[axis]))
    };
    let mut waters = Waters::default();
    let mut seen = BTreeSet::new();
    for node in wet {
        if seen.contains(&node) {
            continue;
        }
        progress(1.0).then_some(()).ok_or(Error::Cancelled)?;
        let mut source = node;
        let mut passed = BTreeSet::from([node]);
        while let Some(before) =
            survey.upstream(source).filter(|&before| is_wanted(before) && passed.insert(before))
        {
            source = before;
        }
        waters.rivers.extend(
            survey
                .follow(source, &is_wanted, &mut seen)
                .filter(|river| extent.is_clipped || river.touches(area)),
        );
    }
    if extent.has_lakes {
        waters.lakes = shores::lakes(&mut survey, drowned);
        waters.lakes.retain(|lake| lake.touches(area));
    }
    Ok(waters)
}
