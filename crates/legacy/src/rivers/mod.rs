//! The erosion of recipe version 2: valleys and rivers on any land, endless too.
//!
//! The world is a pyramid of lattices, made lazily in tiles. Level 0, the *top*, is the coarsest,
//! and each further level is twice as fine as its *parent*. A level keeps its parent's rivers, and
//! solves only the short hillslopes between them.
//!
//! ```text
//! parent's land ─▶ boundary ─┬─▶ slopes ─▶ land ─▶ finish ─▶ packed ─▶ read, glsl, waters
//!         input ─▶           └───────────▶
//! ```
//!
//! `model` says how lengths follow the input. `inherit`, `valleys` and `lakes` make the `boundary`
//! conditions. `drainage` holds the passes that `slopes` and `land` share. `crests` and `coasts` shape
//! the slopes, and `streams` sizes the beds. [`landform_core::drainage`] holds the rest, and defines
//! the terms.

mod boundary;
mod coasts;
mod crests;
mod drainage;
mod finish;
mod glsl;
mod inherit;
mod lakes;
mod land;
mod lowering;
mod model;
mod packed;
mod pyramid;
mod read;
mod setup;
mod slopes;
mod stored;
mod streams;
mod surface;
mod valleys;

pub use lowering::RiverEngine;

use landform_core::drainage::{Layout, Surfaces, find_dams, find_waters};
use landform_core::water::RiverExt;
use model::Settings;
use pyramid::{Inputs, MAX_RAIN};

use landform_core::base::{Corners, Progress, Result, Threads, ticks};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Bounds, Reader, SamplePoints, Sampler, ShaderSamples};
use landform_core::tiles::{Store, Tiles};
use landform_core::water::{RUNOFF, River, Waters};
use landform_noise::engine::Isa;
use model::Model;
use pyramid::{Pyramid, SeedPurpose};
use std::sync::Arc;
use surface::{CHANNELS, Surface};

/// No river drains more than this many cells of the top level.
const MAX_BASIN_CELLS: f64 = 5e3;

/// One world's erosion, as its program and its queries read it.
#[derive(Debug)]
pub(crate) struct Rivers {
    pyramid: Arc<Pyramid>,
    tiles: Tiles,
    /// What is added to a position before the pyramid is read there.
    jitter: Sampler,
    /// World height of the simulation's sea level.
    datum: f64,
    has_sea: bool,
}

/// How a pyramid is read. No tile depends on these options.
pub(crate) struct ReadOptions {
    /// The level that is read.
    pub level: u8,
    /// The offset that is added to a position before it is read.
    pub jitter: Sampler,
    /// World height of the simulation's sea level.
    pub datum: f64,
    pub has_sea: bool,
}

impl Rivers {
    pub fn new(
        identity: u64,
        settings: Settings,
        layout: Layout,
        inputs: Inputs,
        ReadOptions { level, jitter, datum, has_sea }: ReadOptions,
        store: &Arc<Store>,
    ) -> Self {
        let model = Model::new(&settings, layout.cell(layout.finest));
        let pyramid = Arc::new(Pyramid { identity, settings, model, layout, inputs, level });
        Self { tiles: Tiles::new(pyramid.clone(), store), pyramid, jitter, datum, has_sea }
    }

    /// Runs a query on the surface tiles.
    fn query<T>(&self, run: impl FnOnce(&Surfaces<'_>) -> T) -> T {
        let ground = |position: [f64; 2]| {
            let [x, z] = position.map(ticks);
            let mut ground = [0.0];
            let points = SamplePoints { xs: &[x], zs: &[z], loose: true, displacement: None };
            self.fill(Isa::Scalar, &points, &mut ground);
            ground[0]
        };
        run(&Surfaces {
            layout: &self.pyramid.layout,
            level: self.pyramid.level,
            tiles: &self.tiles,
            jitter: &self.jitter,
            summary: &|address| Some(self.tiles.get_as::<packed::SurfaceTile>(address)?.summary()),
            ground: &|positions| positions.iter().copied().map(ground).collect(),
        })
    }

    /// The bounds of each channel.
    fn bounds(&self) -> Surface<Bounds> {
        let Pyramid { settings, layout, inputs, .. } = &*self.pyramid;
        let land = settings.eroded_bounds();
        let steepest = (land.most - land.least) / self.cell();
        let gradient = Bounds::around([-steepest, steepest]);
        let water = Bounds::around([0.0, land.most]);
        let rain = if inputs.rain.is_some() { MAX_RAIN } else { 1.0 };
        Surface {
            ground: land,
            east: gradient,
            south: gradient,
            weight: Bounds::UNIT,
            roughness: Bounds::UNIT,
            bed: land,
            dry: Bounds::UNIT,
            water,
            discharge: Bounds::around([
                0.0,
                MAX_BASIN_CELLS * layout.cell(0) * layout.cell(0) * rain * RUNOFF,
            ]),
            wetness: Bounds::UNIT,
            sediment: Bounds::UNIT,
            lake: water,
            rock: Bounds::UNIT,
            scree: Bounds::UNIT,
        }
    }
}

impl Reader for Rivers {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        read::fill(self, isa, points, planes);
    }

    fn cost(&self) -> f32 {
        16.0
    }

    fn fingerprint(&self) -> u64 {
        landform_noise::engine::derive_seed(self.pyramid.identity, self.pyramid.level.into())
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own)
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        glsl::write_directory(&self.pyramid, data, anchor, table);
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}

impl Erosion for Rivers {
    fn cell(&self) -> f64 {
        self.pyramid.layout.cell(self.pyramid.level)
    }

    fn cells(&self) -> Vec<f64> {
        self.tiles.simulation.cells().into_iter().rev().collect()
    }

    fn waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let clip = |corners| self.pyramid.clipped(corners);
        let mut waters =
            self.query(|surfaces| find_waters(surfaces, area, clip, extent, threads, progress))?;
        let points = waters.rivers.iter_mut().flat_map(|river| &mut river.points);
        points.for_each(|point| point.position[1] += self.datum);
        waters.lakes.iter_mut().for_each(|lake| lake.level += self.datum as f32);
        if self.has_sea && self.datum < 0.0 {
            waters.rivers = waters.rivers.into_iter().filter_map(River::above_sea).collect();
            waters.rivers.retain(|river| extent.is_clipped || river.touches(area));
            waters.lakes.retain(|lake| lake.level > 0.0);
        }
        Ok(waters)
    }

    fn dams(&self, area: Corners, threads: &Threads) -> Vec<[f64; 2]> {
        if self.pyramid.inputs.keep.is_none() {
            return vec![];
        }
        let spring_area = self.pyramid.model.spring_area;
        self.query(|surfaces| {
            find_dams(surfaces, area, stored::Field::Clearance, spring_area, threads)
        })
    }
}
