//! The recipes that come with the library.

use super::{Loader, World};
use landform_core::base::{Error, Result};

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".ron")))),*]
    };
}

impl World {
    /// The name and the text of each recipe that comes with the library.
    ///
    /// A later release may improve them. To keep a world for ever, save its [text](Self::text).
    pub const PRESETS: &[(&str, &str)] = presets![
        "island",
        "level",
        "classic",
        "archipelago",
        "lakes",
        "continents",
        "realm",
        "mountains",
        "fjords",
        "alpine",
        "floodplain",
        "canyons",
        "dunes",
        "tileable",
        "clouds",
        "fire"
    ];

    /// Builds one of [`Self::PRESETS`]. The name is case-insensitive.
    ///
    /// # Errors
    /// If no preset has that name.
    pub fn preset(name: &str) -> Result<Self> {
        Loader::new().preset(name)
    }
}

/// Looks up a preset's canonical name and its text.
pub(super) fn find(name: &str) -> Result<(&'static str, &'static str)> {
    let found = World::PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let names: Vec<_> = World::PRESETS.iter().map(|(name, _)| *name).collect();
        Error::Argument(format!("there is no preset {name:?}; choose from {}", names.join(", ")))
    })
}
