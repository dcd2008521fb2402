//! `Plates`.

use crate::conformance::check_paths;
use crate::{bits, correlation, extremes, heights, refusal, square, world};
use landform::{Grid, World};

fn plates(seed: u64, params: &str) -> World {
    world(&format!("World(version: 3, seed: {seed}, height: [Plates({params})])"))
}

/// The heights on a map that is some cells of `size` wide, with 16 samples to a cell.
fn map(world: &World, size: f64, cells: usize) -> Vec<f32> {
    let spacing = size / 16.0;
    let grid = square([-size * cells as f64 / 2.0; 2], spacing, 16 * cells);
    heights(&world.coarse(spacing).unwrap(), &grid)
}

fn share(values: &[f32], test: impl Fn(f32) -> bool) -> f64 {
    values.iter().filter(|&&value| test(value)).count() as f64 / values.len() as f64
}

#[test]
fn the_share_of_land_is_about_what_is_asked_for() {
    for land in [0.15, 0.3, 0.5, 0.8] {
        let found = map(&plates(1, &format!("size: 40000, land: {land}")), 4e4, 40);
        let found = share(&found, |height| height > 0.0);
        assert!((found - land).abs() < 0.07, "{found} for {land}");
    }
}

#[test]
fn plates_of_the_earth_s_size_have_its_heights_and_old_ones_are_lower() {
    let young = map(&plates(2, "size: 1500000"), 1.5e6, 24);
    let [deepest, highest] = extremes(&young);
    assert!((-11e3..-6e3).contains(&deepest) && (6e3..9e3).contains(&highest));
    let mut land: Vec<_> = young.iter().copied().filter(|&height| height > 0.0).collect();
    land.sort_by(f32::total_cmp);
    assert!((300.0..900.0).contains(&land[land.len() / 2]));
    assert!((0.05..0.2).contains(&share(&land, |height| height > 2000.0)));
    // Most of the sea is abyss.
    assert!(share(&young, |height| height < -3000.0) > 0.6 * share(&young, |height| height < 0.0));

    let old = map(&plates(2, "size: 1500000, age: 1"), 1.5e6, 24);
    let [young, old] = [young, old].map(|map| share(&map, |height| height > 2500.0));
    assert!(old < young / 5.0, "{old} and {young}");
}

#[test]
fn a_game_starts_on_land_within_a_cell_of_a_range() {
    for seed in 0..20 {
        let world = plates(seed, "size: 1500000, land: 0.3");
        assert!(world.height_at(0.0, 0.0) > 0.0, "seed {seed}");
        assert!(extremes(&map(&world, 1.5e6, 2))[1] > 3000.0, "seed {seed}");
        assert_eq!(world.recipe().map.extent, 3.75e6);
    }
}

/// A jump would stay as the samples close in on it.
#[test]
fn the_ground_has_no_jump_along_100_000_km() {
    const STEP: f64 = 500.0;
    let world = plates(3, "size: 1500000");
    let line = |from: f64, step: f64, count: usize| {
        heights(&world, &Grid::new([from, 123_456.0], step, [count, 1]).unwrap())
    };
    let all = line(-5e7, STEP, 200_001);
    let mut bends: Vec<_> =
        all.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).abs()).zip(0..).collect();
    bends.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, index) in &bends[..200] {
        let close = line(-5e7 + STEP * f64::from(index), 1.0, 1001);
        let most = close.windows(2).map(|at| (at[1] - at[0]).abs()).fold(0.0, libm::fmaxf);
        assert!(most < 1.5, "{most} m in one, near sample {index}");
    }
}

