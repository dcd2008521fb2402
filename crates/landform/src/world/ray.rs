//! Where a ray meets the ground.

use super::World;
use crate::base::{Grid, Result, require};

/// Points along a ray that are tested together.
const BATCH: usize = 64;
/// A ray's steps grow to this share of the way that it has come, which bounds their number.
const GROWTH: f64 = 1.0 / 2000.0;

/// Where a ray meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Metres along the ray.
    pub distance: f64,
    /// The point, as (x, y, z).
    pub position: [f64; 3],
    /// The ground's unit normal there.
    pub normal: [f32; 3],
}

impl World {
    /// Where a ray first meets the ground, within `max_distance` metres, which can be infinite. One
    /// that starts below the ground hits at once. Water does not stop it.
    ///
    /// It tests the ground every half `slope_step`, and further out every 2000th of the way so
    /// far. It can pass through a crest that is thinner than that.
    ///
    /// # Errors
    /// If `origin` is outside the world, if `direction` is zero or not finite, or if
    /// `max_distance` is negative.
    pub fn raycast(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
    ) -> Result<Option<Hit>> {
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
        let direction = direction.map(|part| part / length);
        let at = |distance: f64| [0, 1, 2].map(|axis| origin[axis] + direction[axis] * distance);
        let is_under = |distance: f64| {
            let [x, y, z] = at(distance);
            y <= self.height_at(x, z).into()
        };

        // The ray can only meet the ground between the world's bounds.
        let [least, most] = self.bounds().map(f64::from);
        let crossing = |level: f64| libm::fmax((level - origin[1]) / direction[1], 0.0);
        let (start, end) = match direction[1] {
            down if down < 0.0 => (crossing(most + 1.0), crossing(least - 1.0)),
            up if up > 0.0 => (0.0, crossing(most + 1.0)),
            _ => (0.0, if origin[1] > most { 0.0 } else { f64::INFINITY }),
        };
        let end = libm::fmin(libm::fmin(end, max_distance), 4.0 * Grid::REACH);
        let step = self.recipe().slope_step / 2.0 / libm::hypot(direction[0], direction[2]);
        let next = |&distance: &f64| {
            (distance < end)
                .then(|| libm::fmin(distance + libm::fmax(step, distance * GROWTH), end))
        };
        let Some([mut above, mut under]) =
            self.march(std::iter::successors((start <= end).then_some(start), next), at)
        else {
            return Ok(None);
        };
        for _ in 0..64 {
            let middle = above.midpoint(under);
            *(if is_under(middle) { &mut under } else { &mut above }) = middle;
            if under - above < 1e-6 {
                break;
            }
        }
        let position = at(under);
        Ok(Some(Hit {
            distance: under,
            position,
            normal: self.normal_at(position[0], position[2]),
        }))
    }

    /// The first of `distances` that is under the ground, and the one before it.
    fn march(
        &self,
        mut distances: impl Iterator<Item = f64>,
        at: impl Fn(f64) -> [f64; 3],
    ) -> Option<[f64; 2]> {
        let mut batch = [0.0; BATCH];
        let mut heights = [0.0; BATCH];
        let mut before = None;
        loop {
            let count = batch
                .iter_mut()
                .zip(&mut distances)
                .map(|(slot, distance)| *slot = distance)
                .count();
            let points = batch.map(&at).map(|[x, _, z]| [x, z]);
            // No tile is made for a point that lies behind the hit.
            let together = if self.heights().is_ready_at(&points[..count]) { BATCH } else { 1 };
            for (distances, points) in
                batch[..count].chunks(together).zip(points[..count].chunks(together))
            {
                self.heights().fill_points(points, &mut [&mut heights[..points.len()]]).ok()?;
                for (&distance, &height) in distances.iter().zip(&heights) {
                    if at(distance)[1] <= height.into() {
                        return Some([before.unwrap_or(distance), distance]);
                    }
                    before = Some(distance);
                }
            }
            if count < BATCH {
                return None;
            }
        }
    }
}
