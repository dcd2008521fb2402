//! Running a plan over a block of positions, one primitive at a time.

use super::Results;
use super::plan::Work;
use super::registers::Registers;
use super::short_circuit::{Shortcut, Values};
use super::stopwatch::{TIMES, Times};
use crate::base::Positions;
use crate::program::rotation::RotatedPoints;
use crate::program::{Frame, Id, Math, Measure, Op, Plan, SamplePoints};
use landform_noise::engine::{Along, Block, Isa, Scalar};
use std::cell::RefCell;
use std::ops::Range;
use std::time::Instant;

/// What a reader of edits gives for a block that no edit reaches: a factor and a term that leave
/// the value as it is.
const IDLE: [f32; 2] = [1.0, -0.0];

impl<'a> Positions<'a> {
    /// These positions, with no displacement.
    #[inline]
    pub fn spots(self) -> SamplePoints<'a> {
        let (Self::Grid { xs, zs } | Self::Loose { xs, zs }) = self;
        SamplePoints { xs, zs, loose: matches!(self, Self::Loose { .. }), displacement: None }
    }
}

/// A callback that writes a [`Work::Given`] value, given its number, the register and its row
/// stride.
pub(super) type Supplier<'a> = &'a mut dyn FnMut(usize, &mut [f32], usize);

/// Memory that each thread keeps, so that sampling allocates nothing once it is warm.
#[derive(Default)]
pub(super) struct Scratch {
    pub registers: Registers,
    /// The channels of the latest read, or a copy of a noise source's steering direction, which the
    /// source overwrites as it runs.
    temporary: Vec<f32>,
    /// For x and for z, the ticks of each of the plan's positions, followed by those of the current
    /// noise source.
    ticks: [Vec<i64>; 2],
    rotated: RotatedPoints,
}

thread_local! {
    /// A stack of buffers, since a primitive may run another plan on this thread.
    static SCRATCHES: RefCell<Vec<Scratch>> = RefCell::default();
}

impl Scratch {
    /// Returns the buffers to this thread's stack, for reuse.
    pub fn recycle(self) {
        SCRATCHES.with_borrow_mut(|spare| spare.push(self));
    }
}

impl Plan {
    /// Evaluates the outputs at `positions`, which must not be empty.
    pub(crate) fn run_block(&self, isa: Isa, positions: Positions<'_>) -> Results<'_> {
        let exact = self.run_with_shortcuts(isa, positions, &mut |_, _, _| {}).exact();
        exact.unwrap_or_else(|| self.run_in_full(isa, positions))
    }

    /// Like [`Self::run_block`], but a zero may have the wrong sign.
    pub(super) fn run_with_shortcuts(
        &self,
        isa: Isa,
        positions: Positions<'_>,
        supplier: Supplier<'_>,
    ) -> Results<'_> {
        self.run(isa, positions, self.can_skip, supplier)
    }

    /// Like [`Self::run_block`], but evaluates every node.
    pub(super) fn run_in_full(&self, isa: Isa, positions: Positions<'_>) -> Results<'_> {
        self.run(isa, positions, false, &mut |_, _, _| {})
    }

    fn run(
        &self,
        isa: Isa,
        positions: Positions<'_>,
        skips: bool,
        supplier: Supplier<'_>,
    ) -> Results<'_> {
        let SamplePoints { xs, zs, loose, .. } = positions.spots();
        let register_stride = xs.len().next_multiple_of(isa.lanes());
        let rows = if loose { 1 } else { zs.len() };
        let counts = [register_stride, if loose { register_stride } else { rows }];
        let mut scratch = SCRATCHES.with_borrow_mut(Vec::pop).unwrap_or_default();
        for (axis, given) in [xs, zs].into_iter().enumerate() {
            self.list_coordinates(axis, given, counts[axis], &mut scratch.ticks[axis]);
        }
        scratch.registers.reset(self.nodes.len(), self.registers, register_stride * rows);
        let mut run = Run {
            plan: self,
            isa,
            scratch: &mut scratch,
            counts,
            loose,
            skips,
            supplier,
            may_lose_zero_signs: false,
            times: TIMES.take(),
        };
        run.region(self.outermost());
        TIMES.set(run.times.take());
        let may_lose_zero_signs = run.may_lose_zero_signs;
        self.outputs.iter().for_each(|planned| scratch.registers.broadcast(planned.id));
        Results {
            plan: self,
            isa,
            scratch,
            may_lose_zero_signs,
            register_stride,
            columns: xs.len(),
            rows,
        }
    }

