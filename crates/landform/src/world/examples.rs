//! Preparing the examples that `Like` steps copy from, each only when its raster has changed.

use crate::build::{Assets, PreparedExample};
use crate::compile::likes;
use crate::recipe::{Heightmap, Recipe};
use landform_core::base::Diagnostic;
use landform_import::{Raster, RasterExt};
use landform_synthesis::{Example, Survey, Unsuitable};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Makes `assets`, which hold a recipe's rasters, hold exactly its examples too. The error has one
/// diagnostic for each file that is unsuitable.
pub(super) fn prepare(recipe: &Recipe, assets: &mut Assets) -> Result<(), Vec<Diagnostic>> {
    let mut examples = BTreeMap::new();
    let mut errors = Vec::new();
    for (path, step) in likes(recipe) {
        let step = step.as_heightmap();
        let known = assets.examples.values().chain(examples.values());
        match prepared(&step, step.raster_at(assets, &path), known) {
            Ok(example) => drop(examples.insert(path, example)),
            Err(why) => errors.push(Diagnostic::on(format!("{path}/file"), why)),
        }
    }
    assets.examples = examples;
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn prepared<'a>(
    step: &Heightmap,
    raster: &Raster,
    mut known: impl Iterator<Item = &'a PreparedExample>,
) -> Result<PreparedExample, String> {
    let spacing = step.pitch(raster).ok_or(Heightmap::UNKNOWN_SPACING)?.spacing;
    if spacing.iter().any(|side| !(0.01..=1e4).contains(side)) {
        return Err(format!(
            "this file's samples are {} m apart, and Like copies from 0.01 to 10,000 m; give it a `spacing`",
            spacing[0]
        ));
    }
    let scale = match (raster.highest_code(step.range.is_some()), step.range) {
        (None, _) => 1.0,
        (Some(highest), Some([from, to])) => (to - from) / highest,
        (Some(_), None) => return Err("this image does not say how high its land is; add its heights, as in `range: (0, 800)`".into()),
    };
    let origin = (raster.clone(), scale, spacing);
    if let Some(known) = known.find(|known| known.origin == origin) {
        return Ok(known.clone());
    }
    let size = raster.size();
    let survey = Survey { size, values: raster.values(), scale, voids: raster.voids(), spacing };
    let example = Example::new(&survey).map_err(|why| explained(why, size))?;
    Ok(PreparedExample { origin, example: Arc::new(example) })
}

fn explained(why: Unsuitable, [width, height]: [usize; 2]) -> String {
    let least = Example::MIN_SIDE;
    match why {
        Unsuitable::TooLarge => format!(
            "this file has {width}×{height} samples, and Like reads at most 3601² in all; choose its best part with `crop`"
        ),
        Unsuitable::TooSmall => format!(
            "this file has {width}×{height} samples, too few to copy from; Like needs at least {least} each way, and looks best with 500 or more"
        ),
        Unsuitable::TooEmpty => format!(
            "this file is nearly all void, water or level fill; Like needs at least {least}×{least} samples of natural ground, so use a map of hills"
        ),
        Unsuitable::TooFlat(slope) => format!(
            "this place is too flat to copy from: nine tenths of it slope by under {:.2}°; use a map of hills, or check its `spacing`, `range` and `unit`",
            libm::atanf(slope).to_degrees()
        ),
    }
}
