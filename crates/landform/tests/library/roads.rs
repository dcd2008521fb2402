//! `Road`.

use crate::{bits, field, heights, positions, refusal, square, stack, world};
use landform::{FaultKind, Grid, RoadCourse, World};

pub fn roads(world: &World) -> Vec<RoadCourse> {
    world.roads([-1e10; 2], [1e10; 2]).unwrap()
}

/// Places a metre apart along its middle, as (x, y, z), and its direction there.
pub fn each_metre(road: &RoadCourse) -> Vec<([f64; 3], [f64; 2])> {
    let mut places = Vec::new();
    let mut next = 0.0;
    for pair in road.points.windows(2) {
        let run = [0, 1, 2].map(|axis| pair[1][axis] - pair[0][axis]);
        let length = libm::hypot(run[0], run[2]);
        while next < length {
            places.push((
                [0, 1, 2].map(|axis| pair[0][axis] + run[axis] * next / length),
                [run[0] / length, run[2] / length],
            ));
            next += 1.0;
        }
        next -= length;
    }
    places
}

/// On the ground itself, and over a crossing on the line of its bridge. Gives its length.
pub fn assert_graded(world: &World, road: &RoadCourse, degrees: f64) -> usize {
    let places = each_metre(road);
    let nearest = |end: [f64; 3]| {
        let distance = |&index: &usize| {
            (0..3).map(|axis| (places[index].0[axis] - end[axis]).abs()).sum::<f64>()
        };
        (0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
    };
    let bridges: Vec<_> =
        road.crossings.iter().map(|crossing| crossing.ends.map(nearest)).collect();
    let height = |index: usize| {
        let [x, y, z] = places[index].0;
        let is_bridge = bridges.iter().any(|&[from, to]| (from..=to).contains(&index));
        if is_bridge { y } else { world.height_at(x, z).into() }
    };
    for (index, (at, _)) in places.iter().enumerate().skip(1) {
        let slope = libm::atan((height(index) - height(index - 1)).abs()).to_degrees();
        assert!(slope <= degrees, "{slope}° at {at:?}, seed {}", world.recipe().seed);
    }
    places.len()
}

const HILLSIDE: &str =
    "Plane(from: (0, 400), to: (0, -400), range: (10, 260)), Noise(size: 400, range: (0, 50))";

#[test]
fn on_gentle_ground_it_takes_the_direct_line_and_changes_nothing_far_from_it() {
    let land = "Noise(size: 400, range: (10, 30))";
    let world = stack(&format!("{land}, Road(points: [(-300, 0), (300, 0)], width: 8)"));
    let [road] = &roads(&world)[..] else { panic!() };
    assert!(road.points.iter().all(|point| point[2] == 0.0) && road.width == 8.0 && road.step == 1);
    assert_eq!([0.0, 4.0, 5.6].map(|z| world.field_at("road", 9.0, z).unwrap()), [1.0, 1.0, 0.0]);
    let beside = square([-400.0, 40.0], 4.0, 200);
    assert_eq!(bits(&heights(&world, &beside)), bits(&heights(&stack(land), &beside)));
    assert!(world.roads([-300.0, 50.0], [300.0, 90.0]).unwrap().is_empty());
}

#[test]
fn it_climbs_a_hillside_in_hairpins_level_across_and_through_its_points() {
    for seed in 0..6 {
        let land = stack(HILLSIDE).with_seed(seed);
        let world = stack(&format!(
            "{HILLSIDE}, Road(points: [(0, 450), (90, 0), (-50, -450)], steepest: 6)"
        ))
        .with_seed(seed);
        let road = &roads(&world)[0];
        let length = assert_graded(&world, road, 6.0) as f64;
        let climb = road.points[road.points.len() - 1][1] - road.points[0][1];
        assert!(length < 1.6 * climb / libm::tan(6f64.to_radians()), "{length} m for {climb} m");
        for [x, z] in [[0.0, 450.0], [90.0, 0.0], [-50.0, -450.0]] {
            assert!(road.points.iter().any(|point| [point[0], point[2]] == [x, z]));
        }
        assert!((world.height_at(0.0, 450.0) - land.height_at(0.0, 450.0)).abs() < 0.01);
        for ([x, y, z], [east, south]) in each_metre(road) {
            let [left, right] = [2.9, -2.9]
                .map(|side| f64::from(world.height_at(x + side * south, z - side * east)));
            assert!(
                (left - y).abs() < 0.08 && (right - y).abs() < 0.08,
                "{left}, {y}, {right} at {x},{z}"
            );
            assert!((y - f64::from(land.height_at(x, z))).abs() < 10.0, "a deep cut at {x},{z}");
        }
    }
}

#[test]
fn roads_meet_each_other_and_themselves_without_a_step() {
    for seed in 0..6 {
        let world = stack("Noise(size: 500, range: (10, 70)),
            Road(points: [(-400, 0), (400, 0)], steepest: 7), Road(points: [(-90, -300), (60, 300)], steepest: 7),
            Road(points: [(200, 300), (250, 0)], steepest: 7),
            Road(points: [(600, 600), (900, 900), (900, 600), (600, 900)], steepest: 7)").with_seed(seed);
        for road in roads(&world) {
            assert_graded(&world, &road, 7.0);
        }
    }
}

#[test]
fn it_leaves_a_river_open_and_goes_round_a_lake() {
    let land = "Noise(size: 600, range: (30, 45)), River(points: [(0, -900), (20, 0), (0, 900)]), Lake(center: (250, 0), radius: 90, level: 33)";
    let world = stack(&format!("{land}, Road(points: [(-200, 0), (500, 0)])"));
    let road = &roads(&world)[0];
    let [crossing] = road.crossings[..] else { panic!("{:?}", road.crossings) };
    let [x, level, z] = crossing.water;
    assert!(
        (f64::from(world.water_level_at(x, z).unwrap()) - level).abs() < 1e-3
            && crossing.ends.iter().all(|end| end[1] > level + 0.5)
    );
    assert_graded(&world, road, 8.0);
    let grid = square([-100.0, -250.0], 2.0, 250);
    assert_eq!(field(&world, "water", &grid), field(&stack(land), "water", &grid));
}

#[test]
fn a_pad_that_it_starts_on_stays_level() {
    let world = world(
        r#"World(fields: {"pad": [Circle(radius: 80, blend: 60)]}, height: [
        Plane(from: (0, 0), to: (600, 0), range: (20, 70)), Flatten(height: 10, mask: "pad"), Road(points: [(0, 0), (600, 0)])])"#,
    );
    let [least, most] = crate::extremes(&heights(&world, &square([0.0, -35.0], 1.0, 71)));
    assert!(least > 9.999 && most < 10.001, "{least} to {most}");
    assert_graded(&world, &roads(&world)[0], 8.0);
}

