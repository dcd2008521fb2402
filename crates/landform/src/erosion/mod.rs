//! Valleys, rivers and lakes.
//!
//! An [`Erosion`] simulates the land in tiles, and reads them as a [`Surface`] at any position.
//! `island` is the method of recipe version 1, and `rivers` that of version 2. `weather`
//! stands apart: it adds gullies to any land, and makes no water.

pub(crate) mod island;
pub(crate) mod rivers;
mod surface;
mod water;
pub(crate) mod weather;

pub(crate) use surface::Surface;
pub use water::{Lake, Mouth, River, RiverPoint, Waters};
pub(crate) use water::{RUNOFF, rim_of};

use crate::base::{Corners, Progress, Result, Threads};
use crate::program::{Bounds, Reader};

/// A reader whose channels are those of a [`Surface`].
pub(crate) trait Erosion: Reader {
    /// The metres between its samples.
    fn cell(&self) -> f64;

    /// The metres that its detail is measured in.
    fn grain(&self) -> f64 {
        self.cell()
    }

    /// Those of each channel, given those of the height before it.
    fn bounds(&self, height: Bounds) -> Surface<Bounds>;

    /// What its user should know.
    fn caveat(&self) -> Option<&'static str> {
        None
    }

    /// The rivers that have a point in an area, and the lakes there. With [`Extent::Clipped`], a
    /// river may be cut short anywhere outside it.
    fn waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters>;

    /// Where rivers in or near an area run onto kept ground.
    fn dams(&self, _area: Corners, _threads: &Threads) -> Vec<[f64; 2]> {
        Vec::new()
    }
}

/// How much of a river a query wants.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Clipped,
}

/// Whether a plane of `cells` starts, and the lists and segments after it, lead only to what is there.
fn lists_are_sound(data: &[f32], cells: usize, segment: usize) -> bool {
    let Some((starts, lists)) = data.split_at_checked(cells) else { return false };
    let index = |value: &f32| *value as u32 as usize;
    let is_segment =
        |name: &f32| lists.len().checked_sub(segment).is_some_and(|last| index(name) <= last);
    starts.is_sorted_by_key(index)
        && lists.get(..index(&starts[cells - 1])).is_some_and(|names| names.iter().all(is_segment))
}
