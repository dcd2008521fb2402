//! Collecting the parts of a glTF 2.0 scene, and writing them as one binary file.

use serde_json::{Value, json};
use std::io::{self, Write};

const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub(super) struct Gltf {
    pub root: Value,
    bytes: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self {
            root: json!({ "asset": { "version": "2.0", "generator": "landform" }, "scene": 0 }),
            bytes: vec![],
        }
    }

    /// Adds to one of the top-level lists, and gives the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        match &mut self.root[list] {
            Value::Array(items) => {
                items.push(item);
                items.len() - 1
            }
            missing => {
                *missing = Value::Array(vec![item]);
                0
            }
        }
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> usize {
        let view =
            self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()), target);
        let extremes = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).filter_map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        let accessor = json!({
            "bufferView": view,
            "componentType": FLOAT,
            "count": values.len(),
            "type": format!("VEC{N}"),
            "min": extremes(f32::min),
            "max": extremes(f32::max),
        });
        self.add("accessors", accessor)
    }

    /// An accessor with a value for each vertex.
    pub fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, Some(VERTICES))
    }

    /// An accessor with a value for each instance.
    pub fn per_instance<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.floats(values, None)
    }

    /// Linear colours, in 16 bits a channel.
    pub fn colors(&mut self, colors: &[[f32; 4]]) -> usize {
        let codes = colors.as_flattened().iter().map(|level| (level * 65535.0 + 0.5) as u16);
        let view = self.view(codes.flat_map(u16::to_le_bytes), Some(VERTICES));
        let accessor = json!({ "bufferView": view, "componentType": 5123, "normalized": true, "count": colors.len(), "type": "VEC4" });
        self.add("accessors", accessor)
    }

    pub fn mesh(
        &mut self,
        name: &str,
        attributes: Value,
        indices: &[u32],
        material: usize,
    ) -> usize {
        // The highest 16-bit index is reserved.
        let (view, kind) = match indices.iter().all(|&index| index < u16::MAX.into()) {
            true => (
                self.view(
                    indices.iter().flat_map(|&index| (index as u16).to_le_bytes()),
                    Some(INDICES),
                ),
                5123,
            ),
            false => (
                self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Some(INDICES)),
                5125,
            ),
        };
        let indices = json!({ "bufferView": view, "componentType": kind, "count": indices.len(), "type": "SCALAR" });
        let primitive = json!({ "attributes": attributes, "indices": self.add("accessors", indices), "material": material });
        self.add("meshes", json!({ "name": name, "primitives": [primitive] }))
    }

    pub fn write(mut self, file: &mut impl Write) -> io::Result<()> {
        self.root["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut text = self.root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let too_large = |_| {
            io::Error::other("a GLB holds at most 4 GB; use --max-error, --tile or fewer trees")
        };
        let total = u32::try_from(28 + text.len() + self.bytes.len()).map_err(too_large)?;
        file.write_all(&[*b"glTF", 2u32.to_le_bytes(), total.to_le_bytes()].concat())?;
        for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &self.bytes)] {
            file.write_all(&[(chunk.len() as u32).to_le_bytes(), *kind].concat())?;
            file.write_all(chunk)?;
        }
        Ok(())
    }
}
