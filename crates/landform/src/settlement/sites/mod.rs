//! Finding sites.
//!
//! Each square of a kind's lattice has a *candidate*: the best place that `survey` finds on coarse land. Finer
//! surveys move it a little, and `pad` settles it on exact land.

mod pad;
mod survey;

pub(crate) use pad::CUT_SLOPE as PAD_CUT_SLOPE;

use super::memo::{Memo, Stage};
use super::{Area, check_squares, squares};
use crate::schema::choice;
use crate::shapes::{Figure, Point, SquarePlanner, corners, distance, overlap};
use landform_core::base::{Fingerprint, Grid, Result, Threads};
use landform_core::program::Sampler;
use landform_core::tiles::{Address, Store};
use landform_noise::engine::derive_seed;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The samples of the first survey across a square.
const SAMPLES_PER_SQUARE: f64 = 24.0;
/// Each further survey is this many times finer, until its samples are at most `FINEST_STEP` metres apart.
const REFINEMENT: f64 = 4.0;
const FINEST_STEP: f64 = 256.0;
/// A site keeps this share of its square's width from the border.
const BORDER: f64 = 0.16;
/// The least distance between the rims of two pads.
const PAD_GAP: f64 = 16.0;
/// The width over which the field `site` fades around a pad. The ground is still level there.
pub(crate) const PAD_RIM: f64 = 1.5;

choice! {
    /// A landform that a kind of site is found on.
    pub enum Landmark {
        /// The highest summit.
        Peak,
        /// The saddle between two summits.
        Pass,
        /// The bank of the largest river, where it meets the sea.
        Mouth,
        /// The shore of the most sheltered bay.
        Harbour,
    }
}

/// One site of the recipe's `sites`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// An identifier that is the same in any query and on every machine. It depends only on the seed, the kind's
    /// name, and the site's square or its stated position.
    pub id: u64,
    /// The index of the site's kind in [`Recipe::sites`](crate::Recipe::sites).
    pub kind: usize,
    /// The middle of the pad, as (x, y, z).
    pub position: [f64; 3],
    /// The pad's radius in metres.
    pub radius: f32,
    /// The direction that the site faces, in degrees clockwise from north: towards water, or else downhill.
    pub heading: f32,
    /// How good the place is for its kind, from 0 to 1.
    pub score: f32,
}

impl Place {
    pub(crate) fn at(&self) -> Point {
        [self.position[0], self.position[2]]
    }
}

/// The settings of one kind of site.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SiteSpec {
    pub seed: u64,
    pub spacing: f64,
    pub radius: f64,
    #[serde(serialize_with = "serialize_landmark")]
    pub landmark: Option<Landmark>,
    /// The greatest gradient under the pad.
    pub max_slope: f64,
    /// Whether a site must be near a river, a lake or the coast, and the earlier kinds that do as well.
    pub near_waters: [bool; 3],
    pub near_kinds: Vec<usize>,
    pub within: f64,
    pub chance: f64,
    pub stated: Vec<Point>,
}

fn serialize_landmark<S: serde::Serializer>(
    landmark: &Option<Landmark>,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    landmark.map(|own| own as u8).serialize(to)
}

impl SiteSpec {
    /// The distance between the samples of each survey.
    pub fn steps(&self) -> Vec<f64> {
        let finer = |step: &f64| (*step > FINEST_STEP).then_some(step / REFINEMENT);
        std::iter::successors(Some(self.spacing / SAMPLES_PER_SQUARE), finer).collect()
    }
}

/// The land that a kind of site is looked for on. Each sampler has these channels: the height, how well the kind's
/// limits are met, the depths of the sea and of a lake, how near a river's bank is from 0 to 1, and the discharge.
#[derive(Debug)]
pub(crate) struct SiteLands {
    /// One for each of [`SiteSpec::steps`].
    pub surveys: Vec<Sampler>,
    pub exact: Sampler,
    pub fingerprint: u64,
}

/// A site as coarse land shows it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub place: Place,
    /// Its square, and its index among the candidates of that.
    square: [i64; 2],
    index: usize,
    is_stated: bool,
}

/// The candidates of one kind.
#[derive(Debug)]
struct Search {
    kind: usize,
    spec: SiteSpec,
    lands: SiteLands,
    earlier: Vec<Arc<Memo<Search>>>,
}

