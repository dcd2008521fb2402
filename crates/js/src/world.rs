//! Making worlds, and reading them.

use crate::convert::{Failure, Result, instances, list, object, read};
use crate::edits::Edits;
use js_sys::{Array, Object, Uint8Array};
use landform::{Grid, Loader};
use wasm_bindgen::prelude::*;

/// The most samples of one grid: a quarter of what WebAssembly can address.
const MAX_SAMPLES: usize = 1 << 28;

/// The names of the presets.
#[wasm_bindgen]
pub fn presets() -> Vec<String> {
    landform::World::PRESETS.iter().map(|&(name, _)| name.into()).collect()
}

/// A recipe that is ready to be sampled. It never changes.
#[wasm_bindgen]
pub struct World(pub(crate) landform::World);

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

    /// A quick approximation for far views, whose simulations stop at cells of about this size.
    pub fn coarse(&self, cell: f64) -> Result<Self> {
        Ok(Self(self.0.coarse(cell)?))
    }

    /// The world with these edits in place of any that it had. The two share what was simulated.
    #[wasm_bindgen(js_name = withEdits)]
    pub fn with_edits(&self, edits: &Edits) -> Result<Self> {
        Ok(Self(self.0.with_edits(&edits.0)?))
    }

    /// A hash of everything that determines the world. It is the same on every platform.
    #[wasm_bindgen(getter)]
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    /// A lower and an upper bound on the world's heights.
    #[wasm_bindgen(getter, unchecked_return_type = "[number, number]")]
    pub fn bounds(&self) -> JsValue {
        list(self.0.bounds())
    }

    /// The middle of the recipe's `map`.
    #[wasm_bindgen(getter, unchecked_return_type = "Point")]
    pub fn center(&self) -> JsValue {
        list(self.0.recipe().map.center)
    }

    /// The width of the recipe's `map`.
    #[wasm_bindgen(getter)]
    pub fn extent(&self) -> f64 {
        self.0.recipe().map.extent
    }

    /// The names of the world's bands, in the order of their indices.
    #[wasm_bindgen(getter)]
    pub fn bands(&self) -> Vec<String> {
        self.0.bands().iter().map(|band| band.name.clone()).collect()
    }

    /// The names of the world's kinds of scatter, in the order of their indices.
    #[wasm_bindgen(getter)]
    pub fn kinds(&self) -> Vec<String> {
        self.0.scatter_kinds().iter().map(|kind| kind.name.clone()).collect()
    }

    /// The names of the world's fields.
    #[wasm_bindgen(getter)]
    pub fn fields(&self) -> Vec<String> {
        self.0.fields().map(Into::into).collect()
    }

    /// Warnings about parts of the recipe that are allowed but probably not meant.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// The height at a place. It is NaN more than 1e10 m from the origin.
    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, x: f64, z: f64) -> f32 {
        self.0.height_at(x, z)
    }

    /// The ground's unit normal at a place.
    #[wasm_bindgen(js_name = normalAt, unchecked_return_type = "Vector")]
    pub fn normal_at(&self, x: f64, z: f64) -> JsValue {
        list(self.0.normal_at(x, z))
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
        let grid = Grid::new(read(origin, "origin")?, spacing, read(size, "size")?)?;
        if grid.count() > MAX_SAMPLES {
            return Err(Failure::argument(
                "a grid has at most 16384² samples here; ask for it in parts",
            ));
        }
        let mut values = vec![0.0; grid.count()];
        self.0.sampler(&[self.0.channel(channel)?])?.fill(&grid, &mut [&mut values])?;
        Ok(values)
    }

    /// A channel at each of some places, given as x, z, x, z and so on.
    pub fn points(
        &self,
        channel: &str,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number>")] places: &[f64],
    ) -> Result<Vec<f32>> {
        let (points, []) = places.as_chunks() else {
            return Err(Failure::argument("`places` must have a z for each x"));
        };
        let mut values = vec![0.0; points.len()];
        self.0.sampler(&[self.0.channel(channel)?])?.fill_points(points, &mut [&mut values])?;
        Ok(values)
    }

    /// Where a ray first meets the ground. Water does not stop it.
    #[wasm_bindgen(unchecked_return_type = "Hit | undefined")]
    pub fn raycast(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector")] origin: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] direction: &JsValue,
        #[wasm_bindgen(js_name = maxDistance)] max_distance: Option<f64>,
    ) -> Result<JsValue> {
        let reach = max_distance.unwrap_or(f64::INFINITY);
        let hit = self.0.raycast(read(origin, "origin")?, read(direction, "direction")?, reach)?;
        Ok(hit
            .map(|hit| {
                object([
                    ("distance", hit.distance.into()),
                    ("position", list(hit.position)),
                    ("normal", list(hit.normal)),
                ])
            })
            .into())
    }

    /// The instances from the north-west corner `from` up to, but not on, the south-east one.
    #[wasm_bindgen(unchecked_return_type = "Instance[]")]
    pub fn scatter(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        Ok(instances(&self.0.scatter(read(from, "from")?, read(to, "to")?)?))
    }

    /// The pieces of the rivers that lie within an area.
    #[wasm_bindgen(unchecked_return_type = "River[]")]
    pub fn rivers(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        let point = |point: &landform::RiverPoint| {
            object([
                ("position", list(point.position)),
                ("width", point.width.into()),
                ("discharge", point.discharge.into()),
                ("depth", point.depth.into()),
                ("speed", point.speed.into()),
            ])
        };
        let river = |river: &landform::River| {
            let mouth = format!("{:?}", river.mouth).to_lowercase();
            object([
                ("id", river.id.into()),
                ("points", list(river.points.iter().map(point))),
                ("mouth", mouth.into()),
            ])
        };
        Ok(list(
            self.0
                .waters_within(read(from, "from")?, read(to, "to")?, |_| true)?
                .rivers
                .iter()
                .map(river),
        ))
    }
}
