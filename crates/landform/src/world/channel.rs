//! The channels that can be sampled from a world.

use super::World;
use landform_core::base::{Error, Result, suggestion};

/// A value that can be sampled at every position of a world.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// Height above sea level, in metres.
    Height,
    /// Slope in degrees, measured over the recipe's `slope_step`.
    Slope,
    /// The eastward gradient in metres per metre, measured over the recipe's `slope_step`.
    RiseEast,
    /// The southward gradient in metres per metre, measured over the recipe's `slope_step`.
    RiseSouth,
    /// The water level of the sea, a lake or a river. On dry land it equals the height.
    WaterLevel,
    /// Water depth in metres, or 0 on dry land.
    WaterDepth,
    /// The index in [`World::bands`](crate::World::bands) of the band with the greatest weight.
    Band,
    /// The weight of the band with this index. The weights of all bands sum to 1.
    Weight(usize),
    /// The colour's red in sRGB, from 0 to 1.
    Red,
    /// The colour's green in sRGB, from 0 to 1.
    Green,
    /// The colour's blue in sRGB, from 0 to 1.
    Blue,
    /// The colour's opacity, from 0 to 1.
    Alpha,
    /// The field of this name.
    Field(String),
    /// The weight that the band with this index would have if there were no water bands, so that
    /// the ground continues under water. The weights of
    /// [`World::ground_bands`](crate::World::ground_bands) sum to 1.
    GroundWeight(usize),
    /// The total weight of all bands of this [material](crate::World::materials).
    Material(crate::recipe::Material),
    /// As [`Self::Band`], if there were no water bands.
    GroundBand,
    /// The mean speed of a river in m/s, or 0 elsewhere.
    WaterSpeed,
}

impl Channel {
    /// The four channels of the colour.
    pub const COLOR: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];

    /// Looks up a channel by name. A field hides any other channel of its name, except `height`.
    pub(super) fn named(world: &World, name: &str) -> Result<Self> {
        const PLAIN: [(&str, Channel); 9] = [
            ("height", Channel::Height),
            ("band", Channel::Band),
            ("ground_band", Channel::GroundBand),
            ("red", Channel::Red),
            ("green", Channel::Green),
            ("blue", Channel::Blue),
            ("alpha", Channel::Alpha),
            ("rise_east", Channel::RiseEast),
            ("rise_south", Channel::RiseSouth),
        ];
        if name != "height" && world.fields().any(|field| field == name) {
            return Ok(Self::Field(name.into()));
        }
        let plain = PLAIN.map(|(name, channel)| (name.to_owned(), channel));
        let bands = world.bands().iter().enumerate();
        let weights =
            bands.map(|(index, band)| (format!("weight:{}", band.name), Self::Weight(index)));
        let others: Vec<_> = plain.into_iter().chain(weights).collect();
        let found = others.iter().find(|(own, _)| own == name);
        found.map(|(_, channel)| channel.clone()).ok_or_else(|| {
            let names: Vec<_> =
                world.fields().chain(others[1..].iter().map(|(own, _)| &**own)).collect();
            Error::Argument(format!("no channel is called {name:?}; {}", suggestion(name, names)))
        })
    }
}
