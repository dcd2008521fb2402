//! Glaciers. Ice gathers down the valleys that the rivers have laid out, and its flux sizes their troughs.
//!
//! Snow piles up and melts in proportion to the height over the snow line, so the flux through a reach
//! follows from its drainage area and the mean height of its basin. The ice of the ice age, which had a lower
//! snow line, cut the troughs. Today's ice lies in them.
//!
//! A trough is a parabola around its river. It is cut on the level where it is a few cells wide, and finer
//! levels stay under it. Cirques are the heads of troughs, and arêtes and horns are what is left between them.

use super::boundary::Boundary;
use super::levels::{surface, tick};
use super::model::Model;
use super::stored::{Field, Lip, Network, Reach, View};
use super::tuning::TUNING;
use super::{Pyramid, SeedPurpose, drawn};
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::scalar::{max, min, power, ramp};
use landform_core::stencil::{Window, zip};
use std::iter::successors;

/// Stands for no trough.
pub(super) const NO_TROUGH: f32 = 1e9;
/// Stands for no ice, in metres.
pub(super) const NO_ICE: f32 = -1e3;
/// A trough is cut on the first level on which its half width is the first of these numbers of cells. It
/// is no wider than the second.
const HALF_WIDTHS: [f32; 2] = [1.3, 2.8];
/// A trough's walls reach this many half widths from its river.
const WALLS: f32 = 1.5;
/// The share of the walls' height that is planed off, so that the river has a flat floor to wander on.
const FLAT: f32 = 0.075;
/// How much steeper than a parabola the walls get.
const STEEPENING: f32 = 0.2;
/// The steps upstream over which a glacier is deepened, and a stream is lowered into a trough.
const LOWERING_STEPS: usize = 4;
/// The steps over which a basin lies behind its lip.
const BASIN_STEPS: usize = 4;
/// The share of its slope that a basin keeps.
const BASIN_SLOPE: f32 = 0.15;
/// The greatest change of slope from one cell to the next that a trough has, times 2.
const MAX_BEND: f32 = 2.5;
/// The steepest slope of the ground under a stream that hangs over a trough, and of a trough's wall.
const SLOPES: [f32; 2] = [1.2, 1.7];
/// The cells over which each level enforces those.
const BUTTRESS_CELLS: usize = 4;
/// Ramp of knolls over the cell size, in natural cells.
const KNOLL_CELLS: [f32; 2] = [10.0, 3.0];
/// The cells over which the walls spare a lake or drawn water.
const SPARED_CELLS: usize = 3;

/// The snow lines of one world, and the sizes of its troughs.
#[derive(Debug)]
pub(super) struct Ice {
    /// The parameter `glaciers`.
    pub strength: f32,
    pub snow_line: f32,
    /// The snow line of the ice age.
    former_line: f32,
    /// The height over a snow line at which a basin feeds its glacier in full.
    full_height: f32,
    /// The least flux of a glacier, as an area in m².
    min_flux: f32,
    /// A trough's half width per cube root of its flux.
    width: f32,
    /// The half width that the greatest troughs approach, in metres.
    max_width: f32,
    /// The height of its walls at that distance, as a share of it.
    pub aspect: f32,
}

impl Ice {
    /// `None` if the world has no glaciers.
    pub fn new(settings: &super::model::Settings) -> Option<Self> {
        let [strength, relief, size] =
            [settings.glaciers, settings.relief, settings.size].map(|own| own as f32);
        let usual = settings.lowest as f32 + TUNING.snow_line * relief;
        let snow_line = settings.snow_line.map_or(usual, |own| own as f32);
        let [least, most] = TUNING.ice_age;
        let cirque = TUNING.cirque_size * size;
        (strength > 0.0).then(|| Self {
            strength,
            snow_line,
            former_line: min(snow_line, usual) - (least + (most - least) * strength) * relief,
            full_height: TUNING.full_height * relief,
            min_flux: cirque * cirque,
            width: TUNING.trough_width * power(size, 1.0 / 3.0) * (0.55 + 0.45 * strength),
            max_width: TUNING.max_trough_width * size,
            aspect: (TUNING.trough_aspect * (relief / size).sqrt()).clamp(0.1, 0.9),
        })
    }

