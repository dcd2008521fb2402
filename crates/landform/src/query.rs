//! Searches: along a ray, and for a place to stand.

use crate::error::require;
use crate::grid::locate;
use crate::{Channel, Grid, Result, World};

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

options! {
    /// What [`World::find_site`] looks for.
    pub struct Site {
        /// The radius of the ground that must be flat and dry, in metres.
        radius: f64 = 2.0,
        /// The steepest that it can be, in degrees.
        max_slope: f64 = 10.0,
        /// The least height that it can have.
        above: f64 = 0.5,
        /// How far to search, in metres.
        within: f64 = 2000.0,
    }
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
        let (mut batch, mut points, mut heights, mut before) =
            ([0.0; BATCH], [[0.0; 2]; BATCH], [0.0; BATCH], None);
        loop {
            let count = batch
                .iter_mut()
                .zip(&mut distances)
                .map(|(slot, distance)| *slot = distance)
                .count();
            points.iter_mut().zip(batch.map(&at)).for_each(|(point, [x, _, z])| *point = [x, z]);
            self.heights().fill_points(&points[..count], &mut [&mut heights[..count]]).ok()?;
            for (&distance, height) in batch[..count].iter().zip(heights) {
                if at(distance)[1] <= height.into() {
                    return Some([before.unwrap_or(distance), distance]);
                }
                before = Some(distance);
            }
            if count < BATCH {
                return None;
            }
        }
    }

    /// A flat, dry place near (x, z), as (x, y, z): somewhere to spawn a player or to build.
    ///
    /// It searches outwards in rings, ever more coarsely, and tests the middle and eight points
    /// around it.
    ///
    /// # Errors
    /// If the position is outside the world, or a length of `site` is negative or not finite.
    pub fn find_site(&self, x: f64, z: f64, site: &Site) -> Result<Option<[f64; 3]>> {
        require!(locate(x, z).is_some(), "({x}, {z}) is outside the world, which ends at 1e10 m");
        let is_length = |length: f64| (0.0..=Grid::REACH).contains(&length);
        require!(
            is_length(site.radius) && is_length(site.within),
            "a site's `radius` and `within` must be from 0 to 1e10 m"
        );
        require!(
            site.max_slope.is_finite() && !site.above.is_nan(),
            "a site's `max_slope` and `above` must be numbers"
        );
        let sampler = self.sampler(&[Channel::Height, Channel::Slope, Channel::WaterDepth])?;
        let suitable = |points: &[[f64; 2]]| -> Result<Vec<bool>> {
            let [mut heights, mut slopes, mut depths] = [(); 3].map(|()| vec![0.0; points.len()]);
            sampler.fill_points(points, &mut [&mut heights, &mut slopes, &mut depths])?;
            let suits = |i: usize| {
                f64::from(heights[i]) >= site.above
                    && f64::from(slopes[i]) <= site.max_slope
                    && depths[i] == 0.0
            };
            Ok((0..points.len()).map(suits).collect())
        };

        let mut distance = 0.0;
        while distance <= site.within {
            let gap =
                libm::fmax(libm::fmax(site.radius, self.recipe().slope_step), distance / 100.0);
            let places =
                ring([x, z], distance, (std::f64::consts::TAU * distance / gap) as usize + 1);
            for (&[x, z], _) in places.iter().zip(suitable(&places)?).filter(|(_, suits)| *suits) {
                if !suitable(&ring([x, z], site.radius, 8))?.contains(&false) {
                    return Ok(Some([x, self.height_at(x, z).into(), z]));
                }
            }
            distance += gap;
        }
        Ok(None)
    }
}

fn ring([x, z]: [f64; 2], radius: f64, count: usize) -> Vec<[f64; 2]> {
    let angles =
        (0..count).map(|index| libm::sincos(std::f64::consts::TAU * index as f64 / count as f64));
    angles.map(|(sin, cos)| [x + radius * cos, z + radius * sin]).collect()
}
