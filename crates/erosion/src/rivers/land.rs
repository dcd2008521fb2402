//! The land stage: solves the law of adjoining tiles for heights, and routes rivers over them. Every
//! pass reads a fixed radius, and the halo is the sum of those radii, so any window gives the same
//! bits.

use super::boundary::{self, Boundary, FAR, UNREACHED};
use super::glaciers::{self, NO_ICE, NO_TROUGH, Troughs};
use super::heights::{Law, is_drowned};
use super::levels::{self, still};
use super::relief::Relief;
use super::routing::{NO_DIRECTION, Router};
use super::stored::{Field, History, Network, Reach, StageTile};
use super::{Pyramid, SeedPurpose, drawn, hairpins, meanders};
use landform_core::drainage::{
    Layer, RECOUNT_STEPS, RIVER_CELLS, accumulate, join, pass_on_captures, recount, untangle,
};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, least, zip};
use landform_core::tiles::Needs;

/// How many passes a level runs.
struct Iterations {
    /// Sweeps of the height solver: over all nodes, and then over lakes. No node is further than
    /// the first from a river, a sink or the sea.
    sweeps: [usize; 2],
    /// Steps over which drainage area is accumulated and a new stream is followed.
    hops: usize,
}

fn iterations(pyramid: &Pyramid, level: u8) -> Iterations {
    match level {
        // Gentle erosion leaves lakes that are as wide as the sinks are apart.
        0 if pyramid.model.depth < 1.0 => Iterations { sweeps: [28, 36], hops: 28 },
        0 => Iterations { sweeps: [28, 10], hops: 28 },
        _ => Iterations { sweeps: [14, 2], hops: 9 },
    }
}

/// Cells around a tile that its land depends on.
pub(super) fn halo(pyramid: &Pyramid, level: u8) -> usize {
    let Iterations { sweeps, hops } = iterations(pyramid, level);
    // The routing and the untangling each read one node further.
    boundary::margin(pyramid) + sweeps[0] + sweeps[1] + 2 + hops + (hops + 1).max(RECOUNT_STEPS)
}

/// Where the water runs on a window.
pub(super) struct Flow {
    /// The ground, or the water on it.
    pub heights: Vec<f32>,
    pub directions: Vec<f32>,
    /// The number of nodes that drain through each.
    pub counts: Vec<f32>,
    pub drainage_area: Vec<f32>,
    /// The sum of the heights that drain through each node, in a world with glaciers.
    pub basin_heights: Option<Vec<f32>>,
}

/// The heights that snow falls on. A coarse level has the valleys, but lacks the ridges between them.
pub(super) fn snow_heights(boundary: &Boundary<'_>, heights: &[f32]) -> Option<Vec<f32>> {
    boundary.pyramid.model.ice.as_ref()?;
    Some(zip([heights, &boundary.input], |[height, input]| min(height, input).midpoint(input)))
}

