//! What a game changes, and its saves.

use crate::conformance::check_paths;
use crate::{HILLS, bits, cases, extremes, field, heights, positions, square, stack, world};
use landform::{ChunkId, ChunkOptions, Chunker, Edit, Edits, Raster, Region, World};
use proptest::prelude::*;

const SLOPE: &str = "Plane(from: (-1000, 0), to: (1000, 0), range: (0, 1000))";

pub fn edited(world: &World, edits: impl IntoIterator<Item = Edit>) -> World {
    world.with_edits(&edits.into_iter().collect()).unwrap()
}

pub fn disc(radius: f64) -> Region {
    Region::circle([0.0; 2], radius)
}

fn ridge() -> Raster {
    Raster::new([3, 2], vec![0.0, 1.0, 2.0, 10.0, 11.0, 12.0]).unwrap()
}

/// One of each kind, by some random numbers from -1 to 1.
fn any_edit(world: &World, origin: f64, (kind, numbers): (u8, [f64; 5])) -> Edit {
    let [x, z] = [numbers[0], numbers[1]].map(|part| origin + 60.0 * part);
    let size = 11.0 + 10.0 * numbers[2];
    let corners = [[x, z], [x + size, z + 3.0], [x + 2.0, z - size]];
    let region = match kind / 8 {
        0 => Region::circle([x, z], size),
        1 => Region::rectangle([x, z], [size, 9.0], 90.0 * numbers[3]),
        2 => Region::polygon(corners),
        _ => Region::line(corners, 5.0),
    };
    let edit = match kind % 8 {
        0 => Edit::flatten(region, 50.0 * numbers[3]),
        1 | 2 => Edit::raise(region, 9.0 * numbers[3]),
        3 => Edit::smooth(world, region, 8.0).unwrap(),
        4 => Edit::path(corners.map(|[east, south]| [east, 20.0 + south - z, south]), 3.0),
        5 => Edit::stamp(&ridge(), [x, z], [size, 9.0], 90.0 * numbers[3], numbers[2]),
        6 => Edit::paint(region, ["marsh", "cliff"][usize::from(numbers[3] > 0.0)]),
        _ => Edit::clear(region),
    };
    edit.blend(libm::fmax(8.0 * numbers[4], 0.0))
}

pub fn any_edits() -> impl Strategy<Value = (f64, Vec<(u8, [f64; 5])>)> {
    let edit = (0..32u8, prop::array::uniform5(-1.0..1.0));
    (prop::sample::select(vec![0.0, 1e9]), prop::collection::vec(edit, 1..14))
}

