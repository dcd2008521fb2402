//! Designed land: what shapes cost elsewhere, and a whole world, `Weather`, `Like` and `Road` from cold, on
//! one thread.

mod timing;

use landform::{
    Channel, ChunkId, ChunkOptions, Chunker, Grid, Loader, Raster, Recipe, Walker, World,
};
use std::time::Instant;

const TURNS: usize = 15;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The time of a chunk's heights with shapes all around it, against that with none.
fn shapes_elsewhere(count: i32) -> f64 {
    let circle = |index: i32| {
        let [x, z] = [index % 32, index / 32].map(|at| (at - 16) * 400 + 230);
        format!("Circle(center: ({x}, {z}), radius: 60, blend: 40, value: 20),")
    };
    let chunkers = [count, 0].map(|count| {
        let shapes: String = (0..count).map(circle).collect();
        let text =
            format!("World(height: [Noise(size: 900, octaves: 8, range: (0, 200)), {shapes}])");
        Chunker::new(&World::from_ron(&text).unwrap(), ChunkOptions::new()).unwrap()
    });
    let mut chunk = Default::default();
    let ratio = |_| {
        let [with, without] = chunkers.each_ref().map(|chunker| {
            timing::seconds(|| chunker.fill(ChunkId::default(), &mut chunk).unwrap())
        });
        with / without
    };
    median((0..TURNS).map(ratio).collect())
}

/// The seconds that some work takes on a new world.
fn cold(text: &str, work: impl Fn(&World)) -> f64 {
    let once = |seed| {
        let world = World::from_ron(text).unwrap().with_seed(seed);
        let start = Instant::now();
        work(&world);
        start.elapsed().as_secs_f64()
    };
    median((0..5).map(once).collect())
}

/// `Like` with an example of 2000² samples, which is eroded noise.
fn like() {
    let place = "World(version: 3, height: [Noise(size: 9000, range: (50, 1200)), Erode()])";
    let grid = Grid::new([0.0; 2], 10.0, [2000; 2]).unwrap();
    let mut heights = vec![0.0; grid.count()];
    World::from_ron(place).unwrap().par_fill_heights(&grid, &mut heights).unwrap();
    let loader = Loader::new().raster("place", Raster::new([2000; 2], heights).unwrap());
    for (land, relief) in [("hills", 2000), ("a plain", 3)] {
        let text = format!(
            r#"World(version: 3, height: [Noise(size: 9000, range: (50, {})), Like(file: "place", spacing: 10)])"#,
            50 + relief
        );
        let timed = |work: &mut dyn FnMut()| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64()
        };
        let mut world = None;
        let ready = timed(&mut || _ = world.insert(loader.ron(&text).unwrap()).height_at(0.0, 0.0));
        let world = world.unwrap();
        let cold = |side: usize| {
            let grid = Grid::new([0.0; 2], 10.0, [side; 2]).unwrap();
            let mut heights = vec![0.0; grid.count()];
            let once = |seed| {
                timed(&mut || {
                    world
                        .with_seed(seed + 9 * side as u64)
                        .fill_heights(&grid, &mut heights)
                        .unwrap()
                })
            };
            median((1..=5).map(once).collect()) / grid.count() as f64
        };
        println!(
            "Like on {land} takes {ready:.2} s from its example to its first sample, and {:.2} s for the first in another place.",
            cold(1)
        );
        for side in [1024, 2048, 4096] {
            println!("It takes {:.0} ns for each of {side}² cells.", cold(side) * 1e9);
        }
    }
}

/// The preset `continents`, against continents of noise whose climate is written as fields.
fn whole_world() {
    let by_hand =
        Recipe::from_ron(include_str!("../landform/tests/version2/presets/continents.ron"))
            .unwrap()
            .version(3);
    let recipes = [World::preset("continents").unwrap().recipe().clone(), by_hand];
    let seconds = |world: &World, grid: &Grid| {
        let mut planes = [(); 2].map(|()| vec![0.0; grid.count()]);
        let start = Instant::now();
        let sampler = world.sampler(&[Channel::Height, Channel::Band]).unwrap();
        sampler.fill(grid, &mut planes.each_mut().map(Vec::as_mut_slice)).unwrap();
        start.elapsed().as_secs_f64()
    };
    let once = |recipe: &Recipe| {
        let world = World::new(recipe).unwrap();
        let cold = seconds(&world.coarse(100.0).unwrap(), &recipe.map.grid().unwrap());
        let near = Grid::new([0.0; 2], 2.0, [1025; 2]).unwrap();
        let warm = (0..4).map(|_| seconds(&world, &near)).fold(f64::MAX, f64::min);
        let start = Instant::now();
        world.scatter([0.0; 2], [1000.0; 2]).unwrap();
        [cold, warm / near.count() as f64 * 1e9, start.elapsed().as_secs_f64() * 1e3]
    };
    let turns: Vec<_> = (0..5).map(|_| recipes.each_ref().map(once)).collect();
    let rows =
        ["s for its map from cold", "ns for a height and a band", "ms for the scatter of 1 km²"];
    for (row, what) in rows.into_iter().enumerate() {
        let [own, other] =
            [0, 1].map(|side| median(turns.iter().map(|turn| turn[side][row]).collect()));
        println!(
            "`continents` takes {own:.1} {what}, which is {:.2} times as long as noise.",
            own / other
        );
    }
}

