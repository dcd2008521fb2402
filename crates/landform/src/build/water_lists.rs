//! Lowering what the lists of rivers and lakes need: the water as each step made it, and as it ends
//! up.

use super::{Bank, BuiltIn, Context, Lowered, WaterBody, runs};
use crate::shapes::{Capture, Feature, Maker, Stage, WaterOutputs, WaterSource, WaterSteps};
use std::sync::Arc;

impl Context<'_> {
    /// The water of the first `end` steps of the height, without any edits.
    pub fn water_steps(&mut self, end: usize) -> Lowered<WaterSteps> {
        let outer = self.cursor;
        let edits = self.edits.take();
        let height = self.stacks.height();
        let mut sources = Vec::new();
        for (step, entry) in height.waters(end) {
            let made = self.water_outputs(step + 1)?;
            self.enter(step);
            let maker = match entry.step.feature(self)? {
                Some(Feature::Lake(lake)) => Some(Maker::Lake(lake)),
                Some(Feature::River(course)) => Some(Maker::River(course)),
                Some(Feature::Road(_)) => None,
                None => self.erosion().filter(|_| entry.step.is_simulated()).map(Maker::Erosion),
            };
            sources.extend(maker.map(|maker| WaterSource { maker, made }));
        }
        let last = self.water_outputs(end)?;
        self.edits = edits;
        self.cursor = outer;
        Ok(WaterSteps { sources, last, before_sites: last, has_sea: self.globals.has_sea })
    }

    /// The capture of each step that takes over earlier water, with the step's index.
    pub fn captures(&mut self) -> Lowered<Vec<(usize, Arc<Capture>)>> {
        let outer = self.cursor;
        let mut captures = Vec::new();
        for (index, entry) in self.stacks.height().active() {
            self.enter(index);
            captures.extend(entry.step.capture(self)?.map(|capture| (entry.index, capture)));
        }
        self.cursor = outer;
        Ok(captures)
    }

    /// The water before and after each step, or run of shapes, that could bury earlier water.
    pub fn water_stages(&mut self) -> Lowered<Vec<Stage>> {
        let outer = self.cursor;
        let edits = self.edits.take();
        let height = self.stacks.height();
        let mut stages = Vec::new();
        let mut step = height.waters(usize::MAX).next().map_or(usize::MAX, |(first, _)| first);
        while let Some(entry) = height.entries.get(step) {
            let next = step + runs::length(&height.entries[step..]).max(1);
            if entry.step.role().is_none() && entry.step.bank() == Bank::Wide {
                let water = [self.water_outputs(step)?, self.water_outputs(next)?];
                stages.push(Stage { step: entry.index, water });
            }
            step = next;
        }
        self.edits = edits;
        self.cursor = outer;
        Ok(stages)
    }

    /// The cell of any erosion above the current step, in a world of one `coarse` cell.
    pub fn erosion_cell_at(&self, coarse: f64) -> Lowered<Option<f64>> {
        let Some(erode) = self.erosion_step() else { return Ok(None) };
        let (_, erosion) = self.separately(Some(coarse), |cx| {
            cx.height_after(erode + 1)?;
            Ok(cx.erosion())
        })?;
        Ok(erosion.map(|erosion| erosion.cell()))
    }

    /// The water after the first `end` steps of the height.
    fn water_outputs(&mut self, end: usize) -> Lowered<WaterOutputs> {
        self.cursor.visible_steps = end;
        let fields = [BuiltIn::WaterLevel, BuiltIn::Water, BuiltIn::Depth(WaterBody::Lake)];
        let [level, depth, lake] = fields.map(|field| self.built_in(field));
        Ok([level?, depth?, lake?].map(|id| self.output(id)))
    }
}
