use crate::build::{Context, Lower, Pattern};
use crate::schema::{Kind, LENGTH, Limits, WIDTH, record};
use landform_core::base::{metres, ticks};
use landform_core::lowering::Lowered;
use landform_core::lowering::Stripes;
use landform_core::program::{Id, Math};

record! {
    /// Cuts branching gullies that run down the slopes of the steps above, and fade on flat ground.
    /// It reads metres, and needs no simulation, so it works anywhere. It reads those steps three
    /// times, and looks best when they are smooth at its `size`.
    pub struct Gullies {
        /// The distance between the largest gullies.
        size: f64 [Kind::Number(LENGTH)],
        /// The height from the deepest bed to the highest crest. A third of `size` is dramatic.
        depth: f64 [Kind::Number(Limits::new(0.0, WIDTH.most, "m"))],
    }
    optional {
        /// How many times the gullies branch into ones of half the size.
        octaves: u32 [Kind::Whole(Limits::new(1.0, 16.0, ""))] = 5,
        /// Each octave's depth relative to the one before.
        persistence: f64 [Kind::Number(Limits::new(0.0, 1.0, ""))] = 0.45,
        /// The slope at which the gullies reach their full depth.
        full_at: f64 [Kind::Number(Limits::new(0.1, 89.0, "°"))] = 25.0,
        /// Pins the pattern, so that moving the step does not change it.
        seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
    }
    example "World(version: 3, height: [Noise(size: 900, octaves: 2, range: (0, 330)), Gullies(size: 110, depth: 36)])"
}

impl Lower for Gullies {
    fn pattern(&self) -> Pattern {
        Pattern::pinned(self.seed)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let frame = cx.frame();
        let step = ticks(self.size / 4.0);
        let mut gradient = [input; 2];
        for (component, by) in gradient.iter_mut().zip([[step, 0], [0, step]]) {
            let ahead = cx.shifted(frame, by);
            let ahead = cx.above(ahead)?;
            let difference = cx.math(Math::Subtract, &[ahead, input], &[]);
            *component = cx.affine(difference, 1.0 / metres(step), 0.0);
        }
        let slope = cx.math(Math::Length, &gradient, &[]);
        let Self { size, depth, octaves, persistence, .. } = *self;
        let stripes = Stripes { size, depth, octaves, persistence }.lower(cx, gradient, slope)?;
        let strength = cx.math(Math::Ramp, &[slope], &[0.0, libm::tan(self.full_at.to_radians())]);
        let gullies = cx.math(Math::Multiply, &[stripes, strength], &[]);
        Ok(cx.add(input, gullies))
    }
}
