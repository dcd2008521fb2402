//! Computing on lattices of nodes: planes of floats, passes that read a node's neighbours, and
//! pyramids of such lattices in tiles.

pub mod directory;
mod image;
mod input;
mod kernel;
mod lattices;
mod pages;
mod plane;
pub mod pyramid;
mod relax;
pub mod scalar;
mod window;

pub use image::{Image, Tap, combine};
pub use input::Input;
pub use kernel::Kernel;
pub use lattices::{Axis, Lattices, MAX_TILES, Run, TILE, TileLayer, too_many_tiles};
pub use pages::{Page, TileFinder};
pub use plane::{DISTANCES, Plane};
pub use window::{Around, SIDES, Window, least, most, steepness, zip};
