//! What eroded land is like close up, its coasts, layers of rock, and dunes.

use crate::{bits, correlation, extremes, field, heights, refusal, square, stack, world};
use landform::{Grid, World};

const HILLS: &str = "Noise(size: 2000, octaves: 4, range: (100, 700))";
const COASTS: &str = "Noise(size: 2000, octaves: 5, range: (-150, 200))";

fn eroded(land: &str, erode: &str) -> World {
    world(&format!("World(version: 3, slope_step: 8, height: [{land}, Erode({erode})])"))
}

/// The mean of the values that `chosen` picks by their index, of which there must be many.
fn mean_of(values: &[f32], chosen: impl Fn(usize) -> bool) -> f32 {
    let picked: Vec<_> = (0..values.len()).filter(|&at| chosen(at)).map(|at| values[at]).collect();
    assert!(picked.len() > 100, "{}", picked.len());
    picked.iter().sum::<f32>() / picked.len() as f32
}

fn share(values: &[f32], holds: impl Fn(f32) -> bool) -> f32 {
    values.iter().filter(|&&value| holds(value)).count() as f32 / values.len() as f32
}

/// How much higher its four neighbours are than each inner sample.
fn hollows(heights: &[f32], side: usize) -> Vec<f32> {
    let inner = (side..heights.len() - side).filter(|at| (1..side - 1).contains(&(at % side)));
    let around =
        |at: usize| heights[at - 1] + heights[at + 1] + heights[at - side] + heights[at + side];
    inner.map(|at| around(at) - 4.0 * heights[at]).collect()
}

#[test]
fn rock_is_steep_scree_lies_at_rest_and_soil_covers_the_remainder() {
    let grid = square([-500.0; 2], 4.0, 250);
    let [thin, deep] = ["soil: 0", "soil: 1"].map(|soil| eroded(HILLS, soil));
    let [rock, scree, slope] = ["rock", "scree", "slope"].map(|name| field(&thin, name, &grid));
    let on_rock = mean_of(&slope, |at| rock[at] > 0.5);
    let on_scree = mean_of(&slope, |at| scree[at] > 0.5);
    let on_soil = mean_of(&slope, |at| rock[at] + scree[at] < 0.1);
    assert!(on_rock > on_scree && on_scree > on_soil, "{on_rock} {on_scree} {on_soil}");
    assert!(rock.iter().zip(&scree).all(|(rock, scree)| rock + scree <= 1.001));
    let bare = |rock: &[f32]| share(rock, |rock| rock > 0.5);
    assert!(bare(&field(&deep, "rock", &grid)) < 0.7 * bare(&rock));
}

#[test]
fn channels_are_sharper_than_crests() {
    let grid = square([-400.0; 2], 2.0, 400);
    let land = "Noise(size: 2000, octaves: 4, range: (100, 350))";
    let mut bends = hollows(&heights(&eroded(land, "detail: 0, rivers: 0"), &grid), 400);
    bends.sort_by(f32::total_cmp);
    let [crest, channel] = [bends.len() / 100, bends.len() * 99 / 100].map(|rank| bends[rank]);
    assert!(channel > -1.5 * crest, "{channel} {crest}");
}

#[test]
fn a_coast_has_both_cliffs_and_beaches() {
    let grid = square([-900.0; 2], 3.0, 600);
    // Waves only cut, so a cliff is as high as the land a little way from the coast.
    let land = "Noise(size: 2000, octaves: 5, range: (-220, 300))";
    // The shares of the west coasts that stay under 6° for 12 m, and that pass 45° within 36 m.
    let [before, after] = [stack(land), eroded(land, "")].map(|world| {
        let heights = heights(&world, &grid);
        let coasts = heights.chunks(600).flat_map(|row| row.windows(13));
        let steepest = |run: &[f32]| {
            run.windows(2).map(|pair| (pair[1] - pair[0]) / 3.0).fold(0.0, libm::fmaxf)
        };
        let coasts = coasts.filter(|run| run[0] <= 0.0 && run[1] > 0.0);
        let (near, far): (Vec<_>, Vec<_>) =
            coasts.map(|run| (steepest(&run[..5]), steepest(run))).unzip();
        [share(&near, |slope| slope < 0.1), share(&far, |slope| slope > 1.0)]
    });
    let [beaches, cliffs] = [0, 1].map(|kind| after[kind] - before[kind]);
    assert!(beaches > 0.1 && cliffs > 0.03, "{before:?} {after:?}");
}

