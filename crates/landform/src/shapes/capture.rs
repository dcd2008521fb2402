//! What a drawn lake or river does with the earlier water around it.
//!
//! The step's earthworks move that water together with the ground, which keeps the surface
//! continuous. But they could tilt a lake, or make a river climb. That cannot be told at a single
//! position, so a plan follows each lake and river, and marks it in one of three ways:
//!
//! - **Kept** water stays at its level, and the earthworks ease out at its banks.
//! - **Backed up** water is raised to the level of the lake that it flows into, with its banks.
//! - **Drained** water is gone. It lay too near and too high to be kept.

use super::hydrography::{Hydrography, Maker, on_map, sample, surroundings};
use super::planned::{Planned, Planner};
use super::shoreline::WetNodes;
use super::{
    Figure, FigureBvh, FigureChannels, Point, contains, corners, distance, left_normal, minus, plus,
};
use landform_core::base::{Corners, Grid, Positions, Progress, Threads, ticks};
use landform_core::erosion::Extent;
use landform_core::program::{Sampler, SamplerExt};
use landform_core::tiles::{Address, Store, Tiles};
use landform_core::water::{Lake, River, RiverExt};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// The sum of the marks inside a drained area. Water ends where the sum reaches half of this.
pub(crate) const DRAINED: f64 = 2.0;
/// The sum of the marks on water that is backed up. It is too small to undo a mark that drains.
pub(crate) const BACKED_UP: f64 = -0.25;
/// A river can rise, and a lake can tilt, by this many metres before it is marked.
const MAX_RISE: f32 = 0.035;
/// A lake is drained if a bank that keeps it would leave it this many metres short of its level.
const MAX_SHORTFALL: f32 = 0.1;
/// Marking one river can make its tributaries climb, so they are looked at up to this many times.
const MAX_PASSES: usize = 4;
/// A river is followed in steps of at least this many metres.
const MIN_STEP: f64 = 0.5;
/// A mark along a river is this many times as wide as the river.
const MARK_WIDTH: f64 = 1.5;
/// Drained water tapers over this many times its depth, on each side of where it ends.
const TAPER_DEPTHS: f64 = 2.0;
/// A river is raised by at most this share of the widest bank, to back it up.
const MAX_BACKWATER: f64 = 0.15;
/// The mean gradient of the land beside a river that is backed up.
const BACKWATER_GRADIENT: f64 = 0.25;
/// A lake's inflows and outflows are taken to be this deep, in metres.
const LAKESIDE_DEPTH: f64 = 1.5;

/// The reader of a step's marks. Its sum is [`DRAINED`] or [`BACKED_UP`] on such water, and its
/// distance is that from kept water.
pub(crate) type Capture = Planned<CapturePlanner>;

/// The settings of a capture.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CaptureSpec {
    /// Rectangles in which earlier water is followed. They cover the step's earthworks.
    pub zones: Vec<[Point; 2]>,
    /// The rectangle within which water can be drained.
    pub area: [Point; 2],
    /// The width of the level strip beside the step's water.
    pub strip: f64,
    /// The width of the widest bank of kept water.
    pub bank_reach: f64,
    /// The mean gradient of that bank.
    pub bank_gradient: f64,
    /// Whether the step takes all the water of a river that it crosses, even at the same level.
    pub takes_rivers: bool,
    /// Whether the step's water is level, so that it can back a river up.
    pub is_lake: bool,
    /// Where the step's own water begins and ends. It takes no river there.
    pub ends: Vec<Point>,
}

#[derive(Debug)]
pub(crate) struct CapturePlanner {
    spec: CaptureSpec,
    /// The water above the step.
    above: Hydrography,
    /// Samples the fields of a [`Trial`], in order.
    trial: Sampler,
}

/// What the step would do to the water at one position, with nothing marked.
#[derive(Clone, Copy)]
struct Trial {
    /// The earlier water's level.
    before: f32,
    /// That level after the earthworks.
    after: f32,
    /// The distance from the step's own water, negative in it.
    distance: f32,
    /// The level of the step's own water.
    level: f32,
    /// How fully a bank can keep the earlier water, from 0 beside the step's water to 1.
    keepable: f32,
}

/// Something that a step does to earlier water, and that a user may not expect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Loss {
    DrainedLake,
    /// A lake lies too near and too high, but is too large to drain.
    SpillingLake,
    /// A river would have to climb to reach the step's water.
    DammedRiver,
    /// A river would have to climb out of the step's earthworks.
    SeveredRiver,
    /// The ground rises over a river.
    BuriedRiver,
    /// The sea retreats from a river's mouth.
    StrandedRiver,
}

