//! Rivers and lakes, as queries give them.

use crate::stencil::SIDES;
use std::collections::BTreeSet;

/// The discharge that a square metre of land adds to a river, in m³/s: one metre of rain a year.
pub const RUNOFF: f64 = 1.0 / 31_557_600.0;

/// A channel's mean depth as a share of the depth in its middle, for a parabolic cross-section.
pub const MEAN_DEPTH: f32 = 2.0 / 3.0;

/// The greatest value of the field `current` in a simulated river, in m/s.
pub const MAX_SPEED: f64 = 10.0;

/// The rivers and the lakes of an area.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Waters {
    /// The area's rivers.
    pub rivers: Vec<River>,
    /// The area's lakes, each of them whole.
    pub lakes: Vec<Lake>,
}

/// One stream, from its source or a lake's outlet down to its mouth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// An identifier that is the same in every query and on every machine. The pieces of one river
    /// share it: those in different rectangles, and with version 2 those above and below a lake.
    pub id: u64,
    /// Two or more points, about one erosion cell apart. The water level never rises along them.
    pub points: Vec<RiverPoint>,
    /// What the river flows into.
    pub mouth: Mouth,
}

/// A point on the centre line of a river.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// (x, y, z), where y is the water level.
    pub position: [f64; 3],
    /// The width from bank to bank, in metres.
    pub width: f32,
    /// The discharge in m³/s, if one metre of rain runs off each year.
    pub discharge: f32,
    /// The depth in the middle, in metres.
    pub depth: f32,
    /// The mean speed of the water in m/s, at which the channel carries the discharge.
    pub speed: f32,
}

/// Where a river ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mouth {
    /// In the sea.
    Sea,
    /// In a lake.
    Lake,
    /// At the border of what was eroded, or on dry land where a drawn river stops.
    Border,
    /// In a larger river, which has its last point too.
    River,
    /// Outside the rectangle that `World::waters_within` clipped the river to.
    Beyond,
}

/// Standing water above sea level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// The height of the lake's surface.
    pub level: f32,
    /// The area of the surface, in m².
    pub area: f64,
    /// The deepest point, as (x, z).
    pub deepest: [f64; 2],
    /// Where the lake overflows, or for a terminal lake the lowest point of its rim.
    pub outlet: [f64; 2],
    /// The north-west and the south-east corner of a bounding rectangle.
    pub corners: [[f64; 2]; 2],
    /// Whether rivers end in the lake and none leaves it. A drawn lake always counts as terminal.
    pub is_terminal: bool,
    /// The outer shore as (x, z), clockwise on a map. With version 1 this is empty.
    pub outline: Vec<[f64; 2]>,
}

impl RiverPoint {
    /// Interpolates linearly from this point, at a `share` of 0, to `other`, at 1.
    fn towards(self, other: Self, share: f64) -> Self {
        if share == 1.0 {
            return other;
        }
        let between = |from: f32, to: f32| from + (to - from) * share as f32;
        Self {
            position: [0, 1, 2].map(|axis| {
                self.position[axis] + (other.position[axis] - self.position[axis]) * share
            }),
            width: between(self.width, other.width),
            discharge: between(self.discharge, other.discharge),
            depth: between(self.depth, other.depth),
            speed: between(self.speed, other.speed),
        }
    }
}

/// The methods of [`RiverPoint`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(RiverPointExt)]
pub impl RiverPoint {
    fn new(position: [f64; 3], width: f32, depth: f32, discharge: f32) -> Self {
        let section = MEAN_DEPTH * width * depth;
        let speed = if section > 0.0 { discharge / section } else { 0.0 };
        Self { position, width, discharge, depth, speed }
    }
}

