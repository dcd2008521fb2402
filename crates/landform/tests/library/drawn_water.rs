//! `Lake`, `River` and `sea: false`.

use crate::{field, heights, positions, refusal, square, stack, world};
use landform::{Grid, Mouth, World};

const AREA: [[f64; 2]; 2] = [[-2000.0; 2], [2000.0; 2]];

/// The samples at which one kind of water stands more than `highest` above dry ground beside it.
pub fn walls(world: &World, kind: &str, grid: &Grid, highest: f32) -> Vec<usize> {
    let [levels, depths, own] = ["water_level", "water", kind].map(|name| field(world, name, grid));
    let width = grid.size()[0];
    let is_wall = |&at: &usize| {
        let is_low = |dry: usize| depths[dry] == 0.0 && levels[at] > levels[dry] + highest;
        own[at] > 0.0 && [at - 1, at + 1, at - width, at + width].into_iter().any(is_low)
    };
    (width..grid.count() - width)
        .filter(|at| (1..width - 1).contains(&(at % width)))
        .filter(is_wall)
        .collect()
}

/// Steep streams of `Erode` have steps of their own.
pub fn assert_no_new_wall(before: &World, after: &World, grid: &Grid) {
    let old = walls(before, "water", grid, 0.15);
    let new: Vec<_> =
        walls(after, "water", grid, 0.6).into_iter().filter(|at| !old.contains(at)).collect();
    assert_eq!(new, [0; 0]);
}

#[test]
fn a_lake_holds_its_level_on_any_ground() {
    let shapes =
        ["radius: 200", "points: [(-200, -100), (0, -180), (220, -60), (150, 170), (-120, 140)]"];
    let grounds = [
        "Constant(value: 5)",
        "Constant(value: 300)",
        "Constant(value: -30)",
        "Noise(size: 300, range: (0, 160))",
    ];
    for (ground, shape) in
        grounds.into_iter().flat_map(|ground| shapes.map(|shape| (ground, shape)))
    {
        let world = stack(&format!("{ground}, Lake({shape}, level: 60, depth: 12)"));
        let grid = square([-260.0; 2], 2.0, 261);
        let depths = field(&world, "lake", &grid);
        assert!((crate::extremes(&depths)[1] - 12.0).abs() < 0.01, "{ground} {shape}");
        assert!(
            field(&world, "water_level", &grid)
                .iter()
                .zip(&depths)
                .all(|(&level, &depth)| depth == 0.0 || level == 60.0)
        );
        assert_eq!(walls(&world, "lake", &grid, 0.0), [0; 0]);
        assert_eq!(world.band_at(0.0, 0.0).unwrap().name, "water");
        assert_eq!(world.height_at(700.0, 0.0), stack(ground).height_at(700.0, 0.0));

        let [lake] = &world.lakes(AREA[0], AREA[1]).unwrap()[..] else {
            panic!("{ground} {shape}")
        };
        let area = 4.0 * depths.iter().filter(|&&depth| depth > 0.0).count() as f64;
        assert!(
            lake.level == 60.0 && (lake.area / area - 1.0).abs() < 0.02,
            "{} for {area}",
            lake.area
        );
        assert!(lake.outline.iter().all(|&[x, z]| (world.height_at(x, z) - 60.0).abs() < 0.01));
        assert!(world.lakes([300.0; 2], [900.0; 2]).unwrap().is_empty());
    }
}

