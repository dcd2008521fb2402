//! Simulations that run as stencil passes over planes of floats, and are read with a cubic spline.
//!
//! A [`Stencil`] says how to compute some planes on any window of any level. This module does the
//! rest for every stencil: tiles, coarse levels, serialisation, and reading on the CPU and in a
//! shader.

mod read;

use super::{Input, Lattices, MAX_TILES, TILE, TileLayer, Window, too_many_tiles};
use crate::base::Positions;
use crate::base::{Corners, Progress, Result, Shareable};
use crate::tiles::Samples;
use crate::tiles::{Address, Density, Needs, Simulation, Tile, Tiles};
use std::any::Any;
use std::sync::Arc;

pub use read::StencilReader;

/// The side of a stored tile, with the nodes that the spline reads around its cells: one before,
/// and two after.
const SIDE: usize = TILE + 3;

/// A kind of tile. Layer 0 is the one that programs read.
#[derive(Clone, Copy, PartialEq)]
pub struct Layer(pub u8);

impl Layer {
    pub const READ: Self = Self(0);
}

impl TileLayer for Layer {
    fn number(self) -> u8 {
        self.0
    }

    /// The origin lies in the middle of a tile that is read, so that a small world needs only one. Other
    /// layers lie half a tile further, so that a tile with its margin needs four of theirs and not nine.
    fn shift(self) -> i64 {
        if self == Self::READ { TILE as i64 / 2 } else { 0 }
    }
}

/// A window of nodes on one level and layer.
#[derive(Clone, Copy)]
pub struct Patch {
    pub layer: Layer,
    pub level: u8,
    pub window: Window,
}

/// A simulation in which each node depends only on nearby nodes.
pub trait Stencil: Shareable {
    /// A name that sets the stencil's tiles apart from those of other stencils with the same
    /// settings.
    fn kind(&self) -> &'static str;

    /// How many of the stencil's planes programs can read.
    fn shown(&self) -> usize;

    /// The spline's blur: from 0, for a spline through the nodes, to 1, for one that stays between
    /// their values.
    fn softness(&self) -> f32 {
        1.0
    }

    /// How many planes a layer has on a level, or 0 if it is not there.
    fn planes(&self, layer: Layer, level: u8) -> usize;

    /// The window of the input that computing a patch reads.
    fn input(&self, patch: Patch) -> Window;

    /// The other patches that computing a patch reads.
    fn needs(&self, _patch: Patch) -> Vec<Patch> {
        Vec::new()
    }

    /// Whether a few nodes cost far less than a tile. Positions that lie far apart are then
    /// computed without tiles.
    fn is_local(&self) -> bool {
        false
    }

    /// Computes the planes of a patch. A node must get the same bits in every patch that holds it.
    fn make(&self, context: &StencilContext<'_>, patch: Patch) -> Vec<Vec<f32>>;
}

/// The inputs and the finished tiles that a stencil can read while it computes a patch.
pub struct StencilContext<'a> {
    pub lattices: &'a Lattices,
    input: &'a Input,
    needs: Needs<'a>,
}

impl StencilContext<'_> {
    /// Samples the recipe's inputs on a window, and returns one plane for each.
    pub fn input<const N: usize>(&self, level: u8, window: Window) -> [Vec<f32>; N] {
        self.input.planes(self.lattices, level, window)
    }

    /// One plane of a patch that [`Stencil::needs`] listed.
    pub fn plane(&self, Patch { layer, level, window }: Patch, plane: usize) -> Vec<f32> {
        let [columns, rows] = self.lattices.runs(layer, level, window);
        let mut values = window.filled(0.0);
        for (row, column) in
            rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            let address = layer.address(level, [column.tile, row.tile]);
            let (_, tile) =
                self.needs.iter().find(|(own, _)| *own == address).expect("it is among the needs");
            let tile: &StencilTile =
                (&**tile as &dyn Any).downcast_ref().expect("a stencil has one type of tile");
            for line in 0..row.count {
                let from = (plane * SIDE + row.in_tile + line + 1) * SIDE + column.in_tile + 1;
                let to = (row.in_window + line) * window.side + column.in_window;
                values[to..][..column.count].copy_from_slice(&tile.data[from..][..column.count]);
            }
        }
        values
    }
}

/// Everything that a stencil's tiles depend on. A world shares it with its coarse versions.
#[derive(Debug)]
pub struct Pyramid {
    pub identity: u64,
    pub lattices: Lattices,
    pub input: Input,
    pub stencil: Box<dyn Stencil>,
}

impl Pyramid {
    fn make(&self, patch: Patch, needs: Needs<'_>) -> Vec<Vec<f32>> {
        self.stencil
            .make(&StencilContext { lattices: &self.lattices, input: &self.input, needs }, patch)
    }

