//! Converting an exact position to lattice coordinates.
//!
//! A position is a whole number of ticks, the fixed-point unit of length. Multiplied by a frequency
//! with 64 fraction bits, it becomes a wrapping 32.32 lattice coordinate: a cell, and an offset
//! from that cell's middle that is as precise far from the origin as near it. A warp's displacement
//! is added to the offset.

use crate::hash::unit;
use crate::lanes::{Lanes, Scalar, Wide};

const TWO_TO_THE_64: f64 = 18_446_744_073_709_551_616.0;

/// Keeps cell numbers within a period far from the sign bit.
const MAX_CELLS_IN_A_PERIOD: i64 = 1 << 29;

/// How one axis of one octave turns ticks into cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisScale {
    /// Cells per tick, with 64 fraction bits.
    pub step: i64,
    /// The coordinate of position 0, with 32 fraction bits.
    pub start: u64,
    /// The period in ticks, or 0.
    pub period: i64,
    /// The period in cells, or 0.
    pub cells: u32,
    /// Cells per unit of displacement.
    pub frequency: f32,
}

impl AxisScale {
    /// `cell` and `tick` are lengths in units. With a period, cells stretch to fit it.
    pub fn new(cell: f64, tick: f64, period: i64, random: u64) -> Self {
        // The cast saturates, at cells of two ticks. Positions cannot resolve finer ones.
        let mut step = (tick / cell * TWO_TO_THE_64) as i64;
        let mut start = random;
        let mut cells = 0;
        if period > 0 {
            let most = ((period - 1) / 2).clamp(1, MAX_CELLS_IN_A_PERIOD);
            cells = ((period as f64 * tick / cell).round() as i64).clamp(1, most) as u32;
            step = i64::try_from((i128::from(cells) << 64) / i128::from(period)).unwrap_or(0);
            start = random >> 32;
        }
        let frequency = (step as f64 / TWO_TO_THE_64 / tick) as f32;
        Self { step, start, period, cells, frequency }
    }

    /// The cells in a length.
    pub fn cells_in(&self, ticks: u64) -> f64 {
        ticks as f64 * self.step as f64 / TWO_TO_THE_64
    }

    /// The cell that holds a position, and the position within that cell as a 32-bit fraction.
    #[inline(always)]
    pub fn locate(&self, ticks: i64) -> (u32, u32) {
        if self.period == 0 {
            return self.locate_unwrapped(ticks);
        }
        let (cell, fraction) = self.locate_unwrapped(ticks.rem_euclid(self.period));
        (if cell == self.cells { 0 } else { cell }, fraction)
    }

    #[inline(always)]
    fn locate_unwrapped(&self, ticks: i64) -> (u32, u32) {
        let travelled = (i128::from(ticks) * i128::from(self.step)) >> 32;
        let coordinate = (travelled as u64).wrapping_add(self.start);
        ((coordinate >> 32) as u32, coordinate as u32)
    }

    /// [`Self::locate`] for many positions.
    #[inline(always)]
    pub fn locate_all(&self, ticks: &[i64], cells: &mut [u32], fractions: &mut [u32]) {
        let places = ticks.iter().zip(cells.iter_mut().zip(fractions));
        if self.period != 0 {
            places.for_each(|(&at, (cell, fraction))| (*cell, *fraction) = self.locate(at));
            return;
        }
        for (&at, (cell, fraction)) in places {
            (*cell, *fraction) = locate_by_halves(at, self.step, self.start);
        }
    }

    /// The unwrapped cell number of a position, which runs on past the period and past 32 bits.
    pub fn endless_cell(&self, ticks: i64) -> i64 {
        let (periods, ticks) = match self.period {
            0 => (0, ticks),
            period => (ticks.div_euclid(period), ticks.rem_euclid(period)),
        };
        let coordinate =
            ((i128::from(ticks) * i128::from(self.step)) >> 32) + i128::from(self.start);
        (coordinate >> 32) as i64 + periods * i64::from(self.cells)
    }

    /// Wraps a cell number from [`Self::endless_cell`] to the one that [`Self::locate`] gives.
    pub fn wrap(&self, cell: i64) -> u32 {
        if self.period == 0 { cell as u32 } else { cell.rem_euclid(self.cells.into()) as u32 }
    }

    /// The position that lies `offset` from the middle of an unwrapped cell.
    pub fn position(&self, cell: i64, offset: f32) -> i64 {
        let periods = cell.checked_div_euclid(self.cells.into()).unwrap_or(0);
        let fraction = ((f64::from(offset) + 0.5) * 4_294_967_296.0) as i128;
        let coordinate = (i128::from(cell - periods * i64::from(self.cells)) << 32) + fraction;
        let ticks = ((coordinate - i128::from(self.start)) << 32) / i128::from(self.step.max(1));
        ticks as i64 + periods * self.period
    }

    /// The lattice coordinate of one position.
    #[inline(always)]
    pub fn place(&self, ticks: i64) -> Coordinate<Scalar> {
        let (cell, fraction) = self.locate(ticks);
        Coordinate::new(Scalar, Scalar.word(cell), Scalar.word(fraction), Scalar.word(self.cells))
    }
}

/// [`AxisScale::locate`] without a period, from products of 32-bit halves, which vectorise.
#[inline(always)]
pub(crate) fn locate_by_halves(ticks: i64, step: i64, start: u64) -> (u32, u32) {
    let ticks_high = (ticks >> 32) as u64;
    let ticks_low = u64::from(ticks as u32);
    let step_high = step as u64 >> 32;
    let step_low = u64::from(step as u32);
    let coordinate = start
        .wrapping_add(ticks_high.wrapping_mul(step as u64))
        .wrapping_add(ticks_low.wrapping_mul(step_high))
        .wrapping_add(ticks_low.wrapping_mul(step_low) >> 32);
    ((coordinate >> 32) as u32, coordinate as u32)
}

