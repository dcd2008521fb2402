//! The level and the speed of earlier water after a step that makes none of its own.

use super::{Context, Entry, Filled, Lowered, WaterRules};
use landform_core::program::{Bounds, Builder, Id, Math};

/// Water sinks with its bed rather than become more than this many times as deep. An eased step
/// stays under the limit, so it matters only for water that no waterline encloses.
const MAX_DEEPENING: f64 = 16.0;
/// A river that is lifted away from the sea tapers over the last metres of its fall.
const TAPER_FALL: f64 = 0.25;
/// A river that a step makes shallower runs at most this many times as fast.
const MAX_QUICKENING: f64 = 10.0;

impl Context<'_> {
    /// Whether a step moves the water above it together with the land. Only a step that keeps the
    /// order of all heights can, since lakes then stay level and rivers still fall.
    pub(super) fn carries(&self, entry: &Entry<'_>, input: Id) -> bool {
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
