//! The editor: its state, and what happens in each frame.

mod banner;
mod bars;
mod catalogue;
mod commands;
mod controls;
mod curve;
mod design;
mod dialogs;
mod dispatch;
mod document;
mod edits;
mod entry;
mod exports;
mod form;
mod gauges;
pub(crate) mod host;
mod maps;
mod opening;
mod panel;
mod pickers;
mod quantity;
mod restructure;
#[cfg(test)]
mod tests;
mod text;
mod tools;

pub(crate) use dialogs::{buttons, modal};
pub(crate) use document::Document;

use crate::Result;
use crate::app::host::{Host, Offer};
use crate::gl::{Pass, drawing};
use crate::job::Job;
use crate::land::Land;
use crate::report::Report;
use crate::scene::{Camera, Lens, Mode, Scene, Settings, Shot, View};
use commands::Command;
use design::{Canvas, Designer};
use dialogs::Dialog;
use egui::{Event, Rect, Ui};
use gauges::Histogram;
use landform::Loader;
use std::time::Duration;
use three_d::{DepthTest, RenderTarget, Viewport};
use web_time::Instant;

/// How often background work is polled.
const POLL_INTERVAL: Duration = Duration::from_millis(120);
/// Simulations resume when a drag has rested for this long.
const DRAG_REST: Duration = Duration::from_millis(300);
/// A pause of this length ends a burst of typing, and so an undo entry.
const PAUSE: Duration = Duration::from_secs(1);
/// A screen that is narrower than this many points has menus in place of the bars.
const NARROW: f32 = 860.0;

const COPY: &str = "uniform sampler2D picture;
in vec2 screen;
out vec4 result;
void main() { result = vec4(textureLod(picture, 0.5 * screen + 0.5, 0.0).rgb, 1.0); }";

/// The editor: a document, its picture, and the panels and tools that change it.
pub(crate) struct App {
    pub host: Box<dyn Host>,
    pub document: Document,
    pub export: Option<Job<Report>>,
    pub is_closing: bool,
    gui: egui::Context,
    /// The loader that each new document starts from. It holds no document's files.
    loader: Loader,
    context: three_d::Context,
    copy: Pass,
    land: Land,
    scene: Scene,
    camera: Camera,
    settings: Settings,
    designer: Designer,
    /// Where the picture lies in the window, in pixels from its top left corner.
    area: Option<Rect>,
    /// The document's edition and the moment that the land shows.
    shown: Option<(u64, f64)>,
    /// The animation's time, and the instant at which it last advanced.
    seconds: f64,
    last_frame: Instant,
    is_playing: bool,
    /// When a drag that is still going on last changed the recipe.
    edited_at: Option<Instant>,
    /// When the text was last typed in.
    typed_at: Option<Instant>,
    /// Whether the user wants the panel. With `None` it shows unless the screen is narrow.
    wants_panel: Option<bool>,
    /// Asks the next frame, which knows the picture's aspect ratio, to frame the world.
    wants_overview: bool,
    /// Whether the document had a world in the last frame.
    had_world: bool,
    offers_version: bool,
    panel: panel::State,
    dialog: Option<Dialog>,
    /// The command to run once the host has saved.
    after_saving: Option<Command>,
    /// The step, or the end of a stack, that the open file picker chooses a raster for.
    importing: Option<maps::Purpose>,
    /// The document that opens once the user has answered the question about unsaved changes.
    offered: Option<Offer>,
    /// The delivered elevation maps that await the user's choice, and the step that they are for.
    maps: Option<(maps::Maps, Option<maps::Purpose>)>,
    /// The text of this frame's banner and dialog, for screen readers.
    messages: Vec<String>,
    histogram: Option<Histogram>,
    read_out: String,
    notice: String,
    /// Why the picture is not up to date.
    failure: Option<String>,
}

