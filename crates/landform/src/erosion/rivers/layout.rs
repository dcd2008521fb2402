//! Where the pyramid's nodes and tiles lie.

use crate::base::{Corners, TICK, metres, ticks};
use crate::tiles::{Address, Window};
use landform_noise::engine::derive_seed;

/// The nodes along a tile's side. It is part of every world's bits.
pub(super) const TILE: usize = 128;
/// The most nodes of the top level along the side of a block, which has one sink.
const BLOCK: i64 = 20;
/// About how many cells of the top level span the input's largest features.
const TOP_CELLS: f64 = 10.0;
/// Below level 0. A cell 2²⁰ times finer than the features' would be of no use.
const MOST_LEVELS: u8 = 16;
const FEWEST_LEVELS: u8 = 2;

/// The kinds of tile. Each needs only those before it on its own level, and the land one level up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    Input,
    Slopes,
    Land,
    Surface,
}

impl Layer {
    pub const ALL: [Self; 4] = [Self::Input, Self::Slopes, Self::Land, Self::Surface];

    /// How far its tiles start before a multiple of [`TILE`]. A tile that lies across the land that
    /// it needs takes four of those tiles, not nine. The land's own shift keeps a small island at the
    /// origin in one tile, and is still small enough that no halo just reaches into a further one.
    pub fn shift(self) -> i64 {
        const LAND: i64 = 24;
        match self {
            Self::Input | Self::Land => LAND,
            Self::Slopes | Self::Surface => LAND + TILE as i64 / 2,
        }
    }

    pub fn address(self, level: u8, index: [i64; 2]) -> Address {
        Address::new(self as u8, level, index)
    }

    pub fn window(self, address: Address) -> Window {
        Window {
            first: address.index().map(|index| index * TILE as i64 - self.shift()),
            side: TILE,
        }
    }
}

/// `nodes` cells of the top level make `length` ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    length: i64,
    nodes: i64,
    repeats: bool,
    pub block: i64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(super) axes: [Axis; 2],
    /// Level 0 is the top, and each one after it has half the spacing.
    pub(super) finest: u8,
}

/// Some nodes in a row that all lie in one tile.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub tile: i64,
    pub in_tile: usize,
    pub in_window: usize,
    pub count: usize,
}

impl Layout {
    /// For features of this size, with about this finest cell. A period of 0 leaves an axis endless.
    pub fn new(size: f64, cell: f64, period: [f64; 2]) -> Self {
        let levels = libm::log2(size / TOP_CELLS / cell).round();
        let mut finest = levels.clamp(FEWEST_LEVELS.into(), MOST_LEVELS.into()) as u8;
        // A period holds a few cells of the top level at least.
        let shortest = period.into_iter().filter(|&period| period > 0.0).fold(f64::MAX, libm::fmin);
        while finest > FEWEST_LEVELS
            && libm::scalbn(cell, finest.into()) * TOP_CELLS / 2.0 > shortest
        {
            finest -= 1;
        }
        let top = ticks(cell) << finest;
        let axis = |period: f64| {
            if period == 0.0 {
                return Axis { length: top, nodes: 1, repeats: false, block: BLOCK };
            }
            let nodes = ((period / metres(top)).round() as i64).max(1);
            let blocks = (nodes + BLOCK - 1) / BLOCK;
            let block = (nodes + blocks / 2) / blocks;
            Axis { length: ticks(period), nodes: blocks * block, repeats: true, block }
        };
        Self { axes: period.map(axis), finest }
    }

    /// The metres between the nodes of a level. A period stretches its axis a little.
    pub fn cell(&self, level: u8) -> f64 {
        self.axes[0].cell(level).midpoint(self.axes[1].cell(level))
    }

    /// The level whose cells are nearest in size to this, or the finest.
    pub fn level_for(&self, coarse: Option<f64>) -> u8 {
        let level = |cell: f64| {
            libm::log2(self.cell(0) / cell).round().clamp(0.0, self.finest.into()) as u8
        };
        coarse.map_or(self.finest, level)
    }

