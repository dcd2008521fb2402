//! Exporting by way of the GPU.

use super::context::Headless;
use crate::Result;
use crate::gl::Evaluator;
use landform::{Channel, Grid, World};

/// Evaluates worlds on the GPU, with no window.
pub struct Gpu {
    evaluator: Evaluator,
    _headless: Headless,
}

impl Gpu {
    /// Opens a GL context on this thread.
    ///
    /// # Errors
    /// If there is no OpenGL.
    pub fn new() -> Result<Self> {
        let headless = Headless::new()?;
        Ok(Self { evaluator: Evaluator::new(&headless.context), _headless: headless })
    }
}

impl landform_export::Evaluator for Gpu {
    fn fill(
        &mut self,
        world: &World,
        channels: &[Channel],
        grid: &Grid,
        buffers: &mut [&mut [f32]],
    ) -> Result<(), String> {
        let mut fill = || {
            // Slopes and warps read a little beyond the grid.
            let margin = world.recipe().slope_step + grid.spacing();
            let [from, to] = [(0, -margin), (1, margin)].map(|(corner, by)| {
                grid.corners()[corner].map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH))
            });
            self.evaluator.load(&world.shader_data(from, to)?)?;
            self.evaluator.read(world, channels, grid, buffers)
        };
        fill().map_err(|error| format!("{error}; export without --gpu"))
    }
}
