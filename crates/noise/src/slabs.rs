//! 3D simplex noise on a grid, at 48 float operations a sample.
//!
//! A slab is some rows that share their z. Down a slab, only y changes, so hashes and gradients
//! are worked out once in half a cell. [`Simplex3`](crate::kernels::Simplex3) is the definition.

use crate::axis::{Located, Place};
use crate::block::{Along, Block};
use crate::kernels::simplex2::weighted;
use crate::kernels::simplex3::{Level, Post, SCALE};
use crate::lanes::{Task, Wide};
use crate::octaves::{Octave, Octaves};

/// Rows and columns that are located together.
const TALL: usize = 64;
const WIDE: usize = 128;

/// The post and the level of each vertex that a cubic lattice may add.
const VERTICES: [(usize, usize); 3] = [(0, 0), (0, 1), (1, 0)];

pub(crate) struct Slabs<'a> {
    pub octaves: &'a Octaves,
    pub xs: &'a [i64],
    pub ys: &'a [i64],
    pub zs: Along<'a>,
    pub values: &'a mut [f32],
}

/// One of the levels around each row of a slab.
#[derive(Clone, Copy)]
struct Down {
    hashes: [f32; TALL],
    offsets: [f32; TALL],
    squares: [f32; TALL],
}

impl Slabs<'_> {
    /// Whether the slabs of a grid are tall enough to be worth it.
    pub fn suit(block: &Block<'_>, rows: usize) -> bool {
        let count = match block.axes[2] {
            Along::Fixed(_) => 1,
            Along::Rows(zs) => zs[..rows].chunk_by(i64::eq).count(),
            Along::Columns(_) => return false,
        };
        rows >= 3 * count && block.displacement[2].is_none()
    }
}

impl Task for Slabs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(mut self, l: L) {
        self.values.fill(self.octaves.bias);
        let mut down =
            [[Down { hashes: [0.0; TALL], offsets: [0.0; TALL], squares: [0.0; TALL] }; 2]; 2];
        let mut top = 0;
        while top < self.ys.len() {
            let (z, end) = (self.zs.at(0, top), self.ys.len().min(top + TALL));
            let rows = (top..end).take_while(|&row| self.zs.at(0, row) == z).count();
            for octave in &self.octaves.list {
                self.add(l, octave, [top, rows], &mut down);
            }
            top += rows;
        }
    }
}

impl Slabs<'_> {
    /// Adds one octave to one slab.
    #[inline(always)]
    fn add<L: Wide>(
        &mut self,
        l: L,
        octave: &Octave,
        [top, rows]: [usize; 2],
        down: &mut [[Down; 2]; 2],
    ) {
        let (width, switches, rows) = (self.xs.len(), self.octaves.switches, rows.min(TALL));
        let y = Located::<TALL>::new(&octave.scales[1], &self.ys[top..][..rows]);
        for first in (0..rows).step_by(L::LEN) {
            let levels = Level::all(l, y.place(l, first), 1, switches.tiled);
            for (level, down) in levels.as_flattened().iter().zip(down.as_flattened_mut()) {
                l.store(l.with_bits(level.hash), &mut down.hashes[first..]);
                l.store(level.offset, &mut down.offsets[first..]);
                l.store(level.offset * level.offset, &mut down.squares[first..]);
            }
        }
        let z = octave.scales[2].place(self.zs.at(0, top));
        let z =
            Place { cell: l.word(z.cell.0), offset: l.float(z.offset), cells: l.word(z.cells.0) };
        let knobs = octave.knobs(l, switches);
        let (scale, sign) = (knobs.amplitude * SCALE, l.bits(knobs.amplitude));

        for (xs, left) in self.xs.chunks(WIDE).zip((0..).step_by(WIDE)) {
            let x = Located::<WIDE>::new(&octave.scales[0], xs);
            for column in (0..xs.len()).step_by(L::LEN) {
                let posts = Post::all(l, x.place(l, column), z, &knobs);
                // For each vertex, the part of its dot product from x and z, and its gradient's y.
                let (mut ramps, mut rises) = ([[l.float(0.0); 3]; 2], [[l.float(0.0); 3]; 2]);
                for row in 0..rows {
                    if row == 0 || !y.same_half(row - 1, row) {
                        for lattice in 0..2 {
                            for (vertex, (post, level)) in VERTICES.into_iter().enumerate() {
                                let hash = l.word(down[lattice][level].hashes[row].to_bits());
                                let (gradient, ramp) =
                                    posts[lattice][post].gradient(l, hash, &knobs);
                                (ramps[lattice][vertex], rises[lattice][vertex]) =
                                    (ramp, gradient[1]);
                            }
                        }
                    }
                    let mut edges = [l.float(0.0); 2];
                    for lattice in 0..2 {
                        let mut terms = [l.float(0.0); 3];
                        for (vertex, (post, level)) in VERTICES.into_iter().enumerate() {
                            let Down { offsets, squares, .. } = &down[lattice][level];
                            let ramp =
                                rises[lattice][vertex] * offsets[row] + ramps[lattice][vertex];
                            terms[vertex] =
                                weighted(l, posts[lattice][post].weight - squares[row], ramp);
                        }
                        edges[lattice] = terms[0] + (terms[1] + terms[2]);
                    }
                    let mut value = (edges[0] + edges[1]) * scale;
                    if switches.folded {
                        value = l.flip(l.abs(value), sign);
                    }
                    let sum = &mut self.values[(top + row) * width + left + column..];
                    l.store(l.load(sum) + value, sum);
                }
            }
        }
    }
}
