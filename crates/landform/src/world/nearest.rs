//! Finding the nearest river, lake, road, coast or peak.

use super::World;
use super::internal::WorldExt;
use crate::shapes::{Point, corners, distance, minus, plus};
use landform_core::base::{Grid, Result, locate, require};

/// The half-width of the first square that is searched, in metres. Each further one is twice as wide.
const FIRST_REACH: f64 = 256.0;
/// The samples from the middle of such a square to its border.
const HALF: usize = 64;
/// A peak is the highest ground within this share of the search's radius.
const ISOLATION: f64 = 0.125;

/// Something that [`World::nearest`] can look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// The centre line of a river, at its water's level.
    River,
    /// The shore of a lake.
    Lake,
    /// The centre line of a road.
    Road,
    /// The shore of the sea. An islet or a pool that is narrower than a 30th of its distance can be missed.
    Coast,
    /// A summit: ground above the sea that is the highest within an eighth of the search's radius.
    Peak,
}

pub(super) fn check_search([x, z]: Point, within: f64) -> Result<()> {
    require!(locate(x, z).is_some(), "({x}, {z}) is outside the world, which ends at 1e10 m");
    require!(
        (0.0..=Grid::REACH).contains(&within),
        "`within` must be from 0 to 1e10 m, not {within}"
    );
    Ok(())
}