    /// Today's snow line at a reach.
    pub fn line_at(&self, reach: &Reach) -> f32 {
        self.snow_line + reach.history.snow_rise
    }

    /// That of the ice age, where a climate gives today's this `rise`. Even in a warm one, ice has shaped the
    /// highest land.
    #[inline(always)]
    fn former_line(&self, rise: f32) -> f32 {
        self.former_line + min(rise, 0.0)
    }

    /// The half width of a reach's trough, or 0 if it has none.
    fn trough_width(&self, reach: &Reach) -> f32 {
        self.half_width(reach, self.former_line(reach.history.snow_rise))
    }

    /// The half width of the glacier in a reach under this snow line, or 0 if there is none.
    fn half_width(&self, reach: &Reach, line: f32) -> f32 {
        let flux =
            reach.drainage_area * min((reach.history.basin_height - line) / self.full_height, 1.0);
        let free = if flux > self.min_flux { self.width * power(flux, 1.0 / 3.0) } else { 0.0 };
        free / (1.0 + free / self.max_width)
    }

    /// The half width of a reach's trough, in cells of the level that cuts it.
    pub fn trough_cells(&self, reach: &Reach, cell: f32) -> f32 {
        min(self.trough_width(reach) / cell, HALF_WIDTHS[1])
    }

    /// How far the ice age shaped ground of this height under these summits, from 0 to 1.
    #[inline(always)]
    pub fn cover(&self, height: f32, summit: f32, snow_rise: f32) -> f32 {
        let over = (0.4 * height + 0.6 * summit - self.former_line(snow_rise)) / self.full_height;
        self.strength * ramp([-0.2, 0.8], over)
    }
}

/// Whether `level` cuts troughs, which the next one is the first to show.
pub(super) fn cuts(pyramid: &Pyramid, level: u8) -> bool {
    let cell = pyramid.layout.cell(level) as f32;
    let is_coarse =
        |ice: &Ice| ice.width * power(ice.min_flux, 1.0 / 3.0) < 2.0 * HALF_WIDTHS[1] * cell;
    let finest = pyramid.layout.finest;
    (1..finest).contains(&level) && pyramid.model.ice.as_ref().is_some_and(is_coarse)
}

/// How many nodes of the parent of `level` around a trough can shape its rivers.
pub(super) fn radius(pyramid: &Pyramid, level: u8) -> usize {
    if cuts(pyramid, level - 1) { LOWERING_STEPS + 1 } else { 0 }
}

/// The troughs and the ice on a window.
pub(super) struct Troughs {
    /// The height of their floors and walls.
    pub surface: Vec<f32>,
    /// The depth of today's ice, which is negative beside it.
    pub ice: Vec<f32>,
}

/// The height that the ground needs, so that no stream which hangs over a trough stands on a tower.
pub(super) fn buttress(boundary: &Boundary<'_>) -> Vec<f32> {
    let mut depths = boundary.window.filled(0.0);
    for reach in &boundary.rivers.reaches {
        depths[reach.node as usize] = -surface(reach.water_level);
    }
    zip([&boundary.window.spread(depths, BUTTRESS_CELLS, SLOPES[0] * boundary.cell)], |[depth]| {
        -depth
    })
}

