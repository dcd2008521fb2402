//! What code outside `landform` needs in order to lower a step to a program.

mod fractal;
mod stripes;

pub use fractal::Fractal;
pub use stripes::Stripes;

use crate::base::{Diagnostic, Shareable};
use crate::erosion::Erosion;
use crate::program::{Bounds, Builder, Frame, Id, NoiseSource, Reader, Sampler};
use crate::stencil::Input;
use crate::tiles::Store;
use crate::water::Waters;
use landform_noise::engine::Octaves;
use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The result of lowering: translating part of a recipe into program nodes.
pub type Lowered<T> = Result<T, Diagnostic>;

/// A callback that lowers some values into a separate program.
pub type LowerValues<'a> = &'a dyn Fn(&mut dyn Scope) -> Lowered<Vec<Id>>;

/// Builds a noise source from its seed.
pub type MakeSource<'a> = &'a dyn Fn(u64) -> Result<NoiseSource, landform_noise::Error>;

/// A step's view of its recipe while that step is lowered. It dereferences to the program's [`Builder`].
pub trait Scope {
    fn builder(&self) -> &Builder;

    fn builder_mut(&mut self) -> &mut Builder;

    /// The store that caches the world's tiles, and chooses the instruction set that computes them.
    fn store(&self) -> &Arc<Store>;

    fn has_sea(&self) -> bool;

    /// In a coarse world, the cell size at which simulations stop refining.
    fn coarse_cell(&self) -> Option<f64>;

    /// The position at which the step is being evaluated.
    fn frame(&self) -> Frame;

    /// The seed of one part of the step.
    fn seed(&self, part: u64) -> u64;

    /// The step's path in the recipe, such as `/height/2`.
    fn path(&self) -> String;

    /// Lowers the steps that precede this one in its stack ("above" it), evaluated at `frame`.
    fn above(&mut self, frame: Frame) -> Lowered<Id>;

    /// The period with which the steps above repeat, if they do.
    fn period_above(&self) -> Option<[f64; 2]>;

    /// The size in metres of the largest features of the steps above, if any of them states one.
    fn size_above(&self) -> Option<f64>;

    /// The corners of the imported map that the steps above start from, if they do.
    fn map_above(&self) -> Option<[[f64; 2]; 2]>;

    /// What the land of the steps above starts from, whatever is drawn on it.
    fn source_above(&self) -> Lowered<Source>;

    /// The rivers and lakes that the steps above draw, if there are any.
    fn drawn_above(&mut self) -> Lowered<Option<Arc<dyn DrawnWater>>>;

    /// A filled field as the steps above leave it.
    fn filled_above(&mut self, field: Filled) -> Lowered<Id>;

    /// Where the nearest island or import above leaves land, and how far sideways later warps can move it.
    fn land_above(&mut self) -> Option<(Land, f64)>;

    /// Lowers the field with this name.
    fn field(&mut self, name: &str) -> Lowered<Id>;

    /// The water level that stands for no water.
    fn dry(&mut self) -> Id;

    /// Gives `level` where that is above the ground after this step, and [`Self::dry`] elsewhere.
    fn within_bed(&mut self, level: Id) -> Lowered<Id>;

    /// Reads one of the step's noise sources, which `make` builds on first use.
    fn source(&mut self, part: u64, steer: Option<[Id; 2]>, make: MakeSource<'_>) -> Lowered<Id>;

    fn fractal(&mut self, part: u64, fractal: &Fractal) -> Lowered<Id>;

    /// The index of the step's reader. `reader` is registered if the step has none yet.
    fn reader(&mut self, reader: Arc<dyn Reader>) -> usize;

    /// The slot for the world's erosion, which is empty until `Erode` has been lowered.
    fn erosion_slot(&mut self) -> &mut Option<Arc<dyn Erosion>>;

    /// Lowers some values of the exact (not coarse) world into a separate program. Returns its
    /// sampler, and a hash of the program for the identity of tiles that are made from it.
    fn apart(&self, lower: LowerValues<'_>) -> Lowered<(Sampler, u64)>;

    /// Like [`Self::apart`], but with a sampler for each pyramid level. `cells` are the levels'
    /// spacings, the coarsest first.
    fn input(&self, cells: &[f64], lower: LowerValues<'_>) -> Lowered<(Input, u64)>;
}

impl dyn Scope + '_ {
    /// The world's erosion, which `make` sets up on first use.
    pub fn erosion_or<T: Erosion>(
        &mut self,
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Arc<T>> {
        if self.erosion_slot().is_none() {
            *self.erosion_slot() = Some(Arc::new(make(self)?));
        }
        let erosion = self.erosion_slot().clone().map(|own| -> Arc<dyn Any + Send + Sync> { own });
        Ok(erosion.and_then(|own| own.downcast().ok()).expect("a world has one engine"))
    }

    /// Lowers a field, clamped to the range from 0 to 1.
    pub fn unit_field(&mut self, name: &str) -> Lowered<Id> {
        let field = self.field(name)?;
        Ok(self.clamp(field, Bounds::UNIT))
    }

    /// An error about the step.
    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic::on(self.path(), message)
    }

    /// An error about one of the step's parameters.
    pub fn error_on(&self, param: &str, message: String) -> Diagnostic {
        Diagnostic::on(format!("{}/{param}", self.path()), message)
    }
}

impl Deref for dyn Scope + '_ {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        self.builder()
    }
}

