//! The foundation of [`landform`](https://docs.rs/landform): the program that a recipe is lowered to,
//! the store of simulated tiles, and the interface of an erosion engine.
//!
//! This crate serves `landform`, which asks for an exact version of it and re-exports the types that
//! its users need. All else here can change in any release.

#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "most of what is public here is so only for Landform's own crates")]

// The layers, from the lowest up. Each imports only those before it.
pub mod base;

pub mod tiles;

pub mod program;

pub mod stencil;

pub mod water;

pub mod meander;

pub mod erosion;

pub mod lowering;

pub mod engine;

pub mod drainage;
