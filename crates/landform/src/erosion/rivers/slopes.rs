//! The feedback that makes valleys: water is routed over the heights, its flow gives slopes, and
//! those give new heights.
//!
//! A tile's slopes depend on its window, so neighbours need not agree. That shows nowhere, since
//! any positive slopes make valid land.

use super::frame::{self, Frame, UNREACHED};
use super::layout::Layer;
use super::stored::{Field, Stored};
use super::valleys::flatness;
use super::{Dice, Pyramid, lakes};
use crate::tiles::scalar::{max, min, ramp};
use crate::tiles::{Needs, Window, steepness, zip};

// All tuned by eye and by the measures in `docs/architecture.md`.
/// The land climbs towards a ceiling, which lies this much further above the base than the input.
pub(super) const CEILING: f32 = 0.2;
/// A river's slope is this times its gap to the ceiling, over the root of its flow.
const CLIMB: f32 = 1.0;
/// Land at the ceiling still gets hills, as if it had a gap of this share of its height.
const HILLS: f32 = 0.22;
/// Rivers whose flow has a root of this share of the features' size get half of that.
const HILL_RIVER: f32 = 0.002;
/// Below this many natural cells across, water cuts no channel.
const HILLSIDE: f32 = 1.6;
/// How much noise varies the rock's strength, and the size of a hillside.
const STRENGTH: f32 = 1.3;
const SOIL: f32 = 2.0;
/// The size of that second noise, in natural cells.
const SOIL_SIZE: f64 = 32.0;
/// Rock is stronger by this times the slope of the input, so that steep land keeps its height.
const RESISTANCE: f32 = 4.5;
/// Hillsides may be this much steeper than the input, whatever `steepest` is.
const OVERSTEEP: f32 = 1.25;
/// The input's slope counts up to this times the talus slope, blurred by this many passes. More
/// would turn the roughness of a steep peak into spires.
const STEEPEST_TILT: f32 = 1.0;
const TILT_BLUR: usize = 2;
/// The strength of the softest rock and of the hardest.
const HARDNESS: [f32; 2] = [0.45, 1.55];
/// Under water, slopes are this much of what they would be.
const SILT: f32 = 0.6;

pub(super) struct Effort {
    pub halo: usize,
    rounds: usize,
    sweeps: usize,
    hops: usize,
}

pub(super) fn effort(level: u8) -> Effort {
    match level {
        0 => Effort { halo: 24, rounds: 5, sweeps: 28, hops: 32 },
        _ => Effort { halo: 12, rounds: 2, sweeps: 11, hops: 9 },
    }
}

/// What a node's slope depends on, besides its height and flow.
struct Rock {
    ceiling: Vec<f32>,
    strength: Vec<f32>,
    /// The flow that a hillside counts as.
    hillside: Vec<f32>,
    talus: Vec<f32>,
    /// The flow of inherited rivers.
    rivers: Vec<f32>,
    /// 1 where a lake may come to lie, and where one does.
    hollow: Vec<f32>,
    lake: Vec<f32>,
}

pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, level: u8, tile: Window) -> Stored {
    let effort = effort(level);
    let window = tile.grown(effort.halo);
    let Some(frame) = Frame::new(pyramid, needs, level, window) else { return Stored::default() };
    let rock = Rock::new(&frame, needs);
    let rain = pyramid
        .rain(needs, level, window)
        .unwrap_or_else(|| window.filled(frame.cell * frame.cell));
    let router = frame.router();
    let mut heights = first_guess(&frame, needs);
    let mut slopes = Vec::new();
    for round in 0..effort.rounds {
        if round > 0 {
            let marched = frame.march(&slopes, effort.sweeps, None);
            heights =
                zip([&marched, &heights], |[new, old]| if new < UNREACHED { new } else { old });
        }
        let flow =
            frame.gather(&frame.route::<false>(&router, &heights, 0), &rain, effort.hops, None);
        let wanted = rock.slopes(&frame, &heights, &flow);
        slopes = if round == 0 {
            wanted
        } else {
            zip([&slopes, &wanted], |[old, new]| (old * new).sqrt())
        };
    }
    Stored::new(vec![(Field::Slope, window.cropped(&slopes, tile))], vec![])
}

fn first_guess(frame: &Frame<'_>, needs: Needs<'_>) -> Vec<f32> {
    let Frame { pyramid, level, window, .. } = *frame;
    let above = frame::reads(level, window).1.map(|coarse| {
        window.doubled(
            coarse,
            &pyramid.view(needs, Layer::Land, level - 1, coarse).plane(Field::Height, 0.0),
        )
    });
    let planes = [above.as_deref().unwrap_or(&frame.input), &frame.sources, &frame.lowest];
    zip(planes, |[guess, source, lowest]| {
        if source < UNREACHED {
            source
        } else if lowest < UNREACHED {
            max(guess, lowest)
        } else {
            guess
        }
    })
}

