//! The viewer as a tool: its state, and one frame of it.

mod bars;
mod browser;
mod commands;
mod controls;
mod curve;
mod dialogs;
mod document;
mod edits;
mod form;
mod gauges;
mod panel;
mod window;

pub(crate) use edits::pin_seeds;
pub use window::view;

use crate::Result;
use crate::job::Job;
use crate::land::Land;
use crate::scene::{Camera, Lens, Mode, Scene, Settings, Shot, View};
use commands::Command;
use dialogs::Dialog;
use document::Document;
use gauges::Histogram;
use std::time::Instant;
use three_d::egui::{self, Ui};

struct App {
    document: Document,
    land: Land,
    scene: Scene,
    camera: Camera,
    settings: Settings,
    /// The document's edition and the moment that the land shows.
    shown: Option<(u64, f64)>,
    /// The animation's clock, and when it was last read.
    seconds: f64,
    last_frame: Instant,
    is_playing: bool,
    /// A drag has changed the recipe, and is still going on.
    is_editing: bool,
    is_closing: bool,
    shows_panel: bool,
    tab: panel::Tab,
    dialog: Option<Dialog>,
    export: Option<Job<Dialog>>,
    histogram: Option<Histogram>,
    read_out: String,
    notice: String,
}

impl App {
    fn new(
        context: &three_d::Context,
        document: Document,
        (camera, settings): (Camera, Settings),
    ) -> Result<Self> {
        let scene = Scene::new(context)?;
        Ok(Self {
            land: Land::new(&document.world),
            // Waves and clouds would keep a software renderer busy for good.
            is_playing: !scene.is_software || document.world.recipe().is_animated(),
            document,
            scene,
            camera,
            settings,
            shown: None,
            seconds: 0.0,
            last_frame: Instant::now(),
            is_editing: false,
            is_closing: false,
            shows_panel: true,
            tab: panel::Tab::default(),
            dialog: None,
            export: None,
            histogram: None,
            read_out: String::new(),
            notice: "Press H for the controls".into(),
        })
    }

    fn title(&self) -> String {
        let state = if self.document.error.is_some() { " (has a mistake)" } else { "" };
        format!(
            "{}{}{state} - Landform",
            self.document.title(),
            if self.document.is_edited() { " *" } else { "" }
        )
    }

    fn lens(&self, size: [u32; 2]) -> Lens {
        Lens::new(&self.camera, size, &self.land.world, |x, z| self.land.surface_at(x, z))
    }

    fn is_moving(&self) -> bool {
        let is_alive =
            self.settings.view == View::Shaded || self.document.world.recipe().is_animated();
        self.is_playing && is_alive || self.scene.is_refining()
    }

    fn is_waiting(&self) -> bool {
        self.land.baking().is_some() || self.scene.planting().is_some() || self.export.is_some()
    }

