//! Inherits lakes from the parent level, and digs new ones.
//!
//! A lake forms by itself wherever a hollow fills. This module keeps the parent's lakes at their
//! levels, and lowers the bed where a valley is to be drowned: at a lake's inlets, and for the
//! parameter `lakes`.

use super::boundary::Boundary;
use super::drawn::DrawnTile;
use super::drawn_lakes::natural_lakes;
use super::glaciers::{self, Troughs};
use super::lakes::MIN_NEIGHBOURS;
use super::levels::{surface, tick};
use super::stored::{Field, Lip, Network, View};
use super::tuning::TUNING;
use super::{Pyramid, SeedPurpose, drawn};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::stencil::{Window, least, most, zip};
use std::iter::successors;
use std::ops::RangeInclusive;

/// An inlet reaches at most this many steps upstream from its lake.
const INLET_STEPS: usize = 3;
/// A new valley lake reaches at most this many steps upstream from its outlet.
const LAKE_STEPS: usize = 7;
/// A stream that drains more cells than this fills its inlet with sediment.
const MAX_INLET_CELLS: f32 = 150.0;
/// The least drainage area of a new valley lake, in cells.
const MIN_LAKE_CELLS: f32 = 24.0;
/// Valley lakes are dug on the levels with this many cells across the input's features.
const DIGGING_LEVELS: RangeInclusive<f32> = 24.0..=170.0;
/// Cells from its shore over which each level limits the slope of a dug bed.
const SHELF_CELLS: usize = 3;
/// The deepest that a glacier digs a lake, as a share of its trough's walls over one cell, and of the relief.
const GLACIAL_DEPTH: [f32; 2] = [0.4, 0.02];
/// The cells by which the floor of a trough may be left higher, to hold a lake.
const SILL: f32 = 0.06;
/// A valley is not drowned within this many cells of another lake.
const APART: usize = 3;
/// A lake is held at its level up to this many cells from a river that runs through it.
const HELD_CELLS: usize = 3;

/// The parent level's lakes, on its window.
pub(super) struct Basins {
    window: Window,
    /// The level of the lake that covers each node, or 0.
    pub level: Vec<f32>,
    /// The depth to which a lake's bed is dug, or 0 where it is the input's own.
    dug: Vec<f32>,
}

/// Whether `level` digs valley lakes into its parent.
fn digs_lakes(pyramid: &Pyramid, level: u8) -> bool {
    let cells = pyramid.model.size / pyramid.layout.cell(level - 1) as f32;
    pyramid.settings.lakes > 0.0 && DIGGING_LEVELS.contains(&cells)
}

/// How many nodes of the parent level around a lake can shape it.
pub(super) fn radius(pyramid: &Pyramid, level: u8) -> usize {
    // The shelf is narrower than the rivers' own radius, which is added to this.
    let steps = match (digs_lakes(pyramid, level), glaciers::cuts(pyramid, level - 1)) {
        (true, _) => 2 * LAKE_STEPS,
        (false, true) => LAKE_STEPS,
        (false, false) => INLET_STEPS,
    };
    3 + APART + steps
}

