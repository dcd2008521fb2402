//! Finding a route for a road, by hybrid A* search (Dolgov and others, 2008).
//!
//! A state is a continuous position, heading and height. It is expanded along arcs that are never
//! too tight or too steep. Of the states in one grid square with a similar heading and cut, only
//! the best is expanded.

use super::frontier::Frontier;
use super::ground_cache::{CellSample, GroundCache};
use super::heuristic::{Heuristic, Side};
use super::{MAX_CUT_FACTOR, RoadSpec};
use crate::shapes::course::{Ground, Obstacle, Plan, Station};
use crate::shapes::{Point, distance, minus, plus};
use landform_core::base::Progress;

use std::collections::{BTreeMap, HashSet};
use std::f64::consts::TAU;

const HEADINGS: i32 = 64;
/// The turns that one step can make, in units of one heading. The last makes the tightest bend.
const TURNS: [i32; 7] = [0, -1, 1, -3, 3, -7, 7];
const MAX_TURN: f64 = 7.0;
/// The search climbs at this fraction of the maximum grade, which leaves room for smoothing and
/// grading.
const CLIMB_MARGIN: f64 = 0.88;
/// A route can miss the goal's height by this fraction of what it could have climbed.
const HEIGHT_SLACK: f64 = 0.04;
/// The range of distances, in steps, from which a route can head straight for the goal.
const ARRIVAL_STEPS: [f64; 2] = [0.3, 3.5];
/// The cosine of the sharpest turn that heading straight for the goal may take.
const MIN_ARRIVAL_COSINE: f64 = 0.8;
/// The search gives up after this many states.
const MAX_STATES: usize = 3_000_000;
/// The range of heuristic costs in one bucket of the frontier, in steps.
const BUCKET_STEPS: f64 = 4.0;
/// How many steps back a route is checked for running into itself.
const LOOKBACK_STEPS: usize = 40;
/// The same for a road that avoids hairpins, whose loops are longer.
const TRAVERSE_LOOKBACK_STEPS: usize = 160;

// Costs are in metres of level road for each metre, and were tuned by eye.
/// The cost of the tightest bend.
const BEND_COST: f64 = 5.0;
/// The cost of changing from going straight to the tightest bend.
const SWERVE_COST: f64 = 1.5;
/// The cost of a cut as deep as the road's `cut`.
const CUT_COST: f64 = 5.0;
/// The cost of ground that slopes at 45°.
const SLOPE_COST: f64 = 1.5;
/// The cost of a bridge, and of a junction.
pub(super) const BRIDGE_COST: f64 = 8.0;
/// The weight of the heuristic. Overestimating finds a good route quickly, though not the best.
const HEURISTIC_WEIGHT: f64 = 2.0;
/// A route can be this fraction of `cut` off the heuristic's height at no cost.
const FREE_CUT: f64 = 0.3;
/// Beyond that, a height error costs this many times the length of road needed to climb it.
const HEIGHT_ERROR_COST: f64 = 2.0;
/// Another road is met within this many metres of its height.
const JUNCTION_TOLERANCE: f64 = 0.5;

/// The cost of a metre of road on ground of this gradient.
pub(super) fn slope_cost(slope: f64) -> f64 {
    1.0 + SLOPE_COST * libm::fmin(slope * slope, 4.0)
}

/// Where a leg starts.
pub(super) struct LegStart {
    pub at: Point,
    pub level: f64,
    /// The direction to set out in, or `None` for any.
    pub heading: Option<Point>,
}

#[derive(Clone, Copy)]
struct State {
    at: Point,
    level: f64,
    cost: f64,
    /// The lowest estimate of the remaining cost along the route so far.
    best_remaining: f32,
    /// The road's height above the ground, negative in a cut.
    fill: f32,
    steps: u32,
    parent: u32,
    /// The number of steps that the route has just made over the sea or a lake.
    bridge_steps: u16,
    heading: u8,
    turn: i8,
    side: Side,
}

