//! Passes over a plane of flow directions, each of which is the index of a neighbour.

use crate::stencil::Window;

/// Removes crossings: where two diagonal flow directions cross, the one that ends higher joins
/// the other.
pub fn untangle(window: Window, directions: &[f32], heights: &[f32]) -> Vec<f32> {
    window.pass(
        [directions, heights],
        [directions],
        #[inline(always)]
        |[directions, heights], [own]| {
            let mut direction = own;
            for side in [1, 3, 5, 7] {
                for (from, to, across) in [
                    (side - 1, (side + 1) % 8, (side + 2) % 8),
                    ((side + 1) % 8, side - 1, (side + 6) % 8),
                ] {
                    let crosses = (own == side as f32)
                        & (directions[from] == across as f32)
                        & (heights[to] <= heights[side]);
                    direction = if crosses { to as f32 } else { direction };
                }
            }
            direction
        },
    )
}

/// Flow accumulation: for each node, the sum of `rain` over the nodes that drain to it within
/// `hops` steps.
pub fn accumulate(
    window: Window,
    directions: &[f32],
    rain: &[f32],
    hops: usize,
    margin: Option<usize>,
) -> Vec<f32> {
    // One bit for each neighbour that is a donor, kept in the low bits of a float.
    let inflows = window.pass(
        [directions],
        [],
        #[inline(always)]
        |[directions], []| {
            let mut bits = 1f32.to_bits();
            for (side, direction) in directions.into_iter().enumerate() {
                bits |= u32::from(direction == ((side + 4) % 8) as f32) << side;
            }
            f32::from_bits(bits)
        },
    );
    window.relaxed(
        rain.to_vec(),
        hops,
        margin,
        [rain, &inflows],
        #[inline(always)]
        |_, sums, [rain, inflows]| {
            let from = |side: usize| {
                if inflows.to_bits() >> side & 1 == 1 { sums[side] } else { 0.0 }
            };
            rain + (((from(0) + from(1)) + (from(2) + from(3)))
                + ((from(4) + from(5)) + (from(6) + from(7))))
        },
    )
}
