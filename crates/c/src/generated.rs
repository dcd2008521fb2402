//! Generated from crates/flat by its tests. Change that crate, not this file.

#![allow(clippy::too_many_arguments, clippy::useless_conversion)]

use crate::boundary::*;
use crate::handles::*;
use crate::values::*;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Where a piece of a river ends.
pub type LandformMouth = u32;
/// In the sea.
pub const LANDFORM_MOUTH_SEA: LandformMouth = 0;
/// In a lake.
pub const LANDFORM_MOUTH_LAKE: LandformMouth = 1;
/// On dry land.
pub const LANDFORM_MOUTH_BORDER: LandformMouth = 2;
/// In a larger river.
pub const LANDFORM_MOUTH_RIVER: LandformMouth = 3;
/// Beyond the area.
pub const LANDFORM_MOUTH_BEYOND: LandformMouth = 4;

/// Something to look for.
pub type LandformTarget = u32;
/// The centre line of a river, at its water's level.
pub const LANDFORM_TARGET_RIVER: LandformTarget = 0;
/// The shore of a lake.
pub const LANDFORM_TARGET_LAKE: LandformTarget = 1;
/// The centre line of a road.
pub const LANDFORM_TARGET_ROAD: LandformTarget = 2;
/// The shore of the sea.
pub const LANDFORM_TARGET_COAST: LandformTarget = 3;
/// A summit that is the highest within an eighth of the search's radius.
pub const LANDFORM_TARGET_PEAK: LandformTarget = 4;

/// What keeps a walker from going on.
pub type LandformBarrierKind = u32;
/// A slope, a ledge or a wall.
pub const LANDFORM_BARRIER_KIND_STEEPNESS: LandformBarrierKind = 0;
/// Water that is too deep.
pub const LANDFORM_BARRIER_KIND_WATER: LandformBarrierKind = 1;
/// Ground that the walker's field of costs forbids.
pub const LANDFORM_BARRIER_KIND_COST: LandformBarrierKind = 2;

/// What an edit does. Each is named after the call that makes it.
pub type LandformEditKind = u32;
/// Its amount is the height.
pub const LANDFORM_EDIT_KIND_FLATTEN: LandformEditKind = 0;
/// Its amount is the metres that the ground rises, which are negative if it was dug.
pub const LANDFORM_EDIT_KIND_RAISE: LandformEditKind = 1;
/// Its amount is the radius.
pub const LANDFORM_EDIT_KIND_SMOOTH: LandformEditKind = 2;
/// Its amount is the width.
pub const LANDFORM_EDIT_KIND_PATH: LandformEditKind = 3;
/// Its amount is the factor of its heights.
pub const LANDFORM_EDIT_KIND_STAMP: LandformEditKind = 4;
/// Its name is the band.
pub const LANDFORM_EDIT_KIND_PAINT: LandformEditKind = 5;
/// Its name is any kind of scatter.
pub const LANDFORM_EDIT_KIND_CLEAR: LandformEditKind = 6;
/// It takes one instance away.
pub const LANDFORM_EDIT_KIND_REMOVE: LandformEditKind = 7;
/// It opens the ground.
pub const LANDFORM_EDIT_KIND_HOLE: LandformEditKind = 8;
/// Its amount is the water's level.
pub const LANDFORM_EDIT_KIND_POUR: LandformEditKind = 9;
/// It keeps water out.
pub const LANDFORM_EDIT_KIND_DRAIN: LandformEditKind = 10;

/// Hashes of the parts of a recipe. Store them with a save, to learn what a later patch has changed.
#[repr(C)]
pub struct LandformFingerprints {
    /// The hash of the heights, with any pads and roads.
    pub ground: u64,
    /// The hash of the sea, the lakes and the rivers.
    pub water: u64,
    /// The hash of the places and ids of each kind of scatter.
    pub scatter: *const u64,
    /// The length of `scatter`.
    pub scatter_count: usize,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::world::Fingerprints> for LandformFingerprints {
    fn from(value: landform_flat::world::Fingerprints) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            ground: value.ground.into(),
            water: value.water.into(),
            scatter_count: value.scatter.len(), scatter: memory.list(value.scatter),
            memory,
        }
    }
}

/// The memory and the work of a world's simulated tiles.
#[repr(C)]
pub struct LandformTileUsage {
    /// The MiB of the tiles that are in memory.
    pub mib: f64,
    /// How many tiles have been made.
    pub made: u64,
    /// How many of those had been made before, and were dropped for want of memory.
    pub remade: u64,
    /// How many tiles have been read from the cache on disk.
    pub loaded: u64,
    /// Advice, if a greater budget of memory would save much time. It can be null.
    pub warning: *const c_char,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::world::TileUsage> for LandformTileUsage {
    fn from(value: landform_flat::world::TileUsage) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            mib: value.mib.into(),
            made: value.made.into(),
            remade: value.remade.into(),
            loaded: value.loaded.into(),
            warning: memory.text(value.warning),
            memory,
        }
    }
}

