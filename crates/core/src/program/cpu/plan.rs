//! The part of a program that some outputs need, in the order in which it runs.

use super::schedule;
use super::short_circuit::{Shortcut, Values};
use crate::base::Positions;
use crate::program::{Frame, Id, Math, Op, Origin, Output, Position, Program, needed};
use crate::tiles::Tiles;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// Infinity or NaN times 0 is not 0, so a plan that could produce either skips nothing. No square
/// or quotient overflows for operands up to this size.
const MAX_OPERAND: f64 = 1e15;
/// No noise overflows when it is warped by up to this many cells.
const MAX_WARP_CELLS: f64 = 2e6;
/// The cost of a given value. It may be a whole world's height, so it is demanded last.
const GIVEN_COST: f32 = 1e3;

/// How a node gets its value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Op(Op),
    /// One of the values that the plan's caller supplies.
    Given(usize),
}

impl Work {
    pub fn operands(self) -> impl Iterator<Item = Id> {
        let op = if let Self::Op(op) = self { Some(op) } else { None };
        op.into_iter().flat_map(Op::operands)
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let op = if let Self::Op(op) = self { Some(op) } else { None };
        op.into_iter().flat_map(Op::operands_mut)
    }

    /// Whether the result can be known without the operand at this index.
    pub fn can_skip(self, operand: usize) -> bool {
        matches!(self, Self::Op(Op::Math { math, .. }) if math.can_skip(operand))
    }
}

/// An operation of a plan, with its schedule.
#[derive(Debug)]
pub(super) struct Node {
    pub work: Work,
    /// The range of nodes that run together with this one.
    pub region: Range<usize>,
    /// The node's deferred operands, in the order in which to demand them.
    pub deferred: Vec<Id>,
    /// The values that no later node reads, whose registers are freed after this node.
    pub last_uses: Vec<Id>,
}

impl Node {
    /// Demands deferred operands until they decide the result. `None` if all are needed, and now
    /// known.
    #[inline]
    pub fn short_circuit(&self, values: &mut impl Values) -> Option<Shortcut> {
        let mut deferred = self.deferred.iter();
        loop {
            if let Work::Op(Op::Math { math, operands, constants }) = self.work
                && let Some(shortcut) =
                    math.short_circuit(operands, constants.map(f32::from_bits), values)
            {
                if let Shortcut::SameAs(operand) = shortcut {
                    values.demand(operand);
                }
                return Some(shortcut);
            }
            values.demand(*deferred.next()?);
        }
    }
}

/// An output of a plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlanOutput {
    pub id: Id,
    pub bounds: [f32; 2],
    /// Whether a zero in this output can have either sign. Otherwise every zero is positive.
    pub has_signed_zeros: bool,
}

impl PlanOutput {
    /// The zero to add to the output's values: -0 leaves them as they are, and 0 turns -0 into 0.
    #[inline]
    pub fn zero(&self) -> f32 {
        if self.has_signed_zeros { -0.0 } else { 0.0 }
    }
}

/// The scheduled nodes that compute some outputs. Nodes and positions are renumbered from the
/// program's.
#[derive(Debug)]
pub struct Plan {
    pub(super) program: Arc<Program>,
    pub(super) positions: Vec<Position>,
    /// The nodes, grouped by region. The first region computes the outputs.
    pub(super) nodes: Vec<Node>,
    /// The step that each node comes from.
    pub(super) origins: Vec<Origin>,
    pub(super) outputs: Vec<PlanOutput>,
    /// An estimate of how many values are live at once.
    pub(super) registers: usize,
    pub(super) can_skip: bool,
    /// Each reader that has tiles, with the positions at which it is read.
    reads: BTreeMap<usize, BTreeSet<usize>>,
}

impl Plan {
    /// Plans the evaluation of `outputs`. The caller supplies the values of the `given` nodes.
    pub fn new(program: &Arc<Program>, outputs: &[Output], given: &[Id]) -> Self {
        let mut plan = Self {
            program: Arc::clone(program),
            positions: vec![Position::Sample],
            nodes: vec![],
            origins: vec![],
            outputs: vec![],
            registers: 0,
            can_skip: is_always_finite(program),
            reads: BTreeMap::new(),
        };
        let needed = needed(&program.ops, outputs.iter().map(|output| output.id), given);
        let mut numbers = vec![Id(0); program.ops.len()];
        needed.iter().enumerate().for_each(|(number, id)| numbers[id.0] = Id(number));
        let nodes = plan.import_nodes(&needed, given, &numbers);
        let ends: Vec<_> = outputs.iter().map(|output| numbers[output.id.0]).collect();
        plan.registers = max_live_values(&nodes, &ends);
        let cost = |id: &Id| match given.contains(id) {
            true => GIVEN_COST,
            false => program.cost(*id),
        };
        let costs: Vec<_> = needed.iter().map(cost).collect();
        let moved;
        (plan.nodes, moved) = schedule::arrange(nodes, &ends, &costs);
        plan.origins.resize(plan.nodes.len(), None);
        needed
            .iter()
            .zip(&moved)
            .for_each(|(id, node)| plan.origins[node.0] = program.origins[id.0]);
        let planned = |(&Output { id, bounds: [least, most] }, end): (&Output, Id)| PlanOutput {
            id: moved[end.0],
            bounds: [least, most],
            has_signed_zeros: least < 0.0 && most > 0.0 && !ends_by_adding_zero(program, id),
        };
        plan.outputs = outputs.iter().zip(ends).map(planned).collect();
        plan
    }

