//! The lists of rivers and lakes.
//!
//! Each step lists the water that it made. Later steps can move, drain or drown that water, so each
//! list is then revised by sampling the water as it was made and as it ends up. Whatever is the same
//! in both is listed exactly as its step listed it.

mod gauge;
mod revision;

pub(crate) use gauge::sample;
pub(super) use gauge::surroundings;

use super::{Course, DrawnLake, Loss, Point, RiverSpec, distance, minus, plus};
use gauge::{Gauge, Sounding};
use landform_core::base::{Progress, Result, Threads, locate_area};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Output, Program};
use landform_core::water::{LakeExt, Mouth, River, RiverExt, RiverPoint, Waters};
use landform_noise::engine::Isa;
use revision::Revision;
use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

/// The outputs for the water's level, its depth, and the depth of lakes alone.
pub(crate) type WaterOutputs = [Output; 3];

/// What makes a step's water.
#[derive(Clone, Debug)]
pub(crate) enum Maker {
    Erosion(Arc<dyn Erosion>),
    Lake(Arc<DrawnLake>),
    River(Arc<Course<RiverSpec>>),
}

/// A step that makes lakes or rivers.
#[derive(Clone, Debug)]
pub(crate) struct WaterSource {
    pub maker: Maker,
    /// The water just after the step.
    pub made: WaterOutputs,
}

/// The steps that make water, and the water that they leave.
#[derive(Clone, Debug)]
pub(crate) struct WaterSteps {
    pub sources: Vec<WaterSource>,
    /// The water after the last step.
    pub last: WaterOutputs,
    /// The same, but without the sites and their roads. Those can fill a lake's edge, and spare every river.
    pub before_sites: WaterOutputs,
    pub has_sea: bool,
}

/// A step that makes no water, below one that does.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// The step's index in the height.
    pub step: usize,
    /// The water before and after the step.
    pub water: [WaterOutputs; 2],
}

/// The rivers and lakes of a program.
#[derive(Debug)]
pub(crate) struct Hydrography {
    pub steps: WaterSteps,
    program: Arc<Program>,
    isa: Isa,
    /// The gauge of the water after the last step, made on first use.
    last: OnceLock<Gauge>,
}

impl Hydrography {
    pub fn new(steps: WaterSteps, program: Arc<Program>, isa: Isa) -> Self {
        Self { steps, program, isa, last: OnceLock::new() }
    }

