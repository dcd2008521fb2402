use crate::build::{Check, Context, Lower, ensure};
use crate::schema::{AMOUNT, Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Id, Math};

record! {
    /// Turns the value into a mask: 0 at `from`, 1 at `to`, smooth between and level beyond.
    pub struct Ramp {
        /// The value that becomes 0.
        from: f64 [Kind::Number(AMOUNT)],
        /// The value that becomes 1. It can be less than `from`.
        to: f64 [Kind::Number(AMOUNT)],
    }
    optional {}
    example "World(version: 3, height: [Noise(size: 500), Ramp(from: 0.4, to: 0.6), Remap(from: (0, 1), to: (0, 40))])"
}

impl Lower for Ramp {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(cx.math(Math::Ramp, &[input], &[self.from, self.to]))
    }

    fn check(&self) -> Check {
        ensure(
            self.from != self.to,
            "to",
            "`from` and `to` must differ; for a sharp edge, put them close together",
        )
    }
}
