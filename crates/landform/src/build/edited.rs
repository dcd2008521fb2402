//! Applying a game's edits to the finished land. No step and no simulation of the recipe sees them.

use super::{Context, Filled, Lowered};
use crate::edits::{EditReader, Edits, Layer, Traits};
use landform_core::program::{Bounds, Builder, Id, Math};
use std::sync::Arc;

/// The stack index in the cache keys of edit readers. No recipe has that many stacks.
pub(super) const EDITS_STACK: usize = usize::MAX - 1;

impl<'a> Context<'a> {
    /// The edits, if they are visible from here, and any has any of `traits`.
    pub(super) fn edits_with(&self, traits: Traits) -> Option<&'a Edits> {
        let is_visible = self.cursor.visible_steps == self.stacks.height().entries.len();
        self.edits.filter(|edits| is_visible && edits.has(traits))
    }

    /// The edits' effect on a layer, as a factor and an offset.
    pub(super) fn changes(&mut self, edits: &Edits, layer: Layer) -> [Id; 2] {
        let added = match layer {
            Layer::Ground | Layer::StillGround | Layer::PouredLevel => {
                edits.total().bounds(Bounds::around([0.0]))
            }
            Layer::Road | Layer::Hole | Layer::Poured | Layer::Drained | Layer::Band(_) => {
                Bounds::UNIT
            }
        };
        let make = || Arc::new(EditReader { edits: edits.clone(), layer }) as _;
        let reader = self.reader_at([EDITS_STACK, layer.number(), 0], make);
        let frame = self.frame();
        self.read(reader, frame, [Bounds::UNIT, added])
    }

    /// The ground after the edits that shape it, or with [`Layer::StillGround`] after some of those.
    pub(super) fn sculpted(&mut self, ground: Id, layer: Layer) -> Id {
        let traits = if layer == Layer::Ground { Traits::GROUND } else { Traits::STILL };
        let Some(edits) = self.edits_with(traits) else { return ground };
        let [keep, add] = self.changes(edits, layer);
        let bounds = edits.total().bounds(self.bounds(ground));
        self.known(Math::MultiplyAdd, [ground, keep, add], bounds)
    }

    /// The ground after the edits, with the banks that their water needs.
    pub(super) fn edited(&mut self, ground: Id) -> Lowered<Id> {
        if self.edits_with(Traits::POUR | Traits::DRAIN).is_some() {
            return Ok(self.edited_water(ground)?.ground);
        }
        self.with_canal_banks(ground)
    }

    /// A filled field after the edits. Paths are roads, and ground that is replaced has no rock or
    /// scree.
    pub(super) fn edited_field(&mut self, field: Filled, value: Id) -> Id {
        match (field, self.edits_with(Traits::PATH), self.edits_with(Traits::GROUND)) {
            (Filled::Road, Some(edits), _) => {
                let [keep, add] = self.changes(edits, Layer::Road);
                self.known(Math::MultiplyAdd, [value, keep, add], Bounds::UNIT)
            }
            (Filled::Rock | Filled::Scree, _, Some(edits)) => {
                let [keep, _] = self.changes(edits, Layer::Ground);
                self.times(value, keep)
            }
            _ => value,
        }
    }

    /// 1 in a hole, and 0 elsewhere.
    pub fn hole(&mut self) -> Id {
        let Some(edits) = self.edits_with(Traits::HOLE) else { return Builder::ZERO };
        let [_, mask] = self.changes(edits, Layer::Hole);
        let whole = self.constant(1.0);
        self.math(Math::Above, &[whole, mask], &[0.5, 0.0])
    }

    /// The fraction of every band's weight that paint edits leave, and the weight that they add to
    /// each band that they name. Paint of a band that `is_known` refuses leaves the weights. `None` if
    /// nothing is painted.
    pub fn paint(&mut self, is_known: impl Fn(&str) -> bool) -> Option<(Id, Vec<(&'a str, Id)>)> {
        let edits = self.edits_with(Traits::PAINT)?;
        let [mut keep, _] = self.changes(edits, Layer::Band(0));
        let mut painted = Vec::new();
        for (index, name) in edits.bands().enumerate() {
            let [_, add] = self.changes(edits, Layer::Band(index));
            if is_known(name) {
                painted.push((name, add));
            } else {
                keep = self.known(Math::Add, [keep, add, Builder::ZERO], Bounds::UNIT);
            }
        }
        Some((keep, painted))
    }
}
