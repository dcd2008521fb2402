//! Questions that wait for an answer.

use super::pickers::{Seeds, Steps};
use super::{App, Command, controls, exports};
use crate::host::Report;
use egui::Ui;

pub(super) enum Dialog {
    Help,
    /// With the command that would lose them.
    Unsaved(Box<Command>),
    Export,
    Seeds(Seeds),
    Steps(Steps),
    Report(Report),
}

impl App {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let (width, farewell): (f32, _) = match dialog {
            Dialog::Help => (440.0, "Close"),
            Dialog::Unsaved(_) => (400.0, "Cancel"),
            Dialog::Export => (500.0, "Close"),
            Dialog::Seeds(_) => (590.0, "Cancel"),
            Dialog::Steps(_) => (780.0, "Cancel"),
            Dialog::Report(_) => (590.0, "Close"),
        };
        let mut answer = None;
        let modal = egui::Modal::new("dialog".into()).show(ui.ctx(), |ui| {
            ui.set_width(width.min(ui.ctx().content_rect().width() - 40.0).max(100.0));
            answer = self.contents(ui, &mut dialog);
            ui.separator();
            ui.button(farewell).clicked()
        });
        match answer {
            Some(command) => self.run(command),
            None if modal.inner || modal.should_close() => {}
            None => self.dialog = Some(dialog),
        }
    }

    fn contents(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Command> {
        match dialog {
            Dialog::Help => {
                ui.heading("Controls");
                let command = if ui.ctx().os().is_mac() { "Cmd" } else { "Ctrl" };
                egui::Grid::new("help").striped(true).show(ui, |ui| {
                    for (keys, effect) in controls::HELP {
                        ui.strong(keys.replace("Ctrl", command));
                        ui.label(*effect);
                        ui.end_row();
                    }
                });
                ui.weak("Point at a tool or a parameter for its help.");
                None
            }
            Dialog::Report(Report { title, text }) => {
                ui.heading(*title);
                egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| ui.monospace(&*text));
                None
            }
            Dialog::Unsaved(then) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.document.name));
                let clicked =
                    |ui: &mut Ui| ["Save", "Discard them"].map(|text| ui.button(text).clicked());
                match ui.horizontal(clicked).inner {
                    [true, _] => Some(Command::Save(Some(then.clone()))),
                    [_, discard] => discard.then(|| Command::Discard(then.clone())),
                }
            }
            Dialog::Export => exports::show(ui, &mut self.document, &mut self.host),
            Dialog::Seeds(seeds) => seeds.show(ui, &self.document.world),
            Dialog::Steps(steps) => steps.show(ui),
        }
    }
}