pub fn made(world: &World, origin: f64, numbers: Vec<(u8, [f64; 5])>) -> Edits {
    numbers.into_iter().map(|numbers| any_edit(world, origin, numbers)).collect()
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn an_edited_world_obeys_the_law_and_its_chunks_meet((origin, numbers) in any_edits()) {
        let plain = world(HILLS);
        let world = plain.with_edits(&made(&plain, origin, numbers)).unwrap();
        check_paths("edits", &world, &square([origin - 70.3; 2], 3.7, 39));

        let options = ChunkOptions::drawable().cells(32).spacing(2.0).weights(true).scatter_levels(1);
        let chunker = Chunker::new(&world, options).unwrap();
        let ChunkId { x, z, .. } = chunker.locate(origin, origin, 0).unwrap().0;
        let [west, east] = [x - 1, x].map(|x| chunker.chunk(ChunkId::new(x, z, 0)).unwrap());
        for row in 0..33 {
            let [a, b] = [(&west, row * 33 + 32), (&east, row * 33)].map(|(chunk, at)| {
                (chunk.heights[at].to_bits(), chunk.normals[at], chunk.colors[at])
            });
            prop_assert_eq!(a, b);
            let sum: f32 = east.weights[row * 34..].iter().step_by(33 * 33).sum();
            prop_assert!((sum - 1.0).abs() < 1e-5);
        }
        let both = world.scatter(west.origin, east.origin.map(|at| at + 64.0)).unwrap();
        prop_assert_eq!(both.len(), west.instances.len() + east.instances.len());
    }

    #[test]
    fn ground_beyond_their_reach_keeps_its_bits((origin, numbers) in any_edits()) {
        let plain = world(HILLS);
        let edits = made(&plain, origin, numbers);
        let edits: Edits = edits.iter().map(|edit| edit.clone().moves_water(false)).collect();
        let world = plain.with_edits(&edits).unwrap();
        let grid = square([origin - 100.0; 2], 2.5, 80);
        let areas: Vec<_> = edits.iter().map(|edit| edit.corners().unwrap()).collect();
        // A slope is measured over a metre.
        for (name, margin) in [("height", 0.0), ("water", 0.0), ("slope", 0.5)] {
            let [old, new] = [&plain, &world].map(|world| bits(&field(world, name, &grid)));
            for (index, at) in positions(&grid).enumerate() {
                let reaches = |[from, to]: &[[f64; 2]; 2]| {
                    (0..2).all(|axis| (from[axis] - margin..=to[axis] + margin).contains(&at[axis]))
                };
                prop_assert!(old[index] == new[index] || areas.iter().any(reaches));
            }
        }
    }

    #[test]
    fn they_survive_a_save_and_an_undo((origin, numbers) in any_edits()) {
        let plain = world(HILLS);
        let mut edits = made(&plain, origin, numbers.clone());
        let grid = square([origin - 80.0; 2], 4.0, 40);
        let look = |edits: &Edits| {
            let world = plain.with_edits(edits).unwrap();
            let [from, to] = grid.corners();
            (bits(&heights(&world, &grid)), world.scatter(from, to).unwrap(), world.bounds(), world.fingerprint())
        };
        let json = serde_json::from_str(&serde_json::to_string(&edits).unwrap()).unwrap();
        let sent = edits.iter().map(|edit| ron::from_str(&ron::to_string(edit).unwrap()).unwrap());
        for copy in [Edits::from_bytes(&edits.to_bytes()).unwrap(), json, sent.collect::<Edits>()] {
            prop_assert!(copy == edits && look(&copy) == look(&edits));
        }
        let kept = edits.clone();
        while edits.len() > numbers.len() / 2 {
            edits.pop();
        }
        prop_assert!(edits != kept && kept.len() == numbers.len());
        prop_assert!(look(&edits) == look(&made(&plain, origin, numbers[..edits.len()].to_vec())));
    }
}

#[test]
fn they_apply_in_order_and_ease_out_over_their_blend() {
    let plain = stack(SLOPE);
    let [pad, pit] = [Edit::flatten(disc(10.0), 240.0).blend(4.0), Edit::dig(disc(5.0), 3.0)];
    let world = edited(&plain, [pad.clone(), pit.clone()]);
    let along = [0.0, 7.0, 10.0, 12.0, 14.0].map(|z| world.height_at(0.0, z));
    assert_eq!([along[0], along[1], along[2], along[4]], [237.0, 240.0, 240.0, 500.0]);
    assert!((along[3] - 370.0).abs() < 1e-3 && world.slope_at(0.0, 7.0) == 0.0);
    assert_eq!(edited(&plain, [pit, pad]).height_at(0.0, 0.0), 240.0);
    let hit = world.raycast([0.0, 900.0, 0.0], [0.0, -1.0, 0.0], 1e3).unwrap().unwrap();
    assert!((hit.position[1] - 237.0).abs() < 1e-3);
}

#[test]
fn the_bounds_hold_a_tower_and_stay_near_for_a_long_trench() {
    let plain = stack("Constant(value: 10)");
    let tower = edited(&plain, vec![Edit::raise(disc(3.0), 0.5); 3000]);
    assert!(tower.height_at(0.0, 0.0) == 1510.0 && tower.bounds()[1] < 1511.0);
    let dig = |step| Edit::dig(Region::circle([f64::from(step), 0.0], 1.0), 1.0);
    assert!(edited(&plain, (0..3000).map(dig)).bounds()[0] > 5.0);
}

#[test]
fn a_path_climbs_evenly_is_level_across_and_bears_no_trees() {
    let plain = world(HILLS);
    let world =
        edited(&plain, [Edit::path([[0.0, 50.0, 0.0], [400.0, 90.0, 0.0]], 20.0).blend(6.0)]);
    for [x, z] in positions(&square([10.0, -9.0], 3.0, 7)) {
        assert!((f64::from(world.height_at(x, z)) - 50.0 - x / 10.0).abs() < 1e-3);
        assert_eq!(world.field_at("road", x, z).unwrap(), 1.0);
    }
    let count = |world: &World| world.scatter([0.0, -10.0], [400.0, 10.0]).unwrap().len();
    assert!(count(&plain) > 9 && count(&world) == 0);
    assert_eq!(world.field_at("road", 9.0, 11.5).unwrap(), 0.0);
}