impl Rock {
    fn new(frame: &Frame<'_>, needs: Needs<'_>) -> Self {
        let Frame { pyramid, level, window, cell, .. } = *frame;
        let model = &pyramid.model;
        let hardness = pyramid.view(needs, Layer::Input, level, window).plane(Field::Hardness, 0.5);
        let hardness =
            zip([&hardness], |[hardness]| HARDNESS[0] + (HARDNESS[1] - HARDNESS[0]) * hardness);
        let soil_level =
            pyramid.layout.level_for(Some(SOIL_SIZE * f64::from(model.unit))).min(level);
        let soil = pyramid.enlarged_noise(soil_level, level, window, Dice::Soil);
        let strength =
            pyramid.enlarged_noise(level.saturating_sub(1), level, window, Dice::Strength);
        let tilt = window.pass([&frame.input], [], |[around], []| steepness(around) / cell);
        let tilt = window
            .blurred(zip([&tilt], |[tilt]| min(tilt, STEEPEST_TILT * model.talus)), TILT_BLUR);
        let mut rivers = window.filled(0.0);
        frame.rivers.reaches.iter().for_each(|reach| rivers[reach.node as usize] = reach.flow);
        let hollows = lakes::hollows(frame);
        Self {
            ceiling: zip([&frame.input, &frame.base], |[input, base]| {
                input + CEILING * max(input - base, 0.0)
            }),
            hillside: zip([&soil], |[soil]| {
                let side = HILLSIDE * model.unit * max(1.0 + SOIL * soil, 0.4);
                side * side
            }),
            talus: zip([&tilt, &hardness, &strength], |[tilt, hardness, strength]| {
                max(model.talus * hardness.sqrt(), OVERSTEEP * tilt)
                    * (1.0 + 0.3 * STRENGTH * strength)
            }),
            strength: zip([&tilt, &hardness, &strength], |[tilt, hardness, strength]| {
                max(1.0 + STRENGTH * strength, 0.3) * hardness * (1.0 + RESISTANCE * tilt)
            }),
            rivers,
            hollow: hollows.map_or_else(
                || window.filled(0.0),
                |depths| zip([&depths], |[depth]| f32::from(depth > 0.0)),
            ),
            lake: frame.lakes.as_ref().map_or_else(
                || window.filled(-UNREACHED),
                |lakes| {
                    zip(
                        [&lakes.level, &lakes.basin],
                        |[level, basin]| if basin > 0.0 { level } else { -UNREACHED },
                    )
                },
            ),
        }
    }

    /// Stream power, with a soft limit at the talus slope.
    fn slopes(&self, frame: &Frame<'_>, heights: &[f32], flow: &[f32]) -> Vec<f32> {
        let Frame { pyramid, cell, .. } = *frame;
        let model = &pyramid.model;
        let Self { ceiling, strength, hillside, talus, rivers, hollow, lake } = self;
        let planes = [heights, flow, rivers, hillside, ceiling, &frame.base, strength, talus];
        let steep = zip(
            planes,
            #[inline(always)]
            |[height, flow, river, hillside, ceiling, base, strength, talus]| {
                let root = (max(flow, river) + hillside).sqrt();
                let share = (root / model.size).sqrt();
                let headroom = model.summit - height;
                let hills = HILLS * max(ceiling - base, 0.0) / (1.0 + share / HILL_RIVER.sqrt());
                let gap =
                    max(max(min(ceiling - height, headroom - hills), min(hills, headroom)), 0.0);
                // With the eighth root, a slope falls as the flow to the power of 7/16.
                let wanted = CLIMB * strength * gap / root * share.sqrt().sqrt();
                let over = min(wanted / talus, 1e3);
                talus * over / (1.0 + (over * over) * (over * over)).sqrt().sqrt()
            },
        );
        let planes = [&steep[..], heights, &frame.floors.inside, &frame.floors.level, hollow, lake];
        zip(
            planes,
            #[inline(always)]
            |[steep, height, inside, river, hollow, lake]| {
                let flat = max(flatness(model, cell, inside, height - river), hollow);
                let silted =
                    1.0 + (SILT - 1.0) * ramp([0.0, model.floor_slope * cell], lake - height);
                max(
                    (steep + (min(steep, model.floor_slope) - steep) * flat) * silted,
                    model.gentlest,
                )
            },
        )
    }
}