impl DerefMut for dyn Scope + '_ {
    fn deref_mut(&mut self) -> &mut Builder {
        self.builder_mut()
    }
}

/// The noise or the map that land starts from, without the shapes and sketches on it.
#[derive(Debug)]
pub struct Source {
    /// The metres across the largest features, if any step states that.
    pub size: Option<f64>,
    pub bounds: Bounds,
    pub map: Option<Map>,
    /// The width of the cells of the plates that the land starts from, if it does.
    pub plates: Option<f64>,
}

/// An imported elevation map.
#[derive(Clone, Copy, Debug)]
pub struct Map {
    /// The north-west and the south-east corner.
    pub corners: [[f64; 2]; 2],
    /// The metres between the samples.
    pub spacing: f64,
    /// Whether a value of its own lies beyond the map's border. Otherwise the border goes on for ever.
    pub has_outside: bool,
}

/// The rivers and lakes that some steps draw.
pub trait DrawnWater: Shareable {
    /// Lists them all. That may plan their courses.
    fn waters(&self) -> Waters;

    /// The width of the widest river, in metres.
    fn widest_river(&self) -> f64;
}

/// Where a step leaves land.
#[derive(Debug, serde::Serialize)]
pub enum Land {
    Area {
        center: [f64; 2],
        extent: [f64; 2],
    },
    /// Round islands, of which the largest has this radius.
    Discs {
        #[serde(serialize_with = "crate::program::serialize_octaves")]
        discs: Octaves,
        radius: f64,
    },
}

/// What a `Climate` knows before the ground is finished.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClimatePart {
    /// The metres of rain and snow in a year.
    Precipitation,
    /// The metres of that which feed the rivers.
    Runoff,
    /// The mean temperature that there would be at the sea's level, in °C.
    SeaTemperature,
    /// The degrees by which it gets colder for each metre of height.
    Lapse,
    /// The degrees by which summer is warmer than the mean.
    Season,
    /// The height above which snow outlasts the summer.
    SnowLine,
    Latitude,
    /// Noise from -1 to 1, for wetter and drier ground.
    Patches,
}

/// A built-in field that steps fill, besides changing the height.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filled {
    /// The level of a lake or a river.
    Inland,
    /// The level of a lake alone.
    Lake,
    /// The water that drains past, in m³/s.
    Discharge,
    /// The mean speed of a river, in m/s, and 0 elsewhere.
    Current,
    Wetness,
    Sediment,
    Road,
    /// 1 on the pad of a site.
    Site,
    /// 0 on crests, and 1 where much water runs.
    Flow,
    /// From 0 to 1: the ground that was cut away.
    Wear,
    /// From 0 to 1: the loose ground that was laid down.
    Deposits,
    Rock,
    Scree,
    /// From 0 to 1: the sand and gravel in a river's bed.
    Bars,
    Floodplain,
    Marsh,
    /// The depth of a glacier, in metres.
    Ice,
    /// From 0, for soft rock, to 1.
    Hardness,
    /// From 0 to 1: the ground that a river or a drawn lake waters.
    Riparian,
    /// From 0 to 1: a simulated lake and its shores, away from rivers. In a desert they are salt.
    Playa,
    Climate(ClimatePart),
    /// 1 on beds and roads, which `Weather` must leave, and fading to 0 beside them.
    Shelter,
    /// 1 on a simulated river, and fading evenly from its edge to 0 about a cell away.
    Riverside,
    /// 1 wherever a simulated lake may lie, and fading to 0 within a cell. Only engines that keep the
    /// rules of water fill it.
    Lakeside,
    /// 1 on drawn lakes and their banks, which later lakes and rivers must not lower.
    Rim,
}
