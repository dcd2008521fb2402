//! The water that answers edits.

use crate::conformance::check_paths;
use crate::edits::{disc, edited};
use crate::water_rules::assert_physical;
use crate::{bits, cases, field, square, world};
use landform::{ChunkOptions, Chunker, Edit, Region, World};
use proptest::prelude::*;

/// A lake at 20 m, in a plain at 24 m.
fn lakeside() -> World {
    world(
        "World(version: 3, height: [Constant(value: 24), Lake(center: (0, 0), radius: 60, level: 20)])",
    )
}

/// A river that runs south down a V-shaped valley, and falls by 5%.
pub fn valley() -> World {
    world(
        "World(version: 3, height: [Plane(from: (0, 500), to: (0, -500), range: (30, 80)),
        Line(points: [(0, -900), (0, 900)], width: 2, blend: 60, value: -12), River(points: [(0, -480), (0, 480)], width: 6)])",
    )
}

/// A dam across that valley at z = 0, whose crest is 4 m above the river.
pub fn dam(valley: &World) -> Edit {
    let crest = f64::from(valley.water_level_at(0.0, 0.0).unwrap()) + 4.0;
    Edit::flatten(Region::line([[-45.0, 0.0], [45.0, 0.0]], 3.0), crest).blend(4.0)
}

fn canal(from: [f64; 2], to: [f64; 2], floor: f64) -> Edit {
    Edit::flatten(Region::line([from, to], 3.0), floor).blend(4.0)
}

#[test]
fn a_canal_from_a_lake_fills_to_its_level_and_one_that_is_cut_off_stays_dry() {
    let plain = lakeside();
    let world = edited(
        &plain,
        [canal([0.0; 2], [200.0, 40.0], 18.0), canal([0.0, 120.0], [90.0, 120.0], 18.0)],
    );
    assert_eq!(world.water_level_at(190.0, 38.0), Some(20.0));
    assert_eq!(world.field_at("lake", 190.0, 38.0).unwrap(), 2.0);
    assert_eq!(world.water_level_at(50.0, 120.0), None);
    assert_physical(&world, &square([0.0, -60.0], 1.7, 130));
    let still = edited(&plain, [canal([0.0; 2], [200.0, 40.0], 18.0).moves_water(false)]);
    assert_eq!(still.water_level_at(190.0, 38.0), None);
}

#[test]
fn a_long_canal_ends_at_a_bank_256_m_from_the_shore() {
    let plain = lakeside();
    let shore = (0..).map(f64::from).find(|&x| plain.water_level_at(x, 0.0).is_none()).unwrap();
    let world = edited(&plain, [canal([0.0; 2], [900.0, 0.0], 18.0)]);
    let end = (0..).map(f64::from).find(|&x| world.water_level_at(x, 0.0).is_none()).unwrap();
    assert!((253.0..=260.0).contains(&(end - shore)), "{shore} {end}");
    assert!(world.height_at(end, 0.0) > 20.0 && world.height_at(end + 9.0, 0.0) == 18.0);
    assert_eq!(world.water_level_at(end + 9.0, 0.0), None);
    assert_physical(&world, &square([end - 20.3, -20.3], 0.4, 100));
}

#[test]
fn a_canal_from_a_river_takes_its_level_there_and_never_tops_the_land_beside_it() {
    let plain = valley();
    let level = plain.water_level_at(0.0, 100.0).unwrap();
    let down =
        Edit::dig(Region::line([[0.0, 200.0], [12.0, 215.0], [12.0, 330.0]], 3.0), 3.0).blend(3.0);
    let world = edited(&plain, [canal([0.0, 100.0], [90.0, 100.0], f64::from(level) - 1.5), down]);
    assert!((world.water_level_at(85.0, 100.0).unwrap() - level).abs() < 0.3);
    let levels: Vec<_> =
        (22..33).map(|z| world.water_level_at(12.0, 10.0 * f64::from(z))).collect();
    assert!(levels.is_sorted_by(|a, b| a >= b && b.is_some()), "{levels:?}");
    assert!(levels[10].unwrap() <= plain.height_at(12.0, 320.0));
    assert_physical(&world, &square([-20.0, 80.0], 1.3, 200));
}

