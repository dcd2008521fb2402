//! The steps that add octaves of noise.

use super::fractal::fractal_step;
use crate::build::{Assets, Check, Context, Lower, Pattern, Scale, ensure};
use crate::schema::{AMOUNT, Kind, Limits, choice};
use landform_core::lowering::{Fractal, Lowered};
use landform_core::program::Id;
use landform_noise::{Basis as Kernel, Shape};

pub(super) const FLOW: Limits = Limits::new(-100.0, 100.0, "");

choice! {
    /// The pattern of one octave.
    pub enum Basis {
        /// Smooth, with no grain, and the fastest.
        Simplex,
        /// Classic gradient noise on a square lattice.
        Perlin,
        /// One random value for each square.
        White,
        /// A slice of four-dimensional simplex noise. It has no `period` and no `flow`.
        Simplex4d,
    }
}

choice! {
    /// What [`Cells`] measures.
    pub enum CellMeasure {
        /// The distance to the cell's middle.
        Distance,
        /// The distance to the cell's border.
        Edge,
        /// One random value for each cell.
        Value,
    }
}

macro_rules! noise_step {
    ($(#[doc = $help:literal])+ $name:ident, $shape:expr, $example:literal) => {
        fractal_step! {
            $(#[doc = $help])+
            pub struct $name {}
            octaves 6
            optional {
                /// The least and the greatest value that the step can add.
                range: [f64; 2] [Kind::Pair(AMOUNT)] = [0.0, 1.0],
                /// The pattern of one octave.
                basis: Basis [Basis::KIND] = Basis::Simplex,
                /// Animates the pattern in place, by this many turns of its gradients in each loop
                /// of the animation. A whole number loops seamlessly.
                flow: f64 [Kind::Number(FLOW)] = 0.0,
                /// How much faster each octave flows than the one before.
                flow_factor: f64 [Kind::Number(FLOW)] = 1.0,
            }
            example $example
        }

        impl Lower for $name {
            fn asks_for_jumps(&self) -> bool {
                self.basis == Basis::White
            }

            fn scale(&self, _: &Assets) -> Option<Scale> {
                Some(Scale::Features(libm::fmax(self.size[0], self.size[1])))
            }

            fn pattern(&self) -> Pattern {
                self.animated_pattern(self.flow)
            }

            fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
                let mut fractal = self.fractal(self.range);
                fractal.settings = fractal.settings.shape($shape).flow(self.flow).flow_factor(self.flow_factor);
                let noise = cx.fractal(0, &self.basis.apply(fractal))?;
                Ok(cx.add(input, noise))
            }

            fn check(&self) -> Check {
                self.basis.check(self.flow, self.period)
            }
        }
    };
}

noise_step! {
    /// Adds rolling hills: octaves of noise, divided by the sum of their amplitudes. Six octaves
    /// mostly stay within the middle three quarters of `range`.
    Noise, Shape::Plain, "World(version: 3, height: [Noise(size: 500, range: (0, 160))])"
}

noise_step! {
    /// Adds sharp crests: like `Noise`, with each octave folded upwards to a ridge.
    Ridges, Shape::Ridged, "World(version: 3, height: [Ridges(size: 700, range: (0, 140))])"
}

noise_step! {
    /// Adds round humps with creases between them: like `Noise`, with each octave folded downwards.
    Billows, Shape::Billowy, "World(version: 3, height: [Billows(size: 600, octaves: 4, range: (0, 120))])"
}

impl Basis {
    fn apply(self, mut fractal: Fractal) -> Fractal {
        fractal.circles = self == Self::Simplex4d;
        fractal.settings.basis = match self {
            Self::Simplex | Self::Simplex4d => Kernel::Simplex,
            Self::Perlin => Kernel::Perlin,
            Self::White => Kernel::White,
        };
        fractal
    }

    fn check(self, flow: f64, period: Option<[f64; 2]>) -> Check {
        let can_flow = matches!(self, Self::Simplex | Self::Perlin);
        ensure(
            flow == 0.0 || can_flow,
            "flow",
            "only the bases Simplex and Perlin can flow; use `evolve`",
        )?;
        let repeats = period.unwrap_or_default() != [0.0; 2];
        ensure(
            !repeats || self != Self::Simplex4d,
            "period",
            "Simplex4d cannot repeat; use Simplex, with `evolve`",
        )
    }
}

fractal_step! {
    /// Adds irregular cells, for craters, cracks, plates and patches.
    pub struct Cells {}
    octaves 1
    optional {
        /// The least and the greatest value that the step can add.
        range: [f64; 2] [Kind::Pair(AMOUNT)] = [0.0, 1.0],
        /// The distance to each cell's middle or to its border, or one value for the whole cell.
        measure: CellMeasure [CellMeasure::KIND] = CellMeasure::Distance,
    }
    example "World(version: 3, height: [Cells(size: 220, measure: Edge, range: (0, 70))])"
}

impl Lower for Cells {
    fn asks_for_jumps(&self) -> bool {
        self.measure == CellMeasure::Value
    }

    fn scale(&self, _: &Assets) -> Option<Scale> {
        Some(Scale::Features(libm::fmax(self.size[0], self.size[1])))
    }

    fn pattern(&self) -> Pattern {
        self.animated_pattern(0.0)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let mut fractal = self.fractal(self.range);
        fractal.settings.basis = match self.measure {
            CellMeasure::Distance => Kernel::CellDistance,
            CellMeasure::Edge => Kernel::CellEdge,
            CellMeasure::Value => Kernel::CellValue,
        };
        let cells = cx.fractal(0, &fractal)?;
        Ok(cx.add(input, cells))
    }
}
