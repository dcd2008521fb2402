//! Erosion respects the land that it is given.

use crate::{bits, extremes, field, heights, positions, square, world};
use landform::{Grid, Loader, Mouth, Raster, World};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

fn text(steps: &str) -> String {
    format!("World(version: 3, seed: 3, height: [{steps}])")
}

fn land(steps: &str) -> World {
    world(&text(steps))
}

/// A world whose steps can read a square `raster` as the file "map".
fn with_map(steps: &str, raster: Vec<f32>) -> World {
    let raster = Raster::new([raster.len().isqrt(); 2], raster).unwrap();
    Loader::new().raster("map", raster).ron(&text(steps)).unwrap()
}

/// The metres from the lowest land to the highest.
fn relief(heights: &[f32]) -> f32 {
    let [least, most] = extremes(heights);
    most - libm::fmaxf(least, 0.0)
}

/// The change from `before` to `after` that this percentage of the samples stays within.
fn moved(before: &[f32], after: &[f32], percent: usize) -> f32 {
    let mut moves: Vec<_> = before.iter().zip(after).map(|(old, new)| (new - old).abs()).collect();
    moves.sort_by(f32::total_cmp);
    moves[(moves.len() - 1) * percent / 100]
}

/// The cells of a square map that drain through each, by the steepest way down a priority flood.
fn drained_cells(heights: &[f32]) -> Vec<usize> {
    let side = heights.len().isqrt();
    let is_inner = |at: usize| [at % side, at / side].iter().all(|own| (1..side - 1).contains(own));
    let mut filled: Vec<_> =
        (0..heights.len()).map(|at| (!is_inner(at)).then_some(heights[at])).collect();
    let entry = |height: f32, at: usize| Reverse((height.to_bits(), at));
    let mut queue: BinaryHeap<_> =
        (0..heights.len()).filter_map(|at| Some(entry(filled[at]?, at))).collect();
    let around = |at: usize| {
        let steps = [1, side, side - 1, side + 1].into_iter().zip([1.0, 1.0, SQRT_2, SQRT_2]);
        steps.flat_map(move |(step, length)| [(at.wrapping_sub(step), length), (at + step, length)])
    };
    let mut order = Vec::new();
    while let Some(Reverse((level, at))) = queue.pop() {
        order.push(at);
        for (next, _) in around(at).filter(|&(next, _)| next < heights.len()) {
            let level = libm::fmaxf(heights[next], f32::from_bits(level + 1));
            if filled[next].is_none() {
                filled[next] = Some(level);
                queue.push(entry(level, next));
            }
        }
    }
    let mut cells = vec![1; heights.len()];
    for at in order.into_iter().rev().filter(|&at| is_inner(at)) {
        let slope =
            |&(next, length): &(usize, f32)| (filled[at].unwrap() - filled[next].unwrap()) / length;
        let (next, _) = around(at).max_by(|a, b| slope(a).total_cmp(&slope(b))).unwrap();
        cells[next] += cells[at];
    }
    cells
}

#[test]
fn noise_is_cut_but_keeps_its_coast_and_most_of_its_peaks() {
    for (noise, erode, extent) in [
        ("Noise(size: 1500, range: (-60, 400))", "cell: 12", 4000.0),
        ("Ridges(size: 6000, range: (50, 900))", "cell: 40, lakes: 1", 12000.0),
        ("Billows(size: 3000, range: (-40, 150))", "cell: 24, amount: 0.3", 7000.0),
    ] {
        let grid = square([-extent / 2.0; 2], extent / 300.0, 300);
        let input = heights(&land(noise), &grid);
        let relief = relief(&input);
        let world = land(&format!("{noise}, Erode({erode})"));
        let [ground, water] = ["height", "water"].map(|name| field(&world, name, &grid));
        for at in (0..grid.count()).filter(|&at| water[at] == 0.0) {
            assert!(ground[at] < input[at] + 0.02 * relief, "{noise}: raised at {at}");
        }
        // Only a river's bank may reach out into the sea.
        let landed = (0..grid.count()).filter(|&at| input[at] < 0.0 && water[at] == 0.0).count();
        assert!(landed < grid.count() / 10_000, "{noise}: {landed}");
        let loss = extremes(&input)[1] - extremes(&ground)[1];
        assert!(loss < 0.17 * relief, "{noise}: the peak loses {loss} of {relief}");
        assert!(moved(&input, &ground, 90) > 0.01 * relief, "{noise}: nothing is cut");
    }
}

