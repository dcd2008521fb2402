//! Interpolates a bake's channels at any position, and cuts river beds into them. The arithmetic is
//! written once, for the CPU and for `glsl`.

use super::network::GROUND_BLUR;
use super::packed::{Bake, HEADER, PackedPlane, SEGMENT};
use super::{Islands, Plot};
use crate::islands::Surface;
use crate::islands::surface::{BEFORE_FIELDS, CHANNELS};
use landform_core::program::{
    CellWork, PendingLanes, STRIP, SamplePoints, Strip, Walk, bilinear, blend_in, cubic,
    cubic_weights, slope_weights, splat,
};
use landform_core::tiles::Tiles;
use landform_noise::engine::{Isa, Lanes, Wide};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Keeps a segment's weight finite on its centre line, in cells².
const CENTRE_LINE_EPSILON: f32 = 0.08;
/// Replaces a half-width of 0 in divisions, in cells.
const MIN_HALF_WIDTH: f32 = 1e-6;
/// One over the square of the slope from which detail has its full depth.
const PER_FULL_SLOPE: f32 = 30.0;
/// Inverse width of a bank's lip, in bank widths.
const PER_LIP: f32 = 8.0;
/// A creek has a negative half-width, and counts as this many times that much further away.
const DRY_SETBACK: f32 = 20.0;
/// If a block of positions spans up to this many cells of the islands' grid, it is quickest to try
/// each plot on the whole block.
const FEW_CELLS: i64 = 100;

/// The planes that are read only when a recipe needs more than the height.
pub(super) const FIELDS: [PackedPlane; 3] =
    [PackedPlane::Discharge, PackedPlane::Wetness, PackedPlane::Sediment];

/// Totals over the segments near a position: their weight, their weighted water level, the distance
/// to the nearest bed's edge in bank widths, the depth of the water, and the distance to the nearest
/// edge of a bed that has water.
type Sums<L> = [<L as Lanes>::F; 5];
/// The totals before any segment is added.
pub(super) const NO_SUMS: [f32; 5] = [1e-20, 0.0, 1.0, 0.0, 1.0];

/// Adds a segment to `sums`. `offset` is the position relative to the segment's start.
///
/// Water levels are averaged by 1 / distance⁴, each extrapolated past its segment's ends. That
/// gives a bed with no notches at confluences. A shallow creek counts for less than the river that
/// it joins.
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
    let x = offset[0] - within * run_x;
    let z = offset[1] - within * run_z;
    let distance_squared = x * x + z * z;
    let half_width = half_width + within * growth;
    let edge = (l.sqrt(distance_squared) - half_width) * per_bank;
    let cut = l.max(one - edge, zero);
    let nearness = cut * cut / (distance_squared + CENTRE_LINE_EPSILON);
    let level = level + l.min(l.max(along, -one), l.float(2.0)) * fall;
    let safe_half_width = l.max(half_width, l.float(MIN_HALF_WIDTH));
    let weight = nearness * nearness;
    [
        sums[0] + weight,
        sums[1] + weight * level,
        l.min(sums[2], edge),
        l.max(sums[3], depth * (one - distance_squared / (safe_half_width * safe_half_width))),
        l.min(sums[4], edge + l.max(-half_width, zero) * per_bank * DRY_SETBACK),
    ]
}

/// The stored values around one cell that interpolation needs.
pub(super) struct CellSamples<L: Lanes> {
    pub per_metre: L::F,
    pub ground: [[L::F; 4]; 4],
    pub weight: [L::F; 4],
    pub roughness: [L::F; 4],
    pub lake: L::F,
    pub fields: [[L::F; 4]; 3],
}

/// The surface before beds are cut.
#[inline(always)]
pub(super) fn land<L: Lanes>(l: L, within: [L::F; 2], samples: &CellSamples<L>) -> Surface<L::F> {
    let zero = l.float(0.0);
    let across = cubic_weights(l, within[0], GROUND_BLUR);
    let down = cubic_weights(l, within[1], GROUND_BLUR);
    let mut rows = [zero; 4];
    let mut gradients = [zero; 4];
    let across_slope = slope_weights(l, within[0]);
    for row in 0..4 {
        rows[row] = cubic::<L>(&across, &samples.ground[row]);
        gradients[row] = cubic::<L>(&across_slope, &samples.ground[row]);
    }
    let [discharge, wetness, sediment] = samples.fields;
    Surface {
        ground: cubic::<L>(&down, &rows),
        east: cubic::<L>(&down, &gradients) * samples.per_metre,
        south: cubic::<L>(&slope_weights(l, within[1]), &rows) * samples.per_metre,
        weight: bilinear::<L>(within, samples.weight),
        roughness: bilinear::<L>(within, samples.roughness),
        discharge: bilinear::<L>(within, discharge),
        wetness: bilinear::<L>(within, wetness),
        sediment: bilinear::<L>(within, sediment),
        lake: samples.lake,
        ..Surface::from_channels([zero; CHANNELS])
    }
}

/// Cuts the beds of `sums` into `land`, and adds the water.
#[inline(always)]
pub(super) fn with_beds<L: Lanes>(
    l: L,
    land: Surface<L::F>,
    sums: Sums<L>,
    lip: L::F,
) -> Surface<L::F> {
    let [weight, levels, edge, depth, wet_edge] = sums;
    let zero = l.float(0.0);
    let one = l.float(1.0);
    // On a crest the gradient reverses, and rills that followed it would tear.
    let turning = l.min((land.east * land.east + land.south * land.south) * PER_FULL_SLOPE, one);

    // The bank is level at the water's edge but for a low lip, so no thin ridge stands between two
    // rivers.
    let level = levels / weight;
    let up_bank = l.max(edge, zero);
    let dry = up_bank * up_bank * (l.float(3.0) - up_bank - up_bank);
    Surface {
        roughness: land.roughness * turning * dry,
        bed: level - depth + lip * l.min(up_bank * PER_LIP, one),
        dry,
        riverside: one - l.max(wet_edge, zero),
        water: l.max(land.lake, l.select(l.less(zero, depth), level, zero)),
        ..land
    }
}

