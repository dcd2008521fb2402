//! Recipe version 3, and the edits of format 2.

use crate::{FIRST, Fixture, MOVED, SECOND, compare, edited, expect, hashing, line, loader};
use landform::{Edits, Recipe, World};

pub const FIXTURES: &[Fixture] = fixtures!("../version3/": "given-climate", "glaciers", "like-crop", "like-picture",
    "like-raw", "roads", "sites", "sketch", "uphill", "villages", "world");

pub const PRESETS: &[Fixture] = fixtures!("../version3/presets/": "alpine", "archipelago", "canyons", "classic",
    "clouds", "continents", "dunes", "fire", "fjords", "floodplain", "island", "lakes", "level", "mountains", "realm",
    "tileable");

/// The recipes of version 2 that are frozen in version 3 as well, beside [`MOVED`].
const ALSO_MOVED: [&str; 8] = [
    "rivers",
    "rivers-period",
    "rivers-area",
    "surfaces",
    "clearance",
    "imports",
    "pictures",
    "like",
];

/// The recipes of older versions, in version 3.
pub fn moved() -> impl Iterator<Item = (&'static str, World)> {
    let is_chosen = |name: &str| MOVED.contains(&name) || ALSO_MOVED.contains(&name);
    let chosen = FIRST.iter().chain(SECOND).filter(move |(name, _)| is_chosen(name));
    chosen.map(|&(name, text)| {
        (name, loader().recipe(&Recipe::from_ron(text).unwrap().version(3)).unwrap())
    })
}

fn lines<const N: usize>(fixtures: &[Fixture], hashes: fn(&World) -> [u64; N]) -> Vec<String> {
    let line = |&(name, text): &Fixture| line(name, &hashes(&loader().ron(text).unwrap()));
    fixtures.iter().map(line).collect()
}

#[test]
fn each_recipe_of_version_3_gives_its_hashes() {
    let expected =
        [include_str!("../version3/hashes.txt"), include_str!("../version3/details.txt")];
    compare(FIXTURES, expected);
}

#[cfg(feature = "import")]
#[test]
fn each_recipe_of_version_3_keeps_its_climate_roads_and_sites() {
    let lines = lines(FIXTURES, hashing::geography);
    expect("version3/geography.txt", &lines, include_str!("../version3/geography.txt"));
}

#[cfg(feature = "import")]
#[test]
fn each_recipe_that_is_moved_to_version_3_gives_its_hashes() {
    let lines: Vec<_> = moved().map(|(name, world)| line(name, &hashing::hashes(&world))).collect();
    expect("version3/moved.txt", &lines, include_str!("../version3/moved.txt"));
}

#[test]
fn each_recipe_of_a_preset_of_version_3_gives_its_hashes_in_outline() {
    let expected = include_str!("../version3/presets/outlines.txt");
    expect("version3/presets/outlines.txt", &lines(PRESETS, hashing::outline), expected);
}

#[test]
fn each_recipe_of_a_preset_of_version_3_gives_its_hashes_in_detail() {
    let expected = include_str!("../version3/presets/hashes.txt");
    expect("version3/presets/hashes.txt", &lines(PRESETS, hashing::glimpse), expected);
}

#[test]
fn every_preset_has_a_fixture() {
    for (name, _) in World::PRESETS {
        assert!(PRESETS.iter().any(|fixture| fixture.0 == *name), "{name} is not frozen");
    }
}

#[test]
fn each_recipe_with_edits_of_format_2_gives_its_hashes() {
    let plain = World::from_ron(
        "World(version: 3, height: [
            Plane(from: (800, 0), to: (-800, 0), range: (20, 60)),
            Noise(size: 60, range: (-1, 1)),
            River(points: [(-400, 0), (400, 0)], meander: 0),
        ])",
    )
    .unwrap();
    let mut saved = Edits::new();
    let mut lines = Vec::new();
    let mut before = hashing::waterside(&plain);
    for (name, key, edit) in edited::beside_water(&plain) {
        saved.insert(key, edit);
        // A list that has been applied records its world's ground.
        plain.with_edits(&saved).unwrap();
        let bytes = saved.to_bytes();
        let world = plain.with_edits(&Edits::from_bytes(&bytes).unwrap()).unwrap();
        let after = hashing::waterside(&world);
        assert_ne!(after, before, "the edit {name} lies where nothing is hashed");
        before = after;
        let bytes = hashing::hash(bytes.into_iter().map(u64::from));
        lines.push(line(name, &[bytes, world.fingerprint(), after]));
    }
    expect("version3/edits.txt", &lines, include_str!("../version3/edits.txt"));
}
