//! What later steps, lakes and rivers do with the water above them in the stack.

use crate::water_rules::assert_physical;
use crate::{bits, extremes, field, heights, positions, square, world};
use landform::{ChunkId, ChunkOptions, Chunker, Grid, Mouth, River, World};

const AREA: [[f64; 2]; 2] = [[-700.0; 2], [700.0; 2]];
/// Falls by one in ten towards the east, and is 100 m high at x = 0.
const SLOPE: &str = "Plane(from: (800, 0), to: (-800, 0), range: (20, 180))";
const EASTWARD: &str = "River(points: [(-500, 0), (500, 0)], ragged: 0)";
const HILLS: &str = "Noise(size: 1500, range: (30, 260)), Erode(cell: 10, lakes: 0.6)";

fn land(version: u32, steps: &str) -> World {
    let pad = r#""pad": [Circle(center: (0, 40), radius: 60, blend: 40)]"#;
    world(&format!("World(version: {version}, seed: 3, fields: {{{pad}}}, height: [{steps}])"))
}

fn grid() -> Grid {
    square([-600.0; 2], 6.0, 201)
}

fn rivers(world: &World) -> Vec<River> {
    world.waters_within(AREA[0], AREA[1], |_| true).unwrap().rivers
}

/// The only warning about water.
fn warning(world: &World) -> String {
    let [warning] = &world.water_warnings(AREA[0], AREA[1]).unwrap()[..] else { panic!() };
    warning.message.clone()
}