/// What the sites and roads of `realm` add to its cost, and the time of a path through it.
fn settlement() {
    let realm = World::preset("realm").unwrap().recipe().clone();
    let mut recipes = [realm.clone(), realm];
    (recipes[1].sites, recipes[1].networks) = (vec![], vec![]);
    let seconds = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let view = Grid::new([-2000.0; 2], 4.0, [1001; 2]).unwrap();
    let once = |recipe: &Recipe| {
        let world = World::new(recipe).unwrap();
        let cold =
            seconds(&mut || world.fill_heights(&view, &mut vec![0.0; view.count()]).unwrap());
        let chunker = Chunker::new(&world, ChunkOptions::drawable()).unwrap();
        let id = chunker.locate(-1500.0, 0.0, 0).unwrap().0;
        let chunk =
            (0..200).map(|_| seconds(&mut || _ = chunker.chunk(id))).fold(f64::MAX, f64::min);
        let mut walk = || {
            _ = world
                .start_path([-1500.0, 0.0], [2500.0, 3000.0], &Walker::new())
                .unwrap()
                .finish()
                .unwrap()
        };
        [cold, chunk, (0..3).map(|_| seconds(&mut walk)).fold(f64::MAX, f64::min)]
    };
    let turns: Vec<_> = (0..3).map(|_| recipes.each_ref().map(once)).collect();
    let middle =
        |side: usize, row: usize| median(turns.iter().map(|turn| turn[side][row]).collect());
    let [cold, chunk] = [0, 1].map(|row| middle(0, row) / middle(1, row));
    println!(
        "With its sites and roads, `realm` takes {cold:.2} times as long for a 4 km view from cold,"
    );
    println!(
        "and {chunk:.2} times for a chunk that they do not touch. A 5 km path takes {:.0} ms.",
        middle(0, 2) * 1e3
    );
}

fn main() {
    whole_world();
    settlement();
    like();
    println!(
        "A chunk with 999 shapes elsewhere takes {:.3} times as long as with none.",
        shapes_elsewhere(999)
    );

    // Its passes do the same work on any land, so an input that is nearly free shows its own cost.
    let slope = "World(height: [Plane(from: (-9000, -4500), to: (9000, 4500), range: (0, 9000)), Weather(size: 128, depth: 40)])";
    let grid = Grid::new([0.0; 2], 2.0, [2048; 2]).unwrap();
    let bulk =
        cold(slope, |world| world.fill_heights(&grid, &mut vec![0.0; grid.count()]).unwrap());
    let first = cold(slope, |world| _ = world.height_at(77.0, 99.0));
    println!(
        "Weather takes {:.0} ns for each of 2048² cells, and {:.0} ms for its first sample.",
        bulk * 1e9 / grid.count() as f64,
        first * 1e3
    );

    let hillside = "World(height: [Plane(from: (0, 400), to: (0, -400), range: (10, 260)), Noise(size: 400, range: (0, 50)), Road(points: [(0, 450), (-50, -450)], steepest: 6)])";
    let road = cold(hillside, |world| _ = world.height_at(0.0, 0.0));
    println!("A road that climbs 250 m in hairpins takes {:.0} ms.", road * 1e3);

    let lake = |index: u32| {
        let [x, z] = [index % 20, index / 20].map(|at| at * 200);
        format!("Lake(center: ({x}, {z}), radius: {}, level: {}),", 40 + index % 70, 90 + index % 9)
    };
    let lakes: String = (0..300).map(lake).collect();
    let lakes = format!("World(version: 3, height: [Noise(size: 900, range: (60, 130)), {lakes}])");
    let grid = Grid::new([0.0; 2], 4.0, [1024; 2]).unwrap();
    let time =
        cold(&lakes, |world| world.fill_heights(&grid, &mut vec![0.0; grid.count()]).unwrap());
    println!("1024² heights with 300 lakes, many of which touch, take {time:.1} s.");
}
