//! A grid, cut into *spans*: runs of rows that lie in one cell of an octave's lattice.
//!
//! Down a span only the offset along y changes, so hashes, gradients and sites are worked out once for it.
//! `perlin_spans` and `cell_spans` add the spans of their kernels.

use crate::axis::{Coordinate, Located};
use crate::kernels::Switches;
use crate::lanes::{Scalar, Task, Wide};
use crate::octaves::{Octave, Octaves};
use crate::positions::{Along, Block};
use std::ops::Range;

/// Rows and columns that are located together.
pub(crate) const MAX_ROWS: usize = 64;
pub(crate) const MAX_COLUMNS: usize = 128;

/// Some rows that share their z and some columns, on one octave's lattice.
pub(crate) struct Sheet<'a> {
    pub octave: &'a Octave,
    pub switches: Switches,
    pub x: Located<MAX_COLUMNS>,
    pub y: Located<MAX_ROWS>,
    pub z: Coordinate<Scalar>,
    pub columns: usize,
    pub rows: usize,
    /// The sums, from the sheet's first sample on.
    pub values: &'a mut [f32],
    /// Their row stride.
    pub stride: usize,
}

/// A fast path that adds one octave to a sheet.
pub(crate) trait AddSheet: Copy {
    fn add<L: Wide>(self, l: L, sheet: Sheet<'_>);
}

pub(crate) struct Spans<'a, A> {
    pub octaves: &'a Octaves,
    /// How many of the octaves to add.
    pub count: usize,
    pub xs: &'a [i64],
    pub ys: &'a [i64],
    pub zs: Along<'a>,
    pub values: &'a mut [f32],
    pub adder: A,
}

/// The runs of up to 64 positions that lie in one cell. Each bit marks the last position of a run.
#[derive(Clone, Copy)]
pub(crate) struct Runs {
    ends: u64,
    next: usize,
}

impl Runs {
    #[inline(always)]
    pub fn new(cells: &[u32]) -> Self {
        let changes =
            cells.windows(2).enumerate().map(|(at, pair)| u64::from(pair[0] != pair[1]) << at);
        Self { ends: changes.fold(1 << (cells.len() - 1), |ends, end| ends | end), next: 0 }
    }
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let end = pop(&mut self.ends)? + 1;
        Some(std::mem::replace(&mut self.next, end)..end)
    }
}

/// Takes the index of the lowest bit out of a set.
#[inline(always)]
pub(crate) fn pop(set: &mut u64) -> Option<usize> {
    let index = (*set != 0).then_some(set.trailing_zeros() as usize % 64);
    *set &= set.wrapping_sub(1);
    index
}

/// The sums of one vector of columns, from the first of some rows on.
#[inline(always)]
pub(crate) fn column_of<'a>(
    sheet: &'a mut Sheet<'_>,
    column: usize,
    rows: &Range<usize>,
) -> impl Iterator<Item = &'a mut [f32]> {
    sheet.values[rows.start * sheet.stride + column..].chunks_mut(sheet.stride).take(rows.len())
}

/// Whether the runs of rows that share their z are tall enough for a fast path.
pub(crate) fn has_sheets(block: &Block<'_>, rows: usize) -> bool {
    let count = match block.axes[2] {
        Along::Fixed(_) => 1,
        Along::Rows(zs) => zs[..rows].chunk_by(i64::eq).count(),
        Along::Columns(_) => return false,
    };
    rows >= 3 * count && block.displacement.iter().all(Option::is_none)
}

impl<A: AddSheet> Task for Spans<'_, A> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, l: L) {
        let Self { octaves, count, xs, ys, zs, values, adder } = self;
        values.fill(octaves.bias);
        let mut top = 0;
        while top < ys.len() {
            let z = zs.at(0, top);
            let end = ys.len().min(top + MAX_ROWS);
            let rows = (top..end).take_while(|&row| zs.at(0, row) == z).count();
            for (part, left) in xs.chunks(MAX_COLUMNS).zip((0..).step_by(MAX_COLUMNS)) {
                for octave in &octaves.list[..count] {
                    let sheet = Sheet {
                        octave,
                        switches: octaves.switches,
                        x: Located::new(&octave.scales[0], part),
                        y: Located::new(&octave.scales[1], &ys[top..][..rows]),
                        z: octave.scales[2].place(z),
                        columns: part.len(),
                        rows,
                        values: &mut values[top * xs.len() + left..],
                        stride: xs.len(),
                    };
                    adder.add(l, sheet);
                }
            }
            top += rows;
        }
    }
}
