//! The triangles of lakes and rivers, for chunks and for exported meshes.

use super::grid::cell_triangles;

/// Whether a sample lies in a lake or a river. The sea is one plane, and needs no triangles.
#[inline]
pub fn is_inland_water(level: f32, depth: f32, has_sea: bool) -> bool {
    depth > 0.0 && !(has_sea && level == 0.0)
}

/// The water over a grid. Samples are indexed row by row, including a border of one on each side,
/// so that neighbouring grids agree on the vertices that they share.
pub struct WaterSurface<'a, F> {
    /// Samples across and down, without the border.
    pub size: [usize; 2],
    /// The water level at each sample, or the ground's height where it is dry.
    pub levels: &'a [f32],
    /// Gives [`is_inland_water`] for a sample's index.
    pub is_inland: F,
}

/// One corner of a water triangle.
#[derive(Clone, Copy)]
pub struct WaterCorner {
    /// The index of its sample.
    pub sample: usize,
    /// The index of its vertex. Vertices are numbered in the order of their first use.
    pub vertex: u32,
    /// Whether this is the first use of that vertex.
    pub is_new: bool,
}

impl<F: Fn(usize) -> bool> WaterSurface<'_, F> {
    fn stride(&self) -> usize {
        self.size[0] + 2
    }

    /// The corners of every triangle that touches inland water. `recent` is scratch memory.
    pub fn corners(&self, recent: &mut Vec<(usize, u32)>) -> impl Iterator<Item = WaterCorner> {
        let [width, height] = self.size;
        let stride = self.stride();
        // A sample is used only by cells within a row of it, so a ring buffer can hold its vertex.
        let mask = (stride + 2).next_power_of_two() - 1;
        recent.clear();
        recent.resize(mask + 1, (usize::MAX, 0));
        let mut count = 0;
        (1..height)
            .flat_map(move |row| row * stride + 1..row * stride + width)
            .filter(move |&nw| {
                [nw, nw + 1, nw + stride, nw + stride + 1].into_iter().any(&self.is_inland)
            })
            .flat_map(move |nw| cell_triangles(nw, stride))
            .filter(|triangle| triangle.iter().copied().any(&self.is_inland))
            .flatten()
            .map(move |sample| {
                let slot = &mut recent[sample & mask];
                let is_new = slot.0 != sample;
                if is_new {
                    *slot = (sample, count);
                    count += 1;
                }
                WaterCorner { sample, vertex: slot.1, is_new }
            })
    }

    /// A vertex's position, in metres from the grid's first sample.
    pub fn position(&self, sample: usize, spacing: f64) -> [f32; 3] {
        let [x, z] = [sample % self.stride(), sample / self.stride()]
            .map(|index| ((index - 1) as f64 * spacing) as f32);
        let own = self.levels[sample];
        if (self.is_inland)(sample) {
            return [x, own, z];
        }
        // A dry vertex takes the level of its wet neighbours, but no more than its own ground's.
        // Where the bank is narrower than a cell, the water must not hang over the ground beyond it.
        let (first, mean) = self.mean_level(sample);
        [x, libm::fminf(first + mean, own), z]
    }

    /// The unit direction in which the water falls at a vertex, or zero where it is level.
    pub(crate) fn flow(&self, sample: usize) -> [f32; 2] {
        let (first, mean) = self.mean_level(sample);
        let fall = [0, 1].map(|axis| {
            self.wet_around(sample)
                .map(|(offset, level)| offset[axis] * (mean - (level - first)))
                .sum::<f32>()
        });
        let length = (fall[0] * fall[0] + fall[1] * fall[1]).sqrt();
        if length > 0.0 { fall.map(|part| part / length) } else { [0.0; 2] }
    }

    /// The greatest of some values in the 3×3 block around a sample, or 0.
    pub(crate) fn greatest_around(&self, sample: usize, values: &[f32]) -> f32 {
        let rows = [sample - self.stride(), sample, sample + self.stride()];
        rows.iter()
            .flat_map(|&middle| &values[middle - 1..=middle + 1])
            .copied()
            .fold(0.0, libm::fmaxf)
    }

    /// The first wet level around a sample, and the mean of all relative to it. On a lake that
    /// mean is exactly 0.
    fn mean_level(&self, sample: usize) -> (f32, f32) {
        let mut levels = self.wet_around(sample).map(|(_, level)| level);
        let first = levels.next().unwrap_or(0.0);
        let (sum, count) =
            levels.fold((0.0, 1.0), |(sum, count), level| (sum + (level - first), count + 1.0));
        (first, sum / count)
    }

    /// Each wet sample in the 3×3 block around a sample: its column and row in that block, and its level.
    fn wet_around(&self, sample: usize) -> impl Iterator<Item = ([f32; 2], f32)> {
        let stride = self.stride();
        (0..9).filter_map(move |index: usize| {
            let other = sample + index / 3 * stride + index % 3 - stride - 1;
            (self.is_inland)(other)
                .then(|| ([(index % 3) as f32, (index / 3) as f32], self.levels[other]))
        })
    }
}
