//! What each step means, against arithmetic.

use crate::{HILLS, bits, correlation, extremes, heights, square, stack, world};
use landform::recipe::Color;
use landform::{Channel, World};

/// The steps, after a ramp whose value is x.
fn of_x(steps: &str) -> impl Fn(f64) -> f32 {
    let world =
        stack(&format!("Plane(from: (-1024, 0), to: (1024, 0), range: (-1024, 1024)), {steps}"));
    move |x| world.height_at(x, 0.0)
}

#[test]
fn filters_follow_their_formulas() {
    let cases: [(&str, &[(f64, f32)]); 9] = [
        ("Power(exponent: 1.5)", &[(-0.25, -0.125), (4.0, 8.0), (0.0, 0.0)]),
        ("Power(exponent: 0.25)", &[(-16.0, -2.0), (81.0, 3.0), (1.0, 1.0)]),
        ("Remap(from: (0, 2), to: (10, 30))", &[(1.0, 20.0), (-2.0, -10.0)]),
        ("Ramp(from: 4, to: 0)", &[(5.0, 0.0), (2.0, 0.5), (1.0, 0.84375), (-9.0, 1.0)]),
        ("Clamp(min: -1, max: 3)", &[(-5.0, -1.0), (2.0, 2.0), (9.0, 3.0)]),
        ("Terrace(height: 10, sharpness: 1)", &[(19.0, 10.0), (-1.0, -10.0)]),
        ("Terrace(height: 10, sharpness: 0)", &[(19.0, 19.0)]),
        (
            "Curve(points: [(0, 5), (1, 5), (3, 9)])",
            &[(-4.0, 5.0), (0.5, 5.0), (3.0, 9.0), (7.0, 9.0)],
        ),
        ("Pixelate(size: 10), Constant(value: 1)", &[(1.0, 6.0), (9.0, 6.0), (-1.0, -4.0)]),
    ];
    for (steps, points) in cases {
        for &(x, expected) in points {
            assert!(
                (of_x(steps)(x) - expected).abs() < 1e-3,
                "{steps} at {x} gives {}",
                of_x(steps)(x)
            );
        }
    }
}

