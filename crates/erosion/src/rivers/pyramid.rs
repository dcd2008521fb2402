//! The pyramid as a tiled simulation: which tiles exist, and what each depends on.

use super::drawn::DrawnTile;
use super::input::{self, Inputs};
use super::model::{Model, Settings};
use super::packed::SurfaceTile;
use super::stored::{Field, StageTile, View};
use super::whole::{self, WholeTile};
use super::{ancestors, boundary, finish, land, moraines, slopes};
use landform_core::base::{Corners, Positions, Progress, Result, metres, ticks};
use landform_core::drainage::{Layer, Layout};
use landform_core::stencil::scalar::min;
use landform_core::stencil::{MAX_TILES, TILE, TileLayer, Window, too_many_tiles, zip};
use landform_core::tiles::{Address, Density, Needs, Simulation, Tile, Tiles};
use landform_noise::engine::derive_seed;
use std::any::Any;
use std::sync::Arc;

/// Memory per node of a surface tile, including its share of every stage of every coarser level.
const BYTES_PER_NODE: f64 = 115.0;
/// No river drains more than this many cells of an endless top level.
const MAX_BASIN_CELLS: f64 = 5e3;
/// Kept ground sheds this share of its rain, so that it starts no river.
const KEPT_RAIN: f32 = 0.02;
/// The one tile of a top level that is solved whole.
const WHOLE: Address = Address { layer: Layer::ALL.len() as u8, level: 0, row: 0, column: 0 };
/// The one tile that holds the drawn rivers and lakes.
const DRAWN: Address = Address { layer: WHOLE.layer + 1, ..WHOLE };

/// All that is needed to make any tile of one world's erosion.
#[derive(Debug)]
pub(super) struct Pyramid {
    /// Hash of all that the tiles depend on, under which they are cached.
    pub identity: u64,
    pub settings: Settings,
    pub model: Model,
    pub layout: Layout,
    pub inputs: Inputs,
    /// The level that is read. No tile depends on it.
    pub level: u8,
}

/// The uses of randomness, each of which has its own seed. The seeds follow from the order of the
/// variants, so that order is frozen.
#[derive(Clone, Copy)]
pub(super) enum SeedPurpose {
    Sinks,
    Routes,
    BendEast,
    BendSouth,
    Floors,
    Strength,
    Soil,
    Lakes,
    Shores,
    Names,
    Outcrops,
    Gullies,
    Lumps,
    Cliffs,
    Beds,
    Talus,
    Widths,
    Depths,
    Inlets,
    Silt,
    Phases,
    Swings,
    Lags,
    Oxbows,
    Swales,
    Deltas,
    Terraces,
    Marshes,
    Falls,
    LeftThread,
    RightThread,
    Lips,
    Knolls,
    Walls,
}

impl Pyramid {
    pub fn seed(&self, purpose: SeedPurpose) -> u64 {
        derive_seed(self.settings.seed, purpose as u64)
    }