#[test]
fn the_sea_enters_what_is_dug_from_the_coast_but_no_pit_inland() {
    let plain = world(
        "World(version: 3, height: [Plane(from: (-900, 0), to: (900, 0), range: (-45, 45))])",
    );
    let pit = Edit::dig(Region::circle([300.0, 0.0], 20.0), 30.0).blend(9.0);
    let world = edited(&plain, [canal([-30.0, 80.0], [99.0, 80.0], -2.0), pit.clone()]);
    assert_eq!(
        [world.water_level_at(95.0, 80.0), world.water_level_at(300.0, 0.0)],
        [Some(0.0), None]
    );
    assert_eq!(world.field_at("sea", 95.0, 80.0).unwrap(), 2.0);
    assert_physical(&world, &square([-40.0, -40.0], 2.3, 170));
    assert_eq!(edited(&plain, [pit.moves_water(false)]).water_level_at(300.0, 0.0), Some(0.0));

    let chunker = Chunker::new(&world, ChunkOptions::new().water(true)).unwrap();
    let needs_plane =
        |x| chunker.chunk(chunker.locate(x, 0.0, 0).unwrap().0).unwrap().water.needs_sea_plane;
    assert_eq!([-200.0, 300.0].map(needs_plane), [true, false]);
}

#[test]
fn a_dam_holds_a_pond_just_under_its_crest_unless_it_has_a_gap() {
    let plain = valley();
    let world = edited(&plain, [dam(&plain)]);
    let crest = world.height_at(0.0, 0.0);
    for [x, z] in [[0.0, -10.0], [9.0, -20.0], [0.0, -60.0]] {
        assert!((0.0..0.2).contains(&(crest - world.water_level_at(x, z).unwrap())), "{x},{z}");
        assert!(
            world.field_at("lake", x, z).unwrap() > 0.0
                && world.field_at("current", x, z).unwrap() == 0.0
        );
    }
    for z in [-200.0, 30.0] {
        assert_eq!(world.water_level_at(0.0, z), plain.water_level_at(0.0, z));
    }
    let grid = square([-70.0, -120.0], 1.1, 140);
    assert_physical(&world, &grid);
    check_paths("a pond", &world, &square([-70.0, -120.0], 3.7, 39));
    let gap = canal([0.0, -9.0], [0.0, 9.0], f64::from(plain.height_at(0.0, 9.0)));
    assert_eq!(edited(&plain, [dam(&plain), gap]).water_level_at(9.0, -20.0), None);
}

#[test]
fn water_is_poured_and_drained_behind_banks_in_their_order() {
    let plain = lakeside();
    let basin = || Region::circle([200.0, 0.0], 15.0);
    let mut edits = vec![Edit::drain(disc(20.0)), Edit::pour(basin(), 26.0)];
    let world = edited(&plain, edits.clone());
    let levels = |world: &World| [0.0, 35.0, 200.0, 230.0].map(|x| world.water_level_at(x, 0.0));
    assert_eq!(levels(&world), [None, Some(20.0), Some(26.0), None]);
    assert_eq!(world.height_at(0.0, 0.0), plain.height_at(0.0, 0.0));
    assert!(world.height_at(22.0, 0.0) > 20.0 && world.height_at(217.0, 0.0) > 26.0);
    assert_physical(&world, &square([-30.0, -130.0], 1.3, 200));

    edits.extend([Edit::drain(Region::circle([200.0, 0.0], 25.0)), Edit::pour(disc(9.0), 15.0)]);
    let world = edited(&plain, edits);
    assert_eq!(levels(&world), [Some(15.0), Some(20.0), None, None]);
    assert_eq!(world.height_at(217.0, 0.0), 24.0);
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn random_digging_beside_eroded_rivers_keeps_the_rules_and_the_bits_of_any_window(
        far: bool,
        strokes in prop::collection::vec((prop::array::uniform4(-50.0..50.0), -4.0..4.0, 0..9u8), 3..12),
    ) {
        let plain = world("World(version: 3, height: [Noise(size: 2500, range: (-20, 260)), Erode(cell: 16)])");
        let middle = if far { 1e9 } else { 0.0 };
        let [x, level, z] = plain.nearest(landform::Target::River, middle, middle, 3000.0).unwrap().unwrap();
        let edit = |([a, b, c, d], by, kind): ([f64; 4], f64, u8)| {
            let line = Region::line([[x + a, z + b], [x + c, z + d]], 5.0);
            match kind {
                0 => Edit::drain(line),
                1 => Edit::pour(line, level + by),
                2..5 => Edit::flatten(line, level + by),
                _ => Edit::raise(line, by),
            }
            .blend(8.0)
        };
        let edits: Vec<_> = strokes.into_iter().map(edit).collect();
        let world = edited(&plain, edits.clone());
        let grid = square([x - 90.0, z - 90.0], 1.5, 120);
        assert_physical(&world, &grid);
        // Another store, which first sees the world with one edit fewer.
        let fresh = World::new(plain.recipe()).unwrap();
        field(&edited(&fresh, edits[1..].to_vec()), "water", &grid);
        prop_assert!(bits(&field(&edited(&fresh, edits), "water", &grid)) == bits(&field(&world, "water", &grid)));
    }
}
