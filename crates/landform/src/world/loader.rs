//! The loader, which builds worlds and supplies the files that their recipes name.

use super::rasters::RasterSources;
use super::{Environment, World, patterns, presets};
use crate::build::Assets;
use crate::compile::{default_map, imports};
use crate::edits::Edits;
use crate::recipe::{Recipe, RecipeText};
use landform_core::base::{Error, Result};
use landform_core::tiles::DiskCache;
use landform_import::{Input, Raster};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Makes worlds, with control over where their rasters come from, how much memory their tiles
/// keep and which threads make them. The worlds of one loader and its clones share their tiles.
///
/// ```
/// use landform::{Loader, Raster};
///
/// let raster = Raster::new([2, 2], vec![0.0, 10.0, 20.0, 30.0])?;
/// let loader = Loader::new().raster("slab", raster);
/// let world = loader.ron(r#"World(version: 3, height: [Heightmap(file: "slab", spacing: 100)])"#)?;
/// assert_eq!(world.height_at(50.0, -50.0), 10.0);
/// # Ok::<(), landform::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// The recipe's name in error messages.
    name: Option<String>,
    /// The recipe's file, if it was read from one.
    path: Option<PathBuf>,
    pub(super) sources: RasterSources,
    pub(super) assets: Assets,
}

impl Loader {
    /// Creates a loader that reads files relative to the current folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that error messages use for the recipe.
    #[must_use]
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Sets the folder that a recipe's files are relative to.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sources.folder = folder.into();
        self
    }

    /// Forbids recipes to read any file outside this folder, by its name or through a link. Use it for
    /// recipes that players share. The folder that their files are relative to must lie within it.
    #[must_use]
    pub fn confine_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sources.sandbox = Some(folder.into());
        self
    }

    /// Supplies a raster to use in place of the file that a `Heightmap` or a `Like` calls `file`.
    #[must_use]
    pub fn raster(mut self, file: &str, raster: Raster) -> Self {
        self.sources.given.insert(file.to_owned(), raster);
        self
    }

    /// Supplies a file's bytes, which are decoded just as the file would be. Supply the bytes of
    /// any [companions](Self::companions) that it has too.
    #[must_use]
    pub fn bytes(mut self, file: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.sources.in_memory.insert(file, bytes.into());
        self
    }

    /// The names of the sidecar files, such as a `.prj`, that can georeference an elevation map.
    pub fn companions(file: &str) -> Vec<String> {
        let paths = Input::companions(Path::new(file));
        paths.iter().map(|path| path.to_string_lossy().into()).collect()
    }

    /// The subset of `names` that a step's `file` would read if all were given to
    /// [`Self::bytes`]: the file itself or each tile that matches its `*`, and their companions.
    ///
    /// ```
    /// let names = ["dem/a.asc", "dem/a.prj", "dem/old/b.asc", "notes.txt"];
    /// assert_eq!(landform::Loader::reads("dem/*.asc", names), ["dem/a.asc", "dem/a.prj"]);
    /// ```
    pub fn reads<'a>(file: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let maps = patterns::select(file, &Vec::from_iter(names));
        let all =
            maps.into_iter().flat_map(|(map, companions)| companions.into_iter().chain([map]));
        BTreeSet::from_iter(all).into_iter().map(str::to_owned).collect()
    }

    /// Sets the memory limit for cached tiles in MiB, by default 512. An evicted tile is made
    /// again, with the same bits, when it is next read. Tiles that are in use are never evicted.
    #[must_use]
    pub fn bake_memory_mib(mut self, mib: u32) -> Self {
        self.assets.store = Arc::new(self.assets.store.empty_with_budget(mib));
        self
    }

    /// Also keeps tiles in a folder, so that later runs need not simulate the same land again. When it holds
    /// about `mib` MiB, the tiles that were used longest ago are deleted. Other files there stay.
    ///
    /// Any number of worlds and processes can share the folder. A tile that is damaged, of another release or
    /// cannot be written is made again, so the results are the same as without a cache.
    ///
    /// # Errors
    /// If the folder cannot be created.
    pub fn cache(mut self, folder: impl AsRef<Path>, mib: u32) -> Result<Self> {
        let disk = DiskCache::new(folder.as_ref(), mib)?;
        self.assets.store = Arc::new(self.assets.store.empty_with_disk(disk));
        Ok(self)
    }

    /// Runs all parallel work of the loader's worlds in this pool. By default they use the caller's
    /// current `rayon` pool, or the global one.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn thread_pool(mut self, pool: Arc<rayon::ThreadPool>) -> Self {
        self.assets.threads = landform_core::base::Threads::Pool(pool);
        self
    }

    /// Builds one of [`World::PRESETS`]. The preset's name replaces the loader's.
    ///
    /// # Errors
    /// If no preset has that name.
    pub fn preset(&self, name: &str) -> Result<World> {
        let (name, text) = presets::find(name)?;
        Self { path: None, ..self.clone().name(name) }.ron(text)
    }

    /// Builds a world from a recipe's text.
    ///
    /// # Errors
    /// With every error that was found, each with its line and column.
    pub fn ron(&self, text: &str) -> Result<World> {
        self.clone().build(RecipeText::read(
            self.name.as_deref().unwrap_or(RecipeText::UNNAMED),
            text.to_owned(),
        )?)
    }

    /// As [`Self::ron`], for the bytes of a recipe file in whatever encoding it was saved.
    ///
    /// # Errors
    /// As for [`Self::ron`].
    pub fn ron_bytes(&self, recipe: &[u8]) -> Result<World> {
        self.clone()
            .build(RecipeText::decode(self.name.as_deref().unwrap_or(RecipeText::UNNAMED), recipe)?)
    }

    /// The files that the recipe in these bytes names, for you to fetch and give to
    /// [`Self::bytes`]. The list is empty if the recipe cannot be parsed.
    pub fn imports(recipe: &[u8]) -> Vec<String> {
        let Ok((recipe, _)) = RecipeText::decode("", recipe) else { return Vec::new() };
        let files: BTreeSet<_> = imports(&recipe).map(|(_, step)| step.file.clone()).collect();
        files.into_iter().collect()
    }

    /// Builds a world from a recipe that was constructed in Rust.
    ///
    /// # Errors
    /// With every error that was found, shown in the text of [`Recipe::to_ron`].
    pub fn recipe(&self, recipe: &Recipe) -> Result<World> {
        self.ron(&recipe.to_ron())
    }

    /// Builds a world from a recipe file. The file's name and folder replace the loader's.
    ///
    /// # Errors
    /// If the file cannot be read, or has errors.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<World> {
        let path = path.as_ref();
        let loader =
            self.clone().name(&path.display().to_string()).folder(path.parent().unwrap_or(path));
        Self { path: Some(path.to_owned()), ..loader }.build(RecipeText::load(path)?)
    }

    /// The recipe's file, if any, and every file that its rasters were read from.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.path.iter().chain(self.sources.files()).map(PathBuf::as_path)
    }

    fn build(mut self, (mut recipe, source): (Recipe, RecipeText)) -> Result<World> {
        let loaded = self.sources.load(&recipe, &mut self.assets);
        loaded.map_err(|errors| Error::Recipe(source.problems(errors)))?;
        if !source.states("/map/extent") && !source.states("/map/center") {
            recipe.map = default_map(&recipe, &self.assets).unwrap_or(recipe.map);
        }
        let source = Arc::new(source);
        let environment =
            Environment { source, loader: self, preview: None, coarse: None, edits: Edits::new() };
        World::build(recipe, environment)
    }
}
