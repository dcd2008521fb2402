//! Reading several values of a world at once.

use crate::error::{check_length, require};
use crate::grid::locate;
use crate::program::{Plan, Positions, Results};
use crate::{Grid, Result};
use landform_noise::engine::{Isa, MAX_LANES};
use std::ops::Range;
use std::sync::Arc;

/// One number that a world has at every position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// Metres above the sea.
    Height,
    /// Degrees from level, measured over the recipe's `slope_step`.
    Slope,
    /// The rise for each metre east, measured likewise.
    RiseEast,
    /// The rise for each metre south.
    RiseSouth,
    /// The surface of the sea, a lake or a river. Where it is dry, the height.
    WaterLevel,
    /// Metres of water, or 0.
    WaterDepth,
    /// The index of the heaviest of [`World::bands`](crate::World::bands).
    Band,
    /// The weight of the band with this index. The weights of all bands sum to 1.
    Weight(usize),
    /// The colour's red in sRGB, from 0 to 1.
    Red,
    /// Its green.
    Green,
    /// Its blue.
    Blue,
    /// Its opacity.
    Alpha,
    /// The field of this name.
    Field(String),
}

impl Channel {
    /// The four channels of the colour.
    pub const COLOR: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];
}

/// Some channels of a world, ready to be read. What they have in common is worked out once, and
/// what none of them needs is not. [`World::sampler`](crate::World::sampler) makes one; keep it.
#[derive(Clone, Debug)]
pub struct Sampler {
    plan: Arc<Plan>,
    isa: Isa,
}

impl Sampler {
    pub(crate) fn new(plan: Plan, isa: Isa) -> Self {
        Self { plan: Arc::new(plan), isa }
    }

    /// The least and the greatest value that each channel could have.
    pub fn bounds(&self) -> Vec<[f32; 2]> {
        self.plan.bounds().collect()
    }

    /// Writes one value for each channel, at (x, z). Outside the world they are NaN.
    ///
    /// # Errors
    /// If `values` is not as long as there are channels.
    pub fn at(&self, x: f64, z: f64, values: &mut [f32]) -> Result<()> {
        check_length(self.plan.bounds().len(), values.len())?;
        self.point(x, z, values);
        Ok(())
    }

    #[inline]
    pub(crate) fn point(&self, x: f64, z: f64, values: &mut [f32]) {
        match locate(x, z) {
            Some(at) => self.plan.run_point(self.isa, at, values),
            None => values.fill(f32::NAN),
        }
    }

    /// Fills one buffer for each channel, row by row, on this thread.
    ///
    /// # Errors
    /// If the number of buffers or the length of one is wrong.
    pub fn fill(&self, grid: &Grid, buffers: &mut [&mut [f32]]) -> Result<()> {
        self.check(grid.count(), buffers)?;
        self.fill_rows(grid, 0..grid.size()[1], buffers);
        Ok(())
    }

    /// As [`Self::fill`], on all of `rayon`'s threads. Without that feature, on this one.
    ///
    /// # Errors
    /// If the number of buffers or the length of one is wrong.
    pub fn par_fill(&self, grid: &Grid, buffers: &mut [&mut [f32]]) -> Result<()> {
        self.check(grid.count(), buffers)?;
        let ([width, height], rows) = (grid.size(), self.block(grid)[1]);
        let mut strips: Vec<_> =
            (0..height).step_by(rows).map(|top| (top..height.min(top + rows), vec![])).collect();
        for buffer in buffers {
            strips
                .iter_mut()
                .zip(buffer.chunks_mut(rows * width))
                .for_each(|((_, parts), part)| parts.push(part));
        }
        crate::parallel::for_each(&mut strips, |(rows, parts)| {
            self.fill_rows(grid, rows.clone(), parts)
        });
        Ok(())
    }

