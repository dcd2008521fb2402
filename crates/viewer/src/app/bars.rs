//! The bars above and below the picture.

use super::edits::StepLocation;
use super::form::at_right;
use super::host::IS_BROWSER;
use super::maps::Purpose;
use super::{App, Command, entry, gauges, quantity};
use crate::scene::{Mode, Quality, Source, View};
use crate::values::param;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Color32, PopupCloseBehavior, RichText, Ui};
use landform::schema::Value;

const WARNING: Color32 = Color32::from_rgb(240, 190, 90);
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);

const HOURS: std::ops::RangeInclusive<f64> = 4.0..=20.0;

pub(super) fn style(context: &egui::Context, is_software: bool) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // A longer touch opens a menu. A press and its release are a frame apart, which a software
        // renderer can make long.
        options.input_options.max_click_duration = if is_software { 2.0 } else { 0.7 };
        // An input box is committed before a drag elsewhere begins.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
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

/// Widgets are larger on a narrow screen, which is most likely touched.
pub(super) fn size_widgets(ui: &mut Ui, is_narrow: bool) {
    let usual = egui::style::Spacing::default();
    let (height, padding) = match is_narrow {
        true => (30.0, egui::vec2(9.0, 4.0)),
        false => (usual.interact_size.y, usual.button_padding),
    };
    if ui.spacing().interact_size.y != height {
        ui.ctx().global_style_mut(|style| {
            (style.spacing.interact_size.y, style.spacing.button_padding) = (height, padding)
        });
        ui.set_style(ui.ctx().global_style());
    }
}