    /// Copies the needed nodes from the program. `numbers` maps the program's ids to the plan's.
    fn import_nodes(&mut self, needed: &[Id], given: &[Id], numbers: &[Id]) -> Vec<Node> {
        let mut positions = vec![0; self.program.positions.len()];
        let mut nodes: Vec<Node> = Vec::with_capacity(needed.len());
        // The first node of the latest read, in the program and in the plan.
        let mut latest_read = None;
        for id in needed {
            let given = given.iter().position(|given| given == id);
            let mut work = given.map_or(Work::Op(self.program.ops[id.0]), Work::Given);
            work.operands_mut().for_each(|operand| *operand = numbers[operand.0]);
            if let Work::Op(op) = &mut work {
                if let Some(position) = op.position_mut() {
                    *position = self.import_position(*position, &mut positions);
                }
                if let Op::Math { math, constants, operands } = op {
                    *math = math.specialised(constants.map(f32::from_bits));
                    // Any node can stand in for an operand that is not read.
                    operands[math.arity()..].fill(Id(0));
                }
            }
            nodes.push(Node { work, region: 0..0, deferred: vec![], last_uses: vec![] });
            if let Work::Op(Op::Read { channel, reader, frame, .. }) = work {
                if self.program.readers[reader].tiles().is_some() {
                    self.reads.entry(reader).or_default().insert(frame.position);
                }
                let own = (id.0 - channel, nodes.len() - 1);
                let (_, first) = *latest_read
                    .insert(latest_read.filter(|&(node, _)| node == own.0).unwrap_or(own));
                if let Work::Op(Op::Read { channels, .. }) = &mut nodes[first].work {
                    *channels = channel + 1;
                }
            }
        }
        nodes
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The nodes that always run.
    #[inline]
    pub(super) fn outermost(&self) -> Range<usize> {
        self.nodes.first().map_or(0..0, |node| node.region.clone())
    }

    /// The nodes of one read, given the first, each with its channel.
    #[inline]
    pub(super) fn channels(&self, Id(first): Id) -> impl Iterator<Item = (Id, usize)> {
        (first..).zip(&self.nodes[first..]).map_while(move |(index, node)| match node.work {
            Work::Op(Op::Read { channel, channels, .. }) if index == first || channels == 0 => {
                Some((Id(index), channel))
            }
            _ => None,
        })
    }

    /// The plan's number for one of the program's positions.
    fn import_position(&mut self, index: usize, renumbered: &mut [usize]) -> usize {
        if index != 0 && renumbered[index] == 0 {
            let mut position = self.program.positions[index];
            if let Position::Shift(parent, _) | Position::Snap(parent, _) = &mut position {
                *parent = self.import_position(*parent, renumbered);
            }
            renumbered[index] = self.positions.len();
            self.positions.push(position);
        }
        renumbered[index]
    }

    /// Each set of tiles that the plan reads, with the positions at which it reads them.
    pub fn tile_sets(&self) -> impl Iterator<Item = (&Tiles, &BTreeSet<usize>)> {
        self.reads
            .iter()
            .filter_map(|(&reader, reads)| Some((self.program.readers[reader].tiles()?, reads)))
    }

    /// Calls `take` with the positions `reads` of some samples, leaving out what warps would add.
    pub(crate) fn with_reads<T>(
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

    /// How far from a sample the plan reads any reader that can be idle, in ticks.
    pub fn idle_reach(&self) -> i64 {
        self.program.reach_of(|reader| self.program.readers[reader].can_idle())
    }

    /// The bounds of each output.
    pub fn bounds(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.outputs.iter().map(|planned| planned.bounds)
    }
}

/// Whether the bounds prove that no node can be infinite or NaN.
pub(super) fn is_always_finite(program: &Program) -> bool {
    let size = |id: Id| libm::fmax(-program.bounds[id.0].least, program.bounds[id.0].most);
    program.ops.iter().all(|op| match *op {
        Op::Math { math: Math::Length | Math::Terrace | Math::Quantize, .. } => {
            op.operands().all(|operand| size(operand) <= MAX_OPERAND)
        }
        Op::Noise { source, frame: Frame { displacement: Some([x, z]), .. }, .. } => {
            let frequency = f64::from(program.sources[source].octaves.highest_frequency());
            (size(x) + size(z)) * frequency <= MAX_WARP_CELLS
        }
        _ => true,
    })
}

/// Whether a node's last term is never -0, so that the node is not either.
fn ends_by_adding_zero(program: &Program, node: Id) -> bool {
    let is_unit =
        |id: Id| matches!(program.ops[id.0], Op::Math { math: Math::Unit | Math::Ramp, .. });
    match program.ops[node.0] {
        Op::Math { math: Math::Affine, constants: [_, _, term, _], .. } => {
            term != (-0f32).to_bits()
        }
        Op::Math { math: Math::Fade, operands: [_, share, _], constants: [to, ..] } => {
            f32::from_bits(to).is_sign_positive() && is_unit(share)
        }
        _ => false,
    }
}

/// The most values that are live at once, if the nodes run in their order.
fn max_live_values(nodes: &[Node], outputs: &[Id]) -> usize {
    let mut is_held = vec![false; nodes.len()];
    let mut hold = |id: Id| usize::from(!std::mem::replace(&mut is_held[id.0], true));
    let mut held: usize = outputs.iter().map(|&output| hold(output)).sum();
    let mut most = held;
    for node in nodes.iter().rev() {
        held += node.work.operands().map(&mut hold).sum::<usize>();
        most = most.max(held);
        held -= 1;
    }
    most
}
