//! Streaming chunks around a moving camera: `cargo run --release --example streaming`.

use landform::{ChunkOptions, Chunker, StreamOptions, Streamer, World};
use std::collections::HashMap;
use std::time::Duration;

fn main() -> Result<(), landform::Error> {
    let world = World::preset("mountains")?;
    // Meshes with normals and colours, and trees on the two finest levels.
    let options = ChunkOptions::drawable().spacing(2.0).scatter_levels(2);
    let mut streamer = Streamer::new(Chunker::new(&world, options)?, StreamOptions::new())?;

    // A game would keep its engine's handles here.
    let mut scene = HashMap::new();
    for frame in 0..=300 {
        let x = f64::from(frame) * 5.0;
        let changes = streamer.update([x, f64::from(world.height_at(x, 0.0)) + 30.0, 0.0])?;
        for id in changes.removed {
            // Handing a chunk back lets the streamer use its memory again.
            scene.remove(&id).into_iter().for_each(|chunk| streamer.recycle(chunk));
        }
        scene.extend(changes.added.into_iter().map(|chunk| (chunk.id, chunk)));

        if frame % 60 == 0 {
            let triangles: usize = scene.values().map(|chunk| chunk.mesh.indices.len() / 3).sum();
            let trees: usize = scene.values().map(|chunk| chunk.instances.len()).sum();
            println!(
                "at {x:4} m: {:3} chunks, {triangles:7} triangles, {trees:5} trees",
                scene.len()
            );
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
