//! `World::audit`: which step it blames, and what it exempts.

use crate::{square, world};
use landform::{Edit, Edits, Error, Fault, FaultKind, Region, World};

fn faults(world: &World) -> Vec<Fault> {
    world.audit(&square([-400.0; 2], 4.0, 201), |_| true).unwrap().faults
}

const POND: &str = "Constant(value: 20), Lake(radius: 100, level: 19, ragged: 0)";

#[test]
fn it_names_the_step_that_floods_a_road_and_not_those_around_it() {
    let world = world(
        "World(version: 2, height: [Constant(value: 20), Road(points: [(-300, 0), (300, 0)]),
        Lake(center: (50, 0), radius: 60, level: 23, ragged: 0),
        Lake(center: (0, 300), radius: 30, level: 19)])",
    );
    let [fault] = &faults(&world)[..] else { panic!("{:?}", faults(&world)) };
    assert_eq!((fault.kind, fault.step, fault.problem.line), (FaultKind::FloodedRoad, Some(2), 2));
    assert!((fault.size - 3.0).abs() < 0.01 && (fault.position[0] - 50.0).abs() < 60.0);
    assert!(fault.problem.message.starts_with("this Lake leaves a road under 3.0 m of water at"));
}

#[test]
fn it_blames_an_edit_for_a_wall_but_not_for_its_own_edge() {
    let pond = world(&format!("World(version: 3, height: [{POND}])"));
    let dug_at = |x: f64, moves_water| {
        let mut edits = Edits::new();
        edits.push(Edit::flatten(Region::circle([x, 0.0], 30.0), 5.0).moves_water(moves_water));
        faults(&pond.with_edits(&edits).unwrap())
    };
    assert_eq!([dug_at(300.0, false), dug_at(100.0, true)], [[], []]);
    let [fault] = &dug_at(100.0, false)[..] else { panic!("{:?}", dug_at(100.0, false)) };
    assert_eq!((fault.kind, fault.step), (FaultKind::WaterWall, None));
    assert!((fault.size - 14.0).abs() < 0.01, "{fault:?}");
    assert!((libm::hypot(fault.position[0], fault.position[1]) - 100.0).abs() < 0.01);
}

#[test]
fn jumps_and_cliffs_that_steps_ask_for_are_no_faults() {
    for steps in [
        format!("Noise(size: 200, range: (0, 9)), Pixelate(size: 30), {POND}"),
        format!("{POND}, Circle(center: (300, 0), radius: 40, value: 7)"),
        format!("{POND}, Circle(center: (300, 0), radius: 40, value: 7, blend: 0.05)"),
        format!(r#"{POND}, Flatten(height: 30, mask: "hard")"#),
    ] {
        let fields =
            r#"{"disc": [Circle(center: (300, 0), radius: 40)], "hard": [Use(field: "disc")]}"#;
        let world = world(&format!("World(version: 3, fields: {fields}, height: [{steps}])"));
        assert_eq!(faults(&world), [], "{steps}");
    }
}

#[test]
fn it_takes_the_erosion_of_version_2_as_it_is() {
    let world = world(
        "World(version: 2, height: [Noise(size: 900, range: (-60, 400)), Erode(lakes: 0.6),
        Circle(center: (9000, 0), radius: 9, blend: 9)])",
    );
    assert_eq!(faults(&world), []);
}

#[test]
fn it_gives_the_extremes_of_the_finished_ground_and_can_be_cancelled() {
    let world = world(&format!(
        "World(version: 3, height: [{POND}, Circle(center: (300, 40), radius: 0, blend: 50, value: 7)])"
    ));
    let grid = square([-400.0; 2], 4.0, 201);
    let audit = world.audit(&grid, |_| true).unwrap();
    assert_eq!((audit.lowest[1], audit.highest), (11.0, [300.0, 27.0, 40.0]));
    assert!(matches!(world.audit(&grid, |share| share < 0.75), Err(Error::Cancelled)));
}
