//! Properties of the noise as a whole. Each is checked in every dimension that it applies to.

mod equal_bits;
mod interface;
mod randomness;
mod smoothness;
mod tiling;

use landform_noise::engine::derive_seed;
use landform_noise::{Basis, Noise, Settings, Shape};

const BASES: [Basis; 6] = [
    Basis::Simplex,
    Basis::Perlin,
    Basis::White,
    Basis::CellDistance,
    Basis::CellEdge,
    Basis::CellValue,
];

/// Calls a function that is generic over the dimension, for 1 to 4.
macro_rules! in_each_dimension {
    ($check:ident) => {{
        $check::<1>();
        $check::<2>();
        $check::<3>();
        $check::<4>();
    }};
}
use in_each_dimension;

/// The `index`th of a fixed sequence of positions within ± `reach`.
fn position<const D: usize>(index: u64, reach: f64) -> [f64; D] {
    std::array::from_fn(|axis| {
        derive_seed(index, axis as u64) as i64 as f64 / i64::MAX as f64 * reach
    })
}

fn moved<const D: usize>(mut position: [f64; D], axis: usize, by: f64) -> [f64; D] {
    position[axis] += by;
    position
}

fn simplex<const D: usize>(seed: u64) -> Noise<D> {
    Settings::new(seed).build().unwrap()
}

/// `settings` with each basis that exists in `D` dimensions.
fn each_basis<const D: usize>(settings: &Settings) -> Vec<Noise<D>> {
    BASES.iter().filter_map(|&basis| settings.clone().basis(basis).build().ok()).collect()
}

/// Each basis in each shape, as it is, tiled and flowing.
fn each_variant<const D: usize>(settings: &Settings) -> Vec<Noise<D>> {
    let variants = [Shape::Plain, Shape::Ridged, Shape::Billowy].into_iter().flat_map(|shape| {
        let plain = settings.clone().shape(shape);
        let size = settings.size[0];
        [plain.clone().period([4.0 * size, 3.0 * size, 5.0 * size]), plain.clone().flow(0.3), plain]
    });
    variants.flat_map(|settings| each_basis(&settings)).collect()
}

fn samples<const D: usize>(
    noise: &Noise<D>,
    positions: impl Iterator<Item = [f64; D]>,
) -> Vec<f32> {
    let positions: Vec<_> = positions.collect();
    let mut values = vec![0.0; positions.len()];
    noise.fill_points(&positions, &mut values).unwrap();
    values
}

fn covariance(a: &[f32], b: &[f32]) -> f64 {
    let mean =
        |values: &[f32]| values.iter().map(|&v| f64::from(v)).sum::<f64>() / values.len() as f64;
    let products: Vec<_> = a.iter().zip(b).map(|(a, b)| a * b).collect();
    mean(&products) - mean(a) * mean(b)
}

fn correlation(a: &[f32], b: &[f32]) -> f64 {
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}
