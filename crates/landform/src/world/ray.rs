//! Ray casting against the terrain, by ray marching.
//!
//! Ground of bounded slope can reach the ray between two probes only if they are further apart than
//! their clearances allow. So the march takes long steps high up and short steps low down, and
//! subdivides any interval that turns out to be too long.

use super::World;
use landform_core::base::{Grid, Result, require};
use landform_core::program::SamplerExt;

/// The steepest gradient that the march allows for.
const MAX_GRADIENT: f64 = 8.0;
/// Ground that rises less than this many metres past the ray may be missed.
const GRAZE_TOLERANCE: f64 = 0.02;
/// Points along a ray that are tested together.
const BATCH: usize = 16;
/// Each step is this fraction of the longest safe step at constant clearance.
const STEP_FACTOR: f64 = 0.7;
/// A hit is found to within this many metres.
const PRECISION: f64 = 1e-6;
/// A ray goes on from this many metres past where it crosses the ground in a hole.
const PAST_HOLE: f64 = 1e-3;
/// Beyond this many metres the minimum step grows, which bounds the number of steps.
const NEAR_RANGE: f64 = 2e4;
/// Growth of the minimum step per metre beyond [`NEAR_RANGE`].
const STEP_GROWTH: f64 = 1.0 / 2000.0;
/// A ray that would cross more metres of simulated land than this stops after [`NEAR_RANGE`].
const MAX_SIMULATED_RANGE: f64 = 1e6;

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Distance along the ray, in metres.
    pub distance: f64,
    /// The point, as (x, y, z).
    pub position: [f64; 3],
    /// The ground's unit normal there.
    pub normal: [f32; 3],
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: [f64; 3],
    /// Unit direction.
    pub direction: [f64; 3],
}

impl Ray {
    pub fn new(origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Result<Self> {
        let length = libm::hypot(libm::hypot(direction[0], direction[2]), direction[1]);
        require!(
            origin.iter().all(|part| part.abs() <= Grid::REACH),
            "the ray starts outside the world, at {origin:?}"
        );
        require!(
            length.is_normal(),
            "a ray needs a finite direction that is not zero, not {direction:?}"
        );
        require!(max_distance >= 0.0, "a ray cannot be {max_distance} m long");
        Ok(Self { origin, direction: direction.map(|part| part / length) })
    }

    pub fn at(&self, distance: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] + self.direction[axis] * distance)
    }

    /// The range of distances over which the ray is within a range of heights, widened by a metre.
    fn span_within(&self, [least, most]: [f64; 2]) -> [f64; 2] {
        let crossing = |level: f64| libm::fmax((level - self.origin[1]) / self.direction[1], 0.0);
        match self.direction[1] {
            down if down < 0.0 => [crossing(most + 1.0), crossing(least - 1.0)],
            up if up > 0.0 => [0.0, crossing(most + 1.0)],
            _ => [0.0, if self.origin[1] > most { 0.0 } else { f64::INFINITY }],
        }
    }
}

impl World {
    /// Finds where a ray first meets the ground, within `max_distance` metres, which can be
    /// infinite. A ray that starts below the ground hits at once. Water does not stop it. Through a
    /// [hole](crate::Edit::hole) it passes to the other side of the ground, which it can then hit from below.
    ///
    /// Over the first 20 km, it finds all ground that rises 2 cm past the ray and is no steeper
    /// than 82°. It finds sheer walls too, unless they are thinner than a fifth of the ray's height
    /// above their foot. After that, it can pass through ground that is thinner than a 2000th of
    /// the distance.
    ///
    /// # Errors
    /// If `origin` is outside the world, if `direction` is zero or not finite, or if `max_distance`
    /// is negative. Also if it could run over 1000 km of simulated land, and meets none in 20 km.
    pub fn raycast(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
    ) -> Result<Option<Hit>> {
        let ray = Ray::new(origin, direction, max_distance)?;
        let [start, end] = ray.span_within(self.bounds().map(f64::from));
        let end = libm::fmin(libm::fmin(end, max_distance), 4.0 * Grid::REACH);
        let horizontal = libm::hypot(ray.direction[0], ray.direction[2]);
        let is_endless =
            (end - start) * horizontal > MAX_SIMULATED_RANGE && self.heights().tiling().is_some();
        let end = if is_endless { start + NEAR_RANGE } else { end };
        let closing_rate = MAX_GRADIENT * horizontal + ray.direction[1].abs();
        let march = March { world: self, ray, start, closing_rate, side: 1.0 };
        let found = (start <= end).then(|| march.past_holes(end)).flatten();
        require!(
            found.is_some() || !is_endless,
            "this ray meets no ground in 20 km, and would have all the land on its way simulated; give it a `max_distance` of at most 1e6 m"
        );
        Ok(found.map(|distance| {
            let position = ray.at(distance);
            Hit { distance, position, normal: self.normal_at(position[0], position[2]) }
        }))
    }
}

