//! The shores of simulated lakes that a road's cuts would take down.
//!
//! Such a lake has no waterline that is exact enough for a road. So a plan searches the ground
//! along the road, and marks those shores with discs, at which the cuts end.

use super::RoadSpec;
use crate::shapes::course::{Course, Station};
use crate::shapes::planned::{Planned, Planner};
use crate::shapes::{Figure, Point, corners, distance};
use landform_core::base::{Fingerprint, Grid, Progress};
use landform_core::program::Reader;
use landform_core::tiles::{Address, Store, Tiles};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The nodes of the search across the reach of the earthworks.
const NODES_PER_REACH: f64 = 16.0;
/// The radius of a mark, in node spacings. It covers the shore up to the next node.
const MARK_RADIUS: f64 = 2.0;
/// The stations whose surroundings are searched together.
const RUN: usize = 16;

/// The reader of the marks. Its distance is that from the nearest one.
pub(crate) type UndercutShores = Planned<ShorePlanner>;

#[derive(Debug)]
pub(crate) struct ShorePlanner(Arc<Course<RoadSpec>>);

impl UndercutShores {
    /// Sets up the marks beside a road, without planning them.
    pub fn new(road: Arc<Course<RoadSpec>>, store: &Arc<Store>) -> Self {
        let identity = Fingerprint::identity("undercut shores", &road.fingerprint());
        Self::within(road.area(), identity, ShorePlanner(road), store)
    }
}

impl ShorePlanner {
    fn spacing(&self) -> f64 {
        self.0.spec().reach() / NODES_PER_REACH
    }

    /// The nodes at which a lake stands above the cuts of some stations.
    fn undercut(&self, stations: &[Station]) -> Vec<[i64; 2]> {
        let spec = self.0.spec();
        let spacing = self.spacing();
        let flat = spec.width / 2.0 + RoadSpec::VERGE + MARK_RADIUS * spacing;
        let area = corners(stations.iter().map(|station| station.at), flat + spec.reach());
        let [first, last] = area.map(|corner| corner.map(|at| (at / spacing).floor() as i64));
        let row = |row: i64| (first[0]..=last[0]).map(move |column| [column, row]);
        let nodes: Vec<_> = (first[1]..=last[1]).flat_map(row).collect();
        let places: Vec<_> = nodes.iter().map(|&node| self.position(node)).collect();
        let is_undercut = |at: Point, level: f64| {
            stations.iter().any(|station| {
                let beyond = libm::fmax(distance(station.at, at) - flat, 0.0);
                beyond < spec.reach() && station.level + RoadSpec::CUT_SLOPE * beyond < level
            })
        };
        let samples = nodes.into_iter().zip(self.0.ground_at(&places));
        let undercut = samples.filter(|&(node, sample)| {
            sample.is_simulated_lake && is_undercut(self.position(node), sample.surface.into())
        });
        undercut.map(|(node, _)| node).collect()
    }

    fn position(&self, node: [i64; 2]) -> Point {
        node.map(|at| at as f64 * self.spacing())
    }
}

impl Planner for ShorePlanner {
    type Plan = Vec<Point>;

    fn sources(&self) -> Vec<(Tiles, Vec<Address>)> {
        vec![self.0.as_source()]
    }

    fn plan(&self, progress: Progress<'_>) -> Option<Vec<Point>> {
        let stations = self.0.plan_within(self.0.area())?.unwrap_or_default();
        let mut nodes = BTreeSet::new();
        for run in stations.chunks(RUN) {
            progress(0.0).then_some(())?;
            nodes.extend(self.undercut(run));
        }
        Some(nodes.into_iter().map(|node| self.position(node)).collect())
    }

    fn figures(&self, marks: &Vec<Point>) -> Vec<Figure> {
        let radius = MARK_RADIUS * self.spacing();
        let reach = self.0.spec().reach();
        let disc = |&at: &Point| Figure::circle(at, radius, 0.0).softened(reach, 0.0).measured();
        marks.iter().map(disc).collect()
    }

    fn bytes(marks: &Vec<Point>) -> usize {
        size_of_val(&marks[..])
    }

    fn encode(marks: &Vec<Point>, bytes: Vec<u8>) -> Vec<u8> {
        postcard::to_extend(marks, bytes).expect("a vector takes any bytes")
    }

    fn decode(bytes: &[u8]) -> Option<Vec<Point>> {
        let marks: Vec<Point> = postcard::from_bytes(bytes).ok()?;
        marks.iter().flatten().all(|at| at.abs() <= 2.0 * Grid::REACH).then_some(marks)
    }
}
