//! The curves that profiles are drawn with.

use landform_core::stencil::scalar::max;

/// 1 where `x` is 0, and falling smoothly to 0 where it is `radius` either way.
#[inline]
pub(crate) fn bump(x: f32, radius: f32) -> f32 {
    let near = max(1.0 - (x / radius) * (x / radius), 0.0);
    near * near
}

/// 1 where `x` is 0, with a sharp peak, and levelling out to 0 where it is `radius` either way.
#[inline]
pub(crate) fn peak(x: f32, radius: f32) -> f32 {
    let near = max(1.0 - x.abs() / radius, 0.0);
    near * near
}

/// Straight lines through some points (x, y), in rising order of x. It is level beyond them.
#[inline]
pub(crate) fn table(points: &[[f32; 2]], x: f32) -> f32 {
    let rise = |pair: &[[f32; 2]]| {
        let [[from, low], [to, high]] = [pair[0], pair[1]];
        (high - low) * ((x - from) / (to - from)).clamp(0.0, 1.0)
    };
    points.windows(2).map(rise).fold(points[0][1], |sum, rise| sum + rise)
}
