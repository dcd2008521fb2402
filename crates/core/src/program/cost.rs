//! Estimates of each node's run time. They order the work that can be skipped.

use super::{Id, Op, Program};

/// The index of the stack and of the step that first added a node, if a step did.
pub type Origin = Option<[usize; 2]>;

/// The cost of one math primitive, in nanoseconds per grid sample on one Zen 3 core.
const ARITHMETIC_COST: f32 = 0.12;

impl Program {
    /// The cost of a node without its operands, in nanoseconds per grid sample.
    pub(super) fn cost(&self, node: Id) -> f32 {
        match self.ops[node.0] {
            Op::Noise { source, frame, .. } => {
                let source = &self.sources[source];
                source.octaves.cost(frame.displacement.is_none() && source.turn.is_none())
            }
            Op::Read { reader, channel: 0, .. } => self.readers[reader].cost(),
            Op::Read { .. } | Op::Coordinate { .. } | Op::Math { .. } => ARITHMETIC_COST,
        }
    }
}
