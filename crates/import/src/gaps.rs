//! Finding missing data that a file does not declare, and filling what is missing.

use crate::decoded::{DecodeResult, DecodedRaster, OUT_OF_MEMORY, try_filled, try_with_capacity};
use std::collections::VecDeque;

/// Whether a sample holds data. NaN does not, and neither does a huge value: writers that mark
/// missing data without saying so often use the ends of the range of floats.
pub(super) fn is_valid(value: f32) -> bool {
    value.abs() < 1e29
}

/// Treats each of the usual no-data values as missing, if no other height is near it. A depth of
/// 9999 m in a trench has neighbours, and stays.
pub(super) fn drop_undeclared_nodata(DecodedRaster { values, .. }: &mut DecodedRaster) {
    const NODATA_VALUES: [f32; 11] = [
        -999_999.0, -99_999.0, -32_768.0, -32_767.0, -9999.9, -9999.0, -999.0, 9999.0, 32_767.0,
        65_535.0, 99_999.0,
    ];
    /// How far a no-data value must be from every real height, in metres.
    const MIN_SEPARATION: f32 = 500.0;
    let is_nodata = |value: &f32| value.abs() >= 999.0 && NODATA_VALUES.contains(value);
    let heights = || values.iter().filter(|value| is_valid(**value) && !is_nodata(value));
    let stands_alone = |nodata: &f32| {
        values.contains(nodata)
            && heights().next().is_some()
            && heights().all(|height| (height - nodata).abs() > MIN_SEPARATION)
    };
    for nodata in Vec::from_iter(NODATA_VALUES.into_iter().filter(stands_alone)) {
        values.iter_mut().filter(|value| **value == nodata).for_each(|value| *value = f32::NAN);
    }
}

/// The indices of a sample's neighbours to the west, east, north and south, where those exist.
pub(super) fn neighbours([width, height]: [usize; 2], index: usize) -> impl Iterator<Item = usize> {
    let column = index % width;
    let row = index / width;
    let sides = [
        (column > 0, -1),
        (column + 1 < width, 1),
        (row > 0, -(width as isize)),
        (row + 1 < height, width as isize),
    ];
    sides
        .into_iter()
        .filter(|(inside, _)| *inside)
        .map(move |(_, by)| index.wrapping_add_signed(by))
}

/// Records which samples are missing, before they are filled.
pub(super) fn record(raster: &mut DecodedRaster) -> DecodeResult<()> {
    if !raster.values.iter().all(|&value| is_valid(value)) {
        raster.voids = try_with_capacity(raster.values.len())?;
        raster.voids.extend(raster.values.iter().map(|&value| !is_valid(value)));
    }
    Ok(())
}

pub(super) fn fill_with(raster: &mut DecodedRaster, height: f32) {
    raster.values.iter_mut().filter(|value| !is_valid(**value)).for_each(|value| *value = height);
}

/// Gives each missing sample the value of the nearest valid one.
pub(super) fn fill_from_nearest(raster: &mut DecodedRaster) -> DecodeResult<()> {
    spread(raster, |_, _| {})
}

/// Fills like [`fill_from_nearest`], and then smooths the new samples, so that a void has no
/// cliffs.
pub(super) fn fill_smoothly(raster: &mut DecodedRaster) -> DecodeResult<()> {
    /// Each sweep takes the mean of the four samples this far away, or only as far as the void's rim.
    const STRIDES: [u8; 12] = [64, 32, 32, 16, 16, 8, 8, 4, 4, 2, 1, 1];
    if raster.values.iter().all(|&value| is_valid(value)) {
        return Ok(());
    }
    let mut to_rim = try_filled(raster.values.len(), 0u8)?;
    spread(raster, |from, to| to_rim[to] = to_rim[from].saturating_add(1))?;
    let DecodedRaster { size: [width, height], values, .. } = raster;
    for stride in STRIDES {
        for (row, to_rim) in to_rim.chunks(*width).enumerate() {
            for (column, &to_rim) in to_rim.iter().enumerate().filter(|(_, to_rim)| **to_rim > 0) {
                let by = usize::from(stride.min(to_rim));
                let at = |column: usize, row: usize| {
                    values[row.min(*height - 1) * *width + column.min(*width - 1)]
                };
                let across = at(column.saturating_sub(by), row) + at(column + by, row);
                let down = at(column, row.saturating_sub(by)) + at(column, row + by);
                values[row * *width + column] = (across + down) / 4.0;
            }
        }
    }
    Ok(())
}

/// Copies samples outwards from the rim of each void, breadth first. `copied` receives the source
/// and the target of each copy.
fn spread(raster: &mut DecodedRaster, mut copied: impl FnMut(usize, usize)) -> DecodeResult<()> {
    let DecodedRaster { size, values, .. } = raster;
    if values.iter().all(|&value| is_valid(value)) {
        return Ok(());
    }
    let around = |index: usize| neighbours(*size, index);
    let push = |rim: &mut VecDeque<u32>, index: usize| {
        rim.try_reserve(1).map(|()| rim.push_back(index as u32)).map_err(|_| OUT_OF_MEMORY)
    };
    let is_rim = |&index: &usize| {
        is_valid(values[index]) && around(index).any(|next| !is_valid(values[next]))
    };
    let mut rim = VecDeque::new();
    (0..values.len()).filter(is_rim).try_for_each(|index| push(&mut rim, index))?;
    if rim.is_empty() {
        return Err("all of its samples are marked as missing".into());
    }
    while let Some(index) = rim.pop_front().map(|index| index as usize) {
        for next in around(index) {
            if !is_valid(values[next]) {
                values[next] = values[index];
                copied(index, next);
                push(&mut rim, next)?;
            }
        }
    }
    Ok(())
}
