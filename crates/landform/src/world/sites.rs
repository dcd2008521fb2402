//! Queries for the sites that a world finds for itself.

use super::World;
use super::nearest::check_search;
use crate::settlement::Place;
use crate::shapes::{corners, distance};
use landform_core::base::{Error, Grid, Result, locate_area, suggestion};

impl World {
    /// The recipe's sites from the north-west corner `from` up to, but not including, the south-east corner `to`, kind
    /// by kind. Only the land around each is eroded exactly.
    ///
    /// A [coarse](Self::coarse) world has no pads, and lists the sites as they are planned, which is far quicker. They
    /// have the same ids, but lie up to a few cells or a few hundred metres off, and a few find no room on the
    /// exact land.
    ///
    /// # Errors
    /// If a corner is outside the world, if they are swapped, or if the area has room for more than 65,536 sites of
    /// one kind.
    pub fn sites(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Place>> {
        locate_area(from, to)?;
        let all = (0..self.recipe().sites.len()).map(|kind| self.sites_of(kind, [from, to]));
        Ok(all.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The site of the kind with this name, or with `None` of any kind, that is nearest to (x, z) and at most
    /// `within` metres away.
    ///
    /// # Errors
    /// If no kind has that name, if the position is outside the world, or as for [`Self::sites`].
    pub fn nearest_site(
        &self,
        kind: Option<&str>,
        x: f64,
        z: f64,
        mut within: f64,
    ) -> Result<Option<Place>> {
        check_search([x, z], within)?;
        let kinds = &self.recipe().sites;
        if let Some(name) = kind.filter(|&name| kinds.iter().all(|own| own.name != name)) {
            let hint = suggestion(name, kinds.iter().map(|own| own.name.as_str()));
            return Err(Error::Argument(format!("no kind of site is called {name:?}; {hint}")));
        }
        let mut nearest = None;
        for (index, own) in
            kinds.iter().enumerate().filter(|(_, own)| kind.is_none_or(|name| own.name == name))
        {
            for reach in std::iter::successors(Some(own.spacing / 4.0), |reach| Some(2.0 * reach)) {
                let radius = libm::fmin(reach, within);
                let area = corners([[x, z]], radius + 1e-3)
                    .map(|corner| corner.map(|at| at.clamp(-Grid::REACH, Grid::REACH)));
                for site in self.sites_of(index, area)? {
                    let away = distance(site.at(), [x, z]);
                    if away <= within {
                        (nearest, within) = (Some(site), away);
                    }
                }
                if radius >= within {
                    break;
                }
            }
        }
        Ok(nearest)
    }

    fn sites_of(&self, kind: usize, area: [[f64; 2]; 2]) -> Result<Vec<Place>> {
        let Some(settlement) = &self.0.compiled.settlement else { return Ok(vec![]) };
        match &settlement.works {
            // A preview has only the pads that it shows.
            Some(works) if self.0.environment.preview.is_some() => {
                let squares = works.pads.within(locate_area(area[0], area[1])?, self.threads())?;
                let is_inside = |site: &&Place| {
                    (0..2).all(|axis| (area[0][axis]..area[1][axis]).contains(&site.at()[axis]))
                };
                let all = squares
                    .iter()
                    .flat_map(|square| &square.items)
                    .filter(|site| site.kind == kind)
                    .filter(is_inside);
                let mut sites: Vec<_> = all.copied().collect();
                sites.sort_by_key(|site| site.id);
                sites.dedup();
                Ok(sites)
            }
            works => {
                let coarse = works.is_none().then(|| self.coarse_cell().unwrap_or(0.0));
                settlement.sites.list(kind, area, coarse, self.threads())
            }
        }
    }
}
