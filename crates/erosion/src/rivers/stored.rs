//! The planes that the pyramid passes between its stages.

use landform_core::drainage::{self, PlaneName};
use serde::{Deserialize, Serialize};

/// Every plane that any stage keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Field {
    /// The height before erosion. On a pooled level it is the lowest in the node's cell.
    Input,
    /// Where that lowest point lies, in cells east of the node.
    East,
    /// Where that lowest point lies, in cells south of the node.
    South,
    /// The ground under drawn water.
    DrawnBed,
    Hardness,
    Rain,
    /// The most that `keep` is anywhere in a node's cell.
    Keep,
    /// See [`Law::aim`](super::heights::Law::aim).
    Aim,
    /// See [`Law::length`](super::heights::Law::length).
    Length,
    /// The ground, also under lakes. It is 0 in the sea.
    Height,
    /// Upstream area in m², weighted by its rain.
    DrainageArea,
    /// Local base level: about the lowest that the input gets nearby.
    BaseLevel,
    /// About the highest that the input gets nearby.
    Summit,
    /// Metres inside a valley's floor, and negative outside it.
    Floor,
    /// Water level of the river that the valley floor belongs to.
    FloorLevel,
    /// The level of the lake that covers a node, or 0.
    Lake,
    /// Metres from kept ground.
    Clearance,
    /// How far waves would cut back a coast here, or the negated width of its beach.
    Coast,
}

impl PlaneName for Field {
    type Level = f64;
}

pub(super) type StageTile = drainage::StageTile<Field>;
pub(super) type View<'a> = drainage::View<'a, Field>;
pub(super) type Reach = drainage::Reach<f64>;
pub(super) type Network = drainage::Network<f64>;
