//! Stripes that run along a given direction, after Rune Skovbo Johansen's description of his
//! erosion filter.
//!
//! Each cell has a pivot, through which a wave's crest passes. The waves of 3 × 3 cells are
//! blended as points on a circle, which keeps their contrast and makes them fork where they
//! disagree. Each octave's slope is added to the direction, so that the next one branches off it.

use super::{Kernel, Knobs, Sample};
use crate::axis::Place;
use crate::hash::{AXIS_FACTORS, scramble, unit};
use crate::lanes::Lanes;

/// How far a pivot strays from its cell's middle, and the square of how far it reaches. Together
/// they stay within the 1½ cells that are searched.
const JITTER: f32 = 0.3;
const REACH_SQUARED: f32 = 1.2 * 1.2;
/// Waves in a cell's width.
const WAVES: f32 = 0.85;
/// Below this agreement, the waves fade instead of being stretched to full contrast.
const LEAST_AGREEMENT: f32 = 0.6;
/// Rounds the crests and troughs, which would otherwise be creases.
const ROUNDING: f32 = 0.03;

pub(crate) struct Stripes;

/// Close to sin 2πx: a parabola, corrected once.
#[inline(always)]
fn wave<L: Lanes>(l: L, turns: L::F) -> L::F {
    let x = turns - l.round(turns).0;
    let parabola = x * (l.float(8.0) - l.abs(x) * 16.0);
    parabola * (l.abs(parabola) * 0.225 + 0.775)
}

impl Kernel<2> for Stripes {
    const STEERED: bool = true;

    #[inline(always)]
    fn noise<L: Lanes>(l: L, [x, z]: [Place<L>; 2], knobs: &Knobs<L>) -> Sample<L, 2> {
        let [east, south] = knobs.steer;
        let inverse = l.float(1.0) / l.sqrt(east * east + south * south + 1e-20);
        let across = [-south * inverse, east * inverse];
        let (mut cos, mut sin, mut total) = (l.float(0.0), l.float(0.0), l.float(0.0));
        for row in -1..=1 {
            for column in -1..=1 {
                let i = x.beside(l, l.word(column as u32), knobs.switches.tiled);
                let j = z.beside(l, l.word(row as u32), knobs.switches.tiled);
                let hash =
                    scramble::<L>(knobs.seed ^ (i * AXIS_FACTORS[0]) ^ (j * AXIS_FACTORS[1]));
                let dx = x.offset + unit(l, hash) * (2.0 * JITTER) - (column as f32 + JITTER);
                let dz = z.offset + unit(l, hash << 16) * (2.0 * JITTER) - (row as f32 + JITTER);
                let near = l.positive_part(l.float(REACH_SQUARED) - dx * dx - dz * dz);
                let (weight, phase) =
                    (near * near * near, (dx * across[0] + dz * across[1]) * WAVES);
                cos = cos + weight * wave(l, phase + 0.25);
                sin = sin + weight * wave(l, phase);
                total = total + weight;
            }
        }
        let contrast = l.float(1.0) / l.max(l.sqrt(cos * cos + sin * sin), total * LEAST_AGREEMENT);
        let (cos, sin) = (cos * contrast, sin * contrast);
        // √(1 + cos) − √(1 − cos) is nearly a triangle wave: straight sides, as ravines have.
        let ridge = l.sqrt(cos + (1.0 + ROUNDING)) - l.sqrt(l.float(1.0 + ROUNDING) - cos);
        let side = l.min(l.max(sin * -3.0, l.float(-1.0)), l.float(1.0)) * (4.0 * WAVES);
        Sample { value: ridge * 0.79, slope: [side * across[0], side * across[1]] }
            .times(knobs.amplitude)
    }
}
