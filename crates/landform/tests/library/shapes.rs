//! Circles, rectangles, polygons and lines.

use crate::{bits, extremes, heights, positions, refusal, square, stack, world};

fn eased(distance: f64, blend: f64) -> f64 {
    let t = (1.0 - distance / blend).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The value is exact inside and beyond the blend, and eases between.
fn check(steps: &str, distance: impl Fn(f64, f64) -> f64) {
    let world = stack(&format!("Constant(value: 7), {steps}, value: 50, blend: 40)"));
    let grid = square([-300.5; 2], 3.7, 160);
    for ([x, z], height) in positions(&grid).zip(heights(&world, &grid)) {
        let distance = distance(x, z);
        let slack = if (-0.001..40.001).contains(&distance) { 1e-3 } else { 0.0 };
        assert!(
            (f64::from(height) - 7.0 - 50.0 * eased(distance, 40.0)).abs() <= slack,
            "{steps} at {x},{z}: {height}"
        );
    }
}

#[test]
fn each_shape_adds_its_value_by_the_distance_from_its_edge() {
    check("Circle(center: (30, -20), radius: 100", |x, z| libm::hypot(x - 30.0, z + 20.0) - 100.0);
    let from_box = |x: f64, z: f64| {
        let [x, z] = [x.abs() - 150.0, z.abs() - 60.0];
        libm::hypot(libm::fmax(x, 0.0), libm::fmax(z, 0.0)) + libm::fmin(libm::fmax(x, z), 0.0)
    };
    // Clockwise on a map, its long side points east-south-east.
    let (sin, cos) = libm::sincos(30f64.to_radians());
    check("Rectangle(extent: (300, 120), angle: 30", |x, z| {
        from_box(x * cos + z * sin, z * cos - x * sin)
    });
    check("Polygon(points: [(-150, -60), (150, -60), (150, 60), (-150, 60)]", from_box);
    check(
        "Polygon(points: [(-150, 60), (150, 60), (150, 60), (150, -60), (-150, -60), (-150, 60)]",
        from_box,
    );
    check("Line(points: [(-100, 5), (100, 5)], width: 30", |x, z| {
        libm::hypot(libm::fmax(x.abs() - 100.0, 0.0), z - 5.0) - 15.0
    });
}

#[test]
fn a_line_is_a_smooth_curve_with_a_value_and_a_width_at_each_point() {
    let line = stack(
        "Line(points: [(0, 0), (300, 300), (600, 0)], values: [10, -40, 90], widths: [10, 60, 20])",
    );
    for ([x, z], value) in [([0.0, 0.0], 10.0), ([300.0, 300.0], -40.0), ([600.0, 0.0], 90.0)] {
        assert!((line.height_at(x, z) - value).abs() < 0.1, "{}", line.height_at(x, z));
    }
    assert!(line.height_at(300.0, 329.0) < -30.0 && line.height_at(300.0, 331.0) == 0.0);
    assert!(line.height_at(-3.0, -3.0) > 9.0 && line.height_at(-4.0, -4.0) == 0.0);
    // A corner would leave this dry: the curve passes its top level.
    let thin = stack("Line(points: [(0, 0), (300, 300), (600, 0)], width: 6)");
    assert_eq!([thin.height_at(285.0, 299.0), thin.height_at(240.0, 240.0)], [1.0, 0.0]);

    let ridge =
        stack("Line(points: [(0, 0), (300, 300), (600, 0)], values: [10, 200, 90], blend: 500)");
    let across = heights(&ridge, &landform::Grid::new([-600.0, 40.0], 0.5, [3600, 1]).unwrap());
    assert!(
        across.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.6),
        "values blend with no seam"
    );
}

