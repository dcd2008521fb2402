//! The channels that are read from a bake.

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
    /// 1 on a river, and fading to 0 over its bank. Unlike `dry`, it leaves out creeks with no water.
    riverside,
}

/// Number of channels before `discharge`. Most reads need only these.
pub(super) const BEFORE_FIELDS: usize = 8;
