//! The primitives that work on values. Each is written once, for scalars, SIMD and GLSL alike.

use super::series::{arctangent_of_root, power};
use landform_noise::engine::{Isa, Lanes, Task, Wide};

macro_rules! primitives {
    ($l:ident; $($(#[$doc:meta])* $name:ident [$($operand:ident),*] [$($constant:ident),*] $body:block)*) => {
        /// A function of up to three operands, which vary with position, and up to four constants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
        pub enum Math {
            $($(#[$doc])* $name,)*
        }

        mod definitions {
            use super::*;
            $(
                pub struct $name;
                impl Primitive for $name {
                    #[inline(always)]
                    #[allow(unused_variables)]
                    fn apply<L: Lanes>($l: L, operands: [L::F; 3], constants: [L::F; 4]) -> L::F {
                        let [$($operand,)* ..] = operands;
                    let [$($constant,)* ..] = constants;
                        $body
                    }
                }
            )*
        }

        impl Math {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$name),*];

            #[inline]
            pub(crate) fn arity(self) -> usize {
                match self {
                    $(Self::$name => <[&str]>::len(&[$(stringify!($operand)),*]),)*
                }
            }

            pub(crate) fn constant_count(self) -> usize {
                match self {
                    $(Self::$name => <[&str]>::len(&[$(stringify!($constant)),*]),)*
                }
            }

            /// Evaluates the primitive on scalars or on a GLSL trace. SIMD goes through
            /// [`Self::fill`].
            #[inline(always)]
            pub fn apply<L: Lanes>(self, l: L, operands: [L::F; 3], constants: [L::F; 4]) -> L::F {
                match self {
                    $(Self::$name => definitions::$name::apply(l, operands, constants),)*
                }
            }

            /// Evaluates the primitive over a block. All three operands must be as long as
            /// `values`, even unused ones.
            pub fn fill(self, isa: Isa, operands: [&[f32]; 3], constants: [f32; 4], values: &mut [f32]) {
                match self {
                    $(Self::$name => isa.run(Pass { _primitive: definitions::$name, operands, constants, values }),)*
                }
            }
        }
    };
}

primitives! { l;
    Constant [] [value] { value }
    Add [a, b] [] { a + b }
    Subtract [a, b] [] { a - b }
    Multiply [a, b] [] { a * b }
    MultiplyAdd [a, b, c] [] { a * b + c }
    AddScaled [a, b] [scale] { a + b * scale }
    Affine [a] [from, scale, to] { (a - from) * scale + to }
    /// Exactly `a` where `t` is 0, and exactly `b` where it is 1.
    Mix [a, b, t] [] { a * (l.float(1.0) - t) + b * t }
    /// `Mix` towards a constant.
    Fade [a, t] [b] { a * (l.float(1.0) - t) + b * t }
    Abs [a] [] { l.abs(a) }
    Min [a, b] [] { l.min(a, b) }
    Max [a, b] [] { l.max(a, b) }
    /// The quadratic smooth minimum (Quilez). It differs from `Min` where |a − b| < width.
    SmoothMin [a, b] [width, inverse] { l.min(a, b) - rounding(l, a - b, width, inverse) }
    SmoothMax [a, b] [width, inverse] { l.max(a, b) + rounding(l, a - b, width, inverse) }
    Clamp [a] [least, most] { l.min(l.max(a, least), most) }
    /// 0 at `from`, 1 at `to`, linear between.
    Unit [a] [from, inverse] { saturate(l, (a - from) * inverse) }
    /// `Unit`, eased at both ends.
    Ramp [a] [from, inverse] { ease(l, saturate(l, (a - from) * inverse)) }
    /// Adds a cubic in `t`, which must be monotone from 0 to 1.
    AddCubic [a, t] [c1, c2, c3] { a + t * (c1 + t * (c2 + t * c3)) }
    /// sign(a)·|a|^exponent. The next five primitives are faster forms for particular exponents.
    Power [a] [exponent] { l.flip(power(l, l.abs(a), exponent), l.bits(a)) }
    Root [a] [] { l.flip(l.sqrt(l.abs(a)), l.bits(a)) }
    RootCubed [a] [] { a * l.sqrt(l.abs(a)) }
    Square [a] [] { a * l.abs(a) }
    Cube [a] [] { a * a * a }
    Fourth [a] [] { a * l.abs(a) * (a * a) }
    /// Rounds down to a multiple of `cell`.
    Quantize [a] [cell] { l.floor(l.quotient(a, cell)) * cell }
    /// The first `tread` of each step is level. `inverse` is one over the rest.
    Terrace [a] [height, tread, inverse] {
        let steps = l.quotient(a, height);
        let whole = l.floor(steps);
        let riser = saturate(l, (steps - whole - tread) * inverse);
        (whole + riser + (ease(l, riser) - riser) * tread) * height
    }
    Length [x, z] [] { l.sqrt(x * x + z * z) }
    /// One component of a vector that is scaled to the length `to`, unless it is nearly zero.
    Direction [part, length] [to] { part * to / (l.abs(length) + 1e-4) }
    /// The angle of a slope in degrees, from the two components of its gradient.
    Steepness [x, z] [] { arctangent_of_root(l, x * x + z * z) }
    /// The direction that a slope faces, in degrees clockwise from north, from its gradient.
    Bearing [x, z] [] {
        let zero = l.float(0.0);
        let across = l.min(l.abs(x) / l.max(l.abs(z), l.float(1e-30)), l.float(1e10));
        let angle = l.min(arctangent_of_root(l, across * across), l.float(90.0));
        let angle = l.select(l.less(z, zero), l.float(180.0) - angle, angle);
        l.select(l.less(zero, x), l.float(360.0) - angle, angle)
    }
    /// A soft limit to the range from -1 to 1, which reaches 0.5 where `a` is `half`.
    Saturate [a] [half] { a / (l.abs(a) + half) }
    /// A random number from 0 to 1 for the integer `a`, which repeats with the period
    /// [`Math::ROLLS`].
    Roll [a] [seed] {
        let hash = ((l.round(a).1 & (Math::ROLLS - 1)) ^ l.bits(seed)) * 0x9E37_79B1;
        let hash = (hash ^ (hash >> 15)) * 0x2C1B_3C6D;
        l.signed(((hash ^ (hash >> 13)) * 0x297A_2D39) >> 8) * (1.0 / 16_777_216.0)
    }
    /// `a` over the weight `b`, which counts as at least 0.001.
    Ratio [a, b] [] { l.quotient(a, l.max(b, l.float(1e-3))) }
    /// `yes` where `test` is above 0, else `no`.
    Pick [yes, no, test] [] { l.select(l.less(l.float(0.0), test), yes, no) }
    /// `share` where `a` is at least `edge`, else 0, with a fade unless its `inverse` width is 0.
    Above [share, a] [edge, inverse] { share * crossing(l, a, edge, inverse) }
    /// What `Above` leaves of `share`.
    Below [share, a] [edge, inverse] { share - share * crossing(l, a, edge, inverse) }
    /// `label` where `challenger` beats `best`, else `a`.
    Choose [a, best, challenger] [label] { l.select(l.less(best, challenger), label, a) }
    /// Adds 1 where the whole number `b` is `label`.
    Count [a, b] [label] { l.select(l.less(l.abs(b - label), l.float(0.5)), a + 1.0, a) }
}

impl Math {
    /// The period of [`Math::Roll`]. It must be a power of two.
    pub const ROLLS: u32 = 64;

    /// Precomputes the constants of the fast form from the parameters that `Math::exact` takes.
    pub fn constants(self, parameters: [f64; 4]) -> [f32; 4] {
        /// Stands in for the inverse of a zero width.
        const MAX_INVERSE: f32 = 1e30;
        let [first, second, ..] = parameters.map(|parameter| parameter as f32);
        let inverse = |width: f32| {
            if width.abs() > 1.0 / MAX_INVERSE { 1.0 / width } else { MAX_INVERSE.copysign(width) }
        };
        match self {
            Self::Unit | Self::Ramp => {
                // Rounded away from 0 if need be, so that `to` gives exactly 1.
                let width = (second - first).copysign((parameters[1] - parameters[0]) as f32);
                let short = width * inverse(width) < 1.0;
                [first, f32::from_bits(inverse(width).to_bits() + u32::from(short)), 0.0, 0.0]
            }
            Self::SmoothMin | Self::SmoothMax => [first, inverse(first), 0.0, 0.0],
            Self::Terrace => [first, second, inverse(1.0 - second), 0.0],
            Self::Above | Self::Below if second > 0.0 => [first, inverse(second), 0.0, 0.0],
            _ => parameters.map(|parameter| parameter as f32),
        }
    }

    /// The primitive that the CPU runs in place of this one. The shader keeps the general form, so
    /// that a new exponent needs no new shader.
    pub(crate) fn specialised(self, constants: [f32; 4]) -> Self {
        match (self, constants[0]) {
            (Self::Power, 0.5) => Self::Root,
            (Self::Power, 1.5) => Self::RootCubed,
            (Self::Power, 2.0) => Self::Square,
            (Self::Power, 3.0) => Self::Cube,
            (Self::Power, 4.0) => Self::Fourth,
            _ => self,
        }
    }
}

#[inline(always)]
fn saturate<L: Lanes>(l: L, x: L::F) -> L::F {
    l.min(l.max(x, l.float(0.0)), l.float(1.0))
}

#[inline(always)]
fn ease<L: Lanes>(l: L, t: L::F) -> L::F {
    t * t * (l.float(3.0) - (t + t))
}

/// How far the smooth minimum lies below the plain one, for operands `gap` apart.
#[inline(always)]
fn rounding<L: Lanes>(l: L, gap: L::F, width: L::F, inverse: L::F) -> L::F {
    let nearness = l.max(width - l.abs(gap), l.float(0.0));
    nearness * (nearness * inverse) * 0.25
}

/// A step from 0 to 1 at `edge`, which is smooth unless its `inverse` width is 0.
#[inline(always)]
fn crossing<L: Lanes>(l: L, a: L::F, edge: L::F, inverse: L::F) -> L::F {
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let soft = ease(l, saturate(l, (a - edge) * inverse + 0.5));
    l.select(l.less(zero, inverse), soft, l.select(l.less(a, edge), zero, one))
}

trait Primitive {
    fn apply<L: Lanes>(l: L, operands: [L::F; 3], constants: [L::F; 4]) -> L::F;
}

/// One primitive over a block.
struct Pass<'a, P> {
    _primitive: P,
    operands: [&'a [f32]; 3],
    constants: [f32; 4],
    values: &'a mut [f32],
}

impl<P: Primitive> Task for Pass<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, l: L) {
        let [a, b, c] = self.operands;
        let [k0, k1, k2, k3] = self.constants;
        let constants = [l.float(k0), l.float(k1), l.float(k2), l.float(k3)];
        let operands =
            a.chunks_exact(L::LEN).zip(b.chunks_exact(L::LEN)).zip(c.chunks_exact(L::LEN));
        for (value, ((a, b), c)) in self.values.chunks_exact_mut(L::LEN).zip(operands) {
            l.store(P::apply(l, [l.load(a), l.load(b), l.load(c)], constants), value);
        }
    }
}