#[test]
fn a_pad_neither_buries_a_river_nor_leaves_it_in_the_air() {
    for (version, pad) in [(1, 80), (2, 115), (3, 80), (3, 115)] {
        let before = land(version, &format!("{SLOPE}, {EASTWARD}"));
        let flatten = format!(r#"Flatten(height: {pad}, mask: "pad")"#);
        let after = land(version, &format!("{SLOPE}, {EASTWARD}, {flatten}"));
        assert_physical(&after, &grid());
        for x in (-100..100).map(f64::from) {
            assert_eq!(after.water_level_at(x, 0.0), before.water_level_at(x, 0.0));
        }
        assert_eq!(after.height_at(0.0, 90.0), pad as f32);
        assert_eq!(rivers(&after).len(), 1);
    }
}

#[test]
fn a_bank_is_as_wide_as_its_change_needs() {
    let river = r#"River(points: [(-500, 0), (500, 0)], ragged: 0, blend: 200)"#;
    let before = land(3, &format!("{SLOPE}, {river}"));
    let widths = [3.0, 30.0].map(|rise| {
        let after = land(3, &format!("{SLOPE}, {river}, Rectangle(extent: 5000, value: {rise})"));
        let change = |z: f64| after.height_at(0.0, z) - before.height_at(0.0, z);
        assert!((0..200).map(f64::from).all(|z| change(z + 1.0) - change(z) < 0.6));
        (0..200).position(|z| change(z.into()) > rise - 1e-3).unwrap() - 5
    });
    assert!((8..12).contains(&(widths[1] / widths[0])), "{widths:?}");
}

#[test]
fn lifting_or_scaling_all_the_land_takes_the_water_along() {
    let water = format!("{SLOPE}, Lake(center: (-300, 300), radius: 90, level: 130), {EASTWARD}");
    let before = land(3, &water);
    let after =
        land(3, &format!("{water}, Remap(from: (0, 100), to: (0, 200)), Constant(value: 7)"));
    assert_physical(&after, &grid());
    for name in ["height", "water_level"] {
        let pairs = field(&before, name, &grid()).into_iter().zip(field(&after, name, &grid()));
        assert!(pairs.into_iter().all(|(before, after)| (2.0 * before + 7.0 - after).abs() < 1e-3));
    }
    assert_eq!(after.lakes(AREA[0], AREA[1]).unwrap()[0].level, 267.0);
    let [before, after] = [before, after].map(|world| {
        let point = rivers(&world)[0].points[100];
        let current = world.field_at("current", point.position[0], point.position[2]).unwrap();
        assert!((current / point.speed - 1.0).abs() < 0.01);
        point
    });
    assert!((after.depth / before.depth - 2.0).abs() < 0.01 && after.discharge == before.discharge);
}

#[test]
fn a_river_that_the_sea_leaves_tapers_away_and_is_warned_of() {
    let coast = "Plane(from: (800, 0), to: (-800, 0), range: (-20, 60))";
    let world = land(3, &format!("{coast}, {EASTWARD}, Constant(value: 40)"));
    assert_physical(&world, &grid());
    assert_eq!(rivers(&world)[0].mouth, Mouth::Border);
    let warnings = world.water_warnings(AREA[0], AREA[1]).unwrap();
    assert!(
        warnings.iter().any(|own| own.message.contains("lifts the sea floor at 4")),
        "{warnings:?}"
    );
}

#[test]
fn saved_land_keeps_its_bits_where_no_water_is_harmed() {
    let lake = format!("{SLOPE}, Lake(radius: 200, level: 100, ragged: 0)");
    let shapes = "Circle(radius: 20, blend: 40, value: 30), Circle(center: (90, 0), radius: 10, blend: 30, value: -25),
        Circle(center: (-330, 0), radius: 30, blend: 80, value: -40)";
    let [before, added, after] =
        [lake.clone(), shapes.to_owned(), format!("{lake}, {shapes}")].map(|steps| land(2, &steps));
    let sum =
        heights(&before, &grid()).into_iter().zip(heights(&added, &grid())).map(|(a, b)| a + b);
    assert_eq!(bits(&heights(&after, &grid())), bits(&sum.collect::<Vec<_>>()));
    assert_eq!(after.water_level_at(0.0, 0.0), None);
}

#[test]
fn a_shape_within_a_drawn_lake_is_an_island_and_one_across_its_shore_leaves_it_whole() {
    let lake = format!("{SLOPE}, Lake(radius: 200, level: 100, ragged: 0)");
    let [island, hill] = [50, 200].map(|x| {
        land(3, &format!("{lake}, Circle(center: ({x}, 0), radius: 30, blend: 40, value: 20)"))
    });
    assert_eq!(island.height_at(50.0, 0.0), land(3, &lake).height_at(50.0, 0.0) + 20.0);
    assert_eq!(hill.water_level_at(199.0, 0.0), Some(100.0));
    assert_physical(&island, &grid());
    assert_physical(&hill, &grid());
}

#[test]
fn weather_ends_at_the_coast_with_no_jump() {
    let world =
        land(2, "Noise(size: 700, octaves: 2, range: (-60, 120)), Weather(size: 200, depth: 25)");
    assert!(extremes(&field(&world, "sea", &grid()))[1] > 1.0);
    assert_physical(&world, &grid());
}

#[test]
fn a_lake_that_is_partly_filled_is_listed_as_what_is_left() {
    let world = land(
        2,
        &format!(
            "{SLOPE}, Lake(radius: 200, level: 100, ragged: 0), Rectangle(center: (300, 0), extent: 600, blend: 4, value: 20)"
        ),
    );
    let [lake] = &world.lakes(AREA[0], AREA[1]).unwrap()[..] else { panic!() };
    let half = std::f64::consts::PI * 200.0 * 200.0 / 2.0;
    assert!((lake.area / half - 1.0).abs() < 0.03 && lake.corners[1][0] < 5.0, "{}", lake.area);
}

#[test]
fn terraces_below_a_legacy_erosion_change_only_its_banks_and_leave_its_water() {
    let before = land(2, HILLS);
    let after = land(2, &format!("{HILLS}, Terrace(height: 8, sharpness: 0.5)"));
    let grid = square([-600.0; 2], 3.0, 401);
    let [depths, levels, shore] =
        ["water", "water_level", "shore"].map(|name| field(&before, name, &grid));
    let [ground, new_ground] = [&before, &after].map(|world| heights(world, &grid));
    let new_levels = field(&after, "water_level", &grid);
    assert!(depths.iter().filter(|&&depth| depth > 0.0).count() > 500);
    for (at, [x, z]) in positions(&grid).enumerate() {
        // A puddle between the erosion's nodes sinks with the ground.
        assert!(depths[at] < 0.2 || (new_levels[at] - levels[at]).abs() < 0.05, "{x},{z}");
        let is_tread = (0.02..0.48).contains(&(ground[at] / 8.0).fract());
        let is_wet = before.field_at("wetness", x, z).unwrap() > 0.3;
        if shore[at] > 60.0 && is_tread && !is_wet {
            assert_eq!(new_ground[at] % 8.0, 0.0, "{x},{z}");
        }
    }
}

#[test]
fn strata_and_weather_end_at_the_lakes_of_a_legacy_erosion() {
    let before = land(2, HILLS);
    let lakes = before.lakes([-1500.0; 2], [1500.0; 2]).unwrap();
    for step in ["Strata(thickness: 25)", "Weather(size: 150, depth: 25)"] {
        let after = land(2, &format!("{HILLS}, {step}"));
        let mut changes = Vec::new();
        for lake in lakes.iter().filter(|lake| lake.area > 5000.0) {
            let grid = square(lake.corners[0], 2.0, 120);
            let [depths, old] = ["lake", "height"].map(|name| field(&before, name, &grid));
            let new = heights(&after, &grid);
            let is_shore = |&at: &usize| at % 120 > 0 && depths[at - 1] > 0.0 && depths[at] == 0.0;
            changes.extend((1..grid.count()).filter(is_shore).map(|at| (new[at] - old[at]).abs()));
        }
        // A pond between the erosion's nodes has no waterline.
        let moved = changes.iter().filter(|&&change| change > 0.05).count();
        assert!(
            changes.len() > 300 && moved < changes.len() / 50,
            "{step}: {moved} of {}",
            changes.len()
        );
    }
}

#[test]
fn a_step_below_erode_shapes_the_whole_sea_floor_and_can_move_the_coast() {
    let island =
        "Noise(size: 600, range: (40, 200)), Island(radius: 500, floor: -30), Erode(cell: 8)";
    let before = land(3, island);
    let after = land(3, &format!("{island}, Rectangle(extent: 9000, value: 2)"));
    let grid = square([-1600.0; 2], 16.0, 201);
    let [old, new] = [&before, &after].map(|world| heights(world, &grid));
    let lifted = |depths: std::ops::Range<f32>| {
        let pairs = old.iter().zip(&new).filter(|&(old, _)| depths.contains(&-old));
        let (whole, eased): (Vec<_>, Vec<_>) = pairs.partition(|&(old, &new)| old + 2.0 == new);
        whole.len() as f64 / (whole.len() + eased.len()) as f64
    };
    // Only the mouths of rivers stay as they were.
    let rivers = before.rivers([-1600.0; 2], [1600.0; 2]).unwrap();
    let is_by_river = |[x, z]: [f64; 2]| {
        let mut points = rivers.iter().flat_map(|river| &river.points);
        points.any(|own| libm::hypot(own.position[0] - x, own.position[2] - z) < 45.0)
    };
    for (at, (old, new)) in crate::positions(&grid).zip(old.iter().zip(&new)) {
        assert!(*old >= 0.0 || old + 2.0 == *new || is_by_river(at), "at {at:?}");
    }
    assert!(lifted(0.0..2.0) > 0.5);
    assert_eq!(lifted(25.0..31.0), 1.0);
    assert_physical(&after, &grid);
}

#[test]
fn gullies_make_no_jump_where_the_water_of_a_legacy_erosion_has_a_step() {
    let eroded = "Noise(size: 1500, range: (-20, 360)), Erode(cell: 8, lakes: 0.4)";
    let [before, after] = ["", "Gullies(size: 80, depth: 24)"]
        .map(|step| world(&format!("World(version: 2, seed: 2, height: [{eroded}, {step}])")));
    let greatest_step = |world: &World, name: &str, from: [f64; 2]| {
        let values = field(world, name, &Grid::new(from, 0.002, [2000, 1]).unwrap());
        values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, libm::fmaxf)
    };
    let [mouth, pond] = [[406.5, -472.0], [111.0, 66.0]];
    assert!(greatest_step(&before, "water_level", mouth) > 0.05);
    assert!(greatest_step(&after, "height", mouth) < 0.02);
    // This pond lies between the erosion's nodes.
    let [old, new] = [&before, &after].map(|world| greatest_step(world, "water_level", pond));
    assert!(new < old + 0.05, "{old} {new}");
}

