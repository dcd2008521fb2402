//! The synthesis as a pyramid of tiles: its layers, their planes, and what each reads.

use crate::example::{Example, Level};
use crate::patch::{STRIDE, SiteLattice};
use crate::tuning::Stage;
use crate::{land, sites};
use landform_core::base::ticks;
use landform_core::stencil::Image;
use landform_core::stencil::pyramid::{Layer, Patch, Stencil, StencilContext};
use landform_core::stencil::{Axis, Lattices, Window};
use landform_noise::engine::derive_seed;
use std::sync::Arc;

/// The layer of finished land.
pub(crate) const LAND: Layer = Layer::READ;
/// The layer of chosen patches, which the guide does not have.
pub(crate) const SITES: Layer = Layer(1);

/// Planes of [`LAND`]. The five of `masks` follow the height, and the finest level has no others.
#[derive(Clone, Copy)]
pub(crate) enum LandPlane {
    /// In metres.
    Height = 0,
    /// The step's input, in metres.
    Input = 6,
    /// From 0 to 1: how firmly the ground is held to the input.
    Pin,
}

/// Planes of [`SITES`].
#[derive(Clone, Copy)]
pub(crate) enum SitePlane {
    /// See [`crate::patch`].
    Patches,
    /// The strength of the streams of the level above.
    Streams,
    /// The least heights that those streams allow.
    Floors,
    /// Their drainage areas, on the nodes that the two levels share.
    Areas,
}

/// The uses of randomness, each of which has its own seed.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Sites,
    Routes,
    Roughness,
    Grain,
}

/// The synthesis of one `Like` step. It has three input planes: the height, a mask from 0 to 1 of the
/// ground that must not change, and the metres to the nearest water.
#[derive(Debug, serde::Serialize)]
pub struct Synthesis {
    /// The seed of all its randomness.
    pub seed: u64,
    /// How many times the guide's cell is halved, down to the example's.
    pub levels: u8,
    /// The land that is copied.
    #[serde(serialize_with = "identify")]
    pub example: Arc<Example>,
}

fn identify<S: serde::Serializer>(example: &Arc<Example>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u64(example.fingerprint())
}

impl Synthesis {
    /// The number of planes that the step reads: the height in metres, the roughness in cells, and the
    /// masks of rock, flow, scree and sediment.
    pub const SHOWN: usize = LandPlane::Input as usize;

    /// The levels' lattices. A period of 0 leaves an axis endless.
    pub fn lattices(&self, period: [f64; 2]) -> Lattices {
        // The sites of the first level repeat every two blocks.
        let whole_blocks = |nodes: i64| ((nodes + STRIDE / 2) / STRIDE).max(1) * STRIDE;
        let top = ticks(self.example.cell()) << self.levels;
        Lattices {
            axes: period.map(|period| Axis::new(top, period, whole_blocks)),
            finest: self.levels,
        }
    }
}

/// The work on one tile.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    synthesis: &'a Synthesis,
    pub context: &'a StencilContext<'a>,
    pub level: u8,
    pub window: Window,
}

impl<'a> Job<'a> {
    pub fn seed(&self, purpose: Purpose) -> u64 {
        derive_seed(self.synthesis.seed, purpose as u64)
    }

    pub fn stage(&self) -> Stage {
        match self.level {
            1 => Stage::First,
            level if level < self.synthesis.levels => Stage::Middle,
            _ => Stage::Finest,
        }
    }

    /// The example at this level's cell.
    pub fn example(&self) -> &'a Level {
        self.synthesis.example.level(self.synthesis.levels - self.level)
    }

    pub fn sites(&self, level: u8) -> SiteLattice<'a> {
        SiteLattice { lattices: self.context.lattices, level, seed: self.seed(Purpose::Sites) }
    }

    /// The cells of a level in a metre.
    pub fn per_cell(&self, level: u8) -> f32 {
        (1.0 / self.context.lattices.cell(level)) as f32
    }

    /// A plane of finished tiles.
    pub fn read(&self, layer: Layer, level: u8, window: Window, plane: usize) -> Image {
        Image::new(window.side, self.context.plane(Patch { layer, level, window }, plane))
    }
}

impl Stencil for Synthesis {
    fn kind(&self) -> &'static str {
        "like"
    }

    fn shown(&self) -> usize {
        Self::SHOWN
    }

    fn softness(&self) -> f32 {
        0.0
    }

    fn planes(&self, layer: Layer, level: u8) -> usize {
        let is_finest = level == self.levels;
        match layer {
            LAND if is_finest => Self::SHOWN,
            LAND => LandPlane::Pin as usize + 1,
            SITES if level > 0 => SitePlane::Areas as usize + usize::from(!is_finest),
            _ => 0,
        }
    }

    fn input(&self, Patch { layer, level, window }: Patch) -> Window {
        if layer == LAND { land::reach(level, window) } else { Window { side: 0, ..window } }
    }

    fn needs(&self, Patch { layer, level, window }: Patch) -> Vec<Patch> {
        let Some(above) = level.checked_sub(1) else { return vec![] };
        if layer == SITES {
            let window = sites::parent(level, window);
            let layers = [LAND, SITES].into_iter().filter(|&layer| self.planes(layer, above) > 0);
            return layers.map(|layer| Patch { layer, level: above, window }).collect();
        }
        let reach = land::reach(level, window);
        vec![
            Patch { layer: LAND, level: above, window: land::parent(reach) },
            Patch { layer: SITES, level, window: land::sites(reach) },
        ]
    }

    fn make(
        &self,
        context: &StencilContext<'_>,
        Patch { layer, level, window }: Patch,
    ) -> Vec<Vec<f32>> {
        let job = Job { synthesis: self, context, level, window };
        let planes = match (layer, level) {
            (SITES, _) => sites::make(&job),
            (_, 0) => land::guide(&job),
            _ => land::make(&job),
        };
        planes.into_iter().take(self.planes(layer, level)).map(Image::into_values).collect()
    }
}
