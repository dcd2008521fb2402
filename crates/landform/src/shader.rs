//! A world as GLSL.

use crate::erosion::{Bake, Cache};
use crate::error::require;
use crate::grid::locate_area;
use crate::program::{Glsl, Output, Program, Reader};
use crate::{Raster, Result, World};
use landform_noise::engine::glsl_table;
use std::sync::Arc;

/// Up to four channels of a world as a function for GLSL 330 and ES 300: `vec4 NAME(vec2 p)`.
///
/// `p` is metres east and south of an *anchor* that you choose. An anchor near the camera keeps
/// the result precise anywhere in the world. The GPU is a preview: it is close to the CPU, but
/// its bits differ from one driver to the next.
#[derive(Debug)]
pub struct Shader {
    program: Arc<Program>,
    glsl: Glsl,
    name: String,
}

impl Shader {
    pub(crate) fn new(program: &Arc<Program>, outputs: &[Output], name: &str) -> Result<Self> {
        require!(
            (1..=4).contains(&outputs.len()),
            "a shader gives 1 to 4 channels, not {}",
            outputs.len()
        );
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let taken = "main float int bool void in out const uniform sample smooth flat noise length distance mix min max step texture normalize sin cos floor abs sqrt dot";
        let is_reserved = taken.split(' ').any(|word| word == name)
            || name.starts_with("gl_")
            || name.ends_with('_')
            || name.contains("__");
        require!(
            is_word && !is_reserved,
            "{name:?} cannot name a GLSL function; use letters and digits, as in \"terrain\""
        );
        Ok(Self {
            program: Arc::clone(program),
            glsl: Glsl::new(program, outputs, name),
            name: name.to_owned(),
        })
    }

    /// The function with its numbers built in, ready to paste into a shader. If it
    /// [reads data](Self::reads_data), put `data` in an `R32F` texture of any width, and bind that
    /// to `NAME_texture`.
    ///
    /// # Errors
    /// If the anchor is outside the world.
    pub fn standalone(&self, anchor: [f64; 2], data: &ShaderData) -> Result<String> {
        let name = &self.name;
        let mut text = glsl_table(&format!("{name}_numbers"), &self.table(anchor, data)?);
        text += &format!("uvec4 {name}_table(int index) {{ return {name}_numbers[index]; }}\n");
        if self.reads_data() {
            text += &format!(
                "uniform highp sampler2D {name}_texture;
float {name}_data(int index) {{
    int width = textureSize({name}_texture, 0).x;
    return texelFetch({name}_texture, ivec2(index % width, index / width), 0).r;
}}
"
            );
        }
        Ok(text + self.source())
    }

    /// The function without its numbers. Before it, define `uvec4 NAME_table(int index)` to read
    /// [`Self::table`] from a texture or a buffer. Another anchor, seed or time then needs no new
    /// shader, and nor do most other values of a parameter.
    pub fn source(&self) -> &str {
        &self.glsl.text
    }

    /// Whether it reads a `Heightmap` or a bake. If so, also define `float NAME_data(int index)` to
    /// read the [`ShaderData`].
    pub fn reads_data(&self) -> bool {
        self.glsl.reads
    }

    /// The numbers for [`Self::source`], around an anchor given as (x, z).
    ///
    /// # Errors
    /// If the anchor is outside the world.
    pub fn table(&self, anchor: [f64; 2], data: &ShaderData) -> Result<Vec<[u32; 4]>> {
        Ok(self.glsl.table(&self.program, locate_area(anchor, anchor)?[0], data))
    }

    /// How many octaves one call sums, which is most of its cost.
    pub fn octaves(&self) -> usize {
        self.glsl.octaves
    }
}

/// The stored samples that a world's shaders read: its rasters, and the bakes of some area. Where
/// a bake is missing, a shader shows the land as it is before `Erode`.
///
/// A clone is cheap, and two are equal if they hold the very same rasters and bakes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShaderData {
    rasters: Vec<Raster>,
    bakes: Vec<Arc<Bake>>,
}

impl World {
    /// A stand-in for this world that never waits for a bake. It has those of `data`, which must
    /// come from this world, and elsewhere shows the land as it is before `Erode`, as a shader does.
    #[must_use]
    pub fn preview(&self, data: &ShaderData) -> Self {
        let mut loader = self.loader();
        loader.assets.bakes = Arc::new(Cache::fixed(data.bakes.clone()));
        self.variant_by(loader)
    }

    /// The rasters, and no bakes. It takes no time.
    pub fn unbaked_shader_data(&self) -> ShaderData {
        let mut data = ShaderData::default();
        for reader in &self.compiled().program.readers {
            if let Reader::Raster(placed) = reader
                && !data.rasters.contains(&placed.raster)
            {
                data.rasters.push(placed.raster.clone());
            }
        }
        data
    }

    /// The rasters, and the bakes that reach into the area from `from` to `to`. Those that are not
    /// [prepared](Self::prepare) are made now.
    ///
    /// # Errors
    /// If the area is not within the world, or holds more data than a shader can index.
    pub fn shader_data(&self, from: [f64; 2], to: [f64; 2]) -> Result<ShaderData> {
        let mut data = self.unbaked_shader_data();
        for bake in self.bakes_within(from, to)?.filter(|bake| !bake.data.is_empty()) {
            data.bakes.push(bake);
            require!(
                data.count() < 1 << 29,
                "the bakes of this area are too many for a shader; ask for a smaller one"
            );
        }
        Ok(data)
    }
}

impl ShaderData {
    /// Its values, in runs that follow each other.
    pub fn parts(&self) -> impl Iterator<Item = &[f32]> {
        self.rasters.iter().map(Raster::values).chain(self.bakes.iter().map(|bake| &bake.data[..]))
    }

    /// How many values there are.
    pub fn count(&self) -> usize {
        self.parts().map(<[f32]>::len).sum()
    }

    /// Lists where a reader's samples lie, both in this data and relative to the anchor.
    pub(crate) fn write_directory(
        &self,
        reader: &Reader,
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        let mut starts =
            self.parts().scan(0, |next, part| Some(std::mem::replace(next, *next + part.len())));
        let rasters: Vec<_> = self.rasters.iter().zip(&mut starts).collect();
        match reader {
            Reader::Raster(placed) => {
                let found = rasters.iter().find(|(raster, _)| **raster == placed.raster);
                table.extend(
                    found.into_iter().flat_map(|&(_, start)| placed.lattice.entries(anchor, start)),
                );
            }
            Reader::Bakes(_) => {
                for (bake, start) in self.bakes.iter().zip(starts) {
                    table.extend(bake.lattice.entries(anchor, start));
                }
            }
        }
    }
}
