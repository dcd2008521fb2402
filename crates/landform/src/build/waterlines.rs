//! The edges of the water above a step, as distances that the step can ease out over.

use super::{BuiltIn, Context, Filled, Lowered, Role, StencilSample, WaterBody, WaterRules};
use crate::filters::Banks;
use crate::shapes::{FAR, Feature, Point, overlap};
use landform_core::base::ticks;
use landform_core::program::{Bounds, Builder, Id, Math};
use landform_core::stencil::Lattices;
use landform_core::stencil::pyramid::Pyramid;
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
/// Ground this many cells above a legacy engine's lake counts as wet, since a pond can lie between
/// the nodes there.
const POND_CELLS: f64 = 0.05;
/// A bank ends at this share of the greatest distance that is known, which rounding cannot miss.
pub(super) const SHORT_OF_REACH: f64 = 0.999;

/// The edge of some water, as later steps see it.
#[derive(Clone, Copy)]
pub(crate) struct Waterline {
    /// Metres from the water, which are 0 or less on it. They are continuous up to `reach`.
    pub distance: Id,
    /// The width of the widest bank.
    pub reach: f64,
    /// Whether all of the water is still.
    pub is_lake: bool,
    /// The depth of a legacy engine's lakes, smoothed, and 0 near their shores. Their true depth
    /// jumps wherever their surface does.
    pub smooth_depth: Option<Id>,
}

impl Waterline {
    pub fn new(distance: Id, reach: f64, is_lake: bool) -> Self {
        Self { distance, reach, is_lake, smooth_depth: None }
    }
}

