//! The land on which uplift and rivers balance: slope = uplift × area^-0.44 (the stream-power law).
//!
//! Water is routed over the heights, the areas give slopes, and the slopes give new heights. That
//! is repeated from a coarse grid to the fine one. On the coarse ones, the uplift is fitted so
//! that the result keeps the broad shape of the input.

use super::fast_marching::march;
use super::level::Level;
use super::plane::Plane;
use super::priority_flood::flood;
use super::routing::Drainage;
use super::{Progress, max, min, power, ramp, roll};
use landform_noise::engine::derive_seed;

const CONCAVITY: f32 = 0.44;
const GENTLEST: f32 = 0.006;
/// The slope that filled pits get.
pub(super) const SILT_SLOPE: f32 = 0.002;
/// The spacings of the coarsest level, and of the coarsest that has valley floors or no fitting.
const COARSEST: f32 = 100.0;
const FLOORED: f32 = 50.0;
const FITTED: f32 = 25.0;

pub(super) struct Solver {
    pub seed: u64,
    /// The slope that hillsides tend to.
    pub talus: f32,
    /// Multiplies the width of valley floors.
    pub valleys: f32,
}

/// How fast the land rises, on the coarsest level's grid.
struct Uplift {
    rate: Plane,
    /// The blurred input.
    shape: Plane,
}

impl Solver {
    /// `None` if it was cancelled.
    pub fn solve(&self, finest: &Level, progress: Progress<'_>) -> Option<Plane> {
        let can_halve =
            |level: &Level| level.spacing < COARSEST && level.size().iter().all(|&side| side >= 24);
        let halve = |level: &Level| can_halve(level).then(|| level.coarser());
        let coarse: Vec<_> = std::iter::successors(halve(finest), halve).collect();
        let levels: Vec<_> = coarse.iter().rev().chain([finest]).collect();
        let work = |level: &Level| level.input.len() as f32;
        let total: f32 = levels.iter().map(|level| work(level) * rounds(level) as f32).sum();

        let (mut heights, mut uplift, mut done) =
            (levels[0].input.clone(), Uplift::new(levels[0]), 0.0);
        for (depth, level) in levels.into_iter().enumerate() {
            let seed = derive_seed(self.seed, 100 + depth as u64);
            if depth > 0 {
                heights = refined(&heights, level, seed);
            }
            flood(level, &mut heights, |_| SILT_SLOPE);
            let rock = Rock::new(level, self.seed, seed);
            let (mut rate, mut slopes) =
                (uplift.rate.enlarged(level.size(), 1 << depth), Plane::filled(level.size(), 0.0));
            for round in 0..rounds(level) {
                let drainage = Drainage::new(level, &heights, seed as u32, false);
                self.steepen(level, &rock, &rate, &drainage, &mut slopes, round > 0);
                let floored =
                    (level.spacing < FLOORED).then(|| self.with_floors(level, &drainage, &slopes));
                march(level, floored.as_ref().unwrap_or(&slopes), GENTLEST, &mut heights);
                if level.spacing > FITTED || depth == 0 {
                    uplift.fit(&heights, 1 << depth);
                    rate = uplift.rate.enlarged(level.size(), 1 << depth);
                }
                done += work(level);
                progress(done / total).then_some(())?;
            }
        }
        Some(heights)
    }

    fn steepen(
        &self,
        level: &Level,
        rock: &Rock,
        rate: &Plane,
        drainage: &Drainage,
        slopes: &mut Plane,
        damped: bool,
    ) {
        let (cell_area, per_talus) = (level.spacing * level.spacing, 1.0 / self.talus);
        let cells =
            rate.iter().zip(&drainage.cells).zip(rock.hillside.iter().zip(rock.strength.iter()));
        for (slope, ((rate, &cells), (hillside, strength))) in slopes.iter_mut().zip(cells) {
            let wanted = 0.8 * rate * power(cells as i32 as f32 * cell_area + hillside, -CONCAVITY);
            let steepness = wanted * per_talus;
            let held = max(wanted / (1.0 + steepness * steepness).sqrt() * strength, GENTLEST);
            *slope = if damped { (held * *slope).sqrt() } else { held };
        }
    }

