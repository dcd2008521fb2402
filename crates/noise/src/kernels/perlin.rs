//! Classic gradient noise on a square lattice, with the quintic fade of Perlin's "Improving
//! Noise" (2002).

use super::directions::{COMPASS, in_plane, in_space};
use super::{HEADROOM, Kernel, Params, Sample, dot};
use crate::axis::Coordinate;
use crate::hash::{AXIS_FACTORS, stir};
use crate::lanes::Lanes;

pub(crate) struct Perlin;

impl<const D: usize> Kernel<D> for Perlin {
    #[inline(always)]
    fn noise<L: Lanes>(l: L, at: [Coordinate<L>; D], params: &Params<L>) -> Sample<L, D> {
        let mut corners = [Sample::flat(l, l.float(0.0)); 8];
        for (corner, sample) in corners.iter_mut().enumerate().take(1 << D) {
            let mut d = sample.slope;
            for axis in 0..D {
                d[axis] = at[axis].offset + (0.5 - (corner >> axis & 1) as f32);
            }
            sample.slope = gradient(l, &at, corner, params);
            sample.value = dot::<L, D>(&sample.slope, &d);
        }

        for (axis, place) in at.iter().enumerate() {
            let t = place.offset + 0.5;
            let fade = fade::<L>(place.offset);
            let fade_slope = t * t * (t - 1.0) * (t - 1.0) * 30.0;
            for pair in 0..1 << (D - 1 - axis) {
                let low = corners[2 * pair];
                let high = corners[2 * pair + 1];
                let mut mixed = low.times(l.float(1.0) - fade).plus(high.times(fade));
                mixed.slope[axis] = mixed.slope[axis] + (high.value - low.value) * fade_slope;
                corners[pair] = mixed;
            }
        }
        corners[0].times(scale::<L, D>(params))
    }
}

/// The gradient at one corner of a cell. Each bit of `corner` is a step along an axis.
#[inline(always)]
pub(crate) fn gradient<L: Lanes, const D: usize>(
    l: L,
    at: &[Coordinate<L>; D],
    corner: usize,
    params: &Params<L>,
) -> [L::F; D] {
    let mut hash = params.seed;
    for axis in 0..D {
        let index = at[axis].beside(l, l.word((corner >> axis) as u32 & 1), params.switches.tiled);
        hash = hash ^ (index * AXIS_FACTORS[axis]);
    }
    let hash = stir::<L>(hash);
    let mut gradient = [at[0].offset; D];
    if D == 2 {
        gradient.copy_from_slice(&in_plane(l, &COMPASS, hash, params));
    } else {
        gradient.copy_from_slice(&in_space(l, hash, params));
    }
    gradient
}

/// The weight of the far corners, at an offset from the middle of a cell.
#[inline(always)]
pub(crate) fn fade<L: Lanes>(offset: L::F) -> L::F {
    let t = offset + 0.5;
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// The factor of the mixed corners. Their largest value is √D / 2, in a cell's middle with all gradients
/// pointing at it.
#[inline(always)]
pub(crate) fn scale<L: Lanes, const D: usize>(params: &Params<L>) -> L::F {
    params.amplitude * (HEADROOM * 2.0 / (D as f32).sqrt())
}
