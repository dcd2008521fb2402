//! The latitude of each place, and the climate of each latitude. The tables are the Earth's zonal means,
//! rounded.

use crate::shapes::table;
use landform_core::base::metres;
use landform_core::stencil::scalar::{max, ramp};
use landform_core::stencil::{Image, Lattices, Window};

/// The metres of rain in a year from saturated air, over the latitude.
const RAIN: [[f32; 2]; 10] = [
    [0.0, 3.2],
    [8.0, 2.8],
    [16.0, 1.5],
    [24.0, 0.55],
    [30.0, 0.7],
    [38.0, 1.35],
    [48.0, 1.55],
    [60.0, 1.15],
    [75.0, 0.45],
    [90.0, 0.2],
];
/// The mean temperature at the sea's level, over the latitude.
const TEMPERATURE: [[f32; 2]; 9] = [
    [0.0, 27.0],
    [15.0, 27.0],
    [25.0, 24.0],
    [35.0, 18.0],
    [45.0, 12.0],
    [55.0, 5.0],
    [65.0, -3.0],
    [75.0, -13.0],
    [90.0, -24.0],
];

/// How the latitude changes from north to south.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Latitudes {
    /// The latitude where z is 0.
    pub origin: f64,
    /// The metres from one degree to the next.
    pub degree: f64,
    /// The latitude at which it turns back, in the north and in the south.
    pub limit: f64,
    /// The degrees that the land's largest features span. Belts wander by less if those are few.
    pub span: f32,
}

/// A triangle wave that follows `x` around 0, and turns back at ± `limit`.
fn folded(x: f64, limit: f64) -> f64 {
    limit - ((x + limit).rem_euclid(4.0 * limit) - 2.0 * limit).abs()
}

impl Latitudes {
    pub(super) fn plane(&self, lattices: &Lattices, level: u8, window: Window) -> Image {
        let axis = lattices.axes[1];
        let period = axis.period(level).map(|nodes| metres(axis.position(level, nodes)));
        let row = |index: i64| {
            let z = metres(axis.position(level, axis.wrap(level, index)));
            let south = period.map_or(z, |period| folded(z, period / 4.0));
            std::iter::repeat_n(
                folded(self.origin - south / self.degree, self.limit) as f32,
                window.side,
            )
        };
        Image::new(window.side, (window.first[1]..).take(window.side).flat_map(row).collect())
    }

    /// The share of a `noise` by which the belts wander.
    pub(super) fn wander(&self, noise: f32) -> f32 {
        noise * ramp([0.0, 12.0], self.span)
    }
}

pub(super) fn rain(latitude: f32) -> f32 {
    table(&RAIN, latitude)
}

/// The mean temperature, and by how much summer is warmer. `marine` is 1 by the sea, and 0 far inland.
pub(super) fn temperatures(latitude: f32, marine: f32) -> (f32, f32) {
    let inland = 1.0 - marine;
    let mean = table(&TEMPERATURE, latitude) - 0.12 * inland * max(latitude - 35.0, -10.0);
    (mean, latitude * (0.13 + 0.15 * inland))
}

/// Where the prevailing wind blows to, as (east, south): the trade winds, the westerlies and the polar easterlies.
pub(super) fn wind(latitude: f32) -> [f32; 2] {
    let westerly = ramp([24.0, 36.0], latitude.abs()) - ramp([62.0, 72.0], latitude.abs());
    [2.0 * westerly - 1.0, (2.0 * ramp([-9.0, 9.0], latitude) - 1.0) * (0.45 - 0.75 * westerly)]
}
