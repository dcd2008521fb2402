//! What menus, buttons and keys do.

use super::browser::Browser;
use super::dialogs::{Dialog, Seeds};
use super::document::{Document, SaveError};
use super::{App, controls, edits};
use crate::job::Job;
use crate::scene::{Camera, Mode, Settings};
use landform::recipe::{Engine, Export};
use landform::schema::Value;
use landform_export::Exporter;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use three_d::egui::{Context, Key, Modifiers};

#[derive(Clone)]
pub(super) enum Command {
    Quit,
    AskOpen,
    Open(PathBuf),
    Preset(&'static str),
    /// Each of these three can be followed by another command.
    Save(Option<Box<Self>>),
    SaveAs(Option<Box<Self>>),
    SaveTo {
        path: PathBuf,
        overwrite: bool,
        then: Option<Box<Self>>,
    },
    /// Runs a command without asking about unsaved changes.
    Discard(Box<Self>),
    AskExport,
    Export(PathBuf, Option<Engine>),
    Screenshot,
    Undo,
    Redo,
    NewSeed,
    AskSeed,
    Seed(u64),
    Mode(Mode),
    Overview,
    Play,
    Panel,
    Help,
}

/// The commands whose keys were pressed.
pub(super) fn shortcuts(context: &Context) -> Vec<Command> {
    let (ctrl, shifted, bare) =
        (Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT, Modifiers::NONE);
    let keys = [
        (shifted, Key::S, Command::SaveAs(None)),
        (shifted, Key::Z, Command::Redo),
        (ctrl, Key::S, Command::Save(None)),
        (ctrl, Key::O, Command::AskOpen),
        (ctrl, Key::E, Command::AskExport),
        (ctrl, Key::Z, Command::Undo),
        (ctrl, Key::Y, Command::Redo),
        (ctrl, Key::Q, Command::Quit),
        (bare, Key::F12, Command::Screenshot),
        (bare, Key::F1, Command::Help),
        (bare, Key::H, Command::Help),
        (bare, Key::N, Command::NewSeed),
        (bare, Key::P, Command::Panel),
        (bare, Key::Space, Command::Play),
        (bare, Key::Home, Command::Overview),
        (bare, Key::Num1, Command::Mode(Mode::Orbit)),
        (bare, Key::Num2, Command::Mode(Mode::Fly)),
        (bare, Key::Num3, Command::Mode(Mode::Walk)),
        (bare, Key::Num4, Command::Mode(Mode::Map)),
    ];
    let pressed = keys.into_iter().filter(|(modifiers, key, _)| {
        context.input_mut(|input| input.consume_key(*modifiers, *key))
    });
    pressed.map(|(.., command)| command).collect()
}

impl App {
    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Quit | Command::AskOpen | Command::Preset(_) if self.document.is_edited() => {
                self.dialog = Some(Dialog::Unsaved(Box::new(command)));
            }
            command => self.carry_out(command),
        }
    }

    fn folder(&self) -> &Path {
        self.document.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    fn stem(&self) -> String {
        Path::new(&self.document.title()).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Discard(command) => self.carry_out(*command),
            Command::Quit => self.is_closing = true,
            Command::AskOpen => self.dialog = Some(Dialog::Open(Browser::new(self.folder(), ""))),
            Command::Open(path) => self.replace(Document::open(&self.land.world.loader(), &path)),
            Command::Preset(name) => {
                let world = self.land.world.loader().folder("").preset(name);
                self.replace(world.map(|world| Document::new(&world, None, name)));
            }
            Command::Save(then) => match self.document.path.clone() {
                Some(path) => self.carry_out(Command::SaveTo { path, overwrite: false, then }),
                None => self.carry_out(Command::SaveAs(then)),
            },
            Command::SaveAs(then) => {
                self.dialog =
                    Some(Dialog::SaveAs(Browser::new(self.folder(), &(self.stem() + ".ron")), then))
            }
            Command::SaveTo { path, overwrite, then } => match self.document.save(&path, overwrite)
            {
                Ok(()) => {
                    let left_out = if self.document.error.is_some() {
                        ", without the change that has a mistake"
                    } else {
                        ""
                    };
                    self.notice = format!("Saved {}{left_out}", path.display());
                    then.into_iter().for_each(|command| self.carry_out(*command));
                }
                Err(SaveError::WouldOverwrite) => self.dialog = Some(Dialog::Overwrite(path, then)),
                Err(SaveError::Failed(message)) => {
                    self.dialog = Some(Dialog::Report("It was not saved", message))
                }
            },
            Command::AskExport => {
                self.dialog = Some(Dialog::Export(
                    Browser::new(self.folder(), &(self.stem() + "-maps")),
                    None,
                ))
            }
            Command::Export(folder, engine) => self.export(folder, engine),
            Command::Screenshot => self.screenshot(),
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::NewSeed => {
                self.carry_out(Command::Seed(RandomState::new().hash_one(0) % 100_000))
            }
            Command::AskSeed => {
                let world = &self.document.world;
                self.dialog =
                    Some(Dialog::Seeds(Seeds::new(world, world.recipe().seed.wrapping_add(1))));
            }
            Command::Seed(seed) => {
                edits::param(&mut self.document.draft, "seed")
                    .into_iter()
                    .for_each(|own| *own = Value::Whole(seed));
                self.document.apply();
            }
            Command::Mode(mode) => {
                let lens = self.lens([16, 9]);
                controls::switch(&mut self.camera, mode, &self.land, &lens);
            }
            Command::Overview => self.camera = Camera::overview(&self.document.world),
            Command::Play => self.is_playing = !self.is_playing,
            Command::Panel => self.shows_panel = !self.shows_panel,
            Command::Help => self.dialog = Some(Dialog::Help),
        }
    }

    fn replace(&mut self, document: landform::Result<Document>) {
        match document {
            Ok(document) => {
                let world = &document.world;
                self.settings.view = Settings::new(world).view;
                (self.camera, self.is_playing) = (
                    Camera::overview(world),
                    !self.scene.is_software || world.recipe().is_animated(),
                );
                (self.document, self.shown, self.seconds) = (document, None, 0.0);
            }
            Err(error) => {
                self.dialog = Some(Dialog::Report("It could not be opened", error.to_string()))
            }
        }
    }

    fn export(&mut self, folder: PathBuf, engine: Option<Engine>) {
        if self.export.is_some() {
            self.dialog = Some(Dialog::Report(
                "One export at a time",
                "Wait for the one that is running, or cancel it.".into(),
            ));
            return;
        }
        let world = self.document.world.clone();
        self.export = Some(Job::start(move |worker| {
            let exports = engine.map_or_else(
                || landform_export::usual_exports(&world),
                |engine| vec![Export::new(".").engine(engine)],
            );
            worker.send(
                match Exporter::new(&world, &folder)
                    .progress(|share| worker.report(share as f32))
                    .run(&exports)
                {
                    Ok(report) => {
                        let files = report.written.iter().map(|path| path.display().to_string());
                        Dialog::Report(
                            "Exported",
                            report
                                .warnings
                                .into_iter()
                                .chain(report.notes)
                                .chain(files)
                                .collect::<Vec<_>>()
                                .join("\n"),
                        )
                    }
                    Err(error) => Dialog::Report("The export failed", error.to_string()),
                },
            );
        }));
    }

    fn screenshot(&mut self) {
        let Some(picture) = self.scene.picture().map(crate::still::read_picture) else { return };
        let mut paths =
            (1..).map(|number| self.folder().join(format!("{}-{number}.png", self.stem())));
        let (path, mut bytes) = (
            paths.find(|path| !path.exists()).unwrap_or_default(),
            std::io::Cursor::new(Vec::new()),
        );
        let encoded = picture
            .write_to(&mut bytes, image::ImageFormat::Png)
            .map_err(|error| error.to_string());
        match encoded.and_then(|()| {
            landform_export::write_whole(&path, bytes.get_ref()).map_err(|error| error.to_string())
        }) {
            Ok(()) => self.notice = format!("Saved {}", path.display()),
            Err(message) => {
                self.dialog = Some(Dialog::Report("The screenshot was not saved", message))
            }
        }
    }
}
