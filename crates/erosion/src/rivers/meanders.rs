//! Meanders. A river gets them once, on the first level whose lattice can draw them, and finer levels
//! refine that course like any other. So floors, banks and tributaries all follow it.
//!
//! Lengths are in cells of the finer level.

use super::boundary::Boundary;
use super::inherit::Parent;
use super::levels::surface;
use super::model::Model;
use super::phases::Phases;
use super::stored::Network;
use super::tuning::TUNING;
use super::vector::{length, unit};
use super::{Pyramid, SeedPurpose, drawn};
use landform_core::drainage::nearest;
use landform_core::meander::Form;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::zip;
use std::iter::successors;

/// The furthest that a meander moves a river.
pub(super) const MAX_SWING: i32 = 6;
/// How many more nodes of the parent level can shape a window's rivers, if they meander.
pub(super) const RADIUS: usize = MAX_SWING as usize / 2;
/// A river meanders on the first level on which it is this wide.
const MIN_WIDTH: f32 = 0.5;
/// The steps over which meanders die away.
const TAPER_STEPS: usize = 3;
/// A meandering river is lowered to the level that it had this many steps downstream. So it lies below
/// each tributary that a bend runs into.
const LOWERING_STEPS: f32 = 2.5;
/// Ramp of a river's freedom over its wavelength, as a share of the usual. Short bends would be too tight.
/// They are found where one river has captured another.
const LONG_ENOUGH: [f32; 2] = [0.5, 0.8];
/// The longest wavelength that sizes a bend, as that share.
const MAX_WAVELENGTH: f32 = 1.3;
/// Ramp of a bend's size and lag over their noise.
const ROLL: [f32; 2] = [-0.17, 0.17];
/// No river meanders within this many nodes of the parent of a lake, or of ground that is lower than it.
const CLEARANCE: usize = 3;
/// The points at which the course from one reach to the next is worked out.
const SAMPLES: usize = 24;
/// A tributary joins the nearest point of its river that is at most this many steps from its old mouth.
const JOINING_STEPS: usize = 2;

/// One point of a course, with its share of the way from one of the parent's reaches to the next.
pub(super) type Point = ([f32; 2], f32);

/// The meanders at one of the parent's reaches.
#[derive(Clone, Copy, Default)]
struct Bend {
    /// From 0, for a straight river, to 1.
    freedom: f32,
    phase: f32,
    /// By how much the phase falls to the receiver.
    advance: f32,
    form: Form,
    /// The unit vector down the valley.
    down: [f32; 2],
}

/// The meanders that one level gives to its parent's rivers.
pub(super) struct Meanders {
    bends: Vec<Bend>,
}

/// The least drainage area of a river that meanders on a level with this cell.
pub(super) fn min_area(cell: f32) -> f32 {
    Model::area_of(0.5 * MIN_WIDTH * cell)
}

/// How freely a river on this slope meanders, from 0 to 1.
pub(super) fn gentleness(model: &Model, slope: f32) -> f32 {
    ramp(TUNING.meander_slope, slope / model.floor_slope)
}

/// Whether any river can be wide enough to meander on `level`.
pub(super) fn are_possible(pyramid: &Pyramid, level: u8) -> bool {
    pyramid.model.floor_radius > 0.0
        && pyramid.largest_basin() > min_area(pyramid.layout.cell(level) as f32).into()
}

/// The four links around a reach of a main stem, which give its valley's direction and length.
struct Stretch {
    links: [usize; 4],
    /// In cells of the finer level.
    length: f32,
    down: [f32; 2],
}

impl Stretch {
    fn new(rivers: &Network, main_donors: &[usize], index: usize) -> Option<Self> {
        let before = main_donors[index];
        let next =
            rivers.receiver(index).filter(|&next| before != index && main_donors[next] == index)?;
        let links = [main_donors[before], before, index, next];
        let runs = links.map(|index| rivers.run(index));
        let chord = [0, 1].map(|axis| runs.iter().map(|run| run[axis]).sum::<f32>());
        let down = unit(chord);
        Some(Self { links, length: 2.0 * runs.map(length).iter().sum::<f32>(), down })
    }
}

