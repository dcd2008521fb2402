//! Queries for a world's rivers and lakes.

use super::World;
use crate::recipe::{Action, Step};
use crate::shapes::{DrawnLake, Feature};
use landform_core::base::{Diagnostic, Grid, Problem, Progress, Result, locate_area};
use landform_core::erosion::Extent;
use landform_core::water::LakeExt;
use landform_core::water::RiverExt;
use landform_core::water::{Lake, Mouth, River, RiverPoint, Waters};

impl World {
    /// The rivers that have a point in an area, each of them whole. From version 2 that can erode
    /// hundreds of kilometres beyond it, which [`Self::waters_within`] does not.
    ///
    /// # Errors
    /// If the area is not within the world, or holds more than 65,536 islands or tiles.
    pub fn rivers(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<River>> {
        Ok(self.waters(from, to, |_| true)?.rivers)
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
        self.find_waters([from, to], Extent::Whole, &progress)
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
        locate_area(from, to)?;
        // A river can cross a corner with no point in the area.
        let margin = self.0.compiled.erosion.as_ref().map_or(0.0, |erosion| 3.0 * erosion.cell());
        let [west, east] = [(from, -margin), (to, margin)]
            .map(|(corner, by)| corner.map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH)));
        let mut waters = self.find_waters([west, east], Extent::Clipped, &progress)?;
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

    /// Combines the waters of the erosion with the drawn lakes and rivers.
    fn find_waters(
        &self,
        area: [[f64; 2]; 2],
        extent: Extent,
        progress: Progress<'_>,
    ) -> Result<Waters> {
        let corners = locate_area(area[0], area[1])?;
        let erosion = self.0.compiled.erosion.as_ref();
        let mut waters = erosion.map_or(Ok(Waters::default()), |erosion| {
            erosion.waters(area, extent, self.threads(), progress)
        })?;
        for (_, feature) in &self.0.compiled.features {
            match feature {
                Feature::Lake(drawn_lake) => {
                    waters.rivers = waters
                        .rivers
                        .into_iter()
                        .flat_map(|river| outside(river, drawn_lake))
                        .collect();
                    waters.lakes.retain(|lake| drawn_lake.distance(lake.deepest) >= 0.0);
                    let own = if drawn_lake.touches(area) { drawn_lake.lakes() } else { &[] };
                    waters.lakes.extend(own.iter().filter(|lake| lake.touches(area)).cloned());
                }
                Feature::River(course) => {
                    let river = course.river(corners);
                    waters.rivers.extend(
                        river.filter(|river| extent == Extent::Clipped || river.touches(area)),
                    );
                }
                Feature::Road(_) => {}
            }
        }
        Ok(waters)
    }
}

/// The pieces of a river that lie outside a drawn lake.
fn outside(river: River, drawn_lake: &DrawnLake) -> Vec<River> {
    let is_drowned =
        |point: &RiverPoint| drawn_lake.distance([point.position[0], point.position[2]]) < 0.0;
    if !river.points.iter().any(is_drowned) {
        return vec![river];
    }
    let piece = |points: &[RiverPoint]| {
        let mouth = if points.last().is_some_and(is_drowned) { Mouth::Lake } else { river.mouth };
        River::new(river.id, points.to_vec(), mouth)
    };
    river.points.split_inclusive(is_drowned).filter(|points| points.len() >= 2).map(piece).collect()
}
