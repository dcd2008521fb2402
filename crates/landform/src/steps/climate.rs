use crate::build::{Context, Lower, Pattern, Role, StencilSample};
use crate::schema::{ANGLE, Kind, Limits, record};
use landform_core::lowering::{ClimatePart, Filled, Fractal, Lowered};
use landform_core::program::{Bounds, Builder, Frame, Id, Math};
use landform_geography::climate::{self, Latitudes};
use landform_geography::plates::Plates;
use landform_noise::Settings;

/// The size of land that states none, in metres.
const DEFAULT_SIZE: f64 = 4096.0;
/// The metres in a degree of latitude on Earth, and the degrees across a cell of its plates.
const EARTH_DEGREE: f64 = 111_000.0;
const DEGREES_PER_CELL: f64 = 13.5;
/// The degrees by which the Earth's air cools for each kilometre of height.
const LAPSE: f64 = 6.0;
/// The share of a desert's rain that reaches a river, and the ramp from that to all of it over the aridity index.
const DESERT_RUNOFF: f64 = 0.12;
const RUNNING_OFF: [f64; 2] = [0.1, 0.9];
/// Stands for a lapse of 0 in the height of the snow line.
const MIN_LAPSE: f64 = 1e-3;
/// The patches of wetter and drier ground: the largest as a share of the land's size, and the smallest in
/// metres.
const PATCHES: [f64; 2] = [0.12, 60.0];
const MAX_PATCH_OCTAVES: f64 = 10.0;

record! {
    /// Leaves the height as it is, and fills the fields `temperature`, `summer`, `precipitation`, `moisture`,
    /// `salt` and `snow` from the land above it. Wind carries rain from the sea, and ranges cast shadows. An `Erode` below it takes
    /// that rain. A world with no `bands` then has biomes, and one with no `scatter` their plants.
    pub struct Climate {}
    optional {
        /// The latitude where z is 0. It rises towards the north.
        latitude: f64 [Kind::Number(Limits::new(-90.0, 90.0, "°"))] = 40.0,
        /// Where the wind blows from, clockwise from north. By default it follows the latitude, as the trade winds and
        /// the westerlies do.
        wind: Option<f64> [Kind::Optional(&Kind::Number(ANGLE))] = None,
        /// The distance from one degree of latitude to the next. By default it is the Earth's, but below `Plates` it
        /// shrinks with their size.
        degree: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(1.0, 1e9, "m")))] = None,
        /// The latitude at which the climate turns back towards the equator, so that an endless world stays habitable.
        /// 90 gives ice caps.
        pole: f64 [Kind::Number(Limits::new(1.0, 90.0, "°"))] = 66.0,
        /// The degrees Celsius by which it gets colder for each kilometre of height. By default that is 6, but more below
        /// small `Plates`, whose mountains are lower.
        lapse: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e4, "")))] = None,
        /// The degrees Celsius that are added everywhere.
        warmth: f64 [Kind::Number(Limits::new(-100.0, 100.0, ""))] = 0.0,
        /// The factor on the precipitation everywhere.
        rain: f64 [Kind::Number(Limits::new(0.0, 100.0, ""))] = 1.0,
        /// A field that gives the mean temperature at the sea's level instead, in degrees Celsius.
        temperature: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// A field that gives the metres of precipitation in a year instead.
        precipitation: Option<String> [Kind::Optional(&Kind::Field)] = None,
        /// Whether a world with no `scatter` has the plants of its biomes.
        plants: bool [Kind::Flag] = true,
        /// Pins the patches of wetter and drier ground, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 900, range: (-60, 240)), Climate(latitude: 25, wind: 270, lapse: 90)])"
}

impl Lower for Climate {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Climate)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn fill(&self, cx: &mut Context<'_>, _: Id, field: Filled, before: Id) -> Lowered<Id> {
        match field {
            Filled::Climate(part) => self.part(cx, part),
            _ => Ok(before),
        }
    }
}

