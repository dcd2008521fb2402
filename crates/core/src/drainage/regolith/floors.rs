//! Valley floors and alluvial fans, as a second surface (the *fill*) that the hillsides dip under.
//!
//! Each pair holds the inputs at which a ramp is 0 and 1.

use super::Site;
use super::cover::Cover;
use super::gullies::Gullies;
use crate::stencil::scalar::{max, min, ramp};
use crate::stencil::zip;

/// Ramp of a node's weight as floor over its slope.
const FLAT: [f32; 2] = [0.16, 0.06];
/// Ramp of that weight over the cells that the node lies inside a floor.
const INSIDE: [f32; 2] = [-2.0, 0.0];
/// A floor's level is the weighted mean of its nodes within this many cells.
pub(super) const BLUR: usize = 4;
/// Ramp of the trust in that mean over the total weight of its nodes.
const CONFIDENCE: [f32; 2] = [0.0, 0.02];
/// The fill lies at most this many cells over the ground.
const MAX_THICKNESS: f32 = 0.5;
/// A hillside dips under the floor at its own slope, up to this one.
const MAX_DIP: f32 = 0.8;

/// Ramp of a fan's size over its gully's drainage area, in square detail units.
const FEEDING: [f32; 2] = [20.0, 300.0];
/// Ramp of a fan's size over the weight of floor around it.
const ROOM: [f32; 2] = [0.02, 0.2];
/// Height of a fan's apex, in detail units, per unit of slope that its gully loses there.
const APEX: f32 = 4.0;
/// The greatest loss of slope that counts towards the apex.
const MAX_SLOPE_LOSS: f32 = 0.2;
/// Slope of a fan's surface.
const FAN_SLOPE: f32 = 0.07;
/// The longest radius of a fan, in cells.
const MAX_FAN_RADIUS: usize = 5;

/// Returns the ground, lowered under the floors, and the fill that covers it.
pub(super) fn filled(
    site: &Site<'_>,
    cover: &Cover,
    gullies: &Gullies,
    bare: &[f32],
    ground: &[f32],
) -> [Vec<f32>; 2] {
    let Site { window, cell, .. } = *site;
    let flat = zip([&cover.slope, &site.floor], |[slope, floor]| {
        ramp(FLAT, slope) * ramp(INSIDE, floor / cell)
    });
    let weights = window.blurred(flat.clone(), BLUR);
    let levels = window.blurred(zip([&flat, bare], |[flat, height]| flat * height), BLUR);
    let shore = window.blurred(site.fixed.clone(), 1);
    let fill = zip(
        [&levels, &weights, ground, &fans(site, cover, gullies, &weights), &shore, &site.fixed],
        #[inline(always)]
        |[level, weight, ground, fan, shore, fixed]| {
            let free = (1.0 - shore) * (1.0 - fixed);
            let known = ramp(CONFIDENCE, weight);
            let level = if weight > 0.0 { level / weight } else { ground };
            let over = (level - ground) * known - (1.0 - known) * cell + fan * free;
            ground + min(over, MAX_THICKNESS * cell * free)
        },
    );
    let planes = [ground, &weights, &window.dilated(cover.broad_slope.clone(), 1), &flat];
    let ground = zip(planes, |[ground, weight, wall, flat]| {
        ground - cell * min(wall, MAX_DIP) * weight * flat
    });
    [ground, fill]
}

/// The thickness of the fans at each node. Each is a cone around the place where a gully flattens
/// onto a floor.
fn fans(site: &Site<'_>, cover: &Cover, gullies: &Gullies, floor: &[f32]) -> Vec<f32> {
    let Site { window, cell, .. } = *site;
    let detail_unit = site.detail_unit;
    let network = &site.streams.network;
    let mut depths = window.filled(0.0);
    for (index, next) in network.edges() {
        let [own, below] = [index, next].map(|index| network.reaches[index].node as usize);
        let size =
            ramp(FEEDING, network.reaches[index].drainage_area / (detail_unit * detail_unit));
        let slope_loss =
            max(cover.broad_slope[own] - cover.broad_slope[below], 0.0) * ramp(ROOM, floor[own]);
        let apex =
            APEX * detail_unit * size * gullies.shares[index] * min(slope_loss, MAX_SLOPE_LOSS);
        depths[own] = -min(apex, MAX_FAN_RADIUS as f32 * FAN_SLOPE * cell);
    }
    let depths = window.blurred(window.spread(depths, MAX_FAN_RADIUS, FAN_SLOPE * cell), 1);
    zip([&depths], |[depth]| -depth)
}
