//! Finds where kept ground, which the `keep` parameter protects from erosion, blocks a river.

use super::Rivers;
use super::layout::Layer;
use super::network::NO_RECEIVER;
use super::stored::{Field, StageTile};
use super::waters::{Node, SLACK, Survey, beside};
use landform_core::base::{Corners, Threads, metres};
use landform_core::stencil::Window;
use landform_core::stencil::{TILE, TileLayer};
use landform_core::tiles::Address;
use std::collections::BTreeSet;

/// The most tiles that are searched on each level.
const MAX_CANDIDATES: usize = 32;

/// The positions in `area` at which rivers run onto kept ground. The search descends the pyramid
/// only where a river comes near such ground.
pub(super) fn find(rivers: &Rivers, area: Corners, threads: &Threads) -> Vec<[f64; 2]> {
    let pyramid = &rivers.pyramid;
    let layout = &pyramid.layout;
    if pyramid.inputs.keep.is_none() {
        return vec![];
    }
    let first_level = layout
        .level_for(Some(metres(area[1][0] - area[0][0]) / (2 * TILE) as f64))
        .min(pyramid.level);
    let [first, last] = layout.nodes(first_level, area);
    let whole = Window { first, side: ((last[0] - first[0]) as usize + 1).min(4 * TILE) };
    let mut candidates = layout.tiles(Layer::Land, first_level, whole);
    let mut nodes = Vec::new();
    for level in first_level..=pyramid.level {
        let _held = rivers.tiles.hold(candidates.clone(), threads, &|_| true);
        nodes = candidates.iter().flat_map(|&address| near_kept_ground(rivers, address)).collect();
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
    let mut survey = Survey::new(rivers);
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
fn near_kept_ground(rivers: &Rivers, address: Address) -> Vec<Node> {
    /// Factor by which a river's drainage area may still grow on finer levels.
    const MAX_GROWTH: f32 = 2.0;
    /// Cells by which a river may still move on finer levels.
    const MAX_SHIFT: f32 = 3.0;
    let pyramid = &rivers.pyramid;
    let Some(tile) = rivers.tiles.get_as::<StageTile>(address) else { return vec![] };
    let Some(clearance) = tile.plane(Field::Clearance) else { return vec![] };
    let cell = pyramid.layout.cell(address.level) as f32;
    let window = Layer::Land.window(address);
    // Rivers too small for this level to have may appear on any kept ground.
    let has_finer_rivers =
        pyramid.model.spring_area < MAX_GROWTH * super::land::RIVER_CELLS * cell * cell;
    let near = tile.reaches.iter().filter(|reach| {
        MAX_GROWTH * reach.drainage_area >= pyramid.model.spring_area
            && clearance[reach.node as usize] <= MAX_SHIFT * cell
    });
    let kept = (0..window.count()).filter(|&node| has_finer_rivers && clearance[node] == 0.0);
    near.map(|reach| reach.node as usize).chain(kept).map(|node| window.index(node)).collect()
}
