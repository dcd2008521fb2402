//! The store of tiles, as a game sees it.

use crate::{bits, heights, square, stack_of_version_1 as stack};
use landform::{Error, Loader, Site, TileId, World};

const HILLS: &str = "Noise(size: 500, range: (0, 190))";
const AREA: [[f64; 2]; 2] = [[-1500.0; 2], [1500.0; 2]];

fn islands(loader: &Loader) -> World {
    let islands = "Islands(spacing: 1000, radius: (400, 500), floor: -12)";
    loader.ron(&format!("World(height: [{HILLS}, {islands}, Erode(resolution: 48)])")).unwrap()
}

fn islet(resolution: u32) -> World {
    stack(&format!("{HILLS}, Island(radius: 560, floor: -12), Erode(resolution: {resolution})"))
}

#[test]
fn a_wide_grid_makes_each_tile_about_once_in_a_small_budget() {
    let grid = landform::Grid::new([0.0; 2], 100.0, [240, 40]).unwrap();
    let [roomy, cramped] = [512, 1].map(|mib| islands(&Loader::new().bake_memory_mib(mib)));
    assert!(bits(&heights(&roomy, &grid)) == bits(&heights(&cramped, &grid)));
    let [all, some] = [roomy, cramped].map(|world| world.tile_usage());
    assert!(all.bytes > 5 << 20 && some.bytes < 3 << 19, "{all:?}, {some:?}");
    assert!(some.made * 2 < all.made * 3, "{all:?}, {some:?}");
}

#[test]
fn far_apart_samples_make_only_the_tiles_under_them() {
    let world = islands(&Loader::new());
    world.par_fill_heights(&square([0.0; 2], 16_000.0, 3), &mut [0.0; 9]).unwrap();
    assert!((1..=18).contains(&world.tile_usage().made));
}

#[test]
fn a_ray_makes_no_tile_behind_its_hit() {
    let world = islands(&Loader::new());
    let recipe = world.recipe().clone().slope_step(400.0);
    let world = World::new(&recipe).unwrap();
    let hit = world.raycast([0.0, 1.0, 0.0], [1.0, 0.0, 0.0], f64::INFINITY).unwrap().unwrap();
    assert!(hit.distance < 2000.0 && world.tile_usage().made < 7, "{:?}", world.tile_usage());
}

#[test]
fn a_search_makes_each_tile_a_few_times_at_most_in_a_small_budget() {
    let [roomy, cramped] = [512, 1].map(|mib| {
        let world = islands(&Loader::new().bake_memory_mib(mib));
        let nowhere = Site::new().radius(40.0).max_slope(0.0).within(4000.0);
        assert_eq!(world.find_site(0.0, 0.0, &nowhere).unwrap(), None);
        world.tile_usage().made
    });
    assert!(roomy > 40 && cramped < 3 * roomy, "{roomy}, {cramped}");
}

#[test]
fn islands_that_lie_on_top_of_each_other_get_a_warning_and_no_hang() {
    for islands in
        ["spacing: 3600, radius: (1300, 2900), period: 4", "spacing: 0.001, radius: (0.001, 0.001)"]
    {
        let world = stack(&format!("{HILLS}, Islands({islands}), Erode()"));
        assert!(world.warnings()[0].message.contains("nothing is eroded"));
        assert_eq!(
            world.height_at(1.0, 2.0),
            stack(&format!("{HILLS}, Islands({islands})")).height_at(1.0, 2.0)
        );
    }
}

#[test]
fn progress_may_read_the_world() {
    let world = islet(48);
    let expected = islet(48).height_at(0.0, 0.0);
    world
        .prepare(AREA[0], AREA[1], |share| share == 0.0 || world.height_at(0.0, 0.0) == expected)
        .unwrap();
}

#[test]
fn a_preview_uses_only_its_own_tiles() {
    let grid = square([-500.0; 2], 50.0, 20);
    let data = islet(48).shader_data(AREA[0], AREA[1]).unwrap();
    let uneroded = stack(&format!("{HILLS}, Island(radius: 560, floor: -12)"));
    assert!(heights(&islet(48).preview(&data), &grid) == heights(&islet(48), &grid));
    assert!(heights(&islet(64).preview(&data), &grid) == heights(&uneroded, &grid));
    assert!(
        heights(&islet(48).preview(&data).with_seed(9), &grid)
            == heights(&uneroded.with_seed(9), &grid)
    );
}

