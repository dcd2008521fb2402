//! [`Figure`]: one shape as a polyline or polygon, before it is indexed.

use super::curve::{Span, distinct};
use super::{Point, corners, minus, plus};
use landform_core::base::{metres, ticks};

/// A line's segments stay this close to the true curve, as a fraction of its width plus its blend.
const TOLERANCE: f64 = 1.0 / 400.0;
/// Maximum number of segments between two points of a line.
const MAX_SEGMENTS: usize = 48;
/// Minimum number of segments between two points whose values differ.
const MIN_VARYING_SEGMENTS: usize = 4;

/// A corner of an outline, or a point on a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    /// Position relative to the figure's origin.
    pub at: Point,
    pub half_width: f64,
    pub value: f64,
}

/// How a figure contributes to the channels of its reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// The figure's value, which fades over its blend, is added to a sum.
    Add,
    /// The figure reports the distance from its edge, up to its blend, and its value.
    Measure,
}

/// A closed outline or a line of varying width, with a value at each vertex.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// A whole number of metres, so that shapes have the same bits wherever they stand.
    pub(super) origin: Point,
    pub(super) vertices: Vec<Vertex>,
    /// Whether the vertices enclose an area. Otherwise they are the centre line of a strip.
    pub(super) is_closed: bool,
    pub(super) purpose: Purpose,
    pub(super) blend: f64,
    pub(super) ragged: f64,
    pub(super) seed: u32,
    /// How far a segment's value is extrapolated past its ends, in segment lengths.
    pub(super) extrapolation: f64,
    /// A measured figure's value blends into another's where their distances differ by less than
    /// this many metres. With 0, it jumps to that of the nearer one.
    pub(super) seam: f64,
}

impl Figure {
    /// Whether the figure's values lie from 0 to 1, as those of a mask do.
    pub fn is_mask(&self) -> bool {
        self.vertices.iter().all(|vertex| (0.0..=1.0).contains(&vertex.value))
    }

    /// Creates an additive figure with a hard edge. The vertices are relative to `anchor`.
    pub(super) fn new(anchor: Point, mut vertices: Vec<Vertex>, is_closed: bool) -> Self {
        let [from, to] = corners(vertices.iter().map(|vertex| vertex.at), 0.0);
        let whole = anchor.map(f64::floor);
        let middle = [0, 1].map(|axis| from[axis].midpoint(to[axis]).floor());
        let shift = minus(minus(anchor, whole).map(|part| metres(ticks(part))), middle);
        vertices.iter_mut().for_each(|vertex| vertex.at = plus(vertex.at, shift, 1.0));
        let origin = plus(whole, middle, 1.0);
        Self {
            origin,
            vertices,
            is_closed,
            purpose: Purpose::Add,
            blend: 0.0,
            ragged: 0.0,
            seed: 0,
            extrapolation: 0.0,
            seam: 0.0,
        }
    }

    pub fn circle(center: Point, radius: f64, value: f64) -> Self {
        Self::new(center, vec![Vertex { at: [0.0; 2], half_width: radius, value }; 2], false)
    }

