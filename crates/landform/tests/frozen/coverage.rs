//! Nothing that shapes a world is without a fixture.

use crate::{FIRST, SECOND, hashing, loader, moved, third};
use landform::recipe::Step;
use landform::schema::{Description, Kind, Param, Value};
use landform::{Recipe, World};
use std::collections::BTreeSet;

/// The parameters that came with version 3, in alphabetical order.
const NEW_IN_THIRD: [&str; 58] = [
    "Climate.degree",
    "Climate.lapse",
    "Climate.latitude",
    "Climate.plants",
    "Climate.pole",
    "Climate.precipitation",
    "Climate.rain",
    "Climate.seed",
    "Climate.temperature",
    "Climate.warmth",
    "Climate.wind",
    "Erode.glaciers",
    "Erode.size",
    "Erode.snow_line",
    "Heightmap.sketch",
    "Like.channel",
    "Like.crop",
    "Like.file",
    "Like.format",
    "Like.range",
    "Like.seed",
    "Like.size",
    "Like.spacing",
    "Like.unit",
    "Like.width",
    "Network.and",
    "Network.between",
    "Network.steepest",
    "Network.width",
    "Plates.age",
    "Plates.land",
    "Plates.period",
    "Plates.seed",
    "Plates.size",
    "River.bends",
    "Road.all_water",
    "Road.bridge",
    "Road.radius",
    "Road.traverse",
    "Scatter.clumps",
    "Scatter.when",
    "SiteKind.above",
    "SiteKind.at",
    "SiteKind.below",
    "SiteKind.chance",
    "SiteKind.flatter_than",
    "SiteKind.landmark",
    "SiteKind.name",
    "SiteKind.near",
    "SiteKind.on",
    "SiteKind.radius",
    "SiteKind.seed",
    "SiteKind.spacing",
    "SiteKind.when",
    "SiteKind.within",
    "World.networks",
    "World.sites",
    r#"of ["Peak", "Pass", "Mouth", "Harbour"]"#,
];

fn is_new_in_third(label: &str) -> bool {
    NEW_IN_THIRD.iter().any(|new| label.ends_with(new))
}

/// Parameters that change no sample, no band and no instance.
const IDLE: [&str; 8] = [
    "World.map",
    "World.exports",
    "World.version",
    "Scatter.shape",
    "Scatter.color",
    "Scatter.levels",
    "Band.water",
    "Band.material",
];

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

fn parts(value: &Value) -> Vec<&Value> {
    match value {
        Value::List(values) | Value::Tuple(values) | Value::Record(_, values) => {
            values.iter().collect()
        }
        Value::Named(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => vec![],
    }
}

/// A value with the part at the end of a path of indices replaced.
fn replaced(value: &Value, path: &[usize], part: Value) -> Value {
    let mut whole = value.clone();
    *path.iter().fold(&mut whole, |value, &index| match value {
        Value::List(values) | Value::Tuple(values) | Value::Record(_, values) => &mut values[index],
        Value::Named(entries) => &mut entries[index].1,
        _ => unreachable!(),
    }) = part;
    whole
}

/// A parameter that a recipe states, or the word that it chooses.
struct Stated<'a> {
    label: String,
    path: Vec<usize>,
    value: &'a Value,
    /// A word, or a required parameter, has no default.
    default: Option<Value>,
}

fn stated<'a>(value: &'a Value, path: &[usize], found: &mut Vec<Stated<'a>>) {
    for (index, part) in parts(value).into_iter().enumerate() {
        let path = [path, &[index]].concat();
        if let Value::Record(description, _) = value {
            let param = description.params().nth(index).unwrap();
            let mut add = |label, default| {
                found.push(Stated { label, path: path.clone(), value: part, default })
            };
            if param.default().as_ref() != Some(part) {
                add(label(description, param), param.default());
            }
            if let Kind::Choice(words) | Kind::Optional(Kind::Choice(words)) = &param.kind {
                add(format!("{part} of {words:?}"), None);
            }
        }
        stated(part, &path, found);
    }
}

