//! Drawn features: shapes, lakes, rivers and roads.
//!
//! Each is a [`Figure`]. A [`FigureBvh`] indexes any number of them, so that a position pays only
//! for those that reach it. `measure` holds the arithmetic, which `read` runs on the CPU and `glsl`
//! in a shader. The figures of rivers and roads follow the ground, so a [`Course`] keeps each as a
//! tile. A [`Capture`] is such a tile too, and [`Hydrography`] lists all lakes and rivers.

mod bvh;
mod capture;
mod course;
mod curve;
mod figure;
mod glsl;
mod hydrography;
mod lake;
mod measure;
mod planned;
mod read;
mod river;
mod road;
mod shoreline;
mod tiled;

pub(crate) use bvh::FigureBvh;
pub(crate) use capture::{BACKED_UP, Capture, CaptureSpec, DRAINED, Loss};
pub(crate) use course::{Course, CourseSpec, Station};
pub(crate) use curve::{distinct, length, smoothed};
pub(crate) use figure::Figure;
use figure::Purpose;
pub(crate) use glsl::{figure_function, split_position};
pub(crate) use hydrography::{
    Hydrography, Maker, Stage, WaterOutputs, WaterSource, WaterSteps, direction_at, sample,
};
pub(crate) use lake::DrawnLake;
pub(crate) use measure::{FAR, FigureChannels};
pub(crate) use read::Shapes;
pub(crate) use river::RiverSpec;
pub(crate) use road::{Corridor, End, RoadSpec, UndercutShores};
pub use road::{Crossing, Link, RoadCourse};
pub(crate) use tiled::{SquarePlanner, TiledFigures};

use std::sync::Arc;

/// Metres east and south.
pub(crate) type Point = [f64; 2];

/// A course sees no simulated detail finer than about this many metres. Its stations are further
/// apart, and a search over square kilometres of finer tiles would take hours.
pub(crate) const MIN_GROUND_CELL: f64 = 1.0;

/// Something drawn that queries can find.
#[derive(Clone, Debug)]
pub(crate) enum Feature {
    Lake(Arc<DrawnLake>),
    River(Arc<Course<RiverSpec>>),
    Road(Arc<Course<RoadSpec>>),
}

impl Feature {
    /// A bounding box of the feature.
    pub fn corners(&self) -> [Point; 2] {
        match self {
            Self::Lake(lake) => lake.corners,
            Self::River(course) => course.corners(),
            Self::Road(course) => course.corners(),
        }
    }

    /// A bounding box of the ground that the feature shapes.
    pub fn earthworks(&self) -> [Point; 2] {
        match self {
            Self::Lake(lake) => corners(lake.corners, lake.blend),
            Self::River(_) | Self::Road(_) => self.corners(),
        }
    }
}

/// `a - b`.
pub(crate) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// `a + b · times`.
pub(crate) fn plus(a: Point, b: Point, times: f64) -> Point {
    [a[0] + b[0] * times, a[1] + b[1] * times]
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    let [x, z] = minus(a, b);
    (x * x + z * z).sqrt()
}

/// The north-west and the south-east corner around some points, with a margin.
pub(crate) fn corners(points: impl IntoIterator<Item = Point>, margin: f64) -> [Point; 2] {
    points.into_iter().fold([[f64::MAX; 2], [f64::MIN; 2]], |[from, to], at| {
        [
            [0, 1].map(|axis| libm::fmin(from[axis], at[axis] - margin)),
            [0, 1].map(|axis| libm::fmax(to[axis], at[axis] + margin)),
        ]
    })
}

/// Whether two rectangles have a point in common.
pub(crate) fn overlap(a: [Point; 2], b: [Point; 2]) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && a[1][axis] >= b[0][axis])
}

/// Whether the rectangle `inner` lies within `outer`.
fn contains(outer: [Point; 2], inner: [Point; 2]) -> bool {
    inner.into_iter().all(|corner| overlap(outer, [corner; 2]))
}

/// The unit normal that points to the left of a curve at one of its points.
fn left_normal(curve: &[Point], index: usize) -> Point {
    let pair = &curve[index.min(curve.len() - 2)..];
    let [x, z] = minus(pair[1], pair[0]);
    [z, -x].map(|part| part / libm::fmax(distance(pair[1], pair[0]), f64::MIN_POSITIVE))
}
