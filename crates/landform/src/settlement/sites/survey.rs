//! Ranking the places of a square on coarse land. The weights are tuned by eye.

use super::{Candidate, Landmark, Place, REFINEMENT, Search, SiteSpec};
use crate::settlement::{Area, Patch, roll};
use crate::shapes::{Point, corners, distance, overlap, sample};
use std::f64::consts::SQRT_2;

/// The samples to each side of a place that its score depends on.
const CONTEXT: usize = 4;
/// The gradient at which ground is half as good as level ground.
const HALF_SLOPE: f64 = 0.06;
/// Coarse land is gentler than exact land, so it must be within this share of a kind's greatest slope.
const SLOPE_MARGIN: f64 = 0.7;
/// The discharge of a river that is half as attractive as the greatest, in m³/s.
const HALF_DISCHARGE: f64 = 0.3;
/// The least height of a site over the sea.
pub(super) const ABOVE_SEA: f32 = 0.6;
/// The weight of chance in a score, which keeps the sites of a plain off a lattice.
const WHIM: f64 = 0.1;
/// A site of a later kind keeps this share of the smaller spacing from one of an earlier kind.
const ELBOW_ROOM: f64 = 0.3;
/// The steps around a place on which a pass is told from a slope, in order.
const RING: [[isize; 2]; 12] = [
    [2, 0],
    [2, 1],
    [1, 2],
    [0, 2],
    [-1, 2],
    [-2, 1],
    [-2, 0],
    [-2, -1],
    [-1, -2],
    [0, -2],
    [1, -2],
    [2, -1],
];

/// The degrees clockwise from north of the way down a gradient.
fn heading([east, south]: Point) -> f32 {
    libm::atan2(-east, south).to_degrees().rem_euclid(360.0) as f32
}

struct Survey {
    patch: Patch,
    heights: Vec<f32>,
    suitability: Vec<f32>,
    discharges: Vec<f32>,
    /// The metres to the nearest river, lake and sea.
    waters: [Vec<f32>; 3],
}

/// The metres from each node to the nearest one that `is_source`, by the chamfer method.
fn distances(patch: &Patch, is_source: impl Fn(usize) -> bool) -> Vec<f32> {
    let mut plane: Vec<_> =
        patch.inner(0).map(|node| if is_source(node) { 0.0 } else { 1e9 }).collect();
    let [straight, diagonal] = [patch.step, SQRT_2 * patch.step].map(|length| length as f32);
    let inner: Vec<_> = patch.inner(1).collect();
    for (node, way) in
        inner.iter().map(|&node| (node, -1)).chain(inner.iter().rev().map(|&node| (node, 1)))
    {
        for ([east, south], length) in
            [([1, 0], straight), ([0, 1], straight), ([1, 1], diagonal), ([-1, 1], diagonal)]
        {
            plane[node] = libm::fminf(
                plane[node],
                plane[patch.beside(node, [way * east, way * south])] + length,
            );
        }
    }
    plane
}

impl Survey {
    fn new(search: &Search, level: usize, patch: Patch) -> Self {
        let [heights, suitability, sea, lake, bank, discharges] =
            patch.sample(&search.lands.surveys[level]);
        let is_river = |node: usize| bank[node] > 0.3 && sea[node] + lake[node] == 0.0;
        let waters = [
            distances(&patch, is_river),
            distances(&patch, |node| lake[node] > 0.0),
            distances(&patch, |node| sea[node] > 0.0),
        ];
        Self { patch, heights, suitability, discharges, waters }
    }

    fn is_dry(&self, node: usize) -> bool {
        self.waters[1][node] > 0.0 && self.waters[2][node] > 0.0
    }

    /// The steps to the nearest river, lake and sea.
    fn steps_to_water(&self, node: usize) -> [f64; 3] {
        self.waters.each_ref().map(|plane| f64::from(plane[node]) / self.patch.step)
    }

    /// From 0 to 1: how large the largest river beside a node is.
    fn river(&self, node: usize) -> f64 {
        let most = self
            .patch
            .disc(node, 2.0)
            .map(|node| f64::from(self.discharges[node]))
            .fold(0.0, libm::fmax)
            .sqrt();
        most / (most + HALF_DISCHARGE.sqrt())
    }