impl Context<'_> {
    /// The waterlines above the current step that its change can come near. Those for
    /// [`WaterRules::Local`] follow simulated water closely, and have short reaches. Those for
    /// [`WaterRules::Whole`] stand back from it, and reach far.
    pub(super) fn waterlines(&mut self, rules: WaterRules) -> Lowered<Vec<Waterline>> {
        self.waterlines_with(|cx| cx.simulated_waterlines(rules))
    }

    /// As [`Self::waterlines`], for a step that must keep its shape up to the very bank. These need
    /// no tiles of their own, but they miss the lakes of `Erode`.
    pub fn narrow_waterlines(&mut self) -> Lowered<Vec<Waterline>> {
        self.waterlines_with(|cx| Ok(Vec::from_iter(cx.riverside_waterline()?)))
    }

    /// As [`Self::narrow_waterlines`], with the lakes of `Erode`.
    pub(super) fn close_waterlines(&mut self) -> Lowered<Vec<Waterline>> {
        self.waterlines_with(|cx| match cx.globals.version.water_rules() {
            WaterRules::Local => cx.simulated_waterlines(WaterRules::Local),
            WaterRules::Whole => {
                let [river, lake] =
                    [cx.own_field(Filled::Riverside)?, cx.own_field(Filled::Lakeside)?];
                let waterside = cx.math(Math::Max, &[river, lake], &[]);
                Ok(Vec::from_iter(cx.waterline_of(waterside)))
            }
        })
    }

    /// About the metres to the nearest lake or river above the current step. It is right beside the
    /// water, and grows without bound at the furthest distance that is known.
    pub fn distance_to_water(&mut self) -> Lowered<Id> {
        let mut nearest = self.constant(FAR.into());
        for Waterline { distance, reach, .. } in
            if self.is_below_water() { self.close_waterlines()? } else { vec![] }
        {
            let share = self.math(Math::Unit, &[distance], &[0.0, reach]);
            let rest = self.affine(share, -1.0, 1.0);
            let own = self.math(Math::Direction, &[share, rest], &[reach]);
            nearest = self.math(Math::Min, &[nearest, own], &[]);
        }
        Ok(nearest)
    }

    /// The waterline of the rivers of the current step, which is `Erode`.
    fn riverside_waterline(&mut self) -> Lowered<Option<Waterline>> {
        let riverside = self.own_field(Filled::Riverside)?;
        Ok(self.waterline_of(riverside))
    }

    /// The waterline of a mask that fades within a cell of the erosion.
    fn waterline_of(&mut self, mask: Id) -> Option<Waterline> {
        let erosion = self.erosion()?;
        let open = self.affine(mask, -1.0, 1.0);
        let distance = self.affine(open, erosion.cell(), 0.0);
        Some(Waterline::new(distance, SHORT_OF_REACH * erosion.cell(), false))
    }

    /// The waterlines above the current step, with those of `Erode` from `simulated`.
    fn waterlines_with(
        &mut self,
        simulated: impl Fn(&mut Self) -> Lowered<Vec<Waterline>>,
    ) -> Lowered<Vec<Waterline>> {
        let outer = self.cursor;
        let changed = self.changed_areas();
        let is_far = |feature: Feature| {
            let is_near = |&area: &[Point; 2]| overlap(area, feature.earthworks());
            changed.as_ref().is_some_and(|areas| !areas.iter().any(is_near))
        };
        let mut waterlines = Vec::new();
        for (index, entry) in self.stacks.height().waters(outer.end) {
            self.enter(index);
            match entry.step.role() {
                Some(Role::Erosion) => waterlines.extend(simulated(self)?),
                _ if changed.is_some() && entry.step.feature(self)?.is_some_and(is_far) => {}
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
        let (WaterRules::Whole, Some(erosion), Some(far)) = (rules, self.erosion(), far) else {
            return Ok([riverside].into_iter().chain(far).collect());
        };
        let near = SHELTER_CELLS * erosion.cell();
        let shelter = self.own_field(Filled::Shelter)?;
        let open = self.affine(shelter, -1.0, 1.0);
        // Any shelter away from lakes and rivers is that of the sea, which has no banks.
        let is_away = self.math(Math::Ramp, &[far.distance], &[0.0, near]);
        let open = self.math(Math::Max, &[open, is_away], &[]);
        let distance = self.affine(far.distance, 1.0, near);
        let distance = self.times(distance, open);
        Ok(vec![Waterline::new(distance, SHORT_OF_REACH * near + far.reach, false)])
    }

    /// What the current step adds to a field.
    pub(super) fn own_field(&mut self, field: Filled) -> Lowered<Id> {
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
                cx.cursor.visible_steps = cx.cursor.end + 1;
                Ok(Vec::from(match rules {
                    WaterRules::Whole => cx.lakes_and_rivers()?,
                    WaterRules::Local => cx.legacy_lakes()?,
                }))
            })?;
            // The set-back and the spline each take a cell or so of the reach.
            Ok(cx.pyramid(Banks { reach: cells + 2 }, lattices, input))
        })?;
        let lattices = pyramid.lattices;
        let Some(level) = lattices.level_for(self.globals.coarse) else { return Ok(None) };
        let cell = lattices.cell(level);
        let reach = cells as f64 * cell;
        let bounds = Bounds::around([cell, cell + reach]);
        let depths = Bounds::around([0.0, FAR.into()]);
        let sampled = self.sheets_at(key, pyramid, self.frame(), [bounds, depths]);
        Ok(sampled.map(|StencilSample { planes: [far, depth], presence }| {
            let unknown = self.constant(bounds.most);
            let far = self.math(Math::Pick, &[far, unknown, presence], &[]);
            let is_lake = rules == WaterRules::Local;
            Waterline {
                distance: self.affine(far, 1.0, -cell),
                reach: SHORT_OF_REACH * reach,
                is_lake,
                smooth_depth: is_lake.then(|| self.affine(depth, 1.0, -POND_CELLS * cell)),
            }
        }))
    }

    /// The inputs of [`Banks`] for the newest engine, whose shelter covers the sea too.
    fn lakes_and_rivers(&mut self) -> Lowered<[Id; 3]> {
        let lake = self.built_in(BuiltIn::Depth(WaterBody::Lake))?;
        let sea = self.built_in(BuiltIn::Depth(WaterBody::Sea))?;
        self.enter(self.cursor.end);
        let riverside = self.own_field(Filled::Riverside)?;
        let shelter = self.own_field(Filled::Shelter)?;
        Ok([self.max_field(lake, riverside), self.affine(shelter, 1.0, -SHELTER_CORE), sea])
    }

    /// The inputs of [`Banks`] for a legacy engine, which gives a lake's level a little past its
    /// shore. The depth includes [`POND_CELLS`], and is that at a node or in the middle of its cell.
    fn legacy_lakes(&mut self) -> Lowered<[Id; 3]> {
        let lake_at = |cx: &mut Self| -> Lowered<[Id; 2]> {
            let level = cx.filled(Filled::Lake)?;
            let ground = cx.height_after(cx.cursor.visible_steps)?;
            let depth = cx.math(Math::Subtract, &[level, ground], &[]);
            let dry = cx.dry();
            let is_near = cx.math(Math::Subtract, &[level, dry], &[]);
            let none = cx.constant((-FAR).into());
            Ok([cx.math(Math::Pick, &[depth, none, is_near], &[]), is_near])
        };
        let [at_node, is_near] = lake_at(self)?;
        let cell = self.erosion().map_or(0.0, |erosion| erosion.cell());
        let frame = self.frame();
        let middle = self.shifted(frame, [ticks(cell / 2.0); 2]);
        let [in_cell, _] = self.in_frame(middle, lake_at)?;
        let depth = self.math(Math::Max, &[at_node, in_cell], &[]);
        let depth = self.affine(depth, 1.0, POND_CELLS * cell);
        Ok([depth, is_near, depth])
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
}
