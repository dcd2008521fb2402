//! Lowering the fields that steps fill besides the height, such as water levels and the road mask.

use super::context::Prefix;
use super::{Context, Filled, Lowered, Role};
use crate::edits::Edits;
use crate::shapes::Feature;
use landform_core::program::{Builder, Id, Math};

/// The water level that stands for dry land, in a world without a sea.
const DRY: f64 = -1e20;

impl Context<'_> {
    /// The water level that stands for dry land.
    pub fn dry(&mut self) -> Id {
        if self.globals.has_sea { Builder::ZERO } else { self.constant(DRY) }
    }

    /// The maximum of a field's earlier value and a step's contribution to it.
    pub fn max_field(&mut self, before: Id, own: Id) -> Id {
        if before == Builder::ZERO { own } else { self.math(Math::Max, &[before, own], &[]) }
    }

    /// Whether any visible step of the height has one of these roles.
    pub fn follows(&self, roles: &[Role]) -> bool {
        let mut above = self
            .stacks
            .height()
            .active()
            .take_while(|&(index, _)| index < self.cursor.visible_steps);
        above.any(|(_, entry)| entry.step.role().is_some_and(|role| roles.contains(&role)))
    }

    /// Whether the current step of the height is below `Erode`.
    pub fn is_below_erosion(&self) -> bool {
        self.erosion_step().is_some()
    }

    /// The index of `Erode`, if it is above the current step of the height.
    pub(super) fn erosion_step(&self) -> Option<usize> {
        let mut above = self.stacks.height().waters(self.cursor.end);
        above.find(|(_, entry)| entry.step.role() == Some(Role::Erosion)).map(|(index, _)| index)
    }

    /// Whether any stack has `Plates`.
    pub fn has_plates(&self) -> bool {
        let mut steps = self.stacks.list.iter().flat_map(|stack| stack.active());
        steps.any(|(_, entry)| entry.step.plates().is_some())
    }

    /// Whether the current step is in the `height` stack.
    pub fn is_in_height(&self) -> bool {
        self.cursor.stack == 0
    }

    /// Lowers something that sees the fields as they are just before this step of the height.
    pub fn before_step<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = self.cursor;
        self.cursor.visible_steps = outer.end;
        let lowered = lower(self)?;
        self.cursor = outer;
        Ok(lowered)
    }

    /// Each drawn lake, river and road, with the index of its step.
    pub fn features(&mut self) -> Lowered<Vec<(usize, Feature)>> {
        let outer = self.cursor;
        let mut features = Vec::new();
        for (index, entry) in self.stacks.height().active() {
            self.enter(index);
            features.extend(entry.step.feature(self)?.map(|feature| (entry.index, feature)));
        }
        self.cursor = outer;
        Ok(features)
    }

    /// Moves the cursor to a step of the height.
    pub(super) fn enter(&mut self, index: usize) {
        let entries = &self.stacks.height().entries;
        let visible_steps =
            entries[index].last_filler.map_or(entries.len(), |last_filler| last_filler + 1);
        self.cursor = Prefix { stack: 0, end: index, visible_steps, frame: self.cursor.frame };
    }

    /// A filled field as the visible steps leave it, with the edits applied.
    pub fn filled(&mut self, field: Filled) -> Lowered<Id> {
        let outer = self.cursor;
        let value = self.filled_after(outer.visible_steps, field)?;
        self.cursor = outer;
        Ok(self.edited_field(field, value))
    }

    /// A filled field after the first `end` steps of the height.
    pub(super) fn filled_after(&mut self, end: usize, field: Filled) -> Lowered<Id> {
        let entries = &self.stacks.height().entries[..end];
        let frame = self.cursor.frame;
        let key = |end: usize| (field, Prefix { stack: 0, end, frame, visible_steps: 0 });
        let is_start = |&end: &usize| {
            let last = &entries[end - 1];
            self.fills.contains_key(&key(end))
                || last.step.displaces() && !last.is_muted && last.last_filler.is_some()
        };
        let start = (1..=end).rev().find(is_start).unwrap_or(0);
        let mut value = match self.fills.get(&key(start)) {
            Some(&known) => known,
            None if start == 0 && matches!(field, Filled::Inland | Filled::Lake) => self.dry(),
            None if start == 0 => Builder::ZERO,
            None => self.moved(start - 1, field)?,
        };
        let follows_ground = self.globals.mends_water
            && matches!(field, Filled::Inland | Filled::Lake | Filled::Current);
        let first_water = self.stacks.height().waters(end).next().map(|(index, _)| index);
        let mut index = start;
        while let Some(entry) = entries.get(index) {
            let next = index + super::runs::length(&entries[index..]).max(1);
            if follows_ground
                && first_water.is_some_and(|first| first < index)
                && !entry.makes_water()
            {
                value = self.water_after([index, next], field, value)?;
                self.fills.insert(key(next), value);
            } else if entry.step.role().is_some() && !entry.is_muted {
                let input = self.height_after(index)?;
                self.enter(index);
                let own = entry.step.fill(self, input, field, value)?;
                value = self.masked(value, own)?;
                self.fills.insert(key(next), value);
            }
            index = next;
        }
        Ok(value)
    }

    /// A filled field after the displacing step at `index`.
    fn moved(&mut self, index: usize, field: Filled) -> Lowered<Id> {
        self.enter(index);
        let own = self.cursor;
        self.cursor.frame = self.entry().step.frame(self)?;
        let moved = self.filled_after(index, field)?;
        self.cursor = own;
        let before =
            if self.entry().mask.is_some() { self.filled_after(index, field)? } else { moved };
        self.cursor = own;
        let value = self.masked(before, moved)?;
        self.fills.insert((field, Prefix { end: index + 1, visible_steps: 0, ..own }), value);
        Ok(value)
    }

    /// Blends from `before` to `after` by the current step's mask.
    fn masked(&mut self, before: Id, after: Id) -> Lowered<Id> {
        let Some(mask) = self.entry().mask.filter(|_| before != after) else { return Ok(after) };
        let mask = self.unit_field(mask)?;
        Ok(self.math(Math::Mix, &[before, after, mask], &[]))
    }

    /// Keeps a water level only where it is above the ground after this step, and is dry elsewhere.
    /// A level extends a little past its shore, where a pit from a later step or an edit would show
    /// it as a wall.
    pub fn within_bed(&mut self, level: Id) -> Lowered<Id> {
        let index = self.cursor.end;
        let is_last = self.stacks.height().active().all(|(other, _)| other <= index);
        if is_last && self.edits.is_none_or(Edits::is_empty) {
            return Ok(level);
        }
        let bed = self.height_after(index + 1)?;
        let depth = self.math(Math::Subtract, &[level, bed], &[]);
        let dry = self.dry();
        Ok(self.math(Math::Pick, &[level, dry, depth], &[]))
    }
}
