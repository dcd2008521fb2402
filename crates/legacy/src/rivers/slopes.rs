//! The slopes stage, whose feedback makes valleys: water is routed over the heights, the
//! stream-power law turns drainage area into slopes, and those give new heights.
//!
//! A tile's slopes depend on its window, so neighbours need not agree. That leaves no seam, since
//! any positive slopes make valid land.

use super::boundary::{self, Boundary, UNREACHED};
use super::stored::{Field, StageTile};
use super::valleys::{Floors, flatness};
use super::{Pyramid, SeedPurpose, coasts, crests, lakes};
use landform_core::drainage::Layer;
use landform_core::drainage::accumulate;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, steepness, zip};
use landform_core::tiles::Needs;
use landform_noise::engine::{Lanes, Scalar};

// All tuned by eye and by the measures in `docs/realism.md`.
/// The land climbs towards a ceiling, which lies above the input by this share of the input's
/// height over the base level.
pub(super) const CEILING: f32 = 0.2;
/// Land at the ceiling still gets hills, as if it had a gap of this share of its height: on a
/// plain, and on a mountain.
const HILLS: [f32; 2] = [0.2, 0.55];
/// Ramp from plain to mountain over the input's slope.
const MOUNTAINOUS: [f32; 2] = [0.1, 0.5];
/// The hills' gap is halved along a river when the square root of its drainage area is this share of the
/// feature size.
const HILL_RIVER: f32 = 0.002;
/// Length below which water cuts no channel, in natural cells. It is half of that on vast land.
const HILLSLOPE_LENGTH: f32 = 5.0;
/// Shares by which headwaters and rivers are steepened on vast land.
const CONCAVITY: [f32; 2] = [0.65, -0.32];
/// Ramp from headwater to river over the fourth root of the drainage area in natural cells.
const RIVER_SIZE: [f32; 2] = [1.5, 5.9];
/// How much noise varies the rock's strength.
const STRENGTH_NOISE: f32 = 1.3;
/// How much the soil's noise varies the hillslope length.
const HILLSLOPE_NOISE: f32 = 2.0;
/// Feature size of the soil's noise, in natural cells.
const SOIL_SIZE: f64 = 32.0;
/// Ramp of the strength's noise over the cell size in detail units. On fine levels that noise would
/// scratch the hillsides.
const STRENGTH_NOISE_FADE: [f32; 2] = [8.0, 32.0];
/// Rock is stronger by this times the slope of the input, so that steep land keeps its height.
const RESISTANCE: f32 = 4.5;
/// Hillsides may be this much steeper than the input, whatever `steepest` is.
const OVERSTEEP: f32 = 1.25;
/// The input's slope counts up to this multiple of the talus slope. More would turn the roughness
/// of a steep peak into spires.
const MAX_INPUT_SLOPE: f32 = 1.0;
/// Blur passes over the input's slope.
const INPUT_SLOPE_BLUR: usize = 2;
/// The strength of the softest rock and of the hardest.
const HARDNESS: [f32; 2] = [0.45, 1.55];
/// Drainage area, in cells, from which the ground beside a river is raised to buttress it.
const MIN_BUTTRESSED_AREA: f32 = 30.0;
/// Width of a buttress.
const BUTTRESS_CELLS: usize = 6;
/// Slope of a buttress, as a share of the talus slope.
const BUTTRESS_SLOPE: f32 = 0.5;
/// The ground climbs to a buttress at up to this multiple of the talus slope.
const MAX_BUTTRESS_SLOPE: f32 = 1.8;
/// Feature size of the noise that varies the talus slope, in detail units.
const TALUS_SIZE: f32 = 32.0;
/// How much that noise varies the talus slope.
const TALUS_VARIETY: f32 = 1.0;
/// The least share of the talus slope that the noise leaves.
const MIN_TALUS_SHARE: f32 = 0.55;
/// Height of one hard and one soft stratum, in detail units. Strata give benches and bands of
/// crags.
const STRATA_PERIOD: f32 = 24.0;
/// Share by which strata vary the talus slope.
const STRATA_CONTRAST: f32 = 0.3;
/// Ramp of the strata's contrast over the cells that a period spans on a hillside.
const STRATA_FADE: [f32; 2] = [3.0, 6.0];
/// Feature size of the noise that folds the strata, in detail units.
const FOLD_SIZE: f32 = 64.0;
/// How far that noise shifts the strata, in periods.
const FOLDING: f32 = 4.0;
/// Multiplies slopes under a lake, where silt settles.
const UNDERWATER_SLOPE: f32 = 0.6;

