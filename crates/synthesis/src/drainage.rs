//! Drainage areas, as far as a bounded number of steps can tell them.

use crate::index::log2;
use landform_core::stencil::SIDES;
use landform_core::stencil::scalar::max;
use landform_core::stencil::{Image, combine};
use std::f32::consts::FRAC_1_SQRT_2;

/// Ramp of a stream's strength over the binary logarithm of its drainage area.
const STREAM: [f32; 2] = [3.0, 10.0];
/// The next level inherits the streams that drain at least this many cells.
const MIN_INHERITED: f32 = 32.0;
/// Greater areas look the same.
const MAX_AREA: u32 = 1 << 20;

/// A river drains at least this many cells.
const MIN_RIVER: f32 = 60.0;
/// The rounds in which a node looks downstream for its river.
const FLOOR_ROUNDS: u32 = 3;
/// The share of its height over its river that the ground keeps at the least.
const MIN_BANK: f32 = 0.15;

/// How far the results of a [`Routing`] with this many rounds depend on the heights around a node.
pub(crate) const fn radius(rounds: u32) -> usize {
    (1 << rounds) + (1 << FLOOR_ROUNDS) + 2
}

/// Where the water of each node of a whole plane goes.
pub(crate) struct Routing<'a> {
    heights: &'a Image,
    /// Pits and the outer rows drain to a sink, which follows the nodes.
    receivers: Vec<u32>,
}

/// Where two jumps in a row lead.
fn twice(jumps: &[u32]) -> Vec<u32> {
    jumps.iter().map(|&jump| jumps[jump as usize]).collect()
}

impl<'a> Routing<'a> {
    /// `luck` is white noise from -1 to 1.
    pub fn new(heights: &'a Image, luck: Vec<f32>) -> Self {
        Self { heights, receivers: receivers(heights, &Image::new(heights.width, luck)) }
    }

    /// The cells that drain through each node within 2^`rounds` steps, or the greatest `inherited` area
    /// that does.
    pub fn areas(&self, inherited: Option<&Image>, rounds: u32) -> Image {
        let heights = self.heights;
        let count = heights.values().len();
        // For each node, and for the sink: the area, and the greatest inherited one.
        let mut areas = vec![[1u32, 0]; count + 1];
        if let Some(inherited) = inherited {
            let inner = heights.width + 1..count - heights.width - 1;
            for node in inner.filter(|&node| inherited[node] >= MIN_INHERITED) {
                // The level has moved its parent's stream a little.
                let around = steps(heights).map(|step| node.wrapping_add_signed(step));
                let lower =
                    |low: usize, next: usize| if heights[next] < heights[low] { next } else { low };
                let most = &mut areas[around.into_iter().fold(node, lower)][1];
                *most = (*most).max((4.0 * inherited[node]) as u32);
            }
        }
        // Each round doubles how far the water has run.
        let mut jumps = self.receivers.clone();
        for round in 1..=rounds {
            for (&jump, [area, most]) in jumps.iter().zip(areas.clone()) {
                let below = &mut areas[jump as usize];
                *below = [below[0].wrapping_add(area), below[1].max(most)];
            }
            if round < rounds {
                jumps = twice(&jumps);
            }
        }
        let area = |&[area, most]: &[u32; 2]| area.max(most).min(MAX_AREA) as f32;
        Image::new(heights.width, areas[..count].iter().map(area).collect())
    }

    /// The least height that finer levels may give each node, so that no ground lies below the river
    /// that it drains to. Such ground could not be drained, where the river falls gently.
    pub fn floors(&self, areas: &Image) -> Image {
        let heights = self.heights;
        let sink = heights.values().len() as u32;
        let jump = |((node, &receiver), &area): ((u32, &u32), &f32)| {
            if receiver == sink || area >= MIN_RIVER { node } else { receiver }
        };
        let jumps: Vec<_> = (0..).zip(&self.receivers).zip(areas.values()).map(jump).collect();
        let rivers = (0..FLOOR_ROUNDS).fold(jumps, |jumps, _| twice(&jumps));
        let floor = |(&river, &own): (&u32, &f32)| {
            let level = heights[river as usize];
            level + MIN_BANK * (own - level)
        };
        Image::new(heights.width, rivers.iter().zip(heights.values()).map(floor).collect()).eroded()
    }
}

/// From 0 on hillsides to 1 on large rivers. It reads one node around.
pub(crate) fn streams(areas: &Image) -> Image {
    let [small, large] = STREAM;
    areas.map(|area| ((log2(area) - small) / (large - small)).clamp(0.0, 1.0)).softened(1)
}

/// What to add to a node's number for each of [`SIDES`].
fn steps(plane: &Image) -> [isize; 8] {
    SIDES.map(|[east, south]| east as isize + south as isize * plane.width as isize)
}

/// Water picks at random among the steeper ways down, or the grid would show on even slopes.
fn receivers(heights: &Image, luck: &Image) -> Vec<u32> {
    /// The low bits of a drop, which are replaced by its side.
    const SIDE: u32 = 7;
    let steepest = |parity: usize, per_length: f32| {
        let [a, b, c, d] =
            [0, 2, 4, 6].map(|side| heights.at(SIDES[side + parity].map(|by| by as isize)));
        combine([heights.own(), luck.own(), a, b, c, d], |[own, luck, a, b, c, d]| {
            let drop = |other: f32, side: u32| {
                let weight = ((luck + 3.0).to_bits() >> (2 * side + 4) & 3) as i32 + 2;
                let drop = (own - other) * per_length * weight as f32 - f32::EPSILON;
                f32::from_bits(drop.to_bits() & !SIDE | side)
            };
            let side = parity as u32;
            max(max(drop(a, side), drop(b, side + 2)), max(drop(c, side + 4), drop(d, side + 6)))
        })
    };
    let drops = [steepest(0, 1.0), steepest(1, FRAC_1_SQRT_2)];
    let drops =
        combine(drops.each_ref().map(Image::own), |[straight, diagonal]| max(straight, diagonal));
    let steps = steps(heights);
    let sink = heights.values().len() as u32;
    let mut receivers = vec![sink; sink as usize + 1];
    for ((node, drop), receiver) in
        drops.nodes().zip(drops.values()).zip(&mut receivers[drops.nodes()])
    {
        let below = node.wrapping_add_signed(steps[(drop.to_bits() & SIDE) as usize]);
        *receiver = if *drop > 0.0 { below as u32 } else { sink };
    }
    receivers
}
