//! The rivers and lakes that are drawn above `Erode`, as part of its network.
//!
//! A drawn river keeps its course and its size, and is cut down like any other. Each level lays it
//! out anew as a chain of reaches, which nothing moves. `drawn_lakes` holds the lakes.

use super::Pyramid;
use super::boundary::{Boundary, Sink};
use super::canvas::Canvas;
use super::levels::{surface, tick};
use super::regrade;
use super::stored::{History, Network, Reach, View};
use landform_core::base::ticks;
use landform_core::drainage::{NO_RECEIVER, heading};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::max;
use landform_core::tiles::{Samples, Tile};
use serde::{Deserialize, Serialize};

/// How far drawn water changes the simulated rivers around it, in cells.
pub(super) const RADIUS: usize = RAISING_STEPS + 3;
/// The most steps over which a river is raised to the level of drawn water.
const RAISING_STEPS: usize = 4;

/// Metres east and south.
pub(super) type Point = [f64; 2];

/// Whether a reach lies on a drawn river. Those have odd ids.
#[inline]
pub(super) fn is_drawn<L, H>(reach: &landform_core::drainage::Reach<L, H>) -> bool {
    reach.river_id & 1 == 1
}

/// Makes a hash the id of a river that is not drawn.
pub(super) fn simulated_id(hash: u64) -> u64 {
    hash & !1
}

/// A drawn river, ready to be laid on any level.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Course {
    pub id: u64,
    /// Points from the source to the mouth, a little less than one finest cell apart.
    pub points: Vec<Point>,
    /// The water level at each point, which falls strictly.
    pub levels: Vec<f64>,
    /// The metres between the points.
    pub spacing: f32,
    pub half_width: f32,
    pub depth: f32,
    /// The drainage area that would give the discharge which the river starts with.
    pub drainage_area: f32,
    /// Whether the river ends in another drawn river.
    pub is_tributary: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Pool {
    pub level: f32,
    pub outline: Vec<Point>,
    pub deepest: Point,
    pub depth: f32,
    /// Whether a drawn river leaves the lake, which then has no other outflow.
    pub has_outflow: bool,
}

/// All the drawn water of one erosion, with heights above its sea level.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct DrawnTile {
    pub rivers: Vec<Course>,
    pub lakes: Vec<Pool>,
}

/// Converts positions to the nodes of one window.
pub(super) struct Placer<'a> {
    pub pyramid: &'a Pyramid,
    pub level: u8,
    pub window: Window,
}

impl Placer<'_> {
    /// A position's nearest node, counted from the window's first, and its offset from that in cells.
    pub fn place(&self, at: Point) -> ([i64; 2], [f32; 2]) {
        let [(column, east), (row, south)] = [0, 1].map(|axis| {
            let (node, within) = self.pyramid.layout.axes[axis].locate(self.level, ticks(at[axis]));
            let is_next = within >= 0.5;
            (node + i64::from(is_next) - self.window.first[axis], within - f32::from(is_next))
        });
        ([column, row], [east, south])
    }

    /// The window's nodes at a place: one at most, unless the land repeats.
    pub fn nodes(&self, place: [i64; 2]) -> impl Iterator<Item = usize> + use<> {
        let side = self.window.side as i64;
        let [columns, rows] = [0, 1].map(|axis| {
            let period = self.pyramid.layout.axes[axis].period(self.level);
            let first = period.map_or(place[axis], |period| place[axis].rem_euclid(period));
            let end = if period.is_some() || first >= side { side } else { first + 1 };
            (first.max(0)..end).step_by(period.unwrap_or(1) as usize)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| (row * side + column) as usize))
    }
}

impl DrawnTile {
    pub fn new(pyramid: &Pyramid) -> Self {
        regrade::drawn_water(pyramid)
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let is_valid =
            |river: &Course| river.points.len() == river.levels.len() && river.points.len() > 1;
        postcard::from_bytes(bytes).ok().filter(|tile: &Self| tile.rivers.iter().all(is_valid))
    }

    /// The drawn river with this id.
    pub fn river(&self, id: u64) -> Option<&Course> {
        self.rivers.iter().find(|river| river.id == id)
    }

