//! Lengthening a line that is too short for its climb, by swinging it from side to side.

use super::RoadSpec;
use crate::shapes::curve::{distinct, length, through};
use crate::shapes::{Point, distance, minus, plus};
use std::f64::consts::PI;

/// The metres along the line for each swing to one side, in least radii of a bend. Long swings are tried first.
const SWINGS: [f64; 4] = [14.0, 9.0, 6.0, 4.5];
/// The amplitude grows in steps of a least radius over this, up to this many steps.
const STEPS_PER_RADIUS: f64 = 4.0;
const MAX_STEPS: usize = 28;
/// A line is made this many times as long as it is, or as its climb needs. Its ends are level, and its bends are widened.
const RESERVES: [f64; 3] = [1.1, 1.3, 1.7];

/// Forms of a line that are long enough to `climb` some metres, and stay where it `is_allowed`. The line's first and last
/// segments stay as they are.
pub(super) fn lines(
    spec: &RoadSpec,
    line: &[Point],
    climb: f64,
    is_allowed: impl Fn(Point) -> bool,
) -> Vec<Vec<Point>> {
    let inner = &line[1..line.len() - 1];
    let inner: Vec<_> = distinct(inner).into_iter().map(|index| inner[index]).collect();
    if inner.len() < 2 {
        return Vec::new();
    }
    let inner = through(&inner, spec.min_radius / 2.0);
    let least = libm::fmax(length(&inner), climb / spec.grade);
    let mut lines = Vec::new();
    for reserve in RESERVES {
        for swing in SWINGS {
            let count = (length(&inner) / (swing * spec.min_radius)).ceil();
            for side in [1.0, -1.0] {
                let amplitudes = (1..=MAX_STEPS)
                    .map(|steps| side * steps as f64 * spec.min_radius / STEPS_PER_RADIUS);
                let found = amplitudes
                    .map(|amplitude| swung(&inner, count, amplitude, spec.min_radius, &is_allowed))
                    .find(|own| length(own) >= reserve * least);
                lines.extend(found.map(|own| [&line[..1], &own, &line[line.len() - 1..]].concat()));
            }
        }
    }
    lines
}

/// A line with `count` swings, which are less wide where they would go too far. It keeps its ends and their headings.
fn swung(
    line: &[Point],
    count: f64,
    amplitude: f64,
    radius: f64,
    is_allowed: &impl Fn(Point) -> bool,
) -> Vec<Point> {
    /// A swing that does not fit shrinks by this factor, up to this many times.
    const SHRINKING: (f64, usize) = (0.8, 12);
    let last = line.len() - 1;
    let spacing = length(line) / last as f64;
    // The direction is taken over a long stretch, or the line's own bends would become loops.
    let reach = (4.0 * radius / spacing) as usize + 1;
    let moved = |index: usize, amplitude: f64| {
        let [before, after] = [line[index.saturating_sub(reach)], line[last.min(index + reach)]];
        let [east, south] = minus(after, before);
        let ease = libm::fmin(index.min(last - index) as f64 * spacing / (2.0 * radius), 1.0);
        let aside = amplitude * ease * libm::sin(PI * count * index as f64 / last as f64);
        plus(line[index], [-south, east], aside / libm::fmax(distance(before, after), 1e-9))
    };
    let indices: Vec<_> = (0..=last).collect();
    let swing_of = |index: usize| (count * index as f64 / last as f64) as usize;
    let fitted = |swing: &[usize]| {
        let amplitudes = std::iter::successors(Some(amplitude), |wider| Some(SHRINKING.0 * wider));
        let fits =
            |&amplitude: &f64| swing.iter().all(|&index| is_allowed(moved(index, amplitude)));
        let amplitude = amplitudes.take(SHRINKING.1).find(fits).unwrap_or(0.0);
        swing.iter().map(|&index| moved(index, amplitude)).collect::<Vec<_>>()
    };
    indices.chunk_by(|&a, &b| swing_of(a) == swing_of(b)).flat_map(fitted).collect()
}
