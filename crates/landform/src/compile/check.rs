//! Checks of how the parts of a recipe fit together. All errors are collected in one pass.

use super::cycles::cycle;
use crate::build::{Budget, Check, Entry, Role, Stacks, ensure};
use crate::recipe::{Band, Condition, Recipe, Scatter};
use landform_core::base::{Diagnostic, suggestion};
use std::collections::{BTreeMap, BTreeSet};

/// Maximum errors of one kind. Each suggestion examines every name, and only the first few errors
/// are shown.
const MAX_ERRORS: usize = 50;
/// Maximum number of simulated steps, each of which lowers the steps above it again.
const MAX_SIMULATIONS: usize = 128;
/// Each recipe-wide budget, with its limit and the end of its error message.
const BUDGETS: [(Budget, f64, &str); 7] = [
    (Budget::Points, 50_000.0, "50,000 points; simplify some, or paint a Heightmap instead"),
    (Budget::RoadMetres, 2e6, "2,000 km of roads; remove some, or lay them as edits"),
    (Budget::RiverMetres, 5e6, "5,000 km of drawn rivers; remove some, and let Erode make them"),
    (Budget::Weathers, 4.0, "4 of Weather; use fewer, with a greater `size` and `depth`"),
    (Budget::Blurs, 16.0, "16 of Blur; use fewer, with a greater `radius`"),
    (Budget::Plates, 4.0, "4 of Plates; one makes a whole world"),
    (Budget::Likes, 4.0, "4 of Like; use fewer, or join some of their files into one"),
];
/// Maximum clearance in spacings, since every chunk computes the scatter that far around itself.
const MAX_SPACINGS: f64 = 30.0;

pub(super) fn errors(recipe: &Recipe, bands: &[Band], stacks: &Stacks<'_>) -> Vec<Diagnostic> {
    let mut found = steps(stacks);
    found.extend(unknown_fields(recipe, stacks));
    found.extend(cycle(stacks));
    found.extend(duplicates("bands", "name", bands.iter().map(|band| band.name.clone())));
    found.extend(duplicates(
        "scatter",
        "name",
        recipe.scatter.iter().map(|scatter| scatter.name.clone()),
    ));
    found.extend(unknown_bands(recipe, bands));
    found.extend(clearances(&recipe.scatter));
    found.extend(duplicates("sites", "name", recipe.sites.iter().map(|kind| kind.name.clone())));
    found.extend(super::site_checks::errors(recipe).into_iter().take(MAX_ERRORS));
    if let Some(index) = recipe.gradient.windows(2).position(|span| span[0].0 >= span[1].0) {
        found.push(Diagnostic::on(
            format!("/gradient/{}", index + 1),
            "each height of a gradient must be greater than the one before",
        ));
    }
    if let Err(error) = recipe.map.grid() {
        found.push(Diagnostic::on("/map", error.to_string()));
    }
    for (index, export) in recipe.exports.iter().enumerate() {
        found.extend(
            export.conflict().map(|(param, message)| {
                Diagnostic::on(format!("/exports/{index}/{param}"), message)
            }),
        );
    }
    found.extend(duplicates(
        "exports",
        "file",
        recipe.exports.iter().map(|export| export.comparable_path()),
    ));
    found
}

/// Checks each step's position and parameters, and the recipe-wide budgets.
fn steps(stacks: &Stacks<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut simulations = 0;
    let mut used = BUDGETS.map(|_| 0.0);
    for (number, stack) in stacks.list.iter().enumerate() {
        let mut above = Vec::new();
        for (index, entry) in stack.active() {
            simulations += usize::from(entry.step.is_simulated());
            let mut check = || -> Check {
                let many = format!(
                    "a recipe has at most {MAX_SIMULATIONS} of Road, River, Plates, Weather and Blur; join or remove some"
                );
                ensure(simulations <= MAX_SIMULATIONS || !entry.step.is_simulated(), "", &many)?;
                check_position(entry, number == 0, &above)?;
                entry.step.check()?;
                for (used, (budget, most, what)) in used.iter_mut().zip(BUDGETS) {
                    let had_room = *used <= most;
                    *used += entry.step.usage(budget);
                    ensure(
                        !had_room || *used <= most,
                        "",
                        &format!("a recipe has at most {what}"),
                    )?;
                }
                Ok(())
            };
            found.extend(check().err().map(|(param, message)| {
                Diagnostic::on(format!("{}/{index}/{param}", stack.path), message)
            }));
            above.extend(entry.step.role().filter(|role| number == 0 && !above.contains(role)));
        }
    }
    found
}

/// Checks that a step is allowed where it is, below steps with the roles in `above`.
fn check_position(entry: &Entry<'_>, is_in_height: bool, above: &[Role]) -> Check {
    match entry.step.role() {
        Some(Role::Erosion) => {
            ensure(is_in_height, "", "Erode works only in `height`; move it there")?;
            let second = "a second Erode would cut across the rivers of the first; remove one";
            ensure(!above.contains(&Role::Erosion), "", second)?;
            let masked =
                "Erode takes no mask, which would dam its rivers; use `hardness` or `area`";
            ensure(entry.mask.is_none(), "mask", masked)
        }
        Some(Role::Water | Role::Road) => {
            ensure(
                is_in_height,
                "",
                "lakes, rivers and roads work only in `height`; move this there, or for a mask use Circle or Line",
            )?;
            ensure(
                entry.mask.is_none(),
                "mask",
                "lakes, rivers and roads take no mask, which would break them; remove it",
            )
        }
        Some(Role::Climate) => {
            ensure(is_in_height, "", "Climate works only in `height`; move it there")?;
            ensure(!above.contains(&Role::Climate), "", "a world has one Climate; remove one")?;
            let masked = "Climate takes no mask; to change a place, give it fields as `temperature` or `precipitation`";
            ensure(entry.mask.is_none(), "mask", masked)
        }
        _ if entry.step.displaces() => {
            let moved =
                "this would move the valleys of Erode away from its rivers; put it above Erode";
            ensure(!above.contains(&Role::Erosion), "", moved)?;
            let moved = "this would move the land away from the lakes, rivers and roads above it; put it above them";
            ensure(!above.contains(&Role::Water) && !above.contains(&Role::Road), "", moved)
        }
        Some(Role::Surface) | None => Ok(()),
    }
}