/// One tree, rock or other thing of the recipe's `scatter`.
#[repr(C)]
pub struct LandformInstance {
    /// An id that is the same in every query and on every machine.
    pub id: u64,
    /// The position of the instance's foot in the world.
    pub position: LandformVector,
    /// The instance's scale, around 1.
    pub scale: f32,
    /// Rotation in degrees about the y axis.
    pub rotation: f32,
    /// An index into the world's kinds of scatter.
    pub kind: u32,
    /// The index of the instance's variant within its kind.
    pub variant: u32,
}

impl From<landform_flat::sampling::Instance> for LandformInstance {
    fn from(value: landform_flat::sampling::Instance) -> Self {
        Self {
            id: value.id.into(),
            position: value.position.into(),
            scale: value.scale.into(),
            rotation: value.rotation.into(),
            kind: value.kind.into(),
            variant: value.variant.into(),
        }
    }
}

/// One piece of a river, from its source down.
#[repr(C)]
pub struct LandformRiver {
    /// The id of the river, which its pieces share. It is the same in every query, anywhere.
    pub id: u64,
    /// The centre line, where y is the water's level.
    pub points: *const LandformVector,
    /// The length of `points`.
    pub points_count: usize,
    /// The width from bank to bank, at each point.
    pub widths: *const f32,
    /// The length of `widths`.
    pub widths_count: usize,
    /// The discharge in cubic metres a second, at each point.
    pub discharges: *const f32,
    /// The length of `discharges`.
    pub discharges_count: usize,
    /// The depth in the middle, at each point.
    pub depths: *const f32,
    /// The length of `depths`.
    pub depths_count: usize,
    /// The mean speed in metres a second, at each point.
    pub speeds: *const f32,
    /// The length of `speeds`.
    pub speeds_count: usize,
    /// Where the piece ends.
    pub mouth: LandformMouth,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::water::River> for LandformRiver {
    fn from(value: landform_flat::water::River) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            id: value.id.into(),
            points_count: value.points.len(), points: memory.list(value.points),
            widths_count: value.widths.len(), widths: memory.list(value.widths),
            discharges_count: value.discharges.len(), discharges: memory.list(value.discharges),
            depths_count: value.depths.len(), depths: memory.list(value.depths),
            speeds_count: value.speeds.len(), speeds: memory.list(value.speeds),
            mouth: value.mouth as u32,
            memory,
        }
    }
}

/// Standing water above the sea.
#[repr(C)]
pub struct LandformLake {
    /// The height of the surface.
    pub level: f32,
    /// The area of the surface, in square metres.
    pub area: f64,
    /// The deepest point.
    pub deepest: LandformPoint,
    /// Where the lake overflows, or for a terminal lake the lowest point of its rim.
    pub outlet: LandformPoint,
    /// A rectangle that holds the lake.
    pub corners: LandformArea,
    /// Whether no river leaves the lake.
    pub is_terminal: bool,
    /// The outer shore, clockwise on a map. With recipe version 1 it is empty.
    pub outline: *const LandformPoint,
    /// The length of `outline`.
    pub outline_count: usize,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::water::Lake> for LandformLake {
    fn from(value: landform_flat::water::Lake) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            level: value.level.into(),
            area: value.area.into(),
            deepest: value.deepest.into(),
            outlet: value.outlet.into(),
            corners: value.corners.into(),
            is_terminal: value.is_terminal.into(),
            outline_count: value.outline.len(), outline: memory.list(value.outline),
            memory,
        }
    }
}

/// One site of the recipe's `sites`.
#[repr(C)]
pub struct LandformSite {
    /// An id that is the same in every query and on every machine.
    pub id: u64,
    /// An index into the world's kinds of site.
    pub kind: u32,
    /// The middle of the pad.
    pub position: LandformVector,
    /// The pad's radius.
    pub radius: f32,
    /// The direction that the site faces, in degrees clockwise from north.
    pub heading: f32,
    /// How good the place is for its kind, from 0 to 1.
    pub score: f32,
}

impl From<landform_flat::places::Site> for LandformSite {
    fn from(value: landform_flat::places::Site) -> Self {
        Self {
            id: value.id.into(),
            kind: value.kind.into(),
            position: value.position.into(),
            radius: value.radius.into(),
            heading: value.heading.into(),
            score: value.score.into(),
        }
    }
}

/// A gap that a road leaves over water, for a bridge.
#[repr(C)]
pub struct LandformCrossing {
    /// Where the road leaves the ground.
    pub start: LandformVector,
    /// Where the road rests on the ground again.
    pub end: LandformVector,
    /// The middle of the water under the gap, where y is its level.
    pub water: LandformVector,
}

impl From<landform_flat::places::Crossing> for LandformCrossing {
    fn from(value: landform_flat::places::Crossing) -> Self {
        Self {
            start: value.start.into(),
            end: value.end.into(),
            water: value.water.into(),
        }
    }
}

