use crate::build::{Check, Context, Lower, ensure};
use crate::schema::{AMOUNT, Kind, LENGTH, POSITION, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Id, Math};

record! {
    /// Adds a constant slope from one position to another, and is level beyond them.
    pub struct Plane {
        /// The start of the slope, as (x, z).
        from: [f64; 2] [Kind::Pair(POSITION)],
        /// The end of the slope, as (x, z).
        to: [f64; 2] [Kind::Pair(POSITION)],
    }
    optional {
        /// The values added at `from` and at `to`.
        range: [f64; 2] [Kind::Pair(AMOUNT)] = [0.0, 1.0],
        /// Rises on the other side of `from` too, as latitude does from the equator.
        mirror: bool [Kind::Flag] = false,
    }
    example "World(version: 3, height: [Noise(size: 300, range: (0, 40)), Plane(from: (0, 0), to: (300, 150), range: (0, 120), mirror: true)])"
}

impl Plane {
    /// The vector from `from` to `to`, and its length.
    fn run(&self) -> ([f64; 2], f64) {
        let [x, z] = [0, 1].map(|axis| self.to[axis] - self.from[axis]);
        ([x, z], libm::hypot(x, z))
    }
}

impl Lower for Plane {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let ([east, south], length) = self.run();
        let frame = cx.frame();
        let [x, z] = cx.coordinates(frame, self.from);
        let x = cx.affine(x, east / length, 0.0);
        let mut along = cx.math(Math::AddScaled, &[x, z], &[south / length]);
        if self.mirror {
            along = cx.math(Math::Abs, &[along], &[]);
        }
        let t = cx.math(Math::Unit, &[along], &[0.0, length]);
        let rise = cx.affine(t, self.range[1] - self.range[0], self.range[0]);
        Ok(cx.add(input, rise))
    }

    fn check(&self) -> Check {
        ensure(self.run().1 >= LENGTH.least, "to", "`from` and `to` must be different places")
    }
}
