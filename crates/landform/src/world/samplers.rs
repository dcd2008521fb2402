//! The samplers that a world keeps for its point queries.

use crate::build::BuiltIn;
use crate::recipe::Recipe;
use landform_core::program::Sampler;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// Planning a sampler costs far more than reading one point, so each query keeps its sampler. Only the
/// height's is planned with the world; the others are planned when they are first read.
pub(super) struct Samplers {
    pub height: Sampler,
    pub gradient: OnceLock<Sampler>,
    pub slope: OnceLock<Sampler>,
    pub band: OnceLock<Sampler>,
    pub ground_band: OnceLock<Sampler>,
    pub color: OnceLock<Sampler>,
    pub water: OnceLock<Sampler>,
    /// One sampler for each field by name, the built-in fields included.
    pub fields: BTreeMap<String, OnceLock<Sampler>>,
    /// One sampler for each kind of scatter.
    pub scatter: Vec<OnceLock<Sampler>>,
}

impl Samplers {
    pub fn new(recipe: &Recipe, kinds: usize, height: Sampler) -> Self {
        let built_in = BuiltIn::ALL.map(|(name, _)| name);
        let names = recipe.fields.keys().map(String::as_str).chain(built_in);
        Self {
            height,
            gradient: OnceLock::new(),
            slope: OnceLock::new(),
            band: OnceLock::new(),
            ground_band: OnceLock::new(),
            color: OnceLock::new(),
            water: OnceLock::new(),
            fields: names.map(|name| (name.to_owned(), OnceLock::new())).collect(),
            scatter: (0..kinds).map(|_| OnceLock::new()).collect(),
        }
    }
}
