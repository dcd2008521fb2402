//! Valleys, rivers and lakes.
//!
//! An [`Erosion`] simulates the land in tiles, and reads them as a [`Surface`] at any position.
//! `island` is the method of recipe version 1.

pub(crate) mod island;
mod surface;
mod water;

pub(crate) use surface::Surface;
pub use water::{Lake, Mouth, River, RiverPoint, Waters};

use crate::base::{Progress, Result, Threads};
use crate::program::{Bounds, Reader};
use crate::tiles::Tiles;

/// A reader whose channels are those of a [`Surface`].
pub(crate) trait Erosion: Reader {
    fn tiles(&self) -> &Tiles;

    /// The metres between its samples.
    fn cell(&self) -> f64;

    /// Those of each channel, given those of the height before it.
    fn bounds(&self, height: Bounds) -> Surface<Bounds>;

    /// What its user should know.
    fn caveat(&self) -> Option<&'static str>;

    /// The rivers that have a point in an area, each of them whole, and the lakes there.
    fn waters(
        &self,
        area: [[f64; 2]; 2],
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters>;
}