#[test]
fn a_stamp_adds_its_samples_where_it_is_turned_to() {
    let flat = stack("Constant(value: 100)");
    let stamp = |angle| edited(&flat, [Edit::stamp(&ridge(), [0.0; 2], [20.0, 8.0], angle, 2.0)]);
    let corners = [[-10.0, -4.0], [0.0, -4.0], [10.0, 4.0]];
    assert_eq!(corners.map(|[x, z]| stamp(0.0).height_at(x, z)), [100.0, 102.0, 124.0]);
    // A quarter turn clockwise takes the south-east corner to the south-west.
    assert!((stamp(90.0).height_at(-3.999, 9.999) - 124.0).abs() < 0.01);
    let image = Raster::decode("a.r16", &[0xff; 8]).unwrap();
    let world = edited(&flat, [Edit::stamp(&image, [0.0; 2], [9.0; 2], 0.0, 5.0)]);
    assert!((world.height_at(1.0, 2.0) - 105.0).abs() < 1e-3);

    let big = Raster::new([100; 2], vec![1.0; 10_000]).unwrap();
    let edits: Edits =
        vec![Edit::stamp(&big, [0.0; 2], [9.0; 2], 0.0, 1.0); 100].into_iter().collect();
    assert!(edits.to_bytes().len() < 50_000);
}

#[test]
fn smoothing_takes_the_bumps_from_a_slope_and_leaves_the_slope() {
    let rough = stack(&format!("{SLOPE}, Noise(size: 4, octaves: 1, range: (-2, 2))"));
    let world = edited(&rough, [Edit::smooth(&rough, disc(30.0), 8.0).unwrap()]);
    let grid = square([-20.0; 2], 1.0, 41);
    let [before, after] = [&rough, &world].map(|world| {
        let errors = heights(world, &grid).into_iter().zip(positions(&grid));
        errors.map(|(height, [x, _])| (f64::from(height) - 500.0 - x / 2.0).abs()).sum::<f64>()
    });
    assert!(after < before / 3.0, "{after} {before}");
    let plane = stack(SLOPE);
    let smooth = edited(&plane, [Edit::smooth(&plane, disc(30.0), 8.0).unwrap()]);
    assert!(
        [-37.0, 3.3, 33.0]
            .iter()
            .all(|&x| (smooth.height_at(x, 1.0) - plane.height_at(x, 1.0)).abs() < 1e-3)
    );
}

#[test]
fn paint_changes_the_band_its_colour_and_what_grows() {
    let plain = edited(&world(HILLS), [Edit::flatten(disc(200.0), 20.0)]);
    let mut edits = plain.edits().clone();
    edits.extend([Edit::paint(disc(100.0), "cliff"), Edit::paint(disc(40.0), "grass")]);
    let world = plain.with_edits(&edits).unwrap();
    assert_eq!([0.0, 70.0].map(|x| &*world.band_at(x, 0.0).unwrap().name), ["grass", "cliff"]);
    assert_eq!(world.color_at(70.0, 0.0), world.bands()[1].color);
    let pines =
        |x: f64| world.scatter_of("pine", [x - 20.0, -20.0], [x + 20.0, 20.0]).unwrap().len();
    assert!(pines(0.0) > 9 && pines(70.0) == 0);

    let mut recipe = plain.recipe().clone();
    recipe.gradient = vec![(0.0, "#000".parse().unwrap()), (50.0, "#fff".parse().unwrap())];
    let graded = World::new(&recipe).unwrap().with_edits(&edits).unwrap();
    assert_eq!([70.0, 150.0].map(|x| graded.color_at(x, 0.0).to_string()), ["#6f6a60", "#666666"]);
}

#[test]
fn scatter_can_be_cleared_and_felled() {
    let plain =
        edited(&world(HILLS), [Edit::paint(disc(999.0), "grass"), Edit::flatten(disc(999.0), 5.0)]);
    let all = |world: &World| world.scatter([-90.0; 2], [90.0; 2]).unwrap();
    let with = |edit| all(&edited(&plain, plain.edits().iter().cloned().chain([edit])));
    let before = all(&plain);
    assert_eq!(with(Edit::remove(&before[0])), before[1..]);
    for (edit, kinds) in
        [(Edit::clear(disc(60.0)), 0..2), (Edit::clear_kind(disc(60.0), "rock"), 1..2)]
    {
        let mut expected = before.clone();
        expected.retain(|one| {
            !kinds.contains(&one.kind) || libm::hypot(one.position[0], one.position[2]) > 60.0
        });
        assert!(expected.len() < before.len() && with(edit) == expected);
    }
    let [inner, thinned, outer] = [(30.0, 0.0), (30.0, 50.0), (80.0, 0.0)]
        .map(|(radius, blend)| with(Edit::clear(disc(radius)).blend(blend)).len());
    assert!(inner > thinned + 20 && thinned > outer + 20);
}