pub(super) struct Search<'a> {
    spec: &'a RoadSpec,
    ground: &'a Ground,
    /// The places that the route keeps away from.
    avoided: &'a [Point],
    ground_cache: GroundCache<'a>,
    /// The length of one step, in metres.
    step: f64,
    /// The most that one step can climb or descend.
    max_climb: f64,
    /// The distance that the road keeps from itself.
    separation: f64,
    directions: [Point; HEADINGS as usize],
    /// The stations of earlier legs, in grid squares whose side is `separation`.
    earlier_legs: BTreeMap<[i64; 2], Vec<Station>>,
}

impl<'a> Search<'a> {
    pub fn new(spec: &'a RoadSpec, ground: &'a Ground, avoided: &'a [Point]) -> Self {
        let step = spec.radius() * MAX_TURN * TAU / f64::from(HEADINGS);
        let direction = |heading: usize| {
            let (sin, cos) = libm::sincos(heading as f64 * TAU / f64::from(HEADINGS));
            [cos, sin]
        };
        Self {
            spec,
            ground,
            avoided,
            ground_cache: GroundCache::new(ground, step / 2.0),
            step,
            max_climb: CLIMB_MARGIN * spec.grade * step,
            separation: 1.5 * spec.radius(),
            directions: std::array::from_fn(direction),
            earlier_legs: BTreeMap::new(),
        }
    }

    /// Whether a position is too near one of the places to avoid.
    pub fn avoids(&self, at: Point) -> bool {
        self.avoided.iter().any(|&place| distance(place, at) < self.spec.berth())
    }

    /// Records a finished leg, which later legs must cross at its height.
    pub fn remember(&mut self, leg: &[Station]) {
        for station in leg {
            let square = self
                .earlier_legs
                .entry(station.at.map(|part| (part / self.separation).floor() as i64))
                .or_default();
            if square.iter().all(|other| distance(other.at, station.at) > self.step / 2.0) {
                square.push(*station);
            }
        }
    }

    /// Searches for a route within `area`. `None` if `progress` cancelled it.
    pub fn run(
        &mut self,
        start: LegStart,
        goal: Point,
        area: [Point; 2],
        progress: Progress<'_>,
    ) -> Option<Plan> {
        let heuristic = Heuristic::new(
            self.spec,
            self.ground,
            area,
            goal,
            self.step,
            self.max_climb / self.step,
        );
        let Some([whole, _]) = heuristic.at(start.at, Side::Left) else {
            return Some(Err((Obstacle::Water, self.first_water(start.at, goal))));
        };
        let goal =
            Station { at: goal, level: self.ground.at(&[goal])[0].surface.into(), water: None };
        let step = self.step;
        let bucket =
            |state: &State| (f64::from(state.best_remaining) / (BUCKET_STEPS * step)) as u32;
        let mut states = self.first_states(&start, whole, &heuristic);
        let mut frontier = Frontier::default();
        (0..).zip(&states).for_each(|(index, state)| frontier.push(bucket(state), 0.0, index));
        let mut seen = HashSet::new();
        let mut nearest = (whole, states[0]);
        while let Some(index) = frontier.pop().filter(|_| states.len() < MAX_STATES) {
            let state = states[index as usize];
            if self.arrives(&state, &goal) {
                return Some(Ok(Self::trace(&states, state, goal)));
            }
            if state.steps > 0
                && (seen.contains(&self.key(&state)) || self.runs_into_itself(&states, &state))
            {
                continue;
            }
            seen.insert(self.key(&state));
            frontier.count_expansion();
            if seen.len() % 4096 == 0 {
                progress((1.0 - nearest.0 / whole) as f32).then_some(())?;
            }
            for turn in TURNS {
                let next = self
                    .advance(&state, index, turn, &heuristic)
                    .filter(|next| !seen.contains(&self.key(next)));
                let Some((next, [remaining, height])) =
                    next.and_then(|next| Some((next, heuristic.at(next.at, next.side)?)))
                else {
                    continue;
                };
                let height_error =
                    libm::fmax((next.level - height).abs() - FREE_CUT * self.spec.cut, 0.0);
                let remaining =
                    remaining + HEIGHT_ERROR_COST * height_error * self.step / self.max_climb;
                nearest = if remaining < nearest.0 { (remaining, next) } else { nearest };
                let next = State {
                    best_remaining: libm::fminf(state.best_remaining, remaining as f32),
                    ..next
                };
                frontier.push(
                    bucket(&next),
                    next.cost + HEURISTIC_WEIGHT * remaining,
                    states.len() as u32,
                );
                states.push(next);
            }
        }
        let (_, nearest) = nearest;
        let obstacle = if nearest.bridge_steps > 0 { Obstacle::Water } else { Obstacle::Steepness };
        Some(Err((obstacle, nearest.at)))
    }

