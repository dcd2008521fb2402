//! Squares of the world, with meshes.

use crate::boundary::{Failure, LandformStatus, copy, give, list, some, texts};
use crate::generated::LandformInstance;
use crate::handles::{LandformChunk, LandformChunker, LandformWorld};
use crate::values::{LandformPoint, converted};
use landform::{Chunk, ChunkId};
use landform_flat::chunks::{self as flat, ChunkOptions};
use landform_flat::sampling::Instance;
use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A mesh with skirts, which close the gaps between levels.
pub const LANDFORM_WITH_MESH: u32 = 1;
/// Normals.
pub const LANDFORM_WITH_NORMALS: u32 = 2;
/// Colours.
pub const LANDFORM_WITH_COLORS: u32 = 4;
/// The heaviest band at each sample.
pub const LANDFORM_WITH_BANDS: u32 = 8;
/// The bands' weights as RGBA8 textures.
pub const LANDFORM_WITH_SPLATS: u32 = 16;
/// A mesh of the lakes and rivers.
pub const LANDFORM_WITH_WATER: u32 = 32;
/// The coarser level's surface, to morph from.
pub const LANDFORM_WITH_PARENT_HEIGHTS: u32 = 64;
/// Reads far levels from a quick approximation of the world.
pub const LANDFORM_WITH_COARSE: u32 = 128;
/// Turns triangles to run clockwise from above, as Godot wants them.
pub const LANDFORM_WITH_CLOCKWISE: u32 = 256;
/// Tangents, for normal maps.
pub const LANDFORM_WITH_TANGENTS: u32 = 512;
/// Leaves the skirts off the mesh.
pub const LANDFORM_WITH_NO_SKIRTS: u32 = 1024;

/// The size of chunks, and what they hold besides their heights.
#[repr(C)]
pub struct LandformChunkOptions {
    /// The metres between samples at level 0. Each level doubles them.
    pub spacing: f64,
    /// If above 0, the mesh leaves samples out while it stays within this many metres of each.
    pub max_error: f64,
    /// The cells along a side: an even number, up to 4096.
    pub cells: u32,
    /// LANDFORM_WITH constants, joined by `|`.
    pub with: u32,
    /// This many of the finest levels have their instances.
    pub scatter_levels: u32,
}

/// 64 cells of 1 m, with a mesh that has normals and colours.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunk_options() -> LandformChunkOptions {
    let ChunkOptions { spacing, cells, .. } = ChunkOptions::default();
    let with = LANDFORM_WITH_MESH | LANDFORM_WITH_NORMALS | LANDFORM_WITH_COLORS;
    LandformChunkOptions { spacing, max_error: 0.0, cells, with, scatter_levels: 0 }
}

/// Prepares to make chunks.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunker_new(
    world: Option<&LandformWorld>,
    options: Option<&LandformChunkOptions>,
    out: Option<&mut MaybeUninit<Box<LandformChunker>>>,
) -> LandformStatus {
    // SAFETY: a count of 0 reads no pointer.
    unsafe { landform_chunker_new_with_fields(world, options, std::ptr::null(), 0, out) }
}

/// As landform_chunker_new, for chunks that also have these fields at each sample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_chunker_new_with_fields(
    world: Option<&LandformWorld>,
    options: Option<&LandformChunkOptions>,
    fields: *const *const c_char,
    fields_count: usize,
    out: Option<&mut MaybeUninit<Box<LandformChunker>>>,
) -> LandformStatus {
    give(out, || {
        let &LandformChunkOptions { spacing, max_error, cells, with, scatter_levels } =
            some(options, "options")?;
        if with >= 2 * LANDFORM_WITH_NO_SKIRTS {
            return Err(Failure::argument(format!(
                "`with` is {with}, which is not made of LANDFORM_WITH constants"
            )));
        }
        let has = |flag: u32| with & flag != 0;
        let options = ChunkOptions {
            cells,
            spacing,
            mesh: has(LANDFORM_WITH_MESH),
            normals: has(LANDFORM_WITH_NORMALS),
            colors: has(LANDFORM_WITH_COLORS),
            skirts: !has(LANDFORM_WITH_NO_SKIRTS),
            tangents: has(LANDFORM_WITH_TANGENTS),
            clockwise: has(LANDFORM_WITH_CLOCKWISE),
            bands: has(LANDFORM_WITH_BANDS),
            splats: has(LANDFORM_WITH_SPLATS),
            // SAFETY: the header asks for so many texts.
            fields: converted(unsafe { texts(fields, fields_count, "fields") }?),
            water: has(LANDFORM_WITH_WATER),
            parent_heights: has(LANDFORM_WITH_PARENT_HEIGHTS),
            coarse: has(LANDFORM_WITH_COARSE),
            max_error: (max_error != 0.0).then_some(max_error),
            scatter_levels,
        };
        Ok(Box::new(LandformChunker(flat::new_chunker(&some(world, "world")?.0, options)?)))
    })
}

