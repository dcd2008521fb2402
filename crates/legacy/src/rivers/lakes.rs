//! Lakes, modelled as drowned valleys.
//!
//! A lake is created on a coarse level, by lowering the land upstream of its outlet below that
//! outlet. Its *basin* then limits where the ground may lie under the lake's level, and finer
//! levels carve that ground like any other. So shores branch as valleys do, and no water stands
//! above its bank.

use super::boundary::{Boundary, UNREACHED};
use super::stored::{Field, View};
use super::{Pyramid, SeedPurpose};
use landform_core::drainage::{NO_RECEIVER, Network, Reach};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, least, most, steepness, zip};
use std::ops::RangeInclusive;

/// A lake reaches at most this many steps upstream from its outlet.
const MAX_LENGTH: usize = 8;
/// On each level, a lower river's valley is kept open for this many cells to each side.
const VALLEY_SIDE: usize = 2;
/// Roughly the largest radius of a depression in the input that is found, in cells.
const DEPRESSION_RADIUS: usize = 4;
/// Passes that drain the filled input down to the spill levels of its depressions.
const DEPRESSION_PASSES: usize = 6;
/// Rivers get new lakes on the levels with this many cells across the input's features.
const CREATING_LEVELS: RangeInclusive<f32> = 24.0..=170.0;

// All tuned by eye.
/// Depth of a terminal lake, which has no outflow, as a share of the relief.
const TERMINAL_DEPTH: f32 = 0.02;
/// Depth of a valley lake as a share of the relief, on a level with [`VALLEY_CELLS`] cells across
/// the input's features.
const VALLEY_DEPTH: f32 = 0.018;
/// Cells across the input's features on the level that [`VALLEY_DEPTH`] was tuned for.
const VALLEY_CELLS: f32 = 40.0;
/// Share of the gentle reaches that are candidates for a lake, with `lakes` at 1.
const VALLEY_CHANCE: f32 = 0.05;
/// The least drainage area of such a reach, in cells.
const MIN_VALLEY_AREA: f32 = 24.0;
/// Depth from which a depression holds a lake with `lakes` at 1, as a share of the relief.
const MIN_DEPRESSION_DEPTH: f32 = 0.012;
/// How far noise moves a basin's edge on each level, in cells.
const EDGE_NOISE: f32 = 1.3;
/// Outside a basin, its rim may fall by this much of the basin's own depth.
const RIM_FALL: f32 = 0.4;

/// The lakes on a window, as two planes.
pub(super) struct Lakes {
    /// The level of a lake here or nearby, or 0.
    pub level: Vec<f32>,
    /// The greatest depth that the lake may have at each node. Negative where the lake may not
    /// reach.
    pub basin: Vec<f32>,
}

/// Whether rivers get new lakes on a level.
fn creates_lakes(pyramid: &Pyramid, level: u8) -> bool {
    let cells = pyramid.model.size / pyramid.layout.cell(level) as f32;
    pyramid.settings.lakes > 0.0
        && level > 0
        && level < pyramid.layout.finest
        && CREATING_LEVELS.contains(&cells)
}

/// How far [`create`] reads around a node, in cells.
pub(super) fn radius(pyramid: &Pyramid, level: u8) -> usize {
    match level {
        0 => MAX_LENGTH + 2,
        _ if creates_lakes(pyramid, level) => 2 * MAX_LENGTH + 3,
        _ => 0,
    }
}

/// The water depth in each depression of the input that is to hold a lake. `None` on a level that
/// creates no lakes.
pub(super) fn depressions(boundary: &Boundary<'_>) -> Option<Vec<f32>> {
    let Boundary { pyramid, window, input, .. } = boundary;
    creates_lakes(pyramid, boundary.level).then(|| {
        let mut filled = window.dilated(input.clone(), DEPRESSION_RADIUS);
        filled = window.passes(filled, DEPRESSION_RADIUS, |own, around| min(own, least(around)));
        for _ in 0..DEPRESSION_PASSES {
            filled = window.pass([&filled], [&filled, input], |[around], [own, input]| {
                max(min(own, least(around)), input)
            });
        }
        let depths = zip([&filled, input], |[filled, input]| filled - input);
        let deepest = window.dilated(depths.clone(), DEPRESSION_RADIUS - 1);
        let enough = MIN_DEPRESSION_DEPTH * pyramid.model.relief / pyramid.settings.lakes as f32;
        zip([&depths, &deepest], |[depth, deepest]| {
            if deepest > enough && depth > 0.15 * deepest { depth } else { 0.0 }
        })
    })
}

impl Lakes {
    /// Reads the lakes of a land layer. `None` if it has none.
    pub fn of(land: &View<'_>) -> Option<Self> {
        Some(Self { level: land.optional(Field::Lake, 0.0)?, basin: land.plane(Field::Basin, 0.0) })
    }

