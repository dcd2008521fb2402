//! The numbers that decide how eroded land looks.

/// Declares [`Tuning`], with each value beside its description.
macro_rules! tuning {
    ($($(#[$doc:meta])+ $name:ident: $type:ty = $value:expr,)+) => {
        /// The engine's tuning. It was found by eye, and by the measures in `docs/realism.md`. A
        /// *ramp* is a pair of inputs, at which a blend factor is 0 and 1.
        pub(super) struct Tuning {
            $($(#[$doc])+ pub $name: $type,)+
        }

        pub(super) const TUNING: Tuning = Tuning { $($name: $value,)+ };
    };
}

tuning! {
    // Strength.
    /// The `amount` of a step that states none: on an imported map, and on other land.
    default_amount: [f32; 2] = [0.2, 1.0],
    /// That on plates.
    plates_amount: f32 = 0.8,
    /// The longest erosion length in the hardest rock of plates, as a share of the features' size. A longer one
    /// would erase their folds and plateaus.
    plates_length: f32 = 0.008,
    /// Ramp of that over the hardness.
    plates_hardness: [f32; 2] = [0.4, 1.0],
    /// Ramp of that limit over the root of the drainage area, as a share of that size. A great river cuts its gorge.
    plates_gorge: [f32; 2] = [0.25, 0.06],
    /// The most that the strength of plates' rock divides the depth of their valleys by.
    plates_strength: f32 = 0.8,
    /// What stands for `summit_relief` on plates.
    plates_summit_relief: f32 = 1.2,
    /// The size of the largest features of plates, as a share of their cells' width.
    plates_size: f64 = 0.5,
    /// Ramp over `amount` from gentle erosion, which keeps the input's own detail, to deep.
    deep: [f32; 2] = [0.2, 0.8],
    /// The share of its height over the base level by which a river as large as the features is cut
    /// down, with `amount` at 1.
    valley_depth: f32 = 0.45,
    /// The share of that depth which small valleys soon reach, and the width that they need for half of
    /// it, in multiples of the depth.
    dissection: [f32; 2] = [0.9, 0.4],
    /// The share of its height over the base level that lowland loses.
    lowland_cut: f32 = 0.3,
    /// Ramp of lowland over the ground's height, as a share of the nearby summits'.
    lowland: [f32; 2] = [0.8, 0.3],
    /// Feature size of the noise that makes regions of hard and soft rock, as a share of the input's.
    region_size: f32 = 0.1,
    /// How much that noise moves the edge of the lowland.
    region_rank: f32 = 2.5,
    /// How much that noise varies the rock's strength.
    region_strength: f32 = 1.5,
    /// The multiple of their own cut that hilltops are spared, in deep erosion. Above 1 they aim higher
    /// than the input, so that hillsides run straight up to a sharp crest.
    summit_relief: f32 = 1.9,
    /// Blur passes over the height that deep erosion aims for. The input's finest noise would stand as knobs.
    aim_blur: u8 = 3,
    /// The erosion length per metre of the square root of the drainage area, in headwaters.
    length: f32 = 2.2,
    /// What that factor gains for a river as large as the features.
    trunk_length: f32 = 4.0,
    /// Land resists erosion as the root of its steepness: its local relief over the size of its
    /// features. At this steepness the factor is 1.
    neutral_steepness: f32 = 0.033,
    /// The least and the greatest such factor.
    resistance: [f32; 2] = [0.9, 2.2],
    /// The longest erosion length of gentle erosion, as a share of the relief times `amount`.
    gentle_length: f32 = 0.15,
    /// How much noise varies the rock's strength.
    strength_noise: f32 = 1.3,
    /// Ramp of that noise over the cell size in detail units. On fine levels it would scratch the
    /// hillsides.
    strength_noise_fade: [f32; 2] = [8.0, 32.0],
    /// The strength of the softest rock and of the hardest.
    hardness: [f32; 2] = [0.45, 1.55],
    /// The most that ground may be cut per metre, right beside kept ground or the area's border.
    edge_cut: f32 = 0.05,
    /// What that rate gains over a distance as long as the features.
    edge_curvature: f32 = 1.5,
    /// How far below the input a coarse level stays, in multiples of the input's roughness at its cell
    /// size: where it takes the lowest of several samples, and where it takes one.
    caution: [f32; 2] = [1.4, 2.4],
    /// Ramp of that caution for the finest level's rivers, over its cell size in natural cells.
    unresolved: [f32; 2] = [1.5, 4.0],
    /// The thickest deposit, as a share of the relief. A deeper hollow holds a lake.
    max_fill: f32 = 0.004,
    /// The most that deposits and crags together stand above the input, as a share of the relief.
    max_raise: f32 = 0.0075,

    // Hillsides.
    /// Length below which water cuts no channel, in natural cells. It is half of that on vast land.
    hillslope_length: f32 = 5.0,
    /// How much the soil's noise varies that length.
    hillslope_noise: f32 = 2.0,
    /// Feature size of the soil's noise, in natural cells.
    soil_size: f32 = 32.0,
    /// Share of the talus slope up to which slopes are not limited at all.
    talus_onset: f32 = 0.6,
    /// The number of finest levels on which `steepest` counts.
    talus_levels: u8 = 3,
    /// The talus slope of the coarser levels.
    coarse_talus: f32 = 0.75,
    /// Hillsides may be this much steeper than the input, whatever `steepest` is.
    oversteep: f32 = 1.05,
    /// Feature size of the noise that varies the talus slope, in detail units.
    talus_size: f32 = 32.0,
    /// How much that noise varies the talus slope.
    talus_noise: f32 = 0.6,
    /// Height of one hard and one soft stratum, in detail units. Strata give benches and crags.
    strata_period: f32 = 24.0,
    /// Share by which strata vary the talus slope.
    strata_contrast: f32 = 0.22,
    /// Feature size of the noise that folds the strata, in detail units.
    fold_size: f32 = 64.0,
    /// How far that noise shifts the strata, in periods.
    folding: f32 = 4.0,
    /// The slope at which the ground may fall away from a river or a lake, in multiples of the floor slope.
    buttress_slope: f32 = 7.0,
    /// Width of a crest under the deepest soil, in detail units.
    crest_width: f32 = 10.0,
    /// How much steeper than the smoothed land a slope may be on a crest, and again on its flank.
    crest_allowance: [f32; 2] = [0.05, 0.6],
    /// Ramp of soil sliding off a ridge, over the broad slope divided by about `soil`.
    sliding: [f32; 2] = [0.48, 1.2],
    /// Ramp of sharp ridges over `soil`.
    thin_soil: [f32; 2] = [0.35, 0.05],
    /// Ramp of sharp ridges over the cell size in natural cells. Soil rounds less than such a cell.
    coarse_ridges: [f32; 2] = [1.2, 3.0],
    /// Their sharpness there, where 1 continues the slopes. A coarse level lacks the finer summits.
    coarse_sharpness: f32 = 1.3,
    /// Ramp of a ridge's sharpness over the slope on each side of it.
    ridge_slope: [f32; 2] = [0.12, 0.35],
    /// The `soil` of a step that states none.
    default_soil: f64 = 0.4,
    /// The distance that soil creeps with `soil` at 1, in detail units. It goes as the root.
    creep: f32 = 1.5,

    // Valley floors.
    /// Steepness of the land that slopes were tuned on: its relief over the size of its features.
    reference_steepness: f64 = 0.06,
    /// The least slope of dry ground, on land of that steepness.
    min_slope: f64 = 6e-4,
    /// Slope of a valley floor, on land of that steepness.
    floor_slope: f64 = 0.02,
    /// A floor's radius per metre of the square root of its drainage area, on land with features of
    /// 60 km. It is greater on smaller land.
    floor_radius: f64 = 0.015,
    /// How much noise varies that radius along a river.
    floor_noise: f32 = 2.0,
    /// Ramp of a floor's radius over its river's slope, in multiples of the floor slope.
    gentle_river: [f32; 2] = [2.4, 0.0],
    /// How far noise moves a floor's edge on each level, in cells.
    floor_edge_noise: f32 = 1.8,
    /// Ramp of belonging to a floor over the height above its river, as a share of the relief.
    on_floor_level: [f32; 2] = [-0.0035, -0.0006],
    /// How much steeper a tributary may get, to make up for crossing a floor.
    steepening: f32 = 1.5,

    // Courses. Lengths are in cells of the level that is being made.
    /// Share of the way to the midpoint of its neighbours by which an inherited reach is moved.
    smoothing: f32 = 0.38,
    /// Amplitude of the noise that bends rivers.
    bend: f32 = 7.0,
    /// The furthest that this noise moves a reach.
    max_bend: f32 = 2.3,
    /// Ramp over a stream's slope. A steep stream runs straight downhill.
    steep_stream: [f32; 2] = [0.03, 0.25],
    /// Share of its bends that a steep stream loses: on a fine level, and on a coarse one.
    stiffness: [f32; 2] = [0.7, 0.34],
    /// Ramp of a river's bends over the cell size in its half widths.
    bending: [f32; 2] = [2.5, 9.0],
    /// A bend is halved where the input changes along it by the river's cut divided by this.
    bend_caution: f32 = 1.5,
    /// The wavelength of meanders along their valley, in widths of the river.
    wavelength: f32 = 11.4,
    /// How far noise shifts their phase.
    phase_noise: f32 = 1.0,
    /// Ramp of a meandering river's other bends over the cell size in its half widths.
    valley_bending: [f32; 2] = [9.0, 22.0],
    /// Ramp of a river's freedom to meander over its slope, in multiples of the floor slope.
    meander_slope: [f32; 2] = [1.2, 0.4],
    /// Ramp of that freedom over the radius of its floor, in widths of the river.
    meander_room: [f32; 2] = [-2.0, 4.0],
    /// The freedom of a gentle river with no floor, which winds between spurs.
    incised: f32 = 0.55,
    /// Multiplies the drop towards a river when a receiver is picked, so that streams join the river
    /// instead of running alongside it.
    river_pull: f32 = 5.5,

    // Channels.
    /// Drainage area at which a stream starts to carry water, in natural cells, with `rivers` at 0.5.
    spring_area: f64 = 1000.0,
    /// The width in metres of a river that carries 1 m³/s, and the exponent of the discharge. The
    /// form is the hydraulic geometry of Leopold and Maddock (1953).
    width: [f32; 2] = [12.0, 0.37],
    /// The speed in m/s of that river on a slope of 1%, and the exponent of the discharge.
    speed: [f32; 2] = [0.4, 0.27],
    /// The exponent of the slope in a river's speed.
    speed_by_slope: f32 = 0.15,
    /// Multiple of its river's width that an estuary adds.
    flare: f32 = 1.5,
    /// Length of an estuary, in its river's half widths.
    estuary_length: f32 = 36.0,
    /// How much noise varies a stream's width, which makes pools and narrows.
    width_noise: f32 = 1.0,

    /// Rising and falling ramps of braiding over a river's slope, in multiples of the floor slope.
    braided_slope: [[f32; 2]; 2] = [[0.6, 1.0], [3.5, 2.5]],
    /// Ramp of braiding over the radius of the river's floor, in its half widths.
    braided_room: [f32; 2] = [1.0, 5.0],
    /// Ramp of steps and waterfalls over a stream's slope.
    stepped_slope: [f32; 2] = [0.05, 0.3],
    /// The chance that a steep reach on the hardest rock is a waterfall.
    fall_chance: f32 = 0.35,
    /// Ramp of that chance over the rock's hardness.
    fall_hardness: [f32; 2] = [0.25, 1.0],

    // Floodplains and deltas.
    /// The height of a floodplain over its floor, in freeboards.
    bank_height: f32 = 3.0,
    /// The height of a terrace's scarp, in freeboards.
    terrace_height: f32 = 7.0,
    /// How far a terrace reaches into its floor per unit of noise, in natural cells.
    terrace_width: f32 = 70.0,
    /// Feature size of the noise that places terraces and marshes, in natural cells.
    terrace_size: f32 = 8.0,
    /// The chance that a freely meandering reach has an oxbow beside it, if there is room.
    oxbow_chance: f32 = 0.25,
    /// The least width of a river that builds a delta, in natural cells.
    delta_width: f32 = 0.6,
    /// How far a river builds into water with no depth, in its widths.
    delta_sediment: f32 = 48.0,
    /// The depth of water that takes twice the sediment, in those widths.
    delta_depth: f32 = 0.4,

    // Lakes.
    /// The water that a lake loses, as a multiple of its rain, with `lakes` at 0 and 1. A lake that
    /// loses all that reaches it has no outflow to cut its rim.
    evaporation: [f32; 2] = [1.7, 3.0],
    /// Depth of a lake with no outflow, as a share of the relief.
    terminal_depth: f32 = 0.015,
    /// The share of a closed hollow's depth, near its sink, that such a lake fills.
    terminal_fill: f32 = 0.25,
    /// Ramp of that share over the rain. A desert's hollows stay nearly dry.
    terminal_rain: [f32; 2] = [0.1, 0.9],
    /// Depth of a valley lake as a share of the relief, on a level with 40 cells across the features.
    valley_lake_depth: f32 = 0.026,
    /// Share of the gentle reaches that are candidates for a lake, with `lakes` at 1.
    valley_lake_chance: f32 = 0.09,
    /// How deep the valleys around a lake are drowned, as a share of the relief, on a level with 10
    /// cells across the features.
    inlet_depth: f32 = 0.01,
    /// The steepest slope of a dug lake's bed.
    shelf_slope: f32 = 0.1,
    /// A dug lake grows from level to level if this is below 1, and shrinks if it is above.
    shore_threshold: f32 = 0.95,
    /// The rise over one cell below which the ground beside a lake is made level with it, as a share of
    /// the relief. Lakes that a finer level joins then have one level.
    sill_height: f32 = 0.006,
    /// How far noise moves a lake's shore on each level.
    shore_noise: f32 = 2.6,

    // Glaciers. Heights are shares of the relief.
    /// The snow line of a step that states none, over the lowest land.
    snow_line: f32 = 0.62,
    /// How much lower it lay in the ice age, with `glaciers` at 0 and 1.
    ice_age: [f32; 2] = [0.12, 0.5],
    /// The height over a snow line at which a basin feeds its glacier in full.
    full_height: f32 = 0.15,
    /// The side of the least basin that holds a glacier, as a share of the features' size.
    cirque_size: f32 = 0.018,
    /// A trough's half width, as a share of the cube root of its flux times the features' size.
    trough_width: f32 = 0.12,
    /// The share of that size which the half widths of the greatest troughs approach.
    max_trough_width: f32 = 0.09,
    /// The height of its walls there as a share of that width, per root of the land's steepness.
    trough_aspect: f32 = 1.5,
    /// How much noise varies that height.
    wall_noise: f32 = 0.9,
    /// The height of the knolls that each level adds to a trough, as a share of its walls over one cell.
    knolls: f32 = 0.7,
    /// The share of its walls' height by which a glacier deepens its valley.
    deepening: f32 = 0.35,
    /// The share of it that today's glacier would fill, if it were as wide.
    ice_depth: f32 = 0.4,
    /// The chance that a glacier leaves a basin behind a reach.
    lip_chance: f32 = 0.1,
    /// The chance that such a basin holds a lake.
    tarn_chance: f32 = 0.8,
    /// The lips of the levels with cells wider than this share of the features' size are moraines.
    moraine_cell: f32 = 0.012,
    /// The depth of a snowfield.
    snowfield_depth: f32 = 0.003,
    /// The share of its height over the base level by which a great glacier is cut down besides.
    glacial_cut: f32 = 0.35,
    /// Ramp of that cut over the root of the drainage area, as a share of the features' size.
    great_glacier: [f32; 2] = [0.03, 0.22],
    /// The multiple of their strength that glaciated hillsides gain, and of their talus slope.
    glacial_walls: [f32; 2] = [1.2, 0.6],
    /// The multiple of their length that they gain, since ice smooths small valleys away.
    glacial_hillslope: f32 = 1.2,
    /// The share of its width that a valley floor loses with `glaciers` at 1. Rivers have had little time.
    glacial_floors: f64 = 0.6,
    /// How far the sea has risen since the ice age, with `glaciers` at 1.
    glacial_drowning: f64 = 0.1,

    // Coasts. Lengths are in detail units.
    /// Ramp of a cliff over the share of open sea around it.
    headland: [f32; 2] = [0.4, 0.52],
    /// Ramp of a beach over the share of open sea around it.
    bay: [f32; 2] = [0.42, 0.3],
    /// Amplitude of the noise that is added to that share.
    exposure_noise: f32 = 0.35,
    /// How far waves have cut back the most exposed headland.
    max_retreat: f32 = 4.5,
    /// Width of a beach in the most sheltered bay.
    max_beach_width: f32 = 7.0,
    /// Slope of a beach.
    beach_slope: f32 = 0.035,
}
