//! Auditing an area against the rules of water.
//!
//! `survey` samples a grid. `jumps` zooms in between its samples, `lakes` and `lists` compare the
//! samples with each other and with the lists of rivers, lakes and crossings, and `blame` finds the
//! step behind each finding. `fault` describes the results.

mod blame;
mod fault;
mod jumps;
mod lakes;
mod lists;
mod survey;
#[cfg(test)]
mod tests;

pub(super) use blame::audited_steps;
pub use fault::{Fault, FaultKind};

use super::World;
use crate::shapes::Point;
use landform_core::base::{Error, Grid, Result, require};
use survey::{Probe, Survey};

/// Heights that differ by at most this many metres count as equal.
const TOLERANCE: f32 = 0.05;
/// The most samples that one audit holds in memory.
const MAX_SAMPLES: usize = 1 << 25;

/// The result of [`World::audit`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The worst place for each kind of fault and each step, the largest fault first.
    pub faults: Vec<Fault>,
    /// The lowest sample of the ground, as (x, y, z).
    pub lowest: [f64; 3],
    /// The highest sample of the ground, as (x, y, z).
    pub highest: [f64; 3],
}

/// A place where a rule fails, before it is known whether a step asked for that.
#[derive(Clone, Copy, Debug)]
struct Finding {
    kind: FaultKind,
    at: Point,
    /// The position whose sample contradicts the one at `at`. `None` if a list contradicts it.
    other: Option<Point>,
    /// The size of the fault in metres.
    size: f32,
}

impl World {
    /// Checks the area of a grid against the rules of water, to within 5 cm:
    ///
    /// 1. The ground is continuous, unless a step asks for a jump.
    /// 2. Water meets the ground at every shore, and its surface is continuous.
    /// 3. A lake is level. A river never rises, and ends in the water that its mouth names.
    /// 4. The lists of rivers, lakes and crossings describe the water that is sampled.
    ///
    /// The audit samples the grid, and zooms in on the most suspect pairs of neighbours until they
    /// are 2 mm apart. So a steep slope is no fault, and a fault that is much shorter than the
    /// grid's spacing can be missed. The land above the first `Erode`, `Lake`, `River` or `Road`
    /// is taken as it is, and so is the work of `Erode` in versions 1 and 2.
    ///
    /// `progress` receives the fraction that is done, from 0 to 1, and cancels by returning
    /// `false`.
    ///
    /// ```
    /// let world = landform::World::preset("island")?;
    /// let grid = landform::Grid::new([-256.0; 2], 4.0, [129; 2])?;
    /// for fault in world.audit(&grid, |_| true)?.faults {
    ///     println!("{}", fault.problem);
    /// }
    /// # Ok::<(), landform::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the grid has more than 2²⁵ samples, or covers more than 65,536 islands or tiles, and when
    /// cancelled.
    pub fn audit(&self, grid: &Grid, progress: impl Fn(f32) -> bool + Sync) -> Result<Audit> {
        /// The fraction of the time that has passed after each stage, for land that must be eroded.
        const SURVEYED: f32 = 0.7;
        const ZOOMED: f32 = 0.8;
        const LISTED: f32 = 0.9;
        require!(
            grid.count() <= MAX_SAMPLES,
            "an audit takes at most {MAX_SAMPLES} samples, not {}; audit the area in parts",
            grid.count()
        );
        let report = |share: f32| progress(share).then_some(()).ok_or(Error::Cancelled);
        let probe = Probe::new(self);
        let survey = Survey::new(&probe, grid, |share| progress(SURVEYED * share))?;
        let [lowest, highest] = survey.extremes();
        let steps = audited_steps(self);
        let mut faults = Vec::new();
        if !steps.is_empty() {
            let mut findings = jumps::find(&probe, &survey, &|| progress(SURVEYED))?;
            findings.extend(lakes::tilts(&survey));
            report(ZOOMED)?;
            let lists = lists::Check::new(&survey);
            findings.extend(lists.run(self, &|_| progress(ZOOMED))?);
            report(LISTED)?;
            let blamed = blame::assign(self, &steps, &lists, findings, &|_| progress(LISTED))?;
            faults = fault::worst(self, blamed);
        }
        report(1.0)?;
        Ok(Audit { faults, lowest, highest })
    }
}
