//! Strokes of colour over a strip of a picture.

use landform::Grid;

/// A position in pixels, east and south of a picture's first.
pub(super) type Pixel = [f64; 2];

/// The strokes of one colour are gathered first, so that they do not darken each other where they meet.
#[derive(Default)]
pub(super) struct Ink {
    first_row: usize,
    size: [usize; 2],
    /// How much of each pixel the strokes of the present colour cover, and the pixels that they touch.
    coverage: Vec<f32>,
    touched: Vec<usize>,
    /// Red, green and blue, multiplied by the opacity that follows them.
    colors: Vec<[f32; 4]>,
}

/// The pixel of a grid that a position (x, y, z) lies on.
pub(super) fn pixel_of(grid: &Grid, position: [f64; 3]) -> Pixel {
    [0, 1].map(|axis| (position[2 * axis] - grid.origin()[axis]) / grid.spacing())
}

impl Ink {
    pub fn blank(first_row: usize, size: [usize; 2]) -> Self {
        let count = size[0] * size[1];
        Self {
            first_row,
            size,
            coverage: vec![0.0; count],
            touched: vec![],
            colors: vec![[0.0; 4]; count],
        }
    }

    /// Covers the pixels within `reach` of a segment, each by what `profile` gives for its distance.
    pub fn cover(&mut self, ends: [Pixel; 2], reach: f64, profile: impl Fn(f64) -> f64) {
        let [start, end] = ends.map(|[x, z]| [x, z - self.first_row as f64]);
        let run = [end[0] - start[0], end[1] - start[1]];
        let [columns, rows] = [0, 1].map(|axis| {
            (start[axis].min(end[axis]) - reach) as usize
                ..((start[axis].max(end[axis]) + reach + 1.0) as usize).min(self.size[axis])
        });
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let [x, z] = [column as f64 - start[0], row as f64 - start[1]];
            let along = ((x * run[0] + z * run[1])
                / (run[0] * run[0] + run[1] * run[1] + f64::MIN_POSITIVE))
                .clamp(0.0, 1.0);
            let cover = profile(libm::hypot(x - along * run[0], z - along * run[1])) as f32;
            let pixel = row * self.size[0] + column;
            if cover > self.coverage[pixel] {
                self.touched.extend((self.coverage[pixel] == 0.0).then_some(pixel));
                self.coverage[pixel] = cover;
            }
        }
    }

    /// A line with round ends. A single point gives a disc.
    pub fn stroke(&mut self, line: &[Pixel], radius: f64) {
        for (&from, &to) in line.iter().zip(line.iter().skip(1).chain(line.last())) {
            self.cover([from, to], radius + 0.5, |distance| (radius + 0.5 - distance).min(1.0));
        }
    }

    /// Gives a colour to the strokes since the last call.
    pub fn color(&mut self, [red, green, blue]: [u8; 3]) {
        let color = [red, green, blue, 1].map(f32::from);
        for pixel in self.touched.drain(..) {
            let cover = std::mem::take(&mut self.coverage[pixel]);
            self.colors[pixel] = std::array::from_fn(|part| {
                self.colors[pixel][part] * (1.0 - cover) + color[part] * cover
            });
        }
    }

    /// Lays one row of the picture's ink over its red, green and blue bytes.
    pub fn print(&self, row: usize, bytes: &mut [u8]) {
        let colors = &self.colors[(row - self.first_row) * self.size[0]..];
        for (pixel, ink) in bytes.as_chunks_mut::<3>().0.iter_mut().zip(colors) {
            *pixel = [0, 1, 2]
                .map(|part| (f32::from(pixel[part]) * (1.0 - ink[3]) + ink[part] + 0.5) as u8);
        }
    }
}
