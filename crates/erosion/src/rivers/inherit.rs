//! Inherits rivers from the parent level: each is bent, lowered to the input where it stands above
//! that, and rasterised as a chain of the finer level's nodes.
//!
//! Positions are in cells of the finer level, from a reach's own node, so that they round alike on
//! every window.

use super::boundary::Boundary;
use super::canvas::Canvas;
use super::levels::{surface, tick};
use super::meanders::{self, Meanders, Point};
use super::phases::Phases;
use super::stored::{Field, History, Lip, Network, Reach, View};
use super::tuning::TUNING;
use super::{Pyramid, bends, drawn, profile};
use landform_core::drainage::{Line, heading, nearest};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, ramp};
use std::cell::LazyCell;

/// A straight reach whose node lies further than this outside a window draws nothing in it.
const DRAWING_MARGIN: i32 = 8;
/// A mouth follows the coast by up to this many cells along each axis, which keeps its reach within that margin.
const MAX_COAST_SHIFT: i32 = 4;
/// How many nodes of the input beyond the reaches that are drawn can shape them.
const FITTING_RADIUS: usize = 2 * profile::RADIUS + 14;

/// How many nodes beyond a window of `level` can shape its rivers: of the parent level, and of the input.
pub(super) fn radii(pyramid: &Pyramid, level: u8) -> [usize; 2] {
    let [parent, input] = match meanders::are_possible(pyramid, level) {
        true => [meanders::RADIUS, meanders::MAX_SWING as usize],
        false => [0; 2],
    };
    let margin = DRAWING_MARGIN as usize;
    [margin / 2 + profile::RADIUS + 4 + parent, margin + FITTING_RADIUS + input]
}

/// The parent level's rivers, and what is needed to redraw them.
pub(super) struct Parent<'a> {
    pub boundary: &'a Boundary<'a>,
    pub rivers: Network,
    pub main_donors: Vec<usize>,
    pub phases: Phases,
    /// The level of the lake on each node of the parent, or 0.
    pub lakes: Option<&'a [f32]>,
    /// The parent level's input.
    pub coarse_input: &'a View<'a>,
    /// This level's input, on a window that is wider than the boundary's.
    pub input: &'a View<'a>,
    /// The heights of `input`.
    heights: Vec<f32>,
    /// About the lowest that the input gets between the nodes, if no level resolves its detail.
    hollows: Option<Vec<f32>>,
}

