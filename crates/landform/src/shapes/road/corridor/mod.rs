//! Building a short piece of a network's road, between two ends that are given and within a corridor.
//!
//! `terrain` searches for its line, and `serpentine` lengthens a line that is too short for its climb.

mod serpentine;
mod terrain;

use super::{RoadSpec, bends, profile};
use crate::shapes::course::{CourseSpec, Ground, GroundSample, Station};
use crate::shapes::curve::{distinct, length, through};
use crate::shapes::{Figure, Point, distance, minus, plus};
use landform_core::program::Sampler;
use terrain::Terrain;

/// For each attempt, the share of the greatest grade that is free, and the cost of each metre of road that a
/// steeper climb would need besides.
const ATTEMPTS: [[f64; 2]; 4] = [[0.85, 4.0], [0.7, 12.0], [0.55, 40.0], [0.4, 200.0]];
/// The least distance between the searched lines of two roads, in widths with their verges, and a lesser one for a piece that has no
/// other room.
const GAPS: [f64; 2] = [1.6, 0.7];
const SMOOTHING_PASSES: usize = 5;
/// The road is level for this many metres past the rim of a pad.
const PAST_RIM: f64 = 4.0;

/// An end of a piece.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub at: Point,
    pub level: f64,
    /// The unit vector in which the piece must leave, if any.
    pub heading: Option<Point>,
    /// The metres for which it is level, and with a `heading` straight.
    pub apron: f64,
}

impl End {
    /// The metres for which a piece of some length cannot climb from an end with this apron, or with a pad of this radius.
    pub fn level_for(apron: f64, pad: Option<f64>, length: f64) -> f64 {
        // The aprons of a very short piece leave it some room to climb.
        libm::fmax(libm::fmin(apron, length / 3.0), pad.map_or(0.0, |radius| radius + PAST_RIM))
    }

    /// Whether a place is so near to the end, or so straight ahead of it, that a search with this `cell` needs it.
    fn is_approached_at(&self, at: Point, cell: f64) -> bool {
        let [east, south] = minus(at, self.at);
        let away = distance(at, self.at);
        let Some([x, z]) = self.heading else { return away < self.apron + cell };
        let ahead = x * east + z * south;
        [(0.6, 1.0), (0.85, 3.0)]
            .iter()
            .any(|(cosine, cells)| ahead > cosine * away && away < self.apron + cells * cell)
    }

    /// Where the search starts.
    fn gate(&self) -> Point {
        self.heading.map_or(self.at, |heading| plus(self.at, heading, self.apron))
    }
}

/// Where a piece can run.
pub(crate) struct Corridor {
    pub ends: [End; 2],
    /// It stays within `reach` of this line, and keeps to the ground that is nearer to it than to the `others`.
    pub line: Vec<Point>,
    pub reach: f64,
    pub others: Vec<[Point; 2]>,
    /// The middle, the radius and the level of each pad near it.
    pub pads: Vec<(Point, f64, f64)>,
    /// The least height of the road.
    pub lowest: f64,
}

/// The distance to the nearest point of some segments, and that point.
fn nearest_on(at: Point, segments: impl Iterator<Item = [Point; 2]>) -> (f64, Point) {
    let foot = |[from, to]: [Point; 2]| {
        let ([x, z], way @ [east, south]) = (minus(at, from), minus(to, from));
        let foot = plus(
            from,
            way,
            ((x * east + z * south) / (east * east + south * south + 1e-9)).clamp(0.0, 1.0),
        );
        (distance(at, foot), foot)
    };
    segments.map(foot).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::MAX, at))
}

impl Corridor {
    /// Whether a road can pass a place, and be `gap` away from any that the other lines can get.
    fn owns(&self, at: Point, gap: f64) -> bool {
        let (own, foot) = nearest_on(at, self.line.windows(2).map(|pair| [pair[0], pair[1]]));
        let to_others = |at: Point| nearest_on(at, self.others.iter().copied()).0;
        own <= self.reach && {
            let other = to_others(at);
            // Where two lines are nearer than the gap, their roads keep to opposite sides.
            other >= own + gap || other >= libm::fmax(gap, own + 1.0 + 0.7 * to_others(foot))
        }
    }

    fn pad_at(&self, at: Point, margin: f64) -> Option<f64> {
        self.pads
            .iter()
            .find(|(middle, radius, _)| distance(at, *middle) < radius + margin)
            .map(|pad| pad.2)
    }
}

/// The stations along a line, and the depth of their deepest cut.
type Graded = (Vec<Station>, f64);

fn is_flooded(stations: &[Station]) -> bool {
    stations.iter().any(|own| own.water.is_some_and(|water| water >= own.level))
}

impl RoadSpec {
    /// A road of a network, whose earthworks have this `reach`.
    pub fn of_network(width: f64, grade: f64, reach: f64) -> Self {
        let cut = (reach - Self::VERGE - width) / 3.0;
        let seam = 2.0 * Self::VERGE + width;
        Self {
            width,
            grade,
            cut,
            bridge: 0.0,
            min_radius: 1.5 * width,
            traverse: 0.0,
            goes_ashore: false,
            seam,
        }
    }

    /// The figures of a road whose stations are in the world's metres.
    pub fn figures_at(&self, stations: &[Station]) -> Vec<Figure> {
        let anchor = stations[0].at.map(f64::floor);
        let relative: Vec<_> =
            stations.iter().map(|own| Station { at: minus(own.at, anchor), ..*own }).collect();
        self.figures(anchor, &relative)
    }