/// Names a chunk. Chunk (0, 0) of every level has its north-west corner at the origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformChunkId {
    /// The chunk's column, counted east in chunks of its level.
    pub x: i64,
    /// The chunk's row, counted south.
    pub z: i64,
    /// The level of detail, where 0 is the finest.
    pub level: u8,
}

impl From<&ChunkId> for LandformChunkId {
    fn from(&ChunkId { x, z, level }: &ChunkId) -> Self {
        Self { x, z, level }
    }
}

/// Makes a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunk_new(
    chunker: Option<&LandformChunker>,
    id: LandformChunkId,
    out: Option<&mut MaybeUninit<Box<LandformChunk>>>,
) -> LandformStatus {
    give(out, || {
        Ok(Box::new(LandformChunk(flat::chunk(
            &some(chunker, "chunker")?.0,
            ChunkId::new(id.x, id.z, id.level),
        )?)))
    })
}

/// Where a chunk lies, and how large it is.
#[repr(C)]
pub struct LandformChunkInfo {
    /// The chunk's id.
    pub id: LandformChunkId,
    /// The chunk's north-west corner.
    pub origin: LandformPoint,
    /// The metres between the chunk's samples.
    pub spacing: f64,
    /// The number of samples along a side.
    pub size: u32,
    /// How many of the chunk's indices make up the surface, which is all that a collider needs.
    pub surface_indices: u32,
    /// The chunk's minimum height.
    pub lowest: f32,
    /// The chunk's maximum height.
    pub highest: f32,
}

/// Describes a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunk_info(
    chunk: Option<&LandformChunk>,
    out: Option<&mut MaybeUninit<LandformChunkInfo>>,
) -> LandformStatus {
    give(out, || {
        let Chunk {
            id, origin: [x, z], spacing, size, bounds: [lowest, highest], ref mesh, ..
        } = some(chunk, "chunk")?.0;
        let [size, surface_indices] = [size, mesh.surface_indices].map(|count| count as u32);
        Ok(LandformChunkInfo {
            id: (&id).into(),
            origin: LandformPoint { x, z },
            spacing,
            size,
            surface_indices,
            lowest,
            highest,
        })
    })
}

/// Whether a chunk has sea that is not in its mesh of water, and so needs a plane at height 0.
#[unsafe(no_mangle)]
pub extern "C" fn landform_chunk_needs_sea_plane(
    chunk: Option<&LandformChunk>,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(some(chunk, "chunk")?.0.water.needs_sea_plane))
}

/// For each sample, its height.
pub const LANDFORM_FLOATS_HEIGHTS: u32 = 0;
/// For each sample, the coarser level's height.
pub const LANDFORM_FLOATS_PARENT_HEIGHTS: u32 = 1;
/// For each vertex, x, y and z from the chunk's origin.
pub const LANDFORM_FLOATS_POSITIONS: u32 = 2;
/// For each vertex, x, y and z.
pub const LANDFORM_FLOATS_NORMALS: u32 = 3;
/// For each vertex, u and v.
pub const LANDFORM_FLOATS_UVS: u32 = 4;
/// For each vertex, red, green, blue and alpha in linear light.
pub const LANDFORM_FLOATS_COLORS: u32 = 5;
/// For each vertex of the water, x, y and z.
pub const LANDFORM_FLOATS_WATER_POSITIONS: u32 = 6;
/// For each vertex of the water, the x and z of its direction.
pub const LANDFORM_FLOATS_WATER_FLOWS: u32 = 7;
/// For each vertex of the water, its depth.
pub const LANDFORM_FLOATS_WATER_DEPTHS: u32 = 8;
/// For each vertex of the water, its mean speed in metres a second.
pub const LANDFORM_FLOATS_WATER_SPEEDS: u32 = 9;
/// For each field that was asked for and then each sample, its value.
pub const LANDFORM_FLOATS_FIELDS: u32 = 10;
/// For each vertex, the x, y and z of its tangent, and its handedness as in glTF.
pub const LANDFORM_FLOATS_TANGENTS: u32 = 11;

