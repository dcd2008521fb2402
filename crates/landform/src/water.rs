//! Rivers and lakes, and preparing the bakes that they come from.

use crate::erosion::{Bake, Site};
use crate::grid::locate_area;
use crate::parallel::{for_each, lock};
use crate::{Error, Result, World};
use std::sync::{Arc, Mutex};

/// One stream, from its source or a lake's outlet down to its mouth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// Two or more, about one cell of the bake apart. The water never rises along them.
    pub points: Vec<RiverPoint>,
    /// What it flows into.
    pub mouth: Mouth,
}

/// A place in the middle of a river.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// (x, y, z), where y is the water level.
    pub position: [f64; 3],
    /// From bank to bank, in metres.
    pub width: f32,
    /// In m³/s, if one metre of rain runs off each year.
    pub discharge: f32,
}

/// Where a river ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mouth {
    /// In the sea.
    Sea,
    /// In a lake.
    Lake,
    /// At the border of what was eroded.
    Border,
    /// In a larger river, which has its last point too.
    River,
}

/// Standing water above sea level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// The height of its surface.
    pub level: f32,
    /// Its surface, in m².
    pub area: f64,
    /// Where it is deepest, as (x, z).
    pub deepest: [f64; 2],
    /// Where it overflows.
    pub outlet: [f64; 2],
    /// The north-west and the south-east corner of a rectangle around it.
    pub corners: [[f64; 2]; 2],
}

impl World {
    /// Makes the bakes of `Erode` for an area ahead of time, several at once where there are threads.
    /// Without this, each is made when it is first read.
    ///
    /// `progress` hears the share that is done, from 0 to 1, and cancels by returning `false`.
    ///
    /// # Errors
    /// If the area is not within the world or holds more than 65,536 islands, and when cancelled.
    pub fn prepare(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Result<()> {
        let mut jobs: Vec<_> = self.sites(from, to)?.into_iter().map(|site| (site, true)).collect();
        let (count, done) = (jobs.len() as f32, Mutex::new(0.0));
        for_each(&mut jobs, |(site, finished)| {
            let own = std::cell::Cell::new(0.0);
            let report = |share: f32| {
                let mut done = lock(&done);
                *done += share - own.replace(share);
                progress((*done / count).clamp(0.0, 1.0))
            };
            let bakes = self.compiled().bakes.as_ref();
            *finished = report(0.0)
                && bakes.and_then(|bakes| bakes.bake(site, &report)).is_some()
                && report(1.0);
        });
        jobs.iter().all(|(_, finished)| *finished).then_some(()).ok_or(Error::Cancelled)
    }

    /// The rivers that have a point in an area, each of them whole.
    ///
    /// # Errors
    /// If the area is not within the world, or holds more than 65,536 islands.
    pub fn rivers(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<River>> {
        let inside = |point: &RiverPoint| {
            (from[0]..=to[0]).contains(&point.position[0])
                && (from[1]..=to[1]).contains(&point.position[2])
        };
        let rivers = self.bakes_within(from, to)?.flat_map(|bake| bake.rivers.clone());
        Ok(rivers.filter(|river| river.points.iter().any(inside)).collect())
    }

    /// The lakes whose rectangle reaches into an area.
    ///
    /// # Errors
    /// As for [`Self::rivers`].
    pub fn lakes(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Lake>> {
        let touches = |lake: &Lake| {
            (0..2).all(|axis| {
                lake.corners[0][axis] <= to[axis] && lake.corners[1][axis] >= from[axis]
            })
        };
        Ok(self
            .bakes_within(from, to)?
            .flat_map(|bake| bake.lakes.clone())
            .filter(touches)
            .collect())
    }

    pub(crate) fn bakes_within(
        &self,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<impl Iterator<Item = Arc<Bake>>> {
        Ok(self
            .sites(from, to)?
            .into_iter()
            .filter_map(|site| self.compiled().bakes.as_ref()?.bake(&site, &|_| true)))
    }

    fn sites(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Site>> {
        let area = locate_area(from, to)?;
        let too_many = || {
            Error::Argument(
                "this area holds more than 65,536 islands to erode; ask for it in parts".into(),
            )
        };
        self.compiled()
            .bakes
            .as_ref()
            .map_or(Ok(vec![]), |bakes| bakes.sites.within(area).ok_or_else(too_many))
    }
}
