//! The edges of the water above a step, as distances that the step can ease out over.

use super::{BuiltIn, Context, Filled, Lowered, Role, WaterBody, WaterRules};
use crate::filters::Shore;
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
    /// The waterlines of all steps above the current one. Those for [`WaterRules::Local`] follow
    /// simulated water closely, and have short reaches. Those for [`WaterRules::Whole`] stand back
    /// from it, and reach far.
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
}
