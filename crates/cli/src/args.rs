//! The command line.

use crate::values::{between, pair, seed, shard, size, word};
use clap::{Args, Parser, Subcommand, value_parser};
use landform::recipe::{Convention, Engine, Trees};
#[cfg(feature = "viewer")]
use landform_viewer::{Mode, Quality, Source};
use std::path::PathBuf;

const EXAMPLES: &str = "\
RECIPE is a file, or the name of a preset. With no command, the viewer opens on the island.

Examples:
  landform new world.ron                      start a recipe of your own
  landform view world.ron                     look at it, and edit it
  landform export world.ron --out-dir maps    write the files that it lists
  landform export island -o height.png --size 4097 --seed 12
  landform export island --for unreal --out-dir unreal
  landform render mountains -o picture.png --hour 18";

const EXPORT_EXAMPLES: &str = "\
Without -o or --for, it writes the recipe's `exports`, and the other flags apply to each.

Formats: .png .r16 .raw .r32 .exr .tif .npy .asc .gif   rasters
         .glb .obj .stl                                 meshes
         .csv .json (scatter)   .geojson (rivers)   .tmx (bands, for Tiled)

Examples:
  landform export island -o map.png --layer shaded
  landform export island -o land.glb --spacing 2 --max-error 1
  landform export archipelago -o tiles/h.r16 --size 32769 --spacing 2 --tile 1025 --shard 1/8
  landform export island --for godot --masks flow,wear --out-dir godot
  landform export fire -o fire.gif";

