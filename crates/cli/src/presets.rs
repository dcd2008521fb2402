//! The built-in recipes, and finding the recipe that an argument names.

use crate::args::Shared;
use crate::terminal::{note, print};
use anyhow::{Result, anyhow, bail};
use landform::{Loader, World};
use landform_viewer::Preset;
use std::path::{Path, PathBuf};

macro_rules! presets {
    ($($name:literal),*) => {
        pub const PRESETS: &[Preset] = &[$(($name, include_str!(concat!("../../../configs/", $name, ".ron")))),*];
    };
}
presets!(
    "island",
    "classic",
    "archipelago",
    "lakes",
    "continents",
    "mountains",
    "canyons",
    "dunes",
    "tileable",
    "clouds",
    "fire"
);

pub struct Loaded {
    pub world: World,
    /// `None` for a preset.
    pub path: Option<PathBuf>,
    pub name: String,
}

fn find(name: &str) -> Option<Preset> {
    PRESETS.iter().copied().find(|preset| preset.0.eq_ignore_ascii_case(name))
}

fn names() -> String {
    PRESETS.iter().map(|preset| preset.0).collect::<Vec<_>>().join(", ")
}

/// A file comes before a preset of the same name.
pub fn load(recipe: &Path, shared: &Shared) -> Result<Loaded> {
    let (mut world, path, name) = match recipe.to_str().and_then(find).filter(|_| !recipe.is_file())
    {
        Some((name, text)) => (Loader::new().name(name).ron(text)?, None, name.to_owned()),
        None if recipe.try_exists().is_ok_and(|exists| !exists) => {
            bail!(
                "there is no file or preset {recipe:?}; `landform new FILE` starts a recipe, and the presets are {}",
                names()
            )
        }
        None => (World::load(recipe)?, Some(recipe.to_owned()), recipe.display().to_string()),
    };
    if let Some(seed) = shared.seed {
        world = world.with_seed(seed);
    }
    if let Some(time) = shared.time {
        world = world.at_time(time)?;
    }
    Ok(Loaded { world, path, name })
}

pub fn list() -> Result<()> {
    PRESETS.iter().try_for_each(|(name, text)| {
        print(format_args!("{name:13}{}", World::from_ron(text)?.title().unwrap_or_default()))
    })
}

pub fn create(file: &Path, preset: &str, shared: &Shared) -> Result<()> {
    let (_, text) = find(preset)
        .ok_or_else(|| anyhow!("there is no preset {preset:?}; choose from {}", names()))?;
    if file.symlink_metadata().is_ok() {
        bail!("{} exists already; choose another name, or remove it first", file.display());
    }
    let mut recipe = landform::Recipe::from_ron(text)?;
    (recipe.seed, recipe.time) =
        (shared.seed.unwrap_or(recipe.seed), shared.time.unwrap_or(recipe.time));
    landform_export::write_whole(file, recipe.rewrite(text)?.as_bytes())?;
    note(format_args!("look at it with `landform view {file:?}`"));
    print(file.display())
}
