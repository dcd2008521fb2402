//! The terrain with its colours, water, bridges and trees, as a glTF scene.
//!
//! Vertices are relative to the first sample, and the root node puts them in their place, so that
//! far worlds keep their precision and tiles fit together.

use super::gltf::Gltf;
use super::ground::onto_mesh;
use super::images::png_encoder;
use super::scatter::each_patch;
use super::surface::{Surface, Water};
use crate::base::staged_file::StagedFile;
use crate::base::{Proceed, Result, refuse};
use crate::model::Model;
use crate::plan::Output;
use crate::roads::{bridge_beams, distinct_roads};
use landform::internal::{WaterSurface, WorldExt, cell_triangles, is_inland_water};
use landform::recipe::Trees;
use landform::{Grid, Instance, World};
use serde_json::json;
use std::collections::BTreeMap;
use std::io;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Variants beyond these share a model.
const MAX_VARIANTS: u32 = 8;

pub(super) fn write(
    world: &World,
    output: &Output,
    file: &mut StagedFile,
    mut surface: Surface<'_>,
    proceed: Proceed<'_>,
) -> io::Result<()> {
    let mut gltf = Gltf::new(&output.path, proceed)?;
    let grid = &output.grid;
    let mut children = vec![terrain(&mut gltf, grid, &surface)?];
    children.extend(water(&mut gltf, grid, &surface, world.recipe().sea)?);
    children.extend(bridges(&mut gltf, world, grid)?);
    // The trees need the memory, and only the heights.
    surface.colors = Vec::new();
    surface.water = Water::default();
    children.extend(trees(&mut gltf, world, output, surface, proceed)?);
    let [x, z] = grid.origin();
    let root = gltf.add(
        "nodes",
        json!({ "name": "landform", "translation": [x, 0.0, z], "children": children }),
    );
    gltf.add("scenes", json!({ "nodes": [root] }));
    gltf.write(file)
}

fn terrain(gltf: &mut Gltf<'_>, grid: &Grid, surface: &Surface<'_>) -> io::Result<usize> {
    const LINEAR: u32 = 9729;
    const MIPMAPPED: u32 = 9987;
    const CLAMPED: u32 = 33071;
    let mut picture = Vec::new();
    let mut writer = png_encoder(&mut picture, grid.size(), 3).write_header()?;
    writer.write_image_data(surface.colors.as_flattened())?;
    writer.finish()?;
    let view = gltf.view(std::iter::once(picture), None)?;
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
    let texel =
        |uv: [f32; 2]| [0, 1].map(|axis| (uv[axis] * (size[axis] - 1.0) + 0.5) / size[axis]);
    let vertices = || 0..surface.vertices();
    let attributes = json!({
        "POSITION": gltf.attribute(vertices().map(|vertex| surface.position(vertex)))?,
        "NORMAL": gltf.attribute(vertices().map(|vertex| surface.normal(vertex)))?,
        "TEXCOORD_0": gltf.attribute(vertices().map(|vertex| texel(surface.uv(vertex))))?,
    });
    let indices =
        (0..surface.triangles()).filter_map(|index| surface.solid_triangle(index)).flatten();
    let mesh = gltf.mesh("terrain", attributes, (indices, surface.vertices()), material)?;
    Ok(gltf.add("nodes", json!({ "name": "terrain", "mesh": mesh })))
}

