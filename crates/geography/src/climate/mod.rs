//! Temperature and rain, from the latitude, the sea and the relief.
//!
//! Lengths are in multiples of the land's *size*, so that a small world has the climates of a large one.
//! Heights are scaled to the Earth's. Each level of the pyramid is worked out from the input alone.
//!
//! - `latitude` gives each place its latitude, and what follows from that alone.
//! - `moisture` carries water from the sea along the wind.

mod latitude;
mod moisture;

pub use latitude::Latitudes;

use crate::shapes::bump;
use landform_core::base::{metres, ticks};
use landform_core::stencil::pyramid::{Layer, Patch, Stencil, StencilContext};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Image, Lattices, Window, combine};
use moisture::Air;

/// The finest cells across the size, and the index of the finest level.
const CELLS_PER_SIZE: f64 = 48.0;
const FINEST: u8 = 4;
/// The directions that the wind is followed in.
const WINDS: u8 = 12;
/// How closely the winds gather around the prevailing one: that of a latitude, and one that is stated.
const STEADINESS: [f32; 2] = [2.2, 5.0];
/// A direction that has less than this share of the wind is left out.
const MIN_SHARE: f32 = 0.012;
/// The metres of height per size at which a windward slope doubles the rain, and its most multiples of that.
const DOUBLING_RISE: f32 = 12_000.0;
const MAX_LIFT: f32 = 2.2;
/// The degrees by which the climate's belts wander, per unit of the input's noise.
const WANDER: f32 = 4.0;
/// The nodes that the rain is blurred over.
const BLUR: usize = 2;

/// The simulation of one `Climate` step. Its inputs are the height, a noise from about -1 to 1, and a value
/// that is above 0 on open water.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Climate {
    /// The size of the land's largest features, in metres.
    pub size: f64,
    /// The Earth's metres of height that one metre stands for.
    pub height_scale: f32,
    /// The latitude of each place.
    pub latitudes: Latitudes,
    /// Where the wind blows from, in degrees clockwise from north, unless it follows the latitude.
    pub wind: Option<f32>,
}

impl Climate {
    /// The number of planes that the step reads: the metres of rain in a year, the mean temperature at the
    /// sea's level, the degrees by which summer is warmer, and the latitude.
    pub const SHOWN: usize = 4;
    /// The least and the greatest value of each.
    pub const BOUNDS: [[f64; 2]; Self::SHOWN] =
        [[0.01, 10.0], [-40.0, 35.0], [0.0, 30.0], [-100.0, 100.0]];

    /// The levels' lattices. A period of 0 leaves an axis endless.
    pub fn lattices(&self, period: [f64; 2]) -> Lattices {
        Lattices::new(metres(ticks(self.size / CELLS_PER_SIZE)), FINEST, period)
    }
}

/// The passes that carry moisture on a level, each of which doubles how far it has come.
fn passes(level: u8) -> u32 {
    u32::from(level) + 2
}

