//! The lattice of sites, and the patch that each has chosen.
//!
//! The nodes are cut into square blocks, each of which owns one site. Odd rows of sites are shifted by
//! half a block, and all are jittered, so that they form a loose hexagonal lattice. A plane of patches
//! holds each site's numbers in the first row of its block.

use crate::vector::{Axes, Vector, direction};
use landform_core::stencil::Image;
use landform_core::stencil::{Lattices, Window};
use landform_noise::engine::derive_seed;

/// The nodes along a block's side.
pub(crate) const STRIDE: i64 = 8;
/// The most that a site is moved from its regular place, along each axis.
const JITTER: i64 = 1;

/// A block's column and row.
pub(crate) type Block = [i64; 2];

/// The sites of one level.
#[derive(Clone, Copy)]
pub(crate) struct SiteLattice<'a> {
    pub lattices: &'a Lattices,
    pub level: u8,
    pub seed: u64,
}

impl SiteLattice<'_> {
    /// Random bits for a block, which repeat with the land.
    pub fn hash(self, block: Block) -> u64 {
        let mix = |hash, axis: usize| {
            derive_seed(
                hash,
                self.lattices.axes[axis].wrap(self.level, block[axis] * STRIDE) as u64,
            )
        };
        (0..2).fold(derive_seed(self.seed, self.level.into()), mix)
    }

    /// The node of a block's site, which lies in that block.
    pub fn node(self, block: Block) -> [i64; 2] {
        let hash = self.hash(block);
        let jitter = |bits: u64| (bits % (2 * JITTER as u64 + 1)) as i64 - JITTER;
        let [east, south] = regular_node(block);
        [east + jitter(hash >> 48), south + jitter(hash >> 32 & 0xffff)]
    }
}

fn regular_node([column, row]: Block) -> [i64; 2] {
    [column * STRIDE + STRIDE / 4 + (row & 1) * STRIDE / 2, row * STRIDE + STRIDE / 2]
}

/// The blocks of the four sites around a node.
pub(crate) fn blocks_around(node: [i64; 2]) -> [Block; 4] {
    let upper = (node[1] - STRIDE / 2).div_euclid(STRIDE);
    [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, south]| {
        let row = upper + south;
        [(node[0] - regular_node([0, row])[0]).div_euclid(STRIDE) + east, row]
    })
}

/// The blocks of the six sites around that of a block.
pub(crate) fn neighbours([column, row]: Block) -> [Block; 6] {
    let west = column - 1 + (row & 1);
    [
        [column - 1, row],
        [column + 1, row],
        [west, row - 1],
        [west + 1, row - 1],
        [west, row + 1],
        [west + 1, row + 1],
    ]
}

/// The blocks that lie wholly in a window, row by row.
pub(crate) fn blocks_in(window: Window) -> impl Iterator<Item = Block> {
    let [columns, rows] = window.first.map(|first| {
        (first + STRIDE - 1).div_euclid(STRIDE)..(first + window.side as i64).div_euclid(STRIDE)
    });
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

/// The number of a node of the lattice within a window.
pub(crate) fn number(window: Window, node: [i64; 2]) -> usize {
    (node[1] - window.first[1]) as usize * window.side + (node[0] - window.first[0]) as usize
}

/// A piece of the example, laid on a site.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// The point of the example that lies on the site.
    pub origin: Vector,
    /// The directions in the example of the world's east and south.
    pub axes: Axes,
    /// The factor on its heights.
    pub gain: f32,
    /// The gradient that is added to it.
    pub lean: Vector,
}

impl Patch {
    const NUMBERS: usize = 8;

    /// The patch that goes on from this one, from the node `from` of its own site to the node `to`.
    pub fn continued(self, from: [i64; 2], to: [i64; 2]) -> Self {
        let offset = self.axes.apply([0, 1].map(|axis| (to[axis] - from[axis]) as f32));
        Self { origin: [0, 1].map(|axis| self.origin[axis] + offset[axis]), ..self }
    }

    /// The patch of a block, in a plane of patches on a window. `None` if its site keeps the target.
    pub fn read(plane: &Image, window: Window, block: Block) -> Option<Self> {
        let numbers = plane.run(number(window, block.map(|at| at * STRIDE)), Self::NUMBERS);
        let &[x, z, cos, sin, handedness, gain, east, south] = numbers else { return None };
        // A tile can come from another process, so its axes are not trusted to have a length of 1.
        let axes = Axes { first: direction([cos, sin]), handedness: 1f32.copysign(handedness) };
        (gain > 0.0).then_some(Self { origin: [x, z], axes, gain, lean: [east, south] })
    }

    pub fn write(self, plane: &mut Image, window: Window, block: Block) {
        let Self { origin: [x, z], axes: Axes { first: [cos, sin], handedness }, gain, lean } =
            self;
        plane
            .run_mut(number(window, block.map(|at| at * STRIDE)), Self::NUMBERS)
            .copy_from_slice(&[x, z, cos, sin, handedness, gain, lean[0], lean[1]]);
    }
}