/// Adds one sheet for the sea, and the same triangles for lakes and rivers as a chunk has.
fn water(
    gltf: &mut Gltf<'_>,
    grid: &Grid,
    Surface { heights, water, .. }: &Surface<'_>,
    has_sea: bool,
) -> io::Result<Option<usize>> {
    let mut sea = Vec::new();
    let mut sea_indices = Vec::new();
    // A sheet would flood any ground below 0 that edits have kept dry.
    let has_sheet = has_sea && water.levels.iter().all(|&level| level >= 0.0);
    if has_sheet && heights.iter().any(|&height| height < 0.0) {
        let [east, south] =
            grid.size().map(|samples| ((samples - 1) as f64 * grid.spacing()) as f32);
        sea.extend([[0.0; 3], [east, 0.0, 0.0], [0.0, 0.0, south], [east, 0.0, south]]);
        sea_indices.extend(cell_triangles(0, 2).as_flattened().iter().map(|&index| index as u32));
    }
    let is_inland = |sample: usize| {
        is_inland_water(water.levels[sample], water.is_wet[sample].into(), has_sheet)
    };
    let inland = WaterSurface { size: grid.size(), levels: &water.levels, is_inland };
    let mut scratch = Vec::new();
    if sea.is_empty() && inland.corners(&mut scratch).next().is_none() {
        return Ok(None);
    }
    let look = json!({ "baseColorFactor": [0.02, 0.16, 0.3, 0.6], "metallicFactor": 0, "roughnessFactor": 0.15 });
    let material = gltf.add(
        "materials",
        json!({ "name": "water", "alphaMode": "BLEND", "pbrMetallicRoughness": look }),
    );
    let new_corners = inland.corners(&mut scratch).filter(|corner| corner.is_new);
    let positions = new_corners.map(|corner| inland.position(corner.sample, grid.spacing()));
    let mut vertices = 0;
    let attributes = json!({
        "POSITION": gltf.attribute(sea.iter().copied().chain(positions).inspect(|_| vertices += 1))?,
        "NORMAL": gltf.attribute(std::iter::repeat_n([0.0, 1.0, 0.0], vertices))?,
    });
    let inland_indices =
        inland.corners(&mut scratch).map(|corner| sea.len() as u32 + corner.vertex);
    let indices = sea_indices.into_iter().chain(inland_indices);
    let mesh = gltf.mesh("water", attributes, (indices, vertices), material)?;
    Ok(Some(gltf.add("nodes", json!({ "name": "water", "mesh": mesh }))))
}

/// Adds one mesh for the bridges whose middles lie on the grid.
fn bridges(gltf: &mut Gltf<'_>, world: &World, grid: &Grid) -> io::Result<Option<usize>> {
    let [from, to] = grid.corners();
    let mut roads = distinct_roads(world.roads_that_are_built(from, to).map_err(io::Error::other)?);
    for road in &mut roads {
        road.crossings.retain(|crossing| {
            (0..2).all(|axis| (from[axis]..to[axis]).contains(&crossing.water[2 * axis]))
        });
    }
    let local = |[x, y, z]: [f64; 3]| [x - from[0], y, z - from[1]];
    let faces: Vec<_> = roads.iter().flat_map(bridge_beams).flat_map(|beam| beam.faces()).collect();
    if faces.is_empty() {
        return Ok(None);
    }
    let look = json!({ "baseColorFactor": [0.17, 0.13, 0.09, 1], "metallicFactor": 0, "roughnessFactor": 1 });
    let material = gltf.add("materials", json!({ "name": "timber", "pbrMetallicRoughness": look }));
    // Without normals, glTF shades each face flat.
    let positions = faces.iter().flatten().map(|&corner| local(corner).map(|part| part as f32));
    let attributes = json!({ "POSITION": gltf.attribute(positions)? });
    let indices =
        (0..faces.len() as u32).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner));
    let mesh = gltf.mesh("bridges", attributes, (indices, 4 * faces.len()), material)?;
    Ok(Some(gltf.add("nodes", json!({ "name": "bridges", "mesh": mesh }))))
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
            (kind, variant % MAX_VARIANTS),
            Self { translation, rotation: [0.0, sin, 0.0, cos], scale: [scale; 3] },
        )
    }

    fn turn(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let [_, half_sin, _, half_cos] = self.rotation;
        let sin = 2.0 * half_sin * half_cos;
        let cos = half_cos * half_cos - half_sin * half_sin;
        [x * cos + z * sin, y, z * cos - x * sin]
    }

    fn place(&self, at: [f32; 3]) -> [f32; 3] {
        let turned = self.turn(at);
        [0, 1, 2].map(|axis| turned[axis] * self.scale[axis] + self.translation[axis])
    }
}

