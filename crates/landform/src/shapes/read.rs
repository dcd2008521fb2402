//! Evaluating a [`FigureBvh`] on the CPU. A block is split into small patches that each overlap few
//! segments.

use super::bvh::{Area, FigureBvh, SEGMENT_ENTRIES};
use super::measure::{
    CHANNELS, FigureChannels, HEADER_LEN, Header, NO_FIGURES, NO_SUMS, SEGMENT_LEN, Segment, Sums,
    add_figure, add_segment, bays,
};
use super::{Point, glsl};
use landform_core::base::{Fingerprint, metres, ticks};
use landform_core::program::{Reader, SamplePoints, ShaderSamples, splat};
use landform_core::tiles::Samples;
use landform_noise::engine::{Isa, MAX_LANES, Task, Wide};
use std::array::from_fn;
use std::cell::Cell;
use std::sync::Arc;

const PATCH_ROWS: usize = 4;

/// Reads figures that are known from the recipe alone. The channels are those of
/// [`FigureChannels`].
#[derive(Debug)]
pub(crate) struct Shapes(pub Arc<FigureBvh>);

impl Reader for Shapes {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        fill(Some(&self.0), isa, points, planes);
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        Fingerprint::of_floats(self.0.values())
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own, self.reads_data())
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        let own = data.iter().find(|listed| std::ptr::addr_eq(listed.samples, &*self.0));
        match (self.reads_data(), own) {
            (false, _) => glsl::write_whole(&self.0, anchor, table),
            (true, Some(listed)) => glsl::write_directory(&self.0, listed.start, anchor, table),
            (true, None) => {}
        }
    }

    fn reads_data(&self) -> bool {
        self.0.values().len() > glsl::MAX_IN_TABLE
    }

    fn samples(&self) -> Option<Arc<dyn Samples>> {
        self.reads_data().then(|| self.0.clone() as _)
    }
}

thread_local! {
    /// Per-thread buffers: the figures that reach a patch, and the segments of one of them.
    static LISTS: Cell<[Vec<usize>; 2]> = Cell::default();
}

impl FigureBvh {
    /// Fills one plane for each channel of [`FigureChannels`].
    pub fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        fill(Some(self), isa, points, planes);
    }

    /// Whether the bounding box of any figure overlaps an area.
    pub(super) fn reaches(&self, area: Area) -> bool {
        let mut is_near = false;
        self.search([0, self.top], area, |_, _| is_near = true);
        is_near
    }

    /// The channels at one position.
    pub(super) fn at(&self, at: Point) -> FigureChannels<f32> {
        let [x, z] = at.map(ticks);
        let points = SamplePoints { xs: &[x], zs: &[z], loose: true, displacement: None };
        let mut channels = NO_FIGURES;
        self.fill(Isa::Scalar, &points, &mut channels);
        channels.into()
    }

    /// The distance from the nearest measured figure at each position. Neighbours in the list should
    /// lie close together.
    pub(super) fn distances(&self, isa: Isa, places: &[Point]) -> Vec<f32> {
        let batch = |places: &[Point]| {
            let [xs, zs]: [[i64; MAX_LANES]; 2] =
                [0, 1].map(|axis| from_fn(|lane| ticks(places[lane.min(places.len() - 1)][axis])));
            let points = SamplePoints { xs: &xs, zs: &zs, loose: true, displacement: None };
            let mut planes = [[0.0; MAX_LANES]; CHANNELS];
            self.fill(isa, &points, planes.as_flattened_mut());
            FigureChannels::from(planes).distance
        };
        places.chunks(MAX_LANES).flat_map(batch).take(places.len()).collect()
    }
}

/// As [`FigureBvh::fill`]. With no index, the planes say that no figure is in reach.
pub(super) fn fill(
    bvh: Option<&FigureBvh>,
    isa: Isa,
    points: &SamplePoints<'_>,
    planes: &mut [f32],
) {
    planes
        .chunks_mut(points.count())
        .zip(NO_FIGURES)
        .for_each(|(plane, nothing)| plane.fill(nothing));
    let Some(bvh) = bvh else { return };
    if bvh.reaches(points.corners().map(|corner| corner.map(metres))) {
        let mut lists = LISTS.take();
        isa.run(FillTask { bvh, points, planes, lists: &mut lists });
        LISTS.set(lists);
    }
}

/// The SIMD task that evaluates figures over one block of positions.
struct FillTask<'a> {
    bvh: &'a FigureBvh,
    points: &'a SamplePoints<'a>,
    planes: &'a mut [f32],
    lists: &'a mut [Vec<usize>; 2],
}

/// Some rows of up to [`MAX_LANES`] positions.
struct Patch<'a> {
    /// The patch's positions, before any displacement.
    points: SamplePoints<'a>,
    /// The index in the block of the patch's first position.
    first: usize,
    rows: usize,
    area: Area,
}

