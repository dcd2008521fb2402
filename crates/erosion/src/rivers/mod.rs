//! The erosion of recipe version 3, which only cuts: valleys, rivers and lakes on any land, endless too.
//!
//! The world is a pyramid of lattices, made lazily in tiles. A level keeps its parent's rivers, and
//! solves only the short hillslopes between them. [`landform_core::drainage`] defines the terms.
//!
//! ```text
//! parent's land ─▶ boundary ─┬─▶ slopes ─▶ land ─▶ finish ─▶ packed ─▶ read, glsl ─▶ lowering
//!  input, drawn ─▶           └───────────▶
//! ```
//!
//! - `setup`, `model` and `tuning` turn the step's parameters into lengths and slopes.
//! - `boundary` gathers what is fixed on a window: from `sinks` on the top level, from `inherit`,
//!   `bends`, `basins`, `valleys` and `coasts` below it, and from `drawn` and `regrade` on all.
//! - `law`, `relief` and `crests` say how each node erodes, `heights` solves that, and `routing` drains the
//!   result. `levels` is how they keep lakes level.
//! - `whole` and `flats` take the place of `slopes` and `land` on the top level of bounded land.
//! - `streams`, `lakes`, `ridges` and `fields` serve `finish`.

mod basins;
mod bends;
mod boundary;
mod coasts;
mod crests;
mod drawn;
mod fields;
mod finish;
mod flats;
mod glsl;
mod heights;
mod inherit;
mod input;
mod lakes;
mod land;
mod law;
mod levels;
mod lowering;
mod model;
mod packed;
mod pyramid;
mod read;
mod regrade;
mod relief;
mod ridges;
mod routing;
mod setup;
mod sinks;
mod slopes;
mod stored;
mod streams;
mod surface;
#[cfg(test)]
mod tests;
mod tuning;
mod valleys;
mod whole;

pub use lowering::StreamPowerEngine;

use landform_core::base::{Corners, Progress, Result, Threads, ticks};
use landform_core::drainage::{Surfaces, find_dams, find_waters};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Reader, SamplePoints, Sampler, SamplerExt, ShaderSamples};
use landform_core::tiles::{Store, Tiles};
use landform_core::water::{River, RiverExt, Waters};
use landform_noise::engine::Isa;
use packed::SurfaceTile;
use pyramid::{Pyramid, SeedPurpose};
use std::sync::Arc;
use surface::{CHANNELS, Surface};

/// One world's erosion, as its program and its queries read it.
#[derive(Debug)]
pub(crate) struct Rivers {
    pyramid: Arc<Pyramid>,
    tiles: Tiles,
    /// What is added to a position before the pyramid is read there.
    jitter: Sampler,
    has_sea: bool,
}

impl Rivers {
    fn new(pyramid: Pyramid, jitter: Sampler, has_sea: bool, store: &Arc<Store>) -> Self {
        let pyramid = Arc::new(pyramid);
        Self { tiles: Tiles::new(pyramid.clone(), store), pyramid, jitter, has_sea }
    }

    /// The ground without beds and detail, at a position that the jitter has already moved.
    fn ground(&self, position: [f64; 2]) -> f32 {
        let [x, z] = position.map(ticks);
        let mut channels = [0.0; 2];
        let points = SamplePoints { xs: &[x], zs: &[z], loose: true, displacement: None };
        self.fill(Isa::Scalar, &points, &mut channels);
        let [hillside, fill] = channels;
        let Pyramid { inputs, model, level, .. } = &*self.pyramid;
        let mut input = [0.0];
        if model.depth < 1.0 {
            let mut by = [0.0; 2];
            self.jitter.point(position[0], position[1], &mut by);
            let [x, z] = [0, 1].map(|axis| position[axis] - f64::from(by[axis]));
            inputs.height.of(*level).point(x, z, &mut input);
        }
        libm::fmaxf(hillside + (1.0 - model.depth) * input[0], fill)
    }

    /// Runs a query on the surface tiles.
    fn query<T>(&self, run: impl FnOnce(&Surfaces<'_>) -> T) -> T {
        run(&Surfaces {
            layout: &self.pyramid.layout,
            level: self.pyramid.level,
            tiles: &self.tiles,
            jitter: &self.jitter,
            summary: &|address| Some(self.tiles.get_as::<SurfaceTile>(address)?.summary.clone()),
            ground: &|position| self.ground(position),
        })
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
        let datum = self.pyramid.inputs.datum;
        let points = waters.rivers.iter_mut().flat_map(|river| &mut river.points);
        points.for_each(|point| point.position[1] += datum);
        waters.lakes.iter_mut().for_each(|lake| lake.level += datum as f32);
        if self.has_sea && datum < 0.0 {
            waters.rivers = waters.rivers.into_iter().filter_map(River::above_sea).collect();
            waters.rivers.retain(|river| extent == Extent::Clipped || river.touches(area));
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
