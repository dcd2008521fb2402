//! The calls of edits whose form in JavaScript is written by hand.

use crate::convert::{Result, read};
use crate::handles::Edits;
use landform::Raster;
use landform_flat::edits as flat;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Edits {
    /// The number of edits.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> Result<usize> {
        Ok(flat::count(&self.0)?)
    }

    /// Adds rows of heights, stretched over a rectangle.
    pub fn stamp(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number>")] heights: Vec<f32>,
        #[wasm_bindgen(unchecked_param_type = "Size")] size: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] center: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] extent: &JsValue,
        angle: Option<f64>,
        blend: Option<f64>,
    ) -> Result<()> {
        Ok(flat::stamp(
            &self.0,
            &Raster::new(read(size, "size")?, heights)?,
            read(center, "center")?,
            read(extent, "extent")?,
            angle.unwrap_or(0.0),
            blend.unwrap_or(0.0),
        )?)
    }
}
