//! A world's description, as Rust values. `docs/recipes.md` is the reference for the text form.
//!
//! ```
//! use landform::World;
//! use landform::recipe::{Band, Color, Island, Noise, Power, Recipe, Remap};
//!
//! let recipe = Recipe::new([Noise::new(1400.0).octaves(8)])
//!     .step(Power::new(3.0))
//!     .step(Island::new(1900.0))
//!     .step(Remap::new([0.0, 1.0], [-30.0, 700.0]))
//!     .seed(7)
//!     .bands([
//!         Band::new("water", Color::rgb(0x2088d8)).below(0.0),
//!         Band::new("grass", Color::rgb(0x4bba50)),
//!     ]);
//! assert_eq!(Recipe::from_ron(&recipe.to_ron())?, recipe);
//! assert_eq!(World::new(&recipe)?.bounds(), [-30.0, 700.0]);
//! # Ok::<(), landform::Error>(())
//! ```

mod band;
mod bind;
mod biomes;
mod cover;
mod export;
mod map;
mod material;
mod scatter;
mod serialize;
mod sites;
mod text;

pub use crate::color::Color;
pub use crate::raster::Filter;
pub use crate::steps::public::*;
pub use band::{Band, Condition};
pub(crate) use cover::Cover;
pub use export::{Convention, Engine, Export, Trees};
pub use map::Map;
pub use material::Material;
pub use scatter::{Scatter, Shape};
pub use sites::{Landmark, Network, SiteKind};
pub(crate) use text::RecipeText;

use crate::build::Version;
use crate::schema::{AMOUNT, Description, IntoParam, Kind, Limits, Typed, Value, record};
use std::collections::BTreeMap;

const STACK: Kind = Kind::List(&Kind::Step);

record! {
    /// The description of a whole world.
    pub struct Recipe as "World" {
        /// The stack of steps that gives the height, in metres above the sea.
        height: Vec<Step> [STACK],
    }
    optional {
        /// The recipe format. A recipe gives the same world for as long as it keeps its version.
        /// A text that states none is version 1, and `Recipe::new` gives the newest.
        version: u32 [Kind::Whole(Limits::new(1.0, Recipe::VERSION as f64, ""))] = 1 => Recipe::VERSION,
        /// Every seed gives another world.
        seed: u64 [Kind::Seed] = 0,
        /// The area that is shown and exported by default.
        map: Map [Kind::Record(&Map::DESCRIPTION)] = Map::new(),
        /// Named stacks, for masks, bands and other stacks to read.
        fields: BTreeMap<String, Vec<Step>> [Kind::Named(&STACK)] = BTreeMap::new(),
        /// The kinds of ground. The first that matches wins, and the last takes what is left. With
        /// none, there are `water` and `land`, or with a `Climate` its biomes.
        bands: Vec<Band> [Kind::List(&Kind::Record(&Band::DESCRIPTION))] = Vec::new(),
        /// Heights in rising order, each with a colour. If there are any, colours run smoothly
        /// between them, alpha included, instead of coming from the bands.
        gradient: Vec<(f64, Color)> [Kind::List(&Kind::Tuple(&[Kind::Number(AMOUNT), Kind::Color]))] = Vec::new(),
        /// Trees, rocks and whatever else stands on the ground. With none, a `Climate` gives its plants.
        scatter: Vec<Scatter> [Kind::List(&Kind::Record(&Scatter::DESCRIPTION))] = Vec::new(),
        /// The kinds of places that the world finds for itself, such as villages.
        sites: Vec<SiteKind> [Kind::List(&Kind::Record(&SiteKind::DESCRIPTION))] = Vec::new(),
        /// The roads between those sites. Later networks use the roads of earlier ones where they can.
        networks: Vec<Network> [Kind::List(&Kind::Record(&Network::DESCRIPTION))] = Vec::new(),
        /// The files that `landform export` writes.
        exports: Vec<Export> [Kind::List(&Kind::Record(&Export::DESCRIPTION))] = Vec::new(),
        /// Slopes are measured between two points this far apart.
        slope_step: f64 [Kind::Number(Limits::new(0.01, 1e5, "m"))] = 1.0,
        /// The moment that `flow`, `scroll` and `evolve` show.
        time: f64 [Kind::Number(Limits::new(-1e12, 1e12, "s"))] = 0.0,
        /// How long one loop of the animation lasts.
        duration: f64 [Kind::Number(Limits::new(1e-3, 1e12, "s"))] = 4.0,
        /// Whatever lies below 0 is under water. With `false`, it is dry land.
        sea: bool [Kind::Flag] = true,
    }
}

impl Recipe {
    /// The newest recipe format that this library reads.
    pub const VERSION: u32 = Version::NEWEST as u32;

    /// Reads a recipe's text, and checks each value. [`World::new`](crate::World::new) checks how
    /// they fit together.
    ///
    /// # Errors
    /// With every error that was found, each with its line and column.
    pub fn from_ron(text: &str) -> landform_core::base::Result<Self> {
        RecipeText::read(RecipeText::UNNAMED, text.to_owned()).map(|(recipe, _)| recipe)
    }

    /// Decodes the bytes of a recipe file to text, for an editor to show, even if the recipe has
    /// errors. `name` is the file's name in messages.
    ///
    /// # Errors
    /// If a name or a seed holds bytes that are not text.
    pub fn decode_text(name: &str, bytes: &[u8]) -> crate::Result<String> {
        crate::syntax::decode(name, bytes)
    }

    /// The recipe as text, without the parameters that are at their default.
    pub fn to_ron(&self) -> String {
        format!("{}\n", self.to_value())
    }

    /// Rewrites `text` to describe this recipe, keeping its comments and layout. A step or a band
    /// that was moved takes its comments along, and one that was removed takes them away.
    ///
    /// ```
    /// use landform::Recipe;
    ///
    /// let text = "World(version: 3, height: [Noise(size: 9e2) /* hills */], seed: 1)";
    /// let recipe = Recipe::from_ron(text)?.seed(2);
    /// assert_eq!(recipe.rewrite(text)?, "World(version: 3, height: [Noise(size: 9e2) /* hills */], seed: 2)");
    /// # Ok::<(), landform::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `text` has errors.
    pub fn rewrite(&self, text: &str) -> landform_core::base::Result<String> {
        let old = Self::from_ron(text)?;
        // A newer version may have no use for a parameter, and would warn of it even at its default.
        let is_upgrade = self.version > old.version;
        Ok(crate::schema::rewrite(text, &old.to_value(), &self.to_value(), is_upgrade))
    }

    /// The value of every parameter, for an editor that works from [`Self::description`].
    pub fn to_value(&self) -> Value {
        Typed::to_value(self)
    }

    /// The reverse of [`Self::to_value`]. `None` if a value is of the wrong kind.
    pub fn from_value(value: Value) -> Option<Self> {
        Typed::from_value(value)
    }

    /// Adds a step to the end of `height`.
    #[must_use]
    pub fn step(mut self, step: impl Into<Step>) -> Self {
        self.height.push(step.into());
        self
    }

    /// Adds steps to the end of a field, which is made if need be.
    #[must_use]
    pub fn field(mut self, name: &str, steps: impl IntoParam<Vec<Step>>) -> Self {
        self.fields.entry(name.to_owned()).or_default().extend(steps.into_param());
        self
    }

    /// The description of a recipe, and through its parameters of every part of one.
    pub fn description() -> &'static Description {
        &Self::DESCRIPTION
    }
}
