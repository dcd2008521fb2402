//! The piece of a file that `crop` chooses.

use super::{Crop, Reading};
use crate::raster::earth::{Place, around};
use crate::raster::{Decoding, Sheet};
use crate::schema::scalars::short;
use std::ops::Range;

/// Columns and rows.
pub(super) type Window = [Range<usize>; 2];

/// `crop` misses all that lies within these coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outside([[f64; 2]; 2]);

impl Outside {
    pub fn with(self, Self([from, to]): Self) -> Self {
        Self(around([self.0[0], self.0[1], from, to]))
    }
}

impl std::fmt::Display for Outside {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [[west, south], [east, north]] =
            self.0.map(|at| at.map(|own| short((own * 1e5).round() / 1e5)));
        write!(
            f,
            "`crop` holds none of its samples; choose a piece of (west: {west}, south: {south}, east: {east}, north: {north})"
        )
    }
}

impl std::error::Error for Outside {}

/// The samples that the request asks for. `place` moves to the first of them.
pub(super) fn choose(
    size: [usize; 2],
    place: Option<&mut Place>,
    reading: &mut Reading<'_>,
) -> Decoding<Window> {
    /// In cells, so that a sample on the border stays inside.
    const SLACK: f64 = 1e-6;
    let is_cropped = std::mem::replace(&mut reading.is_cropped, true);
    let Some(Crop { west, south, east, north }) =
        reading.request.crop.clone().filter(|_| !is_cropped)
    else {
        return Ok(size.map(|count| 0..count));
    };
    let place = place.ok_or(
        "it has no coordinates to `crop` by; remove that, and choose the piece with `map`",
    )?;
    let [from, to] = around(
        [[west, south], [east, south], [west, north], [east, north]].map(|at| place.index(at)),
    );
    let window = [0, 1].map(|axis| {
        (from[axis] - SLACK).ceil() as usize
            ..((to[axis] + SLACK + 1.0).floor() as usize).min(size[axis])
    });
    if window.iter().any(Range::is_empty) {
        return Err(Outside(place.bounds(size)).into());
    }
    place.first = place.at([window[0].start as f64, window[1].start as f64]);
    Ok(window)
}

/// For a file that was decoded whole.
pub(super) fn crop(sheet: &mut Sheet, reading: &mut Reading<'_>) -> Decoding<()> {
    let [columns, rows] = choose(sheet.size, sheet.place.as_mut(), reading)?;
    let size = [columns.len(), rows.len()];
    if size != sheet.size {
        for (to, row) in rows.enumerate() {
            let start = row * sheet.size[0];
            sheet.values.copy_within(start + columns.start..start + columns.end, to * size[0]);
        }
        sheet.values.truncate(size[0] * size[1]);
        sheet.values.shrink_to_fit();
        sheet.size = size;
    }
    Ok(())
}
