//! Moves the parent level's reaches before they are redrawn: it smooths and bends each river as far
//! as its cut allows, and slides it into the input's own valley.
//!
//! Lengths are in cells of the finer level.

use super::boundary::Boundary;
use super::inherit::Parent;
use super::levels::surface;
use super::model::Model;
use super::stored::{Field, Reach};
use super::tuning::TUNING;
use super::valleys::Floors;
use super::{SeedPurpose, drawn};
use landform_core::drainage::{NO_RECEIVER, nearest};
use landform_core::stencil::scalar::{max, min, ramp};

/// No reach moves further along an axis. The radii in `inherit` follow from this limit.
const MAX_SHIFT: f32 = 3.5;
/// The furthest that a reach slides across its valley.
const MAX_SLIDE: f32 = 0.7;
/// Rising and falling ramps over a river's half width, which pick the level on which it meanders.
const MEANDERING: [[f32; 2]; 2] = [[0.2, 0.3], [0.6, 0.4]];
/// Ramp of a meander's amplitude over the distance inside the valley floor.
const MEANDER_ROOM: [f32; 2] = [-0.5, 2.2];
/// Share of a meander that a tributary's last reach follows.
const TRIBUTARY_DRAG: f32 = 0.7;
/// How far a river is deflected from kept ground.
const SIDESTEP: f32 = 2.0;
/// Blur passes that spread kept ground's influence.
const SIDESTEP_BLUR: usize = 3;

/// The parent's rivers, with each reach's main donor.
struct Courses<'a> {
    parent: &'a Parent<'a>,
    main_donors: Vec<usize>,
}

/// Each reach's new position, relative to its own node.
pub(super) fn positions(parent: &Parent<'_>, floors: &Floors) -> Vec<[f32; 2]> {
    let Boundary { pyramid, level, cell, .. } = *parent.boundary;
    let model = &pyramid.model;
    let rivers = &parent.rivers;
    let courses = Courses { parent, main_donors: rivers.main_donors() };
    let bends = [SeedPurpose::BendEast, SeedPurpose::BendSouth]
        .map(|purpose| pyramid.noise(level - 1, rivers.window, purpose, 2));
    let smoothing = rivers.smoothing_offsets(&courses.main_donors);
    let swings = courses.swings(floors, &bends[0]);
    let keep = parent.input.optional(Field::Keep, 0.0);
    let keep = keep.map(|keep| parent.input.window.blurred(keep, SIDESTEP_BLUR));
    let coarse_input = parent.coarse_input.plane(Field::Input, 0.0);
    let pinned = courses.pinned();
    let [fine, coarse] = TUNING.stiffness;
    let stiffness = (fine + (coarse - fine) * ramp([3.0, 16.0], cell / model.detail_unit))
        * (1.0 - model.vastness);
    // A gentle stream loses the finest level's bends, which are too tight for the lattice.
    let too_tight = if level == pyramid.layout.finest { 0.85 } else { 0.0 };
    let widths = TUNING.bending.map(|cells| Model::area_of(cell / cells));
    let place = |(index, reach): (usize, &Reach)| {
        let node = reach.node as usize;
        let here = reach.offset.map(|part| 2.0 * part);
        let origin = parent.origin(reach.node);
        if pinned[index] || !parent.is_near(origin) {
            return here;
        }
        let moved = |from: [f32; 2], by: [f32; 2], share: f32| {
            [0, 1].map(|axis| from[axis] + share * by[axis])
        };
        let smooth = moved(here, smoothing[index], 2.0 * TUNING.smoothing);
        if parent.is_in_lake(reach) {
            return smooth;
        }
        let fall = rivers
            .receiver(index)
            .map_or(0.0, |next| reach.water_level - rivers.reaches[next].water_level);
        let steep = ramp(TUNING.steep_stream, fall as f32 / (2.0 * cell));
        let bend = TUNING.bend
            * (1.0 - stiffness * steep - too_tight * (1.0 - steep))
            * ramp(widths, reach.drainage_area);
        let aside = [0, 1].map(|axis| {
            (bend * bends[axis][node]).clamp(-TUNING.max_bend, TUNING.max_bend)
                + swings[index][axis]
        });
        let aside = aside.map(|part| part.clamp(-MAX_SHIFT, MAX_SHIFT));
        // A bend must not climb the valley's side, or leave the river above the land.
        let water = surface(reach.water_level);
        let slack = (coarse_input[node] - water).abs() + 0.02 * cell;
        let [before, after] =
            [smooth, moved(smooth, aside, 1.0)].map(|at| parent.input_at(origin, at));
        let change = (after - before).abs() + 8.0 * max(min(before, water) - after, 0.0);
        let share = if after <= 0.0 { 0.0 } else { slack / (slack + TUNING.bend_caution * change) };
        let mut bent = moved(smooth, aside, share);
        let [_, right] = courses.bearing(index);
        if model.depth < 1.0 {
            let [left, middle, other] =
                [-1.0, 0.0, 1.0].map(|side| parent.input_at(origin, moved(bent, right, side)));
            let tilt = 0.5 * (left - other);
            let slide = tilt / (max(left + other - 2.0 * middle, 0.0) + slack + tilt.abs());
            bent = moved(bent, right, slide.clamp(-MAX_SLIDE, MAX_SLIDE));
        }
        if let Some(keep) = &keep {
            bent = moved(bent, right, courses.sidestep(reach, right, keep));
        }
        [0, 1].map(|axis| bent[axis].clamp(here[axis] - MAX_SHIFT, here[axis] + MAX_SHIFT))
    };
    rivers.reaches.iter().enumerate().map(place).collect()
}

