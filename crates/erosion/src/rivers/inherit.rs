//! Inherits rivers from the parent level: each is bent, lowered to the input where it stands above
//! that, and rasterised as a chain of the finer level's nodes.
//!
//! Positions are in cells of the finer level, from a reach's own node, so that they round alike on
//! every window.

use super::boundary::Boundary;
use super::levels::{surface, tick};
use super::stored::{Field, Network, Reach, View};
use super::valleys::Floors;
use super::{bends, drawn};
use landform_core::drainage::{Line, NO_RECEIVER, heading, nearest};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::max;
use std::cell::LazyCell;
use std::iter::successors;

/// How many nodes of the parent level beyond a window can shape its rivers.
pub(super) const PARENT_RADIUS: usize = DRAWING_MARGIN as usize / 2 + 2 * SINKING_STEPS + 4;
/// How many nodes of the input beyond a window can shape its rivers.
pub(super) const INPUT_RADIUS: usize = DRAWING_MARGIN as usize + 4 * SINKING_STEPS + 14;
/// A reach whose node lies further than this outside a window draws nothing in it.
const DRAWING_MARGIN: i32 = 8;
/// The steps of the parent level over which a river is lowered.
const SINKING_STEPS: usize = 3;

/// The parent level's rivers, and what is needed to redraw them.
pub(super) struct Parent<'a> {
    pub boundary: &'a Boundary<'a>,
    pub rivers: Network,
    /// The level of the lake on each node of the parent, or 0.
    pub lakes: Option<&'a [f32]>,
    /// The parent level's input.
    pub coarse_input: &'a View<'a>,
    /// This level's input, on a window that is wider than the boundary's.
    pub input: &'a View<'a>,
    /// The heights of `input`.
    heights: Vec<f32>,
}

