//! The steps that combine the value with a field.

use crate::build::{Context, Lower};
use crate::schema::{AMOUNT, FRACTION, Kind, WIDTH, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Id, Math};

record! {
    /// Adds a field.
    pub struct Use {
        /// The field's name.
        field: String [Kind::Field],
    }
    optional {
        /// Multiplies the field first. -1 subtracts it.
        scale: f64 [Kind::Number(AMOUNT)] = 1.0,
    }
    example r#"World(
    version: 3,
    fields: {"craters": [Cells(size: 300), Ramp(from: 0.35, to: 0)]},
    height: [Noise(size: 400, range: (40, 90)), Use(field: "craters", scale: -40)],
)"#
}

impl Lower for Use {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let field = cx.field(&self.field)?;
        Ok(cx.math(Math::AddScaled, &[input, field], &[self.scale]))
    }
}

record! {
    /// Multiplies the value by a field.
    pub struct Multiply {
        /// The field's name.
        field: String [Kind::Field],
    }
    optional {}
    example r#"World(
    version: 3,
    fields: {"east": [Plane(from: (-400, 0), to: (400, 0))]},
    height: [Ridges(size: 400, range: (0, 110)), Multiply(field: "east")],
)"#
}

impl Lower for Multiply {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let field = cx.field(&self.field)?;
        Ok(cx.math(Math::Multiply, &[input, field], &[]))
    }
}

record! {
    /// Moves the value towards a field.
    pub struct Mix {
        /// The field's name.
        field: String [Kind::Field],
    } optional {
        /// 0 leaves the value as it is, and 1 gives the field.
        amount: f64 [Kind::Number(FRACTION)] = 0.5,
    }
    example r#"World(
    version: 3,
    fields: {"plates": [Cells(size: 260, measure: Edge, range: (0, 150))]},
    height: [Noise(size: 500, range: (0, 160)), Mix(field: "plates", amount: 0.4)],
)"#
}

impl Lower for Mix {
    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let field = cx.field(&self.field)?;
        let amount = cx.constant(self.amount);
        Ok(cx.math(Math::Mix, &[input, field, amount], &[]))
    }
}

macro_rules! extreme {
    ($(#[doc = $help:literal])+ $name:ident, $smooth:ident, $example:literal) => {
        record! {
            $(#[doc = $help])+
            pub struct $name {
                /// The field's name.
                field: String [Kind::Field],
            }
            optional {
                /// Rounds the crease, where the two differ by less than this.
                smooth: f64 [Kind::Number(WIDTH)] = 0.0,
            }
            example $example
        }

        impl Lower for $name {
            fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
                let field = cx.field(&self.field)?;
                Ok(cx.math(Math::$smooth, &[input, field], &[self.smooth]))
            }
        }
    };
}

extreme! {
    /// Takes the lesser of the value and a field, which cuts the field's valleys into it.
    Min, SmoothMin, r#"World(
    version: 3,
    fields: {"valleys": [Billows(size: 900, octaves: 2, range: (0, 400))]},
    height: [Noise(size: 300, range: (70, 110)), Min(field: "valleys", smooth: 10)],
)"#
}

extreme! {
    /// Takes the greater of the value and a field, which fills its hollows up to the field.
    Max, SmoothMax, r#"World(
    version: 3,
    fields: {"plain": [Noise(size: 900, octaves: 1, range: (75, 95))]},
    height: [Ridges(size: 600, range: (0, 140)), Max(field: "plain", smooth: 10)],
)"#
}
