//! Nothing that shapes a world is without a fixture.

use crate::{FROZEN, PROVISIONAL, hashing, loader};
use landform::Recipe;
use landform::recipe::Step;
use landform::schema::{Description, Kind, Param, Value};
use std::collections::BTreeSet;

/// Parameters that change no sample, no band and no instance.
const IDLE: [&str; 6] =
    ["World.map", "World.exports", "World.version", "Scatter.shape", "Scatter.color", "Band.water"];

/// All steps have `mask` and `muted` in common, so one fixture does for each.
fn label(description: &Description, param: &Param) -> String {
    let is_shared = ["mask", "muted"].contains(&param.name);
    format!("{}.{}", if is_shared { "Step" } else { description.name }, param.name)
}

/// Adds each parameter, and each word of a choice, that can stand within a value of this kind.
fn list(kind: &Kind, wanted: &mut BTreeSet<String>) {
    match kind {
        Kind::Optional(kind) | Kind::List(kind) | Kind::Named(kind) => list(kind, wanted),
        Kind::Step => Step::DESCRIPTIONS.iter().for_each(|step| list(&Kind::Record(step), wanted)),
        Kind::Choice(words) => {
            wanted.extend(words.iter().map(|word| format!("{word} of {words:?}")))
        }
        Kind::Record(description) => {
            for param in description.params() {
                let label = label(description, param);
                if !IDLE.contains(&label.as_str()) {
                    wanted.insert(label);
                    list(&param.kind, wanted);
                }
            }
        }
        _ => {}
    }
}

/// What a value states, each with the value as it would be without that. What is required, or a
/// word, cannot be left out.
fn omissions(value: &Value) -> Vec<(String, Option<Value>)> {
    let parts: Vec<_> = match value {
        Value::List(values) | Value::Record(_, values) => values.iter().collect(),
        Value::Named(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => vec![],
    };
    let with = |index: usize, part: Value| {
        let mut whole = value.clone();
        match &mut whole {
            Value::List(values) | Value::Record(_, values) => values[index] = part,
            Value::Named(entries) => entries[index].1 = part,
            _ => unreachable!(),
        }
        whole
    };
    let mut found = Vec::new();
    for (index, &part) in parts.iter().enumerate() {
        if let Value::Record(description, _) = value {
            let param = description.params().nth(index).unwrap();
            if param.default().as_ref() != Some(part) {
                let without = param.default().map(|default| with(index, default));
                found.push((label(description, param), without));
            }
            if let Kind::Choice(words) | Kind::Optional(Kind::Choice(words)) = &param.kind {
                found.push((format!("{part} of {words:?}"), None));
            }
        }
        let within = omissions(part).into_iter();
        found.extend(within.map(|(label, without)| (label, without.map(|part| with(index, part)))));
    }
    found
}

#[test]
fn every_parameter_changes_the_hashes_of_a_fixture() {
    let mut wanted = BTreeSet::new();
    list(&Kind::Record(Recipe::description()), &mut wanted);
    assert!(wanted.len() > 150);
    // The fixtures that were written for this come last, and are the quickest.
    for (_, text) in FROZEN.iter().rev().chain(PROVISIONAL) {
        let world = loader().ron(text).unwrap();
        let own = std::cell::LazyCell::new(|| hashing::hashes(&world));
        let differs = |without: Value| {
            let other = world.loader().recipe(&Recipe::from_value(without).unwrap());
            !other.is_ok_and(|other| hashing::hashes(&other) == *own)
        };
        for (label, without) in omissions(&world.recipe().to_value()) {
            if wanted.contains(&label) && without.is_none_or(differs) {
                wanted.remove(&label);
            }
        }
    }
    assert!(
        wanted.is_empty(),
        "add a recipe to tests/provisional in which these matter: {wanted:?}"
    );
}