/// A road.
#[repr(C)]
pub struct LandformRoad {
    /// The centre line, from start to end.
    pub points: *const LandformVector,
    /// The length of `points`.
    pub points_count: usize,
    /// The road's width.
    pub width: f32,
    /// The road's crossings of water, in order from its start.
    pub crossings: *const LandformCrossing,
    /// The length of `crossings`.
    pub crossings_count: usize,
    /// The index of the road's network in the recipe, if it belongs to one.
    pub network: u32,
    /// Whether `network` counts.
    pub has_network: bool,
    /// The id of the site at the start of a network's road.
    pub from_site: u64,
    /// Whether `from_site` counts.
    pub has_from_site: bool,
    /// The id of the site at the end of a network's road.
    pub to_site: u64,
    /// Whether `to_site` counts.
    pub has_to_site: bool,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::places::Road> for LandformRoad {
    fn from(value: landform_flat::places::Road) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            points_count: value.points.len(), points: memory.list(value.points),
            width: value.width.into(),
            crossings_count: value.crossings.len(), crossings: memory.list(value.crossings),
            has_network: value.network.is_some(), network: value.network.unwrap_or_default(),
            has_from_site: value.from_site.is_some(), from_site: value.from_site.unwrap_or_default(),
            has_to_site: value.to_site.is_some(), to_site: value.to_site.unwrap_or_default(),
            memory,
        }
    }
}

/// What a place to spawn or to build must be like.
/// Start from landform_site_options, or pass null for those defaults.
#[repr(C)]
pub struct LandformSiteOptions {
    /// The radius of the ground that must be flat and dry.
    pub radius: f64,
    /// The steepest slope, in degrees.
    pub max_slope: f64,
    /// The least height.
    pub above: f64,
    /// How far to search.
    pub within: f64,
    /// The name of the band that the place must lie on. It can be null.
    pub band: *const c_char,
    /// The greatest distance to a river, a lake or the sea.
    pub water_within: f64,
    /// Whether `water_within` counts.
    pub has_water_within: bool,
}

/// The defaults.
#[unsafe(no_mangle)]
pub extern "C" fn landform_site_options() -> LandformSiteOptions {
    let value = landform_flat::places::SiteOptions::default();
    LandformSiteOptions {
        radius: value.radius.into(),
        max_slope: value.max_slope.into(),
        above: value.above.into(),
        within: value.within.into(),
        band: std::ptr::null(),
        has_water_within: value.water_within.is_some(), water_within: value.water_within.unwrap_or_default(),
    }
}

impl LandformSiteOptions {
    /// Each pointer must be null or text.
    unsafe fn read(&self) -> Outcome<landform_flat::places::SiteOptions> {
        Ok(landform_flat::places::SiteOptions {
            radius: self.radius,
            max_slope: self.max_slope,
            above: self.above,
            within: self.within,
            band: unsafe { optional_text(self.band, "band") }?.map(Into::into),
            water_within: self.has_water_within.then_some(self.water_within),
        })
    }
}

/// The parameters of the step `Road`.
/// Start from landform_road_options, or pass null for those defaults.
#[repr(C)]
pub struct LandformRoadOptions {
    /// The road's width.
    pub width: f64,
    /// The steepest slope, in degrees.
    pub steepest: f64,
    /// The depth of cut or embankment beyond which the road looks for another route.
    pub cut: f64,
    /// The longest bridge over the sea or a lake.
    pub bridge: f64,
    /// Whether `bridge` counts.
    pub has_bridge: bool,
    /// The least radius of a bend.
    pub radius: f64,
    /// Whether `radius` counts.
    pub has_radius: bool,
    /// The extra length of road that is worth building to save one hairpin.
    pub traverse: f64,
    /// Whether `traverse` counts.
    pub has_traverse: bool,
}

/// The defaults.
#[unsafe(no_mangle)]
pub extern "C" fn landform_road_options() -> LandformRoadOptions {
    let value = landform_flat::places::RoadOptions::default();
    LandformRoadOptions {
        width: value.width.into(),
        steepest: value.steepest.into(),
        cut: value.cut.into(),
        has_bridge: value.bridge.is_some(), bridge: value.bridge.unwrap_or_default(),
        has_radius: value.radius.is_some(), radius: value.radius.unwrap_or_default(),
        has_traverse: value.traverse.is_some(), traverse: value.traverse.unwrap_or_default(),
    }
}

impl LandformRoadOptions {
    /// Each pointer must be null or text.
    unsafe fn read(&self) -> Outcome<landform_flat::places::RoadOptions> {
        Ok(landform_flat::places::RoadOptions {
            width: self.width,
            steepest: self.steepest,
            cut: self.cut,
            bridge: self.has_bridge.then_some(self.bridge),
            radius: self.has_radius.then_some(self.radius),
            traverse: self.has_traverse.then_some(self.traverse),
        })
    }
}