    /// How good a node is for a kind, from 0 to 1. `None` if it is no such place at all.
    fn score(&self, spec: &SiteSpec, node: usize) -> Option<f64> {
        let Self { patch, heights, .. } = self;
        let slope = patch.slope(heights, node);
        (self.is_dry(node) && slope <= SLOPE_MARGIN * spec.max_slope).then_some(())?;
        let level = 1.0 / (1.0 + (slope / HALF_SLOPE) * (slope / HALF_SLOPE));
        let around = || patch.disc(node, CONTEXT as f64);
        let [lowest, highest] = [libm::fminf, libm::fmaxf]
            .map(|pick| around().map(|node| heights[node]).fold(heights[node], pick));
        let steepness = |rise: f32| f64::from(rise) / (f64::from(rise) + 0.3 * patch.step);
        let steps @ [to_river, _, to_sea] = self.steps_to_water(node);
        // A pad needs land around it, and seldom has room on a river's own node.
        let dry = patch.disc(node, 1.5).filter(|&node| self.is_dry(node)).count();
        let room = if to_river == 0.0 { 0.7 } else { 1.0 } * f64::from(dry > 5);
        Some(match spec.landmark {
            None => {
                let water = 1.0 / (1.0 + steps.into_iter().fold(f64::MAX, libm::fmin) / 3.0);
                let low = f64::from((highest - heights[node] + 1.0) / (highest - lowest + 2.0));
                room * (0.45 * level + 0.2 * water + 0.2 * self.river(node) + 0.15 * low)
            }
            Some(Landmark::Peak) => {
                (heights[node] == highest).then(|| steepness(highest - lowest))?
            }
            Some(Landmark::Pass) => {
                let rises = RING.map(|by| heights[patch.beside(node, by)] - heights[node]);
                let turns = (0..RING.len())
                    .filter(|&at| (rises[at] > 0.0) != (rises[(at + 1) % RING.len()] > 0.0))
                    .count();
                // It lies between two heights, and the ground falls away to both other sides.
                let both = |sign: f32| {
                    (0..6)
                        .map(|at| libm::fminf(sign * rises[at], sign * rises[at + 6]))
                        .fold(0.0, libm::fmaxf)
                };
                (turns == 4 && to_river > 1.5)
                    .then(|| steepness(4.0 * libm::fminf(both(1.0), both(-1.0))))?
            }
            Some(Landmark::Mouth) => (to_sea < 2.5 && to_river < 1.5)
                .then(|| room * (0.8 * self.river(node) + 0.2 * level))?,
            Some(Landmark::Harbour) => {
                let land = around().filter(|&node| self.waters[2][node] > 0.0).count() as f64
                    / around().count() as f64;
                let sheltered = libm::fmax(1.0 - 3.0 * (land - 0.75).abs(), 0.0);
                (to_sea < 1.5).then_some(room * (0.7 * sheltered + 0.3 * level))?
            }
        })
        .filter(|&score| score > 0.0)
    }

    fn heading(&self, node: usize) -> f32 {
        let nearest = self.waters.iter().min_by(|a, b| a[node].total_cmp(&b[node]));
        let water =
            nearest.filter(|plane| (1e-3..3.0 * self.patch.step as f32).contains(&plane[node]));
        heading(self.patch.gradient(water.unwrap_or(&self.heights), node))
    }
}

impl Search {
    /// A site that the recipe states.
    pub(super) fn stated(&self, id: u64, at: Point) -> Place {
        let step = libm::fmax(self.spec.radius, 4.0);
        let places = [[0.0, 0.0], [step, 0.0], [-step, 0.0], [0.0, step], [0.0, -step]]
            .map(|by| [at[0] + by[0], at[1] + by[1]]);
        let samples = sample::<6>(&self.lands.exact, &places);
        let [height, _, sea, lake, ..] = samples[0];
        let level = if sea + lake > 0.0 { height + sea + lake + ABOVE_SEA } else { height };
        let gradient = [1, 3].map(|side| f64::from(samples[side][0] - samples[side + 1][0]));
        let radius = self.spec.radius as f32;
        Place {
            id,
            kind: self.kind,
            position: [at[0], level.into(), at[1]],
            radius,
            heading: heading(gradient),
            score: 1.0,
        }
    }