/// Contents for a menu, which scroll if the screen is too low for them.
fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 70.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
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

    pub(super) fn top_bars(&mut self, ui: &mut Ui) {
        ui.add_space(if self.is_narrow() { 2.0 } else { 0.0 });
        if self.is_narrow() {
            ui.horizontal(|ui| self.menus(ui));
        } else {
            ui.horizontal_wrapped(|ui| self.top_bar(ui));
            ui.horizontal_wrapped(|ui| self.designer.tool_bar(ui, self.document.world.recipe()));
        }
        ui.add_space(2.0);
    }

    fn top_bar(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| scrolling(ui, |ui| self.file_menu(ui)));
        ui.menu_button("Presets", |ui| scrolling(ui, |ui| self.presets(ui)));
        self.history_buttons(ui);
        ui.separator();
        self.camera_choices(ui);
        ui.separator();
        self.view_choice(ui);
        self.weather(ui);
        ui.separator();
        self.renderer_choices(ui);
        ui.separator();
        self.button(ui, "Export…", Command::AskExport);
        if IS_BROWSER {
            self.button(ui, "Share", Command::Share);
        }
        self.button(ui, "Help", Command::Help);
    }

    /// The contents of both top bars as one short row of menus, for a narrow screen.
    fn menus(&mut self, ui: &mut Ui) {
        const MENU_WIDTH: f32 = 280.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.menu_button("File", |ui| {
            scrolling(ui, |ui| {
                ui.menu_button("Presets", |ui| scrolling(ui, |ui| self.presets(ui)));
                self.file_menu(ui);
                self.menu_item(ui, "Help", Command::Help);
            })
        });
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("View").config(stays_open).ui(ui, |ui| {
            ui.set_width(MENU_WIDTH);
            ui.horizontal_wrapped(|ui| self.camera_choices(ui));
            ui.horizontal_wrapped(|ui| self.weather(ui));
            self.view_choice(ui);
            ui.horizontal_wrapped(|ui| self.renderer_choices(ui));
        });
        ui.menu_button(format!("{} ⏷", self.designer.tool_name()), |ui| {
            ui.set_width(MENU_WIDTH);
            ui.horizontal_wrapped(|ui| self.designer.tool_bar(ui, self.document.world.recipe()));
        });
        self.history_buttons(ui);
        at_right(ui, |ui| {
            if ui.add(egui::Button::new("Panel").selected(self.shows_panel())).clicked() {
                self.run(Command::Panel);
            }
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.menu_item(ui, "New empty world", Command::New);
        self.menu_item(ui, "Open…", Command::Open);
        if IS_BROWSER {
            self.menu_item(ui, "Recent work…", Command::Recent);
        }
        let end = StepLocation { stack: None, index: usize::MAX };
        self.menu_item(ui, "Add an elevation map…", Command::Import(Purpose::Step(end)));
        self.menu_item(ui, "Take the style of a real place…", Command::Import(Purpose::Style));
        self.menu_item(ui, "Save", Command::Save(None));
        self.menu_item(ui, "Save as…", Command::SaveAs);
        self.menu_item(ui, "Export…", Command::AskExport);
        self.menu_item(ui, "Screenshot", Command::Screenshot);
        match IS_BROWSER {
            true => self.menu_item(ui, "Share", Command::Share),
            false => self.menu_item(ui, "Quit", Command::Quit),
        }
    }

    fn presets(&mut self, ui: &mut Ui) {
        for (name, _) in landform::World::PRESETS {
            self.menu_item(ui, name, Command::Preset(name));
        }
    }

    fn history_buttons(&mut self, ui: &mut Ui) {
        let can_undo = self.document.can_undo() || self.designer.has_path();
        ui.add_enabled_ui(can_undo, |ui| self.button(ui, "Undo", Command::Undo));
        ui.add_enabled_ui(self.document.can_redo(), |ui| self.button(ui, "Redo", Command::Redo));
    }

    fn camera_choices(&mut self, ui: &mut Ui) {
        for mode in [Mode::Orbit, Mode::Fly, Mode::Walk, Mode::Map] {
            if ui.selectable_label(self.camera.mode == mode, format!("{mode:?}")).clicked() {
                self.run(Command::Mode(mode));
            }
        }
        self.button(ui, "Overview", Command::Overview);
    }

    fn view_choice(&mut self, ui: &mut Ui) {
        let view = &mut self.settings.view;
        let world = &self.document.world;
        let fields = world.fields().filter(|name| {
            !matches!(*name, "height" | "slope" | "discharge")
                && View::refusal(world, name).is_none()
        });
        let options = View::PLAIN.map(|(_, view)| view).into_iter();
        let mut fields: Vec<_> = fields.map(|name| View::Field(name.into())).collect();
        fields.sort_by_key(|view| view.palette().is_none());
        let options = options.chain(fields);
        ui.menu_button(format!("{} view", view.label()), |ui| {
            scrolling(ui, |ui| {
                for option in options {
                    ui.selectable_value(view, option.clone(), option.label());
                }
            })
        });
    }

    fn weather(&mut self, ui: &mut Ui) {
        ui.spacing_mut().slider_width = if self.is_narrow() { 150.0 } else { 70.0 };
        let hour = &mut self.settings.hour;
        ui.label("☀");
        ui.add(egui::Slider::new(hour, HOURS).show_value(false)).on_hover_text("The time of day");
        let clock = |hour: f64, _| {
            let minutes = (hour * 60.0).round() as u32;
            format!("{:02}:{:02}", minutes / 60, minutes % 60)
        };
        let digits = egui::DragValue::new(hour).speed(0.05).range(HOURS).custom_formatter(clock);
        let digits = digits.clamp_existing_to_range(false);
        let typed = entry::typed_number(ui, digits, 48.0, |text| {
            let hour = quantity::parse_time(text).filter(|hour| HOURS.contains(hour));
            hour.ok_or_else(|| format!("“{text}” is no time from 04:00 to 20:00."))
        });
        *hour = typed.filter(|_| !entry::is_open(ui.ctx())).unwrap_or(*hour);
        if self.is_narrow() {
            ui.end_row();
        }
        let clouds = &mut self.settings.clouds;
        ui.label("☁");
        ui.add(egui::Slider::new(clouds, 0.0..=1.0).show_value(false)).on_hover_text("Clouds");
        self.button(ui, if self.is_playing { "⏸" } else { "▶" }, Command::Play);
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
        if !self.document.is_parsed() {
            ui.disable();
        }
        let mut draft = self.document.draft().clone();
        if let Some(Value::Whole(seed)) = param(&mut draft, "seed") {
            *seed = entry::seed_box(ui, *seed, self.document.text(), 100.0).unwrap_or(*seed);
        }
        entry::deliver(ui.ctx(), &mut self.document, draft);
        self.button(ui, "🎲 New", Command::NewSeed);
        self.button(ui, "Browse…", Command::AskSeed);
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let is_narrow = self.is_narrow();
        if !is_narrow {
            ui.label(&self.read_out);
        }
        let notice = match &*self.notice {
            "" if is_narrow => "File opens recipes and elevation maps, and has help",
            "" => "Drop a recipe or an elevation map here. Press H for the controls",
            notice => notice,
        };
        at_right(ui, |ui| {
            let bar = |share: f32, text: &str| {
                egui::ProgressBar::new(share).desired_width(130.0).text(text.to_owned())
            };
            if let Some(share) = self.export.as_ref().map(crate::job::Job::progress) {
                self.export.take_if(|_| ui.button("Cancel").clicked());
                ui.add(bar(share, "Exporting"));
            }
            self.land
                .simulation_progress()
                .into_iter()
                .for_each(|share| drop(ui.add(bar(share, "Simulating"))));
            self.scene
                .scatter_progress()
                .into_iter()
                .for_each(|share| drop(ui.add(bar(share, "Planting"))));
            match self.scene.fallback() {
                Some(why) => ui.add(egui::Label::new(RichText::new(why).color(WARNING)).truncate()),
                None => ui.add(egui::Label::new(notice).truncate()),
            };
        });
    }
}
