//! Inherits rivers from the parent level: each is smoothed, bent and rasterised as a chain of the
//! finer level's nodes.
//!
//! Positions are in cells of the finer level, from a reach's own node, so that they round alike on
//! every window.

use super::SeedPurpose;
use super::boundary::Boundary;
use super::stored::{Field, View};
use super::valleys::Floors;
use landform_core::drainage::{Line, heading, nearest};
use landform_core::drainage::{NO_RECEIVER, Network, Reach};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};
use std::cell::LazyCell;

/// How many nodes of the parent level beyond a window can shape its rivers.
pub(super) const PARENT_RADIUS: usize = 9;
/// How many nodes of the input beyond a window can shape its rivers.
pub(super) const INPUT_RADIUS: usize = 20;

// All tuned by eye. Lengths are in cells, and a pair holds a ramp's inputs for 0 and 1 unless it
// says otherwise.
/// Share of the way to the midpoint of its neighbours by which a reach is moved.
const SMOOTHING: f32 = 0.38;
/// Amplitude of the noise that moves a reach.
const BEND: f32 = 7.0;
/// The furthest that this noise moves a reach.
const MAX_BEND: f32 = 2.3;
/// Ramp over a stream's slope. A steep stream runs straight downhill.
const STEEP: [f32; 2] = [0.03, 0.25];
/// Share of its bends that a steep stream loses: on a fine level, and on a coarse one.
const STIFFNESS: [f32; 2] = [0.7, 0.34];
/// Ramp from a fine level to a coarse one, over the cell size in detail units.
const COARSE: [f32; 2] = [3.0, 16.0];
/// Share of the finest level's bends that a gentle stream loses on vast land.
const TIGHT_BEND_LOSS: f32 = 0.85;
/// Ramp of a river's bends over the cell size in its half widths.
const BENDING: [f32; 2] = [1.2, 4.0];
/// Rising and falling ramps over a river's half width, which pick the level on which it meanders.
const MEANDERING: [[f32; 2]; 2] = [[0.2, 0.3], [0.6, 0.4]];
/// Wavelength of a meander along its valley.
const MEANDER_LENGTH: f32 = 11.0;
/// Amplitude of a meander to each side.
const MEANDER_SWING: f32 = 3.3;
/// Ramp of a meander's amplitude over the distance inside the valley floor.
const MEANDER_ROOM: [f32; 2] = [-0.5, 2.2];
/// Share of a meander that a tributary's last reach follows.
const TRIBUTARY_DRAG: f32 = 0.7;
/// How far a river is deflected from kept ground.
const SIDESTEP: f32 = 2.0;
/// Blur passes that spread kept ground's influence.
const SIDESTEP_BLUR: usize = 3;
/// No reach moves further along an axis. [`PARENT_RADIUS`] and [`INPUT_RADIUS`] follow from this
/// limit.
const MAX_SHIFT: f32 = 3.5;

/// The parent level's rivers, redrawn on the boundary's window. `floors` are the parent's too.
pub(super) fn rivers(
    boundary: &Boundary<'_>,
    parent: &View<'_>,
    floors: &Floors,
    input: &View<'_>,
) -> Network {
    let coarse = Network::new(parent.window, parent.reaches());
    let parent_rivers = ParentRivers { boundary, main_donors: coarse.main_donors(), coarse, input };
    let positions = parent_rivers.positions(floors);
    let mut canvas = Canvas {
        window: boundary.window,
        slots: vec![0; boundary.window.count()],
        reaches: vec![],
    };
    parent_rivers.draw(&positions, &mut canvas);
    let drawn = canvas
        .slots
        .iter()
        .zip(&boundary.outlets)
        .filter(|&(&slot, &outlet)| slot != 0 && outlet == 0.0);
    Network::new(
        boundary.window,
        drawn.map(|(&slot, _)| canvas.reaches[slot as usize - 1]).collect(),
    )
}

/// The parent level's rivers, and what is needed to redraw them.
struct ParentRivers<'a> {
    boundary: &'a Boundary<'a>,
    coarse: Network,
    /// For each reach, the index of its main donor.
    main_donors: Vec<usize>,
    input: &'a View<'a>,
}

