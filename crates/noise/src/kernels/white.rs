//! White noise: one random value for each cell.

use super::{HEADROOM, Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, scramble, unit};
use crate::lanes::Lanes;

pub(crate) struct White;

impl<const D: usize> Kernel<D> for White {
    #[inline(always)]
    fn noise<L: Lanes>(l: L, at: [Place<L>; D], knobs: &Knobs<L>) -> Sample<L, D> {
        let mut hash = knobs.seed;
        for axis in 0..D {
            hash = hash ^ (at[axis].cell * AXIS_FACTORS[axis]);
        }
        let value = unit(l, scramble::<L>(hash)) * 2.0 - 1.0;
        Sample::flat(l, value * (knobs.amplitude * HEADROOM))
    }
}
