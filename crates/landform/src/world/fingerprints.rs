//! Hashes of what decides a world, which saves keep. They are the same on every platform and in every release.

use super::World;
use crate::build::PreparedExample;
use crate::compile::{fields_read, heightmaps, likes};
use crate::recipe::{Action, Band, Color, Condition, Map, Recipe, Scatter, SiteKind, Step};
use crate::schema::hash_text;
use landform_core::base::Fingerprint;
use landform_import::RasterExt;
use std::collections::BTreeSet;

/// Hashes of the parts of a recipe, from [`World::fingerprints`]. Where two worlds have the same hash, they
/// have the same part. They can also have the same part with different hashes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprints {
    /// The heights, with any pads and roads.
    pub ground: u64,
    /// The sea, the lakes and the rivers.
    pub water: u64,
    /// The places and the ids of the instances, for each of [`World::scatter_kinds`].
    pub scatter: Vec<u64>,
}

impl World {
    /// A hash of everything that determines the world's values: the recipe with its seed and time,
    /// the rasters, any [coarse](Self::coarse) cell and the edits. It is the same on every platform
    /// and in every later release, unless a correction changes the ground. Comments, layout, `map`
    /// and `exports` do not count.
    ///
    /// Players with equal fingerprints have equal worlds. It is no defence against cheating.
    pub fn fingerprint(&self) -> u64 {
        let recipe = Recipe { map: Map::new(), exports: vec![], ..self.recipe().clone() };
        self.hash(&recipe, self.coarse_cell(), self.edits().fingerprint())
    }

    /// Separate hashes of the recipe's ground, water and scatter. Store them with a save, to learn what a
    /// later patch to the recipe has changed under it: a new colour changes none of them. They are as
    /// lasting as [`Self::fingerprint`], and leave out the edits, the time and any coarse cell.
    pub fn fingerprints(&self) -> Fingerprints {
        let of = |kinds| self.hash(&essentials(self.recipe(), kinds), None, None);
        let kinds = self.scatter_kinds();
        Fingerprints {
            ground: self.ground_fingerprint(),
            water: of(Vec::new()),
            scatter: (0..kinds.len()).map(|kind| of(with_avoided(kinds, kind))).collect(),
        }
    }

    pub(super) fn ground_fingerprint(&self) -> u64 {
        let mut recipe = essentials(self.recipe(), Vec::new());
        let can_meet_sea = |step: &Step| {
            step.behaviour().role().is_some()
                || fields_read(step).iter().any(|(_, name)| !recipe.fields.contains_key(name))
        };
        let mut steps = recipe.fields.values().flatten().chain(&recipe.height);
        recipe.sea |= recipe.sites.is_empty() && !steps.any(can_meet_sea);
        self.hash(&recipe, None, None)
    }

    /// Hashes this world's recipe, or some of it, with the rasters that it reads.
    fn hash(&self, recipe: &Recipe, coarse: Option<f64>, edits: Option<u64>) -> u64 {
        let assets = &self.0.environment.loader.assets;
        let rasters = heightmaps(recipe)
            .map(|(path, step)| (step.raster_at(assets, &path).identity(), step.layout(assets)));
        let parts = (recipe.to_ron(), rasters.collect::<Vec<_>>(), coarse, edits);
        let mut bytes = postcard::to_allocvec(&parts).expect("a vector takes any bytes");
        for PreparedExample { example, .. } in
            likes(recipe).map(|(path, _)| &assets.examples[&path])
        {
            let parts = [example.fingerprint(), example.cell().to_bits()];
            bytes.extend(parts.map(u64::to_le_bytes).as_flattened());
        }
        Fingerprint::of_bytes(&bytes)
    }
}

/// A kind of scatter, after those that it keeps clear of, with only what decides where they stand.
fn with_avoided(kinds: &[Scatter], kind: usize) -> Vec<Scatter> {
    let mut needed = vec![&kinds[kind]];
    for other in kinds[..kind].iter().rev() {
        if needed.iter().any(|own| own.clear_of.contains(&other.name)) {
            needed.insert(0, other);
        }
    }
    let number = |name: &String| {
        needed.iter().position(|own| own.name == *name).unwrap_or_default().to_string()
    };
    let plain = |&own: &&Scatter| {
        let Scatter { scale, variants, shape, color, levels, .. } = Scatter::new("", own.spacing);
        let seed = Some(own.seed.unwrap_or_else(|| hash_text(&own.name)));
        let (name, clear_of) = (number(&own.name), own.clear_of.iter().map(number).collect());
        Scatter { name, seed, clear_of, scale, variants, shape, color, levels, ..own.clone() }
    };
    needed.iter().map(plain).collect()
}

/// The parts of a recipe that decide its ground and water, and where `scatter` stands.
fn essentials(recipe: &Recipe, scatter: Vec<Scatter>) -> Recipe {
    let Recipe { map, gradient, exports, time, .. } = Recipe::new(Vec::<Step>::new());
    let mut own = Recipe { map, gradient, exports, time, scatter, ..recipe.clone() };
    for step in &mut own.height {
        if let Action::Climate(climate) = &mut step.action {
            climate.plants = true;
        }
    }
    // Bands are named by their numbers, and count only if something stands on one.
    let mut has_bands = false;
    let lists = own.sites.iter_mut().map(|site| &mut site.on);
    for name in lists.chain(own.scatter.iter_mut().map(|kind| &mut kind.on)).flatten() {
        if let Some(index) = recipe.bands.iter().position(|band| band.name == *name) {
            *name = index.to_string();
            has_bands = true;
        }
    }
    let plain = |(index, band): (usize, &Band)| {
        let (name, color) = (index.to_string(), Color::rgb(0));
        Band { name, color, water: None, material: None, ..band.clone() }
    };
    own.bands = recipe.bands.iter().enumerate().filter(|_| has_bands).map(plain).collect();
    let read = fields_needed(&own);
    own.fields.retain(|name, _| read.contains(name));
    own
}

/// The names of the fields that a recipe's height, sites, bands and scatter read, directly or not.
fn fields_needed(recipe: &Recipe) -> BTreeSet<String> {
    let of_steps = |steps: &[Step]| -> Vec<_> {
        steps.iter().flat_map(fields_read).map(|(_, name)| name).collect()
    };
    let conditions = (recipe.sites.iter().flat_map(|SiteKind { when, .. }| when))
        .chain(recipe.bands.iter().flat_map(|band| &band.when))
        .chain(recipe.scatter.iter().flat_map(|kind| &kind.when));
    let mut pending = of_steps(&recipe.height);
    pending.extend(conditions.map(|Condition { field, .. }| field.clone()));
    pending.extend(recipe.scatter.iter().filter_map(|kind| kind.density.clone()));
    // The default bands read built-in fields, which the recipe can hide.
    let is_default = |name: &&String| {
        recipe.bands.is_empty() && crate::build::BuiltIn::ALL.iter().any(|(own, _)| own == name)
    };
    pending.extend(recipe.fields.keys().filter(is_default).cloned());
    let mut read = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if let Some(steps) = recipe.fields.get(&name).filter(|_| read.insert(name.clone())) {
            pending.extend(of_steps(steps));
        }
    }
    read
}