impl ParentRivers<'_> {
    /// The column and row, within a `window` of this level, of a node of the parent level.
    #[inline]
    fn origin(&self, node: usize, window: Window) -> [i32; 2] {
        let place = self.coarse.window.place(node);
        [0, 1].map(|axis| {
            2 * place[axis] + (2 * self.coarse.window.first[axis] - window.first[axis]) as i32
        })
    }

    /// Each reach's new position, relative to its own node.
    fn positions(&self, floors: &Floors) -> Vec<[f32; 2]> {
        let Self { boundary, coarse, .. } = self;
        let Boundary { pyramid, level, cell, .. } = **boundary;
        let bends = [SeedPurpose::BendEast, SeedPurpose::BendSouth]
            .map(|purpose| pyramid.noise(level - 1, coarse.window, purpose, 2));
        let smoothing_offsets = coarse.smoothing_offsets(&self.main_donors);
        let aside = self.swings(floors, &bends[0]);
        let stiffness = STIFFNESS[0]
            + (STIFFNESS[1] - STIFFNESS[0]) * ramp(COARSE, cell / pyramid.model.detail_unit);
        // On vast land even a steep stream winds, and a gentle one loses some of the finest level's
        // bends, which are too tight for the lattice.
        let vastness = pyramid.model.vastness;
        let gentle = if level == pyramid.layout.finest { TIGHT_BEND_LOSS * vastness } else { 0.0 };
        let place = |(index, reach): (usize, &Reach)| {
            let next = coarse
                .receiver(index)
                .map_or(reach.water_level, |next| coarse.reaches[next].water_level);
            let steep = ramp(STEEP, (reach.water_level - next) / (2.0 * cell));
            let bend = BEND
                * (1.0 - stiffness * (1.0 - vastness) * steep - gentle * (1.0 - steep))
                * ramp(
                    BENDING,
                    cell / (pyramid.model.half_width(reach.drainage_area) + f32::MIN_POSITIVE),
                );
            [0, 1].map(|axis| {
                let bent = (bend * bends[axis][reach.node as usize]).clamp(-MAX_BEND, MAX_BEND);
                let moved =
                    2.0 * SMOOTHING * smoothing_offsets[index][axis] + bent + aside[index][axis];
                // A sink stays under its lake.
                2.0 * reach.offset[axis]
                    + if reach.direction == NO_RECEIVER {
                        0.0
                    } else {
                        moved.clamp(-MAX_SHIFT, MAX_SHIFT)
                    }
            })
        };
        coarse.reaches.iter().enumerate().map(place).collect()
    }

    /// Unit vectors that point downstream from a reach and to its right.
    fn bearing(&self, index: usize) -> [[f32; 2]; 2] {
        let [before, after] = [self.main_donors[index], index].map(|index| self.coarse.run(index));
        let [east, south] = [before[0] + after[0], before[1] + after[1]];
        let length = (east * east + south * south).sqrt() + f32::MIN_POSITIVE;
        [[east / length, south / length], [-south / length, east / length]]
    }

    /// How far each reach moves for a meander, and to pass kept ground.
    fn swings(&self, floors: &Floors, noise: &[f32]) -> Vec<[f32; 2]> {
        let Self { boundary, coarse, input, .. } = self;
        let model = &boundary.pyramid.model;
        let keep =
            input.optional(Field::Keep, 0.0).map(|keep| input.window.blurred(keep, SIDESTEP_BLUR));
        let swing = |(index, reach): (usize, &Reach)| {
            let node = reach.node as usize;
            if let Some(step) = keep.as_ref().and_then(|keep| self.sidestep(index, keep)) {
                return step;
            }
            let width = model.half_width(reach.drainage_area) / boundary.cell;
            if width <= MEANDERING[0][0] || width >= MEANDERING[1][0] {
                return [0.0; 2];
            }
            let room = ramp(MEANDER_ROOM, floors.inside[node] / boundary.cell);
            let size = min(ramp(MEANDERING[0], width), ramp(MEANDERING[1], width))
                * room
                * (1.0 + 1.5 * noise[node]);
            let turns = reach.distance_to_mouth / (MEANDER_LENGTH * boundary.cell) + noise[node];
            let (sin, cos) = libm::sincosf(std::f32::consts::TAU * (turns - turns.floor()));
            let [down, right] = self.bearing(index);
            // The second harmonic fattens each loop.
            [0, 1].map(|axis| size * MEANDER_SWING * sin * (right[axis] - 0.45 * cos * down[axis]))
        };
        let mut swings: Vec<_> = coarse.reaches.iter().enumerate().map(swing).collect();
        let own = swings.clone();
        for (index, next) in coarse
            .edges()
            .filter(|&(index, next)| self.main_donors[next] != index && own[index] == [0.0; 2])
        {
            swings[index] = own[next].map(|part| TRIBUTARY_DRAG * part);
        }
        swings
    }

    /// The move that takes a reach away from kept ground. `None` if there is none nearby.
    fn sidestep(&self, index: usize, keep: &[f32]) -> Option<[f32; 2]> {
        let window = self.input.window;
        let reach = &self.coarse.reaches[index];
        let origin = self.origin(reach.node as usize, window);
        let node =
            window.node([0, 1].map(|axis| origin[axis] + nearest(2.0 * reach.offset[axis])))?;
        if keep[node] == 0.0 || !window.is_inside(node, 1) {
            return None;
        }
        let [_, right] = self.bearing(index);
        let gradient =
            |side: usize| keep[window.beside(node, side)] - keep[window.beside(node, side + 4)];
        let away = if gradient(0) * right[0] + gradient(2) * right[1] > 0.0 {
            -SIDESTEP
        } else {
            SIDESTEP
        };
        Some(right.map(|part| part * away * ramp([0.0, 0.12], keep[node])))
    }

    /// Rasterises the line from each reach to its receiver.
    fn draw(&self, positions: &[[f32; 2]], canvas: &mut Canvas) {
        let Self { boundary, coarse, input, .. } = self;
        // Far inland, no river ends.
        let coast = LazyCell::new(|| {
            let heights = input.plane(Field::Input, 0.0);
            (boundary.pyramid.outlets(boundary.level, input.window, &heights), heights)
        });
        let mut joined = vec![0.0; coarse.reaches.len()];
        coarse
            .edges()
            .for_each(|(index, next)| joined[next] += coarse.reaches[index].drainage_area);
        for (index, from) in coarse.reaches.iter().enumerate() {
            let origin = self.origin(from.node as usize, boundary.window);
            let near = -DRAWING_MARGIN..boundary.window.side as i32 + DRAWING_MARGIN;
            if !origin.iter().all(|at| near.contains(at)) {
                continue;
            }
            let step = from.step();
            let end = coarse.receiver(index).map_or([0.0; 2], |next| positions[next]);
            let end = if from.direction == NO_RECEIVER {
                positions[index]
            } else {
                [0, 1].map(|axis| 2.0 * step[axis] + end[axis])
            };
            let mut line = Line::new(positions[index], end);
            let to = match coarse.receiver(index) {
                // Between confluences, a river gains only the drainage area of its own hillslopes.
                Some(next) => {
                    let to = &coarse.reaches[next];
                    Reach {
                        drainage_area: from.drainage_area
                            * max(to.drainage_area / (joined[next] + f32::MIN_POSITIVE), 1.0),
                        ..*to
                    }
                }
                None if from.direction == NO_RECEIVER => *from,
                // The river's last node is an outlet on every level, but it may now meet another
                // first.
                None => {
                    let (outlets, heights) = &*coast;
                    let at = |step: i32| {
                        let point = line.point(step).map(nearest);
                        input.window.node(
                            [0, 1].map(|axis| origin[axis] + INPUT_RADIUS as i32 + point[axis]),
                        )
                    };
                    let count = (1..line.steps)
                        .find(|&step| at(step).is_some_and(|node| outlets[node] > 0.0))
                        .unwrap_or(line.steps);
                    let level =
                        at(count).map_or(0.0, |node| heights[node].clamp(0.0, from.water_level));
                    line.drawn = count;
                    Reach { water_level: level, distance_to_mouth: 0.0, ..*from }
                }
            };
            canvas.draw(origin, &line, from, &to);
        }
    }
}

