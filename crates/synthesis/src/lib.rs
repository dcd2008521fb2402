//! The simulation of the `Like` step: detail for any land, copied from a real elevation map.
//!
//! This crate serves [`landform`](https://docs.rs/landform), which asks for an exact version of it.
//! Its interface can change in any release.
//!
//! The method is patch-based super-resolution on a pyramid of lattices. Level 0, the *guide*, is the
//! step's input. Each further level doubles its parent into a *target*. At *sites* about eight nodes
//! apart, it finds the place in the *example* that would look most like the target if it were as
//! blurred, turned to the same slope. The sharp *patches* from there are blended as gradients, and
//! integrated to heights.
//!
//! ```text
//! parent's land ─▶ drainage ─▶ sites ─▶ blend ─▶ solve ─▶ contrast ─▶ pins ─▶ breach ─▶ masks
//!     example ─▶ descriptor, index ─┴───────┘
//! ```
//!
//! All lengths and heights are in cells of the level at hand, so that slopes are the same on each.

#![forbid(unsafe_code)]

mod blend;
mod breach;
mod contrast;
mod descriptor;
mod drainage;
mod example;
mod index;
mod land;
mod masks;
mod patch;
mod pins;
mod quantile;
mod search;
mod sites;
mod solve;
mod stencil;
#[cfg(test)]
mod tests;
mod tuning;
mod vector;

pub use example::{Example, Survey, Unsuitable};
pub use stencil::Synthesis;