/// A distance along the ray, and the ray's height above the ground there. The clearance is NaN
/// outside the world.
#[derive(Clone, Copy)]
struct Probe {
    distance: f64,
    clearance: f64,
}

struct March<'a> {
    world: &'a World,
    ray: Ray,
    start: f64,
    /// The most that the clearance can change per metre along the ray.
    closing_rate: f64,
    /// 1 while the ray is above the ground, and -1 while it is below.
    side: f64,
}

impl March<'_> {
    /// The distance of the first hit up to `end` that is in no hole.
    fn past_holes(mut self, end: f64) -> Option<f64> {
        let mut skip = PAST_HOLE;
        loop {
            let hit = self.to(end)?;
            let [x, _, z] = self.ray.at(hit);
            if !self.world.is_hole_at(x, z) {
                return Some(hit);
            }
            // A ray that runs along the ground in a hole crosses it at each step.
            skip = if hit == self.start { 1.1 * skip } else { PAST_HOLE };
            self.start = Some(hit + skip).filter(|&start| start <= end)?;
            self.side *= self.probes(1, |_| self.start)[0].clearance.signum();
        }
    }

    /// Marches up to `end`, and returns the distance of the first hit.
    fn to(&self, end: f64) -> Option<f64> {
        let mut last = self.probes(1, |_| self.start)[0];
        if last.clearance <= 0.0 {
            return Some(self.start);
        }
        while last.distance < end {
            let step = STEP_FACTOR * self.safe_step(last, last);
            let along = |index: usize| libm::fmin(last.distance + step * (index + 1) as f64, end);
            let count = BATCH.min(((end - last.distance) / step) as usize + 1);
            // No tile is made for a point that may lie behind the hit.
            let is_ready = self.world.heights().is_ready_at(&self.points(along)[..count]);
            let count = if is_ready { count } else { 1 };
            for &probe in &self.probes(count, along)[..count] {
                if let Some(hit) = self.between(last, probe) {
                    return Some(hit);
                }
                last = probe;
            }
        }
        None
    }

    /// How far apart two probes can be with no ground between them.
    fn safe_step(&self, a: Probe, b: Probe) -> f64 {
        let room =
            libm::fmax(a.clearance, 0.0) + libm::fmax(b.clearance, 0.0) + 2.0 * GRAZE_TOLERANCE;
        let far = STEP_GROWTH * (a.distance - self.start - NEAR_RANGE);
        let outside = if a.clearance.is_nan() { NEAR_RANGE } else { 0.0 };
        libm::fmax(libm::fmax(room / self.closing_rate, far), outside)
    }

    /// The first hit after `from`, up to and including `to`.
    fn between(&self, from: Probe, to: Probe) -> Option<f64> {
        let length = to.distance - from.distance;
        let is_under = to.clearance <= 0.0;
        let pieces = length / self.safe_step(from, to);
        if length < PRECISION + 64.0 * f64::EPSILON * to.distance || !is_under && pieces <= 1.0 {
            return is_under.then_some(to.distance);
        }
        let count = if is_under { BATCH } else { BATCH.min((pieces / STEP_FACTOR) as usize + 1) };
        let mut probes = self
            .probes(count - 1, |index| from.distance + length * (index + 1) as f64 / count as f64);
        probes[count - 1] = to;
        let mut last = from;
        probes[..count]
            .iter()
            .find_map(|&next| self.between(std::mem::replace(&mut last, next), next))
    }

    fn points(&self, along: impl Fn(usize) -> f64) -> [[f64; 2]; BATCH] {
        std::array::from_fn(|index| self.ray.at(along(index))).map(|[x, _, z]| [x, z])
    }

    /// Probes the ray at the distances that `along` gives. Only the first `count` results are
    /// valid.
    fn probes(&self, count: usize, along: impl Fn(usize) -> f64) -> [Probe; BATCH] {
        let mut heights = [0.0; BATCH];
        self.world
            .heights()
            .fill_points(&self.points(&along)[..count], &mut [&mut heights[..count]])
            .expect("there is one height for each point");
        std::array::from_fn(|index| {
            let distance = along(index);
            let height = self.ray.at(distance)[1] - f64::from(heights[index]);
            Probe { distance, clearance: self.side * height }
        })
    }
}