/// Decides which of a level's inherited rivers the next level gives meanders, and how freely. That takes a
/// wide view, which the halo of this level's land has to spare. `lakes` has the level of each lake.
pub(super) fn plan(boundary: &mut Boundary<'_>, lakes: &[f32]) {
    let Boundary { pyramid, level, .. } = *boundary;
    let cell = 0.5 * boundary.cell;
    if pyramid.model.floor_radius == 0.0 {
        return;
    }
    let main_donors = boundary.rivers.main_donors();
    let phases = Phases::new(pyramid, &boundary.rivers, cell);
    phases.even_out(&mut boundary.rivers, &main_donors);
    let rivers = &boundary.rivers;
    let least = min_area(cell);
    let is_ready = |&index: &usize| {
        let reach = &rivers.reaches[index];
        reach.drainage_area >= least && reach.history.meander_level == 0 && !drawn::is_drawn(reach)
    };
    let ready: Vec<_> = (0..rivers.reaches.len()).filter(is_ready).collect();
    if ready.is_empty() {
        return;
    }
    let limits = highest_levels(boundary, lakes);
    let mut freedoms = vec![0.0; rivers.reaches.len()];
    let mut links = Vec::new();
    for &index in &ready {
        let reach = &rivers.reaches[index];
        let node = reach.node as usize;
        let has_room = surface(reach.water_level) < limits[node];
        let Some(stretch) = Stretch::new(rivers, &main_donors, index).filter(|_| has_room) else {
            continue;
        };
        let [first, before, _, next] = stretch.links;
        let last = rivers.receiver(next).unwrap_or(next);
        let fall = rivers.reaches[first].water_level - rivers.reaches[last].water_level;
        let width = 2.0 * Model::half_width(reach.drainage_area);
        let turns: f32 = stretch.links.map(|index| phases.advance(rivers, index)).iter().sum();
        let room = ramp(TUNING.meander_room, boundary.floors.inside[node] / width);
        let metres = stretch.length * cell;
        freedoms[index] = gentleness(&pyramid.model, fall as f32 / metres)
            * max(room, TUNING.incised * pyramid.model.depth)
            * ramp(LONG_ENOUGH, metres / (max(turns, 0.01) * TUNING.wavelength * width));
        links.push([before, index, next]);
    }
    for _ in 0..TAPER_STEPS {
        let tapered = |link: &[usize; 3]| {
            let [before, own, next] = link.map(|index| freedoms[index]);
            min(own, min(before, next) + 1.0 / TAPER_STEPS as f32)
        };
        let tapered: Vec<_> = links.iter().map(tapered).collect();
        links.iter().zip(tapered).for_each(|(link, own)| freedoms[link[1]] = own);
    }
    for index in ready {
        let history = &mut boundary.rivers.reaches[index].history;
        (history.meander_level, history.freedom) = (level + 1, freedoms[index]);
    }
}

impl Meanders {
    /// The meanders that the parent level has planned. `None` if there are none.
    pub fn new(parent: &Parent<'_>) -> Option<Self> {
        let Parent { boundary, rivers, main_donors, phases, .. } = parent;
        let Boundary { pyramid, level, cell, .. } = **boundary;
        let stretch = |index: usize| {
            let history = rivers.reaches[index].history;
            (history.meander_level == level && history.freedom > 0.0)
                .then(|| Stretch::new(rivers, main_donors, index))?
        };
        let stretches: Vec<_> = (0..rivers.reaches.len()).filter_map(stretch).collect();
        if stretches.is_empty() {
            return None;
        }
        let shifts = pyramid.sized_noise(8.0 * cell, level - 1, rivers.window, SeedPurpose::Phases);
        let [sizes, lags] = [SeedPurpose::Swings, SeedPurpose::Lags]
            .map(|purpose| pyramid.noise(level - 1, rivers.window, purpose, 3));
        let shift = |index: usize| TUNING.phase_noise * shifts[rivers.reaches[index].node as usize];
        let advance = |index: usize| {
            phases.advance(rivers, index) + shift(index)
                - shift(rivers.receiver(index).unwrap_or(index))
        };
        let mut bends = vec![Bend::default(); rivers.reaches.len()];
        for &Stretch { links, length, down } in &stretches {
            for index in links {
                bends[index].phase = rivers.reaches[index].history.phase + shift(index);
                bends[index].advance = advance(index);
            }
            let reach = &rivers.reaches[links[2]];
            let usual = TUNING.wavelength * 2.0 * Model::half_width(reach.drainage_area) / cell;
            let turns = max(links.map(advance).iter().sum(), length / (MAX_WAVELENGTH * usual));
            let rolls = [&sizes, &lags].map(|noise| ramp(ROLL, noise[reach.node as usize]));
            let freedom = reach.history.freedom;
            let form = Form::new(freedom, length / turns, rolls);
            // The lag and the second harmonic carry a bend a little further than its amplitude.
            let excess = max(1.15 * form.amplitude() / MAX_SWING as f32, 1.0);
            let form = Form::default().towards(&form, 1.0 / excess);
            bends[links[2]] = Bend { freedom, form, down, ..bends[links[2]] };
        }
        // A form that changed abruptly would make a kink.
        let smoothed = |&Stretch { links: [_, before, index, next], .. }: &Stretch| {
            (
                index,
                bends[index].form.towards(&bends[before].form.towards(&bends[next].form, 0.5), 0.6),
            )
        };
        for (index, form) in stretches.iter().map(smoothed).collect::<Vec<_>>() {
            bends[index].form = form;
        }
        Some(Self { bends })
    }

