//! What a game feels: edits, the streamer's frames, and sight lines. All is on one thread.

mod timing;

use landform::{
    ChunkId, ChunkOptions, Chunker, Edit, Edits, Loader, Region, StreamOptions, Streamer, World,
};
use std::time::{Duration, Instant};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const NOISE: &str = "World(height: [Noise(size: 900, octaves: 8, range: (0, 200))])";

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share) as usize]
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Pits on a sunflower's spiral, which leaves 200 m around the origin free.
fn pits(count: u32) -> Edits {
    let pit = |index: u32| {
        let radius = (4e4 + 100.0 * f64::from(index)).sqrt();
        let (sin, cos) = (2.399_963 * f64::from(index)).sin_cos();
        Edit::dig(Region::circle([radius * cos, radius * sin], 1.5), 1.0).blend(1.5)
    };
    (0..count).map(pit).collect()
}

fn elsewhere(name: &str, world: &World, options: ChunkOptions, edits: &Edits) {
    let chunkers = [&world.with_edits(edits).unwrap(), world]
        .map(|world| Chunker::new(world, options.clone()).unwrap());
    let mut chunk = Default::default();
    let ratio = |_| {
        let [with, without] = chunkers.each_ref().map(|chunker| {
            timing::seconds(|| chunker.fill(ChunkId::default(), &mut chunk).unwrap())
        });
        with / without
    };
    println!(
        "| {name}, with 100,000 edits elsewhere | {:.3}× |",
        quantile((0..25).map(ratio).collect(), 0.5)
    );
}

fn streamer(world: &World, chunks: ChunkOptions, options: StreamOptions) -> Streamer {
    Streamer::new(Chunker::new(world, chunks).unwrap(), options.background(false)).unwrap()
}

/// The milliseconds of each update, and the chunks that came.
fn settle(streamer: &mut Streamer) -> (Vec<f64>, usize) {
    let mut times = Vec::new();
    let mut count = 0;
    while times.is_empty() || !streamer.is_settled() {
        times.push(milliseconds(|| count += streamer.update([9.0, 0.0, 9.0]).unwrap().added.len()));
    }
    (times, count)
}

fn one_more(world: &World, mut edits: Edits) {
    let options = ChunkOptions::drawable().coarse(true);
    let mut streamer = streamer(&world.with_edits(&edits).unwrap(), options, StreamOptions::new());
    settle(&mut streamer);
    for (name, center) in [("within a chunk", [30.0, 30.0]), ("on the corner of four", [0.0, 0.0])]
    {
        let once = |_| {
            milliseconds(|| {
                edits.push(Edit::dig(Region::circle(center, 1.5), 0.1).blend(1.5));
                streamer.set_world(&world.with_edits(&edits).unwrap()).unwrap();
                assert!(settle(&mut streamer).1 > 0);
            })
        };
        println!(
            "| One more edit {name}, until its chunks are back | {:.2} ms |",
            quantile((0..25).map(once).collect(), 0.5)
        );
    }
}

fn frames(name: &str) {
    let times = |budget: Duration| {
        let world = World::preset(name).unwrap();
        let options = StreamOptions::new().time_budget(Some(budget));
        settle(&mut streamer(&world, ChunkOptions::drawable().coarse(true), options)).0
    };
    let [jobs, updates] = [0, 4].map(|budget| times(Duration::from_millis(budget)));
    let [usual, worst] = [0.5, 1.0].map(|share| quantile(jobs.clone(), share));
    let longest = quantile(updates, 1.0);
    println!(
        "| `{name}` from cold: the median job, the worst, and the longest update of 4 ms | {usual:.1}, {worst:.1}, {longest:.1} ms |"
    );
}

