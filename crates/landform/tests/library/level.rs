//! The preset `level` keeps its plan, whatever the seed.

use crate::roads::{assert_graded, each_metre, roads};
use crate::water_rules::assert_physical;
use crate::{extremes, field, heights, square};
use landform::World;
use landform::recipe::{Polygon, Recipe};
use std::f64::consts::TAU;

fn ring([x, z]: [f64; 2], radius: f64) -> impl Iterator<Item = [f64; 2]> {
    (0..90)
        .map(move |step| libm::sincos(f64::from(step) * TAU / 90.0))
        .map(move |(sin, cos)| [x + radius * cos, z + radius * sin])
}

#[test]
fn for_ten_seeds_the_village_crater_lake_and_road_are_as_drawn() {
    const VILLAGE: [f64; 2] = [-250.0, 750.0];
    const LAKE_LEVEL: f32 = 40.0;
    const CRATER: [f64; 2] = [1000.0, -750.0];
    for seed in 0..10 {
        let world = World::preset("level").unwrap().with_seed(seed);
        let along = |places: &mut dyn Iterator<Item = [f64; 2]>| {
            extremes(&places.map(|[x, z]| world.height_at(x, z)).collect::<Vec<_>>())
        };
        let village = square(VILLAGE.map(|at| at - 84.0), 1.0, 169);
        for [least, most] in
            [extremes(&heights(&world, &village)), along(&mut ring(VILLAGE, 119.0))]
        {
            assert!(most - least < 1e-3, "seed {seed}: the village is from {least} to {most}");
        }
        let [from, to] = village.corners();
        assert!(
            world.scatter(from, to).unwrap().is_empty()
                && extremes(&field(&world, "water", &village)) == [0.0; 2]
        );
        assert!(ring(VILLAGE, 240.0).any(|[x, z]| world.field_at("river", x, z).unwrap() > 0.0));
        assert!(
            along(&mut ring(CRATER, 140.0))[0] > world.height_at(CRATER[0], CRATER[1]) + 50.0,
            "seed {seed}"
        );

        let lakes = world.lakes([-1150.0, 150.0], [-1150.0, 150.0]).unwrap();
        assert_eq!((lakes.len(), world.water_level_at(-1150.0, 150.0)), (1, Some(LAKE_LEVEL)));
        let lake = square([-1450.0, -150.0], 2.0, 300);
        let shore =
            World::new(&Recipe::new([Polygon::new(lakes[0].outline.iter().copied().step_by(2))]))
                .unwrap();
        let inside = heights(&shore, &lake);
        let [depths, levels] = ["lake", "water_level"].map(|name| field(&world, name, &lake));
        assert!(
            (0..lake.count())
                .all(|at| inside[at] == 0.0 || depths[at] == 0.0 || levels[at] == LAKE_LEVEL)
        );
        assert!(depths.iter().filter(|&&depth| depth > 0.0).count() > 20_000);
        // The river leaves to the south-east, and has banks of its own.
        let is_outlet = |[x, z]: [f64; 2]| {
            x > -1150.0 && (0.532 * (x + 1150.0) - 0.847 * (z - 150.0)).abs() < 60.0
        };
        // The bed of a stream of `Erode` makes a notch in the shore.
        let is_mouth = |at| ring(at, 8.0).any(|[x, z]| world.field_at("flow", x, z).unwrap() > 0.3);
        for &[x, z] in &lakes[0].outline {
            assert!(
                (world.height_at(x, z) - LAKE_LEVEL).abs() < 0.01
                    || is_outlet([x, z])
                    || is_mouth([x, z]),
                "seed {seed} at {x},{z}"
            );
        }
        assert_physical(&world, &lake);

        let road = &roads(&world)[0];
        assert_graded(&world, road, 6.0);
        let places = each_metre(road);
        let is_hairpin = |near: &[([f64; 3], [f64; 2])]| {
            near[0].1[0] * near[199].1[0] + near[0].1[1] * near[199].1[1] < -0.5
        };
        assert!(places.windows(200).any(is_hairpin), "seed {seed}");
        for ([x, _, z], _) in places.into_iter().step_by(40) {
            let trees = world.scatter([x - 30.0, z - 30.0], [x + 30.0, z + 30.0]).unwrap();
            assert!(
                trees.iter().all(|tree| world
                    .field_at("road", tree.position[0], tree.position[2])
                    .unwrap()
                    == 0.0)
            );
        }
    }
}
