//! The flat layer: the records and calls that the bindings for C, C#, JavaScript and Python share.
//!
//! Each is declared once, with a macro that also describes it. `tests/bindings` writes each binding's
//! code from those descriptions, and fails if that code is out of date or if a binding lacks a call.
//! `docs/architecture.md` says how to add one.

#[macro_use]
pub mod description;

pub mod chunks;
pub mod edits;
pub mod jobs;
pub mod paths;
pub mod places;
pub mod sampling;
pub mod water;
pub mod world;

use description::Section;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Everything that the bindings offer.
pub const SECTIONS: &[Section] = &[
    world::SECTION,
    sampling::SECTION,
    water::SECTION,
    places::SECTION,
    paths::SECTION,
    edits::SECTION,
    chunks::SECTION,
    jobs::SECTION,
];

/// A place on the map, as (x, z).
pub type Point = [f64; 2];
/// A place or a direction, as (x, y, z).
pub type Vector = [f64; 3];
/// A width and a depth.
pub type Extent = [f64; 2];
/// The north-west and the south-east corner of a rectangle.
pub type Area = [Point; 2];
/// A position in one of a world's lists of names.
pub type Index = u32;
/// Tells long work whether to go on. A binding supplies it, and its users never see it.
pub type Proceed<'a> = &'a (dyn Fn() -> bool + Sync);

/// For a binding that has no way to interrupt.
pub const ALWAYS: Proceed<'static> = &|| true;

/// Locks a mutex. A panic leaves nothing here half changed, so a poisoned lock is as good as any.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn converted<T: Into<U>, U>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}
