//! The law: every path gives the same bits. Each step is picked up from its description.

use crate::{bits, extremes, heights, square};
use landform::internal::WorldExt;
use landform::recipe::Step;
use landform::{Channel, Grid, Loader, Raster, World};

/// Each step's example, and the same under a warp, which takes other paths through every kernel.
fn examples() -> Vec<(String, World)> {
    let crater = (0..64 * 64).map(|index| ((index % 64 - 32) * (index / 64 - 20) % 97) as f32);
    let loader = Loader::new()
        .raster("crater.png", Raster::new([64, 64], crater.collect()).unwrap())
        .raster("place.r32", landform::internal::example_place());
    let both = |step: &&landform::schema::Description| {
        let plain = loader.ron(step.example().unwrap()).unwrap();
        let mut recipe = plain.recipe().clone();
        let place = recipe.height.len()
            - usize::from(["Erode", "Lake", "River", "Road"].contains(&step.name));
        recipe.height.insert(place, landform::recipe::Warp::new(200.0, 25.0).into());
        [
            (step.name.to_owned(), plain),
            (format!("warped {}", step.name), loader.recipe(&recipe).unwrap()),
        ]
    };
    Step::DESCRIPTIONS.iter().flat_map(both).collect()
}

/// Every path gives what single points give on the plain path.
pub fn check_paths(name: &str, world: &World, grid: &Grid) {
    let [width, height] = grid.size();
    let points: Vec<_> =
        (0..grid.count()).map(|index| grid.position(index % width, index / width)).collect();
    let expected = bits(&points.iter().map(|&[x, z]| world.height_at(x, z)).collect::<Vec<_>>());
    let mut found = vec![0.0; grid.count()];
    for (isa, world) in world.on_each_instruction_set() {
        assert!(bits(&heights(&world, grid)) == expected, "{name}: a grid on {isa}");
        world.sampler(&[Channel::Height]).unwrap().fill_points(&points, &mut [&mut found]).unwrap();
        assert!(bits(&found) == expected, "{name}: loose points on {isa}");
        assert_eq!(
            world.height_at(points[7][0], points[7][1]).to_bits(),
            expected[7],
            "{name}: a point on {isa}"
        );
        let window = heights(&world, &grid.window([3, 2], [width - 4, height - 3]).unwrap());
        let same = |(at, value): (usize, &f32)| {
            value.to_bits() == expected[(at / (width - 4) + 2) * width + at % (width - 4) + 3]
        };
        assert!(window.iter().enumerate().all(same), "{name}: a window on {isa}");
    }
    let ([least, most], [lowest, highest]) = (world.bounds(), extremes(&found));
    assert!(
        found.iter().all(|height| height.is_finite()) && least <= lowest && highest <= most,
        "{name}"
    );
}

#[test]
fn every_step_gives_equal_bits_on_every_path_near_and_far() {
    for (name, world) in examples() {
        check_paths(&name, &world, &square([-500.3, -480.0], 26.7, 37));
        check_paths(&name, &world, &square([1e9, -1e9], 9.1, 37));
        let [lowest, highest] = extremes(&heights(&world, &square([-500.0; 2], 25.0, 41)));
        assert!(highest - lowest > 5.0, "the example of {name} shows nothing");
    }
}

#[test]
#[cfg(feature = "rayon")]
fn every_step_gives_equal_bits_on_any_number_of_threads() {
    let grid = square([-400.0; 2], 2.7, 300);
    let expected = examples().into_iter().map(|(_, world)| bits(&heights(&world, &grid)));
    let expected: Vec<_> = expected.collect();
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // Each pool has new worlds, so that it simulates their tiles and reads none from a cache.
        for ((name, world), expected) in examples().into_iter().zip(&expected) {
            let mut found = vec![0.0; grid.count()];
            pool.install(|| world.par_fill_heights(&grid, &mut found)).unwrap();
            assert!(bits(&found) == *expected, "{name} on {threads} threads");
        }
    }
}

#[test]
fn widths_that_are_no_multiple_of_the_lanes_equal_single_points() {
    let world = crate::world(crate::HILLS);
    for width in 1..=33 {
        let grid = Grid::new([-7.0, 3.0], 1.5, [width, 50]).unwrap();
        let points = (0..grid.count()).map(|index| grid.position(index % width, index / width));
        assert_eq!(
            bits(&heights(&world, &grid)),
            bits(&points.map(|[x, z]| world.height_at(x, z)).collect::<Vec<_>>())
        );
    }
}

#[test]
fn a_map_equals_its_chunks_and_its_preview() {
    for (origin, spacing) in [([0.0; 2], 1.0), ([-13.7, -1000.1], 0.1), ([-1e9, 1e9], 0.1)] {
        let (world, grid) = (crate::world(crate::HILLS), square(origin, spacing, 257));
        let whole = heights(&world, &grid);
        for [left, top] in (0..16).map(|index| [index % 4 * 64, index / 4 * 64]) {
            let chunk = heights(&world, &grid.window([left as i64, top as i64], [65; 2]).unwrap());
            assert!(
                chunk
                    .chunks(65)
                    .zip(top..)
                    .all(|(row, at)| bits(row) == bits(&whole[at * 257 + left..][..65]))
            );
        }
        let preview = heights(&world, &square(origin, 8.0 * spacing, 33));
        assert!(
            preview
                .iter()
                .enumerate()
                .all(|(at, height)| *height == whole[at / 33 * 8 * 257 + at % 33 * 8])
        );
    }
}