fn unknown_fields(recipe: &Recipe, stacks: &Stacks<'_>) -> Vec<Diagnostic> {
    let unknown = references(recipe, stacks).filter(|(_, name)| stacks.find(name).is_none());
    let diagnostic = |(path, name): (String, &str)| {
        Diagnostic::on(
            path,
            format!("no field has that name, {name:?}; {}", suggestion(name, stacks.names())),
        )
    };
    unknown.take(MAX_ERRORS).map(diagnostic).collect()
}

fn unknown_bands(recipe: &Recipe, bands: &[Band]) -> Vec<Diagnostic> {
    let names: BTreeSet<_> = bands.iter().map(|band| band.name.as_str()).collect();
    let scatter = recipe.scatter.iter().enumerate().map(|(kind, own)| (("scatter", kind), &own.on));
    let sites = recipe.sites.iter().enumerate().map(|(kind, own)| (("sites", kind), &own.on));
    let on = scatter.chain(sites).flat_map(|(kind, on)| {
        on.iter().enumerate().map(move |(index, name)| (kind, index, name.as_str()))
    });
    let diagnostic = |((list, kind), index, name): ((&str, usize), usize, &str)| {
        let hint = suggestion(name, names.iter().copied());
        Diagnostic::on(
            format!("/{list}/{kind}/on/{index}"),
            format!("no band is called {name:?}; {hint}"),
        )
    };
    on.filter(|(.., name)| !names.contains(name)).take(MAX_ERRORS).map(diagnostic).collect()
}

/// Checks each scatter kind's `clear_of` and `clearance`. A kind avoids only earlier kinds, so
/// there is no cycle.
fn clearances(kinds: &[Scatter]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // For each kind: how far away other instances can affect it, and the smallest spacing involved.
    let mut earlier = BTreeMap::<&str, [f64; 2]>::new();
    for (kind, scatter) in kinds.iter().enumerate() {
        let mut own = [0.0, f64::MAX];
        for (index, name) in scatter.clear_of.iter().enumerate() {
            if let Some(&[reach, spacing]) = earlier.get(name.as_str()) {
                own = [libm::fmax(own[0], reach + scatter.clearance), libm::fmin(own[1], spacing)];
            } else if found.len() < MAX_ERRORS {
                let hint = match kinds.iter().any(|other| other.name == *name) {
                    true => "move that one up the list".into(),
                    false => suggestion(name, earlier.keys().copied()),
                };
                let message = format!("no kind above this one is called {name:?}; {hint}");
                found.push(Diagnostic::on(format!("/scatter/{kind}/clear_of/{index}"), message));
            }
        }
        if own[0] > MAX_SPACINGS * own[1] {
            let message = format!(
                "with those that it follows from, a clearance can be at most {MAX_SPACINGS} times the spacing of a kind that is avoided; lower it"
            );
            found.push(Diagnostic::on(format!("/scatter/{kind}/clearance"), message));
        }
        earlier.insert(&scatter.name, [own[0], libm::fmin(own[1], scatter.spacing)]);
    }
    found
}

/// The path of each parameter that names a field, and that name.
pub(super) fn references<'a>(
    recipe: &'a Recipe,
    stacks: &'a Stacks<'_>,
) -> impl Iterator<Item = (String, &'a str)> {
    let steps = stacks.list.iter().flat_map(|stack| {
        stack.entries.iter().enumerate().flat_map(move |(index, entry)| {
            entry.reads.iter().map(move |(param, name)| {
                (format!("{}/{index}/{param}", stack.path), name.as_str())
            })
        })
    });
    let bands = recipe
        .bands
        .iter()
        .enumerate()
        .flat_map(|(band, Band { when, .. })| conditions(format!("/bands/{band}"), when));
    let scatter = recipe.scatter.iter().enumerate();
    let scatter = scatter.filter_map(|(index, scatter)| {
        Some((format!("/scatter/{index}/density"), scatter.density.as_deref()?))
    });
    let limits = recipe
        .scatter
        .iter()
        .enumerate()
        .flat_map(|(kind, Scatter { when, .. })| conditions(format!("/scatter/{kind}"), when));
    let sites = recipe
        .sites
        .iter()
        .enumerate()
        .flat_map(|(kind, site)| conditions(format!("/sites/{kind}"), &site.when));
    steps.chain(bands).chain(scatter).chain(limits).chain(sites)
}

/// The path of each condition's field below `owner`, and its name.
fn conditions(owner: String, when: &[Condition]) -> impl Iterator<Item = (String, &str)> {
    when.iter()
        .enumerate()
        .map(move |(index, when)| (format!("{owner}/when/{index}/field"), when.field.as_str()))
}

/// An error for each name in a list that repeats an earlier one.
fn duplicates(list: &str, param: &str, names: impl Iterator<Item = String>) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let again = names.enumerate().filter(|(_, name)| !seen.insert(name.clone()));
    again
        .map(|(index, name)| {
            Diagnostic::on(
                format!("/{list}/{index}/{param}"),
                format!("{name:?} is defined twice; rename or remove one"),
            )
        })
        .collect()
}
