//! [`Context`]: the state that a step is lowered with, and the traversal of the stacks.

use super::{Assets, Entry, FieldSource, Filled, Fractal, Lowered, Stacks, StepCache, Version};
use crate::edits::{Edits, Traits};
use foldhash::{HashMap, HashMapExt};
use landform_core::base::{Diagnostic, metres, ticks};
use landform_core::erosion::Erosion;
use landform_core::lowering::Land;
use landform_core::program::{
    Bounds, Builder, Frame, Id, Math, NoiseSource, Program, Reader, Rotation, SlopeSamples,
};
use landform_noise::Settings;
use landform_noise::engine::derive_seed;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

// Masked warps and slopes multiply the steps above them, so a short recipe can stand for a huge
// program. The presets stay under a hundredth of these limits.
const MAX_NODES: usize = 200_000;
const MAX_OCTAVES: usize = 200_000;
const MAX_NESTING: usize = 64;
/// The nodes that each lake or river adds to that limit, for what it does to earlier water.
const NODES_PER_WATER: usize = 1_000;
/// Maximum nesting of gradients. The slope of the height itself takes one level.
const MAX_GRADIENT_DEPTH: usize = 4;

/// The first `end` steps of a stack, evaluated in a frame. It also identifies the step after them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Prefix {
    pub stack: usize,
    pub end: usize,
    pub frame: Frame,
    /// Built-in fields have the values that this many steps of the height leave.
    pub visible_steps: usize,
}

/// Identifies a step in caches: its stack, its index, and its [`Prefix::visible_steps`].
pub(super) type StepKey = [usize; 3];

/// The recipe's settings that apply to every step.
#[derive(Clone, Copy)]
pub(crate) struct Globals {
    pub version: Version,
    pub seed: u64,
    /// How many loops of the animation have passed.
    pub loops: f64,
    pub slope_step: f64,
    /// Simulations stop at cells of about this size.
    pub coarse: Option<f64>,
    pub has_sea: bool,
    /// Whether steps respect the water above them. Under [`WaterRules::Local`](super::WaterRules),
    /// simulations and courses read land on which they do not, so that a mended shore moves no
    /// valley and no road.
    pub mends_water: bool,
}

