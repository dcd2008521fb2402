//! The rest of a game's work, each also at ten times the size, with its peak memory.

mod timing;

use landform::recipe::Export;
use landform::{
    Chunk, ChunkId, ChunkOptions, Chunker, Grid, Loader, Mesh, StreamOptions, Streamer, World,
};
use landform_export::Exporter;
use std::hint::black_box;
use std::time::{Duration, Instant};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// `prepare` is given 1 or 10, and gives the work to time.
fn row<W: FnMut()>(name: &str, prepare: impl Fn(f64) -> W) {
    let [(small, small_peak), (large, large_peak)] = [1.0, 10.0].map(|scale| {
        let (mut work, before) = (prepare(scale), MEMORY.current_usage_as_mb());
        MEMORY.reset_peak_usage();
        let seconds = (0..3).map(|_| timing::seconds(&mut work)).fold(f64::MAX, f64::min);
        (seconds * 1e3, MEMORY.peak_usage_as_mb() - before)
    });
    println!("| {name} | {small:.2} | {small_peak:.1} | {large:.1} | {large_peak:.1} |");
}

fn main() {
    println!("| Work | ms | Peak MB | Ten times the work, ms | Peak MB |\n|---|--:|--:|--:|--:|");
    let (classic, island) = (World::preset("classic").unwrap(), World::preset("island").unwrap());
    island.prepare([-1700.0; 2], [1700.0; 2], |_| true).unwrap();
    for (name, world) in [("classic", &classic), ("island", &island)] {
        row(&format!("100 chunks of 65² with normals, bands and mesh, `{name}`"), |scale| {
            let (chunker, mut chunk) = (
                Chunker::new(world, ChunkOptions::drawable().bands(true)).unwrap(),
                Chunk::default(),
            );
            move || {
                (0..100 * scale as i64).for_each(|index| {
                    chunker
                        .fill(ChunkId::new(index % 32 - 16, index / 32 - 2, 0), &mut chunk)
                        .unwrap()
                })
            }
        });
    }
    row("Scatter over 1 km², `island`", |scale| {
        let (island, half) = (&island, 500.0 * scale.sqrt());
        move || drop(black_box(island.scatter([-half; 2], [half; 2]).unwrap()))
    });
    row("An adaptive mesh of 512² samples at 2 m, to 1 m", |scale| {
        let grid = Grid::new([-512.0 * scale.sqrt(); 2], 2.0, [(512.0 * scale.sqrt()) as usize; 2])
            .unwrap();
        let mut heights = vec![0.0; grid.count()];
        island.par_fill_heights(&grid, &mut heights).unwrap();
        move || drop(black_box(Mesh::from_heights(&grid, &heights, Some(1.0)).unwrap()))
    });
    row("Loading a recipe of 40 noise steps", |scale| {
        let text = format!(
            "World(version: 3, height: [{}])",
            "Noise(size: 900), ".repeat(40 * scale as usize)
        );
        move || drop(black_box(World::from_ron(&text).unwrap()))
    });
    let hills = "Noise(size: 5000, range: (10, 190))";
    let villages = r#"sites: [(name: "village", spacing: 1500)], networks: [(between: "village")]"#;
    let lands = [
        ("Eroded hills", format!("height: [{hills}, Erode()]"), 4.0),
        ("Hills with villages and roads", format!("height: [{hills}], {villages}"), 4.0),
        ("Plates with a climate", "height: [Plates(size: 10000), Climate()]".to_owned(), 20.0),
    ];
    for (name, text, kilometres) in lands {
        row(&format!("{name}, {kilometres} km wide, from cold"), |scale| {
            let (text, half) =
                (format!("World(version: 3, {text})"), 500.0 * kilometres * scale.sqrt());
            move || {
                World::from_ron(&text).unwrap().prepare([-half; 2], [half; 2], |_| true).unwrap()
            }
        });
    }
    wide_exports();
    flight();
}

/// Whole exports of `archipelago` from cold, at 100 m on all threads.
fn wide_exports() {
    let export = |size: f64, mib: u32| {
        let world = Loader::new().bake_memory_mib(mib).preset("archipelago").unwrap();
        let folder = tempfile::tempdir().unwrap();
        let before = MEMORY.current_usage_as_mb();
        MEMORY.reset_peak_usage();
        let start = Instant::now();
        Exporter::new(&world, &folder)
            .run(&[Export::new("a.r32").size(size).spacing(100.0)])
            .unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let peak = MEMORY.peak_usage_as_mb() - before;
        println!(
            "| {:.0} km | {mib} | {seconds:.1} | {} | {peak:.0} |",
            size / 10.0,
            world.tile_usage().made
        );
        (seconds, std::fs::read(folder.path().join("a.r32")).unwrap())
    };
    println!("\n| `archipelago` | Budget, MiB | s | Tiles | Peak MB |\n|---|--:|--:|--:|--:|");
    let [small, large, roomy, cramped] = [(130.0, 512), (410.0, 512), (410.0, 4096), (410.0, 64)]
        .map(|(size, mib)| export(size, mib));
    assert!(large.1 == roomy.1 && cramped.1 == roomy.1, "the budget changed the bits");
    println!(
        "\nTen times the area takes {:.1}×, and 64 MiB {:.2}× of 4096.",
        large.0 / small.0,
        cramped.0 / roomy.0
    );
}

/// Flies 100 km at 8 m a frame, and lets the streamer catch up now and then.
fn flight() {
    let world = World::preset("mountains").unwrap();
    let chunker = Chunker::new(&world, ChunkOptions::drawable().spacing(2.0)).unwrap();
    let mut streamer = Streamer::new(chunker.clone(), StreamOptions::new()).unwrap();
    let (mut shown, mut made, mut updating, mut megabytes) =
        (std::collections::HashMap::new(), vec![], Duration::ZERO, vec![]);
    for frame in 0..12_500 {
        let x = f64::from(frame) * 8.0;
        let camera = [x, f64::from(world.height_at(x, 0.0)) + 50.0, 0.0];
        loop {
            let start = Instant::now();
            let changes = streamer.update(camera).unwrap();
            updating += start.elapsed();
            changes
                .removed
                .iter()
                .filter_map(|id| shown.remove(id))
                .for_each(|chunk| streamer.recycle(chunk));
            made.extend(changes.added.iter().map(|chunk| chunk.id));
            shown.extend(changes.added.into_iter().map(|chunk| (chunk.id, chunk)));
            std::thread::sleep(Duration::from_micros(500));
            if frame % 16 != 0 || streamer.is_settled() {
                break;
            }
        }
        megabytes.extend((frame % 2496 == 0).then(|| MEMORY.current_usage_as_mb().round()));
    }
    let (start, mut chunk) = (Instant::now(), Chunk::default());
    made.iter().for_each(|&id| chunker.fill(id, &mut chunk).unwrap());
    let share = 100.0 * updating.as_secs_f64() / start.elapsed().as_secs_f64();
    println!(
        "\n100 km over `mountains`: {} chunks; `update` took {share:.2}% of the time that making them does.",
        made.len()
    );
    println!("MB in use after each 20 km: {megabytes:?}");
}
