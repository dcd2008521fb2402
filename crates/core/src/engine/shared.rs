//! Lowering that every engine shares. Saved worlds depend on its bits, so an engine that needs
//! something else writes its own.

use crate::lowering::{Fractal, Lowered, Scope};
use crate::program::{Bounds, Builder, Id, Math};
use crate::water::RUNOFF;
use landform_noise::Settings;

/// The size of the jitter's waves and how far they move a position, both in cells. They were tuned by eye.
const JITTER_SIZE: f64 = 18.0;
const JITTER_REACH: f64 = 0.8;
const JITTER_LACUNARITY: f64 = 3.0;
/// The drainage areas, in cells, at which `flow` starts to rise from 0 and at which it reaches 1.
const FLOW_CELLS: [f64; 2] = [3.0, 3000.0];
const FLOW_EXPONENT: f64 = 0.15;
/// The eroded depth at which `wear` is a half, as a fraction of the relief.
const HALF_WEAR: f64 = 0.05;
/// The slope on which water has half of its erosive power.
const HALF_SCOUR: f64 = 0.15;

/// A small displacement of the position at which a simulation is read, which hides its grid.
pub fn jitter(cx: &mut dyn Scope, cell: f64, octaves: u32, persistence: f64) -> Lowered<[Id; 2]> {
    let settings = Settings::default()
        .size(JITTER_SIZE * cell)
        .octaves(octaves)
        .lacunarity(JITTER_LACUNARITY)
        .persistence(persistence)
        .period(cx.period_above().unwrap_or_default());
    let fractal = Fractal::new(settings, [-JITTER_REACH * cell, JITTER_REACH * cell]);
    Ok([cx.fractal(1, &fractal)?, cx.fractal(2, &fractal)?])
}

/// `Filled::Riverside`, from an engine's mask of rivers and their banks. It is whole wherever erosion has
/// more than a little `weight`.
pub fn riverside(builder: &mut Builder, mask: Id, weight: Id) -> Id {
    const WHOLE_AT: f64 = 0.15;
    let eroded = builder.math(Math::Unit, &[weight], &[0.0, WHOLE_AT]);
    builder.times(mask, eroded)
}

/// The mask `flow`, from 0 to 1.
pub fn flow(builder: &mut Builder, discharge: Id, cell: f64) -> Id {
    let root = builder.math(Math::Power, &[discharge], &[FLOW_EXPONENT]);
    let range = FLOW_CELLS.map(|cells| libm::pow(cells * cell * cell * RUNOFF, FLOW_EXPONENT));
    builder.math(Math::Unit, &[root], &range)
}

/// The present flow of water at a position, which gives its erosive power.
pub struct Scour {
    pub gradient: [Id; 2],
    pub discharge: Id,
    /// The metres between the simulation's nodes.
    pub cell: f64,
}

/// The mask `wear`, which combines the depth eroded between two heights with the water's erosive
/// power. `bounds` are the bounds of the eroded height.
pub fn wear(builder: &mut Builder, [before, after]: [Id; 2], bounds: Bounds, water: Scour) -> Id {
    let cut = builder.math(Math::Subtract, &[before, after], &[]);
    let cut = builder.math(Math::Max, &[cut, Builder::ZERO], &[]);
    let half_cut = libm::fmax(HALF_WEAR * (bounds.most - bounds.least), 1e-6);
    let cut = builder.math(Math::Saturate, &[cut], &[half_cut]);
    let slope = builder.math(Math::Length, &water.gradient, &[]);
    let slope = builder.math(Math::Saturate, &[slope], &[HALF_SCOUR]);
    let flow = flow(builder, water.discharge, water.cell);
    let flow = builder.math(Math::Root, &[flow], &[]);
    let scour = builder.math(Math::Multiply, &[flow, slope], &[]);
    builder.math(Math::AddScaled, &[scour, cut], &[0.5])
}
