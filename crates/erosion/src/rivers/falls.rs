//! Waterfalls and stepped reaches. A steep stream gathers its fall where it crosses hard rock, and runs
//! through a gorge below.

use super::drawn::is_drawn;
use super::tuning::TUNING;
use landform_core::drainage::Streams;
use landform_core::stencil::scalar::{max, min, ramp};
use std::iter::successors;

/// A waterfall gathers the fall of this many steps.
const STEPS: usize = 3;
/// The share of their slope that the reaches below a waterfall keep.
const GORGE: f32 = 0.15;
/// No plunge is higher than this many cells, or it would be a wall.
const MAX_HEIGHT: f32 = 0.65;
/// The share of a reach's fall that is a plunge: at a waterfall, and on a steep stream elsewhere.
const PLUNGE: [f32; 2] = [0.92, 0.6];

/// The changes that the falls make to the streams.
pub(super) struct Falls {
    /// The reaches in gorges, each with its new level.
    gorges: Vec<(usize, f32)>,
    /// For each reach, the share of its fall that is a plunge.
    pub plunges: Vec<f32>,
}

impl Falls {
    /// `rolls` is white noise from -1 to 1. No fall forms where `calm` is above 0, or with a `strength` of 0.
    pub fn new(
        streams: &Streams,
        [hardness, rolls, calm]: [&[f32]; 3],
        cell: f32,
        strength: f32,
    ) -> Self {
        let network = &streams.network;
        let level = |index: usize| network.reaches[index].water_level;
        let mut falls = Self { gorges: vec![], plunges: vec![0.0; streams.depths.len()] };
        for start in (0..streams.depths.len()).filter(|&index| streams.depths[index] > 0.0) {
            let is_free = |&index: &usize| {
                let reach = &network.reaches[index];
                streams.depths[index] > 0.0 && calm[reach.node as usize] == 0.0 && !is_drawn(reach)
            };
            let next = |&index: &usize| {
                network.receiver(index).filter(|&next| streams.main_donors[next] == index)
            };
            let path = || successors(Some(start), next).take(STEPS + 1).take_while(is_free);
            let Some(below) = path().nth(1) else { continue };
            let node = network.reaches[start].node as usize;
            let steep = strength * ramp(TUNING.stepped_slope, (level(start) - level(below)) / cell);
            let chance = TUNING.fall_chance * steep * ramp(TUNING.fall_hardness, hardness[node]);
            let highest = MAX_HEIGHT * cell;
            let fall = level(start) - level(below);
            match path().nth(STEPS).filter(|_| rolls[node].abs() < chance && fall < highest) {
                Some(foot) => {
                    let deepest = (1.0 - GORGE) * (level(below) - level(foot)) + f32::MIN_POSITIVE;
                    let share = (1.0 - GORGE) * min((highest - fall) / deepest, 1.0);
                    let lowered =
                        |index| (index, level(index) - share * (level(index) - level(foot)));
                    falls.gorges.extend(path().take(STEPS).skip(1).map(lowered));
                    falls.plunges[start] = PLUNGE[0];
                }
                None if rolls[node] < steep - 0.5 => falls.plunges[start] = PLUNGE[1] * steep,
                None => {}
            }
        }
        falls
    }

    /// Lowers the reaches in gorges, each of which stays above its receiver. Then it limits the plunges.
    pub fn cut(&mut self, streams: &mut Streams, cell: f32) {
        for &(index, level) in &self.gorges {
            let own = &mut streams.network.reaches[index].water_level;
            *own = min(*own, level);
        }
        let network = &streams.network;
        for (index, next) in network.edges() {
            if self.plunges[index] > 0.0 {
                let fall = network.reaches[index].water_level - network.reaches[next].water_level;
                let [east, south] = network.run(index);
                let highest = MAX_HEIGHT * cell * (east * east + south * south).sqrt();
                // The first of four pieces takes a quarter of the fall anyway.
                let most = (4.0 * highest / (fall + f32::MIN_POSITIVE) - 1.0) / 3.0;
                self.plunges[index] = max(min(self.plunges[index], most), 0.0);
            }
        }
    }
}