    /// A plan can read at several positions for each sample, such as the sample itself and its
    /// neighbours for a slope. This writes `count` coordinates along `axis` for each of them, and
    /// leaves room for one more position.
    fn list_coordinates(&self, axis: usize, given: &[i64], count: usize, ticks: &mut Vec<i64>) {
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

/// One evaluation of a plan over a block.
struct Run<'a> {
    plan: &'a Plan,
    isa: Isa,
    scratch: &'a mut Scratch,
    /// The number of ticks that each position has along each axis.
    counts: [usize; 2],
    loose: bool,
    /// Whether nodes may be short-circuited.
    skips: bool,
    supplier: Supplier<'a>,
    /// Whether a zero may have lost its sign.
    may_lose_zero_signs: bool,
    times: Option<Times>,
}

impl Values for Run<'_> {
    fn demand(&mut self, node: Id) {
        if !self.scratch.registers.is_known(node) {
            self.region(self.plan.nodes[node.0].region.clone());
        }
    }

    #[inline]
    fn all(&mut self, node: Id, test: impl Fn(f32) -> bool) -> bool {
        self.skips && self.scratch.registers.all(self.isa, node, test)
    }
}

/// The range of one position's ticks in the list of an axis.
fn span(position: usize, count: usize) -> Range<usize> {
    position * count..(position + 1) * count
}

