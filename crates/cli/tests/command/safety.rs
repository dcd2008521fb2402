//! Nothing is lost, and nothing is left half written.

use crate::{Desk, RAMP};
use std::process::Stdio;

#[test]
fn exports_cannot_replace_an_input_or_each_other() {
    let desk = Desk::with(
        r#"World(height: [Heightmap(file: "in.r32", spacing: 1)], exports: [(file: "first.png"), (file: "in.r32")])"#,
    );
    desk.write("in.r32", [0; 16]);
    desk.refuses("landform export w.ron", "an input");
    desk.write("a.png.json", RAMP);
    desk.refuses("landform export a.png.json -o a.png", "an input");
    for exports in [
        r#"(file: "a.png"), (file: "a.png.json")"#,
        r#"(file: "t.png", tile: 600), (file: "T_x1_y0.png")"#,
        r#"(file: "a.png"), (file: "a.png/b.png")"#,
    ] {
        desk.write("w.ron", format!("World(height: [], exports: [{exports}])"));
        desk.refuses("landform export w.ron", "both need");
    }
    assert_eq!(
        (desk.list(""), desk.read("in.r32")),
        (["a.png.json", "in.r32", "w.ron"].map(String::from).to_vec(), vec![0; 16])
    );
}

#[test]
fn no_command_writes_a_file_that_the_next_import_would_read() {
    let desk = Desk::with(
        r#"World(version: 3, map: (size: 9), exports: [(file: "dem/z.asc")],
            height: [Heightmap(file: "dem/*.asc"), Heightmap(file: "paint*.png", spacing: 9)])"#,
    );
    std::fs::create_dir(desk.path("dem")).unwrap();
    desk.write("dem/a.asc", "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 9\n3 4");
    image::GrayImage::new(2, 2).save(desk.path("paint.png")).unwrap();
    for line in [
        "export w.ron --force",
        "export w.ron -o dem/0.asc",
        "export w.ron -o t.asc --tile 5 --out-dir dem/../dem",
        "seeds w.ron -o painted.png",
        "render w.ron -o painted.png",
        "shader w.ron --data dem/a.prj",
    ] {
        desk.refuses(&format!("landform {line}"), "would become an input");
    }
    assert_eq!([desk.list("").len(), desk.list("dem").len()], [3, 1]);
    desk.run("landform export w.ron -o dem/0.tif");
}

#[test]
fn a_size_that_fits_neither_the_format_nor_the_disk_is_refused_at_once() {
    let desk = Desk::new();
    for (flags, says) in [
        ("a.exr --size 1000000", "GB free"),
        ("a.png --size 1e9 --spacing 1", "--tile"),
        ("a.glb --size 20000", "--tile"),
        ("a.gif --size 70000x2", "--tile"),
        ("a.stl --size 1", "2×2"),
        ("a.r16 --size 1e9 --spacing 1 --tile 2", "files"),
        ("a.r16 --size 9 --spacing 1e10", "the world ends"),
    ] {
        desk.refuses(&format!("landform export classic -o {flags}"), says);
    }
    assert!(desk.list("").is_empty());
}

