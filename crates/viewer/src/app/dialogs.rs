//! Modal dialogs.

use super::maps::Purpose;
use super::pickers::{Seeds, Steps};
use super::{App, Command, controls, exports};
use crate::report::Report;
use egui::{Context, Label, ModalResponse, RichText, Ui};

pub(super) enum Dialog {
    Help,
    /// Asks what to do with unsaved changes, before quitting or before opening what is on offer.
    Unsaved {
        quits: bool,
    },
    Export,
    /// Asks what to do with the elevation maps that have arrived.
    Maps,
    Seeds(Seeds),
    Steps(Steps),
    Report(Report),
}

/// A dialog that fits any screen, and scrolls if it must. Returns what `contents` gave, and whether
/// the user has dismissed it.
pub(crate) fn modal<T>(
    context: &Context,
    width: f32,
    close_label: &str,
    contents: impl FnOnce(&mut Ui) -> T,
) -> (T, bool) {
    let room = context.content_rect().size() - egui::vec2(32.0, 84.0);
    let response: ModalResponse<_> = egui::Modal::new("dialog".into()).show(context, |ui| {
        ui.set_width(width.min(room.x).max(100.0));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        let height = room.y.max(40.0);
        let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let answer = area.show(ui, contents).inner;
        ui.separator();
        (answer, ui.button(close_label).clicked())
    });
    let is_dismissed = response.inner.1 || response.should_close();
    (response.inner.0, is_dismissed)
}

/// A row of buttons. Returns the value of the one that was clicked.
pub(crate) fn buttons<T>(ui: &mut Ui, answers: Vec<(&str, T)>) -> Option<T> {
    let row = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let clicked = answers.into_iter().filter(|(label, _)| ui.button(*label).clicked());
        clicked.last().map(|(_, answer)| answer)
    };
    ui.horizontal_wrapped(row).inner
}

impl App {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let (width, close_label): (f32, _) = match dialog {
            Dialog::Help => (460.0, "Close"),
            Dialog::Unsaved { .. } => (400.0, "Cancel"),
            Dialog::Export => (540.0, "Close"),
            Dialog::Maps => (500.0, "Cancel"),
            Dialog::Seeds(_) => (600.0, "Cancel"),
            Dialog::Steps(_) => (780.0, "Cancel"),
            Dialog::Report(_) => (590.0, "Close"),
        };
        match modal(ui.ctx(), width, close_label, |ui| self.contents(ui, &mut dialog)) {
            (Some(command), _) => self.run(command),
            (None, true) => (self.offered, self.maps) = (None, None),
            (None, false) => self.dialog = Some(dialog),
        }
    }

    fn heading(&mut self, ui: &mut Ui, text: &str) {
        ui.heading(text);
        self.messages.push(text.to_owned());
    }

    fn contents(&mut self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Command> {
        match dialog {
            Dialog::Help => {
                self.heading(ui, "Controls");
                help(ui);
                None
            }
            Dialog::Report(Report { title, text, can_force }) => {
                self.heading(ui, title);
                self.messages.push(text.clone());
                ui.monospace(&*text);
                let force =
                    can_force.then_some(("Replace those files", Command::Export { forces: true }));
                buttons(ui, force.into_iter().collect())
            }
            &mut Dialog::Unsaved { quits } => {
                self.heading(ui, "Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.document.name));
                let then =
                    |discards| if quits { Command::Close } else { Command::Replace { discards } };
                let mut answers = vec![("Save", Command::Save(Some(Box::new(then(false)))))];
                answers.extend(
                    self.host.is_keeping_work().then(|| ("Keep them for later", then(false))),
                );
                answers.push(("Discard them", then(true)));
                buttons(ui, answers)
            }
            Dialog::Export => {
                self.heading(ui, "Export");
                exports::show(ui, &mut self.document, &mut *self.host, &mut self.messages)
            }
            Dialog::Maps => self.choose_map(ui),
            Dialog::Seeds(seeds) => seeds.show(ui, &self.document.world),
            Dialog::Steps(steps) => steps.show(ui),
        }
    }

    fn choose_map(&mut self, ui: &mut Ui) -> Option<Command> {
        self.heading(ui, "Use it as the land, or as its style?");
        let (maps, purpose) = self.maps.as_ref()?;
        let is_entered = purpose.is_none()
            && maps.is_plain()
            && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut answer = is_entered.then_some(Command::OpenMap(0));
        for (index, choice) in maps.choices.iter().enumerate() {
            ui.separator();
            ui.strong(match choice.count {
                1 => choice.file.clone(),
                count => format!("{} ({count} tiles, joined)", choice.file),
            });
            let mut labels = ["Open it by itself", "Add it to this world", "Use it as the style"];
            if let Some(error) = &choice.error {
                ui.colored_label(ui.visuals().error_fg_color, error);
                self.messages.push(error.clone());
                labels = ["Open it anyway", "Add it anyway", "Use it anyway"];
            }
            let commands = [Command::OpenMap, Command::AddMap, Command::StyleWithMap];
            let offered = match purpose {
                None => 0..3,
                Some(Purpose::Step(_)) => 1..2,
                Some(Purpose::Style) => 2..3,
            };
            let answers = offered.map(|at| (labels[at], commands[at](index)));
            answer = buttons(ui, answers.collect()).or(answer);
        }
        if maps.omitted > 0 {
            ui.weak(format!("{} more files were not looked at. Give fewer at once.", maps.omitted));
        }
        answer
    }
}

fn help(ui: &mut Ui) {
    let command = if ui.ctx().os().is_mac() { "Cmd" } else { "Ctrl" };
    let is_touched = ui.input(|input| input.has_touch_screen());
    let touch = if is_touched { controls::TOUCH_HELP } else { &[] };
    let widths = [0.36, 0.6].map(|share| share * ui.available_width());
    for (keys, effect) in touch.iter().chain(controls::HELP) {
        let cells = [RichText::new(keys.replace("Ctrl", command)).strong(), RichText::new(*effect)];
        ui.horizontal_top(|ui| {
            for (text, width) in cells.into_iter().zip(widths) {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    ui.add(Label::new(text).wrap());
                });
            }
        });
    }
    ui.weak("Point at a tool or a parameter for its help.");
}
