//! Measuring the time that each step of a recipe takes.

use crate::program::Origin;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

pub(super) type Times = BTreeMap<Origin, Duration>;

thread_local! {
    /// The times so far, while they are measured. A run takes them, so that one within it is not counted twice.
    pub(super) static TIMES: Cell<Option<Times>> = const { Cell::new(None) };
}

/// The time that each step takes in the grids that `work` fills on this thread. It needs a clock.
pub fn time_steps(work: impl FnOnce()) -> BTreeMap<Origin, Duration> {
    TIMES.set(Some(Times::new()));
    work();
    TIMES.take().unwrap_or_default()
}
