//! The lakes that are drawn above `Erode`. Each keeps its level and its outline, and the land around
//! it may be cut down to that level, but only gradually below.

use super::boundary::{Boundary, Sink};
use super::drawn::{DrawnTile, Placer, Point, Pool, is_drawn};
use super::levels::{rounded_up, surface, tick};
use super::stored::{Network, Reach};
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::scalar::{max, min};

/// Land that stands a metre above a lake drains towards it from this many metres away.
const CATCHMENT: f32 = 18.0;
/// The greatest such distance, as a share of the features' size.
const MAX_CATCHMENT: f32 = 0.13;
/// The least slope of that land towards the lake.
const BOWL_SLOPE: f32 = 0.025;
/// The points of an outline from which distances are measured.
const OUTLINE_POINTS: usize = 48;

/// The lakes' `levels`, with 0 in place of those that were drawn.
pub(super) fn natural_lakes(drawn: Option<&DrawnTile>, levels: &[f32]) -> Vec<f32> {
    let lakes = drawn.map_or(&[][..], |drawn| &drawn.lakes);
    let is_drawn = |level: f32| level > 0.0 && lakes.iter().any(|lake| lake.level == level);
    levels.iter().map(|&level| if is_drawn(level) { 0.0 } else { level }).collect()
}

impl DrawnTile {
    /// Holds the drawn lakes at their levels. Returns the level of the lake on each node whose cell
    /// it touches, or `None` if none touches the window.
    pub fn lay_lakes(&self, boundary: &mut Boundary<'_>, ground: &[f32]) -> Option<Vec<f32>> {
        let Boundary { pyramid, level, window, .. } = *boundary;
        let placer = Placer { pyramid, level, window };
        let mut levels = None;
        for lake in &self.lakes {
            let (deepest, offset) = placer.place(lake.deepest);
            for node in placer.nodes(deepest) {
                boundary.sinks.push(Sink {
                    node,
                    level: lake.level,
                    offset: Some(offset),
                    inflow: 0.0,
                });
                boundary.bed[node] = min(boundary.bed[node], max(lake.level - lake.depth, 0.0));
            }
            let sealed = rounded_up(lake.level + boundary.min_rise());
            for (place, is_inside) in covered(&placer, lake) {
                for node in placer.nodes(place) {
                    let input = boundary.input[node];
                    // A coarse cell may hold a valley far below the lake, which the lake must not dam.
                    if input + lake.depth + pyramid.model.max_fill < lake.level {
                        boundary.lowest[node] = max(boundary.lowest[node], input);
                        continue;
                    }
                    levels.get_or_insert_with(|| window.filled(0.0))[node] = lake.level;
                    let is_rim = lake.has_outflow && !is_inside && place != deepest;
                    boundary.lowest[node] =
                        max(boundary.lowest[node], if is_rim { sealed } else { lake.level });
                    if is_inside {
                        boundary.bed[node] = min(boundary.bed[node], max(ground[node], 0.0));
                    }
                    boundary.ceiling[node] = min(boundary.ceiling[node], boundary.bed[node]);
                }
            }
        }
        boundary.lakes.clone_from(&levels);
        levels
    }

    /// The least height of the ground around the lakes, so that each gathers the streams of the higher
    /// land, and none stands on a pedestal. Distances
    /// are taken as `slack` metres shorter. `None` if no lake is near.
    pub fn around_lakes(&self, boundary: &Boundary<'_>, slack: f32) -> Option<Vec<f32>> {
        let Boundary { pyramid, level, window, cell, .. } = *boundary;
        let placer = Placer { pyramid, level, window };
        let widest = MAX_CATCHMENT * pyramid.model.size;
        let mut lowest = None;
        for lake in &self.lakes {
            let (middle, _) = placer.place(lake.deepest);
            let from_middle = |&at| {
                let (place, offset) = placer.place(at);
                [0, 1].map(|axis| (place[axis] - middle[axis]) as f32 + offset[axis])
            };
            let step = lake.outline.len().div_ceil(OUTLINE_POINTS).max(1);
            let shore: Vec<_> = lake.outline.iter().step_by(step).map(from_middle).collect();
            let radius = shore.iter().flatten().fold(0.0, |most, part| max(most, part.abs()));
            let reach = (radius
                + (pyramid.model.cut_distance(lake.level + BOWL_SLOPE * widest) + widest + slack)
                    / cell) as i64;
            let [columns, rows] = [0, 1].map(|axis| placer.lines_near(axis, middle[axis], reach));
            for (&(row, south), &(column, east)) in
                rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
            {
                let square =
                    |[x, z]: &[f32; 2]| (x - east) * (x - east) + (z - south) * (z - south);
                let distance = cell * shore.iter().map(square).fold(f32::MAX, min).sqrt();
                let node = row * window.side + column;
                let ceiling = boundary.ceiling[node];
                let catchment = min(CATCHMENT * max(ceiling - lake.level, 0.0), widest);
                let own = min(lake.level + BOWL_SLOPE * min(distance, catchment), ceiling)
                    - pyramid.model.max_cut(distance - catchment - slack);
                let lowest = &mut lowest.get_or_insert_with(|| window.filled(0.0))[node];
                *lowest = max(*lowest, own);
            }
        }
        lowest
    }
}