    /// Gathers a window of one layer and level from the tiles in `needs`.
    pub fn view<'a>(&self, needs: Needs<'a>, layer: Layer, level: u8, window: Window) -> View<'a> {
        View::new(&self.layout, needs, layer, level, window)
    }

    pub fn noise(
        &self,
        level: u8,
        window: Window,
        purpose: SeedPurpose,
        passes: usize,
    ) -> Vec<f32> {
        self.layout.noise(level, window, self.seed(purpose), passes)
    }

    /// Noise whose lattice is about `size` metres wide, or as fine as the level allows.
    pub fn sized_noise(
        &self,
        size: f32,
        level: u8,
        window: Window,
        purpose: SeedPurpose,
    ) -> Vec<f32> {
        let coarse = self.layout.level_for(Some(size.into())).min(level);
        self.layout.enlarged_noise(coarse, level, window, self.seed(purpose))
    }

    /// The metres by which each node lies inside the eroded area. `None` if erosion is unbounded.
    pub fn inside(&self, level: u8, window: Window) -> Option<Vec<f32>> {
        let [from, to] = self.settings.area?;
        let positions = self.layout.positions(level, window);
        let [columns, rows] = [0, 1].map(|axis| -> Vec<_> {
            let inside =
                |&at: &i64| libm::fmin(metres(at) - from[axis], to[axis] - metres(at)) as f32;
            positions[axis].iter().map(inside).collect()
        });
        let mut plane = Vec::with_capacity(window.count());
        rows.iter().for_each(|&row| plane.extend(columns.iter().map(|&column| min(column, row))));
        Some(plane)
    }

    /// The part of a rectangle in which surface tiles can hold anything. `None` if there is none.
    pub fn clipped(&self, [first, last]: Corners) -> Option<Corners> {
        let Some([from, to]) = self.settings.area else { return Some([first, last]) };
        let margin = (TILE + finish::HALO + 2) as f64 * self.layout.cell(self.level);
        let first = [0, 1].map(|axis| first[axis].max(ticks(from[axis] - margin)));
        let last = [0, 1].map(|axis| last[axis].min(ticks(to[axis] + margin)));
        (first[0] <= last[0] && first[1] <= last[1]).then_some([first, last])
    }

    /// 1 where water leaves the land, and elsewhere 0.
    pub fn outlets(&self, level: u8, window: Window, input: &[f32]) -> Vec<f32> {
        match self.inside(level, window) {
            Some(inside) => {
                zip([input, &inside], |[input, inside]| f32::from(min(input, inside) <= 0.0))
            }
            None => zip([input], |[input]| f32::from(input <= 0.0)),
        }
    }

    /// The rain-weighted area that each node contributes. `None` if that is the cell's plain area
    /// everywhere.
    pub fn rain(&self, needs: Needs<'_>, level: u8, window: Window) -> Option<Vec<f32>> {
        (self.inputs.rain.is_some() || self.inputs.keep.is_some()).then(|| {
            let input = self.view(needs, Layer::Input, level, window);
            let cell = self.layout.cell(level) as f32;
            zip([&input.plane(Field::Rain, 1.0), &input.plane(Field::Keep, 0.0)], |[rain, keep]| {
                rain * cell * cell * if keep > 0.5 { KEPT_RAIN } else { 1.0 }
            })
        })
    }

    /// The drawn rivers and lakes among `needs`, if the world has any.
    pub fn drawn<'a>(&self, needs: Needs<'a>) -> Option<&'a DrawnTile> {
        find(needs, DRAWN)
    }

    /// No river drains more than this many m², weighted by their rain.
    pub fn largest_basin(&self) -> f64 {
        let top = self.layout.cell(0);
        let area = match self.settings.area {
            Some([from, to]) => (to[0] - from[0]) * (to[1] - from[1]),
            None => MAX_BASIN_CELLS * top * top,
        };
        area * if self.inputs.rain.is_some() { input::MAX_RAIN } else { 1.0 }
    }

    /// Whether a level is solved whole.
    pub fn is_whole(&self, level: u8) -> bool {
        self.settings.is_whole && level == 0
    }

    /// The tiles that the boundary conditions of a window are made from.
    fn boundary_tiles(&self, (layer, level): (Layer, u8), window: Window) -> Vec<Address> {
        let (input, parent) = boundary::source_windows(self, (layer, level), window);
        let mut tiles = self.layout.tiles(Layer::Input, level, input);
        if let Some(parent) = parent {
            tiles.extend(self.layout.tiles(Layer::Land, level - 1, parent));
            tiles.extend(self.layout.tiles(Layer::Input, level - 1, parent));
        }
        tiles.extend(self.inputs.drawn.is_some().then_some(DRAWN));
        tiles
    }
}

fn find<T: Tile>(needs: Needs<'_>, address: Address) -> Option<&T> {
    let (_, tile) = needs.iter().find(|(own, _)| *own == address)?;
    (&**tile as &dyn Any).downcast_ref()
}

impl Simulation for Pyramid {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn density(&self) -> Option<Density> {
        let cell = self.layout.cell(self.level);
        // A surface tile shares its land tiles with its neighbours, and so do they with their
        // parents.
        Some(Density {
            width: 4.0 * TILE as f64 * cell,
            bytes_per_square_metre: BYTES_PER_NODE / (cell * cell),
        })
    }

    fn cells(&self) -> Vec<f64> {
        (0..=self.level).map(|level| self.layout.cell(level)).collect()
    }

    fn has(&self, address: Address) -> bool {
        match address {
            WHOLE => self.settings.is_whole,
            DRAWN => self.inputs.drawn.is_some(),
            _ if address.layer == Layer::Slopes.number() && self.is_whole(address.level) => false,
            _ => usize::from(address.layer) < Layer::ALL.len() && self.layout.holds(address),
        }
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        let Some(area) = self.clipped(area) else { return Ok(vec![]) };
        let found = self.layout.within(Layer::Surface, self.level, area, MAX_TILES);
        let found = found.ok_or_else(too_many_tiles)?.into_iter();
        Ok(found.filter(|&address| !self.is_blank(address)).collect())
    }

