//! Carries moisture along the wind.
//!
//! Air that crosses a node turns its moisture q into min(a·q + b, c). Such maps compose into one of the same
//! form, so each pass doubles the distance that the air has come.

use crate::shapes::bump;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Image, combine};

/// The distances over which air takes on the moisture of the sea, and that of the land.
const REFILLING: f32 = 0.25;
const DRYING: f32 = 1.3;
/// The moisture that land gives back, and the more that it does near the equator, where its forests are.
const RECYCLING: [f32; 2] = [0.35, 0.5];
/// Air holds all of its moisture up to the first height, and loses a factor of e over each second one.
const WRINGING: [f32; 2] = [300.0, 2400.0];
/// The moisture of air whose way is unknown.
const USUAL: f32 = 0.6;
/// Each pass averages two ways, this many radians to either side, so that shadows widen and fade.
const SPREAD: f32 = 0.2;

/// How far [`Air::carried`] reads around a node.
pub(super) fn radius(passes: u32) -> usize {
    (1 << passes) + 1
}

/// What each node does to the air that crosses it: the a, the b and the c.
pub(super) struct Air([Image; 3]);

impl Air {
    /// `sea` is 1 on the sea, `land` is the height, and `cell` is the distance between the nodes.
    pub fn new(sea: &Image, land: &Image, latitudes: &Image, cell: f32) -> Self {
        let [at_sea, on_land] = [REFILLING, DRYING].map(|distance| libm::expf(-cell / distance));
        let kept = sea.map(|sea| if sea > 0.0 { at_sea } else { on_land });
        let gained = combine([kept.own(), sea.own(), latitudes.own()], |[kept, sea, latitude]| {
            (1.0 - kept) * max(sea, RECYCLING[0] + RECYCLING[1] * bump(latitude, 18.0))
        });
        let capacity = land.map(|height| {
            // Nearly an exponential.
            let root = 1.0 + max(height - WRINGING[0], 0.0) / (8.0 * WRINGING[1]);
            1.0 / (((root * root) * (root * root)) * ((root * root) * (root * root)))
        });
        Self([kept, gained, capacity])
    }

    /// The moisture from 0 to 1 of air that blows `towards` an angle, from east towards south.
    pub fn carried(&self, towards: f32, passes: u32) -> Image {
        let mut maps: Option<[Image; 3]> = None;
        for pass in 0..passes {
            let [kept, gained, capacity] = maps.as_ref().unwrap_or(&self.0);
            let [left, right] = [-SPREAD, SPREAD].map(|turn| {
                let (sin, cos) = libm::sincosf(towards + turn);
                [cos, sin].map(|part| libm::roundf(-part * (1 << pass) as f32) as isize)
            });
            let upwind = |plane| [Image::at(plane, left), Image::at(plane, right)];
            let [[a, b], [c, d], [e, f]] = [kept, gained, capacity].map(upwind);
            maps = Some([
                combine([kept.own(), a, b], |[kept, a, b]| kept * 0.5 * (a + b)),
                combine([kept.own(), gained.own(), c, d], |[kept, gained, c, d]| {
                    kept * 0.5 * (c + d) + gained
                }),
                combine(
                    [kept.own(), gained.own(), capacity.own(), e, f],
                    |[kept, gained, capacity, e, f]| min(kept * 0.5 * (e + f) + gained, capacity),
                ),
            ]);
        }
        let taps = maps.as_ref().unwrap_or(&self.0).each_ref().map(Image::own);
        combine(taps, |[kept, gained, capacity]| min(kept * USUAL + gained, capacity))
    }
}
