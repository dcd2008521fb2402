//! The tools that work on the picture: handles, pieces, the brush and the ruler.

mod brush;
mod canvas;
mod gizmo;
mod handles;
mod pads;
mod pieces;
mod ruler;
mod toolbar;

pub(super) use canvas::Canvas;
pub(super) use pads::{keep_pads_level, remove_field, remove_step};
pub(super) use pieces::{road_near, show_road};

use super::controls::PointerClaim;
use super::form::SELECTED;
use super::tools::{Brush, Piece, Tool};
use super::{Command, Document};
use crate::values::round_within;
use brush::Tip;
use canvas::{Point, distance, ring};
use egui::{CursorIcon, Key, Painter, PointerButton, Response, Stroke, Ui};
use gizmo::HandleKind;
use handles::{Drag, Handle, Handles};
use landform::World;
use pieces::Placement;

/// What the main button is doing.
enum Gesture {
    Handle(Box<Drag>),
    /// A brush stroke, with the land as it was at the start. Aiming at the rising land would move
    /// the brush towards the eye.
    Stroke(Box<brush::Stroke>, World),
    /// Drawing out the radius of a round piece.
    Radius(f64),
}

/// The active tool and its state.
pub(super) struct Designer {
    tool: Tool,
    gesture: Option<Gesture>,
    /// The handle that is under the pointer, or held.
    hot: Option<Handle>,
    /// The points so far of a piece or the ruler, and whether the ruler has its last.
    path: Vec<Point>,
    is_measured: bool,
    /// The land and the handle that were right clicked.
    menu_for: (Option<[f64; 3]>, Option<Handle>),
    /// The brush's radius, as a fraction of the map's extent.
    brush_radius: f64,
    brush_strength: f64,
    /// Whether painting erases. This does what Shift does, for touch screens.
    is_erasing: bool,
    /// Whether the user has pressed anything yet. Until then, a preset says what to try.
    has_begun: bool,
}

impl Default for Designer {
    fn default() -> Self {
        Self {
            tool: Tool::Look,
            gesture: None,
            hot: None,
            path: Vec::new(),
            is_measured: false,
            menu_for: (None, None),
            brush_radius: 1.0 / 16.0,
            brush_strength: 0.5,
            is_erasing: false,
            has_begun: false,
        }
    }
}

