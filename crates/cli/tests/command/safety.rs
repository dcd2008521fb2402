//! Nothing is lost, and nothing is left half written.

use crate::{Desk, RAMP};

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
        desk.run("ln -s real.r32 link.r32");
        desk.run("landform export classic -o link.r32 --size 2");
        assert!(desk.path("link.r32").is_symlink() && desk.floats("real.r32") == [-30.0; 4]);
        desk.run("chmod 444 real.r32");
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