/// The settled sites of one kind.
#[derive(Debug)]
struct Settling {
    search: Arc<Memo<Search>>,
    /// The kinds before it, whose pads it keeps clear of.
    earlier: Sites,
}

/// The sites of all kinds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sites(Vec<Arc<Memo<Settling>>>);

impl Stage for Search {
    type Item = Candidate;

    fn make(&self, address: Address) -> Vec<Candidate> {
        let square = address.index();
        let is_here = |at: &&Point| squares([**at; 2], self.spec.spacing).eq([square]);
        let stated = self.spec.stated.iter().filter(is_here).enumerate().map(|(index, &at)| {
            let id = at.iter().fold(self.spec.seed, |hash, part| derive_seed(hash, part.to_bits()));
            Candidate { place: self.stated(id, at), square, index, is_stated: true }
        });
        let stated: Vec<_> = stated.collect();
        if !stated.is_empty() {
            return stated;
        }
        let id = square.iter().fold(self.spec.seed, |hash, &part| derive_seed(hash, part as u64));
        Vec::from_iter(self.first(id, square).map(|place| Candidate {
            place,
            square,
            index: 0,
            is_stated: false,
        }))
    }
}

impl Search {
    /// The part of a square that a site can lie in.
    fn room(&self, square: [i64; 2]) -> Area {
        let SiteSpec { spacing, radius, .. } = self.spec;
        let border = libm::fmax(BORDER * spacing, radius + PAD_GAP / 2.0);
        [border, spacing - border].map(|by| square.map(|index| index as f64 * spacing + by))
    }

    /// The furthest that a site can lie from its candidate, along each axis.
    fn wander(&self) -> f64 {
        self.spec.steps()[1..].iter().map(|step| REFINEMENT * step).sum::<f64>()
            + self.settling_reach()
    }
}

impl Memo<Search> {
    /// The candidates within an area.
    fn within(&self, area: Area) -> Vec<Candidate> {
        let all = squares(area, self.spec.spacing).flat_map(|square| self.square(square).to_vec());
        all.filter(|own| overlap(area, [own.place.at(); 2])).collect()
    }
}

impl Stage for Settling {
    type Item = Place;

    /// The address has a candidate's square, and its index as the layer and the level.
    fn make(&self, address: Address) -> Vec<Place> {
        let index = usize::from(u16::from_le_bytes([address.layer, address.level]));
        let Some(&candidate) = self.search.square(address.index()).get(index) else {
            return vec![];
        };
        if candidate.is_stated {
            return vec![candidate.place];
        }
        let Search { spec, .. } = &**self.search;
        let near = self.search.approach(&candidate, 0.0);
        let area = corners([near.at()], self.search.settling_reach() + spec.radius + PAD_GAP);
        let stated = spec.stated.iter().map(|&at| (at, spec.radius));
        let others =
            self.earlier.reaching(area, 0.0).into_iter().map(|own| (own.at(), own.radius.into()));
        let others: Vec<_> = others.chain(stated).collect();
        let is_clear = |at: Point| {
            others
                .iter()
                .all(|&(other, radius)| distance(at, other) >= spec.radius + radius + PAD_GAP)
        };
        Vec::from_iter(self.search.settle(near, candidate.square, is_clear))
    }
}

impl Candidate {
    fn address(&self) -> Address {
        let [layer, level] = (self.index as u16).to_le_bytes();
        Address::new(layer, level, self.square)
    }
}

impl Sites {
    pub fn new(kinds: Vec<(SiteSpec, SiteLands)>, store: &Arc<Store>) -> Self {
        let mut sites = Self::default();
        for (kind, (spec, lands)) in kinds.into_iter().enumerate() {
            let identity = |name: &str| {
                Fingerprint::identity(name, &(&spec, lands.fingerprint, sites.identity()))
            };
            let identities = ["site candidates", "sites"].map(identity);
            let earlier = sites.0.iter().map(|own| own.search.clone()).collect();
            let search = Memo::new(identities[0], Search { kind, spec, lands, earlier }, store);
            sites.0.push(Memo::new(
                identities[1],
                Settling { search, earlier: sites.clone() },
                store,
            ));
        }
        sites
    }

