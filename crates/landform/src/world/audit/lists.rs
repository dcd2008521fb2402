//! Comparing the lists of rivers, lakes and crossings with the water that is sampled.

use super::survey::{Body, Probe, Sample, Survey};
use super::{FaultKind, Finding, TOLERANCE, World};
use crate::shapes::{Point, RoadCourse, distance, minus, plus};
use landform_core::base::{Grid, Progress, Result};
use landform_core::water::{Lake, LakeExt, Mouth, River, RiverPoint};
use std::collections::{BTreeMap, BTreeSet};

/// The offsets of the samples around a listed point, in units of its reach. The first is the point.
const AROUND: [Point; 9] = [
    [0.0, 0.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, 1.0],
    [0.0, -1.0],
    [0.35, 0.35],
    [-0.35, 0.35],
    [0.35, -0.35],
    [-0.35, -0.35],
];
/// Water that is shallower than this many metres need not be listed.
const MIN_LISTED_DEPTH: f32 = 0.25;
/// The cells along each side of a block, whose deepest inland water must be listed.
const BLOCK: usize = 8;

/// The comparison for one survey. It can be repeated on the same recipe with fewer steps.
pub(super) struct Check {
    grid: Grid,
    /// The position of the deepest sample of a lake or a river in each block of the survey.
    wet: Vec<Point>,
}

impl Check {
    pub fn new(survey: &Survey) -> Self {
        let width = survey.grid.size()[0];
        let mut deepest = BTreeMap::new();
        for (index, sample) in survey.samples.iter().enumerate() {
            if matches!(sample.body, Body::Lake | Body::River) {
                let block = [index / width, index % width].map(|cell| cell / BLOCK);
                let best = deepest.entry(block).or_insert(index);
                *best = if sample.depth() > survey.samples[*best].depth() { index } else { *best };
            }
        }
        let wet = deepest.into_values().map(|index| survey.position(index)).collect();
        Self { grid: survey.grid, wet }
    }

    pub fn run(&self, world: &World, progress: Progress<'_>) -> Result<Vec<Finding>> {
        let probe = Probe::new(world);
        let [from, to] = self.grid.corners();
        // A river's water can reach into the area though its centre line stays outside.
        let margin = self.block_width();
        let [west, east] = [(from, -margin), (to, margin)]
            .map(|(corner, by)| corner.map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH)));
        let waters = world.waters_within(west, east, progress)?;
        let mut findings = self.unlisted(&probe, &waters.rivers, &waters.lakes)?;
        for river in &waters.rivers {
            findings.extend(along_river(&probe, river)?);
        }
        for lake in waters.lakes.iter().filter(|lake| self.contains(lake.deepest)) {
            findings.extend(missing(lake.deepest, lake.level, &probe.at(&[lake.deepest])?));
        }
        for road in world.built_roads(from, to)? {
            findings.extend(self.along_road(&probe, &road)?);
        }
        findings.retain(|finding| self.contains(finding.at));
        Ok(findings)
    }

    fn block_width(&self) -> f64 {
        BLOCK as f64 * self.grid.spacing()
    }

    fn contains(&self, at: Point) -> bool {
        let [from, to] = self.grid.corners();
        (0..2).all(|axis| (from[axis]..=to[axis]).contains(&at[axis]))
    }

    /// Finds sampled water with no listed river near it, and no listed lake at its level.
    pub fn unlisted(
        &self,
        probe: &Probe,
        rivers: &[River],
        lakes: &[Lake],
    ) -> Result<Vec<Finding>> {
        let [from, to] = self.grid.corners();
        let block = |at: Point| {
            [0, 1]
                .map(|axis| {
                    (at[axis].clamp(from[axis], to[axis]) - from[axis]) / self.block_width()
                })
                .map(|part| part as i64)
        };
        let mut near_river = BTreeSet::new();
        for pair in rivers.iter().flat_map(|river| river.points.windows(2)) {
            let reach = libm::fmaxf(pair[0].width, pair[1].width).into();
            let [first, last] = crate::shapes::corners(pair.iter().map(place), reach).map(block);
            for row in first[1]..=last[1] {
                near_river.extend((first[0]..=last[0]).map(|column| [column, row]));
            }
        }
        // The middle of a wide river that runs along the border can lie beyond the lists' area.
        let widths = rivers.iter().flat_map(|river| &river.points).map(|point| point.width);
        let border = f64::from(widths.fold(0.0, libm::fmaxf));
        let is_listed = |at: Point, sample: Sample| {
            let is_own = |lake: &Lake| {
                (lake.level - sample.level).abs() <= TOLERANCE && lake.touches([at, at])
            };
            let is_at_border = !self.contains(plus(at, [border; 2], 1.0))
                || !self.contains(plus(at, [border; 2], -1.0));
            near_river.contains(&block(at))
                || lakes.iter().any(is_own)
                || sample.body == Body::River && is_at_border
        };
        let finding = |(&at, sample): (&Point, Sample)| {
            let size = sample.depth();
            (sample.body != Body::Sea && size > MIN_LISTED_DEPTH && !is_listed(at, sample))
                .then_some(Finding { kind: FaultKind::UnlistedWater, at, other: None, size })
        };
        Ok(self.wet.iter().zip(probe.at(&self.wet)?).filter_map(finding).collect())
    }

    /// Finds crossings with no water under them, and water above the road.
    fn along_road(&self, probe: &Probe, road: &RoadCourse) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for &[x, level, z] in road.crossings.iter().map(|crossing| &crossing.water) {
            findings.extend(missing([x, z], level as f32, &probe.at(&[[x, z]])?));
        }
        let inside = road.points.iter().filter(|&&[x, _, z]| self.contains([x, z]));
        let (places, levels): (Vec<_>, Vec<_>) = inside.map(|&[x, y, z]| ([x, z], y)).unzip();
        for ((&at, level), sample) in places.iter().zip(levels).zip(probe.at(&places)?) {
            let size = sample.level - level as f32;
            if sample.is_wet() && size > TOLERANCE {
                findings.push(Finding { kind: FaultKind::FloodedRoad, at, other: None, size });
            }
        }
        Ok(findings)
    }
}