#[test]
fn a_risen_sea_floods_the_valleys_and_ends_their_rivers() {
    let grid = square([-1500.0; 2], 15.0, 200);
    let input = heights(&stack(COASTS), &grid);
    let [plain, drowned] = ["cell: 15", "cell: 15, drown: 60"].map(|erode| eroded(COASTS, erode));
    let flooded = |world: &World| {
        input
            .iter()
            .zip(heights(world, &grid))
            .filter(|&(&old, new)| old > 5.0 && new < -1.0)
            .count()
    };
    // Without it, the sea only enters the beds of estuaries.
    let [plain, flooded] = [&plain, &drowned].map(flooded);
    assert!(flooded > 200 && flooded > 20 * plain, "{plain} {flooded}");
    let [from, to] = grid.corners();
    let rivers = drowned.rivers(from, to).unwrap();
    assert!(rivers.len() > 3);
    assert!(rivers.iter().flat_map(|river| &river.points).all(|point| point.position[1] >= 0.0));
    let dry = format!("World(version: 2, sea: false, height: [{COASTS}, Erode(drown: 9)])");
    assert!(refusal(&dry).contains("no sea"));
    assert!(refusal(&format!("World(height: [{COASTS}, Erode(soil: 1)])")).contains("version: 3"));
}

/// A slope that rises eastwards by a half, with these layers.
fn layered(strata: &str) -> World {
    stack(&format!("Plane(from: (0, 0), to: (2000, 0), range: (100, 1100)), Strata({strata})"))
}

#[test]
fn layers_make_cliffs_at_uneven_heights_and_only_raise_the_land() {
    let grid = Grid::new([0.0; 2], 0.25, [8000, 1]).unwrap();
    let world = layered("thickness: 50");
    let heights = heights(&world, &grid);
    let lifts: Vec<_> =
        (0..).zip(&heights).map(|(at, height)| height - 100.0 - at as f32 / 8.0).collect();
    let [least, most] = extremes(&lifts);
    assert!(least > -0.01 && (15.0..100.0).contains(&most), "{least} {most}");

    let [rock, scree] = ["rock", "scree"].map(|name| field(&world, name, &grid));
    let rises: Vec<_> = heights.windows(2).map(|pair| 4.0 * (pair[1] - pair[0])).collect();
    assert!(mean_of(&rises, |at| rock[at] > 0.9) > 1.5);
    assert!(mean_of(&rises, |at| rock[at] + scree[at] < 0.1) < 0.4);
    let rims: Vec<_> = (1..8000)
        .filter(|&at| rock[at - 1] > 0.5 && rock[at] <= 0.5)
        .map(|at| heights[at])
        .collect();
    let [thinnest, thickest] =
        extremes(&rims.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
    assert!((16..=24).contains(&rims.len()) && thickest > 1.5 * thinnest, "{rims:?}");
    assert!(
        bits(&crate::heights(&layered("thickness: 50, hardness: 0"), &grid))
            == bits(&crate::heights(
                &stack("Plane(from: (0, 0), to: (2000, 0), range: (100, 1100))"),
                &grid
            ))
    );
}

#[test]
fn layers_that_dip_south_lie_lower_there() {
    // 400 m further south, they lie 40 m lower, which on this slope is 80 m further west.
    let world = layered("thickness: 100, dip: 5.7106, angle: 180");
    let line = |x: f64, z: f64| field(&world, "rock", &Grid::new([x, z], 1.0, [1500, 1]).unwrap());
    let north = line(200.0, 0.0);
    assert!(correlation(&north, &line(120.0, 400.0)) > 0.4);
    assert!(correlation(&north, &line(200.0, 400.0)) < 0.1);
}

#[test]
fn dunes_climb_gently_into_the_wind_and_slip_at_no_more_than_35_degrees() {
    for seed in 0..4 {
        let grid = square([-750.0 + 1e8 * f64::from(seed); 2], 3.0, 500);
        let world = World::preset("dunes").unwrap().with_seed(seed as u64);
        let steepest = extremes(&field(&world, "slope", &grid))[1];
        assert!((29.0..=35.0).contains(&steepest), "{steepest}");
    }
    let line = heights(
        &stack("Dunes(size: 100, height: 12)"),
        &Grid::new([0.0; 2], 1.0, [9000, 1]).unwrap(),
    );
    let rises: Vec<_> = line.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(share(&rises, |rise| rise > 0.0) > 0.7 && extremes(&line)[1] <= 12.0);
}
