//! One file to write.

use crate::format::Format;
use crate::layer::Layer;
use landform::recipe::Export;
use landform::{Channel, Grid, World};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub path: PathBuf,
    pub format: Format,
    pub layer: Layer,
    pub grid: Grid,
    /// Its column and row among the tiles.
    pub tile: Option<[usize; 2]>,
    /// The moment of each frame that it holds.
    pub times: Vec<f64>,
    /// The values of the lowest and the highest code.
    pub range: Option<[f64; 2]>,
    /// For Unity, whose first row is the southern one.
    pub south_first: bool,
    /// A note's text, or the name of a Tiled map's tileset.
    pub text: String,
    pub export: Arc<Export>,
}

impl Output {
    /// The world that one of its frames shows.
    pub fn world(&self, world: &World, time: f64) -> landform::Result<World> {
        let world =
            if time == world.recipe().time { world.clone() } else { world.at_time(time)? };
        self.export.coarse.map_or(Ok(world.clone()), |cell| world.coarse(cell))
    }

    /// The channels that it reads. Its writer finds them in this order.
    pub fn channels(&self, world: &World) -> Vec<Channel> {
        let colored = |rest: &[Channel]| [&[Channel::Height][..], &Channel::COLOR, rest].concat();
        match (&self.layer, self.format) {
            (Layer::Value(channel), _) => vec![channel.clone()],
            (Layer::Color, _) => Channel::COLOR.to_vec(),
            (Layer::Shaded, _) | (_, Format::Glb) => {
                colored(&[Channel::WaterLevel, Channel::WaterDepth])
            }
            (_, Format::Obj) => colored(&[]),
            (Layer::Band, _) | (_, Format::Tmx) => vec![Channel::Band],
            (Layer::Weight(_) | Layer::Splat(_), _) => {
                (0..world.bands().len()).map(Channel::Weight).collect()
            }
            _ => vec![Channel::Height],
        }
    }

    /// Whether it reads the heights around each sample.
    pub fn needs_border(&self) -> bool {
        matches!(self.layer, Layer::Hillshade | Layer::Shaded | Layer::Normal)
            || matches!(self.format, Format::Glb | Format::Obj)
    }

    /// Roughly the least room that it takes on the disk.
    pub fn bytes(&self) -> f64 {
        let each = match self.format {
            Format::Png => 0.1,
            Format::Gif => 0.02,
            Format::R16 | Format::Tmx => 2.0,
            Format::Tiff | Format::Npy if !matches!(self.layer, Layer::Value(_)) => 1.0,
            Format::R32 | Format::Tiff | Format::Npy | Format::Asc => 4.0,
            Format::Exr => 12.0,
            Format::Glb if self.export.max_error.is_none() => 44.0,
            Format::Obj | Format::Stl if self.export.max_error.is_none() => 100.0,
            _ => 0.0,
        };
        each * self.samples()
    }

    /// How many samples are evaluated for it.
    pub fn samples(&self) -> f64 {
        let [width, height] = self.grid.size();
        width as f64 * height as f64 * self.times.len() as f64
    }

    pub fn sidecar_path(&self) -> Option<PathBuf> {
        let has_one = !matches!(self.format, Format::Note | Format::Tileset);
        has_one.then(|| self.path.with_added_extension("json"))
    }
}
