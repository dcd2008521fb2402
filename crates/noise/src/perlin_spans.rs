//! Perlin and white noise on a grid. Perlin takes 19 float operations a sample in 2D, and 47 in 3D.
//! [`Perlin`](crate::kernels::Perlin) is the definition.

use crate::axis::Coordinate;
use crate::kernels::perlin::{fade, gradient, scale};
use crate::kernels::{Kernel, White};
use crate::lanes::Wide;
use crate::spans::{AddSheet, MAX_ROWS, Runs, Sheet, column_of};

#[derive(Clone, Copy)]
pub(crate) struct PerlinSpans<const D: usize>;

#[derive(Clone, Copy)]
pub(crate) struct WhiteSpans<const D: usize>;

/// The coordinates of some columns in one row.
#[inline(always)]
fn coordinates<L: Wide, const D: usize>(
    l: L,
    sheet: &Sheet<'_>,
    x: Coordinate<L>,
    row: usize,
) -> [Coordinate<L>; D] {
    let mut at = [x; D];
    at[1] = sheet.y.one(row).splat(l);
    if let Some(z) = at.get_mut(2) {
        *z = sheet.z.splat(l);
    }
    at
}

impl<const D: usize> AddSheet for PerlinSpans<D> {
    #[inline(always)]
    fn add<L: Wide>(self, l: L, mut sheet: Sheet<'_>) {
        // For each row, its offsets from the two lines of corners, and the weights of those.
        let [mut offsets, mut weights] = [[[0.0; MAX_ROWS]; 2]; 2];
        for first in (0..sheet.rows).step_by(L::LEN) {
            let offset = sheet.y.place(l, first).offset;
            l.store(offset + 0.5, &mut offsets[0][first..]);
            l.store(offset + -0.5, &mut offsets[1][first..]);
            l.store(l.float(1.0) - fade::<L>(offset), &mut weights[0][first..]);
            l.store(fade::<L>(offset), &mut weights[1][first..]);
        }
        let params = sheet.octave.params(l, sheet.switches);
        let factor = scale::<L, D>(&params);
        let z = sheet.z.splat(l);
        let z_weights = [l.float(1.0) - fade::<L>(z.offset), fade::<L>(z.offset)];
        let spans = Runs::new(&sheet.y.cells()[..sheet.rows]);
        for column in (0..sheet.columns).step_by(L::LEN) {
            let x = sheet.x.place(l, column);
            let x_weights = [l.float(1.0) - fade::<L>(x.offset), fade::<L>(x.offset)];
            for rows in spans {
                let at = coordinates::<L, D>(l, &sheet, x, rows.start);
                // For each corner, the terms of its dot product from x and z, and its gradient's y.
                let mut corners = [[l.float(0.0); 3]; 8];
                for (corner, terms) in corners.iter_mut().enumerate().take(1 << D) {
                    let own = gradient(l, &at, corner, &params);
                    terms[0] = own[0] * (x.offset + (0.5 - (corner & 1) as f32));
                    terms[1] = own[1];
                    terms[2] = own[D - 1] * (z.offset + (0.5 - (corner >> 2) as f32));
                }
                for (row, sum) in rows.clone().zip(column_of(&mut sheet, column, &rows)) {
                    let row = row % MAX_ROWS;
                    let mut dots = [l.float(0.0); 8];
                    for (corner, dot) in dots.iter_mut().enumerate().take(1 << D) {
                        let [from_x, gradient, from_z] = corners[corner];
                        *dot = from_x + gradient * offsets[corner >> 1 & 1][row];
                        if D == 3 {
                            *dot = *dot + from_z;
                        }
                    }
                    let y_weights = [l.float(weights[0][row]), l.float(weights[1][row])];
                    for (axis, [low, high]) in
                        [x_weights, y_weights, z_weights].into_iter().enumerate().take(D)
                    {
                        for pair in 0..1 << (D - 1 - axis) {
                            dots[pair] = dots[2 * pair] * low + dots[2 * pair + 1] * high;
                        }
                    }
                    let mut value = dots[0] * factor;
                    if params.switches.folded {
                        value = l.flip(l.abs(value), l.bits(params.amplitude));
                    }
                    l.store(l.load(sum) + value, sum);
                }
            }
        }
    }
}

impl<const D: usize> AddSheet for WhiteSpans<D> {
    #[inline(always)]
    fn add<L: Wide>(self, l: L, mut sheet: Sheet<'_>) {
        let params = sheet.octave.params(l, sheet.switches);
        let spans = Runs::new(&sheet.y.cells()[..sheet.rows]);
        for column in (0..sheet.columns).step_by(L::LEN) {
            let x = sheet.x.place(l, column);
            for rows in spans {
                let value =
                    White::octave(l, coordinates::<L, D>(l, &sheet, x, rows.start), &params).value;
                for sum in column_of(&mut sheet, column, &rows) {
                    l.store(l.load(sum) + value, sum);
                }
            }
        }
    }
}
