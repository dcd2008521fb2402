//! Scattered discs that never touch: 1 in a disc's middle, falling to 0 at its rim.
//!
//! Each cell may hold one disc, whose radius is at most a cell. Where discs overlap, the second
//! strongest is taken from the strongest, which leaves a line of zeros between them.

use super::{Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, scramble, unit};
use crate::lanes::{Lanes, Scalar};
use crate::octaves::Octaves;

/// How far a disc strays from its cell's middle, along each axis.
const JITTER: f32 = 0.4;

/// Here the amplitude is the chance of a disc, and `turn` the least and greatest radius in cells.
pub(crate) struct Discs;

/// What one cell holds, in cells.
struct Held<L: Lanes> {
    hash: L::U,
    /// From the cell's middle.
    middle: [L::F; 2],
    radius: L::F,
    present: L::M,
}

#[inline(always)]
fn held<L: Lanes>(l: L, [i, j]: [L::U; 2], knobs: &Knobs<L>) -> Held<L> {
    let hash = scramble::<L>(knobs.seed ^ (i * AXIS_FACTORS[0]) ^ (j * AXIS_FACTORS[1]));
    let (traits, [smallest, largest]) = (scramble::<L>(hash), knobs.turn);
    Held {
        hash,
        middle: [
            unit(l, hash) * (2.0 * JITTER) - JITTER,
            unit(l, hash << 16) * (2.0 * JITTER) - JITTER,
        ],
        radius: smallest + (largest - smallest) * unit(l, traits),
        present: l.less(unit(l, traits << 16), knobs.amplitude),
    }
}

impl Kernel<2> for Discs {
    #[inline(always)]
    fn noise<L: Lanes>(l: L, [x, z]: [Place<L>; 2], knobs: &Knobs<L>) -> Sample<L, 2> {
        let zero = l.float(0.0);
        let (mut first, mut second) = (zero, zero);
        for row in -1..=1 {
            for column in -1..=1 {
                let i = x.beside(l, l.word(column as u32), knobs.switches.tiled);
                let j = z.beside(l, l.word(row as u32), knobs.switches.tiled);
                let disc = held(l, [i, j], knobs);
                let dx = x.offset - disc.middle[0] - column as f32;
                let dz = z.offset - disc.middle[1] - row as f32;
                let strength = l.float(1.0) - l.sqrt(dx * dx + dz * dz) / disc.radius;
                let strength = l.select(disc.present, strength, zero);
                second = l.max(second, l.min(first, strength));
                first = l.max(first, strength);
            }
        }
        Sample::flat(l, first - second)
    }
}

/// One of the discs of [`Octaves::discs`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// In ticks.
    pub middle: [i64; 2],
    /// In units. A period stretches cells, and then this is the longer half-axis.
    pub radius: f64,
    /// Equal for discs that a period repeats.
    pub hash: u32,
}

impl Octaves {
    /// The cell of [`Self::discs`] that holds a position.
    pub fn disc_cell(&self, ticks: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| self.list[0].scales[axis].endless_cell(ticks[axis]))
    }

    /// The sides of such a cell, in units.
    pub fn disc_cell_size(&self) -> [f64; 2] {
        [0, 1].map(|axis| 1.0 / f64::from(self.list[0].scales[axis].frequency))
    }

    /// No disc has a greater radius than this, in units.
    pub fn largest_disc(&self) -> f64 {
        /// Covers the rounding of a radius.
        const SLACK: f64 = 1.0001;
        let [across, down] = self.disc_cell_size();
        f64::from(self.list[0].turn[1]) * if across > down { across } else { down } * SLACK
    }

    /// The disc in a cell, if it has one.
    pub fn disc(&self, cell: [i64; 2]) -> Option<Disc> {
        let octave = &self.list[0];
        let scales = [&octave.scales[0], &octave.scales[1]];
        let wrapped = [0, 1].map(|axis| Scalar.word(scales[axis].wrap(cell[axis])));
        let disc = held(Scalar, wrapped, &octave.knobs(Scalar, self.switches));
        disc.present.then(|| Disc {
            middle: [0, 1].map(|axis| scales[axis].position(cell[axis], disc.middle[axis])),
            radius: f64::from(disc.radius / Scalar.min(scales[0].frequency, scales[1].frequency)),
            hash: disc.hash.0,
        })
    }
}