    /// A rectangle, turned clockwise by `angle` degrees.
    pub fn rectangle(center: Point, extent: [f64; 2], angle: f64, value: f64) -> Self {
        let (sin, cos) = libm::sincos(angle.to_radians());
        let corner = |sides: [f64; 2]| {
            let [x, z] = [0, 1].map(|axis| sides[axis] * extent[axis]);
            Vertex { at: [x * cos - z * sin, x * sin + z * cos], half_width: 0.0, value }
        };
        Self::new(
            center,
            [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]].map(corner).into(),
            true,
        )
    }

    /// A polygon. Where it crosses itself, everything that it encloses is inside.
    pub fn polygon(points: &[Point], value: f64) -> Self {
        let vertices = relative(points).into_iter().chain([[0.0; 2]]);
        Self::new(
            points[0],
            vertices.map(|at| Vertex { at, half_width: 0.0, value }).collect(),
            true,
        )
    }

    /// A polygon with its corners rounded off by a curve through them.
    pub fn ring(points: &[Point], value: f64) -> Self {
        let mut line =
            Self::line(&[points, &points[..1]].concat(), |_| [0.0, value], span_of(points));
        line.is_closed = true;
        line
    }

    /// A curve through points. `attributes` gives the width and the value at each.
    pub fn line(points: &[Point], attributes: impl Fn(usize) -> [f64; 2], blend: f64) -> Self {
        let all = relative(points);
        let kept = distinct(&all);
        let places: Vec<_> = kept.iter().map(|&index| all[index]).collect();
        let vertex =
            |at: Point, [width, value]: [f64; 2]| Vertex { at, half_width: width / 2.0, value };
        let mut vertices = vec![vertex(places[0], attributes(0))];
        for (index, pair) in kept.windows(2).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(&attributes);
            let span = Span::of(&places, index);
            let fewest = if from[1] == to[1] { 1 } else { MIN_VARYING_SEGMENTS };
            let count = span
                .segments(TOLERANCE * (libm::fmin(from[0], to[0]) + blend))
                .clamp(fewest, MAX_SEGMENTS);
            let shares = (1..count).map(|segment| segment as f64 / count as f64);
            vertices.extend(shares.map(|t| vertex(span.at(t), plus(from, minus(to, from), t))));
            vertices.push(vertex(places[index + 1], to));
        }
        vertices.resize(vertices.len().max(2), vertices[0]);
        Self::new(points[0], vertices, false)
    }

    /// A polyline through points. `value` gives the value at each point's index.
    pub fn straight(points: &[Point], width: f64, value: impl Fn(usize) -> f64) -> Self {
        let vertex = |(index, at)| Vertex { at, half_width: width / 2.0, value: value(index) };
        let mut vertices: Vec<_> = relative(points).into_iter().enumerate().map(vertex).collect();
        vertices.resize(vertices.len().max(2), vertices[0]);
        Self::new(points[0], vertices, false)
    }

    pub fn seeded(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    pub fn softened(self, blend: f64, ragged: f64) -> Self {
        Self { blend, ragged, ..self }
    }

    /// Makes the figure report its distance and value, instead of adding to the sum.
    pub fn measured(self) -> Self {
        Self { purpose: Purpose::Measure, ..self }
    }

    /// Blends the figure's value into another's where their distances differ by less than `seam`.
    pub fn with_seam(self, seam: f64) -> Self {
        Self { seam, ..self }
    }

    /// The least and the greatest of the vertices' values.
    pub fn values(&self) -> [f64; 2] {
        let [[least, _], [most, _]] =
            corners(self.vertices.iter().map(|vertex| [vertex.value; 2]), 0.0);
        [least, most]
    }

    pub(super) fn half_width(&self) -> f64 {
        self.vertices.iter().map(|vertex| vertex.half_width).fold(0.0, libm::fmax)
    }

    /// The bounding box of the figure's edge, without the blend.
    pub fn corners(&self) -> [Point; 2] {
        corners(self.vertices.iter().map(|vertex| vertex.at), self.half_width())
            .map(|at| plus(self.origin, at, 1.0))
    }

    /// The bounding box of the figure with its blend.
    pub fn reach(&self) -> [Point; 2] {
        corners(self.corners(), self.blend)
    }

    /// The width in metres of the land that the figure makes, at its narrowest.
    pub fn size(&self) -> f64 {
        let [from, to] = self.corners();
        let across = if self.is_closed {
            libm::fmin(to[0] - from[0], to[1] - from[1])
        } else {
            2.0 * self.half_width()
        };
        across + 2.0 * self.blend
    }

    /// The greatest distance from any inside point to the edge. For a closed outline, it is
    /// estimated on a grid.
    pub fn inradius(&self) -> f64 {
        const SIDE: u32 = 24;
        if !self.is_closed {
            return self.half_width();
        }
        let [from, to] = corners(self.vertices.iter().map(|vertex| vertex.at), 0.0);
        let along = |axis: usize, index: u32| {
            from[axis] + (to[axis] - from[axis]) * f64::from(index) / f64::from(SIDE)
        };
        let points = (1..SIDE)
            .flat_map(|row| (1..SIDE).map(move |column| [along(0, column), along(1, row)]));
        points
            .map(|at| -super::measure::distance_to_outline(&self.vertices, at))
            .fold(0.0, libm::fmax)
    }
}

/// The points relative to the first one, rounded to whole ticks.
pub(super) fn relative(points: &[Point]) -> Vec<Point> {
    points
        .iter()
        .map(|point| [0, 1].map(|axis| metres(ticks(point[axis]) - ticks(points[0][axis]))))
        .collect()
}

/// The shorter side of the points' bounding box.
fn span_of(points: &[Point]) -> f64 {
    let [from, to] = corners(points.iter().copied(), 0.0);
    libm::fmin(to[0] - from[0], to[1] - from[1])
}
