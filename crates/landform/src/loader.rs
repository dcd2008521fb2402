//! Making worlds whose recipes name files.

use crate::erosion::Cache;
use crate::error::require;
use crate::lower::Remark;
use crate::recipe::{Action, Heightmap, Recipe, Source};
use crate::{Error, Raster, Result, World};
use landform_noise::engine::Isa;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Makes worlds, with control over where their rasters come from and how much memory their bakes
/// keep. The worlds of one loader and its clones share their bakes.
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
    pub(crate) assets: Assets,
}

/// What lowering needs besides the recipe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assets {
    /// By a step's `file` and `width`.
    rasters: BTreeMap<(String, Option<u32>), (Raster, Option<Origin>)>,
    pub bakes: Arc<Cache>,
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

    /// The most MiB of bakes that are kept, by default 512. One that was dropped is made again
    /// when it is next read, with the same bits. The latest is always kept.
    #[must_use]
    pub fn bake_memory_mib(mut self, mib: u32) -> Self {
        self.assets.bakes = Arc::new(Cache::new(mib));
        self
    }

    /// The world of a recipe's text.
    ///
    /// # Errors
    /// With every mistake that was found, each with its line and column.
    pub fn ron(&self, text: &str) -> Result<World> {
        self.clone()
            .build(Source::read(self.name.as_deref().unwrap_or(Source::UNNAMED), text.to_owned())?)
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
        Self { path: Some(path.to_owned()), ..loader }.build(Source::load(path)?)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let rasters =
            self.assets.rasters.values().filter_map(|(_, origin)| Some(&origin.as_ref()?.0));
        self.path.iter().chain(rasters).map(PathBuf::as_path)
    }

    fn build(mut self, (recipe, source): (Recipe, Source)) -> Result<World> {
        let (known, mut mistakes) = (std::mem::take(&mut self.assets.rasters), Vec::new());
        for (place, step) in heightmaps(&recipe) {
            let key = (step.file.clone(), step.width);
            match self.find(step, self.assets.rasters.get(&key).or(known.get(&key))) {
                Ok(found) => drop(self.assets.rasters.insert(key, found)),
                Err(error) => mistakes.push((format!("{place}/file"), error.to_string())),
            }
        }
        if !mistakes.is_empty() {
            return Err(Error::Recipe(source.problems(mistakes)));
        }
        World::build(recipe, Arc::new(source), self, Isa::chosen())
    }

    fn find(
        &self,
        step: &Heightmap,
        known: Option<&(Raster, Option<Origin>)>,
    ) -> Result<(Raster, Option<Origin>)> {
        if let Some(given) = self.given.get(&step.file) {
            return Ok((given.clone(), None));
        }
        require!(
            !step.file.contains(char::is_control),
            "a `\\` in quotes starts an escape such as `\\n`; write `/` in a path"
        );
        let path = self.folder.join(step.file.replace('\\', "/"));
        let stamp =
            std::fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let origin = Some((path.clone(), stamp));
        match known {
            Some((raster, before)) if *before == origin => Ok((raster.clone(), origin)),
            _ => Ok((Raster::load(&path, step.width)?, origin)),
        }
    }
}

impl Assets {
    pub fn raster(&self, step: &Heightmap) -> &Raster {
        &self.rasters[&(step.file.clone(), step.width)].0
    }

    pub fn warnings(&self, recipe: &Recipe) -> Vec<Remark> {
        let warning = |(place, step): (String, &Heightmap)| {
            let (raster, is_terrain) = (self.raster(step), place.starts_with("/height"));
            let (param, message) = match (raster.highest_code(step.range.is_some()), step.range) {
                (None, Some(_)) => (
                    "range",
                    "this file holds metres, so `range` does nothing; remove it, or use Remap",
                ),
                (Some(255.0), range)
                    if is_terrain || range.is_some_and(|[from, to]| (to - from).abs() > 1.0) =>
                {
                    ("file", "this image has only 8 bits, which shows as terraces; save it with 16")
                }
                (Some(_), None) if is_terrain && recipe.height.len() == 1 && !recipe.map.flat => (
                    "file",
                    "this image gives land 1 m high; add its heights, as in `range: (0, 800)`",
                ),
                _ => ("file", raster.caveat()?),
            };
            Some((format!("{place}/{param}"), message.to_owned()))
        };
        heightmaps(recipe).filter_map(warning).collect()
    }
}

/// Each `Heightmap` that is not muted, with its place.
fn heightmaps(recipe: &Recipe) -> impl Iterator<Item = (String, &Heightmap)> {
    let fields = recipe.fields.iter().map(|(name, steps)| (format!("/fields/{name}"), steps));
    fields.chain([("/height".to_owned(), &recipe.height)]).flat_map(|(stack, steps)| {
        steps.iter().enumerate().filter_map(move |(index, step)| match &step.action {
            Action::Heightmap(heightmap) if !step.muted => {
                Some((format!("{stack}/{index}"), heightmap))
            }
            _ => None,
        })
    })
}
