//! Rivers and lakes, as queries give them.

/// What a square metre of land adds to a river, in m³/s: one metre of rain a year.
pub(super) const RUNOFF: f64 = 1.0 / 31_557_600.0;

/// The rivers and the lakes of an area.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Waters {
    /// Its rivers.
    pub rivers: Vec<River>,
    /// The lakes whose rectangle reaches into it.
    pub lakes: Vec<Lake>,
}

/// One stream, from its source or a lake's outlet down to its mouth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// Two or more, about one cell of the bake apart. The water never rises along them.
    pub points: Vec<RiverPoint>,
    /// What it flows into.
    pub mouth: Mouth,
}

/// A place in the middle of a river.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RiverPoint {
    /// (x, y, z), where y is the water level.
    pub position: [f64; 3],
    /// From bank to bank, in metres.
    pub width: f32,
    /// In m³/s, if one metre of rain runs off each year.
    pub discharge: f32,
}

/// Where a river ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mouth {
    /// In the sea.
    Sea,
    /// In a lake.
    Lake,
    /// At the border of what was eroded.
    Border,
    /// In a larger river, which has its last point too.
    River,
}

/// Standing water above sea level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// The height of its surface.
    pub level: f32,
    /// Its surface, in m².
    pub area: f64,
    /// Where it is deepest, as (x, z).
    pub deepest: [f64; 2],
    /// Where it overflows.
    pub outlet: [f64; 2],
    /// The north-west and the south-east corner of a rectangle around it.
    pub corners: [[f64; 2]; 2],
}

impl River {
    /// Whether one of its points lies in an area.
    pub(super) fn touches(&self, [from, to]: [[f64; 2]; 2]) -> bool {
        self.points.iter().any(|&RiverPoint { position: [x, _, z], .. }| {
            (from[0]..=to[0]).contains(&x) && (from[1]..=to[1]).contains(&z)
        })
    }
}

impl Lake {
    /// Whether its rectangle reaches into an area.
    pub(super) fn touches(&self, [from, to]: [[f64; 2]; 2]) -> bool {
        (0..2).all(|axis| self.corners[0][axis] <= to[axis] && self.corners[1][axis] >= from[axis])
    }
}