    /// How freely the river meanders at a reach, from 0 to 1.
    pub fn freedom(&self, index: usize) -> f32 {
        self.bends[index].freedom
    }

    /// The meandering reaches, each with the level that it is lowered to. That is above its receiver's.
    pub fn lowered(&self, rivers: &Network) -> Vec<(usize, f64)> {
        let path = |start: usize| successors(Some(start), |&index| rivers.receiver(index));
        let lowered = |index: usize| {
            // Freedom tapers off as planned, unless this level has ended the meanders sooner.
            let free =
                path(index).take(TAPER_STEPS).take_while(|&own| self.freedom(own) > 0.0).count();
            let steps = LOWERING_STEPS * min(self.freedom(index), free as f32 / TAPER_STEPS as f32);
            let mut levels =
                path(index).skip(steps as usize).map(|index| rivers.reaches[index].water_level);
            let [from, to] = [levels.next()?, levels.next()?];
            Some((index, from + (to - from) * f64::from(steps.fract())))
        };
        (0..self.bends.len())
            .filter(|&index| self.freedom(index) > 0.0)
            .filter_map(lowered)
            .collect()
    }

    /// The point `share` of the way along the course from the reach `index` to `next`, which has its
    /// axis between `ends`.
    fn point(&self, [index, next]: [usize; 2], ends: [[f32; 2]; 2], share: f32) -> [f32; 2] {
        let [from, to] = [&self.bends[index], &self.bends[next]];
        let mix = |from: f32, to: f32| from * (1.0 - share) + to * share;
        // Each end is worked out from its own reach alone, so that adjoining courses meet exactly.
        let [along, across] = match share < 1.0 {
            true => {
                from.form.towards(&to.form, share).displacement(from.phase - share * from.advance)
            }
            false => to.form.displacement(to.phase),
        };
        let down = match [from.freedom > 0.0, to.freedom > 0.0] {
            [true, true] => [0, 1].map(|axis| mix(from.down[axis], to.down[axis])),
            [true, false] => from.down,
            [false, _] => to.down,
        };
        let right = [-down[1], down[0]];
        [0, 1].map(|axis| {
            mix(ends[0][axis], ends[1][axis]) + along * down[axis] + across * right[axis]
        })
    }

    /// The course from a reach to its receiver, with one point for each node that it passes, relative to
    /// the reach's own node, and the reach that it ends at. `None` if it is the straight line between their `positions`.
    pub fn course(
        &self,
        parent: &Parent<'_>,
        positions: &[[f32; 2]],
        index: usize,
    ) -> Option<(Vec<Point>, usize)> {
        let rivers = &parent.rivers;
        let next = rivers.receiver(index)?;
        if self.freedom(index) + self.freedom(next) == 0.0 {
            return None;
        }
        let origin = parent.origin(rivers.reaches[index].node);
        let sample = |link: [usize; 2], step: usize| {
            let ends = link.map(|own| {
                let node = parent.origin(rivers.reaches[own].node);
                [0, 1].map(|axis| (node[axis] - origin[axis]) as f32 + positions[own][axis])
            });
            self.point(link, ends, step as f32 / SAMPLES as f32)
        };
        let share = |step: usize| step as f32 / SAMPLES as f32;
        if parent.main_donors[next] == index {
            let all = (0..=SAMPLES).map(|step| (sample([index, next], step), share(step)));
            return Some((on_nodes(all), next));
        }
        let start = positions[index];
        let upstream = successors(Some(next), |&own| Some(parent.main_donors[own]));
        let downstream = successors(rivers.receiver(next), |&own| rivers.receiver(own));
        let near = upstream.take(JOINING_STEPS + 1).chain(downstream.take(JOINING_STEPS - 1));
        let distance = |at: &[f32; 2]| length([at[0] - start[0], at[1] - start[1]]);
        let level = |index: usize| rivers.reaches[index].water_level;
        let (end, joined) = near
            .filter(|&own| own == next || self.freedom(own) > 0.0 && level(own) < level(index))
            .filter_map(|own| Some((sample([own, rivers.receiver(own)?], 0), own)))
            .min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)))?;
        let along = |step| [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * share(step));
        Some((
            on_nodes((0..SAMPLES).map(|step| (along(step), share(step))).chain([(end, 1.0)])),
            joined,
        ))
    }
}