/// A step's marks, each a polygon, and its losses.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    kept: Vec<Vec<Point>>,
    /// Each polygon, with the width over which its water tapers.
    drained: Vec<(Vec<Point>, f64)>,
    /// Each polygon, with the width of its banks.
    backed_up: Vec<(Vec<Point>, f64)>,
    losses: Vec<(Loss, Point)>,
}

impl Marks {
    fn outlines(&self) -> impl Iterator<Item = &Vec<Point>> {
        let blended = self.drained.iter().chain(&self.backed_up);
        self.kept.iter().chain(blended.map(|(outline, _)| outline))
    }
}

impl Capture {
    /// Sets up a capture, without planning it.
    pub fn new(
        identity: u64,
        spec: CaptureSpec,
        above: Hydrography,
        trial: Sampler,
        store: &Arc<Store>,
    ) -> Self {
        let area = spec.area.map(|corner| in_world(corner).map(ticks));
        Self::within(area, identity, CapturePlanner { spec, above, trial }, store)
    }

    /// Each loss with its position, if the step can reach into an area.
    pub fn losses(&self, area: Corners) -> Vec<(Loss, Point)> {
        self.tile_within(area).map_or(vec![], |tile| tile.plan.losses.clone())
    }
}

fn in_world(at: Point) -> Point {
    at.map(|part| part.clamp(-Grid::REACH, Grid::REACH))
}

impl Planner for CapturePlanner {
    type Plan = Marks;

    fn sources(&self) -> Vec<(Tiles, Vec<Address>)> {
        const SIDE: u32 = 16;
        let nodes = self.spec.zones.iter().flat_map(|&[from, to]| {
            let along = move |axis: usize, index: u32| {
                from[axis] + (to[axis] - from[axis]) * f64::from(index) / f64::from(SIDE)
            };
            (0..=SIDE).flat_map(move |row| (0..=SIDE).map(move |at| [along(0, at), along(1, row)]))
        });
        let (xs, zs): (Vec<_>, Vec<_>) =
            nodes.map(in_world).map(|[x, z]| (ticks(x), ticks(z))).unzip();
        self.trial.tiles_at(Positions::Loose { xs: &xs, zs: &zs })
    }

    fn plan(&self, progress: Progress<'_>) -> Option<Marks> {
        let mut marks = Marks::default();
        let mut lakes = Vec::new();
        let mut reaches = Vec::new();
        for (index, source) in self.above.steps.sources.iter().enumerate() {
            // Drawn water is listed whole, and so is drained to its end.
            let is_drawn = !matches!(source.maker, Maker::Erosion(_));
            let whole = [corners(self.spec.zones.iter().flatten().copied(), 0.0)];
            for zone in if is_drawn { &whole[..] } else { &self.spec.zones } {
                progress(0.0).then_some(())?;
                let zone = zone.map(in_world);
                // A zone with too many tiles to list has no marks.
                let waters = self
                    .above
                    .waters_of(index, zone, Extent::Clipped, &Threads::Caller, &|_| true)
                    .unwrap_or_default();
                for river in waters.rivers {
                    let pieces = if is_drawn { vec![river] } else { river.clipped(zone) };
                    reaches.extend(pieces.iter().map(|piece| self.follow(piece, is_drawn, zone)));
                }
                for lake in waters.lakes {
                    if !lakes.contains(&lake.deepest) {
                        lakes.push(lake.deepest);
                        self.mark_lake(&lake, &mut marks);
                    }
                }
            }
        }
        // A tributary can be backed up only after its river, and must not be kept until then.
        for mark in [Reach::back_up, Reach::keep] {
            for _ in 0..MAX_PASSES {
                let bvh = FigureBvh::new(&self.figures(&marks));
                let count = marks.outlines().count();
                for reach in &reaches {
                    mark(reach, &self.levels(reach, &bvh), &self.spec, &mut marks);
                }
                if marks.outlines().count() == count {
                    break;
                }
            }
        }
        let bvh = FigureBvh::new(&self.figures(&marks));
        for reach in &reaches {
            reach.drain(&self.levels(reach, &bvh), &self.spec, &mut marks);
        }
        Some(marks)
    }

    fn figures(&self, marks: &Marks) -> Vec<Figure> {
        let added = |value: f64| {
            move |(outline, blend): &(Vec<Point>, f64)| {
                Figure::polygon(outline, value).softened(*blend, 0.0)
            }
        };
        let kept = |outline: &Vec<Point>| {
            Figure::polygon(outline, 0.0).softened(self.spec.bank_reach, 0.0).measured()
        };
        (marks.drained.iter().map(added(DRAINED)))
            .chain(marks.backed_up.iter().map(added(BACKED_UP)))
            .chain(marks.kept.iter().map(kept))
            .collect()
    }

