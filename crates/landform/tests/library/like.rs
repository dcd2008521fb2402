//! `Like`. Its examples are made by `Weather` and `Gullies`, whose ground no plain noise resembles.

use crate::water_rules::assert_physical;
use crate::{bits, correlation, extremes, field, heights, positions, square, world};
use landform::{Grid, Loader, Raster, World};
use std::sync::LazyLock;

const SIDE: usize = 400;
const HILLS: &str = "Noise(size: 1500, octaves: 3, range: (20, 400))";
const LIKE: &str = r#"Like(file: "gullied", spacing: 4, size: 64)"#;

/// Hills with sharp gullies, at 4 m.
static GULLIED: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let steps = "Noise(size: 900, octaves: 3, range: (0, 300)), Weather(size: 256, depth: 40)";
    heights(
        &world(&format!("World(version: 3, seed: 8, height: [{steps}])")),
        &square([0.0; 2], 4.0, SIDE),
    )
});

fn with_example(name: &str, size: [usize; 2], values: Vec<f32>) -> Loader {
    Loader::new().raster(name, Raster::new(size, values).unwrap())
}

static LOADER: LazyLock<Loader> =
    LazyLock::new(|| with_example("gullied", [SIDE; 2], GULLIED.clone()));

fn text(steps: &str) -> String {
    format!("World(version: 3, height: [{steps}])")
}

fn land(steps: &str) -> World {
    LOADER.ron(&text(steps)).unwrap()
}

/// The Laplacian of the inner samples of a square, which is positive in hollows.
fn concavities(heights: &[f32]) -> Vec<f32> {
    let side = heights.len().isqrt();
    let inner = (1..side - 1).flat_map(|row| row * side + 1..(row + 1) * side - 1);
    inner
        .map(|at| {
            [at - 1, at + 1, at - side, at + side]
                .iter()
                .map(|&near| heights[near] - heights[at])
                .sum()
        })
        .collect()
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len();
    (values.map(f64::from).sum::<f64>() / count as f64) as f32
}

/// The mean size of the concavities, and their skewness, which is positive where channels are sharper
/// than crests.
fn texture(heights: &[f32]) -> [f32; 2] {
    let bends = concavities(heights);
    let moment = |power: f32| mean(bends.iter().map(|&bend| libm::powf(bend, power)));
    [mean(bends.iter().map(|bend| bend.abs())), moment(3.0) / libm::powf(moment(2.0), 1.5)]
}

/// The means of squares of `by` samples a side.
fn averaged(heights: &[f32], by: usize) -> Vec<f32> {
    let side = heights.len().isqrt();
    let block = |index: usize| {
        let start = (index / (side / by) * side + index % (side / by)) * by;
        mean((0..by * by).map(|at| heights[start + at / by * side + at % by]))
    };
    (0..heights.len() / (by * by)).map(block).collect()
}

#[test]
fn smooth_hills_get_the_roughness_and_the_creases_of_the_example_and_keep_their_shape() {
    let grid = square([-1024.0; 2], 4.0, 512);
    let [before, after] =
        [HILLS, &format!("{HILLS}, {LIKE}")].map(|steps| heights(&land(steps), &grid));
    let [[roughness, skew], [own_roughness, own_skew]] =
        [&after, &*GULLIED].map(|own| texture(own));
    assert!(texture(&before)[0] < 0.25 * own_roughness);
    assert!((0.7..1.3).contains(&(roughness / own_roughness)), "{roughness} for {own_roughness}");
    let inverted =
        with_example("gullied", [SIDE; 2], GULLIED.iter().map(|height| -height).collect());
    let [_, ribbed] =
        texture(&heights(&inverted.ron(&text(&format!("{HILLS}, {LIKE}"))).unwrap(), &grid));
    assert!(own_skew > 0.5 && skew > 0.25 && ribbed < -0.25, "{skew} and {ribbed} for {own_skew}");

    let [low, high] = extremes(&before);
    let [before, after] = [before, after].map(|own| averaged(&own, 16));
    assert!(before.iter().zip(after).all(|(old, new)| (new - old).abs() < 0.03 * (high - low)));
}

