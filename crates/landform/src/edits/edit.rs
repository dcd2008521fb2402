//! [`Edit`]: one change to a world, as a game requests it.

use super::Region;
use super::effect::Effect;
use super::saved::{Heights, Parts};
use crate::shapes::Point;
use landform_core::base::{Error, Result, metres};
use landform_import::Raster;
use landform_import::RasterExt;
use serde::{Deserialize, Serialize};

/// One change that a game makes to a world. [`Edits`](crate::Edits) hold them in order.
///
/// Lengths and heights are in metres. Beyond its [`blend`](Self::blend), an edit changes nothing but
/// the [water that it moves](Self::moves_water). Its values are validated when it is
/// [applied](crate::World::with_edits).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Parts<Heights>", into = "Parts<Heights>")]
pub struct Edit {
    pub(super) change: Change,
    pub(super) blend: f64,
    pub(super) moves_water: bool,
}

/// The kind of an [`Edit`], with its values. Each is named after the function that makes it, which
/// describes its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the parameters of those functions")]
pub enum Change {
    /// From [`Edit::flatten`].
    Flatten { region: Region, height: f64 },
    /// From [`Edit::raise`], and with a negative `by` from [`Edit::dig`].
    Raise { region: Region, by: f64 },
    /// From [`Edit::smooth`]. The smoothed `heights` lie around `center`, `spacing` apart.
    Smooth { region: Box<Region>, radius: f64, heights: Raster, center: [f64; 2], spacing: f64 },
    /// From [`Edit::path`].
    Path { points: Vec<[f64; 3]>, width: f64 },
    /// From [`Edit::stamp`], and from [merging](crate::World::merge_edits).
    Stamp { heights: Raster, center: [f64; 2], extent: [f64; 2], angle: f64, scale: f64 },
    /// From [`Edit::paint`].
    Paint { region: Region, band: String },
    /// From [`Edit::clear`] and [`Edit::clear_kind`].
    Clear { region: Region, kind: Option<String> },
    /// From [`Edit::remove`] and [`Edit::remove_id`].
    Remove { id: u64, at: [f64; 2] },
    /// From [`Edit::hole`].
    Hole { region: Region },
    /// From [`Edit::pour`].
    Pour { region: Region, level: f64 },
    /// From [`Edit::drain`].
    Drain { region: Region },
}

impl Change {
    /// Whether the change moves the ground, and does so whatever water is there.
    pub(crate) fn shapes_ground(&self) -> bool {
        matches!(
            self,
            Self::Flatten { .. }
                | Self::Raise { .. }
                | Self::Smooth { .. }
                | Self::Path { .. }
                | Self::Stamp { .. }
        )
    }
}

impl Edit {
    pub(super) fn new(change: Change) -> Self {
        Self { moves_water: change.shapes_ground(), change, blend: 0.0 }
    }

    /// Levels a region at exactly this height.
    pub fn flatten(region: Region, height: f64) -> Self {
        Self::new(Change::Flatten { region, height })
    }

    /// Lifts a region.
    pub fn raise(region: Region, by: f64) -> Self {
        Self::new(Change::Raise { region, by })
    }

    /// Lowers a region.
    pub fn dig(region: Region, depth: f64) -> Self {
        Self::raise(region, -depth)
    }

    /// Lays a path that is level across, and runs straight from each (x, y, z) to the next. It
    /// fills the field `road`, so scatter keeps off it.
    pub fn path(points: impl IntoIterator<Item = [f64; 3]>, width: f64) -> Self {
        Self::new(Change::Path { points: points.into_iter().collect(), width })
    }

