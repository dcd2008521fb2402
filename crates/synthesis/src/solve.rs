//! Integrates gradients to heights, by a screened Poisson equation.

use landform_core::stencil::{Image, combine};

/// The steps of the iteration. A fixed number makes each node depend only on those nearby.
const STEPS: usize = 12;
/// How far [`solve`] reads around a node.
pub(crate) const RADIUS: usize = STEPS + 1;

/// The plane `u` whose gradients are nearest to `east` and `south`, while each node is pulled towards
/// some value by its `screening`. `pull` is the product of those two. No screening is below `least`.
///
/// That is (screening − ∇²)·u = pull − ∇·gradient, solved by Chebyshev's acceleration of Jacobi's method.
pub(crate) fn solve(
    [east, south]: [&Image; 2],
    screening: &Image,
    pull: &Image,
    least: f32,
) -> Image {
    let taps = [east.at([-1, 0]), east.own(), south.at([0, -1]), south.own(), pull.own()];
    let source =
        combine(taps, |[west, east, north, south, pull]| (west - east) + (north - south) + pull);
    let inverse = screening.map(|own| 1.0 / (4.0 + own));
    let mut latest = combine([source.own(), inverse.own()], |[source, inverse]| source * inverse);
    let mut previous = latest.map(|_| 0.0);
    let radius = 4.0 / (4.0 + least);
    let mut rate = 2.0;
    for _ in 0..STEPS {
        rate = 1.0 / (1.0 - 0.25 * radius * radius * rate);
        let [east, west, south, north] = latest.sides();
        let taps = [east, west, south, north, source.own(), inverse.own(), previous.own()];
        let next = combine(taps, |[east, west, south, north, source, inverse, old]| {
            old + rate * (((east + west) + (south + north) + source) * inverse - old)
        });
        previous = std::mem::replace(&mut latest, next);
    }
    latest
}
