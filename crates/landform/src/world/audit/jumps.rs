//! Finding jumps in the ground, walls of water and steps in its surface.
//!
//! A steep slope and a jump look alike on a grid. So the most suspect pair of neighbours in each
//! block is split again and again: a slope's share of the difference shrinks, and a jump's stays.

use super::survey::{Probe, Sample, Survey};
use super::{FaultKind, Finding, TOLERANCE};
use crate::shapes::{Point, distance, minus, plus};
use landform_core::base::{Error, Result};

/// Two samples are compared when they are this many metres apart.
const GAP: f64 = 0.002;
/// The samples along each side of a block, which has one suspect of each kind.
const BLOCK: usize = 8;
/// The most parts that a suspect is split into at once.
const MAX_PARTS: f64 = 8.0;

/// Two positions that a discontinuity may lie between.
type Suspect = [Point; 2];

/// Each discontinuity that the survey leads to. `goes_on` cancels by returning `false`.
pub(super) fn find(
    probe: &Probe,
    survey: &Survey,
    goes_on: &dyn Fn() -> bool,
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for top in (0..survey.grid.size()[1]).step_by(BLOCK) {
        goes_on().then_some(()).ok_or(Error::Cancelled)?;
        for kind in [FaultKind::GroundJump, FaultKind::WaterWall, FaultKind::WaterStep] {
            let lefts = (0..survey.grid.size()[0]).step_by(BLOCK);
            let suspects = lefts.filter_map(|left| worst_in_block(survey, [left, top], kind));
            let suspects = zoom(probe, suspects.collect(), survey.grid.spacing(), GAP, kind)?;
            findings.extend(confirm(probe, &suspects, kind)?);
        }
    }
    Ok(findings)
}

/// Whether a jump in the ground is still there at a sixteenth of its width, unlike a cliff.
pub(super) fn is_sheer(probe: &Probe, [from, to]: Suspect) -> Result<bool> {
    let kind = FaultKind::GroundJump;
    let suspects = zoom(probe, vec![[from, to]], distance(from, to), GAP / 16.0, kind)?;
    let wide = confirm(probe, &[[from, to]], kind)?;
    let narrow = confirm(probe, &suspects, kind)?;
    Ok(wide.iter().zip(&narrow).any(|(wide, narrow)| narrow.size > wide.size / 2.0))
}

/// How likely a fault is between the middle two of four samples in a line, which are `spacing`
/// apart. `None` if there is none.
fn suspicion(line: [Sample; 4], spacing: f64, kind: FaultKind) -> Option<f32> {
    let size = line[1].against(line[2], kind)?;
    match kind {
        // A bank that rises behind a wall hides it, so every shore is suspect.
        FaultKind::WaterWall => Some(size),
        FaultKind::GroundJump => {
            let [before, own, after] = [0, 1, 2].map(|at| line[at + 1].height - line[at].height);
            let unexplained = (own - before.midpoint(after)).abs();
            let too_steep = size - TOLERANCE * (spacing / GAP) as f32;
            let score = libm::fmaxf(unexplained, too_steep + TOLERANCE);
            (score > TOLERANCE / 2.0).then_some(score)
        }
        _ => (size > TOLERANCE).then_some(size),
    }
}

fn most_suspect<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, suspect)| suspect)
}

fn worst_in_block(survey: &Survey, [left, top]: [usize; 2], kind: FaultKind) -> Option<Suspect> {
    let [width, height] = survey.grid.size();
    let indices = (top..height.min(top + BLOCK))
        .flat_map(|row| (left..width.min(left + BLOCK)).map(move |column| row * width + column));
    let score = |(index, axis): (usize, usize)| {
        let next = survey.neighbour(index, axis, 1)?;
        let before = survey.neighbour(index, axis, -1).unwrap_or(index);
        let after = survey.neighbour(next, axis, 1).unwrap_or(next);
        let line = [before, index, next, after].map(|index| survey.samples[index]);
        Some((suspicion(line, survey.grid.spacing(), kind)?, [index, next]))
    };
    let scored = indices.flat_map(|index| [(index, 0), (index, 1)]).filter_map(score);
    Some(most_suspect(scored)?.map(|index| survey.position(index)))
}

/// Narrows suspects from `length` down to `gap` metres, and drops those that turn out smooth.
fn zoom(
    probe: &Probe,
    mut suspects: Vec<Suspect>,
    mut length: f64,
    gap: f64,
    kind: FaultKind,
) -> Result<Vec<Suspect>> {
    while length > gap {
        let parts = libm::fmin((length / gap).ceil(), MAX_PARTS);
        length /= parts;
        // One more sample beyond each end shows the slope there.
        let line = |&[from, to]: &Suspect| {
            (-1..=parts as i32 + 1)
                .map(move |at| plus(from, minus(to, from), f64::from(at) / parts))
        };
        let points: Vec<_> = suspects.iter().flat_map(line).collect();
        let samples = probe.at(&points)?;
        let narrowed = |(points, samples): (&[Point], &[Sample])| {
            most_suspect(points.windows(4).zip(samples.windows(4)).filter_map(|(at, line)| {
                let score = suspicion([line[0], line[1], line[2], line[3]], length, kind)?;
                Some((score, [at[1], at[2]]))
            }))
        };
        let count = parts as usize + 3;
        suspects = points.chunks(count).zip(samples.chunks(count)).filter_map(narrowed).collect();
    }
    Ok(suspects)
}

/// The suspects whose two samples differ by more than the tolerance.
fn confirm(probe: &Probe, suspects: &[Suspect], kind: FaultKind) -> Result<Vec<Finding>> {
    let samples = probe.at(suspects.as_flattened())?;
    let finding = |(&[at, other], pair): (&Suspect, &[Sample])| {
        let size = pair[0].against(pair[1], kind).filter(|&size| size > TOLERANCE)?;
        Some(Finding { kind, at, other: Some(other), size })
    };
    Ok(suspects.iter().zip(samples.chunks(2)).filter_map(finding).collect())
}
