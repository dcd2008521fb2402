//! What rivers and roads share: a course that is planned from the steps above.

use crate::build::{BuiltIn, Check, Context, WaterBody, WaterRules, ensure};
use crate::shapes::{Course, CourseSpec, MIN_GROUND_CELL, distinct, length};
use landform_core::base::Fingerprint;
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Builder, Id, Math};
use std::sync::Arc;

/// Sets up the step's course, with a program that samples the ground and water above the step.
pub(super) fn course<W: CourseSpec>(
    cx: &mut Context<'_>,
    spec: W,
    points: &[[f64; 2]],
) -> Lowered<Arc<Course<W>>> {
    cx.once(|cx| {
        // The bits of saved land must not depend on which waters are left out.
        let drawn = match cx.globals.version.water_rules() {
            WaterRules::Local => vec![],
            WaterRules::Whole => {
                cx.separately(Some(MIN_GROUND_CELL), Context::drawn_water_above)?.1
            }
        };
        let kept: Vec<_> = distinct(points).into_iter().map(|index| points[index]).collect();
        let (ground, fingerprint) = cx.with_water_near(&drawn, spec.area(&kept), |cx| {
            cx.apart_at(Some(MIN_GROUND_CELL), |cx| cx.before_step(ground_channels))
        })?;
        let identity = Fingerprint::identity(W::KIND, &(&spec, points, fingerprint));
        Ok(Course::new(identity, spec, points, ground, &cx.assets.store))
    })
}

/// Lowers the channels of a course's samples of the ground.
pub(crate) fn ground_channels(cx: &mut Context<'_>) -> Lowered<Vec<Id>> {
    let [sea, lake, river] = [WaterBody::Sea, WaterBody::Lake, WaterBody::River]
        .map(|body| cx.built_in(BuiltIn::Depth(body)));
    let lake = lake?;
    let still_depth = cx.math(Math::Add, &[sea?, lake], &[]);
    let drawn = cx.filled(Filled::Rim)?;
    let simulated_lake = cx.math(Math::Pick, &[Builder::ZERO, lake, drawn], &[]);
    Ok(vec![
        cx.built_in(BuiltIn::WaterLevel)?,
        river?,
        still_depth,
        cx.filled(Filled::Road)?,
        simulated_lake,
    ])
}

/// Checks a course's points. The limits are the lengths of one leg and of the whole, in metres.
pub(super) fn check_points(
    points: &[[f64; 2]],
    what: &str,
    [max_leg, max_length]: [f64; 2],
) -> Check {
    let place = points.first().map_or(String::new(), |[x, z]| format!(" at {x},{z}"));
    let short = format!(
        "this {what}{place} has no length; give two different points or more, as in [(0, 0), (500, 200)]"
    );
    ensure(distinct(points).len() >= 2, "points", &short)?;
    let long =
        format!("a {what} is at most {} km long; make several of this one", max_length / 1e3);
    ensure(length(points) <= max_length, "points", &long)?;
    let Some(leg) = points.windows(2).find(|leg| length(leg) > max_leg) else { return Ok(()) };
    let [x, z] = leg[0];
    Err((
        "points",
        format!(
            "the points of a {what} are at most {} km apart; add one after {x},{z}",
            max_leg / 1e3
        ),
    ))
}