/// A [`Builder`] that knows the recipe, and which step is being lowered.
pub(crate) struct Context<'a> {
    builder: Builder,
    pub globals: Globals,
    pub(super) stacks: &'a Stacks<'a>,
    pub assets: &'a Assets,
    pub(super) cache: &'a StepCache,
    /// The world's edits. A simulation's separate program has none.
    pub edits: Option<&'a Edits>,
    /// The erosion, which `Erode` sets when it is first lowered.
    pub(super) erosion: Option<Arc<dyn Erosion>>,
    /// The step that is being lowered, and the frame that it is evaluated in.
    pub(super) cursor: Prefix,
    /// The lowered value of each prefix so far.
    values: HashMap<Prefix, Id>,
    /// The lowered value of each filled field after each prefix so far.
    pub(super) fills: HashMap<(Filled, Prefix), Id>,
    /// Noise source indices, by stack, step and part of the seed.
    sources: HashMap<(usize, usize, u64), usize>,
    readers: HashMap<StepKey, usize>,
    nesting: usize,
    gradient_depth: usize,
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
    pub fn new(
        globals: Globals,
        stacks: &'a Stacks<'a>,
        assets: &'a Assets,
        cache: &'a StepCache,
    ) -> Self {
        Self {
            builder: Builder::new(),
            globals,
            stacks,
            assets,
            cache,
            edits: None,
            erosion: None,
            fills: HashMap::new(),
            cursor: Prefix {
                stack: 0,
                end: 0,
                frame: Frame::SAMPLE,
                visible_steps: stacks.height().entries.len(),
            },
            values: HashMap::new(),
            sources: HashMap::new(),
            readers: HashMap::new(),
            nesting: 0,
            gradient_depth: 0,
        }
    }

    pub fn finish(self) -> Program {
        self.builder.finish()
    }

    pub fn erosion(&self) -> Option<Arc<dyn Erosion>> {
        self.erosion.clone()
    }

    /// The land of the nearest step above that defines any, and how far the steps between can
    /// displace it.
    pub fn land_above(&mut self) -> Option<(Land, f64)> {
        let own = self.cursor;
        let mut margin = 0.0;
        let mut above =
            self.stacks.list[own.stack].active().rev().filter(|&(index, _)| index < own.end);
        let land = above.find_map(|(index, entry)| {
            self.cursor.end = index;
            margin += entry.step.reach();
            entry.step.land(self)
        });
        self.cursor = own;
        Some((land?, margin))
    }

    pub(super) fn step_key(&self) -> StepKey {
        [self.cursor.stack, self.cursor.end, self.cursor.visible_steps]
    }

    /// The index of the current step in its stack.
    pub fn step_index(&self) -> usize {
        self.cursor.end
    }

    pub(super) fn entry(&self) -> &'a Entry<'a> {
        &self.stacks.list[self.cursor.stack].entries[self.cursor.end]
    }

    /// The coordinate frame that the step is being evaluated in.
    pub fn frame(&self) -> Frame {
        self.cursor.frame
    }

    /// The period of the nearest step above that has one.
    pub fn period_above(&self) -> Option<[f64; 2]> {
        self.stacks.period(self.cursor.stack, self.cursor.end)
    }

    /// The seed of one part of the step.
    pub fn seed(&self, part: u64) -> u64 {
        derive_seed(derive_seed(self.globals.seed, self.entry().seed), part)
    }

    /// The value of the steps above, in another frame.
    pub fn above(&mut self, frame: Frame) -> Lowered<Id> {
        self.value(Prefix { frame, ..self.cursor })
    }

    /// Lowers part of the step in another frame.
    pub fn in_frame<T>(&mut self, frame: Frame, lower: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.cursor.frame, frame);
        let lowered = lower(self);
        self.cursor.frame = own;
        lowered
    }

    /// The index of the step's reader, which `make` builds on first use.
    pub fn reader(&mut self, make: impl FnOnce() -> Arc<dyn Reader>) -> usize {
        self.reader_at(self.step_key(), make)
    }

    pub(super) fn reader_at(
        &mut self,
        step_key: StepKey,
        make: impl FnOnce() -> Arc<dyn Reader>,
    ) -> usize {
        *self.readers.entry(step_key).or_insert_with(|| self.builder.reader(make()))
    }

    /// Samples one of the step's noise sources, which `make` builds from its seed on first use.
    pub fn source(
        &mut self,
        part: u64,
        steer: Option<[Id; 2]>,
        make: impl FnOnce(u64) -> Result<NoiseSource, landform_noise::Error>,
    ) -> Lowered<Id> {
        let Prefix { stack, end, frame, .. } = self.cursor;
        let source = match self.sources.get(&(stack, end, part)) {
            Some(&known) => known,
            None => {
                let source =
                    make(self.seed(part)).map_err(|error| self.error(error.to_string()))?;
                *self.sources.entry((stack, end, part)).or_insert(self.builder.source(source))
            }
        };
        Ok(self.builder.noise(source, frame, steer))
    }

    /// Samples fractal noise, seeded by one part of the step's seed.
    pub fn fractal(&mut self, part: u64, fractal: &Fractal) -> Lowered<Id> {
        if Rotation::new(fractal.angle).is_some() && fractal.settings.period[..2] != [0.0; 2] {
            return Err(self.error_on(
                "angle",
                "a pattern that is turned cannot repeat; remove `angle`, or the `period`".into(),
            ));
        }
        let loops = self.globals.loops;
        self.source(part, None, |seed| fractal.source(seed, loops))
    }

    /// Noise from 0 to 1 for the clumps of scatter. It depends only on their `size` and the world's seed.
    pub fn clumps(&mut self, size: f64) -> Id {
        let settings = Settings::default().size(size).octaves(4).persistence(0.6);
        let source = Fractal::new(settings, [0.0, 1.0])
            .source(derive_seed(self.globals.seed, size.to_bits()), 0.0);
        let source = self.builder.source(source.expect("the size is within its limits"));
        self.builder.noise(source, Frame::SAMPLE, None)
    }

    /// The height after all steps and the edits.
    pub fn height(&mut self) -> Lowered<Id> {
        let height = self.stack(0)?;
        self.edited(height)
    }

    /// The height as users get it: clamped to the recipe's bounds, before edits widen them.
    pub fn output_height(&mut self) -> Lowered<Id> {
        let mut height = self.stack(0)?;
        if self.edits_with(Traits::GROUND | Traits::POUR | Traits::DRAIN).is_some() {
            let bounds = self.bounds(height);
            height = self.clamp(height, bounds);
        }
        self.edited(height)
    }

    /// The height after the visible steps, clamped to its bounds.
    pub(super) fn unedited_ground(&mut self) -> Lowered<Id> {
        let ground = self.height_after(self.cursor.visible_steps)?;
        let bounds = self.bounds(ground);
        Ok(self.clamp(ground, bounds))
    }

    /// The height after its first `end` steps.
    pub(super) fn height_after(&mut self, end: usize) -> Lowered<Id> {
        self.value(Prefix { stack: 0, end, ..self.cursor })
    }

    /// Lowers a field by name, whether the recipe defines it or it is built in.
    pub fn field(&mut self, name: &str) -> Lowered<Id> {
        match self.stacks.find(name).expect("names are checked before lowering") {
            FieldSource::Stack(index) => self.stack(index),
            FieldSource::BuiltIn(field) => self.built_in(field),
        }
    }

    /// A field, limited to 0 to 1.
    pub fn unit_field(&mut self, name: &str) -> Lowered<Id> {
        let field = self.field(name)?;
        Ok(self.clamp(field, Bounds::UNIT))
    }

    /// `after` where `test` is above 0, and `before` elsewhere, where `after` is not evaluated.
    pub fn confined(&mut self, before: Id, after: Id, test: Id) -> Id {
        // A plan defers an operand that it may skip, but only to a limited depth. This test always
        // needs `before`, so a chain of confined steps stays flat, and each `after` is deferred.
        let test = self.math(Math::AddScaled, &[test, before], &[0.0]);
        self.math(Math::Pick, &[after, before, test], &[])
    }

    /// The eastward and southward gradient of `value`, by central differences.
    pub fn gradient(&mut self, value: impl Fn(&mut Self) -> Lowered<Id>) -> Lowered<[Id; 2]> {
        if self.gradient_depth == MAX_GRADIENT_DEPTH {
            return Err(self.error(format!(
                "slopes of slopes can nest at most {} deep",
                MAX_GRADIENT_DEPTH - 1
            )));
        }
        let frame = self.cursor.frame;
        let half = ticks(self.globals.slope_step / 2.0);
        self.gradient_depth += 1;
        let mut derivative = |[x, z]: [i64; 2]| -> Lowered<Id> {
            self.cursor.frame = self.shifted(frame, [x, z]);
            let ahead = value(self)?;
            self.cursor.frame = self.shifted(frame, [-x, -z]);
            let behind = value(self)?;
            let difference = self.math(Math::Subtract, &[ahead, behind], &[]);
            Ok(self.affine(difference, 1.0 / metres(2 * half), 0.0))
        };
        let gradient = [derivative([half, 0])?, derivative([0, half])?];
        self.cursor.frame = frame;
        self.gradient_depth -= 1;
        Ok(gradient)
    }

    /// The gradient of the height. Its four samples are declared, so that a grid can share them.
    pub fn height_gradient(&mut self) -> Lowered<[Id; 2]> {
        let gradient = self.gradient(Self::height)?;
        let reach = ticks(self.globals.slope_step / 2.0);
        let mut around = [Builder::ZERO; 4];
        for (side, by) in around.iter_mut().zip([[reach, 0], [-reach, 0], [0, reach], [0, -reach]])
        {
            let frame = self.shifted(Frame::SAMPLE, by);
            *side = self.in_frame(frame, Self::height)?;
        }
        let height = self.height()?;
        self.declare(SlopeSamples { height, around, reach });
        Ok(gradient)
    }

    fn stack(&mut self, stack: usize) -> Lowered<Id> {
        self.value(Prefix { stack, end: self.stacks.list[stack].entries.len(), ..self.cursor })
    }

    /// Lowers a prefix of a stack, reusing the steps that are already lowered.
    fn value(&mut self, mut prefix: Prefix) -> Lowered<Id> {
        let is_height = prefix.stack == 0;
        if is_height {
            // Each step of the height sees the fields of the steps above it, whoever reads the
            // height.
            prefix.visible_steps = self.stacks.height().entries.len();
        }
        if let Some(&known) = self.values.get(&prefix) {
            return Ok(known);
        }
        if self.nesting > MAX_NESTING {
            return Err(self
                .error(format!("fields, warps and gullies can nest at most {MAX_NESTING} deep")));
        }
        let outer = self.cursor;
        let origin = self.origin;
        let entries = &self.stacks.list[prefix.stack].entries[..prefix.end];
        self.nesting += 1;
        // A displacing step lowers the steps above it itself, in another frame.
        let first = entries.iter().rposition(|entry| entry.step.displaces() && !entry.is_muted);
        let mut value = Builder::ZERO;
        let mut end = first.unwrap_or(0);
        while let Some(entry) = entries.get(end) {
            let visible_steps = entry
                .last_filler
                .filter(|_| is_height)
                .map_or(prefix.visible_steps, |last_filler| last_filler + 1);
            self.cursor = Prefix { end, visible_steps, ..prefix };
            self.origin = Some([prefix.stack, entry.index]);
            let run = super::runs::length(&entries[end..]);
            end += run.max(1);
            let after = Prefix { end, ..prefix };
            value = match self.values.get(&after) {
                Some(&known) => known,
                None => {
                    let output =
                        if run > 0 { self.add_shapes(value, run) } else { self.step(value)? };
                    let output = self.respect_water(value, output)?;
                    entry
                        .step
                        .touches(self)?
                        .map_or(output, |test| self.confined(value, output, test))
                }
            };
            self.values.insert(after, value);
            self.check_limits()?;
        }
        self.cursor = outer;
        self.origin = origin;
        self.nesting -= 1;
        Ok(value)
    }

    /// Lowers the current step, with its mask.
    fn step(&mut self, mut input: Id) -> Lowered<Id> {
        let entry = self.entry();
        if entry.is_muted {
            return Ok(input);
        }
        let output = if entry.step.displaces() {
            let frame = entry.step.frame(self)?;
            let moved = self.above(frame)?;
            if entry.mask.is_some() {
                input = self.value(self.cursor)?;
            }
            moved
        } else if entry.figure.is_some() {
            self.add_shapes(input, 1)
        } else {
            entry.step.lower(self, input)?
        };
        let Some(mask) = entry.mask else { return Ok(output) };
        let mask = self.unit_field(mask)?;
        Ok(self.math(Math::Mix, &[input, output, mask], &[]))
    }

    fn check_limits(&self) -> Lowered<()> {
        let (nodes, octaves) = self.size();
        let waters = || self.stacks.height().waters(usize::MAX).count();
        let is_over = |count| count > MAX_NODES && count > MAX_NODES + NODES_PER_WATER * waters();
        if self.overflowed() {
            Err(self.error("the values are not finite after this step, or pass 1e30; scale them down before it".into()))
        } else if is_over(nodes.max(self.values.len())) || octaves > MAX_OCTAVES {
            Err(self.error(format!(
                "the recipe needs more than {MAX_NODES} operations or {MAX_OCTAVES} octaves; each masked \
                 Warp doubles the steps above it, and each Slope reads its field four times"
            )))
        } else {
            Ok(())
        }
    }

    /// The warnings that the steps of the height give of themselves, on a map with these corners.
    pub fn step_warnings(&mut self, map: [[f64; 2]; 2]) -> Lowered<Vec<Diagnostic>> {
        let outer = self.cursor;
        let mut warnings = Vec::new();
        for (index, entry) in self.stacks.height().active() {
            self.enter(index);
            warnings.extend(entry.step.warning(self, map)?);
        }
        self.cursor = outer;
        Ok(warnings)
    }

    /// An error about one parameter of the current step.
    pub fn error_on(&self, param: &str, message: String) -> Diagnostic {
        Diagnostic::on(format!("{}/{param}", self.path()), message)
    }

    /// An error about the current step.
    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic::on(self.path(), message)
    }

    /// The current step's path in the recipe, such as `/height/2`.
    pub fn path(&self) -> String {
        let stack = &self.stacks.list[self.cursor.stack];
        let index = stack.entries.get(self.cursor.end).map_or(self.cursor.end, |entry| entry.index);
        format!("{}/{index}", stack.path)
    }
}
