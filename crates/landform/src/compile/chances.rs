//! Where each kind of scatter can stand, as nodes of the same program as the height.

use super::ground::{Terrain, is_on, limit, within};
use crate::build::Context;
use crate::recipe::{Band, Scatter};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Builder, Id, Math};

// All tuned by eye.
/// Clumps stand where their noise, from 0 to 1, is below the first of these where a kind can hardly grow, and
/// below the second where it thrives.
const CLUMP_LEVELS: [f64; 2] = [0.22, 0.64];
/// The span of that noise over which a clump's edge thins out.
const CLUMP_EDGE: f64 = 0.07;
/// The share of a clump's density that strays have outside it.
const STRAYS: f64 = 0.025;
/// A clump has its full density from this vigour.
const FULL_CLUMP: f64 = 0.5;

/// The probability that a candidate position gets an instance of a kind, and the kind's *vigour* there: how
/// well its `when` is met, from 0 to 1. `band` is the index of the heaviest band.
pub(super) fn chance(
    cx: &mut Context<'_>,
    scatter: &Scatter,
    bands: &[Band],
    band: Id,
    terrain: Terrain,
) -> Lowered<[Id; 2]> {
    let mut chance = cx.constant(scatter.chance);
    let whole = cx.constant(1.0);
    let vigour = within(cx, whole, &scatter.when)?;
    if scatter.clumps.is_some() || !scatter.when.is_empty() {
        let density = scatter.clumps.map_or(vigour, |size| clumped(cx, vigour, size));
        chance = cx.times(chance, density);
    }
    if !scatter.on.is_empty() {
        let on = is_on(cx, band, bands, &scatter.on);
        chance = cx.math(Math::Multiply, &[chance, on], &[]);
    }
    if let Some(density) = &scatter.density {
        let density = cx.unit_field(density)?;
        chance = cx.math(Math::Multiply, &[chance, density], &[]);
    }
    if !scatter.underwater {
        chance = limit(cx, chance, terrain.depth, [None, Some(f32::MIN_POSITIVE.into())], 0.0);
    }
    let road = cx.filled(Filled::Road)?;
    if !scatter.on_roads && road != Builder::ZERO {
        chance = limit(cx, chance, road, [None, Some(f32::MIN_POSITIVE.into())], 0.0);
    }
    for bare in [cx.filled(Filled::Site)?, cx.hole()] {
        if bare != Builder::ZERO {
            chance = limit(cx, chance, bare, [None, Some(f32::MIN_POSITIVE.into())], 0.0);
        }
    }
    chance = limit(cx, chance, terrain.height, [scatter.above, scatter.below], 0.0);
    Ok([
        limit(cx, chance, terrain.slope, [scatter.steeper_than, scatter.flatter_than], 0.0),
        vigour,
    ])
}

/// The density of a kind that grows in clumps. They close up where it thrives, and part where it does not.
fn clumped(cx: &mut Context<'_>, vigour: Id, size: f64) -> Id {
    let noise = cx.clumps(size);
    let level = cx.affine(vigour, CLUMP_LEVELS[1] - CLUMP_LEVELS[0], CLUMP_LEVELS[0]);
    let inside = cx.math(Math::Subtract, &[level, noise], &[]);
    let inside = cx.math(Math::Unit, &[inside], &[-CLUMP_EDGE / 2.0, CLUMP_EDGE / 2.0]);
    let inside = cx.clamp(inside, Bounds::around([STRAYS, 1.0]));
    let full = cx.math(Math::Unit, &[vigour], &[0.0, FULL_CLUMP]);
    cx.times(full, inside)
}
