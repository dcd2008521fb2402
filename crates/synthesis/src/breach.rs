//! Drains pits by breaching: each floods outwards by itself to lower ground, and cuts its way there.
//! The cuts join by their maximum, so the order of the pits does not matter.

use crate::tuning;
use landform_core::stencil::SIDES;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Image, combine};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The least slope of a cut.
const MIN_FALL: f32 = 0.0004;

/// The cut beside a trench, in multiples of the mean cut around it.
const SIDE_CUT: f32 = 3.0;

/// The limits of breaching.
#[derive(Clone, Copy)]
pub(crate) struct Breach {
    /// How far a cut can lead from its pit, along each axis.
    pub reach: usize,
    /// The most nodes that one pit floods.
    pub max_flooded: usize,
    /// The deepest cut.
    pub max_depth: f32,
}

impl Breach {
    /// How far [`Self::apply`] reads around a node.
    pub const fn radius(self) -> usize {
        2 * self.reach + 2
    }

    /// Drains the pits of a whole plane, except those for which `is_kept` holds.
    pub fn apply(self, heights: &Image, is_kept: impl Fn(usize) -> bool) -> Image {
        let [width, rows] = heights.size();
        let lowest = heights.eroded();
        let highest = heights.dilated();
        let mut flood = Flood::new(self);
        let mut cuts = Image::new(width, vec![0.0; width * rows]);
        for row in self.reach..rows - self.reach {
            let start = row * width + self.reach;
            let [own, lowest] =
                [heights, &lowest].map(|plane| plane.run(start, width - 2 * self.reach));
            for (pit, (&own, &lowest)) in (start..).zip(own.iter().zip(lowest)) {
                // Level ground has no way out nearby, and would only be searched in vain.
                if own == lowest && highest[pit] > own + tuning::MIN_SLOPE && !is_kept(pit) {
                    flood.cut(heights, pit, &mut cuts);
                }
            }
        }
        // A trench of one node would follow the lattice, so its sides are cut back. They stay above it.
        let trenches =
            combine(
                [heights.own(), cuts.own()],
                |[height, cut]| if cut > 0.0 { height - cut } else { f32::MIN },
            );
        let taps = [heights, &cuts, &cuts.softened(1), &trenches.dilated()];
        combine(taps.map(Image::own), |[height, cut, side, trench]| {
            if cut > 0.0 {
                height - cut
            } else {
                max(height - SIDE_CUT * side, min(height, trench + MIN_FALL))
            }
        })
    }
}

/// A priority flood around one pit, with buffers that serve all of them.
struct Flood {
    limits: Breach,
    /// For each place around the pit, the number of the last pit to reach it, and the place that it came from.
    visits: Vec<(u32, u16)>,
    pits: u32,
    /// A height's rank in the high half, and a place in the low one.
    queue: BinaryHeap<Reverse<u64>>,
    path: Vec<usize>,
}

impl Flood {
    /// A place is a column in the low byte and a row in the high one, with the pit in the middle.
    const MIDDLE: u16 = 0x2020;

    fn new(limits: Breach) -> Self {
        let visits = vec![(0, 0); usize::from(2 * Self::MIDDLE)];
        Self { limits, visits, pits: 0, queue: BinaryHeap::new(), path: vec![] }
    }

    fn offset(place: u16) -> [isize; 2] {
        place.to_le_bytes().map(|part| isize::from(part) - 0x20)
    }

    fn cut(&mut self, heights: &Image, pit: usize, cuts: &mut Image) {
        let node = |place: u16| {
            let [east, south] = Self::offset(place);
            pit.wrapping_add_signed(east + south * heights.width as isize)
        };
        let Some(mut place) = self.outlet(|place| heights[node(place)]) else { return };
        self.path.clear();
        while place != Self::MIDDLE {
            self.path.push(node(place));
            place = self.visits[usize::from(place)].1;
        }
        let foot = heights[self.path[0]];
        let rise = (heights[pit] - foot) / self.path.len() as f32;
        for (step, &node) in self.path.iter().enumerate() {
            cuts[node] = max(cuts[node], heights[node] - (foot + rise * step as f32));
        }
    }

    /// The first place that the flood reaches which lies below the pit.
    fn outlet(&mut self, height: impl Fn(u16) -> f32) -> Option<u16> {
        let bottom = height(Self::MIDDLE);
        self.pits += 1;
        self.visits[usize::from(Self::MIDDLE)].0 = self.pits;
        self.queue.clear();
        self.queue.push(Reverse(Self::MIDDLE.into()));
        for _ in 0..self.limits.max_flooded {
            let place = self.queue.pop()?.0 as u16;
            let [east, south] = Self::offset(place).map(isize::unsigned_abs);
            if height(place) < bottom - MIN_FALL * (east + south) as f32 {
                return Some(place);
            }
            for [east, south] in SIDES.into_iter().filter(|_| east.max(south) < self.limits.reach) {
                let next = place.wrapping_add_signed((east + 256 * south) as i16);
                let visit = &mut self.visits[usize::from(next)];
                let depth = height(next) - bottom;
                if visit.0 != self.pits && depth <= self.limits.max_depth {
                    *visit = (self.pits, place);
                    // The bits of a positive float rank as it does.
                    let rank = max(depth + 1.0, 0.0).to_bits();
                    self.queue.push(Reverse(u64::from(rank) << 32 | u64::from(next)));
                }
            }
        }
        None
    }
}
