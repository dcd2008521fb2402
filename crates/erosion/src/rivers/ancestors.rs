//! The levels above a surface tile, and its own, as the sources of landforms that are wider than its halo.
//!
//! A river's oxbows and its delta are laid out on the level where it got its meanders, since they are a few
//! cells wide there. Every finer level draws the same ones.

use super::stored::{Field, Network, View};
use super::{Pyramid, meanders};
use landform_core::drainage::Layer;
use landform_core::stencil::Window;
use landform_core::tiles::{Address, Needs};
use std::cell::LazyCell;

/// No river is wider than a level's widest channel this many levels below its meanders.
const LEVELS: u8 = 4;
/// The cells of an ancestor around a tile that its landforms depend on.
const RADIUS: usize = 62;

/// A window on one level's land.
pub(super) struct Ancestor<'a> {
    pub pyramid: &'a Pyramid,
    pub level: u8,
    pub cell: f32,
    pub land: View<'a>,
    pub input: View<'a>,
    /// The rivers that carry water.
    pub rivers: Network,
    /// How many levels it lies above the tile.
    generation: u8,
    /// The tile, on its own level.
    tile: Window,
}

/// A node of an ancestor, from which points are given as offsets in that level's cells.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// The node, in cells of the tile's level from the tile's first.
    node: [i32; 2],
    scale: f32,
}

impl Anchor {
    /// A node of a window that lies `generation` levels above `tile`.
    pub fn new((window, node): (Window, u32), generation: u8, tile: Window) -> Self {
        let index = window.index(node as usize);
        let node = [0, 1].map(|axis| ((index[axis] << generation) - tile.first[axis]) as i32);
        Self { node, scale: (1u32 << generation) as f32 }
    }

    /// The tile's cells in one of the ancestor's.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The place of the point at `offset`, in cells of the tile.
    pub fn place(&self, offset: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.node[axis] as f32 + offset[axis] * self.scale)
    }

    /// Visits the nodes of `window` within `radius` of the point at `offset`, each with its own offset. That
    /// is the same on every tile. `window` is the tile, grown by `margin`.
    pub fn around(
        &self,
        (window, margin): (Window, usize),
        (offset, radius): ([f32; 2], f32),
        mut visit: impl FnMut(usize, [f32; 2]),
    ) {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = -self.node[axis] - margin as i32;
            let [from, to] =
                [-radius, radius].map(|by| ((offset[axis] + by) * self.scale).ceil() as i32);
            (from.max(first)..to.min(first + window.side as i32), first)
        });
        for south in rows.0 {
            for east in columns.0.clone() {
                let node = (south - rows.1) as usize * window.side + (east - columns.1) as usize;
                visit(node, [east, south].map(|at| at as f32 / self.scale));
            }
        }
    }
}

/// The levels whose landforms a tile of `level` can show, each with the window that is read there.
fn windows(pyramid: &Pyramid, level: u8, tile: Window) -> impl Iterator<Item = (u8, Window)> {
    let levels = (level.saturating_sub(LEVELS).max(1)..=level).rev();
    let windows = std::iter::successors(Some(tile), |window| Some(window.halved()));
    let all = levels.zip(windows).map(|(level, window)| (level, window.grown(RADIUS)));
    all.filter(|&(level, _)| meanders::are_possible(pyramid, level))
}

/// The tiles that [`gather`] reads.
pub(super) fn needs(pyramid: &Pyramid, level: u8, tile: Window) -> Vec<Address> {
    let tiles = |(level, window): (u8, Window)| {
        [Layer::Land, Layer::Input].map(|layer| pyramid.layout.tiles(layer, level, window)).concat()
    };
    windows(pyramid, level, tile).flat_map(tiles).collect()
}

/// The levels on which a river near a tile got its meanders.
pub(super) fn gather<'a>(
    pyramid: &'a Pyramid,
    needs: Needs<'a>,
    finest: u8,
    tile: Window,
) -> Vec<Ancestor<'a>> {
    let ancestor = |(level, window): (u8, Window)| {
        let land = pyramid.view(needs, Layer::Land, level, window);
        // Each level estimates drainage areas anew.
        if 2.0 * land.largest_basin() < meanders::min_area(pyramid.layout.cell(level) as f32) {
            return None;
        }
        let reaches =
            land.reaches_where(0, |reach| reach.drainage_area >= pyramid.model.spring_area);
        reaches.iter().any(|reach| reach.history.meander_level == level).then(|| Ancestor {
            pyramid,
            level,
            cell: pyramid.layout.cell(level) as f32,
            input: pyramid.view(needs, Layer::Input, level, window),
            land,
            rivers: Network::new(window, reaches),
            generation: finest - level,
            tile,
        })
    };
    windows(pyramid, finest, tile).filter_map(ancestor).collect()
}

impl Ancestor<'_> {
    /// The reaches that got their meanders on this level, and lie at least `margin` cells inside the window.
    pub fn own_reaches(&self, margin: usize) -> impl Iterator<Item = usize> {
        (0..self.rivers.reaches.len()).filter(move |&index| {
            let reach = &self.rivers.reaches[index];
            reach.history.meander_level == self.level
                && self.rivers.window.is_inside(reach.node as usize, margin)
        })
    }

    pub fn anchor(&self, node: u32) -> Anchor {
        Anchor::new((self.rivers.window, node), self.generation, self.tile)
    }

    /// The node that is nearest to the point at `offset` from another. It must lie in the window.
    pub fn node_at(&self, node: u32, offset: [f32; 2]) -> usize {
        let [east, south] = offset.map(landform_core::drainage::nearest);
        (node as i32 + south * self.rivers.window.side as i32 + east) as usize
    }

    /// A source of random numbers from 0 to 1 for a node. Each `part` gives another.
    pub fn rolls(&self, node: u32, purpose: super::SeedPurpose) -> impl Fn(u64) -> f32 + use<> {
        let index = self.rivers.window.index(node as usize);
        let hash = self.pyramid.layout.node_hash(self.level, index, self.pyramid.seed(purpose));
        move |part| {
            (landform_noise::engine::derive_seed(hash, part) >> 40) as f32 / (1 << 24) as f32
        }
    }

    /// For each node, whether it is too near kept ground or the area's border for a landform.
    pub fn barred(&self) -> LazyCell<Vec<bool>, impl FnOnce() -> Vec<bool>> {
        LazyCell::new(|| {
            let window = self.rivers.window;
            let mut clearance = self.land.plane(Field::Clearance, f32::MAX);
            if let Some(inside) = self.pyramid.inside(self.level, window) {
                clearance
                    .iter_mut()
                    .zip(inside)
                    .for_each(|(own, inside)| *own = libm::fminf(*own, inside - 4.0 * self.cell));
            }
            clearance.iter().map(|&metres| metres < 3.0 * self.cell).collect()
        })
    }
}
