//! The form in which one edit is saved. Files hold it, so it can only grow.

use super::{Change, Edit, Region};
use crate::shapes::Point;
use landform_core::base::{Error, Result};
use landform_import::{Raster, RasterExt};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;

/// The saved fields of an edit. `R` represents a raster: either its samples or a reference to them.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Edit", deny_unknown_fields)]
pub(super) struct Parts<R> {
    action: Action<R, Box<Action<R, Never>>>,
    #[serde(default)]
    blend: f64,
}

/// What an edit does. The file format numbers the variants in order, so a new one goes last.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Action<R, Inner> {
    Flatten {
        region: Region,
        height: f64,
    },
    Raise {
        region: Region,
        by: f64,
    },
    Smooth {
        region: Region,
        radius: f64,
        heights: R,
        center: Point,
        spacing: f64,
    },
    Path {
        points: Vec<[f64; 3]>,
        width: f64,
    },
    Stamp {
        heights: R,
        center: Point,
        extent: [f64; 2],
        angle: f64,
        scale: f64,
    },
    Paint {
        region: Region,
        band: String,
    },
    Clear {
        region: Region,
        kind: Option<String>,
    },
    Remove {
        id: u64,
        at: Point,
    },
    /// A variant and not a field, so that formats without field names still read an edit of version 1.
    MovesWater(Inner),
    Hole {
        region: Region,
    },
    Pour {
        region: Region,
        level: f64,
    },
    Drain {
        region: Region,
    },
}

/// Ends the nesting of [`Action::MovesWater`].
#[derive(PartialEq, Serialize, Deserialize)]
enum Never {}

/// A raster that is saved with its samples.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Samples", into = "Samples")]
pub(super) struct Heights(pub Raster);

/// The serialized form of [`Heights`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Samples {
    size: [usize; 2],
    values: Vec<f32>,
}

/// What is equal for equal rasters: the size and the fingerprint.
pub(super) type RasterDigest = ([usize; 2], u64);

pub(super) fn raster_digest(raster: &Raster) -> RasterDigest {
    (raster.size(), raster.fingerprint())
}

impl Parts<RasterDigest> {
    /// The form of an edit that is hashed and compared.
    pub fn digest(edit: &Edit) -> Self {
        Self::new(edit, raster_digest)
    }
}

impl<R> Parts<R> {
    /// `save` converts the edit's raster, if it has one.
    pub fn new(edit: &Edit, save: impl FnOnce(&Raster) -> R) -> Self {
        let change = edit.change.clone();
        let action = if edit.moves_water {
            Action::MovesWater(Box::new(Action::new(change, save)))
        } else {
            Action::new(change, save)
        };
        Self { action, blend: edit.blend }
    }

    /// The reverse of [`Self::new`].
    pub fn into_edit<E>(self, load: impl Fn(R) -> Result<Raster, E>) -> Result<Edit, E> {
        let moves_water = matches!(self.action, Action::MovesWater(_));
        let inner = |inner: Box<Action<R, Never>>| inner.into_change(&load, |never| match never {});
        let change = self.action.into_change(&load, inner)?;
        Ok(Edit::new(change).blend(self.blend).moves_water(moves_water))
    }
}

impl<R, Inner> Action<R, Inner> {
    fn new(change: Change, save: impl FnOnce(&Raster) -> R) -> Self {
        match change {
            Change::Flatten { region, height } => Self::Flatten { region, height },
            Change::Raise { region, by } => Self::Raise { region, by },
            Change::Smooth { region, radius, heights, center, spacing } => {
                Self::Smooth { region: *region, radius, heights: save(&heights), center, spacing }
            }
            Change::Path { points, width } => Self::Path { points, width },
            Change::Stamp { heights, center, extent, angle, scale } => {
                Self::Stamp { heights: save(&heights), center, extent, angle, scale }
            }
            Change::Paint { region, band } => Self::Paint { region, band },
            Change::Clear { region, kind } => Self::Clear { region, kind },
            Change::Remove { id, at } => Self::Remove { id, at },
            Change::Hole { region } => Self::Hole { region },
            Change::Pour { region, level } => Self::Pour { region, level },
            Change::Drain { region } => Self::Drain { region },
        }
    }

    fn into_change<E>(
        self,
        load: &impl Fn(R) -> Result<Raster, E>,
        unwrap: impl FnOnce(Inner) -> Result<Change, E>,
    ) -> Result<Change, E> {
        Ok(match self {
            Self::Flatten { region, height } => Change::Flatten { region, height },
            Self::Raise { region, by } => Change::Raise { region, by },
            Self::Smooth { region, radius, heights, center, spacing } => {
                let region = Box::new(region);
                Change::Smooth { region, radius, heights: load(heights)?, center, spacing }
            }
            Self::Path { points, width } => Change::Path { points, width },
            Self::Stamp { heights, center, extent, angle, scale } => {
                Change::Stamp { heights: load(heights)?, center, extent, angle, scale }
            }
            Self::Paint { region, band } => Change::Paint { region, band },
            Self::Clear { region, kind } => Change::Clear { region, kind },
            Self::Remove { id, at } => Change::Remove { id, at },
            Self::MovesWater(inner) => unwrap(inner)?,
            Self::Hole { region } => Change::Hole { region },
            Self::Pour { region, level } => Change::Pour { region, level },
            Self::Drain { region } => Change::Drain { region },
        })
    }
}

impl From<Edit> for Parts<Heights> {
    fn from(edit: Edit) -> Self {
        Self::new(&edit, |raster| Heights(raster.clone()))
    }
}

impl From<Parts<Heights>> for Edit {
    fn from(parts: Parts<Heights>) -> Self {
        let Ok(edit) = parts.into_edit(|Heights(raster)| Ok::<_, Infallible>(raster));
        edit
    }
}

impl From<Heights> for Samples {
    fn from(Heights(raster): Heights) -> Self {
        let size = raster.size();
        let mut values = raster.values().to_vec();
        // An edit that is rejected for missing data must still be rejected after saving and
        // loading.
        if let Some([column, row]) = raster.first_gap() {
            values[row * size[0] + column] = f32::NAN;
        }
        Self { size, values }
    }
}

impl TryFrom<Samples> for Heights {
    type Error = Error;

    fn try_from(Samples { size, values }: Samples) -> Result<Self> {
        Raster::new(size, values).map(Self)
    }
}