/// Why there is no path.
#[repr(C)]
pub struct LandformNoPath {
    /// What is in the way.
    pub barrier: LandformBarrierKind,
    /// The end that cannot be stood on, or else the nearest place to the goal that can be reached.
    pub at: LandformPoint,
    /// Whether the search came to the limit of the walker's detour, so that a greater one may find a way.
    pub needs_detour: bool,
}

impl From<landform_flat::paths::NoPath> for LandformNoPath {
    fn from(value: landform_flat::paths::NoPath) -> Self {
        Self {
            barrier: value.barrier as u32,
            at: value.at.into(),
            needs_detour: value.needs_detour.into(),
        }
    }
}

/// The limits and costs of movement. A metre on level, dry ground costs 1.
/// Start from landform_walker, or pass null for those defaults.
#[repr(C)]
pub struct LandformWalker {
    /// The spacing of the search's grid. Narrower gaps can be missed.
    pub spacing: f64,
    /// The steepest ground that can be crossed, in degrees.
    pub max_slope: f64,
    /// The highest ledge or wall that can be climbed, on top of that slope.
    pub max_step: f64,
    /// The deepest water that can be crossed.
    pub max_depth: f64,
    /// The extra cost of each metre up or down.
    pub climb_cost: f64,
    /// The extra cost of each metre through water.
    pub water_cost: f64,
    /// The cost of a metre on a road or its bridge, from 0.1 to 1.
    pub road_cost: f64,
    /// A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed. It can be null.
    pub cost_field: *const c_char,
    /// How far the path can stray from the rectangle around its ends.
    pub detour: f64,
}

/// The defaults.
#[unsafe(no_mangle)]
pub extern "C" fn landform_walker() -> LandformWalker {
    let value = landform_flat::paths::Walker::default();
    LandformWalker {
        spacing: value.spacing.into(),
        max_slope: value.max_slope.into(),
        max_step: value.max_step.into(),
        max_depth: value.max_depth.into(),
        climb_cost: value.climb_cost.into(),
        water_cost: value.water_cost.into(),
        road_cost: value.road_cost.into(),
        cost_field: std::ptr::null(),
        detour: value.detour.into(),
    }
}

impl LandformWalker {
    /// Each pointer must be null or text.
    unsafe fn read(&self) -> Outcome<landform_flat::paths::Walker> {
        Ok(landform_flat::paths::Walker {
            spacing: self.spacing,
            max_slope: self.max_slope,
            max_step: self.max_step,
            max_depth: self.max_depth,
            climb_cost: self.climb_cost,
            water_cost: self.water_cost,
            road_cost: self.road_cost,
            cost_field: unsafe { optional_text(self.cost_field, "cost_field") }?.map(Into::into),
            detour: self.detour,
        })
    }
}

/// An edit's place in the order. Edits apply by their layers, then their times, and then their authors.
#[repr(C)]
pub struct LandformEditKey {
    /// Higher layers apply after lower ones, such as the players' edits after a quest's.
    pub layer: u32,
    /// Any count that grows, such as the game's tick.
    pub time: u64,
    /// Tells apart the edits of one time, such as those of two players.
    pub author: u32,
}

impl From<landform_flat::edits::EditKey> for LandformEditKey {
    fn from(value: landform_flat::edits::EditKey) -> Self {
        Self {
            layer: value.layer.into(),
            time: value.time.into(),
            author: value.author.into(),
        }
    }
}

impl From<LandformEditKey> for landform_flat::edits::EditKey {
    fn from(value: LandformEditKey) -> Self {
        Self { layer: value.layer, time: value.time, author: value.author }
    }
}

/// What a server needs to know of an edit to accept it.
#[repr(C)]
pub struct LandformEditInfo {
    /// The edit's place in the order.
    pub key: LandformEditKey,
    /// What the edit does.
    pub kind: LandformEditKind,
    /// The rectangle that the edit acts on.
    pub corners: LandformArea,
    /// The number that its kind describes, or else 0.
    pub amount: f64,
    /// The name that its kind describes. It can be null.
    pub name: *const c_char,
    /// The metres over which the edit eases out.
    pub blend: f64,
    /// Whether water answers the edit.
    pub moves_water: bool,
    /// What the pointers point into. Give it to landform_memory_free.
    pub memory: Box<LandformMemory>,
}

impl From<landform_flat::edits::EditInfo> for LandformEditInfo {
    fn from(value: landform_flat::edits::EditInfo) -> Self {
        let mut memory = Box::<LandformMemory>::default();
        Self {
            key: value.key.into(),
            kind: value.kind as u32,
            corners: value.corners.into(),
            amount: value.amount.into(),
            name: memory.text(value.name),
            blend: value.blend.into(),
            moves_water: value.moves_water.into(),
            memory,
        }
    }
}

/// The same recipe with another seed.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_with_seed(
    world: Option<&LandformWorld>,
    seed: u64,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(landform_flat::world::with_seed(&some(world, "world")?.0, seed)?))))
}

/// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and
/// other processes then need not simulate that land again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_with_cache(
    world: Option<&LandformWorld>,
    folder: *const c_char,
    mib: u32,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give(out, || Ok(Box::new(LandformWorld(landform_flat::world::with_cache(&some(world, "world")?.0, unsafe { text(folder, "folder") }?.as_ref(), mib)?))))
}

/// The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It
/// starts with no tiles.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_with_memory(
    world: Option<&LandformWorld>,
    mib: u32,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(landform_flat::world::with_memory(&some(world, "world")?.0, mib)?))))
}

/// A quick approximation for far views, whose simulations stop at cells of about this size.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_coarse(
    world: Option<&LandformWorld>,
    cell: f64,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(landform_flat::world::coarse(&some(world, "world")?.0, cell)?))))
}

/// The world with these edits in place of any that it had. The two share what was simulated.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_with_edits(
    world: Option<&LandformWorld>,
    edits: Option<&LandformEdits>,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(landform_flat::world::with_edits(&some(world, "world")?.0, &some(edits, "edits")?.0)?))))
}

/// Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_fingerprints(
    world: Option<&LandformWorld>,
    out: Option<&mut MaybeUninit<LandformFingerprints>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::world::fingerprints(&some(world, "world")?.0)?.into()))
}

/// The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".
/// It lists the characters, with a NUL after each text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_band_colors(
    world: Option<&LandformWorld>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(terminated(landform_flat::world::band_colors(&some(world, "world")?.0)?));
    unsafe { list(buffer.cast::<u8>(), capacity, count, make) }
}

/// The names of the world's kinds of site, in the order of their indices.
/// It lists the characters, with a NUL after each text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_site_kinds(
    world: Option<&LandformWorld>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(terminated(landform_flat::world::site_kinds(&some(world, "world")?.0)?));
    unsafe { list(buffer.cast::<u8>(), capacity, count, make) }
}

/// Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.
/// It lists the characters, with a NUL after each text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_warnings(
    world: Option<&LandformWorld>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(terminated(landform_flat::world::warnings(&some(world, "world")?.0)?));
    unsafe { list(buffer.cast::<u8>(), capacity, count, make) }
}

/// A message for each band or kind of scatter that saved edits name, but this world lacks.
/// It lists the characters, with a NUL after each text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_skipped_edits(
    world: Option<&LandformWorld>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(terminated(landform_flat::world::skipped_edits(&some(world, "world")?.0)?));
    unsafe { list(buffer.cast::<u8>(), capacity, count, make) }
}

/// The memory and the work of the simulated tiles so far.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_tile_usage(
    world: Option<&LandformWorld>,
    out: Option<&mut MaybeUninit<LandformTileUsage>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::world::tile_usage(&some(world, "world")?.0)?.into()))
}

/// The height at a place. It is NaN more than 1e10 m from the origin.
#[unsafe(no_mangle)]
pub extern "C" fn landform_height_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::sampling::height_at(&some(world, "world")?.0, x, z)?.into()))
}

/// The height at a place, unless that would wait for land to be simulated.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub extern "C" fn landform_try_height_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give_any(out, found, || Ok(landform_flat::sampling::try_height_at(&some(world, "world")?.0, x, z)?.map(Into::into)))
}

/// The ground's unit normal at a place.
#[unsafe(no_mangle)]
pub extern "C" fn landform_normal_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<LandformVector>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::sampling::normal_at(&some(world, "world")?.0, x, z)?.into()))
}

/// The slope at a place, in degrees.
#[unsafe(no_mangle)]
pub extern "C" fn landform_slope_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::sampling::slope_at(&some(world, "world")?.0, x, z)?.into()))
}

/// The level of the sea, the lake or the river at a place, unless it is dry.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub extern "C" fn landform_water_level_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give_any(out, found, || Ok(landform_flat::sampling::water_level_at(&some(world, "world")?.0, x, z)?.map(Into::into)))
}

/// The name of the band with the greatest weight at a place within the world.
/// It lists the characters, with a NUL after each text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_band_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(terminated(landform_flat::sampling::band_at(&some(world, "world")?.0, x, z)?));
    unsafe { list(buffer.cast::<u8>(), capacity, count, make) }
}

/// Whether an edit has cut a hole at a place.
#[unsafe(no_mangle)]
pub extern "C" fn landform_is_hole_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::sampling::is_hole_at(&some(world, "world")?.0, x, z)?.into()))
}

