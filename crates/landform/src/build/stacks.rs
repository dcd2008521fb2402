//! A recipe's stacks of steps, as lowering sees them.

use super::{BuiltIn, Lower, Role};
use crate::shapes::Figure;
use std::collections::BTreeMap;

/// All stacks of a recipe: the height first, and then each field in name order.
#[derive(Clone)]
pub(crate) struct Stacks<'a> {
    pub list: Vec<Stack<'a>>,
    /// The index in `list` of each field.
    pub indices: BTreeMap<&'a str, usize>,
}

/// The steps of the height or of one field.
#[derive(Clone)]
pub(crate) struct Stack<'a> {
    pub name: &'a str,
    pub path: String,
    pub entries: Vec<Entry<'a>>,
}

/// One step of a stack, with what lowering needs to know about it.
#[derive(Clone)]
pub(crate) struct Entry<'a> {
    /// The step's index in the recipe. A road can be applied later than that.
    pub index: usize,
    pub step: &'a dyn Lower,
    pub mask: Option<&'a str>,
    pub is_muted: bool,
    /// The step's own seed, which is combined with the world's.
    pub seed: u64,
    /// Each parameter that names a field, and that name. A muted step reads none.
    pub reads: Vec<(&'static str, String)>,
    /// The index of the nearest step above it that fills fields, even if that is muted.
    pub last_filler: Option<usize>,
    /// The shape that the step adds, if that is all that it does.
    pub figure: Option<Figure>,
}

impl Entry<'_> {
    pub fn makes_water(&self) -> bool {
        matches!(self.step.role(), Some(Role::Erosion | Role::Water))
    }
}

/// What a field's name resolves to.
#[derive(Clone, Copy)]
pub(crate) enum FieldSource {
    Stack(usize),
    BuiltIn(BuiltIn),
}

impl FieldSource {
    /// The index of the stack that the field depends on. For a built-in field that is the height.
    pub fn stack(self) -> usize {
        match self {
            Self::Stack(index) => index,
            Self::BuiltIn(_) => 0,
        }
    }
}

impl<'a> Stack<'a> {
    /// The steps that are not muted, each with its index.
    pub fn active(&self) -> impl DoubleEndedIterator<Item = (usize, &Entry<'a>)> {
        self.entries.iter().enumerate().filter(|(_, entry)| !entry.is_muted)
    }

    /// The active steps before `end` that make lakes or rivers, each with its index.
    pub fn waters(&self, end: usize) -> impl Iterator<Item = (usize, &Entry<'a>)> {
        self.active()
            .take_while(move |&(index, _)| index < end)
            .filter(|(_, entry)| entry.makes_water())
    }
}

impl<'a> Stacks<'a> {
    pub fn height(&self) -> &Stack<'a> {
        &self.list[0]
    }

    /// Resolves a field's name. The recipe's own fields hide built-in ones.
    pub fn find(&self, name: &str) -> Option<FieldSource> {
        let built_in = || {
            BuiltIn::ALL
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, field)| FieldSource::BuiltIn(*field))
        };
        self.indices.get(name).map(|&index| FieldSource::Stack(index)).or_else(built_in)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.indices.keys().copied().chain(BuiltIn::ALL.map(|(name, _)| name))
    }

    /// The period of the last step before `end` that has one, or that reads a field with one.
    pub fn period(&self, stack: usize, end: usize) -> Option<[f64; 2]> {
        let mut seen = vec![false; self.list.len()];
        let mut waiting: Vec<_> = self.list[stack].entries[..end].iter().collect();
        while let Some(entry) = waiting.pop() {
            if let Some(period) = entry.step.pattern().period.filter(|_| !entry.is_muted) {
                return Some(period);
            }
            for field in
                entry.reads.iter().filter_map(|(_, name)| self.find(name)).map(FieldSource::stack)
            {
                if !std::mem::replace(&mut seen[field], true) {
                    waiting.extend(&self.list[field].entries);
                }
            }
        }
        None
    }
}
