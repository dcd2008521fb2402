//! Valley floors: the flat floodplains of large, gentle rivers.

use super::SeedPurpose;
use super::boundary::Boundary;
use super::model::Model;
use super::stored::{Field, View};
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
/// How many steps upstream a river is lowered onto a floor.
const LOWERING_STEPS: usize = 3;

// All tuned by eye.
/// How far a floor extends from its river, in that river's half widths.
const FLOOR_RADIUS: f32 = 9.0;
/// Ramp of a floor's radius over its river's slope, in multiples of the floor slope.
const GENTLE: [f32; 2] = [2.4, 0.0];
/// How far noise moves a floor's edge on each level, in cells.
const EDGE_NOISE: f32 = 1.8;
/// The least width over which a floor's edge is blurred, in natural cells.
const MIN_EDGE_WIDTH: f32 = 1.0;
/// Ramp of belonging to a floor over the height above its river, as a share of the relief.
const ON_LEVEL: [f32; 2] = [-0.0035, -0.0006];
/// A river that is steeper than this share of the talus slope is cut deeper, or it would stand
/// above the land.
const MAX_RIVER_SLOPE: f32 = 0.7;
/// The steepest slope of a brook, as a share of the talus slope.
const MAX_BROOK_SLOPE: f32 = 0.85;
/// Ramp from river to brook over the square root of the drainage area, in detail units.
const BROOK: [f32; 2] = [30.0, 10.0];
/// How much steeper a tributary may get, to make up for crossing a floor.
const STEEPENING: f32 = 1.5;

/// The valley floors on a window, as two planes.
#[derive(Default)]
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
    ramp([-0.6, 0.4], inside / max(cell, MIN_EDGE_WIDTH * model.natural_cell))
        * ramp(ON_LEVEL, above_river / model.relief)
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
        let outside = -4.0 * max(cell, MIN_EDGE_WIDTH * pyramid.model.natural_cell);
        let noise = pyramid.noise(boundary.level - 1, coarse, SeedPurpose::Floors, 1);
        let inside = zip([&self.inside, &noise], |[inside, noise]| {
            if inside.abs() < 3.0 * cell {
                inside + EDGE_NOISE * cell * noise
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
    let Boundary { pyramid, window, cell, rivers, floors, lakes, .. } = boundary;
    let model = &pyramid.model;
    let cell = *cell;
    let length = |direction: u8| cell * if direction % 2 == 1 { SQRT_2 } else { 1.0 };
    let widest = FLOOR_RADIUS * pyramid.settings.valleys as f32;
    for (index, next) in rivers.edges() {
        let reach = &rivers.reaches[index];
        let radius = widest * model.half_width(reach.drainage_area);
        if radius < MARKED_RADII[0] * cell {
            continue;
        }
        let slope =
            (reach.water_level - rivers.reaches[next].water_level) / length(reach.direction);
        let radius = radius * ramp(GENTLE, slope / model.floor_slope);
        if !(MARKED_RADII[0] * cell..MARKED_RADII[1] * cell).contains(&radius) {
            continue;
        }
        let [column, row] = window.place(reach.node as usize);
        for (east, south) in (-STAMP_RADIUS..=STAMP_RADIUS)
            .flat_map(|south| (-STAMP_RADIUS..=STAMP_RADIUS).map(move |east| (east, south)))
        {
            let [x, z] = [east as f32 - reach.offset[0], south as f32 - reach.offset[1]];
            let inside = radius - cell * (x * x + z * z).sqrt();
            if let Some(node) = window
                .node([column + east, row + south])
                .filter(|&node| inside > floors.inside[node])
            {
                floors.inside[node] = inside;
                floors.level[node] = reach.water_level;
            }
        }
    }

    // Otherwise a steep tributary would cross a floor on an embankment.
    let mut falls = Vec::new();
    for (index, next) in rivers.edges() {
        let reach = &rivers.reaches[index];
        let node = reach.node as usize;
        let fall = reach.water_level - rivers.reaches[next].water_level;
        let root = reach.drainage_area.sqrt() / model.detail_unit;
        let steepest = MAX_RIVER_SLOPE + (MAX_BROOK_SLOPE - MAX_RIVER_SLOPE) * ramp(BROOK, root);
        let mut allowed = min(STEEPENING * fall, steepest * model.talus * length(reach.direction));
        if floors.inside[node] > -max(cell, MIN_EDGE_WIDTH * model.natural_cell) {
            let flat =
                flatness(model, cell, floors.inside[node], reach.water_level - floors.level[node]);
            allowed += (min(fall, model.floor_slope * cell) - allowed) * flat;
        }
        if lakes.as_ref().is_none_or(|lakes| lakes.level[node] != reach.water_level) {
            falls.push((index, next, allowed));
        }
    }
    for _ in 0..LOWERING_STEPS {
        let lowered: Vec<_> =
            falls.iter().map(|&(_, next, fall)| rivers.reaches[next].water_level + fall).collect();
        for (&(index, ..), water) in falls.iter().zip(lowered) {
            rivers.reaches[index].water_level = min(rivers.reaches[index].water_level, water);
        }
    }
}
