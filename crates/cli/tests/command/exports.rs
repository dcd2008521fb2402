//! What exported files hold.

use crate::{Desk, ISLET, RAMP};
use image::AnimationDecoder;
use landform::recipe::Export;
use landform::{Grid, Mesh, World};
use serde_json::json;

#[test]
fn the_sidecar_records_the_area_and_the_range_of_the_recipe() {
    let desk = Desk::with(RAMP);
    desk.run("landform export w.ron -o a.r16 --size 3x2 --seed 7");
    let record = desk.json("a.r16.json");
    for (key, value) in [
        ("origin", json!([100.0, 200.0])),
        ("spacing", json!(10.0)),
        ("size", json!([3, 2])),
        ("range", json!([0.0, 3.0])),
        ("seed", json!(7)),
        ("version", json!(1)),
    ] {
        assert_eq!(record[key], value, "{key}");
    }
    assert!(
        desk.expect(0, "landform export w.ron -o a.r16 --size 3x2 --range 0,1")[1]
            .contains("3 samples")
    );
    assert_eq!(desk.codes("a.r16"), [0, 32768, 65535, 65535, 65535, 65535]);
}

#[test]
fn a_point_has_one_code_in_every_export_and_a_flat_world_exports() {
    let desk = Desk::with("World(height: [Constant(value: 5)])");
    desk.run("landform export classic -o a.r16 --size 257");
    desk.run("landform export classic -o b.r16 --size 3 --spacing 16 --origin 0,0");
    assert_eq!(desk.codes("a.r16")[128 * 257 + 128..][..3], desk.codes("b.r16")[..3]);
    desk.run("landform export w.ron -o c.r16 --size 2");
    assert_eq!(
        (desk.codes("c.r16"), &desk.json("c.r16.json")["range"]),
        (vec![0; 4], &json!([5.0, 5.0]))
    );
}

