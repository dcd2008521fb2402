//! Warnings about recipes that are valid but probably not what was meant.

use super::check::references;
use super::stacks::stacks;
use crate::build::{Pattern, Role, Stacks, Version};
use crate::recipe::{Band, Recipe};
use landform_core::base::Diagnostic;
use landform_core::erosion::Erosion;
use landform_core::program::Output;
use std::collections::{BTreeMap, BTreeSet};

/// A quantity that a band can put limits on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Axis<'a> {
    Height,
    Slope,
    Field(&'a str),
}

/// A box of values: a half-open interval on each axis that has limits.
type Region<'a> = BTreeMap<Axis<'a>, [f64; 2]>;

/// Warns of fields that nothing reads, and of bands that can never match.
pub(super) fn warnings(
    recipe: &Recipe,
    stacks: &Stacks<'_>,
    [height, slope]: [Output; 2],
    fields: &BTreeMap<String, Output>,
) -> Vec<Diagnostic> {
    let exported = recipe
        .exports
        .iter()
        .flat_map(|export| export.layer.iter().chain(&export.masks))
        .map(String::as_str);
    let used: BTreeSet<_> =
        references(recipe, stacks).map(|(_, name)| name).chain(exported).collect();
    let unused = stacks.list[1..].iter().filter(|stack| !used.contains(stack.name));
    let mut found: Vec<_> = unused
        .map(|stack| {
            Diagnostic::on(stack.path.clone(), format!("nothing reads the field {:?}", stack.name))
        })
        .collect();

    let full_range = |axis: Axis<'_>| {
        let [least, most] = match axis {
            Axis::Height => height.bounds,
            Axis::Slope => slope.bounds,
            Axis::Field(name) => fields[name].bounds,
        };
        [least.into(), f64::from(most).next_up()]
    };
    let certain: Vec<_> = recipe.bands.iter().map(|band| region(band, -0.5)).collect();
    let mut budget = 20_000;
    for (index, band) in recipe.bands.iter().enumerate() {
        let possible =
            if index + 1 == recipe.bands.len() { Region::new() } else { region(band, 0.5) };
        if !is_visible(possible, &certain[..index], &full_range, &mut budget) {
            let [least, most] = height.bounds;
            let name = &band.name;
            let why = "its limits leave nothing that the bands before it do not take";
            found.push(Diagnostic::on(
                format!("/bands/{index}"),
                format!(
                    "the band {name:?} cannot match: {why} (heights are from {least} to {most})"
                ),
            ));
        }
    }
    found
}

/// A band's limits, each moved outwards by `margin` times the width of its fade.
fn region(band: &Band, margin: f64) -> Region<'_> {
    let own = [
        (Axis::Height, band.above, band.below, band.blend),
        (Axis::Slope, band.steeper_than, band.flatter_than, band.slope_blend),
    ];
    let fields =
        band.when.iter().map(|when| (Axis::Field(&when.field), when.above, when.below, when.blend));
    let mut region = Region::new();
    for (axis, above, below, blend) in own.into_iter().chain(fields) {
        let limits = [
            above.map_or(f64::MIN, |edge| edge - margin * blend),
            below.map_or(f64::MAX, |edge| edge + margin * blend),
        ];
        region
            .entry(axis)
            .and_modify(|known| *known = intersection(*known, limits))
            .or_insert(limits);
    }
    region
}

fn intersection(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [libm::fmax(a[0], b[0]), libm::fmin(a[1], b[1])]
}

