//! A sum of octaves, prepared for positions that are whole ticks.

use crate::axis::AxisScale;
use crate::hash::derive_seed;
use crate::kernels::{Kernel, Kind, Params, Switches, WithKernel};
use crate::lanes::Lanes;
use crate::{Basis, Error, Settings, Shape};
use std::array::from_fn;

/// One octave's lattice and parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Octave {
    pub scales: [AxisScale; 4],
    pub seed: u32,
    pub amplitude: f32,
    pub turn: [f32; 2],
    /// Whole turns of its gradients for each turn of the flow.
    pub spin: f64,
}

impl Octave {
    #[inline(always)]
    pub fn params<L: Lanes>(&self, l: L, switches: Switches) -> Params<L> {
        let turn = [l.float(self.turn[0]), l.float(self.turn[1])];
        Params {
            seed: l.word(self.seed),
            amplitude: l.float(self.amplitude),
            turn,
            steer: [l.float(0.0); 2],
            gradients: None,
            switches,
        }
    }
}

/// Octaves in one [`Pack`].
pub(crate) const PACK: usize = 8;

/// The parameters of up to eight octaves, laid out with one octave in each SIMD lane.
#[derive(Clone, Debug)]
pub(crate) struct Pack {
    pub steps: [[i64; PACK]; 4],
    pub starts: [[u64; PACK]; 4],
    pub frequencies: [[f32; PACK]; 4],
    pub seeds: [u32; PACK],
    pub amplitudes: [f32; PACK],
    pub turns: [[f32; PACK]; 2],
    pub count: usize,
}

impl Pack {
    pub fn all(octaves: &[Octave]) -> Vec<Self> {
        let pack = |some: &[Octave]| {
            let all: [Octave; PACK] = from_fn(|lane| some.get(lane).copied().unwrap_or_default());
            Self {
                steps: from_fn(|axis| all.map(|octave| octave.scales[axis].step)),
                starts: from_fn(|axis| all.map(|octave| octave.scales[axis].start)),
                frequencies: from_fn(|axis| all.map(|octave| octave.scales[axis].frequency)),
                seeds: all.map(|octave| octave.seed),
                amplitudes: all.map(|octave| octave.amplitude),
                turns: from_fn(|part| all.map(|octave| octave.turn[part])),
                count: some.len(),
            }
        };
        octaves.chunks(PACK).map(pack).collect()
    }
}

/// A sum of octaves: `bias`, plus each octave in order. Every way of evaluating it gives the same
/// bits.
#[derive(Clone, Debug)]
pub struct Octaves {
    pub(crate) kind: Kind,
    pub(crate) switches: Switches,
    pub(crate) bias: f32,
    pub(crate) list: Vec<Octave>,
    /// The same octaves, laid out for single points.
    pub(crate) packs: Vec<Pack>,
}

/// For each lattice axis of a kernel, the position's axis that it reads and the length of a cell.
pub(crate) struct LatticeAxes;

impl WithKernel for LatticeAxes {
    type Output = Vec<(usize, f64)>;
    fn with<const D: usize, K: Kernel<D>>(self) -> Self::Output {
        K::READS.into_iter().zip(K::CELL).collect()
    }
}

impl Octaves {
    /// The noise of `settings`, mapped from [-1, 1] to `range`. `tick` is a tick's length in units.
    ///
    /// # Errors
    /// If a setting is out of range, or does not exist in this many dimensions.
    pub fn new(
        settings: &Settings,
        dimensions: usize,
        tick: f64,
        range: [f64; 2],
    ) -> Result<Self, Error> {
        settings.check(dimensions)?;
        Ok(Self::of_kind(kind_of(settings, dimensions)?, settings, tick, range))
    }

    /// Every number that its values depend on, for a hash.
    pub fn definition(&self) -> Vec<u64> {
        let Self { kind, switches: Switches { tiled, flowing, folded }, bias, list, packs: _ } =
            self;
        let mut words = vec![*kind as u64, bias.to_bits().into()];
        words.extend([*tiled, *flowing, *folded].map(u64::from));
        for Octave { scales, seed, amplitude, turn, spin } in list {
            for AxisScale { step, start, period, cells, frequency } in scales {
                words.extend([*step as u64, *start, *period as u64, u64::from(*cells)]);
                words.push(frequency.to_bits().into());
            }
            words.extend(
                [*seed, amplitude.to_bits(), turn[0].to_bits(), turn[1].to_bits()].map(u64::from),
            );
            words.push(spin.to_bits());
        }
        words
    }

    fn of_kind(kind: Kind, settings: &Settings, tick: f64, range: [f64; 2]) -> Self {
        let powers = |base: f64| std::iter::successors(Some(1.0), move |power| Some(power * base));
        let count = settings.octaves as usize;
        let total: f64 = powers(settings.persistence).take(count).sum();
        let half = (range[1] - range[0]) / 2.0;
        let (bias, gain) = match settings.shape {
            Shape::Plain => (range[0] + half, half),
            Shape::Ridged => (range[1], -2.0 * half),
            Shape::Billowy => (range[0], 2.0 * half),
        };

        let weights = powers(settings.persistence).zip(powers(settings.flow_factor));
        let list = (0..).zip(powers(settings.lacunarity).zip(weights)).take(count);
        let list = list.map(|(index, (frequency, (weight, spin)))| Octave {
            amplitude: (gain * weight / total) as f32,
            spin: spin.round(),
            ..lattice(kind, settings, derive_seed(settings.seed, index), frequency, tick)
        });
        let mut octaves = Self::of(kind, bias as f32, list.collect());
        octaves.switches.folded = settings.shape != Shape::Plain;
        octaves.switches.flowing = settings.flow != 0.0;
        octaves.turn(settings.flow);
        octaves
    }