/// Cuts the troughs that suit a level into the boundary's, and marks their reaches. That takes a wide view,
/// which the halo of the level's land has to spare. `lakes` has the level of each lake.
pub(super) fn cut(boundary: &mut Boundary<'_>, lakes: &[f32]) {
    let Boundary { pyramid, level, window, cell, .. } = *boundary;
    if let Some(Troughs { surface, ice }) = boundary.troughs.take() {
        let surface = zip([&surface, &buttress(boundary)], |[own, least]| max(own, least));
        boundary.troughs = Some(Troughs { surface, ice });
    }
    let Some(ice) = pyramid.model.ice.as_ref().filter(|_| cuts(pyramid, level)) else { return };
    let half_width = |(index, reach): (usize, &Reach)| {
        let is_free = !reach.history.has_trough && !drawn::is_drawn(reach);
        let cells = if is_free { ice.trough_cells(reach, cell) } else { 0.0 };
        (cells >= HALF_WIDTHS[0]).then_some((index, cells))
    };
    let glaciers: Vec<_> =
        boundary.rivers.reaches.iter().enumerate().filter_map(half_width).collect();
    if glaciers.is_empty() {
        return;
    }
    let cutting = Cutting { pyramid, ice, level, cell, lakes };
    let noise = pyramid.noise(level, window, SeedPurpose::Walls, 1);
    let narrowing = zip([&noise], |[noise]| max(1.0 + TUNING.wall_noise * noise, 0.4));
    let spared = cutting.spared(boundary);
    let none = || Troughs { surface: window.filled(NO_TROUGH), ice: window.filled(NO_ICE) };
    let troughs = boundary.troughs.get_or_insert_with(none);
    let before = troughs.surface.clone();
    let rivers = &mut boundary.rivers;
    // This level's land is solved already, so its rivers keep their levels.
    let levels: Vec<_> = rivers.reaches.iter().map(|reach| reach.water_level).collect();
    cutting.deepen(rivers, &glaciers, &spared);
    for &(index, half_width) in &glaciers {
        rivers.reaches[index].history.has_trough = true;
        cutting.cut(troughs, rivers, (index, half_width), &narrowing);
    }
    rivers.reaches.iter_mut().zip(levels).for_each(|(reach, level)| reach.water_level = level);
    let surface =
        window.spread(std::mem::take(&mut troughs.surface), BUTTRESS_CELLS, SLOPES[1] * cell);
    troughs.surface =
        zip([&surface, &spared, &before], |[own, spared, before]| max(own, min(spared, before)));
}

impl Troughs {
    /// The parent level's troughs, into which its `rivers` are lowered. `None` if there are none.
    pub fn inherited(
        boundary: &Boundary<'_>,
        land: &View<'_>,
        rivers: &mut Network,
    ) -> Option<Self> {
        let Boundary { pyramid, level, .. } = *boundary;
        let ice = pyramid.model.ice.as_ref()?;
        let surface = land.optional(Field::Trough, NO_TROUGH)?;
        if cuts(pyramid, level - 1) {
            let lakes = &land.plane(Field::Lake, 0.0);
            let cutting =
                Cutting { pyramid, ice, level: level - 1, cell: 2.0 * boundary.cell, lakes };
            let aims: Vec<_> =
                rivers.reaches.iter().map(|reach| surface[reach.node as usize].into()).collect();
            cutting.lower(rivers, &aims);
        }
        Some(Self { surface, ice: land.plane(Field::Ice, NO_ICE) })
    }

    /// Interpolates the planes from the parent level's window `coarse`.
    pub fn refined(&self, boundary: &Boundary<'_>, coarse: Window) -> Self {
        let Boundary { window, cell, .. } = *boundary;
        let max_bend = MAX_BEND * cell;
        let ice = match self.ice.iter().any(|&depth| depth > NO_ICE) {
            true => zip(
                [&doubled(window, coarse, &zip([&self.ice], |[depth]| -depth), max_bend)],
                |[depth]| -depth,
            ),
            false => window.filled(NO_ICE),
        };
        // On the finer levels, noise leaves knolls that the ice has scoured.
        let smooth = doubled(window, coarse, &self.surface, max_bend);
        let noise = boundary.pyramid.noise(boundary.level, window, SeedPurpose::Knolls, 2);
        let model = &boundary.pyramid.model;
        let aspect = model.ice.as_ref().map_or(0.0, |ice| ice.aspect);
        let rough = TUNING.knolls * aspect * cell * ramp(KNOLL_CELLS, cell / model.natural_cell);
        Self { surface: zip([&smooth, &noise], |[height, noise]| height + rough * noise), ice }
    }
}

/// A level, as its glaciers see it.
struct Cutting<'a> {
    pyramid: &'a Pyramid,
    ice: &'a Ice,
    level: u8,
    cell: f32,
    lakes: &'a [f32],
}

