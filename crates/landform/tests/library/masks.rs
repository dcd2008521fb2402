//! The built-in fields that texture artists use.

use crate::{extremes, field, square, stack, world};
use landform::Channel;

#[test]
fn aspect_is_the_compass_bearing_of_the_way_down() {
    let cone = stack("Circle(radius: 0, blend: 1000, value: 300)");
    for degrees in [1.0f64, 45.0, 90.0, 170.0, 180.0, 225.0, 270.0, 359.0] {
        let (east, north) = libm::sincos(degrees.to_radians());
        let found = cone.field_at("aspect", 500.0 * east, -500.0 * north).unwrap();
        assert!((f64::from(found) - degrees).abs() < 0.1, "{found} for {degrees}");
    }
}

#[test]
fn crests_curve_up_hollows_are_occluded_and_a_plane_is_neither() {
    let land = stack("Plane(from: (-9000, 0), to: (9000, 0), range: (0, 3000)), Noise(size: 2000, range: (0, 0)),
        Circle(center: (-1000, 0), radius: 0, blend: 100, value: 50), Circle(center: (1000, 0), radius: 0, blend: 100, value: -50)");
    let [crest, plane, hollow] = [-1000.0, 0.0, 1000.0]
        .map(|x| ["curvature", "occlusion"].map(|name| land.field_at(name, x, 0.0).unwrap()));
    assert!(
        crest[0] > 0.3 && plane[0].abs() < 0.01 && hollow[0] < -0.3,
        "{crest:?} {plane:?} {hollow:?}"
    );
    assert!(
        crest[1] < 0.01 && plane[1] < 0.01 && hollow[1] > 0.6,
        "{crest:?} {plane:?} {hollow:?}"
    );
}

#[test]
fn shore_is_the_distance_to_water_up_to_its_limit() {
    let world = stack(
        "Constant(value: 20), Lake(radius: 100, level: 18, ragged: 0), Plane(from: (900, 0), to: (1100, 0), range: (0, -40))",
    );
    for (x, z, expected) in [
        (0.0, 0.0, 0.0),
        (0.0, 110.0, 10.0),
        (-120.0, 160.0, 100.0),
        (0.0, -290.0, 190.0),
        (500.0, 0.0, 200.0),
        (930.0, 44.0, 70.0),
    ] {
        let found = world.field_at("shore", x, z).unwrap();
        assert!((found - expected).abs() < 3.0, "{found} at {x},{z}");
    }
    let shore = [Channel::Field("shore".into())];
    assert!(world.shader("s", &shore).unwrap_err().to_string().contains("add a field"));
    let reading = world.recipe().clone().field("coast", [landform::recipe::Use::new("shore")]);
    assert!(landform::World::new(&reading).unwrap().shader("s", &shore).is_ok());
}

#[test]
fn a_field_that_nobody_reads_costs_no_tile() {
    let world = stack("Noise(size: 500, range: (-20, 50))");
    world.prepare([-500.0; 2], [500.0; 2], |_| true).unwrap();
    assert_eq!(world.tile_usage().made, 0);
}

#[test]
fn each_mask_spreads_over_its_bounds() {
    for step in ["Erode()", "Weather(size: 128, depth: 40)"] {
        let world = world(&format!(
            "World(version: 2, height: [Noise(size: 1500, range: (-100, 450)), {step}])"
        ));
        for name in ["flow", "wear", "deposits", "curvature", "occlusion", "aspect"] {
            let [least, most] = world.sampler(&[Channel::Field(name.into())]).unwrap().bounds()[0];
            let [lowest, highest] = extremes(&field(&world, name, &square([-600.0; 2], 8.0, 150)));
            assert!(
                highest - lowest > 0.55 * (most - least),
                "{name} after {step}: {lowest} to {highest}"
            );
        }
    }
}

#[test]
fn masks_move_with_the_land_that_a_warp_moves() {
    let weathered = "Noise(size: 700, range: (0, 300)), Weather(size: 100, depth: 30)";
    let [plain, blocky] =
        ["", "Pixelate(size: 20)"].map(|step| stack(&format!("{weathered}, {step}")));
    assert!(plain.field_at("wear", 10.0, 30.0).unwrap() > 0.0);
    assert_eq!(
        blocky.field_at("wear", 3.0, 38.0).unwrap(),
        plain.field_at("wear", 10.0, 30.0).unwrap()
    );
}
