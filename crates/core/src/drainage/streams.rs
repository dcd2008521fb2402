//! Streams: a network whose reaches have smooth courses, widths and depths.

use super::{Curve, NO_RECEIVER, Network, Reach};
use landform_noise::engine::Lanes;
use serde::{Deserialize, Serialize};

/// How far [`Streams::smoothed`] and the levelling of confluences read around a node, in cells.
pub const STREAM_RADIUS: usize = 2 * SMOOTHING_PASSES + MAX_HALF_WIDTH as usize + 2;
/// The greatest half width of a river, in cells.
pub const MAX_HALF_WIDTH: f32 = 7.0;
/// The cells over which a bank rises from the water's edge to the land.
pub const BANK: f32 = 1.2;
/// Passes that smooth a stream's course.
const SMOOTHING_PASSES: usize = 2;

/// A reach that has water, for queries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WetReach {
    pub reach: Reach,
    /// Half the river's width, in cells.
    pub half_width: f32,
    /// The depth in the middle, in metres.
    pub depth: f32,
    /// The side from which the same river comes, or [`NO_RECEIVER`] at its source.
    pub source: u8,
    pub meets_sea: bool,
    /// The offset and the level at which the water ends, if its receiver is a reach that is not listed.
    pub end: Option<([f32; 2], f32)>,
    pub is_on_kept_ground: bool,
    pub curve: Curve,
}

impl WetReach {
    /// Whether a decoded reach is safe to use.
    pub fn is_valid(&self) -> bool {
        self.reach.is_valid() && self.source <= NO_RECEIVER && self.curve.is_valid()
    }
}

/// Rounds a water level to five fewer bits. A mean of equal levels is then that level again, so
/// that still water is exactly level.
#[inline(always)]
pub fn round_level<L: Lanes>(l: L, level: L::F) -> L::F {
    l.with_bits((l.bits(level) + 16) & !31)
}

/// A network with smoothed courses. Each vector has one entry for each reach.
pub struct Streams {
    pub network: Network,
    /// Index of the main donor.
    pub main_donors: Vec<usize>,
    /// Half the width, in cells.
    pub half_widths: Vec<f32>,
    /// Depth in metres, and 0 for a dry reach.
    pub depths: Vec<f32>,
    /// Whether the reach drains into the sea.
    pub meets_sea: Vec<bool>,
}

impl Streams {
    /// Smooths the courses of a network. Every reach is dry, and none meets the sea.
    pub fn smoothed(mut network: Network) -> Self {
        let main_donors = network.main_donors();
        for _ in 0..SMOOTHING_PASSES {
            let moves = network.smoothing_offsets(&main_donors);
            for (reach, by) in network.reaches.iter_mut().zip(moves) {
                let share = if reach.is_inherited { 0.25 } else { 0.5 };
                reach.offset =
                    [0, 1].map(|axis| (reach.offset[axis] + share * by[axis]).clamp(-1.0, 1.0));
            }
        }
        let count = main_donors.len();
        Self {
            network,
            main_donors,
            half_widths: vec![0.0; count],
            depths: vec![0.0; count],
            meets_sea: vec![false; count],
        }
    }

    /// The reaches that carry water in the tile that lies `margin` cells inside the window, for
    /// queries.
    pub fn wet_reaches(&self, keep: Option<Vec<f32>>, margin: usize) -> Vec<WetReach> {
        let Streams { network, half_widths, depths, meets_sea, .. } = self;
        let mut sources = vec![NO_RECEIVER; depths.len()];
        for (index, next) in network.edges().filter(|&(index, _)| depths[index] > 0.0) {
            if network.reaches[index].river_id == network.reaches[next].river_id
                && (sources[next] == NO_RECEIVER || self.main_donors[next] == index)
            {
                sources[next] = (network.reaches[index].direction + 4) % 8;
            }
        }
        let wet_reach = |index: usize| {
            let reach = network.reaches[index];
            Some(WetReach {
                reach: network.within_tile(&reach, margin)?,
                half_width: half_widths[index],
                depth: depths[index],
                source: sources[index],
                meets_sea: meets_sea[index],
                end: None,
                curve: Curve::default(),
                is_on_kept_ground: keep
                    .as_ref()
                    .is_some_and(|keep| keep[reach.node as usize] > 0.5),
            })
        };
        (0..depths.len()).filter(|&index| depths[index] > 0.0).filter_map(wet_reach).collect()
    }
}
