//! The ground that a step which replaces the land must leave as it is, besides water.

use super::{Context, Filled, Lowered, Role};
use landform_core::program::{Builder, Id, Math};

/// The ground is whole under this many metres of ice.
const THIN_ICE: f64 = 3.0;

impl Context<'_> {
    /// A mask of the pads, roads, floodplains and glaciers above the current step of the height.
    pub fn built_ground(&mut self) -> Lowered<Id> {
        if !self.is_in_height() {
            return Ok(Builder::ZERO);
        }
        let mut mask = self.before_step(|cx| cx.filled(Filled::Floodplain))?;
        let ice = self.before_step(|cx| cx.filled(Filled::Ice))?;
        if ice != Builder::ZERO {
            let frozen = self.math(Math::Unit, &[ice], &[0.0, THIN_ICE]);
            mask = self.max_field(mask, frozen);
        }
        let outer = self.cursor;
        for (index, entry) in
            self.stacks.height().active().rev().filter(|&(index, _)| index < outer.end)
        {
            self.enter(index);
            let own = match entry.mask {
                _ if entry.step.displaces() => {
                    self.cursor.frame = entry.step.frame(self)?;
                    continue;
                }
                _ if entry.step.role() == Some(Role::Road) => self.own_field(Filled::Shelter)?,
                Some(field) if entry.step.is_level() => self.unit_field(field)?,
                _ => continue,
            };
            mask = self.max_field(mask, own);
        }
        self.cursor = outer;
        Ok(mask)
    }
}
