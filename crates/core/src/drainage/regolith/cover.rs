//! Ground cover: where rock lies bare, where its debris comes to rest as scree, and how lumpy the
//! soil is.
//!
//! Lengths are in detail units. Each pair holds the inputs at which a ramp is 0 and 1.

use super::{Noise, Site};
use crate::stencil::scalar::{max, min, ramp};
use crate::stencil::{steepness, zip};

/// Feature sizes of the noises for soil depth, large outcrops and small outcrops.
const SOIL_SIZE: f32 = 32.0;
const PATCH_SIZE: f32 = 16.0;
const SPOT_SIZE: f32 = 4.0;
/// Passes that give the broad slope and the smoothed heights.
const BLUR_PASSES: usize = 3;

/// Ramp of bare rock over the exposure, which is a slope with the terms below added.
const EXPOSURE: [f32; 2] = [0.55, 1.3];
/// Ramp over the broad slope that confines bare rock to hillsides.
const HILLSIDE: [f32; 2] = [0.2, 0.55];
/// Weights of the exposure's terms: convex ground, the two outcrop noises, hard rock and thin soil.
const BY_CONVEXITY: f32 = 1.5;
const BY_PATCH: f32 = 0.9;
const BY_SPOT: f32 = 0.6;
const BY_HARDNESS: f32 = 0.4;
const BY_SOIL: f32 = 0.3;
/// The `soil` that adds nothing to the exposure.
const NEUTRAL_SOIL: f32 = 0.4;

/// Ramp of the debris supply over the share of bare rock.
const BREAKING: [f32; 2] = [0.35, 0.9];
/// The furthest that debris rolls.
const MAX_ROLLING_CELLS: usize = 6;
/// Typical run-out distance of debris.
const RUN_OUT: f32 = 9.0;
/// Ramp of scree over the amount of debris.
const THICK: [f32; 2] = [0.15, 0.5];
/// Ramp of scree over the share of bare rock under it.
const COVERING: [f32; 2] = [0.75, 0.4];
/// Ramp of scree over the slope.
const SLOPING: [f32; 2] = [0.25, 0.5];

/// Ramp of the soil's lumpiness over the broad slope.
const LUMPY_SLOPE: [f32; 2] = [-0.06, 0.3];
/// The least lumpiness that noise can leave.
const MIN_LUMPS: f32 = 0.15;
/// Lumpiness where the noise is 0.
const MEAN_LUMPS: f32 = 0.48;
/// How much noise varies the lumpiness.
const LUMP_VARIETY: f32 = 1.8;
/// Share of the lumpiness that scree hides.
const SCREE_SMOOTHING: f32 = 0.6;

/// The planes that describe the ground's cover.
pub(super) struct Cover {
    pub slope: Vec<f32>,
    /// The slope, blurred.
    pub broad_slope: Vec<f32>,
    /// Noise that varies the soil's depth.
    pub soil: Vec<f32>,
    /// Noise that places large outcrops.
    pub patch: Vec<f32>,
    /// Noise that places small outcrops.
    pub spot: Vec<f32>,
    /// Share of bare rock, from 0 to 1.
    pub rock: Vec<f32>,
    /// Share of scree, from 0 to 1.
    pub scree: Vec<f32>,
}

impl Cover {
    pub fn new(site: &Site<'_>) -> Self {
        let Site { detail_unit, window, cell, ref heights, .. } = *site;
        let noise = |size: f32, purpose| (site.noise)(purpose, size * detail_unit);
        let patch = noise(PATCH_SIZE, Noise::Patches);
        let spot = noise(SPOT_SIZE, Noise::Spots);
        let slope = window.pass([heights], [], |[around], []| steepness(around) / cell);
        let broad_slope = window.blurred(slope.clone(), BLUR_PASSES);
        let smooth = window.blurred(heights.clone(), BLUR_PASSES);
        let thin = BY_SOIL * (NEUTRAL_SOIL - site.soil);
        let rock = zip(
            [&slope, &broad_slope, heights, &smooth, &patch, &spot, &site.hardness],
            #[inline(always)]
            |[slope, broad_slope, own, smooth, patch, spot, hardness]| {
                let shape = slope + BY_CONVEXITY * (own - smooth) / cell;
                let noise_term = BY_PATCH * patch + BY_SPOT * spot;
                let exposure = shape + noise_term + BY_HARDNESS * (hardness - 0.5) + thin;
                let bare = (exposure - EXPOSURE[0]) / (EXPOSURE[1] - EXPOSURE[0]);
                ramp(HILLSIDE, broad_slope) * min(max(bare, 0.0), 1.0)
            },
        );
        let scree = zip([&debris(site, &rock, &smooth), &rock, &slope], |[debris, rock, slope]| {
            ramp(THICK, debris) * ramp(COVERING, rock) * ramp(SLOPING, slope)
        });
        Self { slope, broad_slope, soil: noise(SOIL_SIZE, Noise::Soil), patch, spot, rock, scree }
    }

    /// The soil's lumpiness at each node, from 0 to 1.
    pub fn lumps(&self) -> Vec<f32> {
        let planes = [&self.broad_slope[..], &self.soil, &self.patch, &self.spot, &self.scree];
        zip(planes, |[broad_slope, soil, patch, spot, scree]| {
            let noise_term = patch - 0.5 * soil + 0.6 * spot;
            let lumps = max(MEAN_LUMPS + LUMP_VARIETY * noise_term, MIN_LUMPS);
            min(ramp(LUMPY_SLOPE, broad_slope) * lumps * (1.0 - SCREE_SMOOTHING * scree), 1.0)
        })
    }
}

/// The amount of debris at each node. A node takes it from its higher neighbours, and most from the
/// steepest.
fn debris(site: &Site<'_>, rock: &[f32], heights: &[f32]) -> Vec<f32> {
    let kept = 1.0 - 0.5 * min(site.cell / (RUN_OUT * site.detail_unit), 1.0);
    let mut debris = zip([rock], |[rock]| ramp(BREAKING, rock));
    for _ in 0..MAX_ROLLING_CELLS {
        debris = site.window.pass(
            [&debris, heights],
            [&debris, heights],
            #[inline(always)]
            |[debris, heights], [own, height]| {
                let mut sum = 0.0;
                let mut weights = 1e-12;
                for side in 0..8 {
                    let drop = max(heights[side] - height, 0.0);
                    let weight = drop * drop * if side % 2 == 1 { 0.5 } else { 1.0 };
                    sum += weight * debris[side];
                    weights += weight;
                }
                max(own, sum / weights * kept)
            },
        );
    }
    debris
}
