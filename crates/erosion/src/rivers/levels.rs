//! How heights are represented, so that still water is exactly level and yet drains somewhere.
//!
//! On a lattice, a height is an `f32` whose last six bits count the steps across level ground to an
//! outlet. Dry ground has 0 there, so each node of a lake is a little higher than its receiver, and
//! all are equal once the count is dropped.
//!
//! A river's level is an `f64`, which falls strictly from each reach to the next, if only by a
//! *tick* that no `f32` shows. So wherever two rivers touch, one is lower, and no cycle can form.

/// The bits of a height that count steps.
const STEP_BITS: u32 = 63;
/// A tick as a share of its level. The ticks of all levels together are below an `f32`'s rounding.
const TICK: f64 = 1.0 / (1u64 << 36) as f64;
/// A river that is lower than this many metres is at sea level.
const SEA_LEVEL: f64 = 1e-6;

/// The least height with no step count that is not below `height`, which must not be negative.
#[inline(always)]
pub(super) fn rounded_up(height: f32) -> f32 {
    f32::from_bits((height.to_bits() + STEP_BITS) & !STEP_BITS)
}

/// A height without its step count.
#[inline(always)]
pub(super) fn still(height: f32) -> f32 {
    f32::from_bits(height.to_bits() & !STEP_BITS)
}

/// The same level, `steps` further from its outlet.
#[inline(always)]
pub(super) fn further(height: f32, steps: u32) -> f32 {
    f32::from_bits(height.to_bits() + steps)
}

/// The least fall of a river at this level.
#[inline]
pub(super) fn tick(level: f64) -> f64 {
    libm::fmax(level, 1e-12) * TICK
}

/// The height of a river's surface on the lattice.
#[inline]
pub(super) fn surface(level: f64) -> f32 {
    if level < SEA_LEVEL { 0.0 } else { rounded_up(level as f32) }
}

/// The level of a new reach at `height`, on the pyramid's level `lattice`. `steps`, which is below
/// 64, is added to the height's own count. It lies above all older reaches of the same surface.
pub(super) fn of_reach(height: f32, lattice: u8, steps: f64) -> f64 {
    let level = f64::from(still(height));
    let steps = steps + f64::from(height.to_bits() & STEP_BITS);
    level + tick(level) * (f64::from(lattice) * 100.0 + steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lake_falls_towards_its_outlet_and_yet_is_level() {
        for height in [0.004, 1.0, 333.3, 8848.0] {
            let level = rounded_up(height);
            let chain = [(0, 0), (0, 5), (1, 1), (16, 62)];
            let levels =
                chain.map(|(lattice, steps)| of_reach(further(level, steps), lattice, 0.0));
            assert!(levels.is_sorted_by(|below, above| below < above));
            assert_eq!(levels.map(surface), [level; 4]);
        }
    }
}