/// What each lane has read.
struct Gathered<L: Lanes> {
    /// The sum of the weights at its cell's corners.
    weights: [L::F; 1],
    land: [L::F; CHANNELS],
    sums: Sums<L>,
    lip: f32,
}

/// Reads one plot's bake into `planes`, which holds `count` values for each channel.
struct BakeReader<'a> {
    tiles: &'a Tiles,
    plot: &'a Plot,
    /// The bake, which is fetched or made when a position first needs it.
    bake: OnceCell<Option<Arc<Bake>>>,
    planes: &'a mut [f32],
    count: usize,
}

impl CellWork for BakeReader<'_> {
    type Gathered<L: Wide> = Gathered<L>;

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Gathered<L> {
        let zero = l.float(0.0);
        Gathered { weights: [zero], land: [zero; CHANNELS], sums: splat(l, &NO_SUMS), lip: 0.0 }
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        gathered: &mut Gathered<L>,
        next: PendingLanes<L>,
        within: [L::F; 2],
    ) -> Strip<L> {
        let [column, row] = next.cell;
        let is_inside = self.plot.may_change(next.cell);
        let is_alike =
            |east: &usize| self.plot.may_change([column + *east as i32, row]) == is_inside;
        let strip = next.strip(1 + (1..STRIP.min(L::LEN)).take_while(is_alike).count());
        if !is_inside {
            return strip;
        }
        let Some(bake) = self.bake.get_or_init(|| self.tiles.get_as(self.plot.address())) else {
            return strip;
        };
        let [width, height] = self.plot.lattice.size;
        let data = &bake.data[..];
        let at = |plane: PackedPlane| {
            HEADER + plane as usize * width * height + row as usize * width + column as usize
        };
        let &[per_bank, lip, per_metre, ..] = data else { return strip };
        let weight = strip.corners(data, at(PackedPlane::Weight), width);
        let weights = (weight[0] + weight[1]) + (weight[2] + weight[3]);
        if l.none(l.less(l.float(0.0), weights)) {
            return strip;
        }
        let mut fields = [[l.float(0.0); 4]; 3];
        if self.planes.len() > BEFORE_FIELDS * self.count {
            for (plane, field) in FIELDS.into_iter().zip(&mut fields) {
                *field = strip.corners(data, at(plane), width);
            }
        }
        let samples = CellSamples {
            per_metre: l.float(per_metre),
            ground: strip.taps(data, at(PackedPlane::Ground), width),
            weight,
            roughness: strip.corners(data, at(PackedPlane::Roughness), width),
            lake: strip.row::<1>(data, at(PackedPlane::Lake))[0],
            fields,
        };
        gathered.lip = lip;
        strip.put([weights], &mut gathered.weights);
        strip.put(land(l, within, &samples).into_channels(), &mut gathered.land);

        let lists = &data[HEADER + (PackedPlane::Starts as usize + 1) * width * height..];
        let starts = &data[at(PackedPlane::Starts)..][..=strip.width];
        if starts[0] == starts[strip.width] {
            return strip;
        }
        for (east, ends) in starts.windows(2).enumerate() {
            let mut sums = splat(l, &NO_SUMS);
            for &entry in &lists[ends[0] as u32 as usize..ends[1] as u32 as usize] {
                let segment = &lists[entry as u32 as usize..];
                let offset = [
                    within[0] + ((column + east as i32) as f32 - segment[0]),
                    within[1] + (row as f32 - segment[1]),
                ];
                sums = add_segment(l, sums, offset, &splat(l, segment), l.float(per_bank));
            }
            strip.cell(east).put(sums, &mut gathered.sums);
        }
        strip
    }

    #[inline(always)]
    fn finish<L: Wide>(&mut self, l: L, gathered: &Gathered<L>, _: [L::F; 2], index: usize) {
        let mask = l.less(l.float(0.0), gathered.weights[0]);
        if !l.none(mask) {
            let land = Surface::from_channels(gathered.land);
            let channels = with_beds(l, land, gathered.sums, l.float(gathered.lip)).into_channels();
            blend_in(l, &channels, mask, self.planes, self.count, index);
        }
    }
}

/// Reads the channels at `points` into `planes`, one channel after another.
pub(super) fn fill(islands: &Islands, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
    let plots = &islands.bakes.plots;
    planes.fill(0.0);
    let mut read = |plot: Plot| {
        let count = points.count();
        let work =
            BakeReader { tiles: &islands.tiles, plot: &plot, bake: OnceCell::new(), planes, count };
        isa.run(Walk::new(&plot.lattice, points, work));
    };
    if let Some(plot) = plots.only.filter(|_| points.count() == 1) {
        return read(plot);
    }
    if plots.each(points.corners(), FEW_CELLS, &mut read) {
        return;
    }
    // The positions lie far apart, so each is asked for its own plots.
    let mut addresses = BTreeSet::new();
    for at in (0..points.count()).map(|index| points.position(index)) {
        let around = [at.map(|at| at - 1), at.map(|at| at + 1)];
        plots.each(around, i64::MAX, |plot| _ = addresses.insert(plot.address()));
    }
    addresses.into_iter().filter_map(|address| plots.plot(address.index())).for_each(read);
}
