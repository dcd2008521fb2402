//! What a step sees while it is lowered, and the walk through the stacks.

use super::stacks::{Meaning, Stacks};
use super::{Lowered, Remark};
use crate::erosion::Bakes;
use crate::loader::Assets;
use crate::program::{Bounds, Builder, Frame, Id, Math, Reader, Source, metres, ticks};
use crate::recipe::Recipe;
use crate::steps::Fractal;
use landform_noise::engine::derive_seed;
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

// Masked warps and slopes multiply the steps above them, so a short recipe can stand for a huge
// program. The presets stay under a hundredth of these limits.
const MOST_NODES: usize = 200_000;
const MOST_OCTAVES: usize = 200_000;
const DEEPEST_NESTING: usize = 64;
/// One of these is the slope of the height itself.
const DEEPEST_SLOPES: usize = 4;

/// The first `end` steps of a stack, read in a frame. It is also the place of the step after them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub stack: usize,
    pub end: usize,
    pub frame: Frame,
}

/// A [`Builder`] that knows the recipe, and which step is being lowered.
pub(crate) struct Context<'a> {
    builder: Builder,
    pub(super) recipe: &'a Recipe,
    pub(super) stacks: &'a Stacks<'a>,
    pub assets: &'a Assets,
    pub bakes: Option<Arc<Bakes>>,
    pub(super) here: Place,
    values: HashMap<Place, Id>,
    /// By stack, step and part.
    sources: HashMap<(usize, usize, u64), usize>,
    /// By stack and step.
    readers: HashMap<(usize, usize), usize>,
    nesting: usize,
    slopes: usize,
}

