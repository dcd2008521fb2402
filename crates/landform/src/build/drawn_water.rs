//! The rivers and lakes that are drawn above `Erode`, for it to take into its network.

use super::{Context, Lowered};
use crate::shapes::Feature;
use landform_core::lowering::DrawnWater;
use landform_core::water::Waters;
use std::sync::Arc;

#[derive(Debug)]
struct Drawn(Vec<Feature>);

impl DrawnWater for Drawn {
    fn waters(&self) -> Waters {
        let mut waters = Waters::default();
        for feature in &self.0 {
            match feature {
                Feature::Lake(lake) => waters.lakes.extend_from_slice(lake.lakes()),
                Feature::River(course) => {
                    waters.rivers.extend(course.river([[i64::MIN; 2], [i64::MAX; 2]]))
                }
                Feature::Road(_) => {}
            }
        }
        waters
    }

    fn widest_river(&self) -> f64 {
        let width = |feature: &Feature| match feature {
            Feature::River(course) => course.spec().width,
            Feature::Lake(_) | Feature::Road(_) => 0.0,
        };
        self.0.iter().map(width).fold(0.0, libm::fmax)
    }
}

impl Context<'_> {
    /// The water that the steps above this one draw, if there is any.
    pub(super) fn drawn_above(&mut self) -> Lowered<Option<Arc<dyn DrawnWater>>> {
        let features =
            self.features_above(self.cursor.end)?.into_iter().map(|(_, feature)| feature);
        let waters: Vec<_> =
            features.filter(|feature| !matches!(feature, Feature::Road(_))).collect();
        Ok((!waters.is_empty()).then(|| Arc::new(Drawn(waters)) as _))
    }
}
