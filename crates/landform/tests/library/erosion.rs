//! Version 1's erosion: rivers, lakes and the land that they leave.

use crate::conformance::check_paths;
use crate::{bits, correlation, extremes, heights, square, stack_of_version_1 as stack};
use landform::{Error, Loader, Mouth, World};

const LAND: &str = "Noise(size: 3200, octaves: 8), Power(exponent: 2)";
const METRES: &str = "Remap(from: (0.02, 0.6), to: (0, 900))";
const ALL: [[f64; 2]; 2] = [[-4500.0; 2], [4500.0; 2]];

fn island(erode: &str) -> World {
    stack(&format!("{LAND}, Island(radius: 4450, inner: 0.25), {METRES}, {erode}"))
}

fn archipelago(loader: Loader) -> World {
    let islands = "Islands(spacing: 4000, radius: (1800, 3000), inner: 0.2, ragged: 0.2)";
    loader
        .ron(&format!(
            "World(height: [{LAND}, {islands}, {METRES}, Erode(resolution: 64, lakes: 1)])"
        ))
        .unwrap()
}

#[test]
fn erosion_keeps_the_shape_and_the_peak_and_drains_the_pits() {
    let grid = square([-4500.0; 2], 45.0, 200);
    let pits = |land: &[f32]| {
        let is_pit = |at: &usize| {
            land[*at] > 0.0
                && [1, 199, 200, 201]
                    .iter()
                    .all(|by| land[at - by] > land[*at] && land[at + by] > land[*at])
        };
        (201..land.len() - 201).filter(is_pit).count()
    };
    for seed in 0..4 {
        let [before, after] = ["", "Erode(resolution: 256)"]
            .map(|erode| heights(&island(erode).with_seed(seed), &grid));
        assert!((0.9..0.999).contains(&correlation(&before, &after)));
        assert!((extremes(&after)[1] / extremes(&before)[1] - 1.0).abs() < 0.1);
        assert!(pits(&after) * 3 < pits(&before), "{} pits of {}", pits(&after), pits(&before));
    }
}

#[test]
fn rivers_only_fall_and_end_in_the_sea_a_lake_or_another_river() {
    for (seed, lakes) in [(0, 0), (1, 0), (2, 1), (3, 1)] {
        let world = island(&format!("Erode(resolution: 256, lakes: {lakes})")).with_seed(seed);
        let (rivers, pools) =
            (world.rivers(ALL[0], ALL[1]).unwrap(), world.lakes(ALL[0], ALL[1]).unwrap());
        assert!(rivers.len() > 10 && pools.is_empty() == (lakes == 0));
        for river in &rivers {
            assert!(
                river.points.is_sorted_by(
                    |a, b| a.position[1] >= b.position[1] && a.discharge <= b.discharge
                )
            );
            let end = river.points.last().unwrap().position;
            assert!(
                match river.mouth {
                    Mouth::Sea => end[1] == 0.0,
                    Mouth::Lake =>
                        pools.iter().any(|lake| (f64::from(lake.level) - end[1]).abs() < 1e-2),
                    Mouth::River => rivers.iter().any(|other| other != river
                        && other.points.iter().any(|point| point.position == end)),
                    _ => false,
                },
                "{:?} at {end:?}",
                river.mouth
            );
        }
        let points: Vec<_> = rivers
            .iter()
            .flat_map(|river| &river.points)
            .filter(|point| point.width > 4.0)
            .collect();
        let is_wet = |point: &&&landform::RiverPoint| {
            let [x, y, z] = point.position;
            world.water_level_at(x, z).is_some_and(|level| (f64::from(level) - y).abs() < 2.0)
        };
        assert!(points.iter().filter(is_wet).count() * 100 > points.len() * 97);
    }
}

#[test]
fn a_lake_is_level_and_nothing_grows_in_water() {
    let recipe = island("Erode(resolution: 256, lakes: 1)")
        .recipe()
        .clone()
        .seed(2)
        .scatter([landform::recipe::Scatter::new("tree", 20.0)]);
    let world = World::new(&recipe).unwrap();
    for lake in world.lakes(ALL[0], ALL[1]).unwrap() {
        let [x, z] = lake.deepest;
        assert_eq!(
            [world.water_level_at(x, z), world.water_level_at(x + 3.0, z - 3.0)],
            [Some(lake.level); 2]
        );
        assert!((world.height_at(lake.outlet[0], lake.outlet[1]) - lake.level).abs() < 12.0);
    }
    let trees = world.scatter([-2000.0; 2], [2000.0; 2]).unwrap();
    assert!(
        trees.len() > 1000
            && trees
                .iter()
                .all(|tree| world.water_level_at(tree.position[0], tree.position[2]).is_none())
    );
}

