//! Reads a library, a kind of noise, its axes and its octaves from each line, and answers with the seconds that
//! a grid takes.

use fastnoise2::SafeNode;
use fastnoise2::generator::cellular::{
    CellularDistanceReturnType, cellular_distance, cellular_value,
};
use fastnoise2::generator::{DistanceFunction, Generator, basic, perlin, simplex};
use quick_noise::{BatchNoise, Billow, Cellular, Fbm, Grid, Perlin, Ridged, Simplex};
use std::hint::black_box;

#[path = "../../timing.rs"]
mod timing;

const FREQUENCY: f32 = 1.0 / 256.0;

/// FastNoise2 has no billows, which cost as much as ridges. Its nearest to an edge is the second distance less
/// the first.
fn node(kind: &str, octaves: i32) -> SafeNode {
    let distance = |measure| cellular_distance(1.0, DistanceFunction::Euclidean, 0, 1, measure);
    let built = match kind {
        "simplex" => simplex::simplex().fbm(0.5, 0.0, octaves, 2.0).build(),
        "ridges" | "billows" => simplex::simplex().ridged(0.5, 0.0, octaves, 2.0).build(),
        "Perlin" => perlin::perlin().fbm(0.5, 0.0, octaves, 2.0).build(),
        "white" => basic::white().fbm(0.5, 0.0, octaves, 2.0).build(),
        "cell-distance" => {
            distance(CellularDistanceReturnType::Index0).fbm(0.5, 0.0, octaves, 2.0).build()
        }
        "cell-edge" => {
            distance(CellularDistanceReturnType::Index0Sub1).fbm(0.5, 0.0, octaves, 2.0).build()
        }
        _ => {
            cellular_value(1.0, DistanceFunction::Euclidean, 0).fbm(0.5, 0.0, octaves, 2.0).build()
        }
    };
    built.0
}

fn main() {
    let square = Grid::<2>::new(640, 640);
    let cube = Grid::<3>::new(64, 64, 64);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let [library, kind, axes, octaves] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("no work is called {line}")
        };
        let octaves: usize = octaves.parse().unwrap();
        let mut values = vec![0.0f32; if axes == "2" { 640 * 640 } else { 64 * 64 * 64 }];
        let node = node(kind, octaves as i32);
        macro_rules! fill {
            ($builder:expr) => {
                $builder.octaves(octaves).frequency(FREQUENCY).fill(&mut values)
            };
        }
        macro_rules! batch {
            ($sum:ty, $basis:ty) => {
                if axes == "2" {
                    fill!(BatchNoise::<2, $sum, $basis>::builder(square.x_iter(), square.y_iter()))
                } else {
                    fill!(BatchNoise::<3, $sum, $basis>::builder(
                        cube.x_iter(),
                        cube.y_iter(),
                        cube.z_iter()
                    ))
                }
            };
        }
        let seconds = timing::seconds(|| {
            // quick-noise has only the distance to the nearest site.
            match (library, kind, axes) {
                ("fastnoise2", _, "2") => {
                    drop(node.gen_uniform_grid_2d(&mut values, 0, 0, 640, 640, FREQUENCY, 1))
                }
                ("fastnoise2", ..) => {
                    drop(node.gen_uniform_grid_3d(&mut values, 0, 0, 0, 64, 64, 64, FREQUENCY, 1))
                }
                ("grid", "Perlin", _) => fill!(square.builder::<Fbm, Perlin>()),
                ("grid", ..) => fill!(square.builder::<Fbm, Cellular>()),
                (_, "simplex", _) => batch!(Fbm, Simplex),
                (_, "ridges", _) => batch!(Ridged, Simplex),
                (_, "billows", _) => batch!(Billow, Simplex),
                (_, "Perlin", _) => batch!(Fbm, Perlin),
                _ => batch!(Fbm, Cellular),
            }
            black_box(&mut values);
        });
        println!("{seconds}");
    }
}