/// The placements of each kind and variant.
fn placements(
    world: &World,
    output: &Output,
    style: Trees,
    proceed: Proceed<'_>,
) -> Result<BTreeMap<(usize, u32), Vec<Placement>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    let (max_count, instead) = match style {
        Trees::Instanced => (4_000_000, "omitted and a .csv of them"),
        Trees::Nodes | Trees::Merged => (500_000, "instanced or omitted"),
        _ => return Ok(groups),
    };
    let mut patches = BTreeMap::new();
    let mut count = 0;
    each_patch(world, output, &|_| proceed(1.0), |index, instances| {
        count += instances.len();
        if count > max_count {
            refuse!(
                "there are more than {max_count} trees; use `tile`, or set `trees` to {instead}"
            );
        }
        let placed = instances.iter().map(|instance| Placement::of(instance, output.grid.origin()));
        patches.insert(index, placed.collect::<Vec<_>>());
        Ok(())
    })?;
    for (model, placement) in patches.into_values().flatten() {
        groups.entry(model).or_default().push(placement);
    }
    Ok(groups)
}

fn trees(
    gltf: &mut Gltf<'_>,
    world: &World,
    output: &Output,
    surface: Surface<'_>,
    proceed: Proceed<'_>,
) -> io::Result<Vec<usize>> {
    let style = output.export.trees.unwrap_or(Trees::Instanced);
    let mut groups = placements(world, output, style, proceed).map_err(io::Error::other)?;
    let feet = groups.values_mut().flatten().map(|place| &mut place.translation);
    onto_mesh(&surface, &output.grid, feet.collect())?;
    drop(surface);
    let mut material = None;
    let group = |((kind, variant), places): ((usize, u32), Vec<Placement>)| {
        let scatter = &world.scatter_kinds()[kind];
        let look = json!({ "name": "scatter", "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 1 } });
        let material = *material.get_or_insert_with(|| gltf.add("materials", look));
        let mesh = match style {
            Trees::Merged => copies(
                gltf,
                &scatter.name,
                &Model::coarse(scatter, variant),
                places.iter().map(Some),
                material,
            ),
            _ => copies(
                gltf,
                &scatter.name,
                &Model::new(scatter, variant),
                std::iter::once(None),
                material,
            ),
        }?;
        let mut node = match style {
            Trees::Instanced => instanced(gltf, mesh, &places)?,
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
        Ok(gltf.add("nodes", node))
    };
    groups.into_iter().map(group).collect()
}

/// A node that draws all instances of a mesh. It stands on the first instance, which an importer
/// without the extension then shows.
fn instanced(
    gltf: &mut Gltf<'_>,
    mesh: usize,
    places: &[Placement],
) -> io::Result<serde_json::Value> {
    let first = places[0].translation;
    let moved =
        places.iter().map(|place| [0, 1, 2].map(|axis| place.translation[axis] - first[axis]));
    let attributes = json!({
        "TRANSLATION": gltf.per_instance(moved)?,
        "ROTATION": gltf.per_instance(places.iter().map(|place| place.rotation))?,
        "SCALE": gltf.per_instance(places.iter().map(|place| place.scale))?,
    });
    gltf.root["extensionsUsed"] = json!([INSTANCING]);
    Ok(
        json!({ "mesh": mesh, "translation": first, "extensions": { INSTANCING: { "attributes": attributes } } }),
    )
}

/// Adds one mesh with a copy of a model at each place. A place of `None` leaves the copy unmoved.
fn copies<'a>(
    gltf: &mut Gltf<'_>,
    name: &str,
    model: &Model,
    places: impl ExactSizeIterator<Item = Option<&'a Placement>> + Clone,
    material: usize,
) -> io::Result<usize> {
    let each = |values: &[[f32; 3]], change: fn(&Placement, [f32; 3]) -> [f32; 3]| {
        let values = values.to_vec();
        places.clone().flat_map(move |place| {
            values
                .clone()
                .into_iter()
                .map(move |value| place.map_or(value, |place| change(place, value)))
        })
    };
    let attributes = json!({
        "POSITION": gltf.attribute(each(&model.positions, Placement::place))?,
        "NORMAL": gltf.attribute(each(&model.normals, Placement::turn))?,
        "COLOR_0": gltf.colors(places.clone().flat_map(|_| model.colors.iter().copied()))?,
    });
    let vertices = places.len() * model.positions.len();
    let firsts = (0..vertices as u32).step_by(model.positions.len());
    let indices = firsts.flat_map(|first| model.indices.iter().map(move |index| index + first));
    gltf.mesh(name, attributes, (indices, vertices), material)
}
