//! Vectors on a lattice, as (east, south) in cells.

#[inline]
pub(super) fn length([east, south]: [f32; 2]) -> f32 {
    (east * east + south * south).sqrt()
}

/// The vector of length 1 in the same direction, or 0 if there is none.
#[inline]
pub(super) fn unit(vector: [f32; 2]) -> [f32; 2] {
    vector.map(|part| part / (length(vector) + f32::MIN_POSITIVE))
}
