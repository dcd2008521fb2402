//! How a step respects the water above it in the stack.
//!
//! Water is physical as long as its surface and the ground are continuous and meet at the shore. A
//! step keeps that true if its change to the ground eases to nothing at every waterline. So each
//! step's change passes through [`Context::respect_water`], and no step has to know of water.
//! `waterlines` finds the edges of the water, and `water_levels` follows its level through the stack.

use super::waterlines::SHORT_OF_REACH;
use super::{Bank, BuiltIn, Context, Filled, Lowered, Role, WaterRules, Waterline, runs};
use crate::shapes::Feature;
use landform_core::program::{Bounds, Builder, Id, Math};
use std::collections::BTreeMap;

/// Under [`WaterRules::Local`], a bed can be lowered freely by this many times its depth.
const FREE_DEEPENING: f64 = 3.0;
/// For that limit, each metre from a drawn lake's shore counts as this many metres of depth.
const MIDDLE_DEPTH: f64 = 0.4;
/// That adds at most this many times the real depth, so nothing where the lake is dammed or drained.
const MAX_MIDDLE_DEPTHS: f64 = 2.5;
/// Below `Erode`, drawn water counts as at most this many times as deep as it is far from its shore.
const MAX_BED_GRADIENT: f64 = 8.0;
/// Under [`WaterRules::Local`], a river's bed can be raised freely by this share of its depth.
const FREE_SHOALING: f64 = 0.5;
/// Under [`WaterRules::Local`], the bed of a river within a drawn lake can be raised freely by this
/// many times its distance from the lake's shore, so that the lake can have islands.
const FREE_ISLANDS: f64 = 4.0;
/// Under [`WaterRules::Local`], ground that rises by between these multiples of the widest bank comes
/// to bury a river, rather than leave it in a slot.
const BURIAL: [f64; 2] = [2.0, 4.0];
/// The mean gradient of the bank at which a sheltered step ends beside a lake.
const SHELTERED_GRADIENT: f64 = 4.0;
/// The mean gradient of a [`Bank::Narrow`], where it has room.
const NARROW_GRADIENT: f64 = 0.35;
/// The gradient at which a road's earthworks slope down to a waterline.
const ABUTMENT_GRADIENT: f64 = 1.3;
/// An embankment in still water ends where it would sink below the surface, by getting this many
/// times steeper. So one that stays under water is not built at all.
const TOE_STEEPENING: f64 = 3.0;

