//! A walk over endless mountains, in `three-d`: `cargo run --release --example walk`.
//!
//! W and S walk, A and D turn, and Space jumps.

use landform::{Chunk, ChunkOptions, Chunker, Site, StreamOptions, Streamer, World};
use std::collections::{BTreeSet, HashMap};
use three_d::*;

fn upload(context: &Context, chunk: &Chunk) -> Gm<Mesh, PhysicalMaterial> {
    let (mesh, color) = (&chunk.mesh, |&sample: &u32| Srgba::from(chunk.colors[sample as usize]));
    let mesh = CpuMesh {
        positions: Positions::F32(mesh.positions.iter().map(|&position| position.into()).collect()),
        normals: Some(mesh.normals.iter().map(|&normal| normal.into()).collect()),
        colors: Some(mesh.samples.iter().map(color).collect()),
        indices: Indices::U32(mesh.indices.clone()),
        ..Default::default()
    };
    Gm::new(Mesh::new(context, &mesh), PhysicalMaterial::default())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = World::preset("mountains")?;
    let chunker = Chunker::new(&world, ChunkOptions::drawable().cells(32).spacing(2.0))?;
    let mut streamer = Streamer::new(chunker, StreamOptions::new().view_distance(8000.0))?;
    let mut feet = Vector3::from(world.find_site(0.0, 0.0, &Site::new())?.unwrap_or_default());
    let (mut heading, mut rising, mut keys, mut scene) =
        (0.0f64, 0.0, BTreeSet::new(), HashMap::new());

    let window = Window::new(WindowSettings {
        title: "Walk".into(),
        initial_size: Some((1280, 720)),
        ..Default::default()
    })?;
    let context = window.gl();
    let sun = DirectionalLight::new(&context, 2.5, Srgba::WHITE, vec3(1.0, -1.2, -0.6));
    let sky = AmbientLight::new(&context, 0.35, Srgba::new_opaque(190, 215, 255));
    window.render_loop(move |input| {
        for event in &input.events {
            match event {
                Event::KeyPress { kind, .. } => keys.insert(*kind),
                Event::KeyRelease { kind, .. } => keys.remove(kind),
                _ => false,
            };
        }
        let (seconds, held) =
            ((input.elapsed_time / 1000.0).min(0.1), |key| f64::from(keys.contains(&key)));
        heading += (held(Key::D) - held(Key::A)) * 1.8 * seconds;
        let ahead = vec3(heading.sin(), 0.0, -heading.cos());
        rising -= 9.8 * seconds;
        feet += (ahead * (held(Key::W) - held(Key::S)) * 12.0 + vec3(0.0, rising, 0.0)) * seconds;

        let changes = streamer.update(feet.into()).expect("nobody walks to the end of the world");
        changes.removed.iter().for_each(|id| drop(scene.remove(id)));
        scene.extend(
            changes.added.into_iter().map(|chunk| (chunk.id, (upload(&context, &chunk), chunk))),
        );

        // Feet rest on what is drawn, which between samples is not quite the true height.
        let drawn = scene.values().find_map(|(_, chunk)| chunk.mesh_height_at(feet.x, feet.z));
        let ground = f64::from(drawn.unwrap_or_else(|| world.height_at(feet.x, feet.z)));
        if feet.y <= ground {
            (feet.y, rising) = (ground, 6.0 * held(Key::Space));
        }

        // The camera stays at the origin and the chunks move, so f32 holds however far we walk.
        for (model, chunk) in scene.values_mut() {
            model.set_transformation(Mat4::from_translation(-Vec3::from(chunk.local(feet.into()))));
        }
        let eye = vec3(0.0, 1.8, 0.0);
        let target = eye + ahead.map(|part| part as f32);
        let camera = Camera::new_perspective(
            input.viewport,
            eye,
            target,
            Vec3::unit_y(),
            degrees(60.0),
            0.3,
            12_000.0,
        );
        let models = scene.values().map(|(model, _)| model);
        input.screen().clear(ClearState::color_and_depth(0.62, 0.76, 0.92, 1.0, 1.0)).render(
            &camera,
            models,
            &[&sun, &sky],
        );
        FrameOutput::default()
    });
    Ok(())
}
