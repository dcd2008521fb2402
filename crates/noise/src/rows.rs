//! 2D simplex noise on a grid, at 29 float operations a sample.
//!
//! What depends on x is worked out once a column, what depends on z once a row, and hashes and
//! gradients once a lattice row. [`Simplex2`] and [`Crossed`] are the definitions.

use crate::axis::Located;
use crate::hash::stir;
use crate::kernels::simplex2::{Part, weighted};
use crate::kernels::{Crossed, Gradients, Kernel, Simplex2};
use crate::lanes::{Lanes, Scalar, Task, Wide};
use crate::octaves::Octaves;

/// Rows and columns that are located together.
const TALL: usize = 64;
const WIDE: usize = 128;
/// Enough for a vector of any instruction set in each of those rows.
const SPARE: usize = TALL * crate::lanes::MAX_LANES;

/// With `CROSSED`, each octave is the folded sum of two lattices.
pub(crate) struct Rows<'a, const CROSSED: bool> {
    pub octaves: &'a Octaves,
    pub xs: &'a [i64],
    pub zs: &'a [i64],
    pub values: &'a mut [f32],
}

/// The hashes, offsets and weights of `N` parts, for each row of samples.
struct Down<const N: usize> {
    parts: [[[f32; TALL]; 3]; N],
    /// A bit for each part whose hash differs from the row before.
    fresh: [u32; TALL],
}

impl<const N: usize> Down<N> {
    const EMPTY: Self = Self { parts: [[[0.0; TALL]; 3]; N], fresh: [0; TALL] };

    /// Call it once all rows are stored.
    #[inline(always)]
    fn mark_fresh(&mut self) {
        self.fresh[0] = u32::MAX;
        for row in 1..TALL {
            let mut fresh = 0;
            for (part, [hashes, ..]) in self.parts.iter().enumerate() {
                fresh |= u32::from(hashes[row].to_bits() != hashes[row - 1].to_bits()) << part;
            }
            self.fresh[row] = fresh;
        }
    }

    #[inline(always)]
    fn store<L: Wide>(&mut self, l: L, first: usize, parts: [Part<L>; N]) {
        for (part, [hashes, offsets, weights]) in parts.iter().zip(&mut self.parts) {
            l.store(l.with_bits(part.hash), &mut hashes[first..]);
            l.store(part.offset, &mut offsets[first..]);
            l.store(part.weight, &mut weights[first..]);
        }
    }
}

/// One vector of columns on its way down the rows. All that it knows stays in registers.
///
/// Its columns hold `C` parts and its rows `R`: 4 and 2, or for a swapped lattice 2 and 4.
struct Descent<'a, L: Lanes, const C: usize, const R: usize> {
    columns: [Part<L>; C],
    down: &'a Down<R>,
    /// The gradient's parts along the columns' axis and along the rows'.
    gradients: [&'a [f32; 8]; 2],
    /// For each vertex, its gradient times the offset along the columns' axis, and the other part.
    ramps: [L::F; 4],
    rises: [L::F; 4],
}

impl<'a, L: Lanes, const C: usize, const R: usize> Descent<'a, L, C, R> {
    #[inline(always)]
    fn new(l: L, columns: [Part<L>; C], down: &'a Down<R>, [x, z]: &'a Gradients) -> Self {
        let zeros = [l.float(0.0); 4];
        Self {
            columns,
            down,
            gradients: if C == 4 { [x, z] } else { [z, x] },
            ramps: zeros,
            rises: zeros,
        }
    }

    #[inline(always)]
    fn at(&mut self, l: L, row: usize) -> L::F {
        let fresh = self.down.fresh[row];
        for part in 0..if fresh == 0 { 0 } else { R } {
            if fresh >> part & 1 != 0 {
                let hash = self.down.parts[part][0][row].to_bits();
                for turn in 0..4 / R {
                    let vertex = part + turn * R;
                    let column = &self.columns[vertex % C];
                    let direction = stir::<L>(column.hash ^ l.word(hash)) >> 29;
                    self.ramps[vertex] = l.pick(self.gradients[0], direction) * column.offset;
                    self.rises[vertex] = l.pick(self.gradients[1], direction);
                }
            }
        }
        let [near, own] = [self.term(l, 0, row), self.term(l, 1, row)];
        let [far, beside] = [self.term(l, 2, row), self.term(l, 3, row)];
        // At least one of those two has a negative weight.
        let ramp = l.select(l.less_word(l.bits(far.weight), l.word(0)), beside.ramp, far.ramp);
        let third = weighted(l, l.max(far.weight, beside.weight), ramp);
        weighted(l, near.weight, near.ramp) + weighted(l, own.weight, own.ramp) + third
    }

