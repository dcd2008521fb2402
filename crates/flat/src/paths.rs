//! Paths for characters.

use crate::{Point, Proceed, Vector, lock};
use landform::{Error, World};
use std::sync::Mutex;

/// An interrupt is noticed after at most this many nodes.
const BATCH: usize = 1 << 12;

/// A search for a path that can be advanced a little at a time.
#[derive(Debug)]
pub struct PathSearch(Mutex<landform::PathSearch>);

section! {
    /// What keeps a walker from going on.
    enum BarrierKind {
        /// A slope, a ledge or a wall.
        Steepness = "steepness",
        /// Water that is too deep.
        Water = "water",
        /// Ground that the walker's field of costs forbids.
        Cost = "cost",
    }

    records {
        /// Why there is no path.
        struct NoPath {
            /// What is in the way.
            barrier: BarrierKind,
            /// The end that cannot be stood on, or else the nearest place to the goal that can be reached.
            at: Point,
            /// Whether the search came to the limit of the walker's detour, so that a greater one may find a way.
            needs_detour: bool,
        }
    }

    options {
        /// The limits and costs of movement. A metre on level, dry ground costs 1.
        struct Walker {
            /// The spacing of the search's grid. Narrower gaps can be missed.
            spacing: f64 = 4.0,
            /// The steepest ground that can be crossed, in degrees.
            max_slope: f64 = 35.0,
            /// The highest ledge or wall that can be climbed, on top of that slope.
            max_step: f64 = 0.6,
            /// The deepest water that can be crossed.
            max_depth: f64 = 0.5,
            /// The extra cost of each metre up or down.
            climb_cost: f64 = 4.0,
            /// The extra cost of each metre through water.
            water_cost: f64 = 4.0,
            /// The cost of a metre on a road or its bridge, from 0.1 to 1.
            road_cost: f64 = 0.6,
            /// A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.
            cost_field: Option<String> = None,
            /// How far the path can stray from the rectangle around its ends.
            detour: f64 = 500.0,
        }
    }

    impl World {
        /// A cheap path between two places, as points on the ground or on bridges, if there is one.
        fn find_path(world: &World, from: Point, to: Point, walker: Walker, proceed: Proceed) -> Option<Vec<Vector>> {
            let search = start_path(world, from, to, walker)?;
            while !advance(&search, BATCH)? {
                if !proceed() {
                    return Err(Error::Cancelled);
                }
            }
            path(&search)
        }

        /// Starts a search for a path, which a game advances in each frame, and which says why it failed.
        fn start_path(world: &World, from: Point, to: Point, walker: Walker) -> PathSearch {
            Ok(PathSearch(Mutex::new(world.start_path(from, to, &walker.into())?)))
        }
    }

    impl PathSearch {
        /// Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes
        /// about a microsecond.
        fn advance(search: &PathSearch, nodes: usize) -> bool {
            Ok(lock(&search.0).advance(nodes).is_some())
        }

        /// The path, once the search has found one.
        [getter]
        fn path(search: &PathSearch) -> Option<Vec<Vector>> {
            Ok(lock(&search.0).advance(0).and_then(|result| result.clone().ok()))
        }

        /// Why there is no path, once the search has failed.
        [getter]
        fn failure(search: &PathSearch) -> Option<NoPath> {
            Ok(lock(&search.0).advance(0).and_then(|result| result.as_ref().err()).map(NoPath::from))
        }
    }
}

impl From<&landform::NoPath> for NoPath {
    fn from(&landform::NoPath { barrier, at, needs_detour, .. }: &landform::NoPath) -> Self {
        let barrier = match barrier {
            landform::Barrier::Water => BarrierKind::Water,
            landform::Barrier::Cost => BarrierKind::Cost,
            _ => BarrierKind::Steepness,
        };
        Self { barrier, at, needs_detour }
    }
}

impl From<Walker> for landform::Walker {
    fn from(walker: Walker) -> Self {
        Self::new()
            .spacing(walker.spacing)
            .max_slope(walker.max_slope)
            .max_step(walker.max_step)
            .max_depth(walker.max_depth)
            .climb_cost(walker.climb_cost)
            .water_cost(walker.water_cost)
            .road_cost(walker.road_cost)
            .cost_field(walker.cost_field)
            .detour(walker.detour)
    }
}

#[test]
fn the_defaults_are_those_of_the_library() {
    assert_eq!(landform::Walker::from(Walker::default()), landform::Walker::new());
}
