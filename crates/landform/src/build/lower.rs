//! The [`Lower`] trait, through which the rest of the library asks a step what it does.

use super::{Assets, Context, Filled, Lowered, Version, Waterline};
use crate::shapes::{Capture, Feature, Figure};
use landform_core::base::Diagnostic;
use landform_core::lowering::{Land, Map};
use landform_core::program::{Bounds, Frame, Id};
use std::sync::Arc;

/// A step's behaviour. It either changes the value so far, or displaces where that value is
/// sampled.
pub(crate) trait Lower {
    /// The value after this step.
    fn lower(&self, _cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(input)
    }

    /// A value that is above 0 wherever the step changes anything, if that saves evaluating it elsewhere.
    fn touches(&self, _cx: &mut Context<'_>) -> Lowered<Option<Id>> {
        Ok(None)
    }

    /// Whether the step displaces the steps above, which are then evaluated in [`Self::frame`].
    fn displaces(&self) -> bool {
        false
    }

    /// The frame that a displacing step evaluates the steps above in.
    fn frame(&self, cx: &mut Context<'_>) -> Lowered<Frame> {
        Ok(cx.frame())
    }

    /// The furthest that [`Self::frame`] moves along an axis, in metres.
    fn reach(&self) -> f64 {
        0.0
    }

    /// The seed, period and animation of the step's random pattern.
    fn pattern(&self) -> Pattern {
        Pattern::default()
    }

    /// Where the step leaves land, if that is something that version 1's `Erode` can work on.
    fn land(&self, _cx: &Context<'_>) -> Option<Land> {
        None
    }

    /// The size of the land that the step makes, if it determines one.
    fn scale(&self, _assets: &Assets) -> Option<Scale> {
        None
    }

    /// The elevation map that the step imports.
    fn map(&self, _assets: &Assets) -> Option<Map> {
        None
    }

    /// The width of the cells of the tectonic plates that the step makes.
    fn plates(&self) -> Option<f64> {
        None
    }

    /// Whether the step is a sketch, painted over other land.
    fn is_sketch(&self) -> bool {
        false
    }

    /// The shape that the step adds, if that is all that it does. Consecutive shapes share a
    /// spatial index.
    fn figure(&self) -> Option<Figure> {
        None
    }

    /// The step's role, if it fills built-in fields that the steps below it can read.
    fn role(&self) -> Option<Role> {
        None
    }

    /// A filled field after this step. `input` is the stack's value before the step, and `before`
    /// is the field as the steps above left it.
    fn fill(&self, _cx: &mut Context<'_>, _input: Id, _field: Filled, before: Id) -> Lowered<Id> {
        Ok(before)
    }

    /// Whether the step's value is meant to jump, as at the edge of a shape with no `blend`.
    fn asks_for_jumps(&self) -> bool {
        false
    }

    /// Whether the step is applied only after the steps below it that make water.
    fn waits_for_water(&self, _: Version) -> bool {
        false
    }

    /// The lake, river or road that the step draws, for queries to find.
    fn feature(&self, _cx: &mut Context<'_>) -> Lowered<Option<Feature>> {
        Ok(None)
    }

    /// The edge of the water that the step draws, which later steps ease out at.
    fn waterline(&self, _cx: &mut Context<'_>) -> Lowered<Option<Waterline>> {
        Ok(None)
    }

    /// The shores of `Erode`'s lakes that a road would cut down, if it is below `Erode`.
    fn undercut_shores(&self, _cx: &mut Context<'_>) -> Lowered<Option<Waterline>> {
        Ok(None)
    }

    /// The plan by which the step takes over earlier water, if any can be near.
    fn capture(&self, _cx: &mut Context<'_>) -> Lowered<Option<Arc<Capture>>> {
        Ok(None)
    }

    /// How the step's change eases out at the water above it.
    fn bank(&self) -> Bank {
        Bank::Wide
    }

    /// Whether the step makes the ground level, so that with a mask it is a pad.
    fn is_level(&self) -> bool {
        false
    }

    /// Whether the output depends only on the input's value, and rises with it within `_input`.
    fn keeps_order(&self, _input: Bounds) -> bool {
        false
    }

    /// Whether the step computes tiles, from a separate program.
    fn is_simulated(&self) -> bool {
        false
    }

    /// How much of a recipe-wide budget the step uses.
    fn usage(&self, _: Budget) -> f64 {
        0.0
    }

    /// Checks how the parameters fit together. Each alone is already within its limits.
    fn check(&self) -> Check {
        Ok(())
    }

    /// A warning of why the step may not give what is meant, on a `map` with these corners.
    fn warning(&self, _cx: &mut Context<'_>, _map: [[f64; 2]; 2]) -> Lowered<Option<Diagnostic>> {
        Ok(None)
    }
}

/// The bank over which a step's change eases out at earlier water.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bank {
    /// As wide as the change needs, to be gentle.
    Wide,
    /// The step passes its change through [`Context::sheltered`], and needs no wider bank. That suits a
    /// step whose cliffs or gullies belong right beside a river.
    Sheltered,
    /// Within a cell of the water. That suits a step which by itself comes to meet the old ground there.
    Narrow,
}

/// A quantity that is limited for all of a recipe's steps together, so that it fits in a gigabyte.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Budget {
    Points,
    RoadMetres,
    RiverMetres,
    /// The number of `Weather` steps. Each needs the one above it over a wider area.
    Weathers,
    Blurs,
    Likes,
    Plates,
}

/// The kind of effect that a step has on the built-in fields.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Erosion,
    /// A lake or a river.
    Water,
    Road,
    Climate,
    /// Fills only masks, which can be displaced and masked along with the land.
    Surface,
}

/// How large the land is that a step makes, in metres.
#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// The step adds features of this size.
    Features(f64),
    /// The step cuts the land above it into islands of this size.
    Islands(f64),
    /// The step adds a map with these corners, and has no data beyond them.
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
    /// A pattern that is not animated and never repeats.
    pub fn pinned(seed: Option<u64>) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn is_animated(&self) -> bool {
        self.flow != 0.0 || self.scroll != [0.0; 2] || self.evolve != 0.0
    }
}

/// The result of checking a step. The error is the parameter to point at, and the message.
pub(crate) type Check = Result<(), (&'static str, String)>;

pub(crate) fn ensure(holds: bool, param: &'static str, message: &str) -> Check {
    if holds { Ok(()) } else { Err((param, message.to_owned())) }
}
