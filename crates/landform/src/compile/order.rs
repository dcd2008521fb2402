//! The order in which the steps of the height are applied.
//!
//! That is the written order, except that a road can wait for the water of the steps below it.

use super::cycles::cycle;
use super::stacks::{link_fillers, stacks};
use crate::build::{BuiltIn, Entry, FieldSource, Role, Stacks, Version};
use crate::recipe::Recipe;
use landform_core::lowering::Filled;

/// A recipe's stacks, with each road that waits for water moved to just after the last such step.
pub(super) fn as_applied(recipe: &Recipe, version: Version) -> Stacks<'_> {
    let mut moved = stacks(recipe);
    let entries = &moved.height().entries;
    let turn = |entry: &Entry<'_>| {
        if entry.is_muted || !entry.step.waits_for_water(version) {
            return (entry.index, false);
        }
        // A step that reads the field `road` needs the road to be there.
        let later = entries[entry.index + 1..].iter().filter(|later| !later.is_muted);
        let water = later
            .take_while(|later| !reads_roads(&moved, later))
            .filter(|later| matches!(later.step.role(), Some(Role::Water | Role::Erosion)));
        (water.last().map_or(entry.index, |water| water.index), true)
    };
    let turns: Vec<_> = entries.iter().map(turn).collect();
    moved.list[0].entries.sort_by_key(|entry| turns[entry.index]);
    link_fillers(&mut moved.list[0].entries);
    // A step can read `water` only below some step that fills fields, which may be that road.
    if cycle(&moved).is_some() { stacks(recipe) } else { moved }
}

/// Whether a step reads the built-in field `road`, itself or through other fields.
fn reads_roads(stacks: &Stacks<'_>, entry: &Entry<'_>) -> bool {
    let mut seen = vec![false; stacks.list.len()];
    let mut pending = vec![entry];
    while let Some(entry) = pending.pop() {
        for source in entry.reads.iter().filter_map(|(_, name)| stacks.find(name)) {
            match source {
                FieldSource::BuiltIn(BuiltIn::Filled(Filled::Road)) => return true,
                FieldSource::Stack(stack) if !std::mem::replace(&mut seen[stack], true) => {
                    pending.extend(&stacks.list[stack].entries);
                }
                _ => {}
            }
        }
    }
    false
}