impl Task for FillTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(mut self, l: L) {
        let SamplePoints { xs, zs, loose, .. } = *self.points;
        for top in (0..if loose { 1 } else { zs.len() }).step_by(PATCH_ROWS) {
            for left in (0..xs.len()).step_by(MAX_LANES) {
                let patch = self.patch(left, top);
                let figures = &mut self.lists[0];
                figures.clear();
                self.bvh.search([0, self.bvh.top], patch.area, |start, _| figures.push(start));
                // In the recipe's order, which no figure elsewhere can change.
                figures.sort_unstable();
                for index in 0..figures.len() {
                    self.figure(l, &patch, self.lists[0][index]);
                }
            }
        }
    }
}

impl<'a> FillTask<'a> {
    fn patch(&self, left: usize, top: usize) -> Patch<'a> {
        let SamplePoints { xs, zs, loose, displacement } = *self.points;
        let columns = left..xs.len().min(left + MAX_LANES);
        let rows = if loose { 1 } else { PATCH_ROWS.min(zs.len() - top) };
        let own_zs = if loose { &zs[columns.clone()] } else { &zs[top..top + rows] };
        let points = SamplePoints { xs: &xs[columns], zs: own_zs, loose, displacement: None };
        let first = top * xs.len() + left;
        let mut area = points.corners().map(|corner| corner.map(metres));
        for (axis, by) in displacement.iter().flatten().enumerate() {
            let moves = (0..rows).flat_map(|row| &by[first + row * xs.len()..][..points.xs.len()]);
            let [back, on] = moves.fold([f32::MAX, f32::MIN], |[back, on], &by| {
                [libm::fminf(back, by), libm::fmaxf(on, by)]
            });
            // The sum with a position is rounded.
            let slack = 1e-6 * f64::from(back.abs() + on.abs());
            area[0][axis] += f64::from(back) - slack;
            area[1][axis] += f64::from(on) + slack;
        }
        Patch { points, first, rows, area }
    }

    /// Computes the offsets in metres from `origin` of one row of a patch.
    #[inline(always)]
    fn offsets(
        &self,
        patch: &Patch<'_>,
        origin: Point,
        row: usize,
        offsets: &mut [[f32; MAX_LANES]; 2],
    ) {
        let SamplePoints { xs, zs, loose, .. } = patch.points;
        let offset = |at: i64, axis: usize| metres(at - ticks(origin[axis])) as f32;
        let is_moved = self.points.displacement.is_some();
        if row == 0 || is_moved {
            offsets[0].iter_mut().zip(xs).for_each(|(own, &x)| *own = offset(x, 0));
        }
        if loose {
            offsets[1].iter_mut().zip(zs).for_each(|(own, &z)| *own = offset(z, 1));
        } else {
            offsets[1].fill(offset(zs[row], 1));
        }
        for (offsets, by) in offsets.iter_mut().zip(self.points.displacement.iter().flatten()) {
            let by = &by[patch.first + row * self.points.xs.len()..];
            offsets.iter_mut().zip(by).for_each(|(own, by)| *own += by);
        }
    }

    /// Adds the figure that starts at entry `start` to the planes, over one patch.
    #[inline(always)]
    fn figure<L: Wide>(&mut self, l: L, patch: &Patch<'_>, start: usize) {
        let bvh = self.bvh;
        let (origin, nodes, header) = bvh.figure(start);
        let segments = &mut self.lists[1];
        segments.clear();
        bvh.search(nodes, patch.area.map(|corner| super::minus(corner, origin)), |first, count| {
            segments.extend((first..).step_by(SEGMENT_ENTRIES).take(count));
        });
        let flags = Header::from(splat::<_, HEADER_LEN>(landform_noise::engine::Scalar, header));
        let kind = [flags.is_closed > 0.0, flags.varies > 0.0];
        let header = Header::from(splat::<L, HEADER_LEN>(l, header));
        let count = self.points.count();
        let mut offsets = [[0.0; MAX_LANES]; 2];
        for row in 0..if segments.is_empty() { 0 } else { patch.rows } {
            self.offsets(patch, origin, row, &mut offsets);
            for lane in (0..patch.points.xs.len()).step_by(L::LEN) {
                let at = [l.load(&offsets[0][lane..]), l.load(&offsets[1][lane..])];
                let mut sums = Sums::from(splat(l, &NO_SUMS));
                for &segment in &self.lists[1] {
                    let segment =
                        Segment::from(splat::<L, SEGMENT_LEN>(l, bvh.floats(segment, SEGMENT_LEN)));
                    sums = add_segment(l, sums, at, &segment, header.inverse_reach_squared, kind);
                }
                let index = patch.first + row * self.points.xs.len() + lane;
                let mut before = splat::<L, CHANNELS>(l, &NO_FIGURES);
                for (channel, plane) in before.iter_mut().zip(self.planes.chunks(count)) {
                    *channel = l.load(&plane[index..]);
                }
                let bays = if flags.ragged > 0.0 { bays(l, at, &header) } else { l.float(0.0) };
                let found = add_figure(l, FigureChannels::from(before), &sums, &header, bays);
                for (channel, plane) in found.parts().into_iter().zip(self.planes.chunks_mut(count))
                {
                    l.store(channel, &mut plane[index..]);
                }
            }
        }
    }
}
