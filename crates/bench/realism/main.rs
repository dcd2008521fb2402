//! The figures of `docs/realism.md`. Words after `--` choose among `presets`, `rivers` and `weather`.

mod drainage;
mod map;
mod texture;

use landform::{Channel, World};
use map::{Map, covariance, mean};
use rayon::prelude::*;

type Figures = Vec<(String, f64)>;

/// Prints the range of each figure over five seeds.
fn report(title: &str, measure: impl Fn(u64) -> Figures + Sync + Send) {
    let runs: Vec<_> = (1..=5).into_par_iter().map(measure).collect();
    println!("\n{title}");
    let mut names: Vec<_> = runs[0].iter().map(|(name, _)| name).collect();
    names.sort();
    names.dedup();
    for name in names {
        let values = runs.iter().flatten().filter(|(own, _)| own == name).map(|(_, value)| *value);
        let [least, most] = [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap());
        println!("| {name} | {least:.2} to {most:.2} |");
    }
}

fn named<const N: usize>(prefix: &str, figures: [(&str, f64); N]) -> Figures {
    figures.map(|(name, value)| (format!("{prefix}{name}"), value)).into()
}

/// The middle 8 km of a preset, read at 2 m and averaged down.
fn preset(world: &World) -> Figures {
    let read = |channel| Map::read(world, channel, [0.0; 2], 2.0, 4096);
    let heights = read(Channel::Height);
    let maps = [heights.middle(2048), heights.averaged(4), heights.averaged(15)];
    let pits = drainage::measure(&read(Channel::WaterLevel).averaged(4)).pits;
    let figures = maps.iter().flat_map(|map| {
        let texture::Texture { crease, patchiness, grain, steep, flat } = texture::measure(map);
        let figures = [
            ("crease", crease),
            ("patchiness", patchiness),
            ("grain", grain),
            ("% steep", steep),
            ("% flat", flat),
        ];
        named(&format!("{:2} m, ", map.spacing), figures)
    });
    figures.chain(named(" 8 m, ", [("% in pits", pits)])).collect()
}

/// 16 km of land on eroded noise, and then its 180 km against the input.
fn rivers(range: &str, seed: u64) -> Figures {
    let with = |erode: &str| {
        let steps = format!("Noise(size: 60000, octaves: 8, range: {range}), {erode}");
        World::from_ron(&format!("World(version: 3, seed: {seed}, height: [{steps}])")).unwrap()
    };
    let [input, eroded] = ["", "Erode()"].map(with);
    let wide = |world: &World| Map::read(world, Channel::Height, [0.0; 2], 192.0, 940);
    let [before, after] = [wide(&input), wide(&eroded.coarse(192.0).unwrap())];
    let pairs = before.values.iter().zip(&after.values);
    let pairs: Vec<_> = pairs.map(|(old, new)| [old.max(0.0), new.max(0.0)]).collect();
    let spread = (covariance(&pairs, [0, 0]) * covariance(&pairs, [1, 1])).sqrt();
    let [old, new] = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let correlation = covariance(&pairs, [0, 1]) / spread;
    let mut figures =
        named("", [("correlation", correlation), ("% higher", 100.0 * (new / old - 1.0))]);

    // The highest place of a coarse lattice is land, and holds no lake that ends a river.
    let places = (0..81).map(|at| [at % 9 - 4, at / 9 - 4].map(|index| 16e3 * f64::from(index)));
    let height = |&[x, z]: &[f64; 2]| input.height_at(x, z);
    let center = places.max_by(|a, b| height(a).total_cmp(&height(b))).unwrap();
    for (spacing, side) in [(24.0, 667), (12.0, 1334)] {
        let map = Map::read(&eroded, Channel::WaterLevel, center, spacing, side);
        let drainage::Drainage { pits, hack, concavity } = drainage::measure(&map);
        let bias = drainage::grid_bias(&map);
        figures.extend(named(
            "",
            [("% in pits", pits), ("Hack", hack), ("concavity", concavity), ("grid bias", bias)],
        ));
    }
    figures
}

/// From a 20th of its finest cell to two cells.
fn weather(seed: u64) -> Figures {
    let steps = "Noise(size: 1500, octaves: 4, range: (100, 700)), Weather(size: 256, depth: 20)";
    let world = World::from_ron(&format!("World(seed: {seed}, height: [{steps}])")).unwrap();
    let bias =
        |spacing| drainage::grid_bias(&Map::read(&world, Channel::Height, [0.0; 2], spacing, 768));
    named("", [0.2, 1.0, 4.0, 8.0].map(|spacing| ("grid bias", bias(spacing))))
}

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |word: &str| chosen.is_empty() || chosen.iter().any(|own| own == word);
    if is_chosen("presets") {
        for name in ["island", "lakes", "mountains"] {
            report(name, |seed| preset(&World::preset(name).unwrap().with_seed(seed)));
        }
    }
    if is_chosen("rivers") {
        report("Mountains of noise", |seed| rivers("(0, 3400)", seed));
        report("Continents of noise", |seed| rivers("(-1700, 1700)", seed));
    }
    if is_chosen("weather") {
        report("Weather", weather);
    }
}
