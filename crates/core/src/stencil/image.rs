//! Planes of floats of any shape, and filters that can read them at any offset.
//!
//! A filter runs along the whole plane as one row. It drops the nodes at each end that it cannot
//! compute, and leaves garbage in the columns at the sides. So after filters that reach n nodes in
//! all, any node that lies at least n inside the border has the same bits on every window.

use super::scalar::{max, min};
use super::{Window, zip};
use std::ops::{Index, IndexMut, Range};

/// A rectangle of nodes, numbered row by row, with a value for each node in one range of numbers.
#[derive(Clone)]
pub struct Image {
    pub width: usize,
    /// The number of the first node that has a value.
    first: usize,
    values: Vec<f32>,
}

/// A plane, read at some offset from each node.
#[derive(Clone, Copy)]
pub struct Tap<'a>(&'a Image, isize);

/// Combines some taps, node by node.
pub fn combine<const N: usize>(taps: [Tap<'_>; N], value: impl Fn([f32; N]) -> f32) -> Image {
    let (first, slices) = overlap(taps);
    Image { width: taps[0].0.width, first, values: zip(slices, value) }
}

/// The first node at which all taps have values, and their values from there on.
fn overlap<const N: usize>(taps: [Tap<'_>; N]) -> (usize, [&[f32]; N]) {
    let ranges =
        taps.map(|Tap(plane, by)| [plane.first, plane.nodes().end].map(|at| at as isize - by));
    let first = ranges.iter().fold(0, |first, range| first.max(range[0]));
    let end = ranges.iter().fold(isize::MAX, |end, range| end.min(range[1]));
    let slice = |Tap(plane, by)| plane.run((first + by) as usize, (end - first) as usize);
    (first as usize, taps.map(slice))
}

impl Index<usize> for Image {
    type Output = f32;

    #[inline]
    fn index(&self, node: usize) -> &f32 {
        &self.values[node - self.first]
    }
}

impl IndexMut<usize> for Image {
    #[inline]
    fn index_mut(&mut self, node: usize) -> &mut f32 {
        &mut self.values[node - self.first]
    }
}

impl Image {
    pub fn new(width: usize, values: Vec<f32>) -> Self {
        Self { width, first: 0, values }
    }

    pub fn zeros(window: Window) -> Self {
        Self::new(window.side, window.filled(0.0))
    }

    /// The nodes that have values.
    #[inline]
    pub fn nodes(&self) -> Range<usize> {
        self.first..self.first + self.values.len()
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The columns and the rows of a plane that has all of its values.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.values.len() / self.width]
    }

    /// The values of `count` consecutive nodes.
    #[inline]
    pub fn run(&self, node: usize, count: usize) -> &[f32] {
        &self.values[node - self.first..][..count]
    }

    #[inline]
    pub fn run_mut(&mut self, node: usize, count: usize) -> &mut [f32] {
        &mut self.values[node - self.first..][..count]
    }

    #[inline]
    pub fn own(&self) -> Tap<'_> {
        Tap(self, 0)
    }

    #[inline]
    pub fn at(&self, [east, south]: [isize; 2]) -> Tap<'_> {
        Tap(self, east + south * self.width as isize)
    }

    pub fn map(&self, value: impl Fn(f32) -> f32) -> Self {
        combine([self.own()], |[own]| value(own))
    }

    pub fn minus(&self, other: &Self) -> Self {
        combine([self.own(), other.own()], |[own, other]| own - other)
    }

    /// Brings the nodes within `radius` of one into the cache. Their reads overlap here, which they would
    /// not between the arithmetic of a gather.
    #[inline]
    pub fn prefetch(&self, node: usize, radius: usize) {
        let rows = (0..=2 * radius).map(|row| {
            self.run(node + row * self.width - radius * (self.width + 1), 2 * radius + 1)
        });
        std::hint::black_box(rows.fold(0, |bits, row| {
            bits | row[0].to_bits() | row[radius].to_bits() | row[2 * radius].to_bits()
        }));
    }

    /// The rectangle of `size` nodes that starts at the column and the row `corner`.
    pub fn cropped(&self, corner: [usize; 2], size: [usize; 2]) -> Self {
        let mut values = Vec::with_capacity(size[0] * size[1]);
        for row in corner[1]..corner[1] + size[1] {
            values.extend_from_slice(self.run(row * self.width + corner[0], size[0]));
        }
        Self::new(size[0], values)
    }

    /// The part of a plane on the window `outer` that lies in `inner`.
    pub fn within(&self, outer: Window, inner: Window) -> Self {
        let corner = [0, 1].map(|axis| (inner.first[axis] - outer.first[axis]) as usize);
        self.cropped(corner, [inner.side; 2])
    }

    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// The plane with `by` more nodes on each side. `beyond` gets the nearest value on the border, and
    /// the one that is as far inside.
    pub fn padded(&self, by: usize, beyond: impl Fn(f32, f32) -> f32) -> Self {
        let [width, height] = self.size();
        let wide = width + 2 * by;
        let mut values = vec![0.0; wide * (height + 2 * by)];
        for (from, to) in self.values.chunks(width).zip(values.chunks_mut(wide).skip(by)) {
            to[by..][..width].copy_from_slice(from);
            for out in 1..=by {
                let inside = out.min(width - 1);
                to[by - out] = beyond(from[0], from[inside]);
                to[by + width - 1 + out] = beyond(from[width - 1], from[width - 1 - inside]);
            }
        }
        for out in 1..=by {
            let inside = out.min(height - 1);
            let last = by + height - 1;
            for rows in [[by - out, by, by + inside], [last + out, last, last - inside]] {
                let [to, border, mirrored] = rows.map(|row| row * wide);
                for column in 0..wide {
                    values[to + column] =
                        beyond(values[border + column], values[mirrored + column]);
                }
            }
        }
        Self::new(wide, values)
    }

    /// A plane of heights with `by` more nodes on each side, on which the slopes go on.
    pub fn extended(&self, by: usize) -> Self {
        self.padded(by, |border, inside| border + (border - inside))
    }

    /// Runs `pass` along the rows and then along the columns. It is given the step between neighbours.
    fn separably(&self, pass: impl Fn(&Self, isize) -> Self) -> Self {
        pass(&pass(self, 1), self.width as isize)
    }

    /// A binomial blur of three taps that are `gap` nodes apart. It reaches `gap` nodes.
    pub fn softened(&self, gap: isize) -> Self {
        self.separably(|plane, step| {
            let taps = [-1, 0, 1].map(|by| Tap(plane, by * gap * step));
            combine(taps, |[a, b, c]| (a + c) * 0.25 + b * 0.5)
        })
    }

    /// A binomial blur of five taps that are `gap` nodes apart. It reaches twice `gap` nodes.
    pub fn blurred(&self, gap: isize) -> Self {
        self.separably(|plane, step| {
            let taps = [-2, -1, 0, 1, 2].map(|by| Tap(plane, by * gap * step));
            combine(taps, |[a, b, c, d, e]| (a + e) * 0.0625 + (b + d) * 0.25 + c * 0.375)
        })
    }

    /// Removes what a lattice of twice the spacing cannot hold. It reaches 3 nodes.
    pub fn half_band(&self) -> Self {
        self.separably(|plane, step| {
            let taps = [-3, -1, 0, 1, 3].map(|by| Tap(plane, by * step));
            combine(taps, |[a, b, c, d, e]| c * 0.5 + (b + d) * 0.28125 - (a + e) * 0.03125)
        })
    }

    /// The least value of each node and its eight neighbours.
    pub fn eroded(&self) -> Self {
        self.separably(|plane, step| {
            combine([-1, 0, 1].map(|by| Tap(plane, by * step)), |[a, b, c]| min(min(a, b), c))
        })
    }

    /// The greatest value of each node and its eight neighbours.
    pub fn dilated(&self) -> Self {
        self.separably(|plane, step| {
            combine([-1, 0, 1].map(|by| Tap(plane, by * step)), |[a, b, c]| max(max(a, b), c))
        })
    }

    /// The four nearest neighbours: east, west, south and north.
    pub fn sides(&self) -> [Tap<'_>; 4] {
        [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|by| self.at(by))
    }

    /// The square of the gradient's length, by central differences.
    pub fn squared_slopes(&self) -> Self {
        combine(self.sides(), |[east, west, south, north]| {
            ((east - west) * (east - west) + (south - north) * (south - north)) * 0.25
        })
    }

    /// The Laplacian, which is positive in hollows.
    pub fn concavities(&self) -> Self {
        let [east, west, south, north] = self.sides();
        combine([self.own(), east, west, south, north], |[own, east, west, south, north]| {
            ((east - own) + (west - own)) + ((south - own) + (north - own))
        })
    }

    /// Every second node of every second row, for a rectangle of `size` that lies `margin` inside.
    pub fn decimated(&self, margin: usize, size: [usize; 2]) -> Self {
        let rows = (0..size[1]).step_by(2);
        let row = |row: usize| self.run((row + margin) * self.width + margin, size[0]).iter();
        Self::new(size[0].div_ceil(2), rows.flat_map(|at| row(at).step_by(2)).copied().collect())
    }

    /// The nodes of the level above that [`Self::doubled`] reads for a window.
    pub fn parent_of(window: Window) -> Window {
        window.halved().grown(3)
    }

    /// Interpolates a plane on [`Self::parent_of`] a window onto that window.
    pub fn doubled(&self, window: Window) -> Self {
        self.doubled_from(window.first.map(|at| 6 + (at & 1) as usize), [window.side; 2])
    }

    /// A rectangle of the lattice with half the spacing, whose first node is this one's.
    pub fn doubled_from(&self, corner: [usize; 2], size: [usize; 2]) -> Self {
        // A windowed sinc of six taps.
        let between = |plane: &Self, step: isize| {
            combine([-2, -1, 0, 1, 2, 3].map(|by| Tap(plane, by * step)), |[a, b, c, d, e, f]| {
                let near = c + d;
                near * 0.5 + (near - (b + e)) * 0.11 - (near - (a + f)) * 0.02
            })
        };
        let across = between(self, 1);
        let rows = [
            [self, &across],
            [&between(self, self.width as isize), &between(&across, self.width as isize)],
        ];
        let pairs = (corner[0] % 2 + size[0]).div_ceil(2);
        let mut line = vec![[0.0; 2]; pairs];
        let mut values = Vec::with_capacity(size[0] * size[1]);
        for row in corner[1]..corner[1] + size[1] {
            let node = row / 2 * self.width + corner[0] / 2;
            let [even, odd] = rows[row % 2].map(|plane| plane.run(node, pairs));
            for ((pair, &even), &odd) in line.iter_mut().zip(even).zip(odd) {
                *pair = [even, odd];
            }
            values.extend_from_slice(&line.as_flattened()[corner[0] % 2..][..size[0]]);
        }
        Self::new(size[0], values)
    }
}