#[test]
fn scatter_keeps_off_it_unless_asked() {
    let world = world(
        r#"World(height: [Constant(value: 5), Road(points: [(0, 0), (500, 0)], width: 10)],
        scatter: [(name: "tree", spacing: 4), (name: "cone", spacing: 4, on_roads: true)])"#,
    );
    let on_road = world.scatter([0.0, -6.0], [500.0, 6.0]).unwrap();
    assert!(on_road.len() > 50 && on_road.iter().all(|one| one.kind == 1));
    assert!(world.scatter([0.0, 7.0], [500.0, 14.0]).unwrap().iter().any(|one| one.kind == 0));
}

#[test]
fn one_that_cannot_be_built_says_where_and_leaves_the_ground_alone() {
    for (land, message) in [
        ("Constant(value: 5), Circle(center: (300, 0), radius: 100, value: 200)", "gentle enough"),
        (
            "Constant(value: 5), Lake(center: (300, 0), radius: 50, level: 4)",
            "at 300,0: the sea or a lake",
        ),
        (
            "Constant(value: 5), Rectangle(center: (150, 0), extent: (60, 9000), value: -9)",
            "at 120,0: the sea or a lake",
        ),
    ] {
        let world = world(&format!("World(height: [{land},\nRoad(points: [(0, 0), (300, 0)])])"));
        let error = world.roads([0.0; 2], [0.0; 2]).unwrap_err().to_string();
        assert!(
            error.starts_with("recipe:2:1: this road cannot be built at")
                && error.contains(message),
            "{error}"
        );
        let grid = square([-50.0; 2], 4.0, 100);
        assert_eq!(heights(&world, &grid), heights(&stack(land), &grid));
    }
    assert!(
        refusal("World(height: [Road(points: [(1, 2), (1, 2)])])").contains("at 1,2 has no length")
    );
    assert!(
        refusal("World(height: [Road(points: [(0, 0), (1e9, 0)])])").contains("at most 200 km")
    );
    assert!(
        refusal(&format!("World(height: [{}])", "Road(points: [(0, 0), (9, 0)]),".repeat(129)))
            .contains("at most 128")
    );
    let stuttering = stack("Road(points: [(0, 0), (0, 0), (50, 0), (50, 0), (0, 0)])");
    assert_eq!(assert_graded(&stuttering, &roads(&stuttering)[0], 8.0), 100);
}

