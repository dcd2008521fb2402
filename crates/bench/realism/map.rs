//! A square of heights, and the filters that the measures share.

use landform::{Channel, Grid, World};

#[derive(Clone)]
pub struct Map {
    pub side: usize,
    pub spacing: f64,
    pub values: Vec<f64>,
}

/// The way to each neighbour.
pub const SIDES: [[isize; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

impl Map {
    pub fn read(
        world: &World,
        channel: Channel,
        center: [f64; 2],
        spacing: f64,
        side: usize,
    ) -> Self {
        let origin = center.map(|at| at - spacing * side as f64 / 2.0);
        let grid = Grid::new(origin, spacing, [side; 2]).unwrap();
        let mut values = vec![0.0; grid.count()];
        world.sampler(&[channel]).unwrap().par_fill(&grid, &mut [&mut values]).unwrap();
        Self { side, spacing, values: values.into_iter().map(f64::from).collect() }
    }

    pub fn with(&self, value: impl Fn(usize) -> f64) -> Self {
        Self { values: (0..self.values.len()).map(value).collect(), ..*self }
    }

    /// The sample beside one, or the nearest that there is.
    pub fn beside(&self, at: usize, [east, south]: [isize; 2]) -> usize {
        let moved = |index: usize, by| index.saturating_add_signed(by).min(self.side - 1);
        moved(at / self.side, south) * self.side + moved(at % self.side, east)
    }

    pub fn is_inside(&self, at: usize, rim: usize) -> bool {
        [at % self.side, at / self.side].iter().all(|index| (rim..self.side - rim).contains(index))
    }

    /// The means of squares of `count` samples a side, as a coarser survey would have them.
    pub fn averaged(&self, count: usize) -> Self {
        let side = self.side / count;
        let mean = |at: usize| {
            let first = at / side * count * self.side + at % side * count;
            let rows = (0..count).map(|row| &self.values[first + row * self.side..][..count]);
            rows.flatten().sum::<f64>() / (count * count) as f64
        };
        Self {
            side,
            spacing: self.spacing * count as f64,
            values: (0..side * side).map(mean).collect(),
        }
    }

    pub fn middle(&self, side: usize) -> Self {
        let first = (self.side - side) / 2;
        let rows = (first..first + side).map(|row| &self.values[row * self.side + first..][..side]);
        Self { side, spacing: self.spacing, values: rows.flatten().copied().collect() }
    }

    /// Convolves with these taps along x, and then along z.
    pub fn filtered(&self, taps: [&[f64]; 2]) -> Self {
        let along = |map: &Self, axis: usize| {
            let first = -(taps[axis].len() as isize / 2);
            let way = |by| if axis == 0 { [by, 0] } else { [0, by] };
            map.with(|at| {
                (first..)
                    .zip(taps[axis])
                    .map(|(by, tap)| tap * map.values[map.beside(at, way(by))])
                    .sum()
            })
        };
        along(&along(self, 0), 1)
    }

    pub fn blurred(&self, sigma: f64) -> Self {
        self.filtered([&gaussian(sigma, 4.0)[..]; 2])
    }
}

/// Out to this many deviations.
pub fn gaussian(sigma: f64, deviations: f64) -> Vec<f64> {
    let radius = (deviations * sigma).round() as i32;
    let bell = (-radius..=radius).map(|at| (-0.5 * (f64::from(at) / sigma).powi(2)).exp());
    let sum: f64 = bell.clone().sum();
    bell.map(|tap| tap / sum).collect()
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    let rank = (share * (values.len() - 1) as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

pub fn covariance(pairs: &[[f64; 2]], [a, b]: [usize; 2]) -> f64 {
    let means = [a, b].map(|axis| mean(pairs.iter().map(|pair| pair[axis])));
    mean(pairs.iter().map(|pair| (pair[a] - means[0]) * (pair[b] - means[1])))
}

/// That of the line of least squares through points.
pub fn gradient(points: &[[f64; 2]]) -> f64 {
    covariance(points, [0, 1]) / covariance(points, [0, 0])
}
