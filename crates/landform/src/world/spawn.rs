//! Finding a flat, dry site near a position.

use super::{Channel, Target, World};
use crate::shapes::distance;
use landform_core::base::{Error, Grid, Result, locate, require, suggestion};
use landform_core::program::Sampler;
use landform_core::program::SamplerExt;
use std::f64::consts::TAU;

/// Candidates are at least their distance from the centre divided by this apart, which bounds their
/// number.
const DISTANCE_PER_GAP: f64 = 100.0;
/// Points on a candidate's rim that must be suitable too.
const RIM_POINTS: usize = 8;
/// The spacing in metres of the samples that look for water in a site, so that no brook slips
/// between them.
const DRY_SPACING: f64 = 0.25;
/// The most such samples from a site's centre to its rim.
const MAX_DRY_SAMPLES: f64 = 128.0;

options! {
    /// The requirements of a site for [`World::find_site`].
    pub struct Site {
        /// The radius of the ground that must be flat and dry, in metres.
        radius: f64 = 2.0,
        /// The site's maximum slope, in degrees.
        max_slope: f64 = 10.0,
        /// The site's minimum height, in metres.
        above: f64 = 0.5,
        /// How far to search, in metres.
        within: f64 = 2000.0,
        /// The name of the band that the site must lie on.
        band: Option<String> = None,
        /// The most metres from the site to a river, a lake or the sea.
        water_within: Option<f64> = None,
    }
}

impl World {
    /// A flat, dry place near (x, z), as (x, y, z): somewhere to spawn a player or to build.
    ///
    /// The search moves outwards in rings, ever more coarsely, and tests each candidate's centre
    /// and eight points around it. The whole disc must be dry: it is sampled every 25 cm, or with a
    /// radius above 32 m on a grid of 257 × 257.
    ///
    /// # Errors
    /// If the position is outside the world, if a length of `site` is negative or not finite, or if it names no band.
    pub fn find_site(&self, x: f64, z: f64, site: &Site) -> Result<Option<[f64; 3]>> {
        require!(locate(x, z).is_some(), "({x}, {z}) is outside the world, which ends at 1e10 m");
        let is_length = |length: f64| (0.0..=Grid::REACH).contains(&length);
        require!(
            [site.radius, site.within, site.water_within.unwrap_or(0.0)].into_iter().all(is_length),
            "a site's `radius`, `within` and `water_within` must be from 0 to 1e10 m"
        );
        require!(
            site.max_slope.is_finite() && !site.above.is_nan(),
            "a site's `max_slope` and `above` must be numbers"
        );
        let names = self.bands().iter().map(|band| band.name.as_str());
        let find = |name: &String| {
            let unknown = || {
                Error::Argument(format!(
                    "no band is called {name:?}; {}",
                    suggestion(name, names.clone())
                ))
            };
            names.clone().position(|own| own == name).ok_or_else(unknown)
        };
        let band = site.band.as_ref().map(find).transpose()?;
        if site.above > self.bounds()[1].into() || site.max_slope < 0.0 {
            return Ok(None);
        }
        let sampler = self.sampler(&[Channel::Height, Channel::Slope, Channel::WaterDepth])?;
        let water = self.sampler(&[Channel::WaterDepth])?;
        let band = band
            .map(|index| self.sampler(&[Channel::Band]).map(|sampler| (sampler, index as f32)))
            .transpose()?;
        let search = Search { world: self, sampler, water, band, site, center: [x, z] };
        let gap = |distance: f64| {
            libm::fmax(
                libm::fmax(site.radius, self.recipe().slope_step),
                distance / DISTANCE_PER_GAP,
            )
        };
        let mut rings =
            std::iter::successors(Some(0.0), |&distance| Some(distance + gap(distance)))
                .take_while(|&distance| distance <= site.within)
                .map(|distance| Ring {
                    distance,
                    candidates: (TAU * distance / gap(distance)) as usize + 1,
                })
                .peekable();
        // Rings that share their tiles are searched together, one sector after the other.
        let width = search.sampler.tiling().map_or(0.0, |tiling| tiling.width);
        while let Some(first) = rings.next() {
            let mut group = vec![first];
            group.extend(std::iter::from_fn(|| {
                rings.next_if(|ring| ring.distance < first.distance + width)
            }));
            let sectors = if width > 0.0 { (TAU * first.distance / width) as usize + 1 } else { 1 };
            if let Some([x, z]) = search.first_in(&group, sectors.min(first.candidates))? {
                return Ok(Some([x, self.height_at(x, z).into(), z]));
            }
        }
        Ok(None)
    }
}