#[test]
fn two_exports_to_one_name_leave_a_matching_pair() {
    let desk = Desk::with(RAMP);
    for _ in 0..40 {
        let start = |size| {
            let mut command =
                desk.command(&format!("landform export w.ron -o a.r16 --size {size}"));
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        assert!([2, 3].map(start).iter_mut().all(|child| child.wait().unwrap().success()));
        let side = desk.json("a.r16.json")["size"][0].as_u64().unwrap();
        assert_eq!(desk.codes("a.r16").len() as u64, side * side);
    }
}

#[cfg(unix)]
mod unix {
    use crate::{Desk, has_programs};

    #[test]
    fn a_link_cannot_take_an_export_out_of_its_folder() {
        let (desk, outside) =
            (Desk::with(r#"World(height: [], exports: [(file: "link/new/a.png")])"#), Desk::new());
        std::os::unix::fs::symlink(outside.path(""), desk.path("link")).unwrap();
        desk.refuses("landform export w.ron", "out of the output folder");
        assert!(outside.list("").is_empty());
    }

    #[test]
    fn a_link_within_the_folder_is_followed_and_a_read_only_file_is_kept() {
        let desk = Desk::new();
        desk.write("real.r32", "earlier");
        std::os::unix::fs::symlink("real.r32", desk.path("link.r32")).unwrap();
        desk.run("landform export classic -o link.r32 --size 2");
        assert!(desk.path("link.r32").is_symlink() && desk.floats("real.r32") == [-30.0; 4]);
        let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
        std::fs::set_permissions(desk.path("real.r32"), read_only).unwrap();
        desk.refuses("landform export classic -o real.r32 --size 3", "read-only");
    }

    #[test]
    fn after_ctrl_c_or_a_kill_the_earlier_file_is_intact() {
        for (signal, status, files) in [("INT", Some(130), 1), ("KILL", None, 2)] {
            let desk = Desk::new();
            desk.write("a.png", "earlier");
            let child = desk
                .command("landform export mountains -o a.png --size 30000")
                .stderr(std::process::Stdio::piped())
                .spawn()
                .unwrap();
            while desk.list("").len() < 2 {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            desk.run(&format!("sh -c kill~-{signal}~{}", child.id()));
            assert_eq!(
                (child.wait_with_output().unwrap().status.code(), desk.list("").len()),
                (status, files)
            );
            assert_eq!(desk.text("a.png"), "earlier");
        }
    }

    /// Signals an export once it has begun its file, and gives its status.
    fn signalled(desk: &Desk, prelude: &str, flags: &str, signal: &str) -> Option<i32> {
        let before = desk.list("").len();
        let script = format!("{prelude} exec \"$0\" export {flags} >/dev/null 2>&1");
        let mut command = desk.command("sh -c");
        let mut child = command.args([&script, env!("CARGO_BIN_EXE_landform")]).spawn().unwrap();
        while desk.list("").len() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        desk.run(&format!("sh -c kill~-{signal}~{}", child.id()));
        child.wait().unwrap().code()
    }

    #[test]
    fn an_ignored_signal_stays_ignored_and_any_other_stops_every_writer() {
        let flags = "classic -o a.png --size 3000";
        assert_eq!(signalled(&Desk::new(), "trap '' HUP;", flags, "HUP"), Some(0));
        for flags in ["continents -o a.geojson", "dunes -o a.glb --size 2049 --max-error 0.001"] {
            let desk = Desk::new();
            assert_eq!(signalled(&desk, "", flags, "TERM"), Some(130), "{flags}");
            assert!(desk.list("").is_empty());
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn within_1_gb_a_set_is_written_a_mesh_streams_and_huge_claims_are_refused() {
        if !has_programs(&["prlimit"]) {
            return;
        }
        let desk = Desk::with(crate::ISLET);
        let capped = |bytes: u64, status: i32, line: &str| {
            let program = env!("CARGO_BIN_EXE_landform").replace(' ', "~");
            let prefix = format!("env RAYON_NUM_THREADS=2 prlimit --as={bytes} {program}");
            desk.expect(status, &format!("{prefix} {line}"))[1].clone()
        };
        capped(1 << 30, 0, "export w.ron --for unreal --size 253");
        // The file alone is 235 MB.
        capped(400 << 20, 0, "export classic -o a.glb --size 2049");
        assert!(
            capped(400 << 20, 1, "export classic -o a.glb --size 8193 --max-error 1")
                .contains("of memory")
        );
        let header = "ncols 16000\nnrows 16000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2";
        for (name, text) in [("a.asc", header), ("a.xyz", "0 0 1\n1 0 1\n0 1 1\n30000 30000 1")] {
            desk.write(name, text);
            desk.write("w.ron", format!("World(height: [Heightmap(file: {name:?})])"));
            assert!(capped(1 << 30, 1, "check w.ron").contains(name));
        }
    }

    #[test]
    fn when_the_disk_takes_no_more_the_earlier_file_is_intact() {
        for ending in ["png", "r16", "tif", "exr", "gif", "glb", "asc", "csv"] {
            let (desk, name) = (Desk::with(crate::ISLET), format!("a.{ending}"));
            desk.write(&name, "earlier");
            let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" export w.ron -o {name}");
            let output = desk
                .command("sh -c")
                .args([&script, env!("CARGO_BIN_EXE_landform")])
                .output()
                .unwrap();
            assert!(
                output.status.code() == Some(1)
                    && String::from_utf8_lossy(&output.stderr).contains("too large"),
                "{output:?}"
            );
            assert_eq!((desk.text(&name), desk.list("").len()), ("earlier".into(), 2));
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn rasters_of_16385_squared_stream_in_under_256_mb() {
        if !has_programs(&["time"]) {
            return;
        }
        for ending in ["png", "r16", "tif"] {
            let desk = Desk::with("World(height: [Noise(size: 900, octaves: 1)])");
            let output = desk
                .command("time -f %M")
                .arg(env!("CARGO_BIN_EXE_landform"))
                .args(["export", "w.ron", "--size", "16385", "-o", &format!("a.{ending}")])
                .output()
                .unwrap();
            let kilobytes: u32 =
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse().unwrap();
            assert!(output.status.success() && kilobytes < 250_000, "{ending}: {kilobytes} kB");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_glb_with_too_many_trees_is_refused_within_1_gb() {
        if !has_programs(&["prlimit"]) {
            return;
        }
        let desk = Desk::with(
            r#"World(height: [Constant(value: 5)], scatter: [(name: "fir", spacing: 0.1)])"#,
        );
        let output = desk
            .command("prlimit --as=1000000000")
            .arg(env!("CARGO_BIN_EXE_landform"))
            .args(["export", "w.ron", "--size", "2", "-o", "a.glb"])
            .env("RAYON_NUM_THREADS", "2")
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(errors.contains("more than 4000000 trees"), "{errors}");
        assert_eq!(desk.list("."), ["w.ron"]);
    }
}