    /// The slopes, flattened beside gentle streams.
    fn with_floors(&self, level: &Level, drainage: &Drainage, slopes: &Plane) -> Plane {
        let (mut floored, [width, height]) = (slopes.clone(), level.size());
        let (variety, cell_area) =
            (level.noise(derive_seed(self.seed, 1), 500.0), level.spacing * level.spacing);
        for cell in level.land().filter(|&cell| drainage.cells[cell] as f32 * cell_area > 5e4) {
            let size = power(drainage.cells[cell] as f32 * cell_area * 1e-6, 0.4);
            let half_width = min(
                70.0 * size * ramp(0.3, 0.05, slopes[cell]) * (1.0 + 0.5 * variety[cell]),
                160.0,
            );
            let radius = self.valleys * half_width / level.spacing;
            // Wide discs overlap so much that a few of them are enough.
            if radius < 1.0 || roll(self.seed as u32, cell) * radius > 6.0 {
                continue;
            }
            let (floor, reach, [x, z]) =
                (1.3 * slopes[cell] + 0.03, radius as usize, [cell % width, cell / width]);
            for row in z.saturating_sub(reach)..height.min(z + reach + 1) {
                let columns = x.saturating_sub(reach)..width.min(x + reach + 1);
                let (down, first) = (row as f32 - z as f32, columns.start as i32 - x as i32);
                let line = floored[row * width..][columns.clone()]
                    .iter_mut()
                    .zip(&slopes[row * width..][columns]);
                for ((floored, &slope), across) in line.zip(first..) {
                    let wall = ramp(
                        0.45 * radius,
                        radius,
                        ((across * across) as f32 + down * down).sqrt(),
                    );
                    *floored = min(*floored, floor + max(slope - floor, 0.0) * wall);
                }
            }
        }
        floored
    }
}

fn rounds(level: &Level) -> usize {
    match level.spacing {
        FLOORED.. => 12,
        FITTED.. => 8,
        12.5.. => 5,
        _ => 3,
    }
}

/// The heights of the coarser level on this one, bent a little so that no valley follows its grid.
fn refined(coarse: &Plane, level: &Level, seed: u64) -> Plane {
    let [east, south] =
        [1, 2].map(|part| level.noise(derive_seed(seed, part), 8.0 * level.spacing));
    Plane::from_fn(level.size(), |[x, z], cell| match level.outlet[cell] {
        true => level.input[cell],
        false => coarse.cubic([(x - 0.5 + east[cell]) / 2.0, (z - 0.5 + south[cell]) / 2.0], 0.0),
    })
}

/// How the ground varies from place to place.
struct Rock {
    /// Multiplies slopes.
    strength: Plane,
    /// The area, in m², below which running water cuts no channel.
    hillside: Plane,
}

impl Rock {
    fn new(level: &Level, shared_seed: u64, own_seed: u64) -> Self {
        let broad = level.noise(derive_seed(shared_seed, 2), 420.0);
        let hardness = |cell: usize| {
            level.hardness.as_ref().map_or(1.0, |plane| power(4.0, plane[cell] - 0.5))
        };
        let strength = level
            .noise(own_seed, 5.0 * level.spacing)
            .map(|cell, fine| (1.0 + 0.21 * fine + 0.15 * broad[cell]) * hardness(cell));
        let hillside = level
            .noise(derive_seed(shared_seed, 3), 1300.0)
            .map(|_, noise| 2500.0 * power(4.5, noise));
        Self { strength, hillside }
    }
}

impl Uplift {
    /// A blur of about 350 m.
    const PASSES: usize = 12;

    fn new(coarsest: &Level) -> Self {
        let shape = coarsest.input.map(|_, height| max(height, 0.0)).blurred(Self::PASSES);
        Self { rate: shape.map(|_, height| Self::guess(height)), shape }
    }

    fn guess(height: f32) -> f32 {
        2.0 + 0.08 * height
    }

    /// Valleys take some land away, so the result aims a little below the input.
    fn fit(&mut self, heights: &Plane, factor: usize) {
        let result = heights.map(|_, height| max(height, 0.0)).shrunk(factor).blurred(Self::PASSES);
        for ((rate, &wanted), got) in self.rate.iter_mut().zip(self.shape.iter()).zip(result.iter())
        {
            let guess = Self::guess(wanted);
            *rate = (*rate * ((0.85 * wanted + 3.0) / (got + 3.0)).sqrt())
                .clamp(guess / 4.0, guess * 4.0);
        }
    }
}
