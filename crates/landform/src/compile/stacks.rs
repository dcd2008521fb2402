//! Building a recipe's [`Stacks`], and the seed of each step.

use crate::build::{Entry, HEIGHT, Stack, Stacks};
use crate::recipe::{Recipe, Step};
use crate::schema::{Kind, Param, Value, hash_text};
use landform_noise::engine::derive_seed;
use std::collections::BTreeMap;

pub(super) fn stacks(recipe: &Recipe) -> Stacks<'_> {
    let height = stack(HEIGHT, "/height".into(), &recipe.height);
    let fields =
        recipe.fields.iter().map(|(name, steps)| stack(name, format!("/fields/{name}"), steps));
    Stacks {
        list: std::iter::once(height).chain(fields).collect(),
        indices: recipe.fields.keys().map(String::as_str).zip(1..).collect(),
    }
}

/// Builds one stack. A step's seed depends on the stack, the kind of step and its rank among steps
/// of that kind. So adding a filter, or muting a step, changes no other step's seed.
fn stack<'a>(name: &'a str, path: String, steps: &'a [Step]) -> Stack<'a> {
    let stack_seed = hash_text(&path);
    let mut ranks = BTreeMap::new();
    let entry = |(index, step): (usize, &'a Step)| {
        let (description, _) = step.parts();
        let rank = *ranks.entry(description.name).and_modify(|rank| *rank += 1).or_insert(0);
        let seed = derive_seed(derive_seed(stack_seed, hash_text(description.name)), rank);
        Entry {
            index,
            step: step.behaviour(),
            mask: step.mask.as_deref(),
            is_muted: step.muted,
            seed: step.behaviour().pattern().seed.unwrap_or(seed),
            reads: fields_read(step),
            last_filler: None,
            figure: step.behaviour().figure(),
        }
    };
    let mut entries: Vec<_> = steps.iter().enumerate().map(entry).collect();
    link_fillers(&mut entries);
    Stack { name, entries, path }
}

/// Sets each entry's [`Entry::last_filler`].
pub(super) fn link_fillers(entries: &mut [Entry<'_>]) {
    let mut last_filler = None;
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.last_filler = last_filler;
        last_filler = entry.step.role().map(|_| index).or(last_filler);
    }
}

/// Each parameter of a step that names a field, and that name. A muted step reads none.
pub(crate) fn fields_read(step: &Step) -> Vec<(&'static str, String)> {
    let (description, values) = step.parts();
    description.params().zip(values).filter(|_| !step.muted).filter_map(field_read).collect()
}

/// The parameter's name and the field's name, if the parameter names a field.
fn field_read((param, value): (&Param, Value)) -> Option<(&'static str, String)> {
    match (&param.kind, value) {
        (Kind::Field | Kind::Optional(Kind::Field), Value::Text(field)) => {
            Some((param.name, field))
        }
        _ => None,
    }
}

impl Recipe {
    /// Whether any step changes with time.
    pub fn is_animated(&self) -> bool {
        let mut steps = self.fields.values().flatten().chain(&self.height);
        steps.any(|step| !step.muted && step.behaviour().pattern().is_animated())
    }

    /// The effective `seed` of each step in a field, or with `None` in the height. Setting a step's
    /// `seed` to that value changes nothing, and keeps its pattern when it is moved.
    pub fn step_seeds(&self, field: Option<&str>) -> Vec<u64> {
        let stacks = stacks(self);
        let index = field.map_or(Some(0), |name| stacks.indices.get(name).copied());
        index.map_or(vec![], |index| {
            stacks.list[index].entries.iter().map(|entry| entry.seed).collect()
        })
    }
}
