//! A drawn river: the level of its water, which only ever falls.

use super::course::{Course, CourseSpec, Ground, GroundSample, Plan, Station};
use super::curve::{length, through};
use super::figure::Vertex;
use super::{Figure, Point, Purpose, corners, distance, left_normal, minus, plus};
use landform_core::base::{Corners, Progress};
use landform_core::meander::Form;
use landform_core::water::RiverExt;
use landform_core::water::RiverPointExt;
use landform_core::water::{MEAN_DEPTH, Mouth, River, RiverPoint};
use landform_noise::engine::derive_seed;
use std::f64::consts::TAU;

/// The minimum fall of the water per metre, on land.
const MIN_GRADIENT: f64 = 5e-4;
/// A river lies this many metres under the water that it joins, so that the latter stays level.
const JOIN_DEPTH: f64 = 0.01;
/// A river that lies more than this many metres under earlier water drains it, and does not join it.
const MAX_JOIN_DEPTH: f64 = 0.12;
/// A river that arrives under other water by up to this many depths rises to meet it.
const MAX_RISE_DEPTHS: f64 = 4.0;
/// A lesser rise than this many metres is left out.
const MIN_RISE: f64 = 0.012;
/// The gradient at which a river that has risen falls back to its own level.
const RAPIDS_GRADIENT: f64 = 0.1;
/// The banks rise with a river in full up to this share of the blend, and not at all beyond the next.
const RISEN_BANK: [f64; 2] = [0.1, 0.8];
/// The width over which risen banks slope down to the valley, for each metre of the rise.
const RISEN_SLOPE: f64 = 4.0;
/// Two places on a river are at most about this many times further apart along it than in a straight line.
const WINDING: f64 = 5.0;
/// A drop in the ground is eased over this many stations before it.
const EASING_STATIONS: usize = 12;
/// The length of a meander (Leopold and Wolman, 1960), and its swing to each side, in widths.
const MEANDER: [f64; 2] = [12.0, 2.5];
/// Maximum number of stations. Below this limit they are half a width apart.
const MAX_STATIONS: f64 = 50_000.0;
/// The width of a river that carries 1 m³/s. It goes as the root of the discharge (Leopold and
/// Maddock, 1953).
const UNIT_DISCHARGE_WIDTH: f64 = 8.0;
/// Manning's roughness coefficient of a natural channel, in s/m^(1/3).
const ROUGHNESS: f64 = 0.035;