#[test]
fn a_step_that_moves_between_fields_gets_a_new_bake() {
    let text = |a: &str, b: &str| {
        let height = r#"Use(field: "a"), Use(field: "b", scale: 2), Island(radius: 560, floor: -12), Erode(resolution: 48)"#;
        format!(
            r#"World(fields: {{"a": [Constant(value: 9), {a}], "b": [{b} Constant(value: 5)]}}, height: [{height}])"#
        )
    };
    let step = "Noise(size: 500, range: (0, 90), seed: 1),";
    let grid = square([-500.0; 2], 50.0, 20);
    let first = World::from_ron(&text(step, "")).unwrap();
    heights(&first, &grid);
    let [reloaded, fresh] = [first.loader(), Loader::new()]
        .map(|loader| heights(&loader.ron(&text("", step)).unwrap(), &grid));
    assert!(reloaded == fresh);
}

#[test]
fn jobs_run_anywhere_and_tiles_travel_as_bytes() {
    let [game, worker] = [(); 2].map(|()| islands(&Loader::new()));
    assert!(!game.is_ready(AREA[0], AREA[1]).unwrap());
    let jobs = game.jobs(AREA[0], AREA[1]).unwrap();
    let mut bytes = Vec::new();
    while let Some(job) = jobs.next_job() {
        let id: TileId = job.id().to_string().parse().unwrap();
        bytes = worker.tile_bytes(id).unwrap();
        assert_eq!(game.insert_tile(&bytes).unwrap(), id);
        job.run().unwrap();
    }
    assert!(jobs.is_done() && game.is_ready(AREA[0], AREA[1]).unwrap());
    let grid = square(AREA[0], 50.0, 61);
    assert!(bits(&heights(&game, &grid)) == bits(&heights(&worker, &grid)));
    assert_eq!(game.rivers(AREA[0], AREA[1]).unwrap(), worker.rivers(AREA[0], AREA[1]).unwrap());
    assert_eq!(game.tile_usage().made, 0);

    assert!(
        game.with_seed(1).insert_tile(&bytes).unwrap_err().to_string().contains("another world")
    );
    assert!(
        game.insert_tile(&bytes[..bytes.len() - 1]).unwrap_err().to_string().contains("damaged")
    );
    bytes[70] ^= 1;
    assert!(game.insert_tile(&bytes).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn cancelled_jobs_make_nothing_more() {
    let world = islands(&Loader::new());
    let jobs = world.jobs(AREA[0], AREA[1]).unwrap();
    let job = jobs.next_job().unwrap();
    jobs.cancel();
    assert!(matches!(job.run(), Err(Error::Cancelled)) && jobs.next_job().is_none());
    assert_eq!(world.tile_usage().made, 0);
}

#[test]
#[cfg(feature = "rayon")]
fn work_stays_in_the_callers_pool() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .thread_name(|_| "own".into())
        .build()
        .unwrap();
    let world = islands(&Loader::new().thread_pool(pool.into()));
    let names = std::sync::Mutex::new(std::collections::BTreeSet::new());
    let note = |share: f32| {
        let name = std::thread::current().name().map(str::to_owned);
        names.lock().unwrap().extend(Some(name).filter(|_| share > 0.0 && share < 1.0));
        true
    };
    world.prepare(AREA[0], AREA[1], note).unwrap();
    assert!(names.into_inner().unwrap().into_iter().eq([Some("own".into())]));
}

#[test]
#[cfg(feature = "rayon")]
fn a_cold_height_is_the_same_on_all_threads() {
    let [many, one] = [(); 2].map(|()| World::preset("island").unwrap());
    assert_eq!(many.try_height_at(300.0, 200.0), None);
    assert_eq!(many.par_height_at(300.0, 200.0), one.height_at(300.0, 200.0));
    assert!(many.par_height_at(f64::NAN, 0.0).is_nan());
}

#[test]
fn each_preset_loads_by_its_name() {
    for (name, text) in World::PRESETS {
        assert_eq!(World::preset(&name.to_uppercase()).unwrap().text(), *text);
    }
    assert!(World::preset("isle").unwrap_err().to_string().contains("choose from island"));
}
