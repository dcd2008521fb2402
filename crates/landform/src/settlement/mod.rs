//! Sites and the roads between them, on endless land.
//!
//! Both are planned on coarse land, and settled on exact land only where they are read. Each stage is a [`memo`]: a
//! pure function of an address, which reads earlier stages within a fixed reach. So the order in which places
//! are discovered cannot matter.

mod memo;
mod network;
mod sites;

pub(crate) use network::{Course, Lattice, NetworkSpec, Networks, RoadLands};
pub use sites::{Landmark, Place};
pub(crate) use sites::{PAD_CUT_SLOPE, PAD_RIM, SiteLands, SiteSpec, Sites};

use crate::shapes::Point;
use landform_core::base::{Error, Result, ticks};
use landform_core::program::{Sampler, SamplerExt};
use landform_noise::engine::derive_seed;

/// A rectangle, as its north-west and its south-east corner.
type Area = [Point; 2];

/// The most squares that one query can ask for.
const MAX_SQUARES: f64 = 65_536.0;

/// A number from 0 to 1 that depends on both arguments.
fn roll(hash: u64, part: u64) -> f64 {
    (derive_seed(hash, part) >> 11) as f64 / (1u64 << 53) as f64
}

/// The index of each square of a lattice that overlaps an area, row by row.
fn squares([from, to]: Area, side: f64) -> impl Iterator<Item = [i64; 2]> {
    let [first, last] = [from, to].map(|corner| corner.map(|at| (at / side).floor() as i64));
    (first[1]..=last[1]).flat_map(move |row| (first[0]..=last[0]).map(move |column| [column, row]))
}

/// Refuses a query whose area holds too many squares.
fn check_squares([from, to]: Area, side: f64) -> Result<()> {
    let count = ((to[0] - from[0]) / side + 1.0) * ((to[1] - from[1]) / side + 1.0);
    let message = || {
        format!(
            "this area has room for {count:.0} sites, and 65,536 are the most; ask for it in parts"
        )
    };
    if count > MAX_SQUARES { Err(Error::Argument(message())) } else { Ok(()) }
}

/// A square grid of samples.
#[derive(Clone, Copy)]
struct Patch {
    corner: Point,
    step: f64,
    size: [usize; 2],
}

impl Patch {
    /// The grid that reaches `half` steps to each side of its middle.
    fn around(middle: Point, step: f64, half: usize) -> Self {
        Self { corner: middle.map(|at| at - half as f64 * step), step, size: [2 * half + 1; 2] }
    }

    fn sample<const N: usize>(&self, sampler: &Sampler) -> [Vec<f32>; N] {
        let along = |axis: usize| -> Vec<_> {
            (0..self.size[axis])
                .map(|index| ticks(self.corner[axis] + index as f64 * self.step))
                .collect()
        };
        sampler.planes_at_ticks(&along(0), &along(1))
    }

    fn position(&self, node: usize) -> Point {
        let index = [node % self.size[0], node / self.size[0]];
        [0, 1].map(|axis| self.corner[axis] + index[axis] as f64 * self.step)
    }

    /// The nodes that lie at least `margin` from the border.
    fn inner(&self, margin: usize) -> impl Iterator<Item = usize> + use<> {
        let [width, height] = self.size;
        (margin..height - margin)
            .flat_map(move |row| (margin..width - margin).map(move |column| row * width + column))
    }

    fn beside(&self, node: usize, [east, south]: [isize; 2]) -> usize {
        node.wrapping_add_signed(south * self.size[0] as isize + east)
    }

    /// The nodes within `radius` steps of one.
    fn disc(&self, node: usize, radius: f64) -> impl Iterator<Item = usize> + Clone + use<> {
        let (patch, reach) = (*self, radius as isize);
        let square =
            (-reach..=reach).flat_map(move |south| (-reach..=reach).map(move |east| [east, south]));
        square
            .filter(move |[x, z]| (x * x + z * z) as f64 <= radius * radius)
            .map(move |by| patch.beside(node, by))
    }

    /// The eastward and the southward gradient of a plane.
    fn gradient(&self, plane: &[f32], node: usize) -> Point {
        [1, self.size[0]]
            .map(|by| f64::from(plane[node + by] - plane[node - by]) / (2.0 * self.step))
    }

    fn slope(&self, plane: &[f32], node: usize) -> f64 {
        crate::shapes::distance(self.gradient(plane, node), [0.0; 2])
    }
}
