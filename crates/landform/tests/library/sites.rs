//! Sites, and the networks of roads between them.

use crate::roads::assert_graded;
use crate::{bits, field, heights, refusal, square, world};
use landform::{Place, RoadCourse, World};
use std::collections::BTreeSet;

const REACH: f64 = 1500.0;

fn shire(seed: u64) -> World {
    world(&format!(
        r#"World(version: 3, seed: {seed}, height: [Noise(size: 5000, range: (10, 190)), Erode(cell: 16)],
            scatter: [(name: "oak", spacing: 9)],
            sites: [(name: "village", spacing: 1500)], networks: [(between: "village", steepest: 9)])"#
    ))
}

/// Hills with no erosion, which are quick to plan on.
fn downs(sites: &str, networks: &str) -> World {
    world(&format!(
        "World(version: 3, seed: 2, height: [Noise(size: 2500, octaves: 4, range: (-30, 120))], sites: [{sites}], networks: [{networks}])"
    ))
}

fn around(world: &World, middle: f64, reach: f64) -> (Vec<Place>, Vec<RoadCourse>) {
    let [from, to] = [[middle - reach; 2], [middle + reach; 2]];
    (world.sites(from, to).unwrap(), world.roads(from, to).unwrap())
}

fn apart([x, _, z]: [f64; 3], other: [f64; 3]) -> f64 {
    libm::hypot(x - other[0], z - other[2])
}

fn on_pad(site: &Place) -> impl Iterator<Item = [f64; 2]> {
    (0..300).map(|index| {
        let (sin, cos) = libm::sincos(2.4 * f64::from(index));
        let out = f64::from(site.radius) * (f64::from(index) / 299.0).sqrt();
        [site.position[0] + out * cos, site.position[2] + out * sin]
    })
}

#[test]
fn over_ten_seeds_pads_are_level_and_dry_and_roads_are_graded_and_dam_nothing() {
    let [mut all, mut linked, mut bridges] = [0; 3];
    for seed in 0..10 {
        let world = shire(seed);
        let (sites, roads) = around(&world, 0.0, REACH);
        for site in &sites {
            for [x, z] in on_pad(site) {
                assert!(
                    (f64::from(world.height_at(x, z)) - site.position[1]).abs() < 1e-3,
                    "{seed}: {site:?}"
                );
                assert_eq!(world.water_level_at(x, z), None, "{seed}: {site:?}");
            }
            let [x, _, z] = site.position;
            let trees = world.scatter([x - 60.0, z - 60.0], [x + 60.0, z + 60.0]).unwrap();
            assert!(
                trees.iter().all(|tree| apart(tree.position, site.position) > site.radius.into())
            );
            all += 1;
            linked +=
                usize::from(roads.iter().any(|road| {
                    road.points.iter().any(|&point| apart(point, site.position) < 1.0)
                }));
        }
        for road in &roads {
            assert_graded(&world, road, 9.0);
            let is_on_deck = |point: &[f64; 3]| {
                road.crossings.iter().any(|crossing| road.deck(crossing).contains(point))
            };
            let mut resting = road.points.iter().filter(|point| !is_on_deck(point));
            assert!(
                resting.all(|&[x, y, z]| (f64::from(world.height_at(x, z)) - y).abs() <= 0.05),
                "{seed}"
            );
            bridges += road.crossings.len();
        }
        let grid = square([-REACH; 2], 5.0, 601);
        let mut bare = world.recipe().clone();
        (bare.sites, bare.networks) = (vec![], vec![]);
        let bare = world.loader().recipe(&bare).unwrap();
        let [own, before] = [&world, &bare].map(|world| field(world, "river", &grid));
        assert_eq!(world.audit(&grid, |_| true).unwrap().faults.len(), 0, "{seed}");
        assert!(own.iter().zip(&before).all(|(own, before)| (own - before).abs() < 1e-3), "{seed}");
    }
    assert!(all >= 30 && 10 * linked >= 9 * all && bridges > 0, "{linked} of {all}, {bridges}");
}

