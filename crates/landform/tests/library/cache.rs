//! The cache of tiles on disk.

use crate::{bits, cases, field, square};
use landform::{Loader, TileUsage};
use proptest::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

const LAND: &str =
    "World(version: 3, height: [Noise(size: 900, range: (-9, 200)), Erode(cell: 30)])";

/// The land as a new process would read it.
fn run(loader: Loader, text: &str) -> (Vec<u32>, TileUsage) {
    let world = loader.ron(text).unwrap();
    (bits(&field(&world, "water_level", &square([100.0; 2], 9.0, 40))), world.tile_usage())
}

fn cached(folder: &Path) -> Loader {
    Loader::new().cache(folder, 512).unwrap()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    all.sort();
    all
}

#[test]
fn a_second_run_of_any_simulation_makes_no_tile() {
    for text in [
        LAND,
        "World(version: 2, height: [Noise(size: 900, range: (-9, 200)), Erode(cell: 30), Weather(size: 60, depth: 5)])",
        r#"World(version: 3, height: [Plates(size: 9000, land: 0.9), Climate(), Erode(cell: 90)],
            sites: [(name: "farm", spacing: 900)], networks: [(between: "farm")])"#,
    ] {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = [(); 2].map(|()| run(cached(folder.path()), text));
        assert!(first.0 == second.0 && first.1.made > 0, "{text}");
        assert!(second.1.made == 0 && second.1.loaded > 0, "{text}: {:?}", second.1);
    }
}

#[test]
fn stores_that_share_a_folder_make_each_tile_once() {
    let folder = tempfile::tempdir().unwrap();
    let (expected, alone) = run(Loader::new(), LAND);
    let runs = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| run(cached(folder.path()), LAND)))
            .map(|own| own.join().unwrap())
    });
    assert!(runs.iter().all(|(land, _)| *land == expected));
    assert_eq!(runs.iter().map(|(_, usage)| usage.made).sum::<u64>(), alone.made);
}

#[test]
fn it_keeps_to_its_budget_spares_other_files_and_outlives_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (expected, usage) = run(Loader::new(), LAND);
    assert!(usage.bytes > 4 << 20);
    fs::write(folder.path().join("mine.tile"), "kept").unwrap();
    assert_eq!(run(Loader::new().cache(folder.path(), 2).unwrap(), LAND).0, expected);
    let bytes: u64 = files(folder.path()).iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes <= 2 << 20 && folder.path().join("mine.tile").exists(), "{bytes}");
    let loader = cached(folder.path());
    drop(folder);
    assert_eq!(run(loader, LAND).0, expected);
}

#[test]
fn too_little_memory_is_reported() {
    let world = Loader::new().bake_memory_mib(0).ron(LAND).unwrap();
    for x in [0.0, 9e3, 0.0, 9e3] {
        world.height_at(x, 0.0);
    }
    assert!(world.tile_usage().warning().unwrap().contains("made again"));
    assert_eq!(run(Loader::new(), LAND).1.warning(), None);
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn any_damage_costs_only_time_and_is_mended(damages in prop::collection::vec((0..6u8, any::<usize>()), 40)) {
        let folder = tempfile::tempdir().unwrap();
        let (expected, _) = run(cached(folder.path()), LAND);
        let all = files(folder.path());
        for (file, (kind, at)) in all.iter().zip(damages.into_iter().cycle()) {
            let mut bytes = fs::read(file).unwrap();
            let at = at % bytes.len();
            match kind {
                0 => bytes[at] ^= 1,
                1 => bytes.truncate(at),
                2 => bytes = fs::read(&all[at % all.len()]).unwrap_or_default(),
                3 => bytes.fill(0),
                // As a process that is killed leaves it.
                _ => fs::write(file.with_extension("part"), vec![7; 2 * at]).unwrap(),
            }
            if kind == 4 { fs::remove_file(file) } else { fs::write(file, bytes) }.unwrap();
        }
        prop_assert!(run(cached(folder.path()), LAND).0 == expected);
        let (land, usage) = run(cached(folder.path()), LAND);
        prop_assert!(land == expected && usage.made == 0);
    }
}