/// Copies of a value in which one number is doubled or halved, or one text names another field.
fn alterations(value: &Value, fields: &[&String]) -> Vec<Value> {
    match value {
        Value::Number(number) => [number * 2.0, number / 2.0].map(Value::Number).into(),
        Value::Whole(number) => [number.wrapping_mul(2), number / 2].map(Value::Whole).into(),
        Value::Text(_) => fields.iter().map(|&name| Value::Text(name.clone())).collect(),
        _ => {
            let of_part = |(index, part)| {
                alterations(part, fields)
                    .into_iter()
                    .map(move |part| replaced(value, &[index], part))
            };
            parts(value).into_iter().enumerate().flat_map(of_part).collect()
        }
    }
}

/// The parameters and words that change the hashes of none of some worlds.
fn uncovered(worlds: impl Iterator<Item = World>) -> BTreeSet<String> {
    let mut wanted = BTreeSet::new();
    list(&Kind::Record(Recipe::description()), &mut wanted);
    assert!(wanted.len() > 150);
    for world in worlds {
        let own = std::cell::LazyCell::new(|| hashing::hashes(&world));
        let recipe = world.recipe().to_value();
        let fields: Vec<_> = world.recipe().fields.keys().collect();
        let mut found = Vec::new();
        stated(&recipe, &[], &mut found);
        for Stated { label, path, value, default } in found {
            // `None` if the recipe is refused, which says nothing about the hashes.
            let differs = |other: Value| {
                let other = Recipe::from_value(replaced(&recipe, &path, other))?;
                Some(hashing::hashes(&world.loader().recipe(&other).ok()?) != *own)
            };
            let any_other_differs = || {
                alterations(value, &fields).into_iter().any(|other| differs(other) == Some(true))
            };
            if wanted.contains(&label)
                && default.is_none_or(|default| differs(default).unwrap_or_else(any_other_differs))
            {
                wanted.remove(&label);
            }
        }
    }
    wanted
}

fn worlds(version: u32) -> impl Iterator<Item = World> {
    // The fixtures that were written for this come last, and are the quickest.
    let all = FIRST
        .iter()
        .rev()
        .chain(SECOND)
        .chain(third::FIXTURES)
        .map(|(_, text)| loader().ron(text).unwrap());
    all.filter(move |world| world.recipe().version == version)
}

#[test]
fn every_parameter_changes_the_hashes_of_a_fixture_of_version_2_or_is_version_1_s_alone() {
    let mut lacking = uncovered(moved().map(|(_, world)| world).chain(worlds(2)));
    lacking.retain(|label| !is_new_in_third(label));
    assert_eq!(Vec::from_iter(lacking), ["Erode.resolution"], "add a recipe to tests/version2");
}

#[test]
fn every_parameter_changes_the_hashes_of_a_fixture_of_version_3_or_is_version_1_s_alone() {
    let lacking = uncovered(third::moved().map(|(_, world)| world).chain(worlds(3)));
    assert_eq!(Vec::from_iter(lacking), ["Erode.resolution"], "add a recipe to tests/version3");
}

#[test]
fn every_parameter_of_version_1_changes_the_hashes_of_one_of_its_fixtures() {
    /// These came with version 2, whose fixtures have them.
    const NEWER: [&str; 16] = [
        "Crop.",
        "Dunes.",
        "Strata.",
        "Erode.cell",
        "Erode.drown",
        "Erode.keep",
        "Erode.rain",
        "Erode.soil",
        "Heightmap.channel",
        "Heightmap.crop",
        "Heightmap.format",
        "Heightmap.missing",
        "Heightmap.unit",
        "Scatter.clear",
        "TerrainRgb",
        "SurveyFeet",
    ];
    let mut lacking = uncovered(worlds(1));
    lacking.retain(|label| !NEWER.iter().chain(&NEW_IN_THIRD).any(|newer| label.contains(newer)));
    assert!(lacking.is_empty(), "{lacking:?}");
}