/// A circle of evenly spaced candidates around the search's centre.
#[derive(Clone, Copy)]
struct Ring {
    distance: f64,
    candidates: usize,
}

impl Ring {
    fn place(self, [x, z]: [f64; 2], index: usize) -> [f64; 2] {
        let (sin, cos) = libm::sincos(TAU * index as f64 / self.candidates as f64);
        [x + self.distance * cos, z + self.distance * sin]
    }
}

struct Search<'a> {
    world: &'a World,
    /// Samples the band, with the index that it must have.
    band: Option<(Sampler, f32)>,
    /// Samples the height, the slope and the water depth.
    sampler: Sampler,
    /// Samples the water depth alone.
    water: Sampler,
    site: &'a Site,
    center: [f64; 2],
}

impl Search<'_> {
    /// The first suitable candidate on the innermost ring that has one.
    fn first_in(&self, mut rings: &[Ring], sectors: usize) -> Result<Option<[f64; 2]>> {
        let mut best = None;
        for sector in 0..sectors {
            for (index, ring) in rings.iter().enumerate() {
                let [from, to] = [sector, sector + 1].map(|edge| edge * ring.candidates / sectors);
                let candidates: Vec<_> =
                    (from..to).map(|index| ring.place(self.center, index)).collect();
                if let Some(found) = self.first_of(&candidates)? {
                    best = Some(found);
                    rings = &rings[..index];
                    break;
                }
            }
        }
        Ok(best)
    }

    /// The first candidate whose centre and rim are both suitable, and which is dry all over.
    fn first_of(&self, candidates: &[[f64; 2]]) -> Result<Option<[f64; 2]>> {
        let rim = Ring { distance: self.site.radius, candidates: RIM_POINTS };
        for (&place, _) in
            candidates.iter().zip(self.suitability(candidates)?).filter(|(_, suits)| *suits)
        {
            let around: [_; RIM_POINTS] = std::array::from_fn(|index| rim.place(place, index));
            if !self.suitability(&around)?.contains(&false)
                && self.has_water_near(place)?
                && self.is_dry(place)?
            {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    fn has_water_near(&self, [x, z]: [f64; 2]) -> Result<bool> {
        let Some(within) = self.site.water_within else { return Ok(true) };
        for target in [Target::River, Target::Lake, Target::Coast] {
            if self.world.nearest(target, x, z, within)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the disc around a place has no water.
    fn is_dry(&self, place: [f64; 2]) -> Result<bool> {
        let spacing = libm::fmax(DRY_SPACING, self.site.radius / MAX_DRY_SAMPLES);
        let reach = (self.site.radius / spacing).ceil();
        let side = 2 * reach as usize + 1;
        // A disc that leaves the world is no site.
        let Ok(grid) = Grid::new(place.map(|at| at - reach * spacing), spacing, [side; 2]) else {
            return Ok(false);
        };
        let mut depths = vec![0.0; grid.count()];
        self.water.fill(&grid, &mut [&mut depths])?;
        // Water that only grazes the rim shows first in the samples just beyond it.
        let is_inside = |index: usize| {
            distance(grid.position(index % side, index / side), place) < self.site.radius + spacing
        };
        Ok(!(0..grid.count()).any(|index| depths[index] > 0.0 && is_inside(index)))
    }

    /// Whether each point is high, flat and dry enough.
    fn suitability(&self, points: &[[f64; 2]]) -> Result<Vec<bool>> {
        let [mut heights, mut slopes, mut depths] = [(); 3].map(|()| vec![0.0; points.len()]);
        self.sampler.fill_points(points, &mut [&mut heights, &mut slopes, &mut depths])?;
        let mut bands = vec![0.0; points.len()];
        if let Some((sampler, _)) = &self.band {
            sampler.fill_points(points, &mut [&mut bands])?;
        }
        let suits = |i: usize| {
            self.band.as_ref().is_none_or(|(_, wanted)| bands[i] == *wanted)
                && f64::from(heights[i]) >= self.site.above
                && f64::from(slopes[i]) <= self.site.max_slope
                && depths[i] == 0.0
        };
        Ok((0..points.len()).map(suits).collect())
    }
}