/// The point of each segment of a line that is nearest to a position.
fn feet(line: &[[f64; 3]], at: Point) -> impl Iterator<Item = [f64; 3]> {
    let foot = move |pair: &[[f64; 3]]| {
        let [from, to] = [pair[0], pair[1]];
        let ([x, z], [east, south]) =
            (minus(at, [from[0], from[2]]), [to[0] - from[0], to[2] - from[2]]);
        let share =
            ((x * east + z * south) / (east * east + south * south + 1e-12)).clamp(0.0, 1.0);
        [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
    };
    line.windows(2).map(foot).chain(line.first().copied())
}

impl World {
    /// The nearest point of some target that lies at most `within` metres from (x, z), as (x, y, z).
    ///
    /// It searches ever wider squares, so a near one is found quickly. A coast and a peak are looked for on coarse
    /// land, and then located on this world's.
    ///
    /// # Errors
    /// If the position is outside the world, if `within` is negative, or if the search would have to simulate more than
    /// 65,536 tiles.
    pub fn nearest(&self, target: Target, x: f64, z: f64, within: f64) -> Result<Option<[f64; 3]>> {
        let at = [x, z];
        check_search(at, within)?;
        let mut reach =
            if target == Target::Peak { within } else { libm::fmin(FIRST_REACH, within) };
        loop {
            let [from, to] = corners([at], reach)
                .map(|corner| corner.map(|at| at.clamp(-Grid::REACH, Grid::REACH)));
            let lines: Vec<Vec<_>> = match target {
                Target::River => self
                    .rivers_within(from, to, |_| true)?
                    .iter()
                    .map(|river| river.points.iter().map(|point| point.position).collect())
                    .collect(),
                Target::Lake => {
                    let shore = |lake: &landform_core::water::Lake| {
                        let ring =
                            lake.outline.iter().chain(lake.outline.first().or(Some(&lake.deepest)));
                        ring.map(|&[x, z]| [x, lake.level.into(), z]).collect()
                    };
                    self.waters_within(from, to, |_| true)?.lakes.iter().map(shore).collect()
                }
                Target::Road => {
                    self.built_roads(from, to)?.into_iter().map(|road| road.points).collect()
                }
                Target::Coast => vec![Vec::from_iter(self.coast_within(at, reach)?)],
                Target::Peak => vec![Vec::from_iter(self.peak_within(at, reach)?)],
            };
            let away = |&[x, _, z]: &[f64; 3]| distance([x, z], at);
            let nearest = lines
                .iter()
                .flat_map(|line| feet(line, at))
                .min_by(|a, b| away(a).total_cmp(&away(b)));
            let nearest = nearest.filter(|found| away(found) <= reach);
            if nearest.is_some() || reach >= within {
                return Ok(nearest);
            }
            reach = libm::fmin(2.0 * reach, within);
        }
    }

    /// The heights around a place, on land that is simulated no finer than they can show.
    fn overview(&self, middle: Point, spacing: f64, half: usize) -> Result<(Grid, Vec<f32>)> {
        let grid =
            Grid::new(middle.map(|at| at - half as f64 * spacing), spacing, [2 * half + 1; 2])?;
        let finest = self.coarse_cells().first().copied().unwrap_or(f64::MAX);
        let coarse = (spacing > 2.0 * finest).then(|| self.coarse(spacing)).transpose()?;
        let mut heights = vec![0.0; grid.count()];
        coarse.as_ref().unwrap_or(self).fill_heights(&grid, &mut heights)?;
        Ok((grid, heights))
    }

    fn coast_within(&self, at: Point, reach: f64) -> Result<Option<[f64; 3]>> {
        /// The most samples across the coast that are checked on this world's land.
        const MAX_TRIES: usize = 16;
        const BISECTIONS: u32 = 40;
        if !self.recipe().sea || reach == 0.0 {
            return Ok(None);
        }
        let is_sea = |[x, z]: Point| self.height_at(x, z) < 0.0;
        let here = is_sea(at);
        let (grid, heights) = self.overview(at, reach / HALF as f64, HALF)?;
        let position = |index: usize| grid.position(index % grid.size()[0], index / grid.size()[0]);
        let mut across: Vec<_> = (0..heights.len())
            .filter(|&index| (heights[index] < 0.0) != here)
            .map(position)
            .collect();
        across.sort_by(|&a, &b| distance(a, at).total_cmp(&distance(b, at)));
        Ok(across.into_iter().take(MAX_TRIES).find(|&other| is_sea(other) != here).map(
            |mut far| {
                let way = minus(at, far);
                let mut near =
                    plus(far, way, libm::fmin(2.0 * grid.spacing() / distance(at, far), 1.0));
                near = if is_sea(near) == here { near } else { at };
                for _ in 0..BISECTIONS {
                    let middle = plus(near, minus(far, near), 0.5);
                    *if is_sea(middle) == here { &mut near } else { &mut far } = middle;
                }
                [near[0], 0.0, near[1]]
            },
        ))
    }

    fn peak_within(&self, at: Point, reach: f64) -> Result<Option<[f64; 3]>> {
        /// Each closer look has samples this many times closer together, until they are this many metres apart.
        const ZOOM: usize = 4;
        const FINEST: f64 = 0.5;
        let around = (ISOLATION * HALF as f64) as usize;
        let mut spacing = libm::fmax(reach / HALF as f64, 0.01);
        let (grid, heights) = self.overview(at, spacing, HALF + around)?;
        let side = grid.size()[0];
        let square = |[column, row]: [usize; 2], half: usize| {
            (row - half..=row + half).flat_map(move |row| {
                (column - half..=column + half).map(move |column| [column, row])
            })
        };
        let height = |[column, row]: [usize; 2]| heights[row * side + column];
        let is_peak = |&node: &[usize; 2]| {
            (height(node) > 0.0 || !self.recipe().sea)
                && square(node, around).all(|other| other == node || height(other) < height(node))
        };
        let peaks = square([HALF + around; 2], HALF)
            .filter(is_peak)
            .map(|[column, row]| grid.position(column, row));
        let Some(mut peak) = peaks.min_by(|&a, &b| distance(a, at).total_cmp(&distance(b, at)))
        else {
            return Ok(None);
        };
        while spacing > FINEST {
            spacing /= ZOOM as f64;
            let (grid, heights) = self.overview(peak, spacing, 2 * ZOOM)?;
            let highest =
                (0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or(0);
            peak = grid.position(highest % grid.size()[0], highest / grid.size()[0]);
        }
        Ok(Some([peak[0], self.height_at(peak[0], peak[1]).into(), peak[1]]))
    }
}
