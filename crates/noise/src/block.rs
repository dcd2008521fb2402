//! Many positions at a time, for any kernel.

use crate::axis::Place;
use crate::kernels::{
    Kernel, Kind, Simplex1, Simplex2, Simplex3, Simplex4, Stripes, Switches, WithKernel,
};
use crate::lanes::{Isa, MAX_LANES, Task, Wide};
use crate::octaves::{Octave, Octaves};
use crate::point::Point;
use crate::rows::Rows;
use std::marker::PhantomData;

/// Columns whose places are worked out together.
const STRIP: usize = 256;

/// One coordinate of a block's positions, in ticks.
#[derive(Clone, Copy, Debug)]
pub enum Along<'a> {
    /// One for each column.
    Columns(&'a [i64]),
    /// One for each row.
    Rows(&'a [i64]),
    /// The same everywhere.
    Fixed(i64),
}

impl Along<'_> {
    #[inline(always)]
    fn at(&self, column: usize, row: usize) -> i64 {
        match self {
            Self::Columns(ticks) => ticks[column],
            Self::Rows(ticks) => ticks[row],
            Self::Fixed(ticks) => *ticks,
        }
    }
}

/// Rows of positions. A grid has one axis along its columns; loose points are a single row.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// The length of a row, a multiple of [`MAX_LANES`].
    pub columns: usize,
    /// Each axis of the position.
    pub axes: [Along<'a>; 4],
    /// What is added to each axis at each position, in units. Axes that stay have none.
    pub displacement: [Option<&'a [f32]>; 4],
}

impl Octaves {
    /// The sum at each position of `block`, which has as many rows as `values` holds.
    pub fn fill(&self, isa: Isa, block: &Block<'_>, values: &mut [f32]) {
        assert!(
            block.columns.is_multiple_of(MAX_LANES) && values.len().is_multiple_of(block.columns)
        );
        match (self.kind, block.axes, block.displacement, isa) {
            (_, _, _, Isa::Scalar) => {}
            (Kind::Simplex2, [Along::Columns(xs), Along::Rows(zs), ..], [None, None, ..], _) => {
                return isa.run(Rows { octaves: self, xs: &xs[..block.columns], zs, values });
            }
            _ => {}
        }
        self.kind.visit(Batch { octaves: self, isa, block, values, slopes: &mut [] });
    }

    /// As [`Self::fill`], for [`Self::stripes`]. It uses up `slopes`, which say where they run.
    pub fn fill_steered(
        &self,
        isa: Isa,
        block: &Block<'_>,
        values: &mut [f32],
        mut slopes: [&mut [f32]; 2],
    ) {
        let batch = Batch { octaves: self, isa, block, values, slopes: &mut slopes };
        isa.run(Sum::<2, Stripes, true>(batch, PhantomData));
    }

    /// As [`Self::fill`], with the derivatives along each axis. `block` has no displacement.
    pub fn fill_gradients(
        &self,
        isa: Isa,
        block: &Block<'_>,
        values: &mut [f32],
        slopes: &mut [&mut [f32]],
    ) {
        let batch = Batch { octaves: self, isa, block, values, slopes };
        match self.kind {
            Kind::Simplex1 => isa.run(Sum::<1, Simplex1, true>(batch, PhantomData)),
            Kind::Simplex2 => isa.run(Sum::<2, Simplex2, true>(batch, PhantomData)),
            Kind::Simplex3 => isa.run(Sum::<3, Simplex3, true>(batch, PhantomData)),
            Kind::Simplex4 => isa.run(Sum::<4, Simplex4, true>(batch, PhantomData)),
            // The rarer kinds go point by point, which halves the size of this crate's code.
            _ => {
                for (index, value) in values.iter_mut().enumerate() {
                    let ticks = block
                        .axes
                        .map(|axis| axis.at(index % block.columns, index / block.columns));
                    let gradient;
                    (*value, gradient) = self.gradient(&Point { ticks, displacement: None });
                    slopes
                        .iter_mut()
                        .zip(gradient)
                        .for_each(|(slopes, slope)| slopes[index] = slope);
                }
            }
        }
    }
}

struct Batch<'a, 'b> {
    octaves: &'a Octaves,
    isa: Isa,
    block: &'a Block<'a>,
    values: &'a mut [f32],
    slopes: &'a mut [&'b mut [f32]],
}

