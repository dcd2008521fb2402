//! Landform's current simulations: the erosion engine of the newest recipe version, and the
//! simulation behind the `Weather` step.
//!
//! This crate serves [`landform`](https://docs.rs/landform), which asks for an exact version of it.
//! Its interface can change in any release.

#![forbid(unsafe_code)]

mod rivers;

pub mod weather;

pub use rivers::StreamPowerEngine;
