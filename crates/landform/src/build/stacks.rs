//! A recipe's stacks of steps, as lowering sees them.

use super::{BuiltIn, Lower};
use crate::shapes::Figure;
use std::collections::BTreeMap;

/// The height comes first, and then each field in the order of their names.
pub(crate) struct Stacks<'a> {
    pub list: Vec<Stack<'a>>,
    /// The place of each field in the list.
    pub indices: BTreeMap<&'a str, usize>,
}

pub(crate) struct Stack<'a> {
    pub name: &'a str,
    pub path: String,
    pub lines: Vec<Line<'a>>,
}

pub(crate) struct Line<'a> {
    pub step: &'a dyn Lower,
    pub mask: Option<&'a str>,
    pub is_muted: bool,
    /// Its part of the seed.
    pub seed: u64,
    /// Each parameter that names a field, and that name. A muted step reads none.
    pub reads: Vec<(&'static str, String)>,
    /// The index of the nearest step above it that fills fields, even if that is muted.
    pub filler: Option<usize>,
    /// The shape that it adds, if that is all that it does.
    pub figure: Option<Figure>,
}

/// What a field's name stands for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Stack(usize),
    BuiltIn(BuiltIn),
}

impl Meaning {
    /// The stack that it comes from.
    pub fn stack(self) -> usize {
        match self {
            Self::Stack(index) => index,
            Self::BuiltIn(_) => 0,
        }
    }
}

impl<'a> Stack<'a> {
    /// The steps that are not muted, each with its index.
    pub fn active(&self) -> impl DoubleEndedIterator<Item = (usize, &Line<'a>)> {
        self.lines.iter().enumerate().filter(|(_, line)| !line.is_muted)
    }
}

impl<'a> Stacks<'a> {
    pub fn height(&self) -> &Stack<'a> {
        &self.list[0]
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

    /// The period of the last step before `end` that has one, or that reads a field with one.
    pub fn period(&self, stack: usize, end: usize) -> Option<[f64; 2]> {
        let mut seen = vec![false; self.list.len()];
        let mut waiting: Vec<_> = self.list[stack].lines[..end].iter().collect();
        while let Some(line) = waiting.pop() {
            if let Some(period) = line.step.pattern().period.filter(|_| !line.is_muted) {
                return Some(period);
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
