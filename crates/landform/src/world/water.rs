//! Queries for a world's rivers and lakes.

use super::World;
use crate::compile::Compiled;
use crate::recipe::{Action, Step};
use crate::shapes::{Loss, corners, direction_at, overlap};
use landform_core::base::{Diagnostic, Grid, Problem, Progress, Result, Threads, locate_area};
use landform_core::erosion::Extent;
use landform_core::water::LakeExt;
use landform_core::water::RiverExt;
use landform_core::water::{Lake, River, Waters};

impl World {
    /// The rivers that have a point in an area, each of them whole. From version 2 that can erode
    /// hundreds of kilometres beyond it, which [`Self::waters_within`] does not.
    ///
    /// # Errors
    /// If the area is not within the world, or holds more than 65,536 islands or tiles.
    pub fn rivers(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<River>> {
        Ok(self.find_waters([from, to], Extent::WHOLE.without_lakes(), &|_| true)?.rivers)
    }

    /// The lakes that reach into an area. With version 1, it is enough that a lake's bounding box
    /// does.
    ///
    /// # Errors
    /// As for [`Self::rivers`].
    pub fn lakes(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Lake>> {
        Ok(self.waters(from, to, |_| true)?.lakes)
    }

    /// The rivers and the lakes of an area together, for which each tile is made only once.
    ///
    /// `progress` receives the fraction that is done, from 0 to 1, and cancels by returning
    /// `false`.
    ///
    /// # Errors
    /// As for [`Self::rivers`], and when cancelled.
    pub fn waters(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<Waters> {
        self.find_waters([from, to], Extent::WHOLE, &progress)
    }

    /// As [`Self::waters`], with each river cut at the area's border, so that nothing far outside
    /// is eroded. The pieces of one river have the same [id](River::id) in every area.
    ///
    /// # Errors
    /// As for [`Self::waters`].
    pub fn waters_within(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<Waters> {
        self.clipped_waters([from, to], Extent::CLIPPED, &progress)
    }

    pub(super) fn clipped_waters(
        &self,
        [from, to]: [[f64; 2]; 2],
        extent: Extent,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        locate_area(from, to)?;
        // A river can cross a corner with no point in the area.
        let margin = self.0.compiled.erosion.as_ref().map_or(0.0, |erosion| 3.0 * erosion.cell());
        let [west, east] = [(from, -margin), (to, margin)]
            .map(|(corner, by)| corner.map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH)));
        let mut waters = self.find_waters([west, east], extent, progress)?;
        waters.rivers = waters.rivers.iter().flat_map(|river| river.clipped([from, to])).collect();
        waters.lakes.retain(|lake| lake.touches([from, to]));
        Ok(waters)
    }

    /// A warning for each place near an area where a river runs onto ground that `Erode` keeps, and
    /// is dammed by it. This erodes the land around all kept ground there.
    ///
    /// # Errors
    /// If the area is not within the world.
    pub fn keep_warnings(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Problem>> {
        let area = locate_area(from, to)?;
        let dams =
            self.0.compiled.erosion.iter().flat_map(|erosion| erosion.dams(area, self.threads()));
        let is_erode = |step: &Step| !step.muted && matches!(step.action, Action::Erode(_));
        let path = format!(
            "/height/{}/keep",
            self.recipe().height.iter().position(is_erode).unwrap_or_default()
        );
        let warning = |[x, z]: [f64; 2]| {
            let cure = "leave a gap in `keep` there, or move what it protects";
            Diagnostic::on(&path, format!("kept ground blocks a river at {x:.0},{z:.0}; {cure}"))
        };
        Ok(self.0.environment.source.problems(dams.map(warning).collect()))
    }

    /// A warning for each step that leaves no room for earlier water in an area, with a place: a lake
    /// that it drains, or a river that it dams, buries or cuts off. This erodes the whole area if
    /// any step follows `Erode`.
    ///
    /// # Errors
    /// As for [`Self::rivers`].
    pub fn water_warnings(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Problem>> {
        let area = locate_area(from, to)?;
        let Compiled { captures, stages, hydrography, .. } = &self.0.compiled;
        let mut losses = Vec::new();
        for (step, capture) in captures {
            capture.prepare(area, self.threads());
            let own = capture.losses(area).into_iter();
            losses.extend(
                own.filter(|&(_, at)| overlap([from, to], [at; 2])).map(|loss| (*step, loss)),
            );
        }
        if !stages.is_empty() {
            let rivers = hydrography.courses([from, to], self.threads())?;
            let rivers: Vec<_> =
                rivers.iter().flat_map(|river| river.clipped([from, to])).collect();
            for stage in stages {
                losses.extend(
                    hydrography.losses(stage, &rivers).into_iter().map(|loss| (stage.step, loss)),
                );
            }
        }
        let kind = |&(step, (loss, _)): &(usize, (Loss, [f64; 2]))| (step, loss as u8);
        losses.sort_by_key(kind);
        losses.dedup_by_key(|loss| kind(loss));
        let warning =
            |(step, (loss, at))| Diagnostic::on(format!("/height/{step}"), describe(loss, at));
        Ok(self.0.environment.source.problems(losses.into_iter().map(warning).collect()))
    }

    /// The unit direction of the nearest river's course at each position, or zero if none is near.
    pub(crate) fn river_directions(&self, places: &[[f64; 2]]) -> Result<Vec<[f32; 2]>> {
        /// No simulated river's bank is further from its course than this many cells.
        const MAX_HALF_WIDTH: f64 = 10.0;
        let margin = self.0.compiled.erosion.as_ref().map_or(0.0, |erosion| erosion.cell());
        let area = corners(places.iter().copied(), MAX_HALF_WIDTH * margin)
            .map(|corner| corner.map(|at| at.clamp(-Grid::REACH, Grid::REACH)));
        let rivers = self.0.compiled.hydrography.courses(area, &Threads::Caller)?;
        Ok(places.iter().map(|&at| direction_at(&rivers, at)).collect())
    }

    fn find_waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        locate_area(area[0], area[1])?;
        self.0.compiled.hydrography.waters(area, extent, self.threads(), progress)
    }
}

/// The warning about a loss of water at a place.
fn describe(loss: Loss, [x, z]: [f64; 2]) -> String {
    let place = format!("{x:.0},{z:.0}");
    let cure = "move this further away, or make it meet that water at its level";
    match loss {
        Loss::DrainedLake => {
            format!("this cuts into a higher lake at {place}, and drains it; {cure}")
        }
        Loss::SpillingLake => format!(
            "this cuts into a higher lake at {place}, which is too large to drain and spills into it; {cure}"
        ),
        Loss::DammedRiver => format!(
            "this dams a river at {place}, which lies below it and ends in a dry bed; {cure}"
        ),
        Loss::BuriedRiver => format!(
            "this raises the ground over a river at {place}, which ends there; move this above the step that makes the river"
        ),
        Loss::StrandedRiver => format!(
            "this lifts the sea floor at {place}, so a river no longer reaches the sea; move this above the step that makes the river"
        ),
        Loss::SeveredRiver => format!(
            "this valley cuts off a river at {place}, which ends in a dry bed; move this further away, or lower its `blend`"
        ),
    }
}
