//! Colliders for the chunks near a camera.

use crate::{Terrain, TerrainChunk};
use avian3d::prelude::*;
use bevy::prelude::*;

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
    let column =
        |column: usize| chunk.heights[column..].iter().copied().step_by(chunk.size).collect();
    let side = chunk.extent() as f32;
    let collider =
        Collider::heightfield((0..chunk.size).map(column).collect(), Vec3::new(side, 1.0, side));
    // A heightfield lies around its middle.
    let middle = Transform::from_xyz(side / 2.0, 0.0, side / 2.0);
    commands.entity(added.entity).with_child((RigidBody::Static, collider, middle));
}
