//! The segments of the rivers: curves through their reaches, with a point bar inside each bend and a cut
//! bank outside it, and with braids where a steep river has room for them.
//!
//! Lengths are in cells.

use super::SeedPurpose;
use super::base::Base;
use super::drawn::is_drawn;
use super::tuning::TUNING;
use super::vector::{length, unit};
use landform_core::drainage::segments::{self, SEGMENT};
use landform_core::drainage::{Curve, MAX_HALF_WIDTH, Streams};
use landform_core::stencil::scalar::{max, min, ramp};

/// Floats in a segment of this engine. After the shared ones come the *skew* and the *gravel*. At the
/// share `q` of the half width to the right of the centre line, the bed has risen to the water's surface
/// where `skew·q + gravel·|q|` is 1. The bank is steep where that sum is negative.
pub(super) const WIDE_SEGMENT: usize = SEGMENT + 2;
pub(super) type Segment = [f32; WIDE_SEGMENT];

/// How far a curve's pieces may stray from it, as a share of its length.
const TOLERANCE: f32 = 0.012;
/// The steepest bow of a curve.
const MAX_BOW: f32 = 0.7;
/// Ramp of a point bar over the river's curvature times its width.
const BENT: [f32; 2] = [0.07, 0.33];
/// Ramp of a cut bank over its height. A high one would be a wall.
const LOW_BANK: [f32; 2] = [0.45, 0.2];
/// The width of a full point bar, in half widths of the river.
const BAR_WIDTH: f32 = 1.1;
/// The most that a bar or a braid widens a bed to each side.
const MAX_WIDENING: f32 = 2.5;
/// Ramp of bars and braids over the river's half width. Narrower ones would not show.
const SHOWING: [f32; 2] = [0.08, 0.2];
/// Ramp of point bars over the river's slope, in multiples of the floor slope.
const GENTLE: [f32; 2] = [4.0, 1.5];
/// The width of a braided river's gravel to each side of a thread, in half widths of the river.
const GRAVEL_WIDTH: f32 = 1.8;
/// How far a side thread strays per unit of noise, and at most, in half widths of the river.
const STRAYING: [f32; 2] = [16.0, 3.4];
/// The steps over which braids begin and end, so that a short steep reach has none.
const TAPER_STEPS: usize = 4;
/// The width and the depth of a side thread, as shares of the main one's.
const THREAD: [f32; 2] = [0.45, 0.5];

/// Gives a shared segment the floats of this engine.
pub(super) fn plain(segment: [f32; SEGMENT]) -> Segment {
    std::array::from_fn(|part| segment.get(part).copied().unwrap_or(0.0))
}

/// A river's cross-section at one reach.
#[derive(Clone, Copy, Default)]
struct Section {
    /// The unit vector downstream.
    down: [f32; 2],
    /// Up to 1 with a point bar on the right, and down to -1 with one on the left.
    bar: f32,
    /// From 0, for a gentle bank across from the bar, to 1.
    undercut: f32,
    /// From 0, for one channel, to 1.
    braiding: f32,
    /// Whether a tributary joins nearby, which side threads must not cross.
    is_confluence: bool,
}

/// The courses of the reaches that carry water, with a section and a curve for each reach.
pub(super) struct Channels {
    sections: Vec<Section>,
    pub curves: Vec<Curve>,
    /// The planes of noise that move the side threads, if there are any.
    threads: Vec<Vec<f32>>,
}

