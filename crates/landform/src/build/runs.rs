//! Sampling figures. A run of consecutive shapes shares one reader, so that a block of samples pays
//! only for the shapes that touch it.

use super::{Context, Entry};
use crate::shapes::{FAR, Figure, FigureBvh, Shapes};
use landform_core::program::{Bounds, Id, Reader};
use std::sync::Arc;

/// The stack index in the cache keys of a step's second figures. No recipe has that many stacks.
const SECOND_FIGURES_STACK: usize = usize::MAX - 3;

/// The values of a set of figures at a position.
pub(crate) struct FigureSample {
    /// The sum of the additive figures.
    pub sum: Id,
    /// Signed distance from the edge of the nearest measured figure, negative inside it.
    pub distance: Id,
    /// The value of the nearest measured figure.
    pub value: Id,
}

/// The number of leading entries that are shapes without a mask.
pub(super) fn length(entries: &[Entry<'_>]) -> usize {
    entries.iter().take_while(|entry| entry.figure.is_some() && entry.mask.is_none()).count()
}

impl Context<'_> {
    /// The value after this step and the next few, which are all shapes.
    pub(super) fn add_shapes(&mut self, input: Id, count: usize) -> Id {
        let indexed = self.indexed_shapes(count);
        let (bounds, shapes) = &*indexed;
        let sum = self.draw(shapes.clone(), *bounds, Bounds::UNIT).sum;
        self.add(input, sum)
    }

    /// The index of the shapes of this step and the next few, and the bounds of their sum.
    pub(super) fn indexed_shapes(&mut self, count: usize) -> Arc<(Bounds, Arc<Shapes>)> {
        let [stack, first, _] = self.step_key();
        let entries = &self.stacks.list[stack].entries[first..first + count];
        let seed = self.globals.seed;
        let index = |_: &mut Self| {
            let figure = |entry: &Entry<'_>| {
                let seed = landform_noise::engine::derive_seed(seed, entry.seed) as u32;
                entry.figure.clone().filter(|_| !entry.is_muted).map(|figure| figure.seeded(seed))
            };
            let figures: Vec<Figure> = entries.iter().filter_map(figure).collect();
            let bvh = FigureBvh::new(&figures);
            Ok((bvh.bounds(&figures), Arc::new(Shapes(Arc::new(bvh)))))
        };
        self.once_at([stack, first, 0], index).expect("indexing cannot fail")
    }

    /// Samples the step's figures, given the bounds of their sum and of the nearest figure's value.
    pub fn draw(&mut self, figures: Arc<dyn Reader>, sum: Bounds, value: Bounds) -> FigureSample {
        let reader = self.reader(|| figures);
        self.read_figures(reader, sum, value)
    }

    /// As [`Self::draw`], for a second set of figures of a step of the height.
    pub fn draw_second(
        &mut self,
        figures: Arc<dyn Reader>,
        sum: Bounds,
        value: Bounds,
    ) -> FigureSample {
        let reader = self.reader_at([SECOND_FIGURES_STACK, self.cursor.end, 0], || figures);
        self.read_figures(reader, sum, value)
    }

    fn read_figures(&mut self, reader: usize, sum: Bounds, value: Bounds) -> FigureSample {
        let frame = self.frame();
        let far = Bounds::around([-FAR, FAR].map(f64::from));
        let [sum, distance, near] =
            self.read(reader, frame, [sum, far, Bounds::around([0.0, value.least, value.most])]);
        FigureSample { sum, distance, value: self.clamp(near, value) }
    }
}
