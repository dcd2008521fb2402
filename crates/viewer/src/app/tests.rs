//! The whole app with no window: widgets are found by their text, and get made-up input.

use super::*;
use crate::app::host::Origin;
use crate::desktop::{Desktop, headless_for_test, open_recipe};
use egui::{DroppedFile, Key, Modifiers, PointerButton, Pos2, RawInput, Shape, Vec2, vec2};
use std::path::PathBuf;

const TEXT: &str =
    "World(version: 3, seed: 1, height: [\n  Noise(size: 900, range: (20, 90)),\n])\n";
const DESK: Vec2 = vec2(1280.0, 800.0);
const PHONE: Vec2 = vec2(390.0, 720.0);

struct Driver {
    app: App,
    screen: Vec2,
    /// Each text that the last frame painted, with its place and the rectangle that it is clipped to.
    texts: Vec<(String, Rect, Rect)>,
    seconds: f64,
    folder: tempfile::TempDir,
}

/// Runs a test on an app that has opened `TEXT` from a file.
fn drive(screen: Vec2, test: impl FnOnce(&mut Driver)) {
    let Some(gl) = headless_for_test() else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    std::fs::write(&path, TEXT).unwrap();
    let mut document = open_recipe(&Loader::new(), &path).unwrap();
    let mut host = Desktop::new(Loader::new(), Default::default());
    host.attach(Origin::File(path), &mut document, false);
    let start = (Camera::overview(&document.world), Settings::new(&document.world));
    let app =
        App::new(&gl.context, &Default::default(), Loader::new(), Box::new(host), document, start);
    let mut driver = Driver { app: app.unwrap(), screen, texts: vec![], seconds: 0.0, folder };
    driver.send(vec![]);
    test(&mut driver);
}

