//! What land starts from. `Erode` takes its size and its relief from that alone, so that drawing on
//! the land changes it only nearby.

use super::context::Prefix;
use super::{Context, Entry, Lowered, Role, StepCache};
use landform_core::lowering::Source;
use landform_core::program::Frame;

impl Context<'_> {
    /// The size and the bounds of the steps above, without those that are drawn on the land, and the map
    /// that they start from.
    pub fn source_above(&self) -> Lowered<Source> {
        let mut stacks = self.stacks.clone();
        for (index, stack) in stacks.list.iter_mut().enumerate() {
            for entry in &mut stack.entries {
                entry.is_muted |= self.is_drawn(entry, index == 0);
            }
        }
        let cache = StepCache::default();
        let mut bare = Context::new(self.globals, &stacks, self.assets, &cache);
        bare.cursor = Prefix { frame: Frame::SAMPLE, ..self.cursor };
        let height = bare.above(Frame::SAMPLE)?;
        let bounds = bare.bounds(height);

        // A shape that serves as a mask still scales what it masks, but has no size of its own.
        let mut stacks = stacks.clone();
        let entries = stacks.list.iter_mut().flat_map(|stack| &mut stack.entries);
        entries.for_each(|entry| entry.figure = None);
        let mut bare = Context::new(self.globals, &stacks, self.assets, &cache);
        bare.cursor = self.cursor;
        let above = stacks.list[self.cursor.stack]
            .active()
            .take_while(|&(index, _)| index < self.cursor.end);
        let mut sized =
            above.map(|(_, entry)| entry).filter(|entry| entry.step.scale(self.assets).is_some());
        let map = sized
            .next()
            .filter(|entry| entry.mask.is_none())
            .and_then(|entry| entry.step.map(self.assets));
        // A small raster that other land surrounds is a stamp.
        let map = map.filter(|map| !map.has_outside || sized.next().is_none());
        Ok(Source { size: bare.size_above(), bounds, map, plates: self.plates_above() })
    }

    /// Whether a step only marks a place: a sketch, a shape that is no mask, drawn water, a road, or a
    /// masked step that adds no land of its own, such as a pad.
    fn is_drawn(&self, entry: &Entry<'_>, is_height: bool) -> bool {
        let is_pad = entry.mask.is_some()
            && entry.reads.len() == 1
            && entry.step.scale(self.assets).is_none();
        entry.step.is_sketch()
            || entry.figure.as_ref().is_some_and(|figure| is_height || !figure.is_mask())
            || matches!(entry.step.role(), Some(Role::Water | Role::Road))
            || is_height && is_pad
    }
}