#[test]
fn it_is_the_same_road_far_from_the_origin_and_from_bytes() {
    let at = |x: f64| {
        stack(&format!(
            "Circle(center: ({x}, 0), radius: 0, blend: 500, value: 120), Road(points: [({}, 0), ({x}, 0)])",
            x - 520.0
        ))
    };
    let [near, far] = [0.0, 1e9].map(|x| heights(&at(x), &square([x - 600.0, -600.0], 6.0, 200)));
    assert_eq!(bits(&near), bits(&far));
    let (maker, taker) = (at(0.0), at(0.0));
    let job = taker.jobs([0.0; 2], [0.0; 2]).unwrap().next_job().unwrap();
    taker.insert_tile(&maker.tile_bytes(job.id()).unwrap()).unwrap();
    assert_eq!(roads(&taker), roads(&maker));
    assert_eq!(taker.tile_usage().made, 0);
}

#[test]
fn moving_a_pad_or_a_road_below_erode_changes_only_its_own_ground_and_erodes_nothing() {
    let text = |pad: i32, end: i32| {
        format!(
            r#"World(version: 2, fields: {{"pad": [Circle(center: ({pad}, -700), radius: 40, blend: 30)]}}, height: [
        Noise(size: 2500, range: (20, 160)), Erode(cell: 10), Flatten(height: 70, mask: "pad"), Road(points: [(0, 300), ({end}, 500)], steepest: 12)])"#
        )
    };
    let before = world(&text(0, 300));
    let grid = square([-1200.0; 2], 8.0, 300);
    let old = heights(&before, &grid);
    let made = before.tile_usage().made;
    let after = before.loader().ron(&text(150, 340)).unwrap();
    let new = heights(&after, &grid);
    assert_eq!(
        after.tile_usage().made,
        made + 2,
        "only the road's course and its marks on shores are new"
    );
    let courses: Vec<_> =
        [&before, &after].into_iter().flat_map(roads).flat_map(|road| road.points).collect();
    let changed: Vec<_> = positions(&grid)
        .zip(old.iter().zip(&new))
        .filter(|(_, (old, new))| old.to_bits() != new.to_bits())
        .collect();
    assert!(changed.len() > 300);
    for ([x, z], _) in changed {
        let by_pad = [0.0, 150.0].iter().any(|pad| libm::hypot(x - pad, z + 700.0) < 70.0);
        assert!(
            by_pad || courses.iter().any(|point| libm::hypot(x - point[0], z - point[2]) < 35.0),
            "{x},{z}"
        );
    }
}

