//! The land stage: integrates the slopes of adjoining tiles into heights, and routes rivers over
//! them. Every pass reads a fixed radius, and the halo is the sum of those radii, so any window
//! gives the same bits.

use super::boundary::{self, Boundary, FAR, UNREACHED};
use super::stored::{Field, StageTile};
use super::{Pyramid, SeedPurpose, lakes};
use landform_core::drainage::Layer;
use landform_core::drainage::{Network, Reach};
use landform_core::drainage::{
    RECOUNT_STEPS, RIVER_CELLS, accumulate, join, pass_on_captures, recount, untangle,
};
use landform_core::stencil::{Window, zip};
use landform_core::tiles::Needs;

/// How many passes a level runs.
struct Iterations {
    /// Sweeps of the height solver. No node is further than this from a river, a sink or the sea.
    sweeps: usize,
    /// Steps over which drainage area is accumulated and a new stream is followed.
    hops: usize,
}

fn iterations(level: u8) -> Iterations {
    match level {
        0 => Iterations { sweeps: 28, hops: 28 },
        _ => Iterations { sweeps: 14, hops: 10 },
    }
}

/// Cells around a tile that its land depends on.
pub(super) fn halo(pyramid: &Pyramid, level: u8) -> usize {
    let Iterations { sweeps, hops } = iterations(level);
    // The shoreline, the routing and the untangling each read one node further.
    boundary::MARGIN
        + sweeps
        + 3
        + hops
        + (hops + 1).max(RECOUNT_STEPS)
        + lakes::radius(pyramid, level)
}

/// Makes the land of one tile.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, level: u8, tile: Window) -> StageTile {
    let Iterations { sweeps, hops } = iterations(level);
    let halo = halo(pyramid, level);
    let window = tile.grown(halo);
    let Some(mut boundary) = Boundary::new(pyramid, needs, level, window) else {
        return StageTile::default();
    };
    pass_on_captures(&mut boundary.rivers, sweeps + 3 + hops);
    let slopes =
        pyramid.view(needs, Layer::Slopes, level, window).plane(Field::Slope, pyramid.model.talus);
    let heights = boundary.march(&slopes, sweeps, Some(boundary::MARGIN));
    let routed = boundary::MARGIN + sweeps + 1;
    let directions =
        untangle(window, &boundary.route::<true>(&boundary.router(), &heights, routed), &heights);
    let counts = accumulate(window, &directions, &window.filled(1.0), hops, Some(routed + 2));
    let mut drainage_area = match pyramid.rain(needs, level, window) {
        Some(rain) => accumulate(window, &directions, &rain, hops, Some(routed + 2)),
        None => zip([&counts], |[count]| count * (boundary.cell * boundary.cell)),
    };

    let mut rivers =
        network(&boundary, &heights, &directions, &counts, &drainage_area, routed + 2 + hops);
    let names = pyramid.seed(SeedPurpose::Names);
    join(&mut rivers, hops, boundary.cell, |node| {
        pyramid.layout.node_hash(level, window.index(node), names)
    });
    recount(&mut rivers, &drainage_area);
    rivers
        .reaches
        .iter()
        .for_each(|reach| drainage_area[reach.node as usize] = reach.drainage_area);
    // Only land that is enclosed by kept ground stays unreached.
    let mut heights =
        zip(
            [&heights, &boundary.input],
            |[height, input]| if height < UNREACHED { height } else { input },
        );
    lakes::create(&mut boundary, &mut rivers, &directions, &mut heights);

    let clearance = boundary.clearance(needs);
    let Boundary { base_level, floors, lakes, coast, .. } = boundary;
    let crop = |(field, plane): (Field, Vec<f32>)| (field, window.cropped(&plane, tile));
    let mut planes = [
        (Field::Height, heights),
        (Field::DrainageArea, drainage_area),
        (Field::BaseLevel, base_level),
        (Field::Floor, floors.inside),
        (Field::FloorLevel, floors.level),
    ]
    .map(crop)
    .to_vec();
    let lakes =
        lakes.map(|lakes| [(Field::Lake, lakes.level), (Field::Basin, lakes.basin)].map(crop));
    planes.extend(
        lakes
            .into_iter()
            .filter(|[(_, level), _]| level.iter().any(|&level| level > 0.0))
            .flatten(),
    );
    planes.extend(
        clearance
            .map(|plane| crop((Field::Clearance, plane)))
            .filter(|(_, plane)| plane.iter().any(|&metres| metres < FAR)),
    );
    planes.extend(
        coast
            .filter(|_| level < pyramid.layout.finest)
            .map(|plane| crop((Field::Coast, plane)))
            .filter(|(_, plane)| plane.iter().any(|&metres| metres != 0.0)),
    );
    StageTile::new(planes, rivers.cropped(halo))
}

