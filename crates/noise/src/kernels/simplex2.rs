//! Simplex noise in the plane, on the row lattice.
//!
//! The triangles are turned so that one edge runs along x. A cell is √⅔ wide and √2 tall:
//!
//! ```text
//!    ·───────●───────·───────●      edge row k
//!    │               │
//!    ●       k       ●              middle row k
//!    │           ×   │
//!    ·───────●───────·───────●      edge row k + 1
//! ```
//!
//! A sample × sums four vertices: the two of its middle row, and the two nearest of the nearer
//! edge row. The one outside its triangle weighs exactly 0, so nothing branches. Every factor
//! depends on x alone, on z alone or on the vertex alone, which `rows` makes use of.

use super::directions::{OBLIQUE, in_plane};
use super::{Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, stir};
use crate::lanes::Lanes;

/// √⅔, between the vertices of a row.
const COLUMN: f64 = 0.816_496_580_927_726;
/// √½, between rows.
const ROW: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// With unit gradients the largest sum is 1 / 99.204. Weights here are 1 − 2r², which is twice the
/// usual ½ − r², hence the 2⁴.
const SCALE: f64 = 99.2 / 16.0;

/// Gives the edge rows other hashes than the middle rows.
const EDGE_ROW_SALT: u32 = 0x68E3_1DA4;

/// What the four vertices need to know of x. The first two lie in the middle row.
#[derive(Clone, Copy)]
pub(crate) struct Across<L: Lanes> {
    pub hash: [L::U; 4],
    /// From each vertex, in columns.
    pub offset: [L::F; 4],
    /// The share of 2r² that this offset makes up.
    pub squared: [L::F; 4],
}

impl<L: Lanes> Across<L> {
    #[inline(always)]
    pub fn new(l: L, x: Place<L>, tiled: bool) -> Self {
        let (next, neighbour) = (x.beside(l, l.word(1), tiled), x.neighbour(l, tiled));
        let factor = AXIS_FACTORS[0];
        let own = x.cell * factor;
        let offset = [x.offset + 0.5, x.offset - 0.5, x.offset, neighbour.offset];
        let mut squared = offset;
        for value in &mut squared {
            *value = *value * *value * (4.0 / 3.0);
        }
        Self { hash: [own, next * factor, own, neighbour.cell * factor], offset, squared }
    }
}

/// What a row's two vertices need to know of z.
#[derive(Clone, Copy)]
pub(crate) struct Row<L: Lanes> {
    pub hash: L::U,
    /// From the row, in rows.
    pub offset: L::F,
    /// What this offset leaves of 1 − 2r².
    pub left: L::F,
}

impl<L: Lanes> Row<L> {
    /// The middle row and the nearer edge row.
    #[inline(always)]
    pub fn around(l: L, z: Place<L>, seed: L::U, tiled: bool) -> [Self; 2] {
        [Self::new(l, z, seed), Self::new(l, z.nearer_end(l, tiled), seed + EDGE_ROW_SALT)]
    }

    #[inline(always)]
    fn new(l: L, z: Place<L>, seed: L::U) -> Self {
        let offset = z.offset + z.offset;
        let hash = stir::<L>(z.cell * AXIS_FACTORS[1] + seed);
        Self { hash, offset, left: l.float(1.0) - offset * offset }
    }
}

/// The gradient for a vertex's hash, per column and per row, with the amplitude in it.
#[inline(always)]
pub(crate) fn gradient<L: Lanes>(l: L, hash: L::U, knobs: &Knobs<L>) -> [L::F; 2] {
    let [x, z] = in_plane(l, &OBLIQUE, hash, knobs);
    [x * (knobs.amplitude * (SCALE * COLUMN) as f32), z * (knobs.amplitude * (SCALE * ROW) as f32)]
}

/// What a vertex adds, given `1 − 2r²` and its gradient's dot product with the offset.
#[inline(always)]
pub(crate) fn weighted<L: Lanes>(l: L, weight: L::F, ramp: L::F) -> L::F {
    let t = l.positive_part(weight);
    let t2 = t * t;
    t2 * t2 * ramp
}

pub(crate) struct Simplex2;

impl Kernel<2> for Simplex2 {
    const CELL: [f64; 2] = [COLUMN, 2.0 * ROW];
    const HOT: bool = true;

    #[inline(always)]
    fn noise<L: Lanes>(l: L, [x, z]: [Place<L>; 2], knobs: &Knobs<L>) -> Sample<L, 2> {
        let tiled = knobs.switches.tiled;
        let across = Across::new(l, x, tiled);
        let [middle, edge] = Row::around(l, z, knobs.seed, tiled);
        let middle =
            vertex(l, &across, 0, &middle, knobs).plus(vertex(l, &across, 1, &middle, knobs));
        middle.plus(vertex(l, &across, 2, &edge, knobs).plus(vertex(l, &across, 3, &edge, knobs)))
    }
}

#[inline(always)]
fn vertex<L: Lanes>(
    l: L,
    across: &Across<L>,
    index: usize,
    row: &Row<L>,
    knobs: &Knobs<L>,
) -> Sample<L, 2> {
    let [gx, gz] = gradient(l, stir::<L>(across.hash[index] ^ row.hash), knobs);
    let (dx, dz) = (across.offset[index], row.offset);
    let (weight, ramp) = (row.left - across.squared[index], gz * dz + gx * dx);
    let t = l.positive_part(weight);
    let (t3, fall) = (t * t * t, ramp * 8.0);
    let slope = [t3 * (t * gx - fall * dx * (4.0 / 3.0)), t3 * (t * gz - fall * dz) * 2.0];
    Sample { value: weighted(l, weight, ramp), slope }
}

/// The mean of two noises, one with x and z swapped.
///
/// Every vertex is a zero of its noise, so ridges along the zeros would join the vertices and show
/// the lattice. The sum of two lattices has no fixed zeros.
pub(crate) struct Crossed;

impl Kernel<4> for Crossed {
    const CELL: [f64; 4] = [COLUMN, 2.0 * ROW, COLUMN, 2.0 * ROW];
    const READS: [usize; 4] = [0, 1, 1, 0];
    const HOT: bool = true;

    #[inline(always)]
    fn noise<L: Lanes>(l: L, at: [Place<L>; 4], knobs: &Knobs<L>) -> Sample<L, 4> {
        let knobs = Knobs { amplitude: knobs.amplitude * 0.5, ..*knobs };
        let a = Simplex2::noise(l, [at[0], at[1]], &knobs);
        let b = Simplex2::noise(l, [at[2], at[3]], &Knobs { seed: stir::<L>(knobs.seed), ..knobs });
        Sample { value: a.value + b.value, slope: [a.slope[0], a.slope[1], b.slope[0], b.slope[1]] }
    }
}
