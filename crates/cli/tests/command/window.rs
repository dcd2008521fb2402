//! The real window, under Xvfb, driven by xdotool.

use crate::{Desk, has_gl, has_programs};
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

const RECIPE: &str = "// My hills\nWorld(\n    height: [\n        Noise(size: 1500, range: (-90, 400)), // rolling\n    ],\n)\n";
/// What the filled part of a slider is painted with.
const ACCENT: [u8; 3] = [38, 122, 140];

/// Ends the process when the test does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Session {
    viewer: Running,
    _server: Running,
    display: String,
    window: String,
    desk: Desk,
}

#[track_caller]
fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened: {what}");
        std::thread::sleep(Duration::from_millis(150));
    }
}

impl Session {
    fn start(scale: &str) -> Option<Self> {
        (has_programs(&["Xvfb", "xdotool", "import"]) && has_gl()).then_some(())?;
        let desk = Desk::with(RECIPE);
        let mut server = Running(
            desk.command("Xvfb -displayfd 1 -noreset -screen 0 1920x1200x24")
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let viewer = Running(
            desk.command("landform view w.ron")
                .env("DISPLAY", &display)
                .env("WINIT_X11_SCALE_FACTOR", scale)
                .spawn()
                .unwrap(),
        );
        let mut this = Self { viewer, _server: server, display, window: String::new(), desk };
        this.window = until("a window", || {
            Some(this.run("xdotool search --name w.ron")).filter(|id| !id.is_empty())
        });
        this.run(&format!("xdotool windowfocus --sync {}", this.window));
        Some(this)
    }

    fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(
            &self.desk.command(line).env("DISPLAY", &self.display).output().unwrap().stdout,
        )
        .trim()
        .to_owned()
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        until(title, || {
            (self.run(&format!("xdotool getwindowname {}", self.window)) == title).then_some(())
        });
    }

    fn screen(&self) -> RgbImage {
        self.run("import -window root -define png:compression-level=1 screen.png");
        self.desk.picture("screen.png").into_rgb8()
    }

    /// The ticks of processor time that the viewer has used.
    fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.viewer.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// The terrain, once the viewer has gone to sleep.
    #[track_caller]
    fn terrain(&self) -> RgbImage {
        until("the viewer to rest", || {
            let before = self.ticks();
            std::thread::sleep(Duration::from_millis(700));
            (self.ticks() <= before + 1).then_some(())
        });
        image::imageops::crop_imm(&self.screen(), 700, 400, 400, 300).to_image()
    }

    /// Where the filled part of the first slider starts.
    fn slider(&self) -> (u32, u32) {
        let screen = self.screen();
        let is_filled =
            |&(x, y): &(u32, u32)| (x..x + 20).all(|x| screen.get_pixel(x, y).0 == ACCENT);
        (110..400).flat_map(|y| (100..300).map(move |x| (x, y))).find(is_filled).unwrap()
    }

    fn replace_file(&self, text: &str) {
        self.desk.write("new", text);
        std::fs::rename(self.desk.path("new"), self.desk.path("w.ron")).unwrap();
    }
}

#[test]
fn an_edit_shows_undoes_and_saves_and_a_broken_file_keeps_the_world() {
    let Some(mut session) = Session::start("1") else { return };
    let (first, (x, y)) = (session.terrain(), session.slider());
    session.run(&format!("xdotool mousemove {} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove {} {y} sleep 0.3 mouseup 1", x + 60, x + 90));
    session.wait_for_title("w.ron * - Landform");
    let edited = session.terrain();
    assert!(edited != first);
    session.run("xdotool key ctrl+z");
    session.wait_for_title("w.ron - Landform");
    assert!(session.terrain() == first);

    session.run("xdotool key ctrl+y");
    session.wait_for_title("w.ron * - Landform");
    session.run("xdotool key ctrl+q");
    assert!(
        session.terrain() != edited && session.viewer.0.try_wait().unwrap().is_none(),
        "closing asks first"
    );
    session.run("xdotool key Escape");
    session.terrain();
    session.run("xdotool key ctrl+s");
    session.wait_for_title("w.ron - Landform");
    let saved = session.desk.text("w.ron");
    let size = saved.split("size: ").nth(1).unwrap().split(',').next().unwrap();
    assert!(size != "1500" && saved == RECIPE.replace("1500", size), "{saved}");

    session.replace_file("World(height: [");
    session.wait_for_title("w.ron (has a mistake) - Landform");
    assert!(session.terrain() == edited);
    session.replace_file(RECIPE);
    session.wait_for_title("w.ron - Landform");
    assert!(session.terrain() == first);

    session.run("xdotool key F12 key ctrl+e sleep 1 key Return");
    until("the screenshot and the export", || {
        ["w-1.png", "w-maps/terrain.glb"]
            .iter()
            .all(|name| session.desk.path(name).exists())
            .then_some(())
    });
    session.terrain();
    session.run("xdotool key Escape sleep 1 key ctrl+q");
    assert!(until("the end", || session.viewer.0.try_wait().unwrap()).success());
}

#[test]
fn a_scaled_window_works_and_survives_having_no_room() {
    let Some(mut session) = Session::start("1.5") else { return };
    let (first, (x, y)) = (session.terrain(), session.slider());
    for size in ["1 1", "1 600", "1920 1200"] {
        session.run(&format!("xdotool windowsize {} {size}", session.window));
        session.terrain();
    }
    assert!(session.viewer.0.try_wait().unwrap().is_none() && session.terrain() == first);
    session.run(&format!("xdotool mousemove {} {y} sleep 0.3 click 1", x + 20));
    session.wait_for_title("w.ron * - Landform");
}
