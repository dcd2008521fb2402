//! The lakes of a surface tile, and the rims that hold them.
//!
//! A lake's level applies in each cell that has one of its nodes as a corner, and its water stands
//! wherever the ground there is lower. All other corners of those cells are its *rim*. The ground is
//! never below a bilinear floor that lies above the water on the rim, so a lake always ends at a
//! shore, whatever detail is added to the land.

use super::boundary::UNREACHED;
use super::finish::stamp;
use landform_core::drainage::{NO_RECEIVER, Streams};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, least, most, zip};

/// How far [`Lakes::new`] reads the streams around a node, beyond their widths, in cells.
pub(super) const RADIUS: usize = CLEARANCE as usize + 6;
/// A lake's nodes lie at least this many cells from the water of a lower river, whose bed would
/// breach the rim.
const CLEARANCE: f32 = 2.3;
/// They lie this many cells from the top of a step that falls by over `MAX_SILL_FALL` metres.
const FALL_CLEARANCE: f32 = 1.8;
const MAX_SILL_FALL: f32 = 0.04;
/// Water that stands fewer metres above the sea is no lake, and gets no rim to part it from the sea.
const MIN_LEVEL: f32 = 1e-3;
/// Some node of a lake has at least this many neighbours in it.
pub(super) const MIN_NEIGHBOURS: f32 = 3.0;
/// How far [`Lakes::silted`] reads the lakes around a node, in cells.
pub(super) const SILTING_RADIUS: usize = 2 * SMOOTHING_PASSES;
/// Smoothing passes over a lake's bed, and over the share of the land that it covers.
const SMOOTHING_PASSES: usize = 2;
/// Ramp of the silt over that share.
const SILTED: [f32; 2] = [0.95, 0.6];
/// How much noise varies that share.
const SHORE_NOISE: f32 = 1.5;
/// Ramp of a wide lake over the greatest such share nearby.
const WIDE: [f32; 2] = [0.75, 0.95];
/// The slope at which the floor falls away from a rim.
const RIM_SLOPE: f32 = 2.0;
/// Further from a rim, the floor lies this many cells under the ground.
const BURIED: f32 = 12.0;

/// The streams, and for each reach the cells from it to the far edge of its bed.
pub(super) type Rivers<'a> = (&'a Streams, &'a [f32]);

pub(super) struct Lakes {
    window: Window,
    /// For each node, the level of the lake whose bed it is, or 0.
    pub beds: Vec<f32>,
    /// For each node, the level of the lake that may cover it, or 0. That includes one more ring of
    /// nodes wherever there is room, so that the ground draws the shore and the lattice does not.
    pub levels: Vec<f32>,
}

/// The highest level that a lake may have on each node. It is 0 where `fading` is above 0.
fn limits((streams, extents): Rivers<'_>, fading: &[f32]) -> Vec<f32> {
    let mut limits = zip([fading], |[fading]| if fading > 0.0 { 0.0 } else { UNREACHED });
    let network = &streams.network;
    for (index, reach) in network.reaches.iter().enumerate() {
        if streams.depths[index] == 0.0 {
            continue;
        }
        let mut limit = |clearance: f32, level: f32| {
            let radius = extents[index] + clearance;
            stamp(network.window, reach, radius, |node, _| limits[node] = min(limits[node], level));
        };
        limit(CLEARANCE, reach.water_level);
        let below = network.receiver(index).map(|next| network.reaches[next].water_level);
        if let Some(below) = below.filter(|below| reach.water_level - below > MAX_SILL_FALL) {
            limit(FALL_CLEARANCE, below);
        }
    }
    limits
}

impl Lakes {
    /// Takes the land's `lakes`, but for the nodes near lower rivers and those where `fading` is above
    /// 0. `surface` is the ground or the water on it. `deep` is above 0 where a hollow is too deep to fill.
    pub fn new(
        rivers @ (streams, _): Rivers<'_>,
        [lakes, surface, fading, deep]: [&[f32]; 4],
    ) -> Self {
        let window = streams.network.window;
        if lakes.iter().all(|&level| level == 0.0) {
            return Self { window, beds: lakes.to_vec(), levels: lakes.to_vec() };
        }
        let limits = limits(rivers, fading);
        let network = &streams.network;
        let beds = zip([lakes, &limits], |[level, limit]| {
            if (level >= MIN_LEVEL) & (level <= limit) { level } else { 0.0 }
        });
        // A lake of one or two nodes would be a puddle between them, unless a river ends in it or
        // would have to cross it on an embankment.
        let covered = zip([&beds], |[level]| f32::from(level > 0.0));
        let mut counts = window.pass([&covered], [], |[around], []| around.iter().sum());
        for (reach, &depth) in network.reaches.iter().zip(&streams.depths) {
            let node = reach.node as usize;
            if reach.direction == NO_RECEIVER || depth > 0.0 && deep[node] > 0.0 {
                counts[node] = MIN_NEIGHBOURS;
            }
        }
        let beds = window.pass([&counts], [&beds, &counts], |[around], [level, own]| {
            if max(most(around), own) >= MIN_NEIGHBOURS { level } else { 0.0 }
        });
        let widened = window.pass(
            [&beds, surface],
            [&beds, surface, &limits],
            |[beds, around], [own, surface, limit]| {
                let level = most(beds);
                if (own == 0.0) & (level <= min(min(least(around), surface), limit)) {
                    level
                } else {
                    own
                }
            },
        );
        // Two lakes share no cell.
        let lowest = zip([&widened], |[level]| if level > 0.0 { level } else { UNREACHED });
        let levels =
            window.pass([&widened, &lowest], [&widened, &beds], |[highest, lowest], [own, bed]| {
                if (most(highest) <= own) & (least(lowest) >= own) { own } else { bed }
            });
        // A lone node in a lake would be a spike of its rim.
        let levels = window.pass([&levels], [&levels, &limits], |[around], [own, limit]| {
            let level = least(around);
            if (own == 0.0) & (level == most(around)) & (level <= limit) { level } else { own }
        });
        Self { window, beds, levels }
    }

