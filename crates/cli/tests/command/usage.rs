//! Arguments, messages and exit statuses.

use crate::{Desk, ISLET, RAMP};
use serde_json::{Value, json};
use std::process::Stdio;

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_a_bare_call_writes_the_island_and_view_names_the_cure() {
    let desk = Desk::new();
    assert!(desk.expect(0, "landform")[1].contains("landform-out/"));
    assert_eq!(
        desk.picture("landform-out/height.png").as_luma16().unwrap().dimensions(),
        (1025, 1025)
    );
    desk.refuses("landform view classic", "landform render");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_gl_there_is_a_message_that_names_the_cure() {
    let desk = Desk::new();
    for line in ["landform render classic -o a.png", "landform export classic -o a.png --gpu"] {
        let output =
            desk.command(line).env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none").output().unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("libegl1"),
            "{output:?}"
        );
    }
    assert!(desk.list("").is_empty());
}

#[test]
fn bad_usage_is_2_and_bad_input_is_1() {
    let desk = Desk::with("World(height: [Noise(size: 0), Powr(exponent: 2)])");
    for flags in [
        "--size 0",
        "--size 3x",
        "--origin 1",
        "--spacing 0,5",
        "--spacing NaN",
        "--shard 0/2",
        "--tile 1",
        "--threads 0",
        "--for cry",
        "--bogus",
    ] {
        desk.expect(2, &format!("landform export classic -o a.png {flags}"));
    }
    assert_eq!(desk.expect(1, "landform check w.ron")[1].matches("error: w.ron:1:").count(), 2);
    desk.refuses("landform check iland", "island, level, classic");
    desk.refuses("landform check .", "cannot read");
    desk.refuses("landform sample classic 2e10,0", "outside the world");
    desk.refuses("landform export classic -o a.jpeg", ".png");
    desk.refuses("landform export classic -o a.png --layer hilshade", "did you mean \"hillshade\"");
    desk.refuses("landform export classic -o a.r16 --layer color", "use .png");
    desk.refuses("landform export classic -o a.png --range 5,5", "less than");
    desk.refuses("landform export classic -o a.png --shard 1/2", "--tile");
    desk.refuses("landform render classic -o a.png --view nope", "wireframe");
    desk.refuses("landform new w.ron", "exists already");
    assert_eq!(desk.list(""), ["w.ron"]);
}

#[test]
fn check_warns_of_a_sea_with_no_land_and_finds_mistakes_in_exports() {
    assert!(
        Desk::with("World(height: [Constant(value: -3)])").expect(0, "landform check w.ron")[1]
            .contains("all sea")
    );
    Desk::with("World(height: [],\nexports: [(file: \"a.bmp\")])")
        .refuses("landform check w.ron", "w.ron:2:11: the ending");
}

#[test]
fn flags_forgive_case_signs_spaces_and_accents() {
    let desk = Desk::new();
    desk.run("landform new mon~île.ron --preset CLASSIC --seed -3");
    desk.run("landform --threads 1 export mon~île.ron -o Été~2/OUT.PNG --size 8X4 --origin -64,−64 --range -30,570 --layer HEIGHT");
    desk.run("landform export Classic --seed -3 -o b.png --size 8x4 --origin -64,-64");
    assert_eq!(desk.read("Été 2/OUT.PNG"), desk.read("b.png"));
    let sample = |seed| desk.run(&format!("landform sample classic -5,-7 --seed {seed}"));
    assert!(sample("0x10") == sample("16") && sample("Avalon") != sample("16"));
}

#[test]
fn sample_prints_one_object() {
    let found: Value = serde_json::from_str(
        &Desk::with(
            &RAMP.replace("height:", "fields: {\"a\\\"\": [Constant(value: 0.1)]}, height:"),
        )
        .run("landform sample w.ron 110,-9 --json"),
    )
    .unwrap();
    assert_eq!(
        [&found["height"], &found["band"], &found["fields"]],
        [&json!(0.5), &json!("land"), &json!({"a\"": 0.1})]
    );
    assert!(
        (found["slope"].as_f64().unwrap() - 0.05f64.atan().to_degrees()).abs() < 1e-3
            && found["normal"][0].as_f64() < Some(0.0)
    );
}

