//! Writes a [`World`](landform::World) as heightmaps, textures and meshes that engines take as they
//! are. `docs/export.md` describes the formats.
//!
//! ```
//! use landform::{World, recipe::Export};
//! use landform_export::Exporter;
//!
//! let world = World::from_ron("World(version: 3, height: [Noise(size: 900, range: (0, 300))])")?;
//! # let folder = tempfile::tempdir()?;
//! let exports = [Export::new("height.png").size(129.0), Export::new("land.glb").size(65.0)];
//! let report = Exporter::new(&world, &folder).run(&exports)?;
//! assert_eq!(report.written.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// The layers, from the lowest up. Each imports only those before it: see `docs/architecture.md`.
mod base;

mod model;
mod roads;

mod plan;

mod evaluate;

mod encode;

mod write;

mod exporter;

pub use base::staged_file::write_whole;
pub use base::{Error, Report, Result};
pub use evaluate::Evaluator;
pub use exporter::Exporter;
pub use model::Model;
pub use plan::usual_exports;
pub use write::check_not_input;

/// What Landform's other crates use beyond the manual. It can change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::encode::marker_color;
    pub use crate::model::shape_of;
    pub use crate::roads::{Beam, bridge_beams, distinct_roads};
}

/// Runs the Rust in the repository's manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/export.md")]
struct Manual;
