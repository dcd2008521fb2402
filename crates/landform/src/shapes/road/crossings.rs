//! The gaps that a road leaves for bridges, and the crossings that queries list.

use super::RoadSpec;
use crate::shapes::course::Station;
use crate::shapes::{Point, distance, left_normal, minus, plus};

/// Samples from one station to the next, so that a brook between them is found.
const SUBSAMPLES: usize = 8;
/// Samples from a station to the edge of its earthworks, on each side.
const SIDE_SAMPLES: u32 = 128;

/// A gap that a road leaves over water, for a bridge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The point of the centre line on each side, as (x, y, z), where the road rests on the ground.
    pub ends: [[f64; 3]; 2],
    /// The middle of the water under the gap, as (x, y, z), where y is its level.
    pub water: [f64; 3],
}

/// Samples the finished world: at each position, the ground's height and the level of any water.
pub(crate) type FinishedLand<'a> = &'a dyn Fn(&[Point]) -> Vec<(f32, Option<f32>)>;

impl RoadSpec {
    /// The stations on each side of each bridge. Embankments that start from them end before the
    /// water.
    pub(super) fn gaps(&self, stations: &[Station]) -> Vec<[usize; 2]> {
        merged(stations.iter().enumerate().filter_map(|(index, station)| {
            let clear = self.width / 2.0
                + Self::VERGE
                + libm::fmax(station.level - station.water? - Self::CLEARANCE, 0.0)
                    / Self::FILL_SLOPE;
            let is_clear = |other: &usize| distance(stations[*other].at, station.at) > clear;
            let from = (0..index).rev().find(is_clear).unwrap_or(0);
            let to = (index..stations.len()).find(is_clear).unwrap_or(stations.len() - 1);
            Some([from, to])
        }))
    }

    /// The road's crossings of the water that the finished world has. That can differ from the water
    /// that the road was planned with, through later steps, edits or a coarse simulation. A bridge ends where the ground is
    /// at most `abutment` metres below the road.
    pub fn crossings(
        &self,
        stations: &[Station],
        land: FinishedLand<'_>,
        abutment: f64,
    ) -> Vec<Crossing> {
        let last = stations.len() - 1;
        let between = |pair: &[Station]| -> [Point; SUBSAMPLES] {
            let run = minus(pair[1].at, pair[0].at);
            std::array::from_fn(|part| plus(pair[0].at, run, part as f64 / SUBSAMPLES as f64))
        };
        let places: Vec<_> =
            stations.windows(2).flat_map(between).chain([stations[last].at]).collect();
        let samples = land(&places);
        // The water at each station, or else the first that is nearer to it than to any other.
        let water_near = |index: usize| {
            let own = index * SUBSAMPLES;
            let near = own.saturating_sub(SUBSAMPLES / 2)..places.len().min(own + SUBSAMPLES / 2);
            std::iter::once(own).chain(near).find_map(|sample| {
                let [x, z] = places[sample];
                Some([x, f64::from(samples[sample].1?), z])
            })
        };
        let rests = |&index: &usize| {
            stations[index].level - f64::from(samples[index * SUBSAMPLES].0) <= abutment
        };
        // The earthworks slope down to a brook beside the road too, which can leave no ground for it.
        let water_at = |index: usize| {
            let beside = || (!rests(&index)).then(|| self.water_beside(stations, index, land))?;
            water_near(index).or_else(beside)
        };
        let waters: Vec<_> = (0..=last).map(water_at).collect();
        let sampled: Vec<_> = std::iter::zip(stations, &waters)
            .map(|(station, water)| Station { water: water.map(|[_, y, _]| y), ..*station })
            .collect();
        let spans = self.gaps(&sampled).into_iter().map(|[from, to]| {
            [(0..=from).rev().find(rests).unwrap_or(0), (to..=last).find(rests).unwrap_or(last)]
        });
        let crossing = |[from, to]: [usize; 2]| {
            let wet: Vec<_> = waters[from..=to].iter().flatten().collect();
            Crossing {
                ends: [from, to].map(|end| stations[end].point()),
                water: *wet[wet.len() / 2],
            }
        };
        merged(spans).into_iter().map(crossing).collect()
    }

    /// The nearest water to the side of a station, within the earthworks, as (x, y, z).
    fn water_beside(
        &self,
        stations: &[Station],
        index: usize,
        land: FinishedLand<'_>,
    ) -> Option<[f64; 3]> {
        let pair = &stations[index.min(stations.len() - 2)..];
        let normal = left_normal(&[pair[0].at, pair[1].at], 0);
        let offsets =
            (1..=SIDE_SAMPLES).map(|at| self.reach() * f64::from(at) / f64::from(SIDE_SAMPLES));
        let sides = |offset: f64| [offset, -offset].map(|by| plus(stations[index].at, normal, by));
        let places: Vec<_> = offsets.flat_map(sides).collect();
        let mut samples = places.iter().zip(land(&places));
        samples.find_map(|(&[x, z], (_, level))| Some([x, level?.into(), z]))
    }
}

/// Joins the ranges of stations that overlap or touch.
fn merged(ranges: impl Iterator<Item = [usize; 2]>) -> Vec<[usize; 2]> {
    let mut all = Vec::<[usize; 2]>::new();
    for mut range in ranges {
        while let Some(before) = all.pop_if(|before| before[1] >= range[0]) {
            range = [before[0].min(range[0]), before[1].max(range[1])];
        }
        all.push(range);
    }
    all
}