fn key(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

impl Driver {
    fn frame(&mut self, input: RawInput) {
        self.seconds += 0.05;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.screen));
        let input = RawInput { screen_rect, time: Some(self.seconds), ..input };
        let output = self.app.gui.clone().run_ui(input, |ui| self.app.show(ui));
        self.app.follow_document();
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => Some((
                text.galley.text().to_owned(),
                text.visual_bounding_rect(),
                clipped.clip_rect,
            )),
            _ => None,
        });
        self.texts = texts.collect();
    }

    /// One frame with the events, and a few for the layout to settle.
    fn send(&mut self, events: Vec<Event>) {
        self.frame(RawInput { events, ..RawInput::default() });
        (0..3).for_each(|_| self.frame(RawInput::default()));
    }

    fn press(&mut self, modifiers: Modifiers, name: Key) {
        self.send(vec![key(modifiers, name)]);
    }

    fn shows(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, ..)| text.contains(part))
    }

    #[track_caller]
    fn find(&self, start: &str) -> Rect {
        let exact = self.texts.iter().rfind(|(text, ..)| text == start);
        let found = exact.or_else(|| self.texts.iter().rfind(|(text, ..)| text.starts_with(start)));
        found.unwrap_or_else(|| panic!("no {start:?} among {:#?}", self.texts)).1
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        // Long enough that it is no double click.
        self.seconds += 1.0;
        for (pos, pressed) in [(from, true), (to, false)] {
            if pressed || from != to {
                self.send(vec![Event::PointerMoved(pos)]);
            }
            let modifiers = Modifiers::NONE;
            self.send(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    fn click_at(&mut self, pos: Pos2) {
        self.drag(PointerButton::Primary, pos, pos);
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    /// Replaces what a box shows, and stays in it.
    #[track_caller]
    fn type_over(&mut self, shown: &str, typed: &str) {
        self.click(shown);
        self.send(vec![key(Modifiers::COMMAND, Key::A), Event::Text(typed.into())]);
    }

    fn drop_files(&mut self, files: &[(&str, &str)]) {
        let write = |(name, text): &(&str, &str)| {
            std::fs::write(self.path(name), text).unwrap();
            DroppedFile { path: Some(self.path(name)), ..DroppedFile::default() }
        };
        self.frame(RawInput {
            dropped_files: files.iter().map(write).collect(),
            ..RawInput::default()
        });
        self.send(vec![]);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn saved(&self) -> String {
        std::fs::read_to_string(self.path("mine.ron")).unwrap()
    }
}

#[test]
fn saving_takes_what_a_box_shows_and_escape_takes_it_back() {
    drive(DESK, |driver| {
        driver.type_over("1", "47");
        assert_eq!(driver.app.document.world.recipe().seed, 1);
        driver.send(vec![Event::Text("11".into()), key(Modifiers::COMMAND, Key::S)]);
        assert_eq!(driver.saved(), TEXT.replace("seed: 1", "seed: 4711"));

        driver.type_over("4711", "5");
        assert!(driver.app.document.is_edited());
        driver.press(Modifiers::NONE, Key::Escape);
        assert!(!driver.app.document.is_edited() && driver.shows("4711"));

        driver.type_over("4711", "Avalon");
        driver.press(Modifiers::NONE, Key::Enter);
        assert!(driver.app.document.text().contains("seed: \"Avalon\"") && driver.shows("Avalon"));
    });
}

#[test]
fn a_box_reads_a_number_as_it_is_typed_or_says_why_not() {
    drive(DESK, |driver| {
        driver.type_over("900", "1,200 m");
        driver.press(Modifiers::COMMAND, Key::S);
        assert_eq!(driver.saved(), TEXT.replace("900", "1200"));

        driver.type_over("1200", "wide");
        driver.press(Modifiers::NONE, Key::Enter);
        assert!(driver.shows("“wide” is not a number") && !driver.app.document.is_edited());

        driver.type_over("16:00", "08:30");
        driver.press(Modifiers::NONE, Key::Enter);
        assert_eq!(driver.app.settings.hour, 8.5);
    });
}

#[test]
fn a_text_with_a_mistake_is_saved_as_it_is_and_undo_never_brings_it_into_another_recipe() {
    const OTHER: &str = "World(version: 3, height: [Constnt(value: 5)])";
    drive(DESK, |driver| {
        driver.click("Text");
        driver.click("World(version");
        driver.send(vec![Event::Text("oops".into())]);
        let typed = driver.app.document.text().to_owned();
        driver.drop_files(&[("other.ron", OTHER)]);
        driver.click("Save");
        assert!(typed.contains("oops") && driver.saved() == typed);

        assert!(driver.app.document.text() == OTHER && driver.shows("did you mean `Constant`"));
        driver.click(OTHER);
        driver.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(driver.app.document.text(), OTHER);
    });
}

#[test]
fn a_curve_s_box_is_read_as_typed_and_saved_without_enter() {
    const CURVE: &str = "World(version: 3, height: [Curve(points: [(0, 0), (50, 777)])])";
    drive(DESK, |driver| {
        driver.app.document.retype(CURVE.into());
        driver.send(vec![]);
        driver.click("as numbers");
        driver.type_over("777", "1,200");
        driver.press(Modifiers::COMMAND, Key::S);
        assert_eq!(driver.saved(), CURVE.replace("777", "1200"));
    });
}

#[test]
fn undo_under_the_ruler_takes_back_its_point() {
    drive(DESK, |driver| {
        driver.press(Modifiers::NONE, Key::N);
        let edited = driver.app.document.text().to_owned();
        driver.click("Ruler");
        driver.click_at(egui::pos2(800.0, 600.0));
        assert!(driver.app.designer.has_path());
        driver.press(Modifiers::COMMAND, Key::Z);
        assert!(!driver.app.designer.has_path() && driver.app.document.text() == edited);
    });
}

#[test]
fn a_preset_says_what_to_try_until_something_is_pressed() {
    drive(DESK, |driver| {
        assert!(!driver.shows("Drag to look around"));
        driver.app.run(Command::Preset("classic"));
        driver.send(vec![]);
        assert!(driver.shows("Drag to look around"));
        driver.click_at(egui::pos2(800.0, 400.0));
        assert!(!driver.shows("Drag to look around"));
    });
}

#[test]
fn a_site_is_placed_dragged_and_removed_on_the_land() {
    drive(DESK, |driver| {
        let kind = r#"World(sites: [(name: "fort", spacing: 900, chance: 0)], "#;
        driver.app.document.retype(TEXT.replace("World(", kind));
        driver.send(vec![]);
        let own = |driver: &Driver| driver.app.document.world.recipe().sites[0].at.clone();
        let [first, second] = [egui::pos2(750.0, 480.0), egui::pos2(900.0, 520.0)];
        driver.drag(PointerButton::Secondary, first, first);
        driver.click("Site “fort” here");
        let placed = own(driver);
        driver.drag(PointerButton::Primary, first, second);
        let moved = own(driver);
        assert!(placed.len() == 1 && moved.len() == 1 && moved != placed, "{placed:?} {moved:?}");
        assert!(driver.shows("Site “fort”"), "the handle is under the pointer");
        driver.press(Modifiers::NONE, Key::Delete);
        assert!(own(driver).is_empty());
    });
}

#[test]
fn a_dropped_map_is_added_to_the_world_or_opened_by_itself() {
    const MAP: (&str, &str) = ("alps.asc", "ncols 2 nrows 2 cellsize 900 2500 2600 2700 2800");
    drive(DESK, |driver| {
        driver.drop_files(&[MAP]);
        driver.click("Add it to this world");
        assert_eq!(driver.app.document.text().matches(r#"file: "alps.asc""#).count(), 1);
        assert!(driver.app.document.text().contains("Noise"));

        driver.app.run(Command::Preset("island"));
        driver.send(vec![]);
        driver.click("Discard them");
        driver.drop_files(&[MAP]);
        driver.press(Modifiers::NONE, Key::Enter);
        let app = &driver.app;
        assert_eq!(app.document.world.recipe().height.len(), 1);
        assert_eq!(app.document.world.height_at(-450.0, -450.0), 2500.0);
        let [across, up] = app.lens([940, 730]).project([0.0, 2650.0, 0.0]).unwrap();
        assert!(across.abs() < 0.1 && up.abs() < 0.1, "the camera misses it: {across} {up}");
    });
}

#[test]
fn a_dropped_map_becomes_the_style_of_the_land_and_a_second_takes_its_place() {
    let hills = |steepness: f32| {
        let height = |index: u16| {
            steepness * (f32::from(index % 64) * 0.4 + f32::from(index / 64).powi(2) * 0.01).sin()
        };
        let heights: String = (0..64 * 64).map(|index| format!("{} ", height(index))).collect();
        format!("ncols 64 nrows 64 cellsize 5 {heights}")
    };
    drive(DESK, |driver| {
        let mut heights = vec![driver.app.document.world.height_at(13.0, 17.0)];
        for (name, steepness) in [("downs.asc", 4.0), ("crags.asc", 9.0)] {
            driver.drop_files(&[(name, &hills(steepness))]);
            driver.click("Use it as the style");
            let document = &driver.app.document;
            assert_eq!(document.mistake, None);
            assert_eq!(document.text().matches("Like(").count(), 1);
            assert!(
                document.text().contains(&format!("Like(file: {name:?})")),
                "{}",
                document.text()
            );
            let height = document.world.height_at(13.0, 17.0);
            assert!(!heights.contains(&height) && (height - heights[0]).abs() < 10.0);
            heights.push(height);
        }
    });
}

#[test]
fn an_export_asks_before_it_replaces_a_file_of_the_user_s() {
    drive(DESK, |driver| {
        let exports = r#"World(map: (size: 9), exports: [(file: "logo.png")], "#;
        driver.app.document.retype(TEXT.replace("World(", exports));
        let logo = driver.path("mine-maps/logo.png");
        landform_export::write_whole(&logo, b"mine").unwrap();
        let wait = |driver: &mut Driver| {
            driver.send(vec![]);
            while driver.app.export.is_some() {
                driver.send(vec![]);
            }
            driver.send(vec![]);
        };
        driver.app.run(Command::Export { forces: false });
        wait(driver);
        assert_eq!(std::fs::read(&logo).unwrap(), b"mine");
        driver.click("Replace those files");
        wait(driver);
        assert!(std::fs::read(&logo).unwrap().starts_with(b"\x89PNG"));
    });
}

#[test]
fn on_a_phone_the_land_fills_the_screen_and_every_menu_and_dialog_fits() {
    for screen in [PHONE, PHONE.yx(), vec2(360.0, 640.0)] {
        drive(screen, |driver| {
            let land = |driver: &Driver| driver.app.area.unwrap().area() / (screen.x * screen.y);
            let check = |driver: &Driver, what: &str| {
                for (text, rect, clip) in
                    driver.texts.iter().filter(|(text, ..)| !text.trim().is_empty())
                {
                    let is_beside = rect.left() < 0.0 || rect.right() > screen.x;
                    // What is clipped above the screen's foot can be scrolled to.
                    let is_below = rect.bottom() > screen.y && clip.bottom() >= screen.y;
                    assert!(!is_beside && !is_below, "{what} on {screen}: {text:?} at {rect}");
                }
            };
            assert!(land(driver) > 0.82, "{}", land(driver));
            for menu in ["File", "View", "Look"] {
                driver.click(menu);
                check(driver, menu);
                driver.press(Modifiers::NONE, Key::Escape);
            }
            driver.click("Panel");
            check(driver, "the panel");
            assert!(driver.shows("Add a step") && land(driver) > 0.35);
            driver.click("Panel");
            assert!(land(driver) > 0.82);
            for tool in [tools::Tool::Brush(tools::Brush::Raise), tools::Tool::Handles] {
                driver.app.run(Command::Tool(tool));
                driver.send(vec![]);
                check(driver, "a tool");
            }

            driver.press(Modifiers::NONE, Key::N);
            let commands = [
                Command::Help,
                Command::AskExport,
                Command::AskSeed,
                Command::AskStep(None),
                Command::New,
            ];
            for (index, command) in commands.into_iter().enumerate() {
                driver.app.run(command);
                driver.send(vec![]);
                assert!(driver.app.dialog.is_some());
                check(driver, &format!("dialog {index}"));
                driver.click(if index < 2 { "Close" } else { "Cancel" });
                assert!(driver.app.dialog.is_none());
            }
        });
    }
}

#[test]
fn a_whole_drag_within_one_slow_frame_is_seen_over_three() {
    let button = |pressed| Event::PointerButton {
        pos: egui::Pos2::ZERO,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: egui::Modifiers::NONE,
    };
    let moved = Event::PointerMoved(egui::Pos2::ZERO);
    let mut waiting = vec![moved.clone(), button(true), moved.clone(), button(false)];
    let frames = [(); 3].map(|()| {
        let mut events = Vec::new();
        App::pace(&mut waiting, &mut events);
        events
    });
    assert_eq!(frames, [vec![moved.clone(), button(true)], vec![moved], vec![button(false)]]);
}

#[test]
fn the_offer_moves_an_old_recipe_and_marks_its_sketches_in_one_undo() {
    drive(DESK, |driver| {
        assert!(!driver.shows("Move to version"));
        driver.app.document.raise_for_test([0.0; 2]);
        let old = (driver.app.document.text())
            .replace("version: 3", "version: 1")
            .replace(", sketch: true", "")
            .replace("])", "  Erode(resolution: 64, area: (extent: 900)), // Mine\n])");
        driver.app.document.retype(old.clone());
        driver.send(vec![]);
        assert!(driver.shows("This recipe is version 1") && !old.contains("sketch: true"));
        driver.click("Move to version 3");
        let new = driver.app.document.text();
        assert!(
            ["version: 3", "sketch: true", "// Mine"].iter().all(|part| new.contains(part)),
            "{new}"
        );
        assert_eq!(driver.app.document.world.warnings(), []);
        assert!(!driver.shows("Move to version"));
        driver.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(driver.app.document.text(), old);
    });
}
