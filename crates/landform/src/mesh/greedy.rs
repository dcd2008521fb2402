//! An adaptive mesh by greedy insertion (Garland and Heckbert, 1995): the sample that is furthest
//! from the surface becomes a vertex, until none is too far.
//!
//! The vertices on each side are chosen first, from that side's heights alone (Douglas and
//! Peucker, 1973). A neighbour has the same heights there, and so makes the same choice.

use super::delaunay::Delaunay;
use super::grid::rim_index;
use super::scan::{Plane, Row, Scan};
use landform_noise::engine::Isa;
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A grid with more samples than this is refined block by block. Taking the worst sample of the whole
/// grid each time would miss the processor's caches, ever more often as the grid grows.
const MAX_GLOBAL_SAMPLES: usize = 1025 * 1025;
/// The samples along a side of such a block.
const BLOCK: i64 = 256;

#[derive(Default)]
struct Scratch {
    mesh: Delaunay,
    /// Triangles that have a sample too far off: from the top bits down, its priority, the
    /// triangle and its age.
    queue: BinaryHeap<u128>,
    /// For each triangle, its age (the count of points when it was made) and its worst sample.
    candidates: Vec<(u32, [u32; 2])>,
    /// For each place on the rim, whether it has yet to become a vertex.
    wanted: Vec<bool>,
    spans: Vec<[usize; 2]>,
    rim: Vec<u32>,
    rows: Vec<Row>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

struct Heightfield<'a> {
    size: [usize; 2],
    heights: &'a [f32],
    max_error: f64,
    isa: Isa,
}

/// Passes `read` the vertices, the triangles, and the vertices on the rim in clockwise order.
/// `proceed` receives the count of vertices so far. If it returns `false`, `read` is not called.
pub(super) fn triangulate(
    size: [usize; 2],
    heights: &[f32],
    max_error: f64,
    mut proceed: impl FnMut(usize) -> bool,
    read: impl FnOnce(&[[u32; 2]], &[u32], &[u32]),
) {
    let field = Heightfield { size, heights, max_error, isa: Isa::chosen() };
    let mut scratch = SCRATCH.take();
    let Scratch { mesh, queue, candidates, wanted, spans, rim, rows } = &mut scratch;
    field.choose_rim(wanted, spans);
    mesh.reset(size.map(|count| count as u32 - 1));
    loop {
        if !proceed(mesh.points.len()) {
            return;
        }
        let age = mesh.points.len() as u32;
        candidates.resize(mesh.corners.len() / 3, (0, [0; 2]));
        for &triangle in &mesh.created {
            let corners = mesh.triangle(triangle);
            let worst = field.worst(corners, wanted, rows);
            candidates[triangle as usize] = (age, worst.unwrap_or_default().1);
            if let Some((error, _)) = worst {
                let name = u64::from(triangle) << 32 | u64::from(age);
                queue.push(u128::from(field.priority(corners, error)) << 64 | u128::from(name));
            }
        }
        let mut waiting =
            std::iter::from_fn(|| queue.pop().map(|key| [key >> 32, key].map(|part| part as u32)));
        let Some([triangle, _]) =
            waiting.find(|&[triangle, age]| candidates[triangle as usize].0 == age)
        else {
            break;
        };
        let (_, at) = candidates[triangle as usize];
        if let Some(place) = field.place_on_rim(at) {
            wanted[place] = false;
        }
        mesh.insert(triangle, at);
    }
    let place = |vertex: &u32| field.place_on_rim(mesh.points[*vertex as usize]);
    rim.clear();
    rim.extend((0..mesh.points.len() as u32).filter(|vertex| place(vertex).is_some()));
    rim.sort_unstable_by_key(place);
    read(&mesh.points, &mesh.corners, rim);
    // Keep the scratch memory of a chunk, but not that of a whole map.
    if scratch.mesh.points.len() < 1 << 17 {
        SCRATCH.set(scratch);
    }
}

