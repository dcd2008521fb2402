//! How a step respects the water above it in the stack.
//!
//! Water is physical as long as its surface and the ground are continuous and meet at the shore. A
//! step keeps that true if its change to the ground eases to nothing at every waterline. So each
//! step's change passes through [`Context::respect_water`], and no step has to know of water.

use super::{BuiltIn, Context, Entry, Filled, Lowered, Role, WaterBody, WaterRules};
use crate::filters::Shore;
use landform_core::program::{Bounds, Builder, Id, Math};
use landform_core::stencil::Lattices;
use landform_core::stencil::pyramid::Pyramid;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The stack index in the cache keys of distances to simulated water. No recipe has that many stacks.
const DISTANCE_STACK: usize = usize::MAX - 2;
/// The widest bank beside simulated water, in cells of the erosion.
const MAX_BANK_CELLS: usize = 32;
/// The widest bank beside a simulated lake under [`WaterRules::Local`], in cells.
const MAX_LOCAL_BANK_CELLS: usize = 4;
/// The cells over which the newest engine's `Filled::Shelter` fades.
const SHELTER_CELLS: f64 = 2.0;
/// Distances are measured from the nodes where that shelter is above this.
const SHELTER_CORE: f64 = 0.8;
/// A bank ends at this share of the greatest distance that is known, which rounding cannot miss.
const SHORT_OF_REACH: f64 = 0.999;
/// Under [`WaterRules::Local`], a bed can be lowered freely by this many times its depth.
const FREE_DEEPENING: f64 = 3.0;
/// For that limit, each metre from a drawn lake's shore counts as this many metres of depth.
const MIDDLE_DEPTH: f64 = 0.4;
/// That adds at most this many times the real depth, so nothing where the lake is dammed or drained.
const MAX_MIDDLE_DEPTHS: f64 = 2.5;
/// Under [`WaterRules::Local`], a river's bed can be raised freely by this share of its depth.
const FREE_SHOALING: f64 = 0.5;
/// Under [`WaterRules::Local`], the bed of a river within a drawn lake can be raised freely by this
/// many times its distance from the lake's shore, so that the lake can have islands.
const FREE_ISLANDS: f64 = 4.0;
/// Under [`WaterRules::Local`], ground that rises by between these multiples of the widest bank comes
/// to bury a river, rather than leave it in a slot.
const BURIAL: [f64; 2] = [2.0, 4.0];
/// Water sinks with its bed rather than become more than this many times as deep. An eased step
/// stays under the limit, so it matters only for water that no waterline encloses.
const MAX_DEEPENING: f64 = 16.0;
/// The gradient at which a road's earthworks slope down to a waterline.
const ABUTMENT_GRADIENT: f64 = 1.3;
/// An embankment in still water ends where it would sink below the surface, by getting this many
/// times steeper. So one that stays under water is not built at all.
const TOE_STEEPENING: f64 = 3.0;
/// A river that is lifted away from the sea tapers over the last metres of its fall.
const TAPER_FALL: f64 = 0.25;
/// A river that a step makes shallower runs at most this many times as fast.
const MAX_QUICKENING: f64 = 10.0;

/// The edge of some water, as later steps see it.
#[derive(Clone, Copy)]
pub(crate) struct Waterline {
    /// Metres from the water, which are 0 or less on it. They are continuous up to `reach`.
    pub distance: Id,
    /// The width of the widest bank.
    pub reach: f64,
    /// Whether all of the water is still.
    pub is_lake: bool,
}