#[test]
fn it_is_planned_without_the_tiles_of_gullies_that_are_far_finer_than_itself() {
    let world = stack(
        "Noise(size: 3000, octaves: 2, range: (10, 60)), Weather(size: 0.5, depth: 0.2), \
         Road(points: [(0, 0), (900, 400)])",
    );
    assert_eq!(roads(&world).len(), 1);
    assert_eq!(world.tile_usage().made, 1);
}

fn stack_of(version: u32, steps: &str) -> World {
    world(&format!("World(version: {version}, height: [{steps}])"))
}

#[test]
fn it_is_the_same_road_above_or_below_the_water_that_it_meets() {
    let land = "Noise(size: 600, range: (30, 45))";
    let water = "River(points: [(0, -900), (20, 0), (0, 900)]), Lake(center: (250, 0), radius: 90, level: 33)";
    let grid = square([-250.0; 2], 5.0, 160);
    for (version, asked) in [(3, ""), (2, ", all_water: true")] {
        let road = format!("Road(points: [(-200, 0), (500, 0)]{asked})");
        let above = stack_of(version, &format!("{land}, {road}, {water}"));
        let below = stack_of(version, &format!("{land}, {water}, {road}"));
        assert_eq!(bits(&heights(&above, &grid)), bits(&heights(&below, &grid)));
        let [early, late] = [&above, &below].map(|world| roads(world).remove(0));
        assert_eq!((early.step, late.step, early.crossings.len()), (1, 3, 1));
        assert_eq!((early.points, early.crossings), (late.points, late.crossings));
    }
}

#[test]
fn one_that_waits_keeps_its_line_and_is_there_for_a_step_that_reads_it() {
    let stuck = stack_of(
        3,
        "Constant(value: 9),\nRoad(points: [(0, 0), (300, 0)]),\nLake(radius: 50, level: 8)",
    );
    let error = stuck.roads([0.0; 2], [0.0; 2]).unwrap_err().to_string();
    assert!(error.starts_with("recipe:2:1: this road cannot be built at 0,0"), "{error}");
    let raised = stack_of(
        3,
        r#"Constant(value: 9), Road(points: [(0, 0), (300, 0)]), Constant(value: 1, mask: "road"),
        Lake(center: (0, 500), radius: 50, level: 8)"#,
    );
    assert_eq!([0.0, 20.0].map(|z| raised.height_at(150.0, z)), [10.0, 9.0]);
}

#[test]
fn a_saved_road_keeps_its_course_and_lists_a_river_that_cuts_it_later() {
    let steps = "Constant(value: 9), Road(points: [(-200, 0), (200, 0)])";
    let cut = stack_of(2, &format!("{steps}, River(points: [(30, -500), (30, 500)])"));
    let road = &roads(&cut)[0];
    assert_eq!(road.points, roads(&stack_of(2, steps))[0].points);
    let [crossing] = road.crossings[..] else { panic!("{:?}", road.crossings) };
    let [x, level, z] = crossing.water;
    assert_eq!(cut.water_level_at(x, z), Some(level as f32));
    for [x, y, z] in crossing.ends {
        assert!((f64::from(cut.height_at(x, z)) - y).abs() <= 0.25, "{x},{z}");
    }
}

#[test]
fn it_bridges_a_strait_but_not_a_sound_and_goes_round_a_pond() {
    let with = |sea: &str| {
        stack_of(3, &format!("Constant(value: 4), {sea}, Road(points: [(-300, 0), (300, 40)])"))
    };
    let strait = with("Rectangle(extent: (70, 9000), blend: 10, value: -9)");
    let road = &roads(&strait)[0];
    let [crossing] = road.crossings[..] else { panic!("{:?}", road.crossings) };
    let [west, east] = crossing.ends;
    assert!(
        crossing.water[1] == 0.0 && west[0] < -35.0 && east[0] > 35.0 && east[0] - west[0] < 120.0
    );
    assert!(assert_graded(&strait, road, 8.0) < 605, "it goes straight across");

    let sound = with("Rectangle(extent: (170, 9000), blend: 10, value: -9)");
    assert!(sound.roads([0.0; 2], [0.0; 2]).unwrap_err().to_string().contains("raise `bridge`"));
    assert_eq!(
        roads(&with("Circle(center: (0, 20), radius: 30, blend: 10, value: -9)"))[0].crossings,
        []
    );
}

