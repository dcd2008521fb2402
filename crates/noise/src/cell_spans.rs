//! Cellular noise on a grid whose cells are many samples wide.
//!
//! The samples of a *patch*, which is one vector of columns by some rows, search the same window of sites. Only
//! the two or three that matter there are measured, each by one part for the columns and one for the rows.
//! [`Cells`](crate::kernels::Cells) is the definition.

use crate::axis::Located;
use crate::cell_sites::{Extent, Sites};
use crate::kernels::cells::scaled;
use crate::kernels::{EDGE, NEAREST};
use crate::lanes::{Scalar, Wide};
use crate::spans::{AddSheet, MAX_COLUMNS, MAX_ROWS, Runs, Sheet, column_of, pop};
use std::array::from_fn;

/// The narrowest cells that this is faster for, in samples.
pub(crate) const MIN_CELL: f64 = 6.0;
/// The most rows in a patch. Taller ones have more sites to measure, and shorter ones choose them more often.
const PATCH_ROWS: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct CellSpans<const D: usize> {
    pub measure: u8,
}

/// The nearer end of each position's cell, and the offset from it.
struct Ends<const N: usize> {
    cells: [u32; N],
    offsets: [f32; N],
}

impl<const N: usize> Ends<N> {
    #[inline(always)]
    fn new<L: Wide>(l: L, located: &Located<N>, count: usize, tiled: bool) -> Self {
        let mut cells = [0.0; N];
        let mut offsets = [0.0; N];
        for first in (0..count).step_by(L::LEN) {
            let end = located.place(l, first).nearer_end(l, tiled);
            l.store(l.with_bits(end.cell), &mut cells[first..]);
            l.store(end.offset, &mut offsets[first..]);
        }
        Self { cells: cells.map(f32::to_bits), offsets }
    }
}

/// The least and the greatest of some offsets, in the lanes that `is_own` picks.
#[inline(always)]
fn extremes<L: Wide>(l: L, offsets: L::F, is_own: L::M) -> [f32; 2] {
    let far = l.float(1.0);
    [l.least(l.select(is_own, offsets, far)), -l.least(l.select(is_own, -offsets, far))]
}

impl<const D: usize> AddSheet for CellSpans<D> {
    #[inline(always)]
    fn add<L: Wide>(self, l: L, mut sheet: Sheet<'_>) {
        let tiled = sheet.switches.tiled;
        let x = Ends::<MAX_COLUMNS>::new(l, &sheet.x, sheet.columns, tiled);
        let y = Ends::<MAX_ROWS>::new(l, &sheet.y, sheet.rows, tiled);
        let z = sheet.z.nearer_end(Scalar, tiled).offset;
        let params = sheet.octave.params(l, sheet.switches);
        let numbers: [f32; MAX_COLUMNS] = from_fn(|column| column as f32);
        let mut sites = Sites::<D>::new();
        let mut results = [l.float(0.0); PATCH_ROWS];
        let mut scratch = [results; 2];
        for span in Runs::new(&y.cells[..sheet.rows]) {
            let mut end = 0;
            for window in x.cells[..sheet.columns].chunk_by(u32::eq) {
                let start = end;
                end += window.len();
                let at = [sheet.x.one(start), sheet.y.one(span.start), sheet.z];
                sites.find(l, from_fn(|axis| at[axis]), &sheet);
                let height = span.len().div_ceil(span.len().div_ceil(PATCH_ROWS));
                for top in span.clone().step_by(height) {
                    let rows = top..span.end.min(top + height);
                    // The last row is repeated, so that every lane has one of the patch's.
                    let ys: [f32; PATCH_ROWS] =
                        from_fn(|row| y.offsets[(top + row).min(rows.end - 1) % MAX_ROWS]);
                    let [mut least, mut most] = [l.float(ys[0]); 2];
                    for first in (0..PATCH_ROWS).step_by(L::LEN) {
                        least = l.min(least, l.load(&ys[first..]));
                        most = l.max(most, l.load(&ys[first..]));
                    }
                    let down = [l.least(least), -l.least(-most)];
                    for column in (start / L::LEN * L::LEN..end).step_by(L::LEN) {
                        // The other lanes belong to other windows.
                        let from_middle =
                            l.abs(l.load(&numbers[column..]) - 0.5 * (start + end - 1) as f32);
                        let is_own = l.less(from_middle, l.float(0.5 * window.len() as f32));
                        let xs = l.load(&x.offsets[column..]);
                        let extent = [extremes(l, xs, is_own), down, [z; 2]];
                        let patch = Patch {
                            sites: &sites,
                            extent: from_fn(|axis| extent[axis]),
                            xs,
                            ys: &ys,
                            z,
                            rows: rows.len(),
                        };
                        patch.measure(l, self.measure, &mut results, &mut scratch);
                        for (sum, &result) in column_of(&mut sheet, column, &rows).zip(&results) {
                            let mut value = (result + -0.5) * scaled(&params);
                            if params.switches.folded {
                                value = l.flip(l.abs(value), l.bits(params.amplitude));
                            }
                            l.store(l.select(is_own, l.load(sum) + value, l.load(sum)), sum);
                        }
                    }
                }
            }
        }
    }
}

