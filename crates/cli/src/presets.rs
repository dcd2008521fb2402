//! The built-in recipes, and finding the recipe that an argument names.

use crate::args::Shared;
use crate::terminal::{note, print, warn};
#[cfg(not(feature = "viewer"))]
use crate::without_viewer::load_zip;
use anyhow::{Result, anyhow, bail};
use landform::{Edits, Loader, World};
#[cfg(feature = "viewer")]
use landform_viewer::load_zip;
use std::path::{Path, PathBuf};

#[cfg_attr(
    not(feature = "viewer"),
    expect(dead_code, reason = "only the viewer reads some fields")
)]
pub struct Loaded {
    /// The loader as it was before it read anything.
    pub loader: Loader,
    pub world: World,
    /// The recipe's file, or `None` for a preset.
    pub path: Option<PathBuf>,
    pub name: String,
}

fn find(name: &str) -> Option<&'static str> {
    World::PRESETS.iter().map(|preset| preset.0).find(|known| known.eq_ignore_ascii_case(name))
}

pub fn loader(shared: &Shared) -> Result<Loader> {
    const CACHE_MIB: u32 = 4096;
    let loader = shared.memory.map_or_else(Loader::new, |mib| Loader::new().bake_memory_mib(mib));
    Ok(match &shared.cache {
        Some(folder) => loader.cache(folder, CACHE_MIB)?,
        None => loader,
    })
}

/// Finds the recipe that an argument names. A file comes before a preset of the same name.
pub fn load(recipe: &Path, shared: &Shared) -> Result<Loaded> {
    let loader = loader(shared)?;
    let read = || match recipe.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    {
        true => load_zip(&loader, recipe),
        false => Ok(loader.file(recipe)?),
    };
    let (mut world, path, name) = match recipe.to_str().and_then(find).filter(|_| !recipe.is_file())
    {
        Some(name) => (loader.preset(name)?, None, name.to_owned()),
        None if recipe.try_exists().is_ok_and(|exists| !exists) => {
            let names: Vec<_> = World::PRESETS.iter().map(|preset| preset.0).collect();
            bail!(
                "there is no file or preset {recipe:?}; `landform new FILE` starts a recipe, and the presets are {}",
                names.join(", ")
            )
        }
        None => (read()?, Some(recipe.to_owned()), recipe.display().to_string()),
    };
    if let Some(seed) = shared.seed {
        world = world.with_seed(seed);
    }
    if let Some(time) = shared.time {
        world = world.at_time(time)?;
    }
    if let Some(cell) = shared.coarse {
        world = world.coarse(cell)?;
    }
    if let Some(file) = &shared.edits {
        let edits = Edits::load(file)?;
        let edited = world.with_edits(&if shared.force { edits.forced() } else { edits });
        world = edited.map_err(|error| anyhow!("{}: {error}", file.display()))?;
        for skipped in world.skipped_edits() {
            warn(format_args!("{}: {skipped}", file.display()));
        }
    }
    Ok(Loaded { loader, world, path, name })
}

pub fn list() -> Result<()> {
    World::PRESETS.iter().try_for_each(|(name, text)| {
        print(format_args!("{name:13}{}", World::from_ron(text)?.title().unwrap_or_default()))
    })
}

pub fn create(file: &Path, preset: &str, shared: &Shared) -> Result<()> {
    let world = World::preset(preset)?;
    if file.symlink_metadata().is_ok() {
        bail!("{} exists already; choose another name, or remove it first", file.display());
    }
    let mut recipe = world.recipe().clone();
    recipe.seed = shared.seed.unwrap_or(recipe.seed);
    recipe.time = shared.time.unwrap_or(recipe.time);
    landform_export::write_whole(file, recipe.rewrite(world.text())?.as_bytes())?;
    note(format_args!("look at it with `landform view {file:?}`"));
    print(file.display())
}