impl Cutting<'_> {
    /// The heights that no trough may cut below: around lakes, drawn rivers and kept ground, and at the
    /// area's border.
    fn spared(&self, boundary: &Boundary<'_>) -> Vec<f32> {
        let model: &Model = &self.pyramid.model;
        let Boundary { window, ref rivers, .. } = *boundary;
        let mut depths = zip([self.lakes], |[level]| -level);
        for reach in rivers.reaches.iter().filter(|reach| drawn::is_drawn(reach)) {
            depths[reach.node as usize] = -surface(reach.water_level);
        }
        let depths = window.spread(window.spread(depths, 1, 0.0), SPARED_CELLS - 1, self.cell);
        let mut clearance = boundary.clearance.clone().unwrap_or_else(|| window.filled(f32::MAX));
        if let Some(inside) = self.pyramid.inside(self.level, window) {
            clearance = zip([&clearance, &inside], |[clearance, inside]| min(clearance, inside));
        }
        zip([&depths, &clearance, &boundary.input], |[depth, clearance, input]| {
            max(-depth, input - model.max_cut(clearance - self.cell))
        })
    }

    /// Lowers the `glaciers`, and flattens some of them into basins. Marks the lips of those.
    fn deepen(&self, rivers: &mut Network, glaciers: &[(usize, f32)], spared: &[f32]) {
        let seed = self.pyramid.seed(SeedPurpose::Lips);
        let rolls = self.pyramid.layout.white_noise(self.level, rivers.window, seed);
        let main_donors = rivers.main_donors();
        let has_ice = |index: usize| self.ice.trough_width(&rivers.reaches[index]) > 0.0;
        let mut aims: Vec<_> = rivers.reaches.iter().map(|reach| reach.water_level).collect();
        let mut is_candidate = vec![false; aims.len()];
        let is_terminus = |index: usize| rivers.receiver(index).is_some_and(|next| !has_ice(next));
        for &(index, half_width) in glaciers {
            aims[index] -= f64::from(TUNING.deepening * self.ice.aspect * half_width * self.cell);
            let [before, head] = [main_donors[index], main_donors[main_donors[index]]];
            // A cirque's lip lies just below the head of its glacier.
            let is_cirque =
                before != index && has_ice(before) && (head == before || !has_ice(head));
            let roll = rolls[rivers.reaches[index].node as usize].abs();
            is_candidate[index] = is_cirque || is_terminus(index) || roll < TUNING.lip_chance;
        }
        let path = |start: usize| {
            successors(Some(start), |&index| rivers.receiver(index)).take(BASIN_STEPS + 1).skip(1)
        };
        let is_lip = |index: usize| {
            is_candidate[index] && !path(index).take(BASIN_STEPS - 1).any(|next| is_candidate[next])
        };
        let deepened = aims.clone();
        for &(index, _) in glaciers {
            if let Some(lip) = path(index).find(|&next| is_lip(next)) {
                let above = libm::fmax(deepened[index] - deepened[lip], 0.0);
                aims[index] -= above * f64::from(1.0 - BASIN_SLOPE);
            }
        }
        let lips = glaciers.iter().filter(|&&(index, _)| is_lip(index));
        let lips: Vec<_> = lips.map(|&(index, _)| (index, is_terminus(index))).collect();
        for (aim, reach) in aims.iter_mut().zip(&rivers.reaches) {
            *aim = libm::fmax(*aim, spared[reach.node as usize].into());
        }
        self.lower(rivers, &aims);
        let is_great = self.cell > TUNING.moraine_cell * self.pyramid.model.size;
        for (index, is_terminus) in lips {
            // The trough below a lip cuts into its sides, so a lake ends a step before it.
            let index = main_donors[index];
            if self.lakes[rivers.reaches[index].node as usize] > 0.0 {
                continue;
            }
            rivers.reaches[index].history.lip =
                if is_terminus || is_great { Lip::Moraine } else { Lip::Rock };
        }
    }

    /// Lowers the reaches towards their `aims`, as far as their receivers allow, and so that none is too steep.
    fn lower(&self, rivers: &mut Network, aims: &[f64]) {
        let is_free = |&(index, _): &(usize, usize)| {
            let reach = &rivers.reaches[index];
            self.lakes[reach.node as usize] == 0.0
                && reach.direction != NO_RECEIVER
                && !drawn::is_drawn(reach)
        };
        let links: Vec<_> = rivers.edges().filter(is_free).collect();
        let rise = f64::from(self.pyramid.model.min_slope * self.cell);
        for _ in 0..LOWERING_STEPS {
            let lowered = |&(index, next): &(usize, usize)| {
                let below = rivers.reaches[next].water_level;
                let aim = libm::fmin(aims[index], below + f64::from(SLOPES[0] * self.cell));
                let lowest = libm::fmax(aim, below + rise + tick(below));
                libm::fmin(rivers.reaches[index].water_level, lowest)
            };
            let levels: Vec<_> = links.iter().map(lowered).collect();
            links
                .iter()
                .zip(levels)
                .for_each(|(&(index, _), level)| rivers.reaches[index].water_level = level);
        }
    }

    /// Cuts the trough of one reach, whose `half_width` is in cells, and fills it with today's ice.
    /// `narrowing` is a factor on the height of its walls at each node.
    fn cut(
        &self,
        troughs: &mut Troughs,
        rivers: &Network,
        (index, half_width): (usize, f32),
        narrowing: &[f32],
    ) {
        let reach = &rivers.reaches[index];
        let height = self.ice.aspect * half_width * self.cell;
        let today = min(
            self.ice.half_width(reach, self.ice.line_at(reach)) / (half_width * self.cell),
            1.0,
        );
        let depth = if today > 0.0 { TUNING.ice_depth * height * today * today } else { NO_ICE };
        let level = reach.water_level as f32;
        let fall = rivers
            .receiver(index)
            .map_or(0.0, |next| level - rivers.reaches[next].water_level as f32);
        let run = rivers.run(index);
        let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + 1e-4);
        let window = rivers.window;
        let place = window.place(reach.node as usize);
        let radius = (WALLS * half_width + 0.5) as i32;
        let [columns, rows] =
            place.map(|at| (at - radius).max(0)..(at + radius + 1).min(window.side as i32));
        let per_square = 1.0 / (half_width * half_width);
        for row in rows {
            let first = row as usize * window.side + columns.start as usize;
            let z = (row - place[1]) as f32 - reach.offset[1];
            let nodes = troughs.surface[first..]
                .iter_mut()
                .zip(&mut troughs.ice[first..])
                .zip(&narrowing[first..]);
            for (((surface, ice), narrowing), column) in nodes.zip(columns.clone()) {
                let x = (column - place[0]) as f32 - reach.offset[0];
                let along = min(max((x * run[0] + z * run[1]) * inverse, 0.0), 1.0);
                let [x, z] = [x - along * run[0], z - along * run[1]];
                let square = (x * x + z * z) * per_square * narrowing;
                let wall = height * max(square * (1.0 + STEEPENING * square) - FLAT, 0.0);
                *surface = min(*surface, level - along * fall + wall);
                *ice = max(*ice, depth - height * square);
            }
        }
    }
}

