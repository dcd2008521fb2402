//! What the rest of the library can ask of a step.

use super::{Assets, Context, Filled, Lowered};
use crate::erosion::island::Land;
use crate::program::{Frame, Id};

/// What a step does. It either changes the value so far, or moves where that value is read.
pub(crate) trait Lower {
    /// The value after this step.
    fn lower(&self, _cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(input)
    }

    /// Whether the steps above are read in [`Self::frame`].
    fn moves(&self) -> bool {
        false
    }

    fn frame(&self, cx: &mut Context<'_>) -> Lowered<Frame> {
        Ok(cx.frame())
    }

    /// The furthest that [`Self::frame`] moves along an axis, in metres.
    fn reach(&self) -> f64 {
        0.0
    }

    fn pattern(&self) -> Pattern {
        Pattern::default()
    }

    /// Where the step leaves land, if that is something that version 1's `Erode` can work on.
    fn land(&self, _cx: &Context<'_>) -> Option<Land> {
        None
    }

    fn scale(&self, _assets: &Assets) -> Option<Scale> {
        None
    }

    /// Whether it fills built-in fields, which the steps below it can then read.
    fn fills(&self) -> bool {
        false
    }

    /// What it fills a field with, given the value before it.
    fn filled(&self, _cx: &mut Context<'_>, _input: Id, _field: Filled) -> Lowered<Option<Id>> {
        Ok(None)
    }

    /// Checks how the parameters fit together. Each alone is already within its limits.
    fn check(&self) -> Check {
        Ok(())
    }
}

/// How large the land is that a step makes, in metres.
#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// It adds features of this size.
    Features(f64),
    /// It cuts whatever is above it into islands of this size.
    Islands(f64),
    /// It adds a map with these corners, beyond which it knows nothing.
    Map([[f64; 2]; 2]),
}

/// How a step's random pattern is pinned, repeats and moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pattern {
    pub seed: Option<u64>,
    pub period: Option<[f64; 2]>,
    pub flow: f64,
    pub scroll: [f64; 2],
    pub evolve: f64,
}

impl Pattern {
    /// One that stands still and never repeats.
    pub fn pinned(seed: Option<u64>) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn is_animated(&self) -> bool {
        self.flow != 0.0 || self.scroll != [0.0; 2] || self.evolve != 0.0
    }
}

/// An error is the parameter to point at, and the message.
pub(crate) type Check = Result<(), (&'static str, String)>;

pub(crate) fn ensure(holds: bool, param: &'static str, message: &str) -> Check {
    if holds { Ok(()) } else { Err((param, message.to_owned())) }
}
