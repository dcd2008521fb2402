//! Queries for a world's roads.

use super::World;
use crate::shapes::{Feature, MIN_GROUND_CELL, RoadCourse};
use landform_core::base::{Diagnostic, Error, Result, locate_area};

impl World {
    /// The (x, z) position at which each road that [`Self::roads`] reports as unbuildable is
    /// blocked.
    ///
    /// # Errors
    /// If the area is not within the world.
    pub fn road_blockages(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<[f64; 2]>> {
        let area = locate_area(from, to)?;
        let mut places = Vec::new();
        for (_, feature) in &self.0.compiled.features {
            let Feature::Road(course) = feature else { continue };
            course.prepare(area, self.threads());
            places.extend(course.blockage(area));
        }
        Ok(places)
    }

    /// The roads that pass through an area, each of them whole, in the recipe's order.
    ///
    /// # Errors
    /// If the area is not within the world, or with the line and the position of each road that
    /// might pass through it but cannot be built. The ground is as if such a road were not there.
    pub fn roads(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<RoadCourse>> {
        let (roads, errors) = self.find_roads(from, to)?;
        if errors.is_empty() {
            Ok(roads)
        } else {
            Err(Error::Recipe(self.0.environment.source.problems(errors)))
        }
    }

    /// As [`Self::roads`], leaving out those that cannot be built.
    pub(super) fn built_roads(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<RoadCourse>> {
        Ok(self.find_roads(from, to)?.0)
    }

    /// The roads of an area, and an error for each one that cannot be built.
    fn find_roads(
        &self,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<(Vec<RoadCourse>, Vec<Diagnostic>)> {
        let area = locate_area(from, to)?;
        let mut roads = Vec::new();
        let mut errors = Vec::new();
        for (step, feature) in &self.0.compiled.features {
            let Feature::Road(course) = feature else { continue };
            course.prepare(area, self.threads());
            match course.road(*step, area, &|places| self.land_under_road(places)) {
                Some(Ok(road)) => roads.push(road),
                Some(Err(message)) => {
                    errors.push(Diagnostic::on(format!("/height/{step}"), message))
                }
                None => {}
            }
        }
        Ok((roads, errors))
    }

    /// The ground's height and the level of any water at each place. Like a road's plan, it leaves
    /// out simulated detail that is far finer than a road.
    fn land_under_road(&self, places: &[[f64; 2]]) -> Vec<(f32, Option<f32>)> {
        let finest = self.coarse_cell().or(self.coarse_cells().first().copied());
        let coarse = finest
            .filter(|&cell| cell < MIN_GROUND_CELL)
            .map(|_| self.variant(|_, environment| environment.coarse = Some(MIN_GROUND_CELL)));
        let world = coarse.as_ref().unwrap_or(self);
        let [mut levels, mut depths, mut speeds] = [(); 3].map(|()| vec![0.0; places.len()]);
        world
            .cached(&world.0.samplers.water, &world.0.compiled.water)
            .fill_points(places, &mut [&mut levels, &mut depths, &mut speeds])
            .expect("there is a buffer for each channel");
        let sample = |(level, depth): (f32, f32)| (level - depth, (depth > 0.0).then_some(level));
        levels.into_iter().zip(depths).map(sample).collect()
    }
}