    /// A surface tile with no node inside the eroded area has no land.
    fn is_blank(&self, address: Address) -> bool {
        let Some([from, to]) = self.settings.area else { return false };
        let window = Layer::Surface.window(address).grown(finish::HALO);
        let misses = |axis: usize| {
            let at = |node: i64| metres(self.layout.axes[axis].position(address.level, node));
            at(window.first[axis]) > to[axis]
                || at(window.first[axis] + window.side as i64) < from[axis]
        };
        address.layer == Layer::Surface.number() && (misses(0) || misses(1))
    }

    fn endless_tile_width(&self) -> Option<f64> {
        let repeats = self.layout.axes.iter().any(|axis| axis.period(self.level).is_some());
        (self.settings.area.is_none() && !repeats)
            .then(|| TILE as f64 * self.layout.cell(self.level))
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        let mut under = Vec::new();
        self.layout.under(Layer::Surface, self.level, positions, &mut under);
        found.extend(under.into_iter().filter(|&address| !self.is_blank(address)));
    }

    fn sources(&self, address: Address) -> Vec<(Tiles, Vec<Address>)> {
        if address.layer != Layer::Input.number() {
            return vec![];
        }
        input::sources(self, address.level, Layer::Input.window(address))
    }

    fn needs(&self, address: Address) -> Vec<Address> {
        let level = address.level;
        let layer = match address {
            WHOLE => return self.boundary_tiles((Layer::Land, 0), whole::window(self)),
            DRAWN => return vec![],
            _ => Layer::ALL[usize::from(address.layer)],
        };
        let tile = layer.window(address);
        let tiles = |layer, window| self.layout.tiles(layer, level, window);
        match layer {
            Layer::Input => vec![],
            Layer::Slopes => self.boundary_tiles((layer, level), tile.grown(slopes::halo(level))),
            Layer::Land if self.is_whole(level) => vec![WHOLE],
            Layer::Land => {
                let window = tile.grown(land::halo(self, level));
                [self.boundary_tiles((layer, level), window), tiles(Layer::Slopes, window)].concat()
            }
            Layer::Surface if self.is_blank(address) => vec![],
            Layer::Surface => {
                let window = tile.grown(finish::HALO);
                let drawn = Vec::from_iter(self.inputs.drawn.is_some().then_some(DRAWN));
                let own = [tiles(Layer::Land, window), tiles(Layer::Input, window), drawn];
                let mut all = [
                    own.concat(),
                    ancestors::needs(self, level, tile),
                    moraines::needs(self, level, tile),
                ]
                .concat();
                all.sort_unstable();
                all.dedup();
                all
            }
        }
    }

    fn make(
        &self,
        address: Address,
        needs: Needs<'_>,
        progress: Progress<'_>,
    ) -> Option<Arc<dyn Tile>> {
        let level = address.level;
        let layer = match address {
            WHOLE => return Some(Arc::new(whole::make(self, needs, progress)?)),
            DRAWN => return Some(Arc::new(DrawnTile::new(self))),
            _ => Layer::ALL[usize::from(address.layer)],
        };
        let tile = layer.window(address);
        Some(match layer {
            Layer::Input => Arc::new(input::make(self, level, tile)),
            Layer::Slopes => Arc::new(slopes::make(self, needs, level, tile)),
            Layer::Land => Arc::new(match find::<WholeTile>(needs, WHOLE) {
                Some(whole) => whole.tile(address),
                None => land::make(self, needs, level, tile),
            }),
            Layer::Surface if self.is_blank(address) => {
                Arc::new(SurfaceTile::empty(self.identity, address))
            }
            Layer::Surface => Arc::new(finish::make(self, needs, address)),
        })
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        Some(match address {
            WHOLE => Arc::new(WholeTile::decode(bytes)?),
            DRAWN => Arc::new(DrawnTile::decode(bytes)?),
            _ if address.layer == Layer::Surface.number() => {
                Arc::new(SurfaceTile::decode(&SurfaceTile::empty(self.identity, address), bytes)?)
            }
            _ => Arc::new(StageTile::decode(bytes)?),
        })
    }
}
