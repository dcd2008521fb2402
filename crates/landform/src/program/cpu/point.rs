//! Running a plan at one position.

use crate::program::{MOST_CHANNELS, Math, Op, Plan, Spots};
use landform_noise::engine::{Isa, Point, Scalar};

/// Plans of up to this many registers and positions need no heap.
const SMALL: (usize, usize) = (24, 6);

impl Plan {
    /// Writes each output at `at`, which is in ticks.
    #[inline]
    pub fn run_point(&self, isa: Isa, at: [i64; 2], values: &mut [f32]) {
        if self.registers <= SMALL.0 && self.positions.len() <= SMALL.1 {
            self.run_point_in(isa, &mut [0.0; SMALL.0], &mut [at; SMALL.1], values);
        } else {
            self.run_point_in(
                isa,
                &mut vec![0.0; self.registers],
                &mut vec![at; self.positions.len()],
                values,
            );
        }
    }

    fn run_point_in(
        &self,
        isa: Isa,
        registers: &mut [f32],
        positions: &mut [[i64; 2]],
        values: &mut [f32],
    ) {
        for (index, position) in self.positions.iter().enumerate().skip(1) {
            positions[index] =
                [0, 1].map(|axis| position.apply(axis, positions[position.parent()][axis]));
        }
        let mut read = [0.0; MOST_CHANNELS];
        for (op, target) in &self.instructions {
            registers[*target] = match *op {
                Op::Noise { source, frame, steer } => {
                    let source = &self.program.sources[source];
                    let displacement = frame.displacement.map(|by| {
                        let by = by.map(|id| registers[id.0]);
                        let [x, z] = source.turn.map_or(by, |turn| turn.metres(by));
                        [x, z, 0.0, 0.0]
                    });
                    let point =
                        Point { ticks: source.locate(positions[frame.position]), displacement };
                    match steer {
                        None => source.octaves.value(isa, &point),
                        Some(steer) => {
                            source.octaves.steered(&point, steer.map(|id| registers[id.0]))
                        }
                    }
                }
                Op::Read { reader, frame, channel, channels } => {
                    if channels > 0 {
                        let [x, z] = positions[frame.position];
                        let displacement =
                            frame.displacement.map(|by| by.map(|id| &registers[id.0..=id.0]));
                        let spots = Spots { xs: &[x], zs: &[z], loose: true, displacement };
                        self.program.readers[reader].fill(
                            Isa::Scalar,
                            &spots,
                            &mut read[..channels],
                        );
                    }
                    read[channel]
                }
                Op::Coordinate { position, axis, measure } => measure.of(positions[position][axis]),
                Op::Math { math, operands, knobs } => math.apply(
                    Scalar,
                    operands.map(|id| registers[id.0]),
                    knobs.map(f32::from_bits),
                ),
            };
        }
        for (value, output) in values.iter_mut().zip(&self.outputs) {
            let [least, most] = output.bounds;
            *value =
                Math::Clamp.apply(Scalar, [registers[output.id.0]; 3], [least, most, 0.0, 0.0]);
        }
    }
}
