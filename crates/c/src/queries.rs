//! Points, grids, rays, scatter and rivers.

use crate::boundary::{LandformStatus, give, guard, items, list, room, text};
use crate::world::{self, LandformWorld};
use landform::{Grid, Instance, Mouth, River};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// A place on the map.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformPoint {
    /// Metres east.
    pub x: f64,
    /// Metres south.
    pub z: f64,
}

/// A place or a direction in space.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LandformVector {
    /// Metres east.
    pub x: f64,
    /// Metres up.
    pub y: f64,
    /// Metres south.
    pub z: f64,
}

impl From<LandformPoint> for [f64; 2] {
    fn from(LandformPoint { x, z }: LandformPoint) -> Self {
        [x, z]
    }
}

impl From<LandformVector> for [f64; 3] {
    fn from(LandformVector { x, y, z }: LandformVector) -> Self {
        [x, y, z]
    }
}

impl<T: Into<f64>> From<[T; 3]> for LandformVector {
    fn from(parts: [T; 3]) -> Self {
        let [x, y, z] = parts.map(Into::into);
        Self { x, y, z }
    }
}

/// The height at a place. It is NaN more than 1e10 m from the origin.
#[unsafe(no_mangle)]
pub extern "C" fn landform_height_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<f32>>,
) -> LandformStatus {
    give(out, || Ok(world::world(world)?.height_at(x, z)))
}

/// The ground's unit normal at a place.
#[unsafe(no_mangle)]
pub extern "C" fn landform_normal_at(
    world: Option<&LandformWorld>,
    x: f64,
    z: f64,
    out: Option<&mut MaybeUninit<LandformVector>>,
) -> LandformStatus {
    give(out, || Ok(world::world(world)?.normal_at(x, z).into()))
}

/// Fills `buffer` with a channel over a grid, row by row from its north-west corner, on all cores.
///
/// A channel is a field, such as "height", "slope" or "water_level"; one of "band", "red", "green",
/// "blue", "alpha", "rise_east" and "rise_south"; or "weight:" and the name of a band.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_fill_grid(
    world: Option<&LandformWorld>,
    channel: *const c_char,
    origin: LandformPoint,
    spacing: f64,
    columns: usize,
    rows: usize,
    buffer: *mut f32,
    capacity: usize,
) -> LandformStatus {
    guard(|| {
        let world = world::world(world)?;
        let grid = Grid::new(origin.into(), spacing, [columns, rows])?;
        // SAFETY: the header asks for text, and for a buffer of that capacity.
        let (channel, values) =
            unsafe { (text(channel, "channel")?, room(buffer, capacity, grid.count())?) };
        Ok(world.sampler(&[world.channel(channel)?])?.par_fill(&grid, &mut [values])?)
    })
}

/// Fills `buffer` with a channel at each of some places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_fill_points(
    world: Option<&LandformWorld>,
    channel: *const c_char,
    points: *const LandformPoint,
    count: usize,
    buffer: *mut f32,
    capacity: usize,
) -> LandformStatus {
    guard(|| {
        let world = world::world(world)?;
        // SAFETY: the header asks for text, so many points, and a buffer of that capacity. A point
        // is laid out as two numbers are.
        let (channel, points, values) = unsafe {
            (
                text(channel, "channel")?,
                items(points.cast(), count, "points")?,
                room(buffer, capacity, count)?,
            )
        };
        Ok(world.sampler(&[world.channel(channel)?])?.fill_points(points, &mut [values])?)
    })
}

/// Where a ray meets the ground.
#[repr(C)]
#[derive(Default)]
pub struct LandformHit {
    /// Metres along the ray, or -1 if it meets none.
    pub distance: f64,
    /// The point that the ray hits.
    pub position: LandformVector,
    /// The ground's unit normal there.
    pub normal: LandformVector,
}

/// Follows a ray for at most some metres, which can be infinite. Water does not stop it.
#[unsafe(no_mangle)]
pub extern "C" fn landform_raycast(
    world: Option<&LandformWorld>,
    origin: LandformVector,
    direction: LandformVector,
    max_distance: f64,
    out: Option<&mut MaybeUninit<LandformHit>>,
) -> LandformStatus {
    give(out, || {
        Ok(match world::world(world)?.raycast(origin.into(), direction.into(), max_distance)? {
            Some(hit) => LandformHit {
                distance: hit.distance,
                position: hit.position.into(),
                normal: hit.normal.into(),
            },
            None => LandformHit { distance: -1.0, ..LandformHit::default() },
        })
    })
}

/// One tree, rock or other thing of the recipe's `scatter`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformInstance {
    /// An id that is the same in every query and on every machine.
    pub id: u64,
    /// The position of the instance's foot in the world.
    pub position: LandformVector,
    /// The instance's scale, around 1.
    pub scale: f32,
    /// Rotation in degrees about the y axis.
    pub rotation: f32,
    /// An index into LANDFORM_NAMES_KINDS.
    pub kind: u32,
    /// The index of the instance's variant within its kind.
    pub variant: u32,
}

impl From<&Instance> for LandformInstance {
    fn from(&Instance { id, position, scale, rotation, kind, variant, .. }: &Instance) -> Self {
        Self { id, position: position.into(), scale, rotation, kind: kind as u32, variant }
    }
}

/// Lists the instances from the north-west corner `from` up to, but not on, the south-east one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_scatter(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformInstance,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let instances = || {
        Ok(world::world(world)?
            .scatter(from.into(), to.into())?
            .iter()
            .map(Into::into)
            .collect::<Vec<_>>())
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer, capacity, count, instances) }
}

/// A place in the middle of a river.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformRiverPoint {
    /// The id of the river, which its pieces share. It is the same in every query, anywhere.
    pub river: u64,
    /// The position, where y is the water's level.
    pub position: LandformVector,
    /// The width from bank to bank.
    pub width: f32,
    /// The discharge, in cubic metres a second.
    pub discharge: f32,
    /// The index of this point's piece of river within the list, from 0.
    pub piece: u32,
    /// Where the piece ends: 0 in the sea, 1 in a lake, 2 on dry land, 3 in a river, 4 beyond the area.
    pub mouth: u32,
    /// The depth in the middle.
    pub depth: f32,
    /// The mean speed of the water, in metres a second.
    pub speed: f32,
}

/// Lists the points of the rivers within an area, piece by piece, each from its source down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_rivers(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformRiverPoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let points = |(piece, river): (u32, River)| {
        let mouth = match river.mouth {
            Mouth::Sea => 0,
            Mouth::Lake => 1,
            Mouth::River => 3,
            Mouth::Beyond => 4,
            _ => 2,
        };
        river.points.into_iter().map(move |point| LandformRiverPoint {
            river: river.id,
            position: point.position.into(),
            width: point.width,
            discharge: point.discharge,
            piece,
            mouth,
            depth: point.depth,
            speed: point.speed,
        })
    };
    let all = || {
        let rivers = world::world(world)?.waters_within(from.into(), to.into(), |_| true)?.rivers;
        Ok((0..).zip(rivers).flat_map(points).collect::<Vec<_>>())
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer, capacity, count, all) }
}
