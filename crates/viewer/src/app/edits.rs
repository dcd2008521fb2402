//! Changes to the shape of a recipe. They keep every pattern as it was, and every name connected.

use landform::Recipe;
use landform::recipe::{Noise, Step};
use landform::schema::{Description, Kind, Value};

/// A field's name, or `None` for the height.
pub(super) type Stack = Option<String>;

pub(super) enum Edit {
    AddStep(Stack, &'static Description),
    SwapSteps(Stack, usize, usize),
    RemoveStep(Stack, usize),
    AddField,
    RenameField(String, String),
    RemoveField(String),
    RenameBand(String, String),
}

/// A record's parameter, by its name.
pub(super) fn param<'a>(record: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    let Value::Record(description, values) = record else { return None };
    values.get_mut(description.params().position(|param| param.name == name)?)
}

fn stacks(recipe: &mut Value) -> Vec<(Stack, &mut Value)> {
    let Value::Record(description, values) = recipe else { return vec![] };
    let mut found = Vec::new();
    for (param, value) in description.params().zip(values) {
        match (param.name, value) {
            ("height", steps) => found.push((None, steps)),
            ("fields", Value::Named(fields)) => {
                found.extend(fields.iter_mut().map(|(name, steps)| (Some(name.clone()), steps)))
            }
            _ => {}
        }
    }
    found
}

fn items(list: &mut Value) -> &mut [Value] {
    if let Value::List(items) = list { items } else { &mut [] }
}

/// States the seed of each step that has one.
pub(crate) fn pin_seeds(steps: &mut Value, seeds: &[u64]) {
    for (step, &seed) in items(steps).iter_mut().zip(seeds) {
        param(step, "seed").into_iter().for_each(|own| *own = Value::Whole(seed));
    }
}

/// Leaves out each seed that a step would have anyway.
fn unpin_seeds(recipe: &mut Value) {
    let mut bare = recipe.clone();
    for step in stacks(&mut bare).into_iter().flat_map(|(_, steps)| items(steps)) {
        param(step, "seed").into_iter().for_each(|own| *own = Value::None);
    }
    let Some(bare) = Recipe::from_value(bare) else { return };
    for (stack, steps) in stacks(recipe) {
        for (step, seed) in items(steps).iter_mut().zip(bare.step_seeds(stack.as_deref())) {
            param(step, "seed")
                .into_iter()
                .filter(|own| **own == Value::Whole(seed))
                .for_each(|own| *own = Value::None);
        }
    }
}

/// Visits every name of a field or a band.
fn each_name(value: &mut Value, kind: &Kind, visit: &mut impl FnMut(&Kind, &mut String)) {
    match (value, kind) {
        (value, Kind::Optional(kind)) => each_name(value, kind, visit),
        (Value::Text(name), Kind::Field | Kind::Band) => visit(kind, name),
        (Value::List(items), Kind::List(kind)) => {
            items.iter_mut().for_each(|item| each_name(item, kind, visit))
        }
        (Value::Named(entries), Kind::Named(kind)) => {
            entries.iter_mut().for_each(|(_, item)| each_name(item, kind, visit))
        }
        (Value::Record(description, values), _) => {
            description
                .params()
                .zip(values)
                .for_each(|(param, value)| each_name(value, &param.kind, visit));
        }
        _ => {}
    }
}

/// A step as its description's example has it.
fn example(description: &Description) -> Option<Value> {
    let mut recipe = Recipe::from_ron(description.example()?).ok()?.to_value();
    let mut steps = stacks(&mut recipe).into_iter().flat_map(|(_, steps)| items(steps));
    steps.find(|step| matches!(step, Value::Record(kind, _) if *kind == description)).cloned()
}

/// Whether a step works on finished land, so that new shapes and noise go above it.
fn follows_land(step: &Value) -> bool {
    matches!(step, Value::Record(description, _) if ["Erode", "Weather", "Lake", "River", "Road"].contains(&description.name))
}

