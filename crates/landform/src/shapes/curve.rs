//! Smooth curves through points.

use super::{Point, distance, minus, plus};

/// Points nearer each other than this many metres count as one.
const MERGE_DISTANCE: f64 = 1e-3;

/// The indices of the points that do not repeat the one before them.
pub(crate) fn distinct(points: &[Point]) -> Vec<usize> {
    let mut kept: Vec<_> = (0..points.len()).collect();
    kept.dedup_by(|&mut own, &mut before| distance(points[own], points[before]) < MERGE_DISTANCE);
    kept
}

/// The length of the polyline through the points.
pub(crate) fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|pair| distance(pair[0], pair[1])).sum()
}

/// A centripetal Catmull-Rom curve between two points, which has no cusp and no loop (Yuksel,
/// Schaefer and Keyser, 2011).
pub(super) struct Span {
    ends: [Point; 2],
    tangents: [Point; 2],
}

impl Span {
    /// The span between the middle two of four points. Neighbouring points must differ.
    pub fn new(points: [Point; 4]) -> Self {
        let knots = [0, 1, 2].map(|index| distance(points[index], points[index + 1]).sqrt());
        let tangent = |at: usize| {
            let [before, after] = [knots[at - 1], knots[at]];
            let scale = knots[1] / (before + after);
            let back = minus(points[at], points[at - 1]).map(|part| part * scale * after / before);
            plus(back, minus(points[at + 1], points[at]), scale * before / after)
        };
        Self { ends: [points[1], points[2]], tangents: [tangent(1), tangent(2)] }
    }

    /// The span after `points[index]`. A curve that ends where it began has no corner there.
    pub fn of(points: &[Point], index: usize) -> Self {
        Self::new(Self::around(points, index))
    }

    /// The four points that shape the span after `points[index]`.
    pub fn around(points: &[Point], index: usize) -> [Point; 4] {
        let last = points.len() - 1;
        let is_ring = last > 2 && distance(points[0], points[last]) < MERGE_DISTANCE;
        let [from, to] = [points[index], points[index + 1]];
        let before = match index {
            0 if is_ring => points[last - 1],
            0 => plus(from, minus(from, to), 1.0),
            _ => points[index - 1],
        };
        let after = match points.get(index + 2) {
            Some(&after) => after,
            None if is_ring => points[1],
            None => plus(to, minus(to, from), 1.0),
        };
        [before, from, to, after]
    }

    pub fn at(&self, t: f64) -> Point {
        let chord = minus(self.ends[1], self.ends[0]);
        let along = plus(self.ends[0], chord, t * t * (3.0 - 2.0 * t));
        plus(
            plus(along, self.tangents[0], t * (1.0 - t) * (1.0 - t)),
            self.tangents[1],
            t * t * (t - 1.0),
        )
    }

    /// The span with its tangents lengthened until no bend is tighter than `radius`, or as nearly
    /// as that achieves. Their directions stay, so it still joins its neighbours smoothly.
    pub fn widened(mut self, radius: f64) -> Self {
        /// The longest tangent that is tried, in chords, and the number of lengths up to that.
        const MAX_TANGENT: f64 = 1.5;
        const LENGTHS: u32 = 30;
        let chord = distance(self.ends[0], self.ends[1]);
        for end in [0, 1, 0] {
            let tangent = self.tangents[end];
            let own = distance(tangent, [0.0; 2]);
            let lengths =
                (1..=LENGTHS).map(|at| MAX_TANGENT * chord * f64::from(at) / f64::from(LENGTHS));
            let mut best = (self.max_curvature(end), tangent);
            for length in lengths.filter(|&length| own > 0.0 && length > own) {
                if best.0 * radius <= 1.0 {
                    break;
                }
                self.tangents[end] = tangent.map(|part| part * length / own);
                let curvature = self.max_curvature(end);
                best = if curvature < best.0 { (curvature, self.tangents[end]) } else { best };
            }
            self.tangents[end] = best.1;
        }
        self
    }

    /// The greatest curvature in the half of the span at one end.
    fn max_curvature(&self, end: usize) -> f64 {
        const SAMPLES: u32 = 32;
        let chord = minus(self.ends[1], self.ends[0]);
        let combined = |[of_chord, of_first, of_last]: [f64; 3]| {
            let sum = plus(chord.map(|part| part * of_chord), self.tangents[0], of_first);
            plus(sum, self.tangents[1], of_last)
        };
        let curvature = |sample: u32| {
            let from_end = f64::from(sample) / f64::from(2 * SAMPLES);
            let t = if end == 0 { from_end } else { 1.0 - from_end };
            let velocity =
                combined([6.0 * t * (1.0 - t), (1.0 - t) * (1.0 - 3.0 * t), t * (3.0 * t - 2.0)]);
            let [x, z] = combined([6.0 - 12.0 * t, 6.0 * t - 4.0, 6.0 * t - 2.0]);
            let speed = distance(velocity, [0.0; 2]);
            (velocity[0] * z - velocity[1] * x).abs() / (speed * speed * speed)
        };
        (0..=SAMPLES).map(curvature).fold(0.0, libm::fmax)
    }

    /// The number of straight segments needed to stay within `tolerance` of the span.
    pub fn segments(&self, tolerance: f64) -> usize {
        let chord = minus(self.ends[1], self.ends[0]);
        let bend = distance(self.tangents[0], chord) + distance(self.tangents[1], chord);
        ((bend / (2.0 * tolerance)).sqrt().ceil() as usize).max(1)
    }

    /// Points at most about `step` apart, without the span's start.
    pub fn points(&self, step: f64) -> impl Iterator<Item = Point> {
        let count = (distance(self.ends[0], self.ends[1]) / step).ceil() as u32;
        (1..=count).map(move |index| {
            if index == count { self.ends[1] } else { self.at(f64::from(index) / f64::from(count)) }
        })
    }
}

/// A curve through distinct points, as points about `step` apart.
pub(super) fn through(points: &[Point], step: f64) -> Vec<Point> {
    let mut curve = vec![points[0]];
    (0..points.len() - 1).for_each(|index| curve.extend(Span::of(points, index).points(step)));
    curve
}

/// A line with its corners cut off twice (Chaikin, 1974). It keeps its ends.
pub(crate) fn smoothed(line: &[Point]) -> Vec<Point> {
    let cut = |line: &[Point]| -> Vec<_> {
        let inner = line.windows(2).flat_map(|pair| {
            [0.25, 0.75].map(|share| plus(pair[0], minus(pair[1], pair[0]), share))
        });
        line.first().copied().into_iter().chain(inner).chain(line.last().copied()).collect()
    };
    cut(&cut(line))
}
