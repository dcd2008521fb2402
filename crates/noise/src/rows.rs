//! 2D simplex noise on a grid, at 32 float operations a sample.
//!
//! What depends on x is worked out once a column, what depends on z once a row, and hashes and
//! gradients once a lattice row. [`Simplex2`](crate::kernels::Simplex2) is the definition.

use crate::axis::Place;
use crate::hash::stir;
use crate::kernels::simplex2::{Across, Row, gradient, weighted};
use crate::lanes::{Lanes, Scalar, Task, Wide};
use crate::octaves::{Octave, Octaves};
use std::array::from_fn;

/// Vectors of columns that are worked on together. Their data stays in the first-level cache.
const STRIP: usize = 16;

pub(crate) struct Rows<'a> {
    pub octaves: &'a Octaves,
    pub xs: &'a [i64],
    pub zs: &'a [i64],
    pub values: &'a mut [f32],
}

/// One vector of columns, with the gradients of the four vertices that it now lies among.
#[derive(Clone, Copy)]
struct Columns<L: Lanes> {
    across: Across<L>,
    /// The gradient's x times the offset in x.
    ramp_x: [L::F; 4],
    gradient_z: [L::F; 4],
}

impl<L: Lanes> Columns<L> {
    /// Moves on to another lattice row: the middle one at `first` 0, the edge one at 2.
    #[inline(always)]
    fn enter(&mut self, l: L, first: usize, row_hash: L::U, gradients: &[[f32; 8]; 2]) {
        for vertex in [first, first + 1] {
            let direction = stir::<L>(self.across.hash[vertex] ^ row_hash) >> 29;
            self.ramp_x[vertex] = l.pick(&gradients[0], direction) * self.across.offset[vertex];
            self.gradient_z[vertex] = l.pick(&gradients[1], direction);
        }
    }

    #[inline(always)]
    fn term(&self, l: L, vertex: usize, row: &Row<L>) -> L::F {
        let ramp = self.gradient_z[vertex] * row.offset + self.ramp_x[vertex];
        weighted(l, row.left - self.across.squared[vertex], ramp)
    }
}

impl Task for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, l: L) {
        let Self { octaves, xs, zs, values } = self;
        let (width, tiled) = (xs.len(), octaves.switches.tiled);
        let zeros = [l.float(0.0); 4];
        let across = Across::new(l, Place::zero(l), false);
        let mut columns = [Columns { across, ramp_x: zeros, gradient_z: zeros }; STRIP];
        let (mut cells, mut fractions) = ([0; STRIP * 16], [0; STRIP * 16]);
        values.fill(octaves.bias);

        for (strip, xs) in xs.chunks(STRIP * L::LEN).enumerate() {
            let columns = &mut columns[..xs.len() / L::LEN];
            for octave in &octaves.list {
                let [x_scale, z_scale, ..] = &octave.scales;
                let gradients = gradient_table(octaves, octave);
                x_scale.locate_all(xs, &mut cells, &mut fractions);
                let places = cells.chunks_exact(L::LEN).zip(fractions.chunks_exact(L::LEN));
                for (columns, (cell, fraction)) in columns.iter_mut().zip(places) {
                    let x = Place::new(
                        l,
                        l.load_words(cell),
                        l.load_words(fraction),
                        l.word(x_scale.cells),
                    );
                    columns.across = Across::new(l, x, tiled);
                }

                let mut entered = [None; 2];
                for (&z, values) in zs.iter().zip(values.chunks_exact_mut(width)) {
                    let rows =
                        Row::around(Scalar, z_scale.place(z), Scalar.word(octave.seed), tiled);
                    for (index, row) in rows.iter().enumerate() {
                        if entered[index].replace(row.hash) != Some(row.hash) {
                            for columns in columns.iter_mut() {
                                columns.enter(l, 2 * index, l.word(row.hash.0), &gradients);
                            }
                        }
                    }
                    let (middle, edge) = (splat(l, &rows[0]), splat(l, &rows[1]));
                    let sums = values[strip * STRIP * L::LEN..].chunks_exact_mut(L::LEN);
                    for (columns, sum) in columns.iter().zip(sums) {
                        let middle = columns.term(l, 0, &middle) + columns.term(l, 1, &middle);
                        let edge = columns.term(l, 2, &edge) + columns.term(l, 3, &edge);
                        l.store(l.load(sum) + (middle + edge), sum);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn splat<L: Lanes>(l: L, row: &Row<Scalar>) -> Row<L> {
    Row { hash: l.word(row.hash.0), offset: l.float(row.offset), left: l.float(row.left) }
}

/// The x and the z of the gradient for each value of a hash's top three bits.
#[inline(always)]
fn gradient_table(octaves: &Octaves, octave: &Octave) -> [[f32; 8]; 2] {
    let knobs = octave.knobs(Scalar, octaves.switches);
    let gradients: [_; 8] =
        from_fn(|index| gradient(Scalar, Scalar.word((index as u32) << 29), &knobs));
    [gradients.map(|[x, _]| x), gradients.map(|[_, z]| z)]
}