/// The course from a reach to its receiver, if a coarser level has given it meanders. It is a Catmull-Rom
/// spline through the `positions`, so that the bends stay round.
pub(super) fn refined(
    parent: &Parent<'_>,
    positions: &[[f32; 2]],
    index: usize,
) -> Option<Vec<Point>> {
    const STEPS: usize = 8;
    let Parent { rivers, main_donors, .. } = parent;
    let history = rivers.reaches[index].history;
    if history.freedom == 0.0 || history.meander_level == parent.boundary.level {
        return None;
    }
    let next = rivers.receiver(index).filter(|&next| main_donors[next] == index)?;
    let origin = parent.origin(rivers.reaches[index].node);
    let [before, from, to, after] =
        [main_donors[index], index, next, rivers.receiver(next).unwrap_or(next)].map(|own| {
            let node = parent.origin(rivers.reaches[own].node);
            [0, 1].map(|axis| (node[axis] - origin[axis]) as f32 + positions[own][axis])
        });
    let chord = [to[0] - from[0], to[1] - from[1]];
    // Each tangent is as long as the chord, so that a short link makes no loop.
    let tangents = [[before, to], [from, after]].map(|[from, to]| {
        let way = [to[0] - from[0], to[1] - from[1]];
        way.map(|part| part * length(chord) / (length(way) + f32::MIN_POSITIVE))
    });
    let point = |step: usize| {
        let share = step as f32 / STEPS as f32;
        let rest = 1.0 - share;
        let bow = |axis: usize| {
            (tangents[0][axis] - chord[axis]) * rest - (tangents[1][axis] - chord[axis]) * share
        };
        ([0, 1].map(|axis| from[axis] * rest + to[axis] * share + share * rest * bow(axis)), share)
    };
    Some(on_nodes((0..=STEPS).map(point)))
}

/// For each node, the level that a river must stay under to meander there. It is 0 near the sea, a lake, kept ground
/// and the area's border.
fn highest_levels(boundary: &Boundary<'_>, lakes: &[f32]) -> Vec<f32> {
    let Boundary { pyramid, level, window, cell, .. } = *boundary;
    let inside =
        pyramid.inside(level, window).map(|inside| zip([&inside], |[inside]| 3.0 * cell - inside));
    let fill = 2.0 * pyramid.model.max_fill;
    let mut depths =
        zip([&boundary.input], |[input]| if input > 0.0 { -input - fill } else { 0.0 });
    for barred in [Some(lakes), boundary.keep.as_deref(), inside.as_deref()].into_iter().flatten() {
        depths = zip([&depths, barred], |[depth, bar]| if bar > 0.0 { 0.0 } else { depth });
    }
    zip([&window.dilated(depths, CLEARANCE)], |[depth]| -depth)
}

/// Keeps one of the `points` for each node, as a chain of neighbours. It keeps the first and the last
/// point, and skips a node whose corner is only grazed.
fn on_nodes(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let node = |point: &Point| point.0.map(nearest);
    let off_centre = |point: &Point| length(point.0.map(|at| at - nearest(at) as f32));
    let mut chain: Vec<Point> = Vec::new();
    for point in points {
        let count = chain.len();
        if chain.last().is_some_and(|last| node(last) == node(&point)) {
            if count > 1 && (point.1 == 1.0 || off_centre(&point) < off_centre(&chain[count - 1])) {
                chain[count - 1] = point;
            }
            continue;
        }
        let is_neighbour =
            |other: &Point| (0..2).all(|axis| (node(other)[axis] - node(&point)[axis]).abs() <= 1);
        if count > 1 && is_neighbour(&chain[count - 2]) && node(&chain[count - 2]) != node(&point) {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}
