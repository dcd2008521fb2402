//! The arithmetic that kernels are written in.
//!
//! A kernel is written once, over [`Lanes`]. On [`Scalar`] it is the plain definition, on a SIMD
//! level it is the fast path, and on a [`Trace`] it prints itself as GLSL. Only operations that
//! IEEE 754 defines to the last bit are offered, so every CPU gives the same result.
//!
//! Code that is generic over `Lanes` must be `#[inline(always)]` and must not do lane arithmetic
//! in closures. Whatever is not inlined is compiled without the chosen instruction set.

mod isa;
mod scalar;
mod simd;
mod trace;
mod twice;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

pub use isa::{Isa, Task};
pub use scalar::Scalar;
pub use trace::{Term, Trace, glsl_float};
pub(crate) use twice::Twice;

/// The most lanes that any instruction set has.
pub const MAX_LANES: usize = 16;

pub(crate) const SIGN_BIT: u32 = 1 << 31;

/// 1.5 × 2²³. Adding it leaves the nearest integer in a float's low bits.
const ROUNDER: f32 = 12_582_912.0;

/// A number of `f32` and `u32` values that are worked on side by side.
pub trait Lanes: Copy {
    /// A vector of `f32`.
    type F: Copy
        + Add<Output = Self::F>
        + Sub<Output = Self::F>
        + Mul<Output = Self::F>
        + Div<Output = Self::F>
        + Neg<Output = Self::F>
        + Add<f32, Output = Self::F>
        + Sub<f32, Output = Self::F>
        + Mul<f32, Output = Self::F>;
    /// A vector of `u32` words, whose arithmetic wraps.
    type U: Copy
        + Add<Output = Self::U>
        + Sub<Output = Self::U>
        + Mul<Output = Self::U>
        + BitXor<Output = Self::U>
        + BitOr<Output = Self::U>
        + Add<u32, Output = Self::U>
        + Mul<u32, Output = Self::U>
        + BitAnd<u32, Output = Self::U>
        + Shl<u32, Output = Self::U>
        + Shr<u32, Output = Self::U>;
    /// A mask, which is the result of a comparison.
    type M: Copy;

    /// `value` in every lane.
    fn float(self, value: f32) -> Self::F;
    /// `value` in every lane.
    fn word(self, value: u32) -> Self::U;
    /// The bits of a float.
    fn bits(self, x: Self::F) -> Self::U;
    /// The float with these bits.
    fn with_bits(self, x: Self::U) -> Self::F;
    /// The value of a word, read as signed.
    fn signed(self, x: Self::U) -> Self::F;
    /// The largest integer that is at most `x`.
    fn floor(self, x: Self::F) -> Self::F;
    /// The square root of an `x` that is not negative.
    fn sqrt(self, x: Self::F) -> Self::F;
    /// `a < b`.
    fn less(self, a: Self::F, b: Self::F) -> Self::M;
    /// `a < b`, read as signed.
    fn less_word(self, a: Self::U, b: Self::U) -> Self::M;
    /// `yes` where `mask` holds, else `no`.
    fn select(self, mask: Self::M, yes: Self::F, no: Self::F) -> Self::F;
    /// `yes` where `mask` holds, else `no`.
    fn select_word(self, mask: Self::M, yes: Self::U, no: Self::U) -> Self::U;
    /// `x`, or 0 if its sign is negative.
    fn positive_part(self, x: Self::F) -> Self::F;
    /// `table[index]`, for an index below 8.
    fn pick(self, table: &[f32; 8], index: Self::U) -> Self::F;

    /// The nearest integer, as a float and as a word. Beyond ±2²² the result is wrong, but it is
    /// the same everywhere, which a conversion instruction's is not.
    #[inline(always)]
    fn round(self, x: Self::F) -> (Self::F, Self::U) {
        let shifted = x + ROUNDER;
        (shifted - ROUNDER, self.bits(shifted) + ROUNDER.to_bits().wrapping_neg())
    }

    /// `|x|`.
    #[inline(always)]
    fn abs(self, x: Self::F) -> Self::F {
        self.with_bits(self.bits(x) & !SIGN_BIT)
    }

    /// `x`, negated where the top bit of `sign` is set.
    #[inline(always)]
    fn flip(self, x: Self::F, sign: Self::U) -> Self::F {
        self.with_bits(self.bits(x) ^ (sign & SIGN_BIT))
    }

    /// The minimum, which is `b` for a tie or a NaN, where hardware minimums disagree.
    #[inline(always)]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        self.select(self.less(a, b), a, b)
    }

    /// The maximum, which is `b` for a tie or a NaN.
    #[inline(always)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        self.select(self.less(b, a), a, b)
    }

    /// `a / b`, for rounding down. A GPU divides by way of a reciprocal, which can leave a whole
    /// multiple just short, so a shader checks for those.
    #[inline(always)]
    fn quotient(self, a: Self::F, b: Self::F) -> Self::F {
        a / b
    }
}

/// Lanes that live in memory, as opposed to a shader's.
pub trait Wide: Lanes {
    /// How many lanes there are.
    const LEN: usize;
    /// Reads the first `LEN` floats.
    fn load(self, from: &[f32]) -> Self::F;
    /// Reads the first `LEN` words.
    fn load_words(self, from: &[u32]) -> Self::U;
    /// Whether `mask` holds in no lane.
    fn none(self, mask: Self::M) -> bool;
    /// One bit for each lane in which `mask` holds, with the first lane in the lowest bit.
    fn bitmask(self, mask: Self::M) -> u64;
    /// Writes the first `LEN` floats.
    fn store(self, x: Self::F, to: &mut [f32]);

    /// The least of the lanes, none of which is NaN.
    #[inline(always)]
    fn least(self, x: Self::F) -> f32 {
        let mut lanes = [0.0; 2 * MAX_LANES];
        self.store(x, &mut lanes);
        let mut count = Self::LEN;
        while count > 1 {
            count /= 2;
            for lane in 0..count {
                let other = lanes[lane + count];
                lanes[lane] = if other < lanes[lane] { other } else { lanes[lane] };
            }
        }
        lanes[0]
    }
}
