//! Widening the bends of a centre line to a least radius.
//!
//! Each station's turning angle is a constraint, which is projected out as in position-based
//! dynamics (Müller and others, 2007). A line that is nowhere too tight does not move.

use crate::shapes::{Point, distance, minus, plus};
use std::collections::BTreeSet;

/// The most passes over the stations that still turn too tightly.
const MAX_PASSES: usize = 3000;
/// A tight bend is eased to this fraction of the greatest curvature, so that the passes end.
const EASED: f64 = 0.97;
/// The most that one pass changes a turning angle, in radians.
const MAX_CORRECTION: f64 = 0.2;

/// The curve with no bend tighter than `radius`, except those that would take a station further
/// than its `leeway`.
pub(super) fn widened(curve: &[Point], leeway: &[f64], radius: f64) -> Vec<Point> {
    let mut moved = curve.to_vec();
    let inner = 1..curve.len() - 1;
    let mut pending: BTreeSet<_> = inner.clone().collect();
    for _ in 0..MAX_PASSES {
        for index in std::mem::take(&mut pending) {
            let three = [index - 1, index, index + 1];
            let is_free = three.map(|station| leeway[station] > 0.0);
            let Some(moves) = easing(three.map(|station| moved[station]), is_free, radius) else {
                continue;
            };
            for (station, by) in three.into_iter().zip(moves) {
                let offset = minus(plus(moved[station], by, 1.0), curve[station]);
                let length = distance(offset, [0.0; 2]);
                let share = if length > leeway[station] { leeway[station] / length } else { 1.0 };
                moved[station] = plus(curve[station], offset, share);
            }
            pending.extend((index.saturating_sub(2)..=index + 2).filter(|own| inner.contains(own)));
        }
    }
    // A bend that never settled can have crumpled, so it is put back as it was.
    for index in pending {
        let is_moved = |&station: &usize| moved[station] != curve[station];
        let first = (0..index).rev().take_while(is_moved).last().unwrap_or(index);
        let last = (index + 1..curve.len()).take_while(is_moved).last().unwrap_or(index);
        moved[first..=last].copy_from_slice(&curve[first..=last]);
    }
    moved
}

/// The least moves of three stations that ease the turn at the middle one. `None` if it is gentle
/// enough already, or if none of them is free to move.
fn easing(stations: [Point; 3], is_free: [bool; 3], radius: f64) -> Option<[Point; 3]> {
    let [before, after] = [0, 1].map(|at| minus(stations[at + 1], stations[at]));
    let lengths = [before, after].map(|run| distance(run, [0.0; 2]));
    let angle = libm::atan2(
        before[0] * after[1] - before[1] * after[0],
        before[0] * after[0] + before[1] * after[1],
    );
    let max_angle = lengths[0].midpoint(lengths[1]) / radius;
    (angle.abs() > max_angle && lengths[0] * lengths[1] > 0.0).then_some(())?;
    let excess = libm::fmin(angle.abs() - EASED * max_angle, MAX_CORRECTION).copysign(angle);
    // The gradient of the angle with respect to each station.
    let [first, last] = [(before, lengths[0]), (after, lengths[1])]
        .map(|([x, z], length)| [-z, x].map(|part| part / (length * length)));
    let gradients = [first, minus([0.0; 2], plus(first, last, 1.0)), last];
    let gradients = [0, 1, 2].map(|at| if is_free[at] { gradients[at] } else { [0.0; 2] });
    let norm: f64 = gradients.as_flattened().iter().map(|part| part * part).sum();
    (norm > 0.0).then(|| gradients.map(|gradient| gradient.map(|part| -part * excess / norm)))
}
