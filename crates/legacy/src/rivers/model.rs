//! The lengths and slopes of one world's erosion, which follow the size and height of its input.

use landform_core::program::Bounds;
use landform_core::stencil::scalar::ramp;

/// Steepness of the land that slopes were tuned on: its relief over the size of its features.
const REFERENCE_STEEPNESS: f64 = 0.06;
/// The least slope of any ground, on land of the reference steepness.
const MIN_SLOPE: f64 = 3e-4;
/// Slope of a valley floor, on land of the reference steepness.
const FLOOR_SLOPE: f64 = 0.02;
/// A river's half width per metre of the square root of its drainage area, on land whose features
/// have the reference size.
const WIDTH: f64 = 0.0021;
/// Feature size that river widths were tuned on, in metres.
const REFERENCE_SIZE: f64 = 6e4;
/// Exponent by which rivers widen on smaller land. Without it, an islet's would not show.
const WIDENING: f64 = 0.3;
/// Drainage area at which a stream starts to carry water, in natural cells, with `rivers` at 0.5.
const SPRING_AREA: f64 = 2400.0;
/// Factor by which that area changes for each 0.25 of `rivers`.
const SPRING_STEP: f64 = 3.0;
/// Below this `amount`, valleys are too shallow to hold water.
const MIN_WET_AMOUNT: f64 = 0.3;
/// How far ground can end up below and above the input's bounds, as shares of the relief.
const LEEWAY: [f64; 2] = [0.04, 0.08];
/// The longest detail unit, in metres.
const MAX_DETAIL_UNIT: f64 = 8.0;
/// Ramp of [`Model::vastness`] over the natural cell in detail units.
const VAST: [f32; 2] = [2.0, 3.0];

/// The parameters of `Erode` that its tiles depend on, and what is known of its input.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Settings {
    pub seed: u64,
    pub amount: f64,
    pub steepest: f64,
    pub valleys: f64,
    pub rivers: f64,
    pub lakes: f64,
    pub soil: f64,
    /// The metres across the input's largest features.
    pub size: f64,
    pub bounds: Bounds,
    /// The north-west and the south-east corner of what is eroded.
    pub area: Option<[[f64; 2]; 2]>,
}

impl Settings {
    /// The finest cell that features of this size call for: 2 m for an islet, 24 m for a continent.
    pub fn natural_cell(&self) -> f64 {
        let cell = libm::fmin(0.1 * self.size.sqrt(), self.size / 128.0);
        // Few binary digits, so that samples can lie exactly on the nodes.
        let unit = libm::scalbn(1.0, libm::ilogb(cell) - 3);
        (cell / unit).floor() * unit
    }

    /// The length in metres that soil, gullies and crags are measured in. It is the same on all
    /// land, except land so small that it is a scale model.
    pub fn detail_unit(&self) -> f64 {
        libm::fmin(self.natural_cell(), MAX_DETAIL_UNIT)
    }

    fn lowest(&self) -> f64 {
        libm::fmax(self.bounds.least, 0.0)
    }

    /// The metres from the lowest land that there can be to the highest.
    pub fn relief(&self) -> f64 {
        self.bounds.most - self.lowest()
    }

    /// Bounds of the eroded ground's height.
    pub fn eroded_bounds(&self) -> Bounds {
        let [below, above] = LEEWAY.map(|share| share * self.relief());
        Bounds::around([self.bounds.least, self.lowest() - below, self.bounds.most + above])
    }
}

/// The lengths and slopes that are derived from the [`Settings`].
#[derive(Debug)]
pub(super) struct Model {
    /// Metres across the input's largest features.
    pub size: f32,
    /// See [`Settings::natural_cell`].
    pub natural_cell: f32,
    /// See [`Settings::detail_unit`].
    pub detail_unit: f32,
    /// How *vast* the land is, from 0 to 1. On vast land a hillside is shorter than a few cells,
    /// so that even the finest nodes lie in valleys.
    pub vastness: f32,
    pub relief: f32,
    /// Height that no ridge exceeds.
    pub summit: f32,
    /// The least slope of any ground.
    pub min_slope: f32,
    pub floor_slope: f32,
    /// The talus slope, which hillsides tend to: the tangent of `steepest`.
    pub talus: f32,
    /// Drainage area from which a stream carries water, in m².
    pub spring_area: f32,
    pub has_water: bool,
    /// A river's half width per metre of the square root of its drainage area.
    width: f32,
}

impl Model {
    pub fn new(settings: &Settings, cell: f64) -> Self {
        let natural_cell = settings.natural_cell();
        let steepness = settings.relief() / settings.size / REFERENCE_STEEPNESS;
        // A smaller fall would be lost in the last bits of the heights.
        let min_drop = 16.0 * f64::from(f32::EPSILON) * settings.bounds.most;
        let min_slope = libm::fmax(MIN_SLOPE * libm::fmin(steepness, 4.0), min_drop / cell);
        let spring_area = SPRING_AREA
            * natural_cell
            * natural_cell
            * libm::pow(SPRING_STEP, 2.0 - 4.0 * settings.rivers);
        let has_water = settings.amount >= MIN_WET_AMOUNT;
        Self {
            size: settings.size as f32,
            natural_cell: natural_cell as f32,
            detail_unit: settings.detail_unit() as f32,
            vastness: ramp(VAST, (natural_cell / settings.detail_unit()) as f32),
            relief: settings.relief() as f32,
            summit: (settings.bounds.most + LEEWAY[1] / 2.0 * settings.relief()) as f32,
            min_slope: min_slope as f32,
            floor_slope: libm::fmax(FLOOR_SLOPE * libm::fmin(steepness.sqrt(), 2.0), min_slope)
                as f32,
            talus: libm::tan(settings.steepest.to_radians()) as f32,
            spring_area: if has_water && settings.rivers > 0.0 {
                spring_area as f32
            } else {
                f32::MAX
            },
            has_water,
            width: (WIDTH * libm::pow(REFERENCE_SIZE / settings.size, WIDENING).clamp(0.7, 4.0))
                as f32,
        }
    }

    /// Half the width of a river with this drainage area, in metres.
    #[inline]
    pub fn half_width(&self, drainage_area: f32) -> f32 {
        self.width * drainage_area.sqrt()
    }
}
