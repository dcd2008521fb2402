//! Reading the rasters that a recipe names, each only when its file or its step has changed.

use super::files::{Finder, InMemory, StampedFile, resolved};
use super::{examples, patterns};
use crate::build::{Assets, Version};
use crate::compile::{heightmaps, imports, roles};
use crate::recipe::{Heightmap, Recipe};
use landform_core::base::{Diagnostic, Error, Result};
use landform_import::{Input, Raster, RasterExt, Request, Role};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a loader's rasters come from, and what each was last read from.
#[derive(Clone, Debug, Default)]
pub(super) struct RasterSources {
    /// The folder that names are relative to.
    pub folder: PathBuf,
    /// The folder that no name may leave.
    pub sandbox: Option<PathBuf>,
    /// Rasters that stand in for files, by those files' names.
    pub given: BTreeMap<String, Raster>,
    pub in_memory: InMemory,
    /// What each raster was last read from, by its key.
    origins: BTreeMap<(String, Role), Origin>,
}

/// What a raster was read from, and how.
#[derive(Clone, Debug, PartialEq)]
struct Origin {
    files: Vec<StampedFile>,
    given: Vec<Raster>,
    bytes: Vec<Arc<[u8]>>,
    request: Request,
}

impl RasterSources {
    /// Makes `assets` hold exactly the rasters of a recipe. The error has one diagnostic for each
    /// raster that cannot be read.
    pub fn load(&mut self, recipe: &Recipe, assets: &mut Assets) -> Result<(), Vec<Diagnostic>> {
        let version = Version::new(recipe.version).expect("the version is checked when it is read");
        assets.roles = roles(recipe);
        let mut wanted = BTreeSet::new();
        let mut errors = Vec::new();
        for (path, step) in imports(recipe) {
            let role = assets.roles[&path];
            if wanted.insert(step.raster_key(role))
                && let Err(error) = self.refresh(assets, &step, step.request(role, version))
            {
                errors.push(Diagnostic::on(format!("{path}/file"), error.to_string()));
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        assets.rasters.retain(|name, _| wanted.contains(name));
        self.origins.retain(|name, _| wanted.contains(name));
        assets.georeference = heightmaps(recipe).find_map(|(_, step)| step.georeference(assets));
        examples::prepare(recipe, assets)
    }

    /// The files on the disk that were read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.origins.values().flat_map(|origin| &origin.files).map(|(path, _)| path)
    }

    /// Whether a step would read a file at `path`, which need not exist.
    pub fn would_import(&self, step: &Heightmap, role: Role, path: &Path) -> bool {
        let files = &self.origins[&step.raster_key(role)].files;
        let target = resolved(path);
        let is_it_or_its_companion = |(file, _): &StampedFile| {
            let companions =
                if Input::is_companion(file) { vec![] } else { Input::companions(file) };
            companions.iter().chain([file]).any(|file| resolved(file) == target)
        };
        !files.is_empty()
            && (self.finder().would_match(&step.file, path)
                || files.iter().any(is_it_or_its_companion))
    }

    fn finder(&self) -> Finder<'_> {
        Finder { folder: &self.folder, sandbox: self.sandbox.as_deref() }
    }

    /// Reads a step's raster, unless the cached one is up to date.
    fn refresh(&mut self, assets: &mut Assets, step: &Heightmap, request: Request) -> Result<()> {
        let name = step.raster_key(request.role);
        let given: Vec<_> = match self.given.get_key_value(&step.file) {
            None if step.file.contains('*') => {
                self.given.iter().filter(|(name, _)| patterns::matches(&step.file, name)).collect()
            }
            exact => exact.into_iter().collect(),
        };
        let (in_memory, bytes) = self.in_memory.inputs(&step.file);
        let (inputs, files) = if given.is_empty() && !in_memory.is_empty() {
            (in_memory, vec![])
        } else if given.is_empty() {
            self.finder().inputs(&step.file, &request)?
        } else {
            (given.iter().filter_map(|(name, raster)| raster.input(name)).collect(), vec![])
        };
        let origin = Origin {
            files,
            bytes,
            given: given.iter().map(|(_, raster)| (*raster).clone()).collect(),
            request: request.clone(),
        };
        if self.origins.get(&name) == Some(&origin) {
            return Ok(());
        }
        let raster = match &origin.given[..] {
            _ if inputs.len() >= given.len() => Raster::load(&inputs, &request)?,
            [samples] if !request.needs_a_file() => samples.clone(),
            _ => return Err(Error::Raster("this raster was given as samples, not as a file; remove `format`, `channel`, `unit`, `crop`, `missing` and `*`".into())),
        };
        assets.rasters.insert(name.clone(), raster);
        self.origins.insert(name, origin);
        Ok(())
    }
}