#[test]
fn help_version_and_completions_print_and_a_closed_pipe_is_quiet() {
    let desk = Desk::new();
    assert!(
        desk.run("landform --help").contains("Examples:")
            && desk.run("landform --version").starts_with("landform 0.")
    );
    assert!(desk.run("landform completions bash").contains("--max-error"));
    for line in ["landform completions zsh", "landform presets", "landform shader classic"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn no_color_leaves_the_colour_out() {
    let desk = Desk::new();
    let is_coloured = |no_color| {
        desk.command("landform check x")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn the_plain_path_and_any_threads_write_the_same_bytes() {
    let desk = Desk::with(ISLET);
    desk.run("landform export w.ron -o a.glb --threads 3");
    assert!(
        desk.command("landform export w.ron -o b.glb --threads 1")
            .env("LANDFORM_SIMD", "scalar")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(desk.read("a.glb") == desk.read("b.glb"));
}

#[test]
fn the_sheet_of_seeds_has_a_different_picture_and_a_label_for_each() {
    let desk = Desk::new();
    desk.run("landform seeds classic -o s.png --count 4 --size 64");
    let part =
        |x, y, height| desk.picture("s.png").crop_imm(x, y, 64, height).into_luma8().into_raw();
    assert!(
        part(8, 8, 64) != part(80, 8, 64)
            && part(8, 73, 20) != part(80, 73, 20)
            && part(8, 73, 20).iter().any(|&level| level > 150)
    );
}

#[test]
fn check_names_the_steps_that_take_the_time() {
    // The finest of these cells take hundreds of times as long as the rest.
    let recipe = "World(\nheight: [\nNoise(size: 500, octaves: 1),\nCells(size: 9, octaves: 8, measure: Edge),\nRidges(size: 90, muted: true)])";
    let [report, _] = Desk::with(recipe).expect(0, "landform check w.ron");
    let lines: Vec<_> = report.lines().filter_map(|line| line.split_once("%  ")).collect();
    assert!(lines[0].1 == "Cells, line 4" && !report.contains("Ridges"), "{report}");
}

#[test]
fn check_says_what_a_recipe_with_no_version_is_missing() {
    for (version, has_note) in [("", true), ("version: 1,", false), ("Version: 2,", false)] {
        let desk = Desk::with(&format!("// A comment\nWorld({version} height: [Noise(size: 90)])"));
        let [said, warned] = desk.expect(0, "landform check w.ron");
        assert_eq!((said.contains("With `version: 3`"), &*warned), (has_note, ""), "{version}");
    }
}

#[test]
fn check_reports_the_heights_of_the_finished_land() {
    let desk = Desk::with(
        "World(version: 2, map: (extent: 3000, size: 129), height: [Noise(size: 2000, range: (100, 900)), Erode(cell: 24)])",
    );
    let report = desk.run("landform check w.ron");
    let words = report.split_once("are about").unwrap().1.split_whitespace();
    let reported: Vec<f32> = words.filter_map(|word| word.parse().ok()).take(2).collect();
    desk.run("landform export w.ron -o a.r32");
    let exported = [f32::min, f32::max].map(|pick| desk.floats("a.r32").into_iter().reduce(pick));
    for (reported, exported) in reported.iter().zip(exported) {
        assert!((reported - exported.unwrap()).abs() < 0.1, "{report} for {exported:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn seeds_shows_a_bar_on_a_terminal_and_stops_at_ctrl_c() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    if !crate::has_programs(&["script"]) {
        return;
    }
    let desk = Desk::new();
    let mut terminal = desk
        .command("env --default-signal=INT script -qec")
        .args(["exec \"$LANDFORM\" seeds mountains -o a.png --count 40", "/dev/null"])
        .envs([
            ("LANDFORM", env!("CARGO_BIN_EXE_landform")),
            ("TERM", "xterm"),
            ("SHELL", "/bin/sh"),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = terminal.stdin.take().unwrap();
    let mut screen = BufReader::new(terminal.stdout.take().unwrap());
    let mut shown = Vec::new();
    screen.read_until(b'%', &mut shown).unwrap();
    assert!(shown.ends_with(b"%"), "{}", String::from_utf8_lossy(&shown));
    keyboard.write_all(b"\x03").unwrap();
    std::io::copy(&mut screen, &mut std::io::sink()).unwrap();
    assert_eq!((terminal.wait().unwrap().code(), desk.list("").len()), (Some(130), 0));
}

#[test]
fn check_names_the_step_and_the_place_where_a_rule_of_water_fails_and_still_succeeds() {
    let desk = Desk::with(
        "World(version: 2, map: (extent: 800, size: 201), height: [Constant(value: 20),
        Road(points: [(-300, 0), (300, 0)]),
        Lake(radius: 60, level: 23, ragged: 0)])",
    );
    let [report, warned] = desk.expect(0, "landform check w.ron");
    assert!(
        warned.contains("w.ron:3:9: this Lake leaves a road under 3.0 m of water at"),
        "{warned}"
    );
    assert!(report.contains("a rule of water fails") && report.contains("every 4 m"), "{report}");
}