    /// Adds `ponds`, which hold water only where gullies cut below their levels. They give way to lakes, to
    /// lower rivers and to each other.
    pub fn add_ponds(&mut self, rivers: Rivers<'_>, ponds: &[f32], fading: &[f32]) {
        let window = self.window;
        let lowest = zip([ponds], |[level]| if level > 0.0 { level } else { UNREACHED });
        let planes =
            [ponds, &limits(rivers, fading), &window.dilated(self.beds.clone(), 3), &self.levels];
        self.levels =
            window.pass([ponds, &lowest], planes, |[highest, lowest], [own, limit, lake, old]| {
                let is_alone = (most(highest) <= own) & (least(lowest) >= own);
                if is_alone & (own <= limit) & (lake == 0.0) { own } else { old }
            });
    }

    /// Evens out the beds in `ground`, and backs the rims. Then it silts up the shallows of wide lakes as far as `noise` says,
    /// so that a shore on level land does not follow the lattice. `freedom` is 0 where no shore may
    /// move, and 1 where it may move by about a cell.
    pub fn silted(
        &self,
        mut ground: Vec<f32>,
        [noise, freedom]: [&[f32]; 2],
        freeboard: f32,
    ) -> Vec<f32> {
        let window = self.window;
        for _ in 0..SMOOTHING_PASSES {
            // A mean of heights under the lake's level stays under it.
            ground = window.pass([&ground], [&ground, &self.beds], |[around], [own, lake]| {
                let sum: f32 = around.map(|height| min(height, lake)).iter().sum();
                if lake > 0.0 { min((sum + own) / 9.0, own.midpoint(lake)) } else { own }
            });
        }
        let cover =
            window.blurred(zip([&self.beds], |[level]| f32::from(level > 0.0)), SMOOTHING_PASSES);
        let widest = window.dilated(cover.clone(), SMOOTHING_PASSES);
        // The spline at a rim reads the nodes behind it, and must not dip under the water.
        let nearby = window.dilated(self.levels.clone(), 2);
        ground = zip([&ground, &nearby, &self.levels], |[ground, nearby, own]| {
            if (own == 0.0) & (nearby > 0.0) & (ground > 0.0) {
                max(ground, nearby + freeboard)
            } else {
                ground
            }
        });
        let planes = [&ground[..], &self.beds, &cover, &widest, noise, freedom];
        zip(planes, |[ground, level, cover, widest, noise, freedom]| {
            let silt = ramp(SILTED, cover + SHORE_NOISE * noise * ramp([1.0, 0.9], cover));
            let share = silt * ramp(WIDE, widest) * freedom * f32::from(level > 0.0);
            ground + (level + 2.0 * freeboard - ground) * share
        })
    }

    /// For each cell, the level of the lake at one of its corners, or 0.
    pub fn cells(&self) -> Vec<f32> {
        self.window.pass(
            [&self.levels],
            [&self.levels],
            |[[east, south_east, south, ..]], [own]| max(max(own, east), max(south_east, south)),
        )
    }

    /// The floor under `ground`, which stands `freeboard` above each lake on its rim.
    pub fn floor(&self, ground: &[f32], cell: f32, freeboard: f32) -> Vec<f32> {
        let buried = zip([ground], |[ground]| ground - BURIED * cell);
        if self.levels.iter().all(|&level| level == 0.0) {
            return buried;
        }
        let depths = self.window.pass([&self.levels], [&self.levels], |[around], [own]| {
            if most(around) > own { -(most(around) + freeboard) } else { UNREACHED }
        });
        let depths = self.window.spread(depths, 2, RIM_SLOPE * cell);
        zip([&buried, &depths], |[buried, depth]| max(buried, -depth))
    }
}