impl Deref for Context<'_> {
    type Target = Builder;
    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Context<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(
        recipe: &'a Recipe,
        stacks: &'a Stacks<'a>,
        assets: &'a Assets,
        bakes: Option<Arc<Bakes>>,
    ) -> Self {
        let here = Place { stack: 0, end: 0, frame: Frame::SAMPLE };
        let (values, sources, readers) = Default::default();
        Self {
            builder: Builder::new(),
            recipe,
            stacks,
            here,
            values,
            sources,
            readers,
            assets,
            bakes,
            nesting: 0,
            slopes: 0,
        }
    }

    pub(super) fn finish(self) -> crate::program::Program {
        self.builder.finish()
    }

    /// Where the step is being read.
    pub fn frame(&self) -> Frame {
        self.here.frame
    }

    pub fn period_above(&self) -> Option<[f64; 2]> {
        self.stacks.period(self.here.stack, self.here.end)
    }

    /// The seed of one part of the step.
    pub fn seed(&self, part: u64) -> u64 {
        let own = self.stacks.list[self.here.stack].lines[self.here.end].seed;
        derive_seed(derive_seed(self.recipe.seed, own), part)
    }

    /// The value of the steps above, in another frame.
    pub fn above(&mut self, frame: Frame) -> Lowered<Id> {
        self.value(Place { frame, ..self.here })
    }

    /// The step's reader, which `make` builds on first use.
    pub fn reader(&mut self, make: impl FnOnce() -> Reader) -> usize {
        let Place { stack, end, .. } = self.here;
        *self.readers.entry((stack, end)).or_insert_with(|| self.builder.reader(make()))
    }

    /// Reads one of the step's sources, which `make` builds from its seed on first use.
    pub fn source(
        &mut self,
        part: u64,
        steer: Option<[Id; 2]>,
        make: impl FnOnce(u64) -> Result<Source, landform_noise::Error>,
    ) -> Lowered<Id> {
        let Place { stack, end, frame } = self.here;
        let source = match self.sources.get(&(stack, end, part)) {
            Some(&known) => known,
            None => {
                let source =
                    make(self.seed(part)).map_err(|error| self.remark(error.to_string()))?;
                *self.sources.entry((stack, end, part)).or_insert(self.builder.source(source))
            }
        };
        Ok(self.builder.noise(source, frame, steer))
    }

    pub fn fractal(&mut self, part: u64, fractal: &Fractal) -> Lowered<Id> {
        let loops = self.recipe.time / self.recipe.duration;
        self.source(part, None, |seed| fractal.source(seed, loops))
    }

    pub(super) fn height(&mut self) -> Lowered<Id> {
        self.stack(0)
    }

    pub fn field(&mut self, name: &str) -> Lowered<Id> {
        match self.stacks.find(name).expect("names are checked before lowering") {
            Meaning::Stack(index) => self.stack(index),
            Meaning::BuiltIn(field) => self.built_in(field),
        }
    }

    /// The rise of `value` per metre east and per metre south, by central differences.
    pub fn gradient(&mut self, value: impl Fn(&mut Self) -> Lowered<Id>) -> Lowered<[Id; 2]> {
        if self.slopes == DEEPEST_SLOPES {
            return Err(self
                .remark(format!("slopes of slopes can nest at most {} deep", DEEPEST_SLOPES - 1)));
        }
        let (frame, half) = (self.here.frame, ticks(self.recipe.slope_step / 2.0));
        self.slopes += 1;
        let mut rise = |[x, z]: [i64; 2]| -> Lowered<Id> {
            self.here.frame = self.shifted(frame, [x, z]);
            let ahead = value(self)?;
            self.here.frame = self.shifted(frame, [-x, -z]);
            let behind = value(self)?;
            let difference = self.math(Math::Subtract, &[ahead, behind], &[]);
            Ok(self.affine(difference, 1.0 / metres(2 * half), 0.0))
        };
        let gradient = [rise([half, 0])?, rise([0, half])?];
        (self.here.frame, self.slopes) = (frame, self.slopes - 1);
        Ok(gradient)
    }

    fn stack(&mut self, stack: usize) -> Lowered<Id> {
        self.value(Place {
            stack,
            end: self.stacks.list[stack].lines.len(),
            frame: self.here.frame,
        })
    }

    pub(super) fn value(&mut self, place: Place) -> Lowered<Id> {
        if let Some(&known) = self.values.get(&place) {
            return Ok(known);
        }
        if self.nesting == DEEPEST_NESTING {
            return Err(self.remark(format!(
                "fields, warps and gullies can nest at most {DEEPEST_NESTING} deep"
            )));
        }
        let (outer, lines) = (self.here, &self.stacks.list[place.stack].lines[..place.end]);
        self.nesting += 1;
        // A step that moves reads those above it by itself, in another frame.
        let first =
            lines.iter().rposition(|line| line.step.behaviour().moves() && !line.step.muted);
        let mut value = Builder::ZERO;
        for end in first.unwrap_or(0)..place.end {
            self.here = Place { end, ..place };
            value = match self.values.get(&Place { end: end + 1, ..place }) {
                Some(&known) => known,
                None => self.step(value)?,
            };
            self.values.insert(Place { end: end + 1, ..place }, value);
            self.check_limits()?;
        }
        (self.here, self.nesting) = (outer, self.nesting - 1);
        Ok(value)
    }

    fn step(&mut self, mut input: Id) -> Lowered<Id> {
        let (here, stacks) = (self.here, self.stacks);
        let step = stacks.list[here.stack].lines[here.end].step;
        let (behaviour, output);
        behaviour = step.behaviour();
        if step.muted {
            return Ok(input);
        } else if behaviour.moves() {
            let frame = behaviour.frame(self)?;
            output = self.value(Place { frame, ..here })?;
            if step.mask.is_some() {
                input = self.value(here)?;
            }
        } else {
            output = behaviour.lower(self, input)?;
        }
        let Some(mask) = &step.mask else { return Ok(output) };
        let mask = self.field(mask)?;
        let mask = self.clamp(mask, Bounds::UNIT);
        Ok(self.math(Math::Mix, &[input, output, mask], &[]))
    }

    fn check_limits(&self) -> Lowered<()> {
        let (nodes, octaves) = self.size();
        if self.overflowed() {
            Err(self.remark("the values are not finite after this step, or pass 1e30; scale them down before it".into()))
        } else if nodes.max(self.values.len()) > MOST_NODES || octaves > MOST_OCTAVES {
            Err(self.remark(format!(
                "the recipe needs more than {MOST_NODES} operations or {MOST_OCTAVES} octaves; each masked \
                 Warp doubles the steps above it, and each Slope reads its field four times"
            )))
        } else {
            Ok(())
        }
    }

    /// A message about the step that is being lowered.
    pub fn remark(&self, message: String) -> Remark {
        (format!("{}/{}", self.stacks.list[self.here.stack].path, self.here.end), message)
    }
}
