//! The channel network: a tree of smooth lines whose water never rises downstream. Lengths are in
//! model metres.

use super::KM2_PER_M2;
use super::bake::Terrain;
use super::routing::Drainage;
use landform_core::stencil::Plane;
use landform_core::stencil::scalar::{max, min, power, ramp};
use landform_core::water::Mouth;
use std::collections::BTreeMap;

/// The least drainage area of a dry creek, in m².
const MIN_CREEK_AREA: f32 = 1e4;
/// The least drainage area of a dry creek, in cells.
const MIN_CREEK_CELLS: f32 = 40.0;
/// Passes that smooth the lines of the channels.
const SMOOTHING_PASSES: usize = 6;
/// Softness of the ground's cubic interpolation, here and in `read`.
pub(super) const GROUND_BLUR: f32 = 0.3;

/// Width of a bank, in cells.
const BANK_CELLS: f32 = 1.1;
/// The least width of a bank.
const MIN_BANK: f32 = 12.0;

/// Drainage area in m² from which a stream carries water, with `rivers` at 0.
const SPRING_AREA: f32 = 2e6;
/// Multiplies that area with `rivers` at 1.
const SPRING_RANGE: f32 = 0.008;
/// The least value of that area, as a multiple of a creek's.
const SPRING_OVER_CREEK: f32 = 1.5;
/// Multiple of a spring's drainage area at which a stream is full of water.
const FLOWING: f32 = 1.6;
/// Multiple of its starting area at which a stream has its full width, and a creek its full depth.
const FULL_SIZE_AREA: f32 = 4.0;
/// How far a mature creek's half-width is below 0, in bank widths.
const GROWN_CREEK: f32 = 0.05;
/// How much further below 0 the half-width is at a creek's head.
const YOUNG_CREEK: f32 = 0.95;
/// Half-width of a spring.
pub(super) const MIN_HALF_WIDTH: f32 = 0.4;
/// Half-width that a drainage area of 1 km² adds.
pub(super) const HALF_WIDTH: f32 = 4.2;
/// Depth of a spring.
pub(super) const MIN_DEPTH: f32 = 0.5;
/// Depth that a drainage area of 1 km² adds.
pub(super) const DEPTH: f32 = 1.2;
/// How far a river of 1 km² lies below its banks.
const INCISION: f32 = 1.7;
/// Beds fade in between these distances, in cells, from land that the bake does not change.
const BEDS_INSIDE: [f32; 2] = [3.0, 6.0];
/// Meanders fade in between these distances from such land.
const MEANDERS_INSIDE: [f32; 2] = [5.0, 9.0];

/// Wavelength of a meander.
const MEANDER: f32 = 230.0;
/// The least wavelength of a meander, in cells.
const MEANDER_CELLS: f32 = 9.0;
/// Meanders grow as the floor flattens between these slopes.
const MEANDER_SLOPE: [f32; 2] = [0.11, 0.035];
/// Amplitude of a large river's meanders.
const SWING: f32 = 34.0;
/// Drainage area from which meanders have that amplitude, in m².
const SWINGING_AREA: f32 = 1.5e6;

/// One cell of a channel. Lengths are model metres, but its place is in cells.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cell: usize,
    pub place: [f32; 2],
    /// Drainage area in m².
    pub area: f32,
    /// Index of the node downstream, which comes later in the list.
    pub receiver: Option<usize>,
    /// Index of the largest of the nodes that drain to this one.
    pub main_donor: Option<usize>,
    /// Half the width of the water, and below 0 for a dry creek. At minus the bank's width, nothing
    /// is carved.
    pub half_width: f32,
    /// Level of the water's surface.
    pub level: f32,
    /// Depth of the water on the centre line.
    pub depth: f32,
    pub in_lake: bool,
}

/// All channels of a bake, with their nodes ordered by drainage area.
pub(super) struct Network {
    pub nodes: Vec<Node>,
    /// The width of the slope from the water's edge up to the land.
    pub bank: f32,
}

impl Network {
    /// Extracts the channels from `drainage`. `rivers` is the share of the range of stream sizes
    /// that carries water.
    pub fn new(terrain: &Terrain, drainage: &Drainage, rivers: f32, seed: u64) -> Self {
        let level = &terrain.level;
        let cell_area = level.cell_area();
        let creek = max(MIN_CREEK_AREA, MIN_CREEK_CELLS * cell_area);
        let mut cells: Vec<_> =
            level.land().filter(|&cell| drainage.cells[cell] as f32 * cell_area >= creek).collect();
        let mouths: Vec<_> = cells
            .iter()
            .filter_map(|&cell| drainage.receiver(cell))
            .filter(|&cell| level.outlet[cell])
            .collect();
        cells.extend(mouths);
        cells.sort_unstable_by_key(|&cell| (drainage.cells[cell], cell));
        cells.dedup();
        let indices: BTreeMap<_, _> = cells.iter().copied().zip(0..).collect();
        let node = |&cell: &usize| Node {
            cell,
            place: terrain.ground.place(cell),
            area: drainage.cells[cell] as f32 * cell_area,
            receiver: drainage.receiver(cell).map(|next| indices[&next]),
            main_donor: None,
            half_width: 0.0,
            level: 0.0,
            depth: 0.0,
            in_lake: terrain.lakes[cell] > 0.0,
        };
        let mut network = Self {
            nodes: cells.iter().map(node).collect(),
            bank: max(BANK_CELLS * level.spacing, MIN_BANK),
        };
        for index in 0..cells.len() {
            if let Some(next) = network.nodes[index].receiver {
                network.nodes[next].main_donor = Some(index);
            }
        }
        network.size_channels(terrain, creek, rivers);
        network.smooth();
        network.meander(terrain, seed);
        network.set_water_levels(terrain);
        network
    }

