//! The audit's detectors, on water that is made of plain fields and so can break any rule.

use super::survey::{Probe, Survey};
use super::{FaultKind, Finding, World, jumps, lakes, lists};
use crate::world::Channel;
use landform_core::base::Grid;
use landform_core::water::{Mouth, River, RiverExt, RiverPoint, RiverPointExt};

/// Reads a ground and a water level from two stacks. All of the water is a lake, or none of it.
fn probe(ground: &str, level: &str, is_lake: bool) -> Probe {
    let world = World::from_ron(&format!(
        r#"World(version: 3, height: [{ground}], fields: {{
            "own": [{level}, Max(field: "height")],
            "depth": [Use(field: "own"), Use(field: "height", scale: -1)],
            "still": [Constant(value: {})]}})"#,
        u8::from(is_lake)
    ))
    .unwrap();
    let channels = ["height", "own", "depth", "still"].map(|name| Channel::Field(name.into()));
    Probe { sampler: world.sampler(&channels).unwrap(), has_sea: false }
}

fn findings(probe: &Probe) -> Vec<Finding> {
    let grid = Grid::new([-100.3; 2], 5.0, [41; 2]).unwrap();
    let survey = Survey::new(probe, &grid, |_| true).unwrap();
    [jumps::find(probe, &survey, &|| true).unwrap(), lakes::tilts(&survey)].concat()
}

/// Asserts that there are findings, and that all have one kind and size.
fn assert_all(findings: &[Finding], kind: FaultKind, size: f32) {
    let fits = |own: &Finding| own.kind == kind && (own.size - size).abs() < 0.01;
    assert!(!findings.is_empty() && findings.iter().all(fits), "{findings:?}");
}

const DRY: &str = "Constant(value: -999)";
const FLOOR: &str = "Constant(value: 0)";

#[test]
fn a_jump_of_8_cm_on_a_hillside_is_found_but_not_one_of_3_cm_nor_a_cliff() {
    let hill = "Plane(from: (-200, 0), to: (200, 0), range: (0, 300))";
    let with =
        |disc: &str| findings(&probe(&format!("{hill}, Circle(radius: 60, {disc})"), DRY, false));
    let found = with("value: 0.08");
    assert_all(&found, FaultKind::GroundJump, 0.08);
    assert!(found.iter().all(|own| (libm::hypot(own.at[0], own.at[1]) - 60.0).abs() < 0.003));
    assert!(with("value: 0.03").is_empty());
    assert!(with("value: 30, blend: 3").is_empty());
}

#[test]
fn water_that_ends_in_the_air_is_a_wall_but_a_shore_is_none() {
    let column = "Constant(value: -1), Circle(radius: 60, value: 3)";
    assert_all(&findings(&probe(FLOOR, column, true)), FaultKind::WaterWall, 2.0);
    let bowl = "Circle(radius: 30, blend: 40, value: -20)";
    assert!(findings(&probe(bowl, "Constant(value: -5)", true)).is_empty());
}

#[test]
fn a_step_in_the_surface_is_found_but_not_a_waterfall() {
    let with = |blend: u32| {
        let level = format!("Constant(value: 5), Circle(radius: 60, value: 4, blend: {blend})");
        findings(&probe(FLOOR, &level, false))
    };
    assert_all(&with(0), FaultKind::WaterStep, 4.0);
    assert!(with(1).is_empty());
}

#[test]
fn a_lake_that_tilts_is_found_however_gently_or_steeply() {
    // A sample at the border has none beyond it to continue a steep slope.
    for (rise, found) in [(0.2, 0.2), (40.0, 39.0)] {
        let level =
            format!("Plane(from: (-200, 0), to: (200, 0), range: (1, {}))", 1.0 + 2.0 * rise);
        assert_all(&findings(&probe(FLOOR, &level, true)), FaultKind::TiltedLake, found);
    }
}

#[test]
fn a_listed_river_must_be_there_fall_and_reach_its_mouth() {
    let along = |level: &str, levels: [f64; 3], mouth: Mouth| {
        let point = |index: usize| {
            RiverPoint::new([50.0 * index as f64, levels[index], 0.0], 4.0, 1.0, 1.0)
        };
        let river = River::new(0, (0..3).map(point).collect(), mouth);
        lists::along_river(&probe(FLOOR, level, false), &river).unwrap()
    };
    let falling = "Plane(from: (0, 0), to: (100, 0), range: (5, 3))";
    assert!(along(falling, [5.0, 4.0, 3.0], Mouth::Border).is_empty());
    assert_all(&along(falling, [5.0, 4.0, 3.0], Mouth::Lake), FaultKind::DeadEnd, 1.0);
    assert_all(&along(DRY, [2.0; 3], Mouth::Border), FaultKind::MissingWater, 2.0);
    let hump = "Constant(value: 4), Circle(center: (50, 0), radius: 9, blend: 20, value: 1)";
    assert_all(&along(hump, [4.0, 5.0, 4.0], Mouth::Border), FaultKind::RisingRiver, 1.0);
}

#[test]
fn water_that_no_list_has_is_found() {
    let probe = probe("Circle(radius: 20, blend: 9, value: -9)", "Constant(value: -2)", true);
    let grid = Grid::new([-17.5; 2], 5.0, [8; 2]).unwrap();
    let check = lists::Check::new(&Survey::new(&probe, &grid, |_| true).unwrap());
    assert_all(&check.unlisted(&probe, &[], &[]).unwrap(), FaultKind::UnlistedWater, 7.0);
}
