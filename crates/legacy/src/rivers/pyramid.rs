//! The pyramid as a tiled simulation: which tiles exist, what each depends on, and how the input is
//! sampled.

use super::model::{Model, Settings};
use super::packed::SurfaceTile;
use super::stored::{Field, StageTile, View};
use super::{boundary, finish, land, slopes};
use landform_core::base::Positions;
use landform_core::base::{Corners, Progress, Result, metres, ticks};
use landform_core::drainage::{Layer, Layout};
use landform_core::program::SamplerExt;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Input, MAX_TILES, TILE, TileLayer, Window, too_many_tiles, zip};
use landform_core::tiles::{Address, Density, Needs, Simulation, Tile, Tiles};
use landform_noise::engine::derive_seed;
use std::sync::Arc;

/// Memory per node of a surface tile, including its share of every stage of every coarser level.
const BYTES_PER_NODE: f64 = 100.0;
/// A coarse cell is searched for kept ground on a lattice up to this many levels finer.
const KEEP_SAMPLE_LEVELS: u8 = 2;
/// Kept ground sheds this share of its rain, so that it starts no river.
const KEPT_RAIN: f32 = 0.02;
/// Upper limit of the `rain` field.
pub(crate) const MAX_RAIN: f64 = 10.0;

/// Samplers of the recipe's values that erosion reads.
#[derive(Debug)]
pub(crate) struct Inputs {
    pub height: Input,
    pub hardness: Option<Input>,
    pub rain: Option<Input>,
    pub keep: Option<Input>,
}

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

    pub fn enlarged_noise(
        &self,
        coarse: u8,
        level: u8,
        window: Window,
        purpose: SeedPurpose,
    ) -> Vec<f32> {
        self.layout.enlarged_noise(coarse, level, window, self.seed(purpose))
    }

    /// Noise whose lattice is about `size` metres wide, or as fine as the level allows.
    pub fn sized_noise(
        &self,
        size: f32,
        level: u8,
        window: Window,
        purpose: SeedPurpose,
    ) -> Vec<f32> {
        self.enlarged_noise(
            self.layout.level_for(Some(size.into())).min(level),
            level,
            window,
            purpose,
        )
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

    /// Makes an input tile by sampling the recipe.
    fn sample(&self, level: u8, tile: Window) -> StageTile {
        let [xs, zs] = self.layout.positions(level, tile);
        let Inputs { height, hardness, rain, keep } = &self.inputs;
        let fields = [
            (Field::Input, Some(height)),
            (Field::Hardness, hardness.as_ref()),
            (Field::Rain, rain.as_ref()),
        ];
        let sample = |(field, sampler): (Field, Option<&Input>)| {
            Some((field, sampler?.of(level).at_ticks(&xs, &zs)))
        };
        let mut planes: Vec<_> = fields.into_iter().filter_map(sample).collect();
        let keep = keep.as_ref().map(|keep| self.most_kept(keep, level, tile));
        planes.extend(
            keep.filter(|keep| keep.iter().any(|&keep| keep > 0.0)).map(|keep| (Field::Keep, keep)),
        );
        StageTile::new(planes, vec![])
    }

    /// The maximum of `keep` over each node's cell. A village is smaller than the cells on which
    /// large rivers are laid out, and must still deflect them.
    fn most_kept(&self, keep: &Input, level: u8, tile: Window) -> Vec<f32> {
        let finer = (self.layout.finest - level).min(KEEP_SAMPLE_LEVELS);
        let count = 1 << finer;
        let window = Window {
            first: tile.first.map(|at| (at << finer) - count as i64 / 2),
            side: TILE * count,
        };
        let [xs, zs] = self.layout.positions(level + finer, window);
        let mut most = tile.filled(0.0);
        for (row, values) in keep.of(level).at_ticks(&xs, &zs).chunks(window.side).enumerate() {
            for (most, values) in most[row / count * TILE..].iter_mut().zip(values.chunks(count)) {
                *most = values.iter().copied().fold(*most, max);
            }
        }
        most
    }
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
        usize::from(address.layer) < Layer::ALL.len() && self.layout.holds(address)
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
        let Inputs { height, hardness, rain, keep } = &self.inputs;
        let inputs = [Some(height), hardness.as_ref(), rain.as_ref(), keep.as_ref()];
        let window = Layer::Input.window(address);
        inputs
            .into_iter()
            .flatten()
            .flat_map(|input| input.sources(&self.layout, address.level, window))
            .collect()
    }

    fn needs(&self, address: Address) -> Vec<Address> {
        let level = address.level;
        let layer = Layer::ALL[usize::from(address.layer)];
        let tile = layer.window(address);
        let tiles = |layer, window| self.layout.tiles(layer, level, window);
        let boundary_tiles = |window: Window| {
            let (input, parent) = boundary::source_windows(level, window);
            let parent_tiles =
                parent.map(|parent| self.layout.tiles(Layer::Land, level - 1, parent));
            [parent_tiles.unwrap_or_default(), tiles(Layer::Input, input)].concat()
        };
        match layer {
            Layer::Input => vec![],
            Layer::Surface if self.is_blank(address) => vec![],
            Layer::Slopes => boundary_tiles(tile.grown(slopes::iterations(level).halo)),
            Layer::Land => {
                let window = tile.grown(land::halo(self, level));
                [boundary_tiles(window), tiles(Layer::Slopes, window)].concat()
            }
            Layer::Surface => [Layer::Land, Layer::Input]
                .map(|layer| tiles(layer, tile.grown(finish::HALO)))
                .concat(),
        }
    }

    fn make(&self, address: Address, needs: Needs<'_>, _: Progress<'_>) -> Option<Arc<dyn Tile>> {
        let layer = Layer::ALL[usize::from(address.layer)];
        let tile = layer.window(address);
        Some(match layer {
            Layer::Input => Arc::new(self.sample(address.level, tile)),
            Layer::Slopes => Arc::new(slopes::make(self, needs, address.level, tile)),
            Layer::Land => Arc::new(land::make(self, needs, address.level, tile)),
            Layer::Surface if self.is_blank(address) => {
                Arc::new(SurfaceTile::empty(self.identity, address))
            }
            Layer::Surface => Arc::new(finish::make(self, needs, address)),
        })
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        Some(match Layer::ALL[usize::from(address.layer)] {
            Layer::Surface => {
                Arc::new(SurfaceTile::decode(&SurfaceTile::empty(self.identity, address), bytes)?)
            }
            Layer::Input | Layer::Slopes | Layer::Land => Arc::new(StageTile::decode(bytes)?),
        })
    }
}
