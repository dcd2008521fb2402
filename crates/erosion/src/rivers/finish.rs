//! The last stage: turns one level's land into a surface tile, with river beds, lakes, regolith and
//! the fields that recipes read.

use super::base::Base;
use super::floodplains::Floodplains;
use super::ice::Glaciers;
use super::packed::{HEADER, LISTS, SurfaceTile};
use super::tuning::TUNING;
use super::waters::Waters;
use super::{Pyramid, SeedPurpose, ancestors, channels, deltas, lakes, moraines, relics, ridges};
use landform_core::drainage::regolith::{self, Noise, Regolith, Site};
use landform_core::drainage::segments::{self, GULLY_RADIUS, SIDE};
use landform_core::drainage::{Layer, Reach, STREAM_RADIUS};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{TileLayer, Window, zip};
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
/// Ramp of the ground's detail over its height above a nearby lake, in detail units.
const SHORE_DETAIL: [f32; 2] = [0.1, 1.5];
/// The cells from a glacier's edge to the nearest terrace, as its streams taper.
const TERRACES_FROM_ICE: f32 = 8.0;

/// Makes the surface tile at `address`.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, address: Address) -> SurfaceTile {
    let level = address.level;
    let tile = Layer::Surface.window(address);
    let window = tile.grown(HALO);
    let model = &pyramid.model;
    let mut packed = SurfaceTile::empty(pyramid.identity, address);
    let ancestors = ancestors::gather(pyramid, needs, level, tile);
    let deltas: Vec<_> =
        ancestors.iter().flat_map(|own| deltas::find(own, pyramid.drawn(needs))).collect();
    let Some(base) = Base::new(pyramid, needs, (level, window), !deltas.is_empty()) else {
        return packed;
    };
    let cell = base.cell;
    let waters = Waters::new(&base, pyramid.drawn(needs), &ancestors, &deltas);
    let Waters { streams, lakes, fields, .. } = &waters;
    let bare = waters.bare_ground(&base, pyramid.drawn(needs));

    let noise = |purpose, size| {
        let purpose = match purpose {
            Noise::Soil => SeedPurpose::Gullies,
            Noise::Patches => SeedPurpose::Outcrops,
            Noise::Spots => SeedPurpose::Lumps,
        };
        base.noise(size, purpose)
    };
    let soil = pyramid.settings.soil as f32;
    let site = Site {
        detail_unit: model.detail_unit,
        soil,
        creep: TUNING.creep * (soil * model.depth).sqrt(),
        noise: &noise,
        window,
        cell,
        streams,
        heights: base.heights.clone(),
        fixed: waters.fixed_ground(&base.outlets),
        floor: base.floor.clone(),
        hardness: base.hardness.clone(),
    };
    let mut regolith = regolith::build(&site, &bare);
    let mut plains = Floodplains::new(&base, &bare, &fields.distance);
    regolith.fill = zip([&regolith.fill, &plains.silt], |[fill, silt]| fill + silt);
    plains.cover = zip([&plains.cover, &waters.marsh], |[cover, marsh]| max(cover, 2.0 * marsh));
    if let Some(ice) = &base.ice {
        bury(ice, &site, model.freeboard, &mut regolith, &mut plains);
    }
    let Regolith { ground, fill, rock, scree, roughness, beds } = regolith;
    let Floodplains { terraces, mut cover, .. } = plains;
    let top = zip([&ground, &fill], |[ground, fill]| max(ground, fill));
    let mut floor = lakes.floor(&top, cell, model.freeboard);
    if !deltas.is_empty() {
        let noise = base.noise(model.natural_cell, SeedPurpose::Deltas);
        for delta in &deltas {
            delta.deposit((window, HALO), (&noise, model.freeboard), [&mut floor, &mut cover]);
        }
    }

    // On a shore, lumps and crags would dip below the water.
    let per_unit = 1.0 / model.detail_unit;
    let lakeside = window.dilated(lakes.levels.clone(), 1);
    let detail = zip([&top, &lakeside, &base.outlets], |[ground, lake, outlet]| {
        (1.0 - outlet)
            * if lake > 0.0 { ramp(SHORE_DETAIL, (ground - lake) * per_unit) } else { 1.0 }
    });
    let [roughness, rock, scree] = [roughness, rock, scree]
        .map(|plane| zip([&plane, &detail], |[value, share]| value * share));
    let scree = zip([&scree, &lakeside], |[scree, lake]| if lake > 0.0 { -1.0 } else { scree });
    // The share of the input that gentle erosion keeps is added when the tile is read.
    let kept = 1.0 - model.depth;
    let hillside = zip([&ground, &base.input], |[ground, input]| ground - kept * input);
    let weight = base.weight();
    let [discharge, wetness, sediment] =
        fields.masks(&site, &top, &base.outlets, model.natural_cell);
    let wetness = zip([&wetness, &cover], |[own, cover]| max(own, 0.5 * cover));
    let sediment = zip([&sediment, &cover], |[own, cover]| max(own, min(cover, 1.0)));
    let planes = [
        &hillside,
        &fill,
        &weight,
        &roughness,
        &rock,
        &floor,
        &terraces,
        &fields.distance,
        &discharge,
        &wetness,
        &sediment,
        &scree,
        &cover,
        &fields.speed,
        &lakes.cells(),
    ];
    let fineness = 1.0 / (1 << (pyramid.layout.finest - level)) as f32;
    let header: [f32; HEADER] =
        [model.freeboard, 1.0 / model.freeboard, model.terrace_height(), fineness];
    packed.data.reserve_exact(LISTS);
    packed.data.extend(header);
    let apron = Window { first: tile.first.map(|at| at - 1), side: SIDE };
    planes.iter().for_each(|plane| packed.data.extend(window.cropped(plane, apron)));

    let sharpness = max(
        ramp(TUNING.thin_soil, soil),
        TUNING.coarse_sharpness * ramp(TUNING.coarse_ridges, cell / model.natural_cell),
    );
    let ridges = ridges::segments((window, HALO), &top, cell, model.depth * sharpness);
    let mut all = waters.segments(&base, &beds, &deltas);
    all.extend(ridges.into_iter().map(channels::plain));
    all.extend(ancestors.iter().flat_map(relics::swales));
    all.extend(moraines::segments(pyramid, needs, level, tile));
    segments::append(&mut packed.data, all.into_iter());
    packed.summary = waters.summary(&base, &weight);
    packed
}

/// Lays the ice over the regolith and the floodplains, and hides their detail under it.
fn bury(
    ice: &Glaciers,
    site: &Site<'_>,
    freeboard: f32,
    regolith: &mut Regolith,
    plains: &mut Floodplains,
) {
    plains.terraces = zip([&plains.terraces, &ice.open], |[cells, open]| {
        min(cells, TERRACES_FROM_ICE * open - 1.0)
    });
    plains.cover =
        zip([&plains.cover, &ice.depth], |[cover, ice]| if ice > 0.0 { -ice } else { cover });
    // At sea, the ice's surface is buried under the water's, and must sink with the bed.
    regolith.fill = zip([&regolith.fill, &ice.surface, &site.heights], |[fill, ice, ground]| {
        max(fill, ice + min(ground, 0.0))
    });
    let showing = zip([&ice.depth], |[ice]| ramp([freeboard, -freeboard], ice));
    for plane in [&mut regolith.roughness, &mut regolith.rock, &mut regolith.scree] {
        *plane = zip([plane, &showing], |[value, share]| value * share);
    }
    for (bed, reach) in regolith.beds.iter_mut().zip(&site.streams.network.reaches) {
        bed.depth *= showing[reach.node as usize];
    }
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
