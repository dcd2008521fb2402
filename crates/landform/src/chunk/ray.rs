//! Where a ray meets a chunk's triangles.

use super::Chunk;
use crate::mesh::grid::cell_triangles;
use crate::world::{Hit, Ray};
use landform_core::base::Result;

/// A triangle is wider by this share, so that no ray slips between two.
const SLACK: f64 = 1e-9;

type Vector = [f64; 3];

fn minus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

impl Chunk {
    /// Where a ray first meets what is drawn, from either side, with the normal of that triangle.
    /// Positions are the world's. Without a mesh, the triangles are those of the full-resolution mesh.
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
        let ray = Ray::new(origin, direction, max_distance)?;
        let local = Ray { origin: minus(origin, [self.origin[0], 0.0, self.origin[1]]), ..ray };
        let corner = |sample: usize| {
            let height = *self.heights.get(sample)?;
            let [x, z] = [sample.checked_rem(self.size)?, sample / self.size]
                .map(|at| at as f64 * self.spacing);
            Some([x, height.into(), z])
        };
        let hit = |[a, b, c]: [usize; 3]| intersect(&local, [corner(a)?, corner(b)?, corner(c)?]);
        let nearest = |a: (f64, Vector), b: (f64, Vector)| if b.0 < a.0 { b } else { a };
        let found = match self.mesh.adaptive_triangles() {
            Some(triangles) => triangles.filter_map(hit).reduce(nearest),
            None => self
                .cells_under(&local, max_distance)
                .filter(|&nw| !self.is_hole(nw))
                .flat_map(|nw| cell_triangles(nw, self.size))
                .filter_map(hit)
                .reduce(nearest),
        };
        Ok(found.filter(|&(distance, _)| distance <= max_distance).map(|(distance, normal)| {
            let scale = dot(normal, normal).sqrt().copysign(normal[1]);
            Hit {
                distance,
                position: ray.at(distance),
                normal: normal.map(|part| (part / scale) as f32),
            }
        }))
    }

    /// The north-west sample of each cell that a ray passes over, and of a few beside those.
    fn cells_under(&self, ray: &Ray, max_distance: f64) -> impl Iterator<Item = usize> {
        let cells = self.size.saturating_sub(1);
        (0..cells).flat_map(move |row| {
            let [first, second] = [row as f64 - 0.01, row as f64 + 1.01]
                .map(|edge| (edge * self.spacing - ray.origin[2]) / ray.direction[2]);
            let enters = libm::fmax(libm::fmin(first, second), 0.0);
            let leaves = libm::fmin(libm::fmin(libm::fmax(first, second), max_distance), f64::MAX);
            let [a, b] = [enters, leaves].map(|distance| ray.at(distance)[0] / self.spacing);
            let west = (libm::fmin(a, b) - 0.01) as usize;
            let end = if enters <= leaves { (libm::fmax(a, b) + 1.01) as usize } else { 0 };
            (west..end.min(cells)).map(move |column| row * self.size + column)
        })
    }
}

/// The distance to a triangle, and a vector at right angles to it (Möller and Trumbore, 1997).
fn intersect(ray: &Ray, [a, b, c]: [Vector; 3]) -> Option<(f64, Vector)> {
    let sides = [minus(b, a), minus(c, a)];
    let normal = cross(sides[0], sides[1]);
    let facing = -dot(ray.direction, normal);
    let offset = minus(ray.origin, a);
    let turned = cross(offset, ray.direction);
    let [u, v, distance] = [dot(sides[1], turned), -dot(sides[0], turned), dot(offset, normal)]
        .map(|part| part / facing);
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0)
        .then_some((distance, normal))
}
