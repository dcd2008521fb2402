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
mod ray;
mod water;
mod weights;

pub use chunker::Chunker;
pub use id::ChunkId;
pub use water::WaterMesh;
pub use weights::Heaviest;

use crate::mesh::Mesh;
use crate::scatter::Instance;
use bytemuck::cast_slice;
use landform_core::base::Fingerprint;

/// How a chunk's normals are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Normals {
    /// The chunk has no normals.
    None,
    /// Central differences of the chunk's heights. They are cheap, and smoother at coarser levels.
    Smooth,
    /// The normals of [`World::normal_at`](crate::World::normal_at), which are the same at every level.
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
        /// Fills [`Chunk::parent_heights`].
        parent_heights: bool = false,
        /// Fills [`Chunk::splats`].
        splats: bool = false,
        /// Fills [`Chunk::heaviest`].
        heaviest: bool = false,
        /// The names of the fields that fill [`Chunk::fields`].
        fields: Vec<String> = Vec::new(),
        /// Fills the mesh's tangents, for normal maps. They need normals.
        tangents: bool = false,
        /// Turns all triangles to run clockwise seen from above, as Godot wants them.
        clockwise: bool = false,
        /// Fills [`Chunk::water`].
        water: bool = false,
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
    /// The chunk's place and level.
    pub id: ChunkId,
    /// The north-west corner, as (x, z). The mesh's positions are relative to this.
    pub origin: [f64; 2],
    /// The metres between samples.
    pub spacing: f64,
    /// The samples along a side: one more than the cells.
    pub size: usize,
    /// The minimum and the maximum of `heights`. Skirts hang lower.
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
    /// The trees and rocks that stand on the chunk.
    pub instances: Vec<Instance>,
    /// The surface of the parent's full mesh at each sample. Show these where the chunk comes in, and
    /// blend to its own heights as the camera nears, so that nothing pops.
    pub parent_heights: Vec<f32>,
    /// The weights of the first four bands at every sample, then those of the next four, and so on:
    /// one RGBA8 texture after the other. At each sample, all of them sum to 255.
    pub splats: Vec<[u8; 4]>,
    /// The four heaviest bands at each sample, for a texture array.
    pub heaviest: Vec<Heaviest>,
    /// The first field that was asked for at every sample, then the second, and so on.
    pub fields: Vec<f32>,
    /// The surface of the chunk's lakes and rivers.
    pub water: WaterMesh,
    /// Whether each cell is a [hole](crate::Edit::hole), row by row, for a collider that is made from the
    /// heights. It is empty if none is. The mesh leaves those cells out.
    pub holes: Vec<bool>,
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
    /// the height of the full-resolution mesh. `None` outside the chunk, and in a hole.
    pub fn mesh_height_at(&self, x: f64, z: f64) -> Option<f32> {
        let cells = self.size.checked_sub(1)? as f64;
        // The origin was rounded to a tick, so the far edge can be that much further.
        let slack = landform_core::base::TICK / self.spacing;
        let at = [x - self.origin[0], z - self.origin[1]].map(|metres| metres / self.spacing);
        let inside = at.iter().all(|cell| (-slack..=cells + slack).contains(cell));
        let [column, row] = at.map(|cell| cell.clamp(0.0, libm::fmax(cells - 1.0, 0.0)) as usize);
        (inside && !self.is_hole(row * self.size + column)).then(|| {
            self.mesh.height_at(&self.heights, self.size, at.map(|cell| cell.clamp(0.0, cells)))
        })?
    }

    /// Whether the cell to the south-east of a sample is a hole.
    fn is_hole(&self, sample: usize) -> bool {
        self.holes.get(sample - sample / self.size) == Some(&true)
    }

    /// The bytes of data that the chunk holds.
    pub fn bytes(&self) -> usize {
        let samples =
            size_of_val(&*self.heights) + size_of_val(&*self.normals) + size_of_val(&*self.bands);
        samples
            + size_of_val(&*self.weights)
            + size_of_val(&*self.colors)
            + size_of_val(&*self.instances)
            + size_of_val(&*self.parent_heights)
            + size_of_val(&*self.splats)
            + size_of_val(&*self.heaviest)
            + size_of_val(&*self.fields)
            + self.holes.len()
            + self.mesh.bytes()
            + self.water.bytes()
    }

    /// A hash of the contents, for comparing chunks that have the same options within one process.
    pub(crate) fn digest(&self) -> u64 {
        let instances = self.instances.iter().map(|own| {
            let floats = [own.position[1] as f32, own.scale].map(f32::to_bits);
            [
                own.id,
                own.kind as u64,
                own.variant.into(),
                floats[0].into(),
                floats[1].into(),
                own.position[0].to_bits(),
            ]
        });
        let heaviest = self.heaviest.iter().map(|own| [own.bands, own.weights.map(u16::from)]);
        // The rest of the mesh follows from the samples, but its skirt does not.
        let skirt = self.mesh.positions.last().copied().unwrap_or_default();
        let instances: Vec<_> = instances.collect();
        let heaviest: Vec<_> = heaviest.collect();
        let parts: [&[u8]; 16] = [
            cast_slice(&self.holes),
            cast_slice(&self.heights),
            cast_slice(&self.normals),
            cast_slice(&self.bands),
            cast_slice(&self.weights),
            cast_slice(&self.colors),
            cast_slice(&self.parent_heights),
            cast_slice(&self.splats),
            cast_slice(&self.fields),
            cast_slice(&self.water.positions),
            cast_slice(&self.water.flows),
            cast_slice(&self.water.depths),
            cast_slice(&self.water.speeds),
            cast_slice(&skirt),
            cast_slice(&instances),
            cast_slice(&heaviest),
        ];
        Fingerprint::of_bytes(cast_slice(&parts.map(Fingerprint::of_bytes)))
    }
}
