//! The last stage: turns one level's land into a surface tile, with river beds, lakes, regolith and
//! the fields that recipes read.

use super::drawn_lakes::natural_lakes;
use super::fields::Fields;
use super::lakes::{self, Lakes};
use super::packed::{HEADER, LISTS, SurfaceTile};
use super::stored::Field;
use super::streams::Channels;
use super::tuning::TUNING;
use super::{Pyramid, SeedPurpose, ridges};
use landform_core::drainage::regolith::{self, Noise, Regolith, Site};
use landform_core::drainage::segments::{self, GULLY_RADIUS, SIDE};
use landform_core::drainage::{Layer, NO_RECEIVER, Reach, STREAM_RADIUS, Streams, TileSummary};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{TILE, TileLayer, Window, zip};
use landform_core::tiles::{Address, Needs};

/// Cells around a tile that make its planes and their apron identical on any window. Gullies and
/// ridges reach into the tile from outside it.
pub(super) const HALO: usize = STREAM_RADIUS
    + lakes::RADIUS
    + lakes::SILTING_RADIUS
    + 1
    + regolith::GROUND_RADIUS
    + ridges::RADIUS;
const _: () = assert!(ridges::RADIUS >= GULLY_RADIUS);
const _: () = assert!(HALO >= STREAM_RADIUS + regolith::STREAM_RADIUS + ridges::RADIUS);
/// No silt settles within this many cells of where a river ends in a lake with no outflow.
const POOL_CELLS: f32 = 1.8;
/// Ramp of the erosion's weight over the cells inside the eroded area.
const INSIDE: [f32; 2] = [0.5, 2.5];
/// No water lies nearer than this many cells to the area's border.
const DRY_BORDER: f32 = INSIDE[1] + 3.0;
/// Ramp of the ground's detail over its height above a nearby lake, in detail units.
const SHORE_DETAIL: [f32; 2] = [0.1, 1.5];

/// Makes the surface tile at `address`.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, address: Address) -> SurfaceTile {
    let level = address.level;
    let tile = Layer::Surface.window(address);
    let window = tile.grown(HALO);
    let model = &pyramid.model;
    let mut packed = SurfaceTile::empty(pyramid.identity, address);
    let inputs = pyramid.view(needs, Layer::Input, level, window);
    let input = inputs.plane(Field::Input, 0.0);
    let outlets = pyramid.outlets(level, window, &input);
    if !outlets.contains(&0.0) {
        return packed;
    }
    let cell = pyramid.layout.cell(level) as f32;
    let land = pyramid.view(needs, Layer::Land, level, window);
    let drowned = land.plane(Field::Lake, 0.0);
    let outlets = zip([&outlets, &drowned], |[outlet, lake]| if lake > 0.0 { 0.0 } else { outlet });
    let heights =
        zip([&land.plane(Field::Height, 0.0), &input, &outlets], |[height, input, outlet]| {
            if outlet > 0.0 { input } else { height }
        });
    let keep = inputs.optional(Field::Keep, 0.0).map(|keep| window.dilated(keep, 1));
    let inside = pyramid.inside(level, window);
    let mut fading = keep.clone().unwrap_or_else(|| window.filled(0.0));
    if let Some(inside) = &inside {
        fading = zip([&fading, inside], |[kept, inside]| max(kept, DRY_BORDER * cell - inside));
    }
    let channels = Channels {
        model,
        window,
        cell,
        input: &input,
        lakes: &drowned,
        fading: &fading,
        noise: &pyramid.noise(level, window, SeedPurpose::Widths, 2),
        drawn: pyramid.drawn(needs),
    };
    let streams = channels.streams(land.reaches());
    let surface = zip([&heights, &drowned], |[height, lake]| max(height, lake));
    let deep = zip([&drowned, &heights], |[lake, bed]| lake - bed - model.max_fill);
    let lakes = Lakes::new(&streams, [&drowned, &surface, &fading, &deep]);
    // Far outside the area no input is sampled, and that is no sea.
    let sea =
        inside.as_ref().map(|inside| zip([&input, inside], |[own, inside]| max(own, -inside)));
    let waters = [&lakes.levels[..], sea.as_deref().unwrap_or(&input)];
    let fields = Fields::new(&streams, waters, land.plane(Field::DrainageArea, 0.0), cell);

    let mut bare = zip([&heights, &surface, &lakes.beds], |[height, surface, lake]| {
        if (lake > 0.0) | (height <= 0.0) {
            height
        } else {
            surface + min(model.freeboard, surface)
        }
    });
    if !lakes.is_empty() {
        // A drawn lake keeps its outline, and a river its last pool.
        let natural = natural_lakes(pyramid.drawn(needs), &lakes.beds);
        let mut freedom = zip([&natural], |[level]| model.depth * f32::from(level > 0.0));
        for reach in streams.network.reaches.iter().filter(|reach| reach.direction == NO_RECEIVER) {
            stamp(window, reach, POOL_CELLS, |node, _| freedom[node] = 0.0);
        }
        let noise = pyramid.noise(level, window, SeedPurpose::Silt, 2);
        bare = lakes.silted(bare, [&noise, &freedom], model.freeboard);
    }
    let noise = |purpose, size| {
        let purpose = match purpose {
            Noise::Soil => SeedPurpose::Gullies,
            Noise::Patches => SeedPurpose::Outcrops,
            Noise::Spots => SeedPurpose::Lumps,
        };
        pyramid.sized_noise(size, level, window, purpose)
    };
    let soil = pyramid.settings.soil as f32;
    let site = Site {
        detail_unit: model.detail_unit,
        soil,
        creep: TUNING.creep * (soil * model.depth).sqrt(),
        noise: &noise,
        window,
        cell,
        streams: &streams,
        heights,
        fixed: fixed_ground(&streams, &outlets, &lakes),
        floor: land.plane(Field::Floor, -model.size),
        hardness: inputs.plane(Field::Hardness, 0.5),
    };
    let Regolith { ground, fill, rock, scree, roughness, beds } = regolith::build(&site, &bare);
    let top = zip([&ground, &fill], |[ground, fill]| max(ground, fill));
    // On a shore, lumps and crags would dip below the water.
    let per_unit = 1.0 / model.detail_unit;
    let detail = zip(
        [&top, &window.dilated(lakes.levels.clone(), 1), &outlets],
        |[ground, lake, outlet]| {
            (1.0 - outlet)
                * if lake > 0.0 { ramp(SHORE_DETAIL, (ground - lake) * per_unit) } else { 1.0 }
        },
    );
    let [roughness, rock, scree] = [roughness, rock, scree]
        .map(|plane| zip([&plane, &detail], |[value, share]| value * share));
    // The share of the input that gentle erosion keeps is added when the tile is read.
    let kept = 1.0 - model.depth;
    let hillside = zip([&ground, &input], |[ground, input]| ground - kept * input);
    let weight = inside.map_or_else(
        || window.filled(1.0),
        |inside| zip([&inside], |[inside]| ramp(INSIDE, inside / cell)),
    );
    let [discharge, wetness, sediment] = fields.masks(&site, &top, &outlets, model.natural_cell);
    let planes = [
        &hillside,
        &fill,
        &weight,
        &roughness,
        &rock,
        &lakes.floor(&top, cell, model.freeboard),
        &fields.distance,
        &discharge,
        &wetness,
        &sediment,
        &scree,
        &fields.speed,
        &lakes.cells(),
    ];
    packed.data.reserve_exact(LISTS);
    packed.data.extend::<[f32; HEADER]>([1.0 / model.freeboard]);
    let apron = Window { first: tile.first.map(|at| at - 1), side: SIDE };
    planes.iter().for_each(|plane| packed.data.extend(window.cropped(plane, apron)));
    let sharpness = max(
        ramp(TUNING.thin_soil, soil),
        TUNING.coarse_sharpness * ramp(TUNING.coarse_ridges, cell / model.natural_cell),
    );
    let ridges = ridges::segments((window, HALO), &top, cell, model.depth * sharpness);
    let all = (0..beds.len()).filter_map(|index| segments::segment(&streams, &beds, index, HALO));
    segments::append(&mut packed.data, all.chain(channels.mouths(&streams, HALO)).chain(ridges));

    packed.summary = summary(&streams, &lakes, [&input, &weight], keep);
    packed
}

