//! Choosing a road's centre line, leg by leg.

use super::search::{LegStart, Search};
use super::{MIN_DETOUR, RoadSpec, bends, profile};
use crate::shapes::course::{Ground, Obstacle, Plan, Station};
use crate::shapes::curve::{Span, distinct, length, through};
use crate::shapes::{Point, distance, minus, plus};
use landform_core::base::Progress;
use std::f64::consts::TAU;

/// Smoothing passes over a searched route. Each tightens its hairpins, so a road with a least radius
/// gets fewer.
const SMOOTHING_PASSES: usize = 3;
const SMOOTHING_PASSES_WITH_RADIUS: usize = 1;
/// To widen a bend, a station moves by at most this many radii, and this fraction of its leg.
const MAX_WIDENING_RADII: f64 = 1.5;
const MAX_WIDENING_SHARE: f64 = 0.15;
/// The most places that a road learns to avoid, because it could not be graded there.
const MAX_AVOIDED: usize = 8;
/// A point in a simulated lake moves by at most this many metres, which keeps it in the search's area.
const MAX_LANDING: f64 = 0.8 * MIN_DETOUR;

impl RoadSpec {
    /// Routes and grades the road. `None` if `progress` cancelled it.
    ///
    /// A road with a `traverse` does not give up at once. It tries again around each place that
    /// cannot be graded, such as a junction or a stream that it would pass under, and at last with short
    /// traverses.
    pub(super) fn plan_route(
        &self,
        points: &[Point],
        ground: &Ground,
        progress: Progress<'_>,
    ) -> Option<Plan> {
        let mut avoided = Vec::new();
        let mut first_failure = None;
        let mut flooded = None;
        let mut spec = *self;
        loop {
            let curve = spec.route(points, &avoided, ground, progress)?;
            let is_routed = curve.is_ok();
            let plan = curve.and_then(|curve| {
                profile::grade_with_deep_cuts(self, &curve, &ground.along(&curve))
            });
            let (obstacle, at) = match plan {
                Ok(stations) => {
                    let is_flooded =
                        |own: &&Station| own.water.is_some_and(|water| water > own.level);
                    let Some(&Station { at, .. }) =
                        stations.iter().find(is_flooded).filter(|_| self.traverse > 0.0)
                    else {
                        return Some(Ok(stations));
                    };
                    flooded.get_or_insert(stations);
                    (Obstacle::Steepness, at)
                }
                Err(failure) => failure,
            };
            let failure = *first_failure.get_or_insert((obstacle, at));
            let is_at_point = points.iter().any(|&point| distance(point, at) < self.berth());
            if spec.traverse == 0.0 || obstacle == Obstacle::Water {
                return Some(flooded.ok_or(failure));
            } else if is_routed && !is_at_point && avoided.len() < MAX_AVOIDED {
                avoided.push(at);
            } else {
                spec.traverse = 0.0;
                avoided.clear();
            }
        }
    }

    /// The distance that a route keeps from a place that it avoids.
    pub(super) fn berth(&self) -> f64 {
        2.0 * self.radius()
    }