    /// Sets each node's width and depth from its drainage area.
    fn size_channels(&mut self, terrain: &Terrain, creek: f32, rivers: f32) {
        let spring = max(SPRING_AREA * power(SPRING_RANGE, rivers), SPRING_OVER_CREEK * creek);
        for node in &mut self.nodes {
            let size = (node.area * KM2_PER_M2).sqrt();
            let flowing =
                if rivers > 0.0 { ramp([spring, FLOWING * spring], node.area) } else { 0.0 };
            let dry = -GROWN_CREEK - YOUNG_CREEK * ramp([FULL_SIZE_AREA * creek, creek], node.area);
            let half_width = (1.0 - flowing) * dry * self.bank
                + flowing
                    * (MIN_HALF_WIDTH
                        + HALF_WIDTH * size * ramp([0.0, FULL_SIZE_AREA * spring], node.area));
            // Beds run out before the bake's own weight does.
            let kept = ramp(BEDS_INSIDE, terrain.inside[node.cell]);
            node.half_width = half_width * kept - self.bank * (1.0 - kept);
            node.depth = flowing * (MIN_DEPTH + DEPTH * size.sqrt());
        }
    }

    /// Smooths the lines, so that they do not follow the grid.
    fn smooth(&mut self) {
        for _ in 0..SMOOTHING_PASSES {
            let before: Vec<_> = self.nodes.iter().map(|node| node.place).collect();
            for node in &mut self.nodes {
                if let (Some(up), Some(down)) = (node.main_donor, node.receiver) {
                    node.place = [0, 1].map(|axis| {
                        0.5 * node.place[axis] + 0.25 * (before[up][axis] + before[down][axis])
                    });
                }
            }
        }
    }

    /// Swings rivers from side to side where the valley floor is flat.
    fn meander(&mut self, terrain: &Terrain, seed: u64) {
        let level = &terrain.level;
        let swings = [seed, !seed]
            .map(|seed| level.noise(seed, max(MEANDER, MEANDER_CELLS * level.spacing)));
        let slopes = terrain.slopes().blurred(3);
        for node in &mut self.nodes {
            let room = ramp(MEANDER_SLOPE, slopes[node.cell])
                * ramp(MEANDERS_INSIDE, terrain.inside[node.cell]);
            let reach = room * SWING * ramp([0.0, SWINGING_AREA], node.area).sqrt() / level.spacing;
            let at = node.place;
            node.place = [0, 1].map(|axis| at[axis] + reach * swings[axis].cubic(at, 0.0));
        }
    }

    /// Sinks the water below its banks, and then makes it fall all the way downstream, but not
    /// below the sea or the lake that it flows into.
    fn set_water_levels(&mut self, terrain: &Terrain) {
        /// Nodes over which a river digs in again below a lake.
        const SILL: f32 = 8.0;
        let Terrain { level, ground, lakes, .. } = terrain;
        let mut ceilings = vec![f32::MAX; self.nodes.len()];
        let mut dug = vec![SILL; self.nodes.len()];
        for (index, node) in self.nodes.iter_mut().enumerate() {
            dug[index] =
                if node.in_lake { 0.0 } else { node.main_donor.map_or(SILL, |up| dug[up] + 1.0) };
            let incision =
                INCISION * (node.area * KM2_PER_M2).sqrt().sqrt() * ramp([0.0, SILL], dug[index]);
            let surface =
                lowest_bank(ground, node.place, max(node.half_width, 0.0) / level.spacing)
                    - incision;
            node.level =
                if node.in_lake { lakes[node.cell] } else { min(surface, ceilings[index]) };
            node.receiver
                .into_iter()
                .for_each(|next| ceilings[next] = min(ceilings[next], node.level));
        }
        for index in (0..self.nodes.len()).rev() {
            let floor = self.nodes[index].receiver.map_or(0.0, |next| self.nodes[next].level);
            let node = &mut self.nodes[index];
            let is_sea = node.receiver.is_none() && ground[node.cell] <= 0.0;
            node.level = if is_sea {
                0.0
            } else if node.in_lake {
                node.level
            } else {
                max(node.level, floor)
            };
        }
    }

    /// The nodes of each stream that carries water, and its kind of mouth. `is_sea` tells whether a
    /// cell is sea.
    pub fn streams(&self, is_sea: impl Fn(usize) -> bool) -> Vec<(Vec<&Node>, Mouth)> {
        let flows = |index: usize| self.nodes[index].depth > 0.0 && !self.nodes[index].in_lake;
        let is_source = |&index: &usize| {
            flows(index)
                && self.nodes[index].receiver.is_some()
                && !self.nodes[index].main_donor.is_some_and(flows)
        };
        let follow = |mut index: usize| {
            let mut nodes = vec![&self.nodes[index]];
            while let Some(next) = self.nodes[index].receiver {
                nodes.push(&self.nodes[next]);
                match &self.nodes[next] {
                    Node { in_lake: true, .. } => return (nodes, Mouth::Lake),
                    Node { main_donor, receiver: Some(_), .. } if *main_donor != Some(index) => {
                        return (nodes, Mouth::River);
                    }
                    _ => index = next,
                }
            }
            (nodes, if is_sea(self.nodes[index].cell) { Mouth::Sea } else { Mouth::Border })
        };
        (0..self.nodes.len()).filter(is_source).map(follow).collect()
    }
}

/// The lowest ground at a place and at `reach` cells from it along each axis.
fn lowest_bank(ground: &Plane, [x, z]: [f32; 2], reach: f32) -> f32 {
    let places = [[x, z], [x + reach, z], [x - reach, z], [x, z + reach], [x, z - reach]];
    places.into_iter().map(|place| ground.cubic(place, GROUND_BLUR)).fold(f32::MAX, min)
}
