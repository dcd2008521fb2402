//! From rows of channels to a layer's codes and colours.

use super::atlas::Atlas;
use super::marker::mark_row;
use super::overlay::Overlay;
use crate::base::byte;
use crate::evaluate::Row;
use crate::plan::{BANDS_PER_SPLAT, Format, Layer, Output, slot};
use landform::World;
use landform::internal::{hillshade, normal, relief_shade};
use landform::recipe::Convention;

const NEUTRAL_ROUGHNESS: u8 = 128;

/// Turns rows of samples into the codes or the pixels of one output's layer.
pub(crate) struct Painter<'a> {
    output: &'a Output,
    opaque: bool,
    contour_interval: f32,
    has_sea: bool,
    overlay: Option<Overlay>,
    /// The index of the picture's next row.
    next_row: usize,
    bytes: Vec<u8>,
    /// How many values lay outside the range.
    pub clipped: u64,
}

impl<'a> Painter<'a> {
    pub fn new(world: &World, output: &'a Output) -> Self {
        let colors = world.bands().iter().map(|band| band.color);
        let mut colors = colors.chain(world.recipe().gradient.iter().map(|stop| stop.1));
        let [least, most] = world.bounds();
        Self {
            output,
            opaque: colors.all(|color| color.0[3] == 255),
            contour_interval: output
                .export
                .contours
                .or((output.layer == Layer::Atlas).then_some(0.0))
                .unwrap_or_else(|| round_step(f64::from(most - least) / 40.0))
                as f32,
            has_sea: world.recipe().sea,
            overlay: Overlay::new(world, output),
            next_row: 0,
            bytes: Vec::new(),
            clipped: 0,
        }
    }

    /// The bytes in one pixel of a picture.
    pub fn depth(&self) -> usize {
        match self.output.layer {
            Layer::Color if !self.opaque => 4,
            Layer::Splat(_) | Layer::GroundSplat(_) => BANDS_PER_SPLAT,
            Layer::Tint => 4,
            Layer::Color | Layer::Shaded | Layer::Atlas | Layer::Normal | Layer::Terrarium => 3,
            Layer::Value(_)
            | Layer::Hillshade
            | Layer::Band
            | Layer::Weight(_)
            | Layer::GroundWeight(_)
            | Layer::Control
            | Layer::Whole => 1,
        }
    }

    /// A row of values as 16-bit codes, each turned to bytes by `order`.
    pub fn codes(&mut self, row: Row<'_>, order: impl Fn(u16) -> [u8; 2]) -> &[u8] {
        /// Adding this constant leaves the nearest integer in the lowest bits, which vectorises.
        const SHIFT: f64 = (3u64 << 51) as f64;
        /// An offset that rounds a tie upwards, not to the even side.
        const NUDGE: f64 = 1e-10;
        let [low, high] = self.output.range.unwrap_or([0.0, 1.0]);
        let values = row.channel(0);
        if self.output.export.range.is_some() {
            let outside = |value: &&f32| **value < low as f32 || **value > high as f32;
            self.clipped += values.iter().filter(outside).count() as u64;
        }
        let scale = if high > low { 65535.0 / (high - low) } else { 0.0 };
        self.bytes.resize(2 * values.len(), 0);
        for (bytes, &value) in self.bytes.as_chunks_mut().0.iter_mut().zip(values) {
            let code = ((f64::from(value) - low) * scale + NUDGE).clamp(0.0, 65535.0);
            *bytes = order((code + SHIFT).to_bits() as u16);
        }
        &self.bytes
    }

