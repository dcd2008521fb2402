//! Running long work without blocking the window: on threads, or in a browser on web workers.
//!
//! Both back ends offer `start`, which runs a [task](crate::task::Task), and `repeat`, which runs
//! work in short steps.

#[cfg(not(target_family = "wasm"))]
mod threads;
#[cfg(not(target_family = "wasm"))]
pub(crate) use threads::{repeat, spawn, start};

#[cfg(target_family = "wasm")]
mod helpers;
#[cfg(target_family = "wasm")]
pub(crate) mod time_slices;
#[cfg(target_family = "wasm")]
pub(crate) mod web_workers;
#[cfg(target_family = "wasm")]
pub(crate) use {time_slices::repeat, web_workers::start};
