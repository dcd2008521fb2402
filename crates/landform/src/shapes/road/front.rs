//! The order in which a search goes on from its states.
//!
//! States wait in *stretches*, by how near the goal they have come. It sweeps those from the start to
//! the goal, again and again, and takes the best few of each. So easy ground is not searched through
//! while a hard climb waits, and no state is lost.

use super::profile::order;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The states that go on from each stretch in a sweep, and from the one that has come furthest.
const BEAM: u32 = 40;
const SPEARHEAD: u32 = 1000;

#[derive(Default)]
pub(super) struct Front {
    /// Stretch 0 is at the goal.
    waiting: BTreeMap<u32, BinaryHeap<Reverse<(i64, u32)>>>,
    /// Where the sweep is, and how many states have gone on from there.
    current: u32,
    spent: u32,
}

impl Front {
    pub fn push(&mut self, stretch: u32, estimate: f64, state: u32) {
        self.waiting.entry(stretch).or_default().push(Reverse((order(estimate), state)));
    }

    /// Notes that the latest state did go on.
    pub fn spend(&mut self) {
        self.spent += 1;
    }

    pub fn pop(&mut self) -> Option<u32> {
        let ahead = self.waiting.range(..self.current).next_back().map(|(&stretch, _)| stretch);
        let allowance = if ahead.is_some() { BEAM } else { SPEARHEAD };
        if self.spent >= allowance || !self.waiting.contains_key(&self.current) {
            self.current = ahead.or(self.waiting.keys().next_back().copied())?;
            self.spent = 0;
        }
        let stretch = self.waiting.get_mut(&self.current)?;
        let Reverse((_, state)) = stretch.pop()?;
        if stretch.is_empty() {
            self.waiting.remove(&self.current);
        }
        Some(state)
    }
}