/// The settings of a `River` step.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct RiverSpec {
    pub width: f64,
    /// The depth in the middle.
    pub depth: f64,
    /// The discharge in m³/s.
    pub discharge: f64,
    /// How far the water lies below the banks.
    pub freeboard: f64,
    pub blend: f64,
    pub ragged: f64,
    pub meander: f64,
    /// It is left out at 0, so that the fingerprints of rivers without it stay.
    #[serde(skip_serializing_if = "is_zero")]
    pub bends: f64,
    pub seed: u32,
    pub has_sea: bool,
    /// Whether the river starts at its higher end, and stays as high as the water that it ends in.
    pub is_downhill: bool,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl RiverSpec {
    /// The usual discharge of a river of some width, in m³/s.
    pub fn discharge_of_width(width: f64) -> f64 {
        (width / UNIT_DISCHARGE_WIDTH) * (width / UNIT_DISCHARGE_WIDTH)
    }

    /// The discharge that fills a channel at the river's least gradient, by Manning's formula.
    pub fn discharge_of_channel(width: f64, depth: f64) -> f64 {
        let section = f64::from(MEAN_DEPTH) * width * depth;
        let radius = section / libm::hypot(width, 2.0 * depth);
        section * libm::cbrt(radius * radius) * MIN_GRADIENT.sqrt() / ROUGHNESS
    }

    /// The river's channel at a position.
    pub fn point(&self, position: [f64; 3]) -> RiverPoint {
        RiverPoint::new(position, self.width as f32, self.depth as f32, self.discharge as f32)
    }

    /// The most that the river rises to meet other water, in metres.
    pub fn max_rise(&self) -> f64 {
        MAX_RISE_DEPTHS * self.depth
    }

    /// How far each station's water rises so that the river meets, and does not drain, the earlier
    /// water that it arrives a little under. Only the channel and its banks rise with it.
    fn rises(&self, stations: &[Station]) -> Vec<f64> {
        let mut rises = vec![0.0; stations.len()];
        let mut floor = f64::MIN;
        let mut below = None;
        for (rise, station) in rises.iter_mut().zip(stations).rev() {
            // Water that the river follows for a while is met where the river leaves it.
            let is_exit = std::mem::replace(&mut below, station.water).is_none();
            let joined = station.water.filter(|_| is_exit).map(|water| water - JOIN_DEPTH);
            let is_near =
                |level: &f64| (MIN_RISE..=self.max_rise()).contains(&(level - station.level));
            floor = joined.filter(is_near).map_or(floor, |level| libm::fmax(level, floor));
            *rise = libm::fmax(floor - station.level, 0.0);
        }
        for (index, pair) in stations.windows(2).enumerate() {
            let fall = RAPIDS_GRADIENT * distance(pair[0].at, pair[1].at);
            rises[index + 1] = libm::fmax(rises[index + 1], rises[index] - fall);
        }
        rises
    }

    /// How far the river's valley reaches from its centre line.
    pub fn reach(&self) -> f64 {
        self.width + 1.1 * self.blend
    }

    /// The lowest that the river's water can be, on land that is nowhere below `least`.
    pub fn lowest(&self, least: f64, points: &[Point]) -> f64 {
        let lowest = least - self.freeboard - JOIN_DEPTH - 2.0 * MIN_GRADIENT * length(points);
        if self.has_sea { libm::fmax(lowest, -JOIN_DEPTH) } else { lowest }
    }

    /// The centre line: a smooth curve through the points, with meanders added.
    pub fn curve(&self, points: &[Point]) -> Vec<Point> {
        let curve = through(points, libm::fmax(self.width / 2.0, length(points) / MAX_STATIONS));
        let total_length = length(&curve);
        let wavelength = MEANDER[0] * self.width;
        let phases = [0, 1, 2].map(|part| f64::from(derive_seed(self.seed.into(), part) as u32));
        let mut along = 0.0;
        let swung = |index: usize| {
            along += distance(curve[index], curve[index.saturating_sub(1)]);
            // Two slower waves stretch its bends and vary their size.
            let [stretch, size] = [(0.37, 1), (0.23, 2)]
                .map(|(rate, part)| libm::sin(TAU * rate * along / wavelength + phases[part]));
            let swing = libm::sin(TAU * along / wavelength + 1.3 * stretch + phases[0])
                * (0.7 + 0.3 * size);
            let from_ends = libm::fmin(libm::fmin(along, total_length - along) / wavelength, 1.0);
            plus(
                curve[index],
                left_normal(&curve, index),
                self.meander * MEANDER[1] * self.width * swing * from_ends,
            )
        };
        let swung: Vec<_> = (0..curve.len()).map(swung).collect();
        if self.bends > 0.0 { self.with_bends(&swung) } else { swung }
    }

    /// The course that a free river takes down the valley whose `axis` this is. It keeps the ends.
    fn with_bends(&self, axis: &[Point]) -> Vec<Point> {
        /// Points for each of the axis's, since the course is about twice as long.
        const STEPS: usize = 2;
        let wavelength = MEANDER[0] * self.width;
        let turns = length(axis) / wavelength;
        let wave = |part: u64, rate: f64, at: f64| {
            libm::sin(TAU * rate * at + f64::from(derive_seed(self.seed.into(), part) as u32))
        };
        let point = |step: usize| {
            let index = (step / STEPS).min(axis.len() - 2);
            let share = (step - index * STEPS) as f64 / STEPS as f64;
            let along = turns * step as f64 / (STEPS * (axis.len() - 1)) as f64;
            let from_ends = libm::fmin(libm::fmin(along, turns - along) / 0.8, 1.0);
            let freedom = self.bends * from_ends * (2.0 - from_ends);
            let rolls = [(3, 0.29), (4, 0.17)]
                .map(|(part, rate)| (0.45 + 0.35 * wave(part, rate, along)) as f32);
            let phase = 0.2 * wave(5, 0.19, along) - along;
            let [down, right] =
                Form::new(freedom as f32, 1.0, rolls).displacement((phase - phase.floor()) as f32);
            let [from, to] = [index, index + 1].map(|index| left_normal(axis, index));
            let left = plus(from, minus(to, from), share);
            let at = plus(axis[index], minus(axis[index + 1], axis[index]), share);
            let forward = [-left[1], left[0]];
            plus(
                plus(at, forward, wavelength * f64::from(down)),
                left,
                -wavelength * f64::from(right),
            )
        };
        (0..=STEPS * (axis.len() - 1)).map(point).collect()
    }
}

impl CourseSpec for RiverSpec {
    const KIND: &str = "river";

    fn area(&self, points: &[Point]) -> [Point; 2] {
        corners(self.curve(points), self.reach())
    }

