//! What a drawn lake or river does with the earlier water around it.
//!
//! The step's earthworks move that water together with the ground, which keeps the surface
//! continuous. But they could tilt a lake, or make a river climb. That cannot be told at a single
//! position, so a plan follows each lake and river, and marks it in one of three ways:
//!
//! - **Kept** water stays at its level, and the earthworks ease out at its banks.
//! - **Backed up** water is raised to the level of the lake that it flows into, with its banks.
//! - **Drained** water is gone. It lay too near and too high to be kept.

mod reach;

use super::hydrography::{Hydrography, Maker, on_map, sample, surroundings};
use super::planned::{Planned, Planner};
use super::shoreline::WetNodes;
use super::{
    Figure, FigureBvh, FigureChannels, Point, contains, corners, distance, minus, overlap, plus,
};
use landform_core::base::{Corners, Grid, Positions, Progress, Threads, ticks};
use landform_core::erosion::Extent;
use landform_core::program::{Sampler, SamplerExt};
use landform_core::tiles::{Address, Store, Tiles};
use landform_core::water::{Lake, River, RiverExt};
use reach::Reach;
use serde::{Deserialize, Serialize};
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
/// Drained water tapers over this many times its depth, on each side of where it ends.
const TAPER_DEPTHS: f64 = 2.0;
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
    /// A bounding box of the step's earthworks. No lake beyond it is moved.
    pub earthworks: [Point; 2],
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
            let whole = [match source.maker {
                Maker::Lake(_) => self.spec.earthworks,
                _ => corners(self.spec.zones.iter().flatten().copied(), 0.0),
            }];
            for zone in if is_drawn { &whole[..] } else { &self.spec.zones } {
                progress(0.0).then_some(())?;
                let zone = zone.map(in_world);
                // A zone with too many tiles to list has no marks.
                let waters = self
                    .above
                    .waters_of(index, zone, Extent::CLIPPED, &Threads::Caller, &|_| true)
                    .unwrap_or_default();
                for river in waters.rivers {
                    let pieces = if is_drawn { vec![river] } else { river.clipped(zone) };
                    reaches.extend(pieces.iter().map(|piece| self.follow(piece, is_drawn, zone)));
                }
                for lake in waters.lakes {
                    let is_near = overlap(surroundings(&lake), self.spec.earthworks);
                    if is_near && !lakes.contains(&lake.deepest) {
                        lakes.push(lake.deepest);
                        self.mark_lake(&lake, &mut marks);
                    }
                }
            }
        }
        // A tributary can be backed up only after its river, and must not be kept until then.
        self.mark_rivers(&reaches, Reach::back_up, &mut marks);
        loop {
            let mut all = marks.clone();
            self.mark_rivers(&reaches, Reach::keep, &mut all);
            let bvh = FigureBvh::new(&self.figures(&all));
            for reach in &reaches {
                reach.drain(&self.levels(reach, &bvh), &self.spec, &mut all);
            }
            // The two kinds of mark share a sum, so one that drains would cut a cliff in the banks
            // of one that backs up.
            marks.backed_up.retain(|own| !all.drained.iter().any(|other| meet(own, other)));
            if marks.backed_up.len() == all.backed_up.len() {
                return Some(all);
            }
        }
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

/// Whether the blends of two polygons overlap, as far as the second one's corners show.
fn meet(
    (first, first_blend): &(Vec<Point>, f64),
    (second, second_blend): &(Vec<Point>, f64),
) -> bool {
    let reach = first_blend + second_blend;
    let bvh = FigureBvh::new(&[Figure::polygon(first, 0.0).softened(reach, 0.0).measured()]);
    second.iter().any(|&at| f64::from(bvh.at(at).distance) < reach)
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

    /// Applies `mark` to each river, again and again until it adds nothing.
    fn mark_rivers(
        &self,
        reaches: &[Reach],
        mark: fn(&Reach, &[f32], &CaptureSpec, &mut Marks),
        marks: &mut Marks,
    ) {
        for _ in 0..MAX_PASSES {
            let bvh = FigureBvh::new(&self.figures(marks));
            let count = marks.outlines().count();
            for reach in reaches {
                mark(reach, &self.levels(reach, &bvh), &self.spec, marks);
            }
            if marks.outlines().count() == count {
                break;
            }
        }
    }

    /// Keeps or drains a lake that the step would tilt.
    fn mark_lake(&self, lake: &Lake, marks: &mut Marks) {
        let floor = self.above.last_gauge().floor_of(lake);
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

    /// Samples a river, in short steps wherever it is near the earthworks.
    fn follow(&self, river: &River, is_whole: bool, zone: [Point; 2]) -> Reach {
        /// The most steps between two points of a river.
        const MAX_STEPS: f64 = 32.0;
        let listed = self.trials(&river.points.iter().map(on_map).collect::<Vec<_>>());
        let mut places = vec![on_map(&river.points[0])];
        let mut widths = vec![river.points[0].width];
        for (pair, trials) in river.points.windows(2).zip(listed.windows(2)) {
            let [from, to] = [&pair[0], &pair[1]].map(on_map);
            let length = distance(from, to);
            let is_near = |trial: &Trial| {
                trial.is_moved() || f64::from(trial.distance) < length + self.spec.strip
            };
            let step = if trials.iter().any(is_near) { MIN_STEP } else { f64::MAX };
            let count = libm::fmin((length / step).ceil(), MAX_STEPS);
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
