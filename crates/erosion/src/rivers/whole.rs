//! The top level of bounded land, which is solved whole: the same law, from the lowest node up, with
//! no limit to how far water runs. So its lakes and divides are exactly the input's.

use super::boundary::{Boundary, Sink, UNREACHED};
use super::heights::{self, Law, is_drowned};
use super::land::{self, Flow};
use super::levels::still;
use super::relief::Relief;
use super::routing::{NO_DIRECTION, Router};
use super::stored::{Network, Reach, StageTile};
use super::{Pyramid, flats, slopes};
use landform_core::base::{Progress, ticks};
use landform_core::drainage::{Layer, untangle};
use landform_core::stencil::{TileLayer, Window};
use landform_core::tiles::{Address, Needs, Samples, Tile};
use serde::{Deserialize, Serialize};
use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The most nodes along the side of a top level that is solved whole. Each needs about 160 bytes
/// meanwhile.
pub(super) const MAX_SIDE: usize = 1600;
/// Nodes around the area, all of which are outlets.
const BORDER: usize = 4;
/// A lake that would cover more than this share of its catchment stands lower, with no outflow.
const MAX_LAKE_SHARE: f32 = 0.4;
/// Such a lake has at least this many nodes. A smaller one is a pond, which rain keeps full.
const MIN_TERMINAL_NODES: usize = 400;

/// The land tiles of the whole top level.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct WholeTile {
    /// Each tile's index, and its encoded land.
    tiles: Vec<([i64; 2], Vec<u8>)>,
}

/// The nodes of the top level that cover the eroded area.
pub(super) fn window(pyramid: &Pyramid) -> Window {
    let corners = pyramid.settings.area.unwrap_or_default().map(|corner| corner.map(ticks));
    let [first, last] = pyramid.layout.nodes(0, corners);
    let side = (last[0] - first[0]).max(last[1] - first[1]) as usize + 2;
    Window { first, side }.grown(BORDER)
}

/// Solves the top level. `None` if `progress` cancelled it.
pub(super) fn make(
    pyramid: &Pyramid,
    needs: Needs<'_>,
    progress: Progress<'_>,
) -> Option<WholeTile> {
    let window = window(pyramid);
    let Some(mut boundary) = Boundary::new(pyramid, needs, (Layer::Land, 0), window) else {
        return Some(WholeTile::default());
    };
    if pyramid.settings.is_map {
        flats::fill_with_lakes(&mut boundary);
    }
    let router = Router::new(&boundary);
    let rain = boundary.rain(needs);
    let mut filled = Flood::new(&boundary, &Law::uncut(&boundary));
    if evaporate(&mut boundary, &filled, &router, &rain) {
        filled = Flood::new(&boundary, &Law::uncut(&boundary));
    }
    progress(0.3).then_some(())?;
    let eroding = slopes::with_evaporation(&boundary, &rain, &filled.heights);
    let rounds = if pyramid.model.depth > 0.0 { 5 } else { 1 };
    let first = filled.heights.clone();
    let latest = std::cell::RefCell::new(filled);
    let solve = |law: &Law| {
        latest.replace(Flood::new(&boundary, law));
        latest.borrow().heights.clone()
    };
    let drain = |heights: &[f32]| {
        let flood = latest.borrow();
        flood.accumulate(
            window,
            &flood.over_flats(router.route::<false>(&boundary, heights, 0)),
            &eroding,
        )
    };
    let law = slopes::settle(&boundary, needs, (first, rounds), solve, drain);
    progress(0.6).then_some(())?;

    let flood = Flood::new(&boundary, &law);
    let directions = router.route::<true>(&boundary, &flood.heights, 0);
    let directions = flood.over_flats(untangle(window, &directions, &flood.heights));
    let flow = Flow {
        counts: flood.accumulate(window, &directions, &window.filled(1.0)),
        drainage_area: flood.accumulate(window, &directions, &rain),
        basin_heights: land::snow_heights(&boundary, &flood.heights)
            .map(|heights| flood.accumulate(window, &directions, &heights)),
        heights: flood.heights.clone(),
        directions,
    };
    let mut rivers =
        land::network(&boundary, needs, &flow, 1, |node| f64::from(flood.steps[node]) / 128.0);
    name(&boundary, &mut rivers);
    let mut planes = land::planes(boundary, flow, &rivers);
    planes.extend(Relief::new(pyramid, needs, 0, window).planes());
    let tile = |address: Address| {
        let tile = Layer::Land.window(address);
        let from = |node: usize| {
            let index = tile.index(node);
            window.node([0, 1].map(|axis| (index[axis] - window.first[axis]) as i32))
        };
        let from: Vec<_> = (0..tile.count()).map(from).collect();
        let crop = |(field, plane): &(_, Vec<f32>)| {
            (*field, from.iter().map(|node| plane[node.unwrap_or(0)]).collect())
        };
        let reaches = reaches_within(&rivers, tile);
        let tile =
            StageTile::new(planes.iter().map(crop).filter(land::is_stored).collect(), reaches);
        (address.index(), tile.encode(vec![]))
    };
    Some(WholeTile {
        tiles: pyramid.layout.tiles(Layer::Land, 0, window).into_iter().map(tile).collect(),
    })
}

