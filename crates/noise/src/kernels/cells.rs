//! Cellular noise (Worley, 1996): a site in each cell, and measures of the nearest.
//!
//! A site can be anywhere in its cell, since any less freedom shows the grid. The usual search of
//! three cells a side would then miss the nearest site now and then, and tear the surface. This
//! one takes four cells a side, around the nearest corner, and sees every site within 1½ cells.

use super::{HEADROOM, Kernel, Params, Sample, dot};
use crate::axis::Coordinate;
use crate::hash::{AXIS_FACTORS, scramble, stir, unit};
use crate::lanes::Lanes;

/// Sites lie on a grid of 1/1024 cell, so anything nearer than this is the same site.
pub(crate) const SAME_SITE: f32 = 1.0 / 2048.0;
pub(crate) const WINDOW: usize = 4;

/// The distance to the nearest site, up to one cell.
pub(crate) const NEAREST: u8 = 0;
/// The distance to the nearest border between two sites' regions, up to half a cell.
pub(crate) const EDGE: u8 = 1;
/// A random value that belongs to the nearest site.
pub(crate) const VALUE: u8 = 2;

pub(crate) struct Cells<const MEASURE: u8>;

/// The cells that are searched: for each axis, their hashes and the offsets from their middles.
pub(crate) struct Window<L: Lanes, const D: usize> {
    pub hashes: [[L::U; WINDOW]; D],
    offsets: [[L::F; WINDOW]; D],
}

#[derive(Clone, Copy)]
struct Site<L: Lanes, const D: usize> {
    hash: L::U,
    /// Offset from the site to the sample.
    offset: [L::F; D],
    squared: L::F,
}

impl<L: Lanes, const D: usize> Window<L, D> {
    const SITES: usize = WINDOW.pow(D as u32);

    #[inline(always)]
    pub fn around(l: L, at: [Coordinate<L>; D], tiled: bool) -> Self {
        let mut window =
            Self { hashes: [[l.word(0); WINDOW]; D], offsets: [[l.float(0.0); WINDOW]; D] };
        for axis in 0..D {
            let mut place = at[axis].nearer_end(l, tiled);
            for _ in 0..WINDOW / 2 {
                place.cell = place.beside(l, l.word(u32::MAX), tiled);
            }
            for step in 0..WINDOW {
                window.hashes[axis][step] = place.cell * AXIS_FACTORS[axis];
                window.offsets[axis][step] = place.offset + (1.5 - step as f32);
                place.cell = place.beside(l, l.word(1), tiled);
            }
        }
        window
    }

    #[inline(always)]
    fn site(&self, l: L, index: usize, seed: L::U) -> Site<L, D> {
        let mut hash = seed;
        let mut offset = [l.float(0.0); D];
        for (axis, offset) in offset.iter_mut().enumerate() {
            let step = (index >> (2 * axis)) % WINDOW;
            hash = hash ^ self.hashes[axis][step];
            *offset = self.offsets[axis][step];
        }
        let hash = scramble::<L>(hash);
        for (axis, offset) in offset.iter_mut().enumerate() {
            *offset = *offset + jitter(l, hash, axis);
        }
        Site { hash, offset, squared: dot::<L, D>(&offset, &offset) }
    }

    #[inline(always)]
    fn nearest(&self, l: L, seed: L::U) -> Site<L, D> {
        let mut best = self.site(l, 0, seed);
        for index in 1..Self::SITES {
            let site = self.site(l, index, seed);
            let nearer = l.less(site.squared, best.squared);
            best.hash = l.select_word(nearer, site.hash, best.hash);
            best.squared = l.select(nearer, site.squared, best.squared);
            for axis in 0..D {
                best.offset[axis] = l.select(nearer, site.offset[axis], best.offset[axis]);
            }
        }
        best
    }

    /// The distance to the nearest bisector between `own` and another site.
    #[inline(always)]
    fn edge(&self, l: L, own: &Site<L, D>, seed: L::U) -> Sample<L, D> {
        let mut best = Sample::flat(l, l.float(0.5));
        for index in 0..Self::SITES {
            let found = bisector(l, &self.site(l, index, seed).offset, &own.offset, best.value);
            let nearer = l.less(found.value, best.value);
            best.value = l.select(nearer, found.value, best.value);
            for axis in 0..D {
                best.slope[axis] = l.select(nearer, found.slope[axis], best.slope[axis]);
            }
        }
        best
    }
}

/// A site's offset from the middle of its cell, along one axis, negated.
#[inline(always)]
pub(crate) fn jitter<L: Lanes>(l: L, hash: L::U, axis: usize) -> L::F {
    (l.signed((hash >> (10 * axis as u32)) & 1023) - 511.5) * (1.0 / 1024.0)
}

/// The distance to the bisector of two sites, from the sample's offsets from them. If they are the same site, it
/// is `otherwise`.
#[inline(always)]
fn bisector<L: Lanes, const D: usize>(
    l: L,
    other: &[L::F; D],
    own: &[L::F; D],
    otherwise: L::F,
) -> Sample<L, D> {
    let [mut apart, mut together] = [*other; 2];
    for axis in 0..D {
        apart[axis] = apart[axis] - own[axis];
        together[axis] = together[axis] + own[axis];
    }
    let length = l.sqrt(dot::<L, D>(&apart, &apart));
    let least = l.float(SAME_SITE);
    let inverse = l.float(1.0) / l.max(length, least);
    let distance = dot::<L, D>(&apart, &together) * 0.5 * inverse;
    let slope = Sample::<L, D> { value: distance, slope: apart }.times(inverse).slope;
    Sample { value: l.select(l.less(length, least), otherwise, distance), slope }
}

/// The factor of a measure that runs from -½ to ½.
#[inline(always)]
pub(crate) fn scaled<L: Lanes>(params: &Params<L>) -> L::F {
    params.amplitude * (2.0 * HEADROOM)
}

impl<const MEASURE: u8, const D: usize> Kernel<D> for Cells<MEASURE> {
    #[inline(always)]
    fn noise<L: Lanes>(l: L, at: [Coordinate<L>; D], params: &Params<L>) -> Sample<L, D> {
        let window = Window::around(l, at, params.switches.tiled);
        let site = window.nearest(l, params.seed);
        let zero = l.float(0.0);
        let one = l.float(1.0);
        let measure = match MEASURE {
            NEAREST => {
                let distance = l.sqrt(site.squared);
                let inverse = one / l.max(distance, l.float(1e-12));
                let offset = Sample::<L, D> { value: zero, slope: site.offset };
                let slope = offset.times(l.select(l.less(distance, one), inverse, zero)).slope;
                Sample { value: l.min(distance, one), slope }
            }
            EDGE => window.edge(l, &site, params.seed).times(l.float(2.0)),
            _ => Sample::flat(l, unit(l, stir::<L>(site.hash))),
        };
        measure.plus(Sample::flat(l, l.float(-0.5))).times(scaled(params))
    }
}