/// Procedural terrain from a short recipe: view it, render it, and export it for any engine.
#[derive(Parser)]
#[command(name = "landform", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "For any recipe")]
pub struct Shared {
    /// Another seed: a whole number or a word
    #[arg(long, global = true, allow_negative_numbers = true, value_name = "N", value_parser = seed)]
    pub seed: Option<u64>,
    /// The moment of an animation, in seconds
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "T", value_parser = between(-1e12, 1e12))]
    pub time: Option<f64>,
    /// How many threads to work with [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The MiB in which eroded tiles are kept. Less is slower, with the same result [default: 512]
    #[arg(long, global = true, allow_negative_numbers = true, value_name = "MIB")]
    pub memory: Option<u32>,
    /// Keep eroded tiles in this folder too, up to 4 GiB, so that later runs are faster [the viewer's default: the
    /// system's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Stop simulations at cells of about M metres: far faster on wide maps, with the same large rivers
    #[arg(long, global = true, allow_negative_numbers = true, value_name = "M", value_parser = between(1e-3, 1e10))]
    pub coarse: Option<f64>,
    /// Apply the changes that a game has saved
    #[arg(long, global = true, value_name = "FILE")]
    pub edits: Option<PathBuf>,
    /// Let an export replace files that Landform did not write, or that have changed since, and apply
    /// edits that were saved for another world
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Subcommand)]
pub enum Command {
    // Takes any arguments, so that the error can say that the viewer is missing.
    #[cfg(not(feature = "viewer"))]
    #[command(hide = true, aliases = ["render", "seeds"], disable_help_flag = true)]
    View {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<std::ffi::OsString>,
    },
    /// Open a recipe in the viewer, which follows the file as it changes
    #[cfg(feature = "viewer")]
    View {
        /// A file, or a preset's name
        #[arg(default_value = "island")]
        recipe: PathBuf,
        #[command(flatten)]
        look: Look,
    },
    /// Draw the viewer's picture, with no window
    #[cfg(feature = "viewer")]
    Render(Render),
    /// Write heightmaps, textures, meshes and more
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(Export),
    /// Report a recipe's mistakes, where its map breaks a rule of water, and where its time goes
    Check {
        /// Files, or presets' names
        #[arg(required = true, value_name = "RECIPE")]
        recipes: Vec<PathBuf>,
    },
    /// Print what lies at one place
    Sample {
        /// A file, or a preset's name
        recipe: PathBuf,
        /// Metres east and south
        #[arg(allow_hyphen_values = true, value_name = "X,Z", value_parser = pair)]
        position: [f64; 2],
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write a labelled sheet of seeds, from the recipe's own on
    #[cfg(feature = "viewer")]
    Seeds {
        /// A file, or a preset's name
        recipe: PathBuf,
        /// A .png or .jpg file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// How many seeds
        #[arg(long, default_value_t = 16, value_name = "N", value_parser = value_parser!(u32).range(1..=400))]
        count: u32,
        /// The pixels across each
        #[arg(long, default_value_t = 256, value_name = "N", value_parser = value_parser!(u32).range(32..=512))]
        size: u32,
    },
    /// Print a recipe as a GLSL function
    Shader(Shader),
    /// Start a recipe file from a preset
    New {
        /// The file to make, which must not exist
        file: PathBuf,
        /// The preset to start from
        #[arg(long, default_value = "island", value_name = "NAME")]
        preset: String,
    },
    /// List the built-in recipes
    Presets,
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[cfg(feature = "viewer")]
#[derive(Args, Default)]
#[command(next_help_heading = "The picture")]
pub struct Look {
    /// The kind of camera [default: orbit, or for a texture map]
    #[arg(long, ignore_case = true, value_parser = word(&[("orbit", Mode::Orbit), ("fly", Mode::Fly), ("walk", Mode::Walk), ("map", Mode::Map)]))]
    pub camera: Option<Mode>,
    /// The place that it looks at, or with fly and walk stands on [default: the map's middle]
    #[arg(long, allow_hyphen_values = true, value_name = "X,Z", value_parser = pair)]
    pub at: Option<[f64; 2]>,
    /// Metres above the ground at that place
    #[arg(long, value_name = "M", value_parser = between(0.0, 1e9))]
    pub altitude: Option<f64>,
    /// The direction that it looks in: 0 is north and 90 east
    #[arg(long, allow_hyphen_values = true, value_name = "DEGREES", value_parser = between(-360.0, 360.0))]
    pub heading: Option<f64>,
    /// How far it looks down
    #[arg(long, allow_hyphen_values = true, value_name = "DEGREES", value_parser = between(-90.0, 90.0))]
    pub pitch: Option<f64>,
    /// The orbit's radius, or the metres from the top of a map to its bottom
    #[arg(long, value_name = "M", value_parser = between(1e-3, 1e9))]
    pub distance: Option<f64>,
    /// The angle from the top of the picture to its bottom
    #[arg(long, value_name = "DEGREES", value_parser = between(5.0, 120.0))]
    pub fov: Option<f64>,
    /// The time of day, from 0 to 24 [default: 16]
    #[arg(long, value_parser = between(0.0, 24.0))]
    pub hour: Option<f64>,
    /// How much of the sky is covered, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = between(0.0, 1.0))]
    pub clouds: Option<f64>,
    /// shaded, color, height, slope, bands, contours, discharge, wireframe, a field's name, or a
    /// step as in height:2
    #[arg(long, value_name = "NAME")]
    pub view: Option<String>,
    /// [default: high for `render`, and for the window what suits the renderer]
    #[arg(long, ignore_case = true, value_parser = word(&[("low", Quality::Low), ("medium", Quality::Medium), ("high", Quality::High)]))]
    pub quality: Option<Quality>,
    /// What works out the terrain [default: gpu, or with a software renderer cpu]
    #[arg(long, ignore_case = true, value_parser = word(&[("gpu", Source::Gpu), ("cpu", Source::Cpu)]))]
    pub source: Option<Source>,
}

#[cfg(feature = "viewer")]
#[derive(Args)]
pub struct Render {
    /// A file, or a preset's name
    pub recipe: PathBuf,
    /// A .png, .jpg or .gif file
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The size in pixels
    #[arg(long, default_value = "1280x720", value_name = "WxH", value_parser = size)]
    pub resolution: [u32; 2],
    /// Turn once around in this many frames: one GIF, or numbered files
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=3600))]
    pub turntable: Option<u32>,
    #[command(flatten)]
    pub look: Look,
}