    /// The tiles of a layer that a window lies on.
    pub(super) fn tiles(&self, layer: Layer, level: u8, window: Window) -> Vec<Address> {
        let [columns, rows] = self.runs(layer, level, window).map(|runs| {
            let mut tiles: Vec<_> = runs.iter().map(|run| run.tile).collect();
            tiles.sort_unstable();
            tiles.dedup();
            tiles
        });
        rows.iter()
            .flat_map(|&row| columns.iter().map(move |&column| layer.address(level, [column, row])))
            .collect()
    }

    pub(super) fn runs(&self, layer: Layer, level: u8, window: Window) -> [Vec<Run>; 2] {
        [0, 1].map(|axis| self.axes[axis].runs(layer, level, window.first[axis], window.side))
    }

    /// The first and the last node whose cell reaches into an area.
    pub(super) fn nodes(&self, level: u8, area: Corners) -> [[i64; 2]; 2] {
        area.map(|corner| [0, 1].map(|axis| self.axes[axis].locate(level, corner[axis]).0))
    }

    /// A number from -1 to 1 for each node.
    pub(super) fn white_noise(&self, level: u8, window: Window, seed: u64) -> Vec<f32> {
        let [columns, rows] = [0, 1].map(|axis| -> Vec<_> {
            let seed = derive_seed(seed, 2 * u64::from(level) + axis as u64);
            let hash = |index| derive_seed(seed, self.axes[axis].wrap(level, index) as u64) as u32;
            (window.first[axis]..).take(window.side).map(hash).collect()
        });
        // The hashes pass through the plane as its bits, so that one wide pass can finish them.
        let mut plane = Vec::with_capacity(window.count());
        for row in rows {
            plane
                .extend(columns.iter().map(|column| f32::from_bits(column.wrapping_add(row) >> 2)));
        }
        crate::tiles::zip([&plane], |[hash]| {
            2.0 * crate::tiles::scalar::roll(0, hash.to_bits() as usize) - 1.0
        })
    }

    /// A hash of one node.
    pub(super) fn name(&self, level: u8, [column, row]: [i64; 2], seed: u64) -> u64 {
        let parts = [level.into(), self.axes[0].wrap(level, column), self.axes[1].wrap(level, row)];
        parts.into_iter().fold(seed, |hash, part| derive_seed(hash, part as u64))
    }
}

impl Axis {
    pub fn cell(&self, level: u8) -> f64 {
        self.length as f64 * TICK / (self.nodes << level) as f64
    }

    /// The nodes after which a level repeats.
    pub fn period(&self, level: u8) -> Option<i64> {
        self.repeats.then_some(self.nodes << level)
    }

    #[inline]
    pub fn wrap(&self, level: u8, index: i64) -> i64 {
        self.period(level).map_or(index, |period| index.rem_euclid(period))
    }

    /// Where a node lies, in ticks.
    pub fn position(&self, level: u8, index: i64) -> i64 {
        (i128::from(index) * i128::from(self.length)).div_euclid((self.nodes << level).into())
            as i64
    }

    /// The node at or before a position, and how far into its cell that lies.
    #[inline]
    pub fn locate(&self, level: u8, ticks: i64) -> (i64, f32) {
        let nodes = self.nodes << level;
        let at = ticks.rem_euclid(self.length) as f64 * (nodes as f64 / self.length as f64);
        let whole = at as i64;
        (ticks.div_euclid(self.length) * nodes + whole, (at - whole as f64) as f32)
    }

    /// The tile that holds a node, and the node's place in it.
    #[inline]
    pub fn tile(&self, layer: Layer, level: u8, index: i64) -> (i64, usize) {
        let at = self.wrap(level, index) + layer.shift();
        (at.div_euclid(TILE as i64), at.rem_euclid(TILE as i64) as usize)
    }

    pub fn runs(&self, layer: Layer, level: u8, first: i64, count: usize) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut done = 0;
        while done < count {
            let index = first + done as i64;
            let (tile, in_tile) = self.tile(layer, level, index);
            let to_seam = self
                .period(level)
                .map_or(TILE, |period| (period - self.wrap(level, index)) as usize);
            let count = (TILE - in_tile).min(to_seam).min(count - done);
            runs.push(Run { tile, in_tile, in_window: done, count });
            done += count;
        }
        runs
    }
}