#[test]
fn fields_combine_and_mask() {
    let with = |step: &str| {
        world(&format!(
            r#"World(fields: {{"f": [Constant(value: 0.25)]}}, height: [Constant(value: 8), {step}])"#
        ))
    };
    for (step, expected) in [
        (r#"Use(field: "f", scale: -4)"#, 7.0),
        (r#"Multiply(field: "f")"#, 2.0),
        (r#"Min(field: "f")"#, 0.25),
        (r#"Max(field: "f")"#, 8.0),
        (r#"Constant(value: 4, mask: "f")"#, 9.0),
        ("Constant(value: 4, muted: true)", 8.0),
    ] {
        assert_eq!(with(step).height_at(3.0, 4.0), expected, "{step}");
    }
}

#[test]
fn a_curve_never_overshoots() {
    let curve = of_x("Curve(points: [(0, 0), (10, 1), (11, 50), (40, 51)])");
    assert!((0..400).map(|step| curve(f64::from(step) / 10.0)).is_sorted());
}

#[test]
fn an_island_is_untouched_inside_and_exactly_its_floor_outside() {
    let island = stack(
        "Constant(value: 10), Island(radius: 100, floor: -3, center: (1e9, 0), falloff: Linear)",
    );
    assert_eq!(
        [0.0, 50.0, 75.0, 100.0, 5e3].map(|out| island.height_at(1e9, out)),
        [10.0, 10.0, 3.5, -3.0, -3.0]
    );
    let turned = stack("Constant(value: 1), Island(radius: (100, 20), outline: Square, angle: 90)");
    assert_eq!([turned.height_at(9.0, 49.0), turned.height_at(21.0, 0.0)], [1.0, 0.0]);
}

#[test]
fn slope_and_normal_are_those_of_a_plane() {
    let plane = stack("Plane(from: (-100, 0), to: (100, 0), range: (-50, 50))");
    assert!((plane.slope_at(3.0, 9.0) - 26.565).abs() < 1e-2);
    assert!(
        plane
            .normal_at(3.0, 9.0)
            .iter()
            .zip([-0.4472, 0.8944, 0.0])
            .all(|(found, expected)| (found - expected).abs() < 1e-4)
    );
}

#[test]
fn adding_a_filter_or_muting_a_step_reshuffles_nothing() {
    let sample = |steps| heights(&stack(steps), &square([0.0; 2], 50.0, 20));
    let plain = sample("Noise(size: 300), Noise(size: 90)");
    assert_eq!(
        sample(
            "Noise(size: 300), Clamp(min: -9, max: 9), Ridges(size: 5, muted: true), Noise(size: 90)"
        ),
        plain
    );
    assert_eq!(
        sample("Noise(size: 300, muted: true), Noise(size: 90)"),
        sample("Noise(size: 300, range: (0, 0)), Noise(size: 90)")
    );
}

#[test]
fn seeds_give_unrelated_worlds_that_vary_at_the_origin_too() {
    let (base, grid) =
        (stack("Noise(size: 8, octaves: 3, range: (-1, 1))"), square([0.0; 2], 5.0, 300));
    assert!(correlation(&heights(&base, &grid), &heights(&base.with_seed(1), &grid)).abs() < 0.02);
    let spread = |x| {
        (0..1000)
            .map(|seed| base.with_seed(seed).height_at(x, 0.0))
            .map(|height| height * height)
            .sum::<f32>()
    };
    assert!((0.8..1.25).contains(&(spread(0.0) / spread(123.4))));
}

#[test]
fn a_world_with_a_period_tiles_exactly_with_its_warps_gullies_and_islands() {
    let world = stack(
        "Noise(size: 300, lacunarity: 2.17, period: 1024, range: (0, 200)), Cells(size: 90, period: 1024), Warp(size: 200, distance: 40),
         Gullies(size: 60, depth: 9), Islands(spacing: 500, radius: (200, 400), ragged: 0.3, period: 1024)",
    );
    let tile = |origin| heights(&world, &square(origin, 16.0, 64));
    assert!(bits(&tile([0.0; 2])) == bits(&tile([-1024.0, 1024.0 * 9e5])));
    assert!(correlation(&tile([0.0; 2]), &tile([512.0, 0.0])) < 0.7);
}

#[test]
fn animations_move_and_loop() {
    for motion in
        ["flow: 1", "evolve: 2", "evolve: 2, basis: Simplex4d", "period: 512, scroll: (512, 0)"]
    {
        let world = stack(&format!("Noise(size: 100, {motion})"));
        let at = |time| heights(&world.at_time(time).unwrap(), &square([0.0; 2], 13.0, 40));
        assert!(
            correlation(&at(0.0), &at(1.0)) < 0.7 && correlation(&at(0.0), &at(3.9999)) > 0.999,
            "{motion}"
        );
        assert!(at(0.0) == at(4.0) && world.loop_warnings().is_empty(), "{motion}");
    }
    assert_eq!(
        stack("Noise(size: 100, flow: 0.5), Noise(size: 9, scroll: (5, 0))").loop_warnings().len(),
        2
    );
}

#[test]
fn weights_sum_to_one_and_the_heaviest_band_is_named() {
    let (world, grid) = (world(HILLS), square([0.0; 2], 7.0, 100));
    let channels: Vec<_> = (0..4).map(Channel::Weight).chain([Channel::Band]).collect();
    let mut planes = [(); 5].map(|()| vec![0.0; grid.count()]);
    world
        .sampler(&channels)
        .unwrap()
        .fill(&grid, &mut planes.each_mut().map(Vec::as_mut_slice))
        .unwrap();
    for at in 0..grid.count() {
        let weights = [0, 1, 2, 3].map(|band| planes[band][at]);
        assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
        assert_eq!(weights[planes[4][at] as usize], extremes(&weights)[1]);
    }
    assert!(
        planes[2].iter().any(|weight| (0.2..0.8).contains(weight))
            && extremes(&planes[4]) == [0.0, 3.0]
    );
}

#[test]
fn a_gradient_runs_between_its_colours_with_alpha() {
    let world = world(
        r##"World(height: [Plane(from: (0, 0), to: (8, 0))], gradient: [(0, "#00000000"), (1, "#c86420ff")])"##,
    );
    assert_eq!(world.color_at(2.0, 0.0), Color([50, 25, 8, 64]));
}

#[test]
fn a_field_hides_a_built_in_one_of_its_name() {
    let world = World::from_ron(
        r#"World(fields: {"slope": [Constant(value: 7)]}, height: [Use(field: "slope")])"#,
    )
    .unwrap();
    assert_eq!((world.height_at(0.0, 0.0), world.slope_at(0.0, 0.0)), (7.0, 0.0));
}
