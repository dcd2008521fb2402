//! A walk from a village, through a world that you can change, in `three-d`: `cargo run --release --example walk`.
//!
//! W and S walk, A and D turn, and Space jumps. Q digs, C digs a canal from the nearest river, F flattens,
//! E fells the nearest tree and Z undoes. All of that is kept in `realm.edits`, in the current folder.

use landform::{
    Chunk, ChunkOptions, Chunker, Edit, Edits, Region, StreamOptions, Streamer, Target, World,
};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use three_d::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Object = Gm<Mesh, PhysicalMaterial>;

const SAVE: &str = "realm.edits";

/// The ground and its water, with a cone for each tree.
fn upload(context: &Context, chunk: &Chunk, is_tree: &[bool]) -> Object {
    let mesh = &chunk.mesh;
    let mut positions: Vec<Vec3> = mesh.positions.iter().map(|&position| position.into()).collect();
    let mut normals: Vec<Vec3> = mesh.normals.iter().map(|&normal| normal.into()).collect();
    let color = |&sample: &u32| Srgba::from(chunk.colors[sample as usize]);
    let mut colors: Vec<_> = mesh.samples.iter().map(color).collect();
    let mut indices = mesh.indices.clone();
    for tree in chunk.instances.iter().filter(|plant| is_tree[plant.kind]) {
        let foot = Vec3::from(chunk.local(tree.position));
        let tip = positions.len() as u32;
        positions.push(foot + Vec3::unit_y() * 8.0 * tree.scale);
        normals.push(Vec3::unit_y());
        for side in 0..6 {
            let out = Mat3::from_angle_y(degrees(60.0 * side as f32)).x;
            positions.push(foot + out * 1.5 * tree.scale - Vec3::unit_y());
            normals.push(out);
            indices.extend([tip, tip + 1 + side, tip + 1 + (side + 1) % 6]);
        }
    }
    colors.resize(positions.len(), Srgba::new_opaque(40, 84, 44));
    indices.extend(chunk.water.indices.iter().map(|index| positions.len() as u32 + index));
    positions.extend(chunk.water.positions.iter().map(|&position| Vec3::from(position)));
    normals.resize(positions.len(), Vec3::unit_y());
    colors.resize(positions.len(), Srgba::new_opaque(48, 110, 170));
    let mesh = CpuMesh {
        positions: Positions::F32(positions),
        normals: Some(normals),
        colors: Some(colors),
        indices: Indices::U32(indices),
        ..Default::default()
    };
    Gm::new(Mesh::new(context, &mesh), PhysicalMaterial::default())
}

/// Does what a key asks for, a few steps ahead, and saves it.
fn act(key: Key, feet: Vector3<f64>, ahead: Vector3<f64>, streamer: &mut Streamer) -> Outcome {
    let world = streamer.chunker().world();
    let mut edits = world.edits().clone();
    let aim = feet + ahead * 7.0;
    let around = |radius: f64| Region::circle([aim.x, aim.z], radius);
    match key {
        Key::Q => edits.extend([
            Edit::dig(around(1.0), 1.0).blend(2.0),
            Edit::paint(around(1.5), "road").blend(1.5),
        ]),
        Key::C => {
            let river = world.nearest(Target::River, aim.x, aim.z, 200.0)?;
            let [x, level, z] = river.ok_or("there is no river within 200 m")?;
            let line = Region::line([[x, z], [aim.x, aim.z]], 2.5);
            edits.push(Edit::flatten(line, level - 1.0).blend(4.0));
        }
        Key::F => edits.push(Edit::flatten(around(5.0), feet.y).blend(4.0)),
        Key::E => {
            let trees =
                world.scatter([aim.x - 20.0, aim.z - 20.0], [aim.x + 20.0, aim.z + 20.0])?;
            let distance = |position: [f64; 3]| aim.distance(position.into());
            let nearest =
                trees.iter().min_by(|a, b| distance(a.position).total_cmp(&distance(b.position)));
            edits.extend(nearest.map(Edit::remove));
        }
        Key::Z => drop(edits.pop()),
        _ => return Ok(()),
    }
    streamer.set_world(&world.with_edits(&edits)?)?;
    Ok(landform_export::write_whole(Path::new(SAVE), &edits.to_bytes())?)
}

fn main() -> Outcome {
    let untouched = World::preset("realm")?;
    let edits = if Path::new(SAVE).exists() { Edits::load(SAVE)? } else { Edits::new() };
    let options = ChunkOptions::drawable().cells(32).scatter_levels(3).water(true).coarse(true);
    let chunker = Chunker::new(&untouched.with_edits(&edits)?, options)?;
    let mut streamer = Streamer::new(chunker, StreamOptions::new().max_added(Some(16)))?;
    let village = untouched
        .nearest_site(Some("village"), 0.0, 0.0, 50_000.0)?
        .ok_or("there is no village")?;
    let mut feet = Vector3::from(village.position);
    let mut heading = f64::from(village.heading).to_radians();
    let is_tree: Vec<_> =
        untouched.scatter_kinds().iter().map(|kind| kind.levels.is_none()).collect();
    let mut rising = 0.0;
    let mut keys = BTreeSet::new();
    let mut scene = HashMap::new();

    let window = Window::new(WindowSettings {
        title: "Walk".into(),
        initial_size: Some((1280, 720)),
        ..Default::default()
    })?;
    let context = window.gl();
    let sun = DirectionalLight::new(&context, 2.5, Srgba::WHITE, vec3(1.0, -1.2, -0.6));
    let sky = AmbientLight::new(&context, 0.35, Srgba::new_opaque(190, 215, 255));
    window.render_loop(move |input| {
        let ahead = vec3(heading.sin(), 0.0, -heading.cos());
        for event in &input.events {
            match *event {
                Event::KeyPress { kind, .. } if keys.insert(kind) => {
                    act(kind, feet, ahead, &mut streamer)
                        .unwrap_or_else(|error| eprintln!("{error}"));
                }
                Event::KeyRelease { kind, .. } => drop(keys.remove(&kind)),
                _ => {}
            }
        }
        let seconds = (input.elapsed_time / 1000.0).min(0.1);
        let held = |key| f64::from(keys.contains(&key));
        heading += (held(Key::D) - held(Key::A)) * 1.8 * seconds;
        rising -= 9.8 * seconds;
        feet += (ahead * (held(Key::W) - held(Key::S)) * 12.0 + vec3(0.0, rising, 0.0)) * seconds;

        let changes = streamer.update(feet.into()).expect("nobody walks to the end of the world");
        changes.removed.iter().for_each(|id| drop(scene.remove(id)));
        scene.extend(
            changes
                .added
                .into_iter()
                .map(|chunk| (chunk.id, (upload(&context, &chunk, &is_tree), chunk))),
        );

        // Feet rest on what is drawn, which between samples is not quite the true height.
        let drawn = scene.values().find_map(|(_, chunk)| chunk.mesh_height_at(feet.x, feet.z));
        let ground = drawn.map_or(feet.y, f64::from);
        if feet.y <= ground {
            (feet.y, rising) = (ground, 6.0 * held(Key::Space));
        }
        if drawn.is_none() {
            feet.y = untouched.height_at(feet.x, feet.z).into();
        }

        // The camera stays at the origin and the chunks move, so f32 holds however far we walk.
        for (model, chunk) in scene.values_mut() {
            model.set_transformation(Mat4::from_translation(-Vec3::from(chunk.local(feet.into()))));
        }
        let eye = vec3(0.0, 1.8, 0.0);
        let target = eye + ahead.map(|part| part as f32) - Vec3::unit_y() * 0.15;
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
