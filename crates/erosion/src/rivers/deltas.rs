//! Deltas, where a large river meets open, shallow water. A delta is a tree of distributaries, and the land
//! that they have laid down. All of its channels are level with the sea or the lake.
//!
//! Lengths are in widths of the river, unless they are called cells. Those are an [`Ancestor`]'s.

use super::SeedPurpose;
use super::ancestors::{Ancestor, Anchor};
use super::channels::{self, Segment};
use super::drawn::DrawnTile;
use super::drawn_lakes::natural_lakes;
use super::levels::surface;
use super::model::Model;
use super::stored::Field;
use super::tuning::TUNING;
use super::vector::length;
use landform_core::drainage::segments;
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};
use std::f32::consts::TAU;
use std::iter::successors;

/// No distributary ends further than this many cells from the mouth.
const MAX_LENGTH: f32 = 22.0;
/// Mouths are looked for this many cells inside an ancestor's window.
const MARGIN: usize = MAX_LENGTH as usize + 3;
/// The cells around a mouth in which open water is looked for, and the directions that are tried.
const OPEN_RADIUS: usize = 12;
const DIRECTIONS: usize = 24;
/// A river builds a delta only after this many steps outside any lake.
const FEEDING_STEPS: usize = 16;
/// A mouth is an estuary if less than this share around it is water.
const MIN_OPEN: f32 = 0.28;
/// A river that could build less far than this has no delta.
const MIN_LENGTH: f32 = 9.0;
/// The length of a distributary's steps.
const STEP: f32 = 0.8;
/// The narrowest distributary.
const MIN_WIDTH: f32 = 0.25;
/// The cells from its shore over which a delta's platform shelves, and to which its front reaches.
const PLATFORM: [f32; 2] = [2.0, 7.0];
/// The slope of that platform, and of the front where it has fallen for one cell.
const SLOPES: [f32; 2] = [0.012, 0.12];
/// The most cells that a distributary builds land to each side.
const MAX_SPREAD: f32 = 6.0;
/// How far noise moves a delta's shore.
const RAGGED: f32 = 5.0;

/// The three kinds of delta, after Galloway (1975).
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The river builds levees far out, with bays between them.
    BirdsFoot,
    /// Many distributaries fill a fan.
    Arcuate,
    /// Waves spread the sand of one mouth along the coast.
    Cuspate,
}

/// A point of a distributary.
#[derive(Clone, Copy)]
struct Point {
    /// In cells from the mouth's node.
    position: [f32; 2],
    /// It is 0 where there is no channel: on a beach ridge, and where the river has its own.
    width: f32,
    /// How far it has built land to each side.
    spread: f32,
    /// The index of the point upstream.
    before: usize,
}

pub(super) struct Delta {
    pub river_id: u64,
    anchor: Anchor,
    shape: Shape,
    points: Vec<Point>,
    /// The river's width, in cells.
    width: f32,
    /// The metres in a cell.
    cell: f32,
    /// The level of the sea or the lake.
    level: f32,
    /// The river's depth, in metres.
    depth: f32,
}

/// A distributary that has yet to be followed.
struct Branch {
    from: usize,
    heading: f32,
    /// The bearings from the mouth between which it keeps.
    sector: [f32; 2],
    width: f32,
    /// The share of its sediment that it has laid down.
    spent: f32,
    name: u64,
}

fn towards(bearing: f32, distance: f32) -> [f32; 2] {
    let (sin, cos) = libm::sincosf(bearing);
    [distance * cos, distance * sin]
}