/// Upsamples a plane from the window `coarse`, by cubics, so that a parabola stays one. A
/// second difference beyond `max_bend` is the edge of what is known.
fn doubled(window: Window, coarse: Window, plane: &[f32], max_bend: f32) -> Vec<f32> {
    let midpoint = |[before, from, to, after]: [f32; 4]| {
        let [left, right] = [(before - from) + (to - from), (from - to) + (after - to)];
        let is_known = (left.abs() < max_bend) & (right.abs() < max_bend);
        from.midpoint(to) - if is_known { (left + right) / 16.0 } else { 0.0 }
    };
    let half = window.halved();
    let [left, top] = [0, 1].map(|axis| (half.first[axis] - coarse.first[axis]) as usize);
    let [east, south] = window.first.map(|at| (at & 1) as usize);
    let mut wide = Vec::with_capacity((half.side + 3) * window.side);
    for row in plane.chunks(coarse.side).skip(top - 1).take(half.side + 3) {
        let shifted = [0, 1, 2, 3].map(|by| &row[left + by - 1..][..half.side]);
        let pairs = shifted[1].iter().zip(zip(shifted, midpoint));
        let pairs: Vec<_> = pairs.map(|(&own, between)| [own, between]).collect();
        wide.extend_from_slice(&pairs.as_flattened()[east..][..window.side]);
    }
    let row = |at: usize| &wide[at * window.side..][..window.side];
    let mut result = Vec::with_capacity(window.count());
    for index in south..south + window.side {
        let at = index / 2;
        match index % 2 {
            0 => result.extend_from_slice(row(at + 1)),
            _ => result.extend(zip([at, at + 1, at + 2, at + 3].map(row), midpoint)),
        }
    }
    result
}
