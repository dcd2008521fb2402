//! Rasterises straight lines as chains of neighbouring nodes.

use super::NO_RECEIVER;

/// The flow direction of a step, indexed by its south and then its east part, each from -1 to 1.
const DIRECTIONS: [[u8; 3]; 3] = [[5, 6, 7], [4, NO_RECEIVER, 0], [3, 2, 1]];

/// The flow direction that heads from one node towards another.
#[inline]
pub fn heading(from: [i32; 2], to: [i32; 2]) -> u8 {
    let [east, south] = [0, 1].map(|axis| (to[axis] - from[axis]).signum());
    DIRECTIONS[(south + 1) as usize][(east + 1) as usize]
}

/// Rounds to the nearest integer, for values above -64.
#[inline]
pub fn nearest(at: f32) -> i32 {
    // A cast of a positive number rounds down.
    (at + 64.5) as i32 - 64
}

/// A straight line, divided into steps from node to node.
pub struct Line {
    pub start: [f32; 2],
    pub end: [f32; 2],
    pub steps: i32,
    /// How many of the steps lie on land.
    pub drawn: i32,
}

impl Line {
    #[inline]
    pub fn new(start: [f32; 2], end: [f32; 2]) -> Self {
        let [east, south] = [0, 1].map(|axis| (nearest(end[axis]) - nearest(start[axis])).abs());
        Self { start, end, steps: east.max(south), drawn: east.max(south) }
    }

    #[inline]
    pub fn point(&self, step: i32) -> [f32; 2] {
        if step >= self.steps {
            return self.end;
        }
        let share = step as f32 / self.steps as f32;
        [0, 1].map(|axis| self.start[axis] + (self.end[axis] - self.start[axis]) * share)
    }
}
