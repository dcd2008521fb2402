//! The window and the renderer of the `landform` command. `docs/viewer.md` is their manual.
//!
//! This crate serves that command, which asks for an exact version of it. Its interface can change
//! in any release; programs build on `landform` and `landform-export`.

mod app;
mod error;
mod gl;
mod job;
mod land;
mod rings;
mod scene;
mod seeds;
mod still;

pub use app::view;
pub use error::{Error, Result};
pub use gl::Gpu;
pub use scene::{Camera, Mode, Quality, Settings, Source, View};
pub use seeds::seed_sheet;
pub use still::Renderer;