fn place(point: &RiverPoint) -> Point {
    [point.position[0], point.position[2]]
}

fn around(at: Point, reach: f64) -> [Point; AROUND.len()] {
    AROUND.map(|offset| plus(at, offset, reach))
}

/// A finding, unless the water of some samples around a listed point spans the listed level.
fn missing(at: Point, level: f32, samples: &[Sample]) -> Option<Finding> {
    let levels = samples.iter().filter(|sample| sample.is_wet()).map(|sample| sample.level);
    let range = levels.clone().reduce(libm::fminf).zip(levels.reduce(libm::fmaxf));
    let size = match range {
        Some((lowest, highest)) => libm::fmaxf(lowest - level, level - highest),
        None => (samples[0].height - level).abs(),
    };
    (size > TOLERANCE).then_some(Finding { kind: FaultKind::MissingWater, at, other: None, size })
}

/// Finds where a listed river is not sampled, where its sampled surface rises, and a mouth that
/// leads nowhere. A bed that has tapered away is none of these.
pub(super) fn along_river(probe: &Probe, river: &River) -> Result<Vec<Finding>> {
    let points: Vec<_> = river.points.iter().filter(|point| point.depth > TOLERANCE).collect();
    let near = |point: &&RiverPoint| around(place(point), f64::from(point.width) / 2.0);
    let samples = probe.at(&points.iter().flat_map(near).collect::<Vec<_>>())?;
    let mut findings = Vec::new();
    let mut lowest: Option<(Point, Sample)> = None;
    for (point, samples) in points.iter().zip(samples.chunks(AROUND.len())) {
        let at = place(point);
        findings.extend(missing(at, point.position[1] as f32, samples));
        let kind = FaultKind::RisingRiver;
        match lowest.and_then(|(other, low)| Some((other, samples[0].against(low, kind)?))) {
            Some((other, size)) if size > TOLERANCE => {
                findings.push(Finding { kind, at, other: Some(other), size });
            }
            Some((_, size)) if size > 0.0 => {}
            _ if samples[0].is_wet() => lowest = Some((at, samples[0])),
            _ => {}
        }
    }
    findings.extend(dead_end(probe, river)?);
    Ok(findings)
}

/// A finding if the water that a river's mouth names is not at its last point, or just ahead.
fn dead_end(probe: &Probe, river: &River) -> Result<Option<Finding>> {
    let [.., before, last] = &river.points[..] else { return Ok(None) };
    let is_mouth: fn(&Sample) -> bool = match river.mouth {
        Mouth::Sea => |sample| sample.body == Body::Sea,
        Mouth::Lake => |sample| sample.body == Body::Lake,
        Mouth::River => |sample| sample.is_wet(),
        _ => return Ok(None),
    };
    let at = place(last);
    let reach = libm::fmax(last.width.into(), distance(at, place(before)));
    let ahead = plus(at, minus(at, place(before)), 1.0);
    let points = [around(at, f64::from(last.width) / 2.0), around(at, reach), around(ahead, reach)];
    let size = last.depth;
    let is_dead = size > TOLERANCE && !probe.at(points.as_flattened())?.iter().any(is_mouth);
    Ok(is_dead.then_some(Finding { kind: FaultKind::DeadEnd, at, other: None, size }))
}