/// The deltas of the rivers that got their meanders on an ancestor's level.
pub(super) fn find(ancestor: &Ancestor<'_>, drawn: Option<&DrawnTile>) -> Vec<Delta> {
    let Ancestor { pyramid, cell, rivers, .. } = ancestor;
    let least = Model::area_of(0.5 * TUNING.delta_width * pyramid.model.natural_cell);
    let large: Vec<_> = (ancestor.own_reaches(MARGIN))
        .filter(|&index| rivers.reaches[index].drainage_area >= least)
        .collect();
    if large.is_empty() {
        return vec![];
    }
    let lakes = ancestor.land.plane(Field::Lake, 0.0);
    // A drawn lake keeps its outline.
    let natural = natural_lakes(drawn, &lakes);
    let main_donors = rivers.main_donors();
    let ground = ancestor.land.plane(Field::Height, 0.0);
    let input = ancestor.input.plane(Field::Input, 0.0);
    let barred = ancestor.barred();
    let delta = |index: usize| {
        let reach = &rivers.reaches[index];
        let target = rivers.target(reach).filter(|_| lakes[reach.node as usize] == 0.0)?;
        let level = lakes[target];
        // A risen sea has drowned its deltas.
        let is_sea = pyramid.inputs.has_coast && rivers.receiver(index).is_none();
        // A river that skirts a lake has dropped its load where it first met it.
        let mut upstream =
            successors(Some(index), |&index| Some(main_donors[index])).take(FEEDING_STEPS);
        let is_fed = upstream.all(|index| lakes[rivers.reaches[index].node as usize] == 0.0);
        if natural[target] == 0.0 && !is_sea || level > surface(reach.water_level) || !is_fed {
            return None;
        }
        let depth = |offset: [f32; 2]| {
            let node = ancestor.node_at(reach.node, offset);
            let bed = if level > 0.0 { ground[node] } else { input[node] };
            (lakes[node] == level && bed < level && !barred[node]).then_some(level - bed)
        };
        let half_width = Model::half_width(reach.drainage_area);
        let mut delta = Delta {
            river_id: reach.river_id,
            anchor: ancestor.anchor(reach.node),
            shape: Shape::BirdsFoot,
            points: vec![Point { position: reach.offset, width: 1.0, spread: 0.0, before: 0 }],
            width: min(2.0 * half_width / cell, 1.2),
            cell: *cell,
            level,
            depth: Model::channel_depth(reach.drainage_area, half_width, 0.0),
        };
        delta.grow(&depth, &ancestor.rolls(reach.node, SeedPurpose::Deltas)).then_some(delta)
    };
    large.into_iter().filter_map(delta).collect()
}

impl Delta {
    /// Lays out the distributaries, given the `depth` of the water. Returns whether there is a delta.
    fn grow(&mut self, depth: &dyn Fn([f32; 2]) -> Option<f32>, roll: &dyn Fn(u64) -> f32) -> bool {
        let mut open = 0.0;
        let mut seaward = [0.0; 2];
        for direction in 0..DIRECTIONS {
            let bearing = TAU * direction as f32 / DIRECTIONS as f32;
            let is_wet = |&cells: &usize| depth(towards(bearing, cells as f32)).is_some();
            let share = (1..=OPEN_RADIUS).filter(is_wet).count() as f32 / OPEN_RADIUS as f32;
            open += share / DIRECTIONS as f32;
            seaward = [0, 1].map(|axis| seaward[axis] + towards(bearing, share)[axis]);
        }
        let heading = libm::atan2f(seaward[1], seaward[0]);
        // A delta would fill a pool, or dam a strait.
        let has_room = (OPEN_RADIUS / 2..=MAX_LENGTH as usize).all(|cells| {
            [-0.3, 0.0, 0.3]
                .iter()
                .any(|turn| depth(towards(heading + turn, cells as f32)).is_some())
        });
        if open < MIN_OPEN || !has_room {
            return false;
        }
        let exposure = roll(0) + open - 0.5;
        self.shape = match exposure {
            ..0.35 => Shape::BirdsFoot,
            ..0.7 => Shape::Arcuate,
            _ if self.level > 0.0 => Shape::Arcuate,
            _ => Shape::Cuspate,
        };
        let sector = [heading - 1.1, heading + 1.1];
        let mut branches =
            vec![Branch { from: 0, heading, sector, width: 1.0, spent: 0.0, name: 1 }];
        while let Some(branch) = branches.pop() {
            branches.extend(self.follow(branch, depth, roll).into_iter().flatten());
        }
        let furthest = self.points.iter().map(|point| length(point.position)).fold(0.0, max);
        if self.shape == Shape::Cuspate {
            self.spread_along_coast(heading, furthest);
        }
        furthest > MIN_LENGTH * self.width
    }