    fn bytes(marks: &Marks) -> usize {
        marks.outlines().map(|outline| size_of_val(&outline[..])).sum()
    }

    fn encode(marks: &Marks, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(marks, bytes).expect("a vector takes any bytes")
    }

    fn decode(bytes: &[u8]) -> Option<Marks> {
        let marks: Marks = postcard::from_bytes(bytes).ok()?;
        let is_sound = |outline: &Vec<Point>| {
            !outline.is_empty() && outline.iter().flatten().all(|at| at.abs() <= 2.0 * Grid::REACH)
        };
        let is_valid = marks.outlines().all(is_sound)
            && marks.drained.iter().chain(&marks.backed_up).all(|(_, blend)| blend.abs() < 1e30);
        is_valid.then_some(marks)
    }
}

/// The width of the blend around drained water of some depth.
fn taper(depth: f64) -> f64 {
    libm::fmax(2.0 * TAPER_DEPTHS * depth, 2.0 * MIN_STEP)
}

impl Trial {
    fn is_under(&self) -> bool {
        self.distance < 0.0
    }

    fn is_moved(&self) -> bool {
        self.after != self.before
    }

    /// How far the water is lowered even if it is kept.
    fn shortfall(&self) -> f32 {
        (self.before - self.after) * (1.0 - self.keepable)
    }
}

impl CapturePlanner {
    fn trials(&self, points: &[Point]) -> Vec<Trial> {
        let trial = |[before, after, distance, level, keepable]: [f32; 5]| Trial {
            before,
            after,
            distance,
            level,
            keepable,
        };
        sample(&self.trial, points).into_iter().map(trial).collect()
    }

    /// Keeps or drains a lake that the step would tilt.
    fn mark_lake(&self, lake: &Lake, marks: &mut Marks) {
        let gauge = self.above.gauge(self.above.steps.last);
        let floor = |points: &[Point]| gauge.lake_floor(lake.level, points);
        let wet = WetNodes::new(surroundings(lake), &floor);
        let places = wet.positions();
        let trials = self.trials(&places);
        let is_tilted = |trial: &Trial| !trial.is_under() && trial.is_moved();
        if !trials.iter().any(is_tilted) {
            return;
        }
        // A river that leaves a lake falls from it, and does not drain it.
        let is_joined = |trial: &Trial| {
            trial.distance < self.spec.strip as f32 && trial.before - trial.level < MAX_RISE
        };
        let worst =
            places.iter().zip(&trials).max_by(|a, b| a.1.shortfall().total_cmp(&b.1.shortfall()));
        let breach = worst.filter(|(_, trial)| trial.shortfall() > MAX_SHORTFALL);
        let envelopes = wet.envelopes();
        let reach = corners(envelopes.iter().flatten().copied(), taper(LAKESIDE_DEPTH));
        match breach.filter(|_| !trials.iter().any(is_joined)) {
            Some((&at, _)) if contains(self.spec.area, reach) => {
                marks.losses.push((Loss::DrainedLake, at));
                marks.drained.extend(envelopes.into_iter().map(|own| (own, taper(LAKESIDE_DEPTH))));
            }
            breach => {
                marks.losses.extend(breach.map(|(&at, _)| (Loss::SpillingLake, at)));
                marks.kept.extend(envelopes);
            }
        }
    }

    /// Samples a river in steps that are short enough to find the strip beside the step's water.
    fn follow(&self, river: &River, is_whole: bool, zone: [Point; 2]) -> Reach {
        /// The most steps between two points of a river.
        const MAX_STEPS: f64 = 32.0;
        let step = libm::fmax(self.spec.strip / 4.0, MIN_STEP);
        let mut places = vec![on_map(&river.points[0])];
        let mut widths = vec![river.points[0].width];
        for pair in river.points.windows(2) {
            let [from, to] = [&pair[0], &pair[1]].map(on_map);
            let count = libm::fmin((distance(from, to) / step).ceil(), MAX_STEPS);
            for share in (1..=count as u32).map(|index| f64::from(index) / count) {
                places.push(plus(from, minus(to, from), share));
                widths.push(libm::fmaxf(pair[0].width, pair[1].width));
            }
        }
        let depth = river.points.iter().map(|point| point.depth).fold(0.0, libm::fmaxf).into();
        let has_source = is_whole || contains(zone, corners([places[0]], MIN_STEP));
        Reach { trials: self.trials(&places), places, widths, depth, has_source, is_whole }
    }