/// The lattice coordinates of some positions along one axis.
pub(crate) struct Located<const N: usize> {
    cells: [u32; N],
    fractions: [u32; N],
    period: u32,
}

impl<const N: usize> Located<N> {
    #[inline(always)]
    pub fn new(scale: &AxisScale, ticks: &[i64]) -> Self {
        let mut this = Self { cells: [0; N], fractions: [0; N], period: scale.cells };
        scale.locate_all(ticks, &mut this.cells, &mut this.fractions);
        this
    }

    #[inline(always)]
    pub fn place<L: Wide>(&self, l: L, first: usize) -> Coordinate<L> {
        Coordinate::new(
            l,
            l.load_words(&self.cells[first..]),
            l.load_words(&self.fractions[first..]),
            l.word(self.period),
        )
    }

    /// The coordinate of one of the positions.
    #[inline(always)]
    pub fn one(&self, index: usize) -> Coordinate<Scalar> {
        self.place(Scalar, index)
    }

    /// The cell of each position.
    #[inline(always)]
    pub fn cells(&self) -> &[u32; N] {
        &self.cells
    }

    /// Whether two of the positions lie in the same half of one cell.
    #[inline(always)]
    pub fn same_half(&self, a: usize, b: usize) -> bool {
        (self.cells[a] ^ self.cells[b]) | (self.fractions[a] ^ self.fractions[b]) >> 31 == 0
    }
}

/// Where a sample lies along one axis of a lattice.
#[derive(Clone, Copy)]
pub(crate) struct Coordinate<L: Lanes> {
    pub cell: L::U,
    /// Offset from the middle of the cell, in [-½, ½].
    pub offset: L::F,
    /// The period in cells, or 0.
    pub cells: L::U,
}

impl<L: Lanes> Coordinate<L> {
    #[inline(always)]
    pub fn new(l: L, cell: L::U, fraction: L::U, cells: L::U) -> Self {
        Self { cell, offset: unit(l, fraction) - 0.5, cells }
    }

    #[inline(always)]
    pub fn zero(l: L) -> Self {
        Self { cell: l.word(0), offset: l.float(0.0), cells: l.word(0) }
    }

    /// The coordinate `distance` cells further on.
    #[inline(always)]
    pub fn displaced(self, l: L, distance: L::F, tiled: bool) -> Self {
        let offset = self.offset + distance;
        let (whole, mut step) = l.round(offset);
        if tiled {
            // Whole periods are dropped first, so that one wrap is enough.
            let periods = whole / l.max(l.signed(self.cells), l.float(1.0));
            step = step - l.round(periods).1 * self.cells;
        }
        Self { cell: self.beside(l, step, tiled), offset: offset - whole, cells: self.cells }
    }

    /// The cell `step` further on, where `step` is at most a period.
    #[inline(always)]
    pub fn beside(&self, l: L, step: L::U, tiled: bool) -> L::U {
        let cell = self.cell + step;
        if !tiled {
            return cell;
        }
        let cell = l.select_word(l.less_word(cell, l.word(0)), cell + self.cells, cell);
        l.select_word(l.less_word(cell, self.cells), cell, cell - self.cells)
    }

    /// The neighbouring cell on the sample's side, and the offset from its middle.
    #[inline(always)]
    pub fn neighbour(&self, l: L, tiled: bool) -> Self {
        let sign = l.bits(self.offset);
        let step = l.word(1) - ((sign >> 31) << 1);
        let offset = self.offset - l.flip(l.float(1.0), sign);
        Self { cell: self.beside(l, step, tiled), offset, cells: self.cells }
    }

    /// The nearer end of the cell, and the offset from it. End `n` is where cell `n` starts.
    #[inline(always)]
    pub fn nearer_end(&self, l: L, tiled: bool) -> Self {
        let sign = l.bits(self.offset);
        let offset = self.offset - l.flip(l.float(0.5), sign);
        Self { cell: self.beside(l, l.word(1) - (sign >> 31), tiled), offset, cells: self.cells }
    }
}

impl Coordinate<Scalar> {
    /// The coordinate in every lane.
    #[inline(always)]
    pub fn splat<L: Lanes>(self, l: L) -> Coordinate<L> {
        Coordinate {
            cell: l.word(self.cell.0),
            offset: l.float(self.offset),
            cells: l.word(self.cells.0),
        }
    }
}

/// Converts a length to a whole number of ticks, given the number of ticks in a unit. Ties go to
/// even. The result is right up to 2⁵¹ ticks.
#[inline(always)]
pub fn to_ticks(length: f64, ticks_per_unit: f64) -> i64 {
    /// 1.5 × 2⁵². Adding it leaves the nearest integer in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    (length * ticks_per_unit + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::derive_seed;

    #[test]
    fn products_of_halves_equal_the_wide_product() {
        for case in 0..10_000 {
            let random = |part| derive_seed(case, part);
            let step = (random(0) >> (1 + case % 40)) as i64;
            let scale = AxisScale { step, start: random(1), ..AxisScale::default() };
            let ticks = random(2) as i64 >> (case % 61);
            assert_eq!(locate_by_halves(ticks, step, scale.start), scale.locate(ticks));
        }
    }

    #[test]
    fn a_hundred_kilometre_octave_keeps_its_frequency() {
        let scale = AxisScale::new(1e5, 1.0 / 65536.0, 0, 0);
        let (cell, fraction) = scale.locate(to_ticks(1.05e6, 65536.0));
        assert_eq!(cell, 10);
        assert!((f64::from(fraction) / 4_294_967_296.0 - 0.5).abs() < 1e-6);
    }
}