/// Makes the land of one tile.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, level: u8, tile: Window) -> StageTile {
    let Iterations { sweeps, hops } = iterations(pyramid, level);
    let window = tile.grown(halo(pyramid, level));
    let Some(mut boundary) = Boundary::new(pyramid, needs, (Layer::Land, level), window) else {
        return StageTile::default();
    };
    let routed = boundary::margin(pyramid) + sweeps[0] + sweeps[1];
    let slopes = pyramid.view(needs, Layer::Slopes, level, window);
    let law = Law { aim: slopes.plane(Field::Aim, 0.0), length: slopes.plane(Field::Length, 1.0) };
    let heights = boundary.march(&law, sweeps, Some(boundary::margin(pyramid)));
    if (1..pyramid.layout.finest).contains(&level) {
        let lakes =
            zip(
                [&heights, &boundary.bed],
                |[own, bed]| if is_drowned(own, bed) { still(own) } else { 0.0 },
            );
        meanders::plan(&mut boundary, &lakes);
        glaciers::cut(&mut boundary, &lakes);
    }
    hairpins::open(&mut boundary.rivers, boundary.cell);
    pass_on_captures(&mut boundary.rivers, sweeps[0] + 3 + hops);
    let directions = Router::new(&boundary).route::<true>(&boundary, &heights, routed);
    let directions = untangle(window, &directions, &heights);
    let drained = |rain: &[f32]| accumulate(window, &directions, rain, hops, Some(routed + 2));
    let counts = drained(&window.filled(1.0));
    let inputs = &pyramid.inputs;
    let drainage_area =
        match inputs.rain.is_some() || inputs.keep.is_some() || inputs.drawn.is_some() {
            true => drained(&boundary.rain(needs)),
            false => zip([&counts], |[count]| count * (boundary.cell * boundary.cell)),
        };
    let basin_heights = snow_heights(&boundary, &heights).map(|heights| drained(&heights));
    let flow = Flow { heights, directions, counts, drainage_area, basin_heights };
    let mut rivers = network(&boundary, needs, &flow, routed + 2 + hops, |_| 0.0);
    join(&mut rivers, hops, boundary.cell, |node| river_id(&boundary, node));
    for reach in rivers.reaches.iter_mut().filter(|reach| !reach.is_inherited) {
        reach.river_id = drawn::simulated_id(reach.river_id);
    }
    let drawn = rivers.reaches.iter().enumerate().filter(|(_, reach)| drawn::is_drawn(reach));
    let drawn: Vec<_> = drawn.map(|(index, reach)| (index, reach.drainage_area)).collect();
    recount(&mut rivers, &flow.drainage_area);
    for (index, drainage_area) in drawn {
        let reach = &mut rivers.reaches[index];
        reach.drainage_area = max(reach.drainage_area, drainage_area);
    }
    let crop = |(field, plane): (Field, Vec<f32>)| (field, window.cropped(&plane, tile));
    let mut planes: Vec<_> =
        planes(boundary, flow, &rivers).into_iter().map(crop).filter(is_stored).collect();
    if level < pyramid.layout.finest {
        planes.extend(Relief::new(pyramid, needs, level, tile).planes());
    }
    StageTile::new(planes, rivers.cropped(halo(pyramid, level)))
}

/// The id of a simulated river that ends at a node.
pub(super) fn river_id(boundary: &Boundary<'_>, node: usize) -> u64 {
    let Boundary { pyramid, level, window, .. } = *boundary;
    drawn::simulated_id(pyramid.layout.node_hash(
        level,
        window.index(node),
        pyramid.seed(SeedPurpose::Names),
    ))
}

/// The inherited and drawn rivers, and the streams that are large enough to join them. `steps`
/// orders the nodes of level ground that their heights do not.
pub(super) fn network(
    boundary: &Boundary<'_>,
    needs: Needs<'_>,
    flow: &Flow,
    margin: usize,
    steps: impl Fn(usize) -> f64,
) -> Network {
    let Boundary { pyramid, level, window, cell, .. } = *boundary;
    let Flow { heights, directions, counts, drainage_area, basin_heights } = flow;
    // A drawn river that ends on land feeds a stream, however few nodes drain into that.
    let fed = if boundary.sinks.iter().any(|sink| sink.inflow > 0.0) {
        RIVER_CELLS * 2.0 * cell * cell
    } else {
        f32::MAX
    };
    let planes = [&counts[..], drainage_area, &boundary.outlets, heights, directions];
    let mut wanted = zip(planes, |[count, area, outlet, height, direction]| {
        let is_river = (count >= RIVER_CELLS) | (area >= fed) | (direction == NO_DIRECTION);
        f32::from((outlet == 0.0) & (height < UNREACHED) & is_river)
    });
    boundary.rivers.reaches.iter().for_each(|reach| wanted[reach.node as usize] = 1.0);
    let mut nodes = vec![0; (window.side - 2 * margin).pow(2)];
    let mut count = 0;
    window.nodes(margin).for_each(|node| {
        nodes[count] = node as u32;
        count += usize::from(wanted[node] > 0.0);
    });
    let input = pyramid.view(needs, Layer::Input, level, window);
    let snow_rises = input.optional(Field::SnowRise, 0.0);
    let offsets = input.optional(Field::East, 0.0).zip(input.optional(Field::South, 0.0));
    let placed: Vec<_> =
        boundary.sinks.iter().filter_map(|sink| Some((sink.node, sink.offset?))).collect();
    let mut inherited = boundary.rivers.reaches.iter().peekable();
    let reach = |&node: &u32| {
        while inherited.next_if(|reach| reach.node < node).is_some() {}
        let at = node as usize;
        if let Some(&reach) = inherited.next_if(|reach| reach.node == node) {
            // On the top level, water was accumulated along the drawn rivers.
            let gathered = if level == 0 { drainage_area[at] } else { 0.0 };
            return Reach { drainage_area: reach.drainage_area + gathered, ..reach };
        }
        let placed = placed.iter().find(|(own, _)| *own == at).map(|&(_, offset)| offset);
        let lowest = offsets.as_ref().map(|(east, south)| [east[at], south[at]]);
        Reach {
            node,
            direction: directions[at] as u8,
            is_inherited: false,
            offset: placed.or(lowest).unwrap_or_default(),
            water_level: levels::of_reach(heights[at], level, steps(at)),
            drainage_area: drainage_area[at],
            distance_to_mouth: 0.0,
            river_id: 0,
            history: History {
                basin_height: basin_heights.as_ref().map_or(0.0, |sums| sums[at] / counts[at]),
                snow_rise: snow_rises.as_ref().map_or(0.0, |rises| rises[at]),
                ..History::default()
            },
        }
    };
    Network::new(window, nodes[..count].iter().map(reach).collect())
}