impl Edit {
    pub fn apply(self, draft: &mut Value) {
        let Some(recipe) = Recipe::from_value(draft.clone()) else { return };
        stacks(draft)
            .into_iter()
            .for_each(|(stack, steps)| pin_seeds(steps, &recipe.step_seeds(stack.as_deref())));
        let mut change = |stack: &Stack, change: &dyn Fn(&mut Vec<Value>)| {
            if let Some((_, Value::List(steps))) =
                stacks(draft).into_iter().find(|(name, _)| name == stack)
            {
                change(steps);
            }
        };
        match self {
            Self::SwapSteps(stack, a, b) => change(&stack, &|steps| steps.swap(a, b)),
            Self::RemoveStep(stack, index) => change(&stack, &|steps| drop(steps.remove(index))),
            Self::AddStep(stack, description) => {
                let Some(mut step) = example(description) else { return };
                // One that reads a field gets a new one, which can form no cycle.
                let mut field = None;
                each_name(&mut step, &Kind::Step, &mut |_, name| {
                    name.clone_from(field.insert(unused_name(&recipe)))
                });
                change(&stack, &|steps| {
                    let end = steps.iter().position(follows_land).filter(|_| !follows_land(&step));
                    steps.insert(end.unwrap_or(steps.len()), step.clone())
                });
                field.into_iter().for_each(|name| add_field(draft, &recipe, name));
            }
            Self::AddField => add_field(draft, &recipe, unused_name(&recipe)),
            Self::RemoveField(name) => {
                fields(draft, |fields| fields.retain(|(own, _)| *own != name))
            }
            Self::RenameField(_, new) if recipe.fields.contains_key(&new) => {}
            Self::RenameField(old, new) => {
                fields(draft, |fields| {
                    fields
                        .iter_mut()
                        .filter(|(name, _)| *name == old)
                        .for_each(|(name, _)| name.clone_from(&new))
                });
                each_name(draft, &Kind::Step, &mut |kind, name| {
                    rename(matches!(kind, Kind::Field), name, &old, &new)
                });
                let exports = param(draft, "exports").into_iter().flat_map(items);
                for layer in exports
                    .filter_map(|export| param(export, "layer"))
                    .filter(|layer| **layer == Value::Text(old.clone()))
                {
                    *layer = Value::Text(new.clone());
                }
            }
            Self::RenameBand(old, new) => each_name(draft, &Kind::Step, &mut |kind, name| {
                rename(matches!(kind, Kind::Band), name, &old, &new)
            }),
        }
        unpin_seeds(draft);
    }
}

fn rename(applies: bool, name: &mut String, old: &str, new: &str) {
    if applies && name == old {
        new.clone_into(name);
    }
}

fn fields(draft: &mut Value, change: impl FnOnce(&mut Vec<(String, Value)>)) {
    if let Some(Value::Named(fields)) = param(draft, "fields") {
        change(fields);
    }
}

fn unused_name(recipe: &Recipe) -> String {
    (1..)
        .map(|number| format!("field{number}"))
        .find(|name| !recipe.fields.contains_key(name))
        .unwrap_or_default()
}

fn add_field(draft: &mut Value, recipe: &Recipe, name: String) {
    let mut alone =
        Recipe::new([Step::from(Noise::new((recipe.map.extent / 4.0).max(1e-3)).octaves(3))])
            .to_value();
    fields(draft, |fields| {
        fields.extend(param(&mut alone, "height").map(|steps| (name, steps.clone())))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use landform::World;

    const TEXT: &str = r#"World(
        fields: {"hills": [Noise(size: 700)]},
        height: [Noise(size: 900), Noise(size: 90, mask: "hills"), Power(exponent: 2)],
    )"#;

    fn edited(edit: Edit) -> World {
        let mut draft = Recipe::from_ron(TEXT).unwrap().to_value();
        edit.apply(&mut draft);
        World::from_ron(&Recipe::from_value(draft).unwrap().rewrite(TEXT).unwrap()).unwrap()
    }

    #[test]
    fn moving_a_step_or_renaming_a_field_reshuffles_nothing() {
        let before = World::from_ron(TEXT).unwrap();
        for edit in [Edit::SwapSteps(None, 0, 1), Edit::RenameField("hills".into(), "downs".into())]
        {
            let after = edited(edit);
            assert_ne!(after.recipe(), before.recipe());
            assert!(
                (0..50)
                    .map(|x| f64::from(x) * 37.0)
                    .all(|x| (after.height_at(x, 5.0) - before.height_at(x, 5.0)).abs() < 1e-5)
            );
        }
    }

    #[test]
    fn no_seed_is_pinned_without_need() {
        assert!(!edited(Edit::SwapSteps(None, 1, 2)).text().contains("seed"));
    }

    #[test]
    fn every_step_that_needs_no_file_or_island_can_be_added() {
        for description in
            Step::DESCRIPTIONS.iter().filter(|step| !matches!(step.name, "Heightmap" | "Erode"))
        {
            assert_eq!(edited(Edit::AddStep(None, description)).recipe().height.len(), 4);
        }
    }
}
