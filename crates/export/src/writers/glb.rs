//! The terrain with its colours, water and trees, as a glTF scene.
//!
//! Vertices are relative to the first sample, and the root node puts them in their place, so that
//! far worlds keep their precision and tiles fit together.

use super::gltf::Gltf;
use super::images::png_encoder;
use super::scatter::each_patch;
use super::surface::Surface;
use crate::Model;
use crate::draft::Draft;
use crate::error::refuse;
use crate::output::Output;
use landform::recipe::Trees;
use landform::{Grid, Instance, World};
use serde_json::json;
use std::collections::BTreeMap;
use std::io;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Variants beyond these share a model.
const MOST_VARIANTS: u32 = 8;

pub(super) fn write(
    world: &World,
    output: &Output,
    file: &mut Draft,
    surface: Surface,
) -> io::Result<()> {
    let (mut gltf, grid) = (Gltf::new(), &output.grid);
    let mut children = vec![terrain(&mut gltf, grid, &surface)?];
    children.extend(water(&mut gltf, grid, &surface, world.recipe().sea));
    drop(surface);
    children.extend(trees(&mut gltf, world, output).map_err(io::Error::other)?);
    let [x, z] = grid.origin();
    let root = gltf.add(
        "nodes",
        json!({ "name": "landform", "translation": [x, 0.0, z], "children": children }),
    );
    gltf.add("scenes", json!({ "nodes": [root] }));
    gltf.write(file)
}

fn terrain(
    gltf: &mut Gltf,
    grid: &Grid,
    Surface { mesh, colors, .. }: &Surface,
) -> io::Result<usize> {
    const LINEAR: u32 = 9729;
    const MIPMAPPED: u32 = 9987;
    const CLAMPED: u32 = 33071;
    let mut picture = Vec::new();
    let mut writer = png_encoder(&mut picture, grid.size(), 3).write_header()?;
    writer.write_image_data(
        &colors.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>(),
    )?;
    writer.finish()?;
    let view = gltf.view(picture, None);
    let image =
        gltf.add("images", json!({ "name": "color", "bufferView": view, "mimeType": "image/png" }));
    let sampler = gltf.add(
        "samplers",
        json!({ "magFilter": LINEAR, "minFilter": MIPMAPPED, "wrapS": CLAMPED, "wrapT": CLAMPED }),
    );
    let texture = gltf.add("textures", json!({ "source": image, "sampler": sampler }));
    let look = json!({ "baseColorTexture": { "index": texture }, "metallicFactor": 0, "roughnessFactor": 1 });
    let material = gltf.add("materials", json!({ "name": "ground", "pbrMetallicRoughness": look }));

    // Each sample is the middle of its texel.
    let size = grid.size().map(|samples| samples as f32);
    let uvs: Vec<_> = mesh
        .uvs
        .iter()
        .map(|uv| [0, 1].map(|axis| (uv[axis] * (size[axis] - 1.0) + 0.5) / size[axis]))
        .collect();
    let attributes = json!({
        "POSITION": gltf.attribute(&mesh.positions),
        "NORMAL": gltf.attribute(&mesh.normals),
        "TEXCOORD_0": gltf.attribute(&uvs),
    });
    let mesh = gltf.mesh("terrain", attributes, &mesh.indices, material);
    Ok(gltf.add("nodes", json!({ "name": "terrain", "mesh": mesh })))
}

/// One sheet for the sea, and a square for each cell that touches a lake or a river.
fn water(
    gltf: &mut Gltf,
    grid: &Grid,
    Surface { heights, water, .. }: &Surface,
    has_sea: bool,
) -> Option<usize> {
    let dry = if has_sea { 0.0 } else { f32::MIN };
    let ([width, height], mut positions) = (grid.size(), Vec::new());
    let along = |index: usize| (index as f64 * grid.spacing()) as f32;
    if has_sea && heights.iter().any(|&height| height < 0.0) {
        let corners = [(0, 0), (0, height - 1), (width - 1, 0), (width - 1, height - 1)];
        positions.extend(corners.map(|(column, row)| [along(column), 0.0, along(row)]));
    }
    for first in (0..width * (height - 1)).filter(|first| first % width + 1 < width) {
        let corners = [first, first + width, first + 1, first + width + 1];
        // `max` passes over the NaN of dry corners.
        let level = corners.iter().fold(dry, |level, &corner| level.max(water[corner]));
        if level > dry {
            positions.extend(corners.map(|corner| {
                let surface =
                    if water[corner].is_nan() { level.min(heights[corner]) } else { water[corner] };
                [along(corner % width), surface, along(corner / width)]
            }));
        }
    }
    if positions.is_empty() {
        return None;
    }
    let indices: Vec<_> = (0..positions.len() as u32)
        .step_by(4)
        .flat_map(|at| [0, 1, 2, 2, 1, 3].map(|by| at + by))
        .collect();
    let look = json!({ "baseColorFactor": [0.02, 0.16, 0.3, 0.6], "metallicFactor": 0, "roughnessFactor": 0.15 });
    let material = gltf.add(
        "materials",
        json!({ "name": "water", "alphaMode": "BLEND", "pbrMetallicRoughness": look }),
    );
    let attributes = json!({ "POSITION": gltf.attribute(&positions), "NORMAL": gltf.attribute(&vec![[0.0, 1.0, 0.0]; positions.len()]) });
    let mesh = gltf.mesh("water", attributes, &indices, material);
    Some(gltf.add("nodes", json!({ "name": "water", "mesh": mesh })))
}

