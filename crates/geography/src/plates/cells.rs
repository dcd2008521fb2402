//! The cells of the plates, and the borders between them.

use landform_core::stencil::scalar::{max, min, ramp};
use landform_noise::engine::derive_seed;

/// How far a site lies from its place on staggered rows, at most.
const JITTER: f32 = 0.7;
/// The cells across a plate, and across a region that tends to be all land or all sea.
const PLATE: f32 = 1.7;
const CONTINENT: f32 = 2.4;
/// The weight of a cell's own roll in whether it is land, against its region's.
const OWN_CRUST: f32 = 0.42;
/// Cells are land this many times as often as the share that is asked for, since their margins are flooded.
const FLOODING: f32 = 1.1;
/// Cells whose sites lie further apart share no border.
const MAX_NEIGHBOUR: f32 = 1.8;
/// The most borders that a cell has. Those of the furthest neighbours are left out.
pub(super) const MAX_BORDERS: usize = 12;
/// The width over which two borders are rounded into one.
const ROUNDING: f32 = 0.07;
/// A cell adds nothing this far outside any of its borders.
const MAX_OUTSIDE: f32 = 0.46;

pub(super) type Point = [f32; 2];

fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// A number from 0 to 1, which is one of many for a hash.
pub(super) fn roll(hash: u64, part: u64) -> f32 {
    (derive_seed(hash, part) >> 41) as f32 / (1 << 23) as f32
}

/// All cells of a world.
pub(super) struct Layout {
    pub seed: u64,
    pub land: f32,
    /// The cells after which each axis repeats, if it does.
    pub periods: [Option<i64>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub hash: u64,
    /// The site, from the corner that the cell's index names.
    pub site: Point,
    pub is_land: bool,
    /// Of two cells that meet, that of the higher rank rides over the other.
    rank: f32,
    pub velocity: Point,
}

/// What happens at a border, as one of its two cells sees it. All but `retreat` are from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Boundary {
    /// An ocean sinks under the cell.
    pub subduction: f32,
    /// A continent is thrust under the cell.
    pub collision: f32,
    pub spreading: f32,
    pub rift: f32,
    /// How far inside the border the coast lies.
    pub retreat: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Border {
    pub hash: u64,
    /// The unit vector towards the neighbour.
    pub normal: Point,
    /// The distance from the site.
    pub distance: f32,
    /// How much the overriding cell bulges into the other.
    bow: f32,
    pub boundary: Boundary,
}

impl Border {
    /// How far inside the border lies a straight line `along` it from its middle.
    pub fn bulge(&self, along: f32) -> f32 {
        self.bow * (0.08 - along * along)
    }

    /// The distance of a point inside the border, and along it from its middle.
    #[inline]
    fn measure(&self, at: Point) -> Point {
        let along = self.normal[0] * at[1] - self.normal[1] * at[0];
        [self.distance - dot(self.normal, at) + self.bulge(along), along]
    }
}

pub(super) struct Bordered {
    pub own: Cell,
    /// The nearest first.
    pub borders: Vec<Border>,
}

/// A point in or near a cell.
pub(super) struct Place {
    /// The soft distance inside the cell.
    pub inside: f32,
    /// The borders' boundaries, averaged by their weights.
    pub boundary: Boundary,
    /// For each border, the distances inside and along it, and its weight. The weights sum to 1.
    pub borders: [[f32; 3]; MAX_BORDERS],
}

impl Layout {
    fn hash(&self, index: [i64; 2], periods: [Option<i64>; 2], salt: u64) -> u64 {
        let wrapped = |axis: usize| {
            periods[axis].map_or(index[axis], |period| index[axis].rem_euclid(period))
        };
        (0..2).fold(derive_seed(self.seed, salt), |hash, axis| {
            derive_seed(hash, wrapped(axis) as u64)
        })
    }

    /// The hash of the nearest site to a cell's, on a jittered lattice that is about `width` cells wide.
    fn region(&self, index: [i64; 2], site: Point, width: f32, salt: u64) -> u64 {
        let counts =
            self.periods.map(|period| period.map(|cells| ((cells as f32 / width) as i64).max(1)));
        // A whole number of regions spans a whole number of cells, which keeps far places exact.
        let [(column, x), (row, z)] = [0, 1].map(|axis| {
            let (cells, regions) =
                self.periods[axis].zip(counts[axis]).unwrap_or(((width * 10.0).round() as i64, 10));
            let at = (index[axis].rem_euclid(cells) as f64 + f64::from(site[axis]))
                * regions as f64
                / cells as f64;
            (index[axis].div_euclid(cells) * regions + at.floor() as i64, (at - at.floor()) as f32)
        });
        let candidate = |near: i64| {
            let [east, south] = [near % 3 - 1, near / 3 - 1];
            let hash = self.hash([column + east, row + south], counts, salt);
            let way = [east as f32 + roll(hash, 0) - x, south as f32 + roll(hash, 1) - z];
            (dot(way, way), hash)
        };
        (0..9).map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are nine").1
    }

