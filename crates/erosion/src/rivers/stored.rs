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
    /// How much higher a climate puts the snow line than the world's usual one.
    SnowRise,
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
    /// The height of the floors and walls of glacial troughs.
    Trough,
    /// The depth of today's glaciers, which is negative beside them.
    Ice,
}

/// What a reach passes on to the finer levels, besides its place and its size.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    /// The fraction of the phase of the river's meanders; see `phases`.
    pub phase: f32,
    /// The level that gave the river its meanders, or found no room for them. It is 0 until then.
    pub meander_level: u8,
    /// How freely the river meanders, from 0 to 1.
    pub freedom: f32,
    /// The mean height of the land that drains through the reach. It is 0 in a world with no glaciers.
    pub basin_height: f32,
    /// See [`Field::SnowRise`].
    pub snow_rise: f32,
    /// Whether a level has cut its glacier's trough.
    pub has_trough: bool,
    /// What holds back a basin above the reach, on the level that cut its trough.
    pub lip: Lip,
}

/// The lower end of a basin that a glacier has dug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Lip {
    #[default]
    None,
    Rock,
    /// The glacier ended here, or paused in its retreat.
    Moraine,
}

impl PlaneName for Field {
    type Level = f64;
    type History = History;
}

pub(super) type StageTile = drainage::StageTile<Field>;
pub(super) type View<'a> = drainage::View<'a, Field>;
pub(super) type Reach = drainage::Reach<f64, History>;
pub(super) type Network = drainage::Network<f64, History>;