impl Placer<'_> {
    /// The window's columns or rows within `reach` cells of `place`, or of its nearest repeat, each with
    /// the cells from there.
    fn lines_near(&self, axis: usize, place: i64, reach: i64) -> Vec<(usize, f32)> {
        let period = self.pyramid.layout.axes[axis].period(self.level);
        let near = |line: usize| {
            let apart = line as i64 - place;
            let apart =
                period.map_or(apart, |period| (apart + period / 2).rem_euclid(period) - period / 2);
            (apart.abs() <= reach).then_some((line, apart as f32))
        };
        (0..self.window.side).filter_map(near).collect()
    }
}

/// The places of the nodes whose cells a lake touches, each with whether the node lies inside it.
fn covered(placer: &Placer<'_>, lake: &Pool) -> Vec<([i64; 2], bool)> {
    let (origin, _) = placer.place(lake.deepest);
    let local = |&at: &Point| {
        let (place, offset) = placer.place(at);
        [0, 1].map(|axis| (place[axis] - origin[axis]) as f32 + offset[axis])
    };
    let outline: Vec<_> = lake.outline.iter().map(local).collect();
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    let mut places = vec![(origin, false)];
    let placed = |at: [f32; 2]| [0, 1].map(|axis| origin[axis] + (at[axis] + 0.5).floor() as i64);
    for (from, to) in edges() {
        let steps = (2.0 * max((to[0] - from[0]).abs(), (to[1] - from[1]).abs())) as usize + 1;
        let along = |step: usize| {
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (step as f32 / steps as f32))
        };
        places.extend((0..steps).map(|step| (placed(along(step)), false)));
    }
    let repeats = placer.pyramid.layout.axes.iter().any(|axis| axis.period(placer.level).is_some());
    let clipped = |axis: usize, from: f32, to: f32| {
        let [first, last] = [from.ceil() as i64 + origin[axis], to.floor() as i64 + origin[axis]];
        if repeats { first..=last } else { first.max(0)..=last.min(placer.window.side as i64) }
    };
    let [north, south] =
        [min, max].map(|pick| outline.iter().fold(0.0, |far, at| pick(far, at[1])));
    let mut inside = Vec::new();
    for row in clipped(1, north, south) {
        let z = (row - origin[1]) as f32;
        let crosses = edges().filter(|(from, to)| (from[1] <= z) != (to[1] <= z));
        let mut crossings: Vec<_> = crosses
            .map(|(from, to)| from[0] + (to[0] - from[0]) * (z - from[1]) / (to[1] - from[1]))
            .collect();
        crossings.sort_by(f32::total_cmp);
        for &[west, east] in crossings.as_chunks().0 {
            inside.extend(clipped(0, west, east).map(|column| [column, row]));
        }
    }
    inside.sort_unstable();
    places.retain(|(place, _)| inside.binary_search(place).is_err());
    places.extend(inside.into_iter().map(|place| (place, true)));
    places
}

/// Gives the rivers that cross a drawn lake its level. One that would then have to climb ends there.
pub(super) fn level_with_lakes(rivers: &mut Network, lakes: &[f32]) {
    let lake = |reach: &Reach| lakes[reach.node as usize];
    let mut reaches = rivers.reaches.clone();
    for (index, reach) in reaches.iter_mut().enumerate() {
        let level = lake(reach);
        if level == 0.0 || surface(reach.water_level) == level || is_drawn(reach) {
            continue;
        }
        // The order of the old levels is kept, within the lake's last bit.
        let ratio = reach.water_level / f64::from(level);
        let ticks = if ratio < 1.0 { ratio } else { 2000.0 - 200.0 / ratio };
        reach.water_level = f64::from(level) + tick(level.into()) * ticks;
        let below = rivers.receiver(index).map(|next| &rivers.reaches[next]);
        if below.is_some_and(|below| lake(below) != level && surface(below.water_level) > level) {
            reach.direction = NO_RECEIVER;
        }
    }
    *rivers = Network::new(rivers.window, reaches);
}