/// Redraws the parent level's rivers on `canvas`. `floors` and `lakes` are the parent's too.
pub(super) fn rivers(
    boundary: &Boundary<'_>,
    rivers: Network,
    (floors, lakes): (&Floors, Option<&[f32]>),
    [coarse_input, input]: [&View<'_>; 2],
    canvas: &mut Canvas,
) {
    let heights = input.plane(Field::Input, 0.0);
    let mut parent = Parent { boundary, rivers, lakes, coarse_input, input, heights };
    let positions = bends::positions(&parent, floors);
    parent.sink(&positions);
    parent.draw(&positions, canvas);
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
        let side = self.input.window.side;
        let corner = offset.map(|at| nearest(at - 0.5));
        let [column, row] =
            [0, 1].map(|axis| (origin[axis] + corner[axis]).clamp(0, side as i32 - 2) as usize);
        let [east, south] = [0, 1].map(|axis| offset[axis] - corner[axis] as f32);
        let along = |at: usize| self.heights[at] + (self.heights[at + 1] - self.heights[at]) * east;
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

    /// Lowers the reaches that stand above the input, as far as their fall allows.
    fn sink(&mut self, positions: &[[f32; 2]]) {
        let rivers = &self.rivers;
        let is_free = |reach: &Reach| {
            reach.direction != NO_RECEIVER && !drawn::is_drawn(reach) && !self.is_in_lake(reach)
        };
        let mut perched = Vec::new();
        for (index, reach) in rivers.reaches.iter().enumerate() {
            let origin = self.origin(reach.node);
            if self.is_near(origin) {
                let ground = self.input_at(origin, positions[index]);
                if f64::from(ground) < reach.water_level && is_free(reach) {
                    perched.push((index, f64::from(max(ground, 0.0))));
                }
            }
        }
        let mut levels: Vec<_> = rivers.reaches.iter().map(|reach| reach.water_level).collect();
        // A river that touches the sea a little before its mouth is tidal from there on.
        for &(start, _) in perched.iter().filter(|(_, ground)| *ground == 0.0) {
            let path =
                || successors(Some(start), |&index| rivers.receiver(index)).take(SINKING_STEPS + 1);
            let is_mouth = |index: usize| {
                let reach = &rivers.reaches[index];
                surface(reach.water_level) == 0.0
                    || rivers.receiver(index).is_none() && is_free(reach)
            };
            let Some((count, end)) = path().enumerate().find(|&(_, index)| is_mouth(index)) else {
                continue;
            };
            if path().take(count).all(|index| is_free(&rivers.reaches[index])) {
                let sea = libm::fmin(rivers.reaches[end].water_level, 1e-12);
                for (step, index) in path().take(count + 1).enumerate() {
                    levels[index] =
                        libm::fmin(levels[index], sea + (count - step) as f64 * tick(0.0));
                }
            }
        }
        let rise = f64::from(2.0 * self.boundary.min_rise());
        let fill = f64::from(self.boundary.pyramid.model.max_fill);
        for _ in 0..SINKING_STEPS {
            let lowered = |&(index, ground): &(usize, f64)| {
                let below = rivers.receiver(index).map_or(0.0, |next| levels[next]);
                let filled = libm::fmax(libm::fmin(below + rise, ground + 0.5 * fill), ground);
                libm::fmin(levels[index], libm::fmax(filled, below + tick(below)))
            };
            let lowered: Vec<_> = perched.iter().map(lowered).collect();
            perched.iter().zip(lowered).for_each(|(&(index, _), level)| levels[index] = level);
        }
        self.rivers
            .reaches
            .iter_mut()
            .zip(levels)
            .for_each(|(reach, level)| reach.water_level = level);
    }

    /// Rasterises the line from each reach to its receiver.
    fn draw(&self, positions: &[[f32; 2]], canvas: &mut Canvas) {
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
        let first = INPUT_RADIUS as i32 - DRAWING_MARGIN;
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
                // The river's last node is an outlet on every level, but it may now meet another
                // first.
                (None, Some(mouth)) => {
                    let (outlets, offsets) = &*coast;
                    let mut line = line_to(offsets.each_ref().map(|plane| 2.0 * plane[mouth]));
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
            self.draw_line(canvas, origin, &line, [from, &to]);
        }
    }

    /// Draws the nodes of `line`, interpolating from one reach to the next.
    #[inline]
    fn draw_line(
        &self,
        canvas: &mut Canvas,
        origin: [i32; 2],
        line: &Line,
        [from, to]: [&Reach; 2],
    ) {
        let mut point = line.start;
        let mut level = from.water_level;
        let least_fall =
            libm::fmin(tick(to.water_level), (level - to.water_level) / f64::from(line.drawn));
        for step in 0..line.drawn {
            let exact = std::mem::replace(&mut point, line.point(step + 1));
            if step > 0 {
                let left = f64::from(line.drawn - step);
                let even = level - (level - to.water_level) / (left + 1.0);
                let ground = f64::from(self.input_at(origin, exact));
                level = libm::fmax(libm::fmin(even, ground), to.water_level + least_fall * left);
            }
            let at = exact.map(nearest);
            let place = [0, 1].map(|axis| origin[axis] - INPUT_RADIUS as i32 + at[axis]);
            let Some(node) = canvas.window.node(place) else { continue };
            let between =
                |from: f32, to: f32| from + (to - from) * (step as f32 / line.drawn as f32);
            canvas.put(Reach {
                node: node as u32,
                direction: heading(at, point.map(nearest)),
                is_inherited: true,
                offset: [exact[0] - at[0] as f32, exact[1] - at[1] as f32],
                water_level: level,
                drainage_area: between(from.drainage_area, to.drainage_area),
                distance_to_mouth: between(from.distance_to_mouth, to.distance_to_mouth),
                river_id: from.river_id,
            });
        }
    }
}

/// The reaches drawn so far, with at most one on each node.
pub(super) struct Canvas {
    pub window: Window,
    /// For each node, one more than the index of its reach, or 0.
    slots: Vec<u32>,
    reaches: Vec<Reach>,
}

impl Canvas {
    pub fn new(window: Window) -> Self {
        Self { window, slots: vec![0; window.count()], reaches: vec![] }
    }

    /// The reach on a node.
    pub fn get(&self, node: usize) -> Option<&Reach> {
        self.slots[node].checked_sub(1).map(|index| &self.reaches[index as usize])
    }

    /// Adds a reach. Where rivers touch, the lower one decides the flow direction, so that no path
    /// rises or forms a cycle.
    #[inline]
    pub fn put(&mut self, new: Reach) {
        let slot = &mut self.slots[new.node as usize];
        let Some(old) = slot.checked_sub(1).map(|index| &mut self.reaches[index as usize]) else {
            self.reaches.push(new);
            *slot = self.reaches.len() as u32;
            return;
        };
        let lower = if new.water_level < old.water_level { new } else { *old };
        let larger = if new.drainage_area > old.drainage_area { new } else { *old };
        let named = if drawn::is_drawn(&new) || drawn::is_drawn(old) { lower } else { larger };
        *old = Reach {
            drainage_area: larger.drainage_area,
            offset: named.offset,
            river_id: named.river_id,
            ..lower
        };
    }

    pub fn into_network(self) -> Network {
        let slots = self.slots.iter().filter(|&&slot| slot != 0);
        Network::new(self.window, slots.map(|&slot| self.reaches[slot as usize - 1]).collect())
    }
}
