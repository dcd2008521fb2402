//! `Weather`.

use crate::{bits, correlation, extremes, field, heights, positions, square, stack, world};
use landform::{Grid, Loader, World};

const HILLS: &str = "Noise(size: 900, octaves: 3, range: (0, 400))";

fn changes(before: &World, after: &World, grid: &Grid) -> Vec<f32> {
    heights(after, grid)
        .iter()
        .zip(heights(before, grid))
        .map(|(after, before)| after - before)
        .collect()
}

#[test]
fn no_point_moves_by_more_than_the_depth() {
    let grid = square([-300.0; 2], 1.7, 350);
    for (land, depth) in [
        (HILLS, 40.0),
        (HILLS, 2.0),
        (HILLS, 400.0),
        ("Cells(size: 200, measure: Value, range: (0, 900))", 25.0),
    ] {
        let weathered = stack(&format!("{land}, Weather(size: 128, depth: {depth})"));
        let [least, most] = extremes(&changes(&stack(land), &weathered, &grid));
        assert!(
            least >= -depth && most <= depth && most - least > libm::fminf(depth, 128.0) / 4.0,
            "{least} to {most} for {depth}"
        );
    }
}

#[test]
fn flat_and_masked_ground_and_the_sea_stay_exact() {
    let grid = square([-200.0; 2], 2.0, 200);
    assert_eq!(
        extremes(&heights(&stack("Constant(value: 123.4), Weather(size: 64, depth: 30)"), &grid)),
        [123.4; 2]
    );
    let masked = world(&format!(
        r#"World(fields: {{"east": [Plane(from: (0, 0), to: (50, 0))]}}, height: [{HILLS}, Weather(size: 64, depth: 20, mask: "east")])"#
    ));
    let moved: Vec<_> = positions(&grid)
        .zip(changes(&stack(HILLS), &masked, &grid))
        .filter(|(_, change)| *change != 0.0)
        .collect();
    assert!(moved.len() > 10_000 && moved.iter().all(|([x, _], _)| *x > 0.0));
    assert!(
        positions(&grid)
            .zip(field(&masked, "wear", &grid))
            .all(|([x, _], wear)| x > 0.0 || wear == 0.0)
    );

    let coast = "Noise(size: 300, octaves: 3, range: (-120, 120))";
    let after = heights(&stack(&format!("{coast}, Weather(size: 64, depth: 30)")), &grid);
    assert!(
        heights(&stack(coast), &grid).iter().zip(after).all(|(&before, after)| if before < 0.0 {
            after == before
        } else {
            after >= 0.0
        })
    );
}

#[test]
fn a_mesa_keeps_its_top_up_to_the_rim_and_gains_scree() {
    let mesa = "Constant(value: 10), Circle(radius: 200, blend: 30, value: 90)";
    let weathered = stack(&format!("{mesa}, Weather(size: 128, depth: 45)"));
    let grid = square([-300.0; 2], 2.0, 300);
    let mut scree = 0;
    for ([x, z], change) in positions(&grid).zip(changes(&stack(mesa), &weathered, &grid)) {
        assert!(libm::hypot(x, z) > 198.0 || change.abs() < 0.5, "{change} at {x},{z}");
        scree += usize::from(libm::hypot(x, z) > 230.0 && change > 3.0);
    }
    assert!(scree > 2000, "{scree}");
}

#[test]
fn it_leaves_the_rivers_of_erode_and_roads_as_they_were() {
    let text = |last: &str| {
        format!(
            "World(version: 2, height: [Noise(size: 2000, range: (20, 420)), Erode(rivers: 0.8), Road(points: [(-300, 0), (300, 90)], steepest: 12), {last}])"
        )
    };
    let before = world(&text(""));
    let after = before.loader().ron(&text("Weather(size: 100, depth: 30)")).unwrap();
    let grid = square([-500.0; 2], 2.0, 500);
    let water = field(&before, "water", &grid);
    assert!(water.iter().filter(|&&depth| depth > 0.0).count() > 500);
    assert!(water == field(&after, "water", &grid));
    let changes = changes(&before, &after, &grid);
    assert!(extremes(&changes)[0] < -10.0);
    assert!(
        field(&before, "road", &grid)
            .iter()
            .zip(changes)
            .all(|(&road, change)| road < 1.0 || change == 0.0)
    );
    crate::drawn_water::assert_no_new_wall(&before, &after, &grid);
}

#[test]
fn any_budget_and_order_give_the_same_bits_and_no_seam() {
    let text = format!("World(height: [{HILLS}, Weather(size: 64, depth: 20)])");
    let grid = square([1e9 - 200.0, -200.0], 1.0, 400);
    let roomy = heights(&world(&text), &grid);
    assert_eq!(
        bits(&roomy),
        bits(&heights(&Loader::new().bake_memory_mib(1).ron(&text).unwrap(), &grid))
    );
    // A seam would be a column or a row that bends far more than the others.
    for [along, across] in [[1, 400], [400, 1]] {
        let bend = |line: usize| {
            (0..400)
                .map(|at| at * along + line * across)
                .map(|at| (roomy[at - across] + roomy[at + across] - 2.0 * roomy[at]).abs())
                .sum::<f32>()
        };
        let bends: Vec<_> = (1..399).map(bend).collect();
        assert!(bends.windows(5).all(|near| near[2] < 1.4 * near[0].midpoint(near[4])));
    }
}

#[test]
fn a_coarse_world_has_the_same_large_gullies_from_few_tiles() {
    let text = format!("{HILLS}, Weather(size: 128, depth: 40)");
    let grid = square([-1000.0; 2], 16.0, 125);
    let (exact, coarse) = (stack(&text), stack(&text).coarse(16.0).unwrap());
    let [fine, rough] = [&exact, &coarse].map(|world| changes(&stack(HILLS), world, &grid));
    assert!(
        correlation(&fine, &rough) > 0.85 && coarse.tile_usage().made * 5 < exact.tile_usage().made
    );
    assert_eq!(exact.coarse_cells(), [2.0, 4.0, 8.0, 16.0, 32.0, 64.0]);
    assert_eq!(heights(&exact.coarse(64.0).unwrap(), &grid), heights(&stack(HILLS), &grid));
}

#[test]
fn its_jobs_include_the_erosion_that_it_reads() {
    let world = world(
        "World(version: 2, height: [Noise(size: 2000, range: (20, 420)), Erode(), Weather(size: 100, depth: 30)])",
    );
    let jobs = world.jobs([0.0; 2], [100.0; 2]).unwrap();
    let mut count = 0;
    while let Some(job) = jobs.next_job() {
        job.run().unwrap();
        count += 1;
    }
    world.height_at(50.0, 50.0);
    assert_eq!(world.tile_usage().made, count);
}
