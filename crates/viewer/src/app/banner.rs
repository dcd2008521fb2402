//! The banner of mistakes and warnings. It lies over the picture, so that the picture keeps its
//! size.

use super::dialogs::buttons;
use super::{App, Command};
use egui::{RichText, Ui};

const MAX_WARNINGS: usize = 3;
const MAX_LINES: usize = 12;

impl App {
    pub(super) fn banner(&mut self, ui: &Ui, over: egui::Rect) {
        let error = ui.visuals().error_fg_color;
        let warning = ui.visuals().warn_fg_color;
        let document = &self.document;
        let mut lines = Vec::new();
        let alarms = [self.host.alarm(), self.failure.as_deref(), document.refusal.as_deref()];
        lines.extend(alarms.into_iter().flatten().map(|text| RichText::new(text).color(error)));
        if let Some(mistake) = &document.mistake {
            lines.push(RichText::new(match document.has_world() {
                true => "The recipe has a mistake. This is the last good world.",
                false => "The recipe has a mistake. Its world shows when that is mended.",
            }));
            let message = mistake.message.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n");
            lines.push(RichText::new(message).monospace().color(error));
        } else {
            let mut warnings = document.world.warnings();
            // While land is being designed, bands often match no ground yet, so their warnings show
            // only on their own tab and the text's.
            warnings.retain(|own| self.panel.shows_bands() || !own.path.starts_with("/bands/"));
            let warnings = warnings.iter().map(|own| (own.line, own.message.clone()));
            let found = self.land.mistakes.iter().chain(&self.land.faults);
            let all = found.cloned().chain(warnings).take(MAX_WARNINGS);
            lines.extend(
                all.map(|(line, text)| {
                    RichText::new(format!("Line {line}: {text}")).color(warning)
                }),
            );
        }

        let mut answers = Vec::new();
        if document.mistake.is_some() && !(self.shows_panel() && self.panel.shows_text()) {
            answers.push(("Show the text", Command::ShowText));
        }
        if document.refusal.is_some() {
            answers.push(("Dismiss", Command::Dismiss));
        }
        let own = document.world.recipe().version;
        let newest = landform::Recipe::VERSION;
        let labels = [format!("Move to version {newest}"), format!("Keep version {own}")];
        if own < newest && self.offers_version && document.is_built() {
            lines.push(RichText::new(format!(
                "This recipe is version {own}. In version {newest}, Erode only cuts, keeps the shape of the \
                 land, and takes in the lakes and rivers drawn above it. Eroded land will change, \
                 and roads and rivers can take another course."
            )));
            answers.push((&labels[0], Command::NewestVersion));
            answers.push((&labels[1], Command::KeepVersion));
        }
        if lines.is_empty() {
            return;
        }
        self.messages.extend(lines.iter().map(|line| line.text().to_owned()));
        let area = egui::Area::new("banner".into()).fixed_pos(over.min + egui::vec2(10.0, 10.0));
        let contents = |ui: &mut Ui| {
            ui.set_max_width((over.width() - 110.0).max(100.0));
            lines.into_iter().for_each(|line| drop(ui.label(line)));
            (!answers.is_empty()).then(|| buttons(ui, answers))?
        };
        let shown = area
            .fade_in(false)
            .show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, contents));
        shown.inner.inner.into_iter().for_each(|command| self.run(command));
    }
}
