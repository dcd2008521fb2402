//! Revising one step's lists of rivers and lakes for what later steps do to that water.

use super::gauge::{Gauge, LEVEL_SLACK, Sounding, revised_where_wet, surroundings, within_outline};
use super::{Hydrography, Maker, WaterSource, on_map};
use crate::shapes::shoreline::WetNodes;
use crate::shapes::{DrawnLake, Point, corners};
use landform_core::base::ticks;
use landform_core::water::{Lake, LakeExt, Mouth, River, RiverExt, RiverPoint, RiverPointExt};
use std::cell::OnceCell;

/// A lake is traced anew once it has lost this share of its area.
const MAX_LOST_AREA: f64 = 0.005;
/// That share is measured at no more than this many places.
const MAX_AREA_SAMPLES: usize = 3000;
/// What is left of a lake is listed only if it has this share of the area that the lake had.
const MIN_REMNANT: f64 = 2e-4;

/// Revises one step's lists.
pub(super) struct Revision<'a> {
    hydrography: &'a Hydrography,
    source: &'a WaterSource,
    /// The gauge of the water as the step made it. A drawn lake knows its own water, and needs none.
    made: OnceCell<Gauge>,
    last: &'a Gauge,
    /// The sources below the step.
    later: &'a [WaterSource],
}

/// The lakes that later steps draw near some water.
struct LaterLakes<'a>(Vec<&'a DrawnLake>);

/// What has become of a point of a river.
#[derive(Clone, Copy)]
enum Fate {
    Flows(RiverPoint),
    /// The point lies in later water, of this kind.
    Drowned(RiverPoint, Mouth),
    Dry,
}

impl<'a> LaterLakes<'a> {
    fn near(sources: &'a [WaterSource], area: [Point; 2]) -> Self {
        let lake = |source: &'a WaterSource| match &source.maker {
            Maker::Lake(lake) => lake.touches(area).then_some(&**lake),
            Maker::Erosion(_) | Maker::River(_) => None,
        };
        Self(sources.iter().filter_map(lake).collect())
    }

    fn cover(&self, at: Point) -> bool {
        self.0.iter().any(|lake| lake.touches([at; 2]) && lake.distance(at) < 0.0)
    }
}

impl<'a> Revision<'a> {
    /// The revision of the source at `index`.
    pub fn new(hydrography: &'a Hydrography, index: usize) -> Self {
        let sources = &hydrography.steps.sources;
        Self {
            hydrography,
            source: &sources[index],
            made: OnceCell::new(),
            last: hydrography.last_gauge(),
            later: &sources[index + 1..],
        }
    }

    fn made(&self) -> &Gauge {
        self.made.get_or_init(|| self.hydrography.gauge(self.source.made))
    }

    /// The pieces of a river that still flow.
    pub fn river(&self, river: &River) -> Vec<River> {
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
        let bounding_box = corners(places.iter().copied(), 0.0);
        let area = bounding_box.map(|corner| corner.map(ticks));
        let course = |source: &WaterSource| match &source.maker {
            Maker::River(course) => course.tile_within(area),
            Maker::Erosion(_) | Maker::Lake(_) => None,
        };
        let later_lakes = LaterLakes::near(self.later, bounding_box);
        // A drawn river's surface rounds off the corners of its listed profile.
        let is_drawn_river = matches!(self.source.maker, Maker::River(_));
        let courses: Vec<_> = self.later.iter().filter_map(course).collect();
        let soundings = self.made().at(&places).into_iter().zip(self.last.at(&places));
        let fate = |(point, (made, last)): (&RiverPoint, (Sounding, Sounding))| {
            let at = on_map(point);
            let offset = point.position[1] - f64::from(made.level);
            let is_off = (is_drawn_river || made != last)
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
                Some(mouth) if last.still != made.still || later_lakes.cover(at) => {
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

    /// Samples the step's water at the level of one of its lakes. A value is negative in that water.
    fn made_floor(&self, lake: &Lake, points: &[Point]) -> Vec<f32> {
        match &self.source.maker {
            Maker::Lake(drawn) => drawn.distances(points),
            Maker::Erosion(_) | Maker::River(_) => self.made().lake_floor(lake.level, points),
        }
    }

    /// Whether a lake has the same surface as it was made with, on a grid that is far quicker than
    /// the one that traces it.
    fn is_untouched(&self, lake: &Lake, later_lakes: &LaterLakes<'_>) -> bool {
        const SIDE: u32 = 24;
        let [from, to] = lake.corners;
        let along = |axis: usize, index: u32| {
            from[axis] + (to[axis] - from[axis]) * (f64::from(index) + 0.5) / f64::from(SIDE)
        };
        let nodes = (0..SIDE * SIDE).map(|node| [along(0, node % SIDE), along(1, node / SIDE)]);
        let mut places: Vec<_> = nodes.chain([lake.deepest]).collect();
        let mut floors = self.made_floor(lake, &places).into_iter();
        places.retain(|_| floors.next().is_some_and(|floor| floor < 0.0));
        self.last.lake_floor(lake.level, &places).iter().all(|&floor| floor < 0.0)
            && !places.iter().any(|&at| later_lakes.cover(at))
    }

    /// What is left of a lake.
    pub fn lake(&self, lake: &Lake) -> Vec<Lake> {
        let area = surroundings(lake);
        let later_lakes = LaterLakes::near(self.later, area);
        let is_wet = |gauge: &Gauge| gauge.at(&[lake.deepest])[0].depth > 0.0;
        let keeps_its_deepest = is_wet(self.last) || !is_wet(self.made());
        if keeps_its_deepest && self.is_untouched(lake, &later_lakes) {
            return vec![lake.clone()];
        }
        let as_made =
            within_outline(lake, self.hydrography.isa, |points| self.made_floor(lake, points));
        let nodes = WetNodes::new(area, &as_made).positions();
        let stride = nodes.len().div_ceil(MAX_AREA_SAMPLES).max(1);
        let places: Vec<_> = nodes.into_iter().step_by(stride).collect();
        let is_left = |(&at, own): (&Point, Sounding)| {
            (own.still == Some(Mouth::Lake) && !later_lakes.cover(at)).then_some(own.level)
        };
        let mut levels: Vec<_> =
            places.iter().zip(self.last.at(&places)).filter_map(is_left).collect();
        levels.sort_by(f32::total_cmp);
        let Some(&level) = levels.get(levels.len() / 2) else {
            // A lake that no node falls in is too thin to revise.
            return places.is_empty().then(|| lake.clone()).into_iter().collect();
        };
        if keeps_its_deepest && levels.len() as f64 >= (1.0 - MAX_LOST_AREA) * places.len() as f64 {
            let mut whole = lake.clone();
            whole.level = if (level - lake.level).abs() < LEVEL_SLACK { lake.level } else { level };
            return vec![whole];
        }
        let as_left = |points: &[Point]| {
            let mut floors = as_made(points);
            let covered = floors.iter_mut().zip(points).filter(|&(_, &at)| later_lakes.cover(at));
            covered.for_each(|(floor, _)| *floor = 0.0);
            let last = |places: &[Point]| self.last.lake_floor(level, places);
            revised_where_wet(floors, points, last, |_, last| last)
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
