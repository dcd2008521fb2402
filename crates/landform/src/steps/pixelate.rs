use crate::build::{Context, Lower};
use crate::schema::{Kind, LENGTH, record};
use landform_core::lowering::Lowered;
use landform_core::program::Frame;

record! {
    /// Makes the steps above blocky, by reading them at the middle of each square.
    pub struct Pixelate {
        /// The side of a square.
        size: [f64; 2] [Kind::PerAxis(LENGTH)],
    }
    optional {}
    example "World(version: 3, height: [Noise(size: 500, range: (0, 160)), Pixelate(size: 50)])"
}

impl Lower for Pixelate {
    fn asks_for_jumps(&self) -> bool {
        true
    }

    fn reach(&self) -> f64 {
        libm::fmax(self.size[0], self.size[1]) / 2.0
    }

    fn displaces(&self) -> bool {
        true
    }

    fn frame(&self, cx: &mut Context<'_>) -> Lowered<Frame> {
        let frame = cx.frame();
        Ok(cx.snapped(frame, self.size))
    }
}