#[test]
fn water_that_is_not_moved_follows_the_ground_in_either_version_and_no_tile_is_made_again() {
    for version in [1, 2] {
        let land = "Noise(size: 900, range: (0, 300)), Island(radius: 700, floor: -20), Erode()";
        let plain = world(&format!("World(version: {version}, height: [{land}])"));
        let rivers = plain.rivers([-700.0; 2], [700.0; 2]).unwrap();
        let mut points = rivers.iter().flat_map(|river| &river.points).map(|point| point.position);
        let [x, _, z] =
            points.find(|&[x, y, z]| y > 9.0 && plain.water_level_at(x, z).is_some()).unwrap();
        let level = plain.water_level_at(x, z);
        let grid = square([x - 30.0, z - 30.0], 1.0, 61);
        let before = field(&plain, "water", &grid);
        let made = plain.tile_usage().made;
        let [pit, dam, well] = [-3.0, 9.0, -400.0].map(|by| {
            edited(&plain, [Edit::raise(Region::circle([x, z], 45.0), by).moves_water(false)])
        });
        assert_eq!([pit.water_level_at(x, z), dam.water_level_at(x, z)], [level, None]);
        let deepened = field(&pit, "water", &grid);
        assert!(
            before.iter().zip(deepened).all(|(old, new)| (*old > 0.0) == (new > 0.0)),
            "{version}"
        );
        assert!(extremes(&field(&well, "water", &grid))[0] > 0.0);
        assert_eq!(plain.tile_usage().made, made);
    }
}

#[test]
fn an_unsound_edit_is_named_and_can_be_taken_back() {
    let plain = world(HILLS);
    let line = Region::line((0..2000).map(|x| [f64::from(x), 0.0]), 1.0);
    let holed = Raster::new([2, 2], vec![1.0, f32::NAN, 3.0, 4.0]).unwrap();
    for (edit, says) in [
        (Edit::flatten(disc(1.0), f64::NAN), "`height` must be"),
        (Edit::dig(disc(-1.0), 1.0), "`radius` must be above 0"),
        (Edit::dig(disc(1.0), 1.0).blend(f64::INFINITY), "`blend` must be"),
        (Edit::clear(Region::circle([1e11, 0.0], 1.0)), "outside the world"),
        (Edit::clear(Region::polygon([[0.0; 2]; 2])), "3 to 1024 points, not 2"),
        (Edit::clear(line), "not 2000"),
        (Edit::path([], 1.0), "not 0"),
        (Edit::stamp(&ridge(), [0.0; 2], [0.0, 1.0], 0.0, 1.0), "`extent`"),
        (
            Edit::stamp(&holed, [0.0; 2], [9.0; 2], 0.0, 1.0),
            "NaN or no height in column 1 of row 0",
        ),
        (Edit::smooth(&plain, disc(9.0), 2.0).unwrap().blend(3.0), "at most its radius"),
        (Edit::paint(disc(1.0), "gras"), "did you mean `grass`?"),
        (Edit::clear_kind(disc(1.0), "pines"), "did you mean `pine`?"),
    ] {
        let edits: Edits = [Edit::dig(disc(5.0), 1.0), edit].into_iter().collect();
        let saved = Edits::from_bytes(&edits.to_bytes()).unwrap();
        let mut edits: Edits = saved.iter().cloned().collect();
        let error = plain.with_edits(&edits).unwrap_err().to_string();
        assert!(error.starts_with("edit 1 ") && error.contains(says), "{error}");
        edits.pop();
        assert!(plain.with_edits(&edits).is_ok());
    }
    assert!(Edit::smooth(&plain, disc(900.0), 1.0).is_err());
}