#[test]
fn a_ramp_of_65536_steps_survives_every_format_and_its_import() {
    let desk = Desk::with(
        "World(height: [Plane(from: (0, 0), to: (256, 0), range: (0, 256)), Plane(from: (0, 0), to: (0, 256), range: (0, 65536))])",
    );
    for (ending, more) in [
        ("png", "range: (0, 65535), spacing: 1"),
        ("r16", "range: (0, 65535), spacing: 1"),
        ("r32", "spacing: 1"),
        ("exr", "spacing: 1"),
        ("tif", ""),
        ("asc", ""),
    ] {
        desk.run(&format!("landform export w.ron -o a.{ending} --size 256 --spacing 1 --origin 0,0 --range 0,65535"));
        desk.write(
            "back.ron",
            format!(r#"World(height: [Heightmap(file: "a.{ending}", {more})])"#),
        );
        desk.run("landform export back.ron -o back.r32 --size 256 --spacing 1");
        assert!(
            desk.floats("back.r32").into_iter().eq((0..65536).map(|step| step as f32)),
            "{ending}"
        );
    }
}

#[test]
fn tiles_equal_the_whole_and_shards_equal_the_single_run() {
    let desk = Desk::with(ISLET);
    for layer in ["height", "normal"] {
        let export = |more: &str| {
            desk.run(&format!(
                "landform export w.ron --layer {layer} --size 75x50 --spacing 7.1 {more}"
            ))
        };
        export("-o whole.png");
        export(&format!("-o one/{layer}.png --tile 33"));
        (1..=4).for_each(|shard| {
            drop(export(&format!("-o many/{layer}.png --tile 33 --shard {shard}/4")))
        });
        for (x, y) in (0..6).map(|index| (index % 3, index / 3)) {
            assert!(
                desk.picture(&format!("one/{layer}_x{x}_y{y}.png"))
                    == desk.picture("whole.png").crop_imm(32 * x, 32 * y, 33, 33)
            );
        }
    }
    assert!(desk.list("one").len() == 24 && desk.list("one") == desk.list("many"));
    assert!(
        desk.list("one")
            .iter()
            .all(|name| desk.read(&format!("one/{name}")) == desk.read(&format!("many/{name}")))
    );
}

#[test]
fn a_rerun_skips_only_whole_tiles_of_the_same_recipe_and_settings() {
    let desk = Desk::new();
    let written = |more: &str| {
        desk.run(&format!("landform export classic -o t.r16 --size 65 --tile 33 {more}"))
            .lines()
            .count()
    };
    assert_eq!([written(""), written("")], [4, 0]);
    desk.write("t_x1_y0.r16", vec![0; 33 * 33 * 2]);
    assert_eq!([written(""), written("--seed 2"), written("--seed 2 --range 0,9")], [1, 4, 4]);
    assert!(
        desk.expect(0, "landform export classic -o t.r16 --size 65 --tile 65")[1]
            .contains("t_x1_y0.r16")
    );
}

#[test]
fn a_rerun_notices_another_cell_size_in_an_import() {
    let desk = Desk::with(r#"World(height: [Heightmap(file: "a.asc")])"#);
    let written = |cell: u32| {
        desk.write(
            "a.asc",
            format!("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize {cell}\n3 4"),
        );
        desk.run("landform export w.ron -o t.r16 --size 9 --tile 5").lines().count()
    };
    assert_eq!([30, 30, 40].map(written), [4, 0, 4]);
}

#[test]
fn printed_tiles_share_one_floor() {
    let desk = Desk::with(RAMP);
    desk.run("landform export w.ron -o t.stl --size 3 --tile 2 --base 1");
    for name in ["t_x0_y0.stl", "t_x1_y1.stl"] {
        let bytes = desk.read(name);
        let corners = bytes[84..].chunks(50).flat_map(|facet| facet[12..48].chunks(12));
        let heights = corners.map(|corner| f32::from_le_bytes(corner[8..].try_into().unwrap()));
        let (floor, top) =
            heights.fold((9.0, -9.0), |(least, most), z| (z.min(least), z.max(most)));
        assert_eq!(top - floor, if name == "t_x0_y0.stl" { 1.0 + 1.5 } else { 1.0 + 3.0 });
    }
}

#[test]
fn water_shows_in_a_picture_with_no_range() {
    let desk =
        Desk::with(&ISLET.replace("seed", "version: 3, seed").replace("resolution: 128,", ""));
    for layer in ["water", "discharge"] {
        desk.run(&format!("landform export w.ron -o a.png --layer {layer} --size 300"));
        let picture = desk.picture("a.png").into_luma8();
        assert!(picture.iter().filter(|grey| **grey > 60).count() > 100, "{layer}");
    }
}

#[test]
fn outputs_that_share_an_evaluation_equal_those_made_alone() {
    let desk = Desk::with(&ISLET.replace("seed: 2,", r#"seed: 2, exports: [(file: "a.png"), (file: "m/b.png", layer: Hillshade), (file: "c.r32", layer: "discharge")],"#));
    assert_eq!(desk.run("landform export w.ron --out-dir all").lines().count(), 3);
    for (name, layer) in [("a.png", "height"), ("m/b.png", "hillshade"), ("c.r32", "discharge")] {
        desk.run(&format!("landform export w.ron -o {name} --layer {layer}"));
        assert!(desk.read(name) == desk.read(&format!("all/{name}")), "{name}");
    }
}

#[test]
fn weights_sum_to_exactly_255_under_safe_and_distinct_names() {
    let desk = Desk::with(ISLET);
    for (layer, count) in [("weights", 5), ("splat", 2)] {
        let files: Vec<_> = desk
            .run(&format!("landform export w.ron -o {layer}/w.png --layer {layer}"))
            .lines()
            .map(|name| desk.picture(name))
            .collect();
        assert_eq!((files.len(), desk.list(layer).len()), (count, 2 * count));
        let depth = usize::from(files[0].color().channel_count());
        let sum = |at: usize| {
            files
                .iter()
                .flat_map(|file| &file.as_bytes()[at * depth..][..depth])
                .map(|&share| u32::from(share))
                .sum::<u32>()
        };
        assert!(
            (0..129 * 129).all(|at| sum(at) == 255)
                && files[0].as_bytes().iter().any(|share| (50..200).contains(share))
        );
    }
}

#[test]
fn pictures_follow_their_conventions() {
    // It rises to the east and to the south, each by 1 in 2.
    let desk = Desk::with("World(height: [Plane(from: (-9, -9), to: (9, 9), range: (-9, 9))])");
    let pixel = |flags: &str| {
        desk.run(&format!("landform export w.ron -o a.png --size 1 --spacing 1 {flags}"));
        desk.picture("a.png").into_bytes()
    };
    assert_eq!(
        [pixel("--layer normal"), pixel("--layer normal --convention directx")],
        [[75, 180, 232], [75, 75, 232]]
    );
    assert_eq!(
        [pixel("--layer normal --strength 0"), pixel("--layer terrarium --origin -2.5,-2.5")],
        [[128, 128, 255], [127, 253, 128]]
    );
    assert_eq!(
        [
            pixel("--layer hillshade"),
            pixel("--layer hillshade --strength 0"),
            pixel("--layer band --origin 2,2")
        ],
        [[251], [180], [1]]
    );
}

#[test]
fn frames_make_a_loop_as_files_or_as_a_gif() {
    let desk = Desk::new();
    assert_eq!(
        desk.run("landform export clouds -o c.png --layer color --size 32 --frames 4")
            .lines()
            .count(),
        4
    );
    desk.run("landform export clouds -o later.png --layer color --size 32 --time 7.5");
    assert!(
        desk.picture("c_0001.png") == desk.picture("later.png")
            && desk.picture("c_0000.png") != desk.picture("later.png")
    );
    assert!(desk.picture("later.png").as_rgba8().unwrap().pixels().any(|pixel| pixel[3] == 0));
    desk.run("landform export fire -o f.gif --size 32 --frames 10");
    let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(desk.read("f.gif")))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert!(
        frames.len() == 10
            && frames[0].buffer() != frames[5].buffer()
            && frames[0].delay().numer_denom_ms() == (300, 1)
    );
}

#[test]
fn scatter_files_hold_the_library_s_instances_and_no_formula() {
    let desk = Desk::with(ISLET);
    desk.run("landform export w.ron -o t.json");
    desk.run("landform export w.ron -o t.csv");
    let (expected, listed) = (
        World::from_ron(ISLET).unwrap().scatter([-600.0; 2], [600.0; 2]).unwrap(),
        desk.json("t.json"),
    );
    assert!(
        expected.len() > 100
            && listed.as_array().unwrap().len() == expected.len()
            && desk.text("t.csv").lines().count() == expected.len() + 1
    );
    let ([x, y, z], id) = (expected[0].position, format!("0x{:016x}", expected[0].id));
    assert_eq!(
        [&listed[0]["id"], &listed[0]["kind"], &listed[0]["position"][2]],
        [&json!(id), &json!("=pine, \"tall\""), &json!(z)]
    );
    assert!(
        desk.text("t.csv")
            .contains(&format!("\n{id},\"'=pine, \"\"tall\"\"\",{x:?},{:?},", y as f32))
    );
}

#[test]
fn the_island_at_2_m_needs_under_a_tenth_of_its_triangles_and_never_errs_by_more_than_1_m() {
    let (world, grid) =
        (crate::presets::world("island"), Grid::new([-4096.0; 2], 2.0, [4097; 2]).unwrap());
    let mut heights = vec![0.0; grid.count()];
    world.par_fill_heights(&grid, &mut heights).unwrap();
    let (mesh, mut covered) =
        (Mesh::from_heights(&grid, &heights, Some(1.0)).unwrap(), vec![false; grid.count()]);
    assert!(mesh.indices.len() / 3 < 2 * 4096 * 4096 / 10);
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|vertex| mesh.positions[vertex as usize].map(f64::from));
        let span = |axis: usize| {
            let cells = corners.map(|corner| corner[axis] as usize / 2);
            cells.into_iter().min().unwrap()..=cells.into_iter().max().unwrap()
        };
        for (row, column) in span(2).flat_map(|row| span(0).map(move |column| (row, column))) {
            let [a, b, c] =
                corners.map(|[x, y, z]| [x - 2.0 * column as f64, y, z - 2.0 * row as f64]);
            let weights =
                [(b, c), (c, a), (a, b)].map(|(from, to)| from[2] * to[0] - from[0] * to[2]);
            if weights.iter().all(|&weight| weight >= 0.0) {
                let drawn = (weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1])
                    / weights.iter().sum::<f64>();
                assert!((drawn - f64::from(heights[row * 4097 + column])).abs() <= 1.0);
                covered[row * 4097 + column] = true;
            }
        }
    }
    assert!(!covered.contains(&false));
}