impl App {
    pub fn new(
        context: &three_d::Context,
        gui: &egui::Context,
        loader: Loader,
        host: Box<dyn Host>,
        document: Document,
        (camera, settings): (Camera, Settings),
    ) -> Result<Self> {
        let scene = Scene::new(context)?;
        bars::style(gui, scene.is_software);
        let mut panel = panel::State::default();
        if !document.has_world() {
            panel.turn_to_text();
        }
        Ok(Self {
            gui: gui.clone(),
            loader,
            wants_overview: camera == Camera::overview(&document.world),
            had_world: document.has_world(),
            host,
            export: None,
            is_closing: false,
            context: context.clone(),
            copy: Pass::covering(context, COPY)?,
            land: Land::new(&document.world),
            // Waves and clouds would keep a software renderer busy for good.
            is_playing: !scene.is_software || document.world.recipe().is_animated(),
            document,
            scene,
            camera,
            settings,
            designer: Designer::default(),
            area: None,
            shown: None,
            seconds: 0.0,
            last_frame: Instant::now(),
            edited_at: None,
            typed_at: None,
            wants_panel: None,
            offers_version: true,
            panel,
            dialog: None,
            after_saving: None,
            importing: None,
            offered: None,
            maps: None,
            messages: Vec::new(),
            histogram: None,
            read_out: String::new(),
            notice: String::new(),
            failure: None,
        })
    }

    pub fn title(&self) -> String {
        let edited = if self.document.is_edited() { " *" } else { "" };
        let state = if self.document.mistake.is_some() { " (has a mistake)" } else { "" };
        format!("{}{edited}{state} - Landform", self.document.name)
    }

    /// Closes the viewer, but asks first if there are unsaved changes.
    pub fn quit(&mut self) {
        self.run(Command::Quit);
    }

    /// Spreads pointer events over frames. Leaves this frame's in `events`, and queues the rest in
    /// `waiting`. A widget sees only a button that is down at the end of a frame, so a press always
    /// ends a frame's events and a release gets a frame of its own.
    pub fn pace(waiting: &mut Vec<Event>, events: &mut Vec<Event>) {
        waiting.append(events);
        let end = |(index, event): (usize, &Event)| match event {
            Event::PointerButton { pressed: true, .. } => Some(index + 1),
            Event::PointerButton { pressed: false, .. } => Some(index.max(1)),
            _ => None,
        };
        let count = waiting.iter().enumerate().find_map(end).unwrap_or(waiting.len());
        events.extend(waiting.drain(..count));
    }

    /// How soon another frame is needed, with no input.
    pub fn next_frame(&self) -> Option<Duration> {
        let is_alive =
            self.settings.view == View::Shaded || self.document.world.recipe().is_animated();
        let is_moving = self.is_playing && is_alive || self.scene.is_refining();
        if is_moving && self.area.is_some() && self.failure.is_none() {
            return Some(Duration::ZERO);
        }
        let is_waiting = self.land.simulation_progress().is_some()
            || self.scene.scatter_progress().is_some()
            || self.land.is_auditing()
            || self.export.is_some()
            || self.edited_at.is_some();
        is_waiting.then_some(POLL_INTERVAL)
    }

    fn lens(&self, size: [u32; 2]) -> Lens {
        Lens::new(&self.camera, size, &self.land.world, |x, z| self.land.surface_at(x, z))
    }

    /// Lays out one frame and handles its input.
    pub fn show(&mut self, ui: &mut Ui) {
        const MAX_FRAME_SECONDS: f64 = 0.25;
        let before = std::mem::replace(&mut self.last_frame, Instant::now());
        let elapsed = before.elapsed().as_secs_f64().min(MAX_FRAME_SECONDS);
        self.seconds += if self.is_playing { elapsed } else { 0.0 };
        let edition = self.document.edition;
        let is_typing = ui.ctx().text_edit_focused();
        let is_free = self.dialog.is_none() && !self.host.is_asking();
        // Shortcuts run after the widgets, which may still have typed text to take in this frame.
        let shortcuts = if is_free { commands::shortcuts(ui.ctx(), is_typing) } else { vec![] };
        if is_free {
            self.dialog = self.export.as_mut().and_then(Job::poll).map(Dialog::Report);
            self.export.take_if(|job| job.is_done() || self.dialog.is_some());
        }
        self.messages.clear();

        self.show_panels(ui);
        let area = ui.available_rect_before_wrap();
        let pixels = egui::emath::GuiRounding::round_ui(area * ui.pixels_per_point());
        self.area = (pixels.size().min_elem() >= 1.0).then_some(pixels);
        if self.area.is_some() {
            self.over_picture(ui, area, is_free && !is_typing, elapsed);
        }
        if !self.host.is_asking() {
            self.show_dialog(ui);
        }
        entry::settle(ui.ctx(), &mut self.document);
        shortcuts.into_iter().for_each(|command| self.run(command));
        if let Some(outcome) = self.host.show(ui, &mut self.document) {
            self.handle_outcome(outcome);
            ui.ctx().request_repaint();
        }
        if self.document.has_world() && !self.had_world {
            self.reset_view();
        }
        self.follow_gesture(ui.ctx(), edition);
        self.messages.push(self.notice.clone());
        self.host.end_frame(&self.document, &self.messages);
        if self.document.edition != edition {
            ui.ctx().request_repaint();
        }
    }

