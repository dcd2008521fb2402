//! The rasters that a recipe reads: their roles, the area that they cover, and warnings about them.

use crate::build::Assets;
use crate::recipe::{Action, Heightmap, Like, Map, Recipe};
use crate::schema::LENGTH;
use landform_core::base::Diagnostic;
use landform_import::RasterExt;
use landform_import::{Role, is_unit_range};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) fn warnings(recipe: &Recipe, assets: &Assets) -> Vec<Diagnostic> {
    let is_rescaled = recipe.height.iter().any(|step| {
        !step.muted
            && matches!(step.action, Action::Remap(_) | Action::Curve(_) | Action::Multiply(_))
    });
    let mut found = Vec::new();
    for (path, step) in imports(recipe) {
        let raster = step.raster_at(assets, &path);
        let is_example = assets.roles[&path] == Role::Example;
        let import_warnings = raster.warnings();
        found.extend(
            import_warnings
                .iter()
                .map(|warning| Diagnostic::on(format!("{path}/file"), &warning.message)),
        );
        let is_terrain = path.starts_with("/height");
        let is_only_source =
            is_terrain && !is_example && !is_rescaled && !recipe.map.flat && step.range.is_none();
        let [least, most] = raster.extremes();
        let (param, message) = match (raster.highest_code(step.range.is_some()), step.range) {
            // The importer's warning already names the cause.
            _ if import_warnings.iter().any(|warning| warning.doubts_values) => continue,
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
                    && is_unit_range([least, most]) =>
            {
                (
                    "file",
                    "this file's values lie from 0 to 1, which gives land 1 m high; add its heights, as in `range: (0, 800)`",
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
            _ if !is_example && step.is_misaligned(assets) => (
                "file",
                "this map shows other ground than the recipe's first, or is in another coordinate system, so it lies at `center`; state that, or give both one system with `gdalwarp`",
            ),
            _ => continue,
        };
        found.push(Diagnostic::on(format!("{path}/{param}"), message.to_owned()));
    }
    found
}

/// The map that covers all the rasters in `height`.
pub(crate) fn covering_map(recipe: &Recipe, assets: &Assets) -> Option<Map> {
    let steps = heightmaps(recipe).filter(|(path, _)| path.starts_with("/height"));
    map_around(steps.map(|(_, step)| step), assets)
}

/// The map of a recipe that states no extent or centre: the one that covers its imports, if the
/// default map would cut off some of them. A sketch or a stamp, which only adds to other land, does
/// not count. With `Plates`, it shows a few of their cells.
pub(crate) fn default_map(recipe: &Recipe, assets: &Assets) -> Option<Map> {
    const PLATE_CELLS: f64 = 2.5;
    if let Some(size) = recipe.plates() {
        return Some(recipe.map.clone().extent(PLATE_CELLS * size));
    }
    let active = recipe.height.iter().filter(|step| !step.muted);
    let imports = active.enumerate().filter_map(|(index, step)| match &step.action {
        Action::Heightmap(step)
            if index == 0 || step.outside.is_none() || step.is_georeferenced(assets) =>
        {
            Some(step)
        }
        _ => None,
    });
    let Map { center, extent, .. } = map_around(imports, assets)?;
    let is_cut = extent + 2.0 * libm::fmax(center[0].abs(), center[1].abs()) > recipe.map.extent;
    let map = recipe.map.clone().center(center).extent(extent);
    (is_cut && extent <= LENGTH.most && map.grid().is_ok()).then_some(map)
}

fn map_around<'a>(steps: impl Iterator<Item = &'a Heightmap>, assets: &Assets) -> Option<Map> {
    let corners: Vec<_> = steps.filter_map(|step| step.corners(assets)).flatten().collect();
    let ends = |axis: usize| {
        [libm::fmin, libm::fmax].map(|pick| corners.iter().map(|at| at[axis]).reduce(pick))
    };
    let [[west, east], [north, south]] = [ends(0), ends(1)];
    let center =
        [(west? + east?) / 2.0, (north? + south?) / 2.0].map(|middle| middle.round() + 0.0);
    let extent = libm::fmax(libm::fmax(east? - west?, south? - north?).ceil(), 1.0);
    Some(Map::new().center(center).extent(extent))
}

/// The role of each step's file, by the step's path. A map with no `outside` extends for ever, so every
/// later one is a layer added to it, like the heights of trees or buildings.
pub(crate) fn roles(recipe: &Recipe) -> BTreeMap<String, Role> {
    let ground = if recipe.sea { Role::Coast } else { Role::Inland };
    let mut is_covered = false;
    let role = |(path, step): (String, &Heightmap)| {
        let role = if is_covered || !path.starts_with("/height") { Role::Layer } else { ground };
        is_covered |= step.outside.is_none();
        (path, role)
    };
    heightmaps(recipe)
        .map(role)
        .chain(likes(recipe).map(|(path, _)| (path, Role::Example)))
        .collect()
}

/// Each step that is not muted, with its path in the recipe. The steps of `height` come first.
fn actions(recipe: &Recipe) -> impl Iterator<Item = (String, &Action)> {
    let fields = recipe.fields.iter().map(|(name, steps)| (format!("/fields/{name}"), steps));
    [("/height".to_owned(), &recipe.height)].into_iter().chain(fields).flat_map(|(stack, steps)| {
        let active = steps.iter().enumerate().filter(|(_, step)| !step.muted);
        active.map(move |(index, step)| (format!("{stack}/{index}"), &step.action))
    })
}

/// Each `Heightmap` among the [`actions`].
pub(crate) fn heightmaps(recipe: &Recipe) -> impl Iterator<Item = (String, &Heightmap)> {
    actions(recipe).filter_map(|(path, action)| match action {
        Action::Heightmap(step) => Some((path, step)),
        _ => None,
    })
}

/// Each `Like` among the [`actions`].
pub(crate) fn likes(recipe: &Recipe) -> impl Iterator<Item = (String, &Like)> {
    actions(recipe).filter_map(|(path, action)| match action {
        Action::Like(step) => Some((path, step)),
        _ => None,
    })
}

/// Each step that reads a file, as the `Heightmap` that would read it in the same way.
pub(crate) fn imports(recipe: &Recipe) -> impl Iterator<Item = (String, Cow<'_, Heightmap>)> {
    let examples = likes(recipe).map(|(path, step)| (path, Cow::Owned(step.as_heightmap())));
    heightmaps(recipe).map(|(path, step)| (path, Cow::Borrowed(step))).chain(examples)
}
