//! Choosing a tool: from the bar, or from the menu that a right click opens on the land.

use super::canvas::Canvas;
use super::gizmo::{HandleKind, scale_value};
use super::handles::Handle;
use super::{Brush, Designer, Piece, Tool, pads};
use crate::app::edits::{StepLocation, kind_of, unused_name};
use crate::app::entry::{self, NumberBox};
use crate::app::{Command, Document};
use crate::values::round_within;
use egui::{Slider, Ui};
use landform::Recipe;
use landform::schema::Limits;

/// What "Higher" multiplies a shape's value by.
const HIGHER: f64 = 1.35;
/// The metres by which "Higher" raises a pad.
const PAD_STEP: f64 = 5.0;

/// In a picture that is narrower than this many points, the guide has several lines.
const NARROW: f32 = 760.0;

/// A change that the menu offers, which returns whether it altered the recipe.
type Change<'a> = &'a dyn Fn(&mut Recipe) -> bool;

/// Makes a shape higher, or with a factor under 1 lower. For a pad, which is a `Flatten` under a
/// mask, only the height changes.
fn raise(recipe: &mut Recipe, place: &StepLocation, grip: HandleKind, factor: f64) -> bool {
    if let Some(height) = pads::height(recipe, place) {
        pads::set_height(recipe, place, height + PAD_STEP.copysign(factor - 1.0));
        return true;
    }
    place.step_mut(recipe).is_some_and(|step| scale_value(&mut step.action, grip, factor))
}

impl Designer {
    /// The name of the active tool.
    pub fn tool_name(&self) -> String {
        match &self.tool {
            Tool::Place(piece) => format!("{piece:?}"),
            Tool::Brush(brush) if brush.field().is_some() => "Paint".into(),
            Tool::Brush(brush) => format!("{brush:?}"),
            tool => format!("{tool:?}"),
        }
    }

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

