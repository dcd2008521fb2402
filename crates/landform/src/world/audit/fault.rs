//! The faults that an audit reports, and their messages.

use super::blame::Blamed;
use super::{Finding, World};
use crate::build::Role;
use landform_core::base::Problem;
use std::collections::BTreeSet;

/// A place where a world breaks a rule of water.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The place, as (x, z).
    pub position: [f64; 2],
    /// The fault's height in metres.
    pub size: f32,
    /// The index in the recipe's `height` of the step at fault, or `None` if an edit is at fault.
    pub step: Option<usize>,
    /// A warning with the step's line, the place, and how to mend it.
    pub problem: Problem,
}

/// A way in which a world can break a rule of water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The ground jumps, though no step asks for that.
    GroundJump,
    /// Water stands above the dry ground beside it.
    WaterWall,
    /// The water's surface jumps.
    WaterStep,
    /// A lake is not level.
    TiltedLake,
    /// A river's surface rises downstream.
    RisingRiver,
    /// A river ends short of the water that its mouth names.
    DeadEnd,
    /// A listed river, lake or crossing has no water at its level.
    MissingWater,
    /// Water belongs to no listed river or lake.
    UnlistedWater,
    /// Water stands above a road, so no crossing can describe it.
    FloodedRoad,
}

impl FaultKind {
    /// The number of the rule that this breaks, from 1 to 4: see [`World::audit`].
    pub fn rule(self) -> u32 {
        match self {
            Self::GroundJump => 1,
            Self::WaterWall | Self::WaterStep => 2,
            Self::TiltedLake | Self::RisingRiver | Self::DeadEnd => 3,
            Self::MissingWater | Self::UnlistedWater | Self::FloodedRoad => 4,
        }
    }

    fn describe(self, size: f32) -> String {
        let size = format!("{size:.*} m", if size < 1.0 { 2 } else { 1 });
        match self {
            Self::GroundJump => format!("makes the ground jump by {size}"),
            Self::WaterWall => format!("leaves a wall of water {size} high"),
            Self::WaterStep => format!("makes the water's surface jump by {size}"),
            Self::TiltedLake => format!("tilts a lake by {size}"),
            Self::RisingRiver => format!("makes a river climb by {size}"),
            Self::DeadEnd => format!("ends a river {size} deep short of its mouth"),
            Self::MissingWater => format!("leaves listed water {size} from what is sampled"),
            Self::UnlistedWater => format!("leaves water {size} deep in no listed river or lake"),
            Self::FloodedRoad => format!("leaves a road under {size} of water"),
        }
    }
}

/// The largest finding of each kind and step, the largest first.
pub(super) fn worst(world: &World, mut blamed: Vec<Blamed>) -> Vec<Fault> {
    blamed.sort_by(|(_, a), (_, b)| b.size.total_cmp(&a.size));
    let mut seen = BTreeSet::new();
    blamed.retain(|(step, finding)| seen.insert((*step, finding.kind)));
    blamed.into_iter().map(|(step, finding)| fault(world, step, finding)).collect()
}

fn fault(world: &World, step: Option<usize>, Finding { kind, at, size, .. }: Finding) -> Fault {
    let is_of_sites = step == Some(world.recipe().height.len());
    let step = step.filter(|_| !is_of_sites);
    let own = step.map(|index| &world.recipe().height[index]);
    let cure = match own.map(|step| step.behaviour().role()) {
        None if is_of_sites => "give the nearest kind of site another `seed`",
        None => "keep edits clear of the water there",
        Some(Some(Role::Road)) => "move its points away from there",
        Some(Some(Role::Erosion)) => "give it another `seed`, or `keep` that place",
        Some(_) if kind == FaultKind::FloodedRoad => "move the road below this step",
        Some(Some(Role::Water)) if kind == FaultKind::GroundJump => {
            "give its banks a wider `blend`"
        }
        Some(Some(Role::Water)) => "move it clear of the other water there, or change its level",
        Some(Some(Role::Surface | Role::Climate) | None) => {
            "move it above the water's step, or keep it away with a `mask`"
        }
    };
    let [other, part] =
        if is_of_sites { ["a site or its road", "/sites"] } else { ["an edit", "/height"] };
    let subject = own.map_or(other.into(), |step| format!("this {}", step.parts().0.name));
    // Adding zero turns -0 into 0.
    let [x, z] = at.map(|part| (10.0 * part).round() / 10.0 + 0.0);
    let message = format!("{subject} {} at {x},{z}; {cure}", kind.describe(size));
    let path = step.map_or(part.into(), |index| format!("/height/{index}"));
    Fault { kind, position: at, size, step, problem: world.problem(&path, &message) }
}
