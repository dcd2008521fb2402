//! The library, through its public interface.

mod audit;
mod cache;
mod chunks;
mod climate;
mod conformance;
mod crowds;
#[cfg(feature = "import")]
mod downloads;
mod drawn_water;
mod earlier_water;
mod edited_water;
mod edits;
mod erosion;
mod faithful;
mod filters;
mod games;
mod glaciers;
mod great_rivers;
mod holes;
#[cfg(feature = "import")]
mod import;
mod keyed_edits;
mod layers;
mod level;
mod like;
mod masks;
mod mistakes;
mod paths;
mod plates;
mod queries;
mod random;
mod rivers;
mod roads;
mod saving;
mod scatter;
mod serving;
mod shading;
mod shapes;
mod shaping;
mod sites;
mod skipping;
mod spellings;
mod streaming;
mod surfaces;
#[cfg(feature = "import")]
mod surveys;
mod tables;
mod tiles;
mod water_rules;
mod weather;

use landform::{Grid, World};
use proptest::test_runner::{Config, RngSeed};

/// Property tests are seeded, and leave no files.
fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn world(text: &str) -> World {
    World::from_ron(text).unwrap()
}

fn stack(steps: &str) -> World {
    world(&format!("World(version: 2, height: [{steps}])"))
}

/// For the tests of version 1's erosion engine.
fn stack_of_version_1(steps: &str) -> World {
    world(&format!("World(version: 1, height: [{steps}])"))
}

fn square(origin: [f64; 2], spacing: f64, side: usize) -> Grid {
    Grid::new(origin, spacing, [side; 2]).unwrap()
}

fn heights(world: &World, grid: &Grid) -> Vec<f32> {
    let mut heights = vec![0.0; grid.count()];
    world.fill_heights(grid, &mut heights).unwrap();
    heights
}

fn field(world: &World, name: &str, grid: &Grid) -> Vec<f32> {
    let mut values = vec![0.0; grid.count()];
    world
        .sampler(&[landform::Channel::Field(name.into())])
        .unwrap()
        .fill(grid, &mut [&mut values])
        .unwrap();
    values
}

fn positions(grid: &Grid) -> impl Iterator<Item = [f64; 2]> {
    (0..grid.count()).map(|index| grid.position(index % grid.size()[0], index / grid.size()[0]))
}

fn refusal(text: &str) -> String {
    World::from_ron(text).unwrap_err().to_string()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn extremes(values: &[f32]) -> [f32; 2] {
    [libm::fminf, libm::fmaxf].map(|pick| values.iter().copied().fold(values[0], pick))
}

fn correlation(a: &[f32], b: &[f32]) -> f64 {
    let centred = |values: &[f32]| {
        let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
        values.iter().map(|&value| f64::from(value) - mean).collect::<Vec<_>>()
    };
    let (a, b, dot) = (centred(a), centred(b), |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>()
    });
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// Hills with a sea, bands and two kinds of scatter.
const HILLS: &str = r##"World(
    version: 2,
    seed: 5,
    fields: {"damp": [Noise(size: 300, octaves: 2)]},
    height: [Noise(size: 500, range: (-40, 110)), Warp(size: 300, distance: 30)],
    bands: [
        (name: "water", color: "#2088d8", below: 0),
        (name: "cliff", color: "#6f6a60", steeper_than: 38, slope_blend: 10),
        (name: "marsh", color: "#3b6a50", when: [(field: "damp", above: 0.6, blend: 0.1)]),
        (name: "grass", color: "#4bba50"),
    ],
    scatter: [(name: "pine", spacing: 7, on: ["grass"], variants: 3), (name: "rock", spacing: 19, chance: 0.5)],
)"##;
