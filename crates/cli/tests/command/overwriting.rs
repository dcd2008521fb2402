//! A name from a recipe replaces only what Landform wrote.

use crate::{Desk, RAMP};
use landform::World;
use landform::recipe::Export;
use landform_export::{Error, Exporter};
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

const REFUSAL: &str = "what Landform did not write";

/// A folder whose recipe has these exports. Its cells are so small that an `.asc` gets a `.prj`.
fn exporting(exports: &str) -> Desk {
    Desk::with(&format!(
        r##"World(version: 3, map: (extent: 0.5, size: 9), height: [Noise(size: 1)],
            bands: [(name: "logo", color: "#2088d8")], exports: [{exports}])"##
    ))
}

#[test]
fn no_file_that_an_export_stands_for_replaces_an_unrelated_one_unless_forced() {
    for (export, victim) in [
        (r#"(file: "settings.json")"#, "settings.json"),
        (r#"(file: "icon.png")"#, "icon.png"),
        (r#"(file: "icon.png")"#, "icon.png.json"),
        (r#"(file: "t.png", tile: 5)"#, "t_x1_y0.png"),
        (r#"(file: "t.png", frames: 2)"#, "t_0001.png"),
        (r#"(file: "our.png", layer: Weights)"#, "our_logo.png"),
        (r#"(file: "a.asc")"#, "a.prj"),
        (r#"(file: "a.tmx")"#, "a_tiles.png"),
        (r#"(file: ".", engine: Unity)"#, "color.png"),
        (r#"(file: ".", engine: Unity)"#, "import.txt"),
    ] {
        let desk = exporting(&format!(r#"(file: "first.r16"), {export}"#));
        desk.write(victim, "{}");
        let [_, errors] = desk.expect(1, "landform export w.ron");
        assert!([REFUSAL, victim, "--force"].iter().all(|word| errors.contains(word)), "{errors}");
        assert_eq!((desk.text(victim), desk.list("").len()), ("{}".into(), 2));

        desk.run("landform export w.ron --force");
        assert_ne!(desk.read(victim), b"{}", "{victim}");
        desk.run("landform export w.ron --seed 5");
    }
}

#[test]
fn an_exported_file_that_was_changed_since_is_kept() {
    let desk = exporting(r#"(file: "a.r16"), (file: "b.tmx")"#);
    desk.run("landform export w.ron");
    for name in ["a.r16", "b_tiles.png"] {
        let mut painted = desk.read(name);
        painted[9] ^= 1;
        desk.write(name, &painted);
        desk.refuses("landform export w.ron", name);
        assert_eq!(desk.read(name), painted);
    }
}

#[test]
fn the_name_after_o_is_the_user_s_choice_but_no_other_is() {
    let desk = exporting("");
    desk.write("a.r16", "old");
    desk.run("landform export w.ron -o a.r16");
    assert_eq!(desk.codes("a.r16").len(), 81);
    for (flags, victim) in [
        ("-o b.png", "b.png.json"),
        ("-o c.asc", "c.prj"),
        ("-o d.png --layer weights", "d_logo.png"),
        ("--for blender", "terrain.glb"),
        ("", "height.png"),
    ] {
        desk.write(victim, "mine");
        desk.refuses(&format!("landform export w.ron {flags}"), victim);
        assert_eq!(desk.text(victim), "mine");
    }
}

#[test]
fn files_of_a_release_that_recorded_no_checksums_are_recognised_by_their_times() {
    let desk = exporting(r#"(file: "a.asc"), (file: "b.tmx"), (file: ".", engine: Unity)"#);
    let export_as_released = |flags: &str| {
        for name in desk
            .run(&format!("landform export w.ron {flags}"))
            .split("\n\n")
            .next()
            .unwrap()
            .lines()
        {
            let sidecar = format!("{name}.json");
            let mut record = desk.json(&sidecar);
            record.as_object_mut().unwrap().remove("crc32");
            desk.write(&sidecar, record.to_string());
        }
        for auxiliary in ["a.prj", "b_tiles.png", "import.txt"] {
            fs::remove_file(desk.path(&format!("{auxiliary}.json"))).unwrap();
        }
    };
    export_as_released("");
    export_as_released("--size 65");
    let file = File::options().write(true).open(desk.path("a.asc")).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    desk.refuses("landform export w.ron", "since: a.asc;");
}

#[test]
fn only_landform_s_own_tiles_are_called_left_over() {
    let desk = exporting("");
    desk.write("t_x1_y0.png", "mine");
    let [_, warnings] = desk.expect(0, "landform export w.ron -o t.png --tile 9");
    assert!(!warnings.contains("remove"), "{warnings}");
}

#[test]
fn a_program_learns_the_paths_beforehand_and_can_force() {
    let desk = Desk::new();
    let world = World::from_ron(RAMP).unwrap();
    let exports = ["a.png", "b.png", "c.png"].map(|name| Export::new(name).size(3.0));
    desk.write("a.png", "mine");
    desk.write("c.png.json", "mine");
    let exporter = || Exporter::new(&world, desk.path(""));
    for error in
        [exporter().preflight(&exports).unwrap_err(), exporter().run(&exports).unwrap_err()]
    {
        let Error::WouldReplace { paths, .. } = error else { panic!("{error}") };
        assert_eq!(paths, [desk.path("a.png"), desk.path("c.png.json")]);
    }
    assert_eq!(desk.list(""), ["a.png", "c.png.json"]);
    assert_eq!(exporter().force(true).run(&exports).unwrap().written.len(), 3);
}

#[test]
fn a_program_learns_beforehand_what_is_too_large_and_hears_of_no_flags() {
    let world = World::from_ron(RAMP).unwrap();
    let exporter = Exporter::new(&world, "").in_memory(1 << 20);
    exporter.preflight(&[Export::new("a.png").size(500.0)]).unwrap();
    // This file would fit, but its samples would not.
    let samples = Export::new("a.png").size(600.0);
    for (export, says) in [(samples, "smaller size"), (Export::new("a.glb").size(9e3), "`tile`")] {
        let message = exporter.preflight(&[export]).unwrap_err().to_string();
        assert!(message.contains(says) && !message.contains("--"), "{message}");
    }
}
