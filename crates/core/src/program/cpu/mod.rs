//! Running a program on the CPU.
//!
//! A `plan` is the part of a program that some outputs need. `schedule` defers the nodes that may
//! not be needed, and `short_circuit` decides when they are not. `block` and `point` run a plan.
//! `passes` cuts a grid into blocks, and `slopes` lets the slopes of a grid reuse its heights.

mod block;
mod passes;
mod plan;
mod point;
mod registers;
mod results;
mod schedule;
mod short_circuit;
mod slopes;
mod stopwatch;

pub(super) use passes::{MAX_SECTION, Pass, evenly};
pub use plan::Plan;
pub(super) use results::Results;
pub(super) use slopes::SlopePlan;
pub use stopwatch::time_steps;