    /// The best place of a square.
    pub(super) fn first(&self, id: u64, square: [i64; 2]) -> Option<Place> {
        let luck = roll(id, 0);
        (luck < self.spec.chance).then_some(())?;
        let room = self.room(square);
        let step = self.spec.steps()[0];
        let middle = [0, 1].map(|axis| room[0][axis].midpoint(room[1][axis]));
        let half = ((room[1][0] - room[0][0]) / 2.0 / step) as usize;
        let (place, suitability) = self.best(id, 0, (middle, half), room)?;
        (luck < self.spec.chance * f64::from(suitability)).then_some(place)
    }

    /// Where the surveys that are no finer than `finest` put a candidate.
    pub(super) fn approach(&self, candidate: &Candidate, finest: f64) -> Place {
        let steps = self.spec.steps();
        let levels =
            (1..steps.len()).take_while(|&level| !candidate.is_stated && steps[level - 1] > finest);
        levels.fold(candidate.place, |place, level| {
            let best = self.best(
                place.id,
                level,
                (place.at(), REFINEMENT as usize),
                self.room(candidate.square),
            );
            best.map_or(place, |(best, _)| best)
        })
    }

    /// The best place of a survey that lies within `half` steps of a `middle`, and how well it meets the limits.
    fn best(
        &self,
        id: u64,
        level: usize,
        (middle, half): (Point, usize),
        room: Area,
    ) -> Option<(Place, f32)> {
        let spec = &self.spec;
        let step = spec.steps()[level];
        let within = libm::fmax(spec.within, 1.5 * step);
        // A finer survey stays so close that it need not look for water again that may be far.
        let needs_water = spec.near_waters.contains(&true) && (level == 0 || within < 16.0 * step);
        let margin = if needs_water { CONTEXT.max((within / step) as usize + 2) } else { CONTEXT };
        let survey = Survey::new(self, level, Patch::around(middle, step, half + margin));
        let others = |kind: usize, reach: f64| -> Vec<_> {
            let area = corners([middle], half as f64 * step + reach);
            self.earlier[kind].within(area).iter().map(|own| (own.place.at(), reach)).collect()
        };
        let wanted: Vec<_> =
            spec.near_kinds.iter().flat_map(|&kind| others(kind, within)).collect();
        let crowding = (0..self.kind).filter(|kind| {
            !spec.near_kinds.contains(kind) && self.earlier[*kind].spec.radius > 0.0
        });
        let elbow_room =
            |kind: usize| ELBOW_ROOM * libm::fmin(spec.spacing, self.earlier[kind].spec.spacing);
        let avoided: Vec<_> = crowding.flat_map(|kind| others(kind, elbow_room(kind))).collect();
        let is_free =
            !needs_water && (spec.near_kinds.is_empty() || spec.near_waters.contains(&true));
        let ranked = survey.patch.inner(margin).filter_map(|node| {
            let at = survey.patch.position(node);
            let is_near = |&(other, reach): &(Point, f64)| distance(at, other) <= reach;
            let has_water = (0..3).any(|water| {
                spec.near_waters[water] && f64::from(survey.waters[water][node]) <= within
            });
            let is_allowed = survey.suitability[node] > 0.0
                && overlap(room, [at; 2])
                && !avoided.iter().any(is_near);
            (is_allowed && (is_free || has_water || wanted.iter().any(is_near))).then_some(())?;
            let score = survey.score(spec, node)? * f64::from(survey.suitability[node]);
            let rank = match spec.landmark {
                Some(Landmark::Peak) => survey.heights[node].into(),
                _ => score * (1.0 + WHIM * roll(id, 1 + node as u64)),
            };
            Some((rank, score, node))
        });
        let (_, score, node) = ranked.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [x, z] = survey.patch.position(node);
        let position = [x, survey.heights[node].into(), z];
        let place = Place {
            id,
            kind: self.kind,
            position,
            radius: spec.radius as f32,
            heading: survey.heading(node),
            score: score as f32,
        };
        Some((place, survey.suitability[node]))
    }
}