impl Channels {
    /// `plunges` has the share of each reach's fall that is a waterfall.
    pub fn new(base: &Base<'_>, streams: &Streams, plunges: &[f32]) -> Self {
        let Streams { network, main_donors, half_widths, depths, .. } = streams;
        let wet: Vec<_> = (0..depths.len()).filter(|&index| depths[index] > 0.0).collect();
        let mut sections = vec![Section::default(); depths.len()];
        let mut turns = vec![0.0; depths.len()];
        let mut slopes = turns.clone();
        for &index in &wet {
            let runs = [main_donors[index], index].map(|index| network.run(index));
            let [before, after] = runs.map(unit);
            sections[index].down = unit([before[0] + after[0], before[1] + after[1]]);
            let span = length(runs[0]) + length(runs[1]) + f32::MIN_POSITIVE;
            turns[index] = 2.0 * (before[0] * after[1] - before[1] * after[0]) / span;
            let [above, below] = [main_donors[index], network.receiver(index).unwrap_or(index)]
                .map(|index| network.reaches[index].water_level);
            slopes[index] = (above - below) / (span * base.cell * base.pyramid.model.floor_slope);
        }
        for &index in &wet {
            let Some(next) = network.receiver(index).filter(|&next| main_donors[next] != index)
            else {
                continue;
            };
            for near in [main_donors[next], next, network.receiver(next).unwrap_or(next)] {
                sections[near].is_confluence = true;
            }
        }
        let mut donors = vec![0; depths.len()];
        wet.iter().filter_map(|&index| network.receiver(index)).for_each(|next| donors[next] += 1);
        let mut curves = vec![Curve::default(); depths.len()];
        for &index in &wet {
            let next = network.receiver(index).filter(|&next| main_donors[next] == index);
            let chord = unit(network.run(index));
            let bow = |down: [f32; 2]| {
                let along = max(chord[0] * down[0] + chord[1] * down[1], 0.1);
                ((chord[0] * down[1] - chord[1] * down[0]) / along).clamp(-MAX_BOW, MAX_BOW)
            };
            let bows =
                [bow(sections[index].down), next.map_or(0.0, |next| -bow(sections[next].down))];
            // Narrow streams that meet must not touch before they are level with each other.
            let meets = network.receiver(index).is_some_and(|next| donors[next] > 1);
            let bows = if meets && half_widths[index] < SHOWING[1] { [0.0; 2] } else { bows };
            curves[index] = Curve::new(bows, if meets { 0.0 } else { plunges[index] }, TOLERANCE);

            let node = network.reaches[index].node as usize;
            let Some(next) = next.filter(|_| base.calm[node] == 0.0) else { continue };
            // A bar lies a little downstream of its bend.
            let near = [main_donors[main_donors[index]], main_donors[index], index, next];
            let mean = |values: &[f32]| near.map(|index| values[index]).iter().sum::<f32>() / 4.0;
            let half_width = half_widths[index];
            let bend = mean(&turns) * 2.0 * half_width;
            let slope = mean(&slopes);
            let room = base.floor[node] / (half_width * base.cell);
            let showing = ramp(SHOWING, half_width);
            let [steep, too_steep] = TUNING.braided_slope;
            let braiding = showing
                * f32::from(!is_drawn(&network.reaches[index]))
                * min(ramp(steep, slope), ramp(too_steep, slope))
                * ramp(TUNING.braided_room, room);
            let bar = showing * ramp(BENT, bend.abs()) * ramp(GENTLE, slope) * (1.0 - braiding);
            let window = network.window;
            let around = (0..8)
                .filter(|_| window.is_inside(node, 1))
                .map(|side| base.surface[window.beside(node, side)]);
            let bank = (around.fold(0.0, max) - network.reaches[index].water_level) / base.cell;
            let undercut = bar * ramp(LOW_BANK, bank);
            sections[index] =
                Section { bar: bar.copysign(bend), undercut, braiding, ..sections[index] };
        }
        for _ in 0..TAPER_STEPS {
            let tapered = |&index: &usize| {
                let [before, next] = [main_donors[index], network.receiver(index).unwrap_or(index)];
                let beside = min(sections[before].braiding, sections[next].braiding);
                min(sections[index].braiding, beside + 1.0 / TAPER_STEPS as f32)
            };
            let braidings: Vec<_> = wet.iter().map(tapered).collect();
            wet.iter().zip(braidings).for_each(|(&index, own)| sections[index].braiding = own);
        }
        let size = base.pyramid.model.natural_cell;
        let is_braided = sections.iter().any(|section| section.braiding > 0.0);
        let purposes =
            [SeedPurpose::LeftThread, SeedPurpose::RightThread].into_iter().filter(|_| is_braided);
        Self {
            sections,
            curves,
            threads: purposes.map(|purpose| base.noise(size, purpose)).collect(),
        }
    }

