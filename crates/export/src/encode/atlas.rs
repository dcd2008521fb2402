//! The look of a map to print: its tints, roads, symbols and scale bar. Sizes are in *pens*, of which a map is about
//! 1,500 wide.

use super::ink::{Ink, Pixel, pixel_of};
use super::pixels::round_step;
use crate::plan::Output;
use landform::internal::WorldExt;
use landform::recipe::{Landmark, SiteKind};
use landform::{Grid, World};

const PENS_ACROSS: f64 = 1500.0;
const PAPER: [u8; 3] = [250, 245, 230];
const BLACK: [u8; 3] = [48, 38, 32];
/// The widest roads, and all others.
const ROADS: [[u8; 3]; 2] = [[196, 54, 38], [128, 84, 52]];
/// Shallow and deep water, and the metres of depth that are halfway between them.
const WATERS: [[u8; 3]; 2] = [[196, 224, 230], [120, 168, 200]];
const HALF_DEPTH: f32 = 60.0;
/// The share of the paper's colour in that of the land.
const WASH: f32 = 0.5;

pub(super) struct Atlas {
    grid: Grid,
    /// The pixels in a pen.
    pen: f64,
    /// A tile has no frame and no scale bar.
    is_whole: bool,
}

impl Atlas {
    pub const RIVER: [u8; 3] = [58, 122, 176];

    pub fn new(output: &Output) -> Self {
        let pen = (output.grid.size()[0] as f64 / PENS_ACROSS).max(0.8);
        Self { grid: output.grid, pen, is_whole: output.export.tile.is_none() }
    }

    /// The printed colour of a `band` in some `shade`, or of water that has some `depth`, from 0 to 1. The coastline
    /// covers the share `coast` of it.
    pub fn tint(band: [u8; 4], depth: f32, shade: f32, coast: f32) -> [f32; 3] {
        let mix = |from: f32, to: u8, share: f32| from + (f32::from(to) - from) * share;
        [0, 1, 2].map(|part| {
            let own = match depth > 0.0 {
                true => mix(WATERS[0][part].into(), WATERS[1][part], depth / (depth + HALF_DEPTH)),
                false => mix(band[part].into(), PAPER[part], WASH) * shade,
            };
            mix(own, Self::RIVER[part], coast) / 255.0
        })
    }

    /// The pixels by which anything can be drawn beside its place.
    pub fn margin(&self) -> f64 {
        10.0 * self.pen
    }

    /// The pixels to each side that are inked for a river which is this many pixels wide.
    pub fn river_reach(&self, pixels: f64) -> f64 {
        0.6 + (1.9 * (pixels * self.pen).sqrt()).min(2.5 * self.pen)
    }

    pub fn draw(
        &self,
        world: &World,
        [from, to]: [[f64; 2]; 2],
        ink: &mut Ink,
    ) -> landform::Result<()> {
        let roads = world.roads_that_are_built(from, to)?;
        let widest =
            world.recipe().networks.iter().map(|network| network.width as f32).fold(0.0, f32::max);
        for (is_main, radius, color) in
            [(false, 0.6, ROADS[1]), (true, 2.0, PAPER), (true, 1.2, ROADS[0])]
        {
            for road in roads.iter().filter(|road| (road.width >= widest) == is_main) {
                let line: Vec<_> =
                    road.points.iter().map(|&point| pixel_of(&self.grid, point)).collect();
                ink.stroke(
                    &line,
                    radius * self.pen + f64::from(road.width) / 2.0 / self.grid.spacing(),
                );
            }
            ink.color(color);
        }
        let kinds = &world.recipe().sites;
        let closest = kinds.iter().map(|kind| kind.spacing).fold(f64::MAX, f64::min);
        for site in world.sites(from, to)?.iter().rev() {
            self.symbol(&kinds[site.kind], closest, pixel_of(&self.grid, site.position), ink);
        }
        if self.is_whole {
            self.furnish(ink);
        }
        Ok(())
    }

    /// Strokes a line whose points are in pens from a pixel.
    fn pen(&self, ink: &mut Ink, [x, z]: Pixel, line: &[[f64; 2]], radius: f64) {
        let line: Vec<_> =
            line.iter().map(|[east, south]| [x + east * self.pen, z + south * self.pen]).collect();
        ink.stroke(&line, radius * self.pen);
    }

