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

/// The distance from a point to the segment that starts at the origin and has this `run`.
pub(super) fn distance_to_segment(point: [f32; 2], run: [f32; 2]) -> f32 {
    let dot = |other: [f32; 2]| other[0] * run[0] + other[1] * run[1];
    let share = (dot(point) / (dot(run) + f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    length([point[0] - share * run[0], point[1] - share * run[1]])
}
