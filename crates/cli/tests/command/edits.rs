//! Edits on the command line, and in shaders.

use crate::gpu::compare;
use crate::{Desk, has_gl};
use landform::{Channel, Edit, Edits, Grid, Raster, Region, World};
use landform_viewer::Gpu;

const RECIPE: &str = r##"World(
    map: (extent: 64, size: 65),
    height: [Noise(size: 90, range: (10, 40))],
    bands: [(name: "sand", color: "#dc9", below: 20), (name: "rock", color: "#777", above: 30), (name: "grass", color: "#684")],
    scatter: [(name: "pine", spacing: 9)],
)"##;

fn save(desk: &Desk, edit: Edit) {
    desk.write("a.edits", Edits::from_iter([edit]).to_bytes());
}

#[test]
fn exports_see_them_and_finished_tiles_are_made_again_when_they_change() {
    let desk = Desk::with(RECIPE);
    for height in [77.0, 78.0] {
        save(&desk, Edit::flatten(Region::circle([0.0; 2], 99.0), height));
        desk.run("landform export w.ron --edits a.edits -o tiles/h.r32 --tile 33");
        let tile = desk.list("tiles").into_iter().find(|name| name.ends_with(".r32")).unwrap();
        assert_eq!(desk.floats(&format!("tiles/{tile}")), [height as f32; 33 * 33]);
        assert_eq!(desk.json(&format!("tiles/{tile}.json"))["edits"], 1);
    }
    save(&desk, Edit::clear(Region::circle([0.0; 2], 99.0)));
    desk.run("landform export w.ron -o all.csv");
    desk.run("landform export w.ron -o none.csv --edits a.edits");
    assert!(desk.text("all.csv").contains("pine") && !desk.text("none.csv").contains("pine"));
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_reason() {
    let desk = Desk::with(RECIPE);
    desk.refuses("landform check w.ron --edits a.edits", "cannot read a.edits");
    desk.refuses("landform check w.ron --edits w.ron", "not edits");
    save(&desk, Edit::paint(Region::circle([0.0; 2], 9.0), "snow"));
    let [_, errors] = desk.expect(0, "landform sample w.ron 0,0 --edits a.edits");
    assert!(
        errors.contains("a.edits: 1 edit is skipped, since no band is called \"snow\""),
        "{errors}"
    );
    let edits = Edits::from_iter([Edit::dig(Region::circle([0.0; 2], 9.0), 1.0)]);
    World::from_ron(RECIPE).unwrap().with_edits(&edits).unwrap();
    desk.write("a.edits", edits.to_bytes());
    desk.run("landform sample w.ron 0,0 --edits a.edits --coarse 50");
    desk.refuses("landform sample w.ron 0,0 --edits a.edits --seed 99", "other ground");
    desk.run("landform sample w.ron 0,0 --edits a.edits --seed 99 --force");
    desk.write("a.edits", &desk.read("a.edits")[..30]);
    desk.refuses("landform check w.ron --edits a.edits", "cut short");
}

#[test]
fn shaders_agree_with_the_cpu_near_and_far() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    let plain = World::from_ron(RECIPE).unwrap();
    let raster = Raster::new([4, 3], (0..12).map(|at| (at * at % 7) as f32).collect()).unwrap();
    for origin in [0.0, 1e9] {
        let edit = |index: u32| {
            let [x, z] = [index * 37 % 101, index * 53 % 97].map(|at| origin + 2.0 * f64::from(at));
            let corners = [[x, z], [x + 19.0, z + 3.0], [x + 2.0, z - 14.0]];
            let edit = match index % 7 {
                0 => Edit::flatten(Region::rectangle([x, z], [15.0, 8.0], 30.0), 33.0),
                1 => Edit::dig(Region::circle([x, z], 6.0), 4.0),
                2 => Edit::smooth(&plain, Region::polygon(corners), 6.0).unwrap(),
                3 => Edit::path(corners.map(|[east, south]| [east, 25.0 + south - z, south]), 3.0),
                4 => Edit::stamp(&raster, [x, z], [20.0, 12.0], 70.0, 1.5),
                5 => Edit::paint(Region::line(corners, 5.0), "rock"),
                _ => Edit::paint(Region::circle([x, z], 9.0), "sand"),
            };
            edit.blend(4.0)
        };
        let world = plain.with_edits(&(0..200).map(edit).collect()).unwrap();
        let grid = Grid::new([origin - 10.0; 2], 1.75, [128; 2]).unwrap();
        for channel in
            [Channel::Height, Channel::Weight(0), Channel::Green, Channel::Field("road".into())]
        {
            compare(&mut gpu, &format!("{channel:?}"), &world, channel, &grid);
        }
    }
}