#[test]
fn the_law_holds_for_any_cache_order_and_distance() {
    for corner in [-6000.0, 1e9] {
        let (roomy, grid) = (archipelago(Loader::new()), square([corner; 2], 150.0, 80));
        check_paths("eroded islands", &roomy, &grid);
        let (cramped, expected) =
            (archipelago(Loader::new().bake_memory_mib(0)), heights(&roomy, &grid));
        let rows = (0..80)
            .rev()
            .step_by(9)
            .map(|row| (row, heights(&cramped, &grid.window([0, row as i64], [80, 1]).unwrap())));
        rows.for_each(|(row, found)| assert!(bits(&found) == bits(&expected[row * 80..][..80])));
        let mut threaded = vec![0.0; grid.count()];
        archipelago(Loader::new()).par_fill_heights(&grid, &mut threaded).unwrap();
        assert!(bits(&threaded) == bits(&expected));
        assert!(heights(&roomy.preview(&roomy.unbaked_shader_data()), &grid) != expected);
        let [from, to] = grid.corners();
        assert!(heights(&roomy.preview(&roomy.shader_data(from, to).unwrap()), &grid) == expected);
    }
}

#[test]
fn there_is_no_step_at_the_edge_of_a_bake() {
    let land = "Noise(size: 3000, octaves: 4, range: (100, 700))";
    let (plain, eroded) =
        (stack(land), stack(&format!("{land}, Erode(area: (extent: 4000), resolution: 128)")));
    for world in [eroded.clone(), archipelago(Loader::new())] {
        for z in [-1500.0, 0.0, 700.0, 1990.0] {
            // A cliff gets gentler as the samples close in on it, and a step does not.
            let line = |x, spacing, count| {
                heights(&world, &landform::Grid::new([x, z], spacing, [count, 1]).unwrap())
            };
            for (index, three) in line(-6000.0, 0.125, 96_000).windows(3).enumerate() {
                if (three[0] - 2.0 * three[1] + three[2]).abs() > 0.02 {
                    let x = -6000.0 + index as f64 * 0.125;
                    let close = line(x, 0.125 / 256.0, 513);
                    assert!(
                        close.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02),
                        "at {x}, {z}"
                    );
                }
            }
        }
    }
    assert_eq!(eroded.height_at(2000.0, 5.0), plain.height_at(2000.0, 5.0));
    assert!((eroded.height_at(0.0, 5.0) - plain.height_at(0.0, 5.0)).abs() > 0.1);
    assert!(
        eroded.rivers(ALL[0], ALL[1]).unwrap().iter().any(|river| river.mouth == Mouth::Border)
    );
}

#[test]
fn all_sea_all_land_dead_flat_and_a_spike_are_sane() {
    let grid = square([-600.0; 2], 10.0, 121);
    for (land, stays) in [
        ("Noise(size: 300, range: (-90, -10))", true),
        ("Constant(value: 50)", true),
        ("Constant(value: 0)", true),
        ("Noise(size: 300, range: (500, 600))", false),
        ("Constant(value: 900), Island(radius: 12, inner: 0, floor: -5)", false),
    ] {
        let eroded =
            stack(&format!("{land}, Erode(area: (extent: 1000), resolution: 96, lakes: 1)"));
        let (before, after) = (heights(&stack(land), &grid), heights(&eroded, &grid));
        let ([least, most], [lowest, highest]) = (stack(land).bounds(), extremes(&after));
        assert!(
            after.iter().all(|height| height.is_finite()) && least <= lowest && highest <= most,
            "{land}"
        );
        assert_eq!(before == after, stays, "{land}");
        // A spike that is one cell wide is worn down to a stump in its place. Its coast moves by
        // less than a cell.
        for index in (0..after.len()).filter(|&index| (before[index] > 0.0) != (after[index] > 0.0))
        {
            let beside = [index - 121, index - 1, index + 1, index + 121];
            assert!(
                beside.iter().any(|&next| (before[next] > 0.0) == (after[index] > 0.0)),
                "{land}"
            );
        }
        assert!(
            correlation(&before, &after) > 0.7 || stays || after[60 * 121 + 60] == highest,
            "{land}"
        );
    }
}

#[test]
fn amount_zero_changes_nothing() {
    let grid = square([-3000.0; 2], 100.0, 60);
    assert!(heights(&island("Erode(amount: 0)"), &grid) == heights(&island(""), &grid));
}

