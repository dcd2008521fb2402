//! A world as GLSL.

use crate::error::require;
use crate::grid::locate;
use crate::program::{Glsl, Output, Program};
use crate::{Error, Result};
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
        let is_reserved = name.starts_with("gl_") || name.ends_with('_') || name.contains("__");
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

    /// The function with its numbers built in, ready to paste into a shader.
    ///
    /// # Errors
    /// If the anchor is outside the world.
    pub fn standalone(&self, anchor: [f64; 2]) -> Result<String> {
        let name = &self.name;
        let table = glsl_table(&format!("{name}_numbers"), &self.table(anchor)?);
        Ok(format!(
            "{table}uvec4 {name}_table(int index) {{ return {name}_numbers[index]; }}\n{}",
            self.source()
        ))
    }

    /// The function without its numbers. Before it, define `uvec4 NAME_table(int index)` to read
    /// [`Self::table`] from a texture or a buffer. Another anchor, seed or time then needs no new
    /// shader, and nor do most other values of a parameter.
    pub fn source(&self) -> &str {
        &self.glsl.text
    }

    /// The numbers for [`Self::source`], around an anchor given as (x, z).
    ///
    /// # Errors
    /// If the anchor is outside the world.
    pub fn table(&self, anchor: [f64; 2]) -> Result<Vec<[u32; 4]>> {
        let outside = || {
            Error::Argument(format!(
                "the anchor {anchor:?} is outside the world, which ends at 1e10 m"
            ))
        };
        Ok(self.glsl.table(&self.program, locate(anchor[0], anchor[1]).ok_or_else(outside)?))
    }

    /// How many octaves one call sums, which is most of its cost.
    pub fn octaves(&self) -> usize {
        self.glsl.octaves
    }
}
