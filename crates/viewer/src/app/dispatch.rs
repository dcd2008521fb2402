//! Carrying out commands, and handling the host's outcomes.

use super::commands::{BLANK, Command};
use super::design::road_near;
use super::dialogs::Dialog;
use super::edits::{StepLocation, move_to_newest_version};
use super::host::IS_BROWSER;
use super::maps::Purpose;
use super::pickers::{Seeds, Steps};
use super::tools::Tool;
use super::{App, catalogue, controls, entry};
use crate::app::host::{Outcome, Request};
use crate::report::Report;
use crate::scene::{Camera, Mode};
use landform::World;
use std::hash::{BuildHasher, RandomState};

impl App {
    fn ask(&mut self, request: Request) {
        self.host.request(request, &mut self.document);
    }

    pub(super) fn report(&mut self, report: Report) {
        self.dialog = Some(Dialog::Report(report));
    }

    /// Runs a command. The focused input box is committed first, and if that fails nothing is run.
    pub(super) fn run(&mut self, command: Command) {
        self.gui.request_repaint();
        if !entry::close(&self.gui, &mut self.document) {
            return;
        }
        let world = &self.document.world;
        match command {
            Command::Quit if IS_BROWSER => {}
            Command::Quit if self.document.is_edited() => {
                self.dialog = Some(Dialog::Unsaved { quits: true })
            }
            Command::Quit | Command::Close => self.is_closing = true,
            Command::New => self.open_text("untitled", BLANK),
            Command::Preset(name) => {
                let preset = World::PRESETS.iter().filter(|preset| preset.0 == name);
                preset.for_each(|(name, text)| self.open_text(name, text));
            }
            Command::Open => {
                self.importing = None;
                self.ask(Request::Open);
            }
            Command::Recent => self.ask(Request::Recent),
            Command::AskToReplace => self.dialog = Some(Dialog::Unsaved { quits: false }),
            Command::Replace { discards } => self.replace(discards),
            Command::OpenMap(index) => self.open_map(index),
            Command::AddMap(index) => self.add_map(index),
            Command::StyleWithMap(index) => self.style_with_map(index),
            Command::Save(then) => {
                self.after_saving = then.map(|command| *command);
                self.ask(Request::Save);
            }
            Command::SaveAs => {
                self.after_saving = None;
                self.ask(Request::SaveAs);
            }
            // These would quietly work on the last good world.
            Command::Share | Command::AskExport | Command::Export { .. } | Command::AskSeed
                if !self.document.is_built() =>
            {
                self.document.refuse_for_mistake()
            }
            Command::Share => self.ask(Request::Share),
            Command::AskExport => self.dialog = Some(Dialog::Export),
            Command::Export { .. } if self.export.is_some() => {
                let advice = "Wait for the one that is running, or cancel it.";
                self.report(Report::new("One export at a time", advice));
            }
            Command::Export { forces } => self.ask(Request::Export { forces }),
            Command::Screenshot => self.screenshot(),
            Command::Undo if self.designer.take_back() => {}
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::NewSeed => {
                let now = web_time::SystemTime::now();
                self.run(Command::Seed(RandomState::new().hash_one(now) % 100_000));
            }
            Command::AskSeed => {
                let first = world.recipe().seed.wrapping_add(1);
                self.dialog = Some(Dialog::Seeds(Seeds::new(world, first)));
            }
            Command::Seed(seed) => self.document.edit(|recipe| recipe.seed = seed),
            Command::AskStep(stack) => self.dialog = Some(Dialog::Steps(Steps::new(world, stack))),
            Command::AddStep(_, kind) if kind.name == "Like" => {
                self.run(Command::Import(Purpose::Style))
            }
            Command::AddStep(stack, kind) if catalogue::needs_file(kind) => {
                self.run(Command::Import(Purpose::Step(StepLocation { stack, index: usize::MAX })));
            }
            Command::AddStep(stack, kind) => {
                let view = self.lens([16, 9]);
                self.document.selected = catalogue::add(&mut self.document, stack, kind, &view);
                self.reveal_selection();
            }
            Command::Import(purpose) => {
                self.importing = Some(purpose);
                self.ask(Request::Import);
            }
            Command::NewestVersion => self.document.edit(move_to_newest_version),
            Command::KeepVersion => self.offers_version = false,
            Command::ShowText => {
                self.panel.turn_to_text();
                self.wants_panel = Some(true);
            }
            Command::Dismiss => self.document.refusal = None,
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
                self.document.selected = None;
                self.designer.choose(Tool::Look);
                self.notice = match self.gui.input(|input| input.has_touch_screen()) {
                    true => "Two fingers walk, and one looks around".into(),
                    false => "W A S D walk, a drag looks around, and Home goes back up".into(),
                };
            }
            Command::Overview => {
                self.wants_overview = true;
                self.notice.clear();
            }
            Command::Play => self.is_playing = !self.is_playing,
            Command::Panel => self.wants_panel = Some(!self.shows_panel()),
            Command::Help => self.dialog = Some(Dialog::Help),
        }
    }

    /// Shows the step that is selected, on the land and in the panel.
    pub(super) fn reveal_selection(&mut self) {
        self.designer.choose(Tool::Handles);
        self.panel.reveal(self.document.selected.clone());
    }

    /// Handles an outcome from the host.
    pub(super) fn handle_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Offered(offer) => self.offer(*offer),
            Outcome::Delivered(delivery) => self.receive(delivery),
            Outcome::Saved(place) => {
                let state = if self.document.is_built() { "" } else { ", with its mistake" };
                self.notice = format!("Saved {place}{state}");
                self.after_saving.take().into_iter().for_each(|command| self.run(command));
            }
            Outcome::Exporting(job) => self.export = Some(job),
            Outcome::Notice(notice) => self.notice = notice,
            Outcome::Report(report) => self.report(report),
            Outcome::Cancelled => self.after_saving = None,
        }
    }

    fn screenshot(&mut self) {
        let mut png = std::io::Cursor::new(Vec::new());
        match self.scene.pixels().write_to(&mut png, image::ImageFormat::Png) {
            Ok(()) => self.ask(Request::Screenshot(png.into_inner())),
            Err(error) => self.report(Report::new("The screenshot was not saved", error)),
        }
    }
}
