//! The sites of one window of cellular noise, with a site in each lane, and which of them matter in a box.

use crate::axis::Coordinate;
use crate::hash::{scramble, stir, unit};
use crate::kernels::cells::{SAME_SITE, WINDOW, Window, jitter};
use crate::lanes::{Scalar, Wide};
use crate::spans::Sheet;

pub(crate) const MAX_SITES: usize = WINDOW * WINDOW * WINDOW;
/// Covers the rounding of the distance to a bisector, which is greatest between the closest sites.
const EDGE_SLACK: f32 = 0.005;

/// The sites of one window. A sample's offset from one is (its own + `bases`) + `jitters`.
pub(crate) struct Sites<const D: usize> {
    bases: [[f32; MAX_SITES]; D],
    jitters: [[f32; MAX_SITES]; D],
    /// The random value of each.
    pub values: [f32; MAX_SITES],
}

/// The least and the greatest offset of some samples, along each axis.
pub(crate) type Extent<const D: usize> = [[f32; 2]; D];

impl<const D: usize> Sites<D> {
    const COUNT: usize = WINDOW.pow(D as u32);

    #[inline(always)]
    pub fn new() -> Self {
        let bases = std::array::from_fn(|axis| {
            std::array::from_fn(|site| 1.5 - ((site >> (2 * axis)) % WINDOW) as f32)
        });
        Self { bases, jitters: [[0.0; MAX_SITES]; D], values: [0.0; MAX_SITES] }
    }

    #[inline(always)]
    pub fn find<L: Wide>(&mut self, l: L, at: [Coordinate<Scalar>; D], sheet: &Sheet<'_>) {
        let window = Window::around(Scalar, at, sheet.switches.tiled);
        let mut hashes = [sheet.octave.seed; MAX_SITES];
        for (site, hash) in hashes[..Self::COUNT].iter_mut().enumerate() {
            for axis in 0..D {
                *hash ^= window.hashes[axis][(site >> (2 * axis)) % WINDOW].0;
            }
        }
        for first in (0..Self::COUNT).step_by(L::LEN) {
            let hash = scramble::<L>(l.load_words(&hashes[first..]));
            for axis in 0..D {
                l.store(jitter(l, hash, axis), &mut self.jitters[axis][first..]);
            }
            l.store(unit(l, stir::<L>(hash)), &mut self.values[first..]);
        }
    }

    /// The offset of some samples from one site, along an axis.
    #[inline(always)]
    pub fn offset<L: Wide>(&self, own: L::F, site: usize, axis: usize) -> L::F {
        own + self.bases[axis][site % MAX_SITES] + self.jitters[axis][site % MAX_SITES]
    }

    /// The offset of one sample from a vector of sites, along an axis.
    #[inline(always)]
    fn offsets<L: Wide>(&self, l: L, own: f32, first: usize, axis: usize) -> L::F {
        l.load(&self.bases[axis][first..]) + own + l.load(&self.jitters[axis][first..])
    }

    /// One bit for each site that can be the nearest. Rounding is monotonic, so the bounds hold exactly.
    #[inline(always)]
    pub fn nearest<L: Wide>(&self, l: L, extent: Extent<D>) -> u64 {
        let mut lower = [0.0; MAX_SITES];
        let mut upper = l.float(f32::MAX);
        for first in (0..Self::COUNT).step_by(L::LEN) {
            let [mut least, mut most] = [l.float(0.0); 2];
            for (axis, [from, to]) in extent.into_iter().enumerate() {
                let [from, to] =
                    [self.offsets(l, from, first, axis), self.offsets(l, to, first, axis)];
                let near = l.max(l.max(from, -to), l.float(0.0));
                let far = l.max(-from, to);
                least = least + near * near;
                most = most + far * far;
            }
            l.store(least, &mut lower[first..]);
            upper = l.min(upper, most);
        }
        Self::at_most(l, &lower, l.least(upper))
    }

    /// The sites whose bisector with `own` can be the nearest. The distance to one is linear in the position.
    #[inline(always)]
    pub fn borders<L: Wide>(&self, l: L, extent: Extent<D>, own: usize) -> u64 {
        let mut lower = [0.0; MAX_SITES];
        let mut upper = l.float(0.5);
        for first in (0..Self::COUNT).step_by(L::LEN) {
            let [mut squared, mut middle, mut spread] = [l.float(0.0); 3];
            for (axis, [from, to]) in extent.into_iter().enumerate() {
                let offset = self.offsets(l, 0.5 * (from + to), first, axis);
                let own = self.offset::<Scalar>(0.5 * (from + to), own, axis);
                squared = squared + (offset - own) * (offset - own);
                middle = middle + (offset - own) * (offset + own);
                spread = spread + l.abs(offset - own) * (to - from);
            }
            let length = l.sqrt(squared);
            let is_own = l.less(length, l.float(SAME_SITE));
            let inverse = l.float(0.5) / l.max(length, l.float(SAME_SITE));
            l.store(
                l.select(is_own, l.float(1.0), (middle - spread) * inverse),
                &mut lower[first..],
            );
            upper = l.select(is_own, upper, l.min(upper, (middle + spread) * inverse));
        }
        Self::at_most(l, &lower, l.least(upper) + EDGE_SLACK)
    }

    /// One bit for each site whose value is at most `limit`.
    #[inline(always)]
    fn at_most<L: Wide>(l: L, values: &[f32; MAX_SITES], limit: f32) -> u64 {
        let mut above = 0;
        for first in (0..Self::COUNT).step_by(L::LEN) {
            above |= l.bitmask(l.less(l.float(limit), l.load(&values[first..]))) << first;
        }
        !above & (u64::MAX >> (MAX_SITES - Self::COUNT))
    }
}
