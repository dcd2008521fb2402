use crate::build::{Assets, Context, Lower, Pattern, Scale};
use crate::schema::{AMOUNT, ANGLE, FRACTION, Kind, LENGTH, Limits, POSITION, choice, record};
use landform_core::lowering::Land;
use landform_core::lowering::{Fractal, Lowered};
use landform_core::program::{Id, Math};

pub(super) const INNER: Limits = Limits::new(0.0, 1.0, "");

choice! {
    /// How an island falls from its inner part to its rim.
    pub enum Falloff {
        /// Eased at both ends, which leaves no crease.
        Smooth,
        /// At an even rate.
        Linear,
    }
}

choice! {
    /// An island's shape, seen from above.
    pub enum Outline {
        /// A circle, or with two radii an oval.
        Round,
        /// A square, or with two radii a rectangle.
        Square,
    }
}

record! {
    /// Lowers the land to `floor` around one island.
    pub struct Island {
        /// The distance from the centre beyond which the value is exactly `floor`.
        radius: [f64; 2] [Kind::PerAxis(LENGTH)],
    }
    optional {
        /// The share of the radius within which the value is left as it is.
        inner: f64 [Kind::Number(INNER)] = 0.5,
        /// The value outside the island.
        floor: f64 [Kind::Number(AMOUNT)] = 0.0,
        /// The centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// How the land falls from the inner part to the rim.
        falloff: Falloff [Falloff::KIND] = Falloff::Smooth,
        /// The island's shape, seen from above.
        outline: Outline [Outline::KIND] = Outline::Round,
        /// Turns the island clockwise.
        angle: f64 [Kind::Number(ANGLE)] = 0.0,
        /// Cuts bays into the coast. The island never grows past its radius.
        ragged: f64 [Kind::Number(FRACTION)] = 0.0,
        /// Pins the bays, so that moving the step does not change them.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 400, range: (0, 130)), Island(radius: (540, 430), inner: 0.2, floor: -20, angle: 30, ragged: 0.4)])"
}

impl Lower for Island {
    fn scale(&self, _: &Assets) -> Option<Scale> {
        Some(Scale::Islands(2.0 * libm::fmax(self.radius[0], self.radius[1])))
    }

    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn land(&self, _: &Context<'_>) -> Option<Land> {
        let (sin, cos) = libm::sincos(self.angle.to_radians());
        let [a, b] = self.radius;
        let half = [[a * cos, b * sin], [a * sin, b * cos]].map(|[a, b]| match self.outline {
            Outline::Round => libm::hypot(a, b),
            Outline::Square => a.abs() + b.abs(),
        });
        Some(Land::Area { center: self.center, extent: half.map(|half| 2.0 * half) })
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let [radius, other] = self.radius;
        let frame = cx.frame();
        let [mut x, mut z] = cx.coordinates(frame, self.center);
        if self.angle != 0.0 || radius != other {
            let (sin, cos) = libm::sincos(self.angle.to_radians());
            let squash = radius / other;
            [x, z] = [[cos, sin], [-sin * squash, cos * squash]].map(|[of_x, of_z]| {
                let part = cx.affine(x, of_x, 0.0);
                cx.math(Math::AddScaled, &[part, z], &[of_z])
            });
        }
        let distance = match self.outline {
            Outline::Round => cx.math(Math::Length, &[x, z], &[]),
            Outline::Square => {
                let sides = [x, z].map(|side| cx.math(Math::Abs, &[side], &[]));
                cx.math(Math::Max, &sides, &[])
            }
        };
        let bays = Fractal::coast((radius * other).sqrt(), [0.0; 2]);
        let Self { inner, floor, falloff, ragged, .. } = *self;
        Coast { radius, inner, floor, falloff, ragged, bays }.lower(cx, input, distance)
    }
}

/// The falloff from land to `floor` with the distance from an island's centre.
pub(super) struct Coast {
    pub radius: f64,
    pub inner: f64,
    pub floor: f64,
    pub falloff: Falloff,
    pub ragged: f64,
    pub bays: Fractal,
}

impl Coast {
    pub fn lower(&self, cx: &mut Context<'_>, input: Id, mut distance: Id) -> Lowered<Id> {
        if self.ragged > 0.0 {
            // Where the noise is high, the coast is nearer the middle. It is never further out.
            let noise = cx.fractal(1, &self.bays)?;
            let bay = cx.math(Math::Ramp, &[noise], &[0.3, 0.9]);
            let stretch = cx.affine(bay, 2.0 * self.ragged, 1.0);
            distance = cx.math(Math::Multiply, &[distance, stretch], &[]);
        }
        let shape = if self.falloff == Falloff::Smooth { Math::Ramp } else { Math::Unit };
        // The fall keeps some width, so that the rim itself is at the floor.
        let start = self.radius * libm::fmin(self.inner, 1.0 - 1e-6);
        let fall = cx.math(shape, &[distance], &[start, self.radius]);
        Ok(cx.math(Math::Fade, &[input, fall], &[self.floor]))
    }
}