/// An instance, as glTF places it.
struct Placement {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

impl Placement {
    /// An instance's kind and variant, and where it stands relative to a corner.
    fn of(instance: &Instance, [west, north]: [f64; 2]) -> ((usize, u32), Self) {
        let &Instance { kind, variant, position: [x, y, z], rotation, scale, .. } = instance;
        let (sin, cos) = libm::sincosf(rotation.to_radians() / 2.0);
        let translation = [x - west, y, z - north].map(|part| part as f32);
        (
            (kind, variant % MOST_VARIANTS),
            Self { translation, rotation: [0.0, sin, 0.0, cos], scale: [scale; 3] },
        )
    }
}

fn trees(gltf: &mut Gltf, world: &World, output: &Output) -> crate::Result<Vec<usize>> {
    let style = output.export.trees.unwrap_or(Trees::Instanced);
    let (most, instead) = match style {
        Trees::Instanced => (4_000_000, "omitted and a .csv of them"),
        Trees::Nodes | Trees::Merged => (500_000, "instanced or omitted"),
        _ => return Ok(vec![]),
    };
    let mut patches = BTreeMap::new();
    let mut count = 0;
    each_patch(world, &output.grid, &|_| true, |index, instances| {
        count += instances.len();
        if count > most {
            refuse!("there are more than {most} trees; use --tile, or --trees {instead}");
        }
        let placed = instances.iter().map(|instance| Placement::of(instance, output.grid.origin()));
        patches.insert(index, placed.collect::<Vec<_>>());
        Ok(())
    })?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (model, placement) in patches.into_values().flatten() {
        groups.entry(model).or_default().push(placement);
    }
    let mut material = None;
    let group = |((kind, variant), places): ((usize, u32), Vec<Placement>)| {
        let scatter = &world.recipe().scatter[kind];
        let model = match style {
            Trees::Merged => merge(&Model::coarse(scatter, variant), &places),
            _ => Model::new(scatter, variant),
        };
        let look = json!({ "name": "scatter", "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 1 } });
        let material = *material.get_or_insert_with(|| gltf.add("materials", look));
        let attributes = json!({
            "POSITION": gltf.attribute(&model.positions),
            "NORMAL": gltf.attribute(&model.normals),
            "COLOR_0": gltf.colors(&model.colors),
        });
        let mesh = gltf.mesh(&scatter.name, attributes, &model.indices, material);
        let mut node = match style {
            Trees::Instanced => instanced(gltf, mesh, &places),
            Trees::Nodes => {
                let node = |place: &Placement| {
                    let Placement { translation, rotation, scale } = place;
                    gltf.add("nodes", json!({ "mesh": mesh, "translation": translation, "rotation": rotation, "scale": scale }))
                };
                json!({ "children": places.iter().map(node).collect::<Vec<_>>() })
            }
            _ => json!({ "mesh": mesh }),
        };
        node["name"] = json!(scatter.name);
        gltf.add("nodes", node)
    };
    Ok(groups.into_iter().map(group).collect())
}

/// The node stands on the first instance, which an importer without the extension then shows.
fn instanced(gltf: &mut Gltf, mesh: usize, places: &[Placement]) -> serde_json::Value {
    let first = places[0].translation;
    let moved =
        places.iter().map(|place| [0, 1, 2].map(|axis| place.translation[axis] - first[axis]));
    let attributes = json!({
        "TRANSLATION": gltf.per_instance(&moved.collect::<Vec<_>>()),
        "ROTATION": gltf.per_instance(&places.iter().map(|place| place.rotation).collect::<Vec<_>>()),
        "SCALE": gltf.per_instance(&places.iter().map(|place| place.scale).collect::<Vec<_>>()),
    });
    gltf.root["extensionsUsed"] = json!([INSTANCING]);
    json!({ "mesh": mesh, "translation": first, "extensions": { INSTANCING: { "attributes": attributes } } })
}

fn merge(model: &Model, places: &[Placement]) -> Model {
    let mut all = Model::default();
    for Placement { translation, rotation: [_, half_sin, _, half_cos], scale } in places {
        let (sin, cos) = (2.0 * half_sin * half_cos, half_cos * half_cos - half_sin * half_sin);
        let turn = |&[x, y, z]: &[f32; 3]| [x * cos + z * sin, y, z * cos - x * sin];
        all.indices.extend(model.indices.iter().map(|index| index + all.positions.len() as u32));
        let place = |at: [f32; 3]| [0, 1, 2].map(|axis| at[axis] * scale[axis] + translation[axis]);
        all.positions.extend(model.positions.iter().map(turn).map(place));
        all.normals.extend(model.normals.iter().map(turn));
        all.colors.extend(&model.colors);
    }
    all
}