#[test]
fn size_or_spacing_alone_keeps_the_extent_and_a_wrapping_mesh_is_closed() {
    let desk = Desk::with(
        r#"World(height: [], exports: [(file: "a.r32", size: 65), (file: "b.r32", spacing: 64), (file: "c.r32", size: 3, spacing: 512)])"#,
    );
    let extent = |name: &str| desk.json(&format!("{name}.json"))["extent"][0].as_f64().unwrap();
    for flag in ["--spacing 128", "--size 9"] {
        desk.run(&format!("landform export w.ron {flag}"));
        assert_eq!(["a.r32", "b.r32", "c.r32"].map(extent), [4096.0, 4096.0, 1024.0], "{flag}");
    }
    desk.run("landform export w.ron --for unity --spacing 100");
    desk.run("landform export tileable -o t.obj --size 16");
    desk.run("landform export tileable -o t.png --size 16");
    assert_eq!(["height.raw", "t.obj", "t.png"].map(extent), [4096.0, 4096.0, 3840.0]);
}

#[test]
fn a_small_memory_changes_no_file_and_makes_tiles_about_once() {
    let desk = Desk::with(
        r#"World(
            map: (extent: 14000),
            height: [Noise(size: 500, range: (0, 190)), Islands(spacing: 1000, radius: (400, 500), floor: -12), Erode(resolution: 64)],
            scatter: [(name: "pine", spacing: 8, chance: 0.01)],
        )"#,
    );
    let wide = Export::new("n.png").layer("Normal").size([2800.0, 600.0]).spacing(5.0);
    let area = |file: &str| Export::new(file).size([701.0, 151.0]).spacing(20.0);
    for export in [wide, area("t.r32").tile(26), area("s.csv"), area("s.json"), area("r.geojson")] {
        let [(roomy, all), (cramped, some)] = [512, 1].map(|mib| {
            let world =
                landform::Loader::new().bake_memory_mib(mib).file(desk.path("w.ron")).unwrap();
            let exporter = landform_export::Exporter::new(&world, desk.path(&mib.to_string()));
            let written = exporter.run(std::slice::from_ref(&export)).unwrap().written;
            let files: Vec<_> = written.iter().map(|path| std::fs::read(path).unwrap()).collect();
            (files, world.tile_usage())
        });
        assert!(roomy == cramped, "{}", export.file);
        assert!(
            all.bytes > 4 << 20 && some.made < 2 * all.made,
            "{}: {all:?}, {some:?}",
            export.file
        );
    }
    desk.run("landform export w.ron -o r.geojson --size 701x151 --spacing 20 --memory 1");
    assert!(desk.read("r.geojson") == desk.read("512/r.geojson"));
}

