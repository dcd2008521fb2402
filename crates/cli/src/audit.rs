//! Auditing a whole map in a bounded time, for `check`.
//!
//! The map is audited once, and simulated no finer than that grid can show. If that is coarser than
//! the world, a few windows are audited in full detail too.

use crate::interrupt;
use crate::terminal::Progress;
use landform::recipe::Action;
use landform::{Audit, Error, Fault, Grid, Result, World};
use std::collections::BTreeSet;
use std::fmt;
use std::time::{Duration, Instant};

/// The most samples along a side of the map, and along a side of a window.
const MAX_MAP_SIZE: u32 = 1025;
const WINDOW_SIZE: usize = 513;
const MAX_WINDOWS: usize = 6;
/// Samples along the side of a simulated cell.
const SAMPLES_PER_CELL: f64 = 2.0;
/// The fraction of the progress bar that the whole map takes, if windows follow.
const MAP_SHARE: f64 = 0.5;
/// A check must not take as long as an export.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// What was found on a map, and how closely it was examined.
pub struct MapAudit {
    /// The worst fault for each rule and step.
    pub faults: Vec<Fault>,
    /// The lowest and the highest sample.
    pub heights: [f32; 2],
    spacing: f64,
    /// The cell at which the whole map was simulated, if that is coarser than the world.
    pub coarse: Option<f64>,
    windows: Vec<Grid>,
}

impl MapAudit {
    /// Audits a world's map. `None` if the map is too large or too slow to simulate.
    pub fn run(world: &World) -> Result<Option<Self>> {
        let map = &world.recipe().map;
        let grid = map.clone().size(map.size.min(MAX_MAP_SIZE)).grid()?;
        let finest = world.coarse_cells().first().copied();
        let own_cell = finest.map(|finest| world.coarse_cell().unwrap_or(0.0).max(finest));
        let wanted_cell =
            (SAMPLES_PER_CELL * map.extent / f64::from(MAX_MAP_SIZE - 1)).min(Grid::REACH);
        let cells = world.coarse_cells().into_iter();
        let coarse =
            cells.rev().find(|&cell| cell <= wanted_cell).filter(|&cell| Some(cell) > own_cell);
        let map_share = if coarse.is_some() { MAP_SHARE } else { 1.0 };

        let progress = Progress::start();
        let start = Instant::now();
        let audit = |world: &World, grid: &Grid, [done, share]: [f64; 2]| {
            let goes_on = |own: f32| {
                progress.report(done + share * f64::from(own)) && start.elapsed() < TIME_LIMIT
            };
            match world.audit(grid, goes_on) {
                Err(Error::Cancelled) if !interrupt::has_come() => Ok(None),
                // The area holds too many islands or tiles.
                Err(Error::Argument(_)) => Ok(None),
                audited => audited.map(Some),
            }
        };
        let far = coarse.map_or(Ok(world.clone()), |cell| world.coarse(cell))?;
        let Some(mut whole) = audit(&far, &grid, [0.0, map_share])? else { return Ok(None) };
        let mut heights = [whole.lowest[1], whole.highest[1]];
        let mut faults = Vec::new();
        let mut windows = Vec::new();
        if let Some((cell, own_cell)) = coarse.zip(own_cell) {
            let wanted = choose_windows(world, &grid, &whole, own_cell / SAMPLES_PER_CELL)?;
            let share = (1.0 - MAP_SHARE) / wanted.len() as f64;
            for window in wanted {
                let done = MAP_SHARE + share * windows.len() as f64;
                let Some(part) = audit(world, &window, [done, share])? else { break };
                heights = [heights[0].min(part.lowest[1]), heights[1].max(part.highest[1])];
                faults.extend(part.faults);
                windows.push(window);
            }
            for fault in &mut whole.faults {
                fault.problem.message.insert_str(0, &format!("with `--coarse {cell}`, "));
            }
        }
        faults.sort_by(|a, b| b.size.total_cmp(&a.size));
        // A fault of the world itself takes precedence over one of its coarse form.
        faults.extend(whole.faults);
        let mut seen = BTreeSet::new();
        faults.retain(|fault| seen.insert((fault.kind.rule(), fault.step)));
        let heights = heights.map(|height| height as f32);
        Ok(Some(Self { faults, heights, spacing: grid.spacing(), coarse, windows }))
    }
}

/// Windows within the map, around its summit, the faults so far, what is drawn, and its centre.
fn choose_windows(world: &World, map: &Grid, whole: &Audit, spacing: f64) -> Result<Vec<Grid>> {
    let recipe = world.recipe();
    let middle = |points: &[[f64; 2]]| points.get(points.len() / 2).copied();
    let drawn =
        recipe.height.iter().filter(|step| !step.muted).filter_map(|step| match &step.action {
            Action::LakeStep(lake) => middle(&lake.points).or(Some(lake.center)),
            Action::RiverStep(river) => middle(&river.points),
            Action::Road(road) => middle(&road.points),
            _ => None,
        });
    let places = std::iter::once([whole.highest[0], whole.highest[2]])
        .chain(whole.faults.iter().map(|fault| fault.position))
        .chain(drawn)
        .chain([recipe.map.center]);
    let [from, to] = map.corners();
    let width = spacing * (WINDOW_SIZE - 1) as f64;
    let mut windows = Vec::new();
    for place in places {
        let covers = |grid: &Grid| {
            let [from, to] = grid.corners();
            (0..2).all(|axis| (from[axis]..=to[axis]).contains(&place[axis]))
        };
        if windows.len() < MAX_WINDOWS && covers(map) && !windows.iter().any(covers) {
            let origin = [0, 1]
                .map(|axis| (place[axis] - width / 2.0).min(to[axis] - width).max(from[axis]));
            windows.push(Grid::new(origin, spacing, [WINDOW_SIZE; 2])?);
        }
    }
    Ok(windows)
}

impl fmt::Display for MapAudit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |metres: f64| (100.0 * metres).round() / 100.0;
        match self.faults.len() {
            0 => write!(f, "no rule of water fails")?,
            1 => write!(f, "a rule of water fails, as the warning says")?,
            count => write!(f, "the rules of water fail, as {count} warnings say")?,
        }
        write!(f, "; the whole map was sampled every {} m", rounded(self.spacing))?;
        if let Some(cell) = self.coarse {
            write!(f, " with `--coarse {cell}`")?;
        }
        for (index, window) in self.windows.iter().enumerate() {
            let [from, to] = window.corners();
            let [x, z] = [0, 1].map(|axis| from[axis].midpoint(to[axis]).round() + 0.0);
            match index {
                0 => write!(
                    f,
                    ",\n  and in full detail {:.0} m around {x},{z}",
                    (to[0] - from[0]) / 2.0
                )?,
                _ => write!(f, " and {x},{z}")?,
            }
        }
        Ok(())
    }
}
