//! The planes that the pyramid passes between its stages.

use landform_core::drainage::{self, PlaneName};
use serde::{Deserialize, Serialize};

/// Every plane that any stage keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Field {
    /// The height before erosion.
    Input,
    Hardness,
    Rain,
    /// The most that `keep` is anywhere in a node's cell.
    Keep,
    Slope,
    /// The ground, also under lakes. It is 0 in the sea.
    Height,
    /// Upstream area in m², weighted by its rain.
    DrainageArea,
    /// Local base level: about the lowest that the input gets nearby.
    BaseLevel,
    /// Metres inside a valley's floor, and negative outside it.
    Floor,
    /// Water level of the river that the valley floor belongs to.
    FloorLevel,
    /// The level of a lake here or nearby, or 0.
    Lake,
    /// The greatest depth that the lake may have. Negative where it may not reach.
    Basin,
    /// Metres from kept ground.
    Clearance,
    /// Height of the cliff that a coast here would have, or the negated width of its beach.
    Coast,
}

impl PlaneName for Field {
    type Level = f32;
    type History = ();
}

pub(super) type StageTile = drainage::StageTile<Field>;
pub(super) type View<'a> = drainage::View<'a, Field>;
