//! The law of erosion: how far below the input each node aims, and how quickly it gets there.
//!
//! A stream aims below the input by a share of its height over the base level, which grows with its
//! drainage area. So large rivers lie in deep valleys, and hilltops stay near the input. The slope
//! that follows is then limited on talus, crests, valley floors and beaches.

use super::boundary::{Boundary, UNREACHED};
use super::coasts::Shore;
use super::heights::Law;
use super::levels::surface;
use super::relief::Relief;
use super::stored::Field;
use super::tuning::TUNING;
use super::valleys::flatness;
use super::{SeedPurpose, crests, drawn, glaciers};
use landform_core::drainage::Layer;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{steepness, zip};
use landform_core::tiles::Needs;
use landform_noise::engine::{Lanes, Scalar};

/// Drainage area, in cells, from which the ground beside a river is spared to buttress it.
const MIN_BUTTRESSED_CELLS: f32 = 30.0;
/// Width of a buttress.
const BUTTRESS_CELLS: usize = 6;
/// The shortest erosion length, in cells.
const MIN_LENGTH: f32 = 0.02;
/// The least share of its slope that a limit leaves to the length. A limited slope hardly depends
/// on the height, which a long length and a high aim express.
const MIN_SLOPE_SHARE: f32 = 0.02;

/// The planes that a node's law depends on, besides its height and drainage area.
pub(super) struct Factors {
    /// The height that hilltops aim for.
    tops: Vec<f32>,
    /// How far below that a river as large as the features aims, in metres.
    depth: Vec<f32>,
    /// Resistance to erosion, which divides the erosion length.
    strength: Vec<f32>,
    /// Area of a hillslope in m², which is added to every drainage area.
    hillslope_area: Vec<f32>,
    /// Drainage area of inherited rivers, and 0 elsewhere.
    rivers: Vec<f32>,
    /// Local talus slope.
    talus: Vec<f32>,
    /// Shift of the strata, in periods.
    strata: Vec<f32>,
    /// Slope limits near crests; see [`crests::slope_limits`].
    crest: Vec<f32>,
    /// The height that the ground needs to hold the rivers and lakes beside it.
    buttress: Vec<f32>,
    shore: Option<Shore>,
    /// On plates, one over the longest erosion length in cells.
    per_longest: Option<Vec<f32>>,
    /// How far below its other cut a great glacier aims, in metres.
    glacial_depth: Option<Vec<f32>>,
}