#[test]
fn it_finds_the_narrows_of_a_wide_water_and_bridges_them_in_a_straight_line() {
    let world = stack_of(
        3,
        "Constant(value: 4), Rectangle(extent: (60, 9000), blend: 10, value: -9),
        Rectangle(extent: (300, 300), blend: 10, value: -9), Road(points: [(-400, 0), (400, 0)])",
    );
    let road = &roads(&world)[0];
    let [crossing] = road.crossings[..] else { panic!("{:?}", road.crossings) };
    let [[x0, _, z0], [x1, _, z1]] = crossing.ends;
    let span = libm::hypot(x1 - x0, z1 - z0);
    assert!(crossing.water[2].abs() > 150.0 && span < 130.0, "{crossing:?}");
    for &[x, _, z] in road.points.iter().filter(|at| world.water_level_at(at[0], at[2]).is_some()) {
        assert!(((x - x0) * (z1 - z0) - (z - z0) * (x1 - x0)).abs() / span < 1.5, "{x},{z}");
    }
}

/// The least radius of the circles through three points in a row.
fn least_radius(road: &RoadCourse) -> f64 {
    let radius = |three: &[[f64; 3]]| {
        let [a, b, c] = [(0, 1), (1, 2), (0, 2)]
            .map(|(from, to)| [0, 2].map(|axis| three[to][axis] - three[from][axis]));
        let lengths: f64 = [a, b, c].iter().map(|side| libm::hypot(side[0], side[1])).product();
        lengths / (2.0 * (a[0] * b[1] - a[1] * b[0]).abs())
    };
    road.points.windows(3).map(radius).fold(f64::MAX, libm::fmin)
}

/// For a road that climbs northwards, the metres that it heads east or west between its hairpins.
fn traverses(road: &RoadCourse) -> Vec<usize> {
    let across = each_metre(road).into_iter().map(|(_, [east, _])| east);
    let goes_east: Vec<_> = across.filter(|east| east.abs() > 0.7).map(|east| east > 0.0).collect();
    goes_east.chunk_by(|a, b| a == b).map(<[_]>::len).collect()
}

#[test]
fn it_climbs_in_long_traverses_and_never_turns_tighter_than_its_radius() {
    for seed in 0..4 {
        let with = |more: &str| {
            let road = format!("Road(points: [(0, 450), (-50, -450)], steepest: 6{more})");
            stack_of(3, &format!("{HILLSIDE}, {road}")).with_seed(seed)
        };
        let world = with("");
        let road = &roads(&world)[0];
        let length = assert_graded(&world, road, 6.0);
        assert!(length / traverses(road).len() > 350, "{:?}", traverses(road));
        assert!(least_radius(road) > 11.9, "{}", least_radius(road));
        assert!(least_radius(&roads(&with(", radius: 25"))[0]) > 24.9);
    }
}

#[test]
fn on_a_knobbly_hillside_it_has_far_fewer_short_traverses_than_with_no_traverse() {
    let count = |more: &str| -> usize {
        let world = stack_of(3, &format!(
            "Plane(from: (0, 400), to: (0, -400), range: (10, 260)), Ridges(size: 300, octaves: 3, range: (0, 70)),
            Road(points: [(0, 450), (-50, -450)], steepest: 6{more})"
        ));
        let all = (0..6).flat_map(|seed| traverses(&roads(&world.with_seed(seed))[0]));
        all.filter(|&length| length < 100).count()
    };
    let [with, without] = ["", ", traverse: 0"].map(count);
    assert!(2 * with < without, "{with}, against {without}");
}

#[test]
fn a_sharp_corner_is_widened_and_still_passes_through_its_point() {
    let world =
        stack_of(3, "Constant(value: 9), Road(points: [(0, 0), (300, 0), (0, 60)], radius: 20)");
    let road = &roads(&world)[0];
    assert!(least_radius(road) > 19.9, "{}", least_radius(road));
    assert!(road.points.contains(&[300.0, 9.0, 0.0]));
}

