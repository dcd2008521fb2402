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
//!   `bends`, `phases`, `meanders`, `profile`, `glaciers`, `basins`, `valleys` and `coasts` below it, and from `drawn`, `drawn_lakes` and
//!   `regrade` on all.
//! - `hairpins`, and the planning in `meanders` and `glaciers`, work on a level's rivers once it is solved.
//! - `law`, `relief` and `crests` say how each node erodes, `heights` solves that, and `routing` drains the
//!   result. `levels` is how they keep lakes level.
//! - `whole` and `flats` take the place of `slopes` and `land` on the top level of bounded land.
//! - `finish` starts from a `base`. Its `waters` come from `streams`, `falls`, `channels`, `lakes` and
//!   `fields`, and its ground from `floodplains`, `ice` and `ridges`. `relics`, `deltas` and `moraines` add
//!   what is laid out on coarser levels, through `ancestors`.
//! - `queries` serves the lists of waters.

mod ancestors;
mod base;
mod basins;
mod bends;
mod boundary;
mod canvas;
mod channels;
mod coasts;
mod crests;
mod deltas;
mod drawn;
mod drawn_lakes;
mod falls;
mod fields;
mod finish;
mod flats;
mod floodplains;
mod glaciers;
mod glsl;
mod hairpins;
mod heights;
mod ice;
mod inherit;
mod input;
mod lakes;
mod land;
mod law;
mod levels;
mod lowering;
mod meanders;
mod model;
mod moraines;
mod packed;
mod phases;
mod profile;
mod pyramid;
mod queries;
mod read;
mod regrade;
mod relics;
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
mod vector;
mod waters;
mod whole;

pub use lowering::StreamPowerEngine;

use landform_core::base::{Corners, Progress, Result, Threads};
use landform_core::drainage::{Surfaces, find_dams, find_waters};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Reader, SamplePoints, Sampler, ShaderSamples};
use landform_core::tiles::{Store, Tiles};
use landform_core::water::{Mouth, RiverExt, Waters};
use landform_noise::engine::Isa;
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

    /// Runs a query on the surface tiles.
    fn query<T>(&self, run: impl FnOnce(&Surfaces<'_>) -> T) -> T {
        run(&Surfaces {
            layout: &self.pyramid.layout,
            level: self.pyramid.level,
            tiles: &self.tiles,
            jitter: &self.jitter,
            summary: &|address| self.summary(address),
            ground: &|positions| self.ground(positions),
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
        for river in
            waters.rivers.iter_mut().filter(|river| self.has_sea && river.mouth == Mouth::Lake)
        {
            // A sink at the level of the sea holds sea.
            if river.points.last().is_some_and(|mouth| mouth.position[1] <= 0.0) {
                river.mouth = Mouth::Sea;
            }
        }
        if self.has_sea && datum < 0.0 {
            waters.rivers = waters.rivers.into_iter().filter_map(queries::drowned).collect();
            waters.rivers.retain(|river| extent.is_clipped || river.touches(area));
            waters.lakes.retain(|lake| lake.level > 0.0);
        }
        Ok(waters)
    }

    fn takes_in(&self, at: [f64; 2], is_lake: bool) -> bool {
        let Pyramid { inputs, settings, layout, level, .. } = &*self.pyramid;
        let margin = 1.5 * layout.cell(*level);
        let is_inside = |[from, to]: [[f64; 2]; 2]| {
            (0..2).all(|axis| (from[axis] + margin..to[axis] - margin).contains(&at[axis]))
        };
        let is_kept = |keep: &landform_core::stencil::Input| {
            let mut value = [0.0];
            keep.of(*level).at(at[0], at[1], &mut value).is_ok() && value[0] >= 0.5
        };
        settings.area.is_none_or(is_inside)
            && !(is_lake && inputs.keep.as_ref().is_some_and(is_kept))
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
