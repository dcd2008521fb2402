//! The lists of rivers and lakes.
//!
//! Each step lists the water that it made. Later steps can move, drain or drown that water, so each
//! list is then revised by sampling the water as it was made and as it ends up. Whatever is the same
//! in both is listed exactly as its step listed it.

use super::shoreline::WetNodes;
use super::{
    Course, DrawnLake, Figure, FigureBvh, Loss, Point, RiverSpec, corners, distance, minus, plus,
};
use landform_core::base::{Grid, Progress, Result, Threads, locate_area, ticks};
use landform_core::erosion::{Erosion, Extent};
use landform_core::program::{Output, Program, Sampler, SamplerExt};
use landform_core::water::{
    Lake, LakeExt, Mouth, River, RiverExt, RiverPoint, RiverPointExt, Waters,
};
use landform_noise::engine::Isa;
use std::f64::consts::TAU;
use std::sync::Arc;

/// Water levels that differ by less than this many metres are the same.
const LEVEL_SLACK: f32 = 0.03;
/// A lake's water lies at most this share of its diagonal outside its listed outline.
const OUTLINE_SLACK: f64 = 0.04;
/// A lake is traced anew once it has lost this share of its area.
const MAX_LOST_AREA: f64 = 0.005;
/// What is left of a lake is listed only if it has this share of the area that the lake had.
const MIN_REMNANT: f64 = 2e-4;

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
    pub program: Arc<Program>,
    pub isa: Isa,
}

/// The water at one position.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sounding {
    /// The water level, or the height on dry land.
    pub level: f32,
    pub depth: f32,
    /// The sea or a lake, if the water is one of those.
    pub still: Option<Mouth>,
}

/// What has become of a point of a river.
#[derive(Clone, Copy)]
enum Fate {
    Flows(RiverPoint),
    /// The point lies in later water, of this kind.
    Drowned(RiverPoint, Mouth),
    Dry,
}

impl Hydrography {
    /// The rivers that have a point in an area, and the lakes there. With [`Extent::Clipped`], a
    /// river may be cut short anywhere outside the area.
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
                let mut waters = maker.waters(area, Extent::Clipped, threads, &|_| true)?;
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
        let revision = Revision {
            made: self.gauge(source.made),
            last: self.gauge(self.steps.last),
            later: &self.steps.sources[index + 1..],
            is_drawn_river,
        };
        waters.rivers = waters.rivers.iter().flat_map(|river| revision.river(river)).collect();
        waters.rivers.retain(|river| extent == Extent::Clipped || river.touches(area));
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
    pub fn gauge(&self, outputs: WaterOutputs) -> Gauge {
        let sampler = Sampler::new(&self.program, &outputs, self.isa, Threads::Caller);
        Gauge { sampler, has_sea: self.steps.has_sea }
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
                let own = if drawn_lake.touches(area) { drawn_lake.lakes() } else { &[] };
                waters.lakes.extend(own.iter().filter(|lake| lake.touches(area)).cloned());
            }
            Self::River(course) => {
                let river = course.river(locate_area(area[0], area[1])?);
                waters
                    .rivers
                    .extend(river.filter(|river| extent == Extent::Clipped || river.touches(area)));
            }
        }
        Ok(waters)
    }
}

/// Samples the water at one stage of the stack.
pub(crate) struct Gauge {
    sampler: Sampler,
    has_sea: bool,
}

impl Gauge {
    pub fn at(&self, points: &[Point]) -> Vec<Sounding> {
        let sounding = |[level, depth, lake]: [f32; 3]| {
            let is_sea = self.has_sea && level <= 0.0 && depth > 0.0;
            let still = is_sea.then_some(Mouth::Sea).or((lake > 0.0).then_some(Mouth::Lake));
            Sounding { level, depth, still }
        };
        sample(&self.sampler, points).into_iter().map(sounding).collect()
    }

    /// Samples the depth of one lake, negated, and gives 0 elsewhere. Its outline sets it apart from
    /// other lakes at the same level.
    pub(super) fn floor_of(&self, lake: &Lake) -> impl Fn(&[Point]) -> Vec<f32> {
        let margin = OUTLINE_SLACK * distance(lake.corners[0], lake.corners[1]);
        let outline = (lake.outline.len() > 2).then(|| {
            FigureBvh::new(&[Figure::polygon(&lake.outline, 0.0).softened(margin, 0.0).measured()])
        });
        let is_near = move |at: Point| {
            outline.as_ref().is_none_or(|outline| f64::from(outline.at(at).distance) < margin)
        };
        move |points| {
            let floors = points.iter().zip(self.lake_floor(lake.level, points));
            floors
                .map(|(&at, floor)| if floor < 0.0 && is_near(at) { floor } else { 0.0 })
                .collect()
        }
    }