#[test]
fn hard_rock_stands_steeper_than_soft_whichever_side_it_is_on() {
    let east_over_west = |range: &str| {
        let rock = format!(
            r#"World(fields: {{"rock": [Plane(from: (-50, 0), to: (50, 0), range: {range})]}},"#
        );
        let erode = r#"Erode(resolution: 128, detail: 0, hardness: "rock")"#;
        let text = island("Erode()").text().replace("Erode()", erode).replace("World(", &rock);
        let world = World::from_ron(&text).unwrap();
        let [west, east] = [-2500.0, 300.0].map(|x| {
            let land = heights(&world, &square([x, -1100.0], 22.0, 100));
            land.chunks(100)
                .flat_map(|row| row.windows(2))
                .map(|pair| (pair[0] - pair[1]).abs())
                .sum::<f32>()
        });
        east / west
    };
    let [hard_east, even, hard_west] = ["(0, 1)", "(0.5, 0.5)", "(1, 0)"].map(east_over_west);
    assert!(hard_east > 1.1 * even && even > 1.1 * hard_west, "{hard_east}, {even}, {hard_west}");
}

#[test]
fn steps_below_erode_read_what_it_fills_and_need_no_new_bake() {
    let erode = "Erode(resolution: 96, lakes: 1)";
    let plain = island(erode);
    let grid = square([-3000.0; 2], 150.0, 40);
    let before = heights(&plain, &grid);
    // A step eases out at rivers.
    let rivers = plain.rivers(ALL[0], ALL[1]).unwrap();
    let is_by_a_river = |[x, z]: [f64; 2]| {
        let mut places = rivers.iter().flat_map(|river| &river.points).map(|point| point.position);
        places.any(|at| libm::hypot(at[0] - x, at[2] - z) < 150.0)
    };
    for name in ["wetness", "sediment", "discharge", "water"] {
        let text =
            island(&format!(r#"{erode}, Constant(value: 3), Use(field: "{name}", scale: 2)"#));
        let through_a_field = text
            .text()
            .replace(name, "own")
            .replace("World(", &format!(r#"World(fields: {{"own": [Use(field: "{name}")]}},"#));
        for text in [text.text(), &through_a_field] {
            let after = heights(&plain.loader().ron(text).unwrap(), &grid);
            for (index, (before, after)) in before.iter().zip(after).enumerate() {
                let [x, z] = grid.position(index % 40, index / 40);
                let error = before + 3.0 + 2.0 * plain.field_at(name, x, z).unwrap() - after;
                assert!(error.abs() < 1e-3 || is_by_a_river([x, z]));
            }
        }
    }
    // The steps add only the tiles of the distance to lakes, as they do in a store of their own.
    let alone = island(&format!("{erode}, Constant(value: 3), Use(field: \"water\")"));
    heights(&alone, &grid);
    assert_eq!(plain.tile_usage().made, alone.tile_usage().made);
    let muted = island(r#"Erode(muted: true), Use(field: "wetness")"#);
    assert!(heights(&muted, &grid) == heights(&island(""), &grid));
}

#[test]
fn water_keeps_its_level_and_its_shore_under_later_steps() {
    let erode = "Erode(resolution: 256, lakes: 1)";
    let plain = island(erode).with_seed(2);
    let [lowered, raised] = [-4, 4].map(|by| {
        let recipe = island(&format!("{erode}, Constant(value: {by})")).recipe().clone();
        plain.loader().recipe(&recipe.seed(2)).unwrap()
    });
    let [from, to] = plain.lakes(ALL[0], ALL[1]).unwrap()[0].corners;
    let grid = square(from.map(|at| at - 50.0), (to[0] - from[0] + 100.0) / 60.0, 60);
    let mut kinds = std::collections::BTreeSet::new();
    for [x, z] in (0..3600).map(|index| grid.position(index % 60, index / 60)) {
        let level = plain.water_level_at(x, z);
        if plain.height_at(x, z) > 4.0 {
            assert_eq!(lowered.water_level_at(x, z), level);
            let left = level.filter(|&level| level > raised.height_at(x, z));
            assert_eq!(raised.water_level_at(x, z), left);
            kinds.insert((level.is_some(), left.is_some()));
        }
    }
    assert_eq!(kinds.len(), 3, "it should meet dry land, shallows and deep water");
}

#[test]
fn preparing_reports_its_progress_and_can_be_cancelled() {
    let (world, shares) = (island("Erode(resolution: 96)"), std::sync::Mutex::new(vec![]));
    assert!(matches!(world.prepare(ALL[0], ALL[1], |share| share < 0.3), Err(Error::Cancelled)));
    let note = |share| {
        shares.lock().unwrap().push(share);
        true
    };
    world.prepare(ALL[0], ALL[1], note).unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.len() > 4 && shares.is_sorted() && shares[shares.len() - 1] > 0.999);
    assert_eq!(world.height_at(0.0, 0.0), island("Erode(resolution: 96)").height_at(0.0, 0.0));
}