impl Climate {
    fn part(&self, cx: &mut Context<'_>, part: ClimatePart) -> Lowered<Id> {
        Ok(match part {
            ClimatePart::Precipitation => {
                let own = self.or_field(cx, &self.precipitation, 0)?;
                let own = cx.affine(own, self.rain, 0.0);
                cx.spanning(own, Bounds::around([0.0, climate::Climate::BOUNDS[0][1]]))
            }
            ClimatePart::Runoff => {
                let rain = self.part(cx, ClimatePart::Precipitation)?;
                let mean = self.part(cx, ClimatePart::SeaTemperature)?;
                let season = self.part(cx, ClimatePart::Season)?;
                let index = cx.aridity_index(rain, mean, season);
                let share = cx.math(Math::Ramp, &[index], &RUNNING_OFF);
                let share = cx.affine(share, 1.0 - DESERT_RUNOFF, DESERT_RUNOFF);
                cx.times(rain, share)
            }
            ClimatePart::SeaTemperature => {
                let own = self.or_field(cx, &self.temperature, 1)?;
                cx.affine(own, 1.0, self.warmth)
            }
            ClimatePart::Season => self.read(cx)?[2],
            ClimatePart::SnowLine => {
                let mean = self.part(cx, ClimatePart::SeaTemperature)?;
                let season = self.part(cx, ClimatePart::Season)?;
                let summer = cx.add(mean, season);
                let lapse = libm::fmax(self.lapse_rate(cx), MIN_LAPSE);
                cx.affine(summer, 1000.0 / lapse, 0.0)
            }
            ClimatePart::Latitude => self.read(cx)?[3],
            ClimatePart::Lapse => {
                let lapse = self.lapse_rate(cx);
                cx.constant(lapse / 1000.0)
            }
            ClimatePart::Patches => {
                let largest = PATCHES[0] * size(cx)?;
                let octaves =
                    libm::log2(largest / PATCHES[1]).round().clamp(3.0, MAX_PATCH_OCTAVES) as u32;
                let settings = Settings::default().size(largest).octaves(octaves).persistence(0.78);
                let period = cx.period_above().unwrap_or_default();
                cx.fractal(1, &Fractal::new(settings.period(period), [-1.0, 1.0]))?
            }
        })
    }

    fn lapse_rate(&self, cx: &Context<'_>) -> f64 {
        self.lapse.unwrap_or(LAPSE / cx.plates_above().map_or(1.0, Plates::height_scale))
    }

    /// The field with this name, or else one plane of the simulation.
    fn or_field(&self, cx: &mut Context<'_>, name: &Option<String>, plane: usize) -> Lowered<Id> {
        match name {
            Some(name) => cx.field(name),
            None => Ok(self.read(cx)?[plane]),
        }
    }

    fn read(&self, cx: &mut Context<'_>) -> Lowered<[Id; climate::Climate::SHOWN]> {
        let pyramid = cx.once(|cx| {
            let size = size(cx)?;
            let degree = self
                .degree
                .unwrap_or(cx.plates_above().map_or(EARTH_DEGREE, |cell| cell / DEGREES_PER_CELL));
            let limit = libm::fmax(self.pole, self.latitude.abs());
            let stencil = climate::Climate {
                size,
                height_scale: (self.lapse_rate(cx) / LAPSE) as f32,
                latitudes: Latitudes {
                    origin: self.latitude,
                    degree,
                    limit,
                    span: (size / degree) as f32,
                },
                wind: self.wind.map(|degrees| degrees.rem_euclid(360.0) as f32),
            };
            let period = cx.period_above().unwrap_or_default();
            let lattices = stencil.lattices(period);
            let input = cx.input(&lattices.cells(), |cx| {
                let height = cx.above(Frame::SAMPLE)?;
                let noise = Settings::default().size(size).octaves(3).period(period);
                let noise = cx.fractal(0, &Fractal::new(noise, [-1.5, 1.5]))?;
                let sea = if cx.globals.has_sea {
                    cx.math(Math::Subtract, &[Builder::ZERO, height], &[])
                } else {
                    Builder::ZERO
                };
                Ok(vec![height, noise, sea])
            })?;
            Ok(cx.pyramid(stencil, lattices, input))
        })?;
        let StencilSample { planes, .. } =
            cx.sheets_at_any_cell(pyramid, climate::Climate::BOUNDS.map(Bounds::around));
        Ok(planes)
    }
}

/// The size of the largest features of the land that the climate is made on.
fn size(cx: &Context<'_>) -> Lowered<f64> {
    let size = cx.source_above()?.size.or(cx.size_above());
    Ok(size.unwrap_or(DEFAULT_SIZE).clamp(4.0, 1e8))
}
