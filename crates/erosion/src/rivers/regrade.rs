//! Prepares the drawn water for the pyramid, and cuts each drawn river down by the law of erosion.
//! At the level of the land that it was drawn on, it would run on a ridge between eroded valleys.

use super::Pyramid;
use super::drawn::{Course, DrawnTile, Point, Pool};
use super::input::DrawnInputs;
use super::levels::{rounded_up, tick};
use super::tuning::TUNING;
use landform_core::program::Sampler;
use landform_core::water::{Lake, Mouth, RUNOFF, River};

/// A course's points are at most this many finest cells apart.
const SPACING: f64 = 0.95;
/// A river erodes as if the square root of its drainage area were this multiple of its length. That is
/// well above a real river's, so that it lies below the streams around it, and gathers them.
const ROOT_PER_LENGTH: f64 = 2.5;
/// A river that ends on dry land is cut down there by this share of the usual, so that it does not end
/// below the land that it is to flow on over.
const END_CUT: f64 = 0.6;
/// A river within this many metres of a lake's level, at that lake, is at that level.
const SAME_LEVEL: f64 = 0.05;

/// The drawn water of a pyramid that has some.
pub(super) fn drawn_water(pyramid: &Pyramid) -> DrawnTile {
    let Some(DrawnInputs { water, jitter, ground }) = &pyramid.inputs.drawn else {
        return DrawnTile::default();
    };
    let mut waters = water.waters();
    let mut tile = DrawnTile::default();
    let is_source = |lake: &Lake, river: &River| is_at(lake, river.points[0].position);
    for lake in waters.lakes.iter().filter(|lake| f64::from(lake.level) > pyramid.inputs.datum) {
        let level = rounded_up((f64::from(lake.level) - pyramid.inputs.datum) as f32);
        let bed = sampled(ground.of(pyramid.layout.finest), &[lake.deepest])[0];
        tile.lakes.push(Pool {
            level,
            outline: jittered(jitter, &lake.outline),
            deepest: jittered(jitter, &[lake.deepest])[0],
            depth: level - bed,
            has_outflow: waters.rivers.iter().any(|river| is_source(lake, river)),
        });
    }
    // A tributary is cut down to the river that it joins.
    waters.rivers.sort_by_key(|river| river.mouth == Mouth::River);
    for river in &waters.rivers {
        let course = course(pyramid, river, &waters.lakes, &tile.rivers, jitter);
        tile.rivers.push(course);
    }
    tile
}

/// Whether a point of a river lies on a lake's surface.
fn is_at(lake: &Lake, [x, level, z]: [f64; 3]) -> bool {
    let [from, to] = lake.corners;
    let margin = 0.05 * (to[0] - from[0]);
    (level - f64::from(lake.level)).abs() < SAME_LEVEL
        && (from[0] - margin..=to[0] + margin).contains(&x)
        && (from[1] - margin..=to[1] + margin).contains(&z)
}

fn sampled(sampler: &Sampler, points: &[Point]) -> Vec<f32> {
    let mut values = vec![0.0; points.len()];
    sampler.fill_points(points, &mut [&mut values]).expect("each point has its place");
    values
}

/// Where points must lie in the pyramid, to be seen where they are.
fn jittered(jitter: &Sampler, points: &[Point]) -> Vec<Point> {
    let [mut east, mut south] = [(); 2].map(|()| vec![0.0; points.len()]);
    jitter.fill_points(points, &mut [&mut east, &mut south]).expect("each point has its place");
    let moved = |(index, [x, z]): (usize, &Point)| {
        [x + f64::from(east[index]), z + f64::from(south[index])]
    };
    points.iter().enumerate().map(moved).collect()
}

/// Points (x, level, z) at even steps of at most `step` metres along a line, and that step.
fn resampled(line: &[[f64; 3]], step: f64) -> (Vec<[f64; 3]>, f64) {
    let length = |pair: &[[f64; 3]]| libm::hypot(pair[1][0] - pair[0][0], pair[1][2] - pair[0][2]);
    let total: f64 = line.windows(2).map(length).sum();
    let count = libm::fmax((total / step).ceil(), 1.0);
    let step = total / count;
    let mut points = Vec::new();
    let mut start = 0.0;
    for pair in line.windows(2) {
        let own = length(pair);
        while (points.len() as f64) < count && points.len() as f64 * step < start + own {
            let share = (points.len() as f64 * step - start) / own;
            points.push(
                [0, 1, 2].map(|axis| pair[0][axis] + (pair[1][axis] - pair[0][axis]) * share),
            );
        }
        start += own;
    }
    points.push(line[line.len() - 1]);
    if points.len() == 1 {
        points.push(points[0]);
    }
    (points, step)
}

