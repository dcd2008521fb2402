//! The rows for real worlds, against the last release.

use crate::rivals::{self, Rival, process};
use crate::table::row;
use crate::work::{CHUNKS, POINTS, SIDE, WINDOWS, stopwatch};
use std::path::Path;
use std::process::Command;

const WORLDS: [&str; 4] = ["island", "archipelago", "continents", "mountains"];
const SAMPLES: usize = WINDOWS * SIDE * SIDE;
const RELEASE: &str = "the release";

/// A stopwatch that is set up only if its row is chosen.
fn ours(name: &str) -> impl FnMut() -> f64 {
    let mut watch = None;
    move || watch.get_or_insert_with(|| stopwatch(name))()
}

pub fn rows() {
    let release = Rival::new(|| Command::new(rivals::release().join("examples/release")));
    let both = |work: &str, must: f64, samples: usize, name: &str| {
        row([work, RELEASE], must, samples, ours(name), release.asked(name));
    };
    for world in WORLDS {
        both(&format!("Heights and bands, `{world}`"), 3.0, SAMPLES, &format!("bands {world}"));
    }
    for world in WORLDS {
        let samples = WINDOWS * CHUNKS * CHUNKS * 65 * 65;
        both(&format!("Drawable 65² chunks, `{world}`"), 2.0, samples, &format!("chunks {world}"));
    }
    let names = [0, 1, 2].map(|index| format!("heights {}", WORLDS[index]));
    let mut own = names.each_ref().map(|name| ours(name));
    let mut theirs = names.each_ref().map(|name| release.asked(name));
    row(
        ["Heights alone, the mean of the first three", RELEASE],
        1.25,
        names.len() * SAMPLES,
        || own.iter_mut().map(|watch| watch()).sum(),
        || theirs.iter_mut().map(|watch| watch()).sum(),
    );
    both("`height_at`, `island`", 1.25, WINDOWS * POINTS * POINTS, "points island");
    both("Scatter, for each m² of 1 km², `island`", 1.25, WINDOWS * 1_000_000, "scatter island");
    both("An adaptive mesh of 512² at 2 m, to 1 m, `island`", 2.0, SAMPLES, "mesh island");

    let against = "the release on version 1's";
    let work = "Heights and bands, version 2's `island`";
    row([work, against], 1.5, SAMPLES, ours("bands island-2"), release.asked("bands island"));
    let folder = tempfile::tempdir().unwrap();
    let old =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/landform/tests/version1/island.ron");
    std::fs::copy(old, folder.path().join("old.ron")).unwrap();
    let own = || env!("CARGO_BIN_EXE_landform").into();
    let theirs = || rivals::release().join("landform");
    row(
        ["Version 2's `island` from cold to a 1025² colour map, whole process", against],
        0.7,
        1025 * 1025,
        process(folder.path(), own, "export island -o ours.png --layer color --size 1025"),
        process(folder.path(), theirs, "export old.ron -o theirs.png --layer color --size 1025"),
    );
}
