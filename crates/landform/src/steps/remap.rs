use crate::build::{Check, Context, Lower, ensure};
use crate::schema::{AMOUNT, Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Id, Math};

record! {
    /// Scales and shifts the value, so that `from` becomes `to`. It does not clamp.
    pub struct Remap {
        /// Two input values.
        from: [f64; 2] [Kind::Pair(AMOUNT)],
        /// The values that they map to.
        to: [f64; 2] [Kind::Pair(AMOUNT)],
    }
    optional {}
    example "World(version: 3, height: [Noise(size: 500), Remap(from: (0.5, 1), to: (0, 90))])"
}

impl Lower for Remap {
    fn keeps_order(&self, _: Bounds) -> bool {
        (self.to[1] - self.to[0]) * (self.from[1] - self.from[0]) > 0.0
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let scale = (self.to[1] - self.to[0]) / (self.from[1] - self.from[0]);
        Ok(cx.math(Math::Affine, &[input], &[self.from[0], scale, self.to[0]]))
    }

    fn check(&self) -> Check {
        ensure(self.from[0] != self.from[1], "from", "the ends of `from` must differ, as in (0, 1)")
    }
}
