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
    desk.refuses(
        "landform check w.ron --edits a.edits",
        "a.edits: edit 0 cannot be applied: no band",
    );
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

#[cfg(target_os = "linux")]
#[test]
fn edits_that_do_not_fit_the_memory_are_refused_with_the_reason() {
    let desk = Desk::with("World(version: 3, height: [Constant(value: 5)])");
    let dig = |index: u32| Edit::dig(Region::circle([f64::from(index), 0.0], 0.4), 1.0);
    desk.write("many.edits", (0..400_000).map(dig).collect::<Edits>().to_bytes());
    let script = "ulimit -v 250000; exec \"$0\" sample w.ron 0,0 --edits many.edits";
    let output = desk
        .command("sh -c")
        .args([script, env!("CARGO_BIN_EXE_landform")])
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && errors.contains("of these 400000 edits fit in memory"),
        "{errors}"
    );
}
