//! The rivers and lakes that are drawn above `Erode`, for it to take into its network.

use super::{Context, Lowered};
use crate::shapes::{Hydrography, Maker};
use landform_core::base::{Grid, Threads};
use landform_core::erosion::Extent;
use landform_core::lowering::DrawnWater;
use landform_core::water::Waters;
use std::sync::Arc;

impl DrawnWater for Hydrography {
    fn waters(&self) -> Waters {
        let everywhere = [[-Grid::REACH; 2], [Grid::REACH; 2]];
        self.waters(everywhere, Extent::WHOLE, &Threads::Caller, &|_| true)
            .expect("drawn water has no limit to its area")
    }

    fn widest_river(&self) -> f64 {
        let widths = self.steps.sources.iter().map(|source| match &source.maker {
            Maker::River(course) => course.spec().width,
            Maker::Lake(_) | Maker::Erosion(_) => 0.0,
        });
        widths.fold(0.0, libm::fmax)
    }
}

impl Context<'_> {
    /// The water that the steps above this one draw, as the steps between leave it, if there is any.
    pub(super) fn drawn_above(&mut self) -> Lowered<Option<Arc<dyn DrawnWater>>> {
        if !self.is_below_water() {
            return Ok(None);
        }
        let (program, steps) = self.separately(None, |cx| cx.water_steps(cx.step_index()))?;
        Ok(Some(Arc::new(Hydrography::new(steps, program, self.assets.store.isa()))))
    }
}