impl Basins {
    /// Reads the parent's lakes, drowns some valleys, and lowers the rivers in those. `None` if there
    /// is no lake.
    pub fn new(
        boundary: &Boundary<'_>,
        [land, input]: [&View<'_>; 2],
        (drawn, troughs): (Option<&DrawnTile>, Option<&Troughs>),
        rivers: &mut Network,
    ) -> Option<Self> {
        let Boundary { pyramid, level: lattice, .. } = *boundary;
        let window = land.window;
        let digs_lakes = digs_lakes(pyramid, lattice);
        let has_lips = troughs.is_some() && glaciers::cuts(pyramid, lattice - 1);
        let level = land
            .optional(Field::Lake, 0.0)
            .or_else(|| (digs_lakes || has_lips).then(|| window.filled(0.0)))?;
        let ground = land.plane(Field::Height, 0.0);
        let input = input.plane(Field::Input, 0.0);
        // Each level takes a drawn lake's bed from its own outline.
        let natural = natural_lakes(drawn, &level);
        let dug = zip([&natural, &ground, &input], |[level, ground, input]| {
            if ground < input { max(level - ground, 0.0) } else { 0.0 }
        });
        let surface = zip([&level, &ground], |[level, ground]| max(level, ground));
        let surface = match troughs {
            Some(troughs) => zip([&surface, &troughs.surface, &level], |[own, trough, lake]| {
                max(min(own, trough + SILL * boundary.cell), lake)
            }),
            None => surface,
        };
        let mut basins = Self { window, level, dug };
        basins.drain_dammed_ponds(&input, pyramid.model.max_fill);
        basins.keep_those_with_rivers(rivers);
        let flooding = Flooding {
            pyramid,
            level: lattice - 1,
            cell: 2.0 * boundary.cell,
            lowest: window.pass([&surface], [], |[around], []| least(around)),
            surface,
            rolls: pyramid.layout.white_noise(
                lattice - 1,
                window,
                pyramid.seed(SeedPurpose::Inlets),
            ),
            others: [
                window.dilated(basins.level.clone(), APART),
                window.dilated(
                    zip([&basins.level], |[level]| if level > 0.0 { -level } else { f32::MIN }),
                    APART,
                ),
            ],
            clearance: land.optional(Field::Clearance, f32::MAX),
        };
        let mut floods = flooding.inlets(&basins, &natural, rivers);
        if digs_lakes {
            floods.extend(flooding.valley_lakes(&basins, rivers));
        }
        if has_lips {
            floods.extend(flooding.glacial_lakes(&basins, rivers));
        }
        flooding.apply(&mut basins, rivers, &floods);
        // A bed shelves from its shore. Each level mends the cells that the last could not resolve.
        let shelved = zip([&basins.level, &basins.dug], |[level, dug]| {
            if level > 0.0 && dug == 0.0 { f32::MAX } else { dug }
        });
        let shelved = window.spread(shelved, SHELF_CELLS, TUNING.shelf_slope * flooding.cell);
        basins.dug = zip([&basins.dug, &shelved], |[dug, shelved]| min(dug, shelved));
        Some(basins)
    }

    /// Forgets the ponds of a few nodes that only raised banks hold, so that their rivers can sink.
    fn drain_dammed_ponds(&mut self, input: &[f32], max_fill: f32) {
        let window = self.window;
        let covered = zip([&self.level], |[level]| f32::from(level > 0.0));
        let counts = window.pass([&covered], [], |[around], []| around.iter().sum());
        let rims = zip(
            [&covered, input],
            |[covered, input]| {
                if covered > 0.0 { f32::MAX } else { input + max_fill }
            },
        );
        self.level = window.pass(
            [&counts, &rims],
            [&self.level, &counts],
            |[counts, rims], [level, own]| {
                let is_pond = max(most(counts), own) < MIN_NEIGHBOURS;
                if is_pond & (least(rims) < level) { 0.0 } else { level }
            },
        );
    }

    /// Forgets the natural lakes that no river holds at its level. This level finds them anew.
    fn keep_those_with_rivers(&mut self, rivers: &Network) {
        let mut held = self.window.filled(0.0);
        rivers
            .reaches
            .iter()
            .for_each(|reach| held[reach.node as usize] = self.level[reach.node as usize]);
        let held = self.window.dilated(held, HELD_CELLS);
        self.level =
            zip([&self.level, &held], |[level, held]| if held >= level { level } else { 0.0 });
    }

    /// Holds the lakes at their levels on the boundary's window, and digs their beds there.
    pub fn refine(&self, boundary: &mut Boundary<'_>) {
        let Boundary { pyramid, level, window, .. } = *boundary;
        let coarse = self.window;
        let covered = zip([&self.level], |[level]| f32::from(level > 0.0));
        let near = window.doubled(coarse, &covered);
        if near.iter().all(|&near| near == 0.0) {
            return;
        }
        // The blur rounds the corners of the parent's lattice, and the noise makes new bays.
        let rounded = window.doubled(coarse, &coarse.blurred(covered, 1));
        let noise = pyramid.noise(level, window, SeedPurpose::Shores, 2);
        let dug = window.doubled(coarse, &self.dug);
        let depths = zip([&near, &rounded, &noise, &dug], |[near, rounded, noise, dug]| {
            let inside = near + rounded - TUNING.shore_threshold;
            dug / max(near, 0.25)
                * min(inside + TUNING.shore_noise * noise * min(2.0 - near - rounded, 1.0), 1.0)
        });
        let inside = pyramid.inside(level, window);
        let mut held = window.filled(0.0);
        for node in (0..window.count()).filter(|&node| near[node] > 0.0) {
            let [x, z] = window.index(node);
            let corners = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|[x, z]| {
                self.level[((z >> 1) - coarse.first[1]) as usize * coarse.side
                    + ((x >> 1) - coarse.first[0]) as usize]
            });
            held[node] = corners.into_iter().fold(0.0, max);
            // A pocket below sea level that only this level finds is a deep in the lake.
            if inside.as_ref().is_none_or(|inside| inside[node] > 0.0) {
                boundary.outlets[node] = 0.0;
            }
            let is_kept = boundary.keep.as_ref().is_some_and(|keep| keep[node] > 0.0);
            if depths[node] > 0.0 && !is_kept {
                boundary.bed[node] = min(boundary.bed[node], max(held[node] - depths[node], 0.0));
                boundary.ceiling[node] = min(boundary.ceiling[node], boundary.bed[node]);
            }
        }
        // The rim is only spared from erosion. If it leaks, the ground beside the lake is raised.
        let rim = window.dilated(held.clone(), 1);
        boundary.lowest =
            zip([&boundary.lowest, &held, &rim, &boundary.bed], |[lowest, held, rim, bed]| {
                max(max(lowest, held), min(rim, bed))
            });
        boundary.lakes = Some(match &boundary.lakes {
            Some(drawn) => zip([drawn, &rim], |[drawn, rim]| max(drawn, rim)),
            None => rim,
        });
    }
}