/// The planes of the land layer, on the boundary's window.
pub(super) fn planes(
    mut boundary: Boundary<'_>,
    flow: Flow,
    rivers: &Network,
) -> Vec<(Field, Vec<f32>)> {
    let Flow { heights, mut drainage_area, .. } = flow;
    let window = boundary.window;
    for reach in &rivers.reaches {
        let node = reach.node as usize;
        drainage_area[node] = reach.drainage_area;
        if reach.direction == landform_core::drainage::NO_RECEIVER {
            boundary.bed[node] =
                min(boundary.bed[node], boundary.terminal_bed(still(heights[node])));
        }
    }
    // Water next to lower ground would spill, so the ground there is raised to hold the lake.
    let lakes = window.pass(
        [&heights],
        [&heights, &boundary.bed, &boundary.outlets],
        |[around], [own, bed, outlet]| {
            let is_held = least(around) >= still(own);
            if is_drowned(own, bed) & is_held & (outlet == 0.0) { still(own) } else { 0.0 }
        },
    );
    // Only land that is far from any water stays unreached.
    let ground =
        zip([&heights, &lakes, &boundary.bed, &boundary.input], |[height, lake, bed, input]| {
            if lake > 0.0 {
                bed
            } else if height < UNREACHED {
                still(height)
            } else {
                input
            }
        });
    let is_finest = boundary.level == boundary.pyramid.layout.finest;
    let Boundary { floors, clearance, coast, troughs, .. } = boundary;
    let mut planes = vec![
        (Field::Height, ground),
        (Field::DrainageArea, drainage_area),
        (Field::Floor, floors.inside),
        (Field::Lake, lakes),
    ];
    planes.extend((!is_finest).then_some((Field::FloorLevel, floors.level)));
    planes.extend(clearance.map(|plane| (Field::Clearance, plane)));
    planes.extend(coast.filter(|_| !is_finest).map(|plane| (Field::Coast, plane)));
    if let Some(Troughs { surface, ice }) = troughs {
        planes.extend((!is_finest).then_some((Field::Trough, surface)));
        planes.push((Field::Ice, ice));
    }
    planes
}

/// Whether a tile's plane differs from what its readers assume without it.
pub(super) fn is_stored((field, plane): &(Field, Vec<f32>)) -> bool {
    match field {
        Field::Lake | Field::Coast | Field::FloorLevel => plane.iter().any(|&value| value != 0.0),
        Field::Clearance => plane.iter().any(|&metres| metres < FAR),
        Field::Trough => plane.iter().any(|&height| height < NO_TROUGH),
        Field::Ice => plane.iter().any(|&depth| depth != NO_ICE),
        _ => true,
    }
}
