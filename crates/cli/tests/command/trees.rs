//! Exported trees stand on the exported surface, however coarse that is.

use crate::Desk;
use serde_json::Value;

const CRAGS: &str = r#"World(version: 3, map: (center: (900, -70), extent: 400),
    scatter: [(name: "larch", spacing: 20)], height: [Ridges(size: 150, range: (10, 90))])"#;

/// A GLB's JSON, and its binary chunk.
fn open_glb(bytes: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), &bytes[28 + length..])
}

/// The components of an accessor, each as an `f64`.
fn accessor(gltf: &Value, binary: &[u8], index: &Value) -> Vec<f64> {
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let accessor = &gltf["accessors"][number(index)];
    let view = &gltf["bufferViews"][number(&accessor["bufferView"])];
    let count = number(&accessor["count"]) * if accessor["type"] == "VEC3" { 3 } else { 1 };
    let bytes = &binary[number(&view["byteOffset"])..];
    match number(&accessor["componentType"]) {
        5123 => {
            bytes.as_chunks().0[..count].iter().map(|&b| u16::from_le_bytes(b).into()).collect()
        }
        5125 => {
            bytes.as_chunks().0[..count].iter().map(|&b| u32::from_le_bytes(b).into()).collect()
        }
        _ => bytes.as_chunks().0[..count].iter().map(|&b| f32::from_le_bytes(b).into()).collect(),
    }
}

/// Where a vertical line meets a triangle.
fn height_on([a, b, c]: [[f64; 3]; 3], x: f64, z: f64) -> Option<f64> {
    let determinant = (b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2]);
    let u = ((x - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (z - a[2])) / determinant;
    let v = ((b[0] - a[0]) * (z - a[2]) - (x - a[0]) * (b[2] - a[2])) / determinant;
    (u.min(v) > -1e-6 && u + v < 1.0 + 1e-6).then(|| a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]))
}

#[test]
fn a_glb_s_trees_stand_on_its_own_triangles() {
    let desk = Desk::with(CRAGS);
    for flags in ["--size 9", "--size 13x7", "--size 65 --max-error 8"] {
        desk.run(&format!("landform export w.ron -o a.glb --trees nodes {flags}"));
        let bytes = desk.read("a.glb");
        let (gltf, binary) = open_glb(&bytes);
        let terrain = &gltf["meshes"][0]["primitives"][0];
        let positions = accessor(&gltf, binary, &terrain["attributes"]["POSITION"]);
        let vertex = |index: f64| positions.as_chunks::<3>().0[index as usize];
        let indices = accessor(&gltf, binary, &terrain["indices"]);
        let nodes = gltf["nodes"].as_array().unwrap();
        let trees: Vec<_> = nodes.iter().filter(|node| node["scale"].is_array()).collect();
        assert!(trees.len() > 50);
        for tree in trees {
            let [x, y, z] = [0, 1, 2].map(|axis| tree["translation"][axis].as_f64().unwrap());
            let mut triangles = indices.as_chunks::<3>().0.iter();
            let ground = triangles.find_map(|corners| height_on(corners.map(vertex), x, z));
            assert!((y - ground.unwrap()).abs() < 1e-3, "{flags}: {y} over {ground:?}");
        }
    }
}

#[test]
fn an_engine_s_scatter_stands_on_its_heightmap_and_a_list_alone_on_the_exact_ground() {
    let desk = Desk::with(CRAGS);
    desk.run("landform export w.ron --for unity --size 33");
    desk.run("landform export w.ron -o grid.r32 --size 33");
    desk.run("landform export w.ron -o exact.csv --size 33");
    let feet = |name: &str| -> Vec<[f64; 3]> {
        let foot =
            |line: &str| [2, 3, 4].map(|at| line.split(',').nth(at).unwrap().parse().unwrap());
        desk.text(name).lines().skip(1).map(foot).collect()
    };
    let (heights, world) = (desk.floats("grid.r32"), landform::World::from_ron(CRAGS).unwrap());
    assert!(feet("scatter.csv").len() > 100);
    for [x, y, z] in feet("scatter.csv") {
        let (column, row) = ((x - 700.0) / 12.5, (z + 270.0) / 12.5);
        let tent = |from: usize, to: f64| (1.0 - (from as f64 - to).abs()).max(0.0);
        let weighted = heights.iter().enumerate().map(|(index, &height)| {
            f64::from(height) * tent(index % 33, column) * tent(index / 33, row)
        });
        assert!((y - weighted.sum::<f64>()).abs() < 1e-3, "at {x}, {z}");
    }
    assert!(feet("exact.csv").iter().all(|&[x, y, z]| y as f32 == world.height_at(x, z)));
}
