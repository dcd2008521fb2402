//! The bars above and below the picture.

use super::form::{at_right, text_line};
use super::{App, Command, gauges};
use crate::Here;
use crate::host::Host;
use crate::scene::{Mode, Quality, Source, View};
use egui::{Color32, RichText, Ui};

const WARNING: Color32 = Color32::from_rgb(240, 190, 90);
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);

pub(super) fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // A press and its release are a frame apart, which a software renderer can make long.
    context.options_mut(|options| options.input_options.max_click_duration = 2.0);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(25, 28, 33);
        visuals.window_fill = Color32::from_rgb(30, 34, 40);
        visuals.faint_bg_color = Color32::from_rgb(35, 39, 46);
        visuals.selection.bg_fill = Color32::from_rgb(38, 122, 140);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(62, 69, 80);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(50, 56, 65);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(185, 190, 198);
        visuals.warn_fg_color = WARNING;
        visuals.error_fg_color = ERROR;
        // Each frame of an animation is a whole redraw.
        visuals.text_cursor.blink = false;
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
    });
}

impl App {
    fn button(&mut self, ui: &mut Ui, label: &str, command: Command) {
        let keys = command.keys(ui.ctx());
        let button = ui.button(label);
        if button.clicked() {
            self.run(command);
        } else if !keys.is_empty() {
            button.on_hover_text(keys);
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, label: &str, command: Command) {
        if ui.add(egui::Button::new(label).shortcut_text(command.keys(ui.ctx()))).clicked() {
            self.run(command);
        }
    }

    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| {
            self.menu_item(ui, "New empty world", Command::New);
            self.menu_item(ui, "Open…", Command::Open);
            self.menu_item(ui, "Save", Command::Save(None));
            self.menu_item(ui, "Save as…", Command::SaveAs);
            self.menu_item(ui, "Export…", Command::AskExport);
            self.menu_item(ui, "Screenshot", Command::Screenshot);
            if Here::CAN_QUIT {
                self.menu_item(ui, "Quit", Command::Quit);
            }
        });
        ui.menu_button("Presets", |ui| {
            for (name, _) in landform::World::PRESETS {
                self.menu_item(ui, name, Command::Preset(name));
            }
        });
        let can_undo = self.document.can_undo();
        ui.add_enabled_ui(can_undo, |ui| self.button(ui, "Undo", Command::Undo));
        ui.add_enabled_ui(self.document.can_redo(), |ui| self.button(ui, "Redo", Command::Redo));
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
        self.button(ui, if self.is_playing { "⏸" } else { "▶" }, Command::Play);
        ui.separator();
        self.renderer_choices(ui);
        ui.separator();
        self.button(ui, "Export…", Command::AskExport);
        self.host.show_buttons(ui, &self.document);
        self.button(ui, "Help", Command::Help);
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
        self.button(ui, "🎲 New", Command::NewSeed);
        self.button(ui, "Browse…", Command::AskSeed);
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

    fn offer_version(&mut self, ui: &mut Ui) {
        ui.label("This recipe is version 1. Version 2 erodes any land, but the land will change.");
        ui.horizontal(|ui| {
            self.button(ui, "Move to version 2", Command::NewestVersion);
            self.offers_version &= !ui.button("Keep version 1").clicked();
        });
    }

    /// Mistakes and warnings, over the picture, so that it keeps its size.
    pub(super) fn banner(&mut self, ui: &Ui, over: egui::Rect) {
        let world = &self.document.world;
        let mut warnings = world.warnings();
        // While land is being designed, it is usual for bands to wait for theirs.
        if !self.panel.shows_bands() {
            warnings.retain(|own| !own.path.starts_with("/bands/"));
        }
        let warnings = [self.land.mistakes.clone(), warnings].concat();
        let is_old = self.document.world.recipe().version < landform::Recipe::VERSION;
        let offers = is_old && self.offers_version;
        if self.document.error.is_none() && self.failure.is_none() && !offers && warnings.is_empty()
        {
            return;
        }
        egui::Area::new("banner".into())
            .fixed_pos(over.min + egui::vec2(10.0, 10.0))
            .fade_in(false)
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_max_width((over.width() - 110.0).max(100.0));
                    if offers {
                        self.offer_version(ui);
                    }
                    if let Some(failure) = &self.failure {
                        ui.colored_label(ERROR, failure);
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