    /// Adds a raster's values times `scale`, where an image's values run from 0 to 1. Its outer
    /// samples lie on the edges of a rectangle, as in [`Region::rectangle`]. One raster is kept and
    /// saved once, however often it is stamped. It must have no NaN.
    pub fn stamp(
        raster: &Raster,
        center: [f64; 2],
        extent: [f64; 2],
        angle: f64,
        scale: f64,
    ) -> Self {
        let raster = raster.as_stamp();
        let scale = scale / raster.highest_code(false).unwrap_or(1.0);
        Self::new(Change::Stamp { heights: raster.clone(), center, extent, angle, scale })
    }

    /// Paints a region with the band of this name. The colour and the scatter follow that band.
    pub fn paint(region: Region, band: &str) -> Self {
        Self::new(Change::Paint { region, band: band.to_owned() })
    }

    /// Removes all scatter from a region, and thins it out over the blend.
    pub fn clear(region: Region) -> Self {
        Self::new(Change::Clear { region, kind: None })
    }

    /// As [`Self::clear`], for the one kind of scatter with this name.
    pub fn clear_kind(region: Region, kind: &str) -> Self {
        Self::new(Change::Clear { region, kind: Some(kind.to_owned()) })
    }

    /// As [`Self::remove`], for an instance of which only its id and its (x, z) were kept.
    pub fn remove_id(id: u64, at: [f64; 2]) -> Self {
        Self::new(Change::Remove { id, at })
    }

    /// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own. Meshes,
    /// rays and scatter leave it out, and the field `hole` is 1 there. Heights stay, and it has no blend.
    pub fn hole(region: Region) -> Self {
        Self::new(Change::Hole { region })
    }

    /// Fills a region with water up to `level`. Where the ground around it is lower, a bank in its
    /// blend holds the water. That blend is at least 4 m.
    pub fn pour(region: Region, level: f64) -> Self {
        Self::new(Change::Pour { region, level })
    }

    /// Keeps all water out of a region, but for what is poured later. Where water stands around it, a
    /// bank in its blend holds that back. That blend is at least 4 m.
    pub fn drain(region: Region) -> Self {
        Self::new(Change::Drain { region })
    }

    /// A smoothing edit, from heights that have already been smoothed.
    pub(crate) fn smoothed(
        region: Region,
        radius: f64,
        heights: Raster,
        center: Point,
        spacing: f64,
    ) -> Self {
        let region = Box::new(region);
        Self::new(Change::Smooth { region, radius, heights, center, spacing }).blend(radius)
    }

    /// Eases the edit out over this many metres around its region. Without a blend, it ends in a
    /// wall.
    #[must_use]
    pub fn blend(self, blend: f64) -> Self {
        Self { blend, ..self }
    }

    /// Sets whether water answers an edit that shapes the ground, as it does by default: it runs into
    /// what is dug beside it, and ponds behind a dam. If not, lakes and rivers keep their outlines, and
    /// the sea fills whatever is dug below 0.
    #[must_use]
    pub fn moves_water(self, moves_water: bool) -> Self {
        Self { moves_water: moves_water && self.change.shapes_ground(), ..self }
    }

    /// The edit's kind and values.
    pub fn change(&self) -> &Change {
        &self.change
    }

    /// What was given to [`Self::blend`].
    pub fn blend_width(&self) -> f64 {
        self.blend
    }

    /// Whether [water answers](Self::moves_water) the edit.
    pub fn is_moving_water(&self) -> bool {
        self.moves_water
    }

    /// The north-west and south-east corners, as (x, z), of the area that the edit acts on. A
    /// server can use them to vet a player's edit before accepting it.
    ///
    /// # Errors
    /// If one of its numbers is out of range.
    pub fn corners(&self) -> Result<[[f64; 2]; 2]> {
        let effect = Effect::new(self)
            .map_err(|why| Error::Edits(format!("this edit is unsound: {why}")))?;
        Ok(effect.area.map(|corner| corner.map(metres)))
    }
}

/// Rasters with the same samples count as equal.
impl PartialEq for Edit {
    fn eq(&self, other: &Self) -> bool {
        Parts::digest(self) == Parts::digest(other)
    }
}
