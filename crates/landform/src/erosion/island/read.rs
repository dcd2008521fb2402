//! A bake's values at any position. The arithmetic is written once, for the CPU and for `glsl`.

use super::network::GROUND_BLUR;
use super::packed::{Bake, HEADER, Layer, SEGMENT};
use super::{Islands, Plot};
use crate::erosion::Surface;
use crate::erosion::surface::SHAPE_CHANNELS;
use crate::program::{
    CellWork, Spots, Walk, bilinear, blend_in, broadcast, corners, cubic, cubic_weights,
    slope_weights, splat,
};
use crate::tiles::Tiles;
use landform_noise::engine::{Isa, Lanes, Wide};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Keeps a segment's weight finite on its middle line, in cells².
const BLUNT: f32 = 0.08;
/// Stands for no width, in cells.
const HAIR: f32 = 1e-6;
/// One over the square of the slope from which detail has its full depth.
const PER_FULL_SLOPE: f32 = 30.0;
/// One over the width of a bank's lip, in banks.
const PER_LIP: f32 = 8.0;
/// Up to this many cells of plots, it is quickest to try each on a whole block.
const FEW_CELLS: i64 = 100;

pub(super) const FIELDS: [Layer; 3] = [Layer::Discharge, Layer::Wetness, Layer::Sediment];

/// What the segments near a position add up to: their weight, their weighted level, the distance
/// to the nearest water's edge in banks, and the depth of the water.
type Sums<L> = [<L as Lanes>::F; 4];
pub(super) const NO_SUMS: [f32; 4] = [1e-20, 0.0, 1.0, 0.0];

/// Levels are averaged by 1 / distance⁴, each carried on past its segment's ends. That gives a bed
/// with no notches at junctions. A shallow creek counts for less than the river that it joins.
/// `offset` is from the segment's start.
#[inline(always)]
pub(super) fn add_segment<L: Lanes>(
    l: L,
    sums: Sums<L>,
    offset: [L::F; 2],
    segment: &[L::F; SEGMENT],
    per_bank: L::F,
) -> Sums<L> {
    let [_, _, run_x, run_z, inverse, level, fall, half_width, growth, depth] = *segment;
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let along = (offset[0] * run_x + offset[1] * run_z) * inverse;
    let within = l.min(l.max(along, zero), one);
    let (x, z) = (offset[0] - within * run_x, offset[1] - within * run_z);
    let square = x * x + z * z;
    let half_width = half_width + within * growth;
    let edge = (l.sqrt(square) - half_width) * per_bank;
    let cut = l.max(one - edge, zero);
    let nearness = cut * cut / (square + BLUNT);
    let level = level + l.min(l.max(along, -one), l.float(2.0)) * fall;
    let wet = l.max(half_width, l.float(HAIR));
    let weight = nearness * nearness;
    [
        sums[0] + weight,
        sums[1] + weight * level,
        l.min(sums[2], edge),
        l.max(sums[3], depth * (one - square / (wet * wet))),
    ]
}

/// What is stored around one cell.
pub(super) struct Stored<L: Lanes> {
    pub header: [L::F; HEADER],
    pub ground: [[L::F; 4]; 4],
    pub weight: [L::F; 4],
    pub roughness: [L::F; 4],
    pub lake: [L::F; 1],
    pub fields: [[L::F; 4]; 3],
    pub sums: Sums<L>,
}

#[inline(always)]
pub(super) fn surface<L: Lanes>(l: L, within: [L::F; 2], stored: &Stored<L>) -> Surface<L::F> {
    let [weight, levels, edge, depth] = stored.sums;
    let [_, lip, per_metre] = stored.header;
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let across = cubic_weights(l, within[0], GROUND_BLUR);
    let down = cubic_weights(l, within[1], GROUND_BLUR);
    let (mut rows, mut rises, across_slope) = ([zero; 4], [zero; 4], slope_weights(l, within[0]));
    for row in 0..4 {
        rows[row] = cubic::<L>(&across, &stored.ground[row]);
        rises[row] = cubic::<L>(&across_slope, &stored.ground[row]);
    }
    let east = cubic::<L>(&down, &rises) * per_metre;
    let south = cubic::<L>(&slope_weights(l, within[1]), &rows) * per_metre;
    // On a crest the slope turns round, and rills that followed it would tear.
    let turning = l.min((east * east + south * south) * PER_FULL_SLOPE, one);

    // The bank is level at the water's edge but for a low lip, so no fin stands between two rivers.
    let level = levels / weight;
    let out = l.max(edge, zero);
    let dry = out * out * (l.float(3.0) - out - out);
    let bed = level - depth + lip * l.min(out * PER_LIP, one);
    let [discharge, wetness, sediment] = stored.fields;
    Surface {
        ground: cubic::<L>(&down, &rows),
        east,
        south,
        weight: bilinear::<L>(within, stored.weight),
        roughness: bilinear::<L>(within, stored.roughness) * turning * dry,
        bed,
        dry,
        water: l.max(stored.lake[0], l.select(l.less(zero, depth), level, zero)),
        discharge: bilinear::<L>(within, discharge),
        wetness: bilinear::<L>(within, wetness),
        sediment: bilinear::<L>(within, sediment),
        lake: stored.lake[0],
    }
}

