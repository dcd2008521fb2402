//! What a file shows.

use super::format::Format;
use crate::base::{Result, refuse};
use landform::recipe::Export;
use landform::{Channel, World};

/// The bands in one splat map: one for each of red, green, blue and alpha.
pub(crate) const BANDS_PER_SPLAT: usize = 4;

const NAMES: [&str; 12] = [
    "height",
    "color",
    "hillshade",
    "shaded",
    "atlas",
    "normal",
    "band",
    "weights",
    "splat",
    "ground_weights",
    "ground_splat",
    "terrarium",
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Layer {
    Value(Channel),
    Color,
    Hillshade,
    Shaded,
    Atlas,
    Normal,
    Band,
    /// One band's share of 255.
    Weight(usize),
    /// The shares of four bands, from this one on.
    Splat(usize),
    /// As `Weight`, among the bands that are not water, and indexed among those.
    GroundWeight(usize),
    /// As `Splat`, among the bands that are not water.
    GroundSplat(usize),
    /// Terrain3D's colour map, whose alpha is a roughness.
    Tint,
    /// Terrain3D's control map.
    Control,
    Terrarium,
    /// No choice of layer: the format decides what the file holds.
    Whole,
}

impl Layer {
    /// The layer of each file that an export stands for, and what it adds to that file's name.
    pub fn choose(world: &World, export: &Export, format: Format) -> Result<Vec<(Self, String)>> {
        let alone = |layer| Ok(vec![(layer, String::new())]);
        let Some(asked) = export.layer.as_deref() else {
            let moves = format == Format::Gif || format == Format::Png && export.frames.is_some();
            return alone(match format.holds_values() {
                true if moves => Self::Color,
                true => Self::Value(Channel::Height),
                false => Self::Whole,
            });
        };
        let name = resolve(world, asked)?;
        if !format.holds_values() {
            let fits = match format {
                Format::Tmx => name == "band",
                _ => format.is_mesh() && matches!(name, "height" | "color"),
            };
            if !fits {
                refuse!("this format has no choice of layer; leave `layer` out");
            }
            return alone(Self::Whole);
        }
        let bands = world.bands();
        let as_bytes = matches!(format, Format::Png | Format::Gif);
        let layer = match name {
            _ if world.fields().any(|field| field == name) => {
                Self::Value(Channel::Field(name.into()))
            }
            "band" if as_bytes && bands.len() <= 256 => Self::Band,
            "band" if format.is_coded() => {
                refuse!("band indices need .r32, .tif, .npy, .asc, or for up to 256 bands .png")
            }
            "band" => Self::Value(Channel::Band),
            "weights" => {
                let layer = |band| {
                    if as_bytes { Self::Weight(band) } else { Self::Value(Channel::Weight(band)) }
                };
                return Ok((0..).map(layer).zip(band_suffixes(world)).collect());
            }
            "ground_weights" => {
                let suffixes = band_suffixes(world);
                let layer = |(place, band): (usize, usize)| {
                    let layer = if as_bytes {
                        Self::GroundWeight(place)
                    } else {
                        Self::Value(Channel::GroundWeight(band))
                    };
                    (layer, suffixes[band].clone())
                };
                return Ok(world.ground_bands().into_iter().enumerate().map(layer).collect());
            }
            _ if !format.holds_pictures() => {
                refuse!(
                    "the layer `{name}` is a picture, which this format cannot hold; use .png or .tif"
                )
            }
            "splat" | "ground_splat" | "terrarium" if format == Format::Gif => {
                refuse!("a GIF's palette would spoil `{name}`; use .png")
            }
            "splat" => return Ok(splat_maps(Self::Splat, bands.len())),
            "ground_splat" => return Ok(splat_maps(Self::GroundSplat, world.ground_bands().len())),
            "hillshade" => Self::Hillshade,
            "shaded" => Self::Shaded,
            "atlas" => Self::Atlas,
            "normal" => Self::Normal,
            "terrarium" => Self::Terrarium,
            _ => Self::Color,
        };
        alone(layer)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Value(Channel::Field(name)) => name,
            Self::Value(Channel::Band) | Self::Band => "band",
            Self::Value(Channel::Weight(_)) | Self::Weight(_) => "weights",
            Self::Value(Channel::GroundWeight(_)) | Self::GroundWeight(_) => "ground_weights",
            Self::GroundSplat(_) => "ground_splat",
            Self::Control => "control",
            Self::Value(_) | Self::Whole => "height",
            Self::Color | Self::Tint => "color",
            Self::Hillshade => "hillshade",
            Self::Shaded => "shaded",
            Self::Atlas => "atlas",
            Self::Normal => "normal",
            Self::Splat(_) => "splat",
            Self::Terrarium => "terrarium",
        }
    }
}

/// The layer or field that a name means. A field of exactly that name comes first, so that a new
/// layer never hides one.
fn resolve<'a>(world: &'a World, asked: &str) -> Result<&'a str> {
    let plain = asked.trim().to_lowercase().replace("colour", "color").replace('-', "_");
    let known = || NAMES.into_iter().chain(world.fields().filter(|&name| name != "height"));
    let exact = world.fields().find(|&name| name == asked);
    let is_joined = |name: &&str| name.replace('_', "") == plain;
    let loose =
        || known().find(|name| name.to_lowercase() == plain).or(NAMES.into_iter().find(is_joined));
    if let Some(name) = exact.or_else(loose) {
        return Ok(name);
    }
    match known().find(|name| strsim::damerau_levenshtein(name, &plain) <= 2) {
        Some(near) => refuse!("no layer or field is called {asked:?}; did you mean {near:?}?"),
        None => refuse!(
            "no layer or field is called {asked:?}; choose from {}",
            known().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// The splat maps that hold this many bands. A single map has no number in its name.
fn splat_maps(layer: fn(usize) -> Layer, bands: usize) -> Vec<(Layer, String)> {
    let suffix =
        |file: usize| if bands > BANDS_PER_SPLAT { format!("_{file}") } else { String::new() };
    (0..bands.div_ceil(BANDS_PER_SPLAT))
        .map(|file| (layer(file * BANDS_PER_SPLAT), suffix(file)))
        .collect()
}

pub(crate) fn band_suffixes(world: &World) -> Vec<String> {
    suffixes(world.bands().iter().map(|band| band.name.as_str()))
}

/// Each name as the end of a file's name: safe on any system, and unlike the others.
pub(crate) fn suffixes<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = std::collections::BTreeSet::new();
    let suffix = |(index, name): (usize, &str)| {
        let safe =
            name.chars().take(40).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
        let mut suffix = format!("_{}", safe.collect::<String>());
        while !taken.insert(suffix.to_lowercase()) {
            suffix += &format!("_{index}");
        }
        suffix
    };
    names.enumerate().map(suffix).collect()
}
