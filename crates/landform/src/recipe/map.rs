//! The `map` of a recipe: the area that is shown and exported by default.

use crate::schema::{Kind, LENGTH, Limits, POSITION, record};
use landform_core::base::{Grid, Result};

record! {
    /// The square that is shown and exported by default. The world goes on beyond it. With no
    /// `center` or `extent`, it grows or moves to show all of an imported map, or a few cells of `Plates`.
    pub struct Map {}
    optional {
        /// The map's centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// The map's width, from the first sample to the last.
        extent: f64 [Kind::Number(LENGTH)] = 4096.0,
        /// The samples along each side.
        size: u32 [Kind::Whole(Limits::new(2.0, 1e9, ""))] = 1025,
        /// For a world whose period is `extent`: the last sample stops one spacing short, so that
        /// pictures of any size tile with no doubled edge.
        wrap: bool [Kind::Flag] = false,
        /// Marks the world as a texture, which the viewer shows flat.
        flat: bool [Kind::Flag] = false,
    }
}

impl Map {
    /// The grid of the map's samples.
    ///
    /// # Errors
    /// If the map reaches outside the world.
    pub fn grid(&self) -> Result<Grid> {
        let size = self.size as usize;
        let spacing = self.extent / (if self.wrap { size } else { size.saturating_sub(1) }) as f64;
        Grid::new(self.center.map(|middle| middle - self.extent / 2.0), spacing, [size; 2])
    }
}
