//! What a recipe is lowered to: an ordered list of primitives, each of which appears once.
//!
//! Steps know nothing of SIMD or GLSL. They call a [`Builder`], and three passes over the result
//! give the bounds (`bounds`), the CPU's plan (`cpu`) and the shader (`glsl`). Whatever is stored
//! or simulated plugs in as a [`Reader`].

mod bounds;
mod builder;
mod bulk;
mod cost;
mod cpu;
mod glsl;
mod lattice;
mod math;
mod reader;
mod rotation;
mod sampler;
mod series;
mod walk;

pub use bounds::Bounds;
pub use builder::Builder;
pub use cost::Origin;
pub use cpu::Plan;
pub use cpu::time_steps;
pub use glsl::Glsl;
pub use lattice::{
    Cells, Lattice, SamplePoints, bilinear, blend_in, cubic, cubic_weights, slope_weights, splat,
};
pub use math::Math;
pub(crate) use reader::MAX_CHANNELS;
pub use reader::{Reader, ShaderSamples};
pub use rotation::{Rotated, Rotation};
pub use sampler::{Sampler, SamplerExt};
pub use series::power;
pub use walk::{CellWork, PendingLanes, STRIP, Strip, TABLE, Walk};

use crate::base::{Fingerprint, metres, ticks};
use landform_noise::engine::Octaves;
use std::sync::Arc;

/// A node of a program, and so its value at each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Id(usize);

/// An exact position that depends on the sample's. x and z never mix, so a grid stays a list of
/// columns and a list of rows, which the fast kernel relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
enum Position {
    Sample,
    /// An earlier position, moved a short way.
    Shift(usize, [i64; 2]),
    /// The middle of the cell of this size that holds an earlier position.
    Snap(usize, [i64; 2]),
}

impl Position {
    /// The position that this one is made from.
    fn parent(self) -> usize {
        match self {
            Self::Sample => 0,
            Self::Shift(parent, _) | Self::Snap(parent, _) => parent,
        }
    }

    /// One coordinate of this position, given the same coordinate of its parent.
    #[inline]
    fn apply(self, axis: usize, parent: i64) -> i64 {
        match self {
            Self::Sample => parent,
            Self::Shift(_, by) => parent + by[axis],
            Self::Snap(_, cell) => parent - parent.rem_euclid(cell[axis]) + cell[axis] / 2,
        }
    }
}

/// The position at which steps are evaluated: an exact position, plus the displacement that warps
/// have added, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Frame {
    position: usize,
    displacement: Option<[Id; 2]>,
}

impl Frame {
    /// The sample's own position.
    pub const SAMPLE: Self = Self { position: 0, displacement: None };
}

/// How a position's coordinate is turned into metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
enum Measure {
    /// The distance from this origin, which is in ticks.
    From(i64),
    /// The distance from the start of the enclosing cell, whose size is in ticks.
    Within(i64),
}

impl Measure {
    #[inline]
    fn of(self, ticks: i64) -> f32 {
        match self {
            Self::From(origin) => metres(ticks - origin) as f32,
            Self::Within(cell) => metres(ticks.rem_euclid(cell)) as f32,
        }
    }
}

/// The operation of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
enum Op {
    /// A noise source. `steer` is the gradient that stripes run along.
    Noise { source: usize, frame: Frame, steer: Option<[Id; 2]> },
    /// One channel of stored samples. The channels of one read are consecutive nodes. In a plan,
    /// the first node computes the first `channels` channels, and the other nodes have `channels`
    /// 0.
    Read { reader: usize, frame: Frame, channel: usize, channels: usize },
    /// One coordinate of a position, in metres.
    Coordinate { position: usize, axis: usize, measure: Measure },
    /// A math primitive. The constants are the bits of `f32` values.
    Math { math: Math, operands: [Id; 3], constants: [u32; 4] },
}

impl Op {
    fn operands(mut self) -> impl Iterator<Item = Id> {
        let mut operands = [None; 4];
        operands.iter_mut().zip(self.operands_mut()).for_each(|(slot, id)| *slot = Some(*id));
        operands.into_iter().flatten()
    }

    fn operands_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let (first, second) = match self {
            Self::Noise { frame, steer, .. } => {
                (frame.displacement.as_mut_slice().as_flattened_mut(), steer.as_mut())
            }
            Self::Read { frame, .. } => {
                (frame.displacement.as_mut_slice().as_flattened_mut(), None)
            }
            Self::Math { math, operands, .. } => (&mut operands[..math.arity()], None),
            Self::Coordinate { .. } => Default::default(),
        };
        first.iter_mut().chain(second.into_iter().flatten())
    }

    fn position_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Noise { frame, .. } | Self::Read { frame, .. } => Some(&mut frame.position),
            Self::Coordinate { position, .. } => Some(position),
            Self::Math { .. } => None,
        }
    }
}

