//! `Climate`, its biomes and their plants.

use crate::{bits, extremes, field, heights, positions, refusal, square, world};
use landform::{Channel, Grid, World};
use std::collections::{BTreeMap, BTreeSet};

fn newest(steps: &str) -> World {
    world(&format!("World(version: 3, height: [{steps}])"))
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

/// The rain across a ridge of 3,000 m, every 10 km from 100 km upwind to 100 km downwind.
fn rain_across_a_ridge(wind: f64) -> Vec<f32> {
    let (sin, cos) = libm::sincos(wind.to_radians());
    let [x, z] = [2e6 * cos, 2e6 * sin];
    let ridge = format!(
        "Line(points: [({x}, {z}), ({}, {})], width: 1000, blend: 80000, value: 3000)",
        -x, -z
    );
    let plain = "Noise(size: 500000, range: (10, 11))";
    let world =
        newest(&format!("{plain}, {ridge}, Climate(latitude: 47, wind: {wind}, degree: 1e9)"));
    let at = |step: i32| 1e4 * f64::from(step);
    (-10..=10)
        .map(|step| world.field_at("precipitation", -at(step) * sin, at(step) * cos).unwrap())
        .collect()
}

#[test]
fn a_ridge_casts_the_same_rain_shadow_at_any_bearing() {
    let sides = |wind: f64| {
        let rain = rain_across_a_ridge(wind);
        [mean(&rain[3..9]), mean(&rain[12..18])]
    };
    let all = [270.0, 281.0, 292.5, 304.0, 315.0, 0.0, 53.0, 135.0, 199.0].map(sides);
    assert!(all.iter().all(|[windward, lee]| *windward > 3.0 * lee), "{all:?}");
    for side in 0..2 {
        let [least, most] = extremes(&all.map(|sides| sides[side]));
        assert!(most < 1.2 * least, "{all:?}");
    }
}

#[test]
fn it_gets_six_degrees_colder_for_each_kilometre_and_the_height_stays() {
    let cone = "Noise(size: 4000, range: (10, 11)), Circle(radius: 100, blend: 900, value: 2000)";
    let [bare, world] =
        [String::new(), ", Climate()".into()].map(|step| newest(&format!("{cone}{step}")));
    let grid = square([-1000.0; 2], 50.0, 41);
    assert_eq!(bits(&heights(&world, &grid)), bits(&heights(&bare, &grid)));
    let [top, foot] = [0.0, 1100.0].map(|x| world.field_at("temperature", x, 0.0).unwrap());
    assert!((foot - top - 12.0).abs() < 0.1, "{foot} and {top}");
    assert_eq!(bare.field_at("temperature", 0.0, 0.0).unwrap(), 0.0);
}

#[test]
fn it_is_colder_towards_both_poles_and_an_endless_world_stays_habitable() {
    let world = newest("Noise(size: 1000000, range: (10, 11)), Climate(latitude: 0)");
    let at = |degrees: f64| world.field_at("temperature", 0.0, -111_000.0 * degrees).unwrap();
    for side in [-1.0, 1.0] {
        let [equator, middle, far] = [0.0, 40.0, 62.0].map(|degrees| at(side * degrees));
        assert!(
            equator > 25.0 && (9.0..19.0).contains(&middle) && far < 2.0,
            "{equator} {middle} {far}"
        );
    }
    for step in 1..60 {
        let summer = world.field_at("summer", 0.0, 1.63e7 * f64::from(step)).unwrap();
        assert!(summer > 5.0, "{summer} at step {step}");
    }
}

#[test]
fn a_designer_can_shift_each_value_or_give_it_as_a_field() {
    let at = |params: &str| {
        let fields = r#"{"heat": [Constant(value: 31)], "wet": [Constant(value: 0.02)]}"#;
        let world = world(&format!(
            "World(version: 3, fields: {fields}, height: [Constant(value: 1000), Climate({params})])"
        ));
        let band = world.band_at(5.0, 9.0).unwrap().name.clone();
        (["temperature", "precipitation"].map(|name| world.field_at(name, 5.0, 9.0).unwrap()), band)
    };
    let ([temperature, rain], _) = at("");
    let ([warmer, wetter], _) = at("warmth: 7, rain: 2");
    assert!((warmer - temperature - 7.0).abs() < 1e-3 && (wetter / rain - 2.0).abs() < 1e-3);
    let ([temperature, rain], band) = at(r#"temperature: "heat", precipitation: "wet""#);
    assert!((temperature - 25.0).abs() < 1e-3 && rain == 0.02 && band == "desert");
}

#[test]
fn a_climate_in_the_wrong_place_is_refused() {
    for (text, advice) in [
        (r#"height: [Climate(), Climate()]"#, "one Climate"),
        (r#"fields: {"a": [Climate()]}, height: [Use(field: "a")]"#, "only in `height`"),
        (r#"fields: {"a": [Noise(size: 9)]}, height: [Climate(mask: "a")]"#, "takes no mask"),
        (r#"height: [Use(field: "snow"), Climate()]"#, "below a Climate"),
    ] {
        let found = refusal(&format!("World(version: 3, {text})"));
        assert!(found.contains(advice), "{found}");
    }
}

fn band_names<'a>(world: &'a World, channel: Channel, grid: &Grid) -> Vec<&'a str> {
    let mut indices = vec![0.0; grid.count()];
    world.sampler(&[channel]).unwrap().fill(grid, &mut [&mut indices]).unwrap();
    indices.into_iter().map(|index| &*world.bands()[index as usize].name).collect()
}

#[test]
fn an_earth_has_eight_biomes_and_no_desert_beside_a_rainforest_but_across_a_range() {
    const BIOMES: [&str; 10] = [
        "tundra",
        "taiga",
        "forest",
        "rainforest",
        "grassland",
        "steppe",
        "savanna",
        "shrubland",
        "semidesert",
        "desert",
    ];
    const WIDTH: usize = 800;
    let grid = Grid::new([-2e7, -1e7], 5e4, [WIDTH, 400]).unwrap();
    for seed in 0..10 {
        let world = newest("Plates(size: 1500000, land: 0.3), Climate(latitude: 0, pole: 90)");
        let world = world.with_seed(seed).coarse(5e4).unwrap();
        let (bands, heights) = (band_names(&world, Channel::Band, &grid), heights(&world, &grid));
        let land = heights.iter().filter(|&&height| height > 0.0).count();
        let is_common =
            |name: &&&str| bands.iter().filter(|band| band == name).count() > land / 100;
        assert!(BIOMES.iter().filter(is_common).count() >= 8, "seed {seed}");
        for at in (WIDTH + 1..grid.count() - WIDTH - 1).filter(|&at| bands[at] == "desert") {
            let around = [at - 1, at + 1, at - WIDTH, at + WIDTH];
            let is_range = around.iter().chain(&[at]).any(|&at| heights[at] > 1000.0);
            assert!(is_range || around.iter().all(|&at| bands[at] != "rainforest"), "seed {seed}");
        }
    }
}

#[test]
fn snow_lies_lower_on_the_shaded_side_and_slides_off_cliffs() {
    let mountain = |latitude: f64, blend: f64| {
        let cone = format!("Circle(radius: 10, blend: {blend}, value: 5000)");
        newest(&format!(
            "Noise(size: 2000, range: (10, 11)), {cone}, Climate(latitude: {latitude}, degree: 1e9)"
        ))
    };
    let halves = |world: &World, width: f64| {
        let snow = field(world, "snow", &square([-width / 2.0; 2], width / 200.0, 200));
        [&snow[..20_000], &snow[20_000..]]
            .map(|half| half.iter().filter(|&&depth| depth > 0.3).count())
    };
    let [north, south] = halves(&mountain(45.0, 12_000.0), 24_000.0);
    assert!(south > 100 && north as f64 > 1.3 * south as f64, "{north} and {south}");
    let [north, south] = halves(&mountain(-45.0, 12_000.0), 24_000.0);
    assert!(south as f64 > 1.3 * north as f64, "{north} and {south}");
    let spire = mountain(45.0, 1200.0);
    assert!(spire.field_at("snow", 0.0, 0.0).unwrap() > 0.3);
    assert!(
        spire.height_at(0.0, -250.0) > 4300.0
            && spire.field_at("snow", 0.0, -250.0).unwrap() == 0.0
    );
}

#[test]
fn erosion_takes_the_rain_and_the_snow_line() {
    let grid = square([-3000.0; 2], 40.0, 150);
    let sum = |params: &str, name: &str| {
        let world = newest(&format!(
            "Noise(size: 4000, range: (100, 1500)), Climate({params}), Erode(glaciers: 0.5)"
        ));
        field(&world.coarse(40.0).unwrap(), name, &grid).iter().sum::<f32>()
    };
    let [dry, wet] = ["rain: 0.1", "rain: 2"].map(|params| sum(params, "discharge"));
    assert!(wet > 8.0 * dry, "{dry} and {wet}");
    let [warm, cold] = ["warmth: 0", "warmth: -21"].map(|params| sum(params, "ice"));
    assert!(warm == 0.0 && cold > 1000.0, "{warm} and {cold}");
}

#[test]
fn the_ground_has_a_biome_under_water() {
    let world = newest("Noise(size: 3000, range: (-100, 100)), Climate()");
    let grid = square([-2000.0; 2], 100.0, 40);
    let [bands, ground] =
        [Channel::Band, Channel::GroundBand].map(|own| band_names(&world, own, &grid));
    let is_water = |name: &str| ["ocean", "sea", "shelf"].contains(&name);
    assert!(bands.iter().filter(|band| is_water(band)).count() > 200);
    for ((band, ground), [x, z]) in bands.iter().zip(&ground).zip(positions(&grid)) {
        assert!(!is_water(ground) && (is_water(band) || band == ground));
        assert_eq!(&world.ground_band_at(x, z).unwrap().name, ground);
    }
}

/// The number of each kind on a level square kilometre with this climate.
fn plants(temperature: f64, rain: f64) -> BTreeMap<String, usize> {
    let world = world(&format!(
        r#"World(version: 3, fields: {{"t": [Constant(value: {temperature})], "p": [Constant(value: {rain})]}},
            height: [Constant(value: 1), Climate(temperature: "t", precipitation: "p")])"#
    ));
    let mut counts = BTreeMap::new();
    for instance in world.scatter([0.0; 2], [1000.0; 2]).unwrap() {
        *counts.entry(world.scatter_kinds()[instance.kind].name.clone()).or_default() += 1;
    }
    counts
}

#[test]
fn each_biome_has_its_own_plants() {
    for ([temperature, rain], wanted, unwanted) in [
        ([1.0, 0.8], "spruce birch", "oak palm cactus"),
        ([13.0, 1.5], "oak", "spruce palm cactus"),
        ([26.0, 3.0], "kapok palm", "spruce oak cactus"),
        ([25.0, 0.8], "acacia shrub", "spruce kapok"),
        ([22.0, 0.22], "cactus", "oak palm kapok"),
    ] {
        let found = plants(temperature, rain);
        assert!(wanted.split(' ').all(|name| found.get(name) > Some(&100)), "{found:?}");
        assert!(unwanted.split(' ').all(|name| !found.contains_key(name)), "{found:?}");
    }
    assert_eq!(plants(-20.0, 1.0), BTreeMap::new());
}

#[test]
fn a_recipe_s_own_scatter_replaces_the_plants_and_they_can_be_turned_off() {
    let kinds = |text: &str| world(&format!("World(version: 3, {text})")).scatter_kinds().len();
    assert_eq!(kinds(r#"height: [Climate()], scatter: [(name: "a", spacing: 9)]"#), 1);
    assert_eq!(kinds("height: [Climate(plants: false)]"), 0);
    assert!(kinds(r##"height: [Climate()], bands: [(name: "a", color: "#fff")]"##) > 5);
}

#[test]
fn trees_line_a_river_that_crosses_a_desert() {
    let world = newest(
        "Constant(value: 50), Climate(latitude: 24, rain: 0.1), River(points: [(-900, 0), (900, 0)], width: 20)",
    );
    let kinds = |from: f64, to: f64| -> BTreeSet<_> {
        let found = world.scatter([-800.0, from], [800.0, to]).unwrap();
        found.iter().map(|own| &*world.scatter_kinds()[own.kind].name).collect()
    };
    assert!(kinds(-40.0, 40.0).contains("palm"));
    assert!(kinds(300.0, 900.0).is_subset(&["cactus", "shrub"].into()));
}