    fn cell(&self, index: [i64; 2]) -> Cell {
        let hash = self.hash(index, self.periods, 0);
        // A game starts in the cell around the origin. So that is land, and a plate of its own that rides over
        // its neighbours, which gives it ranges.
        let is_first = hash == self.hash([0, 0], self.periods, 0);
        let jitter =
            [0, 1].map(|axis| if is_first { 0.0 } else { JITTER * (roll(hash, axis) - 0.5) });
        let site = [0.5 * (index[1] & 1) as f32 + jitter[0], jitter[1]];
        let crust = OWN_CRUST * roll(hash, 2)
            + (1.0 - OWN_CRUST) * roll(self.region(index, site, CONTINENT, 2), 2);
        let is_land = share_below(crust) < FLOODING * self.land || is_first && self.land > 0.0;
        let plate =
            if is_first { derive_seed(hash, 1) } else { self.region(index, site, PLATE, 1) };
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * roll(plate, 2));
        let speed = 0.6 + 0.4 * roll(plate, 3);
        let rank = f32::from(is_land) + if is_first { 1.0 } else { roll(plate, 4) };
        Cell { hash, site, is_land, rank, velocity: [speed * cos, speed * sin] }
    }

    /// The cells of a rectangle of indices, row by row, each with its borders.
    pub fn bordered(
        &self,
        [first, last]: [[i64; 2]; 2],
    ) -> impl Iterator<Item = ([i64; 2], Bordered)> {
        let indices = move |margin: i64| {
            (first[1] - margin..=last[1] + margin).flat_map(move |row| {
                (first[0] - margin..=last[0] + margin).map(move |column| [column, row])
            })
        };
        let cells: Vec<_> = indices(2).map(|index| self.cell(index)).collect();
        let at = move |[column, row]: [i64; 2]| {
            ((row - first[1] + 2) * (last[0] - first[0] + 5) + column - first[0] + 2) as usize
        };
        indices(0).map(move |index @ [column, row]| {
            let own = cells[at(index)];
            let border = |near: i64| {
                let by = [near % 5 - 2, near / 5 - 2];
                let other = &cells[at([column + by[0], row + by[1]])];
                border(
                    &own,
                    other,
                    [0, 1].map(|axis| by[axis] as f32 + other.site[axis] - own.site[axis]),
                )
            };
            let mut borders: Vec<_> = (0..25).filter_map(border).collect();
            borders.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            borders.truncate(MAX_BORDERS);
            (index, Bordered { own, borders })
        })
    }
}

/// The share of the cells whose crust is less than this. A sum of two even rolls has a trapezoid's density.
fn share_below(crust: f32) -> f32 {
    let square = |from: f32| max(crust - from, 0.0) * max(crust - from, 0.0);
    (square(0.0) - square(OWN_CRUST) - square(1.0 - OWN_CRUST))
        / (2.0 * OWN_CRUST * (1.0 - OWN_CRUST))
}

/// The border of a cell with an `other` whose site lies this `way` from its own, if they are neighbours.
fn border(own: &Cell, other: &Cell, way: Point) -> Option<Border> {
    let length =
        Some(dot(way, way).sqrt()).filter(|length| (1e-3..MAX_NEIGHBOUR).contains(length))?;
    let normal = way.map(|part| part / length);
    let relative = [0, 1].map(|axis| own.velocity[axis] - other.velocity[axis]);
    // Plates that slide past each other mostly push a little too.
    let closing = dot(relative, normal) + 0.45 * f32::from(relative != [0.0; 2]);
    let hash = own.hash.wrapping_add(other.hash);
    let age = roll(hash, 0);
    let push = ramp([0.0, 0.5], closing);
    let thrust = push * f32::from(own.rank > other.rank);
    let is_inland = own.is_land && other.is_land;
    let is_rift = is_inland && closing < 0.0 && age < 0.45;
    let retreat = match is_inland {
        true if closing >= 0.0 => -0.25,
        true if is_rift => -0.16,
        true => 0.3 * (age - 0.5),
        false => 0.035 + (1.0 - push) * (0.05 + 0.12 * age),
    };
    let boundary = Boundary {
        subduction: thrust * f32::from(!is_inland),
        collision: thrust * f32::from(is_inland),
        spreading: ramp([0.0, 0.4], -closing),
        rift: f32::from(is_rift && own.rank > other.rank),
        retreat,
    };
    let bow = thrust * if own.is_land { 0.35 } else { 0.9 };
    Some(Border { hash, normal, distance: 0.5 * length, bow, boundary })
}

impl Bordered {
    /// Measures a point, given from the cell's site. `None` if it lies too far outside to be shaped.
    #[inline]
    pub fn place(&self, at: Point) -> Option<Place> {
        let mut borders = [[0.0; 3]; MAX_BORDERS];
        let mut least = f32::MAX;
        for (border, [inside, along, _]) in self.borders.iter().zip(&mut borders) {
            [*inside, *along] = border.measure(at);
            least = min(least, *inside);
            if least < -MAX_OUTSIDE {
                return None;
            }
        }
        let mut total = 0.0;
        for [inside, _, weight] in &mut borders[..self.borders.len()] {
            // Nearly an exponential, which however reaches 0.
            let near = max(1.0 - (*inside - least) * (0.125 / ROUNDING), 0.0);
            let fourth = (near * near) * (near * near);
            *weight = fourth * fourth;
            total += *weight;
        }
        let mut mean = Boundary::default();
        let per_total = 1.0 / total;
        for (Border { boundary, .. }, [_, _, weight]) in self.borders.iter().zip(&mut borders) {
            *weight *= per_total;
            mean.subduction += *weight * boundary.subduction;
            mean.collision += *weight * boundary.collision;
            mean.spreading += *weight * boundary.spreading;
            mean.rift += *weight * boundary.rift;
            mean.retreat += *weight * boundary.retreat;
        }
        Some(Place { inside: least - ROUNDING * libm::logf(total), boundary: mean, borders })
    }
}