    /// Shows a hint on what to do next, and the tool's own controls, at the foot of the picture.
    pub(super) fn guide(&mut self, ui: &Ui, canvas: &Canvas, document: &mut Document) {
        let is_touched = ui.input(|input| input.has_touch_screen());
        let advice = match (&self.tool, &self.hot) {
            (_, Some(handle)) if !is_touched => handle.grip.help(),
            (Tool::Look, _) if self.has_begun || document.preset().is_none() => return,
            (Tool::Look, _) if canvas.area.width() < NARROW => {
                "Drag to look around.\nHold or right click the land to add to it."
            }
            (Tool::Look, _) => {
                "Drag to look around. Right click the land to add to it, or to walk there. N picks another seed."
            }
            (Tool::Handles, _) if is_touched => "Drag a handle, or hold a finger still for a menu",
            (Tool::Handles, _) => "Drag a handle, or right click the land to add something",
            (Tool::Place(piece), _) if piece.min_points() == 1 => {
                "Click to place it, or drag from its middle to its edge"
            }
            (Tool::Place(_), _) => "Click its points, and double click the last",
            (Tool::Brush(_), _) if is_touched => "Drag over the land",
            (Tool::Brush(_), _) => "Drag over the land. Shift does the opposite",
            (Tool::Ruler, _) => "Click along what you measure, and double click its end",
            (Tool::Boundary, _) => "Drag its middle or a corner",
        };
        let foot = canvas.area.center_bottom() - egui::vec2(0.0, 8.0);
        let area =
            egui::Area::new("guide".into()).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(foot);
        let is_narrow = canvas.area.width() < NARROW;
        let has_buttons = is_touched && self.tool != Tool::Look;
        let has_controls = matches!(self.tool, Tool::Brush(_)) || self.can_finish() || has_buttons;
        area.fade_in(false).interactable(has_controls).show(ui.ctx(), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let contents = |ui: &mut Ui| {
                ui.label(advice);
                if let Tool::Brush(brush) = self.tool.clone() {
                    self.tip_controls(ui, &brush, document.world.recipe().map.extent);
                }
                if self.can_finish() || has_buttons {
                    ui.horizontal(|ui| self.guide_buttons(ui, canvas, document, is_touched));
                }
            };
            egui::Frame::popup(ui.style()).show(ui, |ui| match is_narrow {
                true => ui.vertical(contents),
                false => ui.horizontal(contents),
            });
        });
    }

    /// Shows the Finish button, and on a touch screen buttons for what Escape and Delete do.
    fn guide_buttons(
        &mut self,
        ui: &mut Ui,
        canvas: &Canvas,
        document: &mut Document,
        is_touched: bool,
    ) {
        if self.can_finish() && ui.button("Finish").clicked() {
            self.finish(canvas, document);
        }
        if !is_touched {
            return;
        }
        if self.tool == Tool::Handles
            && document.selected.is_some()
            && ui.button("Delete").clicked()
        {
            self.delete(document);
        }
        if ui.button(if self.path.is_empty() { "Done" } else { "Cancel" }).clicked() {
            self.put_down(document);
        }
    }

    fn tip_controls(&mut self, ui: &mut Ui, brush: &Brush, extent: f64) {
        let limits = Limits::new(extent / 1000.0, extent / 4.0, "m");
        let mut radius = self.brush_radius * extent;
        ui.horizontal(|ui| {
            ui.label("Radius");
            let slider = Slider::new(&mut radius, limits.least..=limits.most).logarithmic(true);
            ui.add(slider.show_value(false));
            let mut shown = round_within(radius, radius / 100.0);
            let before = shown;
            NumberBox::new(limits, radius / 100.0).show(ui, &mut shown);
            if shown != before && !entry::is_open(ui.ctx()) {
                radius = shown;
            }
        });
        self.brush_radius = radius / extent;
        ui.horizontal(|ui| {
            ui.label("Strength");
            ui.add(Slider::new(&mut self.brush_strength, 0.05..=1.0).show_value(false));
            if brush.field().is_some() {
                ui.checkbox(&mut self.is_erasing, "Erase");
            }
        });
    }

    fn handle_menu(
        &mut self,
        ui: &mut Ui,
        Handle { owner, grip, .. }: &Handle,
        document: &mut Document,
    ) {
        let before = document.world.recipe().clone();
        let step = owner.step();
        let scale = |recipe: &mut Recipe, factor| {
            step.as_ref().is_some_and(|place| raise(recipe, place, *grip, factor))
        };
        let changes: [(&str, Change); 3] = [
            ("Higher", &|recipe| scale(recipe, HIGHER)),
            ("Lower", &|recipe| scale(recipe, 1.0 / HIGHER)),
            (
                "Remove this point",
                &|recipe| matches!(*grip, HandleKind::Point(index) if owner.remove_point(recipe, index)),
            ),
        ];
        for (label, change) in changes {
            if change(&mut before.clone()) && ui.button(label).clicked() {
                document.change(|recipe| _ = change(recipe));
            }
        }
        if let Some(place) = &step
            && let Some(own) = place.step(&before)
        {
            let is_pad = pads::height(&before, place).is_some();
            let kind = if is_pad { "pad".into() } else { kind_of(own).name.to_lowercase() };
            if ui.button(format!("Delete this {kind}")).clicked() {
                document.selected.clone_from(&step);
                self.delete(document);
            }
        }
        ui.separator();
    }

    /// The context menu: what can be done with the place, or the handle, that was right clicked.
    pub(super) fn menu(
        &mut self,
        ui: &mut Ui,
        canvas: &Canvas,
        document: &mut Document,
    ) -> Option<Command> {
        let (place, handle) = self.menu_for.clone();
        if let Some(handle) = handle {
            self.handle_menu(ui, &handle, document);
        }
        let [x, _, z] = place?;
        let is_sea = canvas.land.preview.height_at(x, z) < 0.0
            && canvas.land.preview.water_level_at(x, z).is_some();
        for piece in Piece::ALL.into_iter().filter(|piece| !(is_sea && piece.needs_land())) {
            let is_path = piece.min_points() > 1;
            let label = format!("{piece:?} {}", if is_path { "from here" } else { "here" });
            if ui.button(label).on_hover_text(piece.help()).clicked() {
                self.choose(Tool::Place(piece));
                self.add_point(canvas, [x, z]);
                if !is_path {
                    self.finish(canvas, document);
                }
            }
        }
        let kinds = document.world.recipe().sites.clone();
        for (index, kind) in kinds.iter().enumerate().filter(|_| !is_sea) {
            if ui.button(format!("Site “{}” here", kind.name)).clicked() {
                let at = [x, z].map(|part| round_within(part, canvas.scale([x, z])));
                document.change(|recipe| {
                    recipe.sites.get_mut(index).into_iter().for_each(|kind| kind.at.push(at))
                });
                self.choose(Tool::Handles);
            }
        }
        ui.separator();
        let reach = 12.0 * canvas.scale([x, z]);
        ui.button("Walk from here").clicked().then_some(Command::WalkFrom([x, z], reach))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn higher_raises_a_pad_and_leaves_its_mask() {
        let text = r#"World(fields: {"yard": [Circle(radius: 9)]}, height: [Flatten(height: 20, mask: "yard")])"#;
        let mut recipe = Recipe::from_ron(text).unwrap();
        let place = StepLocation { stack: Some("yard".into()), index: 0 };
        assert!(raise(&mut recipe, &place, HandleKind::Center, HIGHER));
        assert_eq!(recipe, Recipe::from_ron(&text.replace("20", "25")).unwrap());
    }
}
