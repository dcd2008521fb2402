//! The queries that a world can make of its erosion, whichever engine simulates it.

use crate::base::{Corners, Progress, Result, Threads};
use crate::program::Reader;
use crate::water::Waters;
use std::any::Any;

/// One world's erosion simulation, as queries see it.
pub trait Erosion: Reader + Any {
    /// The node spacing of the level that gives the world its heights, in metres.
    fn cell(&self) -> f64;

    /// The node spacing of each pyramid level in metres, the finest first. An engine with no
    /// pyramid returns an empty list.
    fn cells(&self) -> Vec<f64>;

    /// A warning about the simulation, to show to the user.
    fn warning(&self) -> Option<&'static str> {
        None
    }

    /// The rivers that have a point in an area, and the lakes there. The area's corners are in metres.
    fn waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters>;

    /// Whether a river or a lake that is drawn above the step has joined its network at a position, and
    /// so is among its [waters](Self::waters).
    fn takes_in(&self, _at: [f64; 2], _is_lake: bool) -> bool {
        false
    }

    /// The points in or near an area where rivers run onto ground that `Erode`'s `keep` mask
    /// protects. The area's corners are in ticks.
    fn dams(&self, _area: Corners, _threads: &Threads) -> Vec<[f64; 2]> {
        Vec::new()
    }
}

/// How much of an area's water a query wants.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Whether a river may be cut short anywhere outside the area.
    pub is_clipped: bool,
    /// Whether it wants lakes. They always come whole, which can mean eroding far beyond the area.
    pub has_lakes: bool,
}

impl Extent {
    pub const WHOLE: Self = Self { is_clipped: false, has_lakes: true };
    pub const CLIPPED: Self = Self { is_clipped: true, has_lakes: true };

    pub fn without_lakes(self) -> Self {
        Self { has_lakes: false, ..self }
    }
}
