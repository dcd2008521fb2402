use crate::build::{Check, Context, Lower, ensure};
use crate::schema::{AMOUNT, Kind, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Id, Math};

record! {
    /// Reshapes the value along a smooth curve that never overshoots its points. It is level beyond
    /// the first and the last.
    pub struct Curve {
        /// Pairs of (before, after), with the first numbers rising.
        points: Vec<[f64; 2]> [Kind::List(&Kind::Pair(AMOUNT))],
    }
    optional {}
    example "World(version: 3, height: [Noise(size: 600), Curve(points: [(0.2, 0), (0.5, 10), (0.56, 55), (0.8, 70)])])"
}

impl Lower for Curve {
    fn keeps_order(&self, input: Bounds) -> bool {
        let [first, last] = [self.points[0], self.points[self.points.len() - 1]];
        // Below the first point there is mostly sea floor, which can be level.
        self.points.is_sorted_by(|a, b| a[1] < b[1])
            && first[0] <= libm::fmax(input.least, 0.0)
            && last[0] >= input.most
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        // Each span adds its own rise, so nothing has to look up which span a value is in.
        let mut sum = cx.constant(self.points[0][1]);
        for (index, span) in self.points.windows(2).enumerate() {
            let run = span[1][0] - span[0][0];
            let rise = span[1][1] - span[0][1];
            let [start, end] = [index, index + 1].map(|point| self.tangent(point) * run);
            let t = cx.math(Math::Unit, &[input], &[span[0][0], span[1][0]]);
            let hermite = [start, 3.0 * rise - 2.0 * start - end, start + end - 2.0 * rise];
            sum = cx.math(Math::AddCubic, &[sum, t], &hermite);
        }
        Ok(cx.clamp(sum, Bounds::around(self.points.iter().map(|point| point[1]))))
    }

    fn check(&self) -> Check {
        ensure(
            self.points.len() >= 2,
            "points",
            "a curve needs two points or more, as in [(0, 0), (1, 100)]",
        )?;
        let rising = self.points.is_sorted_by(|a, b| a[0] < b[0]);
        ensure(
            rising,
            "points",
            "the first number of each point must be greater than that of the one before",
        )
    }
}

impl Curve {
    /// The weighted harmonic mean of the slopes either side, which keeps each span monotone
    /// (Fritsch and Butland, 1984).
    fn tangent(&self, point: usize) -> f64 {
        let span = |index: usize| {
            let [x0, y0] = self.points[index];
            let [x1, y1] = self.points[index + 1];
            (x1 - x0, (y1 - y0) / (x1 - x0))
        };
        let (left_run, left) = span(point.saturating_sub(1));
        let (right_run, right) = span(point.min(self.points.len() - 2));
        let weights = [left_run + 2.0 * right_run, 2.0 * left_run + right_run];
        if left * right > 0.0 {
            (weights[0] + weights[1]) / (weights[0] / left + weights[1] / right)
        } else {
            0.0
        }
    }
}