#[test]
fn its_banks_slope_down_to_a_stream_and_its_crossings_have_water_in_every_version() {
    let ravine = "Plane(from: (0, 400), to: (0, -400), range: (40, 70)),
        Line(points: [(-300, -260), (300, 260)], blend: 22, value: -9),
        River(points: [(-300, -260), (300, 260)], width: 2, depth: 0.3, blend: 4)";
    let eroded =
        "Noise(size: 1200, range: (10, 200)), Erode(cell: 8, rivers: 0.9, area: (extent: 1400))";
    let coast = "Constant(value: 9), Rectangle(center: (0, -104), extent: (900, 190), blend: 4, value: -12)";
    for (version, land) in
        (1..=3).flat_map(|version| [ravine, eroded, coast].map(|land| (version, land)))
    {
        let land = if version == 1 { &land.replace("cell: 8", "resolution: 128") } else { land };
        let road = "Road(points: [(-300, 0), (300, -4)], cut: 12)";
        let world = stack_of(version, &format!("{land}, {road}"));
        assert_eq!(roads(&world).len(), 1);
        let grid = Grid::new([-400.0, -300.0], 1.0, [801, 601]).unwrap();
        let mut faults = world.audit(&grid, |_| true).unwrap().faults;
        let own = world.recipe().height.len() - 1;
        faults.retain(|fault| fault.step == Some(own) || fault.kind == FaultKind::FloodedRoad);
        assert_eq!(faults, [], "version {version}: {land}");
    }
}

#[test]
fn it_ends_at_the_shore_of_a_lake_that_erosion_puts_on_its_point() {
    let world = stack_of(
        3,
        "Noise(size: 900, octaves: 2, range: (60, 70)), Circle(radius: 60, blend: 300, value: -25),
        Erode(cell: 12, amount: 0.2, lakes: 1, area: (extent: 2000)), Road(points: [(800, 0), (0, 0)])",
    );
    assert!(world.field_at("lake", 0.0, 0.0).unwrap() > 0.0);
    let [x, _, z] = *roads(&world)[0].points.last().unwrap();
    let is_wet = |back: f64| {
        let share = 1.0 - back / libm::hypot(x, z);
        world.water_level_at(share * x, share * z).is_some()
    };
    assert!(x > 0.0 && !is_wet(0.0) && is_wet(40.0), "{x},{z}");
}

#[test]
fn it_finds_a_place_to_cross_the_hairpins_of_an_earlier_road() {
    for seed in 0..6 {
        let world = stack_of(3, &format!(
            "{HILLSIDE}, Road(points: [(0, 300), (0, -300)]), Road(points: [(-400, 200), (400, -200)])"
        )).with_seed(seed);
        for road in roads(&world) {
            assert_graded(&world, &road, 8.0);
        }
    }
}

#[test]
fn a_road_that_a_brook_beside_it_leaves_no_ground_for_has_a_crossing_there() {
    let world = world(
        "World(version: 2, height: [
            Constant(value: 60),
            Circle(radius: 20, blend: 30, value: -6),
            River(points: [(2, -10), (2, 10)], width: 1, depth: 0.2, blend: 12, ragged: 0),
            Road(points: [(0, -200), (0, 200)], steepest: 0.5),
        ])",
    );
    let [road] = &roads(&world)[..] else { panic!() };
    let middle = road.points[road.points.len() / 2];
    assert!(world.water_level_at(0.0, 0.0).is_none());
    assert!(f64::from(world.height_at(middle[0], middle[2])) < middle[1] - 1.0);
    let [crossing] = road.crossings[..] else { panic!("{:?}", road.crossings) };
    let [x, level, z] = crossing.water;
    assert_eq!(world.water_level_at(x, z), Some(level as f32));
    assert_graded(&world, road, 0.6);
}