    /// A row of a picture, with [`Self::depth`] bytes for each pixel.
    pub fn picture(&mut self, row: Row<'_>) -> std::io::Result<&[u8]> {
        let export = &self.output.export;
        let depth = self.depth();
        let scale = (export.strength / self.output.grid.spacing()) as f32;
        let scaled_gradients = || row.gradients().map(|gradient| gradient.map(|part| part * scale));
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.clear();
        match self.output.layer {
            Layer::Color if depth == 3 => {
                bytes.extend(row.colors(0).flat_map(|[r, g, b, _]| [r, g, b]))
            }
            Layer::Color => bytes.extend(row.colors(0).flatten()),
            Layer::Tint => {
                bytes.extend(row.colors(0).flat_map(|[r, g, b, _]| [r, g, b, NEUTRAL_ROUGHNESS]))
            }
            Layer::Hillshade => {
                bytes.extend(scaled_gradients().map(|gradient| byte(hillshade(gradient))))
            }
            Layer::Shaded | Layer::Atlas => self.shaded(row, scale, &mut bytes),
            Layer::Normal => {
                let green = if export.convention == Some(Convention::DirectX) { 1.0 } else { -1.0 };
                let normals = scaled_gradients().map(normal);
                bytes
                    .extend(normals.flat_map(|[x, y, z]| {
                        [x, z * green, y].map(|part| byte(part * 0.5 + 0.5))
                    }));
            }
            Layer::Band | Layer::Weight(_) | Layer::GroundWeight(_) => {
                bytes.extend(row.channel(0).iter().map(|&code| code as u8));
            }
            Layer::Splat(_) | Layer::GroundSplat(_) => {
                bytes.resize(BANDS_PER_SPLAT * row.channel(0).len(), 0);
                for band in 0..row.channels() {
                    let to = bytes.iter_mut().skip(band).step_by(BANDS_PER_SPLAT);
                    to.zip(row.channel(band)).for_each(|(to, &share)| *to = share as u8);
                }
            }
            Layer::Terrarium => {
                for &height in row.channel(0) {
                    let code = ((f64::from(height) + 32768.0) * 256.0).round();
                    self.clipped += u64::from(!(0.0..16_777_216.0).contains(&code));
                    bytes.extend(&(code.clamp(0.0, 16_777_215.0) as u32).to_be_bytes()[1..]);
                }
            }
            Layer::Value(_) | Layer::Control | Layer::Whole => {
                debug_assert_eq!(self.output.format, Format::Gif);
                bytes.extend(self.codes(row, u16::to_be_bytes).iter().step_by(2));
            }
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.print(self.next_row, &mut bytes).map_err(std::io::Error::other)?;
        }
        let grid = &self.output.grid;
        mark_row(&mut bytes, depth, grid, self.next_row, &self.output.blockages);
        self.next_row = (self.next_row + 1) % grid.size()[1];
        self.bytes = bytes;
        Ok(&self.bytes)
    }

    fn shaded(&self, row: Row<'_>, scale: f32, bytes: &mut Vec<u8>) {
        const INK: [f32; 3] = [0.30, 0.20, 0.10];
        let ground = row.channel(slot::HEIGHT).iter().zip(row.channel(slot::WATER_DEPTH));
        for (((&height, &water), gradient), color) in
            ground.zip(row.gradients()).zip(row.colors(slot::COLOR))
        {
            let is_water = water > 0.0;
            let shade = relief_shade(gradient.map(|part| part * scale), is_water);
            let ink = if is_water { 0.0 } else { self.contour(height, gradient) };
            let mut lit = [0, 1, 2].map(|channel| f32::from(color[channel]) / 255.0 * shade);
            if self.output.layer == Layer::Atlas {
                let coast = if self.has_sea {
                    (1.0 - height.abs() / libm::hypotf(gradient[0], gradient[1])).max(0.0)
                } else {
                    0.0
                };
                lit = Atlas::tint(color, water, shade, coast);
            }
            bytes.extend(
                [0, 1, 2].map(|channel| byte(lit[channel] + (INK[channel] - lit[channel]) * ink)),
            );
        }
    }

    /// How much of a pixel a contour covers. Every fifth is bold, and crowded ones fade.
    fn contour(&self, height: f32, [east, south]: [f32; 2]) -> f32 {
        let slope = (east * east + south * south).sqrt();
        // The coast is its own line.
        if self.contour_interval <= 0.0
            || slope <= 0.0
            || self.has_sea && height < self.contour_interval / 2.0
        {
            return 0.0;
        }
        let nearest = (height / self.contour_interval).round();
        let pixels = (height - nearest * self.contour_interval).abs() / slope;
        let (strength, apart) = if nearest % 5.0 == 0.0 { (0.6, 5.0) } else { (0.3, 1.0) };
        strength
            * (1.0 - pixels).clamp(0.0, 1.0)
            * (apart * self.contour_interval / slope / 2.0 - 0.5).clamp(0.0, 1.0)
    }
}

/// Terrain3D's word for each sample: the two heaviest bands, how much of the second shows, and whether
/// its cell is one of `holes`.
pub(crate) fn control(row: Row<'_>, holes: &[bool]) -> Vec<u32> {
    const BASE: u32 = 27;
    const OVERLAY: u32 = 22;
    const BLEND: u32 = 14;
    const HOLE: u32 = 2;
    let mut heaviest = vec![[(0, 0); 2]; row.channel(0).len()];
    for band in 0..row.channels() {
        for ([first, second], &share) in heaviest.iter_mut().zip(row.channel(band)) {
            let own = (band as u32, share as u32);
            if own.1 > first.1 {
                *second = std::mem::replace(first, own);
            } else if own.1 > second.1 {
                *second = own;
            }
        }
    }
    let word = |[(base, heavy), (overlay, light)]: [(u32, u32); 2]| {
        let overlay = if light == 0 { base } else { overlay };
        let blend = (255 * light + (heavy + light) / 2) / (heavy + light).max(1);
        base << BASE | overlay << OVERLAY | blend << BLEND
    };
    let holes = holes.iter().map(|&is_hole| u32::from(is_hole) << HOLE).chain(std::iter::repeat(0));
    heaviest.into_iter().map(word).zip(holes).map(|(word, hole)| word | hole).collect()
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least.max(1e-9)).floor());
    [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= least).unwrap_or(10.0) * power
}