/// The reaches in a tile, renumbered for its nodes.
fn reaches_within(rivers: &Network, tile: Window) -> Vec<Reach> {
    let window = rivers.window;
    let row_start = |row: i64| {
        let node = (row - window.first[1]).max(0) as usize * window.side;
        rivers.reaches.partition_point(|reach| (reach.node as usize) < node)
    };
    let rows =
        &rivers.reaches[row_start(tile.first[1])..row_start(tile.first[1] + tile.side as i64)];
    let within = |reach: &Reach| {
        let index = window.index(reach.node as usize);
        let node = tile.node([0, 1].map(|axis| (index[axis] - tile.first[axis]) as i32))?;
        Some(Reach { node: node as u32, ..*reach })
    };
    rows.iter().filter_map(within).collect()
}

/// Gives each simulated reach its river's id and its distance to the mouth.
fn name(boundary: &Boundary<'_>, rivers: &mut Network) {
    let main_donors = rivers.main_donors();
    let mut order: Vec<_> =
        (0..rivers.reaches.len()).filter(|&index| !rivers.reaches[index].is_inherited).collect();
    order.sort_by(|&a, &b| rivers.reaches[a].water_level.total_cmp(&rivers.reaches[b].water_level));
    for index in order {
        let reach = rivers.reaches[index];
        let [east, south] = reach.step();
        let next =
            rivers.receiver(index).map(|next| (rivers.reaches[next], main_donors[next] == index));
        let own = &mut rivers.reaches[index];
        own.distance_to_mouth = boundary.cell * (east * east + south * south).sqrt()
            + next.map_or(0.0, |(next, _)| next.distance_to_mouth);
        own.river_id = match next {
            Some((next, true)) if !next.is_inherited => next.river_id,
            _ => land::river_id(boundary, reach.node as usize),
        };
    }
}

/// Makes a sink of each lake that its catchment could not keep full. Returns whether there was one.
fn evaporate(boundary: &mut Boundary<'_>, filled: &Flood, router: &Router, rain: &[f32]) -> bool {
    let window = boundary.window;
    let is_lake = |node: usize| {
        boundary.lowest[node] < filled.heights[node]
            && is_drowned(filled.heights[node], boundary.bed[node])
    };
    let mut lakes = flats::components(window, is_lake);
    lakes.retain(|lake| lake.len() >= MIN_TERMINAL_NODES);
    if lakes.is_empty() {
        return false;
    }
    let directions = filled.over_flats(router.route::<true>(boundary, &filled.heights, 0));
    let drained = filled.accumulate(window, &directions, rain);
    let before = boundary.sinks.len();
    for mut lake in lakes {
        let leaves = |&&node: &&usize| {
            let next = window.beside(node, directions[node] as usize % 8);
            !is_drowned(filled.heights[next], boundary.bed[next])
        };
        let catchment: f32 = lake.iter().filter(leaves).map(|&node| drained[node]).sum();
        let nodes = (MAX_LAKE_SHARE * catchment / (boundary.cell * boundary.cell)) as usize;
        lake.sort_by(|&a, &b| boundary.bed[a].total_cmp(&boundary.bed[b]));
        if let Some(&shore) = lake.get(nodes.max(1)) {
            let level = super::levels::rounded_up(boundary.bed[shore]);
            boundary.sources[lake[0]] = level;
            boundary.sinks.push(Sink { node: lake[0], level, offset: None, inflow: 0.0 });
        }
    }
    boundary.sinks.len() > before
}

