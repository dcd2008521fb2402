//! The erosion of recipe version 2: valleys and rivers on any land, endless too.
//!
//! The world is a pyramid of lattices, each twice as fine as the one above, made lazily in tiles.
//! A level keeps the rivers of the one above, and solves only the short slopes between them.
//!
//! ```text
//! land, one level up ─▶ frame ─┬─▶ slopes ─▶ land ─▶ finish ─▶ packed ─▶ read, glsl, waters
//!              input ─▶        └───────────▶
//! ```
//!
//! `layout` says where nodes and tiles lie, and `model` how lengths follow the input. `inherit`,
//! `valleys` and `lakes` make the `frame`. `drainage` holds the passes that `slopes` and `land`
//! share, and `streams` sizes the beds. `waters`, `shores` and `dams` answer queries.

mod dams;
mod drainage;
mod finish;
mod frame;
mod glsl;
mod inherit;
mod lakes;
mod land;
mod layout;
mod model;
mod network;
mod packed;
mod pyramid;
mod read;
mod shores;
mod slopes;
mod stored;
mod streams;
mod valleys;
mod waters;

pub(crate) use layout::Layout;
pub(crate) use model::Settings;
pub(crate) use pyramid::{Inputs, MOST_RAIN};

use super::surface::CHANNELS;
use super::water::RUNOFF;
use super::{Erosion, Extent, Surface, Waters};
use crate::base::{Corners, Progress, Result, Threads};
use crate::program::{Bounds, Listed, Reader, Sampler, Spots, Supply};
use crate::tiles::{Store, Tiles};
use landform_noise::engine::Isa;
use model::Model;
use pyramid::{Dice, Pyramid};
use std::sync::Arc;

/// No river drains more than this many cells of the top level.
const LARGEST_BASIN: f64 = 5e3;

/// The pyramid of one world, to be read.
#[derive(Debug)]
pub(crate) struct Rivers {
    pyramid: Arc<Pyramid>,
    tiles: Tiles,
    /// What is added to a position before the pyramid is read there.
    jitter: Sampler,
}

impl Rivers {
    /// `level` is the one that is read.
    pub fn new(
        identity: u64,
        settings: Settings,
        layout: Layout,
        inputs: Inputs,
        (level, jitter): (u8, Sampler),
        store: &Arc<Store>,
    ) -> Self {
        let model = Model::new(&settings, layout.cell(layout.finest));
        let pyramid = Arc::new(Pyramid { identity, settings, model, layout, inputs, level });
        Self { tiles: Tiles::new(pyramid.clone(), store), pyramid, jitter }
    }

    /// The levels that show within an area, each over those before it. Only a preview has several:
    /// it shows a coarser one wherever it lacks a tile.
    fn levels_to_read(&self, area: Corners) -> impl Iterator<Item = u8> {
        /// Looking up more tiles than this takes longer than reading in vain.
        const FEW: i64 = 9;
        let finest = self.pyramid.level;
        let mut shown = 1u32 << finest;
        if self.tiles.is_preview() {
            shown = 0;
            for level in (0..=finest).rev() {
                let found = self.pyramid.surfaces(level, area, FEW).map(|addresses| {
                    let count = addresses
                        .iter()
                        .filter(|&&address| self.tiles.find(address).is_some())
                        .count();
                    (count > 0, count == addresses.len())
                });
                let (has_some, has_all) = found.unwrap_or((true, false));
                shown |= u32::from(has_some) << level;
                if has_all {
                    break;
                }
            }
        }
        (0..=finest).filter(move |level| shown >> level & 1 == 1)
    }
}

impl Reader for Rivers {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, spots: &Spots<'_>, planes: &mut [f32]) {
        read::fill(self, isa, spots, planes);
    }

    fn fingerprint(&self) -> u64 {
        landform_noise::engine::derive_seed(self.pyramid.identity, self.pyramid.level.into())
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own)
    }

    fn write_directory(&self, data: &[Listed<'_>], anchor: [i64; 2], table: &mut Vec<[u32; 4]>) {
        glsl::write_directory(&self.pyramid, data, anchor, table);
    }

    fn supply(&self) -> Option<&dyn Supply> {
        Some(&self.tiles)
    }
}

impl Erosion for Rivers {
    fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    fn cell(&self) -> f64 {
        self.pyramid.layout.cell(self.pyramid.level)
    }

    fn cells(&self) -> Vec<f64> {
        (0..=self.pyramid.level).rev().map(|level| self.pyramid.layout.cell(level)).collect()
    }

    fn bounds(&self, _: Bounds) -> Surface<Bounds> {
        let Pyramid { settings, layout, inputs, .. } = &*self.pyramid;
        let land = settings.eroded_bounds();
        let steepest = (land.most - land.least) / self.cell();
        let rise = Bounds::around([-steepest, steepest]);
        let water = Bounds::around([0.0, land.most]);
        let rain = if inputs.rain.is_some() { MOST_RAIN } else { 1.0 };
        Surface {
            ground: land,
            east: rise,
            south: rise,
            weight: Bounds::UNIT,
            roughness: Bounds::UNIT,
            bed: land,
            dry: Bounds::UNIT,
            water,
            discharge: Bounds::around([
                0.0,
                LARGEST_BASIN * layout.cell(0) * layout.cell(0) * rain * RUNOFF,
            ]),
            wetness: Bounds::UNIT,
            sediment: Bounds::UNIT,
            lake: water,
        }
    }

    fn waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        waters::find(self, area, extent, threads, progress)
    }

    fn dams(&self, area: Corners, threads: &Threads) -> Vec<[f64; 2]> {
        dams::find(self, area, threads)
    }
}
