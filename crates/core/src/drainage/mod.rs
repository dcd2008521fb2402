//! Drainage networks on a pyramid of lattices: the parts that the erosion engines of versions 2 and 3
//! share. Saved worlds depend on their bits, so an engine that needs something else writes its own.
//!
//! These terms are used throughout:
//!
//! - Level 0, the *top*, is the coarsest, and each further level is twice as fine as its *parent*.
//! - A *node* is a point of a lattice, and a *plane* holds one value for each node of a window.
//! - A *reach* is a node that a river runs through. It drains to its *receiver*, and those that
//!   drain to it are its *donors*.
//! - The *natural cell* is the finest cell that the input's features call for.
//! - The *detail unit* is the length that soil, gullies and crags are measured in.
//! - *Kept ground* is what the step's `keep` parameter protects from erosion.
//! - A *ramp* is a pair of constants: the inputs at which a blend factor is 0 and 1.

mod areas;
mod curve;
mod dams;
mod flow;
mod layout;
mod line;
mod network;
pub mod regolith;
pub mod segments;
mod shores;
mod stages;
mod streams;
mod waters;

pub use areas::{RECOUNT_STEPS, join, pass_on_captures, recount};
pub use curve::Curve;
pub use dams::find_dams;
pub use flow::{accumulate, untangle};
pub use layout::{Layer, Layout};
pub use line::{Line, heading, nearest};
pub use network::{NO_RECEIVER, Network, Reach};
pub use stages::{PlaneName, StageTile, View};
pub use streams::{BANK, MAX_HALF_WIDTH, STREAM_RADIUS, Streams, WetReach, round_level};
pub use waters::{Surfaces, TileSummary, find_waters, unjittered};

/// A node that drains this many cells is a river, which all finer levels keep.
pub const RIVER_CELLS: f32 = 6.0;