impl Heightfield<'_> {
    fn height(&self, [column, row]: [usize; 2]) -> f64 {
        self.heights[row * self.size[0] + column].into()
    }

    /// The triangle with the greatest priority is split first.
    fn priority(&self, corners: [[i64; 2]; 3], error: f64) -> u64 {
        if self.heights.len() <= MAX_GLOBAL_SAMPLES {
            return error.to_bits();
        }
        let [a, b, c] = corners;
        let [from, to] = [i64::min, i64::max]
            .map(|pick| [0, 1].map(|axis| pick(pick(a[axis], b[axis]), c[axis])));
        // Triangles that are wider than a block go first, so that each block can be finished by itself.
        let block = match (0..2).any(|axis| to[axis] - from[axis] > BLOCK) {
            true => u32::MAX,
            false => (from[1] / BLOCK * (self.size[0] as i64 / BLOCK + 1) + from[0] / BLOCK) as u32,
        };
        u64::from(block) << 32 | error.to_bits() >> 32
    }

    fn place_on_rim(&self, at: [u32; 2]) -> Option<usize> {
        rim_index(self.size, at.map(|index| index as usize))
    }

    /// Marks in `wanted` the samples of the rim that must become vertices.
    fn choose_rim(&self, wanted: &mut Vec<bool>, spans: &mut Vec<[usize; 2]>) {
        let last = self.size.map(|count| count - 1);
        wanted.clear();
        wanted.resize(2 * (last[0] + last[1]), false);
        for (axis, side) in [(0, 0), (0, last[1]), (1, 0), (1, last[0])] {
            let at = |index: usize| if axis == 0 { [index, side] } else { [side, index] };
            spans.push([0, last[axis]]);
            while let Some([from, to]) = spans.pop() {
                let start = self.height(at(from));
                let rise = self.height(at(to)) - start;
                let error = |index: usize| {
                    (start + rise * (index - from) as f64 / (to - from) as f64
                        - self.height(at(index)))
                    .abs()
                };
                let worst = (from + 1..to)
                    .map(|index| (error(index), index))
                    .max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((_, index)) = worst.filter(|(error, _)| *error > self.max_error) {
                    self.place_on_rim(at(index).map(|index| index as u32))
                        .into_iter()
                        .for_each(|place| wanted[place] = true);
                    spans.extend([[from, index], [index, to]]);
                }
            }
        }
    }

    /// The sample of a triangle that should become a vertex next, with its error. A sample of the
    /// rim is a candidate only if `wanted` marks it, and then it always counts as too far off.
    fn worst(
        &self,
        corners: [[i64; 2]; 3],
        wanted: &[bool],
        rows: &mut Vec<Row>,
    ) -> Option<(f64, [u32; 2])> {
        let [a, b, c] = corners;
        let height = |[column, row]: [i64; 2]| self.height([column as usize, row as usize]);
        let plane = Plane::new(corners, [height(a), height(b), height(c)]);
        let error = |at: [i64; 2]| (plane.at(at[0], at[1]) - height(at)).abs();
        // Among samples with equal errors, the first in the grid is taken.
        let mut worst = (self.max_error, Reverse([-1; 2]));
        let mut weigh = |error: f64, [column, row]: [i64; 2]| {
            let own = (error, Reverse([row, column]));
            if own > worst && !corners.contains(&[column, row]) {
                worst = own;
            }
        };
        let Self { size, heights, max_error, isa } = *self;
        let visit = |at| weigh(error(at), at);
        isa.run(Scan { plane: &plane, size, heights, max_error, rows, visit });
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let is_rim = |&axis: &usize| {
                from[axis] == to[axis] && (from[axis] == 0 || from[axis] as usize == size[axis] - 1)
            };
            let Some(along) = (0..2).find(is_rim).map(|axis| 1 - axis) else { continue };
            for index in from[along].min(to[along])..from[along].max(to[along]) {
                let mut at = from;
                at[along] = index;
                if self.place_on_rim(at.map(|at| at as u32)).is_some_and(|place| wanted[place]) {
                    weigh((error(at) + max_error).next_up(), at);
                }
            }
        }
        let (error, Reverse([row, column])) = worst;
        (row >= 0).then_some((error, [column as u32, row as u32]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::delaunay::area;
    use landform_noise::engine::derive_seed;

    /// Tries every sample that is not on the rim.
    fn plain_worst(field: &Heightfield<'_>, corners: [[i64; 2]; 3]) -> Option<(f64, [u32; 2])> {
        let height = |at: [i64; 2]| field.height(at.map(|index| index as usize));
        let plane = Plane::new(corners, corners.map(height));
        let [a, b, c] = corners;
        let [width, rows] = field.size.map(|count| count as i64);
        let mut worst = None;
        for at in (1..rows - 1).flat_map(|row| (1..width - 1).map(move |column| [column, row])) {
            let is_inside =
                [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| area(from, to, at) >= 0);
            let error = (plane.at(at[0], at[1]) - height(at)).abs();
            let least = worst.map_or(field.max_error, |(error, _)| error);
            if is_inside && !corners.contains(&at) && error > least {
                worst = Some((error, at.map(|index| index as u32)));
            }
        }
        worst
    }

    #[test]
    fn a_grid_that_is_refined_in_blocks_keeps_within_the_error() {
        let size = [1300, 900];
        let wave = |index: usize| {
            (index % size[0]) as f32 / 40.0 + libm::sinf((index / size[0]) as f32 / 30.0)
        };
        let heights: Vec<_> =
            (0..size[0] * size[1]).map(|index| 20.0 * libm::sinf(wave(index))).collect();
        let mut samples = 0;
        triangulate(
            size,
            &heights,
            0.5,
            |_| true,
            |points, triangles, _| {
                for triangle in triangles.as_chunks::<3>().0 {
                    let [a, b, c] = triangle.map(|vertex| points[vertex as usize].map(i64::from));
                    let span = |axis: usize| {
                        a[axis].min(b[axis]).min(c[axis])..=a[axis].max(b[axis]).max(c[axis])
                    };
                    let height =
                        |[x, z]: [i64; 2]| f64::from(heights[z as usize * size[0] + x as usize]);
                    for at in span(1).flat_map(|z| span(0).map(move |x| [x, z])) {
                        let weights = [area(at, b, c), area(a, at, c), area(a, b, at)];
                        if weights.iter().all(|&weight| weight >= 0) {
                            let sum: f64 = weights
                                .iter()
                                .zip([a, b, c])
                                .map(|(&weight, corner)| weight as f64 * height(corner))
                                .sum();
                            assert!(
                                (sum / area(a, b, c) as f64 - height(at)).abs() <= 0.5 + 1e-9,
                                "{at:?}"
                            );
                            samples += 1;
                        }
                    }
                }
            },
        );
        assert!(samples >= heights.len() && heights.len() > MAX_GLOBAL_SAMPLES);
    }

    #[test]
    fn the_scan_finds_the_sample_that_trying_each_finds() {
        let mut found = 0;
        for case in 0..3000 {
            let below = |part: u64, count: usize| (derive_seed(case, part) >> 8) as usize % count;
            let size = [3 + below(0, 70), 3 + below(1, 70)];
            // Few levels make ties, and a high base makes rounding matter.
            let levels = [2, 1000][below(2, 2)];
            let [base, step] = [[0.0, 1.0], [8000.0, 0.001], [0.0, 1e35]][below(3, 3)];
            let heights: Vec<_> = (0..size[0] * size[1])
                .map(|index| base + step * below(20 + index as u64, levels) as f32)
                .collect();
            let [a, b, c] = [4, 6, 8]
                .map(|part| [0, 1].map(|axis| below(part + axis as u64, size[axis]) as i64));
            if area(a, b, c) == 0 {
                continue;
            }
            let corners = if area(a, b, c) > 0 { [a, b, c] } else { [a, c, b] };
            let wanted = vec![false; 2 * (size[0] + size[1])];
            for isa in Isa::all() {
                let field = Heightfield {
                    size,
                    heights: &heights,
                    max_error: [0.0, 0.5][below(10, 2)],
                    isa,
                };
                let worst = field.worst(corners, &wanted, &mut vec![]);
                assert_eq!(worst, plain_worst(&field, corners), "case {case} on {}", isa.name());
                found += usize::from(worst.is_some());
            }
        }
        assert!(found > 1500, "{found}");
    }
}