#[test]
fn what_is_finer_than_its_size_is_replaced() {
    let grid = square([0.0; 2], 4.0, 200);
    let bumpy = format!("{HILLS}, Noise(size: 14, octaves: 1, range: (0, 2))");
    let [before, after] = [&bumpy, &format!("{bumpy}, {LIKE}")]
        .map(|steps| concavities(&heights(&land(steps), &grid)));
    assert!(correlation(&before, &after).abs() < 0.1);
}

#[test]
fn a_slope_drains_though_its_example_is_full_of_pits() {
    let pitted = heights(
        &world(&text("Noise(size: 500, persistence: 0.75, range: (0, 70))")),
        &square([0.0; 2], 4.0, SIDE),
    );
    let pits = |heights: &[f32]| {
        let side = heights.len().isqrt();
        let around =
            |at: usize| (0..9).map(move |near| heights[at + near / 3 * side + near % 3 - side - 1]);
        let inner = (1..side - 1).flat_map(|row| row * side + 1..(row + 1) * side - 1);
        inner.filter(|&at| around(at).all(|near| near >= heights[at])).count()
    };
    let steps = r#"Plane(from: (-9000, -2000), to: (9000, 2000), range: (0, 4000)), Like(file: "pitted", spacing: 4, size: 64)"#;
    let world = with_example("pitted", [SIDE; 2], pitted.clone()).ron(&text(steps)).unwrap();
    let made = heights(&world, &square([0.0; 2], 4.0, SIDE));
    assert!(
        pits(&pitted) > 2000 && 3 * pits(&made) < pits(&pitted),
        "{} of {}",
        pits(&made),
        pits(&pitted)
    );
}