#[test]
fn a_shape_has_the_same_bits_wherever_it_stands() {
    let at = |x: f64, z: f64| {
        let points =
            format!("[({}, {z}), ({}, {}), ({x}, {})]", x - 80.25, x + 90.0, z - 30.5, z + 70.0);
        let world = stack(&format!(
            "Circle(center: ({}, {z}), radius: 50, blend: 30, ragged: 0.5), Rectangle(center: ({x}, {z}), extent: (90, 30), angle: 17, blend: 9),
             Polygon(points: {points}, blend: 20, ragged: 0.3), Line(points: {points}, values: [1, 5, 2], blend: 25)", x + 0.125));
        heights(&world, &square([x - 128.0, z - 128.0], 2.0, 128))
    };
    assert!(extremes(&at(0.0, 0.0))[1] > 3.0);
    assert_eq!(bits(&at(0.0, 0.0)), bits(&at(1e9, -1e9)));
}

#[test]
fn a_ragged_shape_keeps_its_middle_never_grows_and_follows_the_seed() {
    for shape in [
        "Circle(radius: 150",
        "Rectangle(extent: (300, 200)",
        "Line(points: [(-150, 0), (150, 0)], width: 120",
    ] {
        let grid = square([-256.0; 2], 4.0, 129);
        let plain = heights(&stack(&format!("{shape}, blend: 50)")), &grid);
        let ragged = stack(&format!("{shape}, blend: 50, ragged: 0.6)"));
        let [one, other] = [1, 2].map(|seed| heights(&ragged.with_seed(seed), &grid));
        assert!(one != other && ragged.height_at(0.0, 0.0) == 1.0, "{shape}");
        assert!(one.iter().zip(&plain).all(|(ragged, plain)| *ragged <= plain + 1e-6), "{shape}");
        let share = one.iter().sum::<f32>() / plain.iter().sum::<f32>();
        assert!((0.3..0.9).contains(&share), "{shape}: {share}");
    }
}

#[test]
fn odd_outlines_are_sane_or_refused_with_their_place() {
    let bow = stack("Polygon(points: [(-100, -50), (100, 50), (100, -50), (-100, 50)])");
    assert_eq!(
        [[-80.0, 0.0], [80.0, 0.0], [0.0, 30.0]].map(|[x, z]| bow.height_at(x, z)),
        [1.0, 1.0, 0.0]
    );
    let star = stack("Polygon(points: [(0, -100), (59, 81), (-95, -31), (95, -31), (-59, 81)])");
    assert_eq!(star.height_at(0.0, 0.0), 1.0);
    let dot = stack(
        "Line(points: [(5, 5), (5, 5), (5, 5)], width: 20), Polygon(points: [(90, 0), (90, 0), (90, 0)], blend: 8, ragged: 1)",
    );
    assert_eq!(
        [[5.0, 14.0], [5.0, 16.0], [90.0, 0.0], [99.0, 0.0]].map(|[x, z]| dot.height_at(x, z)),
        [1.0, 0.0, 1.0, 0.0]
    );
    for (step, message) in [
        ("Polygon(points: [(0, 0), (1, 1)])", "three points"),
        ("Line(points: [], width: 1)", "two points"),
        ("Line(points: [(0, 0), (1, 1)])", "`width` or a `blend`"),
        ("Line(points: [(0, 0), (1, 1)], width: 1, values: [1])", "2 points but 1 `values`"),
    ] {
        let error = refusal(&format!("World(height: [\n{step}])"));
        assert!(error.starts_with("recipe:2:") && error.contains(message), "{error}");
    }
}

#[test]
fn a_thousand_shapes_add_up_as_each_does_alone_and_have_tight_bounds() {
    let circles: Vec<_> =
        (0..999).map(|index| [index % 37 * 90, index / 37 * 70, 20 + index % 30]).collect();
    let steps: String = circles
        .iter()
        .map(|[x, z, radius]| {
            format!("Circle(center: ({x}, {z}), radius: {radius}, blend: 25, value: 10),")
        })
        .collect();
    let world = stack(&steps);
    let grid = square([-60.0; 2], 33.3, 70);
    for ([x, z], height) in positions(&grid).zip(heights(&world, &grid)) {
        let own = |circle: &[i32; 3]| {
            let [east, south, radius] = circle.map(f64::from);
            10.0 * eased(libm::hypot(x - east, z - south) - radius, 25.0)
        };
        assert!((f64::from(height) - circles.iter().map(own).sum::<f64>()).abs() < 1e-3);
    }
    assert!(world.bounds()[1] <= 150.0, "{:?}", world.bounds());
    crate::conformance::check_paths("circles", &world, &square([100.0; 2], 7.0, 40));
}

#[test]
fn a_pad_is_exactly_level_and_a_mask_limits_a_shape() {
    let world = world(
        r#"World(
        fields: {"pad": [Circle(radius: 60, blend: 40)], "east": [Plane(from: (500, 0), to: (501, 0))]},
        height: [Noise(size: 200, range: (0, 90)), Flatten(height: 33.3, mask: "pad"), Circle(center: (500, 0), radius: 50, value: 500, mask: "east")],
    )"#,
    );
    assert_eq!(extremes(&heights(&world, &square([-40.0; 2], 1.0, 81))), [33.3; 2]);
    assert!(world.height_at(480.0, 0.0) < 90.0 && world.height_at(520.0, 0.0) > 500.0);
}
