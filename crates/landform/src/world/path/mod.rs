//! Pathfinding on foot: A* (Hart, Nilsson and Raphael, 1968) on a grid that is sampled on demand.
//!
//! A long search is guided by a backward one on a coarser grid. The path that is found is walked in short
//! steps, and where it meets something that the grid missed, the search is repeated with every move there checked so.

mod field;
mod search;

use super::World;
use crate::shapes::{Point, distance};
use field::{Field, Node};
use landform_core::base::{Grid, Result, locate, require};
use search::{Search, Step};

/// Maximum number of nodes that a search may have to visit.
const MAX_NODES: f64 = 2e7;
/// A path of more steps than this has a guide, whose steps are this many times as long.
const MAX_UNGUIDED: f64 = 200.0;
const GUIDE_STEP: i64 = 8;
/// The guide goes on until it has seen all that costs this many times its own best path.
const GUIDE_BREADTH: f64 = 1.1;
/// The weight of the guide's costs. Overestimating finds a good path quickly, though not the best.
const GUIDE_WEIGHT: f64 = 1.3;

options! {
    /// The limits and costs of movement for [`World::find_path`]. A metre on level, dry ground
    /// costs 1.
    pub struct Walker {
        /// The spacing of the search grid, in metres. Narrower gaps can be missed.
        spacing: f64 = 4.0,
        /// The steepest ground that can be crossed, in degrees, measured over the spacing.
        max_slope: f64 = 35.0,
        /// The highest ledge or wall that can be climbed, in metres, on top of that slope.
        max_step: f64 = 0.6,
        /// The deepest water that can be crossed, in metres.
        max_depth: f64 = 0.5,
        /// The extra cost of each metre up or down.
        climb_cost: f64 = 4.0,
        /// The extra cost of each metre through water.
        water_cost: f64 = 4.0,
        /// The cost of a metre on a road or its bridge, from 0.1 to 1.
        road_cost: f64 = 0.6,
        /// A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.
        cost_field: Option<String> = None,
        /// How far the path can stray from the rectangle around its ends, in metres.
        detour: f64 = 500.0,
    }
}

/// What keeps a walker from going on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Barrier {
    /// A slope, a ledge or a wall.
    Steepness,
    /// Water that is too deep.
    Water,
    /// Ground that the walker's `cost_field` forbids.
    Cost,
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoPath {
    /// What is in the way at `at`.
    pub barrier: Barrier,
    /// The end that cannot be stood on, or else the nearest place to the goal that can be reached, as (x, z).
    pub at: [f64; 2],
    /// Whether the search came to the limit of the walker's `detour`, so that a greater one may find a way.
    pub needs_detour: bool,
}

impl std::fmt::Display for NoPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = match self.barrier {
            Barrier::Steepness => "ground that is too steep",
            Barrier::Water => "water that is too deep",
            Barrier::Cost => "ground that `cost_field` forbids",
        };
        let [x, z] = self.at.map(|at| at.round() + 0.0);
        let cure =
            if self.needs_detour { "; a greater `detour` may find a way around" } else { "" };
        write!(f, "there is no path past {what} at {x},{z}{cure}")
    }
}

impl std::error::Error for NoPath {}

/// A path as (x, y, z) points on the ground or on a bridge, or why there is none.
pub type PathResult = std::result::Result<Vec<[f64; 3]>, NoPath>;

/// A search for a path that can be advanced a little at a time. See [`World::start_path`].
pub struct PathSearch {
    ends: [Point; 2],
    goal: Node,
    field: Field,
    search: Search,
    /// The backward search on the coarse grid, and whether it is finished.
    guide: Option<(Field, Search, bool)>,
    result: Option<PathResult>,
}

impl std::fmt::Debug for PathSearch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PathSearch").field("ends", &self.ends).finish_non_exhaustive()
    }
}

impl World {
    /// Finds a cheap path between two (x, z) positions, as (x, y, z) points on the ground. Up to 200 times the walker's
    /// `spacing`, it is the cheapest. It prefers roads and uses their bridges, and the result is the same on every
    /// machine. `None` if there is no path; [`Self::start_path`] says why.
    ///
    /// # Errors
    /// If an end is outside the world, if an option is out of range or names no field, or if the search could have to
    /// visit more than 20 million grid nodes.
    pub fn find_path(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        walker: &Walker,
    ) -> Result<Option<Vec<[f64; 3]>>> {
        Ok(self.start_path(from, to, walker)?.finish().ok())
    }

