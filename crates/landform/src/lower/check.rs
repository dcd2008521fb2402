//! Mistakes in how the parts of a recipe fit together. All of them are found in one go.

use super::Remark;
use super::stacks::Stacks;
use crate::problem::suggestion;
use crate::recipe::{Action, Band, Recipe};
use std::collections::BTreeSet;

pub(super) fn mistakes(recipe: &Recipe, bands: &[Band], stacks: &Stacks<'_>) -> Vec<Remark> {
    let mut found = Vec::new();
    for stack in &stacks.list {
        for (index, line) in stack.lines.iter().enumerate().filter(|(_, line)| !line.step.muted) {
            let is_last =
                stack.path == "/height" && stacks.erode().is_some_and(|(last, _)| last == index);
            let mistake = match line.step.action {
                Action::Erode(_) if !is_last => {
                    Some(("", "Erode must be the last step of `height`; move it there".into()))
                }
                Action::Erode(_) if line.step.mask.is_some() => Some((
                    "mask",
                    "Erode takes no mask, which would dam its rivers; use `hardness` or `area`"
                        .into(),
                )),
                _ => line.step.behaviour().check().err(),
            };
            found.extend(
                mistake
                    .map(|(param, message)| (format!("{}/{index}/{param}", stack.path), message)),
            );
        }
    }
    // Each suggestion looks at every name, and only the first few mistakes are shown.
    const ENOUGH: usize = 50;
    for (path, name) in
        references(recipe, stacks).filter(|(_, name)| stacks.find(name).is_none()).take(ENOUGH)
    {
        found.push((
            path,
            format!("no field has that name, {name:?}; {}", suggestion(name, stacks.names())),
        ));
    }
    found.extend(cycle(stacks));
    found.extend(repeats("bands", "name", bands.iter().map(|band| band.name.clone())));
    found.extend(repeats(
        "scatter",
        "name",
        recipe.scatter.iter().map(|scatter| scatter.name.clone()),
    ));

    let names: BTreeSet<_> = bands.iter().map(|band| band.name.as_str()).collect();
    let on = recipe
        .scatter
        .iter()
        .enumerate()
        .flat_map(|(kind, scatter)| scatter.on.iter().zip(0..).map(move |on| (kind, on)));
    for (kind, (name, index)) in
        on.filter(|(_, (name, _))| !names.contains(name.as_str())).take(ENOUGH)
    {
        let hint = suggestion(name, names.iter().copied());
        found.push((
            format!("/scatter/{kind}/on/{index}"),
            format!("no band is called {name:?}; {hint}"),
        ));
    }
    if let Some(index) = recipe.gradient.windows(2).position(|span| span[0].0 >= span[1].0) {
        found.push((
            format!("/gradient/{}", index + 1),
            "each height of a gradient must be greater than the one before".into(),
        ));
    }
    if let Err(error) = recipe.map.grid() {
        found.push(("/map".into(), error.to_string()));
    }
    for (index, export) in recipe.exports.iter().enumerate() {
        found.extend(
            export
                .mistake()
                .map(|(param, message)| (format!("/exports/{index}/{param}"), message.into())),
        );
    }
    found.extend(repeats(
        "exports",
        "file",
        recipe.exports.iter().map(|export| export.comparable_path()),
    ));
    found
}

/// Each place that names a field, and that name.
pub(super) fn references<'a>(
    recipe: &'a Recipe,
    stacks: &'a Stacks<'_>,
) -> impl Iterator<Item = (String, &'a str)> {
    let steps = stacks.list.iter().flat_map(|stack| {
        stack.lines.iter().enumerate().flat_map(move |(index, line)| {
            line.reads.iter().map(move |(param, name)| {
                (format!("{}/{index}/{param}", stack.path), name.as_str())
            })
        })
    });
    let bands = recipe.bands.iter().enumerate().flat_map(|(band, Band { when, .. })| {
        when.iter().enumerate().map(move |(index, when)| {
            (format!("/bands/{band}/when/{index}/field"), when.field.as_str())
        })
    });
    let scatter = recipe.scatter.iter().enumerate();
    let scatter = scatter.filter_map(|(index, scatter)| {
        Some((format!("/scatter/{index}/density"), scatter.density.as_deref()?))
    });
    steps.chain(bands).chain(scatter)
}

fn repeats(list: &str, param: &str, names: impl Iterator<Item = String>) -> Vec<Remark> {
    let mut seen = BTreeSet::new();
    let again = names.enumerate().filter(|(_, name)| !seen.insert(name.clone()));
    again
        .map(|(index, name)| {
            (
                format!("/{list}/{index}/{param}"),
                format!("{name:?} is defined twice; rename or remove one"),
            )
        })
        .collect()
}

/// The first ring of fields that read each other, by a depth-first search.
fn cycle(stacks: &Stacks<'_>) -> Option<Remark> {
    let reads = |stack: usize| {
        let lines = stacks.list[stack].lines.iter().enumerate();
        lines.flat_map(|(index, line)| {
            line.reads
                .iter()
                .filter_map(move |(param, name)| Some((index, *param, stacks.find(name)?.stack())))
        })
    };
    let (mut done, mut open) = (vec![false; stacks.list.len()], vec![false; stacks.list.len()]);
    for root in 0..stacks.list.len() {
        let mut trail = vec![(root, reads(root))];
        while let Some((stack, rest)) = trail.last_mut() {
            let stack = *stack;
            open[stack] = true;
            match rest.find(|(.., next)| !done[*next]) {
                Some((index, param, next)) if open[next] => {
                    let ring = trail
                        .iter()
                        .map(|(stack, _)| *stack)
                        .skip_while(|&stack| stack != next)
                        .chain([next]);
                    let ring: Vec<_> = ring
                        .map(|stack| stacks.list[stack].name.escape_debug().to_string())
                        .collect();
                    let message = format!(
                        "these fields read each other in a cycle: {}; break it",
                        ring.join(", ")
                    );
                    return Some((format!("{}/{index}/{param}", stacks.list[stack].path), message));
                }
                Some((.., next)) => trail.push((next, reads(next))),
                None => {
                    done[stack] = true;
                    trail.pop();
                }
            }
        }
    }
    None
}
