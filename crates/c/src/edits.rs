//! The calls of edits whose form in C is written by hand.

use crate::boundary::{LandformStatus, give, guard, items, some};
use crate::handles::LandformEdits;
use crate::values::LandformPoint;
use landform::Raster;
use landform_flat::edits as flat;
use std::mem::MaybeUninit;

/// Makes an empty list of edits.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_new(
    out: Option<&mut MaybeUninit<Box<LandformEdits>>>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformEdits(flat::new(None)?))))
}

/// Reads what landform_edits_to_bytes gave, in any language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_from_bytes(
    bytes: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<Box<LandformEdits>>>,
) -> LandformStatus {
    // SAFETY: the header asks for so many bytes.
    give(out, || {
        Ok(Box::new(LandformEdits(flat::new(Some(unsafe { items(bytes, count, "bytes") }?))?)))
    })
}

/// Adds `columns` times `rows` heights, stretched over a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_edits_stamp(
    edits: Option<&LandformEdits>,
    heights: *const f32,
    columns: usize,
    rows: usize,
    center: LandformPoint,
    width: f64,
    depth: f64,
    angle: f64,
    blend: f64,
) -> LandformStatus {
    guard(|| {
        // SAFETY: the header asks for so many heights.
        let heights = unsafe { items(heights, columns.saturating_mul(rows), "heights") }?;
        let raster = Raster::new([columns, rows], heights.to_vec())?;
        let edits = &some(edits, "edits")?.0;
        Ok(flat::stamp(edits, &raster, center.into(), [width, depth], angle, blend)?)
    })
}

/// Takes away the instance with this id, which stands at this place.
#[unsafe(no_mangle)]
pub extern "C" fn landform_edits_remove(
    edits: Option<&LandformEdits>,
    id: u64,
    at: LandformPoint,
) -> LandformStatus {
    guard(|| Ok(flat::remove(&some(edits, "edits")?.0, id, [at.x, 0.0, at.z])?))
}
