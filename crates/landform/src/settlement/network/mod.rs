//! Networks of roads.
//!
//! All roads are routed on one planar [`Lattice`], so they meet only at its nodes, and where they run together they
//! share its edges. A network prefers the edges of those before it.
//!
//! 1. `links` chooses the pairs of sites that get a road.
//! 2. `legs` routes each link on coarse land. A long one is routed on a coarser lattice first, and cut into legs.
//! 3. `ways` gathers the legs that pass each node, and so cuts the whole graph at *joints* into short *pieces*.
//! 4. `pieces` settles each piece on exact land, between its joints and clear of all others.

mod lattice;
mod legs;
mod links;
mod pieces;
mod ways;

pub(crate) use lattice::Lattice;

use super::memo::Memo;
use super::{Area, Sites, check_squares};
use crate::shapes::{Figure, Link, Point, RoadSpec, SquarePlanner, Station, corners, overlap};
use landform_core::base::{Fingerprint, Grid, Result, Threads};
use landform_core::program::Sampler;
use landform_core::tiles::Store;
use legs::Router;
use pieces::{Builder, Piece};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use ways::{Graph, Ways};

/// How far beyond its edge a road changes the ground.
const REACH: f64 = 30.0;

/// The settings of one network.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct NetworkSpec {
    /// The kinds of site that it joins. The first sets the length of its links.
    pub kinds: Vec<usize>,
    pub width: f64,
    /// The greatest grade, in metres of height per metre.
    pub grade: f64,
}

/// The land that roads are built on.
#[derive(Debug)]
pub(crate) struct RoadLands {
    /// For each of [`Lattice::cells`]: the surface, the depth of still water, and the discharge.
    pub routes: Vec<Sampler>,
    /// The depth of still water for the finest lattice. Lakes spread as the land is refined, so its land is a level finer.
    pub shores: Sampler,
    /// The channels of a course's ground.
    pub ground: Sampler,
    /// The surface, the depth of any water, that of still water, how near water is from 0 to 1, and the field `road`.
    pub exact: Sampler,
    pub has_sea: bool,
    pub fingerprint: u64,
}

/// An unbroken stretch of a link, as the stations of each of its pieces.
pub(crate) struct Course {
    pub link: Link,
    pub pieces: Vec<(RoadSpec, Vec<Station>)>,
}

/// The roads of all networks.
#[derive(Clone, Debug)]
pub(crate) struct Networks(Arc<Memo<Builder>>);

impl Networks {
    pub const REACH: f64 = REACH;

    pub fn new(
        specs: Vec<NetworkSpec>,
        sites: &Sites,
        lattice: Lattice,
        lands: RoadLands,
        store: &Arc<Store>,
    ) -> Self {
        let lands = Arc::new(lands);
        let mut identity =
            Fingerprint::identity("networks", &(sites.identity(), lattice, lands.fingerprint));
        let mut graph = Graph { lattice, layers: Vec::new() };
        for (network, spec) in specs.iter().enumerate() {
            identity = Fingerprint::identity("links", &(identity, spec));
            let links = links::Links::new(identity, (network, spec), sites, store);
            identity = Fingerprint::identity("ways", &identity);
            let legs = Router::chain(identity, &links, &lands, &graph, store);
            graph.layers.push(Memo::new(identity, Ways { legs, lattice }, store));
        }
        let builder = Builder { graph, specs, sites: sites.clone(), lands };
        Self(Memo::new(Fingerprint::identity("pieces of roads", &identity), builder, store))
    }

    pub fn identity(&self) -> u64 {
        self.0.identity()
    }

    /// Joins the pieces that pass through an area into the stretches of their links.
    pub fn courses<'a>(&self, pieces: impl Iterator<Item = &'a Piece>, area: Area) -> Vec<Course> {
        let is_near = |piece: &&Piece| {
            piece.stations.iter().any(|own| overlap(corners(area, piece.width), [own.at; 2]))
        };
        let uses = pieces.filter(is_near).flat_map(|piece| {
            piece.uses.iter().map(move |own| ((own.link, own.order), (piece, own.is_reversed)))
        });
        let mut courses = Vec::<Course>::new();
        for ((link, _), (piece, is_reversed)) in uses.collect::<BTreeMap<_, _>>() {
            let mut stations = piece.stations.clone();
            if is_reversed {
                stations.reverse();
            }
            let end = |course: &Course| {
                course.pieces.last().and_then(|(_, stations)| stations.last()).map(|own| own.at)
            };
            match courses
                .last_mut()
                .filter(|last| last.link == link && end(last) == Some(stations[0].at))
            {
                Some(last) => last.pieces.push((piece.spec(), stations)),
                None => courses.push(Course { link, pieces: vec![(piece.spec(), stations)] }),
            }
        }
        courses
    }

    /// The stretches of the links through an area as they are planned on coarse land, each with its width. They are
    /// refined no further than a world with this `cell` can show.
    pub fn plans(
        &self,
        area: Area,
        cell: f64,
        threads: &Threads,
    ) -> Result<Vec<(Link, f64, Vec<Point>)>> {
        let Builder { graph, specs, sites, .. } = &**self.0;
        specs.iter().try_for_each(|spec| check_squares(area, sites.spacing(spec.kinds[0])))?;
        let mut found = Vec::<(Link, f64, Vec<Point>)>::new();
        for (lattice, leg) in
            graph.layers.iter().flat_map(|ways| ways.legs.roughly_near(area, cell, threads))
        {
            let points: Vec<_> = leg.nodes.iter().map(|&node| lattice.position(node)).collect();
            let link = leg.link.id;
            match found.last_mut().filter(|last| last.0 == link && last.2.last() == points.first())
            {
                Some(last) => last.2.extend(&points[1..]),
                None => found.push((link, specs[link.network].width, points)),
            }
        }
        found.retain(|(.., points)| {
            points.windows(2).any(|pair| overlap(area, corners([pair[0], pair[1]], 0.0)))
        });
        found.sort_by_key(|(link, ..)| *link);
        Ok(found)
    }
}

impl SquarePlanner for Networks {
    type Item = Piece;

    fn plan(&self, square: Area) -> Vec<Piece> {
        let is_near = |piece: &Piece| {
            // A figure's reach is padded a little.
            let area = corners(square, 1.1 * (REACH + piece.width) + piece.spec().step());
            piece.stations.iter().any(|station| overlap(area, [station.at; 2]))
        };
        let pieces = self
            .0
            .addresses_near(corners(square, 2.0 * REACH))
            .into_iter()
            .flat_map(|address| self.0.get(address).to_vec());
        pieces.filter(is_near).collect()
    }

    fn figures(&self, piece: &Piece) -> Vec<Figure> {
        piece.spec().figures_at(&piece.stations)
    }

    fn bytes(piece: &Piece) -> Option<usize> {
        let is_valid = |&Station { at: [x, z], level, water }: &Station| {
            [x, z, level, water.unwrap_or(0.0)]
                .iter()
                .all(|number| number.abs() <= 2.0 * Grid::REACH)
        };
        let is_valid = piece.stations.len() > 1
            && piece.stations.iter().all(is_valid)
            && (0.1..1e3).contains(&piece.width);
        is_valid.then(|| size_of::<Piece>() + size_of_val(&piece.stations[..]))
    }
}