/// The methods of [`River`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(RiverExt)]
pub impl River
where
    Self: Sized,
{
    /// A river whose id is a hash of its first two points.
    fn named_by_source(points: Vec<RiverPoint>, mouth: Mouth) -> Self {
        let start = points.iter().take(2).flat_map(|point| point.position);
        Self {
            id: start.fold(0, |id, part| landform_noise::engine::derive_seed(id, part.to_bits())),
            points,
            mouth,
        }
    }

    /// The part of the river above sea level, for a valley that the sea has drowned. `None` if
    /// nothing is left.
    fn above_sea(mut self) -> Option<Self> {
        let dry = self.points.partition_point(|point| point.position[1] > 0.0);
        if let Some(&wet) = self.points.get(dry) {
            let last = self.points[dry.checked_sub(1)?];
            let mut mouth =
                last.towards(wet, last.position[1] / (last.position[1] - wet.position[1]));
            mouth.position[1] = 0.0;
            self.points.splice(dry.., [mouth]);
            self.mouth = Mouth::Sea;
        }
        Some(self)
    }

    /// The pieces of the river that lie in an area.
    fn clipped(&self, [from, to]: [[f64; 2]; 2]) -> Vec<Self> {
        let mut pieces = Vec::<Self>::new();
        let mut is_open = false;
        for pair in self.points.windows(2) {
            let [mut enters, mut leaves] = [0.0, 1.0];
            for axis in 0..2 {
                let [start, end] = [pair[0], pair[1]].map(|point| point.position[2 * axis]);
                let [a, b] = [from[axis], to[axis]].map(|edge| (edge - start) / (end - start));
                enters = libm::fmax(enters, libm::fmin(a, b));
                leaves = libm::fmin(leaves, libm::fmax(a, b));
            }
            let at = |share: f64| {
                let mut point = pair[0].towards(pair[1], share);
                (0..2).for_each(|axis| {
                    point.position[2 * axis] = point.position[2 * axis].clamp(from[axis], to[axis])
                });
                point
            };
            if enters < leaves {
                match pieces.last_mut().filter(|_| is_open) {
                    Some(piece) => piece.points.push(at(leaves)),
                    None => pieces.push(Self {
                        id: self.id,
                        points: vec![at(enters), at(leaves)],
                        mouth: Mouth::Beyond,
                    }),
                }
            }
            is_open = enters < leaves && leaves == 1.0;
        }
        pieces.last_mut().filter(|_| is_open).into_iter().for_each(|last| last.mouth = self.mouth);
        pieces
    }

    /// Whether one of the river's points lies in an area.
    fn touches(&self, [from, to]: [[f64; 2]; 2]) -> bool {
        self.points.iter().any(|&RiverPoint { position: [x, _, z], .. }| {
            (from[0]..=to[0]).contains(&x) && (from[1]..=to[1]).contains(&z)
        })
    }

    fn new(id: u64, points: Vec<RiverPoint>, mouth: Mouth) -> Self {
        Self { id, points, mouth }
    }
}

/// The methods of [`Lake`] that only Landform's own crates use.
#[doc(hidden)]
#[easy_ext::ext(LakeExt)]
pub impl Lake {
    /// Whether the lake's bounding rectangle overlaps an area.
    fn touches(&self, [from, to]: [[f64; 2]; 2]) -> bool {
        (0..2).all(|axis| self.corners[0][axis] <= to[axis] && self.corners[1][axis] >= from[axis])
    }

    /// A lake that overflows, and whose outline is not known.
    fn new(
        level: f32,
        area: f64,
        deepest: [f64; 2],
        outlet: [f64; 2],
        corners: [[f64; 2]; 2],
    ) -> Self {
        Self { level, area, deepest, outlet, corners, is_terminal: false, outline: Vec::new() }
    }
}

/// Traces the outer shore of a connected set of nodes, clockwise as seen on a map. Each item is a
/// node of the set and a dry node beside it.
pub fn rim_of(nodes: &BTreeSet<[i64; 2]>) -> Vec<[[i64; 2]; 2]> {
    const WEST: usize = 4;
    let beside = |node: [i64; 2], side: usize| {
        [0, 1].map(|axis| node[axis] + i64::from(SIDES[side % 8][axis]))
    };
    let Some(&first) = nodes.first() else { return vec![] };
    let mut node = first;
    let mut side = WEST;
    let mut pairs = Vec::new();
    loop {
        pairs.push([node, beside(node, side)]);
        let [diagonal, ahead] = [1, 2].map(|turn| beside(node, side + turn));
        (node, side) = match [diagonal, ahead].map(|next| nodes.contains(&next)) {
            [true, _] => (diagonal, (side + 6) % 8),
            [false, true] => (ahead, side),
            [false, false] => (node, (side + 2) % 8),
        };
        if (node, side) == (first, WEST) {
            return pairs;
        }
    }
}