#[test]
fn a_survey_keeps_its_ground_and_its_streams() {
    // Other eroded land stands in for a survey.
    let grid = square([-3825.0; 2], 30.0, 256);
    let source = land("Noise(size: 9000, range: (300, 1900)), Erode(cell: 30)");
    let survey = field(&source, "water_level", &grid);
    let world = with_map(r#"Heightmap(file: "map", spacing: 30), Erode()"#, survey.clone());
    let ground = heights(&world, &grid);
    assert!(moved(&survey, &ground, 99) < 0.04 * relief(&survey));
    assert!(moved(&survey, &ground, 100) < 0.1 * relief(&survey));

    // Across a lake, any way is as good.
    let lakes = field(&source, "lake", &grid);
    let [old, new] = [&survey, &field(&world, "water_level", &grid)].map(|map| {
        let cells = drained_cells(map);
        let is_stream =
            |(at, _): &(usize, [f64; 2])| cells[*at] * 30 * 30 >= 1_000_000 && lakes[*at] == 0.0;
        positions(&grid).enumerate().filter(is_stream).map(|(_, at)| at).collect::<Vec<_>>()
    });
    let is_near =
        |[x, z]: &&[f64; 2]| old.iter().any(|own| libm::hypot(own[0] - x, own[1] - z) <= 60.0);
    let count = new.iter().filter(is_near).count();
    assert!(new.len() > 500 && count * 100 > new.len() * 95, "{count} of {}", new.len());
}

#[test]
fn level_ground_in_a_survey_is_a_lake_in_a_valley_but_not_on_a_summit() {
    let grid = square([-1270.0; 2], 20.0, 128);
    let height = |[x, z]: [f64; 2]| {
        let valley = 500.0 + 0.3 * x.abs() + 0.04 * z;
        let pool = 505.0 + 0.3 * libm::fmax(libm::hypot(x, z / 2.0) - 150.0, 0.0);
        let flooded = libm::fmax(valley, libm::fmin(505.0, 505.0 + 0.1 * (z + 300.0)));
        libm::fmin(libm::fmin(flooded, pool), 780.0) as f32
    };
    let survey = positions(&grid).map(height).collect();
    let world = with_map(r#"Heightmap(file: "map", spacing: 20), Erode()"#, survey);
    assert!((world.water_level_at(0.0, 0.0).unwrap() - 505.0).abs() < 0.05);
    assert!(world.field_at("lake", 0.0, 0.0).unwrap() > 1.0);
    assert_eq!(world.water_level_at(1150.0, 0.0), None);
}

#[test]
fn a_sketched_pass_keeps_its_place_and_with_gentle_erosion_its_height() {
    let sketch = "Noise(size: 2000, range: (50, 90)), Line(points: [(-2500, 0), (-700, 0), (100, 0), (900, 0), (2500, 0)], values: [800, 800, 450, 800, 800], blend: 1200)";
    // The lowest of the crests that lines across the range must climb.
    let pass = |world: &World| {
        let crest = |x: f64| {
            let line = Grid::new([x, -400.0], 5.0, [1, 161]).unwrap();
            (extremes(&heights(world, &line))[1], x)
        };
        (-70..=70)
            .map(|step| crest(10.0 * f64::from(step)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    };
    let (height, x) = pass(&land(sketch));
    let [gentle, deep] = [0.2, 1.0]
        .map(|amount| pass(&land(&format!("{sketch}, Erode(cell: 12, amount: {amount})"))));
    assert!((gentle.0 - height).abs() < 0.01 * 800.0, "{gentle:?} for {height}");
    assert!((gentle.1 - x).abs() < 50.0 && (deep.1 - x).abs() < 250.0, "{gentle:?} {deep:?}");
}

#[test]
fn a_closed_basin_holds_one_level_lake() {
    let basin =
        "Noise(size: 1500, range: (400, 430)), Circle(radius: 150, blend: 800, value: -250)";
    for erode in ["", "amount: 0.2", "area: (extent: 3000)"] {
        let world = land(&format!("{basin}, Erode(cell: 16, {erode})"));
        let floor = square([-100.0; 2], 10.0, 21);
        let [least, most] = extremes(&field(&world, "water_level", &floor));
        assert!(least == most && extremes(&field(&world, "lake", &floor))[0] > 0.0, "{erode}");
        assert!(world.height_at(0.0, 0.0) < 185.0, "{erode}: the basin is filled");
    }
}

#[test]
fn a_sketch_changes_the_land_only_where_its_water_goes() {
    const SIDE: usize = 129;
    let island = "Noise(size: 1800, range: (0, 500)), Island(radius: 1700, floor: -30)";
    let sketch = r#"Heightmap(file: "map", spacing: 64, outside: 0, sketch: true)"#;
    let grid = square([-1800.0; 2], 12.0, 300);
    let painted = |[column, row]: [usize; 2], metres: f32| {
        let mut raster = vec![0.0; SIDE * SIDE];
        raster[row * SIDE + column] = metres;
        heights(&with_map(&format!("{island}, {sketch}, Erode(cell: 12)"), raster), &grid)
    };
    let plain = heights(&land(&format!("{island}, Erode(cell: 12)")), &grid);
    assert!(bits(&painted([0, 0], 0.0)) == bits(&plain), "an empty sketch");
    assert!(bits(&painted([6, 9], 20.0)) == bits(&plain), "a stroke at sea");
    let bumped = painted([70, 60], 10.0);
    assert!(bumped != plain && moved(&plain, &bumped, 95) < 0.005 * relief(&plain));
}

#[test]
fn a_small_change_of_steepest_does_little() {
    let grid = square([-10000.0; 2], 60.0, 333);
    let [before, after] = [32, 33].map(|steepest| {
        let erode = format!("Erode(cell: 25, lakes: 0.3, steepest: {steepest})");
        heights(&land(&format!("Ridges(size: 20000, range: (-500, 3000)), {erode}")), &grid)
    });
    let usual = moved(&before, &after, 95);
    assert!(usual > 0.0 && usual < 0.01 * relief(&before), "{usual} of {}", relief(&before));
}

#[test]
fn drawn_water_gathers_tributaries_and_passes_their_discharge_on() {
    let slope = "Noise(size: 2500, range: (0, 60)), Plane(from: (0, 2500), to: (0, -3000), range: (-60, 400)), Plane(from: (0, 0), to: (2000, 0), range: (0, 150), mirror: true)";
    let drawn = "Lake(center: (0, -1200), radius: 200, level: 170), River(points: [(0, -1200), (80, 0), (0, 2600)], width: 3, depth: 0.3)";
    let world = land(&format!("{slope}, {drawn}, Erode(cell: 14)"));
    let waters = world.waters_within([-2500.0, -3000.0], [2500.0, 3000.0], |_| true).unwrap();
    let is_drawn = |river: &&landform::River| {
        river.points.iter().any(|own| libm::hypot(own.position[0] - 80.0, own.position[2]) < 10.0)
    };
    let [river] = waters.rivers.iter().filter(is_drawn).collect::<Vec<_>>()[..] else {
        panic!("the drawn river is listed once");
    };
    let tributaries = waters.rivers.iter().filter(|other| {
        let [x, _, z] = other.points.last().unwrap().position;
        let is_near = |own: &landform::RiverPoint| {
            libm::hypot(own.position[0] - x, own.position[2] - z) < 10.0
        };
        other.mouth == Mouth::River && z > -900.0 && river.points.iter().any(is_near)
    });
    let inflows: Vec<_> = tributaries.map(|own| own.points.last().unwrap().discharge).collect();
    let [first, last] = [&river.points[5], river.points.last().unwrap()].map(|own| own.discharge);
    assert!(inflows.len() > 3 && river.mouth == Mouth::Sea, "{inflows:?} {:?}", river.mouth);
    // Each level estimates its own drainage areas, so sums agree only roughly.
    assert!(last - first > 0.5 * inflows.iter().sum::<f32>(), "{first} {last} {inflows:?}");

    let alone = land(&format!("{slope}, {drawn}"));
    let own = alone.rivers([0.0, -100.0], [200.0, 100.0]).unwrap()[0].points[0].discharge;
    assert!(first > own + 0.01, "the lake's streams reach its outflow: {first} for {own}");
    assert!((world.water_level_at(0.0, -1200.0).unwrap() - 170.0).abs() < 0.01);
}

#[test]
fn rivers_are_as_wide_deep_and_fast_as_real_ones() {
    let world = land("Noise(size: 40000, range: (-300, 1800)), Erode(cell: 150)");
    let rivers = world.waters_within([-3e4; 2], [3e4; 2], |_| true).unwrap().rivers;
    let points = rivers.iter().flat_map(|river| &river.points[1..river.points.len() - 1]);
    // Estuaries are wider and slower.
    let inland = points.filter(|point| point.discharge > 1.0 && point.position[1] > 20.0);
    let mut agreeing = Vec::new();
    for point in inland {
        // Leopold and Maddock found widths of some metres times the root of the discharge.
        assert!((3.0..16.0).contains(&(point.width / point.discharge.sqrt())), "{point:?}");
        assert!((0.1..3.0).contains(&point.speed), "{point:?}");
        assert!((4.0..150.0).contains(&(point.width / point.depth)), "{point:?}");
        let current = world.field_at("current", point.position[0], point.position[2]).unwrap();
        agreeing.push((0.6..1.6).contains(&(current / point.speed)));
    }
    let count = agreeing.iter().filter(|&&agrees| agrees).count();
    assert!(
        agreeing.len() > 200 && count * 10 > agreeing.len() * 9,
        "{count} of {}",
        agreeing.len()
    );
}

#[test]
fn crests_are_sharp_with_no_soil() {
    const SIDE: usize = 500;
    let grid = square([-250.0; 2], 1.0, SIDE);
    let [bare, deep] = [0, 1].map(|soil| {
        let erode = format!("Erode(detail: 0, rivers: 0, soil: {soil})");
        let heights =
            heights(&land(&format!("Noise(size: 3000, range: (200, 700)), {erode}")), &grid);
        let mut bends: Vec<_> = (heights.chunks(SIDE).flat_map(|row| row.windows(3)))
            .map(|three| 2.0 * three[1] - three[0] - three[2])
            .collect();
        bends.sort_by(f32::total_cmp);
        bends[bends.len() * 995 / 1000]
    });
    assert!(bare > 0.25 && bare > 3.0 * deep, "{bare} and {deep} per metre");
}
