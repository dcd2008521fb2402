//! What all steps that are made of octaves share.

use crate::program::{Bounds, Source, TICK, ticks};
use landform_noise::engine::Octaves;
use landform_noise::{Basis, Error, Settings};
use std::f64::consts::TAU;

/// The feature size of the axes that time moves along, in metres. Any length would do.
const TIME_SIZE: f64 = 1024.0;

/// Declares a step that has a `size` and the parameters of a [`Fractal`].
macro_rules! fractal_step {
    (
        $(#[doc = $help:literal])+
        pub struct $name:ident { $($required:tt)* }
        octaves $octaves:literal
        optional { $($optional:tt)* }
        example $example:literal
    ) => {
        $crate::schema::record! {
            $(#[doc = $help])+
            pub struct $name {
                /// The size of the largest features: one over the first octave's frequency.
                size: [f64; 2] [Kind::PerAxis($crate::schema::LENGTH)],
                $($required)*
            }
            optional {
                /// How many layers of ever finer noise are added.
                octaves: u32 [Kind::Whole(Limits::new(1.0, landform_noise::engine::MAX_OCTAVES as f64, ""))] = $octaves,
                /// Each octave's amplitude relative to the one before. More is rougher.
                persistence: f64 [Kind::Number(Limits::new(0.0, 10.0, ""))] = 0.5,
                /// Each octave's frequency relative to the one before.
                lacunarity: f64 [Kind::Number(Limits::new(0.1, 100.0, ""))] = 2.0,
                $($optional)*
                /// Moves the pattern east and south.
                offset: [f64; 2] [Kind::Pair($crate::schema::POSITION)] = [0.0, 0.0],
                /// Repeats exactly after this distance. 0 leaves an axis endless.
                period: Option<[f64; 2]> [Kind::Optional(&Kind::PerAxis($crate::schema::LENGTH_OR_NONE))] = None,
                /// How far the pattern moves in one loop of the animation. The loop is seamless if
                /// this is a multiple of `period`.
                scroll: [f64; 2] [Kind::Pair($crate::schema::POSITION)] = [0.0, 0.0],
                /// Makes the pattern a slice of a higher-dimensional one, which time moves through
                /// by this many feature sizes in each seamless loop.
                evolve: f64 [Kind::Number(Limits::new(0.0, 1e4, ""))] = 0.0,
                /// Pins the pattern, so that moving the step or renaming its field does not change
                /// it. The world's seed still does.
                seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
            }
            example $example
        }

        impl $name {
            fn fractal(&self, range: [f64; 2]) -> $crate::steps::fractal::Fractal {
                let settings = landform_noise::Settings::default()
                    .sizes(self.size)
                    .octaves(self.octaves)
                    .persistence(self.persistence)
                    .lacunarity(self.lacunarity)
                    .period(self.period.unwrap_or_default());
                let Self { offset, scroll, evolve, .. } = *self;
                $crate::steps::fractal::Fractal { offset, scroll, evolve, ..$crate::steps::fractal::Fractal::new(settings, range) }
            }
        }
    };
}
pub(super) use fractal_step;

/// A noise that can move with time.
#[derive(Clone)]
pub(crate) struct Fractal {
    /// Its `flow` is in turns for each loop.
    pub settings: Settings,
    pub range: [f64; 2],
    pub offset: [f64; 2],
    pub scroll: [f64; 2],
    pub evolve: f64,
    /// Time goes round a circle in two more dimensions, not along one that repeats.
    pub circles: bool,
}

impl Fractal {
    pub fn new(settings: Settings, range: [f64; 2]) -> Self {
        Self { settings, range, offset: [0.0; 2], scroll: [0.0; 2], evolve: 0.0, circles: false }
    }

    /// The noise after `loops` loops of the animation.
    pub fn source(&self, seed: u64, loops: f64) -> Result<Source, Error> {
        let mut settings = self.settings.clone().seed(seed);
        settings.size[2..].fill(TIME_SIZE);
        let (travel, phase) = (self.evolve * TIME_SIZE, loops - loops.floor());
        let (dimensions, time) = if self.circles {
            let (sin, cos) = libm::sincos(phase * TAU);
            (4, [cos, sin].map(|part| ticks(part * travel / TAU)))
        } else if self.evolve > 0.0 {
            settings.period[2] = travel;
            (3, [ticks(phase * travel), 0])
        } else {
            (2, [0, 0])
        };
        let mut octaves = Octaves::new(&settings, dimensions, TICK, self.range)?;
        if settings.flow != 0.0 {
            octaves.set_flow(settings.flow * loops);
        }
        let [x, z] = [0, 1].map(|axis| {
            let (moved, period) =
                (self.offset[axis] + self.scroll[axis] * loops, settings.period[axis]);
            let within = if period > 0.0 { libm::fmod(moved, period) } else { moved };
            (-within / TICK).round() as i64
        });
        Ok(Source { octaves, offset: [x, z, time[0], time[1]], bounds: Bounds::around(self.range) })
    }

    /// Noise from 0 to 1 that roughens a coast of this size.
    pub fn coast(size: f64, period: [f64; 2]) -> Self {
        let settings =
            Settings::default().basis(Basis::Simplex).size(size).octaves(5).period(period);
        Self::new(settings, [0.0, 1.0])
    }
}