    /// Scattered discs, one to a cell of `settings.size` at most: 1 in a disc's middle, falling to
    /// 0 at its rim. `radii` are the least and the greatest, in cells, and at most 1.
    pub fn discs(settings: &Settings, tick: f64, radii: [f64; 2], chance: f64) -> Self {
        let lattice = lattice(Kind::Discs, settings, settings.seed, 1.0, tick);
        let octave = Octave { amplitude: chance as f32, turn: radii.map(|r| r as f32), ..lattice };
        let mut discs = Self::of(Kind::Discs, 0.0, vec![octave]);
        discs.packs = Pack::all(&discs.list);
        discs
    }

    /// Octaves of stripes within ± `amplitude`, which run along a slope that the caller gives.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn stripes(settings: &Settings, tick: f64, amplitude: f64) -> Result<Self, Error> {
        settings.check(2)?;
        Ok(Self::of_kind(Kind::Stripes, settings, tick, [-amplitude, amplitude]))
    }

    fn of(kind: Kind, bias: f32, list: Vec<Octave>) -> Self {
        let tiled = list[0].scales.iter().any(|scale| scale.period != 0);
        Self {
            kind,
            switches: Switches { tiled, ..Switches::default() },
            bias,
            list,
            packs: vec![],
        }
    }

    /// Turns the gradients to `flow` turns. The GLSL is then the same for every angle, even 0.
    pub fn set_flow(&mut self, flow: f64) {
        self.switches.flowing = true;
        self.turn(flow);
    }

    fn turn(&mut self, flow: f64) {
        let fraction = |turns: f64| turns - turns.floor();
        for octave in &mut self.list {
            let (sin, cos) =
                libm::sincos(fraction(fraction(flow) * octave.spin) * std::f64::consts::TAU);
            octave.turn = [cos as f32, sin as f32];
        }
        self.packs = Pack::all(&self.list);
    }

    /// How many octaves there are.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The highest frequency of any octave, in cells per unit.
    pub fn highest_frequency(&self) -> f32 {
        let scales = self.list.iter().flat_map(|octave| &octave.scales);
        scales.map(|scale| scale.frequency).fold(0.0, libm::fmaxf)
    }

    /// Estimated nanoseconds per sample on one Zen 3 core. `is_grid` is false for a block that is
    /// warped or rotated.
    pub fn cost(&self, is_grid: bool) -> f32 {
        let [on_grid, warped] = match self.kind {
            Kind::Simplex2 => [0.55, 1.8],
            Kind::Crossed => [1.2, 4.0],
            Kind::Simplex3 => [1.5, 4.5],
            Kind::Simplex4 => [9.0, 9.5],
            Kind::Simplex1 | Kind::White1 | Kind::White2 | Kind::White3 | Kind::White4 => {
                [0.7, 1.0]
            }
            Kind::Perlin2 => [0.5, 2.2],
            Kind::Perlin3 => [1.4, 3.6],
            Kind::Stripes => [3.2, 3.6],
            Kind::Nearest2 | Kind::Edge2 | Kind::Value2 => [1.5, 5.5],
            Kind::Discs => [5.0, 5.5],
            Kind::Nearest3 | Kind::Edge3 | Kind::Value3 => [2.5, 17.0],
        };
        self.count() as f32 * if is_grid { on_grid } else { warped }
    }

    /// The constant to which the octaves are added.
    pub fn bias(&self) -> f32 {
        self.bias
    }
}

fn lattice(kind: Kind, settings: &Settings, seed: u64, frequency: f64, tick: f64) -> Octave {
    let mut scales = [AxisScale::default(); 4];
    for (index, (axis, cell)) in kind.visit(LatticeAxes).into_iter().enumerate() {
        let period = settings.period.get(axis).map_or(0, |period| (period / tick).round() as i64);
        let cell = cell * settings.size[axis] / frequency;
        scales[index] = AxisScale::new(cell, tick, period, derive_seed(seed, index as u64));
    }
    Octave { scales, seed: seed as u32, ..Octave::default() }
}

fn kind_of(settings: &Settings, dimensions: usize) -> Result<Kind, Error> {
    Ok(match (settings.basis, dimensions) {
        (Basis::Simplex, 1) => Kind::Simplex1,
        (Basis::Simplex, 2) if settings.shape == Shape::Plain => Kind::Simplex2,
        (Basis::Simplex, 2) => Kind::Crossed,
        (Basis::Simplex, 3) => Kind::Simplex3,
        (Basis::Simplex, 4) => Kind::Simplex4,
        (Basis::Perlin, 2) => Kind::Perlin2,
        (Basis::Perlin, 3) => Kind::Perlin3,
        (Basis::White, 1) => Kind::White1,
        (Basis::White, 2) => Kind::White2,
        (Basis::White, 3) => Kind::White3,
        (Basis::White, 4) => Kind::White4,
        (Basis::CellDistance, 2) => Kind::Nearest2,
        (Basis::CellDistance, 3) => Kind::Nearest3,
        (Basis::CellEdge, 2) => Kind::Edge2,
        (Basis::CellEdge, 3) => Kind::Edge3,
        (Basis::CellValue, 2) => Kind::Value2,
        (Basis::CellValue, 3) => Kind::Value3,
        (basis, _) => return Err(Error::Unsupported { what: "noise", basis, dimensions }),
    })
}
