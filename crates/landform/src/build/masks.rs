//! The built-in fields that depend on a position's surroundings: curvature, occlusion and shore.

use super::{BuiltIn, Context, Lowered};
use crate::filters::Shore;
use landform_core::base::ticks;
use landform_core::program::{Bounds, Builder, Id, Math};

// Lengths are fractions of the land's largest features, and were tuned by eye.
/// The size of features where no step has any, in metres.
const DEFAULT_SIZE: f64 = 1024.0;
/// The distance over which curvature is measured.
const CURVATURE_RADIUS: f64 = 1.0 / 400.0;
/// The change of gradient at which `curvature` is 0.5.
const HALF_CURVATURE: f64 = 0.07;
/// The nearest and the furthest distance at which occlusion samples the ground.
const OCCLUSION_RADII: [f64; 2] = [1.0 / 300.0, 1.0 / 16.0];
/// The number of lines through the position that occlusion samples along.
const OCCLUSION_LINES: u32 = 12;
/// The gradient of the horizon at which `occlusion` is 0.5.
const HALF_OCCLUSION: f64 = 0.11;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl Context<'_> {
    /// How much the ground curves upwards along the line at `angle`, over `reach` metres each way.
    fn concavity(&mut self, reach: f64, angle: f64) -> Lowered<Id> {
        let frame = self.cursor.frame;
        let own = self.height()?;
        let (sin, cos) = libm::sincos(angle);
        let mut sum = Builder::ZERO;
        for side in [reach, -reach] {
            self.cursor.frame = self.shifted(frame, [cos, sin].map(|part| ticks(part * side)));
            let other = self.height()?;
            let rise = self.math(Math::Subtract, &[other, own], &[]);
            sum = self.math(Math::AddScaled, &[sum, rise], &[0.5 / reach]);
        }
        self.cursor.frame = frame;
        Ok(sum)
    }

    /// A length that follows the size of the land, and is no finer than slopes are measured.
    fn scaled(&self, share: f64) -> f64 {
        let size = libm::fmin(self.size_of_height().unwrap_or(DEFAULT_SIZE), 1e7);
        libm::fmax(share * size, self.globals.slope_step / 2.0)
    }

    /// Curvature from -1 in hollows to 1 on ridges, averaged over three directions.
    pub(super) fn curvature(&mut self) -> Lowered<Id> {
        let reach = self.scaled(CURVATURE_RADIUS);
        let mut sum = Builder::ZERO;
        for third in [0.0, 1.0, 2.0] {
            let concavity = self.concavity(reach, third * std::f64::consts::FRAC_PI_3)?;
            sum = self.math(Math::AddScaled, &[sum, concavity], &[-1.0 / 3.0]);
        }
        let curvature = self.math(Math::Saturate, &[sum], &[HALF_CURVATURE]);
        Ok(self.spanning(curvature, Bounds::around([-1.0, 1.0])))
    }

    /// Ambient occlusion from 0 to 1. Opposite sides are taken together, so that an even slope is
    /// open.
    pub(super) fn occlusion(&mut self) -> Lowered<Id> {
        let [near, far] = OCCLUSION_RADII.map(|share| self.scaled(share));
        let mut sum = Builder::ZERO;
        for ray in (0..OCCLUSION_LINES).map(f64::from) {
            let reach = near * libm::pow(far / near, ray / f64::from(OCCLUSION_LINES - 1));
            let concavity = self.concavity(reach, ray * GOLDEN_ANGLE)?;
            let horizon = self.math(Math::Max, &[concavity, Builder::ZERO], &[]);
            sum = self.math(Math::AddScaled, &[sum, horizon], &[1.0 / f64::from(OCCLUSION_LINES)]);
        }
        let occlusion = self.math(Math::Saturate, &[sum], &[HALF_OCCLUSION]);
        Ok(self.spanning(occlusion, Bounds::UNIT))
    }

    /// The distance to the nearest water, up to [`Shore::REACH`].
    pub(super) fn shore(&mut self) -> Lowered<Id> {
        let step_key = [usize::MAX, 0, self.cursor.visible_steps];
        let pyramid = self.once_at(step_key, |cx| {
            let lattices =
                Shore::lattices(cx.stacks.period(0, cx.cursor.visible_steps).unwrap_or_default());
            // The finest level sees the exact water.
            let mut cells = lattices.cells();
            cells[usize::from(lattices.finest)] = f64::MIN_POSITIVE;
            let input = cx.input(&cells, |cx| {
                cx.globals.mends_water = true;
                Ok(vec![cx.built_in(BuiltIn::Water)?])
            })?;
            Ok(cx.pyramid(Shore::for_field(), lattices, input))
        })?;
        let bounds = Bounds::around([0.0, Shore::REACH]);
        let mut distance = self.constant(Shore::REACH);
        if let Some(sampled) = self.sheets_at(step_key, pyramid, self.frame(), [bounds]) {
            distance = self.math(Math::Mix, &[distance, sampled.planes[0], sampled.presence], &[]);
        }
        let depth = self.built_in(BuiltIn::Water)?;
        let distance = self.math(Math::Pick, &[Builder::ZERO, distance, depth], &[]);
        Ok(self.spanning(distance, bounds))
    }
}
