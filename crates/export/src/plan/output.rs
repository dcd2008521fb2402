//! One file to write.

use super::format::Format;
use super::grids::Tiling;
use super::layer::{BANDS_PER_SPLAT, Layer};
use landform::recipe::Export;
use landform::{Channel, Grid, World};
use std::path::PathBuf;
use std::sync::Arc;

/// One planned file: where it goes, what it shows and how it is encoded.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub path: PathBuf,
    pub format: Format,
    pub layer: Layer,
    pub grid: Grid,
    /// The file's column and row among its export's tiles.
    pub tile: Option<[usize; 2]>,
    pub tiling: Tiling,
    /// The time of each frame in the file.
    pub times: Vec<f64>,
    /// The values of the lowest and the highest code.
    pub range: Option<[f64; 2]>,
    /// Whether the first row is the southern one, as Unity wants it.
    pub south_first: bool,
    /// The lowest height of all the tiles of an STL.
    pub min_height: Option<f32>,
    /// The places, as (x, z), that a shaded map marks because a road is stuck there.
    pub blockages: Vec<[f64; 2]>,
    /// Whether a list of instances stands on the samples of `grid`, and not on the exact ground.
    pub stands_on_grid: bool,
    /// A text file's text, or the name of a Tiled map's tileset.
    pub text: String,
    /// Warnings about this file, for the report.
    pub warnings: Vec<String>,
    pub export: Arc<Export>,
}

/// Where [`Output::inputs`] puts each channel for a shaded map or a mesh.
pub(crate) mod slot {
    pub const HEIGHT: usize = 0;
    /// The first of red, green, blue and alpha.
    pub const COLOR: usize = 1;
    pub const WATER_LEVEL: usize = 5;
    pub const WATER_DEPTH: usize = 6;
}

/// The channels that an output's encoder reads, in order.
pub(crate) enum Inputs {
    Channels(Vec<Channel>),
    /// Some bands' shares of 255. They are counted among all bands, or among those of the ground.
    Shares {
        of_ground: bool,
        bands: std::ops::Range<usize>,
    },
}

impl Output {
    /// An output with no layer and no tiles.
    pub fn new(
        path: PathBuf,
        format: Format,
        grid: Grid,
        export: Arc<Export>,
        world: &World,
    ) -> Self {
        Self {
            path,
            format,
            layer: Layer::Whole,
            grid,
            tile: None,
            tiling: Tiling::Overlapping,
            times: vec![export.time.unwrap_or(world.recipe().time)],
            range: None,
            south_first: false,
            min_height: None,
            blockages: Vec::new(),
            stands_on_grid: false,
            text: String::new(),
            warnings: Vec::new(),
            export,
        }
    }

    /// The world that the frame at `time` shows.
    pub fn world(&self, world: &World, time: f64) -> landform::Result<World> {
        let world =
            if time == world.recipe().time { world.clone() } else { world.at_time(time)? };
        self.export.coarse.map_or(Ok(world.clone()), |cell| world.coarse(cell))
    }

    pub fn inputs(&self, world: &World) -> Inputs {
        let colored = |rest: &[Channel]| [&[Channel::Height][..], &Channel::COLOR, rest].concat();
        let shares = |of_ground: bool, first: usize, max: usize| {
            let count = if of_ground { world.ground_bands().len() } else { world.bands().len() };
            Inputs::Shares { of_ground, bands: first..count.min(first.saturating_add(max)) }
        };
        let with_water = [Channel::WaterLevel, Channel::WaterDepth];
        Inputs::Channels(match &self.layer {
            &Layer::Weight(band) => return shares(false, band, 1),
            &Layer::Splat(first) => return shares(false, first, BANDS_PER_SPLAT),
            &Layer::GroundWeight(band) => return shares(true, band, 1),
            &Layer::GroundSplat(first) => return shares(true, first, BANDS_PER_SPLAT),
            Layer::Control => return shares(true, 0, usize::MAX),
            Layer::Value(channel) => vec![channel.clone()],
            Layer::Color | Layer::Tint => Channel::COLOR.to_vec(),
            Layer::Shaded | Layer::Atlas => colored(&with_water),
            Layer::Band => vec![Channel::Band],
            Layer::Hillshade | Layer::Normal | Layer::Terrarium => vec![Channel::Height],
            Layer::Whole => match self.format {
                Format::Glb => colored(&with_water),
                Format::Obj => colored(&[]),
                Format::Stl => vec![Channel::Height],
                Format::Tmx => vec![Channel::Band],
                Format::Png
                | Format::Gif
                | Format::R16
                | Format::R32
                | Format::Exr
                | Format::Tiff
                | Format::Npy
                | Format::Asc => unreachable!("a raster always has a layer"),
                Format::Csv
                | Format::Json
                | Format::GeoJson
                | Format::Splines
                | Format::Tileset
                | Format::Note
                | Format::Text => vec![],
            },
        })
    }

    /// Whether the file is for people to look at, and not data for a program.
    pub fn is_shaded_map(&self) -> bool {
        matches!(self.layer, Layer::Hillshade | Layer::Shaded | Layer::Atlas)
    }

    /// Whether the encoder reads the heights around each sample.
    pub fn needs_border(&self) -> bool {
        self.is_shaded_map()
            || self.layer == Layer::Normal
            || matches!(self.format, Format::Glb | Format::Obj)
    }

    /// A rough lower bound on the bytes that the file takes on the disk.
    pub fn bytes(&self) -> f64 {
        let each = match self.format {
            Format::Png => 0.1,
            Format::Gif => 0.02,
            Format::R16 | Format::Tmx => 2.0,
            Format::Tiff | Format::Npy if !matches!(self.layer, Layer::Value(_)) => 1.0,
            Format::R32 | Format::Tiff | Format::Npy | Format::Asc => 4.0,
            Format::Exr => 12.0,
            // A GLB's data waits in a temporary file until its header is known.
            Format::Glb if self.export.max_error.is_none() => 2.0 * 44.0,
            Format::Obj | Format::Stl if self.export.max_error.is_none() => 100.0,
            // The size of an adaptive mesh or a list is not known beforehand.
            Format::Glb | Format::Obj | Format::Stl => 0.0,
            Format::Csv | Format::Json | Format::GeoJson | Format::Splines => 0.0,
            Format::Tileset | Format::Note | Format::Text => 0.0,
        };
        each * self.samples()
    }

    /// The samples that are evaluated for the file, over all frames.
    pub fn samples(&self) -> f64 {
        let [width, height] = self.grid.size();
        width as f64 * height as f64 * self.times.len() as f64
    }

    /// The paths of the file and of its sidecar.
    pub fn paths(&self) -> [PathBuf; 2] {
        [self.path.clone(), self.sidecar_path()]
    }

    pub fn sidecar_path(&self) -> PathBuf {
        self.path.with_added_extension("json")
    }
}
