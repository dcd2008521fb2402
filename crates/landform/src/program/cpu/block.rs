//! Running a plan over a block of positions, one primitive at a time.

use crate::program::turn::TurnedSpots;
use crate::program::{Id, Op, Plan, Spots};
use landform_noise::engine::{Along, Block, Isa, Lanes, MAX_LANES, Scalar, Task, Wide};
use std::cell::Cell;

/// Floats in a cache line. Registers start on one.
const LINE: usize = 16;

/// The positions of a block, in ticks.
#[derive(Clone, Copy)]
pub(crate) enum Positions<'a> {
    /// Each x with each z.
    Grid { xs: &'a [i64], zs: &'a [i64] },
    /// Each x with its own z, as one row.
    Loose { xs: &'a [i64], zs: &'a [i64] },
}

impl<'a> Positions<'a> {
    pub fn spots(self) -> Spots<'a> {
        let (Self::Grid { xs, zs } | Self::Loose { xs, zs }) = self;
        Spots { xs, zs, loose: matches!(self, Self::Loose { .. }), displacement: None }
    }

    pub fn each(self, mut visit: impl FnMut([i64; 2])) {
        match self {
            Self::Grid { xs, zs } => {
                zs.iter().for_each(|&z| xs.iter().for_each(|&x| visit([x, z])))
            }
            Self::Loose { xs, zs } => xs.iter().zip(zs).for_each(|(&x, &z)| visit([x, z])),
        }
    }
}

/// Memory that each thread keeps, so that sampling allocates nothing once it is warm.
#[derive(Default)]
struct Scratch {
    registers: Vec<f32>,
    /// The channels of the latest read, or the slope that stripes use up.
    side: Vec<f32>,
    /// For x and for z, the ticks of each of the plan's positions, and then of a source.
    ticks: [Vec<i64>; 2],
    turned: TurnedSpots,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

/// A plan's outputs over one block.
pub(crate) struct Results<'a> {
    plan: &'a Plan,
    isa: Isa,
    registers: &'a [f32],
    /// The distance between rows and between registers, and how much was asked for.
    pitch: usize,
    length: usize,
    columns: usize,
    rows: usize,
}

impl Results<'_> {
    /// The results of loose positions, as rows of this many.
    pub fn in_rows_of(&self, columns: usize) -> Self {
        Self { pitch: columns, columns, rows: self.columns / columns, ..*self }
    }

    /// Writes the rows of one output to `to`, each `stride` after the one before.
    pub fn copy(&self, output: usize, to: &mut [f32], stride: usize) {
        let output = self.plan.outputs[output];
        let from = &self.registers[output.id.0 * self.length..][..self.rows * self.pitch];
        self.isa.run(CopyOut { results: self, from, bounds: output.bounds, to, stride });
    }
}

struct CopyOut<'a> {
    results: &'a Results<'a>,
    from: &'a [f32],
    bounds: [f32; 2],
    to: &'a mut [f32],
    stride: usize,
}

impl Task for CopyOut<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, l: L) {
        let [least, most] = self.bounds;
        let columns = self.results.columns;
        let whole = columns - columns % L::LEN;
        let low = l.float(least);
        let high = l.float(most);
        for (from, to) in
            self.from.chunks_exact(self.results.pitch).zip(self.to.chunks_mut(self.stride))
        {
            for (from, to) in from.chunks_exact(L::LEN).zip(to[..whole].chunks_exact_mut(L::LEN)) {
                l.store(l.min(l.max(l.load(from), low), high), to);
            }
            for column in whole..columns {
                to[column] = Scalar.min(Scalar.max(from[column], least), most);
            }
        }
    }
}

impl Plan {
    /// The most columns in a block.
    pub const COLUMNS: usize = 128;

    /// How many samples a block should hold. Noise gains from tall blocks, which share the work
    /// of each column, and the other primitives from registers that stay in the cache.
    pub fn block_samples(&self) -> usize {
        (65_536 / self.registers.max(1)).clamp(512, 8192)
    }

    /// Evaluates the plan at `positions`, of which there must be some, and shows `read` the outputs.
    pub fn run_block(&self, isa: Isa, positions: Positions<'_>, read: impl FnOnce(&Results<'_>)) {
        let shortcut = self.shortcut.as_ref();
        let plan = shortcut.and_then(|own| own.within(&self.program, positions.spots().corners()));
        plan.unwrap_or(self).run_whole(isa, positions, read);
    }

    fn run_whole(&self, isa: Isa, positions: Positions<'_>, read: impl FnOnce(&Results<'_>)) {
        let (Positions::Grid { xs, zs } | Positions::Loose { xs, zs }) = positions;
        let pitch = xs.len().next_multiple_of(MAX_LANES);
        let loose = matches!(positions, Positions::Loose { .. });
        let (length, counts) =
            if loose { (pitch, [pitch; 2]) } else { (pitch * zs.len(), [pitch, zs.len()]) };

        // Taken, not borrowed: a primitive may run another plan on this thread.
        let mut scratch = SCRATCH.take();
        for (axis, given) in [xs, zs].into_iter().enumerate() {
            self.place(axis, given, counts[axis], &mut scratch.ticks[axis]);
        }
        let needed = (self.registers + 1) * length + LINE;
        if scratch.registers.len() < needed {
            scratch.registers.resize(needed, 0.0);
        }
        let start = scratch.registers.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        let registers = &mut scratch.registers[start..];
        let mut run = Run {
            plan: self,
            isa,
            ticks: &mut scratch.ticks,
            side: &mut scratch.side,
            turned: &mut scratch.turned,
            counts,
            loose,
        };
        for (op, target) in &self.instructions {
            let (before, rest) = registers.split_at_mut(target * length);
            let (values, after) = rest.split_at_mut(length);
            let register = |Id(register)| match register < *target {
                true => &before[register * length..][..length],
                false => &after[(register - target - 1) * length..][..length],
            };
            run.op(op, register, values);
        }
        read(&Results {
            plan: self,
            isa,
            registers,
            pitch,
            length,
            columns: xs.len(),
            rows: length / pitch,
        });
        SCRATCH.set(scratch);
    }

    /// Lists one coordinate of each position, `count` to a position, with room for one more.
    fn place(&self, axis: usize, given: &[i64], count: usize, ticks: &mut Vec<i64>) {
        ticks.clear();
        ticks.extend_from_slice(given);
        ticks.resize(count, given[given.len() - 1]);
        ticks.resize(count * (self.positions.len() + 1), 0);
        for (index, position) in self.positions.iter().enumerate().skip(1) {
            let (earlier, own) = ticks.split_at_mut(index * count);
            let parent = &earlier[position.parent() * count..][..count];
            own.iter_mut()
                .zip(parent)
                .for_each(|(own, &parent)| *own = position.apply(axis, parent));
        }
    }
}