impl Stencil for Climate {
    fn kind(&self) -> &'static str {
        "climate"
    }

    fn shown(&self) -> usize {
        Self::SHOWN
    }

    fn planes(&self, layer: Layer, _: u8) -> usize {
        if layer == Layer::READ { Self::SHOWN } else { 0 }
    }

    fn input(&self, Patch { level, window, .. }: Patch) -> Window {
        window.grown(moisture::radius(passes(level)) + 2 * BLUR + 2)
    }

    fn make(&self, context: &StencilContext<'_>, patch: Patch) -> Vec<Vec<f32>> {
        let Patch { level, window, .. } = patch;
        let outer = self.input(patch);
        let inner = window.grown(BLUR);
        let cell = (context.lattices.cell(level) / self.size) as f32;
        let [heights, noise, water] =
            context.input(level, outer).map(|values| Image::new(outer.side, values));
        let latitudes = self.latitudes.plane(context.lattices, level, outer);
        let latitudes = combine([latitudes.own(), noise.own()], |[own, noise]| {
            own + WANDER * self.latitudes.wander(noise)
        });
        let sea = water.map(|depth| f32::from(depth > 0.0));
        let land = heights.map(|height| max(height, 0.0) * self.height_scale).softened(1);
        let air = Air::new(&sea, &land, &latitudes, cell);
        let carried = |towards: f32| air.carried(towards, passes(level)).within(outer, inner);

        let slopes = [[1, 0], [0, 1]].map(|[x, z]| {
            let rise = combine([land.at([x, z]), land.at([-x, -z])], |[ahead, behind]| {
                (ahead - behind) / (2.0 * cell * DOUBLING_RISE)
            });
            rise.within(outer, inner)
        });
        let latitudes = latitudes.within(outer, inner);
        let mut steady = Image::zeros(inner);
        let mut lifted = Image::zeros(inner);
        for (towards, shares) in self.winds(&latitudes) {
            let (sin, cos) = libm::sincosf(towards);
            let moisture = carried(towards);
            let rises = combine([slopes[0].own(), slopes[1].own()], |[east, south]| {
                east * cos + south * sin
            });
            steady = combine(
                [&steady, &shares, &moisture, &rises].map(Image::own),
                |[sum, share, moisture, rise]| {
                    // Sinking air dries.
                    sum + share * moisture * moisture.sqrt() / (1.0 + max(-rise, 0.0))
                },
            );
            lifted = combine(
                [&lifted, &shares, &moisture, &rises].map(Image::own),
                |[sum, share, moisture, rise]| {
                    sum + share * moisture * min(max(rise, 0.0), MAX_LIFT)
                },
            );
        }
        // In the subtropics, land with the sea to its east is wet, and land with the sea to its west is dry.
        let monsoon = match self.wind {
            None => carried(std::f32::consts::PI).minus(&carried(0.0)),
            Some(_) => Image::zeros(inner),
        };
        let rain = |node: usize| {
            let latitude = latitudes[node].abs();
            let belt =
                latitude::rain(latitude) * libm::expf(monsoon[node] * bump(latitude - 26.0, 17.0));
            belt * steady[node] + (0.3 + 0.5 * belt) * lifted[node]
        };
        let rain = Image::new(inner.side, (0..inner.count()).map(rain).collect())
            .blurred(1)
            .within(inner, window);

        let gaps = (0..level.saturating_sub(1)).map(|doubling| 1 << doubling);
        let marine = gaps
            .fold(sea.softened(1), |plane, gap| plane.blurred(gap).blurred(gap))
            .within(outer, window);
        let latitudes = latitudes.within(inner, window);
        let (temperatures, summers) = (0..window.count())
            .map(|node| latitude::temperatures(latitudes[node].abs(), min(2.0 * marine[node], 1.0)))
            .unzip();
        vec![rain.into_values(), temperatures, summers, latitudes.into_values()]
    }
}

impl Climate {
    /// Each direction that matters among some `latitudes`, in radians from east towards south, and the share
    /// of the wind that blows that way.
    fn winds(&self, latitudes: &Image) -> Vec<(f32, Image)> {
        let stated = self.wind.map(|from| (from + 90.0).to_radians());
        let first = stated.unwrap_or(std::f32::consts::PI / f32::from(WINDS));
        let [east, south] = [0, 1].map(|axis| {
            let prevailing = |latitude: &f32| match stated.map(libm::sincosf) {
                Some((sin, cos)) => STEADINESS[1] * [cos, sin][axis],
                None => STEADINESS[0] * latitude::wind(*latitude)[axis],
            };
            Image::new(latitudes.width, latitudes.values().iter().map(prevailing).collect())
        });
        let weights = (0..WINDS).map(|wind| {
            let towards = first + std::f32::consts::TAU * f32::from(wind) / f32::from(WINDS);
            let (sin, cos) = libm::sincosf(towards);
            (
                towards,
                combine([east.own(), south.own()], |[east, south]| {
                    // Nearly an exponential.
                    let root = 1.0 + (east * cos + south * sin) / 16.0;
                    let fourth = (root * root) * (root * root);
                    (fourth * fourth) * (fourth * fourth)
                }),
            )
        });
        let normalised = |winds: Vec<(f32, Image)>, least: f32| {
            let add = |sum: Image, (_, own): &(f32, Image)| {
                combine([sum.own(), own.own()], |[sum, own]| sum + own)
            };
            let total = winds.iter().fold(latitudes.map(|_| 0.0), add);
            let share = |(towards, own): (f32, Image)| {
                (
                    towards,
                    combine([own.own(), total.own()], |[own, total]| max(own / total - least, 0.0)),
                )
            };
            winds
                .into_iter()
                .map(share)
                .filter(|(_, shares)| shares.values().iter().any(|&share| share > 0.0))
                .collect()
        };
        normalised(normalised(weights.collect(), MIN_SHARE), 0.0)
    }
}