impl Courses<'_> {
    /// Whether each reach must stay where it is: a sink, a drawn river, and what meets one.
    fn pinned(&self) -> Vec<bool> {
        let rivers = &self.parent.rivers;
        let is_drawn = |index: usize| drawn::is_drawn(&rivers.reaches[index]);
        let is_fixed =
            |index: usize| is_drawn(index) || rivers.reaches[index].direction == NO_RECEIVER;
        let mut pinned: Vec<_> = (0..rivers.reaches.len()).map(is_fixed).collect();
        rivers.edges().for_each(|(index, next)| pinned[next] |= is_drawn(index));
        pinned
    }

    /// Unit vectors that point downstream from a reach and to its right.
    fn bearing(&self, index: usize) -> [[f32; 2]; 2] {
        let [before, after] =
            [self.main_donors[index], index].map(|index| self.parent.rivers.run(index));
        let [east, south] = [before[0] + after[0], before[1] + after[1]];
        let length = (east * east + south * south).sqrt() + f32::MIN_POSITIVE;
        [[east / length, south / length], [-south / length, east / length]]
    }

    /// How far each reach moves for a meander.
    fn swings(&self, floors: &Floors, noise: &[f32]) -> Vec<[f32; 2]> {
        let rivers = &self.parent.rivers;
        let cell = self.parent.boundary.cell;
        let areas = MEANDERING.map(|ramp| ramp.map(|cells| Model::area_of(cells * cell)));
        let swing = |(index, reach): (usize, &Reach)| {
            let node = reach.node as usize;
            if reach.drainage_area <= areas[0][0] || reach.drainage_area >= areas[1][0] {
                return [0.0; 2];
            }
            let size =
                min(ramp(areas[0], reach.drainage_area), ramp(areas[1], reach.drainage_area))
                    * ramp(MEANDER_ROOM, floors.inside[node] / cell)
                    * (1.0 + 1.5 * noise[node]);
            let turns = reach.distance_to_mouth / (TUNING.meander_length * cell) + noise[node];
            let (sin, cos) = libm::sincosf(std::f32::consts::TAU * (turns - turns.floor()));
            let [down, right] = self.bearing(index);
            // The second harmonic fattens each loop.
            [0, 1].map(|axis| {
                size * TUNING.meander_swing * sin * (right[axis] - 0.45 * cos * down[axis])
            })
        };
        let own: Vec<_> = rivers.reaches.iter().enumerate().map(swing).collect();
        let mut swings = own.clone();
        for (index, next) in rivers.edges() {
            if self.main_donors[next] != index && own[index] == [0.0; 2] {
                swings[index] = own[next].map(|part| TRIBUTARY_DRAG * part);
            }
        }
        swings
    }

    /// How far a reach moves to its `right`, to pass kept ground.
    fn sidestep(&self, reach: &Reach, right: [f32; 2], keep: &[f32]) -> f32 {
        let window = self.parent.input.window;
        let origin = self.parent.origin(reach.node);
        let place = [0, 1].map(|axis| origin[axis] + nearest(2.0 * reach.offset[axis]));
        let Some(node) = window.node(place) else { return 0.0 };
        let gradient =
            |side: usize| keep[window.beside(node, side)] - keep[window.beside(node, side + 4)];
        let is_kept_on_right = gradient(0) * right[0] + gradient(2) * right[1] > 0.0;
        ramp([0.0, 0.12], keep[node]) * if is_kept_on_right { -SIDESTEP } else { SIDESTEP }
    }
}
