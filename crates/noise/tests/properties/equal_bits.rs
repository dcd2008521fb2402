use super::*;
use landform_noise::engine::{Isa, with_isa};

#[test]
fn grids_batches_and_single_points_equal_the_plain_definition_on_every_instruction_set() {
    fn check<const D: usize>() {
        let settings = Settings::new(3).size(9.0).octaves(9).lacunarity(1.7).flow_factor(1.4);
        let size: [usize; D] = std::array::from_fn(|axis| [19, 5, 2, 2][axis]);
        for (noise, far) in
            each_variant::<D>(&settings).into_iter().zip([0.0, 1e9, -1e9].iter().cycle())
        {
            let origin = [far - 3.3; D];
            let positions: Vec<[f64; D]> = (0..size.iter().product())
                .map(|mut rest: usize| {
                    std::array::from_fn(|axis| {
                        let index = rest % size[axis];
                        rest /= size[axis];
                        origin[axis] + index as f64 * 0.7
                    })
                })
                .collect();
            let plain = with_isa(noise.clone(), Isa::Scalar);
            let expected: Vec<_> = positions.iter().map(|&at| plain.gradient(at)).collect();
            let values: Vec<_> = expected.iter().map(|sample| sample.0.to_bits()).collect();
            let bits = |values: &[f32]| values.iter().map(|v| v.to_bits()).collect::<Vec<_>>();

            for isa in Isa::all() {
                let noise = with_isa(noise.clone(), isa);
                let mut found = vec![0.0; positions.len()];
                let context = format!("{} {D}D {:?}", isa.name(), noise.settings());
                noise.fill_grid(origin, 0.7, size, &mut found).unwrap();
                assert_eq!(bits(&found), values, "grid, {context}");
                noise.fill_points(&positions, &mut found).unwrap();
                assert_eq!(bits(&found), values, "batch, {context}");
                let singles: Vec<_> = positions.iter().map(|&at| noise.get(at)).collect();
                assert_eq!(bits(&singles), values, "single, {context}");
                let mut gradients = vec![(0.0, [0.0; D]); positions.len()];
                noise.fill_gradients(&positions, &mut gradients).unwrap();
                assert_eq!(gradients, expected, "gradients, {context}");
            }
        }
    }
    in_each_dimension!(check);
}

#[test]
fn grids_of_any_width_equal_single_points() {
    for isa in Isa::all() {
        let noise = with_isa(Settings::new(1).size(20.0).octaves(4).build::<2>().unwrap(), isa);
        for width in (1..=33).chain([255, 257, 600]) {
            let mut values = vec![0.0; width * 40];
            noise.fill_grid([-7.0, -9.0], 0.5, [width, 40], &mut values).unwrap();
            for (index, value) in values.iter().enumerate() {
                let at = [-7.0 + (index % width) as f64 * 0.5, -9.0 + (index / width) as f64 * 0.5];
                assert_eq!(value.to_bits(), noise.get(at).to_bits(), "{} at {at:?}", isa.name());
            }
        }
    }
}

#[test]
fn volumes_of_any_shape_equal_single_points() {
    for isa in Isa::all() {
        let noise = with_isa(Settings::new(2).size(11.0).octaves(3).build::<3>().unwrap(), isa);
        for size in [[150, 70, 3], [5, 1, 140], [17, 3, 50]] {
            let mut values = vec![0.0; size.iter().product()];
            noise.fill_grid([-7.0; 3], 0.5, size, &mut values).unwrap();
            for (index, value) in values.iter().enumerate() {
                let place = [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
                let at = place.map(|index| -7.0 + index as f64 * 0.5);
                assert_eq!(value.to_bits(), noise.get(at).to_bits(), "{} at {at:?}", isa.name());
            }
        }
    }
}

#[test]
fn large_grids_of_every_kind_equal_batches_of_points() {
    fn check<const D: usize>() {
        let size: [usize; D] = std::array::from_fn(|axis| [141, 70, 2][axis]);
        let positions = |origin: f64, spacing: f64| -> Vec<[f64; D]> {
            let place = |index: usize| {
                [index % size[0], index / size[0] % size[1], index / size[0] / size[1]]
            };
            let position =
                |index| std::array::from_fn(|axis| origin + place(index)[axis] as f64 * spacing);
            (0..size.iter().product()).map(position).collect()
        };
        let settings = Settings::new(5).size(64.0).octaves(4).lacunarity(2.3);
        let cases = [(-40.0, 1.0), (1e9, 0.25), (70.0, -0.5)].into_iter().cycle();
        for (noise, (origin, spacing)) in each_variant::<D>(&settings).into_iter().zip(cases) {
            let [mut found, mut expected] = [(); 2].map(|()| vec![0.0; size.iter().product()]);
            noise.fill_points(&positions(origin, spacing), &mut expected).unwrap();
            for isa in Isa::all().into_iter().filter(|isa| isa.lanes() > 1) {
                with_isa(noise.clone(), isa)
                    .fill_grid([origin; D], spacing, size, &mut found)
                    .unwrap();
                let is_same = found.iter().zip(&expected).all(|(a, b)| a.to_bits() == b.to_bits());
                assert!(is_same, "{} {D}D {:?}", isa.name(), noise.settings());
            }
        }
    }
    check::<2>();
    check::<3>();
}
