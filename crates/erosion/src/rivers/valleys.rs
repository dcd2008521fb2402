//! Valley floors: the flat floodplains of large, gentle rivers.

use super::boundary::Boundary;
use super::levels::surface;
use super::model::Model;
use super::stored::{Field, View};
use super::tuning::TUNING;
use super::{SeedPurpose, drawn};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, zip};
use std::f32::consts::SQRT_2;

/// How far [`widen`] reads around a node, in cells.
pub(super) const RADIUS: usize = STAMP_RADIUS as usize + 1 + LOWERING_STEPS;
/// A floor is marked on the levels where its radius in cells lies in this range. Finer levels
/// inherit it.
const MARKED_RADII: [f32; 2] = [0.5, 2.0];
/// Cells around a reach in which its floor is marked.
const STAMP_RADIUS: i32 = 2;
/// The greatest radius of a floor, as a share of the features' size.
const MAX_RADIUS: f32 = 0.05;
/// The greatest radius of a drawn river's floor, in its half widths.
const DRAWN_FLOOR: f32 = 10.0;
/// How many steps upstream a river is lowered onto a floor.
const LOWERING_STEPS: usize = 3;

/// The valley floors on a window, as two planes.
pub(super) struct Floors {
    /// Metres inside a floor, and negative outside.
    pub inside: Vec<f32>,
    /// Water level of the river that the floor belongs to.
    pub level: Vec<f32>,
}

/// How far a node is part of a floor, from 0 to 1. Ground below the floor's river belongs to
/// another valley.
#[inline(always)]
pub(super) fn flatness(model: &Model, cell: f32, inside: f32, above_river: f32) -> f32 {
    ramp([-0.6, 0.4], inside / max(cell, model.natural_cell))
        * ramp(TUNING.on_floor_level, above_river / model.relief)
}

impl Floors {
    /// A window without any floor.
    pub fn none(window: Window, model: &Model) -> Self {
        Self { inside: window.filled(-model.size), level: window.filled(0.0) }
    }

    /// Reads the floors of a land layer.
    pub fn of(land: &View<'_>, model: &Model) -> Self {
        Self {
            inside: land.plane(Field::Floor, -model.size),
            level: land.plane(Field::FloorLevel, 0.0),
        }
    }

    /// Interpolates these floors from the parent level's window `coarse` to the boundary's, and
    /// roughens their edges.
    pub fn refined(&self, boundary: &Boundary<'_>, coarse: Window) -> Self {
        let Boundary { pyramid, window, cell, .. } = *boundary;
        let outside = -4.0 * max(cell, pyramid.model.natural_cell);
        let noise = pyramid.noise(boundary.level - 1, coarse, SeedPurpose::Floors, 1);
        let inside = zip([&self.inside, &noise], |[inside, noise]| {
            if inside.abs() < 3.0 * cell {
                inside + TUNING.floor_edge_noise * cell * noise
            } else {
                max(inside, outside)
            }
        });
        // Each level is weighted by how far its node is part of a floor.
        let weights = zip([&inside], |[inside]| {
            let share = min(max(inside / outside.abs() + 1.0, 1e-3), 1.0);
            (share * share) * (share * share)
        });
        let levels = zip(
            [&weights, &self.level],
            |[weight, level]| if level > 0.0 { weight * level } else { 0.0 },
        );
        let weights =
            zip([&weights, &self.level], |[weight, level]| if level > 0.0 { weight } else { 0.0 });
        let [inside, levels, weights] =
            [inside, levels, weights].map(|plane| window.doubled(coarse, &plane));
        Self { inside, level: zip([&levels, &weights], |[level, weight]| level / (weight + 1e-30)) }
    }
}

/// Marks the floors that suit this level, and lowers their tributaries onto them.
pub(super) fn widen(boundary: &mut Boundary<'_>) {
    let Boundary { pyramid, level, window, cell, rivers, floors, lakes, clearance, .. } = boundary;
    let model = &pyramid.model;
    let cell = *cell;
    if model.depth == 0.0 {
        return;
    }
    let noise = pyramid.sized_noise(2.0 * cell, *level, *window, SeedPurpose::Floors);
    let length = |direction: u8| cell * if direction % 2 == 1 { SQRT_2 } else { 1.0 };
    let fall = |index: usize, next: usize| {
        rivers.reaches[index].water_level - rivers.reaches[next].water_level
    };
    let floors_before = floors.inside.clone();
    for (index, next) in rivers.edges() {
        let reach = &rivers.reaches[index];
        let radius = model.floor_radius
            * reach.drainage_area.sqrt()
            * max(1.0 + TUNING.floor_noise * noise[reach.node as usize], 0.3);
        // A drawn river's width says little of the land that it drains.
        let radius = match drawn::is_drawn(reach) {
            true => min(radius, DRAWN_FLOOR * Model::half_width(reach.drainage_area)),
            false => min(radius, MAX_RADIUS * model.size),
        };
        if radius < MARKED_RADII[0] * cell {
            continue;
        }
        let slope = fall(index, next) as f32 / length(reach.direction);
        let radius = radius * ramp(TUNING.gentle_river, slope / model.floor_slope);
        // A river that was smaller or steeper on the coarser levels gets the widest floor that this one can give.
        let is_missed = floors_before[reach.node as usize] < 0.0;
        let radius = if is_missed { min(radius, 0.999 * MARKED_RADII[1] * cell) } else { radius };
        if !(MARKED_RADII[0] * cell..MARKED_RADII[1] * cell).contains(&radius) {
            continue;
        }
        let [column, row] = window.place(reach.node as usize);
        for south in -STAMP_RADIUS..=STAMP_RADIUS {
            for east in -STAMP_RADIUS..=STAMP_RADIUS {
                let Some(node) = window.node([column + east, row + south]) else { continue };
                let [x, z] = [east as f32 - reach.offset[0], south as f32 - reach.offset[1]];
                let inside = radius - cell * (x * x + z * z).sqrt();
                if inside > floors.inside[node] {
                    floors.inside[node] = inside;
                    floors.level[node] = reach.water_level as f32;
                }
            }
        }
    }

    // Otherwise a steep tributary would cross a floor on an embankment.
    let mut falls = Vec::new();
    for (index, next) in rivers.edges() {
        let reach = &rivers.reaches[index];
        let node = reach.node as usize;
        let fall = fall(index, next);
        let mut allowed = f64::from(TUNING.steepening) * fall;
        if floors.inside[node] > -max(cell, model.natural_cell) {
            let above = reach.water_level as f32 - floors.level[node];
            let flat = flatness(model, cell, floors.inside[node], above) * model.depth;
            allowed +=
                (libm::fmin(fall, f64::from(model.floor_slope * cell)) - allowed) * f64::from(flat);
        }
        let is_held = lakes.as_ref().is_some_and(|lakes| lakes[node] == surface(reach.water_level));
        let is_kept = clearance.as_ref().is_some_and(|clearance| clearance[node] < cell);
        if !is_held && !is_kept && !drawn::is_drawn(reach) {
            falls.push((index, next, allowed));
        }
    }
    for _ in 0..LOWERING_STEPS {
        let lowered: Vec<_> =
            falls.iter().map(|&(_, next, fall)| rivers.reaches[next].water_level + fall).collect();
        for (&(index, ..), level) in falls.iter().zip(lowered) {
            let reach = &mut rivers.reaches[index];
            reach.water_level = libm::fmin(reach.water_level, level);
        }
    }
}
