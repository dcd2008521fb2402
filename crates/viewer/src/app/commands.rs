//! What menus, buttons and keys do.

use super::design::{Brush, Piece, Tool, road_near};
use super::dialogs::Dialog;
use super::edits::{Place, Stack, all_steps};
use super::pickers::{Seeds, Steps};
use super::{App, Document, catalogue, controls};
use crate::Here;
use crate::host::{Host, Outcome, Report, Request};
use crate::scene::{Camera, Mode, Settings};
use egui::{Context, Key, KeyboardShortcut, Modifiers};
use landform::Recipe;
use landform::recipe::Action;
use landform::schema::Description;
use std::hash::{BuildHasher, RandomState};

/// The sea, with all that land will need once there is some.
const BLANK: &str = include_str!("blank.ron");

#[derive(Clone, PartialEq)]
pub(super) enum Command {
    Quit,
    New,
    Open,
    OpenOffered,
    Preset(&'static str),
    /// It can be followed by another command.
    Save(Option<Box<Self>>),
    SaveAs,
    /// Runs a command without asking about unsaved changes.
    Discard(Box<Self>),
    AskExport,
    Export,
    Screenshot,
    Undo,
    Redo,
    NewSeed,
    AskSeed,
    Seed(u64),
    AskStep(Stack),
    AddStep(Stack, &'static Description),
    /// Chooses the file of the `Heightmap` at a place, or past the stack's end of a new one.
    Import(Place),
    NewestVersion,
    Tool(Tool),
    Mode(Mode),
    /// From a place, or along a road that is within some metres of it.
    WalkFrom([f64; 2], f64),
    Overview,
    Play,
    Panel,
    Help,
}

/// Those with more modifiers come first.
fn keys() -> Vec<(Modifiers, Key, Command)> {
    let command = Modifiers::COMMAND;
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    let bare = Modifiers::NONE;
    vec![
        (shifted, Key::S, Command::SaveAs),
        (shifted, Key::Z, Command::Redo),
        (command, Key::S, Command::Save(None)),
        (command, Key::N, Command::New),
        (command, Key::O, Command::Open),
        (command, Key::E, Command::AskExport),
        (command, Key::Z, Command::Undo),
        (command, Key::Y, Command::Redo),
        (command, Key::Q, Command::Quit),
        (bare, Key::F12, Command::Screenshot),
        (bare, Key::H, Command::Help),
        (bare, Key::F1, Command::Help),
        (bare, Key::N, Command::NewSeed),
        (bare, Key::P, Command::Panel),
        (bare, Key::Space, Command::Play),
        (bare, Key::Home, Command::Overview),
        (bare, Key::Num1, Command::Mode(Mode::Orbit)),
        (bare, Key::Num2, Command::Mode(Mode::Fly)),
        (bare, Key::Num3, Command::Mode(Mode::Walk)),
        (bare, Key::Num4, Command::Mode(Mode::Map)),
        (bare, Key::V, Command::Tool(Tool::Look)),
        (bare, Key::T, Command::Tool(Tool::Handles)),
        (bare, Key::R, Command::Tool(Tool::Place(Piece::Road))),
        (bare, Key::B, Command::Tool(Tool::Brush(Brush::Raise))),
        (bare, Key::M, Command::Tool(Tool::Ruler)),
    ]
}

/// The commands whose keys were pressed. A text box keeps those that it has a use for.
pub(super) fn shortcuts(context: &Context, is_typing: bool) -> Vec<Command> {
    let pressed = keys().into_iter().filter(|(modifiers, key, command)| {
        let is_for_text = modifiers.is_none() || matches!(command, Command::Undo | Command::Redo);
        !(is_typing && is_for_text)
            && context.input_mut(|input| input.consume_key(*modifiers, *key))
    });
    let taken = pressed.map(|(_, key, command)| {
        // If Ctrl is let go before S, that must not move the camera.
        context.input_mut(|input| input.keys_down.remove(&key));
        command
    });
    taken.collect()
}

impl Command {
    /// Its keys, by the names that this system gives them.
    pub fn keys(&self, context: &Context) -> String {
        let own = keys().into_iter().find(|(.., command)| command == self);
        let is_mac = context.os().is_mac();
        let name = |(modifiers, key, _)| {
            KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, is_mac)
        };
        own.map(name).unwrap_or_default()
    }
}

impl App {
    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Quit if !Here::CAN_QUIT => {}
            Command::Quit
            | Command::New
            | Command::Open
            | Command::OpenOffered
            | Command::Preset(_)
                if self.document.is_edited() =>
            {
                self.dialog = Some(Dialog::Unsaved(Box::new(command)));
            }
            command => self.carry_out(command),
        }
    }

    fn ask(&mut self, request: Request) {
        self.host.request(request, &mut self.document);
    }

    fn carry_out(&mut self, command: Command) {
        let world = &self.document.world;
        match command {
            Command::Discard(command) => self.carry_out(*command),
            Command::Quit => self.is_closing = true,
            Command::New => {
                self.start_afresh(
                    world.loader().folder("").name("untitled").ron(BLANK),
                    "untitled",
                );
                self.camera.pitch = 40.0;
                self.camera.heading = 0.0;
                self.camera.distance *= 1.4;
                self.designer.choose(Tool::Place(Piece::Island));
            }
            Command::Preset(name) => {
                self.start_afresh(world.loader().folder("").preset(name), name)
            }
            Command::Open => self.ask(Request::Open),
            Command::OpenOffered => self.ask(Request::OpenOffered),
            Command::Save(then) => {
                self.after_saving = then.map(|command| *command);
                self.ask(Request::Save);
            }
            Command::SaveAs => self.ask(Request::SaveAs),
            Command::AskExport => self.dialog = Some(Dialog::Export),
            Command::Export if self.export.is_some() => {
                let advice = "Wait for the one that is running, or cancel it.";
                self.conclude(Outcome::Report(Report::new("One export at a time", advice)));
            }
            Command::Export => self.ask(Request::Export),
            Command::Screenshot => self.screenshot(),
            Command::Undo if self.designer.take_back() => {}
            Command::Undo => self.travel(Document::undo),
            Command::Redo => self.travel(Document::redo),
            Command::NewSeed => {
                let now = web_time::SystemTime::now();
                self.carry_out(Command::Seed(RandomState::new().hash_one(now) % 100_000));
            }
            Command::AskSeed => {
                let first = world.recipe().seed.wrapping_add(1);
                self.dialog = Some(Dialog::Seeds(Seeds::new(world, first)));
            }
            Command::Seed(seed) => self.document.change(|recipe| recipe.seed = seed),
            Command::AskStep(stack) => self.dialog = Some(Dialog::Steps(Steps::new(world, stack))),
            Command::AddStep(stack, kind) if catalogue::needs_file(kind) => {
                self.carry_out(Command::Import(Place { stack, index: usize::MAX }));
            }
            Command::AddStep(stack, kind) => {
                let view = self.lens([16, 9]);
                let place = catalogue::add(&mut self.document, stack, kind, &view);
                self.select(place);
            }
            Command::Import(place) => {
                self.importing = Some(place);
                self.ask(Request::Import);
            }
            Command::NewestVersion => self.document.change(|recipe| {
                recipe.version = Recipe::VERSION;
            }),
            Command::Tool(tool) => self.designer.choose(tool),
            Command::Mode(mode) => {
                let lens = self.lens([16, 9]);
                controls::switch(&mut self.camera, mode, &self.land, &lens);
            }
            Command::WalkFrom(at, reach) => {
                let road = road_near(&self.land.preview, at, reach);
                let ([x, z], heading) = road.unwrap_or((at, self.camera.heading));
                let at = [x, self.land.surface_at(x, z) + Camera::EYE_HEIGHT, z];
                self.camera = Camera { mode: Mode::Walk, at, heading, pitch: 0.0, ..self.camera };
                self.designer.selected = None;
                self.designer.choose(Tool::Look);
                self.notice = "W A S D walk, a drag looks around, and Home goes back up".into();
            }
            Command::Overview => {
                self.camera = Camera::overview(world);
                self.notice.clear();
            }
            Command::Play => self.is_playing = !self.is_playing,
            Command::Panel => self.shows_panel = !self.shows_panel,
            Command::Help => self.dialog = Some(Dialog::Help),
        }
    }

    /// The selection stays unless steps come or go.
    fn travel(&mut self, through: fn(&mut Document)) {
        let count = |document: &Document| all_steps(document.world.recipe()).count();
        let before = count(&self.document);
        through(&mut self.document);
        self.designer.selected.take_if(|_| count(&self.document) != before);
    }

    fn select(&mut self, place: Place) {
        self.designer.select(place.clone());
        self.panel.reveal(Some(place));
    }

    /// Goes on from what the host has done.
    pub(super) fn conclude(&mut self, outcome: Outcome) {
        let then = self.after_saving.take();
        let importing = self.importing.take();
        match outcome {
            Outcome::Opened(document) => self.replace(*document),
            Outcome::Saved(place) if self.document.error.is_some() => {
                self.notice = format!("Saved {place}, without the change that has a mistake");
                then.into_iter().for_each(|command| self.carry_out(command));
            }
            Outcome::Saved(place) => {
                self.notice = format!("Saved {place}");
                then.into_iter().for_each(|command| self.carry_out(command));
            }
            Outcome::Offered => self.run(Command::OpenOffered),
            Outcome::Imported(file) => {
                self.import(importing.unwrap_or(Place { stack: None, index: usize::MAX }), &file)
            }
            Outcome::Exporting(job) => self.export = Some(job),
            Outcome::Notice(notice) => self.notice = notice,
            Outcome::Report(report) => self.dialog = Some(Dialog::Report(report)),
            Outcome::Cancelled => {}
        }
    }

    fn import(&mut self, place: Place, file: &str) {
        if place.step(self.document.world.recipe()).is_none() {
            let place = catalogue::import(&mut self.document, place.stack, file);
            return self.select(place);
        }
        self.document.change(|recipe| {
            if let Some(Action::Heightmap(step)) =
                place.step_mut(recipe).map(|step| &mut step.action)
            {
                file.clone_into(&mut step.file);
            }
        });
    }

    fn start_afresh(&mut self, world: landform::Result<landform::World>, name: &str) {
        match world {
            Ok(world) => {
                self.host.detach();
                self.replace(Document::new(&world, name));
            }
            Err(error) => {
                self.conclude(Outcome::Report(Report::new("It could not be opened", error)))
            }
        }
    }

    fn replace(&mut self, document: Document) {
        let world = &document.world;
        self.settings.view = Settings::new(world).view;
        self.camera = Camera::overview(world);
        self.is_playing = !self.scene.is_software || world.recipe().is_animated();
        self.designer = Default::default();
        self.offers_version = true;
        self.document = document;
        self.shown = None;
        self.seconds = 0.0;
    }

    fn screenshot(&mut self) {
        let mut png = std::io::Cursor::new(Vec::new());
        match self.scene.pixels().write_to(&mut png, image::ImageFormat::Png) {
            Ok(()) => self.ask(Request::Screenshot(png.into_inner())),
            Err(error) => {
                self.conclude(Outcome::Report(Report::new("The screenshot was not saved", error)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::os::OperatingSystem;

    #[test]
    fn keys_have_the_system_s_own_names() {
        let context = Context::default();
        for (system, name) in [(OperatingSystem::Mac, "Cmd+S"), (OperatingSystem::Nix, "Ctrl+S")] {
            context.set_os(system);
            assert_eq!(Command::Save(None).keys(&context), name);
        }
    }

    #[test]
    fn the_blank_world_is_all_sea_and_has_no_warning_once_it_has_a_mountain() {
        let world = landform::World::from_ron(BLANK).unwrap();
        assert!((0..40).all(|step| world.height_at(f64::from(step) * 50.0, 0.0) < 0.0));
        let peak = "Circle(radius: 9, blend: 2000, value: 700), Erode(cell";
        let world = landform::World::from_ron(&BLANK.replace("Erode(cell", peak)).unwrap();
        assert_eq!(world.warnings(), []);
    }
}
