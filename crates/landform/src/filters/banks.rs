//! The distance to simulated lakes and rivers, over which later steps ease out.

use super::shore::distances;
use landform_core::stencil::pyramid::{Layer, Patch, Stencil, StencilContext};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, zip};

/// The nodes that a spline reads on each side of a position.
const SPLINE_REACH: usize = 2;
/// An engine's hint of water reaches at most this many nodes from that water.
const HINT_REACH: usize = 3;

/// The stencil for the banks of simulated water. Its inputs are, in order:
///
/// 1. The depth of the water, or any value above 0 in it.
/// 2. A hint, which is above 0 near water. It reveals the ponds that cover no node.
/// 3. A value above 0 in the water that explains such hints, so that those near it do not count.
///
/// Its planes are the distance to the water, and the least depth around each node. The spline of
/// the latter is 0 at every shore.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Banks {
    /// The greatest distance that is measured, in cells.
    pub reach: usize,
}

impl Stencil for Banks {
    fn kind(&self) -> &'static str {
        "banks"
    }

    fn shown(&self) -> usize {
        2
    }

    fn planes(&self, layer: Layer, _: u8) -> usize {
        if layer == Layer::READ { self.shown() } else { 0 }
    }

    fn input(&self, patch: Patch) -> Window {
        patch.window.grown(self.reach + HINT_REACH)
    }

    fn make(&self, cx: &StencilContext<'_>, patch: Patch) -> Vec<Vec<f32>> {
        let wide = self.input(patch);
        let [depths, hints, causes] = cx.input(patch.level, wide);
        let explained = wide.dilated(causes, HINT_REACH);
        let water = zip([&depths, &hints, &explained], |[depth, hint, explained]| {
            if explained > 0.0 { depth } else { max(depth, hint) }
        });
        let water = cropped(&water, wide.side, HINT_REACH);
        let cell = cx.lattices.cell(patch.level);
        let floors = wide.dilated(zip([&depths], |[depth]| min(-depth, 0.0)), SPLINE_REACH);
        let floors = cropped(&floors, wide.side, self.reach + HINT_REACH);
        vec![
            distances(&water, wide.side - 2 * HINT_REACH, patch.window, cell),
            zip([&floors], |[floor]| 0.0 - floor),
        ]
    }
}

/// A square plane of `side` nodes, without its `border`.
fn cropped(plane: &[f32], side: usize, border: usize) -> Vec<f32> {
    let rows = plane.chunks(side).take(side - border).skip(border);
    rows.flat_map(|row| &row[border..side - border]).copied().collect()
}
