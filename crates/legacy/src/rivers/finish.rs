//! The last stage: turns one level's land into a surface tile, with river beds, lakes, regolith and
//! the fields that recipes read.

use super::boundary::{FAR, UNREACHED};
use super::packed::{LISTS, SurfaceTile};
use super::slopes::CEILING;
use super::stored::{Field, View};
use super::streams;
use super::{Pyramid, SeedPurpose};
use landform_core::drainage::Layer;
use landform_core::drainage::regolith::{self, Noise, Regolith, Site};
use landform_core::drainage::segments::{self, GULLY_RADIUS, SIDE};
use landform_core::drainage::{STREAM_RADIUS, Streams, round_level};
use landform_core::stencil::TileLayer;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, most, steepness, zip};
use landform_core::tiles::{Address, Needs};
use landform_core::water::RUNOFF;
use landform_noise::engine::Scalar;

/// Cells around a tile that make its planes and their apron identical on any window. Lakes are
/// exact from [`LAKE_MARGIN`] cells inside the window, and a gully's nodes lie up to
/// [`GULLY_RADIUS`] outside the tile.
pub(super) const HALO: usize =
    LAKE_MARGIN + 1 + SILTING_PASSES + regolith::GROUND_RADIUS + GULLY_RADIUS;
const _: () = assert!(HALO >= STREAM_RADIUS + regolith::STREAM_RADIUS + GULLY_RADIUS);
/// Width of the window's border in which lakes are inexact, in cells.
const LAKE_MARGIN: usize = STREAM_RADIUS + LAKE_RIM_CELLS;
/// Cells up to which the distance to water is measured.
const MAX_WATER_DISTANCE: usize = 5;
/// Ground within this many cells of a lake is no lower than its surface, so that cubic
/// interpolation opens no leak.
const LAKE_RIM_CELLS: usize = 3;
/// Smoothing passes over a lake's bed.
const SILTING_PASSES: usize = 6;

// All tuned by eye. Each pair holds the inputs at which a ramp is 0 and 1.
/// The height of the lip at the foot of a bank, in natural cells.
const LIP: f32 = 0.02;
/// Distance that average soil creeps, in detail units.
const CREEP: f32 = 1.2;
/// Ramp of the erosion's weight over the cells out to sea.
const OFFSHORE: [f32; 2] = [3.0, 1.0];
/// Ramp of the erosion's weight over the cells inside the eroded area.
const INSIDE: [f32; 2] = [1.0, 3.0];
/// Cells inside the eroded area from which the erosion has its full weight.
pub(super) const FADE: f32 = INSIDE[1] + 1.0;
/// The most that the ground may differ from the input, per metre of distance from kept ground or
/// the area's border.
const MAX_CHANGE_PER_METRE: f32 = 0.45;
/// Ramp over the cells from water. It marks the corridor that is fully eroded even if `amount` is
/// below 1.
const CORRIDOR: [f32; 2] = [MAX_WATER_DISTANCE as f32, 1.0];
/// Ramp of the ground's detail over its height above a nearby lake, in detail units.
const SHORE_DETAIL: [f32; 2] = [0.5, 3.0];
/// Ramp of the wetness over the eighth root of the topographic wetness index, in natural cells.
const WET_INDEX: [f32; 2] = [1.05, 2.3];
/// Ramp of the wetness over the cells from water.
const WET_NEAR_WATER: [f32; 2] = [4.0, 0.0];
/// Added to the slope in the wetness index, to keep that finite on level ground.
const SLOPE_OFFSET: f32 = 0.02;
/// Ramp of the sediment over the slope.
const SETTLING_SLOPE: [f32; 2] = [0.25, 0.04];
/// Ramp of the sediment over the natural cells inside a valley floor.
const SETTLING_FLOOR: [f32; 2] = [-5.0, 1.0];
/// A coarse level lacks the ridges of finer ones. To make up for them, it is raised by this share
/// of its gap to the ceiling for each missing level past the third.
const RIDGE_COMPENSATION: f32 = 0.09;

/// The planes that the steps of making one surface tile share.
struct SurfaceBuilder<'a> {
    pyramid: &'a Pyramid,
    level: u8,
    window: Window,
    cell: f32,
    land: View<'a>,
    input: Vec<f32>,
    streams: Streams,
    /// For each node, the level of the lake that covers it, or 0.
    lakes: Vec<f32>,
    /// Distance from each node to the nearest river or lake, in cells.
    water_distance: Vec<f32>,
}

