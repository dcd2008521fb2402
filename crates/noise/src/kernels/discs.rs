//! Scattered discs that never touch: 1 in a disc's middle, falling to 0 at its rim.
//!
//! Each cell may hold one disc, whose radius is at most a cell. Where discs overlap, the second
//! strongest is taken from the strongest, which leaves a line of zeros between them.

use super::{Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, scramble, unit};
use crate::lanes::Lanes;

/// How far a disc strays from its cell's middle, along each axis.
const JITTER: f32 = 0.4;

/// Here the amplitude is the chance of a disc, and `turn` the least and greatest radius in cells.
pub(crate) struct Discs;

impl Kernel<2> for Discs {
    #[inline(always)]
    fn noise<L: Lanes>(l: L, [x, z]: [Place<L>; 2], knobs: &Knobs<L>) -> Sample<L, 2> {
        let [smallest, largest] = knobs.turn;
        let zero = l.float(0.0);
        let (mut first, mut second) = (zero, zero);
        for row in -1..=1 {
            for column in -1..=1 {
                let i = x.beside(l, l.word(column as u32), knobs.switches.tiled);
                let j = z.beside(l, l.word(row as u32), knobs.switches.tiled);
                let place =
                    scramble::<L>(knobs.seed ^ (i * AXIS_FACTORS[0]) ^ (j * AXIS_FACTORS[1]));
                let traits = scramble::<L>(place);
                let dx = x.offset + unit(l, place) * (2.0 * JITTER) - (column as f32 + JITTER);
                let dz = z.offset + unit(l, place << 16) * (2.0 * JITTER) - (row as f32 + JITTER);
                let radius = smallest + (largest - smallest) * unit(l, traits);
                let strength = l.float(1.0) - l.sqrt(dx * dx + dz * dz) / radius;
                let present = l.less(unit(l, traits << 16), knobs.amplitude);
                let strength = l.select(present, strength, zero);
                second = l.max(second, l.min(first, strength));
                first = l.max(first, strength);
            }
        }
        Sample::flat(l, first - second)
    }
}
