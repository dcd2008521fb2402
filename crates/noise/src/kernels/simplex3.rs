//! Simplex noise in space.
//!
//! The simplex lattice in three dimensions is body-centred cubic. Here it lies along the axes, as
//! two cubic lattices, one on the cells' middles and one on their corners, so it tiles with any
//! period. A tetrahedron has two vertices of each: the nearest, and its neighbour along the axis
//! of the largest offset. All others are at least √½ away and weigh nothing.

use super::directions::in_space;
use super::{Kernel, Knobs, Sample, surflet};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, stir};
use crate::lanes::Lanes;

/// With unit gradients the largest sum is 1 / 107.653.
const SCALE: f32 = 107.65;

/// Gives the corners other hashes than the middles.
const CORNER_SALT: u32 = 0xB529_7A4D;

pub(crate) struct Simplex3;

impl Kernel<3> for Simplex3 {
    const HOT: bool = true;

    #[inline(always)]
    fn noise<L: Lanes>(l: L, at: [Place<L>; 3], knobs: &Knobs<L>) -> Sample<L, 3> {
        let mut corner = at;
        for place in &mut corner {
            *place = place.nearer_end(l, knobs.switches.tiled);
        }
        let middles = edge(l, at, knobs.seed, knobs);
        middles
            .plus(edge(l, corner, knobs.seed + CORNER_SALT, knobs))
            .times(knobs.amplitude * SCALE)
    }
}

/// What the two vertices of one cubic lattice add.
#[inline(always)]
fn edge<L: Lanes>(l: L, at: [Place<L>; 3], seed: L::U, knobs: &Knobs<L>) -> Sample<L, 3> {
    let near = [at[0].offset, at[1].offset, at[2].offset];
    let mut near_hash = seed;
    // What stepping along each axis would change in the hash, and the offset it would leave.
    let (mut change, mut stepped) = ([seed; 3], near);
    for axis in 0..3 {
        let (own, next) =
            (at[axis].cell * AXIS_FACTORS[axis], at[axis].neighbour(l, knobs.switches.tiled));
        near_hash = near_hash ^ own;
        (change[axis], stepped[axis]) = (own ^ (next.cell * AXIS_FACTORS[axis]), next.offset);
    }

    let (x, y, z) = (l.abs(near[0]), l.abs(near[1]), l.abs(near[2]));
    let z_over_y = l.less(y, z);
    let x_wins = l.less(l.select(z_over_y, z, y), x);
    let far = [
        l.select(x_wins, stepped[0], near[0]),
        l.select(x_wins, near[1], l.select(z_over_y, near[1], stepped[1])),
        l.select(x_wins, near[2], l.select(z_over_y, stepped[2], near[2])),
    ];
    let change = l.select_word(x_wins, change[0], l.select_word(z_over_y, change[2], change[1]));

    let first = surflet(l, 0.5, near, in_space(l, stir::<L>(near_hash), knobs));
    first.plus(surflet(l, 0.5, far, in_space(l, stir::<L>(near_hash ^ change), knobs)))
}
