//! The fields that every recipe has, unless it defines its own of that name.

use super::context::Prefix;
use super::{Context, HEIGHT, Lowered};
use crate::program::{Bounds, Builder, Id, Math};

/// Water that stands less than this many metres above a lake is part of it.
const LAKE_SLACK: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Height,
    Slope,
    Water,
    WaterLevel,
    /// The depth of one kind of water.
    Depth(Body),
    Filled(Filled),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Body {
    Sea,
    Lake,
    River,
}

/// What a step can leave behind besides a height. Where none does, it is 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filled {
    /// The level of a lake or a river.
    Inland,
    /// That of a lake alone.
    Lake,
    Discharge,
    Wetness,
    Sediment,
}

impl BuiltIn {
    pub const ALL: [(&str, Self); 10] = [
        (HEIGHT, Self::Height),
        ("slope", Self::Slope),
        ("water", Self::Water),
        ("water_level", Self::WaterLevel),
        ("discharge", Self::Filled(Filled::Discharge)),
        ("wetness", Self::Filled(Filled::Wetness)),
        ("sediment", Self::Filled(Filled::Sediment)),
        ("sea", Self::Depth(Body::Sea)),
        ("lake", Self::Depth(Body::Lake)),
        ("river", Self::Depth(Body::River)),
    ];

    /// Whether it is known only once every step of the height is.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Height | Self::Slope)
    }
}

impl Context<'_> {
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
                let sea_floor = libm::fmax(-self.bounds(ground).least, 0.0);
                let deepest = if self.erosion().is_some() { f32::MAX.into() } else { sea_floor };
                Ok(self.clamp(depth, Bounds::around([0.0, deepest])))
            }
            BuiltIn::Depth(body) => self.depth_of(body),
            BuiltIn::Filled(field) => {
                Ok(self.filled(field)?.map_or(Builder::ZERO, |(value, _)| value))
            }
        }
    }

    /// All water is of one kind, so the three depths add up to that of `water`.
    fn depth_of(&mut self, body: Body) -> Lowered<Id> {
        let depth = self.built_in(BuiltIn::Water)?;
        let (level, _) = self.water()?;
        let edge = [f32::MIN_POSITIVE.into(), 0.0];
        if body == Body::Sea {
            return Ok(self.math(Math::Below, &[depth, level], &edge));
        }
        let inland = self.math(Math::Above, &[depth, level], &edge);
        let lake = self.built_in(BuiltIn::Filled(Filled::Lake))?;
        let over_lake = self.math(Math::Subtract, &[level, lake], &[]);
        let side = if body == Body::Lake { Math::Below } else { Math::Above };
        Ok(self.math(side, &[inland, over_lake], &[LAKE_SLACK, 0.0]))
    }

    /// The water's level, which where it is dry is the ground's, and the ground.
    fn water(&mut self) -> Lowered<(Id, Id)> {
        let ground = self.height_after(self.here.seen)?;
        let inland = match self.filled(Filled::Inland)? {
            None => Builder::ZERO,
            Some((level, filler)) => {
                let bed = self.height_after(filler + 1)?;
                if bed == ground { level } else { self.within_bed(level, bed) }
            }
        };
        let bounds = self.bounds(ground);
        let ground = self.clamp(ground, bounds);
        let level = self.math(Math::Max, &[inland, ground], &[]);
        Ok((self.math(Math::Max, &[level, Builder::ZERO], &[]), ground))
    }

    /// A level reaches a little past its shore, where a later step's pit would show it as a wall.
    fn within_bed(&mut self, level: Id, bed: Id) -> Id {
        let depth = self.math(Math::Subtract, &[level, bed], &[]);
        self.math(Math::Above, &[level, depth], &[f32::MIN_POSITIVE.into(), 0.0])
    }

    /// What the last step that fills a field leaves in it, and that step's index.
    fn filled(&mut self, field: Filled) -> Lowered<Option<(Id, usize)>> {
        let outer = self.here;
        let steps = self.stacks.height().active().rev();
        for (index, line) in steps.filter(|&(index, line)| index < outer.seen && line.step.fills())
        {
            let input = self.height_after(index)?;
            self.here = Prefix { stack: 0, end: index, ..outer };
            let value = line.step.filled(self, input, field)?;
            self.here = outer;
            if let Some(value) = value {
                return Ok(Some((value, index)));
            }
        }
        Ok(None)
    }
}
