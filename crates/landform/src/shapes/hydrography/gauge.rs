//! Sampling the water as one step of the stack leaves it.

use super::WaterOutputs;
use crate::shapes::{Figure, FigureBvh, Point, corners, distance};
use landform_core::base::{Grid, Threads};
use landform_core::program::{Program, Sampler, SamplerExt};
use landform_core::water::{Lake, Mouth};
use landform_noise::engine::Isa;
use std::sync::Arc;

/// Water levels that differ by less than this many metres are the same.
pub(super) const LEVEL_SLACK: f32 = 0.03;
/// A lake's water lies at most this share of its diagonal outside its listed outline.
const OUTLINE_SLACK: f64 = 0.04;
/// An outline is thinned to corners that lie this share of that slack apart.
const OUTLINE_STEP: f64 = 0.3;

/// The water at one position.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sounding {
    /// The water level, or the height on dry land.
    pub level: f32,
    pub depth: f32,
    /// The sea or a lake, if the water is one of those.
    pub still: Option<Mouth>,
}

/// Samples the water at one stage of the stack.
#[derive(Debug)]
pub(crate) struct Gauge {
    sampler: Sampler,
    isa: Isa,
    has_sea: bool,
}

impl Gauge {
    pub(super) fn new(
        program: &Arc<Program>,
        outputs: WaterOutputs,
        isa: Isa,
        has_sea: bool,
    ) -> Self {
        Self { sampler: Sampler::new(program, &outputs, isa, Threads::Caller), isa, has_sea }
    }

    pub fn at(&self, points: &[Point]) -> Vec<Sounding> {
        let sounding = |[level, depth, lake]: [f32; 3]| {
            let is_sea = self.has_sea && level <= 0.0 && depth > 0.0;
            let still = is_sea.then_some(Mouth::Sea).or((lake > 0.0).then_some(Mouth::Lake));
            Sounding { level, depth, still }
        };
        sample(&self.sampler, points).into_iter().map(sounding).collect()
    }

    /// Samples the depth of one lake, negated, and gives 0 elsewhere.
    pub fn floor_of(&self, lake: &Lake) -> impl Fn(&[Point]) -> Vec<f32> {
        within_outline(lake, self.isa, |points| self.lake_floor(lake.level, points))
    }

    /// The depth at each position of any lake at `level`, negated, and 0 elsewhere.
    pub(super) fn lake_floor(&self, level: f32, points: &[Point]) -> Vec<f32> {
        let floor = |own: Sounding| {
            let is_lake = own.still == Some(Mouth::Lake) && (own.level - level).abs() < LEVEL_SLACK;
            if is_lake { -own.depth } else { 0.0 }
        };
        self.at(points).into_iter().map(floor).collect()
    }
}

/// The `N` channels of a sampler at each position, which is first moved into the world.
pub(crate) fn sample<const N: usize>(sampler: &Sampler, points: &[Point]) -> Vec<[f32; N]> {
    let within = |at: &Point| at.map(|part| part.clamp(-Grid::REACH, Grid::REACH));
    let points: Vec<_> = points.iter().map(within).collect();
    let mut planes = [(); N].map(|()| vec![0.0; points.len()]);
    sampler
        .fill_points(&points, &mut planes.each_mut().map(Vec::as_mut_slice))
        .expect("there is a plane for each channel");
    (0..points.len()).map(|index| planes.each_ref().map(|plane| plane[index])).collect()
}

/// Limits a sounder, which is negative in water, to one lake. The lake's outline sets it apart
/// from other lakes at the same level.
pub(super) fn within_outline(
    lake: &Lake,
    isa: Isa,
    sounder: impl Fn(&[Point]) -> Vec<f32>,
) -> impl Fn(&[Point]) -> Vec<f32> {
    let margin = OUTLINE_SLACK * distance(lake.corners[0], lake.corners[1]);
    let outline = (lake.outline.len() > 2).then(|| {
        let mut corners = lake.outline.clone();
        corners.dedup_by(|next, kept| distance(*next, *kept) < OUTLINE_STEP * margin);
        FigureBvh::new(&[Figure::polygon(&corners, 0.0).softened(margin, 0.0).measured()])
    });
    move |points| {
        let floors = sounder(points);
        let Some(outline) = &outline else { return floors };
        let beyond = |places: &[Point]| outline.distances(isa, places);
        revised_where_wet(floors, points, beyond, |floor, beyond| {
            if f64::from(beyond) < margin { floor } else { 0.0 }
        })
    }
}

/// Some `floors`, which are negative in water, revised with a value that is sampled only there.
pub(super) fn revised_where_wet(
    mut floors: Vec<f32>,
    points: &[Point],
    sample: impl FnOnce(&[Point]) -> Vec<f32>,
    revise: impl Fn(f32, f32) -> f32,
) -> Vec<f32> {
    let wet = floors.iter_mut().zip(points).filter(|(floor, _)| **floor < 0.0);
    let (wet_floors, places): (Vec<_>, Vec<Point>) = wet.unzip();
    for (floor, value) in wet_floors.into_iter().zip(sample(&places)) {
        *floor = revise(*floor, value);
    }
    floors
}

/// A rectangle that holds all of a lake's water. A listed one can miss the water between nodes.
pub(in crate::shapes) fn surroundings(lake: &Lake) -> [Point; 2] {
    corners(lake.corners, OUTLINE_SLACK * distance(lake.corners[0], lake.corners[1]))
}
