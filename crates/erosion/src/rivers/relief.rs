//! The local relief: how low and how high the input gets around each node. The top level measures it,
//! and finer levels inherit it.

use super::stored::Field;
use super::{Pyramid, sinks};
use landform_core::drainage::Layer;
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, zip};
use landform_core::tiles::Needs;

/// Cells of the top level within which a summit overlooks the land.
const SUMMIT_RADIUS: usize = 4;

pub(super) struct Relief {
    /// The local base level: about the lowest that the input gets nearby.
    pub base_level: Vec<f32>,
    /// About the highest that the input gets nearby.
    pub summit: Vec<f32>,
}

impl Relief {
    pub fn new(pyramid: &Pyramid, needs: Needs<'_>, level: u8, window: Window) -> Self {
        if level > 0 {
            let parent = pyramid.view(needs, Layer::Land, level - 1, window.halved());
            let [base_level, summit] = [Field::BaseLevel, Field::Summit]
                .map(|field| window.doubled(parent.window, &parent.plane(field, 0.0)));
            return Self { base_level, summit };
        }
        let wide = window.grown(if pyramid.is_whole(0) { 0 } else { sinks::RADIUS });
        let heights = zip(
            [&pyramid.view(needs, Layer::Input, 0, wide).plane(Field::Input, 0.0)],
            |[height]| max(height, 0.0),
        );
        let base_level = match pyramid.inside(0, wide).filter(|_| pyramid.is_whole(0)) {
            Some(inside) => {
                let land = heights.iter().zip(inside).filter(|(_, inside)| *inside > 0.0);
                let lowest = land.fold(f32::MAX, |lowest, (&height, _)| min(lowest, height));
                window.filled(max(lowest, pyramid.settings.lowest as f32))
            }
            None => {
                let depths = wide.dilated(zip([&heights], |[height]| -height), sinks::RADIUS / 2);
                zip([&wide.cropped(&wide.blurred(depths, sinks::RADIUS / 2), window)], |[depth]| {
                    -depth
                })
            }
        };
        let summits = wide.blurred(wide.dilated(heights, SUMMIT_RADIUS), 2 * SUMMIT_RADIUS);
        Self { base_level, summit: wide.cropped(&summits, window) }
    }

    /// The planes that the next level inherits.
    pub fn planes(self) -> [(Field, Vec<f32>); 2] {
        [(Field::BaseLevel, self.base_level), (Field::Summit, self.summit)]
    }
}
