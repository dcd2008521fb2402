//! A recipe, ready to be sampled.

mod channel;
mod cost;
mod edits;
mod files;
mod imports;
mod loader;
mod minimap;
mod path;
mod presets;
mod ray;
mod roads;
mod shader;
mod site;
mod tiles;
mod water;

pub use channel::Channel;
pub use cost::Cost;
pub use loader::Loader;
pub use path::Walker;
pub use ray::Hit;
pub(crate) use ray::Ray;
pub use shader::{Shader, ShaderData};
pub use site::Site;

use crate::base::{
    Color, Error, Grid, Problem, Remark, Result, Threads, metres, require, suggestion, ticks,
};
use crate::build::BuiltIn;
use crate::compile::{Compiled, Options, compile, cropping, if_stated, loop_breaks};
use crate::edits::Edits;
use crate::program::{Output, Sampler};
use crate::recipe::{Band, Material, Recipe, RecipeText};
use crate::tiles::{Store, Tiles};
use landform_noise::engine::Isa;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// An endless terrain, in which every value depends only on the recipe and the position.
///
/// x points east, z south and y up, in metres, with the sea at 0. A clone is cheap, and any number
/// of threads can share one.
#[derive(Clone)]
pub struct World(Arc<Inner>);

/// All that a world is made from besides its recipe. Its variants share that.
#[derive(Clone)]
struct Setting {
    source: Arc<RecipeText>,
    loader: Loader,
    /// For a preview, the only tiles that it ever has.
    preview: Option<Arc<Store>>,
    coarse: Option<f64>,
    edits: Edits,
    isa: Isa,
}

impl Setting {
    fn compile(
        &self,
        recipe: &Recipe,
        bands: &[Band],
        all_fields: bool,
    ) -> std::result::Result<Compiled, Vec<Remark>> {
        let mut assets = self.loader.assets.clone();
        assets.store = self.preview.clone().unwrap_or(assets.store);
        compile(
            recipe,
            bands,
            &assets,
            Options { edits: &self.edits, coarse: self.coarse, all_fields },
        )
    }
}

struct Inner {
    recipe: Recipe,
    setting: Setting,
    bands: Vec<Band>,
    compiled: Compiled,
    /// The same with the costly fields that that lacks.
    with_all_fields: OnceLock<std::result::Result<Compiled, Vec<Remark>>>,
    heights: Sampler,
    /// The other samplers are made when they are first needed.
    rises: OnceLock<Sampler>,
    slopes: OnceLock<Sampler>,
    band_indices: OnceLock<Sampler>,
    colors: OnceLock<Sampler>,
    waters: OnceLock<Sampler>,
    fields: BTreeMap<String, OnceLock<Sampler>>,
    chances: Vec<OnceLock<Sampler>>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("name", &self.0.setting.source.file)
            .field("seed", &self.recipe().seed)
            .finish_non_exhaustive()
    }
}

impl World {
    /// The world of a recipe's text.
    ///
    /// # Errors
    /// With every mistake that was found, each with its line and column.
    pub fn from_ron(text: &str) -> Result<Self> {
        Loader::new().ron(text)
    }