    /// Ends the undo entry when a drag or a burst of typing has ended.
    fn follow_gesture(&mut self, gui: &egui::Context, edition_before: u64) {
        let is_keystroke =
            |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        if gui.input(|input| input.pointer.any_down()) {
            let is_changed = self.document.edition != edition_before;
            self.edited_at = is_changed.then(Instant::now).or(self.edited_at);
            return;
        }
        self.edited_at = None;
        if !gui.text_edit_focused() {
            self.typed_at = None;
        } else if gui.input(|input| input.events.iter().any(is_keystroke)) {
            self.typed_at = Some(Instant::now());
            gui.request_repaint_after(PAUSE);
        }
        if self.typed_at.is_none_or(|then| then.elapsed() >= PAUSE) {
            self.document.end_gesture();
        }
    }

    fn is_narrow(&self) -> bool {
        self.gui.content_rect().width() < NARROW
    }

    fn shows_panel(&self) -> bool {
        self.wants_panel.unwrap_or(!self.is_narrow())
    }

    /// On an upright screen the panel is a sheet below the picture, and otherwise beside it.
    fn show_panels(&mut self, ui: &mut Ui) {
        bars::size_widgets(ui, self.is_narrow());
        egui::Panel::top("top").show_inside(ui, |ui| self.top_bars(ui));
        egui::Panel::bottom("status").show_inside(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal(|ui| self.status_bar(ui))
        });
        if !self.shows_panel() {
            return;
        }
        let room = ui.available_size();
        let panel = match self.is_narrow() && room.x < room.y {
            true => egui::Panel::bottom("sheet").exact_size(0.55 * room.y),
            false => egui::Panel::left("panel").exact_size(self.panel.width().min(0.6 * room.x)),
        };
        panel.resizable(false).show_inside(ui, |ui| self.side_panel(ui));
    }

    fn show_histogram(&mut self, ui: &mut Ui) {
        // The histogram is too slow to follow an animation, and would show nothing new.
        let is_animated = self.is_playing && self.document.world.recipe().is_animated();
        let kept = self.histogram.take().filter(|old| {
            old.revision == self.land.revision || is_animated && old.fits(&self.land)
        });
        let histogram = self.histogram.insert(kept.unwrap_or_else(|| Histogram::new(&self.land)));
        egui::Panel::bottom("histogram")
            .frame(egui::Frame::NONE.inner_margin(4))
            .show_inside(ui, |ui| histogram.show(ui, &self.land));
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        if !self.is_narrow() {
            self.show_histogram(ui);
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| self.seed_row(ui));
        ui.add_space(2.0);
        let asked = self.panel.show(ui, &mut self.document, &mut self.settings.view);
        asked.into_iter().for_each(|command| self.run(command));
    }

    fn over_picture(&mut self, ui: &mut Ui, area: Rect, has_keys: bool, elapsed: f64) {
        let response = ui.allocate_rect(area, egui::Sense::CLICK | egui::Sense::DRAG);
        let size = [area.width(), area.height()].map(|side| (side as u32).max(1));
        if std::mem::take(&mut self.wants_overview) {
            self.frame_world(f64::from(area.aspect_ratio()));
        }
        let lens = self.lens(size);
        let claim = self.designer.claim(ui);
        controls::steer(&mut self.camera, &self.land, &lens, &response, claim, has_keys, elapsed);

        let reach = if ui.input(|input| input.has_touch_screen()) { 24.0 } else { 11.0 };
        let canvas = Canvas { area, lens: self.lens(size), land: &self.land, reach };
        let pointed = response.hover_pos().filter(|_| !response.dragged());
        let read_out = pointed
            .and_then(|at| canvas.pick(at))
            .map(|place| gauges::read_out(&self.land, &self.settings.view, place))
            .unwrap_or_default();
        if std::mem::replace(&mut self.read_out, read_out) != self.read_out {
            ui.ctx().request_repaint();
        }
        let selected = self.document.selected.clone();
        let asked = self.designer.show(ui, &canvas, &response, &mut self.document, has_keys);
        asked.into_iter().for_each(|command| self.run(command));
        if self.document.selected != selected {
            self.panel.reveal(self.document.selected.clone());
        }
        if !self.document.world.recipe().map.flat {
            gauges::compass(ui, area, &mut self.camera);
            if self.camera.mode == Mode::Map {
                gauges::scale_bar(ui.painter(), area, self.camera.distance);
            }
        }
        gauges::legend(ui.painter(), area, &self.settings.view, self.scene.range);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let advice = "Drop a recipe, a zip or elevation maps".into();
            gauges::caption(ui.painter(), area.center(), egui::Align2::CENTER_CENTER, advice);
        }
        self.banner(ui, area);
    }

    fn frame_world(&mut self, aspect: f64) {
        // The camera is about to follow the ground, which must be this world's.
        self.follow_document();
        self.camera = Camera::framing(&self.document.world, aspect);
        if self.document.text() == commands::BLANK {
            let distance = 1.4 * self.camera.distance;
            self.camera = Camera { pitch: 40.0, heading: 0.0, distance, ..self.camera };
        }
    }

    /// Updates the land to the document's world, at the present time of its animation.
    fn follow_document(&mut self) {
        let world = &self.document.world;
        let recipe = world.recipe();
        let moment = if recipe.is_animated() { self.seconds } else { 0.0 };
        if self.shown.replace((self.document.edition, moment)) != self.shown {
            let later = (moment != 0.0).then(|| world.at_time(recipe.time + moment).ok()).flatten();
            self.land.set(later.as_ref().unwrap_or(world));
        }
    }

    /// Brings the land and the picture up to date.
    pub fn draw(&mut self, gui: &egui::Context) {
        // A new document is drawn when the next frame has framed it.
        let Some(area) = self.area.filter(|_| !self.wants_overview) else { return };
        self.follow_document();
        let world = &self.document.world;
        let recipe = world.recipe();
        if !self.settings.view.exists(world) {
            self.settings.view = Settings::new(world).view;
        }
        let lens = self.lens([area.width(), area.height()].map(|side| side.round() as u32));
        let is_editing = self.edited_at.is_some_and(|then| then.elapsed() < DRAG_REST)
            || self.is_playing && recipe.is_animated();
        if !is_editing {
            self.land.simulate_around(lens.focus, lens.range);
        }
        let before = (self.land.revision, self.land.simulation_progress().is_some());
        self.land.receive(false);
        let was_auditing = self.land.is_auditing();
        if !is_editing {
            self.land.audit_around(lens.focus, lens.range);
        }
        let shot = Shot {
            lens,
            settings: self.settings.clone(),
            detail: self.scene.quality(&self.settings).detail(),
            seconds: self.seconds,
            is_editing,
            backdrop: None,
        };
        let failure =
            self.scene.draw(&self.land, &shot, false).err().map(|error| error.to_string());
        // Handles, gauges and the banner follow the land.
        if std::mem::replace(&mut self.failure, failure) != self.failure
            || (self.land.revision, self.land.simulation_progress().is_some()) != before
            || self.land.is_auditing() != was_auditing
        {
            gui.request_repaint();
        }
    }

    /// Copies the picture to its place on a screen of this size.
    pub fn present(&self, [width, height]: [u32; 2]) {
        let Some((picture, area)) = self.scene.picture().zip(self.area) else { return };
        let viewport = Viewport {
            x: area.left().round() as i32,
            y: height as i32 - area.top().round() as i32 - picture.height() as i32,
            width: picture.width(),
            height: picture.height(),
        };
        let copy = || self.copy.texture("picture", picture).cover(viewport, DepthTest::Always);
        let _ = RenderTarget::screen(&self.context, width, height).write(drawing(copy));
    }
}