/// What queries need of a tile. The ground at its lakes is left to them, since it depends on the input
/// between the nodes.
fn summary(
    streams: &Streams,
    lakes: &Lakes,
    [input, weight]: [&[f32]; 2],
    keep: Option<Vec<f32>>,
) -> TileSummary {
    let network = &streams.network;
    let in_window = |node: usize| (node / TILE + HALO) * network.window.side + node % TILE + HALO;
    let mut wet_reaches = streams.wet_reaches(None, HALO);
    wet_reaches.retain_mut(|wet| {
        let node = in_window(wet.reach.node as usize);
        let index = network.reaches.partition_point(|reach| (reach.node as usize) < node);
        wet.end = network
            .receiver(index)
            .map(|next| (network.reaches[next].offset, network.reaches[next].water_level));
        // A simulated river dries up where kept ground begins.
        let is_blocked = |next: usize| {
            let is_kept = |keep: &Vec<f32>| keep[network.reaches[next].node as usize] > 0.0;
            streams.depths[next] == 0.0 && keep.as_ref().is_some_and(is_kept)
        };
        wet.is_on_kept_ground = network.receiver(index).is_some_and(is_blocked);
        (wet.reach.water_level > 0.0 || input[node] > 0.0) && weight[node] >= 0.5
    });
    let levels = (0..TILE * TILE).map(|node| (node as u32, [0.0, lakes.levels[in_window(node)]]));
    let shores = levels.filter(|(_, [_, level])| *level > 0.0).collect();
    TileSummary { wet_reaches, shores, puddles: vec![] }
}

/// Visits each node within `radius` cells of a reach, with its distance from that.
pub(super) fn stamp(window: Window, reach: &Reach, radius: f32, mut visit: impl FnMut(usize, f32)) {
    let cells = radius as i32 + 1;
    let [column, row] = window.place(reach.node as usize);
    for south in -cells..=cells {
        for east in -cells..=cells {
            let [x, z] = [east as f32 - reach.offset[0], south as f32 - reach.offset[1]];
            let distance = (x * x + z * z).sqrt();
            if let Some(node) =
                window.node([column + east, row + south]).filter(|_| distance <= radius)
            {
                visit(node, distance);
            }
        }
    }
}

/// 1 where the regolith must leave the ground unchanged: in water and on its banks.
fn fixed_ground(streams: &Streams, outlets: &[f32], lakes: &Lakes) -> Vec<f32> {
    let Streams { network, depths, .. } = streams;
    let rims = network.window.dilated(lakes.levels.clone(), 1);
    let mut fixed = zip([outlets, &rims], |[outlet, lake]| f32::from(outlet + lake > 0.0));
    for (reach, _) in network.reaches.iter().zip(depths).filter(|(_, depth)| **depth > 0.0) {
        fixed[reach.node as usize] = 1.0;
    }
    network.window.dilated(fixed, 1)
}
