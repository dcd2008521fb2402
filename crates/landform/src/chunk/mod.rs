//! Square pieces of the world, at any level of detail.
//!
//! ```text
//!     ·   ·   ·   ·   ·      ● a chunk of 2 cells a side has 3 × 3 samples. It shares the
//!     ·   ●───●───●   ·        outer ones with its neighbours, bit for bit.
//!     ·   ●───●───●   ·      · are read for the normals alone, so that those are shared too.
//!     ·   ●───●───●   ·
//!     ·   ·   ·   ·   ·      Each level doubles the spacing, and keeps every second sample.
//! ```

mod chunker;
mod id;
mod planes;

pub use chunker::Chunker;
pub use id::ChunkId;

use crate::mesh::Mesh;
use crate::scatter::Instance;

/// How a chunk's normals are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normals {
    /// It has none.
    None,
    /// From the samples either side. They are cheap, and as smooth as the mesh is coarse.
    Smooth,
    /// Those of [`World::normal_at`](crate::World::normal_at), which are the same at every level.
    /// They take four more evaluations, unless bands that read the slope already do.
    Exact,
}

options! {
    /// The size of chunks, and what they hold besides their heights.
    pub struct ChunkOptions {
        /// The cells along a side: an even number, up to 4096.
        cells: u32 = 64,
        /// The metres between samples at level 0.
        spacing: f64 = 1.0,
        /// Whether and how to fill [`Chunk::normals`], and those of the mesh.
        normals: Normals = Normals::None,
        /// Fills [`Chunk::bands`].
        bands: bool = false,
        /// Fills [`Chunk::weights`].
        weights: bool = false,
        /// Fills [`Chunk::colors`], and those of the mesh.
        colors: bool = false,
        /// Fills [`Chunk::mesh`].
        mesh: bool = false,
        /// Leaves samples out of the mesh as long as it stays within this many metres of each. The
        /// error doubles with each level, as the spacing does.
        max_error: Option<f64> = None,
        /// Hangs a wall from the mesh's rim, just deep enough to close the gap to a neighbour that
        /// is one level finer or coarser.
        skirts: bool = true,
        /// Fills [`Chunk::instances`] for this many of the finest levels.
        scatter_levels: u8 = 0,
        /// Reads each level from a [coarse](crate::World::coarse) world whose cells suit its spacing.
        /// Far chunks then come quickly, but only the finer levels have the exact heights. Skirts
        /// cover the difference.
        coarse: bool = false,
    }
}

impl ChunkOptions {
    /// The defaults, with a mesh that has normals and colours.
    pub fn drawable() -> Self {
        Self::new().mesh(true).normals(Normals::Smooth).colors(true)
    }
}

/// One piece of the world. Samples run row by row from its north-west corner, and what was not
/// asked for is empty. Filling one again reuses its memory.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// Which one it is.
    pub id: ChunkId,
    /// Its north-west corner, as (x, z). The mesh's positions are relative to this.
    pub origin: [f64; 2],
    /// The metres between samples.
    pub spacing: f64,
    /// The samples along a side: one more than the cells.
    pub size: usize,
    /// The least and the greatest of its heights. Skirts hang lower.
    pub bounds: [f32; 2],
    /// Metres above the sea.
    pub heights: Vec<f32>,
    /// Unit normals, as (x, y, z).
    pub normals: Vec<[f32; 3]>,
    /// Indices into [`World::bands`](crate::World::bands).
    pub bands: Vec<u16>,
    /// The weight of the first band at every sample, then that of the second, and so on.
    pub weights: Vec<f32>,
    /// Red, green, blue and alpha in sRGB.
    pub colors: Vec<[u8; 4]>,
    /// The surface, and then the skirts.
    pub mesh: Mesh,
    /// The trees and rocks that stand on it.
    pub instances: Vec<Instance>,
}

impl Chunk {
    /// The length of a side, in metres.
    pub fn extent(&self) -> f64 {
        self.size.saturating_sub(1) as f64 * self.spacing
    }

    /// A position in the world as the mesh would hold it.
    pub fn local(&self, [x, y, z]: [f64; 3]) -> [f32; 3] {
        [(x - self.origin[0]) as f32, y as f32, (z - self.origin[1]) as f32]
    }

    /// The height of what is drawn at (x, z), so that feet can rest on it. Without a mesh, it is
    /// that of the full one. `None` outside the chunk.
    pub fn mesh_height_at(&self, x: f64, z: f64) -> Option<f32> {
        let cells = self.size.checked_sub(1)? as f64;
        // The origin was rounded to a tick, so the far edge can be that much further.
        let slack = crate::base::TICK / self.spacing;
        let at = [x - self.origin[0], z - self.origin[1]].map(|metres| metres / self.spacing);
        let inside = at.iter().all(|cell| (-slack..=cells + slack).contains(cell));
        inside.then(|| {
            self.mesh.height_at(&self.heights, self.size, at.map(|cell| cell.clamp(0.0, cells)))
        })?
    }

    /// The bytes of data that it holds.
    pub fn bytes(&self) -> usize {
        let samples =
            size_of_val(&*self.heights) + size_of_val(&*self.normals) + size_of_val(&*self.bands);
        samples
            + size_of_val(&*self.weights)
            + size_of_val(&*self.colors)
            + size_of_val(&*self.instances)
            + self.mesh.bytes()
    }
}
