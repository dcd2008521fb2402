//! The queries whose form in C is written by hand: grids, rays and the points of rivers.

use crate::boundary::{LandformStatus, give, guard, items, list, room, some, texts};
use crate::handles::LandformWorld;
use crate::values::{LandformPoint, LandformVector};
use landform::Grid;
use landform_flat::{ALWAYS, sampling, water};
use std::ffi::c_char;
use std::mem::MaybeUninit;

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
    // SAFETY: the two functions ask the same of their arguments.
    unsafe {
        landform_fill_grids(world, &channel, 1, origin, spacing, columns, rows, buffer, capacity)
    }
}

/// As landform_fill_grid, for several channels, which follow each other in `buffer`. What they have
/// in common is computed once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_fill_grids(
    world: Option<&LandformWorld>,
    channels: *const *const c_char,
    channels_count: usize,
    origin: LandformPoint,
    spacing: f64,
    columns: usize,
    rows: usize,
    buffer: *mut f32,
    capacity: usize,
) -> LandformStatus {
    guard(|| {
        let world = &some(world, "world")?.0;
        let grid = Grid::new(origin.into(), spacing, [columns, rows])?;
        let needed = grid.count().saturating_mul(channels_count);
        // SAFETY: the header asks for so many texts, and for a buffer of that capacity.
        let (channels, values) = unsafe {
            (texts(channels, channels_count, "channel")?, room(buffer, capacity, needed)?)
        };
        Ok(sampling::fill_grids(world, &channels, &grid, values, ALWAYS)?)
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
    // SAFETY: the two functions ask the same of their arguments.
    unsafe { landform_fill_samples(world, &channel, 1, points, count, buffer, capacity) }
}

/// As landform_fill_points, for several channels, which follow each other in `buffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_fill_samples(
    world: Option<&LandformWorld>,
    channels: *const *const c_char,
    channels_count: usize,
    points: *const LandformPoint,
    count: usize,
    buffer: *mut f32,
    capacity: usize,
) -> LandformStatus {
    guard(|| {
        let world = &some(world, "world")?.0;
        // SAFETY: the header asks for so many texts and points, and a buffer of that capacity. A
        // point is laid out as two numbers are.
        let (channels, points, values) = unsafe {
            (
                texts(channels, channels_count, "channel")?,
                items(points.cast(), count, "points")?,
                room(buffer, capacity, count.saturating_mul(channels_count))?,
            )
        };
        Ok(sampling::fill_samples(world, &channels, points, values, ALWAYS)?)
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
        let world = &some(world, "world")?.0;
        Ok(match sampling::raycast(world, origin.into(), direction.into(), max_distance)? {
            Some(hit) => LandformHit {
                distance: hit.distance,
                position: hit.position.into(),
                normal: hit.normal.into(),
            },
            None => LandformHit { distance: -1.0, ..LandformHit::default() },
        })
    })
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
    /// Where the piece ends, as a LANDFORM_MOUTH constant.
    pub mouth: u32,
}

/// As landform_river_pieces, as one list of points with no memory to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_rivers(
    world: Option<&LandformWorld>,
    from: LandformPoint,
    to: LandformPoint,
    buffer: *mut LandformRiverPoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let points = |(piece, river): (u32, water::River)| {
        (0..river.points.len()).map(move |index| LandformRiverPoint {
            river: river.id,
            position: river.points[index].into(),
            width: river.widths[index],
            discharge: river.discharges[index],
            piece,
            mouth: river.mouth as u32,
        })
    };
    let all = || {
        let rivers = water::rivers(&some(world, "world")?.0, from.into(), to.into(), ALWAYS)?;
        Ok((0..).zip(rivers).flat_map(points).collect())
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer, capacity, count, all) }
}
