//! Showing handles, and following the pointer over them.

use super::canvas::{Canvas, Point, distance};
use super::gizmo::{Gizmo, HandleKind, HandleMove, remove_point};
use super::pieces::{describe, settle};
use crate::app::Document;
use crate::app::edits::{StepLocation, all_steps};
use crate::app::form::SELECTED;
use crate::app::gauges::{caption, metres};
use crate::land::surface_of;
use egui::{Align2, Color32, Painter, Pos2, Stroke, vec2};
use landform::recipe::Action;
use landform::{Recipe, World};

/// The most gizmos that are shown, and the most handles of one. Those nearest to the middle of the
/// view are kept.
const MAX_GIZMOS: usize = 150;
const MAX_HANDLES: usize = 400;

/// What a handle belongs to.
#[derive(Clone, PartialEq)]
pub(super) enum Owner {
    /// The map's boundary.
    Map,
    Step(StepLocation),
    /// The designer's own sites of the kind with this index.
    Sites(usize),
}

impl Owner {
    pub fn step(&self) -> Option<StepLocation> {
        if let Self::Step(place) = self { Some(place.clone()) } else { None }
    }

    /// Removes one of its points, and returns `false` if it has none to spare.
    pub fn remove_point(&self, recipe: &mut Recipe, index: usize) -> bool {
        match self {
            Self::Map => false,
            Self::Step(place) => {
                place.step_mut(recipe).is_some_and(|step| remove_point(&mut step.action, index))
            }
            Self::Sites(kind) => {
                let kind = recipe.sites.get_mut(*kind).filter(|kind| index < kind.at.len());
                kind.map(|kind| kind.at.remove(index)).is_some()
            }
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Handle {
    pub owner: Owner,
    pub grip: HandleKind,
    at: Point,
}

/// The handles in the picture.
pub(super) struct Handles {
    /// The gizmos in drawing order. If one is selected, it is the last, and shows all its handles.
    gizmos: Vec<(Owner, Gizmo)>,
    has_chosen: bool,
}

fn keep_nearest<T>(items: &mut Vec<T>, most: usize, to: Point, place: impl Fn(&T) -> Point) {
    if items.len() > most {
        items.sort_by(|a, b| distance(place(a), to).total_cmp(&distance(place(b), to)));
        items.truncate(most);
    }
}

impl Handles {
    pub fn of_map(recipe: &Recipe) -> Self {
        Self { gizmos: vec![(Owner::Map, Gizmo::of_map(&recipe.map))], has_chosen: true }
    }

    pub fn of_steps(
        canvas: &Canvas,
        recipe: &Recipe,
        chosen: Option<&StepLocation>,
        shows_all: bool,
    ) -> Self {
        let others = all_steps(recipe)
            .filter(|(place, step)| shows_all && !step.muted && Some(place) != chosen);
        let kinds = recipe.sites.iter().enumerate();
        let sites = kinds
            .filter(|(_, kind)| shows_all && !kind.at.is_empty())
            .map(|(index, kind)| (Owner::Sites(index), Gizmo::of_points(&kind.at)));
        let mut gizmos: Vec<_> = others
            .filter_map(|(place, step)| {
                Some((Owner::Step(place), Gizmo::of(&step.action, |_| 0.0)?))
            })
            .chain(sites)
            .collect();
        keep_nearest(&mut gizmos, MAX_GIZMOS, canvas.lens.focus, |(_, gizmo)| gizmo.grips[0].1);
        let least = |at: Point| 2.0 * f64::from(canvas.reach) * canvas.scale(at);
        let own = chosen.and_then(|place| Gizmo::of(&place.step(recipe)?.action, least));
        let has_chosen = own.is_some();
        gizmos.extend(chosen.cloned().map(Owner::Step).zip(own));
        for (_, gizmo) in &mut gizmos {
            keep_nearest(&mut gizmo.grips, MAX_HANDLES, canvas.lens.focus, |&(_, at)| at);
        }
        Self { gizmos, has_chosen }
    }

    fn is_chosen(&self, index: usize) -> bool {
        self.has_chosen && index + 1 == self.gizmos.len()
    }

    fn each(&self) -> impl Iterator<Item = (Handle, bool)> {
        self.gizmos.iter().enumerate().flat_map(move |(index, (owner, gizmo))| {
            let is_chosen = self.is_chosen(index);
            let grips = gizmo.grips.iter().filter(move |(grip, _)| {
                is_chosen || matches!(grip, HandleKind::Center | HandleKind::Point(_))
            });
            grips.map(move |&(grip, at)| (Handle { owner: owner.clone(), grip, at }, is_chosen))
        })
    }

    /// The nearest handle. Of two in one place, the selected step's wins.
    pub fn under(&self, canvas: &Canvas, pointer: Pos2) -> Option<Handle> {
        let near = self.each().filter_map(|(handle, is_chosen)| {
            let away = canvas.locate(handle.at)?.distance(pointer);
            (away < canvas.reach).then_some((away - f32::from(is_chosen), handle))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, handle)| handle)
    }

    /// The step whose outline passes the pointer.
    pub fn outline_under(&self, canvas: &Canvas, pointer: Pos2) -> Option<StepLocation> {
        let passes = |[from, to]: [Pos2; 2]| {
            let share = (pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6);
            from.lerp(to, share.clamp(0.0, 1.0)).distance(pointer) < canvas.reach / 2.0
        };
        let mut gizmos = self.gizmos.iter().rev();
        gizmos.find(|(_, gizmo)| canvas.drape(&gizmo.outline).into_iter().any(passes))?.0.step()
    }

    pub fn paint(&self, painter: &Painter, canvas: &Canvas, hot: Option<&Handle>) {
        for (index, (_, gizmo)) in self.gizmos.iter().enumerate() {
            if self.is_chosen(index) {
                canvas.trace(painter, &gizmo.outline, Stroke::new(2.0, SELECTED));
                canvas.trace(
                    painter,
                    &gizmo.fringe,
                    Stroke::new(1.0, SELECTED.gamma_multiply(0.8)),
                );
            } else {
                canvas.trace(
                    painter,
                    &gizmo.outline,
                    Stroke::new(1.0, Color32::from_white_alpha(150)),
                );
            }
        }
        for (handle, is_chosen) in self.each() {
            let Some(at) = canvas.locate(handle.at) else { continue };
            let is_hot =
                hot.is_some_and(|hot| (&hot.owner, hot.grip) == (&handle.owner, handle.grip));
            let (radius, fill) = match handle.grip {
                _ if !is_chosen => (4.5, Color32::WHITE),
                HandleKind::Gap(_) => (3.5, SELECTED.gamma_multiply(0.7)),
                HandleKind::Center | HandleKind::Point(_) => (6.5, SELECTED),
                _ => (5.0, SELECTED),
            };
            painter.circle(
                at,
                radius + 2.0 * f32::from(is_hot),
                fill,
                Stroke::new(1.5, Color32::from_gray(20)),
            );
            if is_hot {
                caption(
                    painter,
                    at - vec2(0.0, 18.0),
                    Align2::CENTER_BOTTOM,
                    label(&canvas.land.preview, &handle.owner),
                );
            }
        }
    }
}

fn label(land: &World, owner: &Owner) -> String {
    let Recipe { map, sites, .. } = land.recipe();
    match owner {
        Owner::Map => {
            let spacing = map.grid().map_or(0.0, |grid| grid.spacing());
            format!("{} wide, {} a sample", metres(map.extent), metres(spacing))
        }
        Owner::Step(place) => describe(land, place),
        Owner::Sites(kind) => {
            sites.get(*kind).map_or_else(String::new, |kind| format!("Site “{}”", kind.name))
        }
    }
}

/// A handle that is held. Each frame starts from the recipe and the land as they were when it was taken.
pub(super) struct Drag {
    pub handle: Handle,
    recipe: Recipe,
    land: World,
    /// The screen offset from the pointer to the handle.
    offset: egui::Vec2,
    slack: f64,
}

impl Drag {
    pub fn new(canvas: &Canvas, document: &Document, handle: Handle, pointer: Pos2) -> Self {
        Self {
            recipe: document.world.recipe().clone(),
            land: canvas.land.preview.clone(),
            offset: canvas.locate(handle.at).unwrap_or(pointer) - pointer,
            slack: canvas.scale(handle.at),
            handle,
        }
    }

    pub fn follow(&self, canvas: &Canvas, document: &mut Document, pointer: Pos2) {
        let Handle { owner, grip, at: from } = self.handle.clone();
        let place = owner.step();
        let action = place.as_ref().and_then(|place| Some(&place.step(&self.recipe)?.action));
        // A shape that raises the ground would lift its own handles, so they move in a level plane.
        // Other handles move over the land.
        let is_in_height = place.as_ref().is_some_and(|place| place.stack.is_none());
        let is_level = is_in_height
            && !matches!(
                action,
                Some(Action::Road(_) | Action::RiverStep(_) | Action::LakeStep(_))
            );
        let pointer = pointer + self.offset;
        let hit = match is_level {
            true => canvas.pick_level(surface_of(&self.land, from[0], from[1]), pointer),
            false => canvas.pick_on(&self.land, pointer),
        };
        let Some([x, height, z]) = hit else { return };
        let pull = HandleMove { grip, from, to: [x, z], slack: self.slack };
        document.change(|recipe| match (&owner, grip) {
            (Owner::Map, _) => {
                recipe.map.clone_from(&self.recipe.map);
                pull.apply_to_map(&mut recipe.map);
            }
            (Owner::Step(place), _) => {
                let Some((step, action)) = place.step_mut(recipe).zip(action) else { return };
                step.action.clone_from(action);
                pull.apply(&mut step.action);
                if grip == HandleKind::Center {
                    settle(recipe, place, height);
                }
            }
            (Owner::Sites(kind), HandleKind::Point(index)) => {
                let site = recipe.sites.get_mut(*kind).and_then(|kind| kind.at.get_mut(index));
                site.into_iter().for_each(|at| *at = pull.place(pull.to));
            }
            (Owner::Sites(_), _) => {}
        });
    }
}
