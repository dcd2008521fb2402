//! The lengths and slopes of one world's erosion, which follow the size and height of its input.

use super::glaciers::Ice;
use super::tuning::TUNING;
use landform_core::stencil::scalar::{max, min, power, ramp};
use landform_core::water::{MEAN_DEPTH, RUNOFF};

/// Feature size that valley floors were tuned on, in metres.
const REFERENCE_SIZE: f64 = 6e4;
/// The longest detail unit, in metres.
const MAX_DETAIL_UNIT: f64 = 8.0;

/// The parameters of `Erode` that its tiles depend on, and what is known of its input. None of it
/// depends on a shape or a sketch, so those change the land only where their water goes.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Settings {
    pub seed: u64,
    pub amount: f64,
    pub steepest: f64,
    pub valleys: f64,
    pub rivers: f64,
    pub lakes: f64,
    pub soil: f64,
    pub glaciers: f64,
    /// Above the simulation's sea.
    pub snow_line: Option<f64>,
    /// The metres across the input's largest features.
    pub size: f64,
    /// The metres from the lowest land to the highest.
    pub relief: f64,
    /// The height of the lowest land.
    pub lowest: f64,
    /// The north-west and the south-east corner of what is eroded.
    pub area: Option<[[f64; 2]; 2]>,
    /// Whether the top level is solved whole, with no limit to how far its water runs.
    pub is_whole: bool,
    /// The first level whose nodes are plain samples of the input. A node of a coarser level is the
    /// lowest of several.
    pub sharp_level: u8,
    /// Whether the land starts from an imported map, whose level patches are lakes.
    pub is_map: bool,
    /// Whether it starts from `Plates`.
    pub is_on_plates: bool,
}

impl Settings {
    /// The finest cell that features of this size call for: 2 m for an islet, 24 m for a continent.
    pub fn natural_cell(&self) -> f64 {
        let cell = libm::fmin(0.1 * self.size.sqrt(), self.size / 128.0);
        // Few binary digits, so that samples can lie exactly on the nodes.
        let unit = libm::scalbn(1.0, libm::ilogb(cell) - 3);
        (cell / unit).floor() * unit
    }

    /// From 0, for erosion that only sharpens the input, to 1, for erosion that shapes all of it.
    pub fn depth(&self) -> f32 {
        ramp(TUNING.deep, self.amount as f32)
    }
}

/// The lengths and slopes that are derived from the [`Settings`].
#[derive(Debug)]
pub(super) struct Model {
    /// Metres across the input's largest features.
    pub size: f32,
    /// See [`Settings::natural_cell`].
    pub natural_cell: f32,
    /// The length in metres that soil, gullies and crags are measured in. It is the same on all
    /// land, except land so small that it is a scale model.
    pub detail_unit: f32,
    /// How *vast* the land is, from 0 to 1. On vast land a hillside is shorter than a few cells,
    /// so that even the finest nodes lie in valleys.
    pub vastness: f32,
    pub relief: f32,
    pub amount: f32,
    /// See [`Settings::depth`].
    pub depth: f32,
    /// The thickest deposit, in metres.
    pub max_fill: f32,
    /// How far dry ground stands above the water beside it, in metres.
    pub freeboard: f32,
    /// The least slope of dry ground.
    pub min_slope: f32,
    pub floor_slope: f32,
    /// A valley floor's radius per metre of the square root of its drainage area.
    pub floor_radius: f32,
    /// The talus slope, which hillsides tend to: the tangent of `steepest`.
    pub talus: f32,
    /// Drainage area from which a stream carries water, in m².
    pub spring_area: f32,
    /// The water that a lake loses, as a multiple of its rain.
    pub evaporation: f32,
    pub ice: Option<Ice>,
    /// One over the longest erosion length.
    per_max_length: f32,
}

