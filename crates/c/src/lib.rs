//! Landform for C. `cbindgen.toml` states the conventions, and `README.md` is the manual.
//! Most functions are in `generated.rs`, which the tests of `landform-flat` write.
//!
//! A pointer to one thing is an `Option` of a reference or a box, so null is handled in safe code.

#![allow(unsafe_code, reason = "it is all a foreign boundary")]
#![allow(clippy::missing_safety_doc, reason = "pointers must be as the header's conventions say")]

pub mod boundary;
pub mod chunk;
pub mod edits;
#[rustfmt::skip]
pub mod generated;
pub mod handles;
pub mod queries;
pub mod stream;
pub mod values;
pub mod world;