/// A sum of noise octaves, with the transform from world positions to its own.
#[derive(Debug, serde::Serialize)]
pub struct NoiseSource {
    #[serde(serialize_with = "serialize_octaves")]
    pub octaves: Octaves,
    /// The ticks that are added to x and z, followed by the coordinates on the two time axes.
    pub offset: [i64; 4],
    /// The rotation of x and z, which is applied after the offset.
    pub turn: Option<Rotation>,
    pub bounds: Bounds,
}

pub(crate) fn serialize_octaves<S: serde::Serializer>(
    octaves: &Octaves,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_seq(octaves.definition())
}

impl NoiseSource {
    #[inline]
    fn locate(&self, [x, z]: [i64; 2]) -> [i64; 4] {
        let [east, south, third, fourth] = self.offset;
        let moved = [x.wrapping_add(east), z.wrapping_add(south)];
        let [x, z] = self.turn.map_or(moved, |turn| turn.ticks(moved));
        [x, z, third, fourth]
    }
}

/// A result of a program. It is clamped to its bounds, so that rounding never takes it past them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Output {
    pub id: Id,
    pub bounds: [f32; 2],
}

/// The nodes of the height at a sample, and on the four sides that its slope is measured between.
#[derive(Clone, Copy, Debug)]
pub struct SlopeSamples {
    pub height: Id,
    /// The heights to the east, west, south and north.
    pub around: [Id; 4],
    /// The distance from the sample to each side, in ticks.
    pub reach: i64,
}

/// A lowered recipe. Each node reads only earlier nodes, and each position only earlier positions.
#[derive(Debug)]
pub struct Program {
    ops: Vec<Op>,
    positions: Vec<Position>,
    sources: Vec<NoiseSource>,
    pub readers: Vec<Arc<dyn Reader>>,
    /// The bounds of each node.
    bounds: Vec<Bounds>,
    origins: Vec<Origin>,
    sides: Option<SlopeSamples>,
}

impl Program {
    /// A hash that is equal for programs that give the same values.
    pub fn fingerprint(&self, outputs: &[Output]) -> u64 {
        let readers: Vec<_> = self.readers.iter().map(|reader| reader.fingerprint()).collect();
        Fingerprint::identity(
            "program",
            &(&self.ops, &self.positions, &self.sources, readers, outputs),
        )
    }

    /// The furthest from a sample that any node reads something that is simulated, in ticks.
    pub fn reach(&self) -> i64 {
        self.reach_of(|reader| self.readers[reader].tiles().is_some())
    }

    /// The furthest from a sample that any node reads a reader whose index passes `is_selected`, in
    /// ticks.
    pub(crate) fn reach_of(&self, is_selected: impl Fn(usize) -> bool) -> i64 {
        let displaced = |id: Id| {
            let Bounds { least, most } = self.bounds[id.0];
            ticks(libm::fmin(libm::fmax(-least, most), crate::base::Grid::REACH))
        };
        let reach = |op: &Op| match *op {
            Op::Read { reader, frame, .. } if is_selected(reader) => {
                let by = frame.displacement.map_or(0, |[x, z]| displaced(x).max(displaced(z)));
                self.distance(frame.position).saturating_add(by)
            }
            _ => 0,
        };
        self.ops.iter().map(reach).max().unwrap_or(0)
    }

    /// The furthest that a position lies from the sample's along an axis, in ticks.
    fn distance(&self, position: usize) -> i64 {
        match self.positions[position] {
            Position::Sample => 0,
            Position::Shift(parent, [x, z]) => self.distance(parent) + x.abs().max(z.abs()),
            Position::Snap(parent, [x, z]) => self.distance(parent) + x.max(z) / 2,
        }
    }
}

/// The nodes that `outputs` depend on, in order. The operands of `given` nodes are not followed.
fn needed(ops: &[Op], outputs: impl IntoIterator<Item = Id>, given: &[Id]) -> Vec<Id> {
    let [mut needed, mut is_given] = [(); 2].map(|()| vec![false; ops.len()]);
    outputs.into_iter().for_each(|output| needed[output.0] = true);
    given.iter().for_each(|given| is_given[given.0] = true);
    for (index, op) in ops.iter().enumerate().rev() {
        if needed[index] && !is_given[index] {
            op.operands().for_each(|operand| needed[operand.0] = true);
        }
    }
    (0..needed.len()).filter(|&index| needed[index]).map(Id).collect()
}
