//! One octave of each kind of noise, written once over [`Lanes`].

pub(crate) mod cells;
mod directions;
mod discs;
pub(crate) mod perlin;
mod simplex1;
pub(crate) mod simplex2;
pub(crate) mod simplex3;
mod simplex4;
mod stripes;
#[cfg(test)]
mod tests;
mod white;

use crate::axis::Coordinate;
use crate::lanes::{Lanes, Scalar};

pub(crate) use cells::{Cells, EDGE, NEAREST, VALUE};
pub(crate) use discs::{Discs, cell_disc};
pub(crate) use perlin::Perlin;
pub(crate) use simplex1::Simplex1;
pub(crate) use simplex2::{Crossed, Simplex2};
pub(crate) use simplex3::Simplex3;
pub(crate) use simplex4::Simplex4;
pub(crate) use stripes::Stripes;
pub(crate) use white::White;

/// Just under 1, so that rounding cannot carry a sum of octaves out of range.
const HEADROOM: f32 = 0.99999;

/// The parameters of one octave, apart from its lattice.
#[derive(Clone, Copy)]
pub(crate) struct Params<L: Lanes> {
    pub seed: L::U,
    pub amplitude: L::F,
    /// The cosine and sine of the angle by which gradients have turned.
    pub turn: [L::F; 2],
    /// For a steered kernel, the slope of the earlier octaves, which sets its direction.
    pub steer: [L::F; 2],
    pub switches: Switches,
    /// The table from [`Kernel::gradients`], if every lane is in the same octave.
    pub gradients: Option<Gradients>,
}

/// The x and the z of a gradient, for each value of a hash's top three bits.
pub(crate) type Gradients = [[f32; 8]; 2];

/// Optional features of a kernel. Each costs nothing when it is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Switches {
    /// Some axis has a period.
    pub tiled: bool,
    /// Gradients are rotated, for flow noise.
    pub flowing: bool,
    /// The octave is folded at zero, for ridges or billows.
    pub folded: bool,
}

/// A value with its derivatives, per cell. The compiler drops those that nobody reads.
#[derive(Clone, Copy)]
pub(crate) struct Sample<L: Lanes, const D: usize> {
    pub value: L::F,
    pub slope: [L::F; D],
}

impl<L: Lanes, const D: usize> Sample<L, D> {
    #[inline(always)]
    fn flat(l: L, value: L::F) -> Self {
        Self { value, slope: [l.float(0.0); D] }
    }

    #[inline(always)]
    fn plus(mut self, other: Self) -> Self {
        self.value = self.value + other.value;
        for axis in 0..D {
            self.slope[axis] = self.slope[axis] + other.slope[axis];
        }
        self
    }

    #[inline(always)]
    fn times(mut self, factor: L::F) -> Self {
        self.value = self.value * factor;
        for axis in 0..D {
            self.slope[axis] = self.slope[axis] * factor;
        }
        self
    }
}

/// A kind of noise on a lattice with `D` axes.
pub(crate) trait Kernel<const D: usize> {
    /// The length of a cell along each lattice axis, in feature sizes.
    const CELL: [f64; D] = [1.0; D];
    /// The axis of the position that each lattice axis reads.
    const READS: [usize; 4] = [0, 1, 2, 3];
    /// Whether the kernel gets specialised code for grids without tiling and flow.
    const HOT: bool = false;
    /// Whether the specialised code folds the octave.
    const FOLDED: bool = false;
    /// Whether the kernel has a separate fast path for grids that are not warped.
    const HAS_ROWS: bool = false;
    /// Whether the kernel reads the slope of the earlier octaves.
    const STEERED: bool = false;

    /// An octave's gradients, if they are few enough to be worked out ahead.
    #[inline(always)]
    fn gradients(_: &Params<Scalar>) -> Option<Gradients> {
        None
    }

    /// The noise, within ± the amplitude.
    fn noise<L: Lanes>(l: L, at: [Coordinate<L>; D], params: &Params<L>) -> Sample<L, D>;

    /// The octave's contribution to the sum. A folded one has the sign of the amplitude.
    #[inline(always)]
    fn octave<L: Lanes>(l: L, at: [Coordinate<L>; D], params: &Params<L>) -> Sample<L, D> {
        let sample = Self::noise(l, at, params);
        if !params.switches.folded {
            return sample;
        }
        sample.times(l.flip(l.float(1.0), l.bits(sample.value) ^ l.bits(params.amplitude)))
    }
}

#[inline(always)]
fn dot<L: Lanes, const D: usize>(a: &[L::F; D], b: &[L::F; D]) -> L::F {
    let mut sum = a[0] * b[0];
    for axis in 1..D {
        sum = sum + a[axis] * b[axis];
    }
    sum
}

/// A simplex vertex's contribution at offset `d`: (reach − |d|²)⁴ · (gradient · d).
#[inline(always)]
fn surflet<L: Lanes, const D: usize>(
    l: L,
    reach: f32,
    d: [L::F; D],
    gradient: [L::F; D],
) -> Sample<L, D> {
    let t = l.positive_part(l.float(reach) - dot::<L, D>(&d, &d));
    let t2 = t * t;
    let projection = dot::<L, D>(&gradient, &d);
    let mut sample = Sample::flat(l, t2 * t2 * projection);
    for axis in 0..D {
        sample.slope[axis] = t2 * t2 * gradient[axis] - t2 * t * projection * 8.0 * d[axis];
    }
    sample
}

/// A visitor that runs generic code on a kernel that is chosen at run time.
pub(crate) trait WithKernel {
    type Output;
    fn with<const D: usize, K: Kernel<D>>(self) -> Self::Output;
}

macro_rules! kinds {
    ($($kind:ident = $kernel:ty, $axes:literal;)*) => {
        /// Identifies a kernel at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Kind {
            $($kind,)*
        }

        impl Kind {
            #[inline]
            pub fn visit<W: WithKernel>(self, work: W) -> W::Output {
                match self {
                    $(Self::$kind => work.with::<$axes, $kernel>(),)*
                }
            }
        }
    };
}

kinds! {
    Simplex1 = Simplex1, 1;
    Simplex2 = Simplex2, 2;
    Crossed = Crossed, 4;
    Simplex3 = Simplex3, 3;
    Simplex4 = Simplex4, 4;
    Perlin2 = Perlin, 2;
    Perlin3 = Perlin, 3;
    White1 = White, 1;
    White2 = White, 2;
    White3 = White, 3;
    White4 = White, 4;
    Nearest2 = Cells<NEAREST>, 2;
    Nearest3 = Cells<NEAREST>, 3;
    Edge2 = Cells<EDGE>, 2;
    Edge3 = Cells<EDGE>, 3;
    Value2 = Cells<VALUE>, 2;
    Value3 = Cells<VALUE>, 3;
    Discs = Discs, 2;
    Stripes = Stripes, 2;
}