    /// The stations of a piece, unless it cannot be graded. `land` has the surface, the depths of all water and of
    /// still water, the nearness of water, and the field `road`. `ground` is as for a course.
    pub fn settle(
        &self,
        corridor: &Corridor,
        land: &Sampler,
        ground: &Sampler,
    ) -> Option<Vec<Station>> {
        let ground = Ground::in_the_world(ground.clone());
        GAPS.into_iter().find_map(|gap| {
            self.settle_on(corridor, &Terrain::new(self, corridor, land, gap), &ground)
        })
    }

    fn settle_on(
        &self,
        corridor: &Corridor,
        terrain: &Terrain,
        ground: &Ground,
    ) -> Option<Vec<Station>> {
        let [from, to] = corridor.ends;
        let is_short = distance(from.at, to.at) < 1.5 * (from.apron + to.apron);
        let direct = is_short.then(|| vec![from.at, to.at]);
        let search = |[share, cost]: [f64; 2]| {
            let places = terrain.search(corridor.ends, [share * self.grade, cost])?;
            Some(self.through_gates(corridor.ends, &places))
        };
        let graded = |line: Vec<Point>| self.graded(corridor, terrain, &line, ground);
        let searched = direct.into_iter().chain(ATTEMPTS.into_iter().filter_map(search));
        let found = self.best_of(searched.filter_map(graded));
        if found.as_ref().is_some_and(|(stations, _)| !is_flooded(stations)) {
            return found.map(|(stations, _)| stations);
        }
        // The search follows the ground, and so can miss a line that is long enough to climb, or to rise over a stream.
        let lines = [ATTEMPTS[0], ATTEMPTS[ATTEMPTS.len() - 1]].into_iter().filter_map(search);
        let climb = (to.level - from.level).abs();
        let swung =
            lines.flat_map(|line| serpentine::lines(self, &line, climb, |at| terrain.allows(at)));
        self.best_of(found.into_iter().chain(swung.filter_map(graded)))
            .map(|(stations, _)| stations)
    }

    /// The first of some graded lines that is dry and has shallow cuts, or else the one that comes nearest to that.
    fn best_of(&self, lines: impl Iterator<Item = Graded>) -> Option<Graded> {
        let faults = |(stations, cut): &Graded| (is_flooded(stations), *cut);
        let mut best = None;
        for line in lines {
            if faults(&line) <= (false, self.cut) {
                return Some(line);
            }
            if best.as_ref().is_none_or(|best| faults(&line) < faults(best)) {
                best = Some(line);
            }
        }
        best
    }

    /// A smooth line from one end to the other, near the `places` of a search.
    fn through_gates(&self, [from, to]: [End; 2], places: &[Point]) -> Vec<Point> {
        let inner = places.get(1..places.len() - 1).unwrap_or_default();
        let mut line = [&[from.gate()], inner, &[to.gate()]].concat();
        for _ in 0..SMOOTHING_PASSES {
            let before = line.clone();
            for (place, around) in line[1..].iter_mut().zip(before.windows(3)) {
                *place = plus(
                    *place,
                    plus(minus(around[0], around[1]), minus(around[2], around[1]), 1.0),
                    0.12,
                );
            }
        }
        [&[from.at], &line[..], &[to.at]].concat()
    }

    fn graded(
        &self,
        corridor: &Corridor,
        terrain: &Terrain,
        line: &[Point],
        ground: &Ground,
    ) -> Option<Graded> {
        let [from, to] = corridor.ends;
        let mut line: Vec<_> = distinct(line).into_iter().map(|index| line[index]).collect();
        *line.last_mut()? = to.at;
        (line.len() > 1).then_some(())?;
        let curve = through(&line, self.step());
        let total = length(&curve);
        let mut along = 0.0;
        let level_at = |index: usize| {
            along += distance(curve[index], curve[index.saturating_sub(1)]);
            let end = [(from, along), (to, total - along)]
                .into_iter()
                .find(|(end, along)| *along <= End::level_for(end.apron, None, total));
            corridor.pad_at(curve[index], PAST_RIM).or(end.map(|(end, _)| end.level))
        };
        let levels: Vec<_> = (0..curve.len()).map(level_at).collect();
        let leeway: Vec<_> = levels
            .iter()
            .map(|level| if level.is_some() { 0.0 } else { self.min_radius / 2.0 })
            .collect();
        let curve = bends::widened(&curve, &leeway, self.min_radius);
        let apart = self.width + Self::VERGE;
        let behind = (3.0 * apart / self.step()) as usize;
        let meets_itself = |index: usize| {
            levels[index].is_none()
                && curve.iter().enumerate().any(|(other, &at)| {
                    other.abs_diff(index) > behind && distance(at, curve[index]) < apart
                })
        };
        (!(0..curve.len()).step_by(2).any(meets_itself)).then_some(())?;
        let fixed = |(sample, level): (GroundSample, &Option<f64>)| match level {
            Some(level) if sample.water().is_none() => {
                GroundSample { surface: *level as f32, road: 1.0, ..sample }
            }
            _ => sample,
        };
        let samples: Vec<_> = ground.along(&curve).into_iter().zip(&levels).map(fixed).collect();
        let floors: Vec<_> =
            curve.iter().map(|&at| libm::fmax(terrain.floor(self, at), corridor.lowest)).collect();
        profile::grade_between(self, &curve, samples, [from.level, to.level], &floors)
    }
}