    /// A river's levels after the step, given the figures of the marks so far. This is the
    /// arithmetic of `Basin::earthworks`.
    fn levels(&self, reach: &Reach, marks: &FigureBvh) -> Vec<f32> {
        let CaptureSpec { bank_gradient, bank_reach, .. } = self.spec;
        let level = |(&at, trial): (&Point, &Trial)| {
            let FigureChannels { sum, distance, .. } = marks.at(at);
            let change = trial.after - trial.before;
            let width = libm::fmin(f64::from(change.abs()) / bank_gradient, bank_reach) as f32;
            let up_bank = (distance / libm::fmaxf(width, f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let share = up_bank * up_bank * (3.0 - 2.0 * up_bank);
            let moved = trial.before + change * libm::fmaxf(share, 1.0 - trial.keepable);
            let backwater = (sum / BACKED_UP as f32).clamp(0.0, 1.0);
            moved + backwater * libm::fmaxf(trial.level - moved, 0.0)
        };
        reach.places.iter().zip(&reach.trials).map(level).collect()
    }
}

/// An earlier river near the step, as closely spaced points.
struct Reach {
    places: Vec<Point>,
    widths: Vec<f32>,
    trials: Vec<Trial>,
    /// The river's greatest depth.
    depth: f64,
    /// Whether the points begin at the river's source.
    has_source: bool,
    /// Whether the points go on to the river's mouth.
    is_whole: bool,
}

impl Reach {
    /// The runs of points that lie outside the step's water.
    fn stretches(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let runs = self.trials.chunk_by(|a, b| a.is_under() == b.is_under()).filter_map(|run| {
            start += run.len();
            (!run[0].is_under()).then_some(start - run.len()..start)
        });
        runs.collect()
    }

    /// The runs of points in a stretch where the step makes the river climb. Each starts at the
    /// last point before the climb, and ends at its crest.
    fn climbs(&self, stretch: &Range<usize>, levels: &[f32]) -> Vec<Range<usize>> {
        let mut climbs = Vec::<Range<usize>>::new();
        let mut lowest = stretch.start.saturating_sub(1);
        for index in stretch.clone() {
            // The river's own flaws are not the step's.
            let own = libm::fmaxf(self.trials[index].before - self.trials[lowest].before, 0.0);
            let rise = levels[index] - levels[lowest] - own;
            match climbs.last_mut() {
                Some(climb) if climb.end == index && rise > 0.0 => climb.end += 1,
                _ if rise > MAX_RISE => climbs.push(lowest..index + 1),
                _ if rise > 0.0 => continue,
                _ => {}
            }
            lowest = index;
        }
        climbs
    }

    /// Whether the step takes all the water that would flow into a stretch.
    fn is_taken(&self, stretch: &Range<usize>, levels: &[f32], spec: &CaptureSpec) -> bool {
        let Some(exit) = stretch.start.checked_sub(1) else { return false };
        let contact =
            self.trials[..=exit].iter().rev().take_while(|trial| trial.is_under()).count();
        let is_at_end = (exit + 1 - contact..=exit).any(|index| {
            let reach = f64::from(self.widths[index] - self.trials[index].distance) + spec.strip;
            spec.ends.iter().any(|&end| distance(end, self.places[index]) < 2.0 * reach)
        });
        let climbs_out = self
            .climbs(stretch, levels)
            .first()
            .is_some_and(|climb| self.trials[climb.start].distance < 2.0 * spec.strip as f32);
        climbs_out || spec.takes_rivers && !is_at_end
    }

    /// Adds the marks that back the river up, where it would climb to the step's lake.
    fn back_up(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        for stretch in self.stretches().iter().filter(|own| !self.is_taken(own, levels, spec)) {
            let climbs = self.climbs(stretch, levels);
            let backwater =
                climbs.iter().find_map(|climb| self.backwater(stretch, climb, levels, spec));
            marks.backed_up.extend(backwater.map(|(points, blend)| (self.outline(points), blend)));
        }
    }

    /// Adds the marks that keep the river from climbing, where there is room for them.
    fn keep(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        for stretch in self.stretches().iter().filter(|own| !self.is_taken(own, levels, spec)) {
            let change = |index: usize| levels[index] - self.trials[index].before;
            let mut done = stretch.end;
            for climb in self.climbs(stretch, levels).into_iter().rev() {
                if climb.end > done {
                    continue;
                }
                // All of a dip before the climb is kept, and all of a hump after it.
                let dip = (stretch.start..=climb.start).rev().take_while(|&at| change(at) < 0.0);
                let hump = (climb.end..stretch.end).take_while(|&at| change(at) > 0.0);
                let points = climb.start + 1 - dip.count().max(1)..climb.end + hump.count();
                // A river that flows on into the step's water can fall to it where there is no room.
                let has_room =
                    |trial: &Trial| stretch.end < levels.len() || trial.shortfall() < MAX_RISE;
                let can_move = |at: usize| change(at).abs() * self.trials[at].keepable > MAX_RISE;
                if self.trials[points.clone()].iter().all(has_room) && points.clone().any(can_move)
                {
                    done = points.start;
                    marks.kept.push(self.outline(points));
                }
            }
        }
    }

    /// The points to back up so that a climb to a lake's level is level, and the width of their
    /// banks. `None` if the river is too low for that, or too low already where it is first followed.
    fn backwater(
        &self,
        stretch: &Range<usize>,
        climb: &Range<usize>,
        levels: &[f32],
        spec: &CaptureSpec,
    ) -> Option<(Range<usize>, f64)> {
        let level = self.trials[climb.start].level;
        // The stretch ends in the lake, or in a river that is backed up.
        let is_inflow = stretch.end < levels.len() || levels[stretch.end - 1] > level - MAX_RISE;
        (spec.is_lake && is_inflow && levels[climb.start] < level - MAX_RISE).then_some(())?;
        let high = (stretch.start..climb.start).rfind(|&at| self.trials[at].before >= level);
        let first = high.or((stretch.start > 0 || self.has_source).then_some(stretch.start))?;
        let points = first..levels.len().min(stretch.end + 1);
        let lift = self.trials[first..stretch.end].iter().map(|trial| level - trial.after);
        let lift = f64::from(lift.fold(0.0, libm::fmaxf));
        let blend = libm::fmax(lift / BACKWATER_GRADIENT, spec.strip);
        let reach = corners(self.outline(points.clone()), blend);
        (lift <= MAX_BACKWATER * spec.bank_reach && contains(spec.area, reach))
            .then_some((points, blend))
    }

    /// Drains the stretches that the step takes, and all that still climb.
    fn drain(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        let count = self.places.len();
        for stretch in self.stretches() {
            let mut dry = self.climbs(&stretch, levels);
            let is_inflow = stretch.end < count;
            let is_lost = |climb: &Range<usize>| {
                let is_lifted = levels[climb.end - 1] > self.trials[climb.end - 1].before;
                let loss = if is_lifted { Loss::DammedRiver } else { Loss::SeveredRiver };
                (loss, self.places[climb.start])
            };
            if self.is_taken(&stretch, levels, spec) {
                // A simulated river begins anew beyond the earthworks, where tributaries feed it.
                let is_near = |&index: &usize| {
                    self.trials[index].is_moved()
                        || f64::from(self.trials[index].distance) < spec.bank_reach
                };
                let near = stretch.start + stretch.clone().take_while(is_near).count();
                let end = if self.is_whole || is_inflow { stretch.end } else { near };
                dry.retain(|climb| climb.end > end);
                dry.push(stretch.start..end.max(stretch.start + 1));
            } else {
                marks.losses.extend(dry.first().map(is_lost));
            }
            let outlines = dry.into_iter().map(|points| self.outline(points));
            let fits = |outline: &Vec<Point>| {
                contains(spec.area, corners(outline.iter().copied(), taper(self.depth)))
            };
            marks.drained.extend(outlines.filter(fits).map(|outline| (outline, taper(self.depth))));
        }
    }

    /// A polygon around the water of some points.
    fn outline(&self, points: Range<usize>) -> Vec<Point> {
        // Points closer than half a width would fold the outline at every bend.
        let mut corners = vec![points.start];
        for index in points.clone() {
            let gap = distance(self.places[index], self.places[corners[corners.len() - 1]]);
            if gap > f64::from(self.widths[index]) / 2.0 || index + 1 == points.end {
                corners.push(index);
            }
        }
        let beside = |index: usize, side: f64| {
            let half_width = MARK_WIDTH * f64::from(self.widths[index]) / 2.0 + MIN_STEP;
            plus(self.places[index], left_normal(&self.places, index), side * half_width)
        };
        let left = corners.iter().map(|&index| beside(index, 1.0));
        left.chain(corners.iter().rev().map(|&index| beside(index, -1.0))).collect()
    }
}
