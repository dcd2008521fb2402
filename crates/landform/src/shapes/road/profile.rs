//! Grading a road: finding the heights nearest the ground that are nowhere too steep.
//!
//! Cones of the greatest grade, from every station, bound the ground from above and from below. The
//! mean of the two bounds has the shallowest cuts possible.

use super::{GRADE_MARGIN, MAX_CUT_FACTOR, RoadSpec};
use crate::shapes::course::{GroundSample, Obstacle, Plan, Station};
use crate::shapes::{Point, distance};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// Bumps and changes of grade are rounded over about twice the root of this many stations.
const SMOOTHING_PASSES: usize = 24;
/// The road stays level for this many widths past the rim of a level pad, since its heights blend
/// over that far.
const PAST_RIM: f64 = 3.0;
/// Heights that are fixed can miss each other by this many metres.
const HEIGHT_TOLERANCE: f64 = 0.02;
/// The road doubles back where two stations are this many times further apart along it than in a
/// straight line.
const DOUBLING_BACK: f64 = 2.0;
/// Maximum number of such links for each station, which bounds the work for a road that spirals.
const MAX_MEETINGS: usize = 16;

/// For each station, the others that limit it, and by how much their heights can differ.
struct Links(Vec<Vec<(usize, f64)>>);

/// Grades a curve, keeping any pad at either end level. Fails if that needs a cut deeper than the
/// road's `cut`.
pub(super) fn grade(spec: &RoadSpec, curve: &[Point], samples: &[GroundSample]) -> Plan {
    Ok(fit(spec, curve, samples, pads(spec, samples, PAST_RIM), spec.cut, &[])?.0)
}

/// As [`grade`], with deeper cuts if need be. A pad is not kept level if that would make the cuts
/// much deeper.
pub(super) fn grade_with_deep_cuts(
    spec: &RoadSpec,
    curve: &[Point],
    samples: &[GroundSample],
) -> Plan {
    let (free, depth) = fit(spec, curve, samples, [0; 2], MAX_CUT_FACTOR * spec.cut, &[])?;
    let deepest = libm::fmin(depth + spec.cut, MAX_CUT_FACTOR * spec.cut);
    let mut attempts = [PAST_RIM, 0.0]
        .map(|past_rim| pads(spec, samples, past_rim))
        .into_iter()
        .filter(|pads| *pads != [0; 2]);
    Ok(attempts
        .find_map(|pads| fit(spec, curve, samples, pads, deepest, &[]).ok())
        .map_or(free, |(stations, _)| stations))
}

/// Grades a curve between two given levels, with cuts of any depth. It also returns the deepest.
pub(super) fn grade_between(
    spec: &RoadSpec,
    curve: &[Point],
    mut samples: Vec<GroundSample>,
    ends: [f64; 2],
    floors: &[f64],
) -> Option<(Vec<Station>, f64)> {
    for (index, level) in [0, samples.len() - 1].into_iter().zip(ends) {
        let clearance = samples[index].water().map_or(0.0, |_| RoadSpec::CLEARANCE);
        samples[index].surface = (level - clearance) as f32;
    }
    fit(spec, curve, &samples, [0; 2], f64::MAX, floors).ok()
}

/// How many steps from each end lie on level ground, and within `past_rim` widths of it.
fn pads(spec: &RoadSpec, samples: &[GroundSample], past_rim: f64) -> [usize; 2] {
    let on_pad = |from_end: &mut dyn Iterator<Item = &GroundSample>, end: GroundSample| {
        let steps = from_end.skip(1).take_while(|sample| sample.surface == end.surface).count();
        if steps > 1 {
            (steps + (past_rim * spec.width / spec.step()) as usize).min(samples.len() - 1)
        } else {
            0
        }
    };
    [
        on_pad(&mut samples.iter(), samples[0]),
        on_pad(&mut samples.iter().rev(), samples[samples.len() - 1]),
    ]
}