#[test]
fn no_number_of_an_edit_or_of_a_given_raster_can_be_infinite_or_nan() {
    let plain = world(HILLS);
    let edits = |[a, b, c, d, e, f, g]: [f64; 7]| {
        [
            Edit::flatten(Region::rectangle([a, b], [c, d], e), f).blend(g),
            Edit::raise(Region::line([[a, b], [c, d]], e), f).blend(g),
            Edit::path([[a, b, c], [d, e, f]], g),
            Edit::stamp(&ridge(), [a, b], [c, d], e, f).blend(g),
            Edit::paint(Region::polygon([[a, b], [c, d], [e, f]]), "grass").blend(g),
        ]
    };
    let is_sound = |edit: Edit| plain.with_edits(&Edits::from_iter([edit])).is_ok();
    assert!(edits([1.0, 2.0, 3.0, 4.0, 9.0, 6.0, 7.0]).into_iter().all(is_sound));
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for index in 0..7 {
            let mut numbers = [1.0, 2.0, 3.0, 4.0, 9.0, 6.0, 7.0];
            numbers[index] = bad;
            assert!(!edits(numbers).into_iter().any(is_sound), "{numbers:?}");
        }
        assert!(!is_sound(Edit::clear(disc(bad))) && !is_sound(Edit::remove_id(1, [bad, 0.0])));
        assert!(Edit::smooth(&plain, disc(9.0), bad).is_err());
    }
    let refusal = Raster::new([2, 1], vec![1.0, f32::INFINITY]).unwrap_err().to_string();
    assert!(refusal.contains("sample 1 is infinite"), "{refusal}");
}

#[test]
fn reading_and_saving_edits_hold_no_second_copy_of_them() {
    const COUNT: u64 = 100_000;
    let dig = |index: u64| {
        Edit::dig(Region::circle([(index % 300) as f64, (index / 300) as f64], 1.0), 1.0)
    };
    let edits: Edits = (0..COUNT).map(dig).collect();
    let mut bytes = Vec::new();
    let saving = allocation_counter::measure(|| bytes = edits.to_bytes());
    assert!(saving.bytes_max < 4 * bytes.len() as u64, "{}", saving.bytes_max);
    let mut read = Edits::new();
    let reading = allocation_counter::measure(|| read = Edits::from_bytes(&bytes).unwrap());
    assert!(reading.bytes_current < 260 * COUNT as i64, "{}", reading.bytes_current);
    assert_eq!(read, edits);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_the_reason() {
    let edits: Edits = [Edit::stamp(&ridge(), [0.0; 2], [9.0; 2], 0.0, 1.0)].into_iter().collect();
    let bytes = edits.to_bytes();
    let says = |bytes: &[u8]| Edits::from_bytes(bytes).unwrap_err().to_string();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(says(&flipped).contains(if at < 14 { "not edits" } else { "damaged" }), "{at}");
        assert!(says(&bytes[..at]).contains("cut short"));
    }
    let mut newer = [&bytes[..16], &[3, 99, 99]].concat();
    newer.extend(twox_hash::XxHash64::oneshot(0, &newer).to_le_bytes());
    assert!(says(&newer).contains("version 3, and this Landform reads up to version 2; update it"));
    let json = r#"{"version": 3, "rasters": [], "edits": [{"action": "Tunnel"}]}"#;
    assert!(serde_json::from_str::<Edits>(json).unwrap_err().to_string().contains("version 3"));
}

#[test]
fn a_long_list_is_dropped_without_recursion() {
    let edits: Edits = vec![Edit::clear(disc(1.0)); 30_000].into_iter().collect();
    assert_eq!(edits.iter().len(), 30_000);
    std::thread::Builder::new().stack_size(1 << 17).spawn(|| drop(edits)).unwrap().join().unwrap();
}

#[test]
fn the_fingerprint_follows_what_decides_the_ground_and_nothing_else() {
    let plain = world(HILLS);
    let alike = HILLS
        .replace("seed: 5,", "seed: 5, // mine\n map: (extent: 9), exports: [(file: \"a.png\")],");
    assert_eq!(world(&alike).fingerprint(), plain.fingerprint());
    assert_eq!(plain.with_edits(&Edits::new()).unwrap().fingerprint(), plain.fingerprint());
    let imported = |raster| {
        let loader = landform::Loader::new().raster("a", raster);
        loader.ron(r#"World(height: [Heightmap(file: "a", spacing: 1)])"#).unwrap()
    };
    let others = [
        plain.with_seed(6),
        plain.coarse(50.0).unwrap(),
        world(&HILLS.replace("spacing: 7", "spacing: 8")),
        edited(&plain, [Edit::dig(disc(1.0), 1.0)]),
        edited(&plain, [Edit::dig(disc(1.0), 2.0)]),
        imported(ridge()),
        imported(Raster::new([2, 3], ridge().values().to_vec()).unwrap()),
        plain,
    ];
    let prints: std::collections::BTreeSet<_> = others.iter().map(World::fingerprint).collect();
    assert_eq!(prints.len(), others.len());
}
