//! Values of `World::fingerprint`, which games keep in their saves. One may change only together
//! with a correction of the ground that the changelog names.

use crate::{FIRST, PRESETS, SECOND, expect, line, loader};
use landform::{Edit, Edits, Raster, Region, World};

#[test]
fn each_recipe_keeps_its_fingerprint() {
    let folders = [("version1", FIRST), ("version2", SECOND), ("presets", PRESETS)];
    let mut lines = Vec::new();
    for (folder, fixtures) in folders {
        for (name, text) in fixtures.iter().filter(|(name, _)| *name != "pictures") {
            let world = loader().ron(text).unwrap();
            let variants =
                [world.with_seed(77), world.at_time(1.25).unwrap(), world.coarse(96.0).unwrap()];
            let prints: Vec<_> = [world].iter().chain(&variants).map(World::fingerprint).collect();
            lines.push(line(&format!("{folder}/{name}"), &prints));
        }
    }
    expect("fingerprints/recipes.txt", &lines, include_str!("../fingerprints/recipes.txt"));
}

#[test]
fn each_recipe_with_one_edit_keeps_its_fingerprint() {
    let world = World::from_ron(
        r##"World(
            version: 2,
            height: [Noise(size: 90, range: (5, 60))],
            bands: [(name: "rock", color: "#888888", above: 40), (name: "grass", color: "#44bb55")],
            scatter: [(name: "pine", spacing: 9)],
        )"##,
    )
    .unwrap();
    let circle = || Region::circle([3.1, -4.7], 6.3);
    let corners = [[0.1, 0.2], [9.3, 1.4], [4.5, 8.6]];
    let samples = Raster::new([3, 2], vec![0.5, 1.0, -2.0, 3.0, 4.0, 0.0]).unwrap();
    let codes = Raster::decode("a.r16", &[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    let edits = [
        ("flatten", Edit::flatten(circle(), 21.7).blend(1.3)),
        ("raise", Edit::raise(Region::rectangle([1.0, 2.0], [7.0, 3.0], 33.0), 0.1)),
        ("dig", Edit::dig(Region::polygon(corners), 2.2)),
        ("smooth", Edit::smooth(&world, circle(), 4.0).unwrap()),
        ("path", Edit::path(corners.map(|[x, z]| [x, 20.0 + z, z]), 1.5)),
        ("stamp", Edit::stamp(&samples, [2.0, 3.0], [9.0, 5.0], 12.0, 1.1)),
        ("stamp-codes", Edit::stamp(&codes, [2.0, 3.0], [9.0, 5.0], 0.0, 8.0)),
        ("paint", Edit::paint(Region::line(corners, 2.0), "rock")),
        ("clear", Edit::clear(circle())),
        ("clear-kind", Edit::clear_kind(circle(), "pine")),
        ("remove", Edit::remove_id(0x1234_5678_9abc, [3.0, 4.0])),
    ];
    let fingerprint = |(name, edit): (&str, Edit)| {
        let edit = edit.moves_water(false);
        line(name, &[world.with_edits(&Edits::from_iter([edit])).unwrap().fingerprint()])
    };
    expect(
        "fingerprints/edits.txt",
        &edits.map(fingerprint),
        include_str!("../fingerprints/edits.txt"),
    );
}

#[cfg(feature = "import")]
mod imports {
    use crate::{expect, hashing, line, surveys};
    use landform::{Grid, Loader};

    /// The fingerprint, and a hash of the heights and the bounds.
    fn hashes(loader: &Loader, version: u32, params: &str) -> [u64; 2] {
        let text = format!("World(version: {version}, height: [Heightmap({params})])");
        let world = loader.ron(&text).unwrap();
        let grid = Grid::new([-150.0; 2], 23.7, [13; 2]).unwrap();
        let mut heights = vec![0.0; grid.count()];
        world.fill_heights(&grid, &mut heights).unwrap();
        heights.extend(world.bounds());
        [world.fingerprint(), hashing::hash(heights.iter().map(|height| height.to_bits().into()))]
    }

    #[test]
    fn each_recipe_with_an_import_keeps_its_fingerprint_and_its_ground() {
        const BOTH_VERSIONS: [&str; 20] = [
            r#"file: "local.asc""#,
            r#"file: "local.asc", spacing: 7, center: (20, -10), angle: 15"#,
            r#"file: "utm.asc""#,
            r#"file: "points.xyz""#,
            r#"file: "points.csv""#,
            r#"file: "N46E008.hgt""#,
            r#"file: "grey.png", spacing: 20, range: (-5, 400)"#,
            r#"file: "grey.png", spacing: 20"#,
            r#"file: "codes.r16", spacing: 20, range: (0, 900)"#,
            r#"file: "metres.r32", spacing: 20"#,
            r#"file: "utm.tif""#,
            r#"file: "utm.tif", spacing: 12"#,
            r#"file: "utm.tif", center: (40, 30), outside: -3"#,
            r#"file: "utm.tif", unit: Feet"#,
            r#"file: "utm.tif", crop: (west: 500030, south: 3999850, east: 500190, north: 3999990)"#,
            r#"file: "degrees.tif""#,
            r#"file: "tiles/*.asc""#,
            r#"file: "void.tif", missing: 12"#,
            r#"file: "below-sea.tif""#,
            r#"file: "rounded.tif""#,
        ];
        /// Version 1 misread these when it was released.
        const SECOND_VERSION: [&str; 4] = [
            r#"file: "feet.tif""#,
            r#"file: "oblong.tif""#,
            r#"file: "void.tif""#,
            r#"file: "shares.r32", spacing: 20, range: (0, 300)"#,
        ];
        let loader = surveys::loader();
        let cases = [(1, &BOTH_VERSIONS[..]), (2, &BOTH_VERSIONS), (2, &SECOND_VERSION)];
        let mut lines = Vec::new();
        for (version, steps) in cases {
            for params in steps {
                lines.push(line(&format!("{version} {params}"), &hashes(&loader, version, params)));
            }
        }
        expect("fingerprints/imports.txt", &lines, include_str!("../fingerprints/imports.txt"));
    }
}