#[test]
fn a_world_with_a_period_repeats_with_its_climate_and_its_rivers() {
    let world = world(
        "World(version: 3, height: [Plates(size: 5000, period: (30000, 20000)), Climate(), Erode()])",
    )
    .coarse(150.0)
    .unwrap();
    let [here, there] = [[-4000.0, -3000.0], [26_000.0, -23_000.0]].map(|at| square(at, 125.0, 64));
    assert_eq!(bits(&heights(&world, &here)), bits(&heights(&world, &there)));
    for name in ["temperature", "precipitation", "moisture"] {
        let [a, b] = [&here, &there].map(|grid| crate::field(&world, name, grid));
        assert_eq!(bits(&a), bits(&b), "{name}");
    }
    let short = refusal("World(version: 3, height: [Plates(size: 5000, period: 9000)])");
    assert!(short.contains("at least twice the `size`"), "{short}");
}

#[test]
fn a_whole_world_has_equal_bits_on_every_path_near_and_far() {
    let world = world("World(version: 3, height: [Plates(size: 3000), Climate(), Erode()])");
    for corner in [[-200.3, 91.0], [1e9, -1e9]] {
        check_paths("a whole world", &world, &square(corner, 11.3, 19));
    }
}

#[test]
fn folds_and_plateaus_survive_erosion() {
    let grid = square([-5e4; 2], 250.0, 400);
    let eroded = |steps: &str| {
        let world =
            world(&format!("World(version: 3, seed: 6, height: [Plates(size: 40000){steps}])"));
        heights(&world.coarse(250.0).unwrap(), &grid)
    };
    let [before, after] = ["", ", Erode()"].map(eroded);
    let high = || (1604..before.len() - 1604).filter(|&index| before[index] > 600.0);
    let kept =
        high().map(|index| after[index] / before[index]).sum::<f32>() / high().count() as f32;
    assert!((0.7..0.95).contains(&kept), "{kept}");
    // Folds are about 2 km apart.
    let folds = |map: &[f32]| -> Vec<_> {
        let around = |at: usize| map[at - 4] + map[at + 4] + map[at - 1600] + map[at + 1600];
        high().map(|at| map[at] - around(at) / 4.0).collect()
    };
    let likeness = correlation(&folds(&before), &folds(&after));
    assert!(likeness > 0.6, "{likeness}");
}

#[test]
fn no_river_ends_in_a_pool_beside_the_sea() {
    let world = world("World(version: 3, seed: 7, height: [Plates(size: 8000), Erode()])");
    let world = world.coarse(12.0).unwrap();
    let waters = world.waters_within([-6000.0; 2], [2000.0; 2], |_| true).unwrap();
    let mouths = waters.rivers.iter().filter(|river| river.mouth == landform::Mouth::Sea);
    assert!(mouths.count() > 20);
    for lake in waters.lakes.iter().filter(|lake| lake.is_terminal) {
        let around = square(lake.deepest.map(|at| at - 100.0), 10.0, 21);
        assert!(extremes(&heights(&world, &around))[0] > -1.0, "{:?}", lake.deepest);
    }
}

#[test]
fn the_rules_of_water_hold_where_the_sea_is_steep_or_deep() {
    // A stream's mouth off a cliff, a hollow at the sea's level, and a trench beside a glacier.
    let cases = [
        (0, "Climate(), Erode()", 28.0, [-396.0, -4080.0]),
        (0, "Climate(), Erode()", 1.0, [66.5, -322.0]),
        (19, "Erode(glaciers: 0.5)", 28.0, [1113.0, -6197.0]),
    ];
    for (seed, steps, cell, middle) in cases {
        let text =
            format!("World(version: 3, seed: {seed}, height: [Plates(size: 10000), {steps}])");
        let world = world(&text).coarse(cell).unwrap();
        let grid = square(middle.map(|at: f64| at - 100.0), 2.0, 101);
        let faults = world.audit(&grid, |_| true).unwrap().faults;
        assert!(faults.is_empty(), "{faults:?}");
    }
}

#[test]
fn tiny_plates_are_no_steeper_than_small_ones() {
    let steepness = |size: f64| {
        let world = world(&format!("World(version: 3, height: [Plates(size: {size})])"));
        let [low, high] = extremes(&heights(&world, &square([-size; 2], size / 64.0, 129)));
        f64::from(high - low) / size
    };
    assert!(steepness(1000.0) < 1.1 * steepness(8000.0));
}
