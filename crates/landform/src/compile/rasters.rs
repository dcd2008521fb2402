//! The rasters that a recipe reads, and what is likely amiss with them.

use crate::base::Remark;
use crate::build::Assets;
use crate::raster::are_shares;
use crate::recipe::{Action, Heightmap, Map, Recipe};

pub(super) fn warnings(recipe: &Recipe, assets: &Assets) -> Vec<Remark> {
    let is_rescaled = recipe.height.iter().any(|step| {
        !step.muted
            && matches!(step.action, Action::Remap(_) | Action::Curve(_) | Action::Multiply(_))
    });
    let mut found = Vec::new();
    for (place, step) in heightmaps(recipe) {
        let raster = step.raster(assets);
        let caveats = raster.caveats();
        found.extend(caveats.iter().map(|caveat| (format!("{place}/file"), caveat.clone())));
        let is_terrain = place.starts_with("/height");
        let is_only_source = is_terrain && !is_rescaled && !recipe.map.flat && step.range.is_none();
        let [least, most] = raster.extremes();
        let (param, message) = match (raster.highest_code(step.range.is_some()), step.range) {
            // Its cause has been named.
            _ if caveats
                .iter()
                .any(|caveat| caveat.contains("`range`") || caveat.contains("`format")) =>
            {
                continue;
            }
            (None, Some(_)) => (
                "range",
                "this file holds metres, so `range` does nothing; remove it, or use Remap",
            ),
            (Some(_), None) if is_only_source => {
                ("file", "this image gives land 1 m high; add its heights, as in `range: (0, 800)`")
            }
            (None, None)
                if is_only_source
                    && raster.place().is_none()
                    && most > 0.0
                    && are_shares([least, most]) =>
            {
                (
                    "file",
                    "this file's values lie from 0 to 1, which gives land 1 m high; with `version: 2`, add its heights, as in `range: (0, 800)`",
                )
            }
            (Some(255.0), range)
                if is_terrain || range.is_some_and(|[from, to]| (to - from).abs() > 1.0) =>
            {
                (
                    "file",
                    "this image has only 8 bits, which shows as terraces; save it with 16, or smooth it with Blur",
                )
            }
            _ if step.is_adrift(assets) => (
                "file",
                "this map shows other ground than the recipe's first, or is in another coordinate system, so it lies at `center`; state that, or give both one system with `gdalwarp`",
            ),
            _ => continue,
        };
        found.push((format!("{place}/{param}"), message.to_owned()));
    }
    found
}

/// The map that shows all the rasters of the height, and the place of the first.
pub(crate) fn covering_map(recipe: &Recipe, assets: &Assets) -> Option<(String, Map)> {
    let mut steps = heightmaps(recipe).filter(|(place, _)| place.starts_with("/height")).peekable();
    let place = steps.peek()?.0.clone();
    let corners: Vec<_> = steps.filter_map(|(_, step)| step.corners(assets)).flatten().collect();
    let ends = |axis: usize| {
        [libm::fmin, libm::fmax].map(|pick| corners.iter().map(|at| at[axis]).reduce(pick))
    };
    let [[west, east], [north, south]] = [ends(0), ends(1)];
    let center =
        [(west? + east?) / 2.0, (north? + south?) / 2.0].map(|middle| middle.round() + 0.0);
    let extent = libm::fmax(libm::fmax(east? - west?, south? - north?).ceil(), 1.0);
    Some((place, Map::new().center(center).extent(extent)))
}

/// For a recipe with no `map`, whose usual one would cut off some of an import.
pub(crate) fn cropping(recipe: &Recipe, assets: &Assets) -> Option<Remark> {
    let (place, Map { center: [x, z], extent, .. }) = covering_map(recipe, assets)?;
    let usual = recipe.map.extent;
    let center = if [x, z] == [0.0; 2] { String::new() } else { format!("center: ({x}, {z}), ") };
    let message = format!(
        "only the middle {usual} m are shown and exported, and this reaches further; add `map: ({center}extent: {extent})`"
    );
    (extent + 2.0 * libm::fmax(x.abs(), z.abs()) > usual).then_some((place, message))
}

/// Each `Heightmap` that is not muted, with its place. Those of the height come first.
pub(crate) fn heightmaps(recipe: &Recipe) -> impl Iterator<Item = (String, &Heightmap)> {
    let fields = recipe.fields.iter().map(|(name, steps)| (format!("/fields/{name}"), steps));
    [("/height".to_owned(), &recipe.height)].into_iter().chain(fields).flat_map(|(stack, steps)| {
        steps.iter().enumerate().filter_map(move |(index, step)| match &step.action {
            Action::Heightmap(heightmap) if !step.muted => {
                Some((format!("{stack}/{index}"), heightmap))
            }
            _ => None,
        })
    })
}
