//! Released noise keeps its bits, on every platform. If this fails, mend the code.

use landform_noise::{Basis, Settings, Shape, Wobble};
use std::array::from_fn;

const BASES: [Basis; 6] = [
    Basis::Simplex,
    Basis::Perlin,
    Basis::White,
    Basis::CellDistance,
    Basis::CellEdge,
    Basis::CellValue,
];

/// 64-bit FNV-1a.
fn hash(values: &[f32]) -> u64 {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Each setting, alone or with those that it needs.
fn variants(plain: Settings) -> [(&'static str, Settings); 7] {
    let layered = plain.clone().sizes([3.0, 1.7, 5.0, 0.9]).octaves(4);
    [
        ("plain", plain.frequency(0.8)),
        ("octaves", layered.clone().persistence(0.62).lacunarity(2.3)),
        ("ridged", layered.clone().shape(Shape::Ridged)),
        ("billowy", layered.clone().shape(Shape::Billowy)),
        ("period", layered.clone().period([14.0, 9.0, 0.0])),
        ("flow", layered.clone().flow(0.37).flow_factor(2.0)),
        ("all", layered.flow(-1.2).period([11.0, 0.0, 25.0]).shape(Shape::Ridged)),
    ]
}

/// Points near and far, their gradients, a grid, vectors and a warp. `None` if it cannot be built.
fn samples<const D: usize>(settings: &Settings) -> Option<[u64; 5]> {
    let noise = settings.build::<D>().ok()?;
    let position = |index: u32| {
        let far = if index % 4 == 3 { 1e9 } else { 0.0 };
        from_fn(|axis| far + f64::from(index * (7 + 4 * axis as u32) % 199) * 0.173 - 17.0)
    };
    let points: Vec<[f64; D]> = (0..200).map(position).collect();
    let mut values = vec![0.0; points.len()];
    noise.fill_points(&points, &mut values).unwrap();
    values.extend(points.iter().map(|&point| noise.get(point)));
    let gradients: Vec<_> = points.iter().flat_map(|&point| noise.gradient(point).1).collect();

    let size: [usize; D] = from_fn(|axis| [21, 18, 3, 2][axis]);
    let mut grid = vec![0.0; size.iter().product()];
    noise.fill_grid([-2.3; D], 0.21, size, &mut grid).unwrap();

    let field = settings.build_vector::<D, 3>().unwrap();
    let vectors: Vec<_> = points.iter().flat_map(|&point| field.get(point)).collect();
    let warped = noise.warp(&Settings::new(5).size(4.0), 1.5).unwrap();
    let warped: Vec<_> = points.iter().map(|&point| warped.get(point)).collect();
    Some([values, gradients, grid, vectors, warped].map(|values| hash(&values)))
}

#[test]
fn each_noise_gives_its_frozen_hashes() {
    let wobble = Wobble::new(7);
    let wobbles: Vec<_> = (0..99).map(|step| wobble.noise(step.into(), 0.13, 40.0)).collect();
    let mut found = vec![format!("Wobble {:016x}", hash(&wobbles))];
    for basis in BASES {
        for (name, settings) in variants(Settings::new(0x5eed_0000_0001).basis(basis)) {
            let all = [samples::<1>, samples::<2>, samples::<3>, samples::<4>];
            for (dimensions, samples) in (1..).zip(all) {
                let Some(hashes) = samples(&settings) else { continue };
                let hashes = hashes.map(|hash| format!("{hash:016x}")).join(" ");
                found.push(format!("{basis:?} {name} {dimensions}D {hashes}"));
            }
        }
    }
    assert!(
        found.iter().eq(include_str!("hashes.txt").lines()),
        "hashes.txt would now be\n{}\n",
        found.join("\n")
    );
}
