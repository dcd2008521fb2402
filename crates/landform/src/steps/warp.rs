use super::fractal::fractal_step;
use super::noise::FLOW;
use crate::build::{Context, Lower, Pattern};
use crate::schema::{Kind, Limits};
use landform_core::lowering::Lowered;
use landform_core::program::Frame;

fractal_step! {
    /// Bends the steps above, by reading them at a position that noise displaces. Without a
    /// `period` of its own, it takes that of the nearest step above that has one.
    pub struct Warp {
        /// The furthest that a position can move.
        distance: [f64; 2] [Kind::PerAxis(Limits::new(0.0, 1e7, "m"))],
    }
    octaves 1
    optional {
        /// Animates the displacement in place, by this many turns in each loop of the animation.
        flow: f64 [Kind::Number(FLOW)] = 0.0,
        /// How much faster each octave flows than the one before.
        flow_factor: f64 [Kind::Number(FLOW)] = 1.0,
    }
    example "World(version: 3, height: [Cells(size: 220, measure: Edge, range: (0, 70)), Warp(size: 400, distance: 70)])"
}

impl Lower for Warp {
    fn pattern(&self) -> Pattern {
        self.animated_pattern(self.flow)
    }

    fn reach(&self) -> f64 {
        libm::fmax(self.distance[0], self.distance[1])
    }

    fn displaces(&self) -> bool {
        true
    }

    fn frame(&self, cx: &mut Context<'_>) -> Lowered<Frame> {
        /// A warp that moves a position by this many times its `size` leaves no two samples near each other.
        const MAX_SCATTERING: f64 = 100.0;
        let most = MAX_SCATTERING * libm::fmin(self.size[0], self.size[1]);
        if self.reach() > most && cx.has_plates() {
            return Err(cx.error_on("distance", format!(
                "this would scatter the samples of `Plates` so widely that each took a tile of its own; make it at most {most} m, or raise `size`"
            )));
        }
        let period = self.period.or(cx.period_above()).unwrap_or_default();
        let [x, z] = [0, 1].map(|axis| {
            let mut fractal = self.fractal([-self.distance[axis], self.distance[axis]]);
            fractal.settings =
                fractal.settings.period(period).flow(self.flow).flow_factor(self.flow_factor);
            cx.fractal(axis as u64, &fractal)
        });
        let frame = cx.frame();
        Ok(cx.displaced(frame, [x?, z?]))
    }
}
