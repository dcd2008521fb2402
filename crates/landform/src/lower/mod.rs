//! From a [`Recipe`] to a [`Program`].

mod check;
mod context;
mod ground;
mod stacks;
mod warnings;

pub(crate) use context::Context;
pub(crate) use warnings::loop_breaks;

use crate::program::{Math, Output, Program};
use crate::recipe::{Band, Recipe};
use stacks::Stacks;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The fields that every recipe has, unless it defines its own of that name.
pub(crate) const HEIGHT: &str = "height";
pub(crate) const SLOPE: &str = "slope";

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
    pub fields: BTreeMap<String, Output>,
    pub ground: ground::Ground,
    pub warnings: Vec<Remark>,
}

pub(crate) fn compile(recipe: &Recipe, bands: &[Band]) -> Result<Compiled, Vec<Remark>> {
    let stacks = Stacks::new(recipe);
    let mistakes = check::mistakes(recipe, bands, &stacks);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    lower(recipe, bands, &stacks).map_err(|mistake| vec![mistake])
}

fn lower(recipe: &Recipe, bands: &[Band], stacks: &Stacks<'_>) -> Lowered<Compiled> {
    let mut cx = Context::new(recipe, stacks);
    let height = cx.height()?;
    let gradient = cx.gradient(Context::height)?;
    let slope = cx.math(Math::Steepness, &gradient, &[]);
    let mut fields = BTreeMap::new();
    for name in recipe.fields.keys().map(String::as_str).chain([HEIGHT, SLOPE]) {
        let field = cx.field(name)?;
        fields.insert(name.to_owned(), cx.output(field));
    }
    let ground = ground::lower(&mut cx, recipe, bands, height, slope)?;
    let (height, gradient, slope) =
        (cx.output(height), gradient.map(|id| cx.output(id)), cx.output(slope));
    let warnings = warnings::warnings(recipe, stacks, [height, slope], &fields);
    Ok(Compiled {
        program: Arc::new(cx.finish()),
        height,
        gradient,
        slope,
        fields,
        ground,
        warnings,
    })
}