#[test]
fn the_sea_level_ground_a_pad_and_what_its_mask_leaves_stay_as_they_were() {
    let grid = square([-400.0; 2], 2.0, 400);
    assert_eq!(
        extremes(&heights(&land(&format!("Constant(value: 96), {LIKE}")), &grid)),
        [96.0; 2]
    );

    let with = |last: &str| {
        let fields = r#"{"pad": [Circle(center: (150, 0), radius: 9, blend: 30)], "east": [Plane(from: (-200, 0), to: (-100, 0))]}"#;
        let steps = r#"Noise(size: 500, octaves: 3, range: (-70, 130)), Flatten(height: 45, mask: "pad"), Warp(size: 200, distance: 20)"#;
        LOADER
            .ron(&format!("World(version: 3, fields: {fields}, height: [{steps}, {last}])"))
            .unwrap()
    };
    let before = heights(&with(""), &grid);
    let after = heights(&with(&LIKE.replace(')', r#", mask: "east")"#)), &grid);
    let mut counts = [0; 4];
    for (([x, _], old), new) in positions(&grid).zip(before).zip(after) {
        let kind =
            [old <= 0.0, old == 45.0, x <= -200.0, true].iter().position(|&holds| holds).unwrap();
        assert!(if kind < 3 { (new - old).abs() < 1e-5 } else { new > 0.0 }, "{old} became {new}");
        counts[kind] += usize::from(kind < 3 || (new - old).abs() > 0.5);
    }
    assert!(counts[1] > 30 && [0, 2, 3].iter().all(|&kind| counts[kind] > 5000), "{counts:?}");
}

#[test]
fn rivers_lakes_floodplains_and_roads_stay_as_they_were_and_the_water_is_physical() {
    let steps = "Noise(size: 2500, range: (20, 260)), Erode(rivers: 0.8, lakes: 1), Lake(center: (300, -300), radius: 70, level: 110), Road(points: [(-300, 0), (300, 90)], steepest: 14)";
    let [before, after] = [steps, &format!("{steps}, {LIKE}")].map(land);
    let grid = square([-900.0; 2], 3.0, 600);
    let [old, new] = [&before, &after].map(|world| heights(world, &grid));
    assert!(
        old.iter().zip(&new).filter(|(old, new)| (*old - *new).abs() > 1.0).count()
            > grid.count() / 4
    );
    for (name, least) in [("river", 1e-6), ("lake", 1e-6), ("floodplain", 1.0), ("road", 1.0)] {
        let mask = field(&before, name, &grid);
        let kept: Vec<_> = (0..grid.count()).filter(|&at| mask[at] >= least).collect();
        assert!(kept.len() > 50, "{name}: {}", kept.len());
        assert!(kept.iter().all(|&at| old[at] == new[at]), "{name}");
    }
    assert!(field(&before, "water", &grid) == field(&after, "water", &grid));
    assert_physical(&after, &grid);
    assert_physical(&after.coarse(16.0).unwrap(), &grid);
}

#[test]
fn its_masks_describe_the_new_ground() {
    let grid = square([-600.0; 2], 4.0, 302);
    let world = land(&format!("Noise(size: 900, octaves: 2, range: (20, 420)), {LIKE}"));
    let ground = heights(&world, &grid);
    let inner = grid.window([1, 1], [300; 2]).unwrap();
    let [slope, flow, rock, scree, sediment] =
        ["slope", "flow", "rock", "scree", "sediment"].map(|name| field(&world, name, &inner));
    assert!(correlation(&flow, &concavities(&ground)) > 0.4);
    let slope_of = |mask: &[f32]| {
        let covered: Vec<_> = mask
            .iter()
            .zip(&slope)
            .filter(|(mask, _)| **mask > 0.5)
            .map(|(_, slope)| *slope)
            .collect();
        assert!(covered.len() > 100);
        mean(covered.into_iter())
    };
    let [rock, scree, sediment] = [rock, scree, sediment].map(|mask| slope_of(&mask));
    assert!(
        rock > 45.0 && (25.0..43.0).contains(&scree) && sediment < 12.0,
        "{rock} {scree} {sediment}"
    );
}

#[test]
fn detail_goes_on_between_the_samples_of_the_example() {
    // The concavities of a smooth surface shrink with the square of the spacing: here by 256.
    let world = land(&format!("{HILLS}, {LIKE}"));
    let [at_cells, on_foot] =
        [4.0, 0.25].map(|spacing| texture(&heights(&world, &square([100.0; 2], spacing, 200)))[0]);
    assert!(on_foot > at_cells / 64.0, "{on_foot} and {at_cells}");
}

#[test]
fn any_budget_and_order_give_the_same_bits() {
    let text = text(&format!("{HILLS}, {LIKE}"));
    let grid = square([1e9 - 600.0, -600.0], 4.0, 300);
    let roomy = heights(&LOADER.ron(&text).unwrap(), &grid);
    assert_eq!(
        bits(&roomy),
        bits(&heights(&LOADER.clone().bake_memory_mib(1).ron(&text).unwrap(), &grid))
    );
}

#[test]
fn it_repeats_with_the_land() {
    let world =
        land(&format!("Noise(size: 500, octaves: 2, range: (20, 200), period: 1000), {LIKE}"));
    let [here, there] =
        [[-100.0; 2], [1900.0, -3100.0]].map(|corner| heights(&world, &square(corner, 4.0, 60)));
    assert!(here.iter().zip(there).all(|(here, there)| (here - there).abs() < 0.001));
}

#[test]
fn a_coarse_world_has_the_same_large_gullies_from_few_tiles() {
    let grid = square([-1600.0; 2], 16.0, 200);
    let fresh =
        || LOADER.clone().bake_memory_mib(512).ron(&text(&format!("{HILLS}, {LIKE}"))).unwrap();
    let (exact, coarse) = (fresh(), fresh().coarse(16.0).unwrap());
    let smooth = heights(&land(HILLS), &grid);
    let change = |world: &World| {
        Vec::from_iter(heights(world, &grid).iter().zip(&smooth).map(|(new, old)| new - old))
    };
    assert!(correlation(&change(&exact), &change(&coarse)) > 0.7);
    assert!(coarse.tile_usage().made * 3 < exact.tile_usage().made);
    assert_eq!(exact.coarse_cells(), [4.0, 8.0, 16.0, 32.0, 64.0]);
}

#[test]
fn voids_water_and_level_fills_are_not_copied() {
    let grid = square([0.0; 2], 4.0, 300);
    for hole in [f32::NAN, 0.0, 500.0] {
        // A third of the example lies in squares, whose rims are cliffs.
        let is_hole = |at: usize| at % SIDE % 100 < 58 && at / SIDE % 100 < 58;
        let holed =
            GULLIED.iter().enumerate().map(|(at, &own)| if is_hole(at) { hole } else { own });
        let steps = format!("{HILLS}, {}", LIKE.replace("size: 64", "size: 16"));
        let made = heights(
            &with_example("gullied", [SIDE; 2], holed.collect()).ron(&text(&steps)).unwrap(),
            &grid,
        );
        let [bends, whole] = [&made, &heights(&land(&steps), &grid)].map(|own| concavities(own));
        let [[least, most], [own_least, own_most]] =
            [&bends, &concavities(&GULLIED)].map(|own| extremes(own));
        assert!(least > 1.5 * own_least && most < 1.5 * own_most, "{least} to {most} for {hole}");
        let [size, usual] = [bends, whole].map(|own| mean(own.iter().map(|bend| bend.abs())));
        assert!((0.7..1.4).contains(&(size / usual)), "{size} and {usual} for {hole}");
    }
}

#[test]
fn a_crop_is_all_that_is_copied() {
    let asc = |columns: usize, values: &[f32]| {
        let rows: String = values
            .chunks(SIDE)
            .flat_map(|row| &row[..columns])
            .map(|height| format!("{height} "))
            .collect();
        format!("ncols {columns} nrows {SIDE} xllcorner 0 yllcorner 0 cellsize 4 {rows}")
            .into_bytes()
    };
    let made = |file: Vec<u8>, crop: &str| {
        let world = Loader::new()
            .bytes("a.asc", file)
            .ron(&text(&format!(r#"{HILLS}, Like(file: "a.asc", size: 16{crop})"#)))
            .unwrap();
        heights(&world, &square([0.0; 2], 4.0, 40))
    };
    let cropped = made(asc(SIDE, &GULLIED), ", crop: (west: 0, south: 0, east: 798, north: 1600)");
    assert!(cropped == made(asc(200, &GULLIED), "") && cropped != made(asc(SIDE, &GULLIED), ""));
}

#[test]
fn a_file_that_cannot_serve_is_refused_with_the_cause() {
    let refusal = |size: [usize; 2], values: Vec<f32>, like: &str| {
        with_example("gullied", size, values)
            .ron(&text(&format!("{HILLS}, {like}")))
            .unwrap_err()
            .to_string()
    };
    let whole = |like: &str| refusal([SIDE; 2], GULLIED.clone(), like);
    let scaled =
        |by: f32| refusal([SIDE; 2], GULLIED.iter().map(|height| by * height).collect(), LIKE);
    for (message, cause) in [
        (refusal([SIDE, 40], GULLIED[..SIDE * 40].to_vec(), LIKE), "400×40 samples, too few"),
        (refusal([3602; 2], vec![0.0; 3602 * 3602], LIKE), "at most 3601²"),
        (scaled(0.0), "nearly all void, water or level fill"),
        (scaled(0.002), "too flat"),
        (whole(&LIKE.replace("spacing: 4, ", "")), "as in `spacing: 30`"),
        (whole(&LIKE.replace("64", "9")), "at least 16.00 m"),
        (whole(&LIKE.replace("64", "5000")), "at most 128 m"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
    for advised in ["16.00", "128"] {
        land(&format!("{HILLS}, {}", LIKE.replace("64", advised)));
    }
}

#[test]
fn a_much_gentler_place_gets_a_warning_and_the_land_keeps_its_slopes() {
    let loader =
        with_example("gullied", [SIDE; 2], GULLIED.iter().map(|height| 0.1 * height).collect());
    let world = loader.ron(&text(&format!("{HILLS}, {LIKE}"))).unwrap();
    assert!(world.warnings()[0].to_string().contains("much gentler than the land"));
    assert_eq!(land(&format!("{HILLS}, {LIKE}")).warnings(), []);
    let grid: Grid = square([0.0; 2], 4.0, 200);
    let [before, after] = [&land(HILLS), &world].map(|world| field(world, "slope", &grid));
    assert!(correlation(&before, &after) > 0.9);
}

#[test]
fn its_file_is_among_the_imports_and_its_samples_are_in_the_fingerprint() {
    let text = text(&format!("{HILLS}, {LIKE}"));
    assert_eq!(Loader::imports(text.as_bytes()), ["gullied"]);
    let mut altered = GULLIED.clone();
    altered[777] += 1.0;
    let altered = with_example("gullied", [SIDE; 2], altered);
    assert_ne!(altered.ron(&text).unwrap().fingerprint(), LOADER.ron(&text).unwrap().fingerprint());
}
