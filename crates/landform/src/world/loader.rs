//! Making worlds whose recipes name files.

use super::{Setting, World, presets};
use crate::base::{Error, Result, require};
use crate::build::{Assets, RasterName};
use crate::compile::heightmaps;
use crate::edits::Edits;
use crate::raster::Raster;
use crate::recipe::{Heightmap, Recipe, RecipeText};
use crate::tiles::Store;
use landform_noise::engine::Isa;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Makes worlds, with control over where their rasters come from, how much memory their tiles
/// keep and which threads make them. The worlds of one loader and its clones share their tiles.
///
/// ```
/// use landform::{Loader, Raster};
///
/// let raster = Raster::new([2, 2], vec![0.0, 10.0, 20.0, 30.0])?;
/// let loader = Loader::new().raster("slab", raster);
/// let world = loader.ron(r#"World(height: [Heightmap(file: "slab", spacing: 100)])"#)?;
/// assert_eq!(world.height_at(50.0, -50.0), 10.0);
/// # Ok::<(), landform::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    name: Option<String>,
    folder: PathBuf,
    path: Option<PathBuf>,
    given: BTreeMap<String, Raster>,
    /// Of the rasters that were read from files.
    origins: BTreeMap<RasterName, Origin>,
    pub(super) assets: Assets,
}

/// A raster's file, with its length and time, which show whether it has changed.
type Origin = (PathBuf, Option<(u64, SystemTime)>);

impl Loader {
    /// One that reads files relative to the current folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// What messages call the recipe.
    #[must_use]
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// The folder that a recipe's files are relative to.
    #[must_use]
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Stands in for the file that a `Heightmap` step calls `file`.
    #[must_use]
    pub fn raster(mut self, file: &str, raster: Raster) -> Self {
        self.given.insert(file.to_owned(), raster);
        self
    }

    /// The most MiB of simulated tiles that are kept, by default 512. One that was dropped is made
    /// again when it is next read, with the same bits. Those that are in use are always kept.
    #[must_use]
    pub fn bake_memory_mib(mut self, mib: u32) -> Self {
        self.assets.store = Arc::new(Store::new(mib));
        self
    }

    /// Does all parallel work of its worlds in this pool. Otherwise that is the pool of `rayon`
    /// that the caller is in, or the global one.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn thread_pool(mut self, pool: Arc<rayon::ThreadPool>) -> Self {
        self.assets.threads = crate::base::Threads::Pool(pool);
        self
    }

    /// The world of one of [`World::PRESETS`], whose name takes the place of the loader's.
    ///
    /// # Errors
    /// If no preset has that name.
    pub fn preset(&self, name: &str) -> Result<World> {
        let (name, text) = presets::find(name)?;
        Self { path: None, ..self.clone().name(name) }.ron(text)
    }

    /// The world of a recipe's text.
    ///
    /// # Errors
    /// With every mistake that was found, each with its line and column.
    pub fn ron(&self, text: &str) -> Result<World> {
        self.clone().build(RecipeText::read(
            self.name.as_deref().unwrap_or(RecipeText::UNNAMED),
            text.to_owned(),
        )?)
    }

    /// The world of a recipe that was built in Rust.
    ///
    /// # Errors
    /// With every mistake that was found, shown in the text of [`Recipe::to_ron`].
    pub fn recipe(&self, recipe: &Recipe) -> Result<World> {
        self.ron(&recipe.to_ron())
    }

    /// The world of a recipe file, whose name and folder take the place of the loader's.
    ///
    /// # Errors
    /// If the file cannot be read, or has mistakes.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<World> {
        let path = path.as_ref();
        let loader =
            self.clone().name(&path.display().to_string()).folder(path.parent().unwrap_or(path));
        Self { path: Some(path.to_owned()), ..loader }.build(RecipeText::load(path)?)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.path.iter().chain(self.origins.values().map(|(path, _)| path)).map(PathBuf::as_path)
    }

    fn build(mut self, (recipe, source): (Recipe, RecipeText)) -> Result<World> {
        let mut wanted = BTreeSet::new();
        let mut mistakes = Vec::new();
        for (place, step) in heightmaps(&recipe) {
            wanted.insert(step.raster_name());
            if let Err(error) = self.refresh(step) {
                mistakes.push((format!("{place}/file"), error.to_string()));
            }
        }
        if !mistakes.is_empty() {
            return Err(Error::Recipe(source.problems(mistakes)));
        }
        self.assets.rasters.retain(|name, _| wanted.contains(name));
        self.origins.retain(|name, _| wanted.contains(name));
        World::build(
            recipe,
            Setting {
                source: Arc::new(source),
                loader: self,
                preview: None,
                coarse: None,
                edits: Edits::new(),
                isa: Isa::chosen(),
            },
        )
    }

    /// Reads a step's raster, unless the one that is there is still good.
    fn refresh(&mut self, step: &Heightmap) -> Result<()> {
        let name = step.raster_name();
        if let Some(given) = self.given.get(&step.file) {
            self.origins.remove(&name);
            self.assets.rasters.insert(name, given.clone());
            return Ok(());
        }
        require!(
            !step.file.contains(char::is_control),
            "a `\\` in quotes starts an escape such as `\\n`; write `/` in a path"
        );
        let path = self.folder.join(step.file.replace('\\', "/"));
        let stamp =
            std::fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let origin = (path, stamp);
        if self.origins.get(&name) != Some(&origin) {
            self.assets.rasters.insert(name.clone(), Raster::load(&origin.0, step.width)?);
            self.origins.insert(name, origin);
        }
        Ok(())
    }
}
