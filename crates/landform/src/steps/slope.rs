use crate::build::{Context, HEIGHT, Lower};
use crate::schema::{Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Id, Math};

record! {
    /// Adds the slope of a field, in degrees, measured over the recipe's `slope_step`. It reads
    /// that field four times.
    pub struct Slope {}
    optional {
        /// The field's name. Its values are taken as metres.
        field: String [Kind::Field] = HEIGHT.to_owned(),
    }
    example r#"World(
    version: 3,
    slope_step: 8,
    fields: {"hills": [Noise(size: 600, octaves: 2, range: (0, 200))]},
    height: [Slope(field: "hills")],
)"#
}

impl Lower for Slope {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let gradient = cx.gradient(|cx| cx.field(&self.field))?;
        let slope = cx.math(Math::Steepness, &gradient, &[]);
        Ok(cx.add(input, slope))
    }
}
