//! Taking turns, and printing the result.

use std::time::{Duration, Instant};

/// Long enough for each side to meet a quiet moment on a shared machine.
const ROW_TIME: Duration = Duration::from_secs(12);

/// Whether the command's arguments leave a row in.
pub fn is_chosen(work: &str) -> bool {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    chosen.is_empty() || chosen.iter().any(|word| work.contains(word))
}

/// Prints one row, if it is chosen. Both sides give seconds for `samples`. The ratio `must` be at
/// least this, unless that is 0.
pub fn row(
    names: [&str; 2],
    must: f64,
    samples: usize,
    ours: impl FnMut() -> f64,
    theirs: impl FnMut() -> f64,
) {
    row_within(ROW_TIME, names, must, samples, ours, theirs);
}

/// As [`row`], for one of many whose work takes a millisecond.
pub fn short_row(
    names: [&str; 2],
    must: f64,
    samples: usize,
    ours: impl FnMut() -> f64,
    theirs: impl FnMut() -> f64,
) {
    row_within(ROW_TIME / 8, names, must, samples, ours, theirs);
}

fn row_within(
    time: Duration,
    [work, against]: [&str; 2],
    must: f64,
    samples: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) {
    if !is_chosen(work) {
        return;
    }
    // The first turn may have to build a rival.
    let mut best = [ours(), theirs()];
    let start = Instant::now();
    while start.elapsed() < time {
        best = [best[0].min(ours()), best[1].min(theirs())];
    }
    let [own, other] = best.map(|seconds| seconds * 1e9 / samples as f64);
    let ratio = other / own;
    let verdict = if ratio < must { format!(" under {must}×") } else { String::new() };
    println!("| {work} | {against} | {own:.2} | {other:.2} | **{ratio:.2}×**{verdict} |");
}

/// Prints the row of some work that has no rival, if it is chosen. `time` gives seconds for `samples`.
pub fn solo_row(work: &str, samples: usize, mut time: impl FnMut() -> f64) {
    if !is_chosen(work) {
        return;
    }
    // The first turn may have to make tiles.
    let mut best = time();
    let start = Instant::now();
    while start.elapsed() < ROW_TIME / 2 {
        best = best.min(time());
    }
    println!("| {work} | {:.2} |", best * 1e9 / samples as f64);
}
