//! The only place where behaviour depends on the recipe version.
//!
//! Saved recipes produce identical terrain in later releases. So code never compares version
//! numbers: it asks here for the behaviour that differs, and each answer lists every version.

use landform_core::engine::Engine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One = 1,
    Two = 2,
    Three = 3,
}

/// How far steps go to respect the water above them in the stack.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WaterRules {
    /// The ground changes only beside water that a step would break, so that saved land stays.
    Local,
    /// Lakes and rivers stay whole, between gentle banks, or move together with all the land.
    Whole,
}

impl WaterRules {
    /// The mean gradient of the bank over which a step's change eases out.
    pub fn bank_gradient(self) -> f64 {
        match self {
            Self::Local => 1.0,
            Self::Whole => 0.35,
        }
    }

    /// The height in metres above which a river's bank slopes out into other water, rather than end
    /// at its shore.
    pub fn max_sheer_bank(self) -> f64 {
        match self {
            Self::Local => 2.0,
            Self::Whole => 0.6,
        }
    }

    /// The greatest mean gradient from a drawn water's bank to the rim of an earlier drawn lake.
    pub fn max_rim_gradient(self) -> f64 {
        match self {
            Self::Local => 2.5,
            Self::Whole => 0.6,
        }
    }
}

impl Version {
    pub const NEWEST: Self = Self::Three;

    pub fn new(number: u32) -> Option<Self> {
        match number {
            1 => Some(Self::One),
            2 => Some(Self::Two),
            3 => Some(Self::Three),
            _ => None,
        }
    }

    /// Whether a GeoTIFF's cells are square if their sides differ only by rounding. That moves no
    /// sample noticeably, but saved worlds' fingerprints and last bits depend on it.
    pub fn rounds_cells(self) -> bool {
        match self {
            Self::One => true,
            Self::Two | Self::Three => false,
        }
    }

    /// Whether exported water masks use a 16-bit range that makes them visible, instead of their
    /// bounds.
    pub fn fits_water_masks(self) -> bool {
        match self {
            Self::One => false,
            Self::Two | Self::Three => true,
        }
    }

    /// Whether `Erode` is held to the rules of water. Earlier engines are exempt, since their land
    /// is saved in users' files.
    pub fn erodes_by_the_rules_of_water(self) -> bool {
        match self {
            Self::One | Self::Two => false,
            Self::Three => true,
        }
    }

    pub fn water_rules(self) -> WaterRules {
        match self {
            Self::One | Self::Two => WaterRules::Local,
            Self::Three => WaterRules::Whole,
        }
    }

    /// The default of a `River`'s `downhill` and `captures`.
    pub fn guides_rivers(self) -> bool {
        match self {
            Self::One | Self::Two => false,
            Self::Three => true,
        }
    }

    /// Whether a `Lake` or a `River` above `Erode` becomes part of its network.
    pub fn erosion_takes_drawn_water(self) -> bool {
        self.engine().is_some_and(|engine| engine.takes_in_water())
    }

    /// Whether a `Road` by default waits for all water, builds bridges, limits its bends and avoids
    /// hairpins. Each of those can move a saved road.
    pub fn engineers_roads(self) -> bool {
        match self {
            Self::One | Self::Two => false,
            Self::Three => true,
        }
    }

    /// Whether a `River`'s discharge follows from its depth as well as from its width.
    pub fn gauges_rivers(self) -> bool {
        match self {
            Self::One | Self::Two => false,
            Self::Three => true,
        }
    }

    /// The engine behind `Erode`. `None` if this build of the library lacks it.
    pub fn engine(self) -> Option<&'static dyn Engine> {
        match self {
            #[cfg(feature = "legacy")]
            Self::One => Some(&landform_legacy::IslandEngine),
            #[cfg(feature = "legacy")]
            Self::Two => Some(&landform_legacy::RiverEngine),
            #[cfg(not(feature = "legacy"))]
            Self::One | Self::Two => None,
            Self::Three => Some(&landform_erosion::StreamPowerEngine),
        }
    }
}
