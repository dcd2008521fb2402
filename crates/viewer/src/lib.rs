//! The window and the renderer of the `landform` command. `docs/viewer.md` is their manual.
//!
//! This crate serves that command, which asks for an exact version of it. Its interface can change
//! in any release; programs build on `landform` and `landform-export`.

mod app;
mod desktop;
mod error;
mod gl;
mod host;
mod job;
mod land;
mod rings;
mod scene;
mod task;
mod thumbnail;

use desktop::Desktop as Here;
pub use desktop::{Gpu, Renderer, seed_sheet, view};
pub use error::{Error, Result};
pub use scene::{Camera, Mode, Quality, Settings, Source, View};
