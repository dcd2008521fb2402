//! Where edits have cut the ground away.

use super::World;
use crate::edits::{Layer, Traits};
use landform_core::base::{Grid, GridExt, locate};
use landform_core::program::SamplePoints;
use landform_noise::engine::Isa;

impl World {
    /// Whether (x, z) lies in a [hole](crate::Edit::hole).
    pub fn is_hole_at(&self, x: f64, z: f64) -> bool {
        let Some(at) = locate(x, z).filter(|&at| self.edits().meets(Traits::HOLE, [at; 2])) else {
            return false;
        };
        self.holes_at(Isa::Scalar, &at[..1], &at[1..])[0]
    }

    /// Whether the middle of each cell of a grid lies in a [hole](crate::Edit::hole), row by row. A grid has
    /// one cell fewer than samples along each side. The list is empty if no cell does.
    pub fn holes(&self, grid: &Grid) -> Vec<bool> {
        let area =
            [0, 1].map(|end| [0, 1].map(|axis| grid.ticks(axis, end * (grid.size()[axis] - 1))));
        if grid.size().contains(&1) || !self.edits().meets(Traits::HOLE, area) {
            return Vec::new();
        }
        let [xs, zs] = [0, 1].map(|axis| -> Vec<_> {
            let middle = |index| grid.ticks(axis, index - 1).midpoint(grid.ticks(axis, index));
            (1..grid.size()[axis]).map(middle).collect()
        });
        let row = |z: &[i64]| self.holes_at(self.0.environment.isa(), &xs, z);
        let holes: Vec<_> = zs.chunks(64).flat_map(row).collect();
        if holes.contains(&true) { holes } else { Vec::new() }
    }

    fn holes_at(&self, isa: Isa, xs: &[i64], zs: &[i64]) -> Vec<bool> {
        let points = SamplePoints { xs, zs, loose: false, displacement: None };
        let mut planes = vec![0.0; 2 * points.count()];
        self.edits().fill_layer(Layer::Hole, isa, &points, &mut planes);
        planes[points.count()..].iter().map(|&weight| weight >= 0.5).collect()
    }
}