    /// Starts the search of [`Self::find_path`], for a game to advance in each frame.
    ///
    /// # Errors
    /// As for [`Self::find_path`].
    pub fn start_path(&self, from: [f64; 2], to: [f64; 2], walker: &Walker) -> Result<PathSearch> {
        walker.check()?;
        for [x, z] in [from, to] {
            require!(
                locate(x, z).is_some(),
                "({x}, {z}) is outside the world, which ends at 1e10 m"
            );
        }
        let steps = [0, 1].map(|axis| ((to[axis] - from[axis]) / walker.spacing).round());
        let margin = (walker.detour / walker.spacing).ceil();
        let places: f64 = steps
            .map(|steps| steps.abs() + 2.0 * (margin + field::BLOCK_SIDE as f64))
            .iter()
            .product();
        require!(
            places <= MAX_NODES,
            "this search could look at {places:.0} places, and 20 million are the most; widen `spacing`, lower `detour`, or go in stages"
        );
        let goal = steps.map(|steps| steps as i64);
        let limits =
            [goal.map(|at| at.min(0) - margin as i64), goal.map(|at| at.max(0) + margin as i64)];
        let field = |step: i64| {
            let limits = [
                limits[0].map(|at| at.div_euclid(step)),
                limits[1].map(|at| (at + step - 1).div_euclid(step)),
            ];
            Field::new(
                self,
                walker,
                Grid::new(from, walker.spacing * step as f64, [1; 2])?,
                limits,
                step > 1,
            )
        };
        let guide = match distance(steps, [0.0; 2]) > MAX_UNGUIDED {
            true => Some((field(GUIDE_STEP)?, Search::new(coarse(goal), [0; 2]), false)),
            false => None,
        };
        Ok(PathSearch {
            ends: [from, to],
            goal,
            field: field(1)?,
            search: Search::new([0; 2], goal),
            guide,
            result: None,
        })
    }
}

/// The guide's nearest node.
fn coarse(node: Node) -> Node {
    node.map(|at| (at + GUIDE_STEP / 2).div_euclid(GUIDE_STEP))
}

impl PathSearch {
    /// Visits up to this many nodes, each of which takes about a microsecond on land that is
    /// [ready](World::is_ready). Returns the result once there is one.
    pub fn advance(&mut self, nodes: usize) -> Option<&PathResult> {
        for _ in 0..nodes {
            if self.result.is_some() {
                break;
            }
            self.result = self.visit();
        }
        self.result.as_ref()
    }

    /// Searches to the end.
    ///
    /// # Errors
    /// If there is no path.
    pub fn finish(mut self) -> PathResult {
        loop {
            if let Some(result) = self.result.take().or_else(|| self.visit()) {
                return result;
            }
        }
    }

    fn visit(&mut self) -> Option<PathResult> {
        if self.search.is_new() {
            for (node, at) in [[0; 2], self.goal].into_iter().zip(self.ends) {
                if let Some(barrier) = self.field.barrier_at(node) {
                    return Some(Err(NoPath { barrier, at, needs_detour: false }));
                }
            }
        }
        if let Some((field, search, is_done @ false)) = &mut self.guide {
            let least = field.least_cost();
            let step =
                search.visit(field, |node| least * distance(node.map(|at| at as f64), [0.0; 2]));
            *is_done = step == Step::Exhausted || search.has_passed(GUIDE_BREADTH);
            return None;
        }
        let (goal, least) = (self.goal, self.field.least_cost());
        let straight =
            |node: Node| least * distance(node.map(|at| at as f64), goal.map(|at| at as f64));
        let guide = self.guide.as_ref();
        let remaining = |node: Node| match guide {
            Some((field, ..)) => {
                GUIDE_WEIGHT
                    * libm::fmax(
                        field.cost_around(node, GUIDE_STEP).unwrap_or(f64::MAX / 4.0),
                        straight(node),
                    )
            }
            None => straight(node),
        };
        let known = guide.map_or(f64::MAX, |(_, search, _)| GUIDE_WEIGHT * search.horizon());
        match self
            .search
            .visit(&mut self.field, |node| libm::fmin(remaining(node), known + straight(node)))
        {
            Step::Visited => None,
            Step::Exhausted => Some(Err(self.search.failure(&mut self.field))),
            Step::Arrived => {
                let points = self.field.walk(self.goal, self.ends);
                if points.is_none() {
                    self.search = Search::new([0; 2], self.goal);
                    self.field.forget_costs();
                }
                points.map(Ok)
            }
        }
    }
}

impl Walker {
    fn check(&self) -> Result<()> {
        let ranges = [
            ("spacing", self.spacing, 0.01..=1e6),
            ("max_slope", self.max_slope, 0.0..=90.0),
            ("max_step", self.max_step, 0.0..=f64::INFINITY),
            ("max_depth", self.max_depth, 0.0..=f64::INFINITY),
            ("climb_cost", self.climb_cost, 0.0..=1e6),
            ("water_cost", self.water_cost, 0.0..=1e6),
            ("road_cost", self.road_cost, 0.1..=1.0),
            ("detour", self.detour, 0.0..=1e9),
        ];
        for (name, value, range) in ranges {
            let [least, most] = [range.start(), range.end()];
            require!(
                range.contains(&value),
                "`{name}` must be from {least} to {most}, not {value}"
            );
        }
        Ok(())
    }
}
