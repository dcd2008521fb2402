//! The quantities that edits change, and which edits change each. The CPU and shaders share these rules.

use super::entry::Traits;
use std::ops::RangeInclusive;

/// The field `road` fades within a metre of a path.
const ROAD_INVERSE_BLEND: f32 = 1.0;

/// A quantity that edits change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum Layer {
    Ground,
    /// The ground with only the edits that move no water.
    StillGround,
    Road,
    Hole,
    /// The weight of poured water, which a later drain takes away.
    Poured,
    /// The level of poured water, times that weight.
    PouredLevel,
    Drained,
    /// The weight of the band with this index among those that the edits name.
    Band(usize),
}

/// A class of edits. They are ordered so that each layer is changed by a range of them.
pub(super) type Tag = usize;

const MOVING_GROUND: Tag = 0;
const MOVING_PATH: Tag = 1;
const STILL_PATH: Tag = 2;
const STILL_GROUND: Tag = 3;
const HOLE: Tag = 4;
const POUR: Tag = 5;
const DRAIN: Tag = 6;
/// Each band has a tag of its own, from this one on.
const FIRST_BAND: Tag = 7;

/// How a layer is composed.
pub(super) struct Rule {
    /// The edits that change it have one of these traits, and one of these tags.
    pub traits: Traits,
    pub tags: RangeInclusive<Tag>,
    /// For a mask, the edits that move it towards 1. The others move it towards 0.
    pub ones: Option<RangeInclusive<Tag>>,
    /// The least reciprocal of a mask's blend.
    pub sharpest: f32,
}

/// The tag of an edit with these traits. `band` gives the index of the band that it paints.
pub(super) fn tag(traits: Traits, band: impl FnOnce() -> usize) -> Option<Tag> {
    if traits.contains(Traits::PAINT) {
        return Some(FIRST_BAND + band());
    }
    let tags = [
        (Traits::MOVING | Traits::PATH, MOVING_PATH),
        (Traits::STILL | Traits::PATH, STILL_PATH),
        (Traits::MOVING, MOVING_GROUND),
        (Traits::STILL, STILL_GROUND),
        (Traits::HOLE, HOLE),
        (Traits::POUR, POUR),
        (Traits::DRAIN, DRAIN),
    ];
    tags.into_iter().find(|(own, _)| traits.contains(*own)).map(|(_, tag)| tag)
}

impl Layer {
    pub(super) fn rule(self) -> Rule {
        let values = |traits, tags| Rule { traits, tags, ones: None, sharpest: 0.0 };
        let mask = |traits, tags, ones| Rule { ones: Some(ones), ..values(traits, tags) };
        let water = Traits::POUR | Traits::DRAIN;
        match self {
            Self::Ground => values(Traits::GROUND, MOVING_GROUND..=STILL_GROUND),
            Self::StillGround => values(Traits::STILL, STILL_PATH..=STILL_GROUND),
            Self::Road => Rule {
                sharpest: ROAD_INVERSE_BLEND,
                ..mask(Traits::PATH, MOVING_PATH..=STILL_PATH, MOVING_PATH..=STILL_PATH)
            },
            Self::Hole => mask(Traits::HOLE, HOLE..=HOLE, HOLE..=HOLE),
            Self::Poured => mask(water, POUR..=DRAIN, POUR..=POUR),
            Self::PouredLevel => values(water, POUR..=DRAIN),
            Self::Drained => mask(Traits::DRAIN, DRAIN..=DRAIN, DRAIN..=DRAIN),
            Self::Band(band) => {
                mask(Traits::PAINT, FIRST_BAND..=Tag::MAX, FIRST_BAND + band..=FIRST_BAND + band)
            }
        }
    }

    /// A number that no other layer has.
    pub fn number(self) -> usize {
        match self {
            Self::Ground => 0,
            Self::StillGround => 1,
            Self::Road => 2,
            Self::Hole => 3,
            Self::Poured => 4,
            Self::PouredLevel => 5,
            Self::Drained => 6,
            Self::Band(band) => 7 + band,
        }
    }
}