    pub fn identity(&self) -> u64 {
        self.0.last().map_or(0, |last| last.identity())
    }

    /// How far beyond its rim a pad changes the ground.
    pub fn reach(&self) -> f64 {
        self.0.iter().map(|own| own.search.spec.radius).fold(32.0, libm::fmax)
    }

    pub(super) fn spacing(&self, kind: usize) -> f64 {
        self.0[kind].search.spec.spacing
    }

    pub(super) fn wander(&self, kind: usize) -> f64 {
        self.0[kind].search.wander()
    }

    pub(super) fn settling_reach(&self, kind: usize) -> f64 {
        self.0[kind].search.settling_reach()
    }

    pub(super) fn candidates(&self, kind: usize, area: Area) -> Vec<Candidate> {
        self.0[kind].search.within(area)
    }

    /// Where surveys that are no finer than `step` put a candidate.
    pub(super) fn approach(&self, candidate: &Candidate, step: f64) -> Place {
        self.0[candidate.place.kind].search.approach(candidate, step)
    }

    /// The site of a candidate, unless exact land has no room for it.
    pub(super) fn settled(&self, candidate: &Candidate) -> Option<Place> {
        self.0[candidate.place.kind].get(candidate.address()).first().copied()
    }

    /// The candidates of a kind whose sites can lie in an area.
    fn nearing(&self, kind: usize, area: Area) -> Vec<Candidate> {
        let search = &self.0[kind].search;
        let mut found = search.within(corners(area, search.wander()));
        let area = corners(area, search.settling_reach());
        found.retain(|own| overlap(area, [search.approach(own, 0.0).at(); 2]));
        found
    }

    /// The sites that have pads which come within `margin` of an area.
    pub(super) fn reaching(&self, area: Area, margin: f64) -> Vec<Place> {
        let of_kind = |kind: usize| {
            let area = corners(area, margin + self.0[kind].search.spec.radius);
            let sites = self.nearing(kind, area).into_iter().filter_map(|own| self.settled(&own));
            sites.filter(move |site| overlap(area, [site.at(); 2]))
        };
        (0..self.0.len())
            .filter(|&kind| self.0[kind].search.spec.radius > 0.0)
            .flat_map(of_kind)
            .collect()
    }

    /// The sites from an area's north-west corner up to its south-east one: those of exact land, or else as they
    /// are planned on land with this `coarse` cell.
    pub fn list(
        &self,
        kind: usize,
        area: Area,
        coarse: Option<f64>,
        threads: &Threads,
    ) -> Result<Vec<Place>> {
        let Settling { search, .. } = &**self.0[kind];
        check_squares(area, search.spec.spacing)?;
        let squares = squares(corners(area, search.wander()), search.spec.spacing);
        search.prepare(squares.map(|square| Address::new(0, 0, square)), threads);
        let mut sites: Vec<_> = match coarse {
            Some(cell) => {
                let near = search.within(corners(area, search.wander()));
                near.iter().map(|own| search.approach(own, cell)).collect()
            }
            None => {
                let near = self.nearing(kind, area);
                self.0[kind].prepare(near.iter().map(Candidate::address), threads);
                near.iter().filter_map(|own| self.settled(own)).collect()
            }
        };
        sites.retain(|site| {
            (0..2).all(|axis| (area[0][axis]..area[1][axis]).contains(&site.at()[axis]))
        });
        Ok(sites)
    }
}

/// The pads.
impl SquarePlanner for Sites {
    type Item = Place;

    fn plan(&self, square: Area) -> Vec<Place> {
        // A figure's reach is padded a little.
        self.reaching(square, 1.1 * self.reach())
    }

    fn figures(&self, site: &Place) -> Vec<Figure> {
        let disc = |value: f64| Figure::circle(site.at(), site.radius.into(), value);
        vec![
            disc(site.position[1]).softened(self.reach(), 0.0).measured().with_seam(PAD_GAP / 2.0),
            disc(1.0).softened(PAD_RIM, 0.0),
        ]
    }

    fn bytes(site: &Place) -> Option<usize> {
        let is_valid = site.position.iter().all(|at| at.abs() <= 2.0 * Grid::REACH)
            && (0.0..=1e3).contains(&site.radius);
        is_valid.then_some(size_of::<Place>())
    }
}
