//! Landform for JavaScript. `lib/` wraps this as a package, and `README.md` is the manual.

mod chunk;
mod convert;
mod edits;
#[rustfmt::skip]
mod generated;
mod handles;
mod world;
