//! What a recipe is lowered to: an ordered list of primitives, each of which appears once.
//!
//! Steps know nothing of SIMD or GLSL. They call a [`Builder`], and three passes over the result
//! give the bounds (`bounds`), the CPU's plan (`plan`) and the shader (`glsl`).

mod block;
mod bounds;
mod builder;
mod glsl;
mod jobs;
mod lattice;
mod math;
mod plan;
mod point;
mod reader;
mod series;

pub(crate) use block::{Positions, Results};
pub(crate) use bounds::Bounds;
pub(crate) use builder::Builder;
pub(crate) use glsl::Glsl;
pub(crate) use lattice::{
    CellWork, Lattice, Spots, Walk, blend_in, broadcast, cubic, cubic_weights,
};
pub(crate) use math::Math;
pub(crate) use plan::Plan;
pub(crate) use reader::{MOST_CHANNELS, Reader};
pub(crate) use series::power;

use landform_noise::engine::{Octaves, to_ticks};

/// The length of a tick, in metres. Every position is a whole number of them.
pub(crate) const TICK: f64 = 1.0 / 65536.0;

/// A length in metres, as ticks.
#[inline]
pub(crate) fn ticks(metres: f64) -> i64 {
    to_ticks(metres, 1.0 / TICK)
}

/// A length in ticks, as metres.
#[inline]
pub(crate) fn metres(ticks: i64) -> f64 {
    ticks as f64 * TICK
}

/// A node of a program, and so its value at each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(usize);

/// An exact position that depends on the sample's. x and z never mix, so a grid stays a list of
/// columns and a list of rows, which the fast kernel relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// One coordinate, given the parent's.
    #[inline]
    fn apply(self, axis: usize, parent: i64) -> i64 {
        match self {
            Self::Sample => parent,
            Self::Shift(_, by) => parent + by[axis],
            Self::Snap(_, cell) => parent - parent.rem_euclid(cell[axis]) + cell[axis] / 2,
        }
    }
}

/// Where steps are read: an exact position, plus what warps have added to it, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    position: usize,
    displacement: Option<[Id; 2]>,
}

impl Frame {
    /// The sample's own position.
    pub const SAMPLE: Self = Self { position: 0, displacement: None };
}

/// How far along one axis a position lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Measure {
    /// From this many ticks.
    From(i64),
    /// From the start of its cell of this many ticks.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Op {
    /// `steer` is the slope that stripes run along.
    Noise {
        source: usize,
        frame: Frame,
        steer: Option<[Id; 2]>,
    },
    /// One channel of stored samples. The channels of one read are consecutive nodes. In a plan,
    /// the first of them works out the first `channels`, and for the others that is 0.
    Read {
        reader: usize,
        frame: Frame,
        channel: usize,
        channels: usize,
    },
    Coordinate {
        position: usize,
        axis: usize,
        measure: Measure,
    },
    /// The knobs are the bits of `f32` values.
    Math {
        math: Math,
        operands: [Id; 3],
        knobs: [u32; 4],
    },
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

/// A sum of octaves, and where a position lies in it.
#[derive(Debug)]
pub(crate) struct Source {
    pub octaves: Octaves,
    /// Ticks that are added to x and z, and then the whole of the axes that time moves along.
    pub offset: [i64; 4],
    pub bounds: Bounds,
}

impl Source {
    #[inline]
    fn locate(&self, [x, z]: [i64; 2]) -> [i64; 4] {
        let [east, south, third, fourth] = self.offset;
        [x.wrapping_add(east), z.wrapping_add(south), third, fourth]
    }
}

/// A node that is handed out, clamped to its bounds so that rounding never takes it past them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    pub id: Id,
    pub bounds: [f32; 2],
}

/// Each node reads only earlier ones, and so does each position.
#[derive(Debug)]
pub(crate) struct Program {
    ops: Vec<Op>,
    positions: Vec<Position>,
    sources: Vec<Source>,
    pub readers: Vec<Reader>,
}

impl Program {
    /// The nodes that `outputs` need, in order.
    fn needed(&self, outputs: &[Output]) -> Vec<Id> {
        let mut needed = vec![false; self.ops.len()];
        outputs.iter().for_each(|output| needed[output.id.0] = true);
        for (index, op) in self.ops.iter().enumerate().rev() {
            if needed[index] {
                op.operands().for_each(|operand| needed[operand.0] = true);
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).map(Id).collect()
    }
}
