use crate::build::{Context, Lower, Lowered};
use crate::program::Id;
use crate::schema::{AMOUNT, Kind, record};

record! {
    /// Adds the same value everywhere.
    pub struct Constant {
        /// What is added.
        value: f64 [Kind::Number(AMOUNT)],
    }
    optional {}
    example r#"World(
    fields: {"patches": [Noise(size: 500, octaves: 3), Ramp(from: 0.5, to: 0.55)]},
    height: [Noise(size: 300, range: (0, 50)), Constant(value: 40, mask: "patches")],
)"#
}

impl Lower for Constant {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let value = cx.constant(self.value);
        Ok(cx.add(input, value))
    }
}