/// The inherited rivers, and the streams that are large enough to join them.
fn network(
    boundary: &Boundary<'_>,
    heights: &[f32],
    directions: &[f32],
    counts: &[f32],
    drainage_area: &[f32],
    margin: usize,
) -> Network {
    let window = boundary.window;
    let mut inherited = boundary.rivers.reaches.iter().peekable();
    let mut wanted = zip(
        [counts, &boundary.outlets, heights, &boundary.sources],
        |[count, outlet, height, source]| {
            f32::from(
                (outlet == 0.0)
                    & (height < UNREACHED)
                    & ((count >= RIVER_CELLS) | (height == source)),
            )
        },
    );
    boundary.rivers.reaches.iter().for_each(|reach| wanted[reach.node as usize] = 1.0);
    let mut nodes = vec![0; (window.side - 2 * margin).pow(2)];
    let mut count = 0;
    window.nodes(margin).for_each(|node| {
        nodes[count] = node as u32;
        count += usize::from(wanted[node] > 0.0);
    });
    let reach = |&node: &u32| {
        let node = node as usize;
        while inherited.next_if(|reach| (reach.node as usize) < node).is_some() {}
        inherited.next_if(|reach| reach.node as usize == node).copied().unwrap_or_else(|| Reach {
            node: node as u32,
            direction: directions[node] as u8,
            is_inherited: false,
            offset: [0.0; 2],
            water_level: boundary
                .lakes
                .as_ref()
                .map_or(heights[node], |lakes| lakes.surface(node, heights[node])),
            drainage_area: drainage_area[node],
            distance_to_mouth: 0.0,
            river_id: 0,
            history: (),
        })
    };
    Network::new(window, nodes[..count].iter().map(reach).collect())
}

#[cfg(test)]
mod tests {
    use super::super::packed::{HEADER, PackedPlane, SurfaceTile};
    use super::super::{Inputs, Settings, model::Model};
    use super::*;
    use landform_core::base::{TICK, Threads};
    use landform_core::drainage::segments::SIDE;
    use landform_core::program::SamplerExt;
    use landform_core::program::{Bounds, Builder, Frame, NoiseSource, Sampler};
    use landform_core::stencil::{Input, TILE, TileLayer};
    use landform_core::tiles::Tiles;
    use landform_noise::engine::{Isa, Octaves};
    use std::sync::Arc;

    fn noise(size: f64, range: [f64; 2]) -> Sampler {
        let settings = landform_noise::Settings::new(1).size(size).octaves(6);
        let octaves = Octaves::new(&settings, 2, TICK, range).unwrap();
        let mut builder = Builder::new();
        let source = builder.source(NoiseSource {
            octaves,
            offset: [0; 4],
            turn: None,
            bounds: Bounds::around(range),
        });
        let id = builder.noise(source, Frame::SAMPLE, None);
        let id = builder.clamp(
            id,
            Bounds::around([
                libm::fmax(range[0], if range[1] < 9.0 { 0.0 } else { range[0] }),
                range[1],
            ]),
        );
        let output = builder.output(id);
        Sampler::new(&Arc::new(builder.finish()), &[output], Isa::chosen(), Threads::Caller)
    }

    fn pyramid() -> Arc<Pyramid> {
        let range = [-150.0, 600.0];
        let settings = Settings {
            seed: 3,
            amount: 1.0,
            steepest: 50.0,
            valleys: 1.0,
            rivers: 0.5,
            lakes: 1.0,
            soil: 0.4,
            size: 3000.0,
            bounds: Bounds::around(range),
            area: None,
        };
        let inputs = Inputs {
            height: Input { levels: vec![noise(3000.0, range)] },
            hardness: None,
            rain: None,
            keep: Some(Input { levels: vec![noise(2000.0, [-4.0, 1.8])] }),
        };
        let layout = super::super::setup::layout(settings.size, 10.0, [0.0; 2]);
        let model = Model::new(&settings, 10.0);
        Arc::new(Pyramid { identity: 0, settings, model, layout, inputs, level: layout.finest })
    }

    #[test]
    fn finished_tiles_agree_where_they_overlap() {
        let pyramid = pyramid();
        let tiles = Tiles::new(pyramid.clone(), &Arc::default());
        let tile = |index| {
            tiles.get_as::<SurfaceTile>(Layer::Surface.address(pyramid.level, index)).unwrap()
        };
        for (index, step) in
            [([0, 0], [1, 0]), ([0, 0], [0, 1]), ([1, 0], [0, 1]), ([0, 1], [1, 0])]
        {
            let [own, next] = [index, [index[0] + step[0], index[1] + step[1]]].map(tile);
            let by = TILE * (step[0] as usize + SIDE * step[1] as usize);
            let is_shared = |at: &usize| [at % SIDE, at / SIDE % SIDE][step[1] as usize] < 3;
            for at in (0..PackedPlane::ListStarts.start() - HEADER).filter(is_shared) {
                assert_eq!(own.data[HEADER + at + by], next.data[HEADER + at], "{index:?} at {at}");
            }
        }
    }

    #[test]
    fn a_window_across_four_tiles_gives_their_bits() {
        let pyramid = pyramid();
        let layout = pyramid.layout;
        let tiles = Tiles::new(pyramid.clone(), &Arc::default());
        for level in 0..=layout.finest {
            let window = Window { first: [-87, 41], side: TILE };
            let own = layout.tiles(Layer::Land, level, window);
            let all =
                own.iter().flat_map(|&address| tiles.simulation.needs(address)).chain(own.clone());
            let needs: Vec<_> = all.map(|address| (address, tiles.get(address).unwrap())).collect();
            let direct = make(&pyramid, &needs, level, window);
            let stitched = pyramid.view(&needs, Layer::Land, level, window);
            assert!(
                direct.reaches.len() > 1000
                    && format!("{:?}", direct.reaches) == format!("{:?}", stitched.reaches()),
                "level {level}"
            );
            for (field, plane) in &direct.planes {
                let default = if *field == Field::Clearance { FAR } else { 0.0 };
                assert!(*plane == stitched.plane(*field, default), "{field:?} on level {level}");
            }
        }
    }
}