#[test]
fn shaders_agree_on_canals_ponds_drains_and_holes() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    let text = "World(version: 3, height: [Plane(from: (0, 500), to: (0, -500), range: (10, 60)),
        Line(points: [(0, -900), (0, 900)], width: 2, blend: 60, value: -12), River(points: [(0, -480), (0, 480)], width: 6)])";
    let plain = World::from_ron(text).unwrap();
    let level = f64::from(plain.water_level_at(0.0, 0.0).unwrap());
    let edits = [
        Edit::flatten(Region::line([[-40.0, 0.0], [40.0, 0.0]], 3.0), level + 4.0),
        Edit::flatten(Region::line([[0.0, 60.0], [290.0, 60.0]], 3.0), level - 6.0),
        Edit::drain(Region::circle([90.0, 60.0], 6.0)),
        Edit::pour(Region::circle([120.0, -50.0], 16.0), 42.0),
        Edit::hole(Region::circle([160.0, 0.0], 9.0)),
    ];
    let world = plain.with_edits(&edits.map(|edit| edit.blend(4.0)).into_iter().collect()).unwrap();
    let grid = Grid::new([-50.3, -100.3], 1.3, [270, 140]).unwrap();
    for name in ["height", "water_level", "hole"] {
        compare(&mut gpu, name, &world, Channel::Field(name.into()), &grid);
    }
}

#[test]
fn meshes_and_the_engines_sets_have_holes() {
    let desk =
        Desk::with("World(version: 3, map: (extent: 64, size: 65), height: [Constant(value: 5)])");
    save(&desk, Edit::hole(Region::rectangle([10.0, -20.0], [4.0, 6.0], 0.0)));
    for flags in ["", "--max-error 0.5"] {
        desk.run(&format!("landform export w.ron --edits a.edits -o a.obj {flags}"));
        let text = desk.text("a.obj");
        let numbers = |kind: &str| -> Vec<Vec<f64>> {
            let word = |word: &str| word.split('/').next().unwrap().parse().unwrap();
            let lines = text.lines().filter_map(|line| line.strip_prefix(kind));
            lines.map(|line| line.split(' ').map(word).collect()).collect()
        };
        let vertices = numbers("v ");
        let area = |face: &Vec<f64>| {
            let [a, b, c] = [0, 1, 2].map(|corner| &vertices[face[corner] as usize - 1]);
            ((b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2])).abs() / 2.0
        };
        assert_eq!(numbers("f ").iter().map(area).sum::<f64>(), 64.0 * 64.0 - 24.0);
    }
    desk.run("landform export w.ron --edits a.edits --for unity --out-dir unity");
    let holes = desk.picture("unity/holes.png").into_luma16().into_raw();
    assert_eq!(holes.iter().filter(|&&code| code == u16::MAX).count(), 24);
    assert_eq!(holes[12 * 64 + 42], u16::MAX);
    desk.run("landform export w.ron --edits a.edits --for unreal --out-dir unreal");
    assert!(desk.picture("unreal/holes.png").into_luma16().into_raw().contains(&u16::MAX));
    desk.run("landform export w.ron --edits a.edits --for godot --out-dir godot");
    let control = desk.path("godot/control.exr");
    let read = exr::prelude::read_first_flat_layer_from_file(control).unwrap();
    let words = read.layer_data.channel_data.list[0].sample_data.values_as_f32();
    assert_eq!(words.filter(|word| word.to_bits() & 4 != 0).count(), 24);
}

#[test]
fn a_cache_serves_later_runs() {
    let desk = Desk::with(
        "World(version: 3, height: [Noise(size: 900, range: (9, 200)), Erode(cell: 30)])",
    );
    let sample = |flags: &str| desk.run(&format!("landform sample w.ron 5,7 {flags}"));
    assert!(
        [sample("--cache tiles"), sample("--cache tiles")].iter().all(|own| *own == sample(""))
    );
    assert!(desk.list("tiles").iter().all(|name| name.ends_with(".tile")));
    assert!(desk.list("tiles").len() > 3);
    desk.refuses("landform sample w.ron 5,7 --cache w.ron", "cannot keep tiles in w.ron");
}

#[cfg(target_os = "linux")]
#[test]
fn edits_that_do_not_fit_the_memory_are_refused_with_the_reason() {
    let desk = Desk::with("World(version: 3, height: [Constant(value: 5)])");
    let dig = |index: u32| Edit::dig(Region::circle([f64::from(index), 0.0], 0.4), 1.0);
    desk.write("many.edits", (0..1_000_000).map(dig).collect::<Edits>().to_bytes());
    let script = "ulimit -v 250000; exec \"$0\" sample w.ron 0,0 --edits many.edits";
    let output = desk
        .command("sh -c")
        .args([script, env!("CARGO_BIN_EXE_landform")])
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && errors.contains("of these 1000000 edits fit in memory"),
        "{errors}"
    );
}
