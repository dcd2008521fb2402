//! The last stage: turns one level's land into a surface tile, with river beds, lakes, regolith and
//! the fields that recipes read.

use super::fields::Fields;
use super::lakes::{self, Lakes};
use super::packed::{HEADER, LISTS, SurfaceTile};
use super::stored::Field;
use super::streams::Channels;
use super::tuning::TUNING;
use super::{Pyramid, SeedPurpose, drawn, ridges};
use landform_core::drainage::regolith::{self, Noise, Regolith, Site};
use landform_core::drainage::segments::{self, GULLY_RADIUS, SIDE};
use landform_core::drainage::{Layer, Reach, STREAM_RADIUS, Streams, TileSummary};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{TILE, TileLayer, Window, zip};
use landform_core::tiles::{Address, Needs};

/// Cells around a tile that make its planes and their apron identical on any window. Gullies and
/// ridges reach into the tile from outside it.
pub(super) const HALO: usize =
    STREAM_RADIUS + lakes::RADIUS + SILTING_PASSES + 1 + regolith::GROUND_RADIUS + ridges::RADIUS;
const _: () = assert!(ridges::RADIUS >= GULLY_RADIUS);
const _: () = assert!(HALO >= STREAM_RADIUS + regolith::STREAM_RADIUS + ridges::RADIUS);
/// Smoothing passes over a lake's bed.
const SILTING_PASSES: usize = 2;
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
    let keep = inputs.optional(Field::Keep, 0.0);
    let inside = pyramid.inside(level, window);
    let mut fading =
        keep.clone().map_or_else(|| window.filled(0.0), |keep| window.dilated(keep, 1));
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
    let lakes = Lakes::new(&streams, &drowned, &surface, &fading);
    let fields =
        Fields::new(&streams, [&lakes.levels, &input], land.plane(Field::DrainageArea, 0.0), cell);

    let bare =
        ground(pyramid, (window, cell), [&heights, &surface, &input, &fields.distance], &lakes);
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
    let ridges =
        ridges::segments((window, HALO), &top, cell, model.depth * ramp(TUNING.thin_soil, soil));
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
    let mut wet_reaches = streams.wet_reaches(keep, HALO);
    wet_reaches.retain_mut(|wet| {
        let node = in_window(wet.reach.node as usize);
        let index = network.reaches.partition_point(|reach| (reach.node as usize) < node);
        wet.end = network
            .receiver(index)
            .map(|next| (network.reaches[next].offset, network.reaches[next].water_level));
        wet.is_on_kept_ground &= !drawn::is_drawn(&wet.reach);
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

/// The ground before the regolith: dry land stands a little above its water, and silt evens out the
/// lakes' beds. `distance` is the cells to water.
fn ground(
    pyramid: &Pyramid,
    (window, cell): (Window, f32),
    [heights, surface, input, distance]: [&[f32]; 4],
    lakes: &Lakes,
) -> Vec<f32> {
    let model = &pyramid.model;
    let missing = libm::log2f(cell / model.natural_cell) - 1.0;
    let ridges = (TUNING.ridge_compensation * missing).clamp(0.0, 0.5);
    let mut ground = zip(
        [heights, surface, &lakes.beds, input, distance],
        |[height, surface, lake, input, distance]| {
            let raised = ridges * max(input - surface, 0.0) * distance.clamp(0.0, 1.0);
            if (lake > 0.0) | (height <= 0.0) {
                height
            } else {
                surface + raised + min(model.freeboard, surface)
            }
        },
    );
    for _ in (0..SILTING_PASSES).filter(|_| !lakes.is_empty()) {
        // A mean of heights under the lake's level stays under it.
        ground = window.pass([&ground], [&ground, &lakes.beds], |[around], [own, lake]| {
            let sum: f32 = around.map(|height| min(height, lake)).iter().sum();
            if lake > 0.0 { min((sum + own) / 9.0, own.midpoint(lake)) } else { own }
        });
    }
    ground
}

/// 1 where the regolith must leave the ground unchanged: in water and on its banks.
fn fixed_ground(streams: &Streams, outlets: &[f32], lakes: &Lakes) -> Vec<f32> {
    let Streams { network, depths, .. } = streams;
    let mut fixed = zip([outlets, &lakes.levels], |[outlet, lake]| f32::from(outlet + lake > 0.0));
    for (reach, _) in network.reaches.iter().zip(depths).filter(|(_, depth)| **depth > 0.0) {
        fixed[reach.node as usize] = 1.0;
    }
    network.window.dilated(fixed, 1)
}
