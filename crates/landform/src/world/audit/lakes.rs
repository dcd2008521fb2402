//! Finding lakes that are not level.

use super::survey::{Body, Survey};
use super::{FaultKind, Finding, TOLERANCE};

/// The lowest and the highest sample of each lake whose surface tilts.
///
/// Two neighbours can lie in different lakes with a thin dam between them. So they count as one
/// lake only if their levels nearly agree, or if the samples beyond them continue the same slope.
pub(super) fn tilts(survey: &Survey) -> Vec<Finding> {
    let level = |index: usize| survey.samples[index].level;
    let lake_beside = |index: usize, axis: usize, by: isize| {
        survey.neighbour(index, axis, by).filter(|&next| survey.samples[next].body == Body::Lake)
    };
    let joined = |index: usize, axis: usize, by: isize| {
        let next = lake_beside(index, axis, by)?;
        let rise = level(next) - level(index);
        let continues = |after: usize| (level(after) - level(next)) / rise > 0.5;
        (rise.abs() <= TOLERANCE || lake_beside(next, axis, by).is_some_and(continues))
            .then_some(next)
    };
    let mut is_new: Vec<_> = survey.samples.iter().map(|own| own.body == Body::Lake).collect();
    let mut findings = Vec::new();
    for first in 0..is_new.len() {
        if !std::mem::take(&mut is_new[first]) {
            continue;
        }
        let [mut lowest, mut highest] = [first; 2];
        let mut pending = vec![first];
        while let Some(index) = pending.pop() {
            lowest = if level(index) < level(lowest) { index } else { lowest };
            highest = if level(index) > level(highest) { index } else { highest };
            let around = [(0, -1), (0, 1), (1, -1), (1, 1)].into_iter();
            let around = around.filter_map(|(axis, by)| joined(index, axis, by));
            pending.extend(around.filter(|&next| std::mem::take(&mut is_new[next])));
        }
        let size = level(highest) - level(lowest);
        if size > TOLERANCE {
            let [at, other] = [lowest, highest].map(|index| survey.position(index));
            findings.push(Finding { kind: FaultKind::TiltedLake, at, other: Some(other), size });
        }
    }
    findings
}