    /// Where the straight line first meets the sea or a lake.
    fn first_water(&self, from: Point, to: Point) -> Point {
        const PLACES: u32 = 1000;
        let line: Vec<_> = (0..=PLACES)
            .map(|index| plus(from, minus(to, from), f64::from(index) / f64::from(PLACES)))
            .collect();
        line[self.ground.at(&line).iter().position(|sample| sample.still_depth > 0.0).unwrap_or(0)]
    }

    fn first_states(
        &self,
        &LegStart { at, level, heading }: &LegStart,
        whole: f64,
        heuristic: &Heuristic,
    ) -> Vec<State> {
        let nearest = |[x, z]: Point| {
            ((libm::atan2(z, x) / TAU * f64::from(HEADINGS)).round() as i32).rem_euclid(HEADINGS)
        };
        let headings = (0..HEADINGS)
            .filter(|&own| heading.map_or(own % 2 == 0, |heading| nearest(heading) == own));
        headings
            .map(|heading| State {
                at,
                level,
                cost: 0.0,
                best_remaining: whole as f32,
                fill: 0.0,
                steps: 0,
                parent: 0,
                bridge_steps: 0,
                heading: heading as u8,
                turn: 0,
                side: heuristic.hillside(at, self.directions[heading as usize]).0,
            })
            .collect()
    }

    /// The discrete cell of a state: its grid square, coarse heading and coarse cut depth.
    fn key(&self, state: &State) -> (i32, i32, u8, i8) {
        let [column, row] = state.at.map(|part| (part / (0.7 * self.step)).floor() as i32);
        (
            column,
            row,
            state.heading / 4,
            (f64::from(state.fill) / (FREE_CUT * self.spec.cut)).round() as i8,
        )
    }

