//! An adaptive mesh by greedy insertion (Garland and Heckbert, 1995): the sample that is furthest
//! from the surface becomes a vertex, until none is too far.
//!
//! The vertices on each side are chosen first, from that side's heights alone (Douglas and
//! Peucker, 1973). A neighbour has the same heights there, and so makes the same choice.

use super::delaunay::{Delaunay, area};
use std::cell::Cell;
use std::collections::BinaryHeap;

#[derive(Default)]
struct Scratch {
    mesh: Delaunay,
    /// The worst sample of a triangle: its error's bits, the triangle, its age and the sample.
    queue: BinaryHeap<(u64, u32, u32, [u32; 2])>,
    /// For each triangle, how many points there were when it was made.
    ages: Vec<u32>,
    /// For each place on the rim, whether it has yet to become a vertex.
    wanted: Vec<bool>,
    spans: Vec<[usize; 2]>,
    rim: Vec<u32>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

struct Field<'a> {
    size: [usize; 2],
    heights: &'a [f32],
    max_error: f64,
}

/// Shows `read` the vertices, the triangles, and the vertices on the rim in clockwise order.
pub(super) fn triangulate(
    size: [usize; 2],
    heights: &[f32],
    max_error: f64,
    read: impl FnOnce(&[[u32; 2]], &[u32], &[u32]),
) {
    let (field, mut scratch) = (Field { size, heights, max_error }, SCRATCH.take());
    let Scratch { mesh, queue, ages, wanted, spans, rim } = &mut scratch;
    field.choose_rim(wanted, spans);
    mesh.reset(size.map(|count| count as u32 - 1));
    loop {
        let age = mesh.points.len() as u32;
        ages.resize(mesh.corners.len() / 3, 0);
        for &triangle in &mesh.fresh {
            ages[triangle as usize] = age;
            let worst = field.worst(mesh.triangle(triangle), wanted);
            queue.extend(worst.map(|(error, at)| (error.to_bits(), triangle, age, at)));
        }
        let mut waiting = std::iter::from_fn(|| queue.pop());
        let Some((_, triangle, _, at)) =
            waiting.find(|&(_, triangle, age, _)| ages[triangle as usize] == age)
        else {
            break;
        };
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
    // What a whole map needed is not worth keeping.
    if scratch.mesh.points.len() < 1 << 17 {
        SCRATCH.set(scratch);
    }
}

impl Field<'_> {
    fn height(&self, [column, row]: [usize; 2]) -> f64 {
        self.heights[row * self.size[0] + column].into()
    }

    /// The inverse of [`super::rim`].
    fn place_on_rim(&self, at: [u32; 2]) -> Option<usize> {
        let ([across, down], [column, row]) =
            (self.size.map(|count| count - 1), at.map(|index| index as usize));
        match () {
            () if row == 0 => Some(column),
            () if column == across => Some(across + row),
            () if row == down => Some(2 * across + down - column),
            () if column == 0 => Some(2 * (across + down) - row),
            () => None,
        }
    }

    fn choose_rim(&self, wanted: &mut Vec<bool>, spans: &mut Vec<[usize; 2]>) {
        let last = self.size.map(|count| count - 1);
        wanted.clear();
        wanted.resize(2 * (last[0] + last[1]), false);
        for (axis, side) in [(0, 0), (0, last[1]), (1, 0), (1, last[0])] {
            let at = |index: usize| if axis == 0 { [index, side] } else { [side, index] };
            spans.push([0, last[axis]]);
            while let Some([from, to]) = spans.pop() {
                let (start, rise) =
                    (self.height(at(from)), self.height(at(to)) - self.height(at(from)));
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

    /// The sample of a triangle that should become a vertex next, with its error. One that the
    /// rim wants counts as being too far, and no other on the rim ever does.
    fn worst(&self, corners: [[i64; 2]; 3], wanted: &[bool]) -> Option<(f64, [u32; 2])> {
        let [a, b, c] = corners;
        let [ha, hb, hc] = corners.map(|corner| self.height(corner.map(|index| index as usize)));
        let whole = area(a, b, c) as f64;
        let rise = |to: [i64; 2]| {
            ((hb - ha) * area(a, to, c) as f64 + (hc - ha) * area(a, b, to) as f64) / whole
        };
        let (east, south) = (rise([a[0] + 1, a[1]]), rise([a[0], a[1] + 1]));
        let [last_column, last_row] = self.size.map(|count| count as i64 - 1);

        let mut worst = (self.max_error, None);
        for row in a[1].min(b[1]).min(c[1])..=a[1].max(b[1]).max(c[1]) {
            let [left, right] = span(corners, row, last_column);
            let start = ha + south * (row - a[1]) as f64;
            let heights = &self.heights[row as usize * self.size[0]..][..self.size[0]];
            for column in left..=right {
                let mut error = (start + east * (column - a[0]) as f64
                    - f64::from(heights[column as usize]))
                .abs();
                let at = [column as u32, row as u32];
                if row == 0 || row == last_row || column == 0 || column == last_column {
                    let is_wanted = self.place_on_rim(at).is_some_and(|place| wanted[place]);
                    error = if is_wanted { (error + self.max_error).next_up() } else { 0.0 };
                }
                if error > worst.0 && !corners.contains(&[column, row]) {
                    worst = (error, Some(at));
                }
            }
        }
        worst.1.map(|at| (worst.0, at))
    }
}

/// The first and the last column of a row that lie in a triangle or on its edge.
fn span([a, b, c]: [[i64; 2]; 3], row: i64, last_column: i64) -> [i64; 2] {
    let [mut left, mut right] = [0, last_column];
    for [from, to] in [[a, b], [b, c], [c, a]] {
        let (down, across) = (to[1] - from[1], (to[0] - from[0]) * (row - from[1]));
        if down > 0 {
            left = left.max(from[0] - (-across).div_euclid(down));
        } else if down < 0 {
            right = right.min(from[0] + (-across).div_euclid(-down));
        }
    }
    [left, right]
}
