//! Hollowing out lakes, and finding their shores.

use super::level::Level;
use super::plane::Plane;
use super::priority_flood::flood;
use super::routing::Drainage;
use super::{max, min, power, ramp, roll};

/// How far a lake's surface lies below its rim.
const FREEBOARD: f32 = 0.1;
/// Hollows of less area or depth than this silt up.
const SMALLEST: f32 = 12_000.0;
const SHALLOWEST: f32 = 1.5;
/// The basins that a whole island gets at most.
const MOST_BASINS: f32 = 14.0;

pub(super) struct Pool {
    pub level: f32,
    pub cells: Vec<usize>,
}

/// Lowers some gentle stretches of river, as glaciers do. The water then drowns their valleys,
/// which gives the lakes branching shores.
pub(super) fn hollow_out(level: &Level, heights: &mut Plane, share: f32, seed: u32) {
    let (drainage, cell_area) =
        (Drainage::new(level, heights, seed, true), level.spacing * level.spacing);
    let inland = Plane::distances(level.size(), |cell| level.outlet[cell]);
    let fall = |cell: usize| {
        let steps = (150.0 / level.spacing) as usize + 1;
        let below = std::iter::successors(Some(cell), |&cell| drainage.receiver(cell))
            .take(steps + 1)
            .last();
        (heights[cell] - heights[below.unwrap_or(cell)]) / (steps as f32 * level.spacing)
    };
    let suits = |&cell: &usize| {
        drainage.cells[cell] as f32 * cell_area > 2.5e5
            && inland[cell] * level.spacing > 500.0
            && heights[cell] > 8.0
    };
    let mut places: Vec<_> = level
        .land()
        .filter(suits)
        .map(|cell| (cell, fall(cell)))
        .filter(|(_, fall)| *fall < 0.16)
        .collect();
    let rank = |&(cell, fall): &(usize, f32)| roll(seed, cell) * (fall + 0.03);
    places.sort_by(|a, b| rank(a).total_cmp(&rank(b)));

    let wanted = share * MOST_BASINS * min(level.land().count() as f32 * cell_area / 3.5e7, 1.0);
    let mut basins: Vec<([f32; 2], f32, f32)> = Vec::new();
    let distance = |a: [f32; 2], b: [f32; 2]| {
        ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt() * level.spacing
    };
    for (cell, fall) in places {
        let size = power(drainage.cells[cell] as f32 * cell_area * 1e-6, 0.2)
            * (330.0 + 330.0 * roll(!seed, cell));
        let (middle, radius) =
            (heights.place(cell), min(size, inland[cell] * level.spacing - 150.0));
        if (basins.len() as f32) < wanted
            && basins.iter().all(|&(other, size, _)| distance(middle, other) > radius + size)
        {
            basins.push((middle, radius, radius * (0.07 + 1.3 * max(fall, 0.0))));
        }
    }
    let above_river = |cell: usize| {
        let mut way = std::iter::successors(Some(cell), |&cell| drainage.receiver(cell));
        let river = way.find(|&cell| drainage.cells[cell] as f32 * cell_area > 4e4);
        heights[cell] - river.map_or(0.0, |river| heights[river])
    };
    let (mut cuts, bays) = (Plane::filled(level.size(), 0.0), level.noise(seed.into(), 420.0));
    for (middle, radius, depth) in basins {
        for cell in level.land() {
            let out = distance(middle, heights.place(cell)) * (1.0 + 0.55 * bays[cell]);
            if out < 1.4 * radius {
                // Spurs are left standing, and the coast as it is.
                let floor = ramp(1.5 * depth, 0.0, above_river(cell));
                let coast = ramp(60.0, 400.0, inland[cell] * level.spacing);
                cuts[cell] += depth * ramp(1.4 * radius, 0.0, out) * (0.25 + 0.75 * floor) * coast;
            }
        }
    }
    let cuts = cuts.blurred(2);
    level.land().for_each(|cell| heights[cell] -= cuts[cell]);
}

/// The hollows that are large enough to hold a lake. All of their cells end up below its surface.
pub(super) fn find(level: &Level, heights: &mut Plane) -> Vec<Pool> {
    let mut spill = heights.clone();
    flood(level, &mut spill, |_| 0.0);
    let (mut seen, around, mut pools) = (level.outlet.clone(), heights.around(), Vec::new());
    for first in level.land() {
        if seen[first] || spill[first] <= heights[first] {
            continue;
        }
        let (mut cells, mut next) = (vec![first], 0);
        seen[first] = true;
        while let Some(&cell) = cells.get(next) {
            let beside = around.iter().map(|&by| cell.wrapping_add_signed(by));
            cells.extend(beside.filter(|&cell| {
                spill[cell] > heights[cell] && !std::mem::replace(&mut seen[cell], true)
            }));
            next += 1;
        }
        let rim = cells.iter().map(|&cell| spill[cell]).fold(f32::MAX, min);
        cells.retain(|&cell| heights[cell] < rim);
        let is_large =
            cells.len() >= 6 && cells.len() as f32 * level.spacing * level.spacing >= SMALLEST;
        if is_large
            && rim > SHALLOWEST
            && cells.iter().any(|&cell| rim - heights[cell] > SHALLOWEST)
        {
            cells.iter().for_each(|&cell| heights[cell] -= FREEBOARD);
            pools.push(Pool { level: rim - FREEBOARD, cells });
        }
    }
    pools
}
