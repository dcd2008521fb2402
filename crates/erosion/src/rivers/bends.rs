//! Moves the parent level's reaches before they are redrawn: it smooths and bends each river as far
//! as its cut allows, and slides it into the input's own valley.
//!
//! Lengths are in cells of the finer level.

use super::boundary::Boundary;
use super::inherit::Parent;
use super::levels::surface;
use super::meanders::{self, Meanders};
use super::model::Model;
use super::stored::{Field, Reach};
use super::tuning::TUNING;
use super::{SeedPurpose, drawn};
use landform_core::drainage::{NO_RECEIVER, nearest};
use landform_core::stencil::scalar::{max, min, ramp};

/// No reach moves further along an axis. The radii in `inherit` follow from this limit.
const MAX_SHIFT: f32 = 3.5;
/// The furthest that a reach slides across its valley.
const MAX_SLIDE: f32 = 0.7;
/// The share of its bends that a river keeps in a glacier's trough.
const GLACIAL_BEND: f32 = 0.45;
/// How far a river is deflected from kept ground.
const SIDESTEP: f32 = 2.0;
/// Blur passes that spread kept ground's influence.
const SIDESTEP_BLUR: usize = 3;

/// The parent's rivers.
struct Courses<'a> {
    parent: &'a Parent<'a>,
}

/// Each reach's new position, relative to its own node.
pub(super) fn positions(parent: &Parent<'_>, meanders: Option<&Meanders>) -> Vec<[f32; 2]> {
    let Boundary { pyramid, level, cell, .. } = *parent.boundary;
    let model = &pyramid.model;
    let rivers = &parent.rivers;
    let courses = Courses { parent };
    let bends = [SeedPurpose::BendEast, SeedPurpose::BendSouth]
        .map(|purpose| pyramid.noise(level - 1, rivers.window, purpose, 2));
    let smoothing = rivers.smoothing_offsets(&parent.main_donors);
    let keep = parent.input.optional(Field::Keep, 0.0);
    let keep = keep.map(|keep| parent.input.window.blurred(keep, SIDESTEP_BLUR));
    let coarse_input = parent.coarse_input.plane(Field::Input, 0.0);
    let pinned = courses.pinned();
    let [fine, coarse] = TUNING.stiffness;
    let stiffness = (fine + (coarse - fine) * ramp([3.0, 16.0], cell / model.detail_unit))
        * (1.0 - model.vastness);
    // A gentle stream loses the finest level's bends, which are too tight for the lattice.
    let too_tight = if level == pyramid.layout.finest { 0.85 } else { 0.0 };
    let widths = [TUNING.bending, TUNING.valley_bending]
        .map(|ramp| ramp.map(|cells| Model::area_of(cell / cells)));
    let least_meandering = meanders::min_area(pyramid.layout.cell(pyramid.layout.finest) as f32);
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
        if parent.is_in_lake(reach) || meanders.is_some_and(|own| own.freedom(index) > 0.0) {
            return smooth;
        }
        let fall = rivers
            .receiver(index)
            .map_or(0.0, |next| reach.water_level - rivers.reaches[next].water_level);
        let steep = ramp(TUNING.steep_stream, fall as f32 / (2.0 * cell));
        // A gentle river needs a smooth valley for its meanders.
        let [free, meandering] = widths.map(|widths| ramp(widths, reach.drainage_area));
        let gentle = f32::from(reach.drainage_area >= least_meandering)
            * meanders::gentleness(model, fall as f32 / (2.0 * cell));
        let glacial = if reach.history.has_trough { GLACIAL_BEND } else { 1.0 };
        let bend = glacial
            * TUNING.bend
            * (1.0 - stiffness * steep - too_tight * (1.0 - steep))
            * (free + (meandering - free) * gentle);
        let aside =
            [0, 1].map(|axis| (bend * bends[axis][node]).clamp(-TUNING.max_bend, TUNING.max_bend));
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
            [self.parent.main_donors[index], index].map(|index| self.parent.rivers.run(index));
        let [east, south] = [before[0] + after[0], before[1] + after[1]];
        let length = (east * east + south * south).sqrt() + f32::MIN_POSITIVE;
        [[east / length, south / length], [-south / length, east / length]]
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