    /// Interpolates these lakes from the parent level's window `coarse` to the boundary's, and
    /// roughens their edges.
    pub fn refined(&self, boundary: &Boundary<'_>, coarse: Window) -> Self {
        let Boundary { pyramid, level, window, .. } = *boundary;
        let mut lakes = Self { level: window.filled(0.0), basin: window.filled(0.0) };
        let near = window.doubled(coarse, &self.level);
        for node in (0..window.count()).filter(|&node| near[node] > 0.0) {
            let [x, z] = window.index(node);
            let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|[x, z]| {
                ((z >> 1) - coarse.first[1]) as usize * coarse.side
                    + ((x >> 1) - coarse.first[0]) as usize
            });
            let own = corners.into_iter().filter(|&corner| self.level[corner] > 0.0);
            let Some(best) = own.reduce(|a, b| if self.basin[b] > self.basin[a] { b } else { a })
            else {
                continue;
            };
            let beyond = min(-self.basin[best], 2.0 * self.basin[best]);
            let [a, b, c, d] = corners.map(|corner| {
                if self.level[corner] == self.level[best] { self.basin[corner] } else { beyond }
            });
            lakes.level[node] = self.level[best];
            lakes.basin[node] = 0.25 * ((a + b) + (c + d));
        }
        let noise = pyramid.noise(level, window, SeedPurpose::Shores, 2);
        lakes.basin = window.pass(
            [&lakes.basin],
            [&lakes.basin, &lakes.level, &noise],
            |[around], [own, level, noise]| {
                if level > 0.0 {
                    own + 4.0
                        * EDGE_NOISE
                        * min(steepness(around), 0.5 * most(around).abs())
                        * noise
                } else {
                    0.0
                }
            },
        );
        lakes
    }

    /// Withdraws the basins from the sea, from kept ground, and from rivers that run below the
    /// lake's level. Their rims also give way to those rivers' valleys, whose sides climb by
    /// `step_height` per cell.
    pub fn make_way(
        &mut self,
        rivers: &Network,
        outlets: &[f32],
        keep: Option<&[f32]>,
        step_height: f32,
    ) {
        let taken = keep.map_or_else(
            || outlets.to_vec(),
            |keep| zip([outlets, keep], |[outlet, keep]| outlet + keep),
        );
        self.basin = rivers.window.pass([&taken], [&self.basin], |[around], [basin]| {
            if most(around) > 0.0 { min(basin, 0.0) } else { basin }
        });
        let mut valleys = rivers.window.filled(UNREACHED);
        for reach in rivers
            .reaches
            .iter()
            .filter(|reach| reach.water_level < self.level[reach.node as usize])
        {
            valleys[reach.node as usize] = reach.water_level;
        }
        let valleys = rivers.window.spread(valleys, VALLEY_SIDE, step_height);
        self.basin = zip([&self.basin, &self.level, &valleys], |[basin, level, valley]| {
            if valley < level { min(basin, (valley - level) / RIM_FALL) } else { basin }
        });
    }

    /// How far a river's bed lies below its surface.
    pub fn depth_under(&self, reach: &Reach) -> f32 {
        let node = reach.node as usize;
        if reach.water_level == self.level[node] { max(self.basin[node], 0.0) } else { 0.0 }
    }

    /// The level of the water, or the ground where that is higher.
    pub fn surface(&self, node: usize, ground: f32) -> f32 {
        if self.basin[node] > 0.0 { max(ground, self.level[node]) } else { ground }
    }

    /// Raises the lower bounds `lowest` to each lake's bed and rim.
    pub fn contain(&self, window: Window, lowest: &[f32], freeboard: f32) -> Vec<f32> {
        let wet = zip(
            [&self.level, &self.basin],
            |[level, basin]| if basin > 0.0 { level } else { -UNREACHED },
        );
        window.pass(
            [&wet],
            [lowest, &self.level, &self.basin],
            |[around], [lowest, level, basin]| {
                let rim = max(
                    if level > 0.0 { level + RIM_FALL * basin } else { -UNREACHED },
                    most(around),
                );
                max(lowest, if basin > 0.0 { level - basin } else { rim + freeboard })
            },
        )
    }
}

/// The lake that floods the land upstream of a node.
#[derive(Clone, Copy)]
struct Dam {
    level: f32,
    depth: f32,
}

