//! The pyramid's values at any position. The arithmetic is written once, for the CPU and for `glsl`.

use super::Rivers;
use super::layout::Layer;
use super::packed::{HEADER, LISTS, Packed, SEGMENT, SIDE, Sheet, spot};
use super::streams::BANK;
use crate::erosion::Surface;
use crate::erosion::surface::SHAPE_CHANNELS;
use crate::program::{
    CellWork, Spots, Walk, bilinear, blend_in, broadcast, corners, cubic, cubic_weights,
    slope_weights, splat,
};
use crate::tiles::{Finder, Page};
use landform_noise::engine::{Isa, Lanes, Wide};

/// Keep a segment's weight finite on its middle line, in cells². A river's is so small that the level
/// there is its own. A dry creek's is larger, or two that cross would cut a slit.
const SHARP: f32 = 4e-4;
const BLUNT: f32 = 0.08;
/// Stands for no width, in cells.
const HAIR: f32 = 1e-6;
/// One over the square of the slope from which detail has its full depth.
const PER_FULL_SLOPE: f32 = 30.0;
/// One over the width of a bank's lip, in banks.
const PER_LIP: f32 = 8.0;
/// A river is level with a lake up to this factor, which averaging can round it by.
const ROUNDING: f32 = 1.0 + 8.0 * f32::EPSILON;

pub(super) const FIELDS: [Sheet; 3] = [Sheet::Discharge, Sheet::Wetness, Sheet::Sediment];

/// What the segments near a position add up to: their weight, their weighted level, the distance
/// to the nearest bed's edge in banks, and the depth of the water.
type Sums<L> = [<L as Lanes>::F; 4];
pub(super) const NO_SUMS: [f32; 4] = [1e-20, 0.0, 1.0, 0.0];

/// Levels are averaged by 1 / distance⁴, each carried on a little past its segment's ends.
/// `offset` is from the segment's start.
#[inline(always)]
pub(super) fn add_segment<L: Lanes>(
    l: L,
    sums: Sums<L>,
    offset: [L::F; 2],
    segment: &[L::F; SEGMENT],
) -> Sums<L> {
    let [_, _, run_x, run_z, inverse, level, fall, half_width, growth, depth] = *segment;
    let [zero, one] = [l.float(0.0), l.float(1.0)];
    let along = (offset[0] * run_x + offset[1] * run_z) * inverse;
    let within = l.min(l.max(along, zero), one);
    let [x, z] = [offset[0] - within * run_x, offset[1] - within * run_z];
    let square = x * x + z * z;
    let half_width = half_width + within * growth;
    let edge = (l.sqrt(square) - half_width) * (1.0 / BANK);
    let cut = l.max(one - edge, zero);
    let nearness =
        cut * cut / (square + l.select(l.less(zero, depth), l.float(SHARP), l.float(BLUNT)));
    let weight = nearness * nearness;
    let level = level + l.min(l.max(along, l.float(-0.5)), l.float(1.5)) * fall;
    let wet = l.max(half_width, l.float(HAIR));
    [
        sums[0] + weight,
        sums[1] + weight * level,
        l.min(sums[2], edge),
        l.max(sums[3], depth * (one - square / (wet * wet))),
    ]
}

/// What is stored around one cell.
pub(super) struct Around<L: Lanes> {
    pub header: [L::F; HEADER],
    pub ground: [[L::F; 4]; 4],
    pub weight: [L::F; 4],
    pub roughness: [L::F; 4],
    pub lake: [L::F; 1],
    pub fields: [[L::F; 4]; 3],
    pub sums: Sums<L>,
}

