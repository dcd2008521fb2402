//! From a [`Recipe`] to a [`Program`].

mod built_in;
mod check;
mod context;
mod ground;
mod stacks;
mod warnings;

pub(crate) use built_in::BuiltIn;
pub(crate) use context::Context;
pub(crate) use warnings::loop_breaks;

use crate::erosion::Bakes;
use crate::loader::Assets;
use crate::program::{Math, Output, Program};
use crate::recipe::{Band, Recipe};
use stacks::Stacks;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) const HEIGHT: &str = "height";

/// A path to a part of the recipe, such as `/height/2/from`, and a message about it.
pub(crate) type Remark = (String, String);
pub(crate) type Lowered<T> = Result<T, Remark>;

/// A program, and the names of its outputs.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub program: Arc<Program>,
    pub height: Output,
    pub gradient: [Output; 2],
    pub slope: Output,
    /// The water's surface, or the ground where it is dry, and the depth.
    pub water: [Output; 2],
    pub bakes: Option<Arc<Bakes>>,
    pub fields: BTreeMap<String, Output>,
    pub ground: ground::Ground,
    pub warnings: Vec<Remark>,
}

pub(crate) fn compile(
    recipe: &Recipe,
    bands: &[Band],
    assets: &Assets,
) -> Result<Compiled, Vec<Remark>> {
    let stacks = Stacks::new(recipe);
    let mistakes = check::mistakes(recipe, bands, &stacks);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    lower(recipe, bands, &stacks, assets).map_err(|mistake| vec![mistake])
}

fn lower(
    recipe: &Recipe,
    bands: &[Band],
    stacks: &Stacks<'_>,
    assets: &Assets,
) -> Lowered<Compiled> {
    let bakes = Context::new(recipe, stacks, assets, None).plan_bakes()?;
    let mut cx = Context::new(recipe, stacks, assets, bakes.clone());
    let height = cx.height()?;
    let gradient = cx.gradient(Context::height)?;
    let slope = cx.math(Math::Steepness, &gradient, &[]);
    let mut fields = BTreeMap::new();
    for name in stacks.names() {
        let field = cx.field(name)?;
        fields.insert(name.to_owned(), cx.output(field));
    }
    let water = [cx.built_in(BuiltIn::WaterLevel)?, cx.built_in(BuiltIn::Water)?];
    let ground = ground::lower(&mut cx, recipe, bands, [height, slope, water[1]])?;
    let water = water.map(|id| cx.output(id));
    let (height, gradient, slope) =
        (cx.output(height), gradient.map(|id| cx.output(id)), cx.output(slope));
    let mut warnings = warnings::warnings(recipe, stacks, [height, slope], &fields);
    warnings.extend(assets.warnings(recipe));
    Ok(Compiled {
        program: Arc::new(cx.finish()),
        height,
        gradient,
        slope,
        water,
        bakes,
        fields,
        ground,
        warnings,
    })
}
