//! Telling the game which sites are near its cameras.

use crate::stream::Cameras;
use crate::{Terrain, TerrainState};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use landform::{Place, World};
use std::collections::BTreeMap;

/// The sites are listed again when a camera has moved this share of the radius.
const SLACK: f64 = 0.125;

/// A site has come within [`Terrain::site_radius`] of a camera. Spawn its village now.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SiteEntered {
    /// The terrain, whose recipe names the kinds.
    pub terrain: Entity,
    /// The site. Its position is [the world's](crate::FloatingOrigin::to_scene).
    pub site: Place,
}

/// A site that had [entered](SiteEntered) is no longer near any camera, or no longer exists.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SiteLeft {
    /// The terrain that had the site.
    pub terrain: Entity,
    /// The site, as it entered.
    pub site: Place,
}

type ById = BTreeMap<u64, Place>;

/// The sites that the game has been told of.
#[derive(Default)]
pub(crate) struct NearSites {
    known: ById,
    /// The cameras and the radius of the latest search, unless the land has changed since.
    pub searched: Option<(Vec<DVec2>, f64)>,
    /// That search, until it ends. It can have to wait for erosion.
    search: Option<Task<landform::Result<ById>>>,
}

impl NearSites {
    fn is_due(&self, cameras: &[DVec2], radius: f64) -> bool {
        let is_like = |(old, new): (&DVec2, &DVec2)| old.distance(*new) <= SLACK * radius;
        self.search.is_none()
            && !self.searched.as_ref().is_some_and(|(old, old_radius)| {
                (old.len(), *old_radius) == (cameras.len(), radius)
                    && old.iter().zip(cameras).all(is_like)
            })
    }
}

fn sites_near(world: &World, cameras: &[DVec2], radius: f64) -> landform::Result<ById> {
    let mut found = ById::new();
    for &camera in cameras {
        let is_near = |site: &Place| {
            camera.distance(DVec2::new(site.position[0], site.position[2])) <= radius
        };
        let sites = world.sites((camera - radius).into(), (camera + radius).into())?;
        found.extend(sites.into_iter().filter(is_near).map(|site| (site.id, site)));
    }
    Ok(found)
}

pub(crate) fn update(
    cameras: Cameras,
    mut terrains: Query<(Entity, &Terrain, &mut TerrainState)>,
    mut entered: MessageWriter<SiteEntered>,
    mut left: MessageWriter<SiteLeft>,
) {
    let cameras: Vec<_> = cameras
        .foci()
        .iter()
        .map(|focus| DVec2::new(focus.position[0], focus.position[2]))
        .collect();
    for (terrain, &Terrain { site_radius: radius, .. }, mut state) in &mut terrains {
        if let Some(result) = state.sites.search.as_mut().and_then(check_ready) {
            state.sites.search = None;
            match result {
                Ok(found) => {
                    let known = std::mem::replace(&mut state.sites.known, found.clone());
                    let gone = known.values().filter(|site| found.get(&site.id) != Some(site));
                    left.write_batch(gone.map(|&site| SiteLeft { terrain, site }));
                    let new = found.values().filter(|site| known.get(&site.id) != Some(site));
                    entered.write_batch(new.map(|&site| SiteEntered { terrain, site }));
                }
                Err(error) => state.fail(error),
            }
        }
        if let Some(world) = state.world().filter(|_| state.sites.is_due(&cameras, radius)).cloned()
        {
            let cameras = cameras.clone();
            state.sites.searched = Some((cameras.clone(), radius));
            let search = async move { sites_near(&world, &cameras, radius) };
            state.sites.search = Some(AsyncComputeTaskPool::get().spawn(search));
        }
    }
}
