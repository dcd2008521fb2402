use crate::build::{Context, Lower};
use crate::schema::{Kind, Limits, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Id, Math};

record! {
    /// Raises the value to a power, and keeps its sign. On values from 0 to 1, an exponent above 1
    /// makes wide plains and steep peaks, and one below 1 makes plateaus.
    pub struct Power {
        /// The power to raise the value to. 1 changes nothing.
        exponent: f64 [Kind::Number(Limits::new(1e-3, 100.0, ""))],
    }
    optional {}
    example "World(version: 3, height: [Noise(size: 500), Power(exponent: 4.5), Remap(from: (0, 1), to: (0, 350))])"
}

impl Lower for Power {
    fn keeps_order(&self, _: Bounds) -> bool {
        true
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(if self.exponent == 1.0 {
            input
        } else {
            cx.math(Math::Power, &[input], &[self.exponent])
        })
    }
}
