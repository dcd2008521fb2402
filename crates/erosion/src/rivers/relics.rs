//! What a meandering river has left on its floodplain: oxbow lakes, and the scroll bars inside its bends.
//!
//! Lengths are in widths of the river, unless they are called cells. Those are an [`Ancestor`]'s.

use super::ancestors::{Ancestor, Anchor};
use super::finish::stamp;
use super::levels::{still, surface};
use super::model::Model;
use super::stored::Field;
use super::tuning::TUNING;
use super::vector::{length, unit};
use super::{SeedPurpose, channels};
use channels::Segment;
use landform_core::drainage::{Curve, segments};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};
use std::iter::successors;

/// A river leaves relics where it is at least this free to meander.
const MIN_FREEDOM: f32 = 0.6;
/// Relics are looked for this many cells inside an ancestor's window, which holds all that shapes them.
const MARGIN: usize = 17;
/// The points along an oxbow.
const POINTS: usize = 21;
/// The least and the greatest radius of an oxbow.
const RADIUS: [f32; 2] = [1.9, 3.0];
/// The least and the greatest angle from the middle of an oxbow to each horn, in radians.
const SWEEP: [f32; 2] = [1.5, 2.6];
/// The most by which an oxbow is longer, away from the river, than it is wide.
const STRETCH: f32 = 1.45;
/// The dry land between the middle of an oxbow's channel and any river, in cells.
const CLEARANCE: f32 = 1.0;
/// An oxbow has the level of its river this many steps downstream, so that no river near it is lower.
const LEVEL_STEPS: usize = 12;
/// An oxbow's hollow is this many times as deep as its water lies under the floodplain.
const DEPTH: f32 = 2.4;
/// The half width of that hollow's bed, and the width of each bank.
const HOLLOW: [f32; 2] = [0.28, 0.6];
/// An oxbow holds water on a level where its river is at least this many of that level's cells wide.
const MIN_WET_WIDTH: f32 = 0.6;
/// The swales inside a bend, and the distance between them.
const SWALES: (u64, f32) = (7, 0.5);
/// A swale's depth, in freeboards of a river that is one natural cell wide.
const SWALE_DEPTH: f32 = 0.8;
/// Ramp of swales over the river's curvature times its width.
const BENT: [f32; 2] = [0.06, 0.2];

/// A bend that the river has cut off.
pub(super) struct Oxbow {
    anchor: Anchor,
    node: u32,
    points: [[f32; 2]; POINTS],
    /// The metres from its water up to the floodplain, at each point.
    banks: [f32; POINTS],
    /// The river's width, in cells.
    width: f32,
    level: f32,
    /// Of two oxbows that overlap, the one with the greater rank stays.
    rank: f32,
    /// From 0, for one that has silted up, to 1.
    youth: f32,
    is_wet: bool,
}

/// The oxbows of the rivers that got their meanders on an ancestor's level.
pub(super) fn oxbows(ancestor: &Ancestor<'_>) -> Vec<Oxbow> {
    let Ancestor { pyramid, cell, rivers, land, .. } = ancestor;
    let window = rivers.window;
    let mut all: Vec<_> =
        ancestor.own_reaches(MARGIN).filter_map(|index| candidate(ancestor, index)).collect();
    if all.is_empty() {
        return all;
    }
    let mut distances = window.filled(f32::MAX);
    for reach in &rivers.reaches {
        let half_width = Model::half_width(reach.drainage_area) / cell;
        stamp(
            window,
            &reach.at_level(0.0),
            min(half_width, 3.0) + 2.5 * CLEARANCE,
            |node, distance| {
                distances[node] = min(distances[node], distance - half_width);
            },
        );
    }
    let floor = land.plane(Field::Floor, -pyramid.model.size);
    let ground = land.plane(Field::Height, 0.0);
    let lakes = window.dilated(land.plane(Field::Lake, 0.0), 2);
    let barred = ancestor.barred();
    let silt = (1.0 + TUNING.bank_height) * pyramid.model.freeboard;
    all.retain_mut(|oxbow| {
        oxbow.points.iter().zip(&mut oxbow.banks).all(|(&point, bank)| {
            let node = ancestor.node_at(oxbow.node, point);
            let above = ground[node] - oxbow.level;
            *bank = above + silt;
            distances[node] > CLEARANCE
                && floor[node] > *cell
                && (0.0..14.0 * pyramid.model.floor_slope * cell).contains(&above)
                && lakes[node] == 0.0
                && !barred[node]
        })
    });
    let overlaps = |[own, other]: [&Oxbow; 2]| {
        let [from, to] = [own, other].map(|oxbow| window.place(oxbow.node as usize));
        let apart = [0, 1].map(|axis| (to[axis] - from[axis]) as f32);
        let is_near = |a: &[f32; 2], b: &[f32; 2]| {
            length([0, 1].map(|axis| apart[axis] + b[axis] - a[axis])) < 3.5
        };
        length(apart) < 20.0
            && own.points.iter().any(|a| other.points.iter().any(|b| is_near(a, b)))
    };
    let is_first =
        |own: &Oxbow| !all.iter().any(|other| other.rank > own.rank && overlaps([own, other]));
    let mut kept = all.iter().map(is_first).collect::<Vec<_>>().into_iter();
    all.retain(|_| kept.next() == Some(true));
    all
}

