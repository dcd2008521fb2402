//! The calls of edits whose form in Python is written by hand.

use crate::error::Result;
use crate::handles::Edits;
use landform::Raster;
use landform_flat::{Extent, Point, edits as flat};
use numpy::{AllowTypeChange, PyArrayLike2};
use pyo3::prelude::*;

pub fn raster(heights: &PyArrayLike2<f32, AllowTypeChange>) -> Result<Raster> {
    let heights = heights.as_array();
    Ok(Raster::new([heights.ncols(), heights.nrows()], heights.iter().copied().collect())?)
}

#[pymethods]
impl Edits {
    fn __getnewargs__(&self, py: Python) -> Result<(Vec<u8>,)> {
        Ok((flat::to_bytes(self.get(py)?)?,))
    }

    fn __len__(&self, py: Python) -> Result<usize> {
        Ok(flat::count(self.get(py)?)?)
    }

    /// Adds rows of heights, stretched over a rectangle.
    #[pyo3(signature = (heights, center, extent, angle = 0.0, blend = 0.0))]
    fn stamp(
        &self,
        py: Python,
        heights: PyArrayLike2<f32, AllowTypeChange>,
        center: Point,
        extent: Extent,
        angle: f64,
        blend: f64,
    ) -> Result<()> {
        Ok(flat::stamp(self.get(py)?, &raster(&heights)?, center, extent, angle, blend)?)
    }
}
