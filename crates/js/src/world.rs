//! Making worlds, and reading them.

use crate::convert::{Failure, Result, list, object, read, typed};
use crate::handles::World;
use js_sys::{Array, Object, Uint8Array};
use landform::{Grid, Loader};
use landform_flat::{ALWAYS, sampling, water};
use wasm_bindgen::prelude::*;

/// The most samples of one grid: a quarter of what WebAssembly can address.
const MAX_SAMPLES: usize = 1 << 28;

/// The names of the presets.
#[wasm_bindgen]
pub fn presets() -> Result<Vec<String>> {
    Ok(landform_flat::world::presets()?)
}

fn fill_grids(
    world: &World,
    channels: &[&str],
    origin: &JsValue,
    spacing: f64,
    size: &JsValue,
) -> Result<Vec<f32>> {
    let grid = Grid::new(read(origin, "origin")?, spacing, read(size, "size")?)?;
    let mut values = zeros(grid.count(), channels)?;
    sampling::fill_grids(&world.0, channels, &grid, &mut values, ALWAYS)?;
    Ok(values)
}

fn fill_samples(world: &World, channels: &[&str], places: &[f64]) -> Result<Vec<f32>> {
    let (points, []) = places.as_chunks() else {
        return Err(Failure::argument("`places` must have a z for each x"));
    };
    let mut values = zeros(points.len(), channels)?;
    sampling::fill_samples(&world.0, channels, points, &mut values, ALWAYS)?;
    Ok(values)
}

fn zeros(count: usize, channels: &[&str]) -> Result<Vec<f32>> {
    match count.saturating_mul(channels.len()) {
        total @ ..=MAX_SAMPLES => Ok(vec![0.0; total]),
        _ => {
            Err(Failure::argument("a call gives at most 16384² values here; ask for them in parts"))
        }
    }
}

/// An array for each channel, from a function that fills one channel after the other.
fn each_channel(
    channels: &JsValue,
    fill: impl FnOnce(&[&str]) -> Result<Vec<f32>>,
) -> Result<JsValue> {
    let channels: Vec<String> = read(channels, "channels")?;
    let values = fill(&channels.iter().map(String::as_str).collect::<Vec<_>>())?;
    let count = values.len() / channels.len();
    Ok(list((0..channels.len()).map(|index| typed(&values[index * count..][..count]))))
}

#[wasm_bindgen]
impl World {
    /// The world of a recipe's text, and of the files that it names.
    #[wasm_bindgen(js_name = fromRon)]
    pub fn from_ron(
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Record<string, Uint8Array>")] files: Option<
            Object,
        >,
    ) -> Result<Self> {
        let mut loader = Loader::new();
        for entry in files.iter().flat_map(Object::entries) {
            let entry = Array::from(&entry);
            let name = entry.get(0).as_string().unwrap_or_default();
            let bytes = entry.get(1).dyn_into::<Uint8Array>();
            let bytes = bytes.map_err(|_| {
                Failure::argument(&format!("the file {name:?} must be a Uint8Array"))
            })?;
            loader = loader.bytes(&name, bytes.to_vec());
        }
        Ok(Self(loader.ron(text)?))
    }

    /// The world of one of the `presets()`.
    pub fn preset(name: &str) -> Result<Self> {
        Ok(Self(landform::World::preset(name)?))
    }

    /// The same recipe with another seed: a whole number, or a word.
    #[wasm_bindgen(js_name = withSeed)]
    pub fn with_seed(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number | bigint | string")] seed: &JsValue,
    ) -> Result<Self> {
        let seed = match seed.as_string() {
            Some(word) => landform::schema::parse_seed(&word),
            None => u64::try_from(seed.clone()).or_else(|_| read(seed, "seed"))?,
        };
        Ok(Self(self.0.with_seed(seed)))
    }

    /// The heights of a grid, row by row from its north-west corner.
    pub fn heights(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] origin: &JsValue,
        spacing: f64,
        #[wasm_bindgen(unchecked_param_type = "Size")] size: &JsValue,
    ) -> Result<Vec<f32>> {
        self.grid("height", origin, spacing, size)
    }

    /// As `heights`, for any channel: one of the `fields`; "band", "red", "green", "blue", "alpha",
    /// "rise_east" or "rise_south"; or "weight:" and the name of a band.
    pub fn grid(
        &self,
        channel: &str,
        #[wasm_bindgen(unchecked_param_type = "Point")] origin: &JsValue,
        spacing: f64,
        #[wasm_bindgen(unchecked_param_type = "Size")] size: &JsValue,
    ) -> Result<Vec<f32>> {
        fill_grids(self, &[channel], origin, spacing, size)
    }

    /// As `grid`, for several channels. What they have in common is computed once.
    #[wasm_bindgen(unchecked_return_type = "Float32Array[]")]
    pub fn grids(
        &self,
        #[wasm_bindgen(unchecked_param_type = "readonly string[]")] channels: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] origin: &JsValue,
        spacing: f64,
        #[wasm_bindgen(unchecked_param_type = "Size")] size: &JsValue,
    ) -> Result<JsValue> {
        each_channel(channels, |channels| fill_grids(self, channels, origin, spacing, size))
    }

    /// A channel at each of some places, given as x, z, x, z and so on.
    pub fn points(
        &self,
        channel: &str,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number>")] places: &[f64],
    ) -> Result<Vec<f32>> {
        fill_samples(self, &[channel], places)
    }

    /// As `points`, for several channels.
    #[wasm_bindgen(unchecked_return_type = "Float32Array[]")]
    pub fn samples(
        &self,
        #[wasm_bindgen(unchecked_param_type = "readonly string[]")] channels: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number>")] places: &[f64],
    ) -> Result<JsValue> {
        each_channel(channels, |channels| fill_samples(self, channels, places))
    }

    /// The pieces of the rivers that lie within an area.
    #[wasm_bindgen(unchecked_return_type = "River[]")]
    pub fn rivers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        let river = |river: &water::River| {
            let point = |index: usize| {
                object([
                    ("position", list(river.points[index])),
                    ("width", river.widths[index].into()),
                    ("discharge", river.discharges[index].into()),
                    ("depth", river.depths[index].into()),
                    ("speed", river.speeds[index].into()),
                ])
            };
            object([
                ("id", river.id.into()),
                ("points", list((0..river.points.len()).map(point))),
                ("mouth", river.mouth.word().into()),
            ])
        };
        let rivers = water::rivers(&self.0, read(from, "from")?, read(to, "to")?, ALWAYS)?;
        Ok(list(rivers.iter().map(river)))
    }
}
