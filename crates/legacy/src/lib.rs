//! The erosion engines of earlier recipe versions. They exist only so that saved worlds open
//! unchanged, so their bits never change.
//!
//! This crate serves [`landform`](https://docs.rs/landform), which asks for an exact version of it, and
//! uses it only where a recipe's version picks its engine.

#![forbid(unsafe_code)]

mod islands;
mod rivers;

pub use islands::IslandEngine;
pub use rivers::RiverEngine;
