//! The bars above and below the picture.

use super::form::{at_right, text_line};
use super::{App, Command, gauges};
use crate::scene::{Mode, Quality, Source, View};
use three_d::egui::{self, Color32, RichText, Ui};

const WARNING: Color32 = Color32::from_rgb(240, 190, 90);
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);

impl App {
    fn button(&mut self, ui: &mut Ui, label: &str, keys: &str, command: Command) {
        if ui.add(egui::Button::new(label).shortcut_text(keys)).clicked() {
            self.run(command);
        }
    }

    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| {
            self.button(ui, "Open…", "Ctrl+O", Command::AskOpen);
            self.button(ui, "Save", "Ctrl+S", Command::Save(None));
            self.button(ui, "Save as…", "Ctrl+Shift+S", Command::SaveAs(None));
            self.button(ui, "Export…", "Ctrl+E", Command::AskExport);
            self.button(ui, "Screenshot", "F12", Command::Screenshot);
            self.button(ui, "Quit", "Ctrl+Q", Command::Quit);
        });
        ui.menu_button("Presets", |ui| {
            for (name, _) in landform::World::PRESETS {
                self.button(ui, name, "", Command::Preset(name));
            }
        });
        let [can_undo, can_redo] = self.document.can_undo();
        ui.add_enabled_ui(can_undo, |ui| self.button(ui, "Undo", "", Command::Undo));
        ui.add_enabled_ui(can_redo, |ui| self.button(ui, "Redo", "", Command::Redo));
        ui.separator();
        for mode in [Mode::Orbit, Mode::Fly, Mode::Walk, Mode::Map] {
            if ui.selectable_label(self.camera.mode == mode, format!("{mode:?}")).clicked() {
                self.run(Command::Mode(mode));
            }
        }
        ui.separator();
        let (view, fields) = (&mut self.settings.view, self.document.world.fields());
        egui::ComboBox::from_id_salt("view").selected_text(view.label()).height(500.0).show_ui(
            ui,
            |ui| {
                let others = fields.filter(|name| {
                    !matches!(*name, "height" | "slope" | "discharge")
                        && View::refusal(&self.document.world, name).is_none()
                });
                for option in View::PLAIN
                    .map(|(_, view)| view)
                    .into_iter()
                    .chain(others.map(|name| View::Field(name.into())))
                {
                    ui.selectable_value(view, option.clone(), option.label());
                }
            },
        );
        ui.spacing_mut().slider_width = 80.0;
        let clock =
            |hour: f64, _| format!("{:02}:{:02}", hour as u32, (hour.fract() * 60.0) as u32);
        ui.label("☀");
        ui.add(egui::Slider::new(&mut self.settings.hour, 4.0..=20.0).custom_formatter(clock))
            .on_hover_text("The time of day");
        ui.label("☁");
        ui.add(egui::Slider::new(&mut self.settings.clouds, 0.0..=1.0).show_value(false))
            .on_hover_text("Clouds");
        self.button(ui, if self.is_playing { "⏸" } else { "▶" }, "", Command::Play);
        ui.separator();
        self.renderer_choices(ui);
        at_right(ui, |ui| self.button(ui, "Help", "H", Command::Help));
    }

    fn renderer_choices(&mut self, ui: &mut Ui) {
        let quality = self.scene.quality(&self.settings);
        ui.menu_button(format!("{quality:?} quality"), |ui| {
            ui.radio_value(&mut self.settings.quality, None, "Automatic");
            for quality in [Quality::Low, Quality::Medium, Quality::High] {
                ui.radio_value(&mut self.settings.quality, Some(quality), format!("{quality:?}"));
            }
        });
        for (source, name, help) in [
            (Source::Gpu, "GPU", "The recipe's shaders: a preview"),
            (Source::Cpu, "CPU", "The library: what games and exports get"),
        ] {
            if ui
                .selectable_label(self.scene.source(&self.settings) == source, name)
                .on_hover_text(help)
                .clicked()
            {
                self.settings.source = Some(source);
                self.notice = match self.scene.difference(&self.land, &self.lens([16, 9])) {
                    Ok(most) => format!(
                        "The GPU's heights differ from the CPU's by {} at most here",
                        gauges::metres(most.into())
                    ),
                    Err(error) => error.to_string(),
                };
            }
        }
    }

    pub(super) fn seed_row(&mut self, ui: &mut Ui) {
        ui.label("Seed");
        if let Some(typed) = text_line(ui, &self.document.world.recipe().seed.to_string(), 100.0) {
            self.run(Command::Seed(landform::schema::parse_seed(&typed)));
        }
        self.button(ui, "🎲 New", "", Command::NewSeed);
        self.button(ui, "Browse…", "", Command::AskSeed);
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.label(&self.read_out);
        at_right(ui, |ui| {
            let bar = |share: f32, text: &str| {
                egui::ProgressBar::new(share).desired_width(130.0).text(text.to_owned())
            };
            if let Some(share) = self.export.as_ref().map(crate::job::Job::share) {
                self.export.take_if(|_| ui.button("Cancel").clicked());
                ui.add(bar(share, "Exporting"));
            }
            self.land.baking().into_iter().for_each(|share| drop(ui.add(bar(share, "Simulating"))));
            self.scene
                .planting()
                .into_iter()
                .for_each(|share| drop(ui.add(bar(share, "Planting"))));
            match self.scene.fallback() {
                Some(why) => ui.add(egui::Label::new(RichText::new(why).color(WARNING)).truncate()),
                None => ui.add(egui::Label::new(&self.notice).truncate()),
            };
        });
    }

    /// Mistakes and warnings, over the picture, so that it keeps its size.
    pub(super) fn banner(&mut self, ui: &Ui, over: egui::Rect) {
        let warnings = [self.land.mistakes.clone(), self.document.world.warnings()].concat();
        if self.document.error.is_none() && !self.document.conflict && warnings.is_empty() {
            return;
        }
        egui::Area::new("banner".into())
            .fixed_pos(over.min + egui::vec2(10.0, 10.0))
            .fade_in(false)
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_max_width((over.width() - 40.0).max(100.0));
                    if self.document.conflict {
                        ui.colored_label(
                            WARNING,
                            "The file has changed on disk, and you have unsaved changes.",
                        );
                        ui.horizontal(|ui| {
                            if ui
                                .button("Load the file")
                                .on_hover_text("Undo brings your changes back")
                                .clicked()
                            {
                                self.document.reload();
                            }
                            self.document.conflict &= !ui.button("Keep mine").clicked();
                        });
                    }
                    if let Some(error) = &self.document.error {
                        ui.label("The recipe has a mistake. This is the last good world.");
                        ui.label(
                            RichText::new(error.lines().take(12).collect::<Vec<_>>().join("\n"))
                                .monospace()
                                .color(ERROR),
                        );
                    }
                    warnings.iter().take(3).for_each(|warning| {
                        drop(ui.colored_label(
                            WARNING,
                            format!("Line {}: {}", warning.line, warning.message),
                        ))
                    });
                });
            });
    }
}
