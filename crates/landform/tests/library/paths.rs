//! Paths for characters, and the search for what is near.

use crate::roads::assert_graded;
use crate::world;
use landform::recipe::Road;
use landform::{Barrier, Edit, Edits, Region, Site, Target, Walker, World};

fn plain(steps: &str, rest: &str) -> World {
    world(&format!("World(version: 3, height: [Constant(value: 10), {steps}], {rest})"))
}

const RIVER: &str = "River(points: [(0, -3000), (0, 3000)], width: 14, depth: 3)";

#[test]
fn a_path_never_steps_over_a_wall_that_is_thinner_than_its_grid() {
    let wall = Edit::raise(Region::rectangle([50.0, 0.0], [0.6, 80.0], 0.0), 3.0).blend(0.1);
    let world = plain("", "").with_edits(&Edits::from_iter([wall])).unwrap();
    assert_eq!([48.0, 50.0, 52.0].map(|x| world.height_at(x, 0.0)), [10.0, 13.0, 10.0]);
    let path = world.find_path([0.0; 2], [100.0, 0.0], &Walker::new()).unwrap().unwrap();
    assert!(path.iter().any(|point| point[2].abs() >= 40.0));
}

#[test]
fn deep_water_stops_a_walker_who_says_so_until_there_is_a_bridge() {
    let ends = [[-200.0, 0.0], [200.0, 0.0]];
    let failure = plain(RIVER, "")
        .start_path(ends[0], ends[1], &Walker::new())
        .unwrap()
        .finish()
        .unwrap_err();
    assert!(
        matches!(failure.barrier, Barrier::Water | Barrier::Steepness)
            && failure.at[0].abs() < 30.0
            && failure.needs_detour,
        "{failure}"
    );
    let bridged = plain(&format!("{RIVER}, Road(points: [(-150, 200), (150, 200)])"), "");
    let path = bridged.find_path(ends[0], ends[1], &Walker::new()).unwrap().unwrap();
    let over: Vec<_> = path
        .iter()
        .filter_map(|&[x, y, z]| Some((y - f64::from(bridged.water_level_at(x, z)?), z)))
        .collect();
    assert!(
        !over.is_empty() && over.iter().all(|&(above, z)| above > 0.0 && (z - 200.0).abs() < 5.0),
        "{over:?}"
    );
}

#[test]
fn a_path_prefers_a_road_and_avoids_a_costly_field() {
    let on_road = |cost: f64| {
        let world = plain("Road(points: [(0, 40), (600, 40)])", "");
        let path = world
            .find_path([0.0; 2], [600.0, 0.0], &Walker::new().road_cost(cost))
            .unwrap()
            .unwrap();
        path.iter().any(|point| point[2] > 35.0)
    };
    assert!(on_road(0.6) && !on_road(1.0));
    let world = plain(
        "",
        r#"fields: {"wolves": [Constant(value: 0), Circle(center: (100, 0), radius: 50, blend: 10, value: 30)]}"#,
    );
    let path = world
        .find_path([0.0; 2], [200.0, 0.0], &Walker::new().cost_field(Some("wolves".into())))
        .unwrap()
        .unwrap();
    assert!(path.iter().all(|&[x, _, z]| libm::hypot(x - 100.0, z) > 45.0));
}

#[test]
fn a_long_search_in_small_steps_finds_the_same_path() {
    let world = world("World(version: 3, height: [Noise(size: 900, range: (5, 120))])");
    let ends = [[0.0; 2], [1500.0, 700.0]];
    let mut search = world.start_path(ends[0], ends[1], &Walker::new()).unwrap();
    let frames = (0..).take_while(|_| search.advance(100).is_none()).count();
    assert!(frames > 5);
    assert_eq!(
        Some(search.finish().unwrap()),
        world.find_path(ends[0], ends[1], &Walker::new()).unwrap()
    );
}

#[test]
fn the_nearest_river_road_coast_and_peak_are_where_they_were_drawn() {
    let river = plain(&format!("{RIVER}, Road(points: [(900, -300), (900, 300)])"), "");
    let near = |world: &World, target: Target, within: f64| {
        world.nearest(target, 600.0, 50.0, within).unwrap()
    };
    let is_at = |found: Option<[f64; 3]>, [x, z]: [f64; 2], error: f64| {
        found.is_some_and(|at| libm::hypot(at[0] - x, at[2] - z) < error)
    };
    assert!(is_at(near(&river, Target::River, 1e3), [0.0, 50.0], 1.0));
    assert!(is_at(near(&river, Target::Road, 1e3), [900.0, 50.0], 1.0));
    assert_eq!(
        (near(&river, Target::River, 500.0), near(&river, Target::Coast, 1e3)),
        (None, None)
    );
    let island = world(
        "World(version: 3, height: [Constant(value: -5), Circle(center: (0, 50), radius: 200, blend: 10, value: 14)])",
    );
    let coast = near(&island, Target::Coast, 1e3).unwrap();
    assert!(island.height_at(coast[0], coast[2]).abs() < 0.1 && (200.0..260.0).contains(&coast[0]));
    let hills = world("World(version: 3, height: [Noise(size: 900, octaves: 2, range: (5, 120))])");
    let [x, y, z] = near(&hills, Target::Peak, 2e3).unwrap();
    assert!(
        crate::extremes(&crate::heights(&hills, &crate::square([x - 100.0, z - 100.0], 5.0, 41)))
            [1]
            < y as f32 + 0.01
    );
}

#[test]
fn a_spawn_point_can_ask_for_a_band_and_for_water() {
    let bands = r##"fields: {"camp": [Constant(value: 0), Circle(center: (300, 500), radius: 60, blend: 10, value: 1)]},
        bands: [(name: "camp", color: "#a08060", when: [(field: "camp", above: 0.5)]), (name: "grass", color: "#40a040")]"##;
    let world = plain(RIVER, bands);
    let [x, _, z] =
        world.find_site(400.0, 0.0, &Site::new().band(Some("camp".into()))).unwrap().unwrap();
    assert!(libm::hypot(x - 300.0, z - 500.0) < 70.0);
    let [x, ..] =
        world.find_site(400.0, 0.0, &Site::new().water_within(Some(50.0))).unwrap().unwrap();
    assert!((7.0..60.0).contains(&x), "{x}");
}

#[test]
fn a_road_that_is_planned_at_run_time_is_that_of_the_step() {
    let hills = "Noise(size: 900, range: (5, 120))";
    let road = Road::new([[0.0, 0.0], [700.0, 300.0]]);
    let planned = world(&format!("World(version: 3, height: [{hills}])")).plan_road(&road).unwrap();
    let built =
        world(&format!("World(version: 3, height: [{hills}, Road(points: [(0, 0), (700, 300)])])"));
    assert_eq!(planned.points, crate::roads::roads(&built)[0].points);
    assert_graded(&built, &planned, road.steepest);
}