    /// The road's points, with each that lies in a simulated lake moved to the shore. Such a lake
    /// comes and goes with the seed, unlike one that is drawn.
    fn ashore(&self, drawn: &[Point], ground: &Ground) -> Vec<Point> {
        const DIRECTIONS: u32 = 32;
        /// A shore that lies towards the next point is preferred, by this share of the way that it saves.
        const PULL: f64 = 0.5;
        let ring = |centre: Point, radius: f64| {
            (0..DIRECTIONS).map(move |index| {
                let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(DIRECTIONS));
                plus(centre, [cos, sin], radius)
            })
        };
        let has_room = |&at: &Point| {
            let around: Vec<_> = ring(at, self.width + Self::VERGE).chain([at]).collect();
            ground.at(&around).iter().all(|sample| sample.water().is_none())
        };
        let landing = |index: usize| {
            let at = drawn[index];
            let next = drawn[if index + 1 < drawn.len() { index + 1 } else { index - 1 }];
            let radii = (1..=(MAX_LANDING / self.radius()) as u32)
                .map(|ring| f64::from(ring) * self.radius());
            let mut places: Vec<_> = radii.flat_map(|radius| ring(at, radius)).collect();
            let cost = |place: &Point| distance(*place, at) + PULL * distance(*place, next);
            places.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            places.into_iter().find(has_room)
        };
        let mut points = drawn.to_vec();
        for (index, sample) in ground.at(drawn).into_iter().enumerate() {
            if self.goes_ashore && sample.is_simulated_lake {
                points[index] = landing(index).unwrap_or(drawn[index]);
            }
        }
        // Two points that land in one place would make a leg of no length.
        if distinct(&points).len() == drawn.len() { points } else { drawn.to_vec() }
    }

    /// The smooth curve of one leg, if it can be built with shallow cuts.
    fn direct(&self, span: &Span, from: Point, ground: &Ground) -> Option<Vec<Station>> {
        let curve: Vec<_> = std::iter::once(from).chain(span.points(self.step())).collect();
        let samples = ground.along(&curve);
        let indices: Vec<_> = (0..curve.len()).collect();
        let is_wet = |index: usize| samples[index].still_depth > 0.0;
        indices
            .chunk_by(|&a, &b| is_wet(a) == is_wet(b))
            .filter(|run| is_wet(run[0]))
            .map(|run| [run[0].saturating_sub(1), (run[run.len() - 1] + 1).min(curve.len() - 1)])
            .all(|shores| self.is_strait(shores.map(|index| curve[index]), ground))
            .then_some(())?;
        profile::grade(self, &curve, &samples).ok()
    }

    /// Whether the water between two shores is narrow enough for a bridge, and too long to go round.
    fn is_strait(&self, [from, to]: [Point; 2], ground: &Ground) -> bool {
        /// A detour is worth a search if the water ends within this many spans to one side.
        const MIN_SPANS: f64 = 2.0;
        const PLACES: u32 = 60;
        let [x, z] = minus(to, from);
        let goes_on = |side: f64| {
            let start = plus(plus(from, [x, z], -1.0), [-z, x], side * MIN_SPANS);
            let place = |index| plus(start, [x, z], 3.0 * f64::from(index) / f64::from(PLACES));
            let line: Vec<_> = (0..=PLACES).map(place).collect();
            ground.at(&line).iter().any(|sample| sample.still_depth > 0.0)
        };
        distance(from, to) <= self.bridge && goes_on(-1.0) && goes_on(1.0)
    }

    /// The centre line, routed leg by leg. It keeps away from the places in `avoided`. `None` if
    /// `progress` cancelled it.
    fn route(
        &self,
        drawn: &[Point],
        avoided: &[Point],
        ground: &Ground,
        progress: Progress<'_>,
    ) -> Option<Result<Vec<Point>, (Obstacle, Point)>> {
        let points = &self.ashore(drawn, ground);
        let samples = ground.at(points);
        if let Some(index) = samples.iter().position(|sample| sample.still_depth > 0.0) {
            return Some(Err((Obstacle::Water, points[index])));
        }
        let mut search = Search::new(self, ground, avoided);
        let mut curve = vec![points[0]];
        let mut leeway = vec![0.0];
        let mut level = f64::from(samples[0].surface);
        let mut was_searched = false;
        for (index, leg) in points.windows(2).enumerate() {
            let progress =
                |share: f32| progress((index as f32 + share) / (points.len() - 1) as f32);
            progress(0.0).then_some(())?;
            let heading = curve.len().checked_sub(2).map(|before| minus(leg[0], curve[before]));
            let mut around = Span::around(points, index);
            if let Some(heading) = heading.filter(|_| was_searched) {
                around[0] =
                    plus(leg[0], heading, -distance(leg[0], leg[1]) / distance(heading, [0.0; 2]));
            }
            let direct = self
                .direct(&Span::new(around).widened(self.min_radius), leg[0], ground)
                .filter(|stations| !stations.iter().any(|station| search.avoids(station.at)));
            was_searched = direct.is_none();
            let stations = match direct {
                Some(stations) => stations,
                None => {
                    let start = LegStart { at: leg[0], level, heading };
                    match search.run(
                        start,
                        leg[1],
                        self.search_area(&drawn[index..=index + 1]),
                        &progress,
                    )? {
                        Ok(stations) => stations,
                        Err(failure) => return Some(Err(failure)),
                    }
                }
            };
            search.remember(&stations);
            level = stations[stations.len() - 1].level;
            let mut places: Vec<_> = stations.iter().map(|station| station.at).collect();
            if was_searched {
                places = through(&self.smoothed(places), self.step());
            }
            curve.extend(&places[1..]);
            let widest = MAX_WIDENING_SHARE * length(&places);
            leeway
                .resize(curve.len() - 1, libm::fmin(MAX_WIDENING_RADII * self.min_radius, widest));
            leeway.push(0.0);
        }
        if self.min_radius > 0.0 {
            curve = bends::widened(&curve, &leeway, self.min_radius);
        }
        Some(Ok(curve))
    }

    /// Smooths a route, keeping its ends fixed.
    fn smoothed(&self, mut places: Vec<Point>) -> Vec<Point> {
        let passes =
            if self.min_radius > 0.0 { SMOOTHING_PASSES_WITH_RADIUS } else { SMOOTHING_PASSES };
        for _ in 0..passes {
            let before = places.clone();
            for (place, around) in places[1..].iter_mut().zip(before.windows(3)) {
                *place = plus(
                    *place,
                    plus(minus(around[0], around[1]), minus(around[2], around[1]), 1.0),
                    0.2,
                );
            }
        }
        places
    }
}
