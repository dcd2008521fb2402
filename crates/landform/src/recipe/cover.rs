//! What covers a world's ground.

use super::{Action, Band, Color, Condition, Material, Recipe, Scatter, biomes};

/// A recipe's bands and scatter, or the defaults where it states none.
pub(crate) struct Cover {
    pub bands: Vec<Band>,
    pub scatter: Vec<Scatter>,
}

impl Cover {
    pub fn new(recipe: &Recipe) -> Self {
        let Recipe { bands, scatter, .. } = recipe;
        let climate = biomes::climate(recipe);
        let defaults = || {
            let mut bands =
                if climate.is_some() { biomes::bands(recipe) } else { Band::defaults(recipe) };
            if climate.is_some() || !recipe.sites.is_empty() {
                let first = Band::ground(&bands, recipe)[0];
                bands.splice(first..first, built_bands(recipe));
            }
            bands
        };
        Self {
            bands: if bands.is_empty() { defaults() } else { bands.clone() },
            scatter: match climate {
                Some(climate) if climate.plants && scatter.is_empty() => biomes::plants(),
                _ => scatter.clone(),
            },
        }
    }
}

/// The bands of a recipe's roads and pads, if it has any.
fn built_bands(recipe: &Recipe) -> impl Iterator<Item = Band> {
    let band = |name: &str, color: u32| {
        Band::new(name, Color::rgb(color)).when([Condition::new(name).above(0.5).blend(1.0)])
    };
    let is_drawn =
        recipe.height.iter().any(|step| !step.muted && matches!(step.action, Action::Road(_)));
    let road = (is_drawn || !recipe.networks.is_empty())
        .then(|| band("road", 0xb9a582).material(Material::Soil));
    road.into_iter()
        .chain((!recipe.sites.is_empty()).then(|| band("site", 0xa08a62).material(Material::Soil)))
}