    /// The rarer a kind of settlement is than the `closest`, the larger is its symbol.
    fn symbol(&self, kind: &SiteKind, closest: f64, at: Pixel, ink: &mut Ink) {
        const TRIANGLE: &[[f64; 2]] =
            &[[0.0, -2.6], [2.5, 1.7], [-2.5, 1.7], [0.0, -2.6], [0.0, 1.0]];
        const SADDLE: [&[[f64; 2]]; 2] =
            [&[[-3.2, -3.5], [-1.6, 0.0], [-3.2, 3.5]], &[[3.2, -3.5], [1.6, 0.0], [3.2, 3.5]]];
        const ANCHOR: [&[[f64; 2]]; 3] = [
            &[[0.0, -4.5], [0.0, 4.0]],
            &[[-2.0, -2.2], [2.0, -2.2]],
            &[[-4.0, 0.8], [-2.6, 3.2], [0.0, 4.2], [2.6, 3.2], [4.0, 0.8]],
        ];
        const DOT: &[&[[f64; 2]]] = &[&[[0.0; 2]]];
        let rarity = libm::log2(kind.spacing / closest).min(3.0);
        let radius = 3.0 + 1.4 * rarity;
        let (lines, strokes): (&[&[[f64; 2]]], _) = match kind.landmark {
            Some(Landmark::Peak) => (&[TRIANGLE], vec![(1.0, BLACK)]),
            Some(Landmark::Pass) => (&SADDLE, vec![(0.7, BLACK)]),
            Some(_) => (&ANCHOR, vec![(2.0, PAPER), (0.7, BLACK)]),
            None if rarity < 1.0 => (DOT, vec![(radius, BLACK), (radius - 1.1, PAPER)]),
            None => (DOT, vec![(radius, BLACK), (radius - 1.2, PAPER), (radius - 2.6, ROADS[0])]),
        };
        for (radius, color) in strokes {
            lines.iter().for_each(|line| self.pen(ink, at, line, radius));
            ink.color(color);
        }
    }

    /// The frame and the scale bar.
    fn furnish(&self, ink: &mut Ink) {
        const PARTS: u32 = 4;
        let [right, bottom] = self.grid.size().map(|pixels| pixels as f64 - 1.0);
        for (radius, color) in [(7.5, BLACK), (6.0, PAPER)] {
            ink.stroke(
                &[[0.0, 0.0], [right, 0.0], [right, bottom], [0.0, bottom], [0.0, 0.0]],
                radius * self.pen,
            );
            ink.color(color);
        }
        let metres = round_step(right * self.grid.spacing() / 12.0);
        let length = metres / self.grid.spacing() / self.pen;
        let label = if metres >= 1e3 {
            format!("{} km", metres / 1e3)
        } else {
            format!("{} m", metres as f32)
        };
        let at = [40.0 * self.pen, bottom - 40.0 * self.pen];
        let end = length + 14.0 + ADVANCE * label.len() as f64;
        for (radius, color) in [(18.0, BLACK), (17.0, PAPER)] {
            self.pen(ink, at, &[[0.0, 0.0], [end - 4.0, 0.0]], radius);
            ink.color(color);
        }
        self.pen(ink, at, &[[0.0, 4.0], [length, 4.0]], 0.9);
        for part in 0..=PARTS {
            let x = length * f64::from(part) / f64::from(PARTS);
            self.pen(ink, at, &[[x, 4.0], [x, if part % PARTS == 0 { -6.0 } else { -1.0 }]], 0.9);
        }
        for (place, character) in label.chars().enumerate() {
            let left = length + 14.0 + ADVANCE * place as f64;
            for line in glyph(character) {
                self.pen(
                    ink,
                    at,
                    &line
                        .iter()
                        .map(|&[x, z]| [left + f64::from(x), f64::from(z) - 7.0])
                        .collect::<Vec<_>>(),
                    0.85,
                );
            }
        }
        ink.color(BLACK);
    }
}

/// The pens from one character to the next.
const ADVANCE: f64 = 12.0;

/// The strokes of each character that a round length can have.
fn glyph(character: char) -> &'static [&'static [[u8; 2]]] {
    match character {
        '0' => &[&[
            [3, 0],
            [5, 0],
            [7, 2],
            [8, 5],
            [8, 9],
            [7, 12],
            [5, 14],
            [3, 14],
            [1, 12],
            [0, 9],
            [0, 5],
            [1, 2],
            [3, 0],
        ]],
        '1' => &[&[[2, 3], [5, 0], [5, 14]]],
        '2' => &[&[[0, 3], [1, 1], [3, 0], [5, 0], [7, 1], [8, 3], [7, 6], [0, 14], [8, 14]]],
        '5' => &[&[
            [7, 0],
            [1, 0],
            [0, 6],
            [3, 5],
            [5, 5],
            [7, 6],
            [8, 9],
            [7, 12],
            [5, 14],
            [2, 14],
            [0, 12],
        ]],
        'k' => &[&[[1, 0], [1, 14]], &[[7, 5], [1, 11]], &[[3, 9], [8, 14]]],
        'm' => &[
            &[[0, 5], [0, 14]],
            &[[0, 7], [2, 5], [4, 5], [5, 7], [5, 14]],
            &[[5, 7], [7, 5], [9, 5], [10, 7], [10, 14]],
        ],
        '.' => &[&[[4, 14]]],
        _ => &[],
    }
}
