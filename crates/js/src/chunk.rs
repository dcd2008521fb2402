//! Squares of the world with their meshes, and keeping the right ones around a camera.

use crate::convert::{Result, list, object, plain, read, typed};
use crate::handles::{Chunker, Streamer};
use landform::{Chunk, ChunkId};
use landform_flat::sampling::Instance;
use landform_flat::{Vector, chunks as flat, jobs};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Focus {
    position: Vector,
    radius: Option<f64>,
    #[serde(default)]
    finest: u8,
}

/// One camera's position, or a list of foci.
fn foci(cameras: &JsValue) -> Result<Vec<landform::Focus>> {
    if js_sys::Reflect::get_u32(cameras, 0).is_ok_and(|first| first.as_f64().is_some()) {
        return Ok(vec![landform::Focus::new(read(cameras, "camera")?)]);
    }
    let focus = |Focus { position, radius, finest }| {
        landform::Focus::new(position).radius(radius.unwrap_or(f64::INFINITY)).finest(finest)
    };
    Ok(read::<Vec<Focus>>(cameras, "foci")?.into_iter().map(focus).collect())
}

fn id(ChunkId { x, z, level }: ChunkId) -> JsValue {
    format!("{x},{z},{level}").into()
}

fn lists(chunk: &Chunk) -> Result<JsValue> {
    let Chunk { mesh, water, .. } = chunk;
    Ok(object([
        ("id", id(chunk.id)),
        ("level", chunk.id.level.into()),
        ("origin", list(chunk.origin)),
        ("spacing", chunk.spacing.into()),
        ("size", chunk.size.into()),
        ("heights", typed(&chunk.heights)),
        ("bands", typed(&chunk.bands)),
        ("parentHeights", typed(&chunk.parent_heights)),
        ("splats", typed(chunk.splats.as_flattened())),
        ("fields", typed(&chunk.fields)),
        ("holes", chunk.holes.iter().copied().map(u8::from).collect::<Vec<_>>().into()),
        ("positions", typed(mesh.positions.as_flattened())),
        ("normals", typed(mesh.normals.as_flattened())),
        ("uvs", typed(mesh.uvs.as_flattened())),
        ("colors", typed(mesh.colors.as_flattened())),
        ("tangents", typed(mesh.tangents.as_flattened())),
        ("samples", typed(&mesh.samples)),
        ("indices", typed(&mesh.indices)),
        ("surfaceIndices", mesh.surface_indices.into()),
        ("waterPositions", typed(water.positions.as_flattened())),
        ("waterIndices", typed(&water.indices)),
        ("waterFlows", typed(water.flows.as_flattened())),
        ("waterDepths", typed(&water.depths)),
        ("waterSpeeds", typed(&water.speeds)),
        ("needsSeaPlane", water.needs_sea_plane.into()),
        ("instances", plain(&chunk.instances.iter().map(Instance::from).collect::<Vec<_>>())?),
    ]))
}

#[wasm_bindgen]
impl Chunker {
    /// The chunk that lies `x` chunks east of the origin and `z` south.
    #[wasm_bindgen(unchecked_return_type = "Chunk")]
    pub fn chunk(&self, x: f64, z: f64, level: Option<f64>) -> Result<JsValue> {
        let (x, z, level) = read(&list([x, z, level.unwrap_or(0.0)]), "x, z, level")?;
        lists(&flat::chunk(&self.0, ChunkId::new(x, z, level))?)
    }
}

#[wasm_bindgen]
impl Streamer {
    /// Follows a camera, or several foci. Unless you run its jobs, it then works for about some
    /// milliseconds, by default 4, and overruns them by one job at most.
    #[wasm_bindgen(unchecked_return_type = "Changes")]
    pub fn update(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Vector | readonly Focus[]")] cameras: &JsValue,
        milliseconds: Option<f64>,
    ) -> Result<JsValue> {
        let end = js_sys::Date::now() + milliseconds.unwrap_or(4.0);
        let changes = flat::update(&self.0, &foci(cameras)?)?;
        while !self.0.own_jobs
            && let Some(job) = flat::next_job(&self.0)?
        {
            jobs::run(&job)?;
            if js_sys::Date::now() >= end {
                break;
            }
        }
        let added = list(changes.added.iter().map(lists).collect::<Result<Vec<_>>>()?);
        changes.added.into_iter().for_each(|chunk| self.0.recycle(chunk));
        Ok(object([("removed", list(changes.removed.into_iter().map(id))), ("added", added)]))
    }
}