/// Makes the surface tile at `address`.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, address: Address) -> SurfaceTile {
    let level = address.level;
    let tile = Layer::Surface.window(address);
    let window = tile.grown(HALO);
    let mut packed = SurfaceTile::empty(pyramid.identity, address);
    let input_view = pyramid.view(needs, Layer::Input, level, window);
    let input = input_view.plane(Field::Input, 0.0);
    let outlets = pyramid.outlets(level, window, &input);
    if !outlets.contains(&0.0) {
        return packed;
    }
    let cell = pyramid.layout.cell(level) as f32;
    let land = pyramid.view(needs, Layer::Land, level, window);
    let heights = land.plane(Field::Height, 0.0);
    let levels = match land.optional(Field::Lake, 0.0).filter(|_| pyramid.model.has_water) {
        Some(levels) => zip([&levels], |[level]| round_level(Scalar, level)),
        None => window.filled(0.0),
    };
    let drowned =
        zip([&levels, &land.plane(Field::Basin, 0.0), &heights], |[level, basin, height]| {
            if basin > 0.0 && height < level { level } else { 0.0 }
        });
    let widths = pyramid.noise(level, window, SeedPurpose::Widths, 2);
    let streams =
        streams::sized(&pyramid.model, window, cell, &input, &levels, &widths, land.reaches());
    let lakes = clear_of_lower_water(&streams, &drowned);
    let mut drainage_area = land.plane(Field::DrainageArea, 0.0);
    let water_distance = water_distances(&streams, &lakes, &mut drainage_area);
    let builder = SurfaceBuilder {
        pyramid,
        level,
        window,
        cell,
        land,
        input,
        streams,
        lakes,
        water_distance,
    };

    let bare = builder.ground(&heights, &outlets, &drowned);
    let noise = |purpose, size| {
        let purpose = match purpose {
            Noise::Soil => SeedPurpose::Gullies,
            Noise::Patches => SeedPurpose::Outcrops,
            Noise::Spots => SeedPurpose::Lumps,
        };
        pyramid.sized_noise(size, level, window, purpose)
    };
    let site = Site {
        detail_unit: pyramid.model.detail_unit,
        soil: pyramid.settings.soil as f32,
        creep: CREEP,
        noise: &noise,
        window,
        cell,
        streams: &builder.streams,
        heights: zip([&heights, &builder.input, &outlets], |[height, input, outlet]| {
            if outlet > 0.0 { input } else { height }
        }),
        fixed: builder.fixed_ground(&outlets, drowned.clone()),
        floor: builder.land.plane(Field::Floor, -pyramid.model.size),
        hardness: input_view.plane(Field::Hardness, 0.5),
    };
    let Regolith { ground, fill, rock, scree, roughness, beds } = regolith::build(&site, &bare);
    let ground = builder.with_lake_rims(ground, &drowned);
    let top = zip([&ground, &fill], |[ground, fill]| max(ground, fill));
    let slopes = window.pass([&top], [], |[around], []| steepness(around) / cell);
    let dry_land_only = |plane: &[f32]| {
        zip(
            [plane, &outlets, &builder.lakes],
            |[value, outlet, lake]| {
                if outlet + lake > 0.0 { 0.0 } else { value }
            },
        )
    };
    let shore_detail = builder.shore_detail(&top);
    let [roughness, rock] =
        [roughness, rock].map(|plane| zip([&plane, &shore_detail], |[value, share]| value * share));
    let planes = [
        &ground,
        &fill,
        &builder.weight(&outlets),
        &dry_land_only(&roughness),
        &rock,
        &zip([&drainage_area, &outlets], |[drainage_area, outlet]| {
            drainage_area * RUNOFF as f32 * (1.0 - outlet)
        }),
        &builder.wetness(&slopes, &drainage_area, &outlets),
        &builder.sediment(&slopes, &outlets),
        &dry_land_only(&scree),
        &builder.lake_cells(),
    ];
    let lip = LIP * pyramid.model.natural_cell;
    packed.data.reserve_exact(LISTS);
    packed.data.extend([lip, 1.0 / lip, 1.0 / cell]);
    let apron = Window { first: tile.first.map(|at| at - 1), side: SIDE };
    planes.iter().for_each(|plane| packed.data.extend(window.cropped(plane, apron)));
    let segment = |index| segments::segment(&builder.streams, &beds, index, HALO);
    segments::append(&mut packed.data, (0..beds.len()).filter_map(segment));
    packed.wet_reaches = builder.streams.wet_reaches(input_view.optional(Field::Keep, 0.0), HALO);
    packed
}

