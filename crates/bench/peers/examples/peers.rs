//! Reads the name of some work from each line, and answers with the seconds that it takes.

use bevy_math::Vec2;
use fastlem::core::parameters::TopographicalParameters;
use fastlem::lem::generator::TerrainGenerator;
use fastlem::models::surface::{builder::TerrainModel2DBulider, sites::Site2D};
use noiz::prelude::*;
use quick_noise::{BatchNoise, Fbm, Grid, Simplex};
use std::hint::black_box;

#[path = "../../timing.rs"]
mod timing;

type Octaves = FractalLayers<Octave<common_noise::Simplex>>;

fn main() {
    let square = Grid::<2>::new(640, 640);
    let simplex = || BatchNoise::<2, Fbm, Simplex>::builder(square.x_iter(), square.y_iter());
    let layers = Octaves { layer: Default::default(), lacunarity: 2.0, amount: black_box(8) };
    let points = Noise::from(LayeredNoise::new(Normed::<f32>::default(), Persistence(0.5), layers));
    let mut values = vec![0.0f32; 640 * 640];
    for name in std::io::stdin().lines().map_while(Result::ok) {
        let seconds = timing::seconds(|| {
            match name.as_str() {
                "octaves" => simplex().octaves(8).frequency(1.0 / 256.0).fill(&mut values),
                "warp" => {
                    let [x, z] = [1, 2].map(|seed| {
                        simplex().seed(seed).octaves(1).frequency(1.0 / 256.0).into_iter()
                    });
                    square
                        .warp_builder::<Fbm, Simplex>(40.0, x, z)
                        .octaves(8)
                        .frequency(1.0 / 256.0)
                        .fill(&mut values);
                }
                "points" => {
                    for (index, value) in values[..128 * 128].iter_mut().enumerate() {
                        let at = Vec2::new((index % 128) as f32, (index / 128) as f32);
                        *value = points.sample(black_box(at) / 256.0);
                    }
                }
                "erosion" => erode(256 * 256),
                other => panic!("no work is called {other}"),
            }
            black_box(&mut values);
        });
        println!("{seconds}");
    }
}

/// A square of land with this many nodes, from nothing to its steady state.
fn erode(nodes: usize) {
    let [from, to] = [0.0, 100.0].map(|at| Site2D { x: at, y: at });
    let model = TerrainModel2DBulider::from_random_sites(nodes, from, to).build().unwrap();
    let parameters = vec![TopographicalParameters::default(); nodes];
    let generator = TerrainGenerator::default().set_model(model).set_parameters(parameters);
    black_box(generator.generate().unwrap());
}
