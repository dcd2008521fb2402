//! Detecting fields that read each other in a cycle.

use crate::build::{FieldSource, Stacks};
use landform_core::base::Diagnostic;
use std::collections::HashSet;

/// A node of the dependency graph: a stack, and whether it is read on behalf of a step below one
/// that fills fields. Filled fields are known by then, so reading them adds no dependency.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Visit {
    stack: usize,
    is_filled: bool,
}

const HEIGHT: Visit = Visit { stack: 0, is_filled: false };

/// An edge of the graph: a step's index, one of its parameters, and the field that it names.
type Read = (usize, &'static str, FieldSource);

/// The error for the first cycle that a depth-first search finds.
pub(super) fn cycle(stacks: &Stacks<'_>) -> Option<Diagnostic> {
    let mut done = HashSet::new();
    let mut open = HashSet::new();
    for root in (0..stacks.list.len()).map(|stack| Visit { stack, is_filled: false }) {
        let mut path_so_far = vec![(root, reads(stacks, root))];
        while let Some((visit, rest)) = path_so_far.last_mut() {
            open.insert(*visit);
            match rest.find(|(_, next)| !done.contains(next)) {
                Some((read, next)) if open.contains(&next) => {
                    let ring = path_so_far
                        .iter()
                        .map(|(visit, _)| *visit)
                        .skip_while(|&visit| visit != next);
                    return Some(diagnostic(stacks, &ring.collect::<Vec<_>>(), read));
                }
                Some((_, next)) => path_so_far.push((next, reads(stacks, next))),
                None => {
                    done.insert(*visit);
                    path_so_far.pop();
                }
            }
        }
    }
    None
}

/// The outgoing edges of a node, each with the node that it leads to.
fn reads<'a>(stacks: &'a Stacks<'_>, visit: Visit) -> impl Iterator<Item = (Read, Visit)> + 'a {
    stacks.list[visit.stack].entries.iter().enumerate().flat_map(move |(index, entry)| {
        let is_filled = visit.is_filled || visit == HEIGHT && entry.last_filler.is_some();
        entry.reads.iter().filter_map(move |(param, name)| {
            let source = stacks.find(name)?;
            let next = match source {
                FieldSource::Stack(stack) => Visit { stack, is_filled },
                FieldSource::BuiltIn(field) => {
                    (field.is_final() || !is_filled).then_some(HEIGHT)?
                }
            };
            Some(((index, *param, source), next))
        })
    })
}

/// Describes a cycle. The given edge leads from the last node of `ring` back to its first.
fn diagnostic(stacks: &Stacks<'_>, ring: &[Visit], (index, param, source): Read) -> Diagnostic {
    let name = |visit: &Visit| stacks.list[visit.stack].name.escape_debug().to_string();
    let names: Vec<_> = ring.iter().chain(&ring[..1]).map(name).collect();
    let advice = match source {
        FieldSource::BuiltIn(field) if !field.is_final() => {
            "only the steps below a Climate, Erode, Weather, Like, Lake, River or Road can read what it fills"
        }
        _ => "break it",
    };
    let path = &stacks.list[ring[ring.len() - 1].stack].path;
    Diagnostic::on(
        format!("{path}/{index}/{param}"),
        format!("these fields read each other in a cycle: {}; {advice}", names.join(", ")),
    )
}