/// The oxbow beside a reach, if it has one and there is room.
fn candidate(ancestor: &Ancestor<'_>, index: usize) -> Option<Oxbow> {
    let rivers = &ancestor.rivers;
    let reach = &rivers.reaches[index];
    let roll = ancestor.rolls(reach.node, SeedPurpose::Oxbows);
    if reach.history.freedom < MIN_FREEDOM || roll(0) > TUNING.oxbow_chance {
        return None;
    }
    let below = successors(Some(index), |&index| rivers.receiver(index)).nth(LEVEL_STEPS)?;
    let level = still(surface(rivers.reaches[below].water_level));
    let width = min(2.0 * Model::half_width(reach.drainage_area) / ancestor.cell, 1.0);
    let between = |[from, to]: [f32; 2], part: u64| from + (to - from) * roll(part);
    let radius = width * between(RADIUS, 1);
    let sweep = between(SWEEP, 2);
    let stretch = between([1.0, STRETCH], 3);
    let lean = between([-0.3, 0.3], 4);
    let run = rivers.run(index);
    let side = if roll(5) < 0.5 { 1.0 } else { -1.0 };
    let out = [-run[1], run[0]].map(|part| side * part / (length(run) + f32::MIN_POSITIVE));
    let centre =
        CLEARANCE + width * between([0.4, 1.2], 6) - radius * stretch * min(libm::cosf(sweep), 0.0);
    let points = std::array::from_fn(|point| {
        let (sin, cos) = libm::sincosf(sweep * (2.0 * point as f32 / (POINTS - 1) as f32 - 1.0));
        let [away, along] = [centre + radius * stretch * cos, radius * (sin + lean * cos)];
        [
            reach.offset[0] + away * out[0] - along * out[1],
            reach.offset[1] + away * out[1] + along * out[0],
        ]
    });
    (level > 2.0 * ancestor.pyramid.model.freeboard).then(|| Oxbow {
        anchor: ancestor.anchor(reach.node),
        node: reach.node,
        points,
        banks: [0.0; POINTS],
        width,
        level,
        rank: roll(7),
        youth: ramp([0.0, 0.6], roll(8)),
        is_wet: width * ancestor.anchor(reach.node).scale() >= MIN_WET_WIDTH,
    })
}

impl Oxbow {
    /// Marks the nodes that its water may cover with its level in `ponds`, and raises `marsh` around it.
    /// `window` is the tile, grown by `margin`.
    pub fn mark(&self, window: (Window, usize), ponds: &mut [f32], marsh: &mut [f32]) {
        let reach = (HOLLOW[0] + HOLLOW[1]) * self.width;
        for &point in &self.points {
            self.anchor.around(window, (point, reach + 1.0), |node, at| {
                let distance = length([at[0] - point[0], at[1] - point[1]]);
                marsh[node] = max(marsh[node], ramp([reach + 0.4, 0.5 * reach], distance));
                if self.is_wet && distance < 0.7 * reach + 0.3 {
                    ponds[node] = self.level;
                }
            });
        }
    }