    /// The depth at each position of any lake at `level`, negated, and 0 elsewhere.
    fn lake_floor(&self, level: f32, points: &[Point]) -> Vec<f32> {
        let floor = |own: Sounding| {
            let is_lake = own.still == Some(Mouth::Lake) && (own.level - level).abs() < LEVEL_SLACK;
            if is_lake { -own.depth } else { 0.0 }
        };
        self.at(points).into_iter().map(floor).collect()
    }
}

/// The `N` channels of a sampler at each position, which is first moved into the world.
pub(super) fn sample<const N: usize>(sampler: &Sampler, points: &[Point]) -> Vec<[f32; N]> {
    let within = |at: &Point| at.map(|part| part.clamp(-Grid::REACH, Grid::REACH));
    let points: Vec<_> = points.iter().map(within).collect();
    let mut planes = [(); N].map(|()| vec![0.0; points.len()]);
    sampler
        .fill_points(&points, &mut planes.each_mut().map(Vec::as_mut_slice))
        .expect("there is a plane for each channel");
    (0..points.len()).map(|index| planes.each_ref().map(|plane| plane[index])).collect()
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

/// A rectangle that holds all of a lake's water. A listed one can miss the water between nodes.
pub(super) fn surroundings(lake: &Lake) -> [Point; 2] {
    corners(lake.corners, OUTLINE_SLACK * distance(lake.corners[0], lake.corners[1]))
}

/// Revises one step's lists.
struct Revision<'a> {
    made: Gauge,
    last: Gauge,
    /// The sources below the step.
    later: &'a [WaterSource],
    /// A drawn river's surface rounds off the corners of its listed profile, so its list is revised
    /// even if no step follows.
    is_drawn_river: bool,
}

