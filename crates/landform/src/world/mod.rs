//! [`World`]: a compiled recipe, ready to be sampled. Each submodule adds one group of methods.

mod access;
mod audit;
mod channel;
mod cost;
mod edits;
mod examples;
mod files;
mod fingerprints;
mod holes;
mod imports;
pub(crate) mod internal;
mod loader;
mod merge;
pub(crate) mod minimap;
mod nearest;
mod path;
mod patterns;
mod presets;
mod rasters;
mod ray;
mod roads;
mod samplers;
pub(crate) mod sampling;
mod shader;
mod sites;
mod spawn;
mod tiles;
mod water;

pub use audit::{Audit, Fault, FaultKind};
pub use channel::Channel;
pub use cost::Cost;
pub use fingerprints::Fingerprints;
pub use loader::Loader;
pub use nearest::Target;
pub use path::{Barrier, NoPath, PathResult, PathSearch, Walker};
pub use ray::Hit;
pub(crate) use ray::Ray;
pub(crate) use sampling::normal;
pub use shader::{Shader, ShaderData};
pub use spawn::Site;

use crate::compile::{Compiled, Options, compile, ignored_parameters, loop_warnings};
use crate::edits::Edits;
use crate::recipe::{Band, Cover, Material, Recipe, RecipeText, Scatter};
use landform_core::base::{Diagnostic, Error, Grid, Problem, Result, require};
use landform_core::program::Sampler;
use landform_core::program::SamplerExt;
use landform_core::tiles::Store;
use samplers::Samplers;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// An endless terrain, in which every value depends only on the recipe and the position.
///
/// x points east, z south and y up, in metres, with the sea at 0. A clone is cheap, and any number
/// of threads can share one.
#[derive(Clone)]
pub struct World(Arc<Inner>);

/// Everything that a world is built from besides its recipe. Variants of a world start from a copy.
#[derive(Clone)]
struct Environment {
    source: Arc<RecipeText>,
    loader: Loader,
    /// For a preview, the fixed set of tiles that it can read.
    preview: Option<Arc<Store>>,
    /// The cell size given to [`World::coarse`].
    coarse: Option<f64>,
    edits: Edits,
}

impl Environment {
    fn isa(&self) -> landform_noise::engine::Isa {
        self.loader.assets.store.isa()
    }

    fn compile(
        &self,
        recipe: &Recipe,
        cover: &Cover,
        all_fields: bool,
    ) -> std::result::Result<Compiled, Vec<Diagnostic>> {
        let mut assets = self.loader.assets.clone();
        assets.store = self.preview.clone().unwrap_or(assets.store);
        compile(
            recipe,
            cover,
            &assets,
            Options { edits: &self.edits, coarse: self.coarse, all_fields },
        )
    }
}

struct Inner {
    recipe: Recipe,
    environment: Environment,
    cover: Cover,
    compiled: Compiled,
    /// A second program, which also has the costly built-in fields that the recipe does not read.
    with_all_fields: OnceLock<std::result::Result<Compiled, Vec<Diagnostic>>>,
    samplers: Samplers,
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("name", &self.0.environment.source.file)
            .field("seed", &self.recipe().seed)
            .finish_non_exhaustive()
    }
}

impl World {
    /// Builds a world from a recipe's text.
    ///
    /// # Errors
    /// With every error that was found, each with its line and column.
    pub fn from_ron(text: &str) -> Result<Self> {
        Loader::new().ron(text)
    }