/// Grades a curve that is level for `pads` stations from each end. Returns the stations and the
/// depth of their deepest cut, which must not exceed `deepest`. Where it can, it stays above any `floors`.
fn fit(
    spec: &RoadSpec,
    curve: &[Point],
    samples: &[GroundSample],
    pads: [usize; 2],
    deepest: f64,
    floors: &[f64],
) -> Result<(Vec<Station>, f64), (Obstacle, Point)> {
    let last = curve.len() - 1;
    let is_fixed = |index: usize| samples[index].road > 0.0 || index == 0 || index == last;
    let wanted: Vec<_> = samples
        .iter()
        .map(|sample| {
            f64::from(sample.surface) + sample.water().map_or(0.0, |_| RoadSpec::CLEARANCE)
        })
        .collect();
    let mut links = Links::new(spec, curve, samples);
    (0..pads[0]).chain(last - pads[1]..last).for_each(|index| links.join(index, index + 1, 0.0));
    let only = |keeps: &dyn Fn(usize) -> bool, other: f64| -> Vec<_> {
        (0..=last).map(|index| if keeps(index) { wanted[index] } else { other }).collect()
    };
    let upper = links.lower_envelope(only(&is_fixed, f64::MAX));
    let lower = links.upper_envelope(only(&is_fixed, f64::MIN));
    if let Some(index) =
        (0..=last).find(|&index| is_fixed(index) && lower[index] > upper[index] + HEIGHT_TOLERANCE)
    {
        let junction = (index..=last).find(|&other| {
            samples[other].road > 0.0 && lower[other] > upper[other] + HEIGHT_TOLERANCE
        });
        return Err(junction.map_or((Obstacle::Steepness, curve[index]), |index| {
            (Obstacle::Junction, curve[index])
        }));
    }
    let mut least = only(&|index| samples[index].water().is_some(), f64::MIN);
    least.iter_mut().zip(floors).for_each(|(least, &floor)| *least = libm::fmax(*least, floor));
    let bridges = links.upper_envelope(least);
    let held = |levels: Vec<f64>| -> Vec<_> {
        let hold = |index: usize| {
            let level = libm::fmax(levels[index], bridges[index]);
            libm::fmin(libm::fmax(level, lower[index]), upper[index])
        };
        (0..=last).map(hold).collect()
    };
    let eased = held(links.mean_envelope(links.smoothed(wanted.clone())));
    let levels = held(links.mean_envelope(links.smoothed(eased)));

    let depth = |index: usize| {
        if samples[index].water().is_some() { 0.0 } else { (levels[index] - wanted[index]).abs() }
    };
    let worst = (0..=last).max_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or(0);
    if depth(worst) > deepest {
        return Err((Obstacle::Steepness, curve[worst]));
    }
    let station = |index: usize| Station {
        at: curve[index],
        level: levels[index],
        water: samples[index].water(),
    };
    Ok(((0..=last).map(station).collect(), depth(worst)))
}

impl Links {
    fn new(spec: &RoadSpec, curve: &[Point], samples: &[GroundSample]) -> Self {
        let grade = GRADE_MARGIN * spec.grade;
        let near = spec.width + 2.0 * RoadSpec::VERGE;
        let mut links = Self(vec![vec![]; curve.len()]);
        let mut along = vec![0.0; curve.len()];
        let mut squares = BTreeMap::<[i64; 2], Vec<usize>>::new();
        for (index, &at) in curve.iter().enumerate() {
            if let Some(before) = index.checked_sub(1) {
                let run = distance(at, curve[before]);
                along[index] = along[before] + run;
                // The road is level where it leaves another road, since the two blend there.
                let is_leaving = (samples[index].road > 0.0) != (samples[before].road > 0.0);
                links.join(index, before, if is_leaving { 0.0 } else { grade * run });
            }
            let [column, row] = at.map(|part| (part / near).floor() as i64);
            let around =
                (0..9).filter_map(|side| squares.get(&[column + side % 3 - 1, row + side / 3 - 1]));
            let across = |other: usize| distance(at, curve[other]);
            let meets = |&other: &usize| {
                across(other) < near && along[index] - along[other] > DOUBLING_BACK * across(other)
            };
            let recent =
                around.flat_map(|others| others.iter().rev().take(2 * MAX_MEETINGS).copied());
            for other in recent.filter(meets).take(MAX_MEETINGS) {
                links.join(index, other, grade * across(other));
            }
            squares.entry([column, row]).or_default().push(index);
        }
        links
    }

    fn join(&mut self, a: usize, b: usize, max_difference: f64) {
        self.0[a].push((b, max_difference));
        self.0[b].push((a, max_difference));
    }

    /// The highest profile that is nowhere too steep and nowhere above `levels`.
    fn lower_envelope(&self, mut levels: Vec<f64>) -> Vec<f64> {
        let mut queue: BinaryHeap<_> = levels
            .iter()
            .enumerate()
            .map(|(index, &level)| Reverse((sort_key(level), index)))
            .collect();
        while let Some(Reverse((key, index))) = queue.pop() {
            if key != sort_key(levels[index]) {
                continue;
            }
            for &(other, max_difference) in &self.0[index] {
                if levels[index] + max_difference < levels[other] {
                    levels[other] = levels[index] + max_difference;
                    queue.push(Reverse((sort_key(levels[other]), other)));
                }
            }
        }
        levels
    }

    /// The lowest profile that is nowhere too steep and nowhere below `levels`.
    fn upper_envelope(&self, levels: Vec<f64>) -> Vec<f64> {
        let negated = |levels: Vec<f64>| levels.into_iter().map(|level| -level).collect();
        negated(self.lower_envelope(negated(levels)))
    }

    /// The mean of the two envelopes, which is nowhere too steep either.
    fn mean_envelope(&self, levels: Vec<f64>) -> Vec<f64> {
        self.lower_envelope(levels.clone())
            .into_iter()
            .zip(self.upper_envelope(levels))
            .map(|(low, high)| low.midpoint(high))
            .collect()
    }

    fn smoothed(&self, mut levels: Vec<f64>) -> Vec<f64> {
        for _ in 0..SMOOTHING_PASSES {
            let mean = |links: &Vec<(usize, f64)>| {
                links.iter().map(|&(other, _)| levels[other]).sum::<f64>() / links.len() as f64
            };
            levels =
                levels.iter().zip(&self.0).map(|(own, links)| own.midpoint(mean(links))).collect();
        }
        levels
    }
}

/// An integer that sorts in the same order as the float.
pub(super) fn sort_key(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