impl Context<'_> {
    /// The height after the current step, which turned `input` into `output`. The change eases to
    /// nothing at the water above the step, over a bank whose width suits the change.
    pub(super) fn respect_water(&mut self, input: Id, output: Id) -> Lowered<Id> {
        let entry = self.entry();
        if entry.step.role() == Some(Role::Road) && !entry.is_muted {
            return self.abutments(input, output);
        }
        let rules = self.globals.version.water_rules();
        let bank = entry.step.bank();
        let has_own_banks = entry.makes_water()
            || bank == Bank::Sheltered && (rules == WaterRules::Whole || !self.is_below_erosion());
        if input == output || has_own_banks || !self.is_below_water() || self.carries(entry, input)
        {
            return Ok(output);
        }
        let all = match bank {
            Bank::Narrow => self.close_waterlines()?,
            Bank::Wide | Bank::Sheltered => self.waterlines(rules)?,
        };
        let mut waterlines = all.clone();
        if entry.figure.is_some() {
            let intact = self.intact_shores()?;
            waterlines.retain(|line| !intact.contains(&line.distance));
        }
        let change = self.math(Math::Subtract, &[output, input], &[]);
        let share = match (bank, rules) {
            // A legacy engine's shelter leaves out its lakes.
            (Bank::Sheltered, _) => {
                waterlines.retain(|line| line.is_lake);
                self.bank_share_at(SHELTERED_GRADIENT, &waterlines, change)
            }
            (Bank::Narrow, _) => self.bank_share_at(NARROW_GRADIENT, &waterlines, change),
            (Bank::Wide, WaterRules::Whole) => self.bank_share(&waterlines, change),
            (Bank::Wide, WaterRules::Local) => {
                self.local_share(&waterlines, &all, input, change)?
            }
        };
        Ok(self.math(Math::Mix, &[input, output, share], &[]))
    }

    /// The distances from the drawn lakes whose shores the current shapes do not touch. The shapes
    /// need no banks there, and can make islands and deeps.
    fn intact_shores(&mut self) -> Lowered<Vec<Id>> {
        let outer = self.cursor;
        let height = self.stacks.height();
        let shapes = self.indexed_shapes(runs::length(&height.entries[outer.end..]).max(1));
        let mut distances = Vec::new();
        for (index, entry) in height.waters(outer.end) {
            self.enter(index);
            if let Some(Feature::Lake(lake)) = entry.step.feature(self)?
                && !lake.has_shore_under(&shapes.1)
            {
                distances.extend(entry.step.waterline(self)?.map(|line| line.distance));
            }
        }
        self.cursor = outer;
        Ok(distances)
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
        let max_change = |cx: &mut Self, Waterline { distance, reach, .. }| {
            // Earthworks that are too high for the usual slope use the whole width of the bank.
            let needed = cx.affine(size, 1.0 / (SHORT_OF_REACH * reach), 0.0);
            let gradient = cx.math(Math::Max, &[usual, needed], &[]);
            let ashore = cx.clamp(distance, Bounds::around([0.0, reach]));
            cx.times(ashore, gradient)
        };
        for line in self.narrow_waterlines()? {
            let limit = max_change(self, line);
            let lowest = self.math(Math::Subtract, &[input, limit], &[]);
            let highest = self.math(Math::Add, &[input, limit], &[]);
            height = self.math(Math::Max, &[height, lowest], &[]);
            height = self.math(Math::Min, &[height, highest], &[]);
        }
        if let Some(line) = self.entry().step.undercut_shores(self)? {
            let limit = max_change(self, line);
            let lowest = self.math(Math::Subtract, &[input, limit], &[]);
            height = self.math(Math::Max, &[height, lowest], &[]);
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
        self.bank_share_at(gradient, waterlines, change)
    }

    /// As [`Self::bank_share`], for banks of some mean `gradient`.
    pub fn bank_share_at(&mut self, gradient: f64, waterlines: &[Waterline], change: Id) -> Id {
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
    /// a somewhat shallower river, and any filling of a lake. `all` also has the waterlines that
    /// need no bank.
    fn local_share(
        &mut self,
        waterlines: &[Waterline],
        all: &[Waterline],
        input: Id,
        change: Id,
    ) -> Lowered<Id> {
        let depth = self.before_step(|cx| cx.built_in(BuiltIn::Water))?;
        let made_depth = self.made_depth(self.cursor.end)?;
        let [depth, made_depth] =
            [depth, made_depth].map(|own| self.continuous_depth(own, input, all));
        let in_lake = self.inside_lakes(all);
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

    /// A depth without the jumps of a legacy engine's water, which a bank would pass on to the
    /// ground. It is whole in drawn water and in the sea, and 0 in simulated rivers.
    fn continuous_depth(&mut self, depth: Id, ground: Id, waterlines: &[Waterline]) -> Id {
        if !self.is_below_erosion() {
            return depth;
        }
        let inside = self.inside(waterlines.iter());
        let drawn = self.affine(inside, MAX_BED_GRADIENT, 0.0);
        let smooth = waterlines.iter().filter_map(|line| line.smooth_depth);
        let sea = self.globals.has_sea.then(|| self.affine(ground, -1.0, 0.0));
        let most = smooth.chain(sea).fold(drawn, |a, b| self.math(Math::Max, &[a, b], &[]));
        self.math(Math::Min, &[depth, most], &[])
    }

    /// The depth by which the deepening of a bed is limited: that of the water as the last step
    /// before `end` to make any left it, so that deepening does not compound. A drawn lake counts as
    /// deeper towards its middle.
    pub(super) fn made_depth(&mut self, end: usize) -> Lowered<Id> {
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
        self.inside(waterlines.iter().filter(|line| line.is_lake))
    }

    /// The distance from the shore within any of some waters, and 0 outside all of them.
    fn inside<'w>(&mut self, waterlines: impl Iterator<Item = &'w Waterline>) -> Id {
        let distances = waterlines.map(|line| line.distance);
        let least = distances.fold(Builder::ZERO, |a, b| self.math(Math::Min, &[a, b], &[]));
        self.affine(least, -1.0, 0.0)
    }

    /// Fades a value out on water, beds and roads, over a narrow bank. This is how a step that only
    /// adds texture respects them; see [`Bank::Sheltered`].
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
}
