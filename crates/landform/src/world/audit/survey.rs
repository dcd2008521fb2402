//! Sampling the ground and the water for an audit.

use super::{FaultKind, World};
use crate::shapes::Point;
use landform_core::base::{Grid, Result};
use landform_core::program::Sampler;

/// The ground and the water at one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sample {
    pub height: f32,
    /// The water level, or the height on dry land.
    pub level: f32,
    pub body: Body,
}

/// The kind of water that covers a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Body {
    Dry,
    Sea,
    Lake,
    River,
}

impl Sample {
    pub fn is_wet(self) -> bool {
        self.body != Body::Dry
    }

    pub fn depth(self) -> f32 {
        self.level - self.height
    }

    /// The size in metres of a fault between this sample and another. `None` if that kind of fault
    /// cannot lie between such samples. For a rising river, `other` is upstream.
    pub fn against(self, other: Self, kind: FaultKind) -> Option<f32> {
        let are_wet = self.is_wet() && other.is_wet();
        let rise = self.level - other.level;
        match kind {
            FaultKind::GroundJump => Some((self.height - other.height).abs()),
            FaultKind::WaterWall if self.is_wet() == other.is_wet() => None,
            FaultKind::WaterWall => {
                let level = if self.is_wet() { self.level } else { other.level };
                Some(level - libm::fmaxf(self.height, other.height))
            }
            FaultKind::WaterStep => are_wet.then_some(rise.abs()),
            FaultKind::TiltedLake => {
                (self.body == Body::Lake && other.body == Body::Lake).then_some(rise.abs())
            }
            FaultKind::RisingRiver => are_wet.then_some(rise),
            FaultKind::DeadEnd
            | FaultKind::MissingWater
            | FaultKind::UnlistedWater
            | FaultKind::FloodedRoad => None,
        }
    }
}

/// Reads [`Sample`]s from a world.
pub(super) struct Probe {
    /// Samples the height, the water level, the water depth and the depth of any lake.
    pub sampler: Sampler,
    pub has_sea: bool,
}

impl Probe {
    pub fn new(world: &World) -> Self {
        let compiled = &world.0.compiled;
        let [level, depth, _] = compiled.water;
        let sampler = world.plan(compiled, &[compiled.height, level, depth, compiled.lake_depth]);
        Self { sampler, has_sea: world.recipe().sea }
    }

    pub fn at(&self, points: &[Point]) -> Result<Vec<Sample>> {
        self.read(points.len(), |planes| self.sampler.fill_points(points, planes))
    }

    fn read(
        &self,
        count: usize,
        fill: impl FnOnce(&mut [&mut [f32]]) -> Result<()>,
    ) -> Result<Vec<Sample>> {
        let mut planes = [(); 4].map(|()| vec![0.0; count]);
        fill(&mut planes.each_mut().map(Vec::as_mut_slice))?;
        let sample = |index: usize| {
            let [height, level, depth, lake_depth] = planes.each_ref().map(|plane| plane[index]);
            let body = match depth > 0.0 {
                false => Body::Dry,
                true if lake_depth > 0.0 => Body::Lake,
                true if self.has_sea && level <= 0.0 => Body::Sea,
                true => Body::River,
            };
            Sample { height, level, body }
        };
        Ok((0..count).map(sample).collect())
    }
}

/// A grid, and its samples row by row.
pub(super) struct Survey {
    pub grid: Grid,
    pub samples: Vec<Sample>,
}

impl Survey {
    pub fn new(probe: &Probe, grid: &Grid, progress: impl Fn(f32) -> bool + Sync) -> Result<Self> {
        let fill = |planes: &mut [&mut [f32]]| probe.sampler.par_fill_with(grid, planes, progress);
        Ok(Self { grid: *grid, samples: probe.read(grid.count(), fill)? })
    }

    pub fn position(&self, index: usize) -> Point {
        let width = self.grid.size()[0];
        self.grid.position(index % width, index / width)
    }

    /// The index of the sample that lies `by` samples further along an axis, if the grid has it.
    pub fn neighbour(&self, index: usize, axis: usize, by: isize) -> Option<usize> {
        let size = self.grid.size();
        let mut cell = [index % size[0], index / size[0]];
        cell[axis] = cell[axis].checked_add_signed(by).filter(|&moved| moved < size[axis])?;
        Some(cell[1] * size[0] + cell[0])
    }

    /// The lowest and the highest sample of the ground, as (x, y, z).
    pub fn extremes(&self) -> [[f64; 3]; 2] {
        let heights = self.samples.iter().map(|sample| sample.height).enumerate();
        let order = |a: &(usize, f32), b: &(usize, f32)| a.1.total_cmp(&b.1);
        [heights.clone().min_by(order), heights.max_by(order)].map(|extreme| {
            let (index, height) = extreme.expect("a grid has a sample");
            let [x, z] = self.position(index);
            [x, height.into(), z]
        })
    }
}
