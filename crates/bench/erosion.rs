//! Erosion on endless mountains: from cold, in bulk, on two threads, against version 2, with
//! and without great rivers and glaciers, and in flight.

use landform::{Loader, World};
use std::time::Instant;

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const MOUNTAINS: &str = "Noise(size: 60000, octaves: 8, range: (0, 3400))";
/// The side of a tile, in metres.
const TILE: f64 = 128.0 * 24.0;
const PLACES: u32 = 5;
/// The version, the parameters and the threads of each run. The others are compared with the first.
const RUNS: [(u32, &str, usize); 5] =
    [(3, "", 1), (3, "", 2), (2, "", 1), (3, "valleys: 0", 1), (3, "glaciers: 1", 1)];

fn world(version: u32, erode: &str, threads: usize, mib: u32) -> World {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let text =
        format!("World(version: {version}, height: [{MOUNTAINS}, Erode(cell: 24, {erode})])");
    Loader::new().thread_pool(pool.into()).bake_memory_mib(mib).ron(&text).unwrap()
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The seconds for the first sample, and then for each of 16 × 16 tiles beside it.
fn cold_and_bulk((version, erode, threads): (u32, &str, usize), place: u32) -> [f64; 2] {
    let world = world(version, erode, threads, 512);
    let [x, z] = [331.0, -217.0].map(|tiles| (tiles * f64::from(place) + 0.1) * TILE);
    let prepare = |from, to| world.prepare(from, to, |_| true).unwrap();
    let cold = seconds(|| prepare([x, z], [x, z]));
    [cold, seconds(|| prepare([x, z + TILE], [x + 15.0 * TILE, z + 16.0 * TILE])) / 256.0]
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let runs: Vec<_> =
        (1..=PLACES).map(|place| RUNS.map(|run| cold_and_bulk(run, place))).collect();
    println!(
        "| Work | One thread | Two are faster by | Version 2 | `valleys: 0` | `glaciers: 1` |\n|---|--:|--:|--:|--:|--:|"
    );
    for (index, name) in
        ["The first sample, from cold", "Each further tile of 9.4 km²"].iter().enumerate()
    {
        let one = median(runs.iter().map(|[one, ..]| one[index]).collect());
        let [two, old, plain, ice] = [1, 2, 3, 4]
            .map(|run| median(runs.iter().map(|all| all[run][index] / all[0][index]).collect()));
        println!(
            "| {name} | {:.1} ms | {:.2}× | {old:.2}× | {plain:.2}× | {ice:.2}× |",
            one * 1e3,
            1.0 / two
        );
    }

    const BUDGET: u32 = 128;
    let world = world(3, "", 2, BUDGET);
    MEMORY.reset_peak_usage();
    let fly = |km: u32| {
        let x = f64::from(km) * 1e3;
        world.prepare([x - 4e3, -4e3], [x + 4e3, 4e3], |_| true).unwrap();
    };
    let time = seconds(|| (0..=300).for_each(fly));
    println!(
        "\n300 km with a view of 4 km, within {BUDGET} MiB: {time:.1} s, and a peak of {:.0} MB.",
        MEMORY.peak_usage_as_mb()
    );
}
