//! What every floor uses: errors, units, grids, colours and threads.

#[macro_use]
mod options;

mod color;
mod error;
mod files;
mod fingerprint;
mod grid;
mod parallel;
mod problem;
mod units;

pub use color::Color;
pub use error::{Error, Result};
pub(crate) use error::{check_length, require};
pub(crate) use files::open_regular;
pub(crate) use fingerprint::Fingerprint;
pub use grid::Grid;
pub(crate) use grid::{locate, locate_area};
pub(crate) use parallel::{Progress, Shareable, Threads, lock};
pub use problem::Problem;
pub(crate) use problem::{Mistake, Remark, Span, suggestion};
pub(crate) use units::{Corners, TICK, metres, ticks};
