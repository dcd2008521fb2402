//! The rasters that a recipe reads, and what is likely amiss with them.

use crate::base::Remark;
use crate::build::Assets;
use crate::recipe::{Action, Heightmap, Recipe};

pub(super) fn warnings(recipe: &Recipe, assets: &Assets) -> Vec<Remark> {
    let warning = |(place, step): (String, &Heightmap)| {
        let raster = step.raster(assets);
        let is_terrain = place.starts_with("/height");
        let (param, message) = match (raster.highest_code(step.range.is_some()), step.range) {
            (None, Some(_)) => (
                "range",
                "this file holds metres, so `range` does nothing; remove it, or use Remap",
            ),
            (Some(255.0), range)
                if is_terrain || range.is_some_and(|[from, to]| (to - from).abs() > 1.0) =>
            {
                ("file", "this image has only 8 bits, which shows as terraces; save it with 16")
            }
            (Some(_), None) if is_terrain && recipe.height.len() == 1 && !recipe.map.flat => {
                ("file", "this image gives land 1 m high; add its heights, as in `range: (0, 800)`")
            }
            _ => ("file", raster.caveat()?),
        };
        Some((format!("{place}/{param}"), message.to_owned()))
    };
    heightmaps(recipe).filter_map(warning).collect()
}

/// Each `Heightmap` that is not muted, with its place.
pub(crate) fn heightmaps(recipe: &Recipe) -> impl Iterator<Item = (String, &Heightmap)> {
    let fields = recipe.fields.iter().map(|(name, steps)| (format!("/fields/{name}"), steps));
    fields.chain([("/height".to_owned(), &recipe.height)]).flat_map(|(stack, steps)| {
        steps.iter().enumerate().filter_map(move |(index, step)| match &step.action {
            Action::Heightmap(heightmap) if !step.muted => {
                Some((format!("{stack}/{index}"), heightmap))
            }
            _ => None,
        })
    })
}