/// The instances from a north-west corner up to, but not on, a south-east one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_scatter(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformInstance,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::sampling::scatter(&some(world, "world")?.0, from.into(), to.into(), landform_flat::ALWAYS)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The instances of one kind, from a north-west corner up to, but not on, a south-east one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_scatter_of(
    world: Option<&LandformWorld>,
    kind: *const c_char,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformInstance,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::sampling::scatter_of(&some(world, "world")?.0, unsafe { text(kind, "kind") }?, from.into(), to.into(), landform_flat::ALWAYS)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The pieces of the rivers that lie within an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_river_pieces(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformRiver,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::water::rivers(&some(world, "world")?.0, from.into(), to.into(), landform_flat::ALWAYS)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The lakes that reach into an area, each of them whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_lakes(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformLake,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::water::lakes(&some(world, "world")?.0, from.into(), to.into(), landform_flat::ALWAYS)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them
/// as they are planned, which is far quicker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_sites(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformSite,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::places::sites(&some(world, "world")?.0, from.into(), to.into())?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_nearest_site(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    within: f64,
    kind: *const c_char,
    out: Option<&mut MaybeUninit<LandformSite>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give_any(out, found, || Ok(landform_flat::places::nearest_site(&some(world, "world")?.0, x, z, within, unsafe { optional_text(kind, "kind") }?)?.map(Into::into)))
}

/// The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub extern "C" fn landform_nearest(
    world: Option<&LandformWorld>,
    target: LandformTarget,
    x: f64,
    z: f64,
    within: f64,
    out: Option<&mut MaybeUninit<LandformVector>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give_any(out, found, || Ok(landform_flat::places::nearest(&some(world, "world")?.0, landform_flat::places::Target::from_number(target)?, x, z, within)?.map(Into::into)))
}

/// A flat, dry place near another: somewhere to spawn a player or to build.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_find_site(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    options: Option<&LandformSiteOptions>,
    out: Option<&mut MaybeUninit<LandformVector>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give_any(out, found, || Ok(landform_flat::places::find_site(&some(world, "world")?.0, x, z, options.map(|given| unsafe { given.read() }).transpose()?.unwrap_or_default())?.map(Into::into)))
}

/// The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_roads(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformRoad,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::places::roads(&some(world, "world")?.0, from.into(), to.into())?));
    unsafe { list(buffer, capacity, count, make) }
}

/// Plans a road through some points, as the step `Road` would. The ground stays as it is until an edit lays
/// a path there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_plan_road(
    world: Option<&LandformWorld>,
    points: *const LandformPoint,
    points_count: usize,
    options: Option<&LandformRoadOptions>,
    out: Option<&mut MaybeUninit<LandformRoad>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give(out, || Ok(landform_flat::places::plan_road(&some(world, "world")?.0, &converted(unsafe { items(points, points_count, "points") }?.iter().copied()), options.map(|given| unsafe { given.read() }).transpose()?.unwrap_or_default())?.into()))
}

/// A cheap path between two places, as points on the ground or on bridges, if there is one.
/// If there is none, the list is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_find_path(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    walker: Option<&LandformWalker>,
    buffer: *mut LandformVector,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::paths::find_path(&some(world, "world")?.0, from.into(), to.into(), walker.map(|given| unsafe { given.read() }).transpose()?.unwrap_or_default(), landform_flat::ALWAYS)?.unwrap_or_default()));
    unsafe { list(buffer, capacity, count, make) }
}

/// Starts a search for a path, which a game advances in each frame, and which says why it failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_start_path(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    walker: Option<&LandformWalker>,
    out: Option<&mut MaybeUninit<Box<LandformPathSearch>>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give(out, || Ok(Box::new(LandformPathSearch(landform_flat::paths::start_path(&some(world, "world")?.0, from.into(), to.into(), walker.map(|given| unsafe { given.read() }).transpose()?.unwrap_or_default())?))))
}

/// Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes
/// about a microsecond.
#[unsafe(no_mangle)]
pub extern "C" fn landform_path_search_advance(
    search: Option<&LandformPathSearch>,
    nodes: usize,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::paths::advance(&some(search, "search")?.0, nodes)?.into()))
}

/// The path, once the search has found one.
/// If there is none, the list is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_path_search_path(
    search: Option<&LandformPathSearch>,
    buffer: *mut LandformVector,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::paths::path(&some(search, "search")?.0)?.unwrap_or_default()));
    unsafe { list(buffer, capacity, count, make) }
}

/// Why there is no path, once the search has failed.
/// `found` says whether `out` was written.
#[unsafe(no_mangle)]
pub extern "C" fn landform_path_search_failure(
    search: Option<&LandformPathSearch>,
    out: Option<&mut MaybeUninit<LandformNoPath>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give_any(out, found, || Ok(landform_flat::paths::failure(&some(search, "search")?.0)?.map(Into::into)))
}

/// A circle.
#[unsafe(no_mangle)]
pub extern "C" fn landform_region_circle(
    center: LandformPoint,
    radius: f64,
    out: Option<&mut MaybeUninit<Box<LandformRegion>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformRegion(landform_flat::edits::circle(center.into(), radius)?))))
}

/// A rectangle of a width and a depth, turned clockwise by some degrees.
#[unsafe(no_mangle)]
pub extern "C" fn landform_region_rectangle(
    center: LandformPoint,
    width: f64,
    depth: f64,
    angle: f64,
    out: Option<&mut MaybeUninit<Box<LandformRegion>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformRegion(landform_flat::edits::rectangle(center.into(), [width, depth], angle)?))))
}