/// A reach whose node lies further than this outside a window draws nothing in it.
const DRAWING_MARGIN: i32 = 8;

/// The reaches drawn so far, with at most one on each node.
struct Canvas {
    window: Window,
    /// For each node, one more than the index of its reach, or 0.
    slots: Vec<u32>,
    reaches: Vec<Reach>,
}

impl Canvas {
    /// Draws the nodes of `line`, interpolating from the reach `from` to the reach `to`.
    #[inline]
    fn draw(&mut self, origin: [i32; 2], line: &Line, from: &Reach, to: &Reach) {
        let count = if from.direction == NO_RECEIVER { 1 } else { line.drawn };
        let mut point = line.start;
        for step in 0..count {
            let exact = std::mem::replace(&mut point, line.point(step + 1));
            let at = exact.map(nearest);
            let Some(node) = self.window.node([origin[0] + at[0], origin[1] + at[1]]) else {
                continue;
            };
            let between = |from: f32, to: f32| from + (to - from) * (step as f32 / count as f32);
            self.put(Reach {
                node: node as u32,
                direction: heading(at, point.map(nearest)),
                is_inherited: true,
                offset: [exact[0] - at[0] as f32, exact[1] - at[1] as f32],
                water_level: between(from.water_level, to.water_level),
                drainage_area: between(from.drainage_area, to.drainage_area),
                distance_to_mouth: between(from.distance_to_mouth, to.distance_to_mouth),
                river_id: from.river_id,
                history: (),
            });
        }
    }

    /// Adds a reach. Where rivers touch, the lower one decides the flow direction, so that no path
    /// rises or forms a cycle.
    #[inline]
    fn put(&mut self, new: Reach) {
        let slot = &mut self.slots[new.node as usize];
        let Some(old) = slot.checked_sub(1).map(|index| &mut self.reaches[index as usize]) else {
            self.reaches.push(new);
            *slot = self.reaches.len() as u32;
            return;
        };
        let Reach { drainage_area, offset, river_id, .. } =
            if new.drainage_area > old.drainage_area { new } else { *old };
        let lower = if (new.water_level, new.distance_to_mouth)
            < (old.water_level, old.distance_to_mouth)
        {
            new
        } else {
            *old
        };
        *old = Reach { drainage_area, offset, river_id, ..lower };
    }
}
