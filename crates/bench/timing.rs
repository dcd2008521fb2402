//! The stopwatch that both sides use.

use std::time::{Duration, Instant};

/// The least time that `work` takes, over as many runs as fit in one turn.
pub fn seconds(mut work: impl FnMut()) -> f64 {
    const TURN: Duration = Duration::from_millis(40);
    let (turn, mut least) = (Instant::now(), Duration::MAX);
    while turn.elapsed() < TURN {
        let start = Instant::now();
        work();
        least = least.min(start.elapsed());
    }
    least.as_secs_f64()
}
