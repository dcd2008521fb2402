//! What ice does to the land.

use crate::water_rules::assert_physical;
use crate::{extremes, field, heights, refusal, square, world};
use landform::World;

fn range(erode: &str) -> World {
    world(&format!(
        "World(version: 3, seed: 4, height: [Ridges(size: 28000, octaves: 4, range: (200, 2900)), Erode(cell: 24, {erode})])"
    ))
}

/// The median power that fits the sides of valleys with rivers of 3 to 7 m, from 75 to 500 m away.
fn power(world: &World) -> f64 {
    let mut powers = Vec::new();
    for river in world.waters_within([-8000.0; 2], [8000.0; 2], |_| true).unwrap().rivers {
        for near in
            river.points.windows(25).step_by(12).filter(|near| (3.0..7.0).contains(&near[12].width))
        {
            let [from, [x, level, z], to] = [0, 12, 24].map(|at| near[at].position);
            let length = libm::hypot(to[0] - from[0], to[2] - from[2]);
            for side in [-1.0 / length, 1.0 / length] {
                let sample = |step: i32| {
                    let far = 25.0 * f64::from(step);
                    let height = world.height_at(
                        x + side * far * (to[2] - from[2]),
                        z - side * far * (to[0] - from[0]),
                    );
                    [far, f64::from(height) - level]
                };
                let section: Vec<_> = (3..=20).map(sample).collect();
                if section[0][1] > 0.0
                    && section[17][1] > 100.0
                    && section.is_sorted_by(|a, b| a[1] < b[1])
                {
                    let logs: Vec<_> = section.iter().map(|point| point.map(libm::log)).collect();
                    let mean =
                        |of: &dyn Fn(&[f64; 2]) -> f64| logs.iter().map(of).sum::<f64>() / 18.0;
                    let [far, high] = [mean(&|own| own[0]), mean(&|own| own[1])];
                    powers.push(
                        (mean(&|own| own[0] * own[1]) - far * high)
                            / (mean(&|own| own[0] * own[0]) - far * far),
                    );
                }
            }
        }
    }
    assert!(powers.len() > 50, "{}", powers.len());
    powers.sort_by(f64::total_cmp);
    powers[powers.len() / 2]
}

#[test]
fn glaciers_turn_v_shaped_valleys_into_troughs() {
    let [rivers, ice] =
        ["glaciers: 0", "glaciers: 1, snow_line: 5000"].map(|erode| power(&range(erode)));
    assert!((0.8..1.2).contains(&rivers) && ice >= 1.6, "{rivers} and {ice}");
}

#[test]
fn ice_flows_down_from_above_the_snow_line_and_leaves_lakes() {
    let grid = square([-9000.0; 2], 60.0, 300);
    let [low, high, none] =
        [1700, 2100, 5000].map(|line| range(&format!("glaciers: 1, snow_line: {line}")));
    let under_ice = |world: &World| -> Vec<_> {
        let [ice, height, water] = ["ice", "height", "water"].map(|name| field(world, name, &grid));
        let covered = (0..grid.count()).filter(|&at| ice[at] > 5.0);
        covered.inspect(|&at| assert_eq!(water[at], 0.0)).map(|at| height[at]).collect()
    };
    let [more, less] = [&low, &high].map(under_ice);
    assert!(
        less.len() > 100 && more.len() > 2 * less.len() && under_ice(&none).is_empty(),
        "{} {}",
        more.len(),
        less.len()
    );
    assert!(extremes(&more)[0] < 1400.0, "no tongue reaches below the snow line");

    let [from, to] = grid.corners();
    let lakes = |world: &World| {
        world.lakes(from, to).unwrap().iter().filter(|lake| lake.area > 1e4).count()
    };
    let plain = lakes(&range(""));
    assert!(lakes(&none) > 10 + 2 * plain, "{} and {plain}", lakes(&none));
    assert_physical(&low, &square([-3000.0; 2], 20.0, 301));
}

#[test]
fn a_trough_that_meets_the_sea_is_a_long_deep_fjord() {
    let coast = "Noise(size: 20000, range: (900, 1400)), Plane(from: (0, 0), to: (0, 3000), range: (0, -1900))";
    let text = |erode: &str| {
        format!("World(version: 3, height: [{coast}, Erode(cell: 40, size: 14000, {erode})])")
    };
    // The input has its shore near z = 1800.
    let inland = landform::Grid::new([-20000.0, -2000.0], 50.0, [800, 1]).unwrap();
    assert!(extremes(&heights(&world(&text("")), &inland))[0] > 0.0);
    let across = heights(&world(&text("glaciers: 1, snow_line: 3000")), &inland);
    let fjords = across.chunk_by(|a, b| (*a < 0.0) == (*b < 0.0)).filter(|run| run[0] < 0.0);
    let is_fjord = |run: &&[f32]| run.len() * 50 < 2000 && extremes(run)[0] < -50.0;
    assert!(
        fjords.filter(is_fjord).count() >= 2 && extremes(&across)[1] > 800.0,
        "{:?}",
        extremes(&across)
    );
}

#[test]
fn a_snow_line_needs_glaciers() {
    let message = refusal(
        "World(version: 3, height: [Noise(size: 900, range: (0, 90)), Erode(snow_line: 50)])",
    );
    assert!(message.contains("give `glaciers` a value above 0"), "{message}");
}
