//! The pyramid's geometry: how many levels it has, where its nodes lie, and its layers of tiles.

use crate::base::ticks;
use crate::stencil::{Axis, Lattices, TILE, TileLayer};
use landform_noise::engine::derive_seed;
use std::ops::Deref;

/// The most top-level nodes along the side of a block. Each block has one sink.
const MAX_BLOCK_SIDE: i64 = 20;
/// A period holds at least this many cells of the top level.
const MIN_PERIOD_CELLS: f64 = 5.0;
/// The most levels below level 0. A cell 2²⁰ times finer than the features' would be of no use.
const MAX_LEVELS: u8 = 16;

/// The stages of a level, each with its own tiles. A layer needs only the earlier layers of its
/// level, and the parent level's land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Input,
    Slopes,
    Land,
    Surface,
}

impl Layer {
    pub const ALL: [Self; 4] = [Self::Input, Self::Slopes, Self::Land, Self::Surface];
}

impl TileLayer for Layer {
    fn number(self) -> u8 {
        self as u8
    }

    /// Offsets the layers' tiles by half a tile, so that a tile with its halo overlaps four land
    /// tiles instead of nine. The land's own offset keeps a small island at the origin in one tile,
    /// and is small enough that no halo reaches just into a further tile.
    fn shift(self) -> i64 {
        const LAND: i64 = 24;
        match self {
            Self::Input | Self::Land => LAND,
            Self::Slopes | Self::Surface => LAND + TILE as i64 / 2,
        }
    }
}

/// The lattice of every level, and the blocks into which the top level is divided.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Layout {
    lattices: Lattices,
    /// The nodes of the top level along each side of a block.
    pub blocks: [i64; 2],
}

impl Deref for Layout {
    type Target = Lattices;

    fn deref(&self) -> &Lattices {
        &self.lattices
    }
}

impl Layout {
    /// The layout with cells of about `top` metres on level 0, and of `cell` metres on the finest,
    /// which is at least `min_levels` below it. A period of 0 leaves an axis endless.
    pub fn new([top, cell]: [f64; 2], min_levels: u8, period: [f64; 2]) -> Self {
        let levels = libm::log2(top / cell).round();
        let mut finest = levels.clamp(min_levels.into(), MAX_LEVELS.into()) as u8;
        let shortest = period.into_iter().filter(|&period| period > 0.0).fold(f64::MAX, libm::fmin);
        while finest > min_levels && libm::scalbn(cell, finest.into()) * MIN_PERIOD_CELLS > shortest
        {
            finest -= 1;
        }
        let top = ticks(cell) << finest;
        let mut blocks = [MAX_BLOCK_SIDE; 2];
        let axes = [0, 1].map(|axis| {
            Axis::new(top, period[axis], |nodes| {
                let count = (nodes + MAX_BLOCK_SIDE - 1) / MAX_BLOCK_SIDE;
                blocks[axis] = (nodes + count / 2) / count;
                count * blocks[axis]
            })
        });
        Self { lattices: Lattices { axes, finest }, blocks }
    }

    /// The level whose cell size is nearest to `coarse` metres, or the finest for `None`.
    pub fn level_for(&self, coarse: Option<f64>) -> u8 {
        self.lattices.level_for(coarse).unwrap_or(0)
    }

    /// A hash of one node, which is the same in every repetition of a period.
    pub fn node_hash(&self, level: u8, [column, row]: [i64; 2], seed: u64) -> u64 {
        let parts = [level.into(), self.axes[0].wrap(level, column), self.axes[1].wrap(level, row)];
        parts.into_iter().fold(seed, |hash, part| derive_seed(hash, part as u64))
    }
}
