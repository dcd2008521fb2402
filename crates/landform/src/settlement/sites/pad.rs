//! Settling a site on exact land.

use super::survey::ABOVE_SEA;
use super::{Landmark, Place, Search};
use crate::settlement::Patch;
use crate::shapes::{Point, distance, overlap};

/// A site is looked for within the first of these many steps of its last survey, and failing that the second.
const REACHES: [f64; 2] = [0.75, 2.0];
/// The samples across a pad's radius, and the least metres between them.
const SAMPLES_PER_RADIUS: f64 = 4.0;
const MIN_STEP: f64 = 4.0;
/// The most samples from the middle of a search to its border.
const MAX_HALF: f64 = 32.0;
/// The metres of dry ground around a pad, besides the depth of its cut.
const DRY_MARGIN: f64 = 3.0;
/// The samples across that dry ground's radius, so that no brook slips between them.
const DRY_SAMPLES: usize = 64;
/// The most places of a search that are examined so closely.
const MAX_TRIES: usize = 6;
/// The gradient that a place can lose for being at the border of the search instead of in its middle.
const LOYALTY: f64 = 0.08;
/// The gradient that it loses for each metre above or below the coarse land, on which its roads are planned.
const RISE_COST: f64 = 0.002;
/// The gradient of a pad's cuts, which must spare the shore of a lake above it.
pub(crate) const CUT_SLOPE: f64 = 0.6;

impl Search {
    fn settling_step(&self) -> f64 {
        let last = self.spec.steps().pop().expect("there is a first survey");
        libm::fmax(
            libm::fmax(self.spec.radius / SAMPLES_PER_RADIUS, MIN_STEP),
            REACHES[1] * last / MAX_HALF,
        )
    }

    /// The samples to each side of a search.
    fn halves(&self) -> [usize; 2] {
        let last = self.spec.steps().pop().expect("there is a first survey");
        REACHES.map(|steps| {
            (libm::fmax(steps * last, steps * 2.0 * self.spec.radius) / self.settling_step()).ceil()
                as usize
        })
    }

    /// The furthest that settling moves a site, along each axis.
    pub(super) fn settling_reach(&self) -> f64 {
        self.halves()[1] as f64 * self.settling_step()
    }

    /// The best place near a surveyed one whose pad is dry, gentle enough and `is_clear`.
    pub(super) fn settle(
        &self,
        near: Place,
        square: [i64; 2],
        is_clear: impl Fn(Point) -> bool,
    ) -> Option<Place> {
        let room = self.room(square);
        let is_allowed = |at: Point| overlap(room, [at; 2]) && is_clear(at);
        let position =
            self.halves().into_iter().find_map(|half| self.search(&near, half, &is_allowed))?;
        Some(Place { position, ..near })
    }

    fn search(
        &self,
        near: &Place,
        half: usize,
        is_allowed: &dyn Fn(Point) -> bool,
    ) -> Option<[f64; 3]> {
        let middle = near.at();
        let (step, radius) = (self.settling_step(), self.spec.radius);
        let pad = libm::fmax(radius / step, 1.0);
        let shores = 2.0 * pad + 1.0;
        let margin = shores as usize;
        let patch = Patch::around(middle, step, half + margin);
        let [heights, suitability, sea, lake, bank, _] = patch.sample(&self.lands.exact);
        let has_lakes = lake.iter().any(|&depth| depth > 0.0);
        let has_sea = sea.iter().any(|&depth| depth > 0.0);
        let rank = |node: usize| {
            let at = patch.position(node);
            let is_dry = |node: usize| sea[node] + lake[node] + bank[node] == 0.0;
            (suitability[node] > 0.0 && is_allowed(at) && patch.disc(node, pad + 0.5).all(is_dry))
                .then_some(())?;
            let under = patch.disc(node, pad).map(|node| f64::from(heights[node]));
            let mean = under.clone().sum::<f64>() / under.clone().count() as f64;
            let cut = under.map(|height| (height - mean).abs()).fold(0.0, libm::fmax);
            let least = |other: usize| {
                let beyond =
                    libm::fmax(distance(patch.position(other), at) - radius - 2.0 * step, 0.0);
                f64::from(heights[other] + lake[other] + ABOVE_SEA) - CUT_SLOPE * beyond
            };
            let lakes = patch
                .disc(node, if has_lakes { shores } else { 0.0 })
                .filter(|&other| lake[other] > 0.0);
            let level =
                lakes.map(least).chain(has_sea.then_some(ABOVE_SEA.into())).fold(mean, libm::fmax);
            let level = if radius > 0.0 { level as f32 } else { heights[node] };
            let slope = cut / (pad * step);
            let cost = match self.spec.landmark {
                Some(Landmark::Peak) => -f64::from(heights[node]),
                Some(_) => slope + 4.0 * LOYALTY * distance(at, middle) / (half as f64 * step),
                None => {
                    slope
                        + RISE_COST * (f64::from(level) - near.position[1]).abs()
                        + LOYALTY * distance(at, middle) / (half as f64 * step)
                }
            };
            (slope <= self.spec.max_slope).then_some((cost, [at[0], level.into(), at[1]], cut))
        };
        let mut ranked: Vec<_> = patch.inner(margin).filter_map(rank).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = ranked.into_iter().take(MAX_TRIES);
        best.find(|&(_, [x, _, z], cut)| {
            radius == 0.0 || self.is_dry([x, z], radius + DRY_MARGIN + cut)
        })
        .map(|found| found.1)
    }

    fn is_dry(&self, middle: Point, radius: f64) -> bool {
        let patch = Patch::around(middle, radius / DRY_SAMPLES as f64, DRY_SAMPLES);
        let [_, _, sea, lake, bank, _] = patch.sample(&self.lands.exact);
        patch
            .disc(sea.len() / 2, DRY_SAMPLES as f64)
            .all(|node| sea[node] + lake[node] == 0.0 && bank[node] < 1.0)
    }
}