#[test]
fn they_are_the_same_in_any_window_and_order_of_discovery_also_far_out() {
    for middle in [0.0, 1e9] {
        let [whole, piecemeal] = [(); 2].map(|()| shire(3));
        let (sites, roads) = around(&whole, middle, REACH);
        assert!(!sites.is_empty() && !roads.is_empty());
        let mut found = Vec::new();
        for [x, z] in [[0.0, 0.0], [-REACH, 0.0], [0.0, -REACH], [-REACH, -REACH]]
            .map(|corner| corner.map(|at| middle + at))
        {
            piecemeal.height_at(x + 4000.0, z);
            found.extend(piecemeal.sites([x, z], [x + REACH, z + REACH]).unwrap());
        }
        assert!(found.len() == sites.len() && found.iter().all(|site| sites.contains(site)));
        assert_eq!(around(&piecemeal, middle, REACH).1, roads);
        let [x, _, z] = sites[0].position.map(f64::round);
        let grid = square([x - 128.0, z - 128.0], 4.0, 65);
        let points: Vec<_> =
            crate::positions(&grid).map(|[x, z]| piecemeal.height_at(x, z)).collect();
        assert_eq!(bits(&heights(&whole, &grid)), bits(&points));
    }
}

#[test]
fn a_site_meets_its_limits_and_keeps_its_id_on_coarse_land() {
    let world = downs(
        r#"(name: "fort", spacing: 2000, above: 60), (name: "farm", spacing: 700, near: ["fort"], within: 600),
           (name: "hut", spacing: 1000, radius: 10, near: ["coast"], within: 150)"#,
        "",
    );
    let sites = around(&world, 0.0, 9000.0).0;
    let of_kind = |kind: usize| sites.iter().filter(move |site| site.kind == kind);
    assert!((0..3).all(|kind| of_kind(kind).count() > 5));
    assert!(of_kind(0).all(|fort| fort.position[1] > 59.0));
    for [x, _, z] in of_kind(1).map(|farm| farm.position) {
        assert!(world.nearest_site(Some("fort"), x, z, 900.0).unwrap().is_some());
    }
    for [x, _, z] in of_kind(2).map(|hut| hut.position) {
        assert!(
            field(&world, "water", &square([x - 250.0, z - 250.0], 10.0, 51))
                .iter()
                .any(|&depth| depth > 0.0)
        );
    }
    let planned: BTreeSet<_> =
        around(&world.coarse(100.0).unwrap(), 0.0, 10_000.0).0.iter().map(|site| site.id).collect();
    assert!(
        sites.iter().all(|site| planned.contains(&site.id) && (0.0..=1.0).contains(&site.score))
    );
    assert_eq!(BTreeSet::from_iter(sites.iter().map(|site| site.id)).len(), sites.len());
}

#[test]
fn a_peak_is_the_highest_ground_around_and_a_harbour_lies_on_the_shore() {
    let world = downs(
        r#"(name: "top", spacing: 2000, landmark: Peak), (name: "port", spacing: 2000, landmark: Harbour)"#,
        "",
    );
    let sites = around(&world, 0.0, 8000.0).0;
    for site in &sites {
        let [x, y, z] = site.position;
        let near = |reach: f64| {
            crate::extremes(&heights(&world, &square([x - reach, z - reach], reach / 20.0, 41)))
        };
        assert!(
            if site.kind == 0 { f64::from(near(50.0)[1]) < y + 1.0 } else { near(350.0)[0] < 0.0 },
            "{site:?}"
        );
    }
    assert!((0..2).all(|kind| sites.iter().any(|site| site.kind == kind)));
}

#[test]
fn stated_sites_are_joined_and_an_island_is_left_out_without_an_error() {
    let world = world(
        r#"World(version: 3, height: [Constant(value: -20), Circle(center: (0, 0), radius: 1500, blend: 10, value: 29), Circle(center: (2600, 0), radius: 300, blend: 10, value: 29)],
            sites: [(name: "town", spacing: 2000, chance: 0, at: [(-700, 100), (800, -50), (2600, 0)])], networks: [(between: "town")])"#,
    );
    let (sites, roads) = around(&world, 0.0, 3500.0);
    assert_eq!((sites.len(), roads.len()), (3, 1));
    assert_eq!(
        [roads[0].points[0], *roads[0].points.last().unwrap()],
        [[-700.0, 9.0, 100.0], [800.0, 9.0, -50.0]]
    );
}

