//! Interpolates the surface's channels at any position, and cuts river beds and gullies into them.
//! The arithmetic is written once, for the CPU and for `glsl`.

use super::channels::WIDE_SEGMENT;
use super::floodplains::SECOND_SCARP;
use super::packed::{HEADER, LISTS, PackedPlane, SurfaceTile};
use super::surface::{BEFORE_FIELDS, CHANNELS};
use super::{Rivers, Surface};
use landform_core::drainage::segments::{SEGMENT, SIDE, WATER_DEPTH, add_gully, plane_index};
use landform_core::drainage::{BANK, Layer, round_level};
use landform_core::program::{
    CellWork, PendingLanes, SamplePoints, Strip, Walk, bilinear, blend_in, cubic, cubic_weights,
    splat,
};
use landform_core::stencil::{Page, TileFinder};
use landform_noise::engine::{Isa, Lanes, Wide};

/// Keeps a segment's weight finite on its centre line, in cells². It is so small that the water
/// level there is the segment's own. These are its bounds, and its share of the half width's square.
const CENTRE_LINE_EPSILON: [f32; 3] = [2e-6, 4e-4, 0.1];
/// Replaces a half width of 0 in divisions, in cells.
const MIN_HALF_WIDTH: f32 = 1e-6;
/// Half of the rock shows in a gully 1 / this many freeboards deep.
const IN_GULLY: f32 = 0.2;
/// Inverse width of the bank through which a river cuts a lake's rim, in bank widths.
const PER_BREACH: f32 = 4.0;
/// A river that is lower than this many metres is a part of the sea.
const TIDAL: f32 = 0.02;
/// A cut bank is narrower than others by this factor plus 1.
const CUT_BANK: f32 = 4.0;
/// The height of a bar over the water, in freeboards.
const BAR_HEIGHT: f32 = 0.7;
/// Ramp of the field `bars` over the shoaling.
const BAR_EDGE: [f32; 2] = [0.7, 1.0];
/// The width of a terrace's scarp, in cells.
const SCARP: f32 = 0.55;
/// Ramp of the shelter over the cells from water. No water lies further from the corners of its cell
/// than the ramp's end.
const SHELTERED: [f32; 2] = [3.6, 1.6];

/// The planes that are read only when a recipe needs more than the ground and the water level.
pub(super) const FIELDS: [PackedPlane; 6] = [
    PackedPlane::Speed,
    PackedPlane::Discharge,
    PackedPlane::Wetness,
    PackedPlane::Sediment,
    PackedPlane::Scree,
    PackedPlane::Cover,
];

/// Totals over the river segments near a position: their weight, their weighted water level, the
/// distance to the nearest bed's edge in bank widths, the depth of the water, and their weighted shoaling.
/// That is 1 where a bar rises from the water, and negative on a cut bank.
type Sums<L> = [<L as Lanes>::F; 5];
/// The totals before any segment is added.
pub(super) const NO_SUMS: [f32; 5] = [1e-20, 0.0, 1.0, 0.0, 0.0];

/// Adds a river segment to `sums`. `offset` is the position relative to the segment's start.
///
/// Water levels are averaged by 1 / distance⁴. None is extrapolated past its segment's ends, which
/// would dig a pit where a steep stream levels out.
#[inline(always)]
pub(super) fn add_segment<L: Lanes>(
    l: L,
    sums: Sums<L>,
    offset: [L::F; 2],
    segment: &[L::F; WIDE_SEGMENT],
) -> Sums<L> {
    let [_, _, run_x, run_z, inverse, level, fall, half_width, growth, depth, skew, gravel] =
        *segment;
    let zero = l.float(0.0);
    let one = l.float(1.0);
    let along = (offset[0] * run_x + offset[1] * run_z) * inverse;
    let within = l.min(l.max(along, zero), one);
    let [x, z] = [offset[0] - within * run_x, offset[1] - within * run_z];
    let distance_squared = x * x + z * z;
    let half_width = half_width + within * growth;
    let distance = l.sqrt(distance_squared);
    let edge = (distance - half_width) * (1.0 / BANK);
    let cut = l.max(one - edge, zero);
    let [least, most, share] = CENTRE_LINE_EPSILON;
    let epsilon = l.min(half_width * half_width * share + least, l.float(most));
    let nearness = cut * cut / (distance_squared + epsilon);
    let weight = nearness * nearness;
    let level = level + within * fall;
    let safe_half_width = l.max(half_width, l.float(MIN_HALF_WIDTH));
    let right = (z * run_x - x * run_z) * l.sqrt(inverse);
    let shoaling = (skew * right + gravel * distance) / l.max(safe_half_width, distance);
    let shoal = saturated(l, shoaling);
    let depth = depth * (one - shoal * shoal);
    [
        sums[0] + weight,
        sums[1] + weight * level,
        l.min(sums[2], edge),
        l.max(sums[3], depth * (one - distance_squared / (safe_half_width * safe_half_width))),
        sums[4] + weight * shoaling,
    ]
}

