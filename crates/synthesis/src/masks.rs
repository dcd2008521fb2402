//! The masks that describe synthesised ground.

use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Image, combine};

/// How far [`masks`] reads around a node.
pub(crate) const RADIUS: usize = 10;

// All are ramps, tuned by eye. Slopes are gradients, and curvatures their change over one cell.
/// Bare rock over the slope, to which [`ROUGH_ROCK`] times the roughness is added.
const ROCK: [f32; 2] = [0.75, 1.35];
const ROUGH_ROCK: f32 = 1.2;
/// The roughness that is given out is at most this multiple of the slope.
const MAX_ROUGHNESS: f32 = 0.15;
/// Scree over the slope, up to the angle of repose.
const REPOSE: [f32; 2] = [0.35, 0.55];
/// Scree over the share of rock nearby.
const UNDER_ROCK: [f32; 2] = [0.03, 0.25];
/// Scree and sediment over the broad concavity.
const HOLLOW: [f32; 2] = [-0.015, 0.01];
/// Sediment over the slope.
const GENTLE: [f32; 2] = [0.22, 0.05];
/// The share of a stream that shows, over the fine concavity.
const CHANNEL: [f32; 2] = [-0.06, 0.06];

/// The roughness in cells, and then the masks of rock, flow, scree and sediment. `streams` come from
/// the level above.
pub(crate) fn masks(heights: &Image, streams: &Image) -> [Image; 5] {
    let concavities = heights.concavities();
    let fine = concavities.softened(1);
    let broad = fine.softened(2).softened(3);
    let roughness =
        combine([concavities.own(), fine.own()], |[own, fine]| (own - fine).abs()).blurred(1);
    let slopes = heights.squared_slopes().map(f32::sqrt);
    let rock = combine([slopes.own(), roughness.own()], |[slope, roughness]| {
        ramp(ROCK, slope + ROUGH_ROCK * roughness)
    });
    let cliffs = rock.softened(2).softened(4);
    let scree = combine(
        [slopes.own(), rock.own(), cliffs.own(), broad.own()],
        |[slope, rock, cliffs, broad]| {
            ramp(REPOSE, slope) * (1.0 - rock) * ramp(UNDER_ROCK, cliffs) * ramp(HOLLOW, broad)
        },
    );
    let sediment = combine([slopes.softened(1).own(), broad.own()], |[slope, broad]| {
        ramp(GENTLE, slope) * ramp(HOLLOW, broad)
    });
    let flow = combine([streams.own(), fine.own()], |[stream, fine]| {
        let channel = ramp(CHANNEL, fine);
        min(max(2.0 * stream, 0.0) * channel + 0.15 * channel * channel, 1.0)
    });
    // Lumps would make pits on level ground.
    let roughness = combine([roughness.own(), slopes.own()], |[roughness, slope]| {
        min(roughness, MAX_ROUGHNESS * slope)
    });
    [roughness, rock, flow, scree, sediment]
}
