//! A recipe's stacks, with what can be learnt of each step from its description alone.

use super::{BuiltIn, HEIGHT};
use crate::recipe::{Action, Erode, Recipe, Step};
use crate::schema::{Kind, Typed, Value, hash_text};
use landform_noise::engine::derive_seed;
use std::collections::BTreeMap;

/// The height comes first, and then each field in the order of their names.
pub(super) struct Stacks<'a> {
    pub list: Vec<Stack<'a>>,
    indices: BTreeMap<&'a str, usize>,
}

pub(super) struct Stack<'a> {
    pub name: &'a str,
    pub path: String,
    pub lines: Vec<Line<'a>>,
}

pub(super) struct Line<'a> {
    pub step: &'a Step,
    /// Its part of the seed.
    pub seed: u64,
    pub period: Option<[f64; 2]>,
    /// It changes with time.
    pub animated: bool,
    /// Each parameter that names a field, and that name. A muted step reads none.
    pub reads: Vec<(&'static str, String)>,
}

/// What a field's name stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Stack(usize),
    BuiltIn(BuiltIn),
}

impl Meaning {
    /// The stack that has to be worked out first.
    pub fn stack(self) -> usize {
        match self {
            Self::Stack(index) => index,
            Self::BuiltIn(_) => 0,
        }
    }
}

impl<'a> Stacks<'a> {
    pub fn new(recipe: &'a Recipe) -> Self {
        let height = Stack::new(HEIGHT, "/height".into(), &recipe.height);
        let fields = recipe
            .fields
            .iter()
            .map(|(name, steps)| Stack::new(name, format!("/fields/{name}"), steps));
        Self {
            list: std::iter::once(height).chain(fields).collect(),
            indices: recipe.fields.keys().map(String::as_str).zip(1..).collect(),
        }
    }

    pub fn find(&self, name: &str) -> Option<Meaning> {
        let built_in = || {
            BuiltIn::ALL
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, field)| Meaning::BuiltIn(*field))
        };
        self.indices.get(name).map(|&index| Meaning::Stack(index)).or_else(built_in)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.indices.keys().copied().chain(BuiltIn::ALL.map(|(name, _)| name))
    }

    /// The `Erode` that ends the height, and its place there.
    pub fn erode(&self) -> Option<(usize, &'a Erode)> {
        match self.list[0].lines.iter().enumerate().rfind(|(_, line)| !line.step.muted)? {
            (index, Line { step: Step { action: Action::Erode(erode), .. }, .. }) => {
                Some((index, erode))
            }
            _ => None,
        }
    }

    /// Every step that the height depends on.
    pub fn behind_height(&self) -> Vec<&Line<'a>> {
        let mut seen = vec![false; self.list.len()];
        let (mut lines, mut next): (Vec<_>, _) = (self.list[0].lines.iter().collect(), 0);
        while let Some(&line) = lines.get(next) {
            for field in
                line.reads.iter().filter_map(|(_, name)| self.find(name)).map(Meaning::stack)
            {
                if field != 0 && !std::mem::replace(&mut seen[field], true) {
                    lines.extend(&self.list[field].lines);
                }
            }
            next += 1;
        }
        lines
    }

    /// The period of the last step before `end` that has one, or that reads a field with one.
    pub fn period(&self, stack: usize, end: usize) -> Option<[f64; 2]> {
        let mut seen = vec![false; self.list.len()];
        let mut waiting: Vec<_> = self.list[stack].lines[..end].iter().collect();
        while let Some(line) = waiting.pop() {
            if line.period.is_some() && !line.step.muted {
                return line.period;
            }
            for field in
                line.reads.iter().filter_map(|(_, name)| self.find(name)).map(Meaning::stack)
            {
                if !std::mem::replace(&mut seen[field], true) {
                    waiting.extend(&self.list[field].lines);
                }
            }
        }
        None
    }
}

impl<'a> Stack<'a> {
    /// A seed depends on the stack, the kind of step and its rank among that kind. So adding a
    /// filter, or muting a step, reshuffles nothing.
    fn new(name: &'a str, path: String, steps: &'a [Step]) -> Self {
        let (stack_seed, mut ranks) = (hash_text(&path), BTreeMap::new());
        let line = |step: &'a Step| {
            let (description, values) = step.parts();
            let rank = *ranks.entry(description.name).and_modify(|rank| *rank += 1).or_insert(0);
            let seed = derive_seed(derive_seed(stack_seed, hash_text(description.name)), rank);
            let mut line = Line { step, seed, period: None, animated: false, reads: vec![] };
            for (param, value) in description.params().zip(values) {
                match (param.name, &param.kind, value) {
                    ("seed", _, Value::Whole(pinned)) => line.seed = pinned,
                    ("flow" | "scroll" | "evolve", _, value) => {
                        line.animated |= !step.muted && Some(value) != param.default()
                    }
                    ("period", _, value) => line.period = Typed::from_value(value),
                    (_, Kind::Field | Kind::Optional(Kind::Field), Value::Text(field))
                        if !step.muted =>
                    {
                        line.reads.push((param.name, field));
                    }
                    _ => {}
                }
            }
            line
        };
        Self { name, lines: steps.iter().map(line).collect(), path }
    }
}

impl Recipe {
    /// Whether any step changes with time.
    pub fn is_animated(&self) -> bool {
        Stacks::new(self).list.iter().flat_map(|stack| &stack.lines).any(|line| line.animated)
    }

    /// What the `seed` of each step in a field, or with `None` in the height, amounts to. Setting
    /// it to that changes nothing, and keeps the step's pattern when it is moved.
    pub fn step_seeds(&self, field: Option<&str>) -> Vec<u64> {
        let stacks = Stacks::new(self);
        let index = field.map_or(Some(0), |name| stacks.indices.get(name).copied());
        index
            .map_or(vec![], |index| stacks.list[index].lines.iter().map(|line| line.seed).collect())
    }
}
