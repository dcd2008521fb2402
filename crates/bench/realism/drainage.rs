//! How water would run over a map, and how much that is like real rivers.

use crate::map::{Map, SIDES, gaussian, gradient, mean};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A stream drains at least this many samples.
const STREAM: f64 = 100.0;

pub struct Drainage {
    /// The share of the land, in percent, that would fill with water before it drained.
    pub pits: f64,
    /// The exponent of a stream's length against its basin's area (Hack, 1957).
    pub hack: f64,
    /// That of its slope against the area, negated (Flint, 1974).
    pub concavity: f64,
}

/// Where a sample drains to, and how many metres away that is.
type Link = Option<(usize, f64)>;

/// A priority flood (Barnes, Lehman and Mulla, 2014), from the sea and the border. It gives the
/// filled heights, the links, and the samples from the lowest up.
fn flood(map: &Map) -> (Vec<f64>, Vec<Link>, Vec<usize>) {
    let is_outlet = |at: usize| map.values[at] <= 0.0 || !map.is_inside(at, 1);
    let mut filled = map.with(|at| map.values[at].max(0.0)).values;
    let mut seen: Vec<_> = (0..filled.len()).map(is_outlet).collect();
    let mut links = vec![None; filled.len()];
    let mut order = Vec::new();
    // The bits of positive floats sort as they do. On a flat, the first to come is the first served.
    let outlets = (0..filled.len()).filter(|&at| seen[at]);
    let mut queue: BinaryHeap<_> =
        outlets.map(|at| Reverse((filled[at].to_bits(), 0, at))).collect();
    while let Some(Reverse((_, _, at))) = queue.pop() {
        order.push(at);
        let mut steepest = 0.0;
        for way in SIDES {
            let next = map.beside(at, way);
            let distance = map.spacing * (way[0] as f64).hypot(way[1] as f64);
            let slope = (filled[at] - filled[next]) / distance;
            if !std::mem::replace(&mut seen[next], true) {
                filled[next] = filled[next].max(filled[at]);
                links[next] = Some((at, distance));
                queue.push(Reverse((filled[next].to_bits(), order.len(), next)));
            } else if slope > steepest && !is_outlet(at) {
                steepest = slope;
                links[at] = Some((next, distance));
            }
        }
    }
    (filled, links, order)
}

pub fn measure(map: &Map) -> Drainage {
    let (filled, links, order) = flood(map);
    let mut areas = vec![1.0; filled.len()];
    let mut lengths = vec![0.0f64; filled.len()];
    let land: Vec<_> = order.iter().rev().filter_map(|&at| Some((at, links[at]?))).collect();
    for &(at, (next, distance)) in &land {
        areas[next] += areas[at];
        lengths[next] = lengths[next].max(lengths[at] + distance);
    }
    let is_pit = |at: usize| filled[at] > map.values[at];
    let streams = land.iter().filter(|(at, _)| areas[*at] >= STREAM);
    // Slopes are averaged in classes of area, four to a decade, since single ones can be 0.
    let mut classes = vec![vec![]; 10];
    for &(at, (next, distance)) in streams.clone().filter(|(at, _)| !is_pit(*at)) {
        if let Some(class) = classes.get_mut((4.0 * (areas[at] / STREAM).log10()) as usize) {
            class.push([areas[at].ln(), (filled[at] - filled[next]) / distance]);
        }
    }
    let point = |class: &Vec<[f64; 2]>| {
        [mean(class.iter().map(|pair| pair[0])), mean(class.iter().map(|pair| pair[1])).ln()]
    };
    let profile: Vec<_> = classes.iter().filter(|class| class.len() >= 30).map(point).collect();
    let sizes: Vec<_> = streams.map(|&(at, _)| [areas[at].ln(), lengths[at].ln()]).collect();
    Drainage {
        pits: 100.0 * mean(land.iter().map(|&(at, _)| is_pit(at).into())),
        hack: gradient(&sizes),
        concavity: -gradient(&profile),
    }
}

/// The share of the land's bending whose axis lies within 5° of a multiple of 45°, over the share
/// that chance would give.
pub fn grid_bias(map: &Map) -> f64 {
    let bell = gaussian(1.0, 6.0);
    let derivative = |factor: fn(f64) -> f64| -> Vec<_> {
        (-6..).zip(&bell).map(|(at, tap)| tap * factor(at.into())).collect()
    };
    let [first, second] = [derivative(|at| at), derivative(|at| at * at - 1.0)];
    let middle = mean(map.values.iter().copied());
    let centred = map.with(|at| map.values[at] - middle);
    let [xx, zz, xz] = [[&second[..], &bell], [&bell, &second], [&first, &first]]
        .map(|taps| centred.filtered(taps).values);
    let [mut aligned, mut all] = [0.0; 2];
    for at in (0..xx.len()).filter(|&at| map.values[at] > 0.0 && map.is_inside(at, 6)) {
        let [across, along] = [2.0 * xz[at], xx[at] - zz[at]];
        let angle = (across.atan2(along).to_degrees() / 2.0).rem_euclid(45.0);
        let weight = across * across + along * along;
        all += weight;
        aligned += if (5.0..40.0).contains(&angle) { 0.0 } else { weight };
    }
    aligned / all * (45.0 / 10.0)
}
