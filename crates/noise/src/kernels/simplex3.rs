//! Simplex noise in space.
//!
//! The simplex lattice in three dimensions is body-centred cubic. Here it lies along the axes, as
//! two cubic lattices, one on the cells' middles and one on their corners, so it tiles with any
//! period. A tetrahedron has two vertices of each: the nearest, and its neighbour along the axis
//! of the largest offset. All others are at least √½ away and weigh nothing, so `slabs` can sum
//! the neighbour along y and the one along x or z with no choice to make.

use super::directions::in_space;
use super::simplex2::weighted;
use super::{Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, stir};
use crate::lanes::Lanes;

/// With unit gradients the largest sum is 1 / 107.653.
pub(crate) const SCALE: f32 = 107.65;

/// Just under ½, so that rounding never leaves two neighbours with some weight.
const REACH: f32 = 0.499_999_5;

/// Gives the corners other hashes than the middles.
const CORNER_SALT: u32 = 0xB529_7A4D;

/// A plane of vertices, seen from the sample along one axis.
#[derive(Clone, Copy)]
pub(crate) struct Level<L: Lanes> {
    pub hash: L::U,
    pub offset: L::F,
}

impl<L: Lanes> Level<L> {
    /// For each cubic lattice, the nearest and the next.
    #[inline(always)]
    pub fn all(l: L, at: Place<L>, axis: usize, tiled: bool) -> [[Self; 2]; 2] {
        let corner = at.nearer_end(l, tiled);
        [
            [Self::new(at, axis), Self::new(at.neighbour(l, tiled), axis)],
            [Self::new(corner, axis), Self::new(corner.neighbour(l, tiled), axis)],
        ]
    }

    #[inline(always)]
    fn new(at: Place<L>, axis: usize) -> Self {
        Self { hash: at.cell * AXIS_FACTORS[axis], offset: at.offset }
    }
}

/// A line of vertices along y: all that they need to know of x and z.
#[derive(Clone, Copy)]
pub(crate) struct Post<L: Lanes> {
    hash: L::U,
    offset: [L::F; 2],
    /// What x and z leave of the weight.
    pub weight: L::F,
}

impl<L: Lanes> Post<L> {
    /// For each cubic lattice, the nearest and the next.
    #[inline(always)]
    pub fn all(l: L, x: Place<L>, z: Place<L>, knobs: &Knobs<L>) -> [[Self; 2]; 2] {
        let tiled = knobs.switches.tiled;
        let (x, z) = (Level::all(l, x, 0, tiled), Level::all(l, z, 2, tiled));
        [Self::pair(l, x[0], z[0], knobs.seed), Self::pair(l, x[1], z[1], knobs.seed + CORNER_SALT)]
    }

    #[inline(always)]
    fn pair(l: L, x: [Level<L>; 2], z: [Level<L>; 2], seed: L::U) -> [Self; 2] {
        let along_x = l.less(l.abs(z[0].offset), l.abs(x[0].offset));
        let hash = l.select_word(along_x, x[1].hash ^ z[0].hash, x[0].hash ^ z[1].hash);
        let offset = [
            l.select(along_x, x[1].offset, x[0].offset),
            l.select(along_x, z[0].offset, z[1].offset),
        ];
        [
            Self::new(l, x[0].hash ^ z[0].hash ^ seed, [x[0].offset, z[0].offset]),
            Self::new(l, hash ^ seed, offset),
        ]
    }

    #[inline(always)]
    fn new(l: L, hash: L::U, [x, z]: [L::F; 2]) -> Self {
        Self { hash, offset: [x, z], weight: l.float(REACH) - (x * x + z * z) }
    }

    /// The gradient of its vertex on the level with this hash, and the part of the gradient's dot
    /// product that comes from x and z.
    #[inline(always)]
    pub fn gradient(&self, l: L, level: L::U, knobs: &Knobs<L>) -> ([L::F; 3], L::F) {
        let gradient = in_space(l, stir::<L>(self.hash ^ level), knobs);
        (gradient, gradient[0] * self.offset[0] + gradient[2] * self.offset[1])
    }

    #[inline(always)]
    fn sample(&self, l: L, y: Level<L>, knobs: &Knobs<L>) -> Sample<L, 3> {
        let (gradient, ramp) = self.gradient(l, y.hash, knobs);
        let (weight, ramp) = (self.weight - y.offset * y.offset, gradient[1] * y.offset + ramp);
        let (t, d) = (l.positive_part(weight), [self.offset[0], y.offset, self.offset[1]]);
        let mut sample = Sample::flat(l, weighted(l, weight, ramp));
        for axis in 0..3 {
            sample.slope[axis] = t * t * t * (t * gradient[axis] - ramp * 8.0 * d[axis]);
        }
        sample
    }
}

pub(crate) struct Simplex3;

impl Kernel<3> for Simplex3 {
    const HOT: bool = true;
    const HAS_ROWS: bool = true;

    #[inline(always)]
    fn noise<L: Lanes>(l: L, [x, y, z]: [Place<L>; 3], knobs: &Knobs<L>) -> Sample<L, 3> {
        let (posts, levels) =
            (Post::all(l, x, z, knobs), Level::all(l, y, 1, knobs.switches.tiled));
        let middles = edge(l, posts[0], levels[0], knobs);
        middles.plus(edge(l, posts[1], levels[1], knobs)).times(knobs.amplitude * SCALE)
    }
}

/// What the two vertices of one cubic lattice add.
#[inline(always)]
fn edge<L: Lanes>(
    l: L,
    [post, aside]: [Post<L>; 2],
    [level, next]: [Level<L>; 2],
    knobs: &Knobs<L>,
) -> Sample<L, 3> {
    let along_y =
        l.less(aside.weight - level.offset * level.offset, post.weight - next.offset * next.offset);
    let far = Post {
        hash: l.select_word(along_y, post.hash, aside.hash),
        offset: [
            l.select(along_y, post.offset[0], aside.offset[0]),
            l.select(along_y, post.offset[1], aside.offset[1]),
        ],
        weight: l.select(along_y, post.weight, aside.weight),
    };
    let far_level = Level {
        hash: l.select_word(along_y, next.hash, level.hash),
        offset: l.select(along_y, next.offset, level.offset),
    };
    post.sample(l, level, knobs).plus(far.sample(l, far_level, knobs))
}