/// How many passes a level runs.
pub(super) struct Iterations {
    /// Cells by which the window is wider than the tile on each side.
    pub halo: usize,
    /// Rounds of the feedback between heights and slopes.
    rounds: usize,
    /// Sweeps of the height solver in each round.
    sweeps: usize,
    /// Steps of flow accumulation in each round.
    hops: usize,
}

pub(super) fn iterations(level: u8) -> Iterations {
    match level {
        0 => Iterations { halo: 24, rounds: 5, sweeps: 28, hops: 32 },
        _ => Iterations { halo: 12, rounds: 2, sweeps: 11, hops: 9 },
    }
}

/// The planes that a node's slope depends on, besides its height and drainage area.
struct SlopeFactors {
    /// Height that the land climbs towards.
    ceiling: Vec<f32>,
    /// Land at the ceiling still gets hills, as if it had this gap.
    hills: Vec<f32>,
    /// Resistance to erosion, which multiplies the slope.
    strength: Vec<f32>,
    /// Area of a hillslope in m², which is added to every drainage area.
    hillslope_area: Vec<f32>,
    /// Local talus slope.
    talus: Vec<f32>,
    /// Shift of the strata, in periods.
    strata: Vec<f32>,
    /// Slope limits near crests; see [`crests::slope_limits`].
    crest: Vec<f32>,
    /// Drainage area of inherited rivers, and 0 elsewhere.
    rivers: Vec<f32>,
    /// 1 in a depression that may come to hold a lake.
    depression: Vec<f32>,
    /// Level of the lake whose basin a node lies in, or far below any ground.
    lake: Vec<f32>,
}

/// Makes the slopes of one tile.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, level: u8, tile: Window) -> StageTile {
    let iterations = iterations(level);
    let window = tile.grown(iterations.halo);
    let Some(boundary) = Boundary::new(pyramid, needs, level, window) else {
        return StageTile::default();
    };
    let factors = SlopeFactors::new(&boundary, needs);
    let rain = pyramid
        .rain(needs, level, window)
        .unwrap_or_else(|| window.filled(boundary.cell * boundary.cell));
    let router = boundary.router();
    let mut heights = first_guess(&boundary, needs);
    let mut slopes = Vec::new();
    for round in 0..iterations.rounds {
        if round > 0 {
            let marched = boundary.march(&slopes, iterations.sweeps, None);
            heights =
                zip([&marched, &heights], |[new, old]| if new < UNREACHED { new } else { old });
        }
        let drainage_area = accumulate(
            window,
            &boundary.route::<false>(&router, &heights, 0),
            &rain,
            iterations.hops,
            None,
        );
        let wanted = factors.slopes(&boundary, &heights, &drainage_area);
        slopes = if round == 0 {
            wanted
        } else {
            zip([&slopes, &wanted], |[old, new]| (old * new).sqrt())
        };
    }
    let slopes = buttressed(&boundary, &slopes, &heights);
    let slopes = coasts::with_cliffs_and_beaches(&boundary, slopes, &heights);
    StageTile::new(vec![(Field::Slope, window.cropped(&slopes, tile))], vec![])
}

