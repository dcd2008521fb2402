//! The command `check`.

use crate::audit::MapAudit;
use crate::presets::Loaded;
use crate::terminal::{self, Spinner, print, warn};
use anyhow::Result;
use landform::internal::WorldExt;
use landform::{Grid, World};
use std::path::{Path, PathBuf};

pub fn run(recipes: &[PathBuf], load: impl Fn(&Path) -> Result<Loaded>) -> Result<()> {
    let mut failure = Ok(());
    for recipe in recipes {
        match load(recipe).and_then(|loaded| check_one(&loaded)) {
            Ok(summary) => print(summary)?,
            Err(error) if crate::interrupt::has_come() => return Err(error),
            // The last error is reported by the caller.
            Err(error) => std::mem::replace(&mut failure, Err(error))
                .unwrap_or_else(|earlier| terminal::error(&earlier)),
        }
    }
    failure
}

fn check_one(Loaded { world, name, .. }: &Loaded) -> Result<String> {
    let recipe = world.recipe();
    let mut warnings = world.warnings();
    let audit = MapAudit::run(world)?;
    if let Some(MapAudit { heights: [lowest, highest], .. }) = audit
        && highest <= 0.0
        && lowest < 0.0
        && recipe.sea
        && !recipe.map.flat
    {
        let message = format!(
            "the map is all sea: its highest point is at {highest} m; raise the land with Remap, or move `map`"
        );
        warnings.push(world.problem("/height", &message));
    }
    let spinner = Spinner::start();
    let [from, to] = recipe.map.grid()?.corners();
    warnings.extend(world.keep_warnings(from, to)?);
    warnings.extend(world.water_warnings(from, to)?);
    let roads = world.check_roads([-Grid::REACH; 2], [Grid::REACH; 2]);
    drop(spinner);
    warnings.extend(audit.iter().flat_map(|audit| &audit.faults).map(|own| own.problem.clone()));
    warnings.iter().for_each(warn);
    roads?;
    landform_export::Exporter::new(world, "").check(&recipe.exports)?;
    let [least, most] = world.bounds();
    let found = match &audit {
        Some(audit @ MapAudit { heights: [lowest, highest], .. }) => {
            format!("on the map are about {lowest:.1} to {highest:.1} m\n  {audit}")
        }
        None => "the map takes too long to simulate for a check".to_owned(),
    };
    let times =
        audit.map(|audit| audit.coarse.map_or(Ok(world.clone()), |cell| world.coarse(cell)));
    Ok(format!(
        "{name}: ok; heights can be from {least} to {most} m, and {found}{}{}",
        times.transpose()?.as_ref().map(time_hint).unwrap_or_default(),
        version_hint(world)
    ))
}

fn version_hint(world: &World) -> &'static str {
    if world.states("/version") {
        return "";
    }
    "
  note: it names no `version`, so it is version 1. With `version: 3`, Erode works on any land, keeps its
  shape and takes in drawn water. Eroded land then changes, and so can the course of a road or a river.
  With `version: 1`, it stays as it is, and this note goes."
}

fn time_hint(world: &World) -> String {
    /// The most steps that are listed, and the least share of the time that a listed step takes.
    const MAX_STEPS: usize = 10;
    const MIN_SHARE: f32 = 0.02;
    let mut hint =
        "\n  where the time for its heights and bands went, once tiles were made:".to_owned();
    for cost in world.costs().iter().take(MAX_STEPS).filter(|cost| cost.share >= MIN_SHARE) {
        hint += &format!("\n  {:4.0}%  {}", 100.0 * cost.share, cost.name);
        if cost.path != "/bands" {
            hint += &format!(", line {}", world.problem(&cost.path, "").line);
        }
    }
    hint
}
