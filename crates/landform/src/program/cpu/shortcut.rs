//! A shorter plan, for where the readers that change a value leave it as it is.

use crate::base::Corners;
use crate::program::{Id, Math, Op, Output, Plan, Program};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(super) struct Shortcut {
    /// The readers that can be [idle](crate::program::Reader::is_idle), and how far from a sample
    /// they are read, in ticks.
    readers: Vec<usize>,
    pub reach: i64,
    outputs: Vec<Output>,
    /// Made when it is first taken.
    plan: OnceLock<Plan>,
}

impl Shortcut {
    pub fn new(program: &Program, outputs: &[Output]) -> Option<Box<Self>> {
        let can_idle = |reader: usize| program.readers[reader].is_idle([[0; 2]; 2]).is_some();
        let readers: Vec<_> =
            (0..program.readers.len()).filter(|&reader| can_idle(reader)).collect();
        (!readers.is_empty()).then(|| {
            let reach = program.reach_of(|reader| readers.contains(&reader));
            Box::new(Self { readers, reach, outputs: outputs.to_vec(), plan: OnceLock::new() })
        })
    }

    /// A plan that gives the same bits for samples within an area, if there is one.
    pub fn within(&self, program: &Arc<Program>, [from, to]: Corners) -> Option<&Plan> {
        let area = [from.map(|at| at - self.reach), to.map(|at| at + self.reach)];
        let is_idle = |&reader: &usize| program.readers[reader].is_idle(area) == Some(true);
        self.readers.iter().all(is_idle).then(|| self.plan.get_or_init(|| self.make(program)))
    }

    /// Whatever reads a product with an idle factor reads the other factor instead.
    fn make(&self, program: &Arc<Program>) -> Plan {
        let is_idle = |id: Id| matches!(program.ops[id.0], Op::Read { reader, channel: 0, .. } if self.readers.contains(&reader));
        let mut stand_ins = Vec::new();
        let mut ops = program.ops.clone();
        for (index, op) in ops.iter_mut().enumerate() {
            op.operands_mut().for_each(|operand| *operand = stand_ins[operand.0]);
            stand_ins.push(match *op {
                Op::Math {
                    math: Math::Multiply | Math::MultiplyAdd,
                    operands: [value, factor, _],
                    ..
                } if is_idle(factor) => value,
                _ => Id(index),
            });
        }
        let outputs =
            self.outputs.iter().map(|output| Output { id: stand_ins[output.id.0], ..*output });
        Plan::of(program, &ops, &outputs.collect::<Vec<_>>())
    }
}