/// Removes lake nodes near a lower river or lake, since their water would hang above it.
fn clear_of_lower_water(streams: &Streams, lakes: &[f32]) -> Vec<f32> {
    if lakes.iter().all(|&level| level == 0.0) {
        return lakes.to_vec();
    }
    let mut depths = zip([lakes], |[level]| if level > 0.0 { -level } else { -UNREACHED });
    for (reach, _) in
        streams.network.reaches.iter().zip(&streams.depths).filter(|(_, depth)| **depth > 0.0)
    {
        depths[reach.node as usize] = max(depths[reach.node as usize], -reach.water_level);
    }
    zip([lakes, &streams.network.window.dilated(depths, LAKE_RIM_CELLS)], |[level, depth]| {
        if -depth < level { 0.0 } else { level }
    })
}

/// Returns each node's distance to water, in cells, and spreads each river's drainage area over its
/// width.
fn water_distances(streams: &Streams, lakes: &[f32], drainage_area: &mut [f32]) -> Vec<f32> {
    let window = streams.network.window;
    let mut water_distance =
        zip([lakes], |[lake]| if lake > 0.0 { 0.0 } else { MAX_WATER_DISTANCE as f32 });
    for (index, reach) in
        streams.network.reaches.iter().enumerate().filter(|&(index, _)| streams.depths[index] > 0.0)
    {
        let half_width = streams.half_widths[index];
        let radius = half_width as i32 + 1;
        let [column, row] = window.place(reach.node as usize);
        for (east, south) in
            (-radius..=radius).flat_map(|south| (-radius..=radius).map(move |east| (east, south)))
        {
            let Some(node) = window.node([column + east, row + south]) else { continue };
            let [x, z] = [east as f32 - reach.offset[0], south as f32 - reach.offset[1]];
            let outside = max((x * x + z * z).sqrt() - half_width, 0.0);
            water_distance[node] = min(water_distance[node], outside);
            drainage_area[node] = if outside < 0.75 {
                max(drainage_area[node], reach.drainage_area)
            } else {
                drainage_area[node]
            };
        }
    }
    window.spread(water_distance, MAX_WATER_DISTANCE - 1, 1.0)
}

