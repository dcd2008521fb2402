//! From a list of exports to all of their files.

use super::engine;
use super::files::{MAX_FILES, files};
use super::grids::Tiling;
use super::names::Names;
use super::output::Output;
use crate::base::{Error, Result, refuse};
use landform::World;
use landform::recipe::{Export, Trees};
use std::path::Path;

/// The usual mesh has trees if the map has room for at most this many of the densest kind. A GLB holds a quarter of
/// that, and scatter seldom fills more of its room.
const MAX_USUAL_TREES: f64 = 16e6;

/// The recipe's `exports`. If it lists none: its heights and colours, and unless it is a texture
/// a shaded map and a mesh. The mesh of a very wide map has no trees.
pub fn usual_exports(world: &World) -> Vec<Export> {
    let recipe = world.recipe();
    if !recipe.exports.is_empty() {
        return recipe.exports.clone();
    }
    let mut mesh = Export::new("terrain.glb").size(f64::from(recipe.map.size.min(2049)));
    let mut rows = world.scatter_kinds().iter().map(|kind| recipe.map.extent / kind.spacing);
    if rows.any(|rows| rows * rows > MAX_USUAL_TREES) {
        mesh = mesh.trees(Trees::Omitted);
    }
    let usual = [
        Export::new("height.png"),
        Export::new("color.png").layer("Color"),
        Export::new("shaded.png").layer("Shaded"),
        mesh.max_error(recipe.map.extent / 4096.0),
    ];
    usual[..if recipe.map.flat { 2 } else { 4 }].to_vec()
}

/// The files that some exports stand for. Mistakes in the recipe's own `exports` are all reported,
/// each with its line.
pub(crate) fn outputs(world: &World, exports: &[Export], folder: &Path) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    let mut names = Names::new();
    let mut problems = Vec::new();
    let own = &world.recipe().exports;
    for (index, export) in exports.iter().enumerate() {
        let planned = outputs_of(world, export, folder)
            .and_then(|own| own.iter().try_for_each(|output| names.claim(output)).map(|()| own));
        match planned {
            Ok(own) => outputs.extend(own),
            Err(error)
                if own.get(index).is_some_and(|own| own.file == export.file)
                    && own.len() == exports.len() =>
            {
                problems.push(world.problem(&format!("/exports/{index}"), &error.to_string()));
            }
            Err(error) => return Err(error),
        }
        if outputs.len() > MAX_FILES {
            refuse!(
                "these exports are more than {} files; use larger tiles, or `shard`",
                MAX_FILES
            );
        }
    }
    if problems.is_empty() {
        Ok(outputs)
    } else {
        Err(Error::World(landform::Error::Recipe(problems)))
    }
}

fn outputs_of(world: &World, export: &Export, folder: &Path) -> Result<Vec<Output>> {
    export.check()?;
    match export.engine {
        Some(engine) => engine::outputs(world, export, engine, folder),
        None => files(world, export, folder, Tiling::Overlapping),
    }
}