/// Steepens ground that would lie far below a river beside it. Otherwise that river would run on a
/// narrow ridge.
fn buttressed(boundary: &Boundary<'_>, slopes: &[f32], heights: &[f32]) -> Vec<f32> {
    let Boundary { pyramid, window, cell, .. } = *boundary;
    let model = &pyramid.model;
    let mut depths = window.filled(UNREACHED);
    for reach in boundary
        .rivers
        .reaches
        .iter()
        .filter(|reach| reach.drainage_area > MIN_BUTTRESSED_AREA * cell * cell)
    {
        depths[reach.node as usize] = -reach.water_level;
    }
    let depths = window.spread(depths, BUTTRESS_CELLS, BUTTRESS_SLOPE * model.talus * cell);
    zip([slopes, heights, &depths], |[slope, height, depth]| {
        max(slope, min((-depth - height) / (2.0 * cell), MAX_BUTTRESS_SLOPE * model.talus))
    })
}

/// The heights that the first round routes over: the parent level's, or the input on the top level.
fn first_guess(boundary: &Boundary<'_>, needs: Needs<'_>) -> Vec<f32> {
    let Boundary { pyramid, level, window, .. } = *boundary;
    let inherited = boundary::source_windows(level, window).1.map(|coarse| {
        window.doubled(
            coarse,
            &pyramid.view(needs, Layer::Land, level - 1, coarse).plane(Field::Height, 0.0),
        )
    });
    let planes =
        [inherited.as_deref().unwrap_or(&boundary.input), &boundary.sources, &boundary.lowest];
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

impl SlopeFactors {
    fn new(boundary: &Boundary<'_>, needs: Needs<'_>) -> Self {
        let Boundary { pyramid, level, window, cell, .. } = *boundary;
        let model = &pyramid.model;
        let hardness = pyramid.view(needs, Layer::Input, level, window).plane(Field::Hardness, 0.5);
        let hardness =
            zip([&hardness], |[hardness]| HARDNESS[0] + (HARDNESS[1] - HARDNESS[0]) * hardness);
        let soil_level =
            pyramid.layout.level_for(Some(SOIL_SIZE * f64::from(model.natural_cell))).min(level);
        let soil = pyramid.enlarged_noise(soil_level, level, window, SeedPurpose::Soil);
        let strength =
            pyramid.enlarged_noise(level.saturating_sub(1), level, window, SeedPurpose::Strength);
        let input_slope =
            window.pass([&boundary.input], [], |[around], []| steepness(around) / cell);
        let input_slope = window.blurred(
            zip([&input_slope], |[input_slope]| min(input_slope, MAX_INPUT_SLOPE * model.talus)),
            INPUT_SLOPE_BLUR,
        );
        let noise = |size: f32, purpose| {
            pyramid.sized_noise(size * model.detail_unit, level, window, purpose)
        };
        let variety = STRENGTH_NOISE * ramp(STRENGTH_NOISE_FADE, cell / model.detail_unit);
        let mut rivers = window.filled(0.0);
        boundary
            .rivers
            .reaches
            .iter()
            .for_each(|reach| rivers[reach.node as usize] = reach.drainage_area);
        let depressions = lakes::depressions(boundary);
        Self {
            ceiling: zip([&boundary.input, &boundary.base_level], |[input, base_level]| {
                input + CEILING * max(input - base_level, 0.0)
            }),
            hills: zip(
                [&boundary.input, &boundary.base_level, &input_slope],
                |[input, base_level, input_slope]| {
                    (HILLS[0] + (HILLS[1] - HILLS[0]) * ramp(MOUNTAINOUS, input_slope))
                        * max(input - base_level, 0.0)
                },
            ),
            hillslope_area: zip([&soil], |[soil]| {
                let usual = HILLSLOPE_LENGTH * model.natural_cell * (1.0 - 0.5 * model.vastness);
                let side = usual * max(1.0 + HILLSLOPE_NOISE * soil, 0.4);
                side * side
            }),
            strata: zip([&noise(FOLD_SIZE, SeedPurpose::Beds)], |[noise]| FOLDING * noise),
            talus: zip(
                [&input_slope, &hardness, &strength, &noise(TALUS_SIZE, SeedPurpose::Talus)],
                |[input_slope, hardness, strength, rock]| {
                    max(
                        model.talus
                            * hardness.sqrt()
                            * max(1.0 + TALUS_VARIETY * rock, MIN_TALUS_SHARE),
                        OVERSTEEP * input_slope,
                    ) * (1.0 + 0.3 * variety * strength)
                },
            ),
            strength: zip(
                [&input_slope, &hardness, &strength],
                |[input_slope, hardness, strength]| {
                    max(1.0 + variety * strength, 0.3) * hardness * (1.0 + RESISTANCE * input_slope)
                },
            ),
            rivers,
            crest: crests::slope_limits(boundary, needs, &soil),
            depression: depressions.map_or_else(
                || window.filled(0.0),
                |depths| zip([&depths], |[depth]| f32::from(depth > 0.0)),
            ),
            lake: boundary.lakes.as_ref().map_or_else(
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

    /// Each node's slope by the stream-power law, with a soft limit at the talus slope. Crests,
    /// valley floors and lake beds are then flattened.
    fn slopes(&self, boundary: &Boundary<'_>, heights: &[f32], drainage_area: &[f32]) -> Vec<f32> {
        let Boundary { pyramid, cell, .. } = *boundary;
        let model = &pyramid.model;
        let Self {
            ceiling, hills, strength, hillslope_area, talus, rivers, depression, lake, ..
        } = self;
        let thickness = STRATA_PERIOD * model.detail_unit;
        let contrast = STRATA_CONTRAST * ramp(STRATA_FADE, thickness / (model.talus * cell));
        let talus = zip([talus, heights, &self.strata], |[talus, height, shift]| {
            let strata = height / thickness + shift;
            let wave = (strata - Scalar.round(strata).0).abs();
            talus * (1.0 + contrast * (2.0 * ramp([0.1, 0.4], wave) - 1.0))
        });
        let per_share = (model.size / model.natural_cell).sqrt();
        let planes =
            [heights, drainage_area, rivers, hillslope_area, ceiling, hills, strength, &talus];
        let steep = zip(
            planes,
            #[inline(always)]
            |[height, drainage_area, river, hillslope_area, ceiling, hills, strength, talus]| {
                let root = (max(drainage_area, river) + hillslope_area).sqrt();
                let share = (root / model.size).sqrt();
                let headroom = model.summit - height;
                let hills = hills / (1.0 + share / HILL_RIVER.sqrt());
                let gap =
                    max(max(min(ceiling - height, headroom - hills), min(hills, headroom)), 0.0);
                // With the eighth root, the slope falls as the drainage area to the power of 7/16.
                let wanted = strength * gap / root * share.sqrt().sqrt();
                let grown = ramp(RIVER_SIZE, share * per_share);
                let bent = CONCAVITY[0] + (CONCAVITY[1] - CONCAVITY[0]) * grown;
                let over = min(wanted * (1.0 + model.vastness * bent) / talus, 1e3);
                talus * over / (1.0 + (over * over) * (over * over)).sqrt().sqrt()
            },
        );
        let Floors { inside, level, .. } = &boundary.floors;
        let planes = [&steep[..], &self.crest, heights, inside, level, depression, lake];
        zip(
            planes,
            #[inline(always)]
            |[steep, crest, height, inside, river, depression, lake]| {
                let steep = min(steep, crest);
                let flat = max(flatness(model, cell, inside, height - river), depression);
                let silted = 1.0
                    + (UNDERWATER_SLOPE - 1.0)
                        * ramp([0.0, model.floor_slope * cell], lake - height);
                max(
                    (steep + (min(steep, model.floor_slope) - steep) * flat) * silted,
                    model.min_slope,
                )
            },
        )
    }
}
