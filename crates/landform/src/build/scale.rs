//! Estimating the size of the land that steps make, from which erosion derives its lengths.

use super::{Context, FieldSource, Scale};

impl Context<'_> {
    /// The metres across the largest features of the steps above, if any of them has a size.
    pub fn size_above(&self) -> Option<f64> {
        self.size_of(self.cursor.stack, self.cursor.end, &mut vec![None; self.stacks.list.len()])
    }

    /// The width of the cells of the first plates above the step, if there are any.
    pub fn plates_above(&self) -> Option<f64> {
        let above = self.stacks.list[self.cursor.stack].active();
        above
            .take_while(|&(index, _)| index < self.cursor.end)
            .find_map(|(_, entry)| entry.step.plates())
    }

    pub(super) fn size_of_height(&self) -> Option<f64> {
        self.size_of(0, usize::MAX, &mut vec![None; self.stacks.list.len()])
    }

    /// The corners of the map that the steps above start from, if they do.
    pub fn map_above(&self) -> Option<[[f64; 2]; 2]> {
        let mut entries = self.stacks.list[self.cursor.stack]
            .active()
            .take_while(|&(index, _)| index < self.cursor.end);
        let (entry, scale) =
            entries.find_map(|(_, entry)| Some((entry, entry.step.scale(self.assets)?)))?;
        match (scale, entry.mask) {
            (Scale::Map(corners), None) => Some(corners),
            _ => None,
        }
    }

    /// The feature size of a stack's first `end` steps, with each field's size cached in `known`.
    /// The steps have been lowered already, so their fields form no cycle and do not nest deeply.
    fn size_of(&self, stack: usize, end: usize, known: &mut [Option<Option<f64>>]) -> Option<f64> {
        let mut size = None;
        for (_, entry) in self.stacks.list[stack].active().take_while(|&(index, _)| index < end) {
            let drawn = entry.figure.as_ref().map(|figure| Scale::Features(figure.size()));
            let own = match entry.step.scale(self.assets).or(drawn) {
                Some(Scale::Islands(size)) if entry.mask.is_some() => Some(size),
                Some(Scale::Islands(across)) => Some(*size.insert(across)),
                Some(Scale::Features(size)) => Some(size),
                Some(Scale::Map([from, to])) => Some(libm::fmax(to[0] - from[0], to[1] - from[1])),
                None => {
                    let fields = entry.reads.iter().filter_map(|(_, name)| {
                        match self.stacks.find(name)? {
                            FieldSource::Stack(field) => Some(field),
                            FieldSource::BuiltIn(_) => None,
                        }
                    });
                    let mut size_of = |field: usize| {
                        let size =
                            known[field].unwrap_or_else(|| self.size_of(field, usize::MAX, known));
                        *known[field].insert(size)
                    };
                    fields.filter_map(&mut size_of).reduce(libm::fmax)
                }
            };
            size = size.into_iter().chain(own).reduce(libm::fmax);
        }
        size
    }
}
