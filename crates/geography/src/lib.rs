//! The simulations of the steps `Plates` and `Climate`.
//!
//! This crate serves [`landform`](https://docs.rs/landform), which asks for an exact version of it.
//! Its interface can change in any release.

#![forbid(unsafe_code)]

pub mod climate;
pub mod plates;
mod shapes;