impl Designer {
    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.gesture = None;
        self.hot = None;
        self.path.clear();
        self.is_measured = false;
    }

    pub fn has_path(&self) -> bool {
        !self.path.is_empty()
    }

    /// Undoes the last point of a path that is being drawn or measured, if there is one. Any gesture ends.
    pub fn take_back(&mut self) -> bool {
        self.gesture = None;
        self.is_measured = false;
        self.path.pop().is_some()
    }

    pub fn claim(&self, ui: &Ui) -> PointerClaim {
        match &self.tool {
            _ if self.gesture.is_some() => PointerClaim::Drags,
            _ if ui.input(|input| input.modifiers.alt) => PointerClaim::Nothing,
            Tool::Look | Tool::Handles | Tool::Boundary if self.hot.is_none() => {
                PointerClaim::Nothing
            }
            _ => PointerClaim::Clicks,
        }
    }

    /// Handles one frame's input over the picture, and draws on it.
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        response: &Response,
        document: &mut Document,
        has_keys: bool,
    ) -> Option<Command> {
        let painter = ui.painter_at(canvas.area);
        if has_keys && !response.context_menu_opened() {
            self.follow_keys(ui, canvas, document);
        }
        let was_drawing = !self.path.is_empty();
        let input = Input::of(ui, response);
        match self.tool.clone() {
            Tool::Look | Tool::Handles | Tool::Boundary => {
                self.use_handles(&painter, canvas, &input, document)
            }
            Tool::Place(piece) if piece.min_points() == 1 => {
                self.draw_round(&painter, canvas, &input, document, piece)
            }
            Tool::Place(_) | Tool::Ruler => self.draw_path(&painter, canvas, &input, document),
            Tool::Brush(brush) => self.use_brush(&painter, canvas, &input, document, brush),
        }
        if input.held.is_none() {
            self.gesture = None;
        }
        if response.hovered() && self.claim(ui) != PointerClaim::Nothing {
            ui.ctx().set_cursor_icon(if self.hot.is_some() {
                CursorIcon::Grab
            } else {
                CursorIcon::Crosshair
            });
        }
        self.has_begun |= ui.input(|input| input.pointer.any_down() || !input.keys_down.is_empty());
        self.guide(ui, canvas, document);

        if response.secondary_clicked() {
            if was_drawing {
                self.finish(canvas, document);
                return None;
            }
            let owner = self.hot.as_ref().and_then(|handle| handle.owner.step());
            document.selected = owner.or(document.selected.take());
            self.menu_for = (input.hovered.and_then(|at| canvas.pick(at)), self.hot.clone());
        }
        let mut command = None;
        if self.menu_for != (None, None) {
            response.context_menu(|ui| command = self.menu(ui, canvas, document));
        }
        command
    }

    fn follow_keys(&mut self, ui: &Ui, canvas: &Canvas, document: &mut Document) {
        let is_pressed = |key: Key| ui.input(|input| input.key_pressed(key));
        if is_pressed(Key::Enter) {
            self.finish(canvas, document);
        } else if is_pressed(Key::Escape) {
            self.put_down(document);
        } else if (is_pressed(Key::Delete) || is_pressed(Key::Backspace)) && !self.take_back() {
            match self.hot.take() {
                Some(Handle { owner, grip: HandleKind::Point(index), .. }) => {
                    document.change(|recipe| _ = owner.remove_point(recipe, index));
                }
                _ if matches!(self.tool, Tool::Look | Tool::Handles) => self.delete(document),
                _ => {}
            }
        }
    }

    /// Cancels the path that is being drawn, or else returns to the Look tool.
    fn put_down(&mut self, document: &mut Document) {
        document.selected = None;
        self.choose(if self.path.is_empty() { Tool::Look } else { self.tool.clone() });
    }

    fn delete(&mut self, document: &mut Document) {
        if let Some(place) = document.selected.take() {
            document.edit(|recipe| remove_step(recipe, &place));
        }
    }

    fn handles(&self, canvas: &Canvas, document: &Document) -> Handles {
        let recipe = document.world.recipe();
        match self.tool {
            Tool::Boundary => Handles::of_map(recipe),
            _ => Handles::of_steps(
                canvas,
                recipe,
                document.selected.as_ref().filter(|_| document.is_built()),
                self.tool == Tool::Handles && document.is_built(),
            ),
        }
    }

    fn use_handles(
        &mut self,
        painter: &Painter,
        canvas: &Canvas,
        input: &Input,
        document: &mut Document,
    ) {
        if let Some(Gesture::Handle(drag)) = &self.gesture {
            input.dragged.into_iter().for_each(|pointer| drag.follow(canvas, document, pointer));
        } else {
            let handles = self.handles(canvas, document);
            self.hot = input.pressed.or(input.hovered).and_then(|at| handles.under(canvas, at));
            if let Some((handle, pointer)) = self.hot.clone().zip(input.pressed) {
                document.selected = handle.owner.step().or(document.selected.take());
                self.gesture =
                    Some(Gesture::Handle(Box::new(Drag::new(canvas, document, handle, pointer))));
            } else if let Some(pointer) = input.clicked.filter(|_| self.hot.is_none()) {
                document.selected = handles.outline_under(canvas, pointer);
            }
        }
        self.handles(canvas, document).paint(painter, canvas, self.hot.as_ref());
    }

    fn add_point(&mut self, canvas: &Canvas, at: Point) {
        self.path.push(at.map(|part| round_within(part, canvas.scale(at))));
    }

    fn usual_size(canvas: &Canvas, piece: Piece) -> f64 {
        let extent = canvas.land.world.recipe().map.extent;
        piece.size((1.5 * canvas.lens.range).clamp(extent / 16.0, extent))
    }

    fn draw_round(
        &mut self,
        painter: &Painter,
        canvas: &Canvas,
        input: &Input,
        document: &mut Document,
        piece: Piece,
    ) {
        let usual = Self::usual_size(canvas, piece);
        if let Some([x, _, z]) = input.pressed.and_then(|at| canvas.pick(at)) {
            self.add_point(canvas, [x, z]);
            self.gesture = Some(Gesture::Radius(usual));
        }
        let outline = match (&mut self.gesture, self.path.first()) {
            (Some(Gesture::Radius(_)), _) if input.held.is_none() => {
                return self.finish(canvas, document);
            }
            (Some(Gesture::Radius(radius)), Some(&center)) => {
                if let Some([x, _, z]) = input.dragged.and_then(|at| canvas.pick(at)) {
                    *radius = distance(center, [x, z]).max(canvas.scale(center));
                }
                Some((center, *radius))
            }
            _ => input.hovered.and_then(|at| canvas.pick(at)).map(|[x, _, z]| ([x, z], usual)),
        };
        if let Some((center, radius)) = outline {
            canvas.trace(painter, &ring(center, [radius; 2], 0.0), Stroke::new(2.0, SELECTED));
        }
    }

    fn draw_path(
        &mut self,
        painter: &Painter,
        canvas: &Canvas,
        input: &Input,
        document: &mut Document,
    ) {
        let pointed =
            |at: Option<egui::Pos2>| at.and_then(|at| canvas.pick(at)).map(|[x, _, z]| [x, z]);
        if let Some((pointer, at)) = input.clicked.zip(pointed(input.clicked)) {
            if std::mem::take(&mut self.is_measured) {
                self.path.clear();
            }
            // However slow a double click is, its second half falls on the last point.
            match self.path.last().and_then(|&last| canvas.locate(last)) {
                Some(last) if last.distance(pointer) < canvas.reach / 2.0 => {
                    self.finish(canvas, document)
                }
                _ => self.add_point(canvas, at),
            }
        }
        let next = pointed(input.hovered).filter(|_| !self.is_measured);
        let line: Vec<_> = self.path.iter().copied().chain(next).collect();
        canvas.trace(painter, &line, Stroke::new(2.0, SELECTED));
        for at in self.path.iter().filter_map(|&at| canvas.locate(at)) {
            painter.circle(at, 5.0, SELECTED, Stroke::new(1.5, egui::Color32::BLACK));
        }
        if self.tool == Tool::Ruler {
            ruler::show(painter, canvas, &line);
        }
    }

    fn can_finish(&self) -> bool {
        matches!(self.tool, Tool::Place(piece) if self.path.len() >= piece.min_points().max(2))
    }

    /// Places the piece that is being drawn, if it has enough points, or ends the ruler's line.
    fn finish(&mut self, canvas: &Canvas, document: &mut Document) {
        match self.tool {
            Tool::Place(piece) if self.path.len() >= piece.min_points() => {
                let size = match self.gesture {
                    Some(Gesture::Radius(radius)) => radius,
                    _ => Self::usual_size(canvas, piece),
                };
                let [x, z] = self.path[0];
                let ground = canvas.land.preview.height_at(x, z).into();
                let points = piece.fit(&canvas.land.preview, &self.path);
                document.selected = piece.place(document, &Placement { points, size, ground });
                self.choose(Tool::Handles);
                self.menu_for = (None, None);
            }
            Tool::Ruler => self.is_measured = true,
            _ => {}
        }
    }

    fn use_brush(
        &mut self,
        painter: &Painter,
        canvas: &Canvas,
        input: &Input,
        document: &mut Document,
        brush: Brush,
    ) {
        let radius = self.brush_radius * document.world.recipe().map.extent;
        if let Some([x, _, z]) = input.pressed.and_then(|at| canvas.pick(at)) {
            document.selected = None;
            let is_erasing = self.is_erasing && brush.field().is_some();
            let brush = if input.is_shifted != is_erasing { brush.opposite() } else { brush };
            let stroke = brush::Stroke::begin(
                document,
                brush,
                Tip { radius, strength: self.brush_strength },
                [x, z],
            );
            self.gesture = Some(Gesture::Stroke(Box::new(stroke), canvas.land.preview.clone()));
        }
        let aim = match &self.gesture {
            Some(Gesture::Stroke(_, land)) => input.held.and_then(|at| canvas.pick_on(land, at)),
            _ => input.hovered.and_then(|at| canvas.pick(at)),
        };
        let Some([x, _, z]) = aim else { return };
        if let Some(Gesture::Stroke(stroke, _)) = &mut self.gesture {
            stroke.extend(document, [x, z], input.seconds);
            painter.ctx().request_repaint();
        }
        canvas.trace(painter, &ring([x, z], [radius; 2], 0.0), Stroke::new(1.5, SELECTED));
    }
}

