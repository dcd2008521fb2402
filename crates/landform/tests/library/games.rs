//! Sight lines, ways, minimaps and scatter that keeps clear.

use crate::{HILLS, refusal, square, stack, world};
use landform::{Edit, Grid, Region, Site, Walker, World};
use landform_noise::engine::derive_seed;

const OLD_ISLAND: &str = include_str!("../version1/island.ron");

fn random(case: u64, part: u64) -> f64 {
    (derive_seed(case, part) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

#[test]
fn of_ten_thousand_sight_lines_none_that_is_blocked_is_missed() {
    let worlds = [world(OLD_ISLAND), World::preset("island").unwrap().with_seed(9)];
    let hit = worlds[0].raycast([-962.277, 607.202, 1070.952], [-47.515, 14.9, -36.638], 62.0);
    assert!((hit.unwrap().unwrap().distance - 1.7).abs() < 0.1);
    for (world, [east, south]) in worlds.iter().zip([[-900.0, 900.0], [1200.0, 900.0]]) {
        let sampler = world.sampler(&[landform::Channel::Height]).unwrap();
        let mut blocked = 0;
        for case in 0..5000 {
            let eye = |x: f64, z: f64| [x, f64::from(world.height_at(x, z)) + 1.7, z];
            let from = eye(east + 500.0 * random(case, 0), south + 500.0 * random(case, 1));
            let to = eye(from[0] + 45.0 * random(case, 2), from[2] + 45.0 * random(case, 3));
            let way = [0, 1, 2].map(|axis| to[axis] - from[axis]);
            let length = libm::hypot(libm::hypot(way[0], way[2]), way[1]);
            let count = (length / 0.03) as usize + 1;
            let along = |index: usize| {
                [0, 1, 2].map(|axis| from[axis] + way[axis] * index as f64 / count as f64)
            };
            let points: Vec<_> = (0..count).map(along).map(|[x, _, z]| [x, z]).collect();
            let mut ground = vec![0.0; count];
            sampler.fill_points(&points, &mut [&mut ground]).unwrap();
            let under = (0..count).find(|&index| f64::from(ground[index]) > along(index)[1] + 0.05);
            let hit = world.raycast(from, way, length).unwrap();
            if let Some(index) = under {
                blocked += 1;
                assert!(
                    hit.is_some_and(|hit| hit.distance <= length * index as f64 / count as f64),
                    "{case}"
                );
            }
            assert!(hit.is_none_or(|hit| {
                (eye(hit.position[0], hit.position[2])[1] - 1.7 - hit.position[1]).abs() < 0.01
            }));
        }
        assert!((500..4500).contains(&blocked), "{blocked}");
    }
}

#[test]
fn a_ray_finds_a_thin_wall_and_an_endless_one_is_refused_promptly() {
    let wall = Edit::raise(Region::rectangle([77.7, 0.0], [0.4, 9.0], 0.0), 3.0);
    let flat = stack("Constant(value: 0)").with_edits(&[wall].into_iter().collect()).unwrap();
    let hit = flat.raycast([0.0, 1.7, 0.0], [1.0, 0.0, 0.0], f64::INFINITY).unwrap().unwrap();
    assert!((hit.distance - 77.5).abs() < 1e-3);
    assert_eq!(flat.raycast([0.0, 1.7, 0.0], [-1.0, 0.0, 0.0], f64::INFINITY).unwrap(), None);

    let islands = world(include_str!("../version1/archipelago.ron"));
    let top = f64::from(islands.bounds()[1]);
    assert_eq!(
        islands.find_site(0.0, 0.0, &Site::new().above(top + 1.0).within(1e9)).unwrap(),
        None
    );
    assert_eq!(islands.tile_usage().made, 0);
    let error = islands.raycast([0.0, top - 1.0, 0.0], [1.0, 0.0, 0.0], f64::INFINITY).unwrap_err();
    assert!(error.to_string().contains("`max_distance`") && islands.tile_usage().made < 12);
}

#[test]
fn a_slope_can_be_measured_over_any_distance() {
    let step = stack("Plane(from: (-1, 0), to: (1, 0), range: (0, 2)), Clamp(min: 0, max: 2)");
    let slopes = [1.0, 20.0].map(|distance| step.slope_over(0.0, 5.0, distance));
    assert!((slopes[0] - 45.0).abs() < 1e-3 && (slopes[1] - 5.7106).abs() < 1e-3, "{slopes:?}");
    assert!(
        [0.0, -1.0, f64::NAN, 1e300]
            .iter()
            .all(|&distance| step.slope_over(0.0, 0.0, distance).is_nan())
    );
}

fn length(path: &[[f64; 3]]) -> f64 {
    path.windows(2).map(|pair| libm::hypot(pair[1][0] - pair[0][0], pair[1][2] - pair[0][2])).sum()
}

#[test]
fn a_way_goes_straight_or_round_what_bars_it_or_through_the_ford() {
    let find = |steps: &str, walker: &Walker| {
        let world = stack(&format!("Constant(value: 1), {steps}"));
        world.find_path([-200.0, 0.5], [201.0, 0.0], walker).unwrap()
    };
    let walker = Walker::new();
    let straight = find("", &walker).unwrap();
    assert_eq!(
        [straight[0], straight[straight.len() - 1]],
        [[-200.0, 1.0, 0.5], [201.0, 1.0, 0.0]]
    );
    assert!(length(&straight) < 401.1);
    // Two tangents and the arc between them are 451 m long.
    for value in [80, -80] {
        let round =
            find(&format!("Circle(center: (0, 0), radius: 100, value: {value})"), &walker).unwrap();
        assert!((451.0..475.0).contains(&length(&round)), "{}", length(&round));
    }
    let river = "Rectangle(center: (0, 0), extent: (40, 9000), blend: 20, value: -3)";
    assert_eq!(find(river, &walker), None);
    assert!(length(&find(river, &walker.clone().max_depth(3.0)).unwrap()) < 402.0);
    let ford =
        format!("{river}, Rectangle(center: (0, 300), extent: (90, 20), blend: 20, value: 1.8)");
    assert!(find(&ford, &walker).unwrap().iter().any(|point| point[2] > 280.0 && point[1] < 0.0));
    assert_eq!(find(&ford, &walker.clone().detour(100.0)), None);
    let far = stack("").find_path([0.0; 2], [1e7; 2], &walker);
    assert!(far.unwrap_err().to_string().contains("widen `spacing`"));
    assert!(stack("").find_path([0.0; 2], [9.0; 2], &walker.max_slope(f64::NAN)).is_err());
}

#[test]
fn a_minimap_is_lit_from_the_north_west_and_has_no_seams() {
    let map = |world: &World, grid: &Grid| {
        let mut pixels = vec![[0; 4]; grid.count()];
        world.fill_minimap(grid, &mut pixels).unwrap();
        pixels
    };
    let hill = stack("Constant(value: 1), Circle(center: (0, 0), radius: 9, blend: 60, value: 30)");
    let pixels = map(&hill, &square([-30.0; 2], 30.0, 3));
    assert!(pixels[0][1] > pixels[4][1] && pixels[4][1] > pixels[8][1]);
    assert_eq!(pixels[4], hill.color_at(0.0, 0.0).0);
    let world = world(HILLS);
    let grid = Grid::new([0.0; 2], 3.0, [20, 300]).unwrap();
    assert!(map(&world, &grid)[5000..] == map(&world, &grid.window([0, 250], [20, 50]).unwrap()));
    assert!(world.fill_minimap(&grid, &mut []).is_err());
}

#[test]
fn kinds_keep_clear_of_each_other_in_any_area_and_alone() {
    let text = |rock: &str, fern: &str| {
        let kinds = format!(
            r#"(name: "pine", spacing: 9), (name: "rock", spacing: 5, {rock}), (name: "fern", spacing: 3, {fern})"#
        );
        format!("World(height: [Constant(value: 1)], scatter: [{kinds}])")
    };
    let world =
        world(&text(r#"clear_of: ["pine"], clearance: 4"#, r#"clear_of: ["rock"], clearance: 2"#));
    let mut expected = crate::world(&text("", "")).scatter([-20.0; 2], [120.0; 2]).unwrap();
    for (kind, clearance) in [(1, 4.0), (2, 2.0)] {
        let others: Vec<_> =
            expected.iter().filter(|one| one.kind == kind - 1).map(|one| one.position).collect();
        let is_near = |[x, _, z]: [f64; 3]| {
            others.iter().any(|other| libm::hypot(other[0] - x, other[2] - z) < clearance)
        };
        assert!(
            expected.extract_if(.., |one| one.kind == kind && is_near(one.position)).count() > 50
        );
    }
    expected.retain(|one| [0, 2].iter().all(|&axis| (0.0..100.0).contains(&one.position[axis])));
    let ids = |all: &[landform::Instance]| {
        all.iter().map(|one| one.id).collect::<std::collections::BTreeSet<_>>()
    };
    let all = world.scatter([0.0; 2], [100.0; 2]).unwrap();
    assert_eq!(ids(&all), ids(&expected));
    expected.retain(|one| one.kind == 2);
    assert_eq!(ids(&world.scatter_of("fern", [0.0; 2], [100.0; 2]).unwrap()), ids(&expected));

    let felled = all.iter().filter(|one| one.kind == 0).map(Edit::remove).collect();
    let rest = world.with_edits(&felled).unwrap().scatter([0.0; 2], [100.0; 2]).unwrap();
    assert_eq!(rest, all[felled.len()..]);
    assert!(
        world.scatter_of("ferns", [0.0; 2], [1.0; 2]).unwrap_err().to_string().contains("`fern`")
    );
    assert!(refusal(&text(r#"clear_of: ["fern"]"#, "")).contains("up the list"));
    assert!(refusal(&text(r#"clear_of: ["pine"], clearance: 900"#, "")).contains("lower it"));
}
