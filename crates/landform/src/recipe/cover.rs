//! What covers a world's ground.

use super::{Band, Recipe, Scatter, biomes};

/// A recipe's bands and scatter, or the defaults where it states none.
pub(crate) struct Cover {
    pub bands: Vec<Band>,
    pub scatter: Vec<Scatter>,
}

impl Cover {
    pub fn new(recipe: &Recipe) -> Self {
        let Recipe { bands, scatter, .. } = recipe;
        let climate = biomes::climate(recipe);
        Self {
            bands: match climate {
                _ if !bands.is_empty() => bands.clone(),
                Some(_) => biomes::bands(recipe),
                None => Band::defaults(recipe),
            },
            scatter: match climate {
                Some(climate) if climate.plants && scatter.is_empty() => biomes::plants(),
                _ => scatter.clone(),
            },
        }
    }
}
