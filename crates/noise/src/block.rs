//! Evaluating a sum of octaves over a block of positions, by the fastest path that suits it.

use crate::axis::Coordinate;
use crate::cell_spans::{CellSpans, MIN_CELL};
use crate::kernels::{
    EDGE, Kernel, Kind, NEAREST, Simplex1, Simplex2, Simplex3, Simplex4, Stripes, Switches, VALUE,
    WithKernel,
};
use crate::lanes::{Isa, Scalar, Task, Twice, Wide};
use crate::octaves::{Octave, Octaves};
use crate::perlin_spans::{PerlinSpans, WhiteSpans};
use crate::positions::{Along, Block, Point};
use crate::rows::Rows;
use crate::slabs::Slabs;
use crate::spans::{Spans, has_sheets};
use crate::warped::{MIN_ROWS, Warped};
use std::marker::PhantomData;
use std::ops::Range;

/// Columns whose lattice coordinates are computed together.
const STRIP: usize = 256;

impl Octaves {
    /// Fills `values` with the sum at each position of `block`. The length of `values` sets the
    /// number of rows.
    pub fn fill(&self, isa: Isa, block: &Block<'_>, values: &mut [f32]) {
        assert!(
            block.columns.is_multiple_of(isa.lanes()) && values.len().is_multiple_of(block.columns)
        );
        let mut done = 0;
        if let [Along::Columns(xs), Along::Rows(zs), ..] = block.axes
            && !matches!(isa, Isa::Scalar)
        {
            let octaves = self;
            let xs = &xs[..block.columns];
            let zs = &zs[..values.len() / block.columns];
            match (self.kind, block.displacement) {
                (Kind::Simplex2, [None, None, ..]) => {
                    return isa.run(Rows::<false> { octaves, xs, zs, values });
                }
                (Kind::Crossed, [None, None, ..]) => {
                    return isa.run(Rows::<true> { octaves, xs, zs, values });
                }
                (Kind::Simplex3, _) if has_sheets(block, zs.len()) => {
                    return isa.run(Slabs { octaves, xs, ys: zs, zs: block.axes[2], values });
                }
                (Kind::Simplex2, [Some(x), Some(z), ..])
                    if self.switches == Switches::default() && zs.len() >= MIN_ROWS =>
                {
                    let done = isa.run(Warped { octaves, xs, zs, displacement: [x, z], values });
                    return self.finish_simplex2(done, isa, block, values);
                }
                _ if has_sheets(block, zs.len()) => {
                    done = self.add_spans(isa, [xs, zs], block.axes[2], values);
                }
                _ => {}
            }
        }
        if done < self.list.len().max(1) {
            self.kind.visit(Batch { octaves: self, done, isa, block, values, slopes: &mut [] });
        }
    }

    /// Sums as many of the first octaves as suit a fast path for spans, and returns their number.
    fn add_spans(
        &self,
        isa: Isa,
        [xs, ys]: [&[i64]; 2],
        zs: Along<'_>,
        values: &mut [f32],
    ) -> usize {
        let all = self.list.len();
        // Positions need not be evenly spaced. That only costs time.
        let spacing = [xs, ys].map(|all| all.get(1).map_or(0, |second| second.abs_diff(all[0])));
        let is_wide = |octave: &&Octave| {
            (0..2).all(|axis| octave.scales[axis].cells_in(spacing[axis]) * MIN_CELL <= 1.0)
        };
        let wide = self.list.iter().take_while(is_wide).count();
        macro_rules! run {
            ($adder:expr, $count:expr) => {{
                isa.run(Spans { octaves: self, count: $count, xs, ys, zs, values, adder: $adder });
                $count
            }};
        }
        match self.kind {
            Kind::Perlin2 => run!(PerlinSpans::<2>, all),
            Kind::Perlin3 => run!(PerlinSpans::<3>, all),
            Kind::White2 => run!(WhiteSpans::<2>, all),
            Kind::White3 => run!(WhiteSpans::<3>, all),
            Kind::Nearest2 => run!(CellSpans::<2> { measure: NEAREST }, wide),
            Kind::Nearest3 => run!(CellSpans::<3> { measure: NEAREST }, wide),
            Kind::Edge2 => run!(CellSpans::<2> { measure: EDGE }, wide),
            Kind::Edge3 => run!(CellSpans::<3> { measure: EDGE }, wide),
            Kind::Value2 => run!(CellSpans::<2> { measure: VALUE }, wide),
            Kind::Value3 => run!(CellSpans::<3> { measure: VALUE }, wide),
            _ => 0,
        }
    }

    /// Adds the octaves after the first `done`, by the plain definition.
    pub(crate) fn finish_simplex2(
        &self,
        done: usize,
        isa: Isa,
        block: &Block<'_>,
        values: &mut [f32],
    ) {
        Batch { octaves: self, done, isa, block, values, slopes: &mut [] }.with::<2, Simplex2>();
    }