/// The heights that a law gives, found by a priority flood (Barnes, Lehman and Mulla, 2014).
struct Flood {
    heights: Vec<f32>,
    /// For each node of level ground, its steps from the outlet, and 0 for others.
    steps: Vec<u16>,
    /// For each node of level ground, its direction towards the outlet.
    ways: Vec<u8>,
}

impl Flood {
    fn new(boundary: &Boundary<'_>, law: &Law) -> Self {
        let window = boundary.window;
        let rise = boundary.min_rise();
        let mut heights: Vec<_> = boundary.sources.iter().map(|&source| still(source)).collect();
        let mut steps = vec![0u16; window.count()];
        let mut ways = vec![0; window.count()];
        let mut is_done: Vec<_> = boundary
            .sources
            .iter()
            .zip(&boundary.lowest)
            .map(|(source, lowest)| source == lowest)
            .collect();
        // Of equal heights, the nearest to an outlet comes first, and an uncaptured sink last.
        let key = |height: f32, steps: u16, node: usize| {
            Reverse(u64::from(height.to_bits() >> 6) << 38 | u64::from(steps) << 22 | node as u64)
        };
        const SINK: u16 = 1 << 12;
        let mut queue = BinaryHeap::new();
        for node in window.nodes(1).filter(|&node| heights[node] < UNREACHED) {
            steps[node] = if is_done[node] { 0 } else { SINK };
            ways[node] = NO_DIRECTION as u8;
            if (0..8).any(|side| !is_done[window.beside(node, side)]) || !is_done[node] {
                queue.push(key(heights[node], steps[node], node));
            }
        }
        while let Some(entry) = queue.pop() {
            let node = (entry.0 & ((1 << 22) - 1)) as usize;
            if entry != key(heights[node], steps[node], node) {
                continue;
            }
            is_done[node] = true;
            for side in 0..8 {
                let next = window.beside(node, side);
                if is_done[next] {
                    continue;
                }
                let around = from_fn(|side| {
                    let beside = window.beside(next, side);
                    if is_done[beside] { heights[beside] } else { UNREACHED }
                });
                let own =
                    [&law.aim, &law.length, &boundary.ceiling, &boundary.bed, &boundary.lowest];
                let new = heights::height(around, own.map(|plane| plane[next]), rise);
                let count = if still(new) == new { 0 } else { steps[node].saturating_add(1) };
                if (still(new), count) < (heights[next], steps[next])
                    && (count == 0 || still(new) == heights[node])
                {
                    (heights[next], steps[next], ways[next]) =
                        (still(new), count, (side as u8 + 4) % 8);
                    queue.push(key(still(new), count, next));
                }
            }
        }
        Self { heights, steps, ways }
    }

    /// Completes `directions` on level ground, where no neighbour is lower.
    fn over_flats(&self, mut directions: Vec<f32>) -> Vec<f32> {
        for ((direction, &steps), &way) in directions.iter_mut().zip(&self.steps).zip(&self.ways) {
            if *direction == NO_DIRECTION && steps > 0 {
                *direction = way.into();
            }
        }
        directions
    }

    /// For each node, the sum of `rain` over all that drain to it.
    fn accumulate(&self, window: Window, directions: &[f32], rain: &[f32]) -> Vec<f32> {
        let receiver = |node: usize| {
            (directions[node] < NO_DIRECTION)
                .then(|| window.beside(node, directions[node] as usize))
        };
        let mut waiting = vec![0u8; window.count()];
        window.nodes(1).filter_map(receiver).for_each(|next| waiting[next] += 1);
        let mut sums = rain.to_vec();
        let heads: Vec<_> = window.nodes(1).filter(|&node| waiting[node] == 0).collect();
        for mut node in heads {
            while let Some(next) = receiver(node).filter(|&next| window.is_inside(next, 1)) {
                sums[next] += sums[node];
                waiting[next] -= 1;
                if waiting[next] > 0 {
                    break;
                }
                node = next;
            }
        }
        sums
    }
}

impl WholeTile {
    /// One land tile, which is empty outside the area.
    pub fn tile(&self, address: Address) -> StageTile {
        let found = self.tiles.iter().find(|(index, _)| *index == address.index());
        found.and_then(|(_, bytes)| StageTile::decode(bytes)).unwrap_or_default()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

impl Samples for WholeTile {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl Tile for WholeTile {
    fn bytes(&self) -> usize {
        self.tiles.iter().map(|(_, bytes)| bytes.len()).sum()
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}
