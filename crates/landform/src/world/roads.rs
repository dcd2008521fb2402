//! Queries for a world's roads.

use super::World;
use crate::build::{Lower, Version};
use crate::compile::Settlement;
use crate::recipe::Road;
use crate::settlement::Course as Stretch;
use crate::shapes::{Course, Feature, MIN_GROUND_CELL, RoadCourse, Station, smoothed};
use landform_core::base::{Diagnostic, Error, Result, locate_area, ticks};
use landform_core::program::Sampler;
use landform_core::tiles::Store;
use std::sync::Arc;

/// A network's bridge ends where the ground is at most this many metres below its road.
const MAX_ABUTMENT: f64 = 0.03;
/// The index of the field `road` among the channels that a road is planned on.
const ROAD_CHANNEL: usize = 3;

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

    /// The roads that pass through an area: first those of the steps, each of them whole, and then those of the
    /// networks, which are cut up to a kilometre outside it. Where links share a way, each of them has it.
    ///
    /// A [coarse](Self::coarse) world has no network on its ground, and lists the roads as they are planned, which is
    /// far quicker. They lie up to a few cells or a few hundred metres off, and have neither hairpins nor
    /// crossings.
    ///
    /// # Errors
    /// If the area is not within the world or is too wide, or with the line and the position of each `Road` that
    /// might pass through it but cannot be built. The ground is as if such a road were not there.
    pub fn roads(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<RoadCourse>> {
        Ok([self.drawn_roads(from, to)?, self.network_roads(from, to, true)?].concat())
    }

    /// Plans a road at run time, on this world's land with its edits, as the step `Road` would below all others. The
    /// ground stays as it is; [`Edit::path`](crate::Edit::path) lays a road.
    ///
    /// # Errors
    /// If a parameter is out of range, or with the place where the road cannot be built.
    pub fn plan_road(&self, road: &Road) -> Result<RoadCourse> {
        let alone = crate::Recipe::from_ron(&crate::Recipe::new([road.clone()]).to_ron());
        let mistake = match alone {
            Err(Error::Recipe(mut problems)) => Some(problems.remove(0).message),
            _ => road.check().err().map(|(_, message)| message),
        };
        mistake.map_or(Ok(()), |message| Err(Error::Argument(message)))?;
        let fine = self.no_finer_than_roads();
        let world = fine.as_ref().unwrap_or(self);
        let ground = world.plan(&world.0.compiled, &world.0.compiled.road_ground);
        // The plan is of no use to anyone else, so it gets a store of its own.
        let course = Course::new(
            0,
            road.spec(Version::NEWEST),
            &road.points,
            ground,
            &Arc::<Store>::default(),
        );
        let area = course.corners().map(|corner| corner.map(ticks));
        let planned =
            course.road(self.recipe().height.len(), area, &|places| self.land_under_road(places));
        planned.expect("a road lies within its own corners").map_err(Error::Argument)
    }

    /// As [`Self::roads`], without those of the networks.
    pub(super) fn drawn_roads(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<RoadCourse>> {
        let (roads, errors) = self.find_roads(from, to)?;
        if errors.is_empty() {
            Ok(roads)
        } else {
            Err(Error::Recipe(self.0.environment.source.problems(errors)))
        }
    }

    /// As [`Self::roads`], leaving out those that cannot be built.
    pub(super) fn built_roads(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<RoadCourse>> {
        Ok([self.find_roads(from, to)?.0, self.network_roads(from, to, true)?].concat())
    }

    /// Whether the recipe or its edits have any road.
    pub(super) fn has_roads(&self) -> bool {
        self.0.compiled.road_ground[ROAD_CHANNEL].bounds[1] > 0.0
    }

    /// As [`Self::built_roads`], for an area that is within the world. Crossings take time to find.
    pub(super) fn roads_for_walking(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        with_crossings: bool,
    ) -> Vec<RoadCourse> {
        let is_built =
            matches!(self.0.compiled.settlement, Some(Settlement { works: Some(_), .. }));
        let network =
            is_built.then(|| self.network_roads(from, to, with_crossings).unwrap_or_default());
        [self.find_roads(from, to).unwrap_or_default().0, network.unwrap_or_default()].concat()
    }

    /// Samples the height, the depth of water, the built-in field `road`, and a field or else 0.
    pub(super) fn walking_sampler(&self, field: Option<&str>) -> Result<Sampler> {
        let channels = Vec::from_iter(field.map(|name| super::Channel::Field(name.into())));
        let compiled = self.compiled_for(&channels)?;
        let none = landform_core::program::Output {
            id: landform_core::program::Builder::ZERO,
            bounds: [0.0; 2],
        };
        let own = self.outputs(compiled, &channels)?.pop().unwrap_or(none);
        Ok(self.plan(
            compiled,
            &[compiled.height, compiled.water[1], compiled.road_ground[ROAD_CHANNEL], own],
        ))
    }

    fn network_roads(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        with_crossings: bool,
    ) -> Result<Vec<RoadCourse>> {
        let area = locate_area(from, to)?;
        let Some(Settlement { networks: Some(networks), works, .. }) = &self.0.compiled.settlement
        else {
            return Ok(vec![]);
        };
        let step = self.recipe().height.len();
        let Some(roads) = works.as_ref().and_then(|works| works.roads.as_ref()) else {
            let planned = |(link, width, line): (_, f64, Vec<_>)| {
                let places = smoothed(&line);
                let points = places.iter().zip(self.land_under_road(&places));
                let points = points
                    .map(|(&[x, z], (ground, water))| [x, water.unwrap_or(ground).into(), z])
                    .collect();
                RoadCourse {
                    step,
                    points,
                    width: width as f32,
                    crossings: vec![],
                    link: Some(link),
                }
            };
            return Ok(networks
                .plans([from, to], self.coarse_cell().unwrap_or(0.0), self.threads())?
                .into_iter()
                .map(planned)
                .collect());
        };
        let squares = roads.within(area, self.threads())?;
        let road = |Stretch { link, pieces }| {
            let width = self.recipe().networks[link.network].width as f32;
            let mut road =
                RoadCourse { step, points: vec![], width, crossings: vec![], link: Some(link) };
            for (spec, stations) in pieces {
                road.points.extend(
                    stations.iter().skip(usize::from(!road.points.is_empty())).map(Station::point),
                );
                if with_crossings {
                    road.crossings.extend(spec.crossings(
                        &stations,
                        &|places| self.land_under_road(places),
                        MAX_ABUTMENT,
                    ));
                }
            }
            road
        };
        Ok(networks
            .courses(squares.iter().flat_map(|square| &square.items), [from, to])
            .into_iter()
            .map(road)
            .collect())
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

    /// This world without the simulated detail that is far finer than a road, if it has any.
    fn no_finer_than_roads(&self) -> Option<Self> {
        let finest = self.coarse_cell().or(self.coarse_cells().first().copied());
        finest.filter(|&cell| cell < MIN_GROUND_CELL)?;
        Some(self.variant(|_, environment| environment.coarse = Some(MIN_GROUND_CELL)))
    }

    /// The ground's height and the level of any water at each place. Like a road's plan, it leaves
    /// out simulated detail that is far finer than a road.
    fn land_under_road(&self, places: &[[f64; 2]]) -> Vec<(f32, Option<f32>)> {
        let coarse = self.no_finer_than_roads();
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
