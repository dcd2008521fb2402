//! Samples the recipe's values on the pyramid's lattices.
//!
//! A coarse node takes the lowest of several samples in its cell, and lies where that sample lies.
//! So a coarse river is no higher than the valley that finer levels will find, and a gorge that is
//! narrower than a cell does not dam a lake.

use super::Pyramid;
use super::stored::{Field, StageTile};
use landform_core::lowering::DrawnWater;
use landform_core::program::{Sampler, SamplerExt};
use landform_core::stencil::{Input, TILE, Window, zip};
use landform_core::tiles::{Address, Tiles};
use std::sync::Arc;

/// Upper limit of the `rain` field.
pub(super) const MAX_RAIN: f64 = 10.0;
/// A coarse cell is searched on a lattice up to this many levels finer.
const MAX_POOLING: u8 = 2;
/// No stage reads the input further than this many cells outside the eroded area.
const OUTSIDE: f32 = 24.0;

/// Samplers of the recipe's values that erosion reads.
#[derive(Debug)]
pub(super) struct Inputs {
    pub height: Input,
    pub hardness: Option<Input>,
    pub rain: Option<Input>,
    pub keep: Option<Input>,
    /// The world height of the snow line, if it follows a climate.
    pub snow_line: Option<Input>,
    pub drawn: Option<DrawnInputs>,
    /// World height of the simulation's sea level.
    pub datum: f64,
    /// Whether that is the world's sea level too.
    pub has_coast: bool,
}

/// What erosion reads of the rivers and lakes that are drawn above it.
#[derive(Debug)]
pub(super) struct DrawnInputs {
    pub water: Arc<dyn DrawnWater>,
    /// The jitter of the finest level.
    pub jitter: Sampler,
    /// The ground under the drawn water.
    pub ground: Input,
}

/// Makes an input tile by sampling the recipe.
pub(super) fn make(pyramid: &Pyramid, level: u8, tile: Window) -> StageTile {
    let inside = pyramid.inside(level, tile);
    let outside = -OUTSIDE * pyramid.layout.cell(level) as f32;
    if inside.iter().any(|inside| inside.iter().all(|&inside| inside < outside)) {
        return StageTile::default();
    }
    let Inputs { height, hardness, rain, keep, snow_line, datum, .. } = &pyramid.inputs;
    let sample = |input: &Input| {
        let [xs, zs] = pyramid.layout.positions(level, tile);
        input.of(level).at_ticks(&xs, &zs)
    };
    let mut planes = Vec::new();
    match pyramid.settings.sharp_level.saturating_sub(level).min(MAX_POOLING) {
        0 => planes.push((Field::Input, sample(height))),
        finer => {
            let [lowest, mut east, mut south] = pooled(pyramid, height, level, tile, finer, 1.0);
            // A river that leaves the area must end outside it on every level.
            for (node, _) in inside.iter().flatten().enumerate().filter(|(_, at)| **at <= 0.0) {
                (east[node], south[node]) = (0.0, 0.0);
            }
            planes.extend([(Field::Input, lowest), (Field::East, east), (Field::South, south)]);
        }
    }
    planes.extend(hardness.as_ref().map(|hardness| (Field::Hardness, sample(hardness))));
    planes.extend(rain.as_ref().map(|rain| (Field::Rain, sample(rain))));
    if let Some((line, ice)) = snow_line.as_ref().zip(pyramid.model.ice.as_ref()) {
        let usual = ice.snow_line + *datum as f32;
        planes.push((Field::SnowRise, zip([&sample(line)], |[line]| line - usual)));
    }
    planes.extend(
        pyramid.inputs.drawn.as_ref().map(|drawn| (Field::DrawnBed, sample(&drawn.ground))),
    );
    if let Some(keep) = keep {
        // A village is smaller than the cells on which large rivers are laid out.
        let finer = (pyramid.layout.finest - level).min(MAX_POOLING);
        let [most, ..] = pooled(pyramid, keep, level, tile, finer, -1.0);
        planes.extend(most.iter().any(|&keep| keep > 0.0).then_some((Field::Keep, most)));
    }
    StageTile::new(planes, vec![])
}

/// For each node, the sample in its cell that is least when multiplied by `sign`, and that sample's
/// offset to the east and to the south. The samples lie `finer` levels down.
fn pooled(
    pyramid: &Pyramid,
    input: &Input,
    level: u8,
    tile: Window,
    finer: u8,
    sign: f32,
) -> [Vec<f32>; 3] {
    let count = 1usize << finer;
    let first = tile.first.map(|at| (at << finer) - count as i64 / 2);
    let window = Window { first, side: TILE * count };
    let [xs, zs] = pyramid.layout.positions(level + finer, window);
    let samples = input.of(level).at_ticks(&xs, &zs);
    let offset = |index: usize| (index as f32 - (count / 2) as f32) / count as f32;
    let [mut best, mut east, mut south] = [(); 3].map(|()| tile.filled(0.0));
    let rows = best
        .chunks_exact_mut(TILE)
        .zip(east.chunks_exact_mut(TILE))
        .zip(south.chunks_exact_mut(TILE));
    for (((best, east), south), samples) in rows.zip(samples.chunks_exact(count * window.side)) {
        // One place in each cell of the row at a time, so that the comparisons are vectorised.
        let at = |column: usize, row: usize| -> [f32; TILE] {
            std::array::from_fn(|node| samples[row * window.side + node * count + column])
        };
        // On level ground the node stays where it is.
        best.copy_from_slice(&at(count / 2, count / 2));
        for (row, column) in (0..count * count).map(|place| (place / count, place % count)) {
            let (own, place) = (at(column, row), [column, row].map(offset));
            for node in 0..TILE {
                let is_better = sign * own[node] < sign * best[node];
                east[node] = if is_better { place[0] } else { east[node] };
                south[node] = if is_better { place[1] } else { south[node] };
                best[node] = if is_better { own[node] } else { best[node] };
            }
        }
    }
    [best, east, south]
}

/// The tiles of other simulations that an input tile reads.
pub(super) fn sources(pyramid: &Pyramid, level: u8, tile: Window) -> Vec<(Tiles, Vec<Address>)> {
    let Inputs { height, hardness, rain, keep, snow_line, .. } = &pyramid.inputs;
    let inputs =
        [Some(height), hardness.as_ref(), rain.as_ref(), keep.as_ref(), snow_line.as_ref()];
    let sources = |input: &Input| input.sources(&pyramid.layout, level, tile.grown(1));
    inputs.into_iter().flatten().flat_map(sources).collect()
}