#[test]
fn a_river_never_runs_uphill_and_stays_in_its_banks() {
    for seed in 0..4 {
        let world = stack("Plane(from: (1000, 0), to: (-1000, 0), range: (-50, 90)), Noise(size: 400, range: (0, 50)),
            River(points: [(-800, -200), (-300, 100), (200, -150), (1000, 0)], width: 14, depth: 2)").with_seed(seed);
        let [river] = &world.rivers(AREA[0], AREA[1]).unwrap()[..] else { panic!() };
        assert_eq!(river.mouth, Mouth::Sea);
        let mut before = f32::MAX;
        for pair in river.points.windows(2) {
            for share in (0..8).map(|step| f64::from(step) / 8.0) {
                let [x, y, z] = [0, 1, 2].map(|axis| {
                    pair[0].position[axis] * (1.0 - share) + pair[1].position[axis] * share
                });
                let level = world.water_level_at(x, z).unwrap();
                assert!(
                    level <= before + 1e-4 && (f64::from(level) - y).abs() < 0.05,
                    "{level} after {before} at {x},{z}"
                );
                assert!(world.field_at("water", x, z).unwrap() > 1.9);
                before = level;
            }
        }
        assert_eq!(walls(&world, "river", &square([-350.0, 0.0], 0.5, 300), 0.1), [0; 0]);
        let [x, _, z] = river.points[9].position;
        assert!(
            ["river", "discharge", "wetness"]
                .iter()
                .all(|name| world.field_at(name, x, z).unwrap() > 0.9)
        );
        let clipped = world.waters_within([-500.0; 2], [0.0, 500.0], |_| true).unwrap().rivers;
        assert_eq!((clipped.len(), clipped[0].id, clipped[0].mouth), (1, river.id, Mouth::Beyond));
    }
}

#[test]
fn a_river_that_leaves_a_lake_leaves_it_level_and_full() {
    let lake = "Plane(from: (0, 0), to: (600, 0), range: (60, 5)), Lake(radius: 150, level: 58)";
    let drained =
        stack(&format!("{lake}, River(points: [(50, 0), (300, 60), (700, 0)], meander: 1)"));
    let grid = square([-200.0; 2], 1.0, 400);
    let depths = field(&stack(lake), "lake", &grid);
    assert!(
        field(&drained, "water_level", &grid)
            .iter()
            .zip(depths)
            .all(|(&level, depth)| depth < 0.2 || level == 58.0)
    );
    // It falls steeply from the bank, so only close samples can tell a wall.
    assert_eq!(walls(&drained, "water", &square([90.0, -30.0], 0.2, 500), 0.1), [0; 0]);
    assert!(drained.rivers(AREA[0], AREA[1]).unwrap()[0].points[0].position[0] > 90.0);
}

#[test]
fn drawn_water_takes_no_scatter_and_ends_the_rivers_of_erode() {
    let eroded = world(
        "World(version: 2, height: [Noise(size: 2500, range: (20, 300)), Erode(cell: 12)], scatter: [(name: \"a\", spacing: 9)])",
    );
    let longest = eroded
        .waters_within(AREA[0], AREA[1], |_| true)
        .unwrap()
        .rivers
        .into_iter()
        .max_by_key(|river| river.points.len())
        .unwrap();
    let [x, y, z] = longest.points[longest.points.len() / 2].position;
    let lake = landform::recipe::LakeStep::new(y - 3.0).center([x, z]).radius(120.0);
    let world = eroded.loader().recipe(&eroded.recipe().clone().step(lake)).unwrap();
    let [from, to] = [-300.0, 300.0].map(|by| [x + by, z + by]);
    let rivers = world.waters_within(from, to, |_| true).unwrap().rivers;
    assert!(rivers.iter().any(|river| river.id == longest.id && river.mouth == Mouth::Lake));
    assert!(
        rivers
            .iter()
            .flat_map(|river| &river.points)
            .all(|point| libm::hypot(point.position[0] - x, point.position[2] - z) > 50.0)
    );
    assert_eq!(world.water_level_at(x, z), Some((y - 3.0) as f32));
    assert_no_new_wall(&eroded, &world, &square(from, 1.0, 600));
    assert!(
        world
            .scatter(from, to)
            .unwrap()
            .iter()
            .all(|one| world.water_level_at(one.position[0], one.position[2]).is_none())
    );
}

#[test]
fn without_a_sea_low_land_is_dry_and_still_has_lakes_and_rivers() {
    let basin = world(
        "World(sea: false, height: [Noise(size: 900, range: (-200, -100)), Lake(radius: 100, level: -160)])",
    );
    assert_eq!([0.0, 900.0].map(|x| basin.water_level_at(x, 0.0)), [Some(-160.0), None]);
    assert_eq!(
        [0.0, 900.0].map(|x| basin.band_at(x, 0.0).unwrap().name.as_str()),
        ["water", "land"]
    );
    assert_eq!(["sea", "lake"].map(|name| basin.field_at(name, 0.0, 0.0).unwrap()), [0.0, 8.0]);

    let eroded = world(
        "World(version: 2, sea: false, height: [Noise(size: 2500, range: (-400, -100)), Erode(cell: 12)])",
    );
    let rivers = eroded.waters_within(AREA[0], AREA[1], |_| true).unwrap().rivers;
    assert!(rivers.len() > 5 && rivers.iter().all(|river| river.mouth != Mouth::Sea));
    for [x, y, z] in rivers.iter().map(|river| river.points[river.points.len() / 2].position) {
        assert!((f64::from(eroded.field_at("water_level", x, z).unwrap()) - y).abs() < 0.5);
    }
    let grid = square(AREA[0], 40.0, 100);
    assert!(heights(&eroded, &grid).iter().all(|&height| height < -70.0));
    assert!(
        positions(&grid).filter(|&[x, z]| eroded.water_level_at(x, z).is_some()).count() < 1000
    );
}

#[test]
fn misplaced_water_is_refused_with_the_cure() {
    for (steps, message) in [
        ("Lake(level: 5)", "needs a `radius`"),
        ("Lake(level: 5, radius: 9, points: [(0, 0), (9, 0), (0, 9)])", "remove one"),
        ("Lake(level: 5, points: [(0, 0), (9, 0), (5, 0)])", "no area"),
        ("River(points: [(3, 4), (3, 4)])", "at 3,4 has no length"),
        ("Lake(level: 5, radius: 9), Warp(size: 9, distance: 1)", "put it above them"),
        (r#"Lake(level: 5, radius: 9, mask: "a")"#, "no mask"),
    ] {
        let error = refusal(&format!(r#"World(fields: {{"a": []}}, height: [{steps}])"#));
        assert!(error.contains(message), "{error}");
    }
    let early = world(
        "World(version: 2, height: [Noise(size: 900, range: (0, 90)), Lake(level: 40, radius: 90), Erode()])",
    );
    assert!(early.warnings()[0].message.contains("below Erode"));
}
