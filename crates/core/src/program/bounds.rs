//! The least and the greatest value of each node, by interval arithmetic.
//!
//! The arithmetic is in `f64`, so that a recipe that says 700 has a bound of exactly 700.

use super::Math;
use landform_noise::engine::Scalar;

/// Beyond this magnitude, sums and differences could overflow an `f32`.
const MAX_MAGNITUDE: f64 = 1e30;

/// A closed interval that holds every value of a node.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
}

impl Bounds {
    pub const UNIT: Self = Self { least: 0.0, most: 1.0 };

    /// The smallest bounds that hold all of `values`. A NaN makes them infinite.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let none = Self { least: f64::INFINITY, most: f64::NEG_INFINITY };
        values.into_iter().fold(none, |Self { least, most }, value| match value + 0.0 {
            value if value.is_nan() => Self { least: none.most, most: none.least },
            value => Self { least: libm::fmin(least, value), most: libm::fmax(most, value) },
        })
    }

    /// Whether the values are small enough for `f32` arithmetic not to overflow.
    pub fn is_finite(self) -> bool {
        self.least >= -MAX_MAGNITUDE && self.most <= MAX_MAGNITUDE
    }

    /// The two ends as `f32`, with -0 turned into 0.
    pub(crate) fn to_f32(self) -> [f32; 2] {
        [self.least as f32 + 0.0, self.most as f32 + 0.0]
    }
}

impl Math {
    /// The primitive's definition in full precision. It gives the bounds, and is the test oracle
    /// for [`Self::apply`].
    pub(super) fn exact(self, [a, b, c]: [f64; 3], [k0, k1, k2, _]: [f64; 4]) -> f64 {
        use libm::{fmax, fmin};
        let ease = |t: f64| t * t * (3.0 - 2.0 * t);
        let unit = |x: f64, from: f64, to: f64| match from == to {
            true => f64::from(x >= from),
            false => ((x - from) / (to - from)).clamp(0.0, 1.0),
        };
        let power = |exponent| libm::pow(a.abs(), exponent).copysign(a);
        let rounding = || {
            if k0 > 0.0 { libm::pow(fmax(k0 - (a - b).abs(), 0.0), 2.0) / (4.0 * k0) } else { 0.0 }
        };
        let crossing = || ease(unit(b, k0 - k1 / 2.0, k0 + k1 / 2.0));
        match self {
            Self::Constant => k0,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::MultiplyAdd => a * b + c,
            Self::AddScaled => a + b * k0,
            Self::Affine => (a - k0) * k1 + k2,
            Self::Mix => a * (1.0 - c) + b * c,
            Self::Fade => a * (1.0 - b) + k0 * b,
            Self::Abs => a.abs(),
            Self::Min => fmin(a, b),
            Self::Max => fmax(a, b),
            Self::SmoothMin => fmin(a, b) - rounding(),
            Self::SmoothMax => fmax(a, b) + rounding(),
            Self::Clamp => fmin(fmax(a, k0), k1),
            Self::Unit => unit(a, k0, k1),
            Self::Ramp => ease(unit(a, k0, k1)),
            Self::AddCubic => a + b * (k0 + b * (k1 + b * k2)),
            Self::Power => power(k0),
            Self::Root => power(0.5),
            Self::RootCubed => power(1.5),
            Self::Square => power(2.0),
            Self::Cube => power(3.0),
            Self::Fourth => power(4.0),
            Self::Quantize => (a / k0).floor() * k0,
            Self::Terrace => {
                let whole = (a / k0).floor();
                let riser = unit(a / k0 - whole, k1, 1.0);
                (whole + riser + (ease(riser) - riser) * k1) * k0
            }
            Self::Length => libm::hypot(a, b),
            Self::Direction => a * k0 / (b.abs() + 1e-4),
            Self::Steepness => libm::atan(libm::hypot(a, b)).to_degrees(),
            Self::Bearing => libm::fmod(libm::atan2(-a, b).to_degrees() + 360.0, 360.0),
            Self::Saturate => a / (a.abs() + k0),
            Self::Roll => self.apply(Scalar, [a as f32; 3], [k0 as f32; 4]).into(),
            Self::Ratio => a / fmax(b, 1e-3),
            Self::Pick => [b, a][usize::from(c > 0.0)],
            Self::Above => a * crossing(),
            Self::Below => a * (1.0 - crossing()),
            Self::Choose => [a, k0][usize::from(c > b)],
            Self::Count => a + f64::from((b - k0).abs() < 0.5),
        }
    }

    /// The bounds of the result. Each primitive is monotone in each operand on either side of one
    /// turning point, so its extremes lie where every operand is at an end or at that point.
    pub(super) fn bounds(self, operands: [Bounds; 3], parameters: [f64; 4]) -> Bounds {
        match self {
            Self::Bearing => return Bounds::around([0.0, 360.0]),
            Self::Roll => return Bounds::UNIT,
            _ => {}
        }
        let turning_point = if self == Self::Count { parameters[0] } else { 0.0 };
        let turns = matches!(
            self,
            Self::Abs | Self::Length | Self::Direction | Self::Steepness | Self::Count
        );
        let [a, b, c] = std::array::from_fn(|index| {
            let Bounds { least, most } = operands[index];
            let count = if index >= self.arity() { 1 } else { 2 + usize::from(turns) };
            [least, most, libm::fmin(libm::fmax(turning_point, least), most)]
                .into_iter()
                .take(count)
        });
        let [b, c] = [&b, &c];
        let corners =
            a.flat_map(|a| b.clone().flat_map(move |b| c.clone().map(move |c| [a, b, c])));
        Bounds::around(corners.map(|corner| self.exact(corner, parameters)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use landform_noise::engine::{Lanes, derive_seed};

    #[test]
    fn each_primitive_equals_its_exact_form_and_stays_in_its_bounds() {
        for &math in Math::ALL {
            for case in 0..3000 {
                let random =
                    |part| f64::from((derive_seed(case, part) >> 40) as f32 / 16_777_216.0);
                let mut operands =
                    [0, 1, 2].map(|part| f64::from((random(part) * 8.0 - 4.0) as f32));
                let parameters = [0.1 + 3.0 * random(3), 0.9 * random(4), random(5), random(6)];
                if math == Math::AddCubic {
                    operands[1] = 0.25 + random(7) / 2.0;
                }
                let exact = math.exact(operands, parameters);
                let fast = math.apply(
                    Scalar,
                    operands.map(|x| Scalar.float(x as f32)),
                    math.constants(parameters),
                );
                let error = (f64::from(fast) - exact).abs() / (1.0 + exact.abs());
                assert!(
                    error < 2e-5,
                    "{math:?} of {operands:?}, {parameters:?}: {fast} for {exact}"
                );

                let ranges =
                    operands.map(|x| Bounds::around([x - random(8) / 4.0, x + random(9) / 4.0]));
                let Bounds { least, most } = math.bounds(ranges, parameters);
                assert!((least - 1e-12..=most + 1e-12).contains(&exact), "{math:?} of {ranges:?}");
            }
        }
    }

    #[test]
    fn a_ramp_is_exactly_one_at_its_end() {
        for to in (1..5000).map(|step| f64::from(step) * 0.37 - 900.0) {
            let constants = Math::Unit.constants([0.3, to, 0.0, 0.0]);
            assert_eq!(Math::Unit.apply(Scalar, [to as f32; 3], constants), 1.0, "{to}");
        }
    }
}