fn course(
    pyramid: &Pyramid,
    river: &River,
    lakes: &[Lake],
    others: &[Course],
    jitter: &Sampler,
) -> Course {
    let cell = pyramid.layout.cell(pyramid.layout.finest);
    let mut line: Vec<_> = river.points.iter().map(|point| point.position).collect();
    if let [.., before, last] = line[..]
        && matches!(river.mouth, Mouth::Sea | Mouth::Lake)
    {
        // The pyramid's shore may lie a cell from the true one.
        let scale =
            1.5 * cell / libm::fmax(libm::hypot(last[0] - before[0], last[2] - before[2]), 1e-9);
        line.push([
            last[0] + (last[0] - before[0]) * scale,
            last[1],
            last[2] + (last[2] - before[2]) * scale,
        ]);
    }
    // The jitter stretches the line a little.
    let (line, spacing) = resampled(&line, 0.75 * SPACING * cell);
    let places: Vec<_> = line.iter().map(|&[x, _, z]| [x, z]).collect();
    let points = jittered(jitter, &places);
    let datum = pyramid.inputs.datum;
    let lake_at = |point: &[f64; 3]| lakes.iter().find(|lake| is_at(lake, *point));
    let level = |point: &[f64; 3]| match lake_at(point) {
        Some(lake) => rounded_up((f64::from(lake.level) - datum) as f32).into(),
        None if river.mouth == Mouth::Sea && point[1] <= 0.0 => 0.0,
        None => libm::fmax(point[1] - datum, 0.0),
    };
    let drawn: Vec<f64> = line.iter().map(level).collect();

    let keep =
        pyramid.inputs.keep.as_ref().map(|keep| sampled(keep.of(pyramid.layout.finest), &places));
    let is_held = |index: usize| {
        let is_outside = |[from, to]: [Point; 2]| {
            (0..2).any(|axis| {
                !(from[axis] + 4.0 * cell..to[axis] - 4.0 * cell).contains(&places[index][axis])
            })
        };
        lake_at(&line[index]).is_some()
            || keep.as_ref().is_some_and(|keep| keep[index] > 0.0)
            || pyramid.settings.area.is_some_and(is_outside)
    };
    let mut distance = f32::MAX;
    let max_cut = |index: usize| {
        distance = if is_held(index) { 0.0 } else { distance + spacing as f32 };
        f64::from(pyramid.model.max_cut(distance))
    };
    let max_cuts: Vec<_> = (0..line.len()).map(max_cut).collect();
    let end = points[points.len() - 1];
    let joined = others.iter().flat_map(|other| other.points.iter().zip(&other.levels));
    let distance = |at: &Point| libm::hypot(at[0] - end[0], at[1] - end[1]);
    let joined = joined
        .min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))
        .filter(|_| river.mouth == Mouth::River);
    let mouth = match river.mouth {
        Mouth::Border => None,
        _ => Some(joined.map_or(drawn[drawn.len() - 1], |(_, &level)| level + tick(level))),
    };
    let point = river.points[0];
    Course {
        id: river.id | 1,
        levels: profile(pyramid, [&drawn, &max_cuts], spacing, mouth),
        points: points
            .into_iter()
            .chain(joined.map(|(&at, _)| at))
            .skip(usize::from(joined.is_some()))
            .collect(),
        spacing: spacing as f32,
        half_width: point.width / 2.0,
        depth: point.depth,
        drainage_area: point.discharge / RUNOFF as f32,
        is_tributary: joined.is_some(),
    }
}

/// Solves the law of erosion up a river from the level of its `mouth`, or from dry land. `drawn` are
/// the levels before erosion.
fn profile(
    pyramid: &Pyramid,
    [drawn, max_cuts]: [&[f64]; 2],
    spacing: f64,
    mouth: Option<f64>,
) -> Vec<f64> {
    let model = &pyramid.model;
    let last = drawn.len() - 1;
    let base = libm::fmin(pyramid.settings.lowest, drawn[last]);
    let root = |index: usize| (ROOT_PER_LENGTH * spacing * (index + 4) as f64) as f32;
    let cut = |index: usize| {
        let height = (drawn[index] - base) as f32;
        let lowland = height * model.lowland_cut() * (index as f32 / last as f32);
        f64::from(
            lowland
                + model.cut(
                    root(index),
                    (height - lowland) * model.valley_depth(),
                    TUNING.dissection,
                ),
        )
    };
    let mut levels = drawn.to_vec();
    levels[last] =
        mouth.unwrap_or_else(|| drawn[last] - libm::fmin(END_CUT * cut(last), max_cuts[last]));
    for index in (0..last).rev() {
        let below = levels[index + 1];
        let length = f64::from(model.length(root(index), [TUNING.length, TUNING.trunk_length]));
        let eroded = below + (drawn[index] - cut(index) - below) * spacing / (length + spacing);
        let falling = libm::fmin(below + f64::from(model.min_slope) * spacing, drawn[index]);
        let level = libm::fmax(libm::fmax(eroded, falling), drawn[index] - max_cuts[index]);
        // A lake may be thousands of points long, and all of them must round to its level.
        levels[index] = libm::fmax(level, below + tick(below) / 64.0);
    }
    levels
}
