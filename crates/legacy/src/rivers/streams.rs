//! Channel geometry: where streams run between the nodes, and how wide and deep their beds are.

use super::model::Model;
use landform_core::drainage::{BANK, MAX_HALF_WIDTH, Network, Reach, Streams, round_level};
use landform_core::stencil::Window;
use landform_core::stencil::scalar::{max, min, ramp};
use landform_core::water::{MEAN_DEPTH, RUNOFF};
use landform_noise::engine::Scalar;

// All tuned by eye and by the measures in `docs/realism.md`.
/// Share of its normal width that a stream has at its spring.
const SPRING_WIDTH_SHARE: f32 = 0.4;
/// Multiple of a spring's drainage area at which a stream has its normal width.
const FULL_WIDTH_AREA: f32 = 2.5;
/// A stream's depth, as a share of the geometric mean of its half width and the natural cell.
const DEPTH: f32 = 0.12;
/// Multiple of its river's width that an estuary adds.
const FLARE: f32 = 2.2;
/// Length of an estuary, in its river's half widths.
const ESTUARY_LENGTH: f32 = 36.0;
/// An estuary forms where the river lies less than this many half widths above the sea.
const TIDE: f32 = 0.5;
/// How much noise varies a stream's width, which makes pools and narrows.
const WIDTH_NOISE: f32 = 1.5;
/// The greatest share of the width that this noise takes away.
const MAX_NARROWING: f32 = 0.4;
/// Half width of the funnel through which a river leaves a lake, in detail units.
const FUNNEL: f32 = 1.8;
/// Ramp of that funnel over the river's drop below the lake, in detail units.
const FUNNEL_FADE: [f32; 2] = [0.5, 0.12];

/// Smooths and sizes the `reaches`. `lakes` is the level of a lake at or near each node, or 0, and
/// `noise` varies the widths.
pub(super) fn sized(
    model: &Model,
    window: Window,
    cell: f32,
    input: &[f32],
    lakes: &[f32],
    noise: &[f32],
    mut reaches: Vec<Reach>,
) -> Streams {
    reaches.iter_mut().for_each(|reach| reach.water_level = round_level(Scalar, reach.water_level));
    let mut streams = Streams::smoothed(Network::new(window, reaches));
    let network = &streams.network;
    let size = |reach: &Reach| {
        size(model, cell, reach, [lakes, noise].map(|plane| plane[reach.node as usize]))
    };
    (streams.half_widths, streams.depths) = network.reaches.iter().map(size).unzip();
    let meets_sea = |reach| network.target(reach).is_some_and(|node| input[node] <= 0.0);
    streams.meets_sea = network.reaches.iter().map(meets_sea).collect();
    notch_cliffs(&mut streams);
    level_confluences(&mut streams);
    streams
}

/// Lowers each river's last reach to the sea, even through a cliff.
fn notch_cliffs(streams: &mut Streams) {
    for (index, reach) in streams.network.reaches.iter_mut().enumerate() {
        if streams.meets_sea[index] && streams.depths[index] > 0.0 {
            reach.water_level = min(reach.water_level, round_level(Scalar, streams.depths[index]));
        }
    }
}

/// The mean speed of a river in m/s, for each metre of its depth. [`size`] makes that the same for
/// all rivers, apart from their springs, pools and estuaries.
pub(super) fn speed_per_depth(model: &Model) -> f64 {
    // The ratio holds for any drainage area.
    const AREA: f32 = 1e6;
    let half_width = model.half_width(AREA);
    let depth = DEPTH * (half_width * model.natural_cell).sqrt();
    f64::from(AREA / (MEAN_DEPTH * 2.0 * half_width * depth * depth)) * RUNOFF
}

/// A reach's half width in cells, and its depth.
fn size(model: &Model, cell: f32, reach: &Reach, [lake, noise]: [f32; 2]) -> (f32, f32) {
    if reach.drainage_area < model.spring_area {
        return (0.0, 0.0);
    }
    let normal = model.half_width(reach.drainage_area)
        * (SPRING_WIDTH_SHARE
            + (1.0 - SPRING_WIDTH_SHARE)
                * ramp([1.0, FULL_WIDTH_AREA], reach.drainage_area / model.spring_area));
    let seaward = max(1.0 - reach.distance_to_mouth / (ESTUARY_LENGTH * normal), 0.0);
    let flared =
        normal * (1.0 + FLARE * seaward * seaward * ramp([TIDE, 0.0], reach.water_level / normal));
    let fall = (lake - reach.water_level) / model.detail_unit;
    let funnel = if fall >= 0.0 && lake > 0.0 {
        FUNNEL * model.detail_unit * ramp(FUNNEL_FADE, fall)
    } else {
        0.0
    };
    // Pools and narrows are a few cells long, so they would only fray a wide river.
    let flared = flared + min(flared, cell) * max(WIDTH_NOISE * noise, -MAX_NARROWING);
    (min(max(flared, funnel) / cell, MAX_HALF_WIDTH), DEPTH * (normal * model.natural_cell).sqrt())
}

/// Gives a tributary its river's water level from that river's bank on.
fn level_confluences(streams: &mut Streams) {
    let Streams { network, half_widths, .. } = streams;
    let length = |[east, south]: [f32; 2]| (east * east + south * south).sqrt();
    let links: Vec<_> = network
        .edges()
        .filter(|&(_, next)| half_widths[next] > 0.0)
        .map(|(index, next)| (index, next, length(network.run(index))))
        .collect();
    // How far each reach lies within the banks of the water that it flows to.
    let mut within = half_widths.clone();
    for _ in 0..MAX_HALF_WIDTH as usize + 1 {
        let is_drowned = |&&(index, next, length): &&(usize, usize, f32)| {
            let is_tributary =
                half_widths[next] >= half_widths[index] && within[next] > 2.0 * half_widths[index];
            is_tributary && within[next] + BANK / 4.0 - length > max(half_widths[index], 0.0)
        };
        let drowned = links.iter().filter(is_drowned);
        let drowned: Vec<_> = drowned
            .map(|&(index, next, length)| {
                (index, within[next] - length, network.reaches[next].water_level)
            })
            .collect();
        for (index, inside, water) in drowned {
            within[index] = max(within[index], inside);
            network.reaches[index].water_level = water;
        }
    }
}
