//! Queries for Landform's other crates and its tests. They are not part of the documented API.

use super::{ShaderData, World};
use crate::build::Version;
use crate::recipe::Recipe;
use landform_core::base::Grid;
use landform_core::erosion::Extent;
use landform_core::tiles::TileId;
use landform_core::water::RUNOFF;
use landform_import::Raster;
use landform_noise::engine::Isa;
use std::sync::Arc;

/// Whether the recipe's erosion engine supports the `keep` parameter of `Erode`.
pub fn erosion_can_keep(recipe: &Recipe) -> bool {
    Version::new(recipe.version).and_then(Version::engine).is_some_and(|engine| engine.can_keep())
}

/// Whether a `Lake` or a `River` above the recipe's `Erode` becomes part of its network.
pub fn erosion_takes_drawn_water(recipe: &Recipe) -> bool {
    Version::new(recipe.version).is_some_and(Version::erosion_takes_drawn_water)
}

/// A made-up map with samples 4 m apart, which stands in for a real place in the example of `Like`.
pub fn example_place() -> Raster {
    const SIDE: usize = 192;
    let steps = "Ridges(size: 300, octaves: 2, range: (0, 90)), Gullies(size: 70, depth: 12), Noise(size: 30, octaves: 3, range: (0, 2))";
    let world = World::from_ron(&format!("World(version: 3, height: [{steps}])"))
        .expect("the recipe is valid");
    let mut heights = vec![0.0; SIDE * SIDE];
    let grid = Grid::new([0.0; 2], 4.0, [SIDE; 2]).expect("the grid is valid");
    world.fill_heights(&grid, &mut heights).expect("each sample has its place");
    Raster::new([SIDE; 2], heights).expect("the heights are finite")
}

/// The methods of [`World`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(WorldExt)]
pub impl World {
    /// The same world, as if its loader had been given this [cache](crate::Loader::cache).
    fn with_cache(&self, folder: &std::path::Path, mib: u32) -> landform_core::base::Result<World> {
        let loader = self.loader().cache(folder, mib)?;
        Ok(self.variant(|_, environment| environment.loader = loader))
    }

    /// The same world, as if its loader had been given this [budget](crate::Loader::bake_memory_mib).
    fn with_memory(&self, mib: u32) -> World {
        let loader = self.loader().bake_memory_mib(mib);
        self.variant(|_, environment| environment.loader = loader)
    }

    /// The cell size in metres of each erosion level, the finest first. Empty without `Erode`, or
    /// with version 1.
    fn erosion_cells(&self) -> Vec<f64> {
        self.0.compiled.erosion.as_ref().map_or(vec![], |erosion| erosion.cells())
    }

    /// The rivers of [`World::waters_within`], which is far quicker beside a large lake.
    fn rivers_within(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> crate::Result<Vec<crate::River>> {
        Ok(self.clipped_waters([from, to], Extent::CLIPPED.without_lakes(), &progress)?.rivers)
    }

    /// The error of [`World::roads`] about any `Road` step, without building a network.
    fn check_roads(&self, from: [f64; 2], to: [f64; 2]) -> crate::Result<()> {
        self.drawn_roads(from, to).map(drop)
    }

    /// As [`World::roads`], leaving out those that cannot be built.
    fn roads_that_are_built(
        &self,
        from: [f64; 2],
        to: [f64; 2],
    ) -> crate::Result<Vec<crate::RoadCourse>> {
        self.built_roads(from, to)
    }

    /// Whether the world has any step or edit that [`World::audit`] could find at fault.
    fn can_break_rules_of_water(&self) -> bool {
        !super::audit::audited_steps(self).is_empty()
    }

    /// Whether the recipe's text explicitly gives the value at a path, such as `/version`.
    fn states(&self, path: &str) -> bool {
        self.0.environment.source.states(path)
    }

    /// The range that a 16-bit image of a water field should span, for fields whose bounds would
    /// leave the image black.
    fn water_mask_range(&self, field: &str) -> Option<[f64; 2]> {
        /// The depth that maps to white: that of a small river.
        const METRES_DEEP: f64 = 1.0;
        /// The discharge that maps to white is the runoff of this many cells.
        const CELLS_DRAINED: f64 = 2000.0;
        let recipe = self.recipe();
        Version::new(recipe.version)
            .filter(|version| version.fits_water_masks() && !recipe.fields.contains_key(field))?;
        let most = match field {
            "water" | "lake" | "river" => METRES_DEEP,
            "discharge" => {
                self.erosion_cells().first().map(|cell| CELLS_DRAINED * cell * cell * RUNOFF)?
            }
            _ => return None,
        };
        Some([0.0, most])
    }

    /// Shader data with this world's rasters, and each of `tiles` that belongs to this world and is
    /// cached. No tile is made. This lets a changed recipe reuse the [tiles](ShaderData::tiles)
    /// that were shown before.
    fn shader_data_of(&self, tiles: impl IntoIterator<Item = TileId>) -> ShaderData {
        let owners = self.tiles();
        let find = |id: TileId| Some((id, owners.iter().find_map(|owner| owner.find_own(id))?));
        let found =
            ShaderData { rasters: vec![], tiles: tiles.into_iter().filter_map(find).collect() };
        self.unbaked_shader_data().with(&found)
    }

    /// A copy of this world for each instruction set of this CPU, with the set's name. Each copy
    /// has its own tile store, so that its tiles are made with that instruction set too.
    fn on_each_instruction_set(&self) -> Vec<(&'static str, World)> {
        let variant = |isa: Isa| {
            self.variant(|_, environment| {
                let assets = &mut environment.loader.assets;
                assets.store = Arc::new(assets.store.empty_with_isa(isa));
            })
        };
        Isa::all().into_iter().map(|isa| (isa.name(), variant(isa))).collect()
    }
}

/// The methods of [`ShaderData`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(ShaderDataExt)]
pub impl ShaderData {
    /// The ids of the tiles in this data.
    fn tiles(&self) -> impl Iterator<Item = TileId> {
        self.tiles.iter().map(|(id, _)| *id)
    }
}