    /// For each reach, how far its bed may lie from it, with its bars and its braids.
    pub fn extents(&self, streams: &Streams) -> Vec<f32> {
        let extent = |(section, &half_width): (&Section, &f32)| {
            let widening = |share: f32| min(share * half_width, MAX_WIDENING);
            half_width
                + widening(0.5 * BAR_WIDTH) * section.bar.abs()
                + (widening(GRAVEL_WIDTH) + widening(STRAYING[1])) * section.braiding
        };
        self.sections.iter().zip(&streams.half_widths).map(extent).collect()
    }

    /// Adds the segments of a reach that carries water. `line` is the straight one to its receiver.
    pub fn draw(
        &self,
        streams: &Streams,
        (index, line): (usize, [f32; SEGMENT]),
        all: &mut Vec<Segment>,
    ) {
        let Streams { network, main_donors, .. } = streams;
        let [x, z, east, south, _, level, fall, half_width, growth, depth] = line;
        let next = network.receiver(index).filter(|&next| main_donors[next] == index);
        let from = self.sections[index];
        let to = next
            .map_or(Section { down: from.down, ..Section::default() }, |next| self.sections[next]);
        let curve = self.curves[index];
        let mut thread = |[width, deep]: [f32; 2], asides: [f32; 2]| {
            let joint = |piece: u8| {
                let share = f32::from(piece) / f32::from(curve.pieces());
                let mix = |from: f32, to: f32| from + (to - from) * share;
                let (at, fallen) = curve.point([east, south], piece);
                let own = half_width + share * growth;
                let water = width * own;
                let spare = min(MAX_WIDENING, 0.5 * (MAX_HALF_WIDTH - water));
                let bar = mix(from.bar, to.bar);
                let widening = min(0.5 * BAR_WIDTH * water, spare) * bar;
                let gravel = min(GRAVEL_WIDTH * own, spare) * mix(from.braiding, to.braiding);
                let aside = mix(asides[0] * own, asides[1] * own);
                let down = [0, 1].map(|axis| mix(from.down[axis], to.down[axis]));
                Joint {
                    position: [x + at[0] - aside * down[1], z + at[1] + aside * down[0]],
                    level: level + fall * fallen,
                    half_width: water + widening.abs() + gravel,
                    water: water - widening.abs(),
                    bar,
                    undercut: mix(from.undercut, to.undercut),
                    braiding: mix(from.braiding, to.braiding),
                }
            };
            all.extend(
                (0..curve.pieces()).map(|piece| joint(piece).to(&joint(piece + 1), deep * depth)),
            );
        };
        thread([1.0; 2], [0.0; 2]);
        if from.braiding + to.braiding > 0.0 {
            for noise in &self.threads {
                let [rate, most] = STRAYING;
                let most = min(most, MAX_WIDENING / half_width);
                let aside = |index: usize, section: Section| {
                    let noise = rate / most * noise[network.reaches[index].node as usize];
                    section.braiding * f32::from(!section.is_confluence) * most * noise
                        / (1.0 + noise * noise).sqrt()
                };
                thread(THREAD, [aside(index, from), aside(next.unwrap_or(index), to)]);
            }
        }
    }
}

/// One end of a piece of a river.
struct Joint {
    position: [f32; 2],
    level: f32,
    /// Half the width of the bed, with its bars.
    half_width: f32,
    /// The distance from the bed's centre line to a bar.
    water: f32,
    bar: f32,
    undercut: f32,
    braiding: f32,
}

impl Joint {
    fn to(&self, end: &Self, depth: f32) -> Segment {
        let [x, z, east, south, inverse, ..] =
            segments::still([self.position, end.position], 0.0, 0.0, 0.0);
        let rise =
            (self.half_width + end.half_width) / (self.water + end.water + f32::MIN_POSITIVE);
        let bar = self.bar.midpoint(end.bar);
        // Each fades to nothing as its bar does, and leaves the bed a plain parabola.
        let inner = rise * min(3.0 * bar.abs(), 1.0);
        let gravel = rise * min(3.0 * self.braiding.midpoint(end.braiding), 1.0);
        let [inner, outer] = [max(inner, gravel), gravel - self.undercut.midpoint(end.undercut)];
        let skew = (0.5 * (inner - outer)).copysign(bar);
        let [fall, growth] = [end.level - self.level, end.half_width - self.half_width];
        [
            x,
            z,
            east,
            south,
            inverse,
            self.level,
            fall,
            self.half_width,
            growth,
            depth,
            skew,
            inner.midpoint(outer),
        ]
    }
}
