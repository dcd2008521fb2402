//! The slopes stage, whose feedback makes valleys: water is routed over the heights, its drainage
//! area gives the law of erosion at each node, and that gives new heights.
//!
//! A tile's law depends on its window, so neighbours need not agree. That leaves no seam, since any
//! law makes valid land.

use super::Pyramid;
use super::boundary::{Boundary, UNREACHED};
use super::heights::{Law, is_drowned};
use super::law::Factors;
use super::routing::Router;
use super::stored::{Field, StageTile};
use super::tuning::TUNING;
use landform_core::drainage::{Layer, accumulate};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{Window, least, zip};
use landform_core::tiles::Needs;

/// How many passes a level runs.
struct Iterations {
    /// Cells by which the window is wider than the tile on each side.
    halo: usize,
    /// Rounds of the feedback between heights and the law.
    rounds: usize,
    /// Sweeps of the height solver in each round.
    sweeps: usize,
    /// Steps of flow accumulation in each round.
    hops: usize,
}

fn iterations(level: u8) -> Iterations {
    match level {
        0 => Iterations { halo: 16, rounds: 4, sweeps: 26, hops: 28 },
        _ => Iterations { halo: 10, rounds: 2, sweeps: 11, hops: 9 },
    }
}

/// Cells around a tile that its law is solved on.
pub(super) fn halo(level: u8) -> usize {
    iterations(level).halo
}

/// Makes the law of one tile.
pub(super) fn make(pyramid: &Pyramid, needs: Needs<'_>, level: u8, tile: Window) -> StageTile {
    let Iterations { halo, rounds, sweeps, hops } = iterations(level);
    let window = tile.grown(halo);
    let Some(boundary) = Boundary::new(pyramid, needs, (Layer::Slopes, level), window) else {
        return StageTile::default();
    };
    let router = Router::new(&boundary);
    let march = |law: &Law| boundary.march(law, [sweeps, 0], None);
    let mut rain = boundary.rain(needs);
    let first = match boundary.parent {
        Some(coarse) => inherited_heights(&boundary, needs, coarse),
        None => {
            let filled = march(&Law::uncut(&boundary));
            rain = with_evaporation(&boundary, &rain, &filled);
            filled
        }
    };
    let drain = |heights: &[f32]| {
        accumulate(window, &router.route::<false>(&boundary, heights, 0), &rain, hops, None)
    };
    let Law { aim, length } = settle(&boundary, needs, (first, rounds), march, drain);
    let planes = [(Field::Aim, aim), (Field::Length, length)];
    StageTile::new(
        planes.map(|(field, plane)| (field, window.cropped(&plane, tile))).to_vec(),
        vec![],
    )
}

/// Runs some rounds of the feedback from the first `heights`. `solve` turns a law into heights, and
/// `drain` heights into drainage areas.
pub(super) fn settle(
    boundary: &Boundary<'_>,
    needs: Needs<'_>,
    (mut heights, rounds): (Vec<f32>, usize),
    solve: impl Fn(&Law) -> Vec<f32>,
    drain: impl Fn(&[f32]) -> Vec<f32>,
) -> Law {
    let factors = Factors::new(boundary, needs);
    heights = zip(
        [&heights, &boundary.ceiling],
        |[own, ceiling]| if own < UNREACHED { own } else { ceiling },
    );
    let mut law = factors.law(boundary, &heights, &drain(&heights), None);
    for _ in 1..rounds {
        heights =
            zip([&solve(&law), &heights], |[new, old]| if new < UNREACHED { new } else { old });
        law = factors.law(boundary, &heights, &drain(&heights), Some(&law));
    }
    level_sills(boundary, &heights, &mut law);
    law
}

/// Makes the ground near lakes exactly level where it would hardly rise. A finer level may find a way
/// through such a sill, and the lakes on both sides must then agree.
fn level_sills(boundary: &Boundary<'_>, heights: &[f32], law: &mut Law) {
    const NEAR: usize = 2;
    let drowned = zip([heights, &boundary.bed], |[height, bed]| f32::from(is_drowned(height, bed)));
    if !drowned.contains(&1.0) {
        return;
    }
    let model = &boundary.pyramid.model;
    let max_rise = TUNING.sill_height * model.relief * (10.0 * boundary.cell / model.size).sqrt();
    let lowest = boundary.window.pass([heights], [], |[around], []| least(around));
    let planes = [&law.aim[..], &law.length, &lowest, &boundary.window.dilated(drowned, NEAR)];
    law.aim = zip(planes, |[aim, length, lowest, near]| {
        if (near > 0.0) & (aim - lowest < max_rise * (1.0 + length)) { 0.0 } else { aim }
    });
}

/// Takes from `rain` what the lakes of the `filled` input would lose. A basin that is mostly lake
/// then has little outflow, and keeps its rim. A desert's rims were cut in wetter times, or it would be full of
/// lakes.
pub(super) fn with_evaporation(boundary: &Boundary<'_>, rain: &[f32], filled: &[f32]) -> Vec<f32> {
    let loss = boundary.pyramid.model.evaporation * boundary.cell * boundary.cell;
    let least =
        if boundary.pyramid.inputs.rain.is_some() { boundary.cell * boundary.cell } else { 0.0 };
    zip([rain, filled, &boundary.bed], |[rain, height, bed]| {
        let rain = max(rain, least);
        if is_drowned(height, bed) { rain - loss } else { rain }
    })
}

/// The heights that the first round routes over: the input, less the parent level's cut.
fn inherited_heights(boundary: &Boundary<'_>, needs: Needs<'_>, coarse: Window) -> Vec<f32> {
    let Boundary { pyramid, level, window, .. } = *boundary;
    let plane = |layer, field| pyramid.view(needs, layer, level - 1, coarse).plane(field, 0.0);
    // Deep erosion has left nothing of the input's own detail.
    let detail = 1.0 - pyramid.model.depth;
    let planes = [plane(Layer::Land, Field::Height), plane(Layer::Input, Field::Input)];
    let rest = zip([&planes[0], &planes[1]], |[height, input]| height - detail * max(input, 0.0));
    let rest = window.doubled(coarse, &rest);
    zip(
        [&rest, &boundary.ceiling, &boundary.sources, &boundary.lowest],
        |[rest, ceiling, source, lowest]| {
            let guess = min(rest + detail * ceiling, ceiling);
            if source < UNREACHED {
                source
            } else if lowest < UNREACHED {
                max(guess, lowest)
            } else {
                guess
            }
        },
    )
}

impl Boundary<'_> {
    /// The area that each node adds to its stream, with that of the drawn rivers which end there.
    pub fn rain(&self, needs: Needs<'_>) -> Vec<f32> {
        let rain = self.pyramid.rain(needs, self.level, self.window);
        let mut rain = rain.unwrap_or_else(|| self.window.filled(self.cell * self.cell));
        self.sinks.iter().for_each(|sink| rain[sink.node] += sink.inflow);
        rain
    }
}
