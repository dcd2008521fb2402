//! Compiling a [`Recipe`] to a [`Program`], with its checks and warnings.

mod chances;
mod check;
mod cycles;
mod ground;
mod order;
mod rasters;
mod settlement;
mod site_checks;
mod stacks;
mod warnings;

pub(crate) use rasters::{covering_map, default_map, heightmaps, imports, likes, roles};
pub(crate) use settlement::Settlement;
pub(crate) use stacks::fields_read;
pub(crate) use warnings::{ignored_parameters, loop_warnings};

use crate::build::{
    Assets, BuiltIn, Context, FieldSource, Globals, Stacks, StepCache, Version, WaterBody,
};
use crate::edits::{Edits, Pools};
use crate::recipe::{Cover, Recipe};
use crate::shapes::{Capture, Feature, Hydrography, Stage};
use landform_core::base::Diagnostic;
use landform_core::erosion::Erosion;
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Math, Output, Program};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A compiled program, and its outputs by meaning.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub program: Arc<Program>,
    pub height: Output,
    pub gradient: [Output; 2],
    pub slope: Output,
    /// The water level, which on dry land equals the height, the water depth and its speed.
    pub water: [Output; 3],
    /// The depth of any lake, even if a field of the recipe hides the built-in `lake`.
    pub lake_depth: Output,
    /// The index of each step of `height`, in the order in which they are applied.
    pub order: Vec<usize>,
    pub erosion: Option<Arc<dyn Erosion>>,
    /// Each drawn lake, river and road, with the index of its step.
    pub features: Vec<(usize, Feature)>,
    /// The lists of rivers and lakes.
    pub hydrography: Hydrography,
    /// The capture of each step that takes over earlier water, with the step's index.
    pub captures: Vec<(usize, Arc<Capture>)>,
    /// The steps that could bury earlier water.
    pub stages: Vec<Stage>,
    /// The output of each field by name. Costly built-in fields can be missing.
    pub fields: BTreeMap<String, Output>,
    pub ground: ground::Ground,
    /// The channels that a road is planned on. The fourth is the field `road`.
    pub road_ground: Vec<Output>,
    pub settlement: Option<Settlement>,
    /// The canals and ponds that edits make.
    pub pools: Option<Arc<Pools>>,
    pub warnings: Vec<Diagnostic>,
}

/// How a recipe is compiled.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub edits: &'a Edits,
    pub coarse: Option<f64>,
    /// Also lowers the costly fields that the recipe does not read itself.
    pub all_fields: bool,
}

pub(crate) fn compile(
    recipe: &Recipe,
    cover: &Cover,
    assets: &Assets,
    options: Options<'_>,
) -> Result<Compiled, Vec<Diagnostic>> {
    let stacks = stacks::stacks(recipe);
    let errors = check::errors(recipe, &cover.bands, &stacks);
    if !errors.is_empty() {
        return Err(errors);
    }
    lower(recipe, cover, &stacks, assets, options).map_err(|error| vec![error])
}

fn lower(
    recipe: &Recipe,
    cover: &Cover,
    stacks: &Stacks<'_>,
    assets: &Assets,
    options: Options<'_>,
) -> Lowered<Compiled> {
    let version = Version::new(recipe.version).expect("the version is checked when it is read");
    let applied = order::as_applied(recipe, version);
    let globals = Globals {
        version,
        seed: recipe.seed,
        loops: recipe.time / recipe.duration,
        slope_step: recipe.slope_step,
        coarse: options.coarse,
        has_sea: recipe.sea,
        mends_water: true,
    };
    let cache = StepCache::default();
    let settlement = Settlement::new(
        &mut Context::new(globals, &applied, assets, &cache),
        recipe,
        &cover.bands,
    )?;
    let works = settlement.as_ref().and_then(|own| own.works.clone());
    let mut whole = applied.clone();
    whole.list[0].entries.extend(works.as_ref().map(|works| works.entry(recipe.height.len())));
    stacks::link_fillers(&mut whole.list[0].entries);
    let mut cx = Context::new(globals, &whole, assets, &cache);
    cx.edits = Some(options.edits);
    let height = cx.output_height()?;
    let gradient = cx.height_gradient()?;
    let slope = cx.math(Math::Steepness, &gradient, &[]);
    let mut fields = BTreeMap::new();
    let read: BTreeSet<_> = check::references(recipe, stacks).map(|(_, name)| name).collect();
    let is_costly = |name: &str| matches!(stacks.find(name), Some(FieldSource::BuiltIn(field)) if field.is_costly());
    for name in
        stacks.names().filter(|name| options.all_fields || read.contains(name) || !is_costly(name))
    {
        let is_height = matches!(stacks.find(name), Some(FieldSource::BuiltIn(BuiltIn::Height)));
        let field = if is_height { height } else { cx.field(name)? };
        fields.insert(name.to_owned(), cx.output(field));
    }
    let water = [
        cx.built_in(BuiltIn::WaterLevel)?,
        cx.built_in(BuiltIn::Water)?,
        cx.built_in(BuiltIn::Filled(Filled::Current))?,
    ];
    let ground =
        ground::lower(&mut cx, recipe, cover, [height, slope, water[1]], options.all_fields)?;
    let height = cx.output(height);
    let slope = cx.output(slope);
    let erosion = cx.erosion();
    let mut warnings = warnings::warnings(recipe, stacks, [height, slope], &fields);
    warnings.extend(warnings::order_warnings(&applied, version));
    warnings.extend(cx.step_warnings(recipe.map.grid().expect("the map is checked").corners())?);
    warnings.extend(rasters::warnings(recipe, assets));
    warnings
        .extend(erosion.as_deref().and_then(|erosion| warnings::erosion_warning(stacks, erosion)));
    let gradient = gradient.map(|id| cx.output(id));
    let water = water.map(|id| cx.output(id));
    let lake_depth = cx.built_in(BuiltIn::Depth(WaterBody::Lake))?;
    let lake_depth = cx.output(lake_depth);
    let road_ground =
        crate::steps::ground_channels(&mut cx)?.into_iter().map(|id| cx.output(id)).collect();
    let pools = cx.pools()?;
    let mut features = cx.features()?;
    features.sort_by_key(|(index, _)| *index);
    let captures = cx.captures()?;
    let stages = cx.water_stages()?;
    // Any sites are a step after the recipe's last.
    let mut steps = cx.water_steps(whole.list[0].entries.len())?;
    steps.before_sites = cx.water_steps(recipe.height.len())?.last;
    let program = Arc::new(cx.finish());
    let hydrography = Hydrography::new(steps, program.clone(), assets.store.isa());
    Ok(Compiled {
        program,
        height,
        gradient,
        slope,
        water,
        lake_depth,
        order: applied.height().entries.iter().map(|entry| entry.index).collect(),
        erosion,
        features,
        hydrography,
        captures,
        stages,
        fields,
        ground,
        road_ground,
        settlement,
        pools,
        warnings,
    })
}
