//! The distance to the nearest water, for the field `shore`.

use landform_core::stencil::pyramid::{Layer, Patch, Stencil, StencilContext};
use landform_core::stencil::scalar::min;
use landform_core::stencil::{Lattices, Window, zip};

/// The metres between the finest nodes. Narrower water is found only where it covers one.
const CELL: f64 = 4.0;
const FINEST: u8 = 4;

/// The stencil for the distance to water. Its input is the water depth.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Shore {
    /// The border that a tile of each level reads, in cells. No greater distance is measured.
    halos: Vec<usize>,
}

impl Shore {
    /// The greatest distance that is measured, in metres.
    pub const REACH: f64 = 200.0;

    pub fn lattices(period: [f64; 2]) -> Lattices {
        Lattices::new(CELL, FINEST, period)
    }

    /// The stencil of the field `shore`. Its halo is a little past the reach, so that the spline
    /// gets there too.
    pub fn for_field() -> Self {
        let halo = |level| ((Self::REACH / CELL) as usize >> (FINEST - level)) + 3;
        Self { halos: (0..=FINEST).map(halo).collect() }
    }
}

impl Stencil for Shore {
    fn kind(&self) -> &'static str {
        "shore"
    }

    fn shown(&self) -> usize {
        1
    }

    fn planes(&self, layer: Layer, _: u8) -> usize {
        (layer == Layer::READ).into()
    }

    fn input(&self, patch: Patch) -> Window {
        patch.window.grown(self.halos[usize::from(patch.level)])
    }

    fn make(&self, cx: &StencilContext<'_>, patch: Patch) -> Vec<Vec<f32>> {
        let wide = self.input(patch);
        let [depths] = cx.input(patch.level, wide);
        vec![distances(&depths, wide.side, patch.window, cx.lattices.cell(patch.level))]
    }
}

/// The metres to the nearest water from each node of a `window`. `depths` is a wider square around
/// it, of `side` nodes, and no distance beyond that border is measured.
///
/// This is the exact Euclidean distance transform, along the columns and then along the rows.
pub(super) fn distances(depths: &[f32], side: usize, window: Window, cell: f64) -> Vec<f32> {
    let halo = (side - window.side) / 2;
    let mut gaps = zip([depths], |[depth]| if depth > 0.0 { 0.0 } else { halo as f32 });
    // Reversing the plane makes the second sweep the same as the first.
    for _ in 0..2 {
        (side..gaps.len()).for_each(|node| gaps[node] = min(gaps[node], gaps[node - side] + 1.0));
        gaps.reverse();
    }
    let mut squares = window.filled(f32::MAX);
    for (row, gaps) in squares.chunks_mut(window.side).zip(gaps.chunks(side).skip(halo)) {
        for column in 0..=2 * halo {
            let across = column.abs_diff(halo) as f32;
            for (square, gap) in row.iter_mut().zip(&gaps[column..]) {
                *square = min(*square, gap * gap + across * across);
            }
        }
    }
    // The waterline lies between a wet node and a dry one. Along a shore, the nearest wet node
    // is mostly close to it.
    zip([&squares], |[square]| (square.sqrt() - 0.35) * cell as f32)
}
