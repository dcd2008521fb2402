//! Choosing a tool: from the bar, or from the menu that a right click opens on the land.

use super::canvas::Canvas;
use super::figure::{Grip, remove_point, scale_value};
use super::{Brush, Designer, Piece, Tool};
use crate::app::edits::{kind_of, unused_name};
use crate::app::{Command, Document};
use egui::{Slider, Ui};
use landform::Recipe;
use landform::recipe::Action;

/// What "Higher" multiplies a shape's value by.
const HIGHER: f64 = 1.35;

/// Says whether it has changed the step.
type Change<'a> = &'a dyn Fn(&mut Action) -> bool;

impl Designer {
    pub fn tool_bar(&mut self, ui: &mut Ui, recipe: &Recipe) {
        self.tool_button(ui, "Look", Tool::Look, "Only moves the camera");
        self.tool_button(ui, "Handles", Tool::Handles, "Shows all that can be dragged");
        ui.separator();
        for piece in Piece::ALL {
            self.tool_button(ui, &format!("{piece:?}"), Tool::Place(piece), piece.help());
        }
        ui.separator();
        self.tool_button(
            ui,
            "Raise",
            Tool::Brush(Brush::Raise),
            "Sculpts land, which erosion then carves",
        );
        self.tool_button(ui, "Lower", Tool::Brush(Brush::Lower), "Digs");
        self.tool_button(ui, "Smooth", Tool::Brush(Brush::Smooth), "Evens the land out");
        let painted = if let Tool::Brush(brush) = &self.tool { brush.field() } else { None };
        ui.menu_button(painted.map_or("Paint…".into(), |field| format!("Paint {field}")), |ui| {
            let fields = recipe.fields.keys().map(|field| (field.clone(), field.clone()));
            for (label, field) in fields.chain([("A new mask".into(), unused_name(recipe, "mask"))])
            {
                self.tool_button(
                    ui,
                    &label,
                    Tool::Brush(Brush::Paint(field)),
                    "With Shift it erases",
                );
            }
        });
        ui.separator();
        self.tool_button(ui, "Ruler", Tool::Ruler, "Measures lengths and heights");
        self.tool_button(ui, "Boundary", Tool::Boundary, "What is exported");
    }

    fn tool_button(&mut self, ui: &mut Ui, label: &str, tool: Tool, help: &str) {
        let keys = Command::Tool(tool.clone()).keys(ui.ctx());
        let help = if keys.is_empty() { help.to_owned() } else { format!("{help} ({keys})") };
        if ui.selectable_label(self.tool == tool, label).on_hover_text(help).clicked() {
            self.choose(tool);
        }
    }

    /// What to do next, and the tool's own controls, at the foot of the picture.
    pub(super) fn guide(&mut self, ui: &Ui, canvas: &Canvas, document: &mut Document) {
        let advice = match (&self.tool, &self.hot) {
            (_, Some(handle)) => handle.grip.help(),
            (Tool::Look, _) => return,
            (Tool::Handles, _) => "Drag a handle, or right click the land to add something",
            (Tool::Place(piece), _) if piece.fewest_points() == 1 => {
                "Click to place it, or drag from its middle to its edge"
            }
            (Tool::Place(_), _) => "Click its points, and double click the last",
            (Tool::Brush(_), _) => "Drag over the land. Shift does the opposite",
            (Tool::Ruler, _) => "Click along what you measure, and double click its end",
            (Tool::Boundary, _) => "Drag its middle or a corner",
        };
        let foot = canvas.area.center_bottom() - egui::vec2(0.0, 8.0);
        let area =
            egui::Area::new("guide".into()).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(foot);
        let has_controls = matches!(self.tool, Tool::Brush(_)) || self.can_finish();
        area.fade_in(false).interactable(has_controls).show(ui.ctx(), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(advice);
                    if matches!(self.tool, Tool::Brush(_)) {
                        self.tip_sliders(ui, document.world.recipe().map.extent);
                    } else if self.can_finish() && ui.button("Finish").clicked() {
                        self.finish(canvas, document);
                    }
                });
            });
        });
    }

    fn tip_sliders(&mut self, ui: &mut Ui, extent: f64) {
        let mut radius = self.brush_radius * extent;
        let size = Slider::new(&mut radius, extent / 1000.0..=extent / 4.0).logarithmic(true);
        ui.label("Radius");
        ui.add(size.custom_formatter(|radius, _| crate::app::gauges::metres(radius)));
        self.brush_radius = radius / extent;
        ui.label("Strength");
        ui.add(Slider::new(&mut self.brush_strength, 0.05..=1.0).show_value(false));
    }

    /// What can be done with the place, or the handle, that was right clicked.
    pub(super) fn menu(
        &mut self,
        ui: &mut Ui,
        canvas: &Canvas,
        document: &mut Document,
    ) -> Option<Command> {
        let (place, handle) = self.menu_for.clone();
        if let Some((owner, grip)) = handle.and_then(|handle| Some((handle.owner?, handle.grip))) {
            let step = owner.step(document.world.recipe())?.clone();
            let changes: [(&str, Change); 3] = [
                ("Higher", &|action| scale_value(action, grip, HIGHER)),
                ("Lower", &|action| scale_value(action, grip, 1.0 / HIGHER)),
                (
                    "Remove this point",
                    &|action| matches!(grip, Grip::Point(index) if remove_point(action, index)),
                ),
            ];
            for (label, change) in changes {
                if change(&mut step.action.clone()) && ui.button(label).clicked() {
                    document.change(|recipe| {
                        owner
                            .step_mut(recipe)
                            .into_iter()
                            .for_each(|step| _ = change(&mut step.action))
                    });
                }
            }
            if ui.button(format!("Delete this {}", kind_of(&step).name.to_lowercase())).clicked() {
                self.delete(document);
            }
            ui.separator();
        }
        let [x, _, z] = place?;
        let is_sea = canvas.land.preview.height_at(x, z) < 0.0
            && canvas.land.preview.water_level_at(x, z).is_some();
        for piece in Piece::ALL.into_iter().filter(|piece| !(is_sea && piece.needs_land())) {
            let is_path = piece.fewest_points() > 1;
            let label = format!("{piece:?} {}", if is_path { "from here" } else { "here" });
            if ui.button(label).on_hover_text(piece.help()).clicked() {
                self.choose(Tool::Place(piece));
                self.add_point(canvas, [x, z]);
                if !is_path {
                    self.finish(canvas, document);
                }
            }
        }
        ui.separator();
        let reach = 12.0 * canvas.scale([x, z]);
        ui.button("Walk from here").clicked().then_some(Command::WalkFrom([x, z], reach))
    }
}
