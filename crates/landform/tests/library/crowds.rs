//! Recipes with hundreds of lakes, rivers and pads.

use crate::{bits, field, square, world};
use landform::Loader;

const SLOPE: &str = "Plane(from: (9000, 0), to: (-9000, 0), range: (20, 180))";
/// Steps stand in a square of this many columns, 1 km apart.
const COLUMNS: usize = 16;

fn place(index: usize) -> [usize; 2] {
    [index % COLUMNS, index / COLUMNS].map(|cell| 1000 * cell)
}

/// Two lakes of which the second cuts into the first. No two lakes have the same size.
fn twin_lakes(index: usize) -> String {
    let [x, z] = place(index);
    let radius = 60.0 + index as f64 / 16.0;
    format!(
        "Lake(center: ({x}, {z}), radius: {radius}, level: 95),
        Lake(center: ({x}, {}), radius: {}, level: 90)",
        z + 100,
        radius + 0.01
    )
}

fn pad(index: usize) -> String {
    format!(r#"Flatten(height: 70, mask: "pad{index}")"#)
}

/// A recipe with the masks of some pads, each of which lies on the shore of a twin lake.
fn recipe(version: u32, pads: usize, steps: impl Iterator<Item = String>) -> String {
    let mask = |index: usize| {
        let [x, z] = place(index);
        format!(
            r#""pad{index}": [Circle(center: ({}, {}), radius: 20, blend: 30)],"#,
            x + 70,
            z + 100
        )
    };
    let masks: String = (0..pads).map(mask).collect();
    let steps = Vec::from_iter(steps).join(", ");
    format!("World(version: {version}, fields: {{{masks}}}, height: [{SLOPE}, {steps}])")
}

#[test]
fn hundreds_of_lakes_and_pads_open_and_each_group_is_as_it_would_be_alone() {
    let grid = square([-150.0; 2], 4.0, 101);
    for version in [2, 3] {
        let [alone, crowd] = [1, 250].map(|count| {
            world(&recipe(version, count, (0..count).map(twin_lakes).chain((0..count).map(pad))))
        });
        for name in ["height", "water_level", "lake"] {
            assert!(
                bits(&field(&alone, name, &grid)) == bits(&field(&crowd, name, &grid)),
                "{name}"
            );
        }
        let [from, to] = grid.corners();
        assert_eq!(alone.lakes(from, to).unwrap(), crowd.lakes(from, to).unwrap());
    }
}

#[test]
fn a_river_is_not_planned_again_when_a_far_one_moves() {
    let loader = Loader::new();
    let plans = [5000, 6000].map(|far| {
        let rivers = [far, 0].map(|z| format!("River(points: [(-200, {z}), (200, {z})])"));
        let world = loader.ron(&recipe(3, 0, rivers.into_iter())).unwrap();
        assert!(world.water_level_at(0.0, 0.0).is_some());
        world.tile_usage().made
    });
    assert_eq!(plans, [1, 1]);
}