/// A polygon of three or more points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_region_polygon(
    points: *const LandformPoint,
    points_count: usize,
    out: Option<&mut MaybeUninit<Box<LandformRegion>>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give(out, || Ok(Box::new(LandformRegion(landform_flat::edits::polygon(&converted(unsafe { items(points, points_count, "points") }?.iter().copied()))?))))
}

/// A strip along some points, with round ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_region_line(
    points: *const LandformPoint,
    points_count: usize,
    width: f64,
    out: Option<&mut MaybeUninit<Box<LandformRegion>>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    give(out, || Ok(Box::new(LandformRegion(landform_flat::edits::line(&converted(unsafe { items(points, points_count, "points") }?.iter().copied()), width)?))))
}

/// The edits as bytes, for a file or the network.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_to_bytes(
    edits: Option<&LandformEdits>,
    buffer: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::edits::to_bytes(&some(edits, "edits")?.0)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The number of edits.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_count(
    edits: Option<&LandformEdits>,
    out: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::edits::count(&some(edits, "edits")?.0)?.into()))
}

/// Removes the last edit, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_pop(
    edits: Option<&LandformEdits>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::pop(&some(edits, "edits")?.0)?))
}

/// Levels a region at a height.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_flatten(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    height: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::flatten(&some(edits, "edits")?.0, &some(region, "region")?.0, height, blend)?))
}

/// Raises a region.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_raise(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    by: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::raise(&some(edits, "edits")?.0, &some(region, "region")?.0, by, blend)?))
}

/// Lowers a region.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_dig(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    depth: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::dig(&some(edits, "edits")?.0, &some(region, "region")?.0, depth, blend)?))
}

/// Evens out a region as it is in a world, over a radius.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_smooth(
    edits: Option<&LandformEdits>,
    world: Option<&LandformWorld>,
    region: Option<&LandformRegion>,
    radius: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::smooth(&some(edits, "edits")?.0, &some(world, "world")?.0, &some(region, "region")?.0, radius, blend)?))
}

/// Lays a path through some points, which is level across.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_path(
    edits: Option<&LandformEdits>,
    points: *const LandformVector,
    points_count: usize,
    width: f64,
    blend: f64,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    guard(|| Ok(landform_flat::edits::path(&some(edits, "edits")?.0, &converted(unsafe { items(points, points_count, "points") }?.iter().copied()), width, blend)?))
}

/// Paints a region with the band of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_paint(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    band: *const c_char,
    blend: f64,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    guard(|| Ok(landform_flat::edits::paint(&some(edits, "edits")?.0, &some(region, "region")?.0, unsafe { text(band, "band") }?, blend)?))
}

/// Takes all scatter from a region, or only the kind that is named.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_clear(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    kind: *const c_char,
    blend: f64,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    guard(|| Ok(landform_flat::edits::clear(&some(edits, "edits")?.0, &some(region, "region")?.0, unsafe { optional_text(kind, "kind") }?, blend)?))
}

/// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_hole(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::hole(&some(edits, "edits")?.0, &some(region, "region")?.0)?))
}

/// Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_pour(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    level: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::pour(&some(edits, "edits")?.0, &some(region, "region")?.0, level, blend)?))
}

/// Keeps all water out of a region, but for what is poured later.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_drain(
    edits: Option<&LandformEdits>,
    region: Option<&LandformRegion>,
    blend: f64,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::drain(&some(edits, "edits")?.0, &some(region, "region")?.0, blend)?))
}

/// Sets whether water answers the last edit, as it does by default.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_set_moves_water(
    edits: Option<&LandformEdits>,
    moves_water: bool,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::set_moves_water(&some(edits, "edits")?.0, moves_water)?))
}

/// Adds the edits of another list after these, as for those that a player has sent.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_append(
    edits: Option<&LandformEdits>,
    other: Option<&LandformEdits>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::append(&some(edits, "edits")?.0, &some(other, "other")?.0)?))
}

/// Adds the only edit of another list under a key, in place of any that had this key.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_insert(
    edits: Option<&LandformEdits>,
    key: LandformEditKey,
    other: Option<&LandformEdits>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::insert(&some(edits, "edits")?.0, key.into(), &some(other, "other")?.0)?))
}

/// Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_insert_all(
    edits: Option<&LandformEdits>,
    other: Option<&LandformEdits>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::insert_all(&some(edits, "edits")?.0, &some(other, "other")?.0)?))
}

/// Removes the edit with a key, and says whether there was one.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_remove_key(
    edits: Option<&LandformEdits>,
    key: LandformEditKey,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::edits::remove_key(&some(edits, "edits")?.0, key.into())?.into()))
}

/// Removes every edit of a layer.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_remove_layer(
    edits: Option<&LandformEdits>,
    layer: u32,
) -> LandformStatus {
    guard(|| Ok(landform_flat::edits::remove_layer(&some(edits, "edits")?.0, layer)?))
}

/// The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide
/// the world in it.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_within(
    edits: Option<&LandformEdits>,
    from: LandformPoint,
    to: LandformPoint,
    out: Option<&mut MaybeUninit<Box<LandformEdits>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformEdits(landform_flat::edits::within(&some(edits, "edits")?.0, from.into(), to.into())?))))
}