impl SurfaceBuilder<'_> {
    /// The ground before the regolith: with lips on the banks, eased into the input at borders, and
    /// silted under lakes. `drowned` holds the lake levels from before [`clear_of_lower_water`].
    fn ground(&self, heights: &[f32], outlets: &[f32], drowned: &[f32]) -> Vec<f32> {
        let Self { pyramid, level, window, cell, .. } = *self;
        let lip = LIP * pyramid.model.natural_cell;
        let mut ground = zip([heights, &self.lakes], |[height, lake]| {
            if lake > 0.0 { height } else { height + min(lip, height) }
        });
        let ridges = RIDGE_COMPENSATION * (libm::log2f(cell / pyramid.model.natural_cell) - 3.0);
        if ridges > 0.0 {
            let planes = [
                &ground[..],
                &self.input,
                &self.land.plane(Field::BaseLevel, 0.0),
                &self.water_distance,
            ];
            ground = zip(planes, |[ground, input, base_level, water_distance]| {
                ground
                    + min(ridges, 0.5)
                        * max(input + CEILING * max(input - base_level, 0.0) - ground, 0.0)
                        * min(water_distance, 1.0)
            });
        }
        for clearance in self
            .land
            .optional(Field::Clearance, FAR)
            .into_iter()
            .chain(pyramid.inside(level, window))
        {
            ground = zip(
                [&ground, &self.input, &clearance, &self.lakes],
                |[ground, input, clearance, lake]| {
                    let leeway = MAX_CHANGE_PER_METRE * max(clearance, 0.0);
                    if lake > 0.0 {
                        ground
                    } else {
                        min(max(ground, input - leeway), input + leeway)
                    }
                },
            );
        }
        ground = zip(
            [&ground, &self.input, outlets],
            |[ground, input, outlet]| if outlet > 0.0 { input } else { ground },
        );
        if drowned.iter().any(|&level| level > 0.0) {
            // Silt evens out the bed. A mean of heights under the lake's level stays under it.
            for _ in 0..SILTING_PASSES {
                ground = window.pass([&ground], [&ground, &self.lakes], |[around], [own, lake]| {
                    let sum: f32 = around.map(|height| min(height, lake)).iter().sum();
                    if lake > 0.0 { min((sum + own) / 9.0, own.midpoint(lake)) } else { own }
                });
            }
        }
        self.with_lake_rims(ground, drowned)
    }

    /// Raises the ground beside each lake above that lake's level.
    fn with_lake_rims(&self, ground: Vec<f32>, drowned: &[f32]) -> Vec<f32> {
        if drowned.iter().all(|&level| level == 0.0) {
            return ground;
        }
        let lip = LIP * self.pyramid.model.natural_cell;
        let rim = self.window.dilated(drowned.to_vec(), LAKE_RIM_CELLS);
        zip(
            [&ground, &self.lakes, &rim],
            |[ground, lake, rim]| {
                if rim > lake { max(ground, rim + lip) } else { ground }
            },
        )
    }

    /// The share of the input that erosion replaces at each node.
    fn weight(&self, outlets: &[f32]) -> Vec<f32> {
        let Self { pyramid, level, window, cell, .. } = *self;
        let amount = pyramid.settings.amount as f32;
        let offshore =
            window.spread(zip([outlets], |[outlet]| outlet * UNREACHED), OFFSHORE[0] as usize, 1.0);
        let weight = zip([&offshore, &self.water_distance], |[offshore, water_distance]| {
            let corridor = ramp(CORRIDOR, water_distance);
            ramp(OFFSHORE, offshore) * (corridor + amount * (1.0 - corridor))
        });
        match pyramid.inside(level, window) {
            Some(inside) => zip([&weight, &inside], |[weight, inside]| {
                weight * ramp(INSIDE, inside / cell - 1.0)
            }),
            None => weight,
        }
    }

    /// 1 where the regolith must leave the ground unchanged: in water and on its banks.
    fn fixed_ground(&self, outlets: &[f32], drowned: Vec<f32>) -> Vec<f32> {
        let Streams { network, depths, .. } = &self.streams;
        let lakes = self.window.dilated(drowned, LAKE_RIM_CELLS - 1);
        let mut fixed = zip([outlets, &lakes], |[outlet, lake]| f32::from(outlet + lake > 0.0));
        for (reach, _) in network.reaches.iter().zip(depths).filter(|(_, depth)| **depth > 0.0) {
            fixed[reach.node as usize] = 1.0;
        }
        self.window.dilated(fixed, 1)
    }

    /// The share of its lumps and crags that the ground keeps. On a shore, they would dip below the
    /// water.
    fn shore_detail(&self, ground: &[f32]) -> Vec<f32> {
        let per_grain = 1.0 / self.pyramid.model.detail_unit;
        zip(
            [ground, &self.window.dilated(self.lakes.clone(), LAKE_RIM_CELLS - 1)],
            |[ground, lake]| {
                if lake > 0.0 { ramp(SHORE_DETAIL, (ground - lake) * per_grain) } else { 1.0 }
            },
        )
    }

    /// Wetness from 0 to 1. It follows the topographic wetness index, which is high where the
    /// drainage area is large and the slope small.
    fn wetness(&self, slopes: &[f32], drainage_area: &[f32], outlets: &[f32]) -> Vec<f32> {
        let per_cell = 1.0 / (self.cell * self.cell);
        let wetness = zip(
            [slopes, drainage_area, &self.water_distance, outlets],
            #[inline(always)]
            |[slope, drainage_area, water_distance, outlet]| {
                let index =
                    (drainage_area * per_cell / (slope + SLOPE_OFFSET)).sqrt().sqrt().sqrt();
                max(ramp(WET_INDEX, index), ramp(WET_NEAR_WATER, water_distance)) * (1.0 - outlet)
            },
        );
        self.window.blurred(wetness, 1)
    }

    /// Sediment from 0 to 1, which settles on gentle ground on valley floors and beside water.
    fn sediment(&self, slopes: &[f32], outlets: &[f32]) -> Vec<f32> {
        let model = &self.pyramid.model;
        let planes =
            [slopes, &self.land.plane(Field::Floor, -model.size), &self.water_distance, outlets];
        let sediment = zip(
            planes,
            #[inline(always)]
            |[slope, floor, water_distance, outlet]| {
                let low = max(
                    ramp(SETTLING_FLOOR, floor / model.natural_cell),
                    ramp(WET_NEAR_WATER, water_distance),
                );
                ramp(SETTLING_SLOPE, slope) * low * (1.0 - outlet)
            },
        );
        self.window.blurred(sediment, 1)
    }

    /// For each cell, the highest lake among the 4 × 4 nodes around it.
    fn lake_cells(&self) -> Vec<f32> {
        let corners = self.window.pass(
            [&self.lakes],
            [&self.lakes],
            |[[east, south_east, south, ..]], [own]| max(max(own, east), max(south_east, south)),
        );
        self.window.pass([&corners], [&corners], |[around], [own]| max(own, most(around)))
    }
}