/// Lists the numbers that a LANDFORM_FLOATS constant names. What was not asked for is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_chunk_floats(
    chunk: Option<&LandformChunk>,
    which: u32,
    buffer: *mut f32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let floats = || {
        let chunk = &some(chunk, "chunk")?.0;
        Ok(match which {
            LANDFORM_FLOATS_HEIGHTS => chunk.heights.as_slice(),
            LANDFORM_FLOATS_PARENT_HEIGHTS => chunk.parent_heights.as_slice(),
            LANDFORM_FLOATS_POSITIONS => chunk.mesh.positions.as_flattened(),
            LANDFORM_FLOATS_NORMALS => chunk.mesh.normals.as_flattened(),
            LANDFORM_FLOATS_UVS => chunk.mesh.uvs.as_flattened(),
            LANDFORM_FLOATS_COLORS => chunk.mesh.colors.as_flattened(),
            LANDFORM_FLOATS_WATER_POSITIONS => chunk.water.positions.as_flattened(),
            LANDFORM_FLOATS_WATER_FLOWS => chunk.water.flows.as_flattened(),
            LANDFORM_FLOATS_WATER_DEPTHS => chunk.water.depths.as_slice(),
            LANDFORM_FLOATS_WATER_SPEEDS => chunk.water.speeds.as_slice(),
            LANDFORM_FLOATS_FIELDS => chunk.fields.as_slice(),
            LANDFORM_FLOATS_TANGENTS => chunk.mesh.tangents.as_flattened(),
            _ => return Err(Failure::argument(format!("{which} is no LANDFORM_FLOATS constant"))),
        })
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { copy(buffer, capacity, count, floats) }
}

/// Three vertices for each triangle.
pub const LANDFORM_INTEGERS_INDICES: u32 = 100;
/// For each vertex, the sample that it stands on.
pub const LANDFORM_INTEGERS_SAMPLES: u32 = 101;
/// Three vertices for each triangle of the water.
pub const LANDFORM_INTEGERS_WATER_INDICES: u32 = 102;
/// For each sample, its heaviest band.
pub const LANDFORM_INTEGERS_BANDS: u32 = 103;
/// For each four bands and then each sample, their weights out of 255, the first in the lowest byte.
pub const LANDFORM_INTEGERS_SPLATS: u32 = 104;
/// For each cell, 1 if it is a hole. The list is empty if none is.
pub const LANDFORM_INTEGERS_HOLES: u32 = 105;

/// Lists the numbers that a LANDFORM_INTEGERS constant names. What was not asked for is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_chunk_integers(
    chunk: Option<&LandformChunk>,
    which: u32,
    buffer: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let integers = || {
        let chunk = &some(chunk, "chunk")?.0;
        Ok(match which {
            LANDFORM_INTEGERS_INDICES => Cow::from(&chunk.mesh.indices),
            LANDFORM_INTEGERS_SAMPLES => Cow::from(&chunk.mesh.samples),
            LANDFORM_INTEGERS_WATER_INDICES => Cow::from(&chunk.water.indices),
            LANDFORM_INTEGERS_BANDS => chunk.bands.iter().map(|&band| u32::from(band)).collect(),
            LANDFORM_INTEGERS_HOLES => chunk.holes.iter().copied().map(u32::from).collect(),
            LANDFORM_INTEGERS_SPLATS => {
                chunk.splats.iter().copied().map(u32::from_le_bytes).collect()
            }
            _ => {
                return Err(Failure::argument(format!("{which} is no LANDFORM_INTEGERS constant")));
            }
        })
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { copy(buffer, capacity, count, integers) }
}

/// Lists the instances that stand on a chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_chunk_instances(
    chunk: Option<&LandformChunk>,
    buffer: *mut LandformInstance,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let instances = || Ok(converted(some(chunk, "chunk")?.0.instances.iter().map(Instance::from)));
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer, capacity, count, instances) }
}