    /// The rivers that have a point in an area, and the lakes there.
    pub fn waters(
        &self,
        area: [Point; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let mut all = Waters::default();
        for index in 0..self.steps.sources.len() {
            let own = self.waters_of(index, area, extent, threads, progress)?;
            all.rivers.extend(own.rivers);
            all.lakes.extend(own.lakes);
        }
        Ok(all)
    }

    /// The rivers near an area, as their steps made them.
    pub fn courses(&self, area: [Point; 2], threads: &Threads) -> Result<Vec<River>> {
        let mut rivers = Vec::new();
        for (index, WaterSource { maker, .. }) in self.steps.sources.iter().enumerate() {
            if !matches!(maker, Maker::Lake(_)) {
                let mut waters =
                    maker.waters(area, Extent::CLIPPED.without_lakes(), threads, &|_| true)?;
                self.leave_out_eroded(index, &mut waters);
                rivers.extend(waters.rivers);
            }
        }
        Ok(rivers)
    }

    /// The first place on some rivers where a step buries one, and the first where it takes the sea
    /// away from a mouth.
    pub fn losses(&self, stage: &Stage, rivers: &[River]) -> Vec<(Loss, Point)> {
        /// The sea is looked for at this many places around a mouth, and this many metres from its
        /// banks.
        const BEARINGS: u32 = 24;
        const OFFING: f64 = 120.0;
        let [before, after] = stage.water.map(|outputs| self.gauge(outputs));
        let buried = rivers.iter().find_map(|river| {
            let places: Vec<_> = river.points.iter().map(on_map).collect();
            let soundings = before.at(&places).into_iter().zip(after.at(&places));
            let is_buried = |(before, after): (Sounding, Sounding)| {
                before.depth > 0.0 && before.still.is_none() && after.depth <= 0.0
            };
            soundings.map(is_buried).position(|is| is).map(|index| places[index])
        });
        let mouths = rivers.iter().filter(|river| river.mouth == Mouth::Sea);
        let stranded = mouths.filter_map(|river| river.points.last()).find(|mouth| {
            let around = |bearing: u32| {
                let (sin, cos) = libm::sincos(TAU * f64::from(bearing) / f64::from(BEARINGS));
                plus(on_map(mouth), [cos, sin], f64::from(mouth.width) + OFFING)
            };
            let ring: Vec<_> = (0..BEARINGS).map(around).collect();
            let has_sea =
                |gauge: &Gauge| gauge.at(&ring).iter().any(|own| own.still == Some(Mouth::Sea));
            has_sea(&before) && !has_sea(&after)
        });
        let stranded = stranded.map(|mouth| (Loss::StrandedRiver, on_map(mouth)));
        stranded.into_iter().chain(buried.map(|at| (Loss::BuriedRiver, at))).collect()
    }

    /// As [`Self::waters`], for the source at one index.
    pub(super) fn waters_of(
        &self,
        index: usize,
        area: [Point; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let source = &self.steps.sources[index];
        let mut waters = source.maker.waters(area, extent, threads, progress)?;
        self.leave_out_eroded(index, &mut waters);
        let is_drawn_river = matches!(source.maker, Maker::River(_));
        if source.made == self.steps.last && !is_drawn_river || waters == Waters::default() {
            return Ok(waters);
        }
        let revision = Revision::new(self, index);
        if source.made != self.steps.before_sites || is_drawn_river {
            waters.rivers = waters.rivers.iter().flat_map(|river| revision.river(river)).collect();
            waters.rivers.retain(|river| extent.is_clipped || river.touches(area));
        }
        waters.lakes = waters.lakes.iter().flat_map(|lake| revision.lake(lake)).collect();
        waters.lakes.retain(|lake| lake.touches(area));
        Ok(waters)
    }

    /// Removes from the waters of the source at `index` what a later erosion lists as its own.
    fn leave_out_eroded(&self, index: usize, waters: &mut Waters) {
        for source in &self.steps.sources[index + 1..] {
            let Maker::Erosion(erosion) = &source.maker else { continue };
            waters.lakes.retain(|lake| !erosion.takes_in(lake.deepest, true));
            let is_taken = |point: &RiverPoint| erosion.takes_in(on_map(point), false);
            let pieces = |river: &River| -> Vec<_> {
                let piece = |points: &[RiverPoint]| {
                    let mouth = if points.last() == river.points.last() {
                        river.mouth
                    } else {
                        Mouth::River
                    };
                    River::new(river.id, points.to_vec(), mouth)
                };
                river.points.split(is_taken).filter(|points| points.len() > 1).map(piece).collect()
            };
            waters.rivers = waters.rivers.iter().flat_map(pieces).collect();
        }
    }

    /// A sampler of the water that some outputs describe.
    fn gauge(&self, outputs: WaterOutputs) -> Gauge {
        Gauge::new(&self.program, outputs, self.isa, self.steps.has_sea)
    }

    /// A sampler of the water after the last step.
    pub(super) fn last_gauge(&self) -> &Gauge {
        self.last.get_or_init(|| self.gauge(self.steps.last))
    }
}

impl Maker {
    /// The water in an area, as its step made it.
    pub fn waters(
        &self,
        area: [Point; 2],
        extent: Extent,
        threads: &Threads,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let mut waters = Waters::default();
        match self {
            Self::Erosion(erosion) => return erosion.waters(area, extent, threads, progress),
            Self::Lake(drawn_lake) => {
                let own = if extent.has_lakes && drawn_lake.touches(area) {
                    drawn_lake.lakes()
                } else {
                    &[]
                };
                waters.lakes.extend(own.iter().filter(|lake| lake.touches(area)).cloned());
            }
            Self::River(course) => {
                let river = course.river(locate_area(area[0], area[1])?);
                waters
                    .rivers
                    .extend(river.filter(|river| extent.is_clipped || river.touches(area)));
            }
        }
        Ok(waters)
    }
}

/// The position of a river's point on the map.
pub(super) fn on_map(point: &RiverPoint) -> Point {
    [point.position[0], point.position[2]]
}

/// The unit direction of the river whose bank is nearest to a position, or zero if there is none.
pub(crate) fn direction_at(rivers: &[River], at: Point) -> [f32; 2] {
    let segment = |pair: &[RiverPoint]| {
        let [from, to] = [&pair[0], &pair[1]].map(on_map);
        let length = distance(from, to);
        let direction = minus(to, from).map(|part| part / length);
        let offset = minus(at, from);
        let along = (offset[0] * direction[0] + offset[1] * direction[1]).clamp(0.0, length);
        let gap = distance(at, plus(from, direction, along)) - f64::from(pair[0].width) / 2.0;
        (length > 0.0).then_some((gap, direction))
    };
    let segments = rivers.iter().flat_map(|river| river.points.windows(2)).filter_map(segment);
    let nearest = segments.min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or([0.0; 2], |(_, direction)| direction.map(|part| part as f32))
}
