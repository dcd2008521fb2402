//! The cuts and embankments beside roads and pads.

use super::{BuiltIn, Context, FigureSample, Lowered};
use crate::shapes::RoadSpec;
use landform_core::program::{Bounds, Id, Math};

/// Cuts and embankments have their full effect up to this share of their reach.
const FULL_EFFECT: f64 = 0.3;

pub(crate) struct Earthworks {
    /// The level strip beyond a figure's edge, and the distance from that edge at which nothing changes.
    pub verge: f64,
    pub reach: f64,
    /// The gradients of the sides.
    pub cut_slope: f64,
    pub fill_slope: f64,
}

impl Earthworks {
    pub fn of_road(reach: f64) -> Self {
        Self {
            verge: RoadSpec::VERGE,
            reach,
            cut_slope: RoadSpec::CUT_SLOPE,
            fill_slope: RoadSpec::FILL_SLOPE,
        }
    }
}

impl Context<'_> {
    /// The ground with the nearest of some `figures` built at its level. It stays as it is where `spared` is 1.
    pub fn earthworks(
        &mut self,
        ground: Id,
        figures: &FigureSample,
        works: Earthworks,
        spared: Id,
    ) -> Id {
        let FigureSample { distance, value: level, .. } = *figures;
        let Earthworks { verge, reach, cut_slope, fill_slope } = works;
        let beyond = self.affine(distance, 1.0, -verge);
        let beyond = self.clamp(beyond, Bounds::around([0.0, reach]));
        let lowest = self.math(Math::AddScaled, &[level, beyond], &[-fill_slope]);
        let highest = self.math(Math::AddScaled, &[level, beyond], &[cut_slope]);
        let filled = self.math(Math::Max, &[ground, lowest], &[]);
        let graded = self.math(Math::Min, &[filled, highest], &[]);
        let untouched =
            self.math(Math::Ramp, &[distance], &[verge + FULL_EFFECT * (reach - verge), reach]);
        let untouched = self.max_field(spared, untouched);
        self.math(Math::Mix, &[graded, ground, untouched], &[])
    }

    /// A mask that is 0 on the water above the current step.
    pub fn on_dry_land(&mut self, mask: Id) -> Lowered<Id> {
        let depth = self.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        Ok(self.math(Math::Below, &[mask, depth], &[f32::MIN_POSITIVE.into(), 0.0]))
    }
}
