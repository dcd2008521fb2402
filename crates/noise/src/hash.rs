//! Hashes: of seeds, once, and of lattice cells, for every sample.

use crate::lanes::Lanes;

/// Large odd multipliers with well-mixed bits, one for each axis.
pub(crate) const AXIS_FACTORS: [u32; 4] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F];

/// A seed for one part of whatever `seed` describes. Nearby seeds and parts give unrelated
/// results. The mixing function is that of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline]
pub fn derive_seed(seed: u64, part: u64) -> u64 {
    #[inline]
    fn mix(state: u64) -> u64 {
        let state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        state ^ (state >> 31)
    }
    mix(mix(seed) ^ part)
}

/// One round of mixing. Only the top bits are good, which is enough to choose a gradient.
#[inline(always)]
pub(crate) fn stir<L: Lanes>(hash: L::U) -> L::U {
    (hash ^ (hash >> 15)) * 0x2C1B_3C6D
}

/// Full mixing, for when all the bits are used.
#[inline(always)]
pub(crate) fn scramble<L: Lanes>(hash: L::U) -> L::U {
    let hash = stir::<L>(hash);
    let hash = (hash ^ (hash >> 12)) * 0x297A_2D39;
    hash ^ (hash >> 15)
}

/// The top 24 bits of a hash, as a number in [0, 1).
#[inline(always)]
pub(crate) fn unit<L: Lanes>(l: L, hash: L::U) -> L::F {
    l.signed(hash >> 8) * (1.0 / 16_777_216.0)
}
