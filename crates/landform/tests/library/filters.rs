//! `Blur`, `Mix`, and turning noise and rasters.

use crate::conformance::check_paths;
use crate::{bits, heights, positions, refusal, square, stack, world};
use landform::{Loader, Raster};

#[test]
fn a_blurred_edge_is_the_error_function_and_a_plane_stays() {
    let edge = stack("Rectangle(center: (5002.5, 0), extent: 10000, value: 100), Blur(radius: 20)");
    for x in (-40..40).map(f64::from) {
        let expected = 50.0 * (1.0 + libm::erf((x - 2.5) / 10.0 / 2f64.sqrt()));
        assert!((f64::from(edge.height_at(x, 7.0)) - expected).abs() < 1.0, "{x}");
    }
    let plane =
        stack("Plane(from: (-1000, -500), to: (1000, 500), range: (0, 500)), Blur(radius: 30)");
    assert!((plane.height_at(200.0, 100.0) - 300.0).abs() < 1e-3);
}

#[test]
fn far_apart_samples_of_a_blur_need_no_tiles_and_keep_their_bits() {
    let world = stack("Noise(size: 50, range: (0, 20)), Blur(radius: 3)");
    let grid = square([-4000.0; 2], 500.0, 17);
    let sparse = heights(&world, &grid);
    assert_eq!(world.tile_usage().made, 0);
    assert_eq!(
        bits(&sparse),
        bits(&positions(&grid).map(|[x, z]| world.height_at(x, z)).collect::<Vec<_>>())
    );
    assert!(world.tile_usage().made >= 17 * 17);
}

#[test]
fn a_fine_filter_above_erode_is_not_worked_out_across_the_continent() {
    let world = world(
        "World(version: 2, height: [Noise(size: 4000, range: (0, 500)), Blur(radius: 8), Weather(size: 60, depth: 10), Erode()])",
    );
    assert!(world.height_at(0.0, 0.0).is_finite());
    assert!(world.tile_usage().made < 1500, "{:?}", world.tile_usage());
}

#[test]
fn blur_and_weather_repeat_with_their_input() {
    for step in ["Blur(radius: 33)", "Weather(size: 90, depth: 20)"] {
        let world =
            stack(&format!("Noise(size: 250, period: (1000, 1100), range: (10, 150)), {step}"));
        let [here, there] = [[-50.0, -50.0], [950.0, -2250.0]]
            .map(|corner| heights(&world, &square(corner, 2.5, 40)));
        assert!(here.iter().zip(there).all(|(here, there)| (here - there).abs() < 1e-3), "{step}");
    }
}

#[test]
fn mix_moves_the_value_towards_a_field() {
    let world = world(
        r#"World(fields: {"high": [Constant(value: 100)]}, height: [Constant(value: 20), Mix(field: "high", amount: 0.25)])"#,
    );
    assert_eq!(world.height_at(0.0, 0.0), 40.0);
}

#[test]
fn turned_noise_is_the_same_noise_along_other_axes_at_any_distance() {
    let plain = stack("Noise(size: (900, 100), range: (0, 100))");
    let quarter = stack("Noise(size: (900, 100), range: (0, 100), angle: 90)");
    let turned = stack("Noise(size: (900, 100), range: (0, 100), angle: 30)");
    let (sin, cos) = libm::sincos(30f64.to_radians());
    for [x, z] in positions(&square([-300.0; 2], 61.0, 10)) {
        assert_eq!(quarter.height_at(1e9 + x, z), plain.height_at(z, -1e9 - x));
        assert!(
            (turned.height_at(x, z) - plain.height_at(x * cos + z * sin, z * cos - x * sin)).abs()
                < 1e-3
        );
    }
    let warped = stack(
        "Ridges(size: (900, 100), angle: -65, offset: (9, 4)), Warp(size: 200, distance: 30, angle: 10)",
    );
    check_paths("turned", &warped, &square([1e9, -1e9], 9.1, 37));
    assert!(
        refusal("World(height: [Noise(size: 9, period: 90, angle: 5)])").contains("cannot repeat")
    );
}

#[test]
fn a_turned_raster_is_exact_at_its_samples() {
    let loader =
        Loader::new().raster("r", Raster::new([3, 2], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap());
    let world = loader.ron(r#"World(height: [Heightmap(file: "r", spacing: 10, center: (1e9, 50), angle: 90, outside: 0)])"#).unwrap();
    // Its north-west corner is now in the north-east.
    let found = [[5.0, -10.0], [5.0, 10.0], [-5.0, 0.0], [10.0, 0.0]]
        .map(|[x, z]| world.height_at(1e9 + x, 50.0 + z));
    assert_eq!(found, [1.0, 3.0, 5.0, 0.0]);
    check_paths("turned", &world, &square([1e9 - 20.0, 30.0], 1.1, 37));
}

#[test]
fn far_apart_samples_of_a_blur_keep_their_bits_when_only_some_of_its_input_repeats() {
    let world = stack("Noise(size: 30), Noise(size: 40, period: 800), Blur(radius: 3)");
    check_paths("a blur", &world, &square([-4000.0; 2], 510.0, 17));
}
