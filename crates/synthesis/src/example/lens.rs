//! Reads the example's heights on a turned lattice.

use crate::vector::{Axes, Vector};
use landform_core::stencil::Image;

/// How far from its centre a lens can read, in nodes of the example.
const REACH: usize = 15;
/// Positions are in fixed point, with this many steps to a cell.
const STEPS: f32 = 65536.0;
/// The places within a cell that have their own weights.
const PHASES: usize = 256;
/// The slope of the cubic at a neighbouring node. Catmull and Rom's -0.5 would blur the finest detail.
const SHARPNESS: f32 = -0.5;

/// The weights of Keys's cubic convolution, for the middle of each phase.
static WEIGHTS: [[f32; 4]; PHASES] = {
    let mut weights = [[0.0; 4]; PHASES];
    let mut phase = 0;
    while phase < PHASES {
        let after = (phase as f32 + 0.5) / PHASES as f32;
        let before = 1.0 - after;
        let outer = [SHARPNESS * after * before * before, SHARPNESS * before * after * after];
        let inner =
            (SHARPNESS + 2.0) * after * after * after - (SHARPNESS + 3.0) * after * after + 1.0;
        weights[phase] = [outer[0], inner, 1.0 - inner - outer[0] - outer[1], outer[1]];
        phase += 1;
    }
    weights
};

pub(crate) struct Lens<'a> {
    /// The heights from the north-west of all that can be read.
    heights: &'a [f32],
    width: usize,
    /// The height at the centre. Heights are read relative to it, so that they keep their bits.
    datum: f32,
    /// The centre, from one node before the first that it reads.
    centre: [i32; 2],
    /// The steps to the next column and to the next row.
    steps: [[i32; 2]; 2],
}

impl<'a> Lens<'a> {
    /// A lens on the point `offset` from a node, with its columns and its rows along `axes`.
    pub(super) fn new(plane: &'a Image, node: usize, offset: Vector, axes: Axes) -> Self {
        plane.prefetch(node, REACH - 6);
        let fixed = |vector: Vector| vector.map(|part| (part * STEPS) as i32);
        Self {
            heights: plane.run(node - REACH * (plane.width + 1), 2 * REACH * (plane.width + 1)),
            width: plane.width,
            datum: plane[node],
            centre: fixed(offset.map(|part| part + (REACH - 1) as f32)),
            steps: [axes.first, axes.second()].map(fixed),
        }
    }

    /// Fills `heights` along a row, from the column and the row `first`, which count from the centre.
    #[inline]
    pub fn read(&self, first: [i32; 2], heights: &mut [f32]) {
        let [across, down] = self.steps;
        let mut at =
            [0, 1].map(|axis| self.centre[axis] + first[0] * across[axis] + first[1] * down[axis]);
        for height in heights {
            let start = (at[1] >> 16) as usize * self.width + (at[0] >> 16) as usize;
            let cells = &self.heights[start..start + 3 * self.width + 4];
            let [columns, rows] = at.map(|at| &WEIGHTS[usize::from((at >> 8) as u8)]);
            let mut sums = [0.0; 4];
            for (row, weight) in rows.iter().enumerate() {
                let line = &cells[row * self.width..][..4];
                for column in 0..4 {
                    sums[column] += (line[column] - self.datum) * weight;
                }
            }
            *height = (sums[0] * columns[0] + sums[2] * columns[2])
                + (sums[1] * columns[1] + sums[3] * columns[3]);
            at = [at[0] + across[0], at[1] + across[1]];
        }
    }
}