impl WithKernel for Batch<'_, '_> {
    type Output = ();
    fn with<const D: usize, K: Kernel<D>>(self) {
        self.isa.run(Sum::<D, K, false>(self, PhantomData));
    }
}

struct Sum<'a, 'b, const D: usize, K, const GRADIENT: bool>(Batch<'a, 'b>, PhantomData<K>);

/// The lattice coordinates of one strip's columns.
struct Located<const D: usize> {
    first: usize,
    count: usize,
    cells: [[u32; STRIP]; D],
    fractions: [[u32; STRIP]; D],
}

impl<const D: usize, K: Kernel<D>, const GRADIENT: bool> Task for Sum<'_, '_, D, K, GRADIENT> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(mut self, l: L) {
        let (octaves, block) = (self.0.octaves, self.0.block);
        self.0.values.fill(octaves.bias);
        self.0.slopes.iter_mut().filter(|_| !K::STEERED).for_each(|slopes| slopes.fill(0.0));
        let mut strip =
            Located { first: 0, count: 0, cells: [[0; STRIP]; D], fractions: [[0; STRIP]; D] };
        for first in (0..block.columns).step_by(STRIP) {
            (strip.first, strip.count) = (first, STRIP.min(block.columns - first));
            for octave in &octaves.list {
                for axis in 0..D {
                    if let Along::Columns(ticks) = block.axes[K::READS[axis]] {
                        let (cells, fractions) =
                            (&mut strip.cells[axis], &mut strip.fractions[axis]);
                        octave.scales[axis].locate_all(
                            &ticks[first..][..strip.count],
                            cells,
                            fractions,
                        );
                    }
                }
                // The common case gets a copy of the loop with no switches in it.
                let Switches { tiled, flowing, folded } = octaves.switches;
                if K::HOT && !GRADIENT && L::LEN > 1 && !tiled && !flowing {
                    self.add(l, octave, &strip, Switches { tiled: false, flowing: false, folded });
                } else {
                    self.add(l, octave, &strip, octaves.switches);
                }
            }
        }
    }
}

impl<const D: usize, K: Kernel<D>, const GRADIENT: bool> Sum<'_, '_, D, K, GRADIENT> {
    #[inline(always)]
    fn add<L: Wide>(&mut self, l: L, octave: &Octave, strip: &Located<D>, switches: Switches) {
        let Batch { block, values, slopes, .. } = &mut self.0;
        let mut knobs = octave.knobs(l, switches);
        for row in 0..values.len() / block.columns {
            let mut shared = [Place::zero(l); D];
            for (axis, place) in shared.iter_mut().enumerate() {
                let scale = &octave.scales[axis];
                let (cell, fraction) = scale.locate(block.axes[K::READS[axis]].at(0, row));
                *place = Place::new(l, l.word(cell), l.word(fraction), l.word(scale.cells));
            }
            let start = row * block.columns + strip.first;
            let values = &mut values[start..][..strip.count];
            for (index, sum) in values.chunks_exact_mut(L::LEN).enumerate() {
                let column = index * L::LEN % STRIP;
                let mut at = shared;
                for (axis, place) in at.iter_mut().enumerate() {
                    if let Along::Columns(_) = block.axes[K::READS[axis]] {
                        let cell = l.load_words(&strip.cells[axis][column..]);
                        let fraction = l.load_words(&strip.fractions[axis][column..]);
                        *place = Place::new(l, cell, fraction, place.cells);
                    }
                    if let Some(by) = block.displacement[K::READS[axis]] {
                        let distance =
                            l.load(&by[start + column..]) * octave.scales[axis].frequency;
                        *place = place.displaced(l, distance, switches.tiled);
                    }
                }
                if K::STEERED && GRADIENT {
                    knobs.steer = [
                        l.load(&slopes[0][start + column..]),
                        l.load(&slopes[1][start + column..]),
                    ];
                }
                let sample = K::octave(l, at, &knobs);
                l.store(l.load(sum) + sample.value, sum);
                if GRADIENT {
                    for axis in 0..D {
                        let sum = &mut slopes[K::READS[axis]][start + column..];
                        l.store(
                            l.load(sum) + sample.slope[axis] * octave.scales[axis].frequency,
                            sum,
                        );
                    }
                }
            }
        }
    }
}
