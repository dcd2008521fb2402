//! From the channels that were read for a chunk to its arrays.

use super::water::WaterPlanes;
use super::{Chunk, ChunkOptions, Heaviest, Normals, weights};
use crate::color::Color;
use crate::world::{Channel, normal};

/// The channels that a chunk reads, in the order of its planes.
pub(super) fn channels(options: &ChunkOptions, bands: usize) -> Vec<Channel> {
    let mut channels = vec![Channel::Height];
    if options.normals == Normals::Exact {
        channels.extend([Channel::RiseEast, Channel::RiseSouth]);
    }
    channels.extend(options.bands.then_some(Channel::Band));
    channels.extend(Channel::COLOR.into_iter().filter(|_| options.colors));
    channels.extend((0..bands).filter(|_| has_weights(options)).map(Channel::Weight));
    channels.extend(options.fields.iter().cloned().map(Channel::Field));
    let water = [Channel::WaterLevel, Channel::WaterDepth, Channel::WaterSpeed];
    channels.extend(water.into_iter().filter(|_| options.water));
    channels
}

fn has_weights(options: &ChunkOptions) -> bool {
    options.weights || options.splats || options.heaviest
}

/// Squares of samples that follow each other, one for each channel.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    pub values: &'a [f32],
    /// The chunk's samples along a side.
    pub size: usize,
    /// Row stride in samples, including any border.
    pub stride: usize,
}

impl<'a> Planes<'a> {
    pub fn unpack(mut self, options: &ChunkOptions, bands: usize, chunk: &mut Chunk) {
        let count = self.size * self.size;
        reset(&mut chunk.heights, true, count);
        reset(&mut chunk.normals, options.normals != Normals::None, count);
        reset(&mut chunk.bands, options.bands, count);
        reset(&mut chunk.colors, options.colors, count);
        reset(&mut chunk.weights, options.weights, count * bands);
        reset(&mut chunk.splats, options.splats, count * bands.div_ceil(4));
        reset(&mut chunk.heaviest, options.heaviest, count);
        reset(&mut chunk.fields, true, count * options.fields.len());

        let heights = self.take(1);
        heights.rows().for_each(|[row]| chunk.heights.extend_from_slice(row));
        chunk.bounds = min_max(&chunk.heights);
        match options.normals {
            Normals::None => {}
            Normals::Smooth => heights.smooth_normals(chunk.spacing, &mut chunk.normals),
            Normals::Exact => self.take(2).exact_normals(&mut chunk.normals),
        }
        if options.bands {
            self.take(1)
                .rows()
                .for_each(|[row]| chunk.bands.extend(row.iter().map(|&index| index as u16)));
        }
        if options.colors {
            self.take(4).colors(&mut chunk.colors);
        }
        if has_weights(options) {
            self.take(bands).weights(options, bands, chunk);
        }
        self.take(options.fields.len()).copy(&mut chunk.fields);
    }

    /// The water's level, depth and speed, which are the last three planes.
    pub fn water(self, has_sea: bool) -> WaterPlanes<'a> {
        let count = self.stride * self.stride;
        let [levels, depths, speeds] =
            [3, 2, 1].map(|back| &self.values[self.values.len() - back * count..][..count]);
        WaterPlanes { levels, depths, speeds, size: self.size, has_sea }
    }

    /// Appends all planes, without their borders.
    fn copy(mut self, to: &mut Vec<f32>) {
        while !self.values.is_empty() {
            self.take(1).rows().for_each(|[row]| to.extend_from_slice(row));
        }
    }

    fn weights(self, options: &ChunkOptions, bands: usize, chunk: &mut Chunk) {
        let count = self.size * self.size;
        let samples = || self.starts().flat_map(|start| start..start + self.size);
        let at = |sample: usize| {
            self.values[sample..].iter().step_by(self.stride * self.stride).copied()
        };
        if options.weights {
            self.copy(&mut chunk.weights);
        }
        if options.splats {
            chunk.splats.resize(count * bands.div_ceil(4), [0; 4]);
            for (index, sample) in samples().enumerate() {
                weights::pack(at(sample), &mut chunk.splats[index..], count);
            }
        }
        if options.heaviest {
            chunk.heaviest.extend(samples().map(at).map(Heaviest::of));
        }
    }

    /// Splits off the next few planes.
    fn take(&mut self, count: usize) -> Self {
        let taken;
        (taken, self.values) = self.values.split_at(count * self.stride * self.stride);
        Self { values: taken, ..*self }
    }

    /// Where each row starts in the first plane.
    fn starts(self) -> impl Iterator<Item = usize> {
        let border = (self.stride - self.size) / 2;
        (0..self.size).map(move |row| (row + border) * self.stride + border)
    }

    #[inline]
    fn row(self, start: usize) -> &'a [f32] {
        &self.values[start..][..self.size]
    }

    /// Each row, in each of the first `N` planes.
    fn rows<const N: usize>(self) -> impl Iterator<Item = [&'a [f32]; N]> {
        self.starts().map(move |start| {
            std::array::from_fn(|plane| self.row(start + plane * self.stride * self.stride))
        })
    }

    fn smooth_normals(self, spacing: f64, normals: &mut Vec<[f32; 3]>) {
        let per_metre = (0.5 / spacing) as f32;
        for start in self.starts() {
            let across = self.row(start + 1).iter().zip(self.row(start - 1));
            let down = self.row(start + self.stride).iter().zip(self.row(start - self.stride));
            let gradients = across.zip(down).map(|((east, west), (south, north))| {
                [(east - west) * per_metre, (south - north) * per_metre]
            });
            normals.extend(gradients.map(normal));
        }
    }

    fn exact_normals(self, normals: &mut Vec<[f32; 3]>) {
        for [east, south] in self.rows() {
            normals.extend(east.iter().zip(south).map(|(&east, &south)| normal([east, south])));
        }
    }

    fn colors(self, colors: &mut Vec<[u8; 4]>) {
        for [red, green, blue, alpha] in self.rows() {
            colors.extend(
                (0..self.size)
                    .map(|i| Color::from_channels([red[i], green[i], blue[i], alpha[i]]).0),
            );
        }
    }
}

fn reset<T>(buffer: &mut Vec<T>, wanted: bool, length: usize) {
    buffer.clear();
    buffer.reserve_exact(if wanted { length } else { 0 });
}

fn min_max(heights: &[f32]) -> [f32; 2] {
    // Eight running minima and maxima, which the compiler keeps in one vector.
    let mut min = [heights[0]; 8];
    let mut max = min;
    let (whole, rest) = heights.as_chunks::<8>();
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(heights[0]));
    for eight in whole.iter().chain([&last]) {
        for lane in 0..8 {
            min[lane] = if eight[lane] < min[lane] { eight[lane] } else { min[lane] };
            max[lane] = if eight[lane] > max[lane] { eight[lane] } else { max[lane] };
        }
    }
    [
        min.into_iter().fold(heights[0], libm::fminf) + 0.0,
        max.into_iter().fold(heights[0], libm::fmaxf) + 0.0,
    ]
}