    /// Lays out one frame and follows its input. Gives the area that is left for the picture.
    fn show(&mut self, ui: &mut Ui) -> egui::Rect {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .as_secs_f64()
            .min(0.25);
        self.seconds += if self.is_playing { elapsed } else { 0.0 };
        let has_keys = self.dialog.is_none() && !ui.ctx().text_edit_focused();
        if has_keys {
            commands::shortcuts(ui.ctx()).into_iter().for_each(|command| self.run(command));
        }
        if self.dialog.is_none() {
            self.dialog = self.export.as_mut().and_then(Job::poll);
            self.export.take_if(|job| job.is_done() || self.dialog.is_some());
        }

        egui::Panel::top("top").show_inside(ui, |ui| ui.horizontal(|ui| self.top_bar(ui)));
        egui::Panel::bottom("status").show_inside(ui, |ui| ui.horizontal(|ui| self.status_bar(ui)));
        if self.shows_panel {
            egui::Panel::left("panel")
                .exact_size(340.0)
                .resizable(false)
                .show_inside(ui, |ui| self.side_panel(ui));
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.document.end_gesture();
            self.is_editing = false;
        }
        let area = ui.available_rect_before_wrap();
        if area.width() >= 1.0 && area.height() >= 1.0 {
            self.over_picture(ui, area, has_keys, elapsed);
        }
        self.show_dialog(ui);
        area
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        // It is too slow to follow an animation, and would tell nothing new.
        let is_animated = self.is_playing && self.document.world.recipe().is_animated();
        let kept = self.histogram.take().filter(|old| {
            old.revision == self.land.revision || is_animated && old.fits(&self.land)
        });
        let histogram = self.histogram.insert(kept.unwrap_or_else(|| Histogram::new(&self.land)));
        egui::Panel::bottom("histogram")
            .frame(egui::Frame::NONE.inner_margin(4))
            .show_inside(ui, |ui| histogram.show(ui, &self.land));
        ui.add_space(6.0);
        ui.horizontal(|ui| self.seed_row(ui));
        ui.add_space(2.0);
        let before = self.document.draft.clone();
        panel::show(
            ui,
            &mut self.tab,
            &mut self.document.draft,
            &self.document.world,
            &mut self.settings.view,
        );
        if self.document.draft != before {
            self.document.apply();
            self.is_editing = true;
        }
    }

    fn over_picture(&mut self, ui: &mut Ui, area: egui::Rect, has_keys: bool, elapsed: f64) {
        let response = ui.allocate_rect(area, egui::Sense::CLICK | egui::Sense::DRAG);
        let lens = self.lens([area.width() as u32, area.height() as u32]);
        controls::steer(&mut self.camera, &self.land, &lens, &response, has_keys, elapsed);
        let screen = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .map(|at| (at - area.center()) / area.size());
        let place = screen.and_then(|at| {
            controls::pick(&self.land, &lens, [2.0 * f64::from(at.x), -2.0 * f64::from(at.y)])
        });
        let read_out = place
            .map(|place| gauges::read_out(&self.land, &self.settings.view, place))
            .unwrap_or_default();
        if std::mem::replace(&mut self.read_out, read_out) != self.read_out {
            ui.ctx().request_repaint();
        }
        if self.camera.mode == Mode::Map && !self.document.world.recipe().map.flat {
            gauges::scale_bar(ui.painter(), area, self.camera.distance);
        }
        if matches!(
            self.settings.view,
            View::Height | View::Slope | View::Discharge | View::Field(_) | View::Step(..)
        ) {
            let ([low, high], label) = (self.scene.range, self.settings.view.label());
            let legend = format!("{label}: dark {low:.2}, light {high:.2}");
            gauges::caption(
                ui.painter(),
                area.right_bottom() - egui::vec2(14.0, 14.0),
                egui::Align2::RIGHT_BOTTOM,
                legend,
            );
        }
        self.banner(ui, area);
    }

    /// Brings the land and the picture up to date.
    fn draw(&mut self, size: [u32; 2]) -> Result<()> {
        let (world, recipe) = (&self.document.world, self.document.world.recipe());
        let moment = if recipe.is_animated() { self.seconds } else { 0.0 };
        if self.shown.replace((self.document.edition, moment)) != self.shown {
            self.land.set(&if moment == 0.0 {
                world.clone()
            } else {
                world.at_time(recipe.time + moment).unwrap_or(world.clone())
            });
        }
        if !self.settings.view.exists(world) {
            self.settings.view = Settings::new(world).view;
        }
        let (lens, hurried) =
            (self.lens(size), self.is_editing || self.is_playing && recipe.is_animated());
        if !hurried {
            self.land.bake_around(lens.focus, lens.range);
        }
        self.land.receive(false);
        let detail = self.scene.quality(&self.settings).detail();
        let shot = Shot {
            lens,
            settings: self.settings.clone(),
            detail,
            seconds: self.seconds,
            hurried,
            backdrop: None,
        };
        self.scene.draw(&self.land, &shot, false)
    }
}