    /// The state after one step with a turn, or `None` if that step cannot be built.
    fn advance(
        &mut self,
        state: &State,
        index: u32,
        turn: i32,
        heuristic: &Heuristic,
    ) -> Option<State> {
        let heading = (i32::from(state.heading) + turn).rem_euclid(HEADINGS) as usize;
        let at = plus(state.at, self.directions[heading], self.step);
        let CellSample { height, slope, has_river, has_lake, has_road } = self.ground_cache.at(at);
        let bridge_steps = if has_lake { state.bridge_steps + 1 } else { 0 };
        // A bridge is straight. A shore can lie up to a step from the samples that show it.
        let is_bridge = has_lake || state.bridge_steps > 0;
        let span = f64::from(bridge_steps.saturating_sub(1)) * self.step;
        if is_bridge && (self.spec.bridge == 0.0 || span > self.spec.bridge || turn != 0) {
            return None;
        }
        let own_level = self
            .level_of_earlier_leg(at)
            .filter(|_| f64::from(state.steps) * self.step > self.separation);
        let wanted =
            own_level.unwrap_or(height + f64::from(has_river || has_lake) * RoadSpec::CLEARANCE);
        let level = wanted.clamp(state.level - self.max_climb, state.level + self.max_climb);
        let fill = if has_lake { libm::fmin(level - wanted, 0.0) } else { level - wanted };
        let deepest = if has_road || own_level.is_some() {
            JUNCTION_TOLERANCE
        } else {
            MAX_CUT_FACTOR / 2.0 * self.spec.cut
        };
        (fill.abs() <= deepest && !self.avoids(at)).then(|| {
            // Running along another road leaves no room to grade this one.
            let is_junction = own_level.is_some() || has_road && self.spec.traverse > 0.0;
            let (side, hairpin_cost) = heuristic.hillside(at, self.directions[heading]);
            let square = |part: f64, whole: f64| (part / whole) * (part / whole);
            let cost = slope_cost(slope)
                + CUT_COST * square(fill, self.spec.cut)
                + BEND_COST * square(turn.into(), MAX_TURN)
                + SWERVE_COST * f64::from((turn - i32::from(state.turn)).abs()) / MAX_TURN
                + BRIDGE_COST * f64::from(has_river || has_lake || is_junction);
            State {
                at,
                level,
                cost: state.cost + cost * self.step + f64::from(side != state.side) * hairpin_cost,
                best_remaining: state.best_remaining,
                fill: fill as f32,
                steps: state.steps + 1,
                parent: index,
                bridge_steps,
                heading: heading as u8,
                turn: turn as i8,
                side,
            }
        })
    }

    fn level_of_earlier_leg(&self, at: Point) -> Option<f64> {
        (!self.earlier_legs.is_empty()).then_some(())?;
        let [column, row] = at.map(|part| (part / self.separation).floor() as i64);
        let around = (0..9)
            .filter_map(|side| self.earlier_legs.get(&[column + side % 3 - 1, row + side / 3 - 1]));
        let nearest =
            around.flatten().min_by(|a, b| distance(a.at, at).total_cmp(&distance(b.at, at)))?;
        (distance(nearest.at, at) < 0.8 * self.separation).then_some(nearest.level)
    }

    fn runs_into_itself(&self, states: &[State], state: &State) -> bool {
        let earlier = std::iter::successors(Some(state), |own| {
            (own.steps > 0).then(|| &states[own.parent as usize])
        });
        let lookback =
            if self.spec.traverse > 0.0 { TRAVERSE_LOOKBACK_STEPS } else { LOOKBACK_STEPS };
        // Even the tightest bend is far enough away after three steps.
        earlier.take(lookback).skip(4).any(|other| distance(other.at, state.at) < self.separation)
    }

    /// Whether the goal lies just ahead. The grading can make up for a little of the climb.
    fn arrives(&self, state: &State, goal: &Station) -> bool {
        let [x, z] = minus(goal.at, state.at);
        let run = distance(goal.at, state.at);
        let [east, south] = self.directions[usize::from(state.heading)];
        let spare =
            libm::fmin(HEIGHT_SLACK * f64::from(state.steps) * self.max_climb, self.spec.cut);
        (ARRIVAL_STEPS[0]..ARRIVAL_STEPS[1]).contains(&(run / self.step))
            && state.bridge_steps == 0
            && x * east + z * south > MIN_ARRIVAL_COSINE * run
            && (goal.level - state.level).abs() <= self.max_climb * run / self.step + spare
    }

    /// The stations of the route that ends in `last`, from the start to the goal.
    fn trace(states: &[State], last: State, goal: Station) -> Vec<Station> {
        let earlier = std::iter::successors(Some(last), |own| {
            (own.steps > 0).then(|| states[own.parent as usize])
        });
        let mut stations: Vec<_> =
            earlier.map(|State { at, level, .. }| Station { at, level, water: None }).collect();
        stations.reverse();
        stations.push(goal);
        stations
    }
}