    /// The gullies that make its hollow. They run side by side, so that it has a flat bed.
    pub fn hollow(&self) -> Vec<Segment> {
        let point = |index: usize, side: f32| {
            let [before, after] =
                [index.max(1) - 1, (index + 1).min(POINTS - 1)].map(|index| self.points[index]);
            let way = [after[0] - before[0], after[1] - before[1]];
            let from_horn = index.min(POINTS - 1 - index) as f32 / (POINTS / 2) as f32;
            let size = (0.6 + 0.4 * self.youth) * (from_horn * (2.0 - from_horn)).sqrt();
            let aside = side * size * HOLLOW[0] * self.width / length(way);
            let [x, z] = self.points[index];
            let place = self.anchor.place([x - aside * way[1], z + aside * way[0]]);
            let depth = if self.is_wet { DEPTH * (0.25 + 0.75 * size) } else { size };
            (place, depth * self.banks[index])
        };
        let bank = HOLLOW[1] * self.width * self.anchor.scale();
        let piece = |index: usize, side: f32| {
            let [from, to] = [point(index, side), point(index + 1, side)];
            channels::plain(segments::gully([from.0, to.0], [from.1, to.1], bank))
        };
        (0..POINTS - 1).flat_map(|index| [-1.0, 0.0, 1.0].map(|side| piece(index, side))).collect()
    }
}

/// The swales between the scroll bars: copies of each bend, where it lay before it grew.
pub(super) fn swales(ancestor: &Ancestor<'_>) -> Vec<Segment> {
    let Ancestor { pyramid, cell, rivers, .. } = ancestor;
    let main_donors = rivers.main_donors();
    // How the heading changes over a number of steps to each side of a reach, per step.
    let turn = |index: usize, steps: usize| {
        let before = successors(Some(index), |&index| Some(main_donors[index])).nth(steps)?;
        let after = successors(Some(index), |&index| rivers.receiver(index)).nth(steps - 1)?;
        let [from, to] = [before, after].map(|index| unit(rivers.run(index)));
        Some([0, 1].map(|axis| (to[axis] - from[axis]) / (2 * steps - 1) as f32))
    };
    let mut all = Vec::new();
    for index in ancestor.own_reaches(3 * MARGIN) {
        let reach = &rivers.reaches[index];
        let Some(next) = rivers.receiver(index).filter(|_| reach.history.freedom >= MIN_FREEDOM)
        else {
            continue;
        };
        let (Some(from), Some(to)) = (turn(index, 4), turn(next, 4)) else { continue };
        let width = 2.0 * Model::half_width(reach.drainage_area) / cell;
        let run = rivers.run(index);
        let bow = |turn: [f32; 2]| 0.5 * (unit(run)[1] * turn[0] - unit(run)[0] * turn[1]);
        let curve = Curve::new([bow(from), bow(to)], 0.0, 0.008);
        let anchor = ancestor.anchor(reach.node);
        let deepest = SWALE_DEPTH
            * pyramid.model.freeboard
            * min(width * cell / pyramid.model.natural_cell, 3.0);
        let rolls = [reach.node, rivers.reaches[next].node]
            .map(|node| ancestor.rolls(node, SeedPurpose::Swales));
        for swale in 0..SWALES.0 {
            let back = width * (1.1 + SWALES.1 * swale as f32);
            let ends = [(from, &rolls[0]), (to, &rolls[1])].map(|(turn, roll)| {
                let depth = deepest * ramp(BENT, length(turn) * width) * (0.3 + roll(swale));
                (unit(turn), depth)
            });
            if from[0] * to[0] + from[1] * to[1] <= 0.0 || ends[0].1 + ends[1].1 == 0.0 {
                continue;
            }
            let joint = |piece: u8| {
                let (at, share) = curve.point(run, piece);
                let mix = |from: f32, to: f32| from + (to - from) * share;
                let inwards = unit([0, 1].map(|axis| mix(ends[0].0[axis], ends[1].0[axis])));
                let at = [0, 1].map(|axis| reach.offset[axis] + at[axis] + back * inwards[axis]);
                (anchor.place(at), mix(ends[0].1, ends[1].1))
            };
            all.extend((0..curve.pieces()).map(|piece| {
                let [from, to] = [piece, piece + 1].map(joint);
                channels::plain(segments::gully(
                    [from.0, to.0],
                    [from.1, to.1],
                    0.8 * SWALES.1 * width * anchor.scale(),
                ))
            }));
        }
    }
    all
}
