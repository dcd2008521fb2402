//! The channels that are read from surface tiles.

landform_core::surface! {
    /// Height without river beds and detail.
    ground,
    /// Share of the input that erosion replaces.
    weight,
    /// Share of the detail that is added.
    roughness,
    /// The height of a river's bed.
    bed,
    /// Blend from the river's bed, at 0, to the ground, at 1.
    dry,
    /// Rock exposure: from 0, where the rock lies deep, to 1, where none of it is covered.
    rock,
    /// The ground's gradient towards the east.
    east,
    /// The ground's gradient towards the south.
    south,
    /// The level of a lake or a river, or 0.
    water,
    /// Discharge in m³/s.
    discharge,
    /// Wetness of the ground, from 0 to 1.
    wetness,
    /// Sediment cover, from 0 to 1.
    sediment,
    /// The level of a lake alone, or 0.
    lake,
    /// Scree cover, from 0 to 1.
    scree,
}

/// Number of channels before `east`. Most reads need only these.
pub(super) const BEFORE_GRADIENT: usize = 6;