    /// Adds the beach ridges to each side of a delta that reaches `furthest` cells towards `heading`.
    fn spread_along_coast(&mut self, heading: f32, furthest: f32) {
        const RIDGES: u8 = 8;
        for side in [-1.0, 1.0] {
            for share in (1..=RIDGES).map(|ridge| f32::from(ridge) / f32::from(RIDGES)) {
                let rest = 1.0 - share;
                let [along, out] = [
                    towards(heading + side * 0.25 * TAU, share * furthest),
                    towards(heading, 0.45 * rest * rest * furthest),
                ];
                let spread = min(0.33 * furthest * (0.3 + 0.7 * rest), MAX_SPREAD);
                let position = [along[0] + out[0], along[1] + out[1]];
                self.points.push(Point { position, width: 0.0, spread, before: 0 });
            }
        }
    }

    /// Follows one distributary to its end, or to the two into which it splits.
    fn follow(
        &mut self,
        branch: Branch,
        depth: &dyn Fn([f32; 2]) -> Option<f32>,
        roll: &dyn Fn(u64) -> f32,
    ) -> Option<[Branch; 2]> {
        let Branch { mut from, mut heading, sector, width, mut spent, name } = branch;
        let roll = |part: u64| roll(name << 8 | part);
        let (sediment, split_at) = match self.shape {
            Shape::BirdsFoot => (0.75 + 0.5 * roll(0), 7.0 + 5.0 * roll(1)),
            Shape::Arcuate => (0.7, 4.5 + 3.0 * roll(1)),
            Shape::Cuspate => (0.5, f32::MAX),
        };
        let sediment = sediment * TUNING.delta_sediment;
        let mut swerve = 0.0;
        for step in 0.. {
            let at = self.points[from].position;
            let far = length(at) / self.width;
            let room = (sector[1] - sector[0]) * far;
            if step > 3 && room > split_at && width > 1.6 * MIN_WIDTH && spent < 0.8 {
                let share = 0.25 + 0.5 * roll(2);
                let middle = sector[0] + (sector[1] - sector[0]) * share;
                let part = |sector: [f32; 2], share: f32, turn: f32, name: u64| Branch {
                    from,
                    heading: heading + turn,
                    sector,
                    width: width * share.sqrt(),
                    spent,
                    name,
                };
                return Some([
                    part([sector[0], middle], share, -0.8 * (1.0 - share), 2 * name),
                    part([middle, sector[1]], 1.0 - share, 0.8 * share, 2 * name + 1),
                ]);
            }
            let goal = towards(sector[0].midpoint(sector[1]), (far + 4.0) * self.width);
            let [cos, sin] = towards(heading, 1.0);
            let way = [goal[0] - at[0], goal[1] - at[1]];
            swerve = 0.7 * swerve + 0.25 * (roll(3 + step) - 0.5) * min(room / 5.0, 1.0);
            heading += 0.25 * (cos * way[1] - sin * way[0]) / length(way) + swerve;
            let position = [0, 1].map(|axis| at[axis] + towards(heading, STEP * self.width)[axis]);
            // The shore runs through the first cells.
            let depth = depth(position).or((length(position) < 3.0).then_some(0.0))?;
            let cost =
                STEP * (1.0 + depth / (TUNING.delta_depth * self.width * self.cell)) / sediment;
            spent = max(spent + cost, length(position) / (MAX_LENGTH - 1.0));
            let left = max(1.0 - spent, 0.0);
            let spread = match self.shape {
                Shape::BirdsFoot => {
                    (1.0 + 1.8 * width + 0.5 * room * left * left) * min(5.0 * left, 1.0)
                }
                Shape::Arcuate => min(1.5 + 0.75 * room, 22.0 * left),
                Shape::Cuspate => 9.0 * left * (0.4 + 0.6 * left),
            };
            // Each channel runs on a little past its land.
            let spread =
                if spent < 1.0 { min(spread * self.width, MAX_SPREAD) } else { -PLATFORM[0] };
            let width = if depth > 0.0 { width } else { 0.0 };
            self.points.push(Point { position, width, spread, before: from });
            from = self.points.len() - 1;
            if spent > 1.0 + 2.0 * cost || length(position) > MAX_LENGTH || step > 100 {
                break;
            }
        }
        None
    }