/// The stored values around one cell that interpolation needs.
pub(super) struct CellSamples<L: Lanes> {
    pub hillside: [[L::F; 4]; 4],
    pub fill: [[L::F; 4]; 4],
    pub weight: [L::F; 4],
    pub roughness: [L::F; 4],
    pub rock: [L::F; 4],
    pub floor: [L::F; 4],
    pub terrace: [L::F; 4],
    pub distance: [L::F; 4],
    pub lake: L::F,
}

#[inline(always)]
fn saturated<L: Lanes>(l: L, x: L::F) -> L::F {
    l.min(l.max(x, l.float(0.0)), l.float(1.0))
}

/// How far up a terrace's scarp a position is that lies these `cells` behind its foot.
#[inline(always)]
fn scarp<L: Lanes>(l: L, cells: L::F) -> L::F {
    let share = saturated(l, cells * (1.0 / SCARP));
    share * (l.float(2.0) - share)
}

/// The surface before beds are cut. Its fields are 0 unless `fields` holds the corners of [`FIELDS`].
#[inline(always)]
pub(super) fn land<L: Lanes>(
    l: L,
    within: [L::F; 2],
    samples: &CellSamples<L>,
    [_, _, terrace_height, fineness]: [L::F; HEADER],
    fields: Option<[[L::F; 4]; FIELDS.len()]>,
) -> Surface<L::F> {
    let zero = l.float(0.0);
    // A B-spline never undershoots, so it digs no depression.
    let across = cubic_weights(l, within[0], 1.0);
    let down = cubic_weights(l, within[1], 1.0);
    let mut hillsides = [zero; 4];
    let mut fills = [zero; 4];
    for row in 0..4 {
        hillsides[row] = cubic::<L>(&across, &samples.hillside[row]);
        fills[row] = cubic::<L>(&across, &samples.fill[row]);
    }
    let distance = bilinear::<L>(within, samples.distance);
    let terrace = bilinear::<L>(within, samples.terrace);
    let scarps = scarp(l, terrace) + scarp(l, terrace - SECOND_SCARP);
    let shape = Surface {
        merged: saturated(l, zero - distance),
        hillside: cubic::<L>(&down, &hillsides),
        fill: cubic::<L>(&down, &fills) + scarps * terrace_height,
        weight: bilinear::<L>(within, samples.weight),
        roughness: bilinear::<L>(within, samples.roughness),
        rock: bilinear::<L>(within, samples.rock),
        floor: bilinear::<L>(within, samples.floor),
        lake: samples.lake,
        ..Surface::from_channels([zero; CHANNELS])
    };
    let Some([speed, discharge, wetness, sediment, scree, cover]) = fields else { return shape };
    let [far, near] = SHELTERED;
    let shelter = saturated(l, (distance - far) * (1.0 / (near - far)));
    Surface {
        current: bilinear::<L>(within, speed),
        shelter: shelter * shelter * (l.float(3.0) - (shelter + shelter)),
        discharge: bilinear::<L>(within, discharge),
        wetness: bilinear::<L>(within, wetness),
        sediment: bilinear::<L>(within, sediment),
        scree: bilinear::<L>(within, scree),
        cover: bilinear::<L>(within, cover),
        fineness,
        ..shape
    }
}

/// Adds the river beds of `sums` to `land`, and lowers it by `cut`, which is negative on a ridge.
#[inline(always)]
pub(super) fn with_beds<L: Lanes>(
    l: L,
    land: Surface<L::F>,
    [weight, levels, edge, depth, shoalings]: Sums<L>,
    cut: L::F,
    [freeboard, per_freeboard, ..]: [L::F; HEADER],
) -> Surface<L::F> {
    let zero = l.float(0.0);
    let level = l.max(levels / weight, zero);
    let shoaling = shoalings / weight;
    let steepness = saturated(l, zero - shoaling) * CUT_BANK + 1.0;
    let up_bank = saturated(l, edge * steepness);
    let dry = up_bank * (l.float(2.0) - up_bank);
    let bar = saturated(l, shoaling - 1.0);
    let bed = level - depth + bar * freeboard * BAR_HEIGHT;
    let breach = l.max(land.floor - bed, zero) * saturated(l, l.float(1.0) - up_bank * PER_BREACH);
    let is_wet = l.less(zero, depth);
    let inland = l.select(l.less(l.float(TIDAL), level), round_level(l, level), zero);
    Surface {
        hillside: land.hillside - cut,
        fill: land.fill - cut,
        rock: land.rock * dry / (l.max(cut, zero) * per_freeboard * IN_GULLY + 1.0),
        bed,
        // Water at the sea's level needs no levee, which off a steep coast would stand in deep water.
        merged: l.max(land.merged, l.float(1.0) - level * (1.0 / TIDAL)),
        dry,
        floor: land.floor - breach,
        river: l.select(is_wet, inland, zero),
        bars: saturated(l, (shoaling - BAR_EDGE[0]) * (1.0 / (BAR_EDGE[1] - BAR_EDGE[0])))
            * saturated(l, l.float(1.0) - up_bank * PER_BREACH),
        ..land
    }
}