/// A hash of the keys and the edits that overlap an area, for a server and a client to compare.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_fingerprint_within(
    edits: Option<&LandformEdits>,
    from: LandformPoint,
    to: LandformPoint,
    out: Option<&mut MaybeUninit<u64>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::edits::fingerprint_within(&some(edits, "edits")?.0, from.into(), to.into())?.into()))
}

/// A description of each edit, in the order in which they apply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_describe(
    edits: Option<&LandformEdits>,
    buffer: *mut LandformEditInfo,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    let make = || Ok(converted(landform_flat::edits::describe(&some(edits, "edits")?.0)?));
    unsafe { list(buffer, capacity, count, make) }
}

/// The same edits with no record of the ground that they were saved for, so that any world takes them.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_forced(
    edits: Option<&LandformEdits>,
    out: Option<&mut MaybeUninit<Box<LandformEdits>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformEdits(landform_flat::edits::forced(&some(edits, "edits")?.0)?))))
}

/// This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground
/// moves by at most `max_error`.
#[unsafe(no_mangle)]
pub extern "C" fn landform_merge_edits(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    max_error: f64,
    out: Option<&mut MaybeUninit<Box<LandformEdits>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformEdits(landform_flat::edits::merge_edits(&some(world, "world")?.0, from.into(), to.into(), max_error)?))))
}

/// Switches to a changed world. Only the chunks that differ are replaced.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_set_world(
    streamer: Option<&LandformStreamer>,
    world: Option<&LandformWorld>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::chunks::set_world(&some(streamer, "streamer")?.0, &some(world, "world")?.0)?))
}

/// Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They
/// replace those of an earlier call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_streamer_keep_ready(
    streamer: Option<&LandformStreamer>,
    areas: *const LandformArea,
    areas_count: usize,
) -> LandformStatus {
    // SAFETY: the header states what each pointer must be.
    guard(|| Ok(landform_flat::chunks::keep_ready(&some(streamer, "streamer")?.0, &converted(unsafe { items(areas, areas_count, "areas") }?.iter().copied()))?))
}

/// Whether the last update gave the last chunk for its cameras.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_is_settled(
    streamer: Option<&LandformStreamer>,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::chunks::is_settled(&some(streamer, "streamer")?.0)?.into()))
}

/// A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.
/// If there is none, it gives null.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_next_job(
    streamer: Option<&LandformStreamer>,
    out: Option<&mut MaybeUninit<Option<Box<LandformJob>>>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::chunks::next_job(&some(streamer, "streamer")?.0)?.map(LandformJob).map(Box::new)))
}

/// Simulates an area ahead of time, on all cores, so that no query there waits.
#[unsafe(no_mangle)]
pub extern "C" fn landform_prepare(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
) -> LandformStatus {
    guard(|| Ok(landform_flat::jobs::prepare(&some(world, "world")?.0, from.into(), to.into(), landform_flat::ALWAYS)?))
}

/// Whether an area can be read with no wait for a simulation.
#[unsafe(no_mangle)]
pub extern "C" fn landform_is_ready(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::jobs::is_ready(&some(world, "world")?.0, from.into(), to.into())?.into()))
}

/// The work that an area still needs, for you to run on your own threads or a little in each frame.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    out: Option<&mut MaybeUninit<Box<LandformJobs>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformJobs(landform_flat::jobs::jobs(&some(world, "world")?.0, from.into(), to.into())?))))
}

/// A job that can run now. There is none while all that are left need one that is running, so ask again
/// whenever one ends.
/// If there is none, it gives null.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs_next_job(
    jobs: Option<&LandformJobs>,
    out: Option<&mut MaybeUninit<Option<Box<LandformJob>>>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::jobs::next_job(&some(jobs, "jobs")?.0)?.map(LandformJob).map(Box::new)))
}

/// Whether every job has run.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs_is_done(
    jobs: Option<&LandformJobs>,
    out: Option<&mut MaybeUninit<bool>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::jobs::is_done(&some(jobs, "jobs")?.0)?.into()))
}

/// The fraction that is done, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs_progress(
    jobs: Option<&LandformJobs>,
    out: Option<&mut MaybeUninit<f32>>,
) -> LandformStatus {
    give(out, || Ok(landform_flat::jobs::progress(&some(jobs, "jobs")?.0)?.into()))
}

/// Hands out no more jobs, and stops those that are running. What is finished stays.
#[unsafe(no_mangle)]
pub extern "C" fn landform_jobs_cancel(
    jobs: Option<&LandformJobs>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::jobs::cancel(&some(jobs, "jobs")?.0)?))
}

/// Runs the job on this thread. A job that has run, or was cancelled, does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn landform_job_run(
    job: Option<&LandformJob>,
) -> LandformStatus {
    guard(|| Ok(landform_flat::jobs::run(&some(job, "job")?.0)?))
}
