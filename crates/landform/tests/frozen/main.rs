//! Each recipe version and the edits, frozen. These recipes give these hashes on every platform and in
//! every later release. If this fails, mend the code: new output needs a new version, beside these.
//! A fixture for something new only adds a line.

macro_rules! fixtures {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!($folder, $name, ".ron")))),*]
    };
}

// It needs files, and the runner for WebAssembly cannot leave a test out.
#[cfg(all(feature = "import", not(target_arch = "wasm32")))]
mod coverage;
mod edited;
mod files;
mod fingerprints;
mod hashing;
#[cfg(feature = "import")]
mod surveys;
mod third;

use landform::{Edits, Loader, Raster, Recipe, World};

type Fixture = (&'static str, &'static str);

const FIRST: &[Fixture] = fixtures!("../version1/": "island", "classic", "archipelago", "lakes", "continents",
    "mountains", "canyons", "dunes", "tileable", "clouds", "fire", "every-step", "far-area",
    "every-octave", "every-shape", "every-erosion", "eroded-import", "eroded-period");
/// Those of them that name no version have what came with version 2, in version 1.
const SECOND: &[Fixture] = fixtures!("../version2/": "after-erode", "rivers", "rivers-period", "rivers-area", "shapes", "drawn", "surfaces", "clearance", "vast", "imports", "pictures", "captures", "like");

const PRESETS: &[Fixture] = fixtures!("../version2/presets/": "archipelago", "canyons", "classic", "clouds",
    "continents", "dunes", "fire", "fjords", "island", "lakes", "level", "mountains", "tileable");
/// The recipes of version 1 that are frozen in version 2 as well.
const MOVED: [&str; 9] = [
    "every-step",
    "every-octave",
    "every-shape",
    "tileable",
    "fire",
    "clouds",
    "shapes",
    "drawn",
    "captures",
];

fn moved() -> impl Iterator<Item = (&'static str, World)> {
    let chosen = FIRST.iter().chain(SECOND).filter(|(name, _)| MOVED.contains(name));
    chosen.map(|&(name, text)| {
        (name, loader().recipe(&Recipe::from_ron(text).unwrap().version(2)).unwrap())
    })
}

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
    let oblong = include_bytes!("../version1/oblong.r32")
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes);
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
    let can_read = |name: &&str| cfg!(feature = "import") || !name.contains("picture");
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
fn each_recipe_of_version_1_gives_its_hashes() {
    compare(
        FIRST,
        [include_str!("../version1/hashes.txt"), include_str!("../version1/details.txt")],
    );
}

#[test]
fn each_recipe_of_version_2_gives_its_hashes() {
    let expected =
        [include_str!("../version2/hashes.txt"), include_str!("../version2/details.txt")];
    compare(SECOND, expected);
}

#[test]
fn each_recipe_with_edits_gives_its_hashes() {
    let line = |&(name, text): &Fixture| {
        let plain = loader().ron(text).unwrap();
        let bytes = edited::in_format_1(&edited::edits(&plain));
        let world = plain.with_edits(&Edits::from_bytes(&bytes).unwrap()).unwrap();
        let saved = hashing::hash(bytes.into_iter().map(u64::from));
        let prints = [saved, plain.fingerprint(), world.fingerprint()];
        line(name, &[&prints[..], &hashing::hashes(&world)].concat())
    };
    let chosen =
        FIRST.iter().chain(SECOND).filter(|(name, _)| ["lakes", "clearance"].contains(name));
    let lines: Vec<_> = chosen.map(line).collect();
    expect("edits.txt", &lines, include_str!("../version2/edits.txt"));
}

fn expect(file: &str, lines: &[String], expected: &str) {
    assert!(lines.iter().eq(expected.lines()), "{file} would now be\n{}\n", lines.join("\n"));
}

#[test]
fn each_recipe_that_is_moved_to_version_2_gives_its_hashes() {
    let lines: Vec<_> = moved().map(|(name, world)| line(name, &hashing::hashes(&world))).collect();
    expect("moved.txt", &lines, include_str!("../version2/moved.txt"));
}

#[test]
fn each_recipe_of_a_preset_gives_its_hashes_in_outline() {
    let line =
        |&(name, text): &Fixture| line(name, &hashing::outline(&loader().ron(text).unwrap()));
    let lines: Vec<_> = PRESETS.iter().map(line).collect();
    expect("presets/outlines.txt", &lines, include_str!("../version2/presets/outlines.txt"));
}

#[test]
fn each_recipe_of_a_preset_gives_its_hashes_in_detail() {
    let line =
        |&(name, text): &Fixture| line(name, &hashing::glimpse(&loader().ron(text).unwrap()));
    expect(
        "presets/hashes.txt",
        &PRESETS.iter().map(line).collect::<Vec<_>>(),
        include_str!("../version2/presets/hashes.txt"),
    );
}