/// What each lane has read.
struct Gathered<L: Lanes> {
    /// 1 in the lanes whose position lies on a tile.
    found: [L::F; 1],
    header: [f32; HEADER],
    land: [L::F; CHANNELS],
    sums: Sums<L>,
    cut: [L::F; 1],
}

/// Reads surface tiles into `planes`, which holds `count` values for each channel.
struct SurfaceReader<'a> {
    finder: TileFinder<'a, SurfaceTile>,
    planes: &'a mut [f32],
    count: usize,
}

impl CellWork for SurfaceReader<'_> {
    type Gathered<L: Wide> = Gathered<L>;

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Gathered<L> {
        let zero = l.float(0.0);
        let sums = splat(l, &NO_SUMS);
        Gathered { found: [zero], header: [0.0; HEADER], land: [zero; CHANNELS], sums, cut: [zero] }
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        gathered: &mut Gathered<L>,
        next: PendingLanes<L>,
        within: [L::F; 2],
    ) -> Strip<L> {
        let (found, room) = self.finder.find(Layer::Surface, next.cell);
        let strip = next.strip(room);
        let Some((tile, place)) = found else { return strip };
        let Some((packed, lists)) = tile.data.split_first_chunk::<LISTS>() else { return strip };
        let at = |plane: PackedPlane| plane.start() + plane_index(place);
        let samples = CellSamples {
            hillside: strip.taps(packed, at(PackedPlane::Hillside), SIDE),
            floor: strip.corners(packed, at(PackedPlane::Floor), SIDE),
            terrace: strip.corners(packed, at(PackedPlane::Terrace), SIDE),
            fill: strip.taps(packed, at(PackedPlane::Fill), SIDE),
            distance: strip.corners(packed, at(PackedPlane::Distance), SIDE),
            weight: strip.corners(packed, at(PackedPlane::Weight), SIDE),
            roughness: strip.corners(packed, at(PackedPlane::Roughness), SIDE),
            rock: strip.corners(packed, at(PackedPlane::Rock), SIDE),
            lake: strip.row::<1>(packed, at(PackedPlane::Lake))[0],
        };
        let mut fields = None;
        if self.planes.len() > BEFORE_FIELDS * self.count {
            let fields = fields.insert([[l.float(0.0); 4]; FIELDS.len()]);
            for (plane, field) in FIELDS.into_iter().zip(fields) {
                *field = strip.corners(packed, at(plane), SIDE);
            }
        }
        gathered.header.copy_from_slice(&packed[..HEADER]);
        strip.put([l.float(1.0)], &mut gathered.found);
        strip.put(
            land(l, within, &samples, splat(l, &gathered.header), fields).into_channels(),
            &mut gathered.land,
        );

        let first = packed[at(PackedPlane::ListStarts)] as u32 as usize;
        let end = packed[at(PackedPlane::ListEnds) + strip.width - 1] as u32 as usize;
        let columns = strip.columns(place[0] as f32);
        let mut sums = splat(l, &NO_SUMS);
        let mut cut = l.float(0.0);
        let mut raise = l.float(0.0);
        for &entry in &lists[first..end] {
            let segment = &lists[entry as u32 as usize..][..WIDE_SEGMENT];
            let offset =
                [within[0] + (columns - segment[0]), within[1] + (place[1] as f32 - segment[1])];
            if segment[WATER_DEPTH] > 0.0 {
                sums = add_segment(l, sums, offset, &splat(l, segment));
            } else if segment[WATER_DEPTH] < 0.0 {
                raise = add_gully(l, raise, offset, &splat(l, &segment[..SEGMENT]));
            } else {
                cut = add_gully(l, cut, offset, &splat(l, &segment[..SEGMENT]));
            }
        }
        strip.put(sums, &mut gathered.sums);
        strip.put([cut - raise], &mut gathered.cut);
        strip
    }

    #[inline(always)]
    fn finish<L: Wide>(&mut self, l: L, gathered: &Gathered<L>, _: [L::F; 2], index: usize) {
        let Gathered { found: [found], header, land, sums, cut: [cut] } = *gathered;
        let mask = l.less(l.float(0.0), found);
        if !l.none(mask) {
            let surface = with_beds(l, Surface::from_channels(land), sums, cut, splat(l, &header));
            blend_in(l, &surface.into_channels(), mask, self.planes, self.count, index);
        }
    }
}

/// Reads the channels at `points` into `planes`, one channel after another.
pub(super) fn fill(rivers: &Rivers, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
    planes.fill(0.0);
    let Rivers { tiles, pyramid, .. } = rivers;
    Page::each(tiles, &pyramid.layout, (Layer::Surface, pyramid.level), points, |page| {
        let work =
            SurfaceReader { finder: TileFinder::new(tiles, page), planes, count: points.count() };
        isa.run(Walk::new(&page, points, work));
    });
}
