//! Estimating how steep the land above a step is, without running any simulation.

use super::{Context, Lowered, StepCache};
use landform_core::program::Frame;

/// The places along each side of the area at which slopes are measured.
const SIDE: u32 = 24;
/// The share of the land that is gentler than a *steep* slope.
const STEEP_SHARE: f64 = 0.9;

impl Context<'_> {
    /// The gradient of the steep slopes that the current step applies to within an area, measured over
    /// `step` metres.
    pub fn steep_slope_above(&self, [from, to]: [[f64; 2]; 2], step: f64) -> Lowered<f32> {
        let mut stacks = self.stacks.clone();
        let entries = stacks.list.iter_mut().flat_map(|stack| &mut stack.entries);
        entries.for_each(|entry| entry.is_muted |= entry.step.is_simulated());
        let cache = StepCache::default();
        let mut bare = Context::new(self.globals, &stacks, self.assets, &cache);
        bare.cursor = self.cursor;
        let (sampler, _) = bare.apart(|cx| {
            let mask = match cx.entry().mask {
                Some(field) => cx.unit_field(field)?,
                None => cx.constant(1.0),
            };
            Ok(vec![cx.above(Frame::SAMPLE)?, mask])
        })?;
        let place = |index: u32| {
            let shares =
                [index % SIDE, index / SIDE].map(|at| (f64::from(at) + 0.5) / f64::from(SIDE));
            let [x, z] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * shares[axis]);
            [[x, z], [x + step, z], [x, z + step]]
        };
        let points: Vec<_> = (0..SIDE * SIDE).flat_map(place).collect();
        let [mut heights, mut masks] = [(); 2].map(|()| vec![0.0; points.len()]);
        if sampler.fill_points(&points, &mut [&mut heights, &mut masks]).is_err() {
            return Ok(0.0);
        }
        let has_sea = self.globals.has_sea && self.is_in_height();
        let mut slopes: Vec<_> = (heights.as_chunks::<3>().0.iter().zip(masks.iter().step_by(3)))
            .filter(|&(&[own, ..], &mask)| mask > 0.5 && (own > 0.0 || !has_sea))
            .map(|(&[own, east, south], _)| libm::hypotf(east - own, south - own) / step as f32)
            .collect();
        slopes.sort_by(f32::total_cmp);
        Ok(slopes.get((STEEP_SHARE * slopes.len() as f64) as usize).copied().unwrap_or(0.0))
    }
}
