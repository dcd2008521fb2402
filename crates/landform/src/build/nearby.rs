//! Which drawn waters can matter to a step. Without this, each of a hundred lakes, rivers or pads
//! would pay for all the others.

use super::{Context, Entry, FieldSource, Lowered, runs};
use crate::shapes::{Figure, Point, corners, overlap};

/// Where a lake or a river is drawn.
pub(crate) struct DrawnAbove {
    /// The step's index in the height.
    step: usize,
    /// A bounding box of the water.
    pub water: [Point; 2],
    /// A bounding box of everything that the step can change.
    reach: [Point; 2],
}

impl Context<'_> {
    /// Each lake and river that is drawn above the current step.
    pub fn drawn_water_above(&mut self) -> Lowered<Vec<DrawnAbove>> {
        let outer = self.cursor;
        let mut found = Vec::new();
        for (step, entry) in self.stacks.height().waters(outer.end) {
            self.enter(step);
            let Some(feature) = entry.step.feature(self)? else { continue };
            let marks = entry.step.capture(self)?.map(|capture| capture.corners());
            let reach = corners(marks.into_iter().flatten().chain(feature.earthworks()), 0.0);
            found.push(DrawnAbove { step, water: feature.corners(), reach });
        }
        self.cursor = outer;
        Ok(found)
    }

    /// Runs `lower` at the current step, with the `drawn` waters muted that cannot reach `area`.
    pub fn with_water_near<T>(
        &self,
        drawn: &[DrawnAbove],
        area: [Point; 2],
        lower: impl FnOnce(&Context<'_>) -> T,
    ) -> T {
        let mut stacks = self.stacks.clone();
        // Whatever is drawn above `Erode` can change all of its land.
        let erode = self.erosion_step();
        for DrawnAbove { step, reach, .. } in drawn {
            let is_far = erode.is_none_or(|erode| erode < *step) && !overlap(*reach, area);
            stacks.list[0].entries[*step].is_muted |= is_far;
        }
        let mut pruned = Context::new(self.globals, &stacks, self.assets, self.cache);
        pruned.cursor = self.cursor;
        lower(&pruned)
    }

    /// Bounding boxes of all that the current step changes, if it is a run of shapes or is masked
    /// by shapes alone.
    pub(super) fn changed_areas(&self) -> Option<Vec<[Point; 2]>> {
        let rest = &self.stacks.height().entries[self.cursor.end..];
        let shapes = match rest[0].mask.map(|name| self.stacks.find(name)) {
            None => &rest[..runs::length(rest).max(1)],
            Some(Some(FieldSource::Stack(mask))) => &self.stacks.list[mask].entries,
            Some(_) => return None,
        };
        shapes.iter().map(|entry: &Entry<'_>| entry.figure.as_ref().map(Figure::reach)).collect()
    }
}
