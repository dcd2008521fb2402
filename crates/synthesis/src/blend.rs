//! Blends the gradients of overlapping patches. Blending heights would leave a step wherever two
//! patches disagree about their level.

use crate::example::Level;
use crate::patch::Patch;
use crate::tuning::{self, Stage};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Image, combine};

/// How far a patch reaches from its site, along each axis.
pub(crate) const PATCH_RADIUS: usize = 8;
/// How far [`Canvas::corrections`] reads around a node.
pub(crate) const RADIUS: usize = 3;
/// The nodes along a patch's side.
const SIDE: usize = 2 * PATCH_RADIUS;
/// Patches add next to nothing where their weights sum to less than this.
const MIN_WEIGHT: f32 = 1e-6;

/// A patch's weight on each of its nodes. It falls so fast that most nodes show one patch alone.
const WEIGHTS: [[f32; SIDE]; SIDE] = {
    let mut weights = [[0.0; SIDE]; SIDE];
    let mut node = 0;
    while node < SIDE * SIDE {
        let east = (node % SIDE) as f32 + 0.5 - PATCH_RADIUS as f32;
        let south = (node / SIDE) as f32 + 0.5 - PATCH_RADIUS as f32;
        let near = 1.0 - (east * east + south * south) / (PATCH_RADIUS * PATCH_RADIUS) as f32;
        let fourth = (near * near) * (near * near);
        weights[node / SIDE][node % SIDE] = if near > 0.25 { fourth * fourth } else { 0.0 };
        node += 1;
    }
    weights
};

/// For each row of a patch's heights, the columns that some weighted gradient reads.
const SPANS: [[usize; 2]; SIDE + 1] = {
    let mut spans = [[SIDE, 0]; SIDE + 1];
    let mut node = 0;
    while node < 2 * SIDE * SIDE {
        let (column, row) = (node % SIDE, node / SIDE % SIDE);
        let span = &mut spans[row + node / (SIDE * SIDE)];
        if WEIGHTS[row][column] > 0.0 {
            *span = [
                if column < span[0] { column } else { span[0] },
                if column + 2 > span[1] { column + 2 } else { span[1] },
            ];
        }
        node += 1;
    }
    spans
};

/// Weighted sums over the patches that cover each node. A gradient is the rise to the next node.
pub(crate) struct Canvas {
    east: Image,
    south: Image,
    /// The sum of the gradients' squares.
    energy: Image,
    weight: Image,
}

impl Canvas {
    pub fn new(zeros: Image) -> Self {
        Self { east: zeros.clone(), south: zeros.clone(), energy: zeros.clone(), weight: zeros }
    }

    /// Adds a patch at a node. Sums depend on their order, so patches must come row by row.
    pub fn add(&mut self, example: &Level, patch: &Patch, node: usize) {
        let mut heights = [[0.0; SIDE + 1]; SIDE + 1];
        let lens = example.lens(patch);
        for (row, (heights, [from, to])) in heights.iter_mut().zip(SPANS).enumerate() {
            if from < to {
                lens.read(
                    [from, row].map(|at| at as i32 - PATCH_RADIUS as i32),
                    &mut heights[from..to],
                );
            }
        }
        let width = self.weight.width;
        for (row, weights) in WEIGHTS.iter().enumerate().take(SIDE - 1).skip(1) {
            let start = node + row * width - PATCH_RADIUS * (width + 1);
            let [own, below] = [&heights[row], &heights[row + 1]];
            let mut sums = [[0.0; SIDE]; 4];
            for column in 0..SIDE {
                let east = patch.gain * (own[column + 1] - own[column]) + patch.lean[0];
                let south = patch.gain * (below[column] - own[column]) + patch.lean[1];
                sums[0][column] = weights[column] * east;
                sums[1][column] = weights[column] * south;
                sums[2][column] = weights[column] * (east * east + south * south);
                sums[3][column] = weights[column];
            }
            let planes = [&mut self.east, &mut self.south, &mut self.energy, &mut self.weight];
            for (plane, sums) in planes.into_iter().zip(&sums) {
                plane
                    .run_mut(start, SIDE)
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(total, own)| *total += own);
            }
        }
    }

    /// The part of a canvas on the window `outer` that lies in `inner`.
    pub fn within(self, outer: Window, inner: Window) -> Self {
        let [east, south, energy, weight] = [self.east, self.south, self.energy, self.weight]
            .map(|plane| plane.within(outer, inner));
        Self { east, south, energy, weight }
    }

    /// What must be added to the eastward and the southward gradients of the `target`.
    pub fn corrections(&self, target: &Image, stage: Stage) -> [Image; 2] {
        let [old_east, old_south] = [[1, 0], [0, 1]]
            .map(|by| combine([target.at(by), target.own()], |[next, own]| next - own));
        let correction = |new: &Image, old: &Image| {
            combine([new.own(), old.own(), self.weight.own()], |[new, old, weight]| {
                (new - weight * old) / (weight + MIN_WEIGHT)
            })
        };
        let [east, south] =
            [correction(&self.east, &old_east), correction(&self.south, &old_south)];
        // The mean square of the patches' own corrections is more than the square of their mean.
        let taps = [&self.energy, &self.weight, &self.east, &self.south, &old_east, &old_south]
            .map(Image::own);
        let had = combine(taps, |[energy, weight, east, south, old_east, old_south]| {
            let old = weight * (old_east * old_east + old_south * old_south);
            (energy + old - 2.0 * (east * old_east + south * old_south)).abs()
                / (weight + MIN_WEIGHT)
        });
        let has = combine([east.own(), south.own()], |[east, south]| east * east + south * south);
        let [had, has, slope] = [had, has, target.squared_slopes()].map(|plane| plane.blurred(1));
        let most_added = tuning::MAX_ADDED_SLOPE.at(stage);
        let factors = combine([had.own(), has.own(), slope.own()], |[had, has, slope]| {
            let wanted = min(
                had + 1e-9,
                most_added * most_added * max(slope - tuning::MIN_SLOPE * tuning::MIN_SLOPE, 0.0),
            );
            min((wanted / (has + 1e-9)).sqrt(), tuning::MAX_RESTORING)
        });
        [east, south]
            .map(|plane| combine([plane.own(), factors.own()], |[own, factor]| own * factor))
    }
}