    /// Lays the drawn rivers on `canvas`, with the drainage areas that they had on the `parent` level.
    pub fn lay_rivers(
        &self,
        boundary: &mut Boundary<'_>,
        parent: Option<&View<'_>>,
        canvas: &mut Canvas,
    ) {
        let Boundary { pyramid, level, window, .. } = *boundary;
        let placer = Placer { pyramid, level, window };
        let mut above = parent.map_or(vec![], View::reaches);
        above.retain(is_drawn);
        // The drainage area of the nearest reach upstream on the parent level.
        let gathered = |river: &Course, node: usize, distance: f32| {
            let Some(parent) = parent else { return river.drainage_area };
            let index = window.index(node);
            let is_upstream = |reach: &&Reach| {
                let own = parent.window.index(reach.node as usize);
                reach.river_id == river.id
                    && reach.distance_to_mouth >= distance
                    && (0..2).all(|axis| (2 * own[axis] - index[axis]).abs() <= 4)
            };
            above
                .iter()
                .filter(is_upstream)
                .map(|reach| reach.drainage_area)
                .fold(river.drainage_area, max)
        };
        // Each level's points include its parent's, so that a tributary still finds its river.
        let stride = 1 << (pyramid.layout.finest - level);
        let mut ends = Vec::new();
        for river in &self.rivers {
            let last = river.points.len() - 1;
            let placed: Vec<_> = (0..last)
                .step_by(stride)
                .chain([last])
                .map(|index| (index, placer.place(river.points[index])))
                .collect();
            let (end, end_offset) = placed[placed.len() - 1].1;
            for pair in placed.windows(2) {
                let [(index, (place, offset)), (_, (next, _))] = [pair[0], pair[1]];
                for node in placer.nodes(place).filter(|_| place != next && place != end) {
                    let distance_to_mouth = (last - index) as f32 * river.spacing;
                    canvas.put(Reach {
                        node: node as u32,
                        direction: heading(
                            [0; 2],
                            [0, 1].map(|axis| (next[axis] - place[axis]) as i32),
                        ),
                        is_inherited: true,
                        offset,
                        water_level: river.levels[index],
                        drainage_area: gathered(river, node, distance_to_mouth),
                        distance_to_mouth,
                        river_id: river.id,
                        history: History::default(),
                    });
                }
            }
            ends.extend(placer.nodes(end).map(|node| (river, node, end_offset)));
        }
        for (river, node, offset) in ends {
            if canvas.get(node).is_some() || !window.is_inside(node, 1) {
                continue;
            }
            let water_level = river.levels[river.levels.len() - 1];
            let drainage_area = gathered(river, node, 0.0);
            let below =
                (0..8).filter_map(|side| Some((side, canvas.get(window.beside(node, side))?)));
            let below =
                below.filter(|(_, reach)| is_drawn(reach) && reach.water_level < water_level);
            match below
                .max_by(|a, b| a.1.water_level.total_cmp(&b.1.water_level))
                .filter(|_| river.is_tributary)
            {
                Some((side, _)) => canvas.put(Reach {
                    node: node as u32,
                    direction: side as u8,
                    is_inherited: true,
                    offset,
                    water_level,
                    drainage_area,
                    distance_to_mouth: 0.0,
                    river_id: river.id,
                    history: History::default(),
                }),
                // The water finds its own way on, or ends in a pond.
                None => {
                    let level = super::levels::still(water_level as f32);
                    boundary.sinks.push(Sink {
                        node,
                        level,
                        offset: Some(offset),
                        inflow: drainage_area,
                    });
                }
            }
        }
    }
}

/// Backs up the streams that drawn water has dammed. One that is still too low after a few steps ends
/// in a pond.
pub(super) fn back_up(rivers: &mut Network) {
    let dammed = |rivers: &Network| -> Vec<_> {
        let level = |index: usize| rivers.reaches[index].water_level;
        let edges = rivers.edges().filter(|&(index, next)| {
            level(index) <= level(next) && !is_drawn(&rivers.reaches[index])
        });
        edges.map(|(index, next)| (index, level(next) + tick(level(next)))).collect()
    };
    for _ in 0..RAISING_STEPS {
        for (index, level) in dammed(rivers) {
            rivers.reaches[index].water_level = level;
        }
    }
    let ends = dammed(rivers)
        .into_iter()
        .filter(|&(index, level)| surface(level) > surface(rivers.reaches[index].water_level));
    let mut reaches = rivers.reaches.clone();
    ends.for_each(|(index, _)| reaches[index].direction = NO_RECEIVER);
    *rivers = Network::new(rivers.window, reaches);
}

impl Samples for DrawnTile {
    fn values(&self) -> &[f32] {
        &[]
    }
}

impl Tile for DrawnTile {
    fn bytes(&self) -> usize {
        let rivers = self.rivers.iter().map(|river| river.points.len() * size_of::<[f64; 3]>());
        rivers.chain(self.lakes.iter().map(|lake| size_of_val(&*lake.outline))).sum()
    }

    fn encode(&self, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(self, bytes).expect("a vector takes any bytes")
    }
}