    fn tile(&self, address: Address, data: Vec<f32>) -> Arc<dyn Tile> {
        let shown = (self.stencil.shown() * SIDE * SIDE).min(data.len());
        Arc::new(StencilTile { identity: self.identity, address, shown, data })
    }

    /// Whether `count` positions in an area are so sparse that they are quicker to compute without
    /// tiles.
    fn is_sparse(&self, level: u8, area: Corners, count: usize) -> bool {
        /// One position on its own costs about as much as this many nodes of a tile.
        const NODES: f64 = 500.0;
        let [first, last] = self.lattices.nodes(level, area);
        let [across, down] = [0, 1].map(|axis| (last[axis] - first[axis] + TILE as i64) as f64);
        let further_nodes = across * down - (TILE * TILE) as f64;
        self.stencil.is_local() && further_nodes > NODES * count as f64
    }
}

/// One tile of a stencil: its planes, one after another.
struct StencilTile {
    identity: u64,
    address: Address,
    /// The number of values at the start of `data` that programs can read.
    shown: usize,
    data: Vec<f32>,
}

impl std::fmt::Debug for StencilTile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sheet").field("address", &self.address).finish_non_exhaustive()
    }
}

impl Samples for StencilTile {
    fn values(&self) -> &[f32] {
        &self.data[..self.shown]
    }
}

impl Tile for StencilTile {
    fn bytes(&self) -> usize {
        size_of_val(&self.data[..])
    }

    fn encode(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.extend(self.data.iter().flat_map(|value| value.to_le_bytes()));
        bytes
    }
}

/// A pyramid, and the level of it that is read.
#[derive(Debug)]
struct PyramidLevel {
    pyramid: Arc<Pyramid>,
    level: u8,
}

/// The nodes that a tile stores.
fn patch(address: Address) -> Patch {
    let layer = Layer(address.layer);
    let first = layer.window(address).first.map(|at| at - 1);
    Patch { layer, level: address.level, window: Window { first, side: SIDE } }
}

impl Simulation for PyramidLevel {
    fn identity(&self) -> u64 {
        self.pyramid.identity
    }

    fn density(&self) -> Option<Density> {
        /// The factor for a tile's share of the coarser levels, and of their wider margins.
        const OVERHEAD: f64 = 2.0;
        let cell = self.pyramid.lattices.cell(self.level);
        let bytes = OVERHEAD
            * (size_of::<f32>() * self.pyramid.stencil.planes(Layer::READ, self.level)) as f64;
        Some(Density {
            width: 4.0 * TILE as f64 * cell,
            bytes_per_square_metre: bytes / (cell * cell),
        })
    }

    /// The last cell size, twice that of the top level, is the one at which the stencil does
    /// nothing.
    fn cells(&self) -> Vec<f64> {
        let lattices = &self.pyramid.lattices;
        (0..=self.level).map(|level| lattices.cell(level)).chain([2.0 * lattices.cell(0)]).collect()
    }

    fn has(&self, address: Address) -> bool {
        self.pyramid.lattices.holds(address)
            && self.pyramid.stencil.planes(Layer(address.layer), address.level) > 0
    }

    fn within(&self, area: Corners) -> Result<Vec<Address>> {
        self.pyramid
            .lattices
            .within(Layer::READ, self.level, area, MAX_TILES)
            .ok_or_else(too_many_tiles)
    }

    fn under(&self, positions: Positions<'_>, found: &mut Vec<Address>) {
        let points = positions.spots();
        if points.count() > 0
            && !self.pyramid.is_sparse(self.level, points.corners(), points.count())
        {
            self.pyramid.lattices.under(Layer::READ, self.level, positions, found);
        }
    }

    fn needs(&self, address: Address) -> Vec<Address> {
        let tiles =
            |Patch { layer, level, window }| self.pyramid.lattices.tiles(layer, level, window);
        self.pyramid.stencil.needs(patch(address)).into_iter().flat_map(tiles).collect()
    }

    fn sources(&self, address: Address) -> Vec<(Tiles, Vec<Address>)> {
        let Pyramid { lattices, input, stencil, .. } = &*self.pyramid;
        input.sources(lattices, address.level, stencil.input(patch(address)))
    }

    fn make(&self, address: Address, needs: Needs<'_>, _: Progress<'_>) -> Option<Arc<dyn Tile>> {
        Some(self.pyramid.tile(address, self.pyramid.make(patch(address), needs).concat()))
    }

    fn decode(&self, address: Address, bytes: &[u8]) -> Option<Arc<dyn Tile>> {
        let count = self.pyramid.stencil.planes(Layer(address.layer), address.level) * SIDE * SIDE;
        let data: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let is_valid =
            bytes.len() == count * size_of::<f32>() && data.iter().all(|value| value.is_finite());
        is_valid.then(|| self.pyramid.tile(address, data))
    }
}
