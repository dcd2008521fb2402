//! Finds the place in the example that matches one site.

use crate::descriptor::{self, Descriptor, Relief, Style};
use crate::example::{Entry, Level};
use crate::index::Key;
use crate::patch::Patch;
use crate::tuning::{self, Stage};
use crate::vector::{Axes, Vector};
use landform_core::stencil::scalar::roll;

/// A site likes or dislikes the example in squares of this many cells.
const DISLIKE_CELLS: u16 = 12;
/// The cells by which a match is shifted, in each round of refining it.
const SHIFTS: [f32; 2] = [1.0, 0.5];
/// The tangent of half the angle by which it is turned, for each cell of a shift.
const TURN: f32 = 0.075;
/// Refining seldom lowers a cost to less than this share.
const BEST_REFINEMENT: f32 = 0.7;

/// A place in the example, with the directions there of the target's uphill axes.
#[derive(Clone, Copy)]
struct Pose {
    origin: Vector,
    axes: Axes,
}

#[derive(Clone, Copy)]
struct Match {
    pose: Pose,
    cost: f32,
    strength: f32,
    gradient: Vector,
}

/// A site's patch, and how badly it matches.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub patch: Patch,
    pub cost: f32,
}

/// What one site is looking for.
pub(crate) struct Search<'a> {
    example: &'a Level,
    stage: Stage,
    /// The axes that point up the target's slope.
    axes: Axes,
    target: Descriptor,
    style: Style,
    /// The seed of the site's dislikes.
    seed: u32,
}

fn cheaper(a: Match, b: Match) -> Match {
    if b.cost < a.cost { b } else { a }
}

impl<'a> Search<'a> {
    pub fn new(
        example: &'a Level,
        stage: Stage,
        (relief, node): (&Relief, usize),
        style: Style,
        seed: u32,
    ) -> Self {
        let axes = Axes::uphill(relief.gradient(node), 1.0);
        Self { example, stage, axes, target: relief.describe(node, [0.0; 2], axes), style, seed }
    }

    /// The best patch, which may go on with one of those that are `inherited`, and its cost. `None` if the
    /// target is level.
    pub fn run(&self, inherited: impl Iterator<Item = Patch>) -> Option<Choice> {
        if self.target.strength < descriptor::strength_of_plane(tuning::MIN_SLOPE) {
            return None;
        }
        let old = self.best_of(inherited);
        let bar = old.map_or(f32::MAX, |old| old.cost * tuning::INHERITED_COST);
        let is_settled = old.is_some_and(|old| old.cost < tuning::GOOD_ENOUGH.at(self.stage));
        let new = if is_settled { None } else { self.fresh() };
        let new = new.filter(|new| new.cost * BEST_REFINEMENT < bar).map(|new| self.refined(new));
        new.filter(|new| new.cost < bar).or(old).map(|best| self.choice(best))
    }

    /// The best of some patches that go on from the `neighbours`, unless it is much worse than the site's
    /// `own` choice.
    pub fn joined(&self, own: Choice, neighbours: impl Iterator<Item = Patch>) -> Choice {
        let best =
            self.best_of(neighbours).filter(|best| best.cost * tuning::JOINING_COST < own.cost);
        best.map_or(own, |best| self.choice(best))
    }

    fn best_of(&self, patches: impl Iterator<Item = Patch>) -> Option<Match> {
        let mut best: Option<Match> = None;
        for patch in patches {
            let pose = Pose { origin: patch.origin, axes: patch.axes.after(self.axes) };
            let is_same = |best: Match| {
                (0..2).all(|axis| (best.pose.origin[axis] - pose.origin[axis]).abs() < 0.01)
            };
            if !best.is_some_and(is_same) {
                self.example.prefetch(pose.origin);
                best = best.into_iter().chain(self.judge(pose)).reduce(cheaper);
            }
        }
        best
    }

    fn judge(&self, pose: Pose) -> Option<Match> {
        let (node, offset) = self.example.usable_node(pose.origin)?;
        let own = self.example.relief.describe(node, offset, pose.axes);
        let cost = self.target.cost(&own) * (1.0 + self.style_penalty(self.example.style(node)));
        Some(Match { pose, cost, strength: own.strength, gradient: own.gradient })
    }

    fn style_penalty(&self, style: Style) -> f32 {
        let [a, b] = [0, 1].map(|part| f32::from(style[part]) - f32::from(self.style[part]));
        (a * a + b * b) * tuning::STYLE_WEIGHT / (Level::STYLE_UNIT * Level::STYLE_UNIT)
    }

    /// The best of the index's matches.
    fn fresh(&self) -> Option<Match> {
        let dislike = |entry: Entry| {
            let [column, row] = entry.place.map(|at| usize::from(at / DISLIKE_CELLS));
            roll(self.seed, row << 16 | column) * tuning::DISLIKE.at(self.stage)
        };
        // Distances in the index grow with the square root of a cost.
        let penalty = |entry: Entry| 0.5 * dislike(entry) + 0.3 * self.style_penalty(entry.style);
        let effort = tuning::EFFORT.at(self.stage);
        let key = Key::new(&self.target, self.style);
        let entries = self.example.index.nearest(&key, effort, penalty);
        let entries: Vec<_> = entries.collect();
        entries.iter().for_each(|entry| self.example.prefetch(entry.place.map(f32::from)));
        let judged = entries.into_iter().filter_map(|entry| {
            let pose = Pose { origin: entry.place.map(f32::from), axes: self.example.axes(entry) };
            self.judge(pose).map(|own| (own.cost * (1.0 + dislike(entry)), own))
        });
        judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, best)| best)
    }

    /// Shifts and turns a match for as long as that helps.
    fn refined(&self, mut best: Match) -> Match {
        for shift in SHIFTS {
            for [east, south, turn] in
                [[shift, 0.0, 0.0], [0.0, shift, 0.0], [0.0, 0.0, shift * TURN]]
            {
                let Pose { origin: [x, z], axes } = best.pose;
                let moved = |sign: f32| Pose {
                    origin: [x + sign * east, z + sign * south],
                    axes: axes.turned(sign * turn),
                };
                let mut tries = [1.0, -1.0].into_iter().filter_map(|sign| self.judge(moved(sign)));
                best = tries.find(|own| own.cost < best.cost).unwrap_or(best);
            }
        }
        best
    }

    fn choice(&self, Match { pose, cost, strength, gradient }: Match) -> Choice {
        let gain =
            (self.target.strength / strength).clamp(1.0 / tuning::MAX_GAIN, tuning::MAX_GAIN);
        let lean =
            [0, 1].map(|axis| tuning::LEAN * (self.target.gradient[axis] - gain * gradient[axis]));
        let axes = pose.axes.after(self.axes.inverse());
        Choice {
            patch: Patch { origin: pose.origin, axes, gain, lean: self.axes.apply(lean) },
            cost,
        }
    }
}