    fn plan(&self, points: &[Point], ground: &Ground, _: Progress<'_>) -> Option<Plan> {
        let mut curve = self.curve(points);
        let mut min_level = if self.has_sea { -JOIN_DEPTH } else { f64::MIN };
        if self.is_downhill {
            let mut ends = ground.at(&[curve[0], curve[curve.len() - 1]]);
            if ends[1].surface > ends[0].surface {
                curve.reverse();
                ends.reverse();
            }
            min_level = ends[1].water().map_or(min_level, |level| level - JOIN_DEPTH);
        }
        let bank = |side: f64| -> Vec<_> {
            (0..curve.len())
                .map(|index| plus(curve[index], left_normal(&curve, index), side * self.width))
                .collect()
        };
        let [middle, left, right] = [0.0, 0.5, -0.5].map(|side| ground.at(&bank(side)));
        let mut level = f64::MAX;
        let mut stations = Vec::new();
        let mut freeboard = self.freeboard;
        for (index, &at) in curve.iter().enumerate() {
            let water = middle[index].water();
            // The river leaves a lake at the lake's level, and only then sinks between its banks.
            freeboard = if water.is_some() {
                0.0
            } else {
                libm::fmin(freeboard + self.freeboard / EASING_STATIONS as f64, self.freeboard)
            };
            let samples = [middle[index], left[index], right[index]];
            let highest = samples.map(|sample| {
                f64::from(sample.surface)
                    - if sample.water().is_some() { JOIN_DEPTH } else { freeboard }
            });
            let fall = if water.is_some() {
                0.0
            } else {
                MIN_GRADIENT * distance(at, curve[index.saturating_sub(1)])
            };
            level = libm::fmax(highest.into_iter().fold(level - fall, libm::fmin), min_level);
            stations.push(Station { at, level, water });
        }
        ease(&mut stations);
        Some(Ok(stations))
    }

    fn figures(&self, anchor: Point, stations: &[Station]) -> Vec<Figure> {
        let vertex = |station: &Station| Vertex {
            at: station.at,
            half_width: self.width / 2.0,
            value: station.level,
        };
        let Self { blend, ragged, seed, .. } = *self;
        let line = Figure::new(anchor, stations.iter().map(vertex).collect(), false);
        let mut figures = vec![Figure { purpose: Purpose::Measure, blend, ragged, seed, ..line }];
        // The sum of the other figures is the river's rise.
        let rises = self.rises(stations);
        let places: Vec<_> = stations.iter().map(|station| station.at).collect();
        let spacing = libm::fmax(length(&places) / places.len() as f64, self.width / 8.0);
        let mut end = 0;
        for run in rises.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
            end += run.len();
            let highest = run.iter().copied().fold(0.0, libm::fmax);
            if highest > 0.0 {
                let [flat, widest] = RISEN_BANK.map(|share| share * blend);
                let slope = (RISEN_SLOPE * highest).clamp(2.0 * flat, widest);
                let half_width = self.width / 2.0 + flat;
                let own = end - run.len()..end;
                let risen = |index: usize| Vertex {
                    at: stations[index].at,
                    half_width,
                    value: if own.contains(&index) { rises[index] } else { 0.0 },
                };
                // The figure goes on with no rise, or it would lift the river that winds past it.
                let margin = (WINDING * (half_width + slope) / spacing) as usize + 1;
                let around = own.start.saturating_sub(margin)..rises.len().min(end + margin);
                figures.push(
                    Figure::new(anchor, around.map(risen).collect(), false).softened(slope, 0.0),
                );
            }
        }
        figures
    }
}

/// Lowers each level towards the levels downstream. The easing restarts where the river leaves
/// other water.
fn ease(stations: &mut [Station]) {
    let last = stations.len() - 1;
    let levels: Vec<_> = stations.iter().map(|station| station.level).collect();
    let mut reach = EASING_STATIONS;
    for (index, station) in stations.iter_mut().enumerate() {
        reach = if station.water.is_some() { 0 } else { EASING_STATIONS.min(reach + 1) };
        let count = reach.max(1);
        station.level =
            (index..index + count).map(|next| levels[next.min(last)]).sum::<f64>() / count as f64;
    }
    (0..last).rev().for_each(|index| {
        stations[index].level = libm::fmax(stations[index].level, stations[index + 1].level)
    });
}

impl Course<RiverSpec> {
    /// The whole river, or `None` if it cannot reach into the area or is entirely under other
    /// water.
    pub fn river(&self, area: Corners) -> Option<River> {
        let mut stations = self.plan_within(area)?.ok()?;
        let rises = self.spec().rises(&stations);
        stations.iter_mut().zip(rises).for_each(|(station, rise)| station.level += rise);
        // The river begins and ends where it meets other water.
        let is_dry = |station: &Station| {
            station.water.is_none_or(|water| water - station.level > MAX_JOIN_DEPTH)
        };
        let [first, last] = [stations.iter().position(is_dry)?, stations.iter().rposition(is_dry)?];
        let stations = &stations[first.saturating_sub(1)..stations.len().min(last + 2)];
        let spec = self.spec();
        let point = |&Station { at: [x, z], level, .. }: &Station| {
            spec.point([x, if spec.has_sea { libm::fmax(level, 0.0) } else { level }, z])
        };
        let end = self.ground_at(&[stations.last()?.at])[0];
        let mouth = match end {
            _ if is_dry(stations.last()?) => Mouth::Border,
            GroundSample { still_depth, surface, .. } if still_depth > 0.0 => {
                if spec.has_sea && surface <= 0.0 { Mouth::Sea } else { Mouth::Lake }
            }
            GroundSample { river_depth, .. } if river_depth > 0.0 => Mouth::River,
            _ => Mouth::Border,
        };
        Some(River::named_by_source(stations.iter().map(point).collect(), mouth))
    }
}
