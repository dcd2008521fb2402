//! Chunks as meshes, which morph between their levels.

use crate::stream::Cameras;
use crate::{Terrain, TerrainChunk};
use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_mesh::morph::{MeshMorphWeights, MorphAttributes};
use landform::Chunk;

/// A chunk has its own shape within this share of the distance at which its parent takes over.
const OWN_UNTIL: f64 = 0.6;

/// Marks a chunk's child that shows its sea, lakes and rivers.
///
/// For a flow map, its mesh's second UV is the water's velocity in m/s, as (x, z). Its first UV runs
/// from 0 to 1 across the chunk, as the ground's does.
#[derive(Component, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Water;

fn triangles(positions: Vec<[f32; 3]>, indices: Vec<u32>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(indices))
}

fn ground(chunk: &Chunk) -> Mesh {
    let own = &chunk.mesh;
    let mut mesh = triangles(own.positions.clone(), own.indices.clone());
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, own.uvs.clone());
    if !own.normals.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, own.normals.clone());
    }
    for (attribute, values) in
        [(Mesh::ATTRIBUTE_COLOR, &own.colors), (Mesh::ATTRIBUTE_TANGENT, &own.tangents)]
    {
        if !values.is_empty() {
            mesh.insert_attribute(attribute, values.clone());
        }
    }
    if !chunk.parent_heights.is_empty() {
        let rise =
            |&sample: &u32| chunk.parent_heights[sample as usize] - chunk.heights[sample as usize];
        let target =
            |sample| MorphAttributes::from([Vec3::Y * rise(sample), Vec3::ZERO, Vec3::ZERO]);
        mesh.set_morph_targets(own.samples.iter().map(target).collect());
    }
    mesh
}

fn water(chunk: &Chunk) -> Option<Mesh> {
    let mut positions = chunk.water.positions.clone();
    let mut indices = chunk.water.indices.clone();
    let side = chunk.extent() as f32;
    if chunk.water.needs_sea_plane {
        indices.extend([0, 2, 1, 1, 2, 3].map(|corner| positions.len() as u32 + corner));
        positions.extend([[0.0, 0.0, 0.0], [side, 0.0, 0.0], [0.0, 0.0, side], [side, 0.0, side]]);
    }
    let normals = vec![[0.0, 1.0, 0.0]; positions.len()];
    let uvs: Vec<_> = positions.iter().map(|[x, _, z]| [x / side, z / side]).collect();
    let flows = chunk.water.flows.iter().zip(&chunk.water.speeds);
    let mut velocities: Vec<_> = flows.map(|(flow, speed)| flow.map(|part| part * speed)).collect();
    velocities.resize(positions.len(), [0.0; 2]);
    (!indices.is_empty()).then(|| {
        triangles(positions, indices)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, velocities)
    })
}

pub(crate) fn add(entity: &mut EntityCommands, chunk: &Chunk, assets: &mut Assets<Mesh>) {
    if chunk.mesh.indices.is_empty() {
        return;
    }
    entity.insert(Mesh3d(assets.add(ground(chunk))));
    if !chunk.parent_heights.is_empty() {
        entity.insert(MeshMorphWeights::Value { weights: vec![1.0] });
    }
    if let Some(mesh) = water(chunk) {
        entity.with_child((Water, Mesh3d(assets.add(mesh))));
    }
}

/// Four chunks come in with their parent's shape, and take on their own as a camera nears.
pub(crate) fn morph(
    cameras: Cameras,
    terrains: Query<&Terrain>,
    mut chunks: Query<(&TerrainChunk, &ChildOf, &mut MeshMorphWeights)>,
) {
    let cameras: Vec<_> = cameras.foci().iter().map(|focus| focus.position).collect();
    for (chunk, owner, mut weights) in &mut chunks {
        let (Ok(terrain), MeshMorphWeights::Value { weights: now }) =
            (terrains.get(owner.parent()), &*weights)
        else {
            continue;
        };
        let parent = chunk.id.parent();
        let width = 2.0 * chunk.extent();
        let from =
            DVec3::new(parent.x as f64 * width, chunk.bounds[0].into(), parent.z as f64 * width);
        let to = DVec3::new(from.x + width, chunk.bounds[1].into(), from.z + width);
        let distances = cameras
            .iter()
            .map(|&camera| DVec3::from(camera).clamp(from, to).distance(camera.into()));
        let share = distances.fold(f64::INFINITY, f64::min) / (terrain.stream.detail * width);
        let weight = ((share - OWN_UNTIL) / (1.0 - OWN_UNTIL)).clamp(0.0, 1.0) as f32;
        if now[..] != [weight] {
            *weights = MeshMorphWeights::Value { weights: vec![weight] };
        }
    }
}