    /// As [`Self::fill`], for [`Self::stripes`]. `slopes` gives the direction of the stripes, and
    /// is overwritten.
    pub fn fill_steered(
        &self,
        isa: Isa,
        block: &Block<'_>,
        values: &mut [f32],
        mut slopes: [&mut [f32]; 2],
    ) {
        let batch = Batch { octaves: self, done: 0, isa, block, values, slopes: &mut slopes };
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
        let batch = Batch { octaves: self, done: 0, isa, block, values, slopes };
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
    /// How many octaves `values` holds already.
    done: usize,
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
struct Strip<const D: usize> {
    first: usize,
    count: usize,
    cells: [[u32; STRIP]; D],
    offsets: [[f32; STRIP]; D],
}

/// For each axis of the position, whether it varies along a row and whether it is displaced.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    columns: [bool; 4],
    displaced: [bool; 4],
}

impl Layout {
    const GRID: Self = Self { columns: [true, false, false, false], displaced: [false; 4] };
    const WARPED: Self = Self { displaced: [true, true, false, false], ..Self::GRID };
}

impl<const D: usize, K: Kernel<D>, const GRADIENT: bool> Task for Sum<'_, '_, D, K, GRADIENT> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(mut self, l: L) {
        let octaves = self.0.octaves;
        let block = self.0.block;
        if self.0.done == 0 {
            self.0.values.fill(octaves.bias);
        }
        self.0.slopes.iter_mut().filter(|_| !K::STEERED).for_each(|slopes| slopes.fill(0.0));
        let layout = Layout {
            columns: block.axes.map(|axis| matches!(axis, Along::Columns(_))),
            displaced: block.displacement.map(|by| by.is_some()),
        };
        let mut strip =
            Strip { first: 0, count: 0, cells: [[0; STRIP]; D], offsets: [[0.0; STRIP]; D] };
        let mut fractions = [0; STRIP];
        for first in (0..block.columns).step_by(STRIP) {
            strip.first = first;
            strip.count = STRIP.min(block.columns - first);
            for octave in &octaves.list[self.0.done..] {
                for axis in 0..D {
                    if let Along::Columns(ticks) = block.axes[K::READS[axis]] {
                        let ticks = &ticks[first..][..strip.count];
                        octave.scales[axis].locate_all(
                            ticks,
                            &mut strip.cells[axis],
                            &mut fractions,
                        );
                        for column in (0..strip.count).step_by(L::LEN) {
                            let fraction = l.load_words(&fractions[column..]);
                            l.store(
                                Coordinate::new(l, fraction, fraction, fraction).offset,
                                &mut strip.offsets[axis][column..],
                            );
                        }
                    }
                }
                // The common cases get specialised copies of the loop, with no branches.
                let plain = Switches { tiled: false, flowing: false, folded: K::FOLDED };
                let is_hot =
                    K::HOT && GRADIENT == K::STEERED && L::LEN > 1 && octaves.switches == plain;
                let mut done = strip.count - strip.count % (2 * L::LEN);
                if is_hot && layout == Layout::WARPED {
                    self.add(Twice(l), octave, &strip, 0..done, plain, Layout::WARPED);
                } else if is_hot && layout == Layout::GRID && !K::HAS_ROWS {
                    self.add(Twice(l), octave, &strip, 0..done, plain, Layout::GRID);
                } else {
                    done = 0;
                }
                if done < strip.count {
                    self.add(l, octave, &strip, done..strip.count, octaves.switches, layout);
                }
            }
        }
    }
}

impl<const D: usize, K: Kernel<D>, const GRADIENT: bool> Sum<'_, '_, D, K, GRADIENT> {
    #[inline(always)]
    fn add<L: Wide>(
        &mut self,
        l: L,
        octave: &Octave,
        strip: &Strip<D>,
        columns: Range<usize>,
        switches: Switches,
        layout: Layout,
    ) {
        let Batch { block, values, slopes, .. } = &mut self.0;
        let mut params = octave.params(l, switches);
        let scales = octave.scales;
        let count = columns.end.min(STRIP);
        params.gradients = K::gradients(&octave.params(Scalar, switches));
        for row in 0..values.len() / block.columns {
            let start = row * block.columns + strip.first;
            let mut shared = [Coordinate::zero(l); D];
            let mut by = [&strip.offsets[0][..count]; D];
            for axis in 0..D {
                let scale = &scales[axis];
                let reads = K::READS[axis];
                shared[axis].cells = l.word(scale.cells);
                if !layout.columns[reads] {
                    let place = scale.place(block.axes[reads].at(0, row));
                    shared[axis].cell = l.word(place.cell.0);
                    shared[axis].offset = l.float(place.offset);
                }
                if layout.displaced[reads] {
                    by[axis] = &block.displacement[reads].unwrap_or_default()[start..][..count];
                }
            }
            let values = &mut values[start..][..count];
            let mut column = columns.start;
            while column + L::LEN <= count {
                let lanes = column..column + L::LEN;
                let mut at = shared;
                for (axis, place) in at.iter_mut().enumerate() {
                    if layout.columns[K::READS[axis]] {
                        place.cell = l.load_words(&strip.cells[axis][lanes.clone()]);
                        place.offset = l.load(&strip.offsets[axis][lanes.clone()]);
                    }
                    if layout.displaced[K::READS[axis]] {
                        let distance = l.load(&by[axis][lanes.clone()]) * scales[axis].frequency;
                        *place = place.displaced(l, distance, switches.tiled);
                    }
                }
                if K::STEERED && GRADIENT {
                    params.steer = [
                        l.load(&slopes[0][start + column..]),
                        l.load(&slopes[1][start + column..]),
                    ];
                }
                let sample = K::octave(l, at, &params);
                let sum = &mut values[lanes];
                l.store(l.load(sum) + sample.value, sum);
                if GRADIENT {
                    for axis in 0..D {
                        let sum = &mut slopes[K::READS[axis]][start + column..];
                        l.store(l.load(sum) + sample.slope[axis] * scales[axis].frequency, sum);
                    }
                }
                column += L::LEN;
            }
        }
    }
}
