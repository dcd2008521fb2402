//! The edges of the water above a step, as distances that the step can ease out over.

use super::{BuiltIn, Context, Filled, Lowered, Role, WaterBody, WaterRules};
use crate::filters::Shore;
use crate::shapes::{Feature, Point, overlap};
use landform_core::program::{Bounds, Builder, Id, Math};
use landform_core::stencil::Lattices;
use landform_core::stencil::pyramid::Pyramid;
use std::sync::Arc;

/// The stack index in the cache keys of distances to simulated water. No recipe has that many stacks.
const DISTANCE_STACK: usize = usize::MAX - 2;
/// How far a bank stands back from the wet nodes of the erosion, and its greatest width, in cells.
const BANK_CELLS: [usize; 2] = [2, 32];
/// The same for a bank beside a simulated lake under [`WaterRules::Local`].
const LOCAL_BANK_CELLS: [usize; 2] = [1, 4];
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
        Ok([riverside].into_iter().chain(far).collect())
    }

    /// What the current step adds to a field.
    fn own_field(&mut self, field: Filled) -> Lowered<Id> {
        let input = self.height_after(self.cursor.end)?;
        self.entry().step.fill(self, input, field, Builder::ZERO)
    }

    /// The waterline that the erosion's lattice shows, set back so that it encloses the water
    /// between nodes. That is the lakes, and under [`WaterRules::Whole`] the rivers too, but never the
    /// sea. `None` if the world is too coarse for it.
    fn lattice_waterline(&mut self, rules: WaterRules) -> Lowered<Option<Waterline>> {
        let key = [DISTANCE_STACK, rules as usize, 0];
        let [set_back, cells] = match rules {
            WaterRules::Whole => BANK_CELLS,
            WaterRules::Local => LOCAL_BANK_CELLS,
        };
        let pyramid: Arc<Pyramid> = self.once_at(key, |cx| {
            let lattices = cx.erosion_lattices()?;
            let input = cx.input(&lattices.cells(), |cx| {
                let riverside = match rules {
                    WaterRules::Whole => cx.own_field(Filled::Riverside)?,
                    WaterRules::Local => Builder::ZERO,
                };
                cx.cursor.visible_steps = cx.cursor.end + 1;
                let lake = cx.built_in(BuiltIn::Depth(WaterBody::Lake))?;
                Ok(vec![cx.max_field(riverside, lake)])
            })?;
            // The spline takes a cell or so of the halo.
            Ok(cx.pyramid(Shore::with_halo(set_back + cells + 1, lattices.finest), lattices, input))
        })?;
        let lattices = pyramid.lattices;
        let Some(level) = lattices.level_for(self.globals.coarse) else { return Ok(None) };
        let cell = lattices.cell(level);
        let reach = cells as f64 * cell;
        let set_back = set_back as f64 * cell;
        let bounds = Bounds::around([set_back, set_back + reach]);
        let sampled = self.sheets_at(key, pyramid, self.frame(), [bounds]);
        Ok(sampled.map(|sampled| {
            let unknown = self.constant(bounds.most);
            let far = self.math(Math::Pick, &[sampled.planes[0], unknown, sampled.presence], &[]);
            let distance = self.affine(far, 1.0, -set_back);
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
}