const ENDLESS: &str = r##"World(
    version: 3,
    map: (extent: 12000, size: 201),
    height: [Noise(size: 6000, octaves: 6, range: (100, 700)), Erode(cell: 30, lakes: 1)],
    bands: [(name: "land", color: "#c0a060")],
)"##;

#[test]
fn coarse_exports_are_recorded_and_suggested() {
    let desk = Desk::with(ENDLESS);
    desk.run("landform export w.ron -o exact.r32");
    desk.run("landform export w.ron -o rough.r32 --coarse 120");
    assert_eq!(desk.json("rough.r32.json")["coarse"], 120.0);
    assert!(
        desk.json("exact.r32.json")["coarse"].is_null()
            && desk.read("exact.r32") != desk.read("rough.r32")
    );
    desk.write(
        "own.ron",
        ENDLESS.replace("version: 3,", r#"version: 3, exports: [(file: "own.r32", coarse: 120)],"#),
    );
    desk.run("landform export own.ron");
    assert!(desk.read("own.r32") == desk.read("rough.r32"));

    let world = landform::World::from_ron(ENDLESS).unwrap();
    let advice =
        |export: Export| landform_export::Exporter::new(&world, "").advice(&[export]).unwrap();
    let wide = Export::new("a.png").size(1025.0).spacing(200.0);
    assert!(advice(wide.clone())[0].contains("`coarse` 200"));
    assert!(advice(wide.coarse(200.0)).is_empty() && advice(Export::new("a.png")).is_empty());
}

#[test]
fn version_2_clips_rivers_outlines_lakes_and_draws_unbroken_lines() {
    let desk = Desk::with(ENDLESS);
    desk.run("landform export w.ron -o map.png --layer shaded");
    desk.run("landform export w.ron -o water.geojson");
    let map = desk.picture("map.png").to_rgb8();
    let mut counts = [0; 2];
    for feature in desk.json("water.geojson")["features"].as_array().unwrap() {
        let points = feature["geometry"]["coordinates"].as_array().unwrap();
        if feature["properties"]["kind"] == "lake" {
            let ring = points[0].as_array().unwrap();
            assert!(ring.len() > 3 && ring.first() == ring.last());
            counts[0] += 1;
            continue;
        }
        for (point, width) in points.iter().zip(feature["properties"]["widths"].as_array().unwrap())
        {
            let [east, north] = [0, 1].map(|axis| point[axis].as_f64().unwrap());
            assert!(east.abs() <= 6000.0 && north.abs() <= 6000.0);
            // These are far narrower than a pixel of 60 m.
            if (8.0..30.0).contains(&width.as_f64().unwrap()) {
                let [column, row] =
                    [6000.0 + east, 6000.0 - north].map(|metres| (metres / 60.0).round() as u32);
                let [red, _, blue] = map.get_pixel(column, row).0.map(i32::from);
                assert!(blue * 10 > red * 7, "no line at {east}, {north}");
                counts[1] += 1;
            }
        }
    }
    assert!(counts[0] > 0 && counts[1] > 100);
}

#[test]
fn files_made_in_memory_equal_those_on_the_disk_and_too_many_are_refused() {
    use landform::recipe::Engine;
    use landform_export::Exporter;
    let world = World::from_ron(ISLET).unwrap();
    let files = ["a.png", "b.exr", "c.glb", "d.tif", "e.geojson", "f.stl"]
        .map(|file| Export::new(file).size(65.0));
    let exports = [
        &files[..],
        &[Export::new("set").engine(Engine::Godot).size(256.0), Export::new("g.r16").size(1500.0)],
    ]
    .concat();
    let desk = Desk::with("");
    let report = Exporter::new(&world, desk.path("out")).in_memory(1 << 28).run(&exports).unwrap();
    assert!(!desk.path("out").exists() && report.contents.len() > report.written.len());
    assert_eq!(
        Exporter::new(&world, desk.path("out")).run(&exports).unwrap().written,
        report.written
    );
    for (path, bytes) in report.contents {
        assert!(std::fs::read(&path).unwrap() == bytes, "{path:?}");
    }
    let refusal = Exporter::new(&world, "").in_memory(1 << 20).run(&exports).unwrap_err();
    assert!(refusal.to_string().contains("smaller size"), "{refusal}");
}
