//! The style of the example's ground, which a blurred view of it does not show.

use crate::descriptor::Style;
use crate::example::Level;
use landform_core::stencil::{Image, combine};

/// The styles of the finest level, on a lattice with four times its spacing.
pub(super) struct Styles {
    planes: [Image; 2],
}

impl Styles {
    pub fn new(heights: &Image, usable: &[bool]) -> Self {
        const PADDING: usize = 10;
        let soft = heights.extended(PADDING).blurred(1);
        let smooth = soft.blurred(2);
        let [east, south] = [[1, 0], [0, 1]].map(|[x, z]| {
            combine([smooth.at([x, z]), smooth.at([-x, -z])], |[ahead, behind]| ahead - behind)
        });
        drop(smooth);
        let [xx, zz] = [[1, 0], [0, 1]].map(|[x, z]| {
            combine([soft.at([x, z]), soft.own(), soft.at([-x, -z])], |[ahead, own, behind]| {
                (ahead - own) + (behind - own)
            })
        });
        let corners = [[1, 1], [-1, -1], [1, -1], [-1, 1]].map(|by| soft.at(by));
        let xz = combine(corners, |[a, b, c, d]| 0.5 * ((a - c) + (b - d)));
        let bend = |[x, z]: [&Image; 2], twist: f32| {
            combine([x, z, &xx, &zz, &xz].map(Image::own), |[x, z, xx, zz, xz]| {
                (xx * x * x + zz * z * z + twist * xz * x * z).abs() / (x * x + z * z + 1e-12)
            })
        };
        let regional = |plane: Image| {
            let half = plane.softened(1).decimated(PADDING, heights.size());
            let quarter = half.padded(2, |_, inside| inside).blurred(1).decimated(2, half.size());
            quarter
                .padded(6, |_, inside| inside)
                .blurred(1)
                .blurred(2)
                .cropped([6; 2], quarter.size())
        };
        let slope = regional(soft.squared_slopes().map(f32::sqrt));
        drop(soft);
        let profile = regional(bend([&east, &south], 1.0));
        let contour = regional(bend([&south, &east], -1.0));
        drop((east, south, xx, zz, xz));
        let weights = Image::new(heights.width, usable.iter().map(|&own| f32::from(own)).collect());
        let weights = regional(weights.padded(PADDING, |_, _| 0.0));

        let roughness = combine([contour.own(), profile.own()], |[a, b]| (a + b).sqrt().sqrt());
        let [roughness, slope] =
            [roughness, slope.map(f32::sqrt)].map(|plane| standardised(&plane, &weights));
        let correlation = mean(&combine([roughness.own(), slope.own()], |[a, b]| a * b), &weights);
        let roughness =
            combine([roughness.own(), slope.own()], |[own, slope]| own - correlation * slope);
        let grain = combine([contour.own(), profile.own()], |[a, b]| (a - b) / (a + b + 1e-6));
        Self { planes: [roughness, grain].map(|plane| standardised(&plane, &weights)) }
    }

    /// The style at a column and a row of the finest level.
    pub fn at(&self, place: [usize; 2]) -> Style {
        let size = self.planes[0].size();
        let [column, row] = [0, 1].map(|axis| ((place[axis] + 2) / 4).min(size[axis] - 1));
        self.planes
            .each_ref()
            .map(|plane| (plane[row * size[0] + column] * Level::STYLE_UNIT) as i8)
    }
}

fn mean(plane: &Image, weights: &Image) -> f32 {
    let products =
        plane.values().iter().zip(weights.values()).map(|(own, weight)| f64::from(own * weight));
    (products.sum::<f64>() / weights.values().iter().copied().map(f64::from).sum::<f64>()) as f32
}

/// A plane with a weighted mean of 0 and a standard deviation of 1.
fn standardised(plane: &Image, weights: &Image) -> Image {
    let middle = mean(plane, weights);
    let deviation = mean(&plane.map(|own| (own - middle) * (own - middle)), weights).sqrt() + 1e-9;
    plane.map(|own| (own - middle) / deviation)
}