#[test]
fn a_road_cut_spares_the_shore_of_a_simulated_lake_above_it() {
    let ends = "Circle(center: (-8, -554), radius: 10, blend: 10), Circle(center: (292, -554), radius: 10, blend: 10)";
    let eroded = r#"Noise(size: 1500, range: (30, 260)), Erode(cell: 10, lakes: 0.9), Flatten(height: 113, mask: "ends")"#;
    let road = "Road(points: [(-8, -554), (292, -554)], steepest: 1, cut: 100)";
    let [before, after] = ["", road].map(|road| {
        world(&format!(r#"World(version: 2, seed: 1, fields: {{"ends": [{ends}]}}, height: [{eroded}, {road}])"#))
    });
    let across = Grid::new([148.0, -560.0], 0.002, [1, 20_000]).unwrap();
    let [old, new] = [&before, &after].map(|world| field(world, "lake", &across));
    assert!(extremes(&old)[1] > 0.1 && old == new);
    let levels = field(&after, "water_level", &across);
    assert!(levels.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.05));
    assert!(after.height_at(40.0, -554.0) < before.height_at(40.0, -554.0) - 3.0);
}

#[test]
fn a_mended_shore_moves_no_saved_road() {
    let road = "Road(points: [(-300, 260), (300, 240)], steepest: 12)";
    let lake = "Lake(radius: 200, level: 100, ragged: 0, blend: 100)";
    // The second recipe has the same land as the first had before its shore was mended.
    let [lowered, level] = [
        format!("{SLOPE}, {lake}, Constant(value: -70), {road}"),
        format!("{SLOPE}, {lake}, {road}"),
    ]
    .map(|steps| land(2, &steps).roads(AREA[0], AREA[1]).unwrap().remove(0).points);
    assert_eq!(lowered.len(), level.len());
    assert!(lowered.iter().zip(&level).all(|(a, b)| (a[1] + 70.0 - b[1]).abs() < 0.01));
}

#[test]
fn a_road_slopes_down_to_the_water_that_it_crosses() {
    let gorge = "Constant(value: 60), Line(points: [(-900, 0), (900, 0)], blend: 30, value: -7)";
    let river = "River(points: [(-500, 0), (500, 0)], blend: 10)";
    let world =
        land(2, &format!("{gorge}, {river}, Road(points: [(0, -200), (0, 200)], steepest: 1)"));
    assert!(world.height_at(0.0, 12.0) > world.water_level_at(0.0, 0.0).unwrap() + 3.0);
    assert_physical(&world, &square([-40.0; 2], 0.8, 101));
}

#[test]
fn a_river_reaches_a_lake_on_its_course_and_leaves_it_over_the_dam() {
    // The river is above the first lake at its shore, and well below the second.
    for (version, level) in [(2, 102), (2, 114), (3, 114)] {
        let lake = format!("Lake(radius: 100, level: {level}, ragged: 0, blend: 140)");
        let world = land(version, &format!("{SLOPE}, {EASTWARD}, {lake}"));
        assert_physical(&world, &grid());
        let depths = field(&world, "water", &Grid::new([-490.0, 0.0], 0.5, [1960, 1]).unwrap());
        assert!(extremes(&depths)[0] > 1.0, "{level}");
        let mouths: Vec<_> = rivers(&world).iter().map(|river| river.mouth).collect();
        assert_eq!(mouths, [Mouth::Lake, Mouth::Border]);
    }
}

#[test]
fn a_river_far_below_a_lake_ends_at_its_dam_with_a_warning() {
    let world = land(3, &format!("{SLOPE}, {EASTWARD}, Lake(radius: 100, level: 150, ragged: 0)"));
    assert_physical(&world, &grid());
    assert!(warning(&world).contains("dams a river at -"));
}

#[test]
fn a_lake_beside_a_deep_valley_stays_level_and_one_that_is_cut_into_drains() {
    let lake = format!("{SLOPE}, Lake(center: (-150, 0), radius: 100, level: 115, ragged: 0)");
    for version in [2, 3] {
        let lower =
            |x: i32| format!("{lake}, Lake(center: ({x}, 0), radius: 100, level: 85, ragged: 0)");
        let [apart, cut] = [110, 10].map(|x| land(version, &lower(x)));
        let levels = |world: &World| -> Vec<_> {
            assert_physical(world, &grid());
            world.lakes(AREA[0], AREA[1]).unwrap().iter().map(|lake| lake.level).collect()
        };
        assert_eq!([levels(&apart), levels(&cut)], [vec![115.0, 85.0], vec![85.0]]);
        assert_eq!(cut.water_level_at(-200.0, 0.0), None);
        assert!(warning(&cut).contains("drains it"));
    }
}

#[test]
fn simulated_lakes_stay_level_or_drain_beside_a_drawn_gorge() {
    let before = land(2, HILLS);
    let lakes = before.lakes([-2000.0; 2], [2000.0; 2]).unwrap();
    let lake = lakes.iter().max_by(|a, b| a.area.total_cmp(&b.area)).unwrap();
    let [x, z] = lake.deepest;
    let pit = |center: [f64; 2]| {
        let level = lake.level - 12.0;
        land(
            2,
            &format!("{HILLS}, Lake(center: {center:?}, radius: 15, level: {level}, blend: 150)"),
        )
    };
    let size = [0, 1].map(|axis| ((lake.corners[1][axis] - lake.corners[0][axis]) / 5.0) as usize);
    let grid = Grid::new(lake.corners[0], 5.0, size).unwrap();
    let [was_lake, levels] = ["lake", "water_level"].map(|name| field(&before, name, &grid));
    let own: Vec<_> =
        (0..grid.count()).filter(|&at| was_lake[at] > 0.0 && levels[at] == lake.level).collect();
    let beside = field(&pit([lake.corners[0][0] - 70.0, z]), "water_level", &grid);
    assert!(own.len() > 100 && own.iter().all(|&at| (beside[at] - lake.level).abs() < 0.05));
    let drained = pit([x, z]);
    let [depths, levels] = ["lake", "water_level"].map(|name| field(&drained, name, &grid));
    for &at in own.iter().filter(|&&at| depths[at] > 0.0) {
        assert_eq!(levels[at], lake.level - 12.0, "{:?}", positions(&grid).nth(at));
    }
}

#[test]
fn a_river_that_is_crossed_from_below_ends_at_the_junction() {
    let pit = "Circle(center: (0, -400), radius: 20, blend: 80, value: -30)";
    for version in [2, 3] {
        let crossing = "River(points: [(0, -400), (0, 400)], downhill: false)";
        let world = land(version, &format!("{SLOPE}, {pit}, {EASTWARD}, {crossing}"));
        assert_physical(&world, &grid());
        let [captured, _] = &rivers(&world)[..] else { panic!() };
        assert_eq!(captured.mouth, Mouth::River);
        assert!(captured.points.last().unwrap().position[0].abs() < 8.0);
        assert!((10..500).all(|x| world.water_level_at(x.into(), 0.0).is_none()));
    }
}

#[test]
fn a_river_that_weaves_across_another_takes_its_water_from_version_3() {
    let weaving = "River(points: [(-400, 60), (-200, -60), (0, 60), (200, -60), (400, 60)])";
    let is_wet = |version: u32| {
        let world = land(version, &format!("{SLOPE}, {EASTWARD}, {weaving}"));
        assert_physical(&world, &grid());
        [-450.0, -200.0, 0.0, 200.0].map(|x| world.water_level_at(x, 0.0).is_some())
    };
    assert_eq!(is_wet(3), [true, false, false, false]);
}

#[test]
fn a_tributary_leaves_its_river_whole() {
    for version in [2, 3] {
        let tributary = "River(points: [(-300, -300), (0, 0)], width: 6)";
        let world = land(version, &format!("{SLOPE}, {EASTWARD}, {tributary}"));
        assert_physical(&world, &grid());
        let mouths: Vec<_> = rivers(&world).iter().map(|river| river.mouth).collect();
        assert_eq!(mouths, [Mouth::Border, Mouth::River]);
        assert!((-490..490).all(|x| world.water_level_at(x.into(), 0.0).is_some()));
    }
}

#[test]
fn a_river_that_is_drawn_uphill_runs_downhill_from_version_3() {
    let source = |version: u32, option: &str| {
        let world =
            land(version, &format!("{SLOPE}, River(points: [(400, 0), (-400, 0)], {option})"));
        rivers(&world)[0].points[0].position[0]
    };
    let sources =
        [source(2, ""), source(2, "downhill: true"), source(3, ""), source(3, "downhill: false")];
    assert_eq!(sources, [400.0, -400.0, -400.0, 400.0]);
}

#[test]
fn a_drawn_river_carries_its_discharge_at_its_speed() {
    for version in [1, 3] {
        let river = "River(points: [(-500, 0), (500, 0)], width: 20, depth: 2, ragged: 0)";
        let world = land(version, &format!("{SLOPE}, {river}"));
        let across = Grid::new([0.0, -15.0], 0.1, [1, 300]).unwrap();
        let [depths, speeds] = ["water", "current"].map(|name| field(&world, name, &across));
        let flux: f32 = depths.iter().zip(&speeds).map(|(depth, speed)| 0.1 * depth * speed).sum();
        let point = rivers(&world)[0].points[50];
        assert!((flux / point.discharge - 1.0).abs() < 0.05, "{flux} for {point:?}");
        assert_eq!([point.depth, point.speed, speeds[0]], [2.0, speeds[150], 0.0]);
    }
}

#[test]
fn the_current_of_a_legacy_river_is_near_its_listed_speed() {
    let island = "Noise(size: 900, range: (60, 300)), Island(radius: 700), Erode(resolution: 128)";
    for world in [land(1, island), land(2, HILLS)] {
        let points = rivers(&world).into_iter().flat_map(|river| river.points);
        let ratio = |point: landform::RiverPoint| {
            world.field_at("current", point.position[0], point.position[2]).unwrap() / point.speed
        };
        let mut ratios: Vec<_> = points.filter(|point| point.speed > 0.0).map(ratio).collect();
        ratios.sort_by(f32::total_cmp);
        let median = ratios[ratios.len() / 2];
        assert!((0.5..2.0).contains(&median) && ratios[ratios.len() / 5] > 0.0, "{median}");
    }
}

#[test]
fn a_chunk_gives_a_flow_to_a_river_whose_surface_is_level() {
    // The river keeps the level of the lake that it ends in, all the way from the dip at its middle.
    let dip = "Constant(value: 50), Circle(center: (-300, 0), radius: 20, blend: 60, value: -9)";
    let lake = "Lake(center: (500, 0), radius: 80, level: 47)";
    let world = land(3, &format!("{dip}, {lake}, {EASTWARD}"));
    assert_eq!(world.water_level_at(0.0, 0.0), world.water_level_at(64.0, 0.0));
    let options = ChunkOptions::default().cells(32).spacing(2.0).water(true);
    let water = Chunker::new(&world, options).unwrap().chunk(ChunkId::new(0, 0, 0)).unwrap().water;
    let speed = world.field_at("current", 0.0, 0.0).unwrap();
    assert!(water.flows.len() > 60 && water.flows.iter().all(|flow| flow[0] > 0.99));
    assert!(speed > 0.3 && water.speeds.iter().all(|&own| own == speed));
}

#[test]
fn a_wide_and_level_river_of_a_legacy_erosion_flows_in_its_chunk() {
    let world = world(include_str!("../version2/presets/mountains.ron")).with_seed(7771);
    let chunker = Chunker::new(&world, ChunkOptions::default().water(true)).unwrap();
    let water = chunker.chunk(ChunkId::new(43, -68, 0)).unwrap().water;
    let wet = Vec::from_iter((0..water.depths.len()).filter(|&at| water.depths[at] > 0.0));
    let flows = |&at: &usize| water.speeds[at] > 0.0 && water.flows[at] != [0.0; 2];
    assert!(wet.len() > 500 && wet.iter().all(flows), "{}", wet.len());
}

#[test]
fn a_river_that_rises_to_meet_a_stream_does_not_lift_its_own_bends() {
    let world = world(
        "World(version: 3, seed: 245, height: [
            Noise(size: 1500, range: (8, 150)),
            Lake(center: (144, 61), radius: 90, level: 40),
            Erode(lakes: 1, rivers: 1),
            River(points: [(206, 115), (-112, 33), (-397, -468)]),
            River(points: [(-431, -137), (-59, -159), (-119, 435)], bends: 0.6),
        ])",
    );
    let faults = world.audit(&square([-150.0, -250.0], 1.0, 201), |_| true).unwrap().faults;
    assert!(faults.is_empty(), "{faults:?}");
}
