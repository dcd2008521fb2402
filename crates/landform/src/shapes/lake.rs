//! A drawn lake, for queries.

use super::shoreline::WetNodes;
use super::{Figure, FigureBvh, Point, Shapes, overlap};
use landform_core::water::Lake;
use landform_noise::engine::Isa;
use std::sync::{Arc, OnceLock};

/// The outline and level of a `Lake` step.
#[derive(Debug)]
pub(crate) struct DrawnLake {
    pub shapes: Arc<Shapes>,
    /// The greatest distance from the water to the shore, before the shore is made ragged.
    pub inradius: f64,
    pub blend: f64,
    /// The bounding box of the water.
    pub corners: [Point; 2],
    level: f32,
    isa: Isa,
    lakes: OnceLock<Vec<Lake>>,
}

impl DrawnLake {
    pub fn new(figure: Figure, level: f64, isa: Isa) -> Self {
        Self {
            inradius: figure.inradius(),
            blend: figure.blend,
            corners: figure.corners(),
            shapes: Arc::new(Shapes(Arc::new(FigureBvh::new(&[figure])))),
            level: level as f32,
            isa,
            lakes: OnceLock::new(),
        }
    }

    pub fn touches(&self, area: [Point; 2]) -> bool {
        overlap(self.corners, area)
    }

    /// Signed distance from the shore, negative in the water.
    pub fn distance(&self, at: Point) -> f32 {
        self.shapes.0.at(at).distance
    }

    /// As [`Self::distance`], at many positions.
    pub fn distances(&self, points: &[Point]) -> Vec<f32> {
        self.shapes.0.distances(self.isa, points)
    }

    /// Whether some shapes add anything to the ground along the shore.
    pub fn has_shore_under(&self, shapes: &Shapes) -> bool {
        let shore = || self.lakes().iter().flat_map(|lake| &lake.outline);
        shapes.0.reaches(self.corners) && shore().any(|&at| shapes.0.at(at).sum != 0.0)
    }

    /// One lake for each connected body of water. An outline that crosses itself can make several.
    pub fn lakes(&self) -> &[Lake] {
        self.lakes.get_or_init(|| {
            let sounder = |points: &[Point]| self.distances(points);
            WetNodes::new(self.corners, &sounder).lakes(self.level)
        })
    }
}
