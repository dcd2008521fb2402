//! Lowering: turning stacks of steps into the nodes of a program.
//!
//! This module knows steps only through [`Lower`], and a recipe only as plain values.

mod apart;
mod banks;
mod built_in;
mod climate;
mod context;
mod drawn_water;
mod earthworks;
mod edited;
mod edited_water;
mod filled;
mod lower;
mod masks;
mod nearby;
mod protected;
mod runs;
mod scale;
mod scope;
mod source;
mod stacks;
mod steepness;
mod version;
mod water_levels;
mod water_lists;
mod waterlines;

pub(crate) use apart::{StencilSample, StepCache};
pub(crate) use built_in::{BuiltIn, WaterBody};
pub(crate) use context::{Context, Globals};
pub(crate) use earthworks::Earthworks;
pub(crate) use lower::{Bank, Budget, Check, Lower, Pattern, Role, Scale, ensure};
pub(crate) use runs::FigureSample;
pub(crate) use stacks::{Entry, FieldSource, Stack, Stacks};
pub(crate) use version::{Version, WaterRules};
pub(crate) use waterlines::Waterline;

use landform_core::base::Threads;
use landform_core::lowering::{Filled, Fractal, Lowered};
use landform_core::tiles::Store;
use landform_import::{Georeference, Raster, Role as RasterRole};
use landform_synthesis::Example;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) const HEIGHT: &str = "height";

/// The rasters, tile store and threads that lowering needs besides the recipe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assets {
    /// The rasters, by the step's cache key and the role that each was read for.
    pub rasters: BTreeMap<(String, RasterRole), Raster>,
    /// The role of the file of each `Heightmap` and `Like`, by its path in the recipe.
    pub roles: BTreeMap<String, RasterRole>,
    /// The example of each `Like`, by its path in the recipe.
    pub examples: BTreeMap<String, PreparedExample>,
    /// The georeference of the first map, which the other maps are aligned to.
    pub georeference: Option<Georeference>,
    pub store: Arc<Store>,
    pub threads: Threads,
}

/// The example of a `Like`.
#[derive(Clone, Debug)]
pub(crate) struct PreparedExample {
    /// Its raster, the metres in a unit of that, and the metres between its columns and its rows.
    pub origin: (Raster, f64, [f64; 2]),
    pub example: Arc<Example>,
}