/// Creates lakes by drowning the land around each sink, and upstream of some reaches.
pub(super) fn create(
    boundary: &mut Boundary<'_>,
    rivers: &mut Network,
    directions: &[f32],
    heights: &mut [f32],
) {
    if radius(boundary.pyramid, boundary.level) == 0 {
        return;
    }
    let window = boundary.window;
    let depressions = depressions(boundary).unwrap_or_else(|| window.filled(0.0));
    let dams = dams(boundary, rivers, &depressions);
    if dams.iter().all(Option::is_none) {
        return;
    }
    let mut directions = directions.to_vec();
    rivers
        .reaches
        .iter()
        .for_each(|reach| directions[reach.node as usize] = reach.direction.into());
    let mut lakes = boundary
        .lakes
        .take()
        .unwrap_or_else(|| Lakes { level: window.filled(0.0), basin: window.filled(0.0) });
    // The dam that drowns a node, provided that all nodes between the two are drowned too.
    let drowned = |start: usize| {
        let mut node = start;
        let mut highest = f32::MIN;
        for step in 0..MAX_LENGTH {
            (lakes.level[node] == 0.0 && boundary.outlets[node] == 0.0).then_some(())?;
            highest = if depressions[node] > 0.0 { highest } else { max(highest, heights[node]) };
            if let Some(Dam { level, depth }) = dams[node] {
                let own = max(level + depth - heights[start], 0.0) + depressions[start];
                let taper = ramp([MAX_LENGTH as f32, MAX_LENGTH as f32 - 3.0], step as f32);
                return (highest < level + depth).then_some(Dam { level, depth: own * taper });
            }
            node = window.beside(
                node,
                Some(directions[node] as u8).filter(|&link| link != NO_RECEIVER)?.into(),
            );
        }
        None
    };
    let members: Vec<_> =
        window.nodes(MAX_LENGTH + 1).filter_map(|node| Some((node, drowned(node)?))).collect();
    members.iter().for_each(|&(node, dam)| heights[node] = dam.level);
    for reach in rivers.reaches.iter_mut().filter(|reach| lakes.level[reach.node as usize] == 0.0) {
        reach.water_level = min(reach.water_level, heights[reach.node as usize]);
    }
    // Water next to lower ground would need a dyke.
    let is_safe =
        |node: usize, level: f32| (0..8).all(|side| heights[window.beside(node, side)] >= level);
    let wet: Vec<_> = members
        .iter()
        .filter(|&&(node, dam)| dam.depth > 0.0 && is_safe(node, dam.level))
        .copied()
        .collect();
    for &(node, dam) in &wet {
        lakes.level[node] = dam.level;
        lakes.basin[node] = dam.depth;
        heights[node] = dam.level - dam.depth;
    }
    for (node, dam) in wet {
        for ring in (0..8).map(|side| window.beside(node, side)) {
            if lakes.level[ring] == 0.0 || lakes.level[ring] == dam.level && lakes.basin[ring] < 0.0
            {
                lakes.level[ring] = dam.level;
                lakes.basin[ring] = min(lakes.basin[ring], -0.5 * dam.depth);
            }
        }
    }
    boundary.lakes = Some(lakes);
}

/// For each node, the dam that stands there: at sinks on the top level, and on other levels where a
/// river leaves a depression or a gentle reach is picked at random.
fn dams(boundary: &Boundary<'_>, rivers: &Network, depressions: &[f32]) -> Vec<Option<Dam>> {
    let Boundary { pyramid, level, window, cell, .. } = *boundary;
    let model = &pyramid.model;
    let mut dams = vec![None; window.count()];
    if level == 0 {
        for reach in rivers.reaches.iter().filter(|reach| reach.direction == NO_RECEIVER) {
            dams[reach.node as usize] =
                Some(Dam { level: reach.water_level, depth: TERMINAL_DEPTH * model.relief });
        }
        return dams;
    }
    let depth = VALLEY_DEPTH * model.relief * (VALLEY_CELLS * cell / model.size).sqrt();
    let rolls = pyramid.layout.white_noise(level, window, pyramid.seed(SeedPurpose::Lakes));
    let candidate = |index: usize| {
        let reach = &rivers.reaches[index];
        let next = &rivers.reaches[rivers.receiver(index)?];
        let [own, below] = [reach, next].map(|reach| reach.node as usize);
        let leaves_depression = depressions[own] > 0.0 && depressions[below] == 0.0;
        let is_gentle = reach.drainage_area > MIN_VALLEY_AREA * cell * cell
            && reach.water_level - next.water_level < depth / 3.0;
        let is_chosen =
            is_gentle && rolls[own].abs() < VALLEY_CHANCE * pyramid.settings.lakes as f32;
        (leaves_depression || is_chosen).then_some(Dam { level: next.water_level, depth })
    };
    for index in 0..rivers.reaches.len() {
        // Of two dams that lie close together, the lower would drain the upper.
        let mut below =
            std::iter::successors(rivers.receiver(index), |&index| rivers.receiver(index))
                .take(MAX_LENGTH);
        dams[rivers.reaches[index].node as usize] =
            candidate(index).filter(|_| below.all(|index| candidate(index).is_none()));
    }
    dams
}
