//! Reading several values of a world at once.

use super::cpu::Results;
use super::{Plan, Positions};
use crate::base::{Grid, Result, Threads, check_length, locate, require};
use landform_noise::engine::{Isa, MAX_LANES};
use std::ops::Range;
use std::sync::Arc;

/// Some channels of a world, ready to be read. What they have in common is worked out once, and
/// what none of them needs is not. [`World::sampler`](crate::World::sampler) makes one; keep it.
#[derive(Clone, Debug)]
pub struct Sampler {
    pub(super) plan: Arc<Plan>,
    isa: Isa,
    threads: Threads,
}

impl Sampler {
    pub(crate) fn new(plan: Plan, isa: Isa, threads: Threads) -> Self {
        Self { plan: Arc::new(plan), isa, threads }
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

    /// How far from a sample it reads edits, in ticks.
    pub(crate) fn idle_reach(&self) -> i64 {
        self.plan.idle_reach()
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
        if self.block_size(grid) != grid.size() {
            return self.fill_in_blocks(grid, buffers, &Threads::Caller, &|_| true);
        }
        let [width, height] = grid.size();
        self.fill_rows(grid, 0..height, buffers, width);
        Ok(())
    }

    /// As [`Self::fill`], on all of `rayon`'s threads. Without that feature, on this one.
    ///
    /// # Errors
    /// If the number of buffers or the length of one is wrong.
    pub fn par_fill(&self, grid: &Grid, buffers: &mut [&mut [f32]]) -> Result<()> {
        self.par_fill_with(grid, buffers, |_| true)
    }

    /// As [`Self::par_fill`]. While tiles are made, and at the end, `progress` hears the share that
    /// is done, from 0 to 1. It cancels by returning `false`.
    ///
    /// # Errors
    /// If the number of buffers or the length of one is wrong, and when cancelled.
    pub fn par_fill_with(
        &self,
        grid: &Grid,
        buffers: &mut [&mut [f32]],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<()> {
        self.check(grid.count(), buffers)?;
        self.fill_in_blocks(grid, buffers, &self.threads, &progress)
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
        let [width, height] = grid.size();
        let count = grid.count();
        planes.resize(count * self.plan.bounds().len(), 0.0);
        self.each_pass(grid, 0..height, |[left, top], results| {
            for (output, plane) in planes.chunks_exact_mut(count).enumerate() {
                results.copy(output, &mut plane[top * width + left..], width);
            }
        });
    }

    /// The first channel, for each x with each z.
    pub(crate) fn at_ticks(&self, xs: &[i64], zs: &[i64]) -> Vec<f32> {
        let [values] = self.planes_at_ticks(xs, zs);
        values
    }

    /// The first few channels, for each x with each z.
    pub(crate) fn planes_at_ticks<const N: usize>(&self, xs: &[i64], zs: &[i64]) -> [Vec<f32>; N] {
        let mut planes = [(); N].map(|()| vec![0.0; xs.len() * zs.len()]);
        let columns = xs.len().min(Plan::COLUMNS);
        let rows = (self.plan.block_samples() / columns).clamp(1, Plan::COLUMNS);
        for (top, zs) in (0..).step_by(rows).zip(zs.chunks(rows)) {
            for (left, some) in (0..).step_by(columns).zip(xs.chunks(columns)) {
                let copy = |results: &Results<'_>| {
                    for (output, plane) in planes.iter_mut().enumerate() {
                        results.copy(output, &mut plane[top * xs.len() + left..], xs.len());
                    }
                };
                self.plan.run_block(self.isa, Positions::Grid { xs: some, zs }, copy);
            }
        }
        planes
    }

    fn check(&self, length: usize, buffers: &[&mut [f32]]) -> Result<()> {
        let channels = self.plan.bounds().len();
        let given = buffers.len();
        require!(channels == given, "there are {channels} channels, but {given} buffers");
        buffers.iter().try_for_each(|buffer| check_length(length, buffer.len()))
    }

    /// In each buffer, a row lies `stride` after the one before.
    pub(super) fn fill_rows(
        &self,
        grid: &Grid,
        rows: Range<usize>,
        buffers: &mut [&mut [f32]],
        stride: usize,
    ) {
        let first = rows.start;
        self.each_pass(grid, rows, |[left, top], results| {
            for (output, buffer) in buffers.iter_mut().enumerate() {
                results.copy(output, &mut buffer[(top - first) * stride + left..], stride);
            }
        });
    }

    /// The columns and rows that one pass of the plan takes. They divide the grid evenly, so that
    /// none is a sliver.
    pub(super) fn pass_size(&self, grid: &Grid) -> [usize; 2] {
        let even = |total: usize, most: usize| total.div_ceil(total.div_ceil(most));
        let width = wide(grid);
        let height = grid.size()[1];
        let columns = even(width, Plan::COLUMNS).next_multiple_of(MAX_LANES);
        [columns, even(height, (self.plan.block_samples() / columns).clamp(1, Plan::COLUMNS))]
    }

    /// Shows `read` each pass over these rows, with its first column and row.
    fn each_pass(
        &self,
        grid: &Grid,
        rows: Range<usize>,
        mut read: impl FnMut([usize; 2], &Results<'_>),
    ) {
        let [block_width, block_height] = self.pass_size(grid);
        let width = wide(grid);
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