#[test]
fn a_great_road_joins_towns_300_km_apart() {
    let world = world(
        r#"World(version: 3, height: [Noise(size: 40000, range: (20, 500))],
            sites: [(name: "city", spacing: 200000, chance: 0, at: [(1000, 1000), (301000, 21000)])], networks: [(between: "city")])"#,
    );
    let plans = world.coarse(500.0).unwrap().roads([-1e5; 2], [4e5, 1e5]).unwrap();
    assert_eq!(plans.len(), 1);
    assert!(apart(plans[0].points[0], *plans[0].points.last().unwrap()) > 3e5);
    let rough = world.coarse(3000.0).unwrap().roads([-1e5; 2], [4e5, 1e5]).unwrap();
    assert!(rough.len() == 1 && 8 * rough[0].points.len() < plans[0].points.len());
    let is_near_plan =
        |&at: &[f64; 3]| plans[0].points.iter().any(|&own| apart(own, at) < 12_000.0);
    assert!(rough[0].points.iter().all(is_near_plan));
    let [x, _, z] = plans[0].points[plans[0].points.len() / 2];
    let built = world.roads([x - 400.0, z - 400.0], [x + 400.0, z + 400.0]).unwrap();
    assert_eq!(built.len(), 1);
    assert_graded(&world, &built[0], 10.0);
}

#[test]
fn listing_sites_erodes_only_the_land_around_them() {
    let text = |sites: &str| {
        format!(
            "World(version: 3, height: [Noise(size: 9000, range: (10, 300)), Erode(cell: 8)], sites: [{sites}])"
        )
    };
    let [listed, filled] =
        [r#"(name: "town", spacing: 5000)"#, ""].map(|sites| world(&text(sites)));
    assert!(!listed.sites([0.0; 2], [1e4; 2]).unwrap().is_empty());
    let _ = filled
        .jobs([0.0; 2], [1e4; 2])
        .map(|jobs| while jobs.next_job().is_some_and(|job| job.run().is_ok()) {});
    assert!(listed.tile_usage().made < filled.tile_usage().made);
}

#[test]
fn mistakes_name_their_cause() {
    let refused =
        |rest: &str| refusal(&format!("World(version: 3, height: [Noise(size: 900)], {rest})"));
    assert!(
        refused(r#"sites: [(name: "town", spacing: 900)], networks: [(between: "twon")]"#)
            .contains("town")
    );
    assert!(
        refused(r#"sites: [(name: "a", spacing: 900, near: ["b"]), (name: "b", spacing: 900)]"#)
            .contains("move that one up")
    );
    assert!(refused(r#"sites: [(name: "a", spacing: 100, radius: 90)]"#).contains("crowd"));
    let wide = downs(r#"(name: "a", spacing: 500)"#, "").sites([-1e7; 2], [1e7; 2]);
    assert!(wide.unwrap_err().to_string().contains("in parts"));
}

#[test]
fn a_pond_that_an_embankment_fills_is_not_listed() {
    let world = world(
        r#"World(
            version: 3,
            seed: 30,
            height: [Noise(size: 2500, range: (-40, 250)), Erode()],
            sites: [(name: "village", spacing: 1200)],
            networks: [(between: "village")],
        )"#,
    );
    let mut bare = world.recipe().clone();
    (bare.sites, bare.networks) = (vec![], vec![]);
    let bare = world.loader().recipe(&bare).unwrap();
    let buried = |listing: &World| {
        let lakes = listing.lakes([0.0, -700.0], [200.0, -500.0]).unwrap();
        let is_dry = |[x, z]: [f64; 2]| world.water_level_at(x, z).is_none();
        lakes.iter().filter(|lake| is_dry(lake.deepest)).count()
    };
    assert!(buried(&bare) > 0);
    assert_eq!(buried(&world), 0);
}

#[test]
fn a_road_that_has_too_little_room_to_climb_swings_from_side_to_side() {
    let world = world(
        r#"World(
            version: 3,
            seed: 35,
            height: [Noise(size: 2500, range: (-40, 250)), Erode()],
            sites: [(name: "village", spacing: 1200)],
            networks: [(between: "village")],
        )"#,
    );
    // These two joints are 330 m apart, and one lies 84 m above the other.
    let joints = [[713.0, 0.0, 1280.0], [969.0, 0.0, 1485.0]];
    let passes = |road: &&RoadCourse| {
        joints.iter().all(|&joint| road.points.iter().any(|&point| apart(point, joint) < 5.0))
    };
    let roads = world.roads([650.0, 1200.0], [1000.0, 1550.0]).unwrap();
    assert_graded(&world, roads.iter().find(passes).expect("the road has no gap"), 10.0);
}