/// Whether part of `region` lies outside all of `covers`. Also true once `budget` runs out, since
/// it may.
fn is_visible<'a>(
    region: Region<'a>,
    covers: &[Region<'a>],
    full_range: &impl Fn(Axis<'a>) -> [f64; 2],
    budget: &mut usize,
) -> bool {
    let within = |region: &Region<'a>, axis| {
        region.get(&axis).map_or(full_range(axis), |&limits| intersection(limits, full_range(axis)))
    };
    let mut pieces = vec![(region, 0)];
    while let Some((mut piece, next)) = pieces.pop() {
        if piece.keys().map(|&axis| within(&piece, axis)).any(|[from, to]| from >= to) {
            continue;
        }
        let Some(cover) = covers.get(next).filter(|_| *budget > 0) else { return true };
        for (&axis, &[from, to]) in cover {
            let limits = within(&piece, axis);
            for outside in [[f64::MIN, from], [to, f64::MAX]] {
                *budget = budget.saturating_sub(piece.len());
                let mut rest = piece.clone();
                rest.insert(axis, intersection(limits, outside));
                pieces.push((rest, next + 1));
            }
            piece.insert(axis, intersection(limits, [from, to]));
            if *budget == 0 {
                return true;
            }
        }
    }
    false
}

pub(super) fn erosion_warning(stacks: &Stacks<'_>, erosion: &dyn Erosion) -> Option<Diagnostic> {
    let (index, _) =
        stacks.height().active().find(|(_, entry)| entry.step.role() == Some(Role::Erosion))?;
    Some(Diagnostic::on(format!("/height/{index}"), erosion.warning()?.to_owned()))
}

/// Warns of lakes, rivers and roads that a later `Erode` would wear away.
pub(super) fn order_warnings(stacks: &Stacks<'_>, version: Version) -> Vec<Diagnostic> {
    let height = stacks.height();
    let Some((erode, entry)) =
        height.active().find(|(_, entry)| entry.step.role() == Some(Role::Erosion))
    else {
        return vec![];
    };
    let keeps = entry.reads.iter().any(|(param, _)| *param == "keep");
    let wears_away = |role: Role| {
        role == Role::Road || role == Role::Water && !version.erosion_takes_drawn_water()
    };
    let eroded = height.active().filter(|&(index, entry)| {
        index < erode && !keeps && entry.step.role().is_some_and(wears_away)
    });
    let message =
        "the Erode below will wear this away; move it below Erode, or cover it with Erode's `keep`";
    eroded
        .map(|(_, entry)| Diagnostic::on(format!("/height/{}", entry.index), message.to_owned()))
        .collect()
}

/// Warnings for parameters that the erosion engine ignores. Each applies only if the recipe's text
/// states the parameter.
pub(crate) fn ignored_parameters(recipe: &Recipe) -> Vec<Diagnostic> {
    let engine = Version::new(recipe.version).and_then(Version::engine);
    let ignored = engine.map_or(&[][..], |engine| engine.ignored());
    let warn = |index: usize| {
        ignored.iter().map(move |(param, message)| {
            Diagnostic::on(format!("/height/{index}/{param}"), (*message).to_owned())
        })
    };
    let erodes = |&index: &usize| recipe.height[index].behaviour().role() == Some(Role::Erosion);
    (0..recipe.height.len()).filter(erodes).flat_map(warn).collect()
}

/// Warns of steps that are not back where they began after one loop of the animation.
pub(crate) fn loop_warnings(recipe: &Recipe) -> Vec<Diagnostic> {
    let stacks = stacks(recipe);
    let mut found = Vec::new();
    let is_whole = |count: f64| (count - count.round()).abs() < 1e-9;
    for (number, stack) in stacks.list.iter().enumerate() {
        for (index, entry) in stack.active() {
            let mut warn = |param: &str, advice: &str| {
                let message = format!("this `{param}` makes the loop jump; {advice}");
                found.push(Diagnostic::on(format!("{}/{index}/{param}", stack.path), message));
            };
            let Pattern { period, flow, scroll, .. } = entry.step.pattern();
            if !is_whole(flow) {
                warn("flow", "make it a whole number");
            }
            let inherited =
                || entry.step.displaces().then(|| stacks.period(number, index)).flatten();
            let period = period.or_else(inherited).unwrap_or_default();
            if (0..2).any(|axis| scroll[axis] != 0.0 && !is_whole(scroll[axis] / period[axis])) {
                warn("scroll", "give the step a `period`, and scroll by a multiple of it");
            }
        }
    }
    found
}
