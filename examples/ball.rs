//! A ball that comes to rest on a chunk, in Rapier: `cargo run --release --example ball`.

use landform::{ChunkId, ChunkOptions, Chunker, World};
use rapier3d::prelude::*;

const RADIUS: f32 = 0.5;

/// How far the middle of the ball ends up above the ground.
fn drop_ball() -> Result<f32, landform::Error> {
    let world = World::from_ron(
        "World(version: 3, height: [Noise(size: 60, octaves: 2, range: (20, 26))])",
    )?;
    // A million kilometres out. Physics works within the chunk, so f32 is enough.
    let chunk =
        Chunker::new(&world, ChunkOptions::new())?.chunk(ChunkId::new(15_625_000, -3, 0))?;

    // Rapier's rows run along z, as ours do, and its heightfields are centred on their body.
    let heights = Array2::from_fn(chunk.size, chunk.size, |row, column| {
        chunk.heights[row * chunk.size + column]
    });
    let side = chunk.extent() as f32;
    let middle = Vector::new(side / 2.0, 0.0, side / 2.0);
    let mut physics = PhysicsWorld::new();
    physics.insert(
        RigidBodyBuilder::fixed().translation(middle),
        ColliderBuilder::heightfield(heights, Vector::new(side, 1.0, side)),
    );

    let start = middle + Vector::new(0.0, chunk.bounds[1] + 2.0, 0.0);
    let body = RigidBodyBuilder::dynamic().translation(start).angular_damping(2.0);
    let (ball, _) = physics.insert(body, ColliderBuilder::ball(RADIUS));
    (0..6000).for_each(|_| physics.step());

    let rest = physics.bodies[ball].translation();
    let ground = chunk
        .mesh_height_at(chunk.origin[0] + f64::from(rest.x), chunk.origin[1] + f64::from(rest.z));
    Ok(rest.y - ground.expect("the ball stays on the chunk"))
}

fn main() -> Result<(), landform::Error> {
    println!(
        "A ball of radius {RADIUS} m rests with its middle {:.3} m above the ground.",
        drop_ball()?
    );
    Ok(())
}

#[test]
fn the_ball_rests_on_the_ground() {
    assert!((drop_ball().unwrap() - RADIUS).abs() < 0.01);
}
