//! The fields that every recipe has, unless it defines its own of that name.

use super::climate::ClimateField;
use super::edited_water::EditedWater;
use super::{Context, Filled, HEIGHT, Lowered, Role};
use landform_core::lowering::ClimatePart;
use landform_core::program::{Bounds, Builder, Id, Math};

/// Water that stands less than this many metres above a lake is part of it.
pub(super) const LAKE_SLACK: f64 = 0.01;

/// A built-in field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Height,
    Slope,
    Water,
    WaterLevel,
    /// The depth of one kind of water.
    Depth(WaterBody),
    Filled(Filled),
    Curvature,
    Occlusion,
    Aspect,
    Shore,
    Hole,
    Climate(ClimateField),
}

/// A kind of body of water.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WaterBody {
    Sea,
    Lake,
    River,
}

impl BuiltIn {
    pub const ALL: [(&str, Self); 33] = [
        (HEIGHT, Self::Height),
        ("slope", Self::Slope),
        ("water", Self::Water),
        ("water_level", Self::WaterLevel),
        ("discharge", Self::Filled(Filled::Discharge)),
        ("current", Self::Filled(Filled::Current)),
        ("wetness", Self::Filled(Filled::Wetness)),
        ("sediment", Self::Filled(Filled::Sediment)),
        ("sea", Self::Depth(WaterBody::Sea)),
        ("lake", Self::Depth(WaterBody::Lake)),
        ("river", Self::Depth(WaterBody::River)),
        ("road", Self::Filled(Filled::Road)),
        ("flow", Self::Filled(Filled::Flow)),
        ("wear", Self::Filled(Filled::Wear)),
        ("deposits", Self::Filled(Filled::Deposits)),
        ("rock", Self::Filled(Filled::Rock)),
        ("scree", Self::Filled(Filled::Scree)),
        ("curvature", Self::Curvature),
        ("occlusion", Self::Occlusion),
        ("aspect", Self::Aspect),
        ("shore", Self::Shore),
        ("bars", Self::Filled(Filled::Bars)),
        ("floodplain", Self::Filled(Filled::Floodplain)),
        ("marsh", Self::Filled(Filled::Marsh)),
        ("ice", Self::Filled(Filled::Ice)),
        ("site", Self::Filled(Filled::Site)),
        ("temperature", Self::Climate(ClimateField::Temperature)),
        ("summer", Self::Climate(ClimateField::Summer)),
        ("precipitation", Self::Filled(Filled::Climate(ClimatePart::Precipitation))),
        ("moisture", Self::Climate(ClimateField::Moisture)),
        ("salt", Self::Climate(ClimateField::Salt)),
        ("snow", Self::Climate(ClimateField::Snow)),
        ("hole", Self::Hole),
    ];

    /// Whether the field is known only after every step of the height.
    pub fn is_final(self) -> bool {
        matches!(
            self,
            Self::Height | Self::Slope | Self::Curvature | Self::Occlusion | Self::Aspect
        )
    }

    /// Whether the field takes so many nodes or tiles that it is lowered only when it is asked for.
    pub fn is_costly(self) -> bool {
        matches!(self, Self::Curvature | Self::Occlusion | Self::Shore)
    }
}

impl Context<'_> {
    /// Lowers a built-in field.
    pub fn built_in(&mut self, field: BuiltIn) -> Lowered<Id> {
        match field {
            BuiltIn::Height => self.height(),
            BuiltIn::Slope => {
                let gradient = self.gradient(Self::height)?;
                Ok(self.math(Math::Steepness, &gradient, &[]))
            }
            BuiltIn::WaterLevel => Ok(self.water()?.0),
            BuiltIn::Water => {
                let (level, ground) = self.water()?;
                let depth = self.math(Math::Subtract, &[level, ground], &[]);
                let sea_floor = if self.globals.has_sea {
                    libm::fmax(-self.bounds(ground).least, 0.0)
                } else {
                    0.0
                };
                let deepest = if self.erosion().is_some() {
                    f32::MAX.into()
                } else if self.follows(&[Role::Water]) || self.has_edited_water() {
                    self.bounds(depth).most
                } else {
                    sea_floor
                };
                Ok(self.clamp(depth, Bounds::around([0.0, deepest])))
            }
            BuiltIn::Depth(body) => self.depth_of(body),
            BuiltIn::Filled(
                field @ (Filled::Road
                | Filled::Flow
                | Filled::Wear
                | Filled::Deposits
                | Filled::Rock
                | Filled::Scree
                | Filled::Bars
                | Filled::Floodplain
                | Filled::Marsh),
            ) => {
                let mask = self.filled(field)?;
                Ok(self.spanning(mask, Bounds::UNIT))
            }
            BuiltIn::Filled(Filled::Current) => {
                let speed = self.filled(Filled::Current)?;
                if speed == Builder::ZERO {
                    return Ok(speed);
                }
                let river = self.depth_of(WaterBody::River)?;
                Ok(self.math(Math::Pick, &[speed, Builder::ZERO, river], &[]))
            }
            BuiltIn::Filled(field) => self.filled(field),
            BuiltIn::Curvature => self.curvature(),
            BuiltIn::Occlusion => self.occlusion(),
            BuiltIn::Aspect => {
                let gradient = self.gradient(Self::height)?;
                Ok(self.math(Math::Bearing, &gradient, &[]))
            }
            BuiltIn::Shore => self.shore(),
            BuiltIn::Hole => Ok(self.hole()),
            BuiltIn::Climate(field) => self.climate(field),
        }
    }

    /// The depth of one kind of water. Each position has one kind, so the three depths sum to
    /// `water`.
    fn depth_of(&mut self, body: WaterBody) -> Lowered<Id> {
        let depth = self.built_in(BuiltIn::Water)?;
        let (level, _) = self.water()?;
        let edge = [f32::MIN_POSITIVE.into(), 0.0];
        let inland = match (body, self.globals.has_sea) {
            (WaterBody::Sea, true) => return Ok(self.math(Math::Below, &[depth, level], &edge)),
            (WaterBody::Sea, false) => return Ok(Builder::ZERO),
            (_, true) => self.math(Math::Above, &[depth, level], &edge),
            (_, false) => depth,
        };
        let mut lake = self.built_in(BuiltIn::Filled(Filled::Lake))?;
        if self.has_edited_water() {
            let ground = self.unedited_ground()?;
            let standing = self.edited_water(ground)?.standing;
            lake = self.math(Math::Max, &[lake, standing], &[]);
        }
        let over_lake = self.math(Math::Subtract, &[level, lake], &[]);
        let side = if body == WaterBody::Lake { Math::Below } else { Math::Above };
        Ok(self.math(side, &[inland, over_lake], &[LAKE_SLACK, 0.0]))
    }

    /// The water level, which on dry land equals the height, and the height of the ground.
    fn water(&mut self) -> Lowered<(Id, Id)> {
        if self.has_edited_water() {
            let ground = self.unedited_ground()?;
            let EditedWater { ground, level, .. } = self.edited_water(ground)?;
            return Ok((self.math(Math::Max, &[level, ground], &[]), ground));
        }
        let ground = self.height_after(self.cursor.visible_steps)?;
        let inland = self.filled(Filled::Inland)?;
        let bounds = self.bounds(ground);
        let ground = self.clamp(ground, bounds);
        let ground = self.edited(ground)?;
        let level = self.math(Math::Max, &[inland, ground], &[]);
        let sea = self.dry();
        Ok((self.math(Math::Max, &[level, sea], &[]), ground))
    }
}
