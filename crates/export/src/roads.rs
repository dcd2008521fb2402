//! What is built along roads, once each, however many links share them.

use landform::RoadCourse;
use std::collections::BTreeSet;

type Vector = [f64; 3];

/// The metres between the posts of a bridge, and the most of them that one has on each side.
const POST_SPACING: f64 = 2.5;
const MAX_POSTS: usize = 400;
/// Every so many posts, one is a pier that stands in the water.
const POSTS_PER_PIER: usize = 2;

/// A box of a bridge.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    /// The middles of its two ends.
    pub ends: [Vector; 2],
    /// Half its width, to the right as seen from the first end.
    pub right: Vector,
    /// Half its height.
    pub up: Vector,
}

fn plus(a: Vector, b: Vector, times: f64) -> Vector {
    [0, 1, 2].map(|axis| a[axis] + times * b[axis])
}

fn length([x, y, z]: Vector) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

/// The same key for a stretch in both directions.
fn key(ends: [Vector; 2]) -> [[u64; 3]; 2] {
    let [a, b] = ends.map(|end| end.map(f64::to_bits));
    [a.min(b), a.max(b)]
}

/// The roads, widest first, without the stretches that an earlier one has too.
pub fn distinct_roads(mut roads: Vec<RoadCourse>) -> Vec<RoadCourse> {
    let networks = roads.partition_point(|road| road.link.is_none());
    roads[networks..].sort_by(|a, b| b.width.total_cmp(&a.width));
    let mut distinct: Vec<_> = roads.drain(..networks).collect();
    let mut seen = BTreeSet::new();
    for road in roads {
        let is_new: Vec<_> =
            road.points.windows(2).map(|pair| seen.insert(key([pair[0], pair[1]]))).collect();
        let mut start = 0;
        for run in is_new.chunk_by(|a, b| a == b) {
            if run[0] {
                let mut part = road.clone();
                part.points = road.points[start..=start + run.len()].to_vec();
                part.crossings
                    .retain(|crossing| crossing.ends.iter().all(|end| part.points.contains(end)));
                distinct.push(part);
            }
            start += run.len();
        }
    }
    distinct
}

/// The beams of a road's bridges: decks with two rails, on posts.
pub fn bridge_beams(road: &RoadCourse) -> Vec<Beam> {
    const UP: Vector = [0.0, 1.0, 0.0];
    let half = f64::from(road.width) / 2.0;
    let scaled = |vector: Vector, times: f64| vector.map(|part| part * times);
    let mut beams = Vec::new();
    for crossing in &road.crossings {
        let deck = road.deck(crossing);
        let span: f64 = deck.windows(2).map(|pair| length(plus(pair[1], pair[0], -1.0))).sum();
        let posts = ((span / POST_SPACING).ceil() as usize).clamp(1, MAX_POSTS);
        let post_at = |post: usize| {
            let along = (post * (deck.len() - 1)) as f64 / posts as f64;
            let before = (along as usize).min(deck.len() - 2);
            plus(deck[before], plus(deck[before + 1], deck[before], -1.0), along - before as f64)
        };
        let axes_at = |post: usize| {
            let [x, _, z] =
                plus(post_at((post + 1).min(posts)), post_at(post.saturating_sub(1)), -1.0);
            [[x, 0.0, z], [-z, 0.0, x]].map(|way| scaled(way, 1.0 / length(way)))
        };
        for post in (0..=posts).filter(|_| span > 0.0) {
            let [ahead, right] = axes_at(post);
            let beside = |post: usize, side: f64, height: f64| {
                plus(plus(post_at(post), axes_at(post)[1], side), UP, height)
            };
            let mut along = |ends, width: f64, height: f64| {
                beams.push(Beam { ends, right: scaled(right, width), up: scaled(UP, height) })
            };
            if post < posts {
                // The deck's boards overlap, so that a bend leaves no gap, and its ends rest on the ground.
                let reach = |end: usize| if end.is_multiple_of(posts) { 1.0 } else { 0.25 };
                let ends = [(post, -1.0), (post + 1, 1.0)]
                    .map(|(end, way)| plus(beside(end, 0.0, -0.05), ahead, way * reach(end)));
                along(ends, half + 0.3, 0.16);
                for (side, height) in [(-half, 0.6), (-half, 1.1), (half, 0.6), (half, 1.1)] {
                    along([post, post + 1].map(|end| beside(end, side, height)), 0.05, 0.06);
                }
            }
            for side in [-half, half] {
                let top @ [x, y, z] = beside(post, side, 1.25);
                let foot = if post.is_multiple_of(POSTS_PER_PIER) {
                    crossing.water[1] - 2.0
                } else {
                    y - 1.4
                };
                beams.push(Beam {
                    ends: [[x, foot, z], top],
                    right: scaled(right, 0.09),
                    up: scaled(ahead, -0.09),
                });
            }
        }
    }
    beams
}

impl Beam {
    /// The corners of its six faces, each counter-clockwise seen from outside.
    pub fn faces(&self) -> [[Vector; 4]; 6] {
        let corner = |end: usize, side: usize| {
            let [right, up] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]][side % 4];
            plus(plus(self.ends[end], self.right, right), self.up, up)
        };
        std::array::from_fn(|face| match face {
            4 => [3, 2, 1, 0].map(|side| corner(0, side)),
            5 => [0, 1, 2, 3].map(|side| corner(1, side)),
            side => [corner(0, side), corner(0, side + 1), corner(1, side + 1), corner(1, side)],
        })
    }
}
