use crate::build::{Context, Lower};
use crate::schema::{AMOUNT, FRACTION, Kind, Limits, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Id, Math};

record! {
    /// Cuts the terrain into level steps, like rice paddies or layered rock.
    pub struct Terrace {
        /// The height of one step.
        height: f64 [Kind::Number(Limits::new(1e-6, AMOUNT.most, ""))],
    }
    optional {
        /// 0 leaves the slope as it was; 1 makes sheer risers.
        sharpness: f64 [Kind::Number(FRACTION)] = 0.7,
    }
    example "World(version: 3, height: [Noise(size: 700, octaves: 3, range: (0, 160)), Terrace(height: 20)])"
}

impl Lower for Terrace {
    fn asks_for_jumps(&self) -> bool {
        self.sharpness == 1.0
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(cx.math(Math::Terrace, &[input], &[self.height, self.sharpness]))
    }
}