    /// Builds a world from a recipe file in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// If the file cannot be read, or has errors.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().file(path)
    }

    /// Builds a world from a recipe that was constructed in Rust.
    ///
    /// # Errors
    /// With every error that was found, shown in the text of [`Recipe::to_ron`].
    pub fn new(recipe: &Recipe) -> Result<Self> {
        Loader::new().recipe(recipe)
    }

    fn build(recipe: Recipe, environment: Environment) -> Result<Self> {
        let cover = Cover::new(&recipe);
        let compiled = environment
            .compile(&recipe, &cover, false)
            .map_err(|errors| Error::Recipe(environment.source.problems(errors)))?;
        let threads = environment.loader.assets.threads.clone();
        let height =
            Sampler::new(&compiled.program, &[compiled.height], environment.isa(), threads);
        Ok(Self(Arc::new(Inner {
            samplers: Samplers::new(&recipe, cover.scatter.len(), height),
            with_all_fields: OnceLock::new(),
            recipe,
            environment,
            cover,
            compiled,
        })))
    }

    /// Rebuilds this world after a change that cannot make it invalid.
    fn variant(&self, change: impl FnOnce(&mut Recipe, &mut Environment)) -> Self {
        let mut recipe = self.recipe().clone();
        let mut environment = self.0.environment.clone();
        change(&mut recipe, &mut environment);
        Self::build(recipe, environment)
            .expect("no check depends on the seed, the time or the tiles")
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
    /// Nothing changes if `cell` is at most the finest of [`Self::coarse_cells`], or if there are
    /// none.
    ///
    /// # Errors
    /// Unless `cell` is above 0 and at most 10¹⁰ m.
    pub fn coarse(&self, cell: f64) -> Result<Self> {
        require!(
            cell > 0.0 && cell <= Grid::REACH,
            "a coarse cell must be above 0 and at most 1e10 m, not {cell}"
        );
        Ok(self.variant(|_, environment| environment.coarse = Some(cell)))
    }

    /// The cell size that was given to [`Self::coarse`], if any.
    pub fn coarse_cell(&self) -> Option<f64> {
        self.0.environment.coarse
    }

    /// The cell sizes at which [`Self::coarse`] can stop the simulations: the world's finest, and
    /// then each doubling of it. Empty if no step has a coarse form.
    pub fn coarse_cells(&self) -> Vec<f64> {
        let cells: Vec<_> =
            self.tiles().iter().flat_map(|tiles| tiles.simulation.cells()).collect();
        let coarsest = cells.iter().copied().fold(0.0, libm::fmax);
        let finest = cells.into_iter().reduce(libm::fmin);
        std::iter::successors(finest, |cell| (*cell < 0.99 * coarsest).then_some(2.0 * cell))
            .collect()
    }

    /// The recipe that the world was built from. If its text states no extent or centre for `map`,
    /// and an imported map reaches beyond the default area, `map` covers the import instead.
    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// The recipe's source text.
    pub fn text(&self) -> &str {
        &self.0.environment.source.text
    }

    /// A loader for changed versions of the recipe, which keeps the rasters and tiles that they
    /// have in common with this one.
    pub fn loader(&self) -> Loader {
        self.0.environment.loader.clone()
    }

    /// The files that the world was built from: the recipe's, and those that its steps read.
    pub fn files(&self) -> Vec<&Path> {
        self.0.environment.loader.files().collect()
    }

    /// The first line of the comment that opens the recipe's text.
    pub fn title(&self) -> Option<&str> {
        self.0.environment.source.title.as_deref()
    }

    /// Warnings about what is valid but probably unintended, such as a band that cannot match.
    pub fn warnings(&self) -> Vec<Problem> {
        let source = &self.0.environment.source;
        let stated =
            ignored_parameters(self.recipe()).into_iter().filter(|own| source.states(&own.path));
        source.problems(self.0.compiled.warnings.iter().cloned().chain(stated).collect())
    }

    /// Attaches your own message to a part of the recipe, such as `/exports/0/file`, so that it is
    /// shown with its source line.
    pub fn problem(&self, path: &str, message: &str) -> Problem {
        self.0.environment.source.problems(vec![Diagnostic::on(path, message)]).remove(0)
    }

    /// A warning for each parameter that keeps the animation from looping seamlessly.
    pub fn loop_warnings(&self) -> Vec<Problem> {
        self.0.environment.source.problems(loop_warnings(self.recipe()))
    }

    /// The least and the greatest height that the recipe and the edits allow, for any seed. Real
    /// heights seldom come near both.
    pub fn bounds(&self) -> [f32; 2] {
        self.0.compiled.height.bounds
    }

    /// The recipe's bands, or if it has none, its biomes or else water and land.
    pub fn bands(&self) -> &[Band] {
        &self.0.cover.bands
    }

    /// The recipe's kinds of scatter, or if it has none, the plants of its biomes.
    pub fn scatter_kinds(&self) -> &[Scatter] {
        &self.0.cover.scatter
    }

    /// The indices of the bands that show ground, not [water](Band::water).
    pub fn ground_bands(&self) -> Vec<usize> {
        Band::ground(self.bands(), self.recipe())
    }

    /// The material of each band: the one that it states, or else the one that its name or colour
    /// suggests. For a water band this is the material of the bed.
    pub fn materials(&self) -> Vec<Material> {
        Material::of_bands(self.bands(), self.recipe())
    }

    /// The name of every field, the built-in ones included.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.samplers.fields.keys().map(String::as_str)
    }
}
