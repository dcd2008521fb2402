//! OpenGL, by way of `three-d`.

mod context;
mod evaluator;
#[cfg(test)]
mod tests;

pub(crate) use context::{Headless, event_loop, is_integrated, is_software, window_context};
pub use evaluator::Gpu;
pub(crate) use evaluator::{Evaluator, Kernel};

use crate::{Error, Result};
use std::convert::Infallible;
use three_d::core::*;

/// One triangle that covers the viewport, with `screen` from -1 to 1.
const COVER: &str = "out vec2 screen;
void main() {
    screen = vec2((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1);
    gl_Position = vec4(screen, 1.0, 1.0);
}";

/// A program that ignores what the compiler has optimised away, where `three-d` would panic.
pub(crate) struct Pass {
    pub program: Program,
    /// Binds the vertex array, which a draw needs even when it reads no vertices.
    corners: VertexBuffer<f32>,
}

impl Pass {
    pub fn new(context: &Context, vertex: &str, fragment: &str) -> Result<Self> {
        let program = Program::from_source(context, vertex, fragment).map_err(|error| {
            let text = error.to_string();
            Error::Shader(
                text.lines()
                    .find(|line| line.contains("error"))
                    .unwrap_or(&text)
                    .chars()
                    .take(300)
                    .collect(),
            )
        })?;
        Ok(Self { program, corners: VertexBuffer::new_with_data(context, &[1.0; 3]) })
    }

    /// One that runs for each pixel of the viewport.
    pub fn covering(context: &Context, fragment: &str) -> Result<Self> {
        Self::new(
            context,
            &format!("in float one;\n{}", COVER.replace("1.0, 1.0", "1.0, one")),
            fragment,
        )
    }

    pub fn set(&self, name: &str, value: impl UniformDataType) -> &Self {
        self.program.use_uniform_if_required(name, value);
        self
    }

    pub fn texture(&self, name: &str, texture: &Texture2D) -> &Self {
        if self.program.requires_uniform(name) {
            self.program.use_texture(name, texture);
        }
        self
    }

    /// Draws a covering pass at the far plane.
    pub fn cover(&self, viewport: Viewport, depth_test: DepthTest) {
        self.program.use_vertex_attribute("one", &self.corners);
        let states =
            RenderStates { depth_test, write_mask: WriteMask::COLOR, ..Default::default() };
        self.program.draw_arrays(states, viewport, 3);
    }

    /// Draws a covering pass over a whole texture.
    pub fn fill(&self, texture: &Texture2D) {
        let viewport = Viewport::new_at_origo(texture.width(), texture.height());
        let _ = texture
            .as_color_target(None)
            .write(drawing(|| self.cover(viewport, DepthTest::Always)));
    }
}

/// Fits drawing, which cannot fail, to a render target's `write`.
pub(crate) fn drawing(draw: impl FnOnce()) -> impl FnOnce() -> Result<(), Infallible> {
    || {
        draw();
        Ok(())
    }
}

/// A texture that is filtered linearly. Its first row, as it is filled and read, is at v = 1.
pub(crate) fn texture<T: TextureDataType>(
    context: &Context,
    [width, height]: [usize; 2],
    mipmap: Option<Mipmap>,
    wrap: Wrapping,
) -> Texture2D {
    let linear = Interpolation::Linear;
    Texture2D::new_empty::<T>(
        context,
        width as u32,
        height as u32,
        linear,
        linear,
        mipmap,
        wrap,
        wrap,
    )
}

/// Waits until the GPU has drawn a texture.
pub(crate) fn wait_for(texture: &Texture2D) {
    texture.as_color_target(None).read_partially::<[u8; 4]>(ScissorBox::new_at_origo(1, 1));
}