/// A reach that is to be drowned.
struct Flood {
    index: usize,
    /// The reach's new level.
    level: f64,
    /// The height up to which the ground there is drowned.
    brim: f32,
    /// Whether the ground beside the reach is drowned too.
    is_wide: bool,
}

/// The parent's ground, as the search for valleys to drown sees it.
struct Flooding<'a> {
    pyramid: &'a Pyramid,
    level: u8,
    cell: f32,
    /// The ground, or the water on it.
    surface: Vec<f32>,
    /// The lowest surface around each node. Water next to lower ground would need a dyke.
    lowest: Vec<f32>,
    /// A random number from -1 to 1 for each node.
    rolls: Vec<f32>,
    /// The level of the highest lake near each node, and the negated level of the lowest.
    others: [Vec<f32>; 2],
    clearance: Option<Vec<f32>>,
}

impl Flooding<'_> {
    /// Whether a node can be drowned by a lake at `level`, if that takes all ground under `brim`.
    fn can_drown(&self, node: usize, level: f32, brim: f32) -> bool {
        (level..brim).contains(&self.surface[node])
            && self.lowest[node] >= level
            && self.others[0][node] <= level
            && -self.others[1][node] >= level
            && self.clearance.as_ref().is_none_or(|clearance| clearance[node] > 2.0 * self.cell)
    }

    /// Drowns the reach `start` if one of the next `steps` is a `dam`, which gives the depth to
    /// drown, and if all between them can be drowned too. None of them may drain more than `max_cells`.
    fn flood(
        &self,
        basins: &Basins,
        rivers: &Network,
        (start, steps): (usize, usize),
        max_cells: f32,
        dam: impl Fn(usize) -> Option<f32>,
    ) -> Option<Flood> {
        let path = || successors(Some(start), |&index| rivers.receiver(index)).take(steps + 1);
        let (count, (end, depth)) = path()
            .enumerate()
            .skip(1)
            .find_map(|(count, index)| Some((count, (index, dam(index)?))))?;
        let outlet = rivers.reaches[end].water_level;
        let level = surface(outlet);
        let is_free = |index: usize| {
            let reach = &rivers.reaches[index];
            let node = reach.node as usize;
            basins.level[node] == 0.0
                && reach.drainage_area < max_cells * self.cell * self.cell
                && !drawn::is_drawn(reach)
                && self.can_drown(node, level, level + depth)
        };
        let taper = ramp([steps as f32 + 1.0, 0.5 * steps as f32], count as f32);
        (level > 0.0 && path().take(count).all(is_free)).then(|| Flood {
            index: start,
            is_wide: steps > INLET_STEPS,
            level: outlet + count as f64 * tick(outlet),
            brim: level
                + max(
                    depth * taper,
                    1.2 * (self.surface[rivers.reaches[start].node as usize] - level),
                ),
        })
    }

    /// The small valleys that open onto one of the `natural` lakes.
    fn inlets(&self, basins: &Basins, natural: &[f32], rivers: &Network) -> Vec<Flood> {
        let model = &self.pyramid.model;
        let usual = TUNING.inlet_depth
            * model.relief
            * model.depth
            * (10.0 * self.cell / model.size).sqrt();
        let dam = |index: usize| {
            let node = rivers.reaches[index].node as usize;
            (min(basins.level[node], natural[node]) > 0.0).then(|| usual * (1.0 + self.rolls[node]))
        };
        let near = (0..rivers.reaches.len())
            .filter(|&index| self.others[0][rivers.reaches[index].node as usize] > 0.0);
        near.filter_map(|index| {
            self.flood(basins, rivers, (index, INLET_STEPS), MAX_INLET_CELLS, dam)
        })
        .collect()
    }

    /// The valleys behind gentle reaches that are picked at random.
    fn valley_lakes(&self, basins: &Basins, rivers: &Network) -> Vec<Flood> {
        let model = &self.pyramid.model;
        let depth =
            TUNING.valley_lake_depth * model.relief * (40.0 * self.cell / model.size).sqrt();
        let chance = TUNING.valley_lake_chance * self.pyramid.settings.lakes as f32;
        let seed = self.pyramid.seed(SeedPurpose::Lakes);
        let rolls = self.pyramid.layout.white_noise(self.level, basins.window, seed);
        let is_candidate = |index: usize| {
            let reach = &rivers.reaches[index];
            let fall = |next: usize| (reach.water_level - rivers.reaches[next].water_level) as f32;
            rolls[reach.node as usize].abs() < chance
                && basins.level[reach.node as usize] == 0.0
                && reach.drainage_area > MIN_LAKE_CELLS * self.cell * self.cell
                && rivers.receiver(index).is_some_and(|next| fall(next) < depth / 3.0)
        };
        // Of two dams that lie close together, the lower would drain the upper.
        let dam = |index: usize| {
            let mut below = successors(rivers.receiver(index), |&index| rivers.receiver(index))
                .take(LAKE_STEPS);
            (is_candidate(index) && !below.any(is_candidate)).then_some(depth)
        };
        let all = 0..rivers.reaches.len();
        all.filter_map(|index| self.flood(basins, rivers, (index, LAKE_STEPS), f32::INFINITY, dam))
            .collect()
    }

    /// The tarns and the ribbon lakes behind the lips that glaciers have left.
    fn glacial_lakes(&self, basins: &Basins, rivers: &Network) -> Vec<Flood> {
        let Some(ice) = &self.pyramid.model.ice else { return vec![] };
        let depth = min(
            GLACIAL_DEPTH[0] * ice.aspect * self.cell,
            GLACIAL_DEPTH[1] * self.pyramid.model.relief,
        );
        let dam = |index: usize| {
            let reach = &rivers.reaches[index];
            let node = reach.node as usize;
            let is_picked =
                reach.history.lip != Lip::None && self.rolls[node].abs() < TUNING.tarn_chance;
            let has_melted = reach.history.basin_height < ice.line_at(reach);
            (is_picked && has_melted && basins.level[node] == 0.0).then_some(depth)
        };
        (0..rivers.reaches.len())
            .filter_map(|start| self.flood(basins, rivers, (start, LAKE_STEPS), f32::INFINITY, dam))
            .collect()
    }

    /// Drowns the reaches, and the low ground beside them.
    fn apply(&self, basins: &mut Basins, rivers: &mut Network, floods: &[Flood]) {
        let mut is_river = vec![false; if floods.is_empty() { 0 } else { basins.window.count() }];
        for reach in rivers.reaches.iter().filter(|_| !floods.is_empty()) {
            is_river[reach.node as usize] = true;
        }
        let old = basins.level.clone();
        for flood in floods {
            let reach = &mut rivers.reaches[flood.index];
            reach.water_level = libm::fmin(reach.water_level, flood.level);
            let own = reach.node as usize;
            let level = surface(flood.level);
            let sides = (0..8).filter(|_| flood.is_wide && basins.window.is_inside(own, 2));
            // All eight sides would make a square.
            let sides = sides.filter(|&side| {
                self.rolls[basins.window.beside(own, side)] > [-0.3, 0.4][side % 2]
            });
            let beside = sides.map(|side| basins.window.beside(own, side)).filter(|&node| {
                !is_river[node] && old[node] == 0.0 && self.can_drown(node, level, flood.brim)
            });
            for node in beside.chain([own]) {
                let depth = flood.brim - self.surface[node];
                // Of two floods the lower wins, whichever comes first.
                if basins.level[node] == 0.0
                    || (level, -depth) < (basins.level[node], -basins.dug[node])
                {
                    (basins.level[node], basins.dug[node]) = (level, depth);
                }
            }
        }
    }
}
