//! 3D simplex noise on a grid, at 48 float operations a sample.
//!
//! A slab is some rows that share their z. Down a slab, only y changes, so hashes and gradients
//! are worked out once in half a cell. [`Simplex3`](crate::kernels::Simplex3) is the definition.

use crate::axis::Located;
use crate::kernels::simplex2::weighted;
use crate::kernels::simplex3::{SCALE, VertexLine, VertexPlane};
use crate::lanes::{Task, Wide};
use crate::octaves::{Octave, Octaves};
use crate::positions::Along;
use crate::spans::{MAX_COLUMNS, MAX_ROWS};

/// The indices of the line and the plane of each vertex that a cubic lattice may add.
const VERTICES: [(usize, usize); 3] = [(0, 0), (0, 1), (1, 0)];

pub(crate) struct Slabs<'a> {
    pub octaves: &'a Octaves,
    pub xs: &'a [i64],
    pub ys: &'a [i64],
    pub zs: Along<'a>,
    pub values: &'a mut [f32],
}

/// One plane of vertices, as seen from each row of a slab.
#[derive(Clone, Copy)]
struct RowTable {
    hashes: [f32; MAX_ROWS],
    offsets: [f32; MAX_ROWS],
    squares: [f32; MAX_ROWS],
}

impl Task for Slabs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(mut self, l: L) {
        self.values.fill(self.octaves.bias);
        let mut down = [[RowTable {
            hashes: [0.0; MAX_ROWS],
            offsets: [0.0; MAX_ROWS],
            squares: [0.0; MAX_ROWS],
        }; 2]; 2];
        let mut top = 0;
        while top < self.ys.len() {
            let z = self.zs.at(0, top);
            let end = self.ys.len().min(top + MAX_ROWS);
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
        down: &mut [[RowTable; 2]; 2],
    ) {
        let width = self.xs.len();
        let switches = self.octaves.switches;
        let rows = rows.min(MAX_ROWS);
        let y = Located::<MAX_ROWS>::new(&octave.scales[1], &self.ys[top..][..rows]);
        for first in (0..rows).step_by(L::LEN) {
            let planes = VertexPlane::all(l, y.place(l, first), 1, switches.tiled);
            for (plane, down) in planes.as_flattened().iter().zip(down.as_flattened_mut()) {
                l.store(l.with_bits(plane.hash), &mut down.hashes[first..]);
                l.store(plane.offset, &mut down.offsets[first..]);
                l.store(plane.offset * plane.offset, &mut down.squares[first..]);
            }
        }
        let z = octave.scales[2].place(self.zs.at(0, top)).splat(l);
        let params = octave.params(l, switches);
        let scale = params.amplitude * SCALE;
        let sign = l.bits(params.amplitude);

        for (xs, left) in self.xs.chunks(MAX_COLUMNS).zip((0..).step_by(MAX_COLUMNS)) {
            let x = Located::<MAX_COLUMNS>::new(&octave.scales[0], xs);
            for column in (0..xs.len()).step_by(L::LEN) {
                let lines = VertexLine::all(l, x.place(l, column), z, &params);
                // For each vertex, the part of its dot product from x and z, and its gradient's y.
                let mut projections = [[l.float(0.0); 3]; 2];
                let mut y_gradients = [[l.float(0.0); 3]; 2];
                for row in 0..rows {
                    if row == 0 || !y.same_half(row - 1, row) {
                        for lattice in 0..2 {
                            for (vertex, (line, plane)) in VERTICES.into_iter().enumerate() {
                                let hash = l.word(down[lattice][plane].hashes[row].to_bits());
                                let (gradient, projection) =
                                    lines[lattice][line].gradient(l, hash, &params);
                                projections[lattice][vertex] = projection;
                                y_gradients[lattice][vertex] = gradient[1];
                            }
                        }
                    }
                    let mut edges = [l.float(0.0); 2];
                    for lattice in 0..2 {
                        let mut terms = [l.float(0.0); 3];
                        for (vertex, (line, plane)) in VERTICES.into_iter().enumerate() {
                            let RowTable { offsets, squares, .. } = &down[lattice][plane];
                            let projection = y_gradients[lattice][vertex] * offsets[row]
                                + projections[lattice][vertex];
                            terms[vertex] =
                                weighted(l, lines[lattice][line].weight - squares[row], projection);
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
