//! The built-in fields that follow from a `Climate` and from the finished ground.

use super::{Context, Filled, Lowered, Role};
use landform_core::lowering::ClimatePart;
use landform_core::program::{Bounds, Builder, Id, Math};

// All tuned by eye.
/// The metres of water that could evaporate in a year: the least, and the more for each degree of the growing season.
const EVAPORATION: [f64; 2] = [0.22, 0.05];
/// The share of the moisture that the patches add or take away, per unit of their noise.
const PATCHY_MOISTURE: f64 = 0.55;
/// The share by which the wettest hollow is moister than the rain makes it, and a crest drier.
const HOLLOWS: [f64; 2] = [0.88, 1.12];
/// The moisture that a river adds to its banks, even in a desert.
const BANKS: f64 = 0.75;
/// The share by which that varies, per unit of the patches' noise.
const RAGGED_BANKS: f64 = 1.0;
/// The greatest moisture.
const MAX_MOISTURE: f64 = 4.0;
/// Ramp of salt over the moisture.
const SALTY: [f64; 2] = [0.34, 0.2];
/// Ramp of the snow that lasts over the summer's temperature.
const LASTING: [f64; 2] = [3.0, -3.0];
/// The degrees by which the summer is colder on a slope of 45° that faces the pole, in a gully, and per unit of
/// the patches' noise.
const SHADE: f64 = 3.5;
const GULLY: f64 = 2.0;
const PATCHY_SNOW: f64 = 2.5;
/// Ramp of the snow over the gradient, from which it slides.
const SETTLING: [f64; 2] = [1.4, 0.75];
/// The metres of snow for a metre of precipitation, and the precipitation beyond which it gets no deeper.
const SNOW_DEPTH: [f64; 2] = [2.5, 2.0];

/// A field that a `Climate` fills.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClimateField {
    Temperature,
    Summer,
    Moisture,
    Salt,
    Snow,
}

impl Context<'_> {
    /// Lowers a field of the climate, which is 0 if there is none.
    pub(super) fn climate(&mut self, field: ClimateField) -> Lowered<Id> {
        if !self.follows(&[Role::Climate]) {
            return Ok(Builder::ZERO);
        }
        match field {
            ClimateField::Temperature => self.temperature(),
            ClimateField::Summer => self.summer(),
            ClimateField::Moisture => self.moisture(),
            ClimateField::Salt => self.salt(),
            ClimateField::Snow => self.snow(),
        }
    }

    fn part(&mut self, part: ClimatePart) -> Lowered<Id> {
        self.filled(Filled::Climate(part))
    }

    /// The ground as the visible steps leave it.
    fn visible_ground(&mut self) -> Lowered<Id> {
        self.height_after(self.cursor.visible_steps)
    }

    fn temperature(&mut self) -> Lowered<Id> {
        let mut height = self.visible_ground()?;
        if self.globals.has_sea {
            height = self.math(Math::Max, &[height, Builder::ZERO], &[]);
        }
        let [at_sea, lapse] =
            [self.part(ClimatePart::SeaTemperature)?, self.part(ClimatePart::Lapse)?];
        let colder = self.times(height, lapse);
        Ok(self.math(Math::Subtract, &[at_sea, colder], &[]))
    }

    fn summer(&mut self) -> Lowered<Id> {
        let [mean, season] = [self.temperature()?, self.part(ClimatePart::Season)?];
        Ok(self.add(mean, season))
    }

    /// The rain as a share of what could evaporate, given the `mean` temperature and how much warmer summer is.
    pub fn aridity_index(&mut self, rain: Id, mean: Id, season: Id) -> Id {
        let growing = self.math(Math::AddScaled, &[mean, season], &[0.5]);
        let growing = self.math(Math::Max, &[growing, Builder::ZERO], &[]);
        let demand = self.affine(growing, EVAPORATION[1], EVAPORATION[0]);
        self.math(Math::Direction, &[rain, demand], &[1.0])
    }

    /// The water that plants get, as a share of what could evaporate.
    fn moisture(&mut self) -> Lowered<Id> {
        let [mean, season] = [self.temperature()?, self.part(ClimatePart::Season)?];
        let rain = self.part(ClimatePart::Precipitation)?;
        let index = self.aridity_index(rain, mean, season);
        let wetness = self.filled(Filled::Wetness)?;
        let local = match wetness {
            Builder::ZERO => self.constant(1.0),
            _ => self.affine(wetness, HOLLOWS[1] - HOLLOWS[0], HOLLOWS[0]),
        };
        let patches = self.part(ClimatePart::Patches)?;
        let local = self.math(Math::AddScaled, &[local, patches], &[PATCHY_MOISTURE]);
        let own = self.times(index, local);
        let watered = self.filled(Filled::Riparian)?;
        let ragged = self.affine(patches, RAGGED_BANKS, 1.0);
        let watered = self.times(watered, watered);
        let watered = self.times(watered, ragged);
        let own = self.math(Math::AddScaled, &[own, watered], &[BANKS]);
        Ok(self.spanning(own, Bounds::around([0.0, MAX_MOISTURE])))
    }

    /// The crust that lakes leave where they evaporate.
    fn salt(&mut self) -> Lowered<Id> {
        let [moisture, playa] = [self.moisture()?, self.filled(Filled::Playa)?];
        let dry = self.math(Math::Ramp, &[moisture], &SALTY);
        let salt = self.times(playa, dry);
        Ok(self.spanning(salt, Bounds::UNIT))
    }

    /// The metres of snow that last through the summer.
    fn snow(&mut self) -> Lowered<Id> {
        let summer = self.summer()?;
        let [east, south] = self.gradient(Self::visible_ground)?;
        let latitude = self.part(ClimatePart::Latitude)?;
        let hemisphere = self.math(Math::Saturate, &[latitude], &[10.0]);
        // Ground that rises towards the south faces north.
        let facing = self.math(Math::Saturate, &[south], &[1.0]);
        let shade = self.times(facing, hemisphere);
        let [flow, patches] = [self.filled(Filled::Flow)?, self.part(ClimatePart::Patches)?];
        let local = self.math(Math::AddScaled, &[summer, shade], &[-2.0 * SHADE]);
        let local = self.math(Math::AddScaled, &[local, flow], &[-GULLY]);
        let local = self.math(Math::AddScaled, &[local, patches], &[-PATCHY_SNOW]);
        let lasting = self.math(Math::Unit, &[local], &LASTING);
        let slope = self.math(Math::Length, &[east, south], &[]);
        let settled = self.math(Math::Ramp, &[slope], &SETTLING);
        let rain = self.part(ClimatePart::Precipitation)?;
        let fallen = self.clamp(rain, Bounds::around([0.0, SNOW_DEPTH[1]]));
        let fallen = self.math(Math::Root, &[fallen], &[]);
        let depth = self.affine(flow, 0.5 * SNOW_DEPTH[0], SNOW_DEPTH[0]);
        let depth = [lasting, settled, fallen]
            .into_iter()
            .fold(depth, |depth, share| self.times(depth, share));
        // Where it is too warm for any, the slope is not evaluated.
        let warmest = LASTING[0] + 2.0 * SHADE + GULLY + PATCHY_SNOW;
        let is_cold = self.affine(summer, -1.0, warmest);
        let depth = self.math(Math::Pick, &[depth, Builder::ZERO, is_cold], &[]);
        Ok(self.spanning(depth, Bounds::around([0.0, 1.5 * SNOW_DEPTH[0] * SNOW_DEPTH[1].sqrt()])))
    }
}
