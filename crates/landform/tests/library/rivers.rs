//! The rivers, lakes and parameters of `Erode`.

use crate::conformance::check_paths;
use crate::{bits, correlation, heights, square, world};
use landform::internal::WorldExt;
use landform::{ChunkOptions, Chunker, Grid, Loader, Mouth, River, StreamOptions, Streamer, World};

const HILLS: &str = "Noise(size: 3000, octaves: 6, range: (100, 600))";
const COASTS: &str = "Noise(size: 3000, octaves: 6, range: (-220, 330))";
const AREA: [[f64; 2]; 2] = [[-3000.0; 2], [3000.0; 2]];

fn text(fields: &str, land: &str, erode: &str) -> String {
    format!("World(version: 3, fields: {{{fields}}}, height: [{land}, Erode({erode})])")
}

fn eroded(land: &str, erode: &str) -> World {
    world(&text("", land, &format!("cell: 20, {erode}")))
}

fn before(world: &World) -> World {
    world.preview(&world.unbaked_shader_data())
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn end(river: &River) -> [f64; 3] {
    river.points.last().unwrap().position
}

#[test]
fn the_law_holds_for_any_budget_order_and_distance() {
    for corner in [-900.0, 1e9] {
        let text = text("", COASTS, "cell: 40, lakes: 1");
        let grid = square([corner; 2], 70.0, 80);
        let roomy = world(&text);
        check_paths("a pyramid", &roomy, &grid);
        let expected = heights(&roomy, &grid);
        let cramped = Loader::new().bake_memory_mib(2).ron(&text).unwrap();
        for row in [79, 0] {
            let found = heights(&cramped, &grid.window([0, row as i64], [80, 1]).unwrap());
            assert!(bits(&found) == bits(&expected[row * 80..][..80]));
        }
        let [from, to] = grid.corners();
        assert!(heights(&roomy.preview(&roomy.shader_data(from, to).unwrap()), &grid) == expected);
    }
}

#[test]
fn sampled_water_agrees_with_the_rivers_and_never_rises() {
    for (land, lakes) in [(HILLS, 0), (HILLS, 1), (COASTS, 1)] {
        let world = eroded(land, &format!("lakes: {lakes}"));
        let waters = world.waters(AREA[0], AREA[1], |_| true).unwrap();
        assert!(waters.rivers.len() > 20);
        for river in &waters.rivers {
            assert!(river.points.is_sorted_by(|a, b| a.position[1] >= b.position[1]));
            let levels = river.points.iter().map(|point| {
                let [x, y, z] = point.position;
                let level =
                    world.water_level_at(x, z).unwrap_or_else(|| panic!("dry at {point:?}"));
                assert!((f64::from(level) - y).abs() < 1.0, "{level} at {point:?}");
                level
            });
            assert!(levels.is_sorted_by(|a, b| a + 1e-3 >= *b), "{:?}", end(river));
            let [x, y, z] = end(river);
            match river.mouth {
                Mouth::Sea => assert_eq!(y, 0.0),
                Mouth::Lake => {
                    let lakes = world.lakes([x - 40.0, z - 40.0], [x + 40.0, z + 40.0]).unwrap();
                    assert!(lakes.iter().any(|lake| f64::from(lake.level) == y), "{x}, {z}");
                }
                Mouth::River => assert!(world.field_at("water", x, z).unwrap() > 0.0),
                other => panic!("{other:?} at {x}, {z}"),
            }
        }
    }
}

#[test]
fn clipped_rivers_meet_at_the_border_with_equal_ids() {
    let world = eroded(HILLS, "");
    let crossings = |west: f64, east: f64| {
        let rivers = world.waters_within([west, -3000.0], [east, 3000.0], |_| true).unwrap().rivers;
        assert!(
            rivers
                .iter()
                .flat_map(|river| &river.points)
                .all(|point| (west..=east).contains(&point.position[0]))
        );
        let ends = rivers
            .iter()
            .flat_map(|river| [river.points[0].position, end(river)].map(|at| (river.id, at)));
        let mut ends: Vec<_> = ends
            .filter(|(_, at)| at[0].abs() < 1e-6)
            .map(|(id, at)| (id, (at[2] * 1e3).round() as i64))
            .collect();
        ends.sort_unstable();
        ends
    };
    assert!(crossings(-900.0, 0.0).len() > 2);
    assert_eq!(crossings(-900.0, 0.0), crossings(0.0, 2000.0));
}

#[test]
fn a_lake_has_its_level_up_to_its_outline_and_no_wall_of_water() {
    for erode in ["", "lakes: 1", "lakes: 1, area: (extent: 4000)"] {
        let world = eroded(HILLS, erode);
        let lakes = world.lakes([-6000.0; 2], [6000.0; 2]).unwrap();
        assert!(
            !lakes.is_empty()
                && lakes.iter().any(|lake| lake.is_terminal) != erode.contains("area"),
            "{erode}"
        );
        for lake in lakes.iter().filter(|lake| lake.outline.len() > 20) {
            let [x, z] = lake.deepest;
            assert_eq!(world.water_level_at(x, z), Some(lake.level));
            let is_in_river = |x: f64, z: f64| {
                [[5.0, 0.0], [-5.0, 0.0], [0.0, 5.0], [0.0, -5.0]].iter().any(|[east, south]| {
                    world.field_at("river", x + east, z + south).unwrap() > 0.0
                })
            };
            // The waterline passes within a quarter of a cell, unless a river opens it.
            let is_on_shore = |&&[x, z]: &&[f64; 2]| {
                let around = square([x - 5.0, z - 5.0], 2.5, 5);
                let [least, most] = crate::extremes(&crate::field(&world, "lake", &around));
                least == 0.0 && most > 0.0 || is_in_river(x, z)
            };
            let on_shore = lake.outline.iter().filter(is_on_shore).count();
            assert!(on_shore * 10 > lake.outline.len() * 8, "{on_shore} of {}", lake.outline.len());
            assert!((world.height_at(lake.outlet[0], lake.outlet[1]) - lake.level).abs() < 3.0);
            let [from, to] = lake.corners;
            let line = (0..((to[0] - from[0] + 200.0) * 8.0) as u32)
                .map(|step| from[0] - 100.0 + f64::from(step) / 8.0);
            let depths: Vec<_> = line.map(|x| world.field_at("water", x, z).unwrap()).collect();
            assert!(
                depths.windows(2).all(|pair| pair[0] * pair[1] > 0.0 || pair[0] + pair[1] < 0.6),
                "{erode} at {x}, {z}"
            );
        }
    }
}

#[test]
fn sea_lake_and_river_share_the_water() {
    let world = eroded(COASTS, "lakes: 1");
    let grid = square(AREA[0], 15.0, 400);
    let names = ["water", "sea", "lake", "river"].map(|name| landform::Channel::Field(name.into()));
    let mut depths = [(); 4].map(|()| vec![0.0; grid.count()]);
    world
        .sampler(&names)
        .unwrap()
        .fill(&grid, &mut depths.each_mut().map(Vec::as_mut_slice))
        .unwrap();
    let [water, sea, lake, river] = &depths;
    assert!((0..grid.count()).all(|at| water[at] == sea[at] + lake[at] + river[at]));
    assert!(mean(sea) > mean(lake) && mean(lake) > 0.0 && mean(river) > 0.0);
    let deep =
        heights(&before(&world), &grid).into_iter().zip(sea).filter(|(height, _)| *height < -10.0);
    assert!(deep.into_iter().all(|(_, &sea)| sea > 0.0), "the sea stays sea");
}

#[test]
fn kept_ground_stays_exact_and_turns_a_river() {
    let plain = eroded(HILLS, "");
    let rivers = plain.waters_within(AREA[0], AREA[1], |_| true).unwrap().rivers;
    let points = rivers
        .iter()
        .flat_map(|river| &river.points)
        .filter(|point| (0.02..0.1).contains(&point.discharge));
    for point in points.step_by(60).take(3) {
        let [x, _, z] = point.position;
        let village =
            format!(r#""village": [Constant(value: 1), Island(radius: 160, center: ({x}, {z}))]"#);
        let kept =
            plain.loader().ron(&text(&village, HILLS, r#"cell: 20, keep: "village""#)).unwrap();
        let inner = square([x - 50.0, z - 50.0], 5.0, 21);
        assert!(bits(&heights(&kept, &inner)) == bits(&heights(&before(&kept), &inner)));
        assert_eq!(kept.water_level_at(x, z), None);
        let [from, to] = inner.corners();
        assert_eq!(kept.waters_within(from, to, |_| true).unwrap().rivers, []);
        assert_eq!(kept.keep_warnings(from, to).unwrap(), []);
    }
}

#[test]
fn kept_ground_that_blocks_a_river_is_named_with_the_place() {
    let wall = r#""wall": [Constant(value: 1), Island(radius: (2000, 2000), inner: 0.99), Multiply(field: "hole")],
        "hole": [Constant(value: 0), Island(radius: 1850, inner: 0.99, floor: 1)]"#;
    let world = world(&text(
        wall,
        "Noise(size: 3000, range: (300, 600)), Island(radius: 3000, inner: 0, floor: -20)",
        r#"cell: 20, keep: "wall""#,
    ));
    let warnings = world.keep_warnings(AREA[0], AREA[1]).unwrap();
    let place = warnings[0].message.split([' ', ';']).find(|word| word.contains(',')).unwrap();
    let [x, z] = [0, 1].map(|axis| place.split(',').nth(axis).unwrap().parse::<f64>().unwrap());
    assert!((1750.0..2000.0).contains(&libm::hypot(x, z)), "{}", warnings[0]);
}

#[test]
fn rain_feeds_the_rivers_and_hard_rock_stands_higher() {
    let grid = square(AREA[0], 60.0, 100);
    let with = |param: &str, value: f64| {
        world(&text(
            &format!(r#""f": [Constant(value: {value})]"#),
            COASTS,
            &format!(r#"cell: 40, {param}: "f""#),
        ))
    };
    let length = |rain| {
        with("rain", rain)
            .rivers(AREA[0], AREA[1])
            .unwrap()
            .iter()
            .map(|river| river.points.len())
            .sum::<usize>()
    };
    assert!(length(0.0) == 0 && length(3.0) > 2 * length(0.5));
    assert!(
        mean(&heights(&with("hardness", 1.0), &grid))
            > 5.0 + mean(&heights(&with("hardness", 0.0), &grid))
    );
}

#[test]
fn a_world_with_a_period_repeats_exactly_and_has_no_step() {
    let world = eroded("Noise(size: 1500, period: (5000, 3100), range: (0, 400))", "lakes: 1");
    let [here, there] = [[-700.0, -700.0], [9300.0, -3800.0]]
        .map(|corner| heights(&world, &square(corner, 25.0, 60)));
    assert!(
        bits(&here) == bits(&there)
            && here != heights(&before(&world), &square([-700.0; 2], 25.0, 60))
    );
    for z in [-400.0, 13.0, 900.0] {
        // This line crosses the seam, and the borders of tiles.
        let line =
            |x, spacing, count| heights(&world, &Grid::new([x, z], spacing, [count, 1]).unwrap());
        for (index, pair) in line(-3000.0, 1.0 / 32.0, 192_000).windows(2).enumerate() {
            // A cliff gets gentler as the samples close in on it, and a step does not.
            if (pair[0] - pair[1]).abs() > 0.06 {
                let close = line(-3000.0 + index as f64 / 32.0, 1.0 / 2048.0, 65);
                assert!(
                    close.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02),
                    "at {index}, {z}"
                );
            }
        }
    }
}

#[test]
fn a_coarse_world_has_the_same_large_rivers_for_fewer_tiles() {
    let [exact, coarse] = [eroded(HILLS, ""), eroded(HILLS, "").coarse(80.0).unwrap()];
    assert_eq!(coarse.erosion_cells()[0], 80.0);
    let [fine, rough] = [&exact, &coarse]
        .map(|world| world.waters_within(AREA[0], AREA[1], |_| true).unwrap().rivers);
    assert!(coarse.tile_usage().made < exact.tile_usage().made);
    let largest =
        fine.iter().max_by(|a, b| a.points[0].discharge.total_cmp(&b.points[0].discharge)).unwrap();
    let [x, _, z] = largest.points[largest.points.len() / 2].position;
    let mut same =
        rough.iter().filter(|river| river.id == largest.id).flat_map(|river| &river.points);
    assert!(same.any(|point| libm::hypot(point.position[0] - x, point.position[2] - z) < 200.0));

    let data = coarse
        .shader_data(AREA[0], AREA[1])
        .unwrap()
        .with(&exact.shader_data([0.0; 2], [0.0; 2]).unwrap());
    let preview = exact.preview(&data);
    assert_eq!(preview.height_at(9.0, 9.0), exact.height_at(9.0, 9.0));
    let far = square([1500.0; 2], 50.0, 30);
    let likeness = correlation(&heights(&preview, &far), &heights(&coarse, &far));
    assert!(likeness > 0.99, "{likeness}");
}

#[test]
fn a_coarse_streamer_makes_fine_tiles_only_near_the_camera() {
    let [exact, coarse] = [false, true].map(|coarse| {
        let world = eroded(HILLS, "");
        let chunker =
            Chunker::new(&world, ChunkOptions::new().cells(16).spacing(10.0).coarse(coarse))
                .unwrap();
        let mut streamer =
            Streamer::new(chunker, StreamOptions::new().view_distance(8000.0)).unwrap();
        let camera = [0.0, eroded(HILLS, "").height_at(0.0, 0.0).into(), 0.0];
        let mut finest = 0;
        while !streamer.is_settled() {
            for chunk in
                streamer.update(camera).unwrap().added.iter().filter(|chunk| chunk.id.level == 0)
            {
                assert_eq!(chunk.heights[0], world.height_at(chunk.origin[0], chunk.origin[1]));
                finest += 1;
            }
        }
        assert!(finest > 0);
        world.tile_usage().made
    });
    assert!(coarse * 4 < exact * 3, "{coarse}, {exact}");
}

#[test]
fn every_kind_of_tile_travels_as_bytes() {
    let [game, worker] = [(); 2].map(|()| world(&text("", COASTS, "cell: 60, lakes: 1")));
    let jobs = game.jobs([0.0; 2], [0.0; 2]).unwrap();
    let mut count = 0;
    while let Some(job) = jobs.next_job() {
        count += 1;
        if count % 2 == 0 {
            game.insert_tile(&worker.tile_bytes(job.id()).unwrap()).unwrap();
        }
        job.run().unwrap();
    }
    assert_eq!(game.tile_usage().made, count - count / 2);
    let grid = square([-500.0; 2], 20.0, 50);
    assert!(bits(&heights(&game, &grid)) == bits(&heights(&worker, &grid)));
}

#[test]
fn odd_land_and_extreme_parameters_are_sane_or_refused() {
    let grid = square([-600.0; 2], 10.0, 121);
    for land in ["Noise(size: 900, range: (-90, -10))", "Constant(value: 50)"] {
        assert!(heights(&eroded(land, ""), &grid) == heights(&crate::stack(land), &grid));
    }
    for (land, erode) in [
        ("Constant(value: 900), Island(radius: 12, inner: 0, floor: -5)", ""),
        ("Noise(size: 900, range: (0, 99)), Clamp(min: 40, max: 41)", "cell: 20, lakes: 1"),
        ("Noise(size: 900, range: (9000, 9000.01))", "cell: 20"),
        (
            "Noise(size: 900, range: (-1e7, 1e7))",
            "cell: 20, steepest: 85, valleys: 4, rivers: 1, detail: 4, lakes: 1",
        ),
        (HILLS, "cell: 20, steepest: 5, valleys: 0, rivers: 0, detail: 0"),
    ] {
        let world = world(&text("", land, erode));
        let [least, most] = world.bounds();
        assert!(
            heights(&world, &grid).iter().all(|height| (least..=most).contains(height)),
            "{land}"
        );
        let rivers = world.rivers([-50.0; 2], [50.0; 2]).unwrap();
        assert!(
            rivers
                .iter()
                .all(|river| river.points.is_sorted_by(|a, b| a.position[1] >= b.position[1])),
            "{land}"
        );
    }
    for (text, says) in [
        (text("", HILLS, "cell: 900"), "`cell` must be from"),
        (text("", "Noise(size: 900, range: (0, 1e12))", ""), "reads metres"),
        (text("", "Noise(size: 900, period: 20)", ""), "longer `period`"),
        (
            text("", HILLS, "cell: 20").replace("version: 3", "version: 1"),
            "is not in the erosion of version 1",
        ),
    ] {
        assert!(World::from_ron(&text).unwrap_err().to_string().contains(says), "{text}");
    }
    assert!(eroded(HILLS, "resolution: 512").warnings()[0].message.contains("`cell`"));
    assert!(
        eroded(HILLS, "").rivers([-1e9; 2], [1e9; 2]).unwrap_err().to_string().contains("coarse")
    );
}

#[test]
fn a_tiny_area_makes_tiles_only_where_it_is() {
    let world = world(&text("", HILLS, "area: (extent: 12, center: (40, -30))"));
    let map = square([-2048.0; 2], 64.0, 65);
    assert_eq!(bits(&heights(&world, &map)), bits(&heights(&before(&world), &map)));
    world.prepare(AREA[0], AREA[1], |_| true).unwrap();
    world.waters_within(AREA[0], AREA[1], |_| true).unwrap();
    assert!(world.tile_usage().made < map.count() as u64 / 4, "{:?}", world.tile_usage());
    assert_ne!(world.height_at(41.0, -29.0), before(&world).height_at(41.0, -29.0));
}

#[test]
fn a_stencil_that_would_erode_a_continent_is_refused_at_once_with_a_size_that_works() {
    let islands = "Islands(spacing: 900, radius: (200, 300))";
    for (version, land) in [(3, HILLS), (2, HILLS), (1, &format!("{HILLS}, {islands}"))] {
        for step in ["Blur(radius: #)", "Weather(size: #, depth: 5)"] {
            let recipe = |length: &str| {
                format!(
                    "World(version: {version}, height: [{land}, Erode(), {}])",
                    step.replace('#', length)
                )
            };
            let refusal = crate::refusal(&recipe("1e6"));
            let advised = refusal.split("at most ").nth(1).unwrap().split(' ').next().unwrap();
            assert!(World::from_ron(&recipe(advised)).is_ok(), "{refusal}");
        }
    }
    let bounded = format!(
        "World(version: 3, height: [{HILLS}, Erode(area: (extent: 500)), Blur(radius: 1e6)])"
    );
    assert!(world(&bounded).height_at(0.0, 0.0) > 100.0);
}

#[test]
fn what_version_1_cannot_erode_is_refused_with_advice_to_use_the_newest_version() {
    let version = format!("version: {}", landform::Recipe::VERSION);
    for erode in ["Erode()", "Erode(area: (extent: 900), soil: 0.2)"] {
        let refusal = crate::refusal(&format!("World(height: [{HILLS}, {erode}])"));
        assert!(refusal.contains(&format!("write `{version}`")), "{refusal}");
        world(&format!("World({version}, height: [{HILLS}, {erode}])"));
    }
}
