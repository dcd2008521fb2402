//! Finds where kept ground, which the `keep` parameter protects from erosion, blocks a river.

use super::waters::{Node, SLACK, Survey, beside};
use super::{Layer, NO_RECEIVER, PlaneName, RIVER_CELLS, StageTile, Surfaces};
use crate::base::{Corners, Threads, metres};
use crate::stencil::Window;
use crate::stencil::{TILE, TileLayer};
use crate::tiles::Address;
use std::collections::BTreeSet;

/// The most tiles that are searched on each level.
const MAX_CANDIDATES: usize = 32;

/// The positions in `area` at which rivers run onto kept ground. The search descends the pyramid
/// only where a river comes near such ground.
///
/// `clearance` names the land's plane of the metres to kept ground, and `spring_area` is the drainage
/// area from which a stream carries water.
pub fn find_dams<F: PlaneName>(
    surfaces: &Surfaces<'_>,
    area: Corners,
    clearance: F,
    spring_area: f32,
    threads: &Threads,
) -> Vec<[f64; 2]> {
    let layout = surfaces.layout;
    let first_level = layout
        .level_for(Some(metres(area[1][0] - area[0][0]) / (2 * TILE) as f64))
        .min(surfaces.level);
    let [first, last] = layout.nodes(first_level, area);
    let whole = Window { first, side: ((last[0] - first[0]) as usize + 1).min(4 * TILE) };
    let mut candidates = layout.tiles(Layer::Land, first_level, whole);
    let mut nodes = Vec::new();
    for level in first_level..=surfaces.level {
        let _held = surfaces.tiles.hold(candidates.clone(), threads, &|_| true);
        nodes = candidates
            .iter()
            .flat_map(|&address| near_kept_ground(surfaces, address, clearance, spring_area))
            .collect();
        let below = |node: &Node| {
            layout.tiles(
                Layer::Land,
                level + 1,
                Window { first: node.map(|at| 2 * at), side: 1 }.grown(SLACK as usize),
            )
        };
        candidates = nodes
            .iter()
            .flat_map(below)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .take(MAX_CANDIDATES)
            .collect();
    }
    let mut survey = Survey::new(surfaces);
    let mut source_if_kept = |node: Node| {
        survey.wet_reach(node).filter(|wet| wet.is_on_kept_ground).map(|wet| wet.source)
    };
    nodes.retain(|&node| {
        source_if_kept(node).is_some_and(|source| {
            source != NO_RECEIVER && source_if_kept(beside(node, source.into())).is_none()
        })
    });
    survey.positions(nodes.into_iter().map(|node| (node, [0.0; 2])))
}

/// The nodes of a land tile at which a river may meet kept ground on a finer level.
fn near_kept_ground<F: PlaneName>(
    surfaces: &Surfaces<'_>,
    address: Address,
    clearance: F,
    spring_area: f32,
) -> Vec<Node> {
    /// Factor by which a river's drainage area may still grow on finer levels.
    const MAX_GROWTH: f32 = 2.0;
    /// Cells by which a river may still move on finer levels.
    const MAX_SHIFT: f32 = 3.0;
    let Some(tile) = surfaces.tiles.get_as::<StageTile<F>>(address) else { return vec![] };
    let Some(clearance) = tile.plane(clearance) else { return vec![] };
    let cell = surfaces.layout.cell(address.level) as f32;
    let window = Layer::Land.window(address);
    // Rivers too small for this level to have may appear on any kept ground.
    let has_finer_rivers = spring_area < MAX_GROWTH * RIVER_CELLS * cell * cell;
    let near = tile.reaches.iter().filter(|reach| {
        MAX_GROWTH * reach.drainage_area >= spring_area
            && clearance[reach.node as usize] <= MAX_SHIFT * cell
    });
    let kept = (0..window.count()).filter(|&node| has_finer_rivers && clearance[node] == 0.0);
    near.map(|reach| reach.node as usize).chain(kept).map(|node| window.index(node)).collect()
}
