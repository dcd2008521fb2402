use crate::build::{
    Assets, Budget, Check, Context, Lower, Pattern, Role, Scale, StencilSample, ensure,
};
use crate::schema::{FRACTION, Kind, Limits, record};
use landform_core::lowering::{Filled, Fractal, Lowered};
use landform_core::program::{Bounds, Id, Math};
use landform_geography::plates;
use landform_noise::Settings;

/// The range of one octave of noise whose standard deviation is about a half.
const OCTAVE_RANGE: f64 = 1.15;
// All tuned by eye.
/// The size of the hills between the plates' nodes, as a share of `size`.
const HILL_SIZE: f64 = 1.0 / 45.0;
/// The size of their finest octave, in metres per square root of `size`. That is a few cells of `Erode`.
const FINEST_HILL: f64 = 0.3;
/// How far they rise and fall in the most rugged land, in the Earth's metres.
const HILL_HEIGHT: f64 = 2000.0;
/// The most that this is as a share of their size, which counts on small plates.
const HILL_STEEPNESS: f64 = 0.14;

record! {
    /// Adds a whole world of continents and oceans, in metres: shelves, ranges, plateaus, rifts, island arcs and
    /// volcanoes, along the borders of tectonic plates. It tells `Erode` how deep to cut, and where rock is hard.
    pub struct Plates {
        /// The width of a plate's cells, about three of which make a plate. The Earth's are 1,500,000 m. Smaller ones
        /// give lower land: with 40,000 m, peaks reach about 2,000 m.
        size: f64 [Kind::Number(Limits::new(1e3, 1e7, "m"))],
    }
    optional {
        /// About the share of the world that is land. The Earth has 0.3.
        land: f64 [Kind::Number(FRACTION)] = 0.5,
        /// From 0, for young and high ranges, to 1, for ranges that are worn down to hills.
        age: f64 [Kind::Number(FRACTION)] = 0.0,
        /// The world repeats after this distance, or (east, south). 0 leaves an axis endless.
        period: Option<[f64; 2]> [Kind::Optional(&Kind::PerAxis(Limits::new(0.0, 1e9, "m")))] = None,
        /// Pins the plates, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Plates(size: 1000)])"
}

impl Lower for Plates {
    fn pattern(&self) -> Pattern {
        Pattern { period: self.period, ..Pattern::pinned(self.seed) }
    }

    fn role(&self) -> Option<Role> {
        Some(Role::Surface)
    }

    fn scale(&self, _: &Assets) -> Option<Scale> {
        Some(Scale::Features(self.size))
    }

    fn plates(&self) -> Option<f64> {
        Some(self.size)
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Plates => 1.0,
            _ => 0.0,
        }
    }

    fn check(&self) -> Check {
        let fits =
            self.period.iter().flatten().all(|&period| period == 0.0 || period >= 2.0 * self.size);
        ensure(fits, "period", "the `period` must be at least twice the `size`, or 0")
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let StencilSample { planes: [height, ruggedness, _], presence } = self.read(cx)?;
        let size = HILL_SIZE * self.size;
        let octaves =
            libm::log2(size / (FINEST_HILL * self.size.sqrt())).round().clamp(2.0, 8.0) as u32;
        let settings = Settings::default()
            .size(size)
            .octaves(octaves + 1)
            .persistence(0.55)
            .period(self.period.unwrap_or_default());
        let scale = plates::Plates::height_scale(self.size);
        let most = libm::fmin(HILL_HEIGHT * scale, HILL_STEEPNESS * size);
        let hills = cx.fractal(1, &Fractal::new(settings, [-most, most]))?;
        let own = cx.math(Math::MultiplyAdd, &[hills, ruggedness, height], &[]);
        // A preview shows sea where it lacks a tile.
        let abyss = cx.constant(f64::from(plates::Plates::HEIGHTS[0]) * scale / 2.0);
        let own = cx.math(Math::Pick, &[own, abyss, presence], &[]);
        Ok(cx.add(input, own))
    }

    fn fill(&self, cx: &mut Context<'_>, _: Id, field: Filled, before: Id) -> Lowered<Id> {
        Ok(if field == Filled::Hardness { self.read(cx)?.planes[2] } else { before })
    }
}

impl Plates {
    fn read(&self, cx: &mut Context<'_>) -> Lowered<StencilSample<{ plates::Plates::SHOWN }>> {
        let period = self.period.unwrap_or_default();
        let pyramid = cx.once(|cx| {
            let stencil = plates::Plates {
                seed: cx.seed(0),
                size: self.size,
                land: self.land as f32,
                age: self.age as f32,
            };
            let lattices = stencil.lattices(period);
            let input = cx.input(&lattices.cells(), |cx| {
                let noise = |(part, pattern): (u64, &plates::Pattern)| {
                    let plates::Pattern { frequency, octaves, persistence } = *pattern;
                    let range = OCTAVE_RANGE * (1.0 - libm::pow(persistence, octaves.into()))
                        / (1.0 - persistence);
                    let settings = Settings::default()
                        .size(self.size / frequency)
                        .octaves(octaves)
                        .persistence(persistence);
                    cx.fractal(part, &Fractal::new(settings.period(period), [-range, range]))
                };
                (2..).zip(&plates::Plates::PATTERNS).map(noise).collect()
            })?;
            Ok(cx.pyramid(stencil, lattices, input))
        })?;
        let scale = plates::Plates::height_scale(self.size);
        let heights =
            Bounds::around(plates::Plates::HEIGHTS.map(|height| f64::from(height) * scale));
        Ok(cx.sheets_at_any_cell(pyramid, [heights, Bounds::UNIT, Bounds::UNIT]))
    }
}
