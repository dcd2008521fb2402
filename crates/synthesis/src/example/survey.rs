//! A map as it was read, and which parts of it are natural ground.

use crate::quantile::{quantile, stride};
use landform_core::stencil::scalar::max;
use landform_core::stencil::{Image, combine};

/// Cells whose sides differ by less than this share are taken as square.
const SQUARE: f64 = 0.02;
/// Ground is artificial if no curvature around it is above this share of the map's median.
const PLANAR: f32 = 0.04;
/// A patch needs natural ground this many nodes around its centre, but for this share of them.
const CLEARANCE: usize = 7;
const MAX_UNNATURAL: f32 = 0.01;

/// An elevation map.
pub struct Survey<'a> {
    /// The columns and the rows.
    pub size: [usize; 2],
    /// The samples, row by row, with all voids filled.
    pub values: &'a [f32],
    /// The metres of height in a unit of the values.
    pub scale: f64,
    /// For each sample, whether it was missing. It is empty if none was.
    pub voids: &'a [bool],
    /// The metres between the columns, and between the rows.
    pub spacing: [f64; 2],
}

impl Survey<'_> {
    /// The side of the square cells that the map is read with, in metres.
    pub(super) fn cell(&self) -> f64 {
        let [across, down] = self.spacing;
        if self.is_square() { across } else { libm::fmax(across, down) }
    }

    fn is_square(&self) -> bool {
        (self.spacing[0] / self.spacing[1] - 1.0).abs() < SQUARE
    }

    /// The columns and the rows of those square cells.
    pub(super) fn square_size(&self) -> [usize; 2] {
        let side = |axis: usize| {
            ((self.size[axis] - 1) as f64 * self.spacing[axis] / self.cell()) as usize + 1
        };
        if self.is_square() { self.size } else { [side(0), side(1)] }
    }

    /// The heights in cells, and a plane that is 1 on natural ground and 0 elsewhere.
    pub(super) fn planes(&self) -> [Image; 2] {
        // Small numbers keep more of their bits through the filters.
        let datum = self.values[self.values.len() / 2];
        let scale = (self.scale / self.cell()) as f32;
        let heights = Image::new(
            self.size[0],
            self.values.iter().map(|value| (value - datum) * scale).collect(),
        );
        let mut natural = curved(&heights);
        for node in (0..self.voids.len()).filter(|&node| self.voids[node]) {
            natural[node] = 0.0;
        }
        if self.is_square() {
            return [heights, natural];
        }
        let stretch = [0, 1].map(|axis| (self.cell() / self.spacing[axis]) as f32);
        [heights, natural].map(|plane| {
            let old =
                landform_core::stencil::Plane { size: self.size, values: plane.into_values() };
            let value = |[column, row]: [f32; 2], _| {
                old.cubic([column * stretch[0], row * stretch[1]], 0.0)
            };
            let size = self.square_size();
            Image::new(size[0], landform_core::stencil::Plane::from_fn(size, value).values)
        })
    }
}

/// 0 where the ground is a plane, as water, padding and triangles across a gap are, and 1 elsewhere.
fn curved(heights: &Image) -> Image {
    const PADDING: usize = 4;
    let wide = heights.extended(PADDING);
    let [east, west, south, north] = wide.sides();
    let bends =
        combine([wide.own(), east, west, south, north], |[own, east, west, south, north]| {
            max(((east - own) + (west - own)).abs(), ((south - own) + (north - own)).abs())
        });
    let bends = bends.dilated();
    let curved = bends
        .values()
        .iter()
        .copied()
        .step_by(stride(heights.values().len()))
        .filter(|&bend| bend > 0.0);
    let limit = PLANAR * quantile(curved, 0.5);
    // A plane is found two nodes inside its edge.
    bends
        .map(|bend| f32::from(bend > limit))
        .eroded()
        .eroded()
        .cropped([PADDING; 2], heights.size())
}

/// For each node, whether a patch that is centred on it lies on `natural` ground.
pub(super) fn usable(natural: &Image) -> Vec<bool> {
    let around = natural.padded(CLEARANCE, |_, _| 0.0).softened(1).softened(2).softened(4);
    let around = around.cropped([CLEARANCE; 2], natural.size());
    let [width, rows] = natural.size();
    let is_inside = |at: usize, side: usize| at >= CLEARANCE && at + CLEARANCE < side;
    let mut usable = Vec::with_capacity(width * rows);
    for (row, shares) in around.values().chunks(width).enumerate() {
        let is_usable = |(column, &share): (usize, &f32)| {
            share >= 1.0 - MAX_UNNATURAL && is_inside(column, width) && is_inside(row, rows)
        };
        usable.extend(shares.iter().enumerate().map(is_usable));
    }
    usable
}
