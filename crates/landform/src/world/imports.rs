//! Queries about the elevation maps that a world imports.

use super::{Loader, World};
use crate::compile::{covering_map, imports};
use crate::recipe::Map;
use landform_import::Georeference;
use std::path::Path;

impl World {
    /// Where the world lies on Earth, by the first `Heightmap` whose file has coordinates and that
    /// has no `angle`.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.0.environment.loader.assets.georeference.as_ref()
    }

    /// Whether a file written to `path` would be read the next time that this world is loaded from
    /// the disk: as a step's `file`, as a tile that matches its `*`, or as the
    /// [companion](Loader::companions) of either. The path is relative to the current folder, and
    /// need not exist.
    pub fn would_import(&self, path: &Path) -> bool {
        let Loader { sources, assets, .. } = &self.0.environment.loader;
        imports(self.recipe())
            .any(|(step_path, step)| sources.would_import(&step, assets.roles[&step_path], path))
    }

    /// The smallest map that covers all `Heightmap` steps in `height`, if there are any.
    pub fn imported_map(&self) -> Option<Map> {
        covering_map(self.recipe(), &self.0.environment.loader.assets)
    }
}