/// Redraws the parent level's rivers on `canvas`. `lakes` are the parent's too.
pub(super) fn rivers(
    boundary: &Boundary<'_>,
    rivers: Network,
    lakes: Option<&[f32]>,
    [coarse_input, input]: [&View<'_>; 2],
    canvas: &mut Canvas,
) {
    let heights = input.plane(Field::Input, 0.0);
    let hollows = hollows(boundary, input.window, &heights);
    let main_donors = rivers.main_donors();
    let phases = Phases::new(boundary.pyramid, &rivers, boundary.cell);
    let mut parent = Parent {
        boundary,
        rivers,
        main_donors,
        phases,
        lakes,
        coarse_input,
        input,
        heights,
        hollows,
    };
    let meanders = Meanders::new(&parent);
    let positions = bends::positions(&parent, meanders.as_ref());
    let lowered = meanders.as_ref().map(|meanders| meanders.lowered(&parent.rivers));
    profile::fit(&mut parent, &positions);
    for (index, level) in lowered.into_iter().flatten() {
        let own = &mut parent.rivers.reaches[index].water_level;
        *own = libm::fmin(*own, level);
    }
    parent.draw(&positions, meanders.as_ref(), canvas);
}

/// See [`Parent::hollows`].
fn hollows(boundary: &Boundary<'_>, window: Window, heights: &[f32]) -> Option<Vec<f32>> {
    let Boundary { pyramid, level, cell, .. } = *boundary;
    let share = TUNING.caution[0] * ramp(TUNING.unresolved, cell / pyramid.model.natural_cell);
    (level == pyramid.layout.finest && share > 0.0 && !pyramid.settings.is_map).then(|| {
        window.pass([heights], [heights], |[[east, _, south, _, west, _, north, _]], [own]| {
            let bend = (own - east.midpoint(west)).abs() + (own - south.midpoint(north)).abs();
            max(own - share * bend, 0.5 * own)
        })
    })
}

impl Parent<'_> {
    /// The column and row, within the window of `input`, of a node of the parent level.
    #[inline]
    pub fn origin(&self, node: u32) -> [i32; 2] {
        let coarse = self.rivers.window;
        let place = coarse.place(node as usize);
        [0, 1].map(|axis| {
            2 * place[axis] + (2 * coarse.first[axis] - self.input.window.first[axis]) as i32
        })
    }

    /// Whether a parent's node lies so far inside the window of `input` that a reach there can be
    /// moved. The others shape nothing in the boundary's window.
    #[inline]
    pub fn is_near(&self, origin: [i32; 2]) -> bool {
        const MARGIN: i32 = 8;
        origin.iter().all(|at| (MARGIN..self.input.window.side as i32 - MARGIN).contains(at))
    }

    /// The input at `offset` cells from a node that [is near](Self::is_near).
    #[inline]
    pub fn input_at(&self, origin: [i32; 2], offset: [f32; 2]) -> f32 {
        self.sample(&self.heights, origin, offset)
    }

    /// The height that a river there must stay under, or it would cross hollows on an embankment.
    #[inline]
    pub fn bed_at(&self, origin: [i32; 2], offset: [f32; 2]) -> f32 {
        self.sample(self.hollows.as_ref().unwrap_or(&self.heights), origin, offset)
    }

    #[inline]
    fn sample(&self, plane: &[f32], origin: [i32; 2], offset: [f32; 2]) -> f32 {
        let side = self.input.window.side;
        let corner = offset.map(|at| nearest(at - 0.5));
        let [column, row] =
            [0, 1].map(|axis| (origin[axis] + corner[axis]).clamp(0, side as i32 - 2) as usize);
        let [east, south] = [0, 1].map(|axis| offset[axis] - corner[axis] as f32);
        let along = |at: usize| plane[at] + (plane[at + 1] - plane[at]) * east;
        let [above, below] = [row, row + 1].map(|row| along(row * side + column));
        above + (below - above) * south
    }

    /// Whether a reach lies in a lake, or leaves one, and so must keep its place and its level.
    pub fn is_in_lake(&self, reach: &Reach) -> bool {
        let Some(lakes) = self.lakes else { return false };
        let window = self.rivers.window;
        let node = reach.node as usize;
        let level = surface(reach.water_level);
        lakes[node] > 0.0
            || window.is_inside(node, 1)
                && (0..8).any(|side| lakes[window.beside(node, side)] == level)
                && level > 0.0
    }

    /// The nearest of the `outlets` to a river's `end`, if that is none itself. An input such as that of `Plates` gains
    /// detail on each level, which moves its coast.
    fn moved_outlet(&self, outlets: &[f32], origin: [i32; 2], end: [f32; 2]) -> Option<[f32; 2]> {
        let end = end.map(nearest);
        let is_outlet = |by: &[i32; 2]| {
            let node =
                self.input.window.node([0, 1].map(|axis| origin[axis] + end[axis] + by[axis]));
            node.is_some_and(|node| outlets[node] > 0.0)
        };
        (!is_outlet(&[0; 2])).then_some(())?;
        let span = || -MAX_COAST_SHIFT..=MAX_COAST_SHIFT;
        let around = span().flat_map(|south| span().map(move |east| [east, south]));
        let by =
            around.filter(is_outlet).min_by_key(|[east, south]| east * east + south * south)?;
        Some([0, 1].map(|axis| (end[axis] + by[axis]) as f32))
    }

    /// Rasterises the line from each reach to its receiver.
    fn draw(&self, positions: &[[f32; 2]], meanders: Option<&Meanders>, canvas: &mut Canvas) {
        let Self { boundary, rivers, input, .. } = self;
        // Far inland, no river ends.
        let coast = LazyCell::new(|| {
            let offsets =
                [Field::East, Field::South].map(|field| self.coarse_input.plane(field, 0.0));
            (boundary.pyramid.outlets(boundary.level, input.window, &self.heights), offsets)
        });
        let mut joined = vec![0.0; rivers.reaches.len()];
        rivers
            .edges()
            .for_each(|(index, next)| joined[next] += rivers.reaches[index].drainage_area);
        let first = FITTING_RADIUS as i32;
        let near = first..input.window.side as i32 - first;
        for (index, from) in rivers.reaches.iter().enumerate() {
            let origin = self.origin(from.node);
            if !origin.iter().all(|at| near.contains(at)) || drawn::is_drawn(from) {
                continue;
            }
            let step = from.step();
            let line_to = |end: [f32; 2]| {
                Line::new(positions[index], [0, 1].map(|axis| 2.0 * step[axis] + end[axis]))
            };
            let (line, to) = match (rivers.receiver(index), rivers.target(from)) {
                // Between confluences, a river gains only the drainage area of its own hillslopes.
                (Some(next), _) => {
                    let to = &rivers.reaches[next];
                    let growth = max(to.drainage_area / (joined[next] + f32::MIN_POSITIVE), 1.0);
                    let growth = if drawn::is_drawn(to) { 1.0 } else { growth };
                    (
                        line_to(positions[next]),
                        Reach { drainage_area: from.drainage_area * growth, ..*to },
                    )
                }
                (None, None) => {
                    (Line { drawn: 1, ..Line::new(positions[index], positions[index]) }, *from)
                }
                // The river aims for the outlet that it had, but it may now meet another first.
                (None, Some(mouth)) => {
                    let (outlets, offsets) = &*coast;
                    let mut line = line_to(offsets.each_ref().map(|plane| 2.0 * plane[mouth]));
                    if let Some(end) = self.moved_outlet(outlets, origin, line.end) {
                        line = Line::new(line.start, end);
                    }
                    let at = |step: i32| {
                        let point = line.point(step).map(nearest);
                        input.window.node([0, 1].map(|axis| origin[axis] + point[axis]))
                    };
                    let is_outlet = |&step: &i32| at(step).is_some_and(|node| outlets[node] > 0.0);
                    let count = (1..line.steps).find(is_outlet).unwrap_or(line.steps);
                    let outlet = at(count).map_or(0.0, |node| max(self.heights[node], 0.0));
                    let level =
                        libm::fmin(outlet.into(), from.water_level - tick(from.water_level));
                    line.drawn = count;
                    (
                        line,
                        Reach {
                            water_level: libm::fmax(level, 0.0),
                            distance_to_mouth: 0.0,
                            ..*from
                        },
                    )
                }
            };
            let course = meanders.and_then(|meanders| meanders.course(self, positions, index));
            let (course, joined) = course.unzip();
            let water_level =
                joined.map_or(to.water_level, |next| rivers.reaches[next].water_level);
            let to = Reach { water_level, ..to };
            let ends = ([from, &to], self.phases.advance(rivers, index));
            match course.or_else(|| meanders::refined(self, positions, index)) {
                Some(points) => {
                    let count = points.len() as i32 - 1;
                    self.draw_line(canvas, origin, count, |step| points[step as usize], ends);
                }
                None => {
                    let point = |step: i32| (line.point(step), step as f32 / line.drawn as f32);
                    self.draw_line(canvas, origin, line.drawn, point, ends);
                }
            }
        }
    }

    /// Draws the first `count` points of a course, interpolating from one reach to the next. The
    /// phase falls by `advance` between them.
    #[inline]
    fn draw_line(
        &self,
        canvas: &mut Canvas,
        origin: [i32; 2],
        count: i32,
        point: impl Fn(i32) -> Point,
        ([from, to], advance): ([&Reach; 2], f32),
    ) {
        let margin = (self.input.window.side - canvas.window.side) as i32 / 2;
        // A tributary's basin is not that of the river which it joins.
        let basin_below = if to.river_id == from.river_id { to } else { from }.history.basin_height;
        let mut next = point(0);
        let mut level = from.water_level;
        let least_fall =
            libm::fmin(tick(to.water_level), (level - to.water_level) / f64::from(count));
        // A lake's outflow stays level up to the rim, which may lie further on than the parent found.
        let is_rim = |&step: &i32| f64::from(self.input_at(origin, point(step).0)) >= level;
        let is_outflow = self.lakes.is_some() && self.is_in_lake(from);
        let rim = (0..count).filter(|_| is_outflow).find(is_rim).unwrap_or(0);
        for step in 0..count {
            let (exact, share) = std::mem::replace(&mut next, point(step + 1));
            if (1..=rim).contains(&step) {
                level -= least_fall / 16.0;
            } else if step > 0 {
                let left = f64::from(count - step);
                let even = level - (level - to.water_level) / (left + 1.0);
                let ground = f64::from(self.bed_at(origin, exact));
                level = libm::fmax(libm::fmin(even, ground), to.water_level + least_fall * left);
            }
            let at = exact.map(nearest);
            let place = [0, 1].map(|axis| origin[axis] - margin + at[axis]);
            let Some(node) = canvas.window.node(place) else { continue };
            let between = |from: f32, to: f32| from + (to - from) * share;
            canvas.put(Reach {
                node: node as u32,
                direction: heading(at, next.0.map(nearest)),
                is_inherited: true,
                offset: [exact[0] - at[0] as f32, exact[1] - at[1] as f32],
                water_level: level,
                drainage_area: between(from.drainage_area, to.drainage_area),
                distance_to_mouth: between(from.distance_to_mouth, to.distance_to_mouth),
                river_id: from.river_id,
                history: History {
                    phase: (from.history.phase - share * advance).fract(),
                    basin_height: between(from.history.basin_height, basin_below),
                    lip: Lip::None,
                    ..from.history
                },
            });
        }
    }
}