    #[inline(always)]
    fn term(&self, l: L, vertex: usize, row: usize) -> Term<L> {
        let ([_, offsets, weights], own) =
            (&self.down.parts[vertex % R], self.columns[vertex % C].weight);
        let weight = if C == 4 { l.float(weights[row]) - own } else { own - weights[row] };
        Term { weight, ramp: self.rises[vertex] * offsets[row] + self.ramps[vertex] }
    }
}

/// What one vertex has at a vector of samples.
struct Term<L: Lanes> {
    weight: L::F,
    /// Its gradient's dot product with the offset.
    ramp: L::F,
}

impl<const CROSSED: bool> Task for Rows<'_, CROSSED> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, l: L) {
        let Self { octaves, xs, zs, values } = self;
        let (width, tiled) = (xs.len(), octaves.switches.tiled);
        let (mut plain, mut swapped, mut spare) =
            (Down::<2>::EMPTY, Down::<4>::EMPTY, [0.0; SPARE]);
        values.fill(octaves.bias);
        for (zs, values) in zs.chunks(TALL).zip(values.chunks_mut(TALL * width)) {
            for octave in &octaves.list {
                let knobs = octave.knobs(Scalar, octaves.switches);
                let gradients =
                    if CROSSED { Crossed::gradients(&knobs) } else { Simplex2::gradients(&knobs) };
                let (gradients, other_seed) =
                    (gradients.unwrap_or_default(), l.word(Crossed::halves(&knobs)[1].seed.0));
                let (z, other_x) = (
                    Located::<TALL>::new(&octave.scales[1], zs),
                    Located::<TALL>::new(&octave.scales[2], if CROSSED { zs } else { &[] }),
                );
                for first in (0..zs.len()).step_by(L::LEN) {
                    plain.store(
                        l,
                        first,
                        Part::down(l, z.place(l, first), l.word(octave.seed), tiled),
                    );
                    if CROSSED {
                        swapped.store(l, first, Part::across(l, other_x.place(l, first), tiled));
                    }
                }
                plain.mark_fresh();
                if CROSSED {
                    swapped.mark_fresh();
                }
                for (xs, left) in xs.chunks(WIDE).zip((0..).step_by(WIDE)) {
                    let (x, other_z) = (
                        Located::<WIDE>::new(&octave.scales[0], xs),
                        Located::<WIDE>::new(&octave.scales[3], if CROSSED { xs } else { &[] }),
                    );
                    for column in (0..xs.len()).step_by(L::LEN) {
                        if CROSSED {
                            let mut descent = Descent::new(
                                l,
                                Part::down(l, other_z.place(l, column), other_seed, tiled),
                                &swapped,
                                &gradients,
                            );
                            for row in 0..zs.len().min(TALL) {
                                l.store(descent.at(l, row), &mut spare[row * L::LEN..]);
                            }
                        }
                        let mut descent = Descent::new(
                            l,
                            Part::across(l, x.place(l, column), tiled),
                            &plain,
                            &gradients,
                        );
                        let lanes = left + column..left + column + L::LEN;
                        for (row, line) in (0..TALL).zip(values.chunks_exact_mut(width)) {
                            let (mut value, sum) = (descent.at(l, row), &mut line[lanes.clone()]);
                            if CROSSED {
                                value = l.flip(
                                    l.abs(value + l.load(&spare[row * L::LEN..])),
                                    l.word(octave.amplitude.to_bits()),
                                );
                            }
                            l.store(l.load(sum) + value, sum);
                        }
                    }
                }
            }
        }
    }
}
