//! The JSON beside each file, which says what it holds. For a tile it also says that it is done.

use crate::layer::{Layer, PACKED};
use crate::output::Output;
use landform::schema::parse_seed;
use landform::{Channel, World};
use serde_json::{Value, json};
use std::io::{self, BufRead};
use std::path::Path;

/// Writes and recognises the sidecars of one world.
pub(crate) struct Sidecars<'a> {
    world: &'a World,
    on_gpu: bool,
    /// Stands for the recipe and the rasters that it reads.
    identity: u64,
}

impl<'a> Sidecars<'a> {
    pub fn new(world: &'a World, on_gpu: bool) -> Self {
        let mut recipe = world.recipe().clone();
        recipe.exports.clear();
        if !world.edits().is_empty() {
            return Self {
                world,
                on_gpu,
                identity: parse_seed(&format!("{:?}", (world.fingerprint(), recipe.map))),
            };
        }
        let data = world.unbaked_shader_data();
        let checksum = |part: &[f32]| {
            let mut hasher = crc32fast::Hasher::new();
            part.iter().for_each(|value| hasher.update(&value.to_le_bytes()));
            hasher.finalize()
        };
        let rasters: Vec<_> = data.parts().map(checksum).collect();
        Self { world, on_gpu, identity: parse_seed(&format!("{}{rasters:?}", recipe.to_ron())) }
    }

    fn fingerprint(&self, output: &Output) -> String {
        let mut export = (*output.export).clone();
        export.shard = None;
        export.file.clear();
        export.coarse = self.coarse(output);
        let settings =
            (self.identity, self.on_gpu, &export, &output.layer, output.tile, &output.times);
        // The tiles of a release that had no `coarse` still count as finished.
        format!("{:016x}", parse_seed(&format!("{settings:?}").replace(", coarse: None", "")))
    }

    fn coarse(&self, output: &Output) -> Option<f64> {
        output.export.coarse.or(self.world.coarse_cell())
    }

    /// `written` is where the file's bytes can be read.
    pub fn text(&self, output: &Output, clipped: u64, written: &Path) -> io::Result<String> {
        let (recipe, grid) = (self.world.recipe(), &output.grid);
        let mut record = json!({
            "generator": "landform",
            "version": recipe.version,
            "seed": recipe.seed,
            "time": output.times[0],
            "origin": grid.origin(),
            "spacing": grid.spacing(),
            "size": grid.size(),
            "extent": grid.size().map(|samples| (samples - 1) as f64 * grid.spacing()),
            "first_row": if output.south_first { "south" } else { "north" },
            "evaluated_on": if self.on_gpu { "gpu" } else { "cpu" },
        });
        if output.format.holds_values() {
            record["layer"] = json!(output.layer.name());
        }
        if let Some(range) = output.range {
            record["range"] = json!(range);
        }
        if let Some(cell) = self.coarse(output) {
            record["coarse"] = json!(cell);
        }
        if !self.world.edits().is_empty() {
            record["edits"] = json!(self.world.edits().len());
        }
        if clipped > 0 {
            record["clipped"] = json!(clipped);
        }
        let (first, count) = match output.layer {
            Layer::Band | Layer::Value(Channel::Band) => (0, usize::MAX),
            Layer::Weight(band) | Layer::Value(Channel::Weight(band)) => (band, 1),
            Layer::Splat(first) => (first, PACKED),
            _ => (0, 0),
        };
        if count > 0 {
            record["bands"] =
                self.world.bands().iter().skip(first).take(count).map(|band| &*band.name).collect();
        }
        if let Some(tile) = output.tile {
            record["tile"] = json!(tile);
            record["fingerprint"] = json!(self.fingerprint(output));
            record["crc32"] = json!(checksum(written)?);
        }
        Ok(format!("{record:#}\n"))
    }

    /// Whether this tile stands there already, whole, from the same recipe and settings.
    pub fn is_done(&self, output: &Output) -> bool {
        let compare = || {
            let text = std::fs::read(output.tile.and(output.sidecar_path())?).ok()?;
            let record: Value = serde_json::from_slice(&text).ok()?;
            Some(
                record["fingerprint"] == self.fingerprint(output)
                    && record["crc32"] == checksum(&output.path).ok()?,
            )
        };
        compare() == Some(true)
    }
}

fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = io::BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(hasher.finalize());
        }
        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
}