/// A chunk in a base that was dug 100,000 times, against an untouched one.
fn busy_base(name: &str, world: &World, options: ChunkOptions) {
    let dig = |index: u32| {
        let radius = 40.0 * (f64::from(index) / 1e5).sqrt();
        let (sin, cos) = (2.399_963 * f64::from(index)).sin_cos();
        let center = [32.0 + radius * cos, 32.0 + radius * sin];
        Edit::dig(Region::circle(center, 1.5), 0.01).blend(1.5)
    };
    let dug = world.with_edits(&(0..100_000).map(dig).collect()).unwrap();
    let mut edits = Edits::new();
    let merging = milliseconds(|| edits = dug.merge_edits([-20.0; 2], [84.0; 2], 0.05).unwrap());
    let [before, after, untouched] =
        [&dug, &world.with_edits(&edits).unwrap(), world].map(|world| {
            let chunker = Chunker::new(world, options.clone()).unwrap();
            let mut chunk = chunker.chunk(ChunkId::default()).unwrap();
            timing::seconds(|| chunker.fill(ChunkId::default(), &mut chunk).unwrap())
        });
    println!(
        "| {name} after 100,000 digs within 40 m, and after merging them in {merging:.0} ms | {:.0}×, {:.2}× |",
        before / untouched,
        after / untouched
    );
}

/// A view of 4 km with the caches in several states.
fn caches() {
    let folder = tempfile::tempdir().unwrap();
    let cached = || Loader::new().cache(folder.path(), 4096).unwrap();
    let tight = Loader::new().bake_memory_mib(64);
    for (name, loader) in [
        ("from cold", Loader::new()),
        ("within 64 MiB", tight),
        ("filling a cache", cached()),
        ("from that cache", cached()),
    ] {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let world = loader.preset("mountains").unwrap();
        let options = ChunkOptions::drawable().coarse(true);
        let time: f64 = settle(&mut streamer(&world, options, StreamOptions::new())).0.iter().sum();
        let peak = (HEAP.peak_usage() - before) / 1_000_000;
        println!("| A view of `mountains` {name} | {time:.0} ms, {peak} MB |");
    }
    let files = std::fs::read_dir(folder.path()).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    println!("| That cache | {} MB |", bytes / 1_000_000);
}

fn beside_a_lake() {
    let world = World::preset("lakes").unwrap();
    let lakes = world.lakes([-9e3; 2], [9e3; 2]).unwrap();
    let lake = lakes.iter().max_by(|a, b| a.area.total_cmp(&b.area)).unwrap();
    let [from, to] = [-32.0, 32.0].map(|by| lake.outline[0].map(|at| at + by));
    let time = timing::seconds(|| _ = world.waters_within(from, to, |_| true).unwrap());
    println!(
        "| `waters_within` on the shore of a lake of {:.1} km² | {:.2} ms |",
        lake.area / 1e6,
        time * 1e3
    );
}

fn main() {
    caches();
    beside_a_lake();
    for count in [100_000, 1_000_000] {
        let before = HEAP.current_usage();
        let mut edits = Edits::new();
        let each = milliseconds(|| edits = pits(count)) * 1e3 / f64::from(count);
        let bytes = (HEAP.current_usage() - before) / count as usize;
        let saved = edits.to_bytes().len() / count as usize;
        println!("| Each of {count} edits | {each:.1} µs, {bytes} bytes, {saved} when saved |");
    }
    let edits = pits(100_000);
    let noise = World::from_ron(NOISE).unwrap();
    let island = World::preset("island").unwrap();
    elsewhere("A chunk's heights of 8 octaves", &noise, ChunkOptions::new(), &edits);
    elsewhere("A drawable chunk of `island`", &island, ChunkOptions::drawable(), &edits);
    one_more(&island, edits);
    busy_base("A chunk's heights of 8 octaves", &noise, ChunkOptions::new());
    busy_base("A drawable chunk of `island`", &island, ChunkOptions::drawable());
    ["island", "mountains"].into_iter().for_each(frames);

    let [usual, fine] = [2.0, 16.0].map(|detail| {
        let options = StreamOptions::new().detail(detail);
        let (times, count) =
            settle(&mut streamer(&noise, ChunkOptions::drawable().cells(16), options));
        times.iter().sum::<f64>() / count as f64
    });
    println!("| Streaming a chunk of 16 cells at `detail` 16, against 2 | {:.2}× |", fine / usual);
    let eye = [900.0, f64::from(island.height_at(900.0, 900.0)) + 1.7, 900.0];
    let rays = timing::seconds(|| {
        for (sin, cos) in (0..100).map(|turn| f64::from(turn).sin_cos()) {
            island.raycast(eye, [sin, 0.0, cos], 60.0).unwrap();
        }
    });
    println!("| A level sight line of 60 m on `island` | {:.0} µs |", rays * 1e4);
}