struct Reading<'a> {
    tiles: &'a Tiles,
    plot: &'a Plot,
    /// Fetched, and if need be made, when a position first needs it.
    bake: OnceCell<Option<Arc<Bake>>>,
    planes: &'a mut [f32],
    count: usize,
}

impl CellWork for Reading<'_> {
    /// Whether any lane lies in the bake, and what they read.
    type Gathered<L: Wide> = (bool, Stored<L>);

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Self::Gathered<L> {
        let (zero, none) = (l.float(0.0), [l.float(0.0); 4]);
        let sums = splat(l, &NO_SUMS);
        (
            false,
            Stored {
                header: [zero; HEADER],
                ground: [none; 4],
                weight: none,
                roughness: none,
                lake: [zero],
                fields: [none; 3],
                sums,
            },
        )
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        (any, stored): &mut Self::Gathered<L>,
        cell: [i32; 2],
        within: [L::F; 2],
        mask: L::M,
    ) -> bool {
        if !self.plot.may_change(cell) {
            return true;
        }
        let Some(bake) = self.bake.get_or_init(|| self.tiles.get_as(self.plot.address())) else {
            return true;
        };
        let [width, height] = self.plot.lattice.size;
        let data = &bake.data[..];
        let at = |layer: Layer| {
            HEADER + layer as usize * width * height + cell[1] as usize * width + cell[0] as usize
        };
        if data.is_empty() || corners(data, at(Layer::Weight), width) == [0.0; 4] {
            return true;
        }
        (*any, stored.header) = (true, splat(l, data));
        for (row, taps) in stored.ground.iter_mut().enumerate() {
            broadcast(l, mask, &data[at(Layer::Ground) + row * width - width - 1..], taps);
        }
        broadcast(l, mask, &corners(data, at(Layer::Weight), width), &mut stored.weight);
        broadcast(l, mask, &corners(data, at(Layer::Roughness), width), &mut stored.roughness);
        broadcast(l, mask, &data[at(Layer::Lake)..], &mut stored.lake);
        if self.planes.len() > SHAPE_CHANNELS * self.count {
            for (layer, field) in FIELDS.into_iter().zip(&mut stored.fields) {
                broadcast(l, mask, &corners(data, at(layer), width), field);
            }
        }
        let lists = &data[HEADER + (Layer::Starts as usize + 1) * width * height..];
        let mut sums = splat(l, &NO_SUMS);
        let [first, end] = [0, 1].map(|next| data[at(Layer::Starts) + next] as u32 as usize);
        for &name in &lists[first..end] {
            let segment = &lists[name as u32 as usize..];
            let offset = [
                within[0] + (cell[0] as f32 - segment[0]),
                within[1] + (cell[1] as f32 - segment[1]),
            ];
            sums = add_segment(l, sums, offset, &splat(l, segment), stored.header[0]);
        }
        for (to, sum) in stored.sums.iter_mut().zip(sums) {
            *to = l.select(mask, sum, *to);
        }
        first == end
    }

    #[inline(always)]
    fn finish<L: Wide>(
        &mut self,
        l: L,
        (any, stored): &Self::Gathered<L>,
        within: [L::F; 2],
        index: usize,
    ) {
        if *any {
            let [a, b, c, d] = stored.weight;
            let mask = l.less(l.float(0.0), (a + b) + (c + d));
            blend_in(
                l,
                &surface(l, within, stored).into_channels(),
                mask,
                self.planes,
                self.count,
                index,
            );
        }
    }
}

pub(super) fn fill(islands: &Islands, isa: Isa, spots: &Spots<'_>, planes: &mut [f32]) {
    let plots = &islands.bakes.plots;
    planes.fill(0.0);
    let mut read = |plot: Plot| {
        let count = spots.count();
        let work =
            Reading { tiles: &islands.tiles, plot: &plot, bake: OnceCell::new(), planes, count };
        isa.run(Walk { lattice: &plot.lattice, spots, work });
    };
    if plots.each(spots.corners(), FEW_CELLS, &mut read) {
        return;
    }
    // The positions lie far apart, so each is asked for its own plots.
    let mut addresses = BTreeSet::new();
    for at in (0..spots.count()).map(|index| spots.position(index)) {
        let around = [at.map(|at| at - 1), at.map(|at| at + 1)];
        plots.each(around, i64::MAX, |plot| _ = addresses.insert(plot.address()));
    }
    addresses.into_iter().filter_map(|address| plots.plot(address.index())).for_each(read);
}
