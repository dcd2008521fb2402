//! Gullies, cut along the dry reaches of the drainage network, so that they join as its streams do.
//!
//! Lengths are in detail units. Each pair holds the inputs at which a ramp is 0 and 1, unless it
//! says otherwise.

use super::Site;
use super::cover::Cover;
use crate::stencil::scalar::{max, min, ramp};
use crate::stencil::zip;

/// Drainage area at which a gully starts on average soil: the channel initiation threshold.
const CHANNEL_HEAD_AREA: f32 = 4.0;
/// How much noise varies the square root of the threshold.
const THRESHOLD_NOISE: f32 = 6.0;
/// The least share of that root which the noise leaves.
const MIN_THRESHOLD_SHARE: f32 = 0.5;
/// Scree raises the threshold by this multiple, since water sinks into it.
const SCREE_INFILTRATION: f32 = 3.0;
/// Ramp of a gully's presence over its drainage area, in multiples of the threshold.
const PRESENT: [f32; 2] = [0.4, 2.0];
/// Drainage area at which a gully has half of its depth, in multiples of the threshold.
const HALF_DEPTH_AREA: f32 = 4.0;
/// Depth to which the nodes of a mature gully are cut, per unit of slope.
const INCISION: f32 = 0.15;
/// What is added to that slope, and the most that the sum counts for.
const INCISION_SLOPE: [f32; 2] = [0.15, 0.7];
/// A reach is cut deeper than its receiver by at most this share of the drop between them, so that
/// it forms no depression.
const LEVELLING: f32 = 0.7;
/// Reaches over which that limit is passed upstream.
pub(super) const SETTLING: usize = 4;
/// A bed makes up for this share of what the spline between the nodes would fill in.
const SHARPNESS: f32 = 0.8;
/// Depth of the notch that a bed has besides, per unit of slope.
const NOTCH: f32 = 0.04;
/// What is added to that slope, and the most that the sum counts for.
const NOTCH_SLOPE: [f32; 2] = [0.12, 1.0];
/// Width of a shallow gully's bank.
const BANK: f32 = 0.6;
/// Depth at which a gully's bank is twice as wide.
const DEEP: f32 = 0.35;
/// The greatest width of a bank, in cells.
const MAX_BANK_CELLS: f32 = 1.5;
/// How much noise varies a bank's width.
const BANK_VARIETY: f32 = 1.5;
/// The least share of that width which the noise leaves.
const MIN_BANK_SHARE: f32 = 0.7;

/// A gully's sharp cross-section, which is finer than the lattice and so is cut when a tile is
/// read.
#[derive(Clone, Copy)]
pub struct Bed {
    /// Depth in metres.
    pub depth: f32,
    /// Width of each bank, in cells.
    pub bank: f32,
}

/// The gullies on a window.
pub(super) struct Gullies {
    /// For each reach, how much of a gully it is, from 0 to 1.
    pub shares: Vec<f32>,
    /// For each reach, the metres by which its node is lowered.
    cuts: Vec<f32>,
    /// For each node, 1 in a gully or a river.
    pub channels: Vec<f32>,
}

impl Gullies {
    pub fn new(site: &Site<'_>, cover: &Cover) -> Self {
        let detail_unit = site.detail_unit;
        let planes = [&cover.soil[..], &cover.patch, &cover.scree, &cover.broad_slope];
        let thresholds = zip(planes, |[soil, patch, scree, broad_slope]| {
            let side = detail_unit
                * max(1.0 + THRESHOLD_NOISE * (soil + 0.4 * patch), MIN_THRESHOLD_SHARE);
            // Gentle ground needs a larger drainage area.
            CHANNEL_HEAD_AREA
                * side
                * side
                * (1.0 + SCREE_INFILTRATION * scree)
                * (0.6 + 0.1 / (broad_slope + 0.04))
        });
        let mut gullies = Self { shares: vec![], cuts: vec![], channels: site.fixed.clone() };
        for (reach, &water) in site.streams.network.reaches.iter().zip(&site.streams.depths) {
            let node = reach.node as usize;
            let share = ramp(PRESENT, reach.drainage_area / thresholds[node]);
            let grown =
                reach.drainage_area / (reach.drainage_area + HALF_DEPTH_AREA * thresholds[node]);
            let power = min(cover.broad_slope[node] + INCISION_SLOPE[0], INCISION_SLOPE[1]);
            gullies.channels[node] = max(gullies.channels[node], share);
            gullies.shares.push(if water > 0.0 { 0.0 } else { share });
            gullies
                .cuts
                .push(INCISION * detail_unit * share * grown * power * (1.0 - site.fixed[node]));
        }
        gullies.remove_depressions(site);
        gullies
    }

    /// Limits the cuts so that every gully still drains.
    fn remove_depressions(&mut self, site: &Site<'_>) {
        let network = &site.streams.network;
        let fall = |(index, next): (usize, usize)| {
            (index, next, network.reaches[index].water_level - network.reaches[next].water_level)
        };
        let links: Vec<_> = network.edges().map(fall).collect();
        for _ in 0..SETTLING {
            let before = self.cuts.clone();
            for &(index, next, fall) in &links {
                self.cuts[index] = min(before[index], max(before[next] + LEVELLING * fall, 0.0));
            }
        }
    }

    /// The ground `bare` with the gullies' nodes lowered.
    pub fn carved(&self, site: &Site<'_>, bare: &[f32]) -> Vec<f32> {
        let mut ground = bare.to_vec();
        for (reach, cut) in site.streams.network.reaches.iter().zip(&self.cuts) {
            ground[reach.node as usize] -= cut;
        }
        ground
    }

    /// The cross-section of each reach. `surfaces` are the finished ground and its fill.
    pub fn beds(
        &self,
        site: &Site<'_>,
        cover: &Cover,
        bare: &[f32],
        surfaces: [&[f32]; 2],
    ) -> Vec<Bed> {
        let detail_unit = site.detail_unit;
        let [ground, fill] = surfaces.map(|plane| {
            site.window.pass([plane], [plane], |[[a, b, c, d, e, f, g, h]], [own]| {
                (16.0 * own + 4.0 * ((a + c) + (e + g)) + ((b + d) + (f + h))) / 36.0
            })
        });
        let bank = BANK * (detail_unit / site.cell).sqrt();
        let reaches = site.streams.network.reaches.iter();
        let beds = reaches.zip(&self.shares).zip(&self.cuts).map(|((reach, &share), &cut)| {
            let node = reach.node as usize;
            let carved = bare[node] - cut * share + (1.0 - share) * site.cell;
            let bottom = min(max(surfaces[0][node], surfaces[1][node]), carved);
            let hidden = max(max(ground[node], fill[node]) - bottom, 0.0);
            let notch =
                NOTCH * detail_unit * min(cover.slope[node] + NOTCH_SLOPE[0], NOTCH_SLOPE[1]);
            let depth = share * (SHARPNESS * hidden + notch * (1.0 - site.fixed[node]));
            let bank = bank * max(1.0 + BANK_VARIETY * cover.spot[node], MIN_BANK_SHARE);
            Bed {
                depth,
                bank: min(bank * (1.0 + ramp([0.0, DEEP * detail_unit], depth)), MAX_BANK_CELLS),
            }
        });
        beds.collect()
    }
}