#[derive(Args, Default)]
pub struct Export {
    /// A file, or a preset's name
    pub recipe: PathBuf,
    /// One file to write. Its ending picks the format
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The folder to write into [default: this one]
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    /// Write all that an engine needs, and the numbers for its import dialog
    #[arg(long = "for", value_name = "ENGINE", conflicts_with_all = ["output", "layer", "frames"], ignore_case = true)]
    #[arg(value_parser = word(&[("unreal", Engine::Unreal), ("unity", Engine::Unity), ("godot", Engine::Godot), ("blender", Engine::Blender)]))]
    pub engine: Option<Engine>,
    /// With --for, the fields to write as masks, such as flow,wear
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "engine")]
    pub masks: Vec<String>,
    /// height, color, hillshade, shaded, normal, slope, band, weights, splat, ground_weights,
    /// ground_splat, terrarium, water, discharge, or a field's name
    #[arg(long, value_name = "NAME", requires = "output")]
    pub layer: Option<String>,
    /// Samples across and down. Alone, it keeps the map's east-west extent
    #[arg(long, value_name = "N|WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Metres between samples
    #[arg(long, allow_hyphen_values = true, value_name = "M", value_parser = between(1e-3, 1e10))]
    pub spacing: Option<f64>,
    /// The first sample, in the north-west corner [default: the map is centred]
    #[arg(long, allow_hyphen_values = true, value_name = "X,Z", value_parser = pair)]
    pub origin: Option<[f64; 2]>,
    /// The values that become 0 and 65535 [default: the recipe's bounds]
    #[arg(long, allow_hyphen_values = true, value_name = "LO,HI", value_parser = pair)]
    pub range: Option<[f64; 2]>,
    /// Write STEM_x0_y0.EXT and so on, N samples a side. Finished tiles are skipped
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(2..=1_000_000))]
    pub tile: Option<u32>,
    /// Write only the Kth of N shares of the tiles, counting from 1
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<[f64; 2]>,
    /// Let a mesh differ from any sample by this much, for far fewer triangles
    #[arg(long, allow_hyphen_values = true, value_name = "M", value_parser = between(0.0, 1e9))]
    pub max_error: Option<f64>,
    /// How a GLB holds the scatter [default: instanced, or with --for merged]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = word(&[("instanced", Trees::Instanced), ("nodes", Trees::Nodes), ("merged", Trees::Merged), ("omitted", Trees::Omitted)]))]
    pub trees: Option<Trees>,
    /// An STL's thickness under its lowest point
    #[arg(long, value_name = "M", value_parser = between(1e-3, 1e10))]
    pub base: Option<f64>,
    /// Multiply the slopes of a normal map or a hillshade, or the heights of an STL
    #[arg(long, value_parser = between(0.0, 1e6))]
    pub strength: Option<f64>,
    /// Which way a normal map's green points [default: opengl]
    #[arg(long, ignore_case = true, value_parser = word(&[("opengl", Convention::OpenGl), ("directx", Convention::DirectX)]))]
    pub convention: Option<Convention>,
    /// Metres between the contours of a shaded map, or 0 for none
    #[arg(long, value_name = "M", value_parser = between(0.0, 1e10))]
    pub contours: Option<f64>,
    /// Write one loop of the animation: one GIF, or numbered files
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    pub frames: Option<u32>,
    /// Write GeoJSON in longitude and latitude, as web maps need, not in the import's coordinates
    #[arg(long, conflicts_with = "engine")]
    pub lon_lat: bool,
    /// Evaluate the recipe's shader, which is close to the CPU but not equal to it
    #[arg(long)]
    pub gpu: bool,
}

#[derive(Args)]
pub struct Shader {
    /// A file, or a preset's name
    pub recipe: PathBuf,
    /// height, color or a field's name [default: height, or for a texture color]
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// The function's name
    #[arg(long, default_value = "landform")]
    pub name: String,
    /// The place that the function's argument is measured from [default: the map's middle]
    #[arg(long, allow_hyphen_values = true, value_name = "X,Z", value_parser = pair)]
    pub anchor: Option<[f64; 2]>,
    /// Write the rasters and the map's bakes, which it then reads, to this file
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Print a whole fragment shader for this version of GLSL
    #[arg(long, value_name = "VERSION", ignore_case = true, value_parser = word(&[("330", "330 core"), ("es300", "300 es")]))]
    pub glsl: Option<&'static str>,
}
