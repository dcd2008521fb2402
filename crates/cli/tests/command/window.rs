//! The real window, under Xvfb, driven by xdotool.

use crate::{Desk, has_gl, has_programs};
use image::RgbImage;
use landform::World;
use landform::recipe::Action;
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
    fn start(recipe: &str, scale: &str) -> Option<Self> {
        (has_programs(&["Xvfb", "xdotool", "import", "xclip"]) && has_gl()).then_some(())?;
        let desk = Desk::with(recipe);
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
        let viewer = Self::launch(&desk, &display, scale);
        let mut this = Self { viewer, _server: server, display, window: String::new(), desk };
        this.find_window();
        Some(this)
    }

    fn launch(desk: &Desk, display: &str, scale: &str) -> Running {
        let mut command = desk.command("landform view w.ron");
        Running(
            command.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", scale).spawn().unwrap(),
        )
    }

    fn find_window(&mut self) {
        self.window = until("a window", || {
            Some(self.run("xdotool search --name w.ron")).filter(|id| !id.is_empty())
        });
        self.run(&format!("xdotool windowfocus --sync {}", self.window));
    }

    /// Does something with the mouse or the keys, and lets the viewer finish with it.
    #[track_caller]
    fn act(&self, actions: &str) -> RgbImage {
        self.run(&format!("xdotool {actions}"));
        self.terrain()
    }

    /// The world that the file holds after saving.
    #[track_caller]
    fn save(&self) -> World {
        self.wait_for_title("w.ron * - Landform");
        self.run("xdotool key ctrl+s");
        self.wait_for_title("w.ron - Landform");
        World::load(self.desk.path("w.ron")).unwrap()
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
    let Some(mut session) = Session::start(RECIPE, "1") else { return };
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
    let Some(mut session) = Session::start(RECIPE, "1.5") else { return };
    let (first, (x, y)) = (session.terrain(), session.slider());
    for size in ["1 1", "1 600", "1920 1200"] {
        session.run(&format!("xdotool windowsize {} {size}", session.window));
        session.terrain();
    }
    assert!(session.viewer.0.try_wait().unwrap().is_none() && session.terrain() == first);
    session.run(&format!("xdotool mousemove {} {y} sleep 0.3 click 1", x + 20));
    session.wait_for_title("w.ron * - Landform");
}

const PLAIN: &str = "// My plain
World(
    version: 3,
    map: (extent: 1024),
    height: [
        Noise(size: 700, octaves: 3, range: (20, 50)), // gentle
        Erode(cell: 16),
    ],
)
";

fn drag([x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) -> String {
    let [half_x, half_y] = [x.midpoint(to_x), y.midpoint(to_y)];
    format!(
        "mousemove {x} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove {half_x} {half_y} sleep 0.3 mousemove {to_x} {to_y} sleep 0.3 mouseup 1"
    )
}

#[test]
fn a_road_is_drawn_and_dragged_and_sculpted_land_is_undone_saved_and_reopened() {
    let Some(mut session) = Session::start(PLAIN, "1") else { return };
    let road = |world: &World| match &world.recipe().height.last().unwrap().action {
        Action::Road(road) => road.points.clone(),
        other => panic!("{other:?} is no road"),
    };
    session.terrain();
    session.act("key 4 key r");
    session.act(
        "mousemove 600 500 click 1 mousemove 800 450 click 1 mousemove 1000 500 click --repeat 2 1",
    );
    let drawn = road(&session.save());
    assert!(
        drawn.len() == 3 && drawn[0][0] < drawn[1][0] && drawn[1][1] < drawn[2][1],
        "{drawn:?}"
    );

    // On the map, a pixel spans as much everywhere.
    session.act(&drag([800, 450], [800, 600]));
    let flat = session.save();
    let south = (drawn[2][0] - drawn[0][0]) * 150.0 / 400.0;
    let moved = road(&flat);
    assert!((moved[1][1] - drawn[1][1] - south).abs() < 3.0, "{moved:?} from {drawn:?}");
    assert!(
        [moved[0], moved[2]] == [drawn[0], drawn[2]]
            && flat.roads([-1e3; 2], [1e3; 2]).unwrap().len() == 1
    );

    session.act(&format!("key b {}", drag([750, 450], [850, 450])));
    let once = session.act("key Escape mousemove 100 780");
    let twice = session
        .act(&format!("key b {} key Escape mousemove 100 780", drag([900, 450], [1000, 430])));
    assert!(twice != once && session.act("key ctrl+z") == once);
    let sculpted = session.save();
    let [x, z] = drawn[1];
    // How much of a mound erosion leaves depends on how long the brush rested.
    let [before, after] =
        [&flat, &sculpted].map(|world| world.preview(&world.unbaked_shader_data()).height_at(x, z));
    assert!(
        after > before + 5.0 && sculpted.height_at(x, z) != flat.height_at(x, z),
        "{before} {after}"
    );
    assert!(["// My plain", "// gentle"].iter().all(|comment| sculpted.text().contains(comment)));

    session.run("xdotool key ctrl+q");
    assert!(until("the end", || session.viewer.0.try_wait().unwrap()).success());
    session.viewer = Session::launch(&session.desk, &session.display, "1");
    session.find_window();
    session.terrain();
    assert!(session.act("key 4") == once);
}

#[test]
fn text_boxes_have_the_clipboard_and_a_key_let_go_elsewhere_is_not_stuck() {
    let Some(mut session) = Session::start(RECIPE, "1") else { return };
    session.terrain();
    session.desk.write("copied", "4711");
    let mut xclip = session.desk.command("xclip -quiet -selection clipboard copied");
    let _owner =
        Running(xclip.env("DISPLAY", &session.display).stderr(Stdio::null()).spawn().unwrap());
    session.act("mousemove 100 66 click 1");
    session.act("key ctrl+a key ctrl+v sleep 0.5 key Return");
    assert_eq!(session.save().recipe().seed, 4711);
    session.act(
        "click 1 sleep 0.5 key End key 2 sleep 0.5 key ctrl+a key ctrl+c sleep 0.5 key Return",
    );
    assert_eq!(session.run("xclip -o -selection clipboard"), "47112");

    let root = session.run("xdotool search --maxdepth 0 --class .*");
    session.act(&format!(
        "keydown ctrl sleep 0.3 windowfocus {root} mousemove 1900 1100 sleep 0.3 keyup ctrl"
    ));
    session.act(&format!("windowfocus --sync {} key s key q", session.window));
    session.wait_for_title("w.ron * - Landform");
    assert!(
        session.viewer.0.try_wait().unwrap().is_none()
            && !session.desk.text("w.ron").contains("47112")
    );
}
