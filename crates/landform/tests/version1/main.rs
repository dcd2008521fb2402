//! Recipe version 1, frozen. These recipes give these hashes on every platform and in every later
//! release. If this fails, mend the code: new output needs a new version, beside this one.
//!
//! What has not been released is in `../provisional`, whose hashes can change until it is.

// It needs files, and the runner for WebAssembly cannot leave a test out.
#[cfg(all(feature = "import", not(target_arch = "wasm32")))]
mod coverage;
mod edited;
mod files;
mod hashing;

use landform::{Edits, Loader, Raster, World};

type Fixture = (&'static str, &'static str);

macro_rules! fixtures {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!($folder, $name, ".ron")))),*]
    };
}
const FROZEN: &[Fixture] = fixtures!("": "island", "classic", "archipelago", "lakes", "continents",
    "mountains", "canyons", "dunes", "tileable", "clouds", "fire", "every-step", "far-area",
    "every-octave", "every-shape", "every-erosion", "eroded-import", "eroded-period");
const PROVISIONAL: &[Fixture] = fixtures!("../provisional/": "after-erode", "rivers", "rivers-period", "rivers-area", "shapes", "drawn", "surfaces", "clearance", "vast", "imports", "pictures");

fn loader() -> Loader {
    let samples = (0..40 * 30).map(|index| (index * index % 101) as f32);
    let codes = (0..36u16).flat_map(|index| (index * index * 53).to_le_bytes());
    let loader = files::give(Loader::new())
        .folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version1"))
        .raster("raster", Raster::new([40, 30], samples.collect()).unwrap())
        .raster("codes", Raster::decode("a.r16", &codes.collect::<Vec<_>>()).unwrap());
    if !cfg!(target_arch = "wasm32") {
        return loader;
    }
    // WebAssembly has no files.
    let oblong = include_bytes!("oblong.r32").as_chunks().0.iter().copied().map(f32::from_le_bytes);
    loader.raster("oblong.r32", Raster::new([6, 4], oblong.collect()).unwrap())
}

fn line(name: &str, hashes: &[u64]) -> String {
    let hashes: Vec<_> = hashes.iter().map(|hash| format!("{hash:016x}")).collect();
    format!("{name:12} {}", hashes.join(" "))
}

fn compare(fixtures: &[Fixture], expected: [&str; 2]) {
    let lines = |&(name, text): &Fixture| {
        let world: World = loader().ron(text).unwrap();
        (line(name, &hashing::hashes(&world)), line(name, &hashing::details(&world)))
    };
    let can_read = |name: &&str| cfg!(feature = "import") || !name.starts_with("pictures");
    let (hashes, details): (Vec<_>, Vec<_>) =
        fixtures.iter().filter(|(name, _)| can_read(name)).map(lines).unzip();
    let [old_hashes, old_details] = expected.map(|text| text.lines().filter(can_read));
    assert!(
        hashes.iter().eq(old_hashes) && details.iter().eq(old_details),
        "hashes.txt would now be\n{}\nand details.txt\n{}\n",
        hashes.join("\n"),
        details.join("\n")
    );
}

#[test]
fn each_recipe_gives_its_frozen_hashes() {
    compare(FROZEN, [include_str!("hashes.txt"), include_str!("details.txt")]);
}

#[test]
fn each_recipe_gives_its_provisional_hashes() {
    let expected =
        [include_str!("../provisional/hashes.txt"), include_str!("../provisional/details.txt")];
    compare(PROVISIONAL, expected);
}

#[test]
fn each_recipe_with_edits_gives_its_provisional_hashes() {
    let line = |&(name, text): &Fixture| {
        let plain = loader().ron(text).unwrap();
        let bytes = edited::edits(&plain).to_bytes();
        let world = plain.with_edits(&Edits::from_bytes(&bytes).unwrap()).unwrap();
        let saved = hashing::hash(bytes.into_iter().map(u64::from));
        let prints = [saved, plain.fingerprint(), world.fingerprint()];
        line(name, &[&prints[..], &hashing::hashes(&world)].concat())
    };
    let chosen =
        FROZEN.iter().chain(PROVISIONAL).filter(|(name, _)| ["lakes", "clearance"].contains(name));
    let lines: Vec<_> = chosen.map(line).collect();
    let expected = include_str!("../provisional/edits.txt");
    assert!(lines.iter().eq(expected.lines()), "edits.txt would now be\n{}\n", lines.join("\n"));
}