    /// The world of a recipe file, in any common encoding.
    ///
    /// # Errors
    /// If the file cannot be read, or has mistakes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().file(path)
    }

    /// The world of a recipe that was built in Rust.
    ///
    /// # Errors
    /// With every mistake that was found, shown in the text of [`Recipe::to_ron`].
    pub fn new(recipe: &Recipe) -> Result<Self> {
        Loader::new().recipe(recipe)
    }

    fn build(recipe: Recipe, setting: Setting) -> Result<Self> {
        let bands =
            if recipe.bands.is_empty() { Band::defaults(&recipe) } else { recipe.bands.clone() };
        let compiled = setting
            .compile(&recipe, &bands, false)
            .map_err(|mistakes| Error::Recipe(setting.source.problems(mistakes)))?;
        let names =
            recipe.fields.keys().map(String::as_str).chain(BuiltIn::ALL.map(|(name, _)| name));
        let threads = setting.loader.assets.threads.clone();
        Ok(Self(Arc::new(Inner {
            heights: Sampler::new(&compiled.program, &[compiled.height], setting.isa, threads),
            with_all_fields: OnceLock::new(),
            rises: OnceLock::new(),
            slopes: OnceLock::new(),
            band_indices: OnceLock::new(),
            colors: OnceLock::new(),
            waters: OnceLock::new(),
            fields: names.map(|name| (name.to_owned(), OnceLock::new())).collect(),
            chances: recipe.scatter.iter().map(|_| OnceLock::new()).collect(),
            recipe,
            setting,
            bands,
            compiled,
        })))
    }

    /// This world, with a change that no check depends on.
    fn variant(&self, change: impl FnOnce(&mut Recipe, &mut Setting)) -> Self {
        let mut recipe = self.recipe().clone();
        let mut setting = self.0.setting.clone();
        change(&mut recipe, &mut setting);
        Self::build(recipe, setting).expect("no check depends on the seed, the time or the tiles")
    }

    /// The same recipe with another seed. Nothing is parsed again.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        self.variant(|recipe, _| recipe.seed = seed)
    }

    /// The same world at another moment of its animation, in seconds.
    ///
    /// # Errors
    /// If the time is not finite, or beyond 10¹² s.
    pub fn at_time(&self, time: f64) -> Result<Self> {
        require!(time.abs() <= 1e12, "the time must be from -1e12 to 1e12 s, not {time}");
        Ok(self.variant(|recipe, _| recipe.time = time))
    }

    /// The same land with its simulations stopped at cells of about `cell` metres, for far views and
    /// maps of whole continents. It has the same large rivers, takes a quarter of the time for each
    /// doubling of the cell, and is as deterministic as any world. The two share their tiles.
    ///
    /// This changes nothing at or below the finest of [`Self::coarse_cells`], or if there are none.
    ///
    /// # Errors
    /// If `cell` is not a length.
    pub fn coarse(&self, cell: f64) -> Result<Self> {
        require!(
            cell > 0.0 && cell <= Grid::REACH,
            "a coarse cell must be above 0 and at most 1e10 m, not {cell}"
        );
        Ok(self.variant(|_, setting| setting.coarse = Some(cell)))
    }

    /// What it was given by [`Self::coarse`].
    pub fn coarse_cell(&self) -> Option<f64> {
        self.0.setting.coarse
    }

    /// The metres between the nodes of each level of its erosion, the finest first. There are none
    /// without `Erode`, or with version 1. For `landform-export`.
    #[doc(hidden)]
    pub fn erosion_cells(&self) -> Vec<f64> {
        let erosion = self.0.compiled.erosion.as_ref().and_then(|erosion| erosion.supply());
        erosion.map_or(vec![], |supply| {
            Tiles::behind(supply).simulation.cells().into_iter().rev().collect()
        })
    }

    /// The cells at which [`Self::coarse`] can stop what it simulates: the finest that it has, and then
    /// each double of that. There are none if nothing in it has a coarse form.
    pub fn coarse_cells(&self) -> Vec<f64> {
        let cells: Vec<_> =
            self.tiles().iter().flat_map(|tiles| tiles.simulation.cells()).collect();
        let coarsest = cells.iter().copied().fold(0.0, libm::fmax);
        let finest = cells.into_iter().reduce(libm::fmin);
        std::iter::successors(finest, |cell| (*cell < 0.99 * coarsest).then_some(2.0 * cell))
            .collect()
    }

    /// This world on each instruction set of this CPU, with its name, for tests.
    #[doc(hidden)]
    pub fn on_each_instruction_set(&self) -> Vec<(&'static str, Self)> {
        Isa::all()
            .into_iter()
            .map(|isa| (isa.name(), self.variant(|_, setting| setting.isa = isa)))
            .collect()
    }

    /// What it was made from.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.0.setting.source.text
    }

    /// A loader for changed versions of the recipe, which keeps the rasters and tiles that they
    /// have in common with this one.
    pub fn loader(&self) -> Loader {
        self.0.setting.loader.clone()
    }

    /// The files that it was made from: the recipe's, and those of its `Heightmap` steps.
    pub fn files(&self) -> Vec<&Path> {
        self.0.setting.loader.files().collect()
    }

    /// The first line of the comment that opens the recipe's text.
    pub fn title(&self) -> Option<&str> {
        self.0.setting.source.title.as_deref()
    }

    /// What is allowed but unlikely to be meant, such as a band that cannot match.
    pub fn warnings(&self) -> Vec<Problem> {
        let source = &self.0.setting.source;
        let stated = if_stated(self.recipe()).into_iter().filter(|(path, _)| source.states(path));
        let cropped = cropping(self.recipe(), &self.0.setting.loader.assets)
            .filter(|_| !source.states("/map"));
        source.warnings(
            self.0.compiled.warnings.iter().cloned().chain(stated).chain(cropped).collect(),
        )
    }

    /// Your own message about a part of the recipe, such as `/exports/0/file`, shown with its line.
    pub fn problem(&self, path: &str, message: &str) -> Problem {
        self.0.setting.source.problems(vec![(path.to_owned(), message.to_owned())]).remove(0)
    }

    /// What keeps the animation from looping seamlessly.
    pub fn loop_warnings(&self) -> Vec<Problem> {
        self.0.setting.source.problems(loop_breaks(self.recipe()))
    }

    /// The least and the greatest height that the recipe and the edits allow, for any seed. Real
    /// heights seldom come near both.
    pub fn bounds(&self) -> [f32; 2] {
        self.0.compiled.height.bounds
    }

    /// The recipe's bands, or water and land if it has none.
    pub fn bands(&self) -> &[Band] {
        &self.0.bands
    }

    /// The indices of the bands that show ground, not [water](Band::water).
    pub fn ground_bands(&self) -> Vec<usize> {
        Band::ground(self.bands(), self.recipe())
    }

    /// What each band is made of: what it states, or else what its name or its colour suggests. For
    /// a band of water it is the bed.
    pub fn materials(&self) -> Vec<Material> {
        Material::of_bands(self.bands(), self.recipe())
    }

    /// The name of every field, the built-in ones included.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.fields.keys().map(String::as_str)
    }

    /// The channel of a name: a [field](Self::fields) such as `height`, `slope` or `water_level`; one
    /// of `band`, `red`, `green`, `blue`, `alpha`, `rise_east` and `rise_south`; or `weight:` and a band.
    ///
    /// # Errors
    /// If there is none, with the nearest name.
    pub fn channel(&self, name: &str) -> Result<Channel> {
        Channel::named(self, name)
    }

    /// The height at (x, z). It is NaN if the position is not finite or is beyond [`Grid::REACH`],
    /// as are the slope, the normal and a field.
    #[inline]
    pub fn height_at(&self, x: f64, z: f64) -> f32 {
        read::<1>(&self.0.heights, x, z)[0]
    }

    /// The slope in degrees, measured over the recipe's `slope_step`.
    pub fn slope_at(&self, x: f64, z: f64) -> f32 {
        read::<1>(self.cached(&self.0.slopes, &[self.0.compiled.slope]), x, z)[0]
    }

    /// The slope in degrees over any distance, from the heights half of that to each side. It is NaN
    /// unless the distance is at least a millimetre.
    pub fn slope_over(&self, x: f64, z: f64, distance: f64) -> f32 {
        let half = if distance >= 1e-3 { metres(ticks(distance / 2.0)) } else { f64::NAN };
        let [east, south] = [[half, 0.0], [0.0, half]].map(|[east, south]| {
            f64::from(self.height_at(x + east, z + south) - self.height_at(x - east, z - south))
        });
        libm::atan2((east * east + south * south).sqrt(), 2.0 * half).to_degrees() as f32
    }

    /// The unit normal as (x, y, z), measured over the recipe's `slope_step`.
    pub fn normal_at(&self, x: f64, z: f64) -> [f32; 3] {
        normal(read(self.cached(&self.0.rises, &self.0.compiled.gradient), x, z))
    }

    /// The heaviest band, or `None` outside the world.
    pub fn band_at(&self, x: f64, z: f64) -> Option<&Band> {
        let [index] = read(self.cached(&self.0.band_indices, &[self.0.compiled.ground.band]), x, z);
        index.is_finite().then(|| &self.bands()[index as usize])
    }

    /// The colour, or transparent black outside the world.
    pub fn color_at(&self, x: f64, z: f64) -> Color {
        Color::from_channels(read(self.cached(&self.0.colors, &self.0.compiled.ground.color), x, z))
    }

    /// The level of the sea, lake or river at (x, z). `None` where it is dry, or outside the world.
    pub fn water_level_at(&self, x: f64, z: f64) -> Option<f32> {
        let [level, depth] = read(self.cached(&self.0.waters, &self.0.compiled.water), x, z);
        (depth > 0.0).then_some(level)
    }

    /// The value of a field.
    ///
    /// # Errors
    /// If no field has that name.
    pub fn field_at(&self, name: &str, x: f64, z: f64) -> Result<f32> {
        let cache = self.0.fields.get(name).ok_or_else(|| self.unknown_field(name))?;
        let sampler = match cache.get() {
            Some(sampler) => sampler,
            None => {
                let sampler = self.sampler(&[Channel::Field(name.to_owned())])?;
                cache.get_or_init(|| sampler)
            }
        };
        Ok(read::<1>(sampler, x, z)[0])
    }

    /// Fills `heights` row by row, on this thread.
    ///
    /// # Errors
    /// If `heights` does not hold one value for each sample.
    pub fn fill_heights(&self, grid: &Grid, heights: &mut [f32]) -> Result<()> {
        self.0.heights.fill(grid, &mut [heights])
    }

    /// As [`Self::fill_heights`], on all of `rayon`'s threads. Without that feature, on this one.
    ///
    /// # Errors
    /// If `heights` does not hold one value for each sample.
    pub fn par_fill_heights(&self, grid: &Grid, heights: &mut [f32]) -> Result<()> {
        self.0.heights.par_fill(grid, &mut [heights])
    }

    /// Prepares to read any channels together.
    ///
    /// # Errors
    /// If a channel names no field or no band.
    pub fn sampler(&self, channels: &[Channel]) -> Result<Sampler> {
        let compiled = self.compiled_for(channels)?;
        Ok(self.plan(compiled, &self.outputs(compiled, channels)?))
    }

    /// One to four channels as a GLSL function called `name`.
    ///
    /// # Errors
    /// If a channel names no field or no band, or if `name` is no GLSL name. The field `shore` needs
    /// tiles, which the [data](Self::shader_data) has only if the recipe reads that field too.
    pub fn shader(&self, name: &str, channels: &[Channel]) -> Result<Shader> {
        require!(
            self.0.compiled.fields.contains_key("shore")
                || !channels.contains(&Channel::Field("shore".into())),
            "a shader has `shore` only if the recipe reads it; add a field such as \"coast\": [Use(field: \"shore\")]"
        );
        let compiled = self.compiled_for(channels)?;
        Shader::new(&compiled.program, &self.outputs(compiled, channels)?, name)
    }

    pub(crate) fn threads(&self) -> &Threads {
        &self.0.setting.loader.assets.threads
    }

    pub(crate) fn heights(&self) -> &Sampler {
        &self.0.heights
    }

    /// The chance of one kind of scatter, and the height.
    pub(crate) fn chances(&self, kind: usize) -> &Sampler {
        self.cached(
            &self.0.chances[kind],
            &[self.0.compiled.ground.chances[kind], self.0.compiled.height],
        )
    }

    fn plan(&self, compiled: &Compiled, outputs: &[Output]) -> Sampler {
        Sampler::new(&compiled.program, outputs, self.0.setting.isa, self.threads().clone())
    }

    fn cached<'a>(&self, cache: &'a OnceLock<Sampler>, outputs: &[Output]) -> &'a Sampler {
        cache.get_or_init(|| self.plan(&self.0.compiled, outputs))
    }

    fn unknown_field(&self, name: &str) -> Error {
        Error::Argument(format!("no field is called {name:?}; {}", suggestion(name, self.fields())))
    }

    /// A program that has all of some channels that there are.
    fn compiled_for(&self, channels: &[Channel]) -> Result<&Compiled> {
        let Inner { recipe, setting, bands, compiled, fields, with_all_fields, .. } = &*self.0;
        let is_lacking = |channel: &Channel| match channel {
            Channel::Field(name) => {
                fields.contains_key(name) && !compiled.fields.contains_key(name)
            }
            other => matches!(other, Channel::GroundWeight(_) | Channel::Material(_)),
        };
        if !channels.iter().any(is_lacking) {
            return Ok(compiled);
        }
        let whole = with_all_fields.get_or_init(|| setting.compile(recipe, bands, true));
        whole.as_ref().map_err(|mistakes| Error::Recipe(setting.source.problems(mistakes.clone())))
    }

    fn outputs(&self, compiled: &Compiled, channels: &[Channel]) -> Result<Vec<Output>> {
        let Compiled { height, gradient, slope, ground, water, fields, .. } = compiled;
        let output = |channel: &Channel| {
            Ok(match channel {
                Channel::Height => *height,
                Channel::Slope => *slope,
                Channel::RiseEast => gradient[0],
                Channel::RiseSouth => gradient[1],
                Channel::WaterLevel => water[0],
                Channel::WaterDepth => water[1],
                Channel::Band => ground.band,
                Channel::Weight(band) | Channel::GroundWeight(band) => {
                    require!(
                        *band < ground.weights.len(),
                        "there is no band {band}; they count from 0 to {}",
                        ground.weights.len() - 1
                    );
                    let is_ground = matches!(channel, Channel::GroundWeight(_));
                    if is_ground { ground.ground_weights[*band] } else { ground.weights[*band] }
                }
                Channel::Material(material) => ground.materials[*material as usize],
                Channel::Red => ground.color[0],
                Channel::Green => ground.color[1],
                Channel::Blue => ground.color[2],
                Channel::Alpha => ground.color[3],
                Channel::Field(name) => {
                    *fields.get(name).ok_or_else(|| self.unknown_field(name))?
                }
            })
        };
        channels.iter().map(output).collect()
    }
}

#[inline]
fn read<const N: usize>(sampler: &Sampler, x: f64, z: f64) -> [f32; N] {
    let mut values = [0.0; N];
    sampler.point(x, z, &mut values);
    values
}

/// The unit normal of ground that rises this much for each metre east and south.
#[inline]
pub(crate) fn normal([east, south]: [f32; 2]) -> [f32; 3] {
    // Limited, so that the squares stay finite.
    let [east, south] = [east, south].map(|rise| rise.clamp(-1e18, 1e18));
    let up = 1.0 / (east * east + south * south + 1.0).sqrt();
    [0.0 - east * up, up, 0.0 - south * up]
}