/// The primary button's input in one frame. Each field is the pointer's position if that event
/// happened.
struct Input {
    hovered: Option<egui::Pos2>,
    pressed: Option<egui::Pos2>,
    held: Option<egui::Pos2>,
    dragged: Option<egui::Pos2>,
    clicked: Option<egui::Pos2>,
    is_shifted: bool,
    seconds: f64,
}

impl Input {
    fn of(ui: &Ui, response: &Response) -> Self {
        const MAX_FRAME_SECONDS: f32 = 0.2;
        let is_dragged = response.dragged_by(PointerButton::Primary);
        let is_clicked = response.clicked();
        let hovered = response.hover_pos();
        // The click that closes a menu does nothing else.
        let is_down = response.is_pointer_button_down_on() && !response.context_menu_opened();
        ui.input(|input| {
            let at = input
                .pointer
                .interact_pos()
                .filter(|_| !input.modifiers.alt && input.multi_touch().is_none());
            let held = at.filter(|_| is_down && input.pointer.primary_down());
            Self {
                hovered,
                pressed: held.filter(|_| input.pointer.primary_pressed()),
                held,
                dragged: held.filter(|_| is_dragged),
                clicked: at.filter(|_| is_clicked),
                is_shifted: input.modifiers.shift,
                seconds: input.stable_dt.min(MAX_FRAME_SECONDS).into(),
            }
        })
    }
}
