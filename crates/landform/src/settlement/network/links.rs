//! Which sites get a road: about those of the relative neighbourhood graph (Toussaint, 1980), in which two sites
//! are neighbours unless a third is nearer to both.

use super::lattice::LONGEST;
use super::{Link, NetworkSpec};
use crate::settlement::memo::{Memo, Stage};
use crate::settlement::sites::Candidate;
use crate::settlement::{Area, Sites, squares};
use crate::shapes::{corners, distance, overlap};
use landform_core::tiles::{Address, Store};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A third site must be nearer to both than this share of their distance. Below 1, there are some loops.
const NEARER: f64 = 0.92;
/// The most links that start in one square.
pub(super) const MAX_LINKS: usize = 1 << 10;

/// The two sites of a link.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pair {
    pub id: Link,
    pub ends: [Candidate; 2],
    /// The square of its start, and its index among the links of that.
    pub square: [i64; 2],
    pub index: usize,
}

impl Pair {
    pub fn length(&self) -> f64 {
        distance(self.ends[0].place.at(), self.ends[1].place.at())
    }
}

/// The links of one network.
#[derive(Debug)]
pub(super) struct Links {
    network: usize,
    pub spec: NetworkSpec,
    pub sites: Sites,
}

impl Links {
    pub fn new(
        identity: u64,
        (network, spec): (usize, &NetworkSpec),
        sites: &Sites,
        store: &Arc<Store>,
    ) -> Arc<Memo<Self>> {
        Memo::new(identity, Self { network, spec: spec.clone(), sites: sites.clone() }, store)
    }

    fn spacing(&self) -> f64 {
        self.sites.spacing(self.spec.kinds[0])
    }

    fn candidates(&self, area: Area) -> Vec<Candidate> {
        self.spec.kinds.iter().flat_map(|&kind| self.sites.candidates(kind, area)).collect()
    }

    /// The furthest that any site of the network lies from its candidate.
    pub fn wander(&self) -> f64 {
        self.spec.kinds.iter().map(|&kind| self.sites.wander(kind)).fold(0.0, libm::fmax)
    }
}

impl Memo<Links> {
    /// The links that come within `margin` of an area, which can depend on their length.
    pub fn near(&self, area: Area, margin: impl Fn(f64) -> f64) -> Vec<Pair> {
        let longest = LONGEST * self.spacing();
        let [from, to] = corners(area, margin(longest));
        // A link starts at its western end.
        let starts = [[from[0] - longest, from[1] - longest], [to[0], to[1] + longest]];
        let all = squares(starts, self.spacing()).flat_map(|square| self.square(square).to_vec());
        all.filter(|link| {
            overlap(area, corners(link.ends.map(|end| end.place.at()), margin(link.length())))
        })
        .collect()
    }
}

impl Stage for Links {
    type Item = Pair;

    fn make(&self, address: Address) -> Vec<Pair> {
        let (square, spacing) = (address.index(), self.spacing());
        let own = [0, 1].map(|by| square.map(|index| (index + by) as f64 * spacing));
        let mut links = Vec::new();
        for from in self
            .candidates(own)
            .into_iter()
            .filter(|from| squares([from.place.at(); 2], spacing).eq([square]))
        {
            let start = from.place.at();
            let others = self.candidates(corners([start], LONGEST * spacing));
            for &to in others.iter().filter(|to| to.place.at() > start) {
                let length = distance(start, to.place.at());
                let is_between = |third: &Candidate| {
                    [start, to.place.at()]
                        .iter()
                        .all(|&end| distance(third.place.at(), end) < NEARER * length)
                };
                if length <= LONGEST * spacing
                    && links.len() < MAX_LINKS
                    && !others.iter().any(is_between)
                {
                    let id = Link { network: self.network, from: from.place.id, to: to.place.id };
                    links.push(Pair { id, ends: [from, to], square, index: links.len() });
                }
            }
        }
        links
    }
}
