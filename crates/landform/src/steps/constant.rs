use crate::build::{Context, Lower};
use crate::schema::{AMOUNT, HEIGHT, Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Id};

record! {
    /// Adds the same value everywhere.
    pub struct Constant {
        /// The value to add.
        value: f64 [Kind::Number(AMOUNT)],
    }
    optional {}
    example r#"World(
    version: 3,
    fields: {"patches": [Noise(size: 500, octaves: 3), Ramp(from: 0.5, to: 0.55)]},
    height: [Noise(size: 300, range: (0, 50)), Constant(value: 40, mask: "patches")],
)"#
}

impl Lower for Constant {
    fn keeps_order(&self, _: Bounds) -> bool {
        true
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let value = cx.constant(self.value);
        Ok(cx.add(input, value))
    }
}

record! {
    /// Replaces the value. With a `mask`, that makes a level pad.
    pub struct Flatten {
        /// The new value.
        height: f64 [Kind::Number(HEIGHT)],
    } optional {}
    example r#"World(
    version: 3,
    fields: {"pad": [Rectangle(extent: (380, 240), angle: 20, blend: 110)]},
    height: [Noise(size: 500, range: (0, 160)), Flatten(height: 85, mask: "pad")],
)"#
}

impl Lower for Flatten {
    fn is_level(&self) -> bool {
        true
    }

    fn lower(&self, cx: &mut Context<'_>, _: Id) -> Lowered<Id> {
        Ok(cx.constant(self.height))
    }
}
