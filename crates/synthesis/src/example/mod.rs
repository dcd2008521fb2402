//! The example: a real elevation map, at each level of a pyramid.
//!
//! What decides whether a map is suitable is worked out at once. The rest is analysed when a tile
//! first needs it, one level at a time.

mod lens;
mod level;
mod style;
mod survey;

pub(crate) use level::{Entry, Level};
pub use survey::Survey;

use crate::quantile::{quantile, stride};
use landform_core::base::Fingerprint;
use landform_core::stencil::Image;
use std::sync::OnceLock;

/// A level can be copied from if patches can be centred on this many of its nodes.
const MIN_USABLE: usize = 900;
/// With fewer than this many, the copies repeat so often that it shows.
const AMPLE_USABLE: usize = 2500;
/// The most levels that are copied from.
const MAX_LEVELS: usize = 7;
/// Land is too flat to copy if its steep slopes are below this gradient.
const MIN_SLOPE: f32 = 0.01;
/// The share of the land that is gentler than a *steep* slope.
const STEEP_SHARE: f32 = 0.9;

/// Why a map cannot serve as an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsuitable {
    /// It has more than [`Example::MAX_SAMPLES`].
    TooLarge,
    /// It has fewer than [`Example::MIN_SIDE`] samples each way.
    TooSmall,
    /// Too little of it is left without its voids, water and level fills.
    TooEmpty,
    /// Its steep slopes have only this gradient.
    TooFlat(f32),
}

/// The example at one cell size, before it is analysed.
struct Layer {
    heights: Image,
    /// For each node, whether a patch can be centred on it.
    usable: Vec<bool>,
    usable_count: usize,
    steep_slope: f32,
    analysed: OnceLock<Level>,
}

/// A map that detail is copied from.
pub struct Example {
    cell: f64,
    fingerprint: u64,
    /// The finest first.
    layers: Vec<Layer>,
    styles: OnceLock<style::Styles>,
}

impl std::fmt::Debug for Example {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Example").field("cell", &self.cell).finish_non_exhaustive()
    }
}

impl Example {
    /// The most samples that a map can have: those of a tile of SRTM. Analysing it takes most of a gigabyte.
    pub const MAX_SAMPLES: usize = 3601 * 3601;
    /// The samples along each side of the smallest square map.
    pub const MIN_SIDE: usize = 48;

    /// Prepares a map.
    ///
    /// # Errors
    /// If no detail can be copied from it.
    pub fn new(survey: &Survey<'_>) -> Result<Self, Unsuitable> {
        if survey.values.len() > Self::MAX_SAMPLES {
            return Err(Unsuitable::TooLarge);
        }
        if survey.square_size().iter().any(|&side| side < Self::MIN_SIDE) {
            return Err(Unsuitable::TooSmall);
        }
        let [mut heights, mut natural] = survey.planes();
        let parts = [&heights, &natural].map(|plane| Fingerprint::of_floats(plane.values()));
        let parts = [parts[0], parts[1], heights.width as u64].map(u64::to_le_bytes);
        let fingerprint = Fingerprint::of_bytes(parts.as_flattened());
        let mut layers = Vec::new();
        while layers.len() < MAX_LEVELS {
            let usable = survey::usable(&natural);
            let usable_count = usable.iter().filter(|&&is_usable| is_usable).count();
            if usable_count < MIN_USABLE {
                break;
            }
            let squares = heights.squared_slopes();
            let squares = (0..usable.len())
                .filter(|&node| usable[node])
                .step_by(stride(usable_count))
                .map(|node| squares[node]);
            let steep_slope = quantile(squares, STEEP_SHARE).sqrt();
            let halved = halved(&heights);
            let heights = std::mem::replace(&mut heights, halved);
            natural =
                natural.padded(1, |border, _| border).softened(1).decimated(1, natural.size());
            layers.push(Layer {
                heights,
                usable,
                usable_count,
                steep_slope,
                analysed: OnceLock::new(),
            });
        }
        match layers.first() {
            None => Err(Unsuitable::TooEmpty),
            Some(finest) if finest.steep_slope < MIN_SLOPE => {
                Err(Unsuitable::TooFlat(finest.steep_slope))
            }
            Some(_) => {
                Ok(Self { cell: survey.cell(), fingerprint, layers, styles: OnceLock::new() })
            }
        }
    }

    /// The metres between the samples.
    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// The most levels that can be copied from the map.
    pub fn max_levels(&self) -> u8 {
        self.layers.len() as u8
    }

    /// The most levels that the map has ample land for.
    pub fn ample_levels(&self) -> u8 {
        self.layers.iter().filter(|layer| layer.usable_count >= AMPLE_USABLE).count().max(1) as u8
    }

    /// The gradient of the map's steep slopes, as the coarsest of `levels` levels shows them.
    pub fn steep_slope(&self, levels: u8) -> f32 {
        self.layers[usize::from(levels) - 1].steep_slope
    }

    /// A hash of all that is copied.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The level whose cell is doubled this many times.
    pub(crate) fn level(&self, halvings: u8) -> &Level {
        let layer = &self.layers[usize::from(halvings)];
        layer.analysed.get_or_init(|| {
            let styles = self.styles.get_or_init(|| {
                style::Styles::new(&self.layers[0].heights, &self.layers[0].usable)
            });
            Level::new(&layer.heights, &layer.usable, |place| {
                styles.at(place.map(|at| at << halvings))
            })
        })
    }
}

/// Heights on the lattice with twice the spacing, in its own cells.
fn halved(heights: &Image) -> Image {
    heights.extended(3).half_band().decimated(3, heights.size()).map(|height| 0.5 * height)
}