impl Run<'_> {
    fn region(&mut self, nodes: Range<usize>) {
        for index in nodes {
            let node = &self.plan.nodes[index];
            let shortcut = node.short_circuit(self);
            self.may_lose_zero_signs |= shortcut.is_some();
            match shortcut {
                Some(Shortcut::Value(value)) => self.scratch.registers.set(Id(index), value),
                Some(Shortcut::SameAs(other)) => self.scratch.registers.share(Id(index), other),
                None => {
                    let start = self.times.is_some().then(Instant::now);
                    self.work(Id(index), node.work);
                    if let Some((times, start)) = self.times.as_mut().zip(start) {
                        *times.entry(self.plan.origins[index]).or_default() += start.elapsed();
                    }
                }
            }
            node.last_uses.iter().for_each(|&id| self.scratch.registers.release(id));
        }
    }

    fn work(&mut self, node: Id, work: Work) {
        match work {
            Work::Given(number) => {
                self.may_lose_zero_signs |= self.skips;
                self.scratch
                    .registers
                    .write(node, |_, to| (self.supplier)(number, to, self.counts[0]));
            }
            Work::Op(Op::Math { math, operands, constants }) => {
                self.math(node, math, operands, constants.map(f32::from_bits));
            }
            Work::Op(Op::Coordinate { position, axis, measure }) => {
                self.coordinate(node, position, axis, measure);
            }
            // A read's first channel writes them all, and its later ones are marked by a count of 0.
            Work::Op(Op::Read { channels: 0, .. }) => {}
            Work::Op(Op::Read { reader, frame, channels, .. }) => {
                work.operands().for_each(|operand| self.scratch.registers.broadcast(operand));
                self.read(node, reader, frame, channels);
            }
            Work::Op(Op::Noise { source, frame, steer }) => {
                work.operands().for_each(|operand| self.scratch.registers.broadcast(operand));
                self.noise(node, source, frame, steer);
            }
        }
    }

    fn math(&mut self, node: Id, math: Math, mut operands: [Id; 3], constants: [f32; 4]) {
        let registers = &mut self.scratch.registers;
        let first = operands[0];
        operands[math.arity()..].fill(first);
        let uniform =
            operands.map(|id| if math.arity() == 0 { Some(0.0) } else { registers.uniform(id) });
        if let [Some(a), Some(b), Some(c)] = uniform {
            return registers.set(node, math.apply(Scalar, [a, b, c], constants));
        }
        operands.iter().for_each(|&operand| registers.broadcast(operand));
        registers.write(node, |registers, values| {
            math.fill(self.isa, operands.map(|id| registers.get(id)), constants, values);
        });
    }

    fn coordinate(&mut self, node: Id, position: usize, axis: usize, measure: Measure) {
        let Scratch { registers, ticks, .. } = self.scratch;
        let ticks = &ticks[axis][span(position, self.counts[axis])];
        let register_stride = self.counts[0];
        registers.write(node, |_, values| {
            if axis == 1 && !self.loose {
                let rows = values.chunks_exact_mut(register_stride).zip(ticks);
                return rows.for_each(|(row, &z)| row.fill(measure.of(z)));
            }
            let (first, rest) = values.split_at_mut(register_stride);
            first.iter_mut().zip(ticks).for_each(|(value, &at)| *value = measure.of(at));
            rest.chunks_exact_mut(register_stride).for_each(|row| row.copy_from_slice(first));
        });
    }

    fn read(&mut self, first: Id, reader: usize, frame: Frame, channels: usize) {
        let Scratch { registers, ticks, temporary, .. } = self.scratch;
        let reader = &self.plan.program.readers[reader];
        let [xs, zs] = [0, 1].map(|axis| &ticks[axis][span(frame.position, self.counts[axis])]);
        let displacement = frame.displacement.map(|by| by.map(|id| registers.get(id)));
        let points = SamplePoints { xs, zs, loose: self.loose, displacement };
        let length = points.count();
        let is_idle = reader.can_idle() && reader.is_idle(points.corners());
        if !is_idle {
            reader.fill(self.isa, &points, grow_to(temporary, channels * length));
        }
        for (node, channel) in self.plan.channels(first) {
            match is_idle {
                true => registers.set(node, IDLE[channel % IDLE.len()]),
                false => registers
                    .write(node, |_, to| to.copy_from_slice(&temporary[span(channel, length)])),
            }
        }
    }

    fn noise(&mut self, node: Id, source: usize, frame: Frame, steer: Option<[Id; 2]>) {
        let Scratch { registers, ticks, temporary, rotated } = self.scratch;
        let source = &self.plan.program.sources[source];
        let spare = self.plan.positions.len();
        for (axis, count) in self.counts.into_iter().enumerate() {
            let (known, moved) = ticks[axis].split_at_mut(spare * count);
            for (moved, at) in moved.iter_mut().zip(&known[frame.position * count..]) {
                *moved = at.wrapping_add(source.offset[axis]);
            }
        }
        let [xs, zs] = [0, 1].map(|axis| &ticks[axis][span(spare, self.counts[axis])]);
        registers.write(node, |registers, values| {
            let displacement = frame.displacement.map(|by| by.map(|id| registers.get(id)));
            let mut points = SamplePoints { xs, zs, loose: self.loose, displacement };
            if let Some(turn) = source.turn {
                turn.list(&points, |at| turn.ticks(at), rotated);
                points = rotated.spots();
            }
            let SamplePoints { xs, zs, loose, displacement } = points;
            let zs = if loose { Along::Columns(zs) } else { Along::Rows(zs) };
            let [third, fourth] = [2, 3].map(|axis| Along::Fixed(source.offset[axis]));
            let axes = [Along::Columns(xs), zs, third, fourth];
            let displacement = [0, 1, 2, 3].map(|axis| displacement?.get(axis).copied());
            let block = Block { columns: xs.len(), axes, displacement };
            let Some([east, south]) = steer else {
                return source.octaves.fill(self.isa, &block, values);
            };
            let slopes = grow_to(temporary, 2 * values.len()).split_at_mut(values.len());
            slopes.0.copy_from_slice(registers.get(east));
            slopes.1.copy_from_slice(registers.get(south));
            source.octaves.fill_steered(self.isa, &block, values, slopes.into());
        });
    }
}

/// The first `length` floats of a buffer, which grows if it is too short.
pub(super) fn grow_to(buffer: &mut Vec<f32>, length: usize) -> &mut [f32] {
    buffer.resize(buffer.len().max(length), 0.0);
    &mut buffer[..length]
}
