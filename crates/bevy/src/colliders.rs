//! Colliders for the chunks near a camera.

use crate::{Terrain, TerrainChunk};
use avian3d::prelude::*;
use bevy::prelude::*;
use landform::Chunk;

pub(crate) fn add(
    added: On<Add, TerrainChunk>,
    mut commands: Commands,
    chunks: Query<(&TerrainChunk, &ChildOf)>,
    terrains: Query<&Terrain>,
) {
    let Ok((chunk, owner)) = chunks.get(added.entity) else { return };
    if !terrains.get(owner.parent()).is_ok_and(|terrain| chunk.id.level < terrain.collider_levels) {
        return;
    }
    if let Some((collider, place)) = collider(chunk) {
        commands.entity(added.entity).with_child((RigidBody::Static, collider, place));
    }
}

/// A chunk's collider and its place within the chunk, unless the chunk is one great hole.
fn collider(chunk: &Chunk) -> Option<(Collider, Transform)> {
    let size = chunk.size;
    if chunk.holes.is_empty() {
        let column =
            |column: usize| chunk.heights[column..].iter().copied().step_by(size).collect();
        let side = chunk.extent() as f32;
        let collider =
            Collider::heightfield((0..size).map(column).collect(), Vec3::new(side, 1.0, side));
        // A heightfield lies around its middle.
        return Some((collider, Transform::from_xyz(side / 2.0, 0.0, side / 2.0)));
    }
    // Avian's heightfields can have no holes.
    let spacing = chunk.spacing as f32;
    let vertex = |(index, &height): (usize, &f32)| {
        Vec3::new((index % size) as f32 * spacing, height, (index / size) as f32 * spacing)
    };
    let halves = |cell: usize| {
        let [first, below] = [0, size].map(|offset| (cell + cell / (size - 1) + offset) as u32);
        [[first, below, first + 1], [first + 1, below, below + 1]]
    };
    let solid = (0..chunk.holes.len()).filter(|&cell| !chunk.holes[cell]);
    let vertices = chunk.heights.iter().enumerate().map(vertex).collect();
    let collider = Collider::try_trimesh(vertices, solid.flat_map(halves).collect()).ok()?;
    Some((collider, Transform::IDENTITY))
}
