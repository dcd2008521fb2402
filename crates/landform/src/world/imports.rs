//! What a world takes from the maps that it imports.

use super::World;
use crate::compile::covering_map;
use crate::raster::Georeference;
use crate::recipe::Map;

impl World {
    /// Where it lies on Earth, by the first `Heightmap` whose file has coordinates and that has no
    /// `angle`. With recipe version 1 there is none.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.0.setting.loader.assets.earth.as_ref()
    }

    /// The smallest map that shows all the `Heightmap` steps of its height, if there are any.
    pub fn imported_map(&self) -> Option<Map> {
        covering_map(self.recipe(), &self.0.setting.loader.assets).map(|(_, map)| map)
    }
}
