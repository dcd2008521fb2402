use crate::build::{Check, Context, Lower, ensure};
use crate::schema::{AMOUNT, Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Id};

record! {
    /// Keeps the value within limits.
    pub struct Clamp {}
    optional {
        /// Anything lower is raised to this.
        min: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
        /// Anything higher is lowered to this.
        max: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
    }
    example "World(version: 3, height: [Noise(size: 500, range: (0, 160)), Clamp(min: 60, max: 100)])"
}

impl Lower for Clamp {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let least = self.min.unwrap_or(f32::MIN.into());
        let most = self.max.unwrap_or(f32::MAX.into());
        Ok(cx.clamp(input, Bounds { least, most }))
    }

    fn check(&self) -> Check {
        ensure(
            self.min.or(self.max).is_some(),
            "min",
            "Clamp needs `min`, `max` or both, as in Clamp(min: 0, max: 1)",
        )?;
        ensure(
            self.min.zip(self.max).is_none_or(|(min, max)| min <= max),
            "max",
            "`max` must be at least `min`",
        )
    }
}
