//! The channels that are read from surface tiles.

landform_core::surface! {
    /// Height of the hillsides, less the share of the input that gentle erosion keeps.
    hillside,
    /// Height of floors and fans, which lies under the hillsides where there are none.
    fill,
    /// Share of the input that erosion replaces.
    weight,
    /// Share of the detail that is added.
    roughness,
    /// Rock exposure: from 0, where the rock lies deep, to 1, where none of it is covered.
    rock,
    /// Height of a river's bed, and beside the river the level of its water.
    bed,
    /// 1 in open water, where a river is level with the sea or a lake and needs no bank.
    merged,
    /// Blend from the river's bed, at 0, to the land, at 1.
    dry,
    /// The least height of the ground, which holds the lakes.
    floor,
    /// The level of a river, or 0.
    river,
    /// The level of a lake that may cover the ground here, or 0.
    lake,
    /// The mean speed in m/s of a river within a few cells, or 0.
    current,
    /// 1 on and beside water, and 0 a few cells from it.
    shelter,
    /// Discharge in m³/s.
    discharge,
    /// Wetness of the ground, from 0 to 1.
    wetness,
    /// Sediment cover, from 0 to 1.
    sediment,
    /// Scree cover, from 0 to 1. It is -1 in each cell that a lake may cover.
    scree,
    /// 1 on a floodplain, and 2 on a marsh. On a glacier it is the negated depth of the ice.
    cover,
    /// 1 on a river's bars.
    bars,
    /// The finest level's cell over that of the tile that is read. A preview reads tiles of any level.
    fineness,
}

/// Number of channels before `current`. The ground and the water level need only these.
pub(super) const BEFORE_FIELDS: usize = 11;