    /// Fills one buffer for each channel with its value at each (x, z). Outside the world it is
    /// NaN. This is several times faster than asking for each point.
    ///
    /// # Errors
    /// If the number of buffers or the length of one is wrong.
    pub fn fill_points(&self, points: &[[f64; 2]], buffers: &mut [&mut [f32]]) -> Result<()> {
        const BATCH: usize = 256;
        self.check(points.len(), buffers)?;
        let (mut xs, mut zs) = ([0; BATCH], [0; BATCH]);
        for (start, batch) in (0..).step_by(BATCH).zip(points.chunks(BATCH)) {
            for (index, &[x, z]) in batch.iter().enumerate() {
                [xs[index], zs[index]] = locate(x, z).unwrap_or_default();
            }
            self.plan.run_block(
                self.isa,
                Positions::Loose { xs: &xs[..batch.len()], zs: &zs[..batch.len()] },
                |results| {
                    buffers.iter_mut().enumerate().for_each(|(output, buffer)| {
                        results.copy(output, &mut buffer[start..], BATCH)
                    });
                },
            );
            for (index, _) in
                batch.iter().enumerate().filter(|(_, [x, z])| locate(*x, *z).is_none())
            {
                buffers.iter_mut().for_each(|buffer| buffer[start + index] = f32::NAN);
            }
        }
        Ok(())
    }

    /// Fills one buffer that holds each channel in turn.
    pub(crate) fn fill_planes(&self, grid: &Grid, planes: &mut Vec<f32>) {
        let ([width, height], count) = (grid.size(), grid.count());
        planes.resize(count * self.plan.bounds().len(), 0.0);
        self.each_block(grid, 0..height, |[left, top], results| {
            for (output, plane) in planes.chunks_exact_mut(count).enumerate() {
                results.copy(output, &mut plane[top * width + left..], width);
            }
        });
    }

    fn check(&self, length: usize, buffers: &[&mut [f32]]) -> Result<()> {
        let (channels, given) = (self.plan.bounds().len(), buffers.len());
        require!(channels == given, "there are {channels} channels, but {given} buffers");
        buffers.iter().try_for_each(|buffer| check_length(length, buffer.len()))
    }

    fn fill_rows(&self, grid: &Grid, rows: Range<usize>, buffers: &mut [&mut [f32]]) {
        let (width, first) = (grid.size()[0], rows.start);
        self.each_block(grid, rows, |[left, top], results| {
            for (output, buffer) in buffers.iter_mut().enumerate() {
                results.copy(output, &mut buffer[(top - first) * width + left..], width);
            }
        });
    }

    /// The columns and rows of a block. They divide the grid evenly, so that none is a sliver.
    fn block(&self, grid: &Grid) -> [usize; 2] {
        let even = |total: usize, most: usize| total.div_ceil(total.div_ceil(most));
        let (width, height) = (wide(grid), grid.size()[1]);
        let columns = even(width, Plan::COLUMNS).next_multiple_of(MAX_LANES);
        [columns, even(height, (self.plan.block_samples() / columns).clamp(1, Plan::COLUMNS))]
    }

    /// Shows `read` each block of these rows, with its first column and row.
    fn each_block(
        &self,
        grid: &Grid,
        rows: Range<usize>,
        mut read: impl FnMut([usize; 2], &Results<'_>),
    ) {
        let ([block_width, block_height], width) = (self.block(grid), wide(grid));
        let (mut xs, mut zs) = ([0; Plan::COLUMNS], [0; Plan::COLUMNS]);
        for top in rows.clone().step_by(block_height) {
            let zs = &mut zs[..block_height.min(rows.end - top)];
            zs.iter_mut().zip(top..).for_each(|(z, row)| *z = grid.ticks(1, row));
            for left in (0..width).step_by(block_width) {
                let xs = &mut xs[..block_width.min(width - left)];
                xs.iter_mut().zip(left..).for_each(|(x, column)| *x = grid.ticks(0, column));
                self.plan.run_block(self.isa, Positions::Grid { xs, zs }, |results| {
                    read([left, top], results)
                });
            }
        }
        let fringe = width..grid.size()[0];
        let Some(step) = Plan::COLUMNS.checked_div(fringe.len()) else { return };
        for top in rows.clone().step_by(step) {
            let mut count = 0;
            for row in top..rows.end.min(top + step) {
                for column in fringe.clone() {
                    (xs[count], zs[count]) = (grid.ticks(0, column), grid.ticks(1, row));
                    count += 1;
                }
            }
            let positions = Positions::Loose { xs: &xs[..count], zs: &zs[..count] };
            self.plan.run_block(self.isa, positions, |results| {
                read([width, top], &results.in_rows_of(fringe.len()))
            });
        }
    }
}

/// The columns that are sampled as a grid. Sizes such as 65 and 67 leave a fringe that would fill
/// little of a vector, and that is quicker as loose points.
fn wide(grid: &Grid) -> usize {
    let [width, height] = grid.size();
    let fringe = width % MAX_LANES;
    if fringe <= 3 && width > fringe && height >= MAX_LANES { width - fringe } else { width }
}
