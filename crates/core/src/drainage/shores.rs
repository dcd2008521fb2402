//! Lake queries: each lake is flood-filled from one of its nodes, and then outlined.

use super::NO_RECEIVER;
use super::waters::{Node, Survey, beside};
use crate::tiles::Address;
use crate::water::LakeExt;
use crate::water::{Lake, rim_of};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The cells that a lake's rectangle has to spare on each side.
const MARGIN: f64 = 1.5;
/// Bisection steps in the search for the waterline between two nodes.
const BISECTIONS: i32 = 6;

/// A lake is remembered under each square of this many nodes that it covers, if it has as many itself.
const MEMO_SIDE: i64 = 32;

/// A lake and the nodes that it covers.
#[derive(Debug)]
struct Found {
    nodes: BTreeSet<Node>,
    lake: Lake,
}

/// The whole of every lake that covers any of the `drowned` nodes.
pub fn lakes(survey: &mut Survey<'_>, drowned: Vec<Node>) -> Vec<Lake> {
    let mut seen = BTreeSet::<Node>::new();
    let mut lakes = Vec::new();
    for &start in &drowned {
        if let Some(level) = survey.lake(start).filter(|_| !seen.contains(&start)) {
            let Found { nodes, lake } = &*find(survey, start, level);
            lakes.push(lake.clone());
            if nodes.len() < drowned.len() {
                seen.extend(nodes);
            } else {
                seen.extend(drowned.iter().filter(|node| nodes.contains(*node)));
            }
        }
    }
    lakes
}

/// The lake at a node. A large one is kept for later queries.
fn find(survey: &mut Survey<'_>, start: Node, level: f32) -> Arc<Found> {
    let surfaces = survey.surfaces;
    let topic = level.to_bits().into();
    let square =
        |node: &Node| Address::new(0, surfaces.level, node.map(|at| at.div_euclid(MEMO_SIDE)));
    let known = surfaces.tiles.recall::<Found>(topic, square(&start));
    known.filter(|known| known.nodes.contains(&start)).unwrap_or_else(|| {
        let nodes = flood(survey, start, level);
        let found = Arc::new(Found { lake: describe(survey, &nodes, level), nodes });
        // Where a lake that wraps around the world ends depends on where it was entered.
        let repeats = surfaces.layout.axes.iter().any(|axis| axis.period(surfaces.level).is_some());
        if !repeats && found.nodes.len() >= MEMO_SIDE as usize {
            let squares: BTreeSet<_> = found.nodes.iter().map(square).collect();
            let bytes =
                2 * size_of::<Node>() * found.nodes.len() + size_of_val(&found.lake.outline[..]);
            let share = bytes / squares.len();
            squares
                .into_iter()
                .for_each(|square| surfaces.tiles.remember(topic, square, &found, share));
        }
        found
    })
}

/// The connected nodes that lie under the lake at `level`, found from `start`.
fn flood(survey: &mut Survey<'_>, start: Node, level: f32) -> BTreeSet<Node> {
    let surfaces = survey.surfaces;
    let periods = surfaces.layout.axes.map(|axis| axis.period(surfaces.level).unwrap_or(i64::MAX));
    // A lake that wraps around a repeating world has to end somewhere.
    let is_near = |node: Node| (0..2).all(|axis| (node[axis] - start[axis]).abs() < periods[axis]);
    let mut nodes = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some(node) = waiting.pop() {
        for next in (0..8).map(|side| beside(node, side)) {
            if !nodes.contains(&next) && is_near(next) && survey.lake(next) == Some(level) {
                nodes.insert(next);
                waiting.push(next);
            }
        }
    }
    nodes
}

/// Measures the lake that covers `nodes`: its area, deepest point, outlet and outline.
fn describe(survey: &mut Survey<'_>, nodes: &BTreeSet<Node>, level: f32) -> Lake {
    let surfaces = survey.surfaces;
    let [across, down] = surfaces.layout.axes.map(|axis| axis.cell(surfaces.level));
    let mut lowest = |nodes: &mut dyn Iterator<Item = Node>| {
        let ground = |node: Node| (survey.shore(node).map_or(f32::MAX, |[ground, _]| ground), node);
        nodes.map(ground).min_by(|a, b| a.0.total_cmp(&b.0)).expect("a lake has a node and a rim").1
    };
    let deepest = lowest(&mut nodes.iter().copied());
    let around = nodes.iter().flat_map(|&node| (0..8).map(move |side| beside(node, side)));
    let lowest_rim = lowest(&mut around.filter(|node| !nodes.contains(node)));

    // A river that leaves, and does not come back, is its outflow.
    let mut is_terminal = false;
    let mut outflow: Option<(f32, Node)> = None;
    for &node in nodes {
        let Some(reach) = survey.wet_reach(node).map(|wet| wet.reach) else { continue };
        is_terminal |= reach.direction == NO_RECEIVER;
        let next = (reach.direction != NO_RECEIVER)
            .then(|| beside(node, reach.direction.into()))
            .filter(|next| !nodes.contains(next));
        outflow = next
            .map(|next| (reach.distance_to_mouth, next))
            .filter(|(along, _)| outflow.is_none_or(|(least, _)| *along < least))
            .or(outflow);
    }
    let outlet = outflow.filter(|_| !is_terminal).map_or(lowest_rim, |(_, node)| node);

    let deepest = (deepest, survey.wet_offset(deepest));
    let outline = outline(survey, nodes, level);
    let distance = |&&([column, row], [east, south]): &&(Node, [f32; 2])| {
        libm::hypotf((column - outlet[0]) as f32 + east, (row - outlet[1]) as f32 + south)
    };
    let outlet = *outline
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .expect("a lake has a shore");
    let outline = survey.positions(outline.into_iter());
    let corner = |pick: fn(f64, f64) -> f64, by: f64| {
        let [x, z] =
            outline.iter().fold(outline[0], |[x, z], point| [pick(x, point[0]), pick(z, point[1])]);
        [x + by * across, z + by * down]
    };
    let places = survey.positions([deepest, outlet].into_iter());
    let area = nodes.len() as f64 * across * down;
    let corners = [corner(libm::fmin, -MARGIN), corner(libm::fmax, MARGIN)];
    let mut lake = Lake::new(level, area, places[0], places[1], corners);
    lake.is_terminal = is_terminal;
    lake.outline = outline;
    lake
}

/// The points along the outer shore at which the ground meets `level`, each as a node and an offset
/// in cells.
fn outline(survey: &mut Survey<'_>, nodes: &BTreeSet<Node>, level: f32) -> Vec<(Node, [f32; 2])> {
    let rim: Vec<_> =
        rim_of(nodes).into_iter().map(|[wet, dry]| (wet, survey.wet_offset(wet), dry)).collect();
    let place = |(&(wet, start, dry), &share): (&(Node, [f32; 2], Node), &f32)| {
        (
            wet,
            [0, 1].map(|axis| start[axis] + ((dry[axis] - wet[axis]) as f32 - start[axis]) * share),
        )
    };
    let mut shares = vec![0.5; rim.len()];
    for round in 0..BISECTIONS {
        let grounds = survey.ground(rim.iter().zip(&shares).map(place));
        for (share, ground) in shares.iter_mut().zip(grounds) {
            *share += libm::scalbnf(if ground < level { 0.25 } else { -0.25 }, -round);
        }
    }
    rim.iter().zip(&shares).map(place).collect()
}
