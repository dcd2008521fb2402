//! Fits the levels of the parent's rivers to the finer input, before they are redrawn.

use super::drawn;
use super::inherit::Parent;
use super::levels::{surface, tick};
use super::stored::Reach;
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::scalar::max;
use std::iter::successors;

/// How far [`fit`] reads along a river, in steps of the parent level.
pub(super) const RADIUS: usize = 2 * STEPS;
/// The steps over which each of its passes changes a river.
const STEPS: usize = 3;

/// The new levels of the parent's reaches, and what they are fitted to.
struct Profile<'a> {
    parent: &'a Parent<'a>,
    positions: &'a [[f32; 2]],
    levels: Vec<f64>,
}

/// Changes the rivers' levels for their new `positions`, so that few reaches stand above the land.
pub(super) fn fit(parent: &mut Parent<'_>, positions: &[[f32; 2]]) {
    let levels = parent.rivers.reaches.iter().map(|reach| reach.water_level).collect();
    let mut profile = Profile { parent, positions, levels };
    let held = profile.held_outflows();
    let mut perched = profile.perched();
    perched.retain(|(index, _)| held.iter().all(|(own, _)| own != index));
    profile.open_to_the_sea(&perched);
    profile.sink(&perched);
    let mut levels = profile.levels;
    for (index, level) in held {
        // No tributary may have to climb.
        if parent.rivers.donors(index).all(|donor| levels[donor] > level) {
            levels[index] = libm::fmax(levels[index], level);
        }
    }
    parent
        .rivers
        .reaches
        .iter_mut()
        .zip(levels)
        .for_each(|(reach, level)| reach.water_level = level);
}

impl Profile<'_> {
    /// The input at a reach's new position. `None` if that is too far from the window to matter.
    fn ground(&self, index: usize) -> Option<f64> {
        let origin = self.parent.origin(self.parent.rivers.reaches[index].node);
        self.parent
            .is_near(origin)
            .then(|| max(self.parent.input_at(origin, self.positions[index]), 0.0).into())
    }

    fn is_free(&self, reach: &Reach) -> bool {
        reach.direction != NO_RECEIVER && !drawn::is_drawn(reach) && !self.parent.is_in_lake(reach)
    }

    /// A reach and the next few downstream.
    fn path(&self, start: usize) -> impl Iterator<Item = usize> {
        successors(Some(start), |&index| self.parent.rivers.receiver(index)).take(STEPS + 1)
    }

    /// The reaches that stand above the input, each with that input.
    fn perched(&self) -> Vec<(usize, f64)> {
        let perched = |(index, reach): (usize, &Reach)| {
            let origin =
                Some(self.parent.origin(reach.node)).filter(|&at| self.parent.is_near(at))?;
            let ground = f64::from(max(self.parent.bed_at(origin, self.positions[index]), 0.0));
            (ground < reach.water_level && self.is_free(reach)).then_some((index, ground))
        };
        self.parent.rivers.reaches.iter().enumerate().filter_map(perched).collect()
    }

    /// The reaches of outflows that turn out to lie within their lakes' rims, each with its lake's level,
    /// from upstream to downstream.
    fn held_outflows(&self) -> Vec<(usize, f64)> {
        let rivers = &self.parent.rivers;
        let mut held = Vec::new();
        for (index, next) in rivers.edges().filter(|_| self.parent.lakes.is_some()) {
            let level = rivers.reaches[index].water_level;
            if surface(rivers.reaches[next].water_level) == surface(level)
                || !self.parent.is_in_lake(&rivers.reaches[index])
            {
                continue;
            }
            let is_rim = |index: usize| self.ground(index).is_none_or(|ground| ground >= level);
            let Some(count) = self.path(index).position(is_rim) else { continue };
            let within = self.path(index).take(count + 1).zip(0..).skip(1);
            let within = within.take_while(|&(index, _)| self.is_free(&rivers.reaches[index]));
            held.extend(within.map(|(index, step)| (index, level - f64::from(step) * tick(level))));
        }
        held
    }

    /// Makes a river tidal from where it touches the sea a little before its mouth.
    fn open_to_the_sea(&mut self, perched: &[(usize, f64)]) {
        let rivers = &self.parent.rivers;
        for &(start, _) in perched.iter().filter(|(_, ground)| *ground == 0.0) {
            let path: Vec<_> = self.path(start).collect();
            let is_mouth = |&index: &usize| {
                let reach = &rivers.reaches[index];
                surface(reach.water_level) == 0.0
                    || rivers.receiver(index).is_none() && self.is_free(reach)
            };
            let Some(count) = path.iter().position(is_mouth) else { continue };
            if path[..count].iter().all(|&index| self.is_free(&rivers.reaches[index])) {
                let sea = libm::fmin(rivers.reaches[path[count]].water_level, 1e-12);
                for (step, &index) in path[..=count].iter().enumerate() {
                    self.levels[index] =
                        libm::fmin(self.levels[index], sea + (count - step) as f64 * tick(0.0));
                }
            }
        }
    }

    /// Lowers the perched reaches to the input, as far as their fall allows.
    fn sink(&mut self, perched: &[(usize, f64)]) {
        let boundary = self.parent.boundary;
        let rise = f64::from(2.0 * boundary.min_rise());
        let fill = f64::from(boundary.pyramid.model.max_fill);
        for _ in 0..STEPS {
            let lowered = |&(index, ground): &(usize, f64)| {
                let below =
                    self.parent.rivers.receiver(index).map_or(0.0, |next| self.levels[next]);
                let filled = libm::fmax(libm::fmin(below + rise, ground + 0.5 * fill), ground);
                libm::fmin(self.levels[index], libm::fmax(filled, below + tick(below)))
            };
            let lowered: Vec<_> = perched.iter().map(lowered).collect();
            perched.iter().zip(lowered).for_each(|(&(index, _), level)| self.levels[index] = level);
        }
    }
}