impl Model {
    pub fn new(settings: &Settings) -> Self {
        let natural_cell = settings.natural_cell();
        let detail_unit = libm::fmin(natural_cell, MAX_DETAIL_UNIT);
        let steepness = settings.relief / settings.size / TUNING.reference_steepness;
        let min_slope = TUNING.min_slope * libm::fmin(steepness, 4.0);
        let spring_area = TUNING.spring_area
            * (natural_cell * natural_cell)
            * libm::pow(3.0, 2.0 - 4.0 * settings.rivers);
        let widening = libm::pow(REFERENCE_SIZE / settings.size, 0.3).clamp(0.7, 4.0);
        let relief = settings.relief as f32;
        let amount = settings.amount as f32;
        let depth = settings.depth();
        let gentleness = (1.0 - depth) * (1.0 - depth);
        let [dry, wet] = TUNING.evaporation;
        Self {
            size: settings.size as f32,
            natural_cell: natural_cell as f32,
            detail_unit: detail_unit as f32,
            vastness: ramp([2.0, 3.0], (natural_cell / detail_unit) as f32),
            relief,
            amount,
            depth,
            max_fill: TUNING.max_fill * relief,
            freeboard: min(0.02 * natural_cell as f32, 0.001 * relief),
            min_slope: min_slope as f32,
            floor_slope: (TUNING.floor_slope * libm::fmin(steepness.sqrt(), 2.0)) as f32,
            floor_radius: (TUNING.floor_radius
                * widening
                * settings.valleys
                * (1.0 - TUNING.glacial_floors * settings.glaciers))
                as f32
                * depth,
            talus: libm::tan(settings.steepest.to_radians()) as f32,
            spring_area: if settings.rivers > 0.0 { spring_area as f32 } else { f32::MAX },
            evaporation: dry + (wet - dry) * settings.lakes as f32,
            ice: Ice::new(settings),
            per_max_length: gentleness * gentleness / (TUNING.gentle_length * amount * relief),
        }
    }

    /// The erosion length ℓ of a stream, given the square root of its drainage area. The stream
    /// ends up ℓ times its slope below the height that it aims for.
    #[inline(always)]
    pub fn length(&self, root: f32, [headwater, trunk]: [f32; 2]) -> f32 {
        let free = self.amount * root * (headwater + trunk * min(root / self.size, 1.0));
        free / (1.0 + free * self.per_max_length)
    }

    /// How far a stream aims below the hilltops, given the square root of its drainage area. `depth` is
    /// about how far the largest river does.
    ///
    /// One part of the cut grows slowly with the stream. The other is reached by the valleys that are
    /// just wide enough for it, so that hillsides are steep on gentle land too.
    #[inline(always)]
    pub fn cut(&self, root: f32, depth: f32, [share, width]: [f32; 2]) -> f32 {
        let share = share * self.depth;
        let slow = min(root / self.size, 1.0).sqrt().sqrt();
        let quick = root / (root + width * depth + f32::MIN_POSITIVE);
        depth * (slow + (quick - slow) * share)
    }

    /// The share of its height over the base level by which the largest river is cut down.
    pub fn valley_depth(&self) -> f32 {
        TUNING.valley_depth * self.amount * self.amount
    }

    /// The deepest cut at `distance` metres from ground that must stay as it is.
    #[inline(always)]
    pub fn max_cut(&self, distance: f32) -> f32 {
        let distance = min(max(distance, 0.0), 1e9);
        distance * (TUNING.edge_cut + TUNING.edge_curvature * distance / self.size)
    }

    /// The distance at which [`Self::max_cut`] reaches `depth`.
    pub fn cut_distance(&self, depth: f32) -> f32 {
        let [slope, curvature] = [TUNING.edge_cut, TUNING.edge_curvature / self.size];
        2.0 * depth / (slope + (slope * slope + 4.0 * curvature * depth).sqrt())
    }

    /// The share of its height over the base level that lowland loses.
    pub fn lowland_cut(&self) -> f32 {
        TUNING.lowland_cut * self.depth * self.amount
    }

    /// The metres from one terrace to the next.
    pub fn terrace_height(&self) -> f32 {
        TUNING.terrace_height * self.freeboard
    }

    /// Half the width of a river with this drainage area, in metres.
    #[inline]
    pub fn half_width(drainage_area: f32) -> f32 {
        let [unit, exponent] = TUNING.width;
        0.5 * unit * power(drainage_area * RUNOFF as f32, exponent)
    }

    /// The drainage area of a river with this half width.
    pub fn area_of(half_width: f32) -> f32 {
        let [unit, exponent] = TUNING.width;
        power(2.0 * half_width / unit, 1.0 / exponent) / RUNOFF as f32
    }

    /// The depth in the middle of a channel that carries its river's discharge down `slope`.
    pub fn channel_depth(drainage_area: f32, half_width: f32, slope: f32) -> f32 {
        let discharge = drainage_area * RUNOFF as f32;
        let [unit, exponent] = TUNING.speed;
        let steepness = min(max(slope / 0.01, 0.01), 30.0);
        let speed = unit * power(discharge, exponent) * power(steepness, TUNING.speed_by_slope);
        discharge / (speed * 2.0 * half_width * MEAN_DEPTH)
    }
}