impl Factors {
    pub fn new(boundary: &Boundary<'_>, needs: Needs<'_>) -> Self {
        let Boundary { pyramid, level, window, cell, ref input, .. } = *boundary;
        let model = &pyramid.model;
        let tuning = &TUNING;
        let noise = |size: f32, purpose| pyramid.sized_noise(size, level, window, purpose);
        let [soft, hard] = tuning.hardness;
        let inputs = pyramid.view(needs, Layer::Input, level, window);
        let hardness = inputs.plane(Field::Hardness, 0.5);
        let per_longest = pyramid.settings.is_on_plates.then(|| {
            let hardest = cell / (tuning.plates_length * model.size);
            zip([&hardness], |[own]| hardest * ramp(tuning.plates_hardness, own))
        });
        let hardness = zip([&hardness], |[hardness]| soft + (hard - soft) * hardness);
        let soil = noise(tuning.soil_size * model.natural_cell, SeedPurpose::Soil);
        let rock = noise(2.0 * cell, SeedPurpose::Strength);
        let variety =
            tuning.strength_noise * ramp(tuning.strength_noise_fade, cell / model.detail_unit);
        // The larger rivers are laid out before `steepest` counts, so that it does not move them.
        let is_hillside = level + tuning.talus_levels > pyramid.layout.finest;
        let talus = if is_hillside { model.talus } else { tuning.coarse_talus };
        let input_slope = window.pass([input], [], |[around], []| steepness(around) / cell);
        let input_slope = window.blurred(zip([&input_slope], |[slope]| min(slope, 2.0 * talus)), 2);
        // Gentle erosion leaves real cliffs alone.
        let talus = talus / max(model.depth, 1e-3);
        let regions = noise(tuning.region_size * model.size, SeedPurpose::Depths);
        let Relief { base_level, summit } = Relief::new(pyramid, needs, level, window);
        let lowering = model.lowland_cut();
        let planes = [&input[..], &base_level, &summit, &regions, &hardness];
        let tops = zip(planes, |[input, base, summit, region, hardness]| {
            let height = max(input - base, 0.0);
            let rank = height / (max(summit - base, height) + f32::MIN_POSITIVE);
            let rank = rank * (1.0 + tuning.region_rank * region * (1.0 - rank)) * hardness.sqrt();
            input - lowering * height * ramp(tuning.lowland, rank)
        });
        let tops = window.blurred(tops, (f32::from(tuning.aim_blur) * model.depth) as usize);
        // Steep land resists more, or its hillsides could not climb from its rivers to its peaks.
        let strength = zip([&summit, &base_level, &hardness], |[summit, base, hardness]| {
            let steepness = max(summit - base, 0.0) / (model.size * tuning.neutral_steepness);
            let resistance = min(max(steepness.sqrt(), tuning.resistance[0]), tuning.resistance[1]);
            hardness * (1.0 + (resistance - 1.0) * model.depth)
        });
        let valley_depth = model.valley_depth();
        // The hard rock of plates is that of their ranges, which have the deepest valleys.
        let max_strength =
            if pyramid.settings.is_on_plates { tuning.plates_strength } else { f32::MAX };
        let hillslope = tuning.hillslope_length * model.natural_cell * (1.0 - 0.5 * model.vastness);
        let mut rivers = window.filled(0.0);
        for reach in &boundary.rivers.reaches {
            rivers[reach.node as usize] = reach.drainage_area;
        }
        let mut factors = Self {
            depth: zip([&tops, &base_level, &strength], |[top, base, strength]| {
                max(top - base, 0.0) * valley_depth / min(strength, max_strength)
            }),
            tops,
            strength: zip([&strength, &rock, &regions], |[strength, rock, region]| {
                max(1.0 + variety * rock, 0.3)
                    * max(1.0 + tuning.region_strength * region, 0.4)
                    * strength
            }),
            hillslope_area: zip([&soil], |[soil]| {
                let side = hillslope * max(1.0 + tuning.hillslope_noise * soil, 0.4);
                side * side
            }),
            rivers,
            talus: zip(
                [
                    &input_slope,
                    &hardness,
                    &rock,
                    &noise(tuning.talus_size * model.detail_unit, SeedPurpose::Talus),
                ],
                |[input_slope, hardness, rock, noise]| {
                    let own = talus * hardness.sqrt() * max(1.0 + tuning.talus_noise * noise, 0.55);
                    max(own, tuning.oversteep * input_slope) * (1.0 + 0.3 * variety * rock)
                },
            ),
            strata: noise(tuning.fold_size * model.detail_unit, SeedPurpose::Beds),
            crest: crests::slope_limits(boundary, needs, &soil),
            buttress: buttress(boundary),
            shore: Shore::new(boundary),
            per_longest,
            glacial_depth: None,
        };
        if let Some(ice) = &model.ice {
            let cover = zip(
                [input, &summit, &inputs.plane(Field::SnowRise, 0.0)],
                |[input, summit, rise]| ice.cover(input, summit, rise) * model.depth,
            );
            factors.glaciate(&cover, &base_level);
        }
        factors
    }

    /// Deepens the great valleys and steepens their walls, as far as ice has covered the land.
    fn glaciate(&mut self, cover: &[f32], base_level: &[f32]) {
        let gained = |plane: &[f32], gain: f32| {
            zip([plane, cover], |[own, cover]| own * (1.0 + gain * cover))
        };
        let [strength, talus] = TUNING.glacial_walls;
        self.strength = gained(&self.strength, strength);
        self.talus = gained(&self.talus, talus);
        let longer = TUNING.glacial_hillslope;
        self.hillslope_area = gained(&gained(&self.hillslope_area, longer), longer);
        self.glacial_depth = Some(zip([&self.tops, base_level, cover], |[top, base, cover]| {
            max(top - base, 0.0) * TUNING.glacial_cut * cover
        }));
    }