struct Patch<'a, L: Wide, const D: usize> {
    sites: &'a Sites<D>,
    extent: Extent<D>,
    /// The offsets of its columns, its rows and its plane.
    xs: L::F,
    ys: &'a [f32; PATCH_ROWS],
    z: f32,
    rows: usize,
}

/// A vector for each row of a patch.
type Column<L> = [<L as crate::lanes::Lanes>::F; PATCH_ROWS];

impl<L: Wide, const D: usize> Patch<'_, L, D> {
    /// The offsets of the columns and of the plane from a site.
    #[inline(always)]
    fn across(&self, site: usize) -> (L::F, f32) {
        (self.sites.offset::<L>(self.xs, site, 0), self.sites.offset::<Scalar>(self.z, site, D - 1))
    }

    /// The offsets of a vector of rows from a site.
    #[inline(always)]
    fn down(&self, l: L, site: usize, first: usize) -> L::F {
        self.sites.offset::<L>(l.load(&self.ys[first..]), site, 1)
    }

    /// Sums the parts of a dot product in the order of the definition.
    #[inline(always)]
    fn sum(x: L::F, y: f32, z: f32) -> L::F {
        if D == 3 { x + y + z } else { x + y }
    }

    /// Fills `results` with the measure, from 0 to 1.
    #[inline(always)]
    fn measure(
        &self,
        l: L,
        measure: u8,
        results: &mut Column<L>,
        [best, own]: &mut [Column<L>; 2],
    ) {
        let rows = self.rows.min(PATCH_ROWS);
        let mut nearest = self.sites.nearest(l, self.extent);
        let mut is_first = true;
        while let Some(site) = pop(&mut nearest) {
            let (x, z) = self.across(site);
            let mut squares = [0.0; PATCH_ROWS];
            for first in (0..PATCH_ROWS).step_by(L::LEN) {
                l.store(
                    self.down(l, site, first) * self.down(l, site, first),
                    &mut squares[first..],
                );
            }
            let value = l.float(self.sites.values[site]);
            if measure == EDGE {
                self.edges(l, site, if is_first { results } else { own });
            }
            if measure == NEAREST {
                for row in 0..rows {
                    let squared = Self::sum(x * x, squares[row], z * z);
                    let least = if is_first { squared } else { l.min(squared, results[row]) };
                    results[row] =
                        if nearest == 0 { l.min(l.sqrt(least), l.float(1.0)) } else { least };
                }
            } else if is_first {
                for row in 0..if nearest == 0 { 0 } else { rows } {
                    best[row] = Self::sum(x * x, squares[row], z * z);
                }
                results[..if measure == EDGE { 0 } else { rows }].fill(value);
            } else {
                for row in 0..rows {
                    let squared = Self::sum(x * x, squares[row], z * z);
                    let value = if measure == EDGE { own[row] } else { value };
                    results[row] = l.select(l.less(squared, best[row]), value, results[row]);
                    best[row] = l.min(squared, best[row]);
                }
            }
            is_first = false;
        }
    }

    /// Twice the distance to the nearest border of one site's region, as if all samples lay in that.
    #[inline(always)]
    fn edges(&self, l: L, own: usize, edges: &mut Column<L>) {
        edges[..self.rows.min(PATCH_ROWS)].fill(l.float(1.0));
        let (own_x, own_z) = self.across(own);
        let mut borders = self.sites.borders(l, self.extent, own);
        while let Some(site) = pop(&mut borders) {
            let (x, z) = self.across(site);
            let [mut aparts, mut products] = [[0.0; PATCH_ROWS]; 2];
            for first in (0..PATCH_ROWS).step_by(L::LEN) {
                let [y, own_y] = [self.down(l, site, first), self.down(l, own, first)];
                l.store(y - own_y, &mut aparts[first..]);
                l.store((y - own_y) * (y + own_y), &mut products[first..]);
            }
            let [x_product, x_square] = [(x - own_x) * (x + own_x), (x - own_x) * (x - own_x)];
            // Only rounding makes the sites' distance differ between rows, so few roots serve them all.
            let mut left = u64::MAX >> (64 - self.rows);
            while left != 0 {
                let apart = aparts[left.trailing_zeros() as usize % PATCH_ROWS];
                let squared = Self::sum(x_square, apart * apart, (z - own_z) * (z - own_z));
                let inverse = l.float(1.0) / l.sqrt(squared);
                let mut others = 0;
                for first in (0..PATCH_ROWS).step_by(L::LEN) {
                    let differs = l.less(l.float(0.0), l.abs(l.load(&aparts[first..]) - apart));
                    others |= l.bitmask(differs) << first;
                }
                let mut same = left & !others;
                left &= others;
                while let Some(row) = pop(&mut same) {
                    let row = row % PATCH_ROWS;
                    let product = Self::sum(x_product, products[row], (z - own_z) * (z + own_z));
                    edges[row] = l.min(product * inverse, edges[row]);
                }
            }
        }
    }
}