    /// Raises `top` to the surface of the delta, and `cover` to 1 on its levees and to 2 on its marsh.
    /// `window` is the tile, grown by a margin.
    pub fn deposit(
        &self,
        window: (Window, usize),
        (noise, freeboard): (&[f32], f32),
        [top, cover]: [&mut [f32]; 2],
    ) {
        let mut inland = window.0.filled(f32::MIN);
        let mut from_channel = window.0.filled(f32::MAX);
        for point in &self.points {
            self.anchor.around(window, (point.position, point.spread + PLATFORM[1]), |node, at| {
                let distance = length([at[0] - point.position[0], at[1] - point.position[1]]);
                inland[node] = max(inland[node], point.spread - distance);
                from_channel[node] =
                    min(from_channel[node], distance / self.width - 0.5 * point.width);
            });
        }
        let ragged = self.width * RAGGED * if self.shape == Shape::Cuspate { 0.2 } else { 1.0 };
        for node in (0..inland.len()).filter(|&node| inland[node] > -PLATFORM[1]) {
            let inland = inland[node] + ragged * noise[node] * ramp([0.0, 1.5], from_channel[node]);
            let levee = ramp([2.2, 0.6], from_channel[node]);
            let front = max(-inland - PLATFORM[0], 0.0);
            let height = min(SLOPES[0] * inland * self.cell, freeboard * (0.6 + 1.4 * levee))
                - SLOPES[1] * front * front * self.cell;
            top[node] = max(top[node], self.level + height);
            let marsh = if self.shape == Shape::Cuspate { 0.0 } else { 1.0 - levee };
            cover[node] = max(cover[node], ramp([-1.5, -0.5], inland) * (1.0 + marsh));
        }
    }

    /// The segments of the distributaries.
    pub fn channels(&self) -> impl Iterator<Item = Segment> {
        self.points[1..].iter().filter(|point| point.width > 0.0).map(|point| {
            let before = &self.points[point.before];
            self.channel(
                [before, point].map(|point| self.anchor.place(point.position)),
                point.width,
            )
        })
    }

    /// The creek that takes a stream's mouth at `place`, in cells of the tile, to the nearest distributary.
    /// `None` if the delta does not block that mouth, or if it is further than `reach` of those cells.
    pub fn creek(&self, place: [f32; 2], half_width: f32, reach: f32) -> Option<Segment> {
        let distance = |point: &Point| {
            let at = self.anchor.place(point.position);
            length([at[0] - place[0], at[1] - place[1]])
        };
        let scale = self.anchor.scale();
        let blocks = self.points.iter().any(|point| distance(point) < (point.spread + 1.0) * scale);
        let nearest = self
            .points
            .iter()
            .filter(|point| point.width > 0.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (self.level == 0.0 && blocks && distance(nearest) < reach).then(|| {
            let width = 2.0 * half_width / (scale * self.width);
            self.channel([place, self.anchor.place(nearest.position)], min(width, 1.0))
        })
    }

    fn channel(&self, ends: [[f32; 2]; 2], width: f32) -> Segment {
        let half_width = 0.5 * width * self.width * self.anchor.scale();
        channels::plain(segments::still(ends, self.level, half_width, self.depth * width.sqrt()))
    }
}
