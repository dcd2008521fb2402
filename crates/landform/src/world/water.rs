//! Rivers and lakes.

use super::World;
use crate::base::{Result, locate_area};
use crate::erosion::{Lake, River, Waters};

impl World {
    /// The rivers that have a point in an area, each of them whole.
    ///
    /// # Errors
    /// If the area is not within the world, or holds more than 65,536 islands.
    pub fn rivers(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<River>> {
        Ok(self.waters(from, to, |_| true)?.rivers)
    }

    /// The lakes whose rectangle reaches into an area.
    ///
    /// # Errors
    /// As for [`Self::rivers`].
    pub fn lakes(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Lake>> {
        Ok(self.waters(from, to, |_| true)?.lakes)
    }

    /// The rivers and the lakes of an area together, for which each tile is made only once.
    ///
    /// `progress` hears the share that is done, from 0 to 1, and cancels by returning `false`.
    ///
    /// # Errors
    /// As for [`Self::rivers`], and when cancelled.
    pub fn waters(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<Waters> {
        locate_area(from, to)?;
        let erosion = self.0.compiled.erosion.as_ref();
        erosion.map_or(Ok(Waters::default()), |erosion| {
            erosion.waters([from, to], self.threads(), &progress)
        })
    }
}