    /// The law that suits these heights and drainage areas, averaged with the `last` one.
    pub fn law(
        &self,
        boundary: &Boundary<'_>,
        heights: &[f32],
        drainage_area: &[f32],
        last: Option<&Law>,
    ) -> Law {
        let Boundary { pyramid, cell, ref ceiling, .. } = *boundary;
        let model = &pyramid.model;
        let tuning = &TUNING;
        let roots =
            zip([drainage_area, &self.rivers, &self.hillslope_area], |[area, river, hillslope]| {
                (max(max(area, river), cell * cell) + hillslope).sqrt()
            });
        let factors = [tuning.length, tuning.trunk_length];
        let mut lengths = zip([&roots, &self.strength], |[root, strength]| {
            max(model.length(root, factors) / (strength * cell), MIN_LENGTH)
        });
        if let Some(per_longest) = &self.per_longest {
            lengths = zip([&lengths, per_longest, &roots], |[length, per, root]| {
                length / (1.0 + length * per * ramp(tuning.plates_gorge, root / model.size))
            });
        }
        let summit_relief = if self.per_longest.is_some() {
            tuning.plates_summit_relief
        } else {
            tuning.summit_relief
        };
        let spared = 1.0 + (summit_relief - 1.0) * model.depth;
        let mut aims = zip(
            [&roots, &self.hillslope_area, &self.depth, &self.tops],
            |[root, hillslope, depth, top]| {
                top - model.cut(root, depth, tuning.dissection)
                    + spared * model.cut(hillslope.sqrt(), depth, tuning.dissection)
            },
        );
        if let Some(depths) = &self.glacial_depth {
            aims = zip([&aims, &roots, depths], |[aim, root, depth]| {
                aim - depth * ramp(tuning.great_glacier, root / model.size)
            });
        }
        if let Some(Shore { headland, .. }) = &self.shore {
            aims = zip([&aims, ceiling, headland], |[aim, ceiling, share]| {
                aim + max(ceiling - aim, 0.0) * share
            });
            lengths = zip([&lengths, headland], |[length, share]| length / (1.0 + share * length));
        }
        let free = zip([&aims, heights, &lengths], |[aim, height, length]| {
            max(aim - height, 0.0) / (length * cell)
        });
        let slopes = self.limited(boundary, heights, &free);
        let lengths = zip([&lengths, &slopes, &free], |[length, slope, free]| {
            let share = min(max((slope + 1e-9) / (free + 1e-9), MIN_SLOPE_SHARE), 1.0);
            length / (share * share)
        });
        let aims = zip([&aims, heights, &slopes, &lengths], |[aim, height, slope, length]| {
            min(aim, height) + slope * length * cell
        });
        let Some(last) = last else { return Law { aim: aims, length: lengths } };
        // The mean of the two laws' slopes, which are linear in the height.
        let planes = [&aims[..], &lengths, &last.aim, &last.length];
        Law {
            aim: zip(planes, |[aim, length, last_aim, last_length]| {
                aim + (last_aim - aim) * (length / (length + last_length))
            }),
            length: zip(planes, |[_, length, _, last]| 2.0 * length * last / (length + last)),
        }
    }

    /// Limits the `free` slopes on talus, crests, valley floors and beaches, and steepens them
    /// towards a buttress.
    fn limited(&self, boundary: &Boundary<'_>, heights: &[f32], free: &[f32]) -> Vec<f32> {
        let Boundary { pyramid, cell, ref floors, .. } = *boundary;
        let model = &pyramid.model;
        let tuning = &TUNING;
        let thickness = tuning.strata_period * model.detail_unit;
        let contrast = tuning.strata_contrast * ramp([3.0, 6.0], thickness / cell);
        let onset = tuning.talus_onset;
        let planes = [free, &self.talus, heights, &self.strata, &self.crest];
        let mut slopes = zip(
            planes,
            #[inline(always)]
            |[free, talus, height, shift, crest]| {
                let strata = height / thickness + tuning.folding * shift;
                let wave = (strata - Scalar.round(strata).0).abs();
                let talus = talus * (1.0 + contrast * (2.0 * ramp([0.1, 0.4], wave) - 1.0));
                // Gentler ground does not depend on `steepest` at all, so neither do its rivers.
                let room = (1.0 - onset) * talus;
                let excess = min(max(free - onset * talus, 0.0) / room, 1e3);
                min(
                    min(free, onset * talus) + room * excess / (1.0 + excess * excess).sqrt(),
                    crest,
                )
            },
        );
        if let Some(Shore { flat, cliff, .. }) = &self.shore {
            slopes = zip([&slopes, free, flat, cliff], |[slope, free, flat, cliff]| {
                let slope = slope + (free - slope) * cliff;
                slope + min(tuning.beach_slope - slope, 0.0) * flat
            });
        }
        zip(
            [&slopes, heights, &floors.inside, &floors.level, &self.buttress],
            #[inline(always)]
            |[slope, height, inside, river, buttress]| {
                let flat = flatness(model, cell, inside, height - river);
                let slope = slope + (min(slope, model.floor_slope) - slope) * flat;
                max(slope, min((buttress - height) / (2.0 * cell), 1.5))
            },
        )
    }
}

/// The height that each node needs, so that no river runs on a narrow ridge and no lake stands on a
/// pedestal.
fn buttress(boundary: &Boundary<'_>) -> Vec<f32> {
    let Boundary { window, cell, .. } = *boundary;
    let mut depths = match &boundary.lakes {
        Some(lakes) => zip([lakes], |[level]| -level),
        None => window.filled(UNREACHED),
    };
    for reach in &boundary.rivers.reaches {
        if reach.drainage_area > MIN_BUTTRESSED_CELLS * cell * cell || drawn::is_drawn(reach) {
            depths[reach.node as usize] = -surface(reach.water_level);
        }
    }
    let depths = window.spread(
        depths,
        BUTTRESS_CELLS,
        TUNING.buttress_slope * boundary.pyramid.model.floor_slope * cell,
    );
    if boundary.troughs.is_none() {
        return zip([&depths, &boundary.ceiling], |[depth, ceiling]| min(-depth, ceiling));
    }
    // Even the least stream can hang high over a trough.
    let planes = [&depths[..], &glaciers::buttress(boundary), &boundary.ceiling];
    zip(planes, |[depth, least, ceiling]| min(max(-depth, least), ceiling))
}
