//! Valleys, rivers and lakes.
//!
//! An island is a closed basin: all its water ends in the sea around it. So it is solved once on
//! a coarse grid, and that *bake* is then read at any point.
//!
//! `sites` says where bakes lie. `bake` makes one: `steady_state` shapes the land, `lakes` and
//! `network` add the water, and `packed` lays it out for `read`.
//!
//! The solver works in *model metres*, in which the largest island is 9000 wide and 900 high. That
//! is why an islet and a continent both look right.

mod bake;
mod buckets;
mod cache;
mod fast_marching;
mod lakes;
mod level;
mod network;
mod packed;
mod plane;
mod priority_flood;
mod read;
mod routing;
mod sites;
mod steady_state;

pub(crate) use cache::Cache;
pub(crate) use packed::Bake;
pub(crate) use read::{CHANNELS, glsl};
pub(crate) use sites::{Land, Site, Sites};

use crate::Sampler;
use crate::program::Bounds;
use crate::recipe::Erode;
use std::sync::Arc;

const MODEL_WIDTH: f32 = 9000.0;
const MODEL_PEAK: f32 = 900.0;
/// What a square metre of land adds to a river, in m³/s: one metre of rain a year.
const RUNOFF: f64 = 1.0 / 31_557_600.0;

/// Hears the share of a bake that is done, and says whether to go on.
type Progress<'a> = &'a dyn Fn(f32) -> bool;

/// The bakes of one world, which are made when they are first asked for.
#[derive(Debug)]
pub(crate) struct Bakes {
    pub settings: Erode,
    pub seed: u64,
    /// A hash of everything that they depend on.
    pub identity: u64,
    pub sites: Sites,
    /// The height before erosion, and the hardness if there is one.
    pub input: Sampler,
    /// What is added to a position before a bake is read there.
    pub jitter: Sampler,
    pub cache: Arc<Cache>,
}

impl Bakes {
    /// `None` if `progress` cancelled it.
    pub fn bake(&self, site: &Site, progress: Progress<'_>) -> Option<Arc<Bake>> {
        if let Some(bakes) = &self.cache.fixed {
            let found = bakes.iter().find(|bake| bake.lattice.origin == site.lattice.origin);
            return Some(found.cloned().unwrap_or_else(|| Arc::new(Bake::empty())));
        }
        self.cache.get((self.identity, site.cell), || bake::bake(self, site, progress))
    }

    /// The bounds of each channel, given those of the height.
    pub fn bounds(&self, height: Bounds) -> [Bounds; CHANNELS] {
        let (unit, land) = (Bounds::UNIT, Bounds::around([0.0, height.least, height.most]));
        let rise = Bounds::around(
            [-1.0, 1.0].map(|sign| sign * (land.most - land.least) / self.sites.spacing),
        );
        let (water, discharge) =
            (Bounds::around([0.0, land.most]), Bounds::around([0.0, self.sites.area() * RUNOFF]));
        [land, rise, rise, unit, unit, land, unit, water, discharge, unit, unit]
    }
}

fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// 0 at `from`, 1 at `to`, and smooth between.
fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn power(x: f32, exponent: f32) -> f32 {
    crate::program::power(landform_noise::engine::Scalar, x, exponent)
}

/// A number in [0, 1) for a cell.
fn roll(seed: u32, cell: usize) -> f32 {
    let hash = (cell as u32 ^ seed).wrapping_mul(0x9E37_79B1);
    let hash = (hash ^ (hash >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((hash ^ (hash >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / 16_777_216.0
}