struct Run<'a> {
    plan: &'a Plan,
    isa: Isa,
    ticks: &'a mut [Vec<i64>; 2],
    side: &'a mut Vec<f32>,
    turned: &'a mut TurnedSpots,
    counts: [usize; 2],
    loose: bool,
}

impl Run<'_> {
    fn op<'r>(&mut self, op: &Op, register: impl Fn(Id) -> &'r [f32], values: &mut [f32]) {
        let pitch = self.counts[0];
        let length = values.len();
        let ticks = |position: usize, axis: usize| {
            position * self.counts[axis]..(position + 1) * self.counts[axis]
        };
        match *op {
            Op::Math { math, knobs, operands } => {
                // Operands that a primitive lacks are given the spare register at the end.
                let spare = Id(self.plan.registers);
                let operands = [0, 1, 2].map(|index| {
                    register(if index < math.arity() { operands[index] } else { spare })
                });
                math.fill(self.isa, operands, knobs.map(f32::from_bits), values)
            }
            Op::Coordinate { position, axis: 1, measure } if !self.loose => {
                let rows = values.chunks_exact_mut(pitch).zip(&self.ticks[1][ticks(position, 1)]);
                rows.for_each(|(row, &z)| row.fill(measure.of(z)));
            }
            Op::Coordinate { position, axis, measure } => {
                let (first, rest) = values.split_at_mut(pitch);
                first
                    .iter_mut()
                    .zip(&self.ticks[axis][ticks(position, axis)])
                    .for_each(|(value, &at)| *value = measure.of(at));
                rest.chunks_exact_mut(pitch).for_each(|row| row.copy_from_slice(first));
            }
            Op::Read { reader, frame, channel, channels } => {
                if channels > 0 {
                    let [xs, zs] =
                        [0, 1].map(|axis| &self.ticks[axis][ticks(frame.position, axis)]);
                    let displacement = frame.displacement.map(|by| by.map(register));
                    let spots = Spots { xs, zs, loose: self.loose, displacement };
                    self.plan.program.readers[reader].fill(
                        self.isa,
                        &spots,
                        room(self.side, channels * length),
                    );
                }
                values.copy_from_slice(&self.side[channel * length..][..length]);
            }
            Op::Noise { source, frame, steer } => {
                let source = &self.plan.program.sources[source];
                let spare = self.plan.positions.len();
                for (axis, count) in self.counts.into_iter().enumerate() {
                    let (known, moved) = self.ticks[axis].split_at_mut(spare * count);
                    for (moved, at) in moved.iter_mut().zip(&known[frame.position * count..]) {
                        *moved = at.wrapping_add(source.offset[axis]);
                    }
                }
                let xs = &self.ticks[0][ticks(spare, 0)];
                let zs = &self.ticks[1][ticks(spare, 1)];
                let mut spots = Spots {
                    xs,
                    zs,
                    loose: self.loose,
                    displacement: frame.displacement.map(|by| by.map(&register)),
                };
                if let Some(turn) = source.turn {
                    turn.list(&spots, |at| turn.ticks(at), self.turned);
                    spots = self.turned.spots();
                }
                let Spots { xs, zs, loose, displacement } = spots;
                let zs = if loose { Along::Columns(zs) } else { Along::Rows(zs) };
                let axes = [
                    Along::Columns(xs),
                    zs,
                    Along::Fixed(source.offset[2]),
                    Along::Fixed(source.offset[3]),
                ];
                let displacement = [0, 1, 2, 3].map(|axis| displacement?.get(axis).copied());
                let block = Block { columns: xs.len(), axes, displacement };
                let Some([east, south]) = steer else {
                    return source.octaves.fill(self.isa, &block, values);
                };
                let slopes = room(self.side, 2 * length).split_at_mut(length);
                slopes.0.copy_from_slice(register(east));
                slopes.1.copy_from_slice(register(south));
                source.octaves.fill_steered(self.isa, &block, values, slopes.into());
            }
        }
    }
}

fn room(buffer: &mut Vec<f32>, length: usize) -> &mut [f32] {
    buffer.resize(buffer.len().max(length), 0.0);
    &mut buffer[..length]
}
