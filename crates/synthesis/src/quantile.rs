//! Quantiles of samples.

/// The step between the items that are sampled from a list of `count`. It is odd, so that it does not
/// follow the columns of a map.
pub(crate) fn stride(count: usize) -> usize {
    (count >> 16) | 1
}

/// The value that a `share` of some values lie below, or 0 if there are none.
pub(crate) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let rank = (share * values.len() as f32) as usize;
    if rank < values.len() { *values.select_nth_unstable_by(rank, f32::total_cmp).1 } else { 0.0 }
}