impl Context<'_> {
    /// The height after the current step, which turned `input` into `output`. The change eases to
    /// nothing at the water above the step, over a bank whose width suits the change.
    pub(super) fn respect_water(&mut self, input: Id, output: Id) -> Lowered<Id> {
        let entry = self.entry();
        let has_own_banks = entry.makes_water() || entry.step.is_sheltered();
        if entry.step.role() == Some(Role::Road) && !entry.is_muted {
            return self.abutments(input, output);
        }
        if input == output || has_own_banks || !self.is_below_water() || self.carries(entry, input)
        {
            return Ok(output);
        }
        let rules = self.globals.version.water_rules();
        let waterlines = self.waterlines(rules)?;
        let change = self.math(Math::Subtract, &[output, input], &[]);
        let share = match rules {
            WaterRules::Whole => self.bank_share(&waterlines, change),
            WaterRules::Local => self.local_share(&waterlines, change)?,
        };
        Ok(self.math(Math::Mix, &[input, output, share], &[]))
    }

    /// As [`Self::respect_water`], for a road, which must stay level up to the very bank. Its
    /// earthworks slope down to each waterline. In still water that has none, such as the sea, an
    /// embankment goes on to the bed. Earthworks that end short of the water stay as they are.
    fn abutments(&mut self, input: Id, graded: Id) -> Lowered<Id> {
        let depth = self.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        if !self.globals.mends_water {
            return Ok(self.math(Math::Pick, &[input, graded, depth], &[]));
        }
        let bounds = Bounds::around(
            [input, graded].map(|id| self.bounds(id)).iter().flat_map(|own| [own.least, own.most]),
        );
        let change = self.math(Math::Subtract, &[graded, input], &[]);
        let size = self.math(Math::Abs, &[change], &[]);
        let usual = self.constant(ABUTMENT_GRADIENT);
        let mut height = graded;
        for Waterline { distance, reach, .. } in self.narrow_waterlines()? {
            // Earthworks that are too high for the usual slope use the whole width of the bank.
            let needed = self.affine(size, 1.0 / (SHORT_OF_REACH * reach), 0.0);
            let gradient = self.math(Math::Max, &[usual, needed], &[]);
            let ashore = self.clamp(distance, Bounds::around([0.0, reach]));
            let limit = self.times(ashore, gradient);
            let lowest = self.math(Math::Subtract, &[input, limit], &[]);
            let highest = self.math(Math::Add, &[input, limit], &[]);
            height = self.math(Math::Max, &[height, lowest], &[]);
            height = self.math(Math::Min, &[height, highest], &[]);
        }
        let level = self.before_step(|cx| cx.built_in(BuiltIn::WaterLevel))?;
        let emerging = self.math(Math::Subtract, &[height, level], &[]);
        let toe = self.math(Math::AddScaled, &[input, emerging], &[TOE_STEEPENING]);
        let toe = self.math(Math::Min, &[toe, height], &[]);
        let bed = self.math(Math::Max, &[toe, input], &[]);
        let ground = self.math(Math::Pick, &[bed, height, depth], &[]);
        Ok(self.clamp(ground, bounds))
    }

    /// The share of a change that the ground gets: 0 at the waterlines, and 1 beyond their banks.
    pub fn bank_share(&mut self, waterlines: &[Waterline], change: Id) -> Id {
        let gradient = self.globals.version.water_rules().bank_gradient();
        // Waterlines of one reach share their arithmetic.
        let mut nearest = BTreeMap::new();
        for line in waterlines {
            let own = line.distance;
            nearest
                .entry(line.reach.to_bits())
                .and_modify(|other| *other = self.math(Math::Min, &[*other, own], &[]))
                .or_insert(own);
        }
        let one = self.constant(1.0);
        let per_width = self.math(Math::Direction, &[one, change], &[gradient]);
        let mut up_bank = one;
        for (reach, distance) in nearest {
            let per_reach = self.constant(1.0 / f64::from_bits(reach));
            let per_width = self.math(Math::Max, &[per_width, per_reach], &[]);
            let own = self.times(distance, per_width);
            up_bank = self.math(Math::Min, &[up_bank, own], &[]);
        }
        self.math(Math::Ramp, &[up_bank], &[0.0, 1.0])
    }

    /// As [`Self::bank_share`], but with the changes that harm no water let through: a deeper bed,
    /// a somewhat shallower river, and any filling of a lake.
    fn local_share(&mut self, waterlines: &[Waterline], change: Id) -> Lowered<Id> {
        let depth = self.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        let made_depth = self.made_depth(self.cursor.end)?;
        let in_lake = self.inside_lakes(waterlines);
        let shoaling = self.affine(depth, FREE_SHOALING, 0.0);
        let shoaling = self.math(Math::AddScaled, &[shoaling, in_lake], &[FREE_ISLANDS]);
        let deepening = self.affine(made_depth, FREE_DEEPENING, 0.0);
        let mut raised = Vec::new();
        let mut lowered = Vec::new();
        for line in waterlines {
            let ashore = self.math(Math::Max, &[line.distance, Builder::ZERO], &[]);
            lowered.push(Waterline { distance: self.add(ashore, deepening), ..*line });
            if !line.is_lake {
                let burial = self.math(Math::Unit, &[change], &BURIAL.map(|at| at * line.reach));
                let distance = self.add(ashore, shoaling);
                let distance = self.math(Math::AddScaled, &[distance, burial], &[line.reach]);
                raised.push(Waterline { distance, ..*line });
            }
        }
        let [raising, lowering] = [raised, lowered].map(|lines| self.bank_share(&lines, change));
        Ok(self.math(Math::Pick, &[raising, lowering, change], &[]))
    }

    /// The depth by which the deepening of a bed is limited: that of the water as the last step
    /// before `end` to make any left it, so that deepening does not compound. A drawn lake counts as
    /// deeper towards its middle.
    fn made_depth(&mut self, end: usize) -> Lowered<Id> {
        let outer = self.cursor;
        let mut lakes = Vec::new();
        for (index, entry) in self.stacks.height().waters(end) {
            self.enter(index);
            lakes.extend(entry.step.waterline(self)?);
        }
        self.cursor.visible_steps = self.cursor.end + 1;
        let depth = self.built_in(BuiltIn::Water)?;
        self.cursor = outer;
        let in_lake = self.inside_lakes(&lakes);
        let extra = self.affine(in_lake, MIDDLE_DEPTH, 0.0);
        let most = self.affine(depth, MAX_MIDDLE_DEPTHS, 0.0);
        let extra = self.math(Math::Min, &[extra, most], &[]);
        Ok(self.add(depth, extra))
    }

    /// The distance from the shore within a lake, and 0 outside all of them.
    fn inside_lakes(&mut self, waterlines: &[Waterline]) -> Id {
        let lakes = waterlines.iter().filter(|line| line.is_lake).map(|line| line.distance);
        let least = lakes.fold(Builder::ZERO, |a, b| self.math(Math::Min, &[a, b], &[]));
        self.affine(least, -1.0, 0.0)
    }

    /// Fades a value out on water, beds and roads, over a narrow bank. This is how a step that only
    /// adds texture respects them; see [`Lower::is_sheltered`](super::Lower::is_sheltered).
    pub fn sheltered(&mut self, value: Id) -> Lowered<Id> {
        let depth = self.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        let shelter = self.before_step(|cx| cx.filled(Filled::Shelter))?;
        let value = self.math(Math::Fade, &[value, shelter], &[0.0]);
        Ok(self.math(Math::Pick, &[Builder::ZERO, value, depth], &[]))
    }

    /// Whether the current step has lakes or rivers above it to respect.
    pub fn is_below_water(&self) -> bool {
        self.globals.mends_water
            && self.is_in_height()
            && self.stacks.height().waters(self.cursor.end).next().is_some()
    }

    /// The waterlines of all steps above the current one. Those for [`WaterRules::Local`] follow
    /// simulated water closely, and have short reaches. Those for [`WaterRules::Whole`] stand back
    /// from it, and reach far.
    pub fn waterlines(&mut self, rules: WaterRules) -> Lowered<Vec<Waterline>> {
        self.waterlines_with(|cx| cx.simulated_waterlines(rules))
    }

    /// As [`Self::waterlines`], for a step that must keep its shape up to the very bank. These need
    /// no tiles of their own, but they miss the lakes of `Erode`.
    fn narrow_waterlines(&mut self) -> Lowered<Vec<Waterline>> {
        self.waterlines_with(|cx| Ok(Vec::from_iter(cx.riverside_waterline()?)))
    }

    /// The waterline of the rivers of the current step, which is `Erode`.
    fn riverside_waterline(&mut self) -> Lowered<Option<Waterline>> {
        let riverside = self.own_field(Filled::Riverside)?;
        let Some(erosion) = self.erosion() else { return Ok(None) };
        let open = self.affine(riverside, -1.0, 1.0);
        let distance = self.affine(open, erosion.cell(), 0.0);
        Ok(Some(Waterline { distance, reach: SHORT_OF_REACH * erosion.cell(), is_lake: false }))
    }

    /// The waterlines above the current step, with those of `Erode` from `simulated`.
    fn waterlines_with(
        &mut self,
        simulated: impl Fn(&mut Self) -> Lowered<Vec<Waterline>>,
    ) -> Lowered<Vec<Waterline>> {
        let outer = self.cursor;
        let mut waterlines = Vec::new();
        for (index, entry) in self.stacks.height().waters(outer.end) {
            self.enter(index);
            match entry.step.role() {
                Some(Role::Erosion) => waterlines.extend(simulated(self)?),
                _ => waterlines.extend(entry.step.waterline(self)?),
            }
        }
        self.cursor = outer;
        Ok(waterlines)
    }

    /// The waterlines of the current step, which is `Erode`. Its own masks of water are narrow, and a
    /// distance transform on its lattice continues from there.
    fn simulated_waterlines(&mut self, rules: WaterRules) -> Lowered<Vec<Waterline>> {
        let Some(riverside) = self.riverside_waterline()? else { return Ok(vec![]) };
        let far = self.lattice_waterline(rules)?;
        Ok(match (rules, self.erosion()) {
            (WaterRules::Whole, Some(erosion)) => {
                let shelter = self.own_field(Filled::Shelter)?;
                let open = self.affine(shelter, -1.0, 1.0);
                let near = SHELTER_CELLS * erosion.cell();
                let beyond = far.map_or(Builder::ZERO, |far| far.distance);
                let distance = self.affine(beyond, 1.0, near);
                let reach = SHORT_OF_REACH * near + far.map_or(0.0, |far| far.reach);
                vec![Waterline { distance: self.times(distance, open), reach, is_lake: false }]
            }
            _ => [riverside].into_iter().chain(far).collect(),
        })
    }

    /// What the current step adds to a field.
    fn own_field(&mut self, field: Filled) -> Lowered<Id> {
        let input = self.height_after(self.cursor.end)?;
        self.entry().step.fill(self, input, field, Builder::ZERO)
    }

    /// The waterline that the erosion's lattice shows, set back by a cell so that it encloses the
    /// water between nodes. Under [`WaterRules::Local`] that is the lakes alone. `None` if
    /// the world is too coarse for it.
    fn lattice_waterline(&mut self, rules: WaterRules) -> Lowered<Option<Waterline>> {
        let key = [DISTANCE_STACK, rules as usize, 0];
        let cells = match rules {
            WaterRules::Whole => MAX_BANK_CELLS,
            WaterRules::Local => MAX_LOCAL_BANK_CELLS,
        };
        let pyramid: Arc<Pyramid> = self.once_at(key, |cx| {
            let lattices = cx.erosion_lattices()?;
            let input = cx.input(&lattices.cells(), |cx| {
                Ok(vec![match rules {
                    WaterRules::Whole => {
                        let shelter = cx.own_field(Filled::Shelter)?;
                        cx.affine(shelter, 1.0, -SHELTER_CORE)
                    }
                    WaterRules::Local => {
                        cx.cursor.visible_steps = cx.cursor.end + 1;
                        cx.built_in(BuiltIn::Depth(WaterBody::Lake))?
                    }
                }])
            })?;
            // The set-back and the spline each take a cell or so of the halo.
            Ok(cx.pyramid(Shore::with_halo(cells + 2, lattices.finest), lattices, input))
        })?;
        let lattices = pyramid.lattices;
        let Some(level) = lattices.level_for(self.globals.coarse) else { return Ok(None) };
        let cell = lattices.cell(level);
        let reach = cells as f64 * cell;
        let bounds = Bounds::around([cell, cell + reach]);
        let sampled = self.sheets_at(key, pyramid, self.frame(), [bounds]);
        Ok(sampled.map(|sampled| {
            let unknown = self.constant(bounds.most);
            let far = self.math(Math::Pick, &[sampled.planes[0], unknown, sampled.presence], &[]);
            let distance = self.affine(far, 1.0, -cell);
            Waterline {
                distance,
                reach: SHORT_OF_REACH * reach,
                is_lake: rules == WaterRules::Local,
            }
        }))
    }

    /// Lattices with the cells of the exact erosion's levels. The current step is `Erode`.
    fn erosion_lattices(&self) -> Lowered<Lattices> {
        /// An engine with no pyramid has the same water in coarse worlds, up to this many doublings.
        const MIN_LEVELS: usize = 6;
        let period = self.period_above().unwrap_or_default();
        let (_, erosion) = self.separately(None, |cx| {
            cx.own_field(Filled::Shelter)?;
            Ok(cx.erosion().expect("the exact world is eroded if a coarse one is"))
        })?;
        let levels = erosion.cells().len().max(MIN_LEVELS);
        Ok(Lattices::new(erosion.cell(), levels as u8 - 1, period))
    }

    /// Whether a step moves the water above it together with the land. Only a step that keeps the
    /// order of all heights can, since lakes then stay level and rivers still fall.
    fn carries(&self, entry: &Entry<'_>, input: Id) -> bool {
        self.globals.version.water_rules() == WaterRules::Whole
            && entry.mask.is_none()
            && entry.step.keeps_order(self.bounds(input))
    }

    /// A field of water after the steps from `first` up to `end`, which make no water of their own.
    /// They are one step, or one run of shapes.
    pub(super) fn water_after(
        &mut self,
        [first, end]: [usize; 2],
        field: Filled,
        before: Id,
    ) -> Lowered<Id> {
        let input = self.height_after(first)?;
        let output = self.height_after(end)?;
        let entry = &self.stacks.height().entries[first];
        let is_carried = self.carries(entry, input);
        if input == output || !is_carried && field != Filled::Inland {
            return Ok(before);
        }
        let level = if field == Filled::Inland {
            before
        } else {
            self.filled_after(first, Filled::Inland)?
        };
        let depth = self.math(Math::Subtract, &[level, input], &[]);
        let dry = self.dry();
        let bounds = self.bounds(before);
        if !is_carried {
            let depth = match self.globals.version.water_rules() {
                WaterRules::Whole => self.math(Math::Max, &[depth, Builder::ZERO], &[]),
                WaterRules::Local => self.made_depth(first)?,
            };
            let highest = self.math(Math::AddScaled, &[output, depth], &[MAX_DEEPENING]);
            let level = self.math(Math::Min, &[before, highest], &[]);
            return Ok(self.clamp(level, bounds));
        }
        self.enter(first);
        let carried = self.carried(level, [input, output])?;
        let carried = self.math(Math::Pick, &[carried, dry, depth], &[]);
        Ok(match field {
            Filled::Inland => carried,
            Filled::Lake => {
                let over_lake = self.math(Math::Subtract, &[level, before], &[]);
                self.math(Math::Pick, &[dry, carried, over_lake], &[])
            }
            _ => {
                let flux = self.times(before, depth);
                let depth = self.math(Math::Subtract, &[carried, output], &[]);
                let speed = self.math(Math::Direction, &[flux, depth], &[1.0]);
                self.clamp(speed, Bounds::around([0.0, MAX_QUICKENING * bounds.most]))
            }
        })
    }

    /// A water level after the current step, which carries it and turns `input` into `output`.
    fn carried(&mut self, level: Id, [input, output]: [Id; 2]) -> Lowered<Id> {
        let step = self.entry().step;
        let surface = self.math(Math::Max, &[level, input], &[]);
        let bounds = self.bounds(input);
        let surface = self.clamp(surface, bounds);
        let carried = step.lower(self, surface)?;
        let coast = step.lower(self, Builder::ZERO)?;
        if !self.globals.has_sea || self.bounds(coast).most <= 0.0 {
            return Ok(carried);
        }
        let inland = self.math(Math::Unit, &[level], &[0.0, TAPER_FALL]);
        Ok(self.math(Math::Mix, &[output, carried, inland], &[]))
    }
}
