//! The part of a program that some outputs need, with its nodes placed in few registers.

use super::shortcut::Shortcut;
use crate::program::{Id, Op, Output, Position, Positions, Program, Supply, needed};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// In a plan, every [`Id`] is a register, and positions are numbered afresh.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(super) program: Arc<Program>,
    pub(super) positions: Vec<Position>,
    /// Each op, and the register that it writes, which is never one that it reads.
    pub(super) instructions: Vec<(Op, usize)>,
    pub(super) registers: usize,
    pub(super) outputs: Vec<Output>,
    /// Each reader that has a supply, and the positions at which it is read.
    reads: BTreeMap<usize, BTreeSet<usize>>,
    pub(super) shortcut: Option<Box<Shortcut>>,
}

impl Plan {
    pub fn new(program: &Arc<Program>, outputs: &[Output]) -> Self {
        Self {
            shortcut: Shortcut::new(program, outputs),
            ..Self::of(program, &program.ops, outputs)
        }
    }

    /// `ops` stand in for the program's own.
    pub(super) fn of(program: &Arc<Program>, ops: &[Op], outputs: &[Output]) -> Self {
        let needed = needed(ops, outputs);
        let mut last_reader = vec![0; ops.len()];
        for id in &needed {
            ops[id.0].operands().for_each(|operand| last_reader[operand.0] = id.0);
        }
        outputs.iter().for_each(|output| last_reader[output.id.0] = usize::MAX);

        let mut plan = Self {
            program: Arc::clone(program),
            positions: vec![Position::Sample],
            instructions: Vec::with_capacity(needed.len()),
            registers: 0,
            outputs: vec![],
            reads: BTreeMap::new(),
            shortcut: None,
        };
        let mut renumbered = vec![0; program.positions.len()];
        let (mut register_of, mut free) = (vec![0; ops.len()], Vec::new());
        let mut reading = None;
        for Id(index) in needed {
            register_of[index] = free.pop().unwrap_or_else(|| {
                plan.registers += 1;
                plan.registers - 1
            });
            let mut op = ops[index];
            for operand in op.operands_mut() {
                if last_reader[operand.0] == index {
                    last_reader[operand.0] = usize::MAX;
                    free.push(register_of[operand.0]);
                }
                *operand = Id(register_of[operand.0]);
            }
            if let Some(position) = op.position_mut() {
                *position = plan.adopt(*position, &mut renumbered);
            }
            if let Op::Math { math, knobs, .. } = &mut op {
                *math = math.specialised(knobs.map(f32::from_bits));
            }
            plan.instructions.push((op, register_of[index]));
            if let Op::Read { channel, reader, frame, .. } = op {
                if program.readers[reader].supply().is_some() {
                    plan.reads.entry(reader).or_default().insert(frame.position);
                }
                let (node, first) = reading
                    .filter(|&(node, _)| node == index - channel)
                    .unwrap_or((index - channel, plan.instructions.len() - 1));
                if let (Op::Read { channels, .. }, _) = &mut plan.instructions[first] {
                    *channels = channel + 1;
                }
                reading = Some((node, first));
            }
        }
        plan.outputs = outputs
            .iter()
            .map(|output| Output { id: Id(register_of[output.id.0]), ..*output })
            .collect();
        plan
    }

    /// The plan's number for one of the program's positions.
    fn adopt(&mut self, index: usize, renumbered: &mut [usize]) -> usize {
        if index != 0 && renumbered[index] == 0 {
            let mut position = self.program.positions[index];
            if let Position::Shift(parent, _) | Position::Snap(parent, _) = &mut position {
                *parent = self.adopt(*parent, renumbered);
            }
            renumbered[index] = self.positions.len();
            self.positions.push(position);
        }
        renumbered[index]
    }

    /// Each supply that it reads, with the positions at which it does.
    pub fn supplies(&self) -> impl Iterator<Item = (&dyn Supply, &BTreeSet<usize>)> {
        self.reads
            .iter()
            .filter_map(|(&reader, reads)| Some((self.program.readers[reader].supply()?, reads)))
    }

    /// Shows `take` where `reads` lie for some samples, leaving out what warps would add.
    pub fn with_reads<T>(
        &self,
        reads: &BTreeSet<usize>,
        samples: Positions<'_>,
        take: impl FnOnce(&[Positions<'_>]) -> T,
    ) -> T {
        let (Positions::Grid { xs, zs } | Positions::Loose { xs, zs }) = samples;
        let moved = |position, axis, given: &[i64]| -> Vec<_> {
            given.iter().map(|&at| self.coordinate(position, axis, at)).collect()
        };
        let lists: Vec<_> =
            reads.iter().map(|&read| [moved(read, 0, xs), moved(read, 1, zs)]).collect();
        let all = lists.iter().map(|[xs, zs]| match samples {
            Positions::Grid { .. } => Positions::Grid { xs, zs },
            Positions::Loose { .. } => Positions::Loose { xs, zs },
        });
        take(&all.collect::<Vec<_>>())
    }

    /// One coordinate of a position, given the sample's.
    fn coordinate(&self, position: usize, axis: usize, sample: i64) -> i64 {
        match self.positions[position] {
            Position::Sample => sample,
            moved => moved.apply(axis, self.coordinate(moved.parent(), axis, sample)),
        }
    }

    /// How far from a sample it reads what can be idle, in ticks.
    pub fn idle_reach(&self) -> i64 {
        self.shortcut.as_ref().map_or(0, |shortcut| shortcut.reach)
    }

    /// The bounds of each output.
    pub fn bounds(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.outputs.iter().map(|output| output.bounds)
    }
}
