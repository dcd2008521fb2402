//! The regolith, which covers the bedrock of the finest level: creeping soil, scree, gullies,
//! valley floors and fans.
//!
//! ```text
//! cover ─▶ gullies ─▶ creep ─▶ floors ─▶ the gullies' beds
//! ```
//!
//! Lengths are in detail units, which are fixed in metres and not in cells, so a coarse level
//! exaggerates nothing. All constants here were tuned by eye, and by the measures in
//! `docs/realism.md`. Each pair holds the inputs at which a ramp is 0 and 1, unless it says
//! otherwise.

mod cover;
mod floors;
mod gullies;

pub use gullies::Bed;

use super::Streams;
use crate::stencil::scalar::{max, min, ramp};
use crate::stencil::{Around, Window, zip};
use cover::Cover;
use gullies::Gullies;

/// How far the regolith reads the ground around a node, in cells.
pub const GROUND_RADIUS: usize = floors::BLUR + 1;
/// How far the regolith reads the streams around a node, in cells.
pub const STREAM_RADIUS: usize = gullies::SETTLING + CREEP_PASSES + 1;

/// Diffusion passes that the creep is divided into.
const CREEP_PASSES: usize = 8;
/// Multiple of the creep rate that deep soil and scree each add.
const LOOSE_CREEP: f32 = 3.0;
/// Share of the creep rate that bare rock loses.
const ROCK_CREEP: f32 = 0.92;
/// Ramp of the soil's depth over its noise.
const DEEP: [f32; 2] = [-0.05, 0.25];
/// Ramp of the ground's firmness over its share of bare rock.
const FIRM: [f32; 2] = [0.0, 0.6];
/// The greatest share of the way to its neighbours' mean that a node moves in a pass. More would
/// oscillate.
const MAX_CREEP_RATE: f32 = 0.9;
/// Creep does not show on cells wider than this, and is skipped.
const MAX_CREEP_CELL: f32 = 8.0;

/// The regolith's uses of noise, each of which needs a seed of its own.
#[derive(Clone, Copy)]
pub enum Noise {
    Soil,
    Patches,
    Spots,
}

/// The window that regolith is built on, and its input planes.
pub struct Site<'a> {
    /// The metres that soil, gullies and crags are measured in.
    pub detail_unit: f32,
    /// The parameter `soil`.
    pub soil: f32,
    /// The distance that average soil creeps.
    pub creep: f32,
    /// Makes a plane of noise, given its use and the metres between its nodes.
    pub noise: &'a dyn Fn(Noise, f32) -> Vec<f32>,
    pub window: Window,
    pub cell: f32,
    pub streams: &'a Streams,
    /// The heights as the rivers left them, which are exact on the whole window.
    pub heights: Vec<f32>,
    /// 1 where the ground must not change: in and beside water.
    pub fixed: Vec<f32>,
    /// The metres inside a valley's floor.
    pub floor: Vec<f32>,
    pub hardness: Vec<f32>,
}

/// The finished planes.
pub struct Regolith {
    pub ground: Vec<f32>,
    /// The top of floors and fans, which lies under the ground where there are none.
    pub fill: Vec<f32>,
    pub rock: Vec<f32>,
    pub scree: Vec<f32>,
    pub roughness: Vec<f32>,
    /// The gully cross-section of each reach.
    pub beds: Vec<Bed>,
}

/// Covers the ground `bare` with regolith.
pub fn build(site: &Site<'_>, bare: &[f32]) -> Regolith {
    let cover = Cover::new(site);
    let gullies = Gullies::new(site, &cover);
    let ground = with_creep(site, &cover, &gullies, gullies.carved(site, bare));
    let [ground, fill] = floors::filled(site, &cover, &gullies, bare, &ground);
    let beds = gullies.beds(site, &cover, bare, [&ground, &fill]);
    Regolith { ground, fill, beds, roughness: cover.lumps(), rock: cover.rock, scree: cover.scree }
}

/// Applies soil creep (hillslope diffusion), which rounds the crests. Soil that reaches a channel
/// is washed away.
fn with_creep(site: &Site<'_>, cover: &Cover, gullies: &Gullies, mut ground: Vec<f32>) -> Vec<f32> {
    let cell_in_units = site.cell / site.detail_unit;
    if cell_in_units > MAX_CREEP_CELL {
        return ground;
    }
    let usual = min(
        (site.creep * site.creep) / (cell_in_units * cell_in_units) / CREEP_PASSES as f32,
        MAX_CREEP_RATE,
    );
    let planes = [&cover.rock[..], &cover.soil, &cover.scree, &site.fixed];
    let rates = zip(planes, |[rock, soil, scree, fixed]| {
        let loose = min(usual * (1.0 + LOOSE_CREEP * (ramp(DEEP, soil) + scree)), MAX_CREEP_RATE);
        loose * (1.0 - ROCK_CREEP * ramp(FIRM, rock)) * (1.0 - fixed)
    });
    let settling = zip([&gullies.channels], |[channel]| (1.0 - channel) * (1.0 - channel));
    for _ in 0..CREEP_PASSES {
        ground = site.window.pass(
            [&ground],
            [&ground, &rates, &settling],
            #[inline(always)]
            |[around], [own, rate, settling]| {
                let change = rate * (mean(around) - own);
                own + min(change, 0.0) + settling * max(change, 0.0)
            },
        );
    }
    ground
}

/// The mean of a node's eight neighbours, weighted so that no direction is favoured.
#[inline(always)]
fn mean([a, b, c, d, e, f, g, h]: Around) -> f32 {
    ((a + c) + (e + g)) * (1.0 / 6.0) + ((b + d) + (f + h)) * (1.0 / 12.0)
}