impl Revision<'_> {
    /// The pieces of a river that still flow.
    fn river(&self, river: &River) -> Vec<River> {
        let mut pieces = Vec::new();
        let mut piece: Vec<Fate> = Vec::new();
        let mut lowest = f64::MAX;
        for fate in self.fates(river) {
            // Water rises only across a dry stretch, or within a later river that runs the other way.
            let level = fate.point().map_or(f64::MAX, |point| point.position[1]);
            let is_broken = fate.point().is_none() || level - lowest > LEVEL_SLACK.into();
            if is_broken {
                pieces.extend(finish(river.id, &std::mem::take(&mut piece), Mouth::Border));
            }
            let is_drowned = !is_broken && matches!(fate, Fate::Drowned(..));
            lowest = if is_drowned { libm::fmin(lowest, level) } else { level };
            piece.extend(fate.point().map(|_| fate));
            if let Fate::Drowned(_, mouth @ (Mouth::Lake | Mouth::Sea)) = fate {
                pieces.extend(finish(river.id, &std::mem::replace(&mut piece, vec![fate]), mouth));
            }
        }
        pieces.extend(finish(river.id, &piece, river.mouth));
        pieces
    }

    /// What has become of each point of a river.
    fn fates(&self, river: &River) -> Vec<Fate> {
        let places: Vec<_> = river.points.iter().map(on_map).collect();
        let area = corners(places.iter().copied(), 0.0).map(|corner| corner.map(ticks));
        let course = |source: &WaterSource| match &source.maker {
            Maker::River(course) => course.tile_within(area),
            Maker::Erosion(_) | Maker::Lake(_) => None,
        };
        let courses: Vec<_> = self.later.iter().filter_map(course).collect();
        let soundings = self.made.at(&places).into_iter().zip(self.last.at(&places));
        let fate = |(point, (made, last)): (&RiverPoint, (Sounding, Sounding))| {
            let at = on_map(point);
            let offset = point.position[1] - f64::from(made.level);
            let is_off = (self.is_drawn_river || made != last)
                && made.depth > 0.0
                && offset.abs() > LEVEL_SLACK.into();
            let level = f64::from(last.level) + if is_off { 0.0 } else { offset };
            let depth = if made.depth > 0.0 { last.depth / made.depth } else { 1.0 } * point.depth;
            let moved =
                |level| RiverPoint::new([at[0], level, at[1]], point.width, depth, point.discharge);
            // A mouth can be listed on the very shore, where it was never wet.
            let is_stranded =
                river.points.last() == Some(point) && (last.level - made.level).abs() > LEVEL_SLACK;
            let is_in_river = || courses.iter().any(|course| course.bvh.at(at).distance < 0.0);
            match last.still {
                Some(mouth) if last.still != made.still || self.is_in_later_lake(at) => {
                    Fate::Drowned(at_level(*point, last.level), mouth)
                }
                None if last.depth > 0.0 && is_in_river() => {
                    Fate::Drowned(at_level(*point, last.level), Mouth::River)
                }
                _ if made == last && !is_off => Fate::Flows(*point),
                _ if last.depth <= 0.0 && (made.depth > 0.0 || is_stranded) => Fate::Dry,
                _ => Fate::Flows(moved(level)),
            }
        };
        river.points.iter().zip(soundings).map(fate).collect()
    }

    fn is_in_later_lake(&self, at: Point) -> bool {
        self.later.iter().any(|source| match &source.maker {
            Maker::Lake(lake) => lake.touches([at; 2]) && lake.distance(at) < 0.0,
            Maker::Erosion(_) | Maker::River(_) => false,
        })
    }

    /// Whether a lake has the same surface as it was made with, on a grid that is far quicker than
    /// the one that traces it.
    fn is_untouched(&self, lake: &Lake) -> bool {
        const SIDE: u32 = 24;
        let [from, to] = lake.corners;
        let along = |axis: usize, index: u32| {
            from[axis] + (to[axis] - from[axis]) * (f64::from(index) + 0.5) / f64::from(SIDE)
        };
        let nodes = (0..SIDE * SIDE).map(|node| [along(0, node % SIDE), along(1, node / SIDE)]);
        let mut places: Vec<_> = nodes.chain([lake.deepest]).collect();
        let mut floors = self.made.lake_floor(lake.level, &places).into_iter();
        places.retain(|_| floors.next().is_some_and(|floor| floor < 0.0));
        self.last.lake_floor(lake.level, &places).iter().all(|&floor| floor < 0.0)
            && !places.iter().any(|&at| self.is_in_later_lake(at))
    }

    /// What is left of a lake.
    fn lake(&self, lake: &Lake) -> Vec<Lake> {
        let area = surroundings(lake);
        if self.is_untouched(lake) {
            return vec![lake.clone()];
        }
        let as_made = self.made.floor_of(lake);
        let places = WetNodes::new(area, &as_made).positions();
        let is_left = |(&at, own): (&Point, Sounding)| {
            (own.still == Some(Mouth::Lake) && !self.is_in_later_lake(at)).then_some(own.level)
        };
        let mut levels: Vec<_> =
            places.iter().zip(self.last.at(&places)).filter_map(is_left).collect();
        levels.sort_by(f32::total_cmp);
        let Some(&level) = levels.get(levels.len() / 2) else {
            // A lake that no node falls in is too thin to revise.
            return places.is_empty().then(|| lake.clone()).into_iter().collect();
        };
        if levels.len() as f64 >= (1.0 - MAX_LOST_AREA) * places.len() as f64 {
            let mut whole = lake.clone();
            whole.level = if (level - lake.level).abs() < LEVEL_SLACK { lake.level } else { level };
            return vec![whole];
        }
        let as_left = |points: &[Point]| {
            let floors = as_made(points).into_iter().zip(self.last.lake_floor(level, points));
            let floor = |(&at, (made, last)): (&Point, (f32, f32))| {
                if made < 0.0 && !self.is_in_later_lake(at) { last } else { 0.0 }
            };
            points.iter().zip(floors).map(floor).collect()
        };
        let mut remnants = WetNodes::new(area, &as_left).lakes(level);
        remnants.retain(|remnant| remnant.area >= MIN_REMNANT * lake.area);
        for remnant in &mut remnants {
            if !lake.is_terminal && remnant.touches([lake.outlet; 2]) {
                remnant.is_terminal = false;
                remnant.outlet = lake.outlet;
            }
        }
        remnants
    }
}

impl Fate {
    fn point(&self) -> Option<RiverPoint> {
        match *self {
            Self::Flows(point) | Self::Drowned(point, _) => Some(point),
            Self::Dry => None,
        }
    }
}

fn at_level(mut point: RiverPoint, level: f32) -> RiverPoint {
    point.position[1] = level.into();
    point
}

/// A piece of a river, with at most one drowned point at each end. `mouth` is where it ends unless
/// it is drowned first. `None` if too little of it flows.
fn finish(id: u64, fates: &[Fate], mouth: Mouth) -> Option<River> {
    let flows = |fate: &Fate| matches!(fate, Fate::Flows(_));
    let [first, last] = [fates.iter().position(flows)?, fates.iter().rposition(flows)?];
    let fates = &fates[first.saturating_sub(1)..fates.len().min(last + 2)];
    let mouth = match fates.last()? {
        Fate::Drowned(_, mouth) => *mouth,
        _ => mouth,
    };
    let mut points: Vec<_> = fates.iter().filter_map(Fate::point).collect();
    for index in 1..points.len() {
        let above = points[index - 1].position[1];
        points[index].position[1] = libm::fmin(points[index].position[1], above);
    }
    (points.len() >= 2).then(|| River::new(id, points, mouth))
}