#[inline(always)]
pub(super) fn surface<L: Lanes>(l: L, within: [L::F; 2], around: &Around<L>) -> Surface<L::F> {
    let [weight, levels, edge, depth] = around.sums;
    let [lip, per_metre] = around.header;
    let [zero, one] = [l.float(0.0), l.float(1.0)];
    // A B-spline never undershoots, so it digs no pit and opens no lake's rim.
    let across = cubic_weights(l, within[0], 1.0);
    let down = cubic_weights(l, within[1], 1.0);
    let across_slope = slope_weights(l, within[0]);
    let [mut rows, mut rises] = [[zero; 4]; 2];
    for row in 0..4 {
        rows[row] = cubic::<L>(&across, &around.ground[row]);
        rises[row] = cubic::<L>(&across_slope, &around.ground[row]);
    }
    let ground = cubic::<L>(&down, &rows);
    let east = cubic::<L>(&down, &rises) * per_metre;
    let south = cubic::<L>(&slope_weights(l, within[1]), &rows) * per_metre;
    // On a crest the slope turns round, and rills that followed it would tear.
    let turning = l.min((east * east + south * south) * PER_FULL_SLOPE, one);

    let [lake] = around.lake;
    let drowned = l.min(l.max((lake - ground) / lip + 1.0, zero), one);
    // No bed crosses a shore below its lake, which would end there in a wall.
    let level = l.max(levels / weight, zero);
    let level = level + drowned * l.max(lake - level, zero);
    let out = l.max(edge, zero);
    let dry = out * out * (l.float(3.0) - out - out);
    let bank = level - depth + lip * l.min(out * PER_LIP, one);
    // On land a bank is built up if need be, to hold its river. Under a lake or the sea it is not.
    let bed = bank - drowned * l.max(bank - ground, zero);
    // Beyond a lake's shore, a bed holds only its own river, which may have begun to fall.
    let lake = l.select(l.less(ground, lake), lake, zero);
    let river = l.select(l.less(zero, depth), level, zero);
    let [discharge, wetness, sediment] = around.fields;
    Surface {
        ground,
        east,
        south,
        weight: bilinear::<L>(within, around.weight),
        roughness: bilinear::<L>(within, around.roughness) * turning * dry,
        bed,
        dry,
        water: l.select(l.less(lake * ROUNDING, river), river, lake),
        discharge: bilinear::<L>(within, discharge),
        wetness: bilinear::<L>(within, wetness),
        sediment: bilinear::<L>(within, sediment),
        lake,
    }
}

struct Reading<'a> {
    finder: Finder<'a, Packed>,
    planes: &'a mut [f32],
    count: usize,
}

impl CellWork for Reading<'_> {
    /// Whether any lane lies on a tile, 1 in those that do, and what they read.
    type Gathered<L: Wide> = (bool, [L::F; 1], Around<L>);

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Self::Gathered<L> {
        let zero = l.float(0.0);
        let none = [zero; 4];
        let around = Around {
            header: [zero; HEADER],
            ground: [none; 4],
            weight: none,
            roughness: none,
            lake: [zero],
            fields: [none; 3],
            sums: splat(l, &NO_SUMS),
        };
        (false, [zero], around)
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        (any, found, around): &mut Self::Gathered<L>,
        cell: [i32; 2],
        within: [L::F; 2],
        mask: L::M,
    ) -> bool {
        let has_fields = self.planes.len() > SHAPE_CHANNELS * self.count;
        let found_tile =
            self.finder.find(Layer::Surface, cell).filter(|(tile, _)| !tile.data.is_empty());
        let Some((Packed { data, .. }, place)) = found_tile else { return true };
        let at = |sheet: Sheet| sheet.start() + spot(place);
        *any = true;
        around.header = splat(l, data);
        broadcast(l, mask, &[1.0], found);
        for (row, taps) in around.ground.iter_mut().enumerate() {
            broadcast(l, mask, &data[at(Sheet::Ground) + row * SIDE - SIDE - 1..], taps);
        }
        broadcast(l, mask, &corners(data, at(Sheet::Weight), SIDE), &mut around.weight);
        broadcast(l, mask, &corners(data, at(Sheet::Roughness), SIDE), &mut around.roughness);
        broadcast(l, mask, &data[at(Sheet::Lake)..], &mut around.lake);
        if has_fields {
            for (sheet, field) in FIELDS.into_iter().zip(&mut around.fields) {
                broadcast(l, mask, &corners(data, at(sheet), SIDE), field);
            }
        }
        let lists = &data[LISTS..];
        let [first, end] = [0, 1].map(|next| data[at(Sheet::Starts) + next] as u32 as usize);
        let mut sums = splat(l, &NO_SUMS);
        for &name in &lists[first..end] {
            let segment = &lists[name as u32 as usize..];
            let offset = [
                within[0] + (place[0] as f32 - segment[0]),
                within[1] + (place[1] as f32 - segment[1]),
            ];
            sums = add_segment(l, sums, offset, &splat(l, segment));
        }
        for (to, sum) in around.sums.iter_mut().zip(sums) {
            *to = l.select(mask, sum, *to);
        }
        first == end
    }

    #[inline(always)]
    fn finish<L: Wide>(
        &mut self,
        l: L,
        (any, [found], around): &Self::Gathered<L>,
        within: [L::F; 2],
        index: usize,
    ) {
        if *any {
            let channels = surface(l, within, around).into_channels();
            blend_in(l, &channels, l.less(l.float(0.0), *found), self.planes, self.count, index);
        }
    }
}

pub(super) fn fill(rivers: &Rivers, isa: Isa, spots: &Spots<'_>, planes: &mut [f32]) {
    planes.fill(0.0);
    let Rivers { tiles, pyramid, .. } = rivers;
    Page::each(tiles, &pyramid.layout, (Layer::Surface, pyramid.level), spots, |page| {
        let work = Reading { finder: Finder::new(tiles, page), planes, count: spots.count() };
        isa.run(Walk { lattice: &page, spots, work });
    });
}
