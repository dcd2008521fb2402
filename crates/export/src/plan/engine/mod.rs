//! The files that each engine takes, and the numbers for its import dialog.

mod blender;
mod godot;
mod set;
mod unity;
mod unreal;

use super::format::Format;
use super::output::Output;
use crate::base::{Result, refuse};
use landform::World;
use landform::recipe::{Engine, Export};
use set::EngineSet;
use std::path::Path;
use std::sync::Arc;

/// The files of an export that names an engine.
pub(super) fn outputs(
    world: &World,
    export: &Export,
    engine: Engine,
    folder: &Path,
) -> Result<Vec<Output>> {
    if export.frames.is_some() || export.layer.is_some() {
        refuse!(
            "an engine's files are one set, with their own layers; leave out `frames` and `layer`, and name further fields in `masks`"
        );
    }
    if export.tile.is_some() && engine != Engine::Unreal {
        refuse!("only Unreal's set has tiles; leave out `tile`");
    }
    let mut set = EngineSet::new(world, export, folder)?;
    let mut note = match engine {
        Engine::Unreal => unreal::fill(&mut set),
        Engine::Unity => unity::fill(&mut set),
        Engine::Godot => godot::fill(&mut set),
        Engine::Blender => blender::fill(&mut set),
        _ => refuse!("there is no set for {engine:?}"),
    }?;
    set.add_masks()?;
    if !world.scatter_kinds().is_empty() {
        set.add(&set.untiled("scatter.csv"))?[0].stands_on_grid = true;
    }
    if set.has_splines() {
        let splines = &mut set.add(&set.untiled("splines.json"))?[0];
        splines.format = Format::Splines;
        Arc::make_mut(&mut splines.export).engine = Some(engine);
        note += &format!(
            "splines.json has the roads, rivers and shores of lakes, and any sites, in {engine:?}'s axes and units.\n"
        );
    }
    set.add_text("import.txt", Format::Note, note);
    let EngineSet { mut outputs, warnings, .. } = set;
    outputs.last_mut().expect("the note is there").warnings = warnings;
    Ok(outputs)
}
