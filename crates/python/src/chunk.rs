//! Squares of the world with their meshes, and keeping the right ones around a camera.

use crate::error::Result;
use crate::handles::{Chunker, Streamer};
use crate::records::{Array, Instances, array, column, rows};
use landform::ChunkId;
use landform_flat::sampling::Instance;
use landform_flat::{Vector, chunks as flat};
use pyo3::prelude::*;

/// x, z and the level.
type Id = (i64, i64, u8);

fn id(ChunkId { x, z, level }: ChunkId) -> Id {
    (x, z, level)
}

/// One square of the world. What was not asked for is empty.
#[pyclass(module = "landform", frozen, get_all)]
pub struct Chunk {
    /// (x, z, level).
    id: Id,
    /// The chunk's north-west corner, as (x, z).
    origin: (f64, f64),
    /// The metres between the chunk's samples.
    spacing: f64,
    /// Rows of samples, from north to south.
    heights: Array,
    /// The heaviest band at each sample, as indices into `World.bands`.
    bands: Array,
    /// The coarser level's height at each sample, to morph from.
    parent_heights: Array,
    /// For each four bands, rows of samples with their weights out of 255.
    splats: Array,
    /// For each field that was asked for, rows of samples.
    fields: Array,
    /// Rows of cells, which are true in a hole. It is empty if none is.
    holes: Array,
    /// For each vertex, (x, y, z) from the origin.
    positions: Array,
    /// The unit normal of each vertex.
    normals: Array,
    /// The texture coordinates of each vertex.
    uvs: Array,
    /// For each vertex, red, green, blue and alpha in linear light.
    colors: Array,
    /// For each vertex, its tangent and its handedness, as in glTF.
    tangents: Array,
    /// The sample that each vertex stands on, counted row by row.
    samples: Array,
    /// Rows of three vertices: the surface, and then the skirts.
    triangles: Array,
    /// How many triangles make up the surface.
    surface_triangles: usize,
    /// The position of each vertex of the chunk's lakes and rivers.
    water_positions: Array,
    /// The water's triangles, as rows of three vertices.
    water_triangles: Array,
    /// The water's direction as (x, z), at each of its vertices.
    water_flows: Array,
    /// The water's depth at each of its vertices.
    water_depths: Array,
    /// The water's mean speed in m/s, at each of its vertices.
    water_speeds: Array,
    /// Whether the chunk has sea that is not in its water, and so needs a plane at height 0.
    needs_sea_plane: bool,
    /// The trees, rocks and other scatter on the chunk.
    instances: Py<Instances>,
}

impl Chunk {
    fn new(py: Python, chunk: landform::Chunk) -> PyResult<Self> {
        let mesh = chunk.mesh;
        let size = chunk.size;
        let square = [size; 2];
        let instances: Vec<_> = chunk.instances.iter().map(Instance::from).collect();
        Ok(Self {
            id: id(chunk.id),
            origin: chunk.origin.into(),
            spacing: chunk.spacing,
            heights: array(py, chunk.heights, &square)?,
            bands: array(py, chunk.bands, &square)?,
            parent_heights: array(py, chunk.parent_heights, &square)?,
            splats: array(py, chunk.splats.into_flattened(), &[0, size, size, 4])?,
            fields: array(py, chunk.fields, &[0, size, size])?,
            holes: array(py, chunk.holes, &[0, size - 1])?,
            positions: rows(py, mesh.positions)?,
            normals: rows(py, mesh.normals)?,
            uvs: rows(py, mesh.uvs)?,
            colors: rows(py, mesh.colors)?,
            tangents: rows(py, mesh.tangents)?,
            samples: column(py, mesh.samples),
            triangles: array(py, mesh.indices, &[0, 3])?,
            surface_triangles: mesh.surface_indices / 3,
            water_positions: rows(py, chunk.water.positions)?,
            water_triangles: array(py, chunk.water.indices, &[0, 3])?,
            water_flows: rows(py, chunk.water.flows)?,
            water_depths: column(py, chunk.water.depths),
            water_speeds: column(py, chunk.water.speeds),
            needs_sea_plane: chunk.water.needs_sea_plane,
            instances: Py::new(py, Instances::new(py, &instances)?)?,
        })
    }
}

#[pymethods]
impl Chunker {
    /// The chunk that lies `x` chunks east of the origin and `z` south.
    #[pyo3(signature = (x, z, level = 0))]
    fn chunk(&self, py: Python, x: i64, z: i64, level: u8) -> Result<Chunk> {
        let chunker = self.get(py)?;
        Ok(Chunk::new(py, py.detach(|| flat::chunk(&chunker, ChunkId::new(x, z, level)))?)?)
    }
}

/// A place that a streamer keeps chunks around, within a radius, and no finer than a level.
#[pyclass(module = "landform", frozen)]
pub struct Focus(landform::Focus);

#[pymethods]
impl Focus {
    #[new]
    #[pyo3(signature = (position, radius = f64::INFINITY, finest = 0))]
    fn new(position: Vector, radius: f64, finest: u8) -> Self {
        Self(landform::Focus::new(position).radius(radius).finest(finest))
    }
}

#[derive(FromPyObject)]
enum Camera {
    Position(Vector),
    Focus(Py<Focus>),
}

#[pymethods]
impl Streamer {
    /// Takes each camera's (x, y, z) or `Focus`, and waits for no work. Gives the ids of the chunks
    /// to take away first, and the chunks to add.
    #[pyo3(signature = (*cameras))]
    fn update(&self, py: Python, cameras: Vec<Camera>) -> Result<(Vec<Id>, Vec<Chunk>)> {
        let focus = |camera| match camera {
            Camera::Position(position) => landform::Focus::new(position),
            Camera::Focus(focus) => focus.get().0,
        };
        let changes =
            flat::update(self.get(py)?, &cameras.into_iter().map(focus).collect::<Vec<_>>())?;
        let added = changes.added.into_iter().map(|chunk| Chunk::new(py, chunk));
        Ok((changes.removed.into_iter().map(id).collect(), added.collect::<PyResult<_>>()?))
    }
}
