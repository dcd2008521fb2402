//! Running a program on the CPU.

mod block;
mod plan;
mod point;
mod shortcut;

pub(crate) use block::{Positions, Results};
pub(crate) use plan::Plan;
