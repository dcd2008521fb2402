//! The sets that `--for` writes.

use crate::{Desk, ISLET, RAMP};
use serde_json::json;

/// Sand up to 10 m and then grass, on a slope that rises eastwards out of the sea, with a road along it.
const SHORE: &str = r##"World(
    version: 3,
    map: (extent: 128, size: 128),
    fields: {"east": [Plane(from: (-64, 0), to: (64, 0))]},
    height: [Plane(from: (-64, 0), to: (64, 0), range: (-32, 32)), Road(points: [(40, -30), (40, 50)], width: 3)],
    bands: [
        (name: "sea", color: "#2088d8", below: 0),
        (name: "sand", color: "#dcba96", below: 10, blend: 4),
        (name: "grass", color: "#4bba50"),
    ],
    scatter: [(name: "pine", spacing: 30)],
)"##;

fn numbers(note: &str, label: &str) -> Vec<f64> {
    let line = note.lines().find(|line| line.trim().starts_with(label)).unwrap();
    line.split(' ').filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn an_engine_s_numbers_give_back_the_heights() {
    let desk = Desk::with(RAMP);
    let note = desk.run("landform export w.ron --for unreal --out-dir u --size 250");
    let (picture, location, scale) = (
        desk.picture("u/height.png").into_luma16(),
        numbers(&note, "Location"),
        numbers(&note, "Scale"),
    );
    assert!(
        picture.dimensions() == (253, 253)
            && note.contains(&desk.text("u/import.txt"))
            && (scale[0] * 252.0 - 2000.0).abs() < 0.01
    );
    let centimetres =
        |x, y| (f64::from(picture.get_pixel(x, y)[0]) - 32768.0) / 128.0 * scale[2] + location[2];
    assert!(
        centimetres(0, 0).abs() < 0.01
            && (centimetres(252, 0) - 100.0).abs() < 0.01
            && location[..2] == [11_000.0, 20_500.0]
    );

    let note = desk.run("landform export w.ron --for unity --out-dir y --size 30");
    let raw = desk.codes("y/height.raw");
    assert_eq!(
        [raw.len(), raw[32].into(), raw[32 * 33].into()],
        [33 * 33, 65535, 0],
        "the first row is the southern one"
    );
    assert_eq!(
        [numbers(&note, "Terrain Size"), numbers(&note, "Transform")],
        [[20.0, 3.0, 20.0], [100.0, 0.0, -215.0]]
    );
    desk.run("landform export w.ron --for godot --out-dir g --size 65");
    assert_eq!(desk.json("g/height.exr.json")["size"], json!([64, 64]));
}

#[test]
fn each_set_has_its_masks_its_ground_under_water_and_its_road_in_its_own_axes() {
    let desk = Desk::with(SHORE);
    for (engine, sand, width, ends) in [
        (
            "unreal",
            "ground_weights_sand.png",
            300.0,
            [[4000.0, -3000.0, 2000.0], [4000.0, 5000.0, 2000.0]],
        ),
        ("unity", "ground_splat.png", 3.0, [[40.0, 20.0, 30.0], [40.0, 20.0, -50.0]]),
        ("godot", "ground_splat.png", 3.0, [[40.0, 20.0, -30.0], [40.0, 20.0, 50.0]]),
        ("blender", "ground_weights_sand.png", 3.0, [[40.0, 30.0, 20.0], [40.0, -50.0, 20.0]]),
    ] {
        desk.run(&format!(
            "landform export w.ron --for {engine} --out-dir {engine} --masks east,road"
        ));
        let first_row = |name: &str| {
            let picture = desk.picture(&format!("{engine}/{name}")).into_rgba8();
            [0, picture.width() - 1].map(|x| picture.get_pixel(x, 0)[0])
        };
        assert_eq!(first_row(sand), [255, 0], "{engine}");
        assert!(matches!(first_row("mask_east.png"), [0, 253..=255]), "{engine}");
        let road = &desk.json(&format!("{engine}/splines.json"))["splines"][0];
        let points = road["points"].as_array().unwrap();
        assert_eq!(json!([points.first(), points.last()]), json!(ends), "{engine}");
        assert_eq!([&road["kind"], &road["widths"][0]], [&json!("road"), &json!(width)]);
    }
    desk.refuses("landform export w.ron --for unity --masks eest", "east");
}

#[test]
fn terrain3d_gets_a_control_map_and_numbers_that_it_does_not_snap() {
    let desk = Desk::with(SHORE);
    desk.run("landform export w.ron --for godot --out-dir g");
    let file = desk.path("g/control.exr");
    let read = exr::prelude::read_first_flat_layer_from_file(file).unwrap();
    let mut red = read.layer_data.channel_data.list.last().unwrap().sample_data.values_as_f32();
    let row: Vec<_> = red.by_ref().take(128).map(f32::to_bits).collect();
    let grass = |bits: u32| {
        let [base, overlay, blend] = [bits >> 27, bits >> 22 & 31, bits >> 14 & 255];
        base * (255 - blend) + overlay * blend
    };
    // The blend's middle is at 10 m, which is x = 20.
    assert!(matches!([0, 84, 127].map(|x| grass(row[x])), [0, 127 | 128, 255]));
    assert_eq!(desk.picture("g/color.png").into_rgba8().get_pixel(9, 9)[3], 128);
    assert!(desk.text("g/scatter.csv.import").contains(r#"importer="keep""#));

    desk.write("w.ron", "World(map: (center: (20, 0), extent: 1000), height: [Noise(size: 90)])");
    let note = desk.run("landform export w.ron --for godot --out-dir g --size 256");
    assert_eq!(numbers(&note, "Vertex Spacing"), [3.95]);
    let (region, position) = (numbers(&note, "Region Size")[0], numbers(&note, "Import Position"));
    assert!(position.iter().all(|at| at % region == 0.0));
    let origin = &desk.json("g/height.exr.json")["origin"];
    assert!(
        (0..2).all(|axis| (origin[axis].as_f64().unwrap() - position[axis] * 3.95).abs() < 1e-3)
    );
}

#[test]
fn an_engine_s_limits_are_named() {
    let desk =
        Desk::with("World(map: (extent: 120000), height: [Noise(size: 9000, range: (0, 11000))])");
    for (engine, says) in [
        ("unity", "100000 m wide"),
        ("unity", "10000 m high"),
        ("godot", "from 0.25 to 100 m"),
        ("unreal", "coarse on foot"),
    ] {
        let texts = desk.expect(0, &format!("landform export w.ron --for {engine} --size 64"));
        assert!(texts.concat().contains(says), "{texts:?}");
    }
}

#[test]
fn unreal_s_tiles_lie_side_by_side_and_make_whole_components() {
    let desk = Desk::with(ISLET);
    let note = desk.run("landform export w.ron --for unreal --out-dir u --size 128 --tile 64");
    let size = numbers(&note, "Overall Resolution")[0];
    let cells = size - 1.0;
    let quads = cells / numbers(&note, "Number of Components")[0];
    assert!([63.0, 126.0, 127.0, 254.0].contains(&quads), "{note}");
    desk.run(&format!("landform export w.ron -o whole.png --size {size}"));
    let side = size as u32 / 2;
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let part = desk.picture("whole.png").crop_imm(side * x, side * y, side, side);
        assert!(desk.picture(&format!("u/height_x{x}_y{y}.png")) == part);
    }
}

#[test]
fn unreal_s_large_tiled_maps_have_2_by_2_sections_and_near_1024_components() {
    let desk = Desk::with("World(map: (extent: 12000), height: [Constant(value: 1)])");
    // This shard has no tile, so that only the note is written.
    let line = |size: u32, tile: u32| {
        format!(
            "landform export w.ron --for unreal --size {size} --tile {tile} --shard 99999/99999"
        )
    };
    for (size, tile) in [(4033, 1009), (8129, 2017), (12001, 2017), (16001, 2017), (40001, 4033)] {
        let note = desk.run(&line(size, tile));
        let [tiles, _, side] = numbers(&note, "Heightmap File")[..] else { panic!("{note}") };
        let [resolution, components] =
            ["Overall Resolution", "Number of Components"].map(|label| numbers(&note, label)[0]);
        let quads = (resolution - 1.0) / components / 2.0;
        assert!(note.contains("2x2 Sections") && note.contains(&format!("{quads}x{quads} Quads")));
        assert!([63.0, 127.0, 255.0].contains(&quads), "{note}");
        assert!(tiles % 2.0 == 1.0 && tiles * side == resolution, "{note}");
        // The largest components have 510 quads, so the widest maps need more than 32.
        assert!(components <= 1.15 * (f64::from(size) / 510.0).max(32.0), "{note}");
        assert!((resolution / f64::from(size) - 1.0).abs() < 0.15, "{note}");
    }
    desk.refuses(&line(140_001, 4033), "at most 130561 samples a side");
}
