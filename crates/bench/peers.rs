//! Ours against the peers, taking turns. `cargo bench --bench peers` prints the table.

mod timing;

use landform::{Grid, World};
use std::cell::RefCell;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use timing::seconds;

/// Long enough for each side to meet a quiet moment on a shared machine.
const ROW_TIME: Duration = Duration::from_secs(20);
const NOISE: &str = "Noise(size: 256, octaves: 8)";
const SHAPE: &str = "Power(exponent: 3), Island(radius: 1900), Remap(from: (0, 1), to: (-30, 700))";

fn world(steps: &str) -> World {
    World::from_ron(&format!("World(height: [{steps}])")).unwrap()
}

fn square(origin: f64, spacing: f64, side: usize) -> Grid {
    Grid::new([origin; 2], spacing, [side; 2]).unwrap()
}

/// Times one fill of a grid.
fn filling(world: &World, grid: Grid) -> impl FnMut() -> f64 {
    let mut heights = vec![0.0; grid.count()];
    move || seconds(|| world.fill_heights(&grid, black_box(&mut heights)).unwrap())
}

/// Prints one row, unless the arguments choose others. Both sides give seconds for `samples`.
fn row(
    names: [&str; 2],
    must: f64,
    samples: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if !chosen.is_empty() && !chosen.iter().any(|word| names[0].contains(word)) {
        return;
    }
    let (start, mut best) = (Instant::now(), [f64::MAX; 2]);
    while start.elapsed() < ROW_TIME {
        best = [best[0].min(ours()), best[1].min(theirs())];
    }
    let ([work, against], [our_rate, their_rate]) =
        (names, best.map(|seconds| samples as f64 / seconds / 1e6));
    let ratio = our_rate / their_rate;
    let verdict = if must == 0.0 {
        String::new()
    } else {
        format!("{must}×{}", if ratio < must { " MISSED" } else { "" })
    };
    println!(
        "| {work} | {against} | {our_rate:.2} | {their_rate:.2} | **{ratio:.2}×** | {verdict} |"
    );
}

fn main() {
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/bench/peers/Cargo.toml");
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--release", "--examples", "--manifest-path"])
        .arg(manifest)
        .arg("--target-dir")
        .arg(&built);
    assert!(
        build.env("RUSTFLAGS", "-C target-cpu=native").status().unwrap().success(),
        "the peers need Rust 1.95"
    );
    let mut child = Command::new(built.join("release/examples/peers"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let pipes = RefCell::new((
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    ));
    let peer = |name: &'static str| {
        let pipes = &pipes;
        move || {
            let (questions, answers) = &mut *pipes.borrow_mut();
            writeln!(questions, "{name}").unwrap();
            answers.next().unwrap().unwrap().parse::<f64>().unwrap()
        }
    };

    println!(
        "| Work | Against | Ours, M/s | Theirs, M/s | Ratio | Must |\n|---|---|--:|--:|--:|--:|"
    );
    let (noise, grid, count) = (world(NOISE), square(0.0, 1.0, 512), 512 * 512);
    let plain = || filling(&noise, grid);
    row(["8 octaves, 512²", "quick-noise, batch simplex"], 2.5, count, plain(), peer("octaves"));
    row(
        ["The same at 10⁹ m", "ours at the origin"],
        0.95,
        count,
        filling(&noise, square(1e9, 1.0, 512)),
        plain(),
    );
    row(
        ["The same at spacing 0.1", "ours at spacing 1"],
        0.95,
        count,
        filling(&noise, square(0.0, 0.1, 512)),
        plain(),
    );
    let mut heights = vec![0.0; count];
    let chunks = || {
        let windows =
            (0..64).map(|index| grid.window([index % 8 * 64, index / 8 * 64], [65; 2]).unwrap());
        let each = || {
            windows.clone().for_each(|window| {
                noise.fill_heights(&window, black_box(&mut heights[..65 * 65])).unwrap()
            })
        };
        seconds(each) * count as f64 / (64.0 * 65.0 * 65.0)
    };
    row(["The same as 65² chunks", "ours on 512²"], 0.7, count, chunks, plain());
    let warped = world(&format!("{NOISE}, Warp(size: 256, distance: 40)"));
    row(
        ["One octave of warp, then 8", "quick-noise"],
        1.2,
        count,
        filling(&warped, grid),
        peer("warp"),
    );
    let solid = landform_noise::Settings::new(1).size(256.0).build::<3>().unwrap();
    let cube =
        || seconds(|| solid.fill_grid([0.0; 3], 1.0, [64; 3], black_box(&mut heights)).unwrap());
    row(["3D simplex, 64³", "quick-noise"], 1.0, count, cube, peer("cube"));
    let points = || {
        seconds(|| {
            for (index, height) in heights[..128 * 128].iter_mut().enumerate() {
                let [x, z] = black_box([(index % 128) as f64, (index / 128) as f64]);
                *height = noise.height_at(x, z);
            }
        })
    };
    row(["`World::height_at`, 8 octaves", "noiz"], 2.0, 128 * 128, points, peer("points"));
    let island = world(&format!("{NOISE}, {SHAPE}"));
    row(
        ["Noise, power, island and remap", "ours, the noise alone"],
        0.75,
        count,
        filling(&island, grid),
        plain(),
    );

    let large = square(-2048.0, 1.0, 4097);
    let threaded = |threads| {
        let (pool, mut heights, noise) = (
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(),
            vec![0.0; large.count()],
            &noise,
        );
        move || seconds(|| pool.install(|| noise.par_fill_heights(&large, &mut heights)).unwrap())
    };
    row(["Two threads, 4097²", "ours on one"], 1.8, large.count(), threaded(2), threaded(1));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("island.ron"), island.text()).unwrap();
    let process = |program: &Path, arguments: &str| {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env("RAYON_NUM_THREADS", "2")
            .stdout(Stdio::null());
        move || seconds(|| assert!(command.status().unwrap().success()))
    };
    let ours = process(
        env!("CARGO_BIN_EXE_landform").as_ref(),
        "export island.ron -o ours.png --size 4097",
    );
    let theirs = process(&built.join("release/examples/plain"), "theirs.png");
    row(
        ["That island to a 4097² PNG, whole process", "`noise`, `rayon` and `image`"],
        10.0,
        large.count(),
        ours,
        theirs,
    );

    let steps = "Noise(size: 3200, octaves: 8), Power(exponent: 2), Island(radius: 4000), Remap(from: (0.02, 0.6), to: (0, 900))";
    let (eroded, uneroded, inland) =
        (world(&format!("{steps}, Erode()")), world(steps), square(-512.0, 1.0, 1024));
    eroded.prepare([0.0; 2], [0.0; 2], |_| true).unwrap();
    row(
        ["A baked, eroded island at 1 m", "ours, uneroded"],
        0.1,
        inland.count(),
        filling(&eroded, inland),
        filling(&uneroded, inland),
    );
    row(
        ["8 octaves of simplex", "quick-noise, *Perlin* grid"],
        0.0,
        count,
        plain(),
        peer("perlin"),
    );
    let islet = "World(version: 2, height: [Noise(size: 6000, range: (10, 900)), Erode(cell: 24, area: (extent: 6144))])";
    let one = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let cold =
        || one.install(|| World::from_ron(islet)?.prepare([-3072.0; 2], [3072.0; 2], |_| true));
    row(
        ["Eroding 256² nodes from cold", "fastlem"],
        0.0,
        256 * 256,
        || seconds(|| cold().unwrap()),
        peer("erosion"),
    );
    drop(pipes);
    child.wait().unwrap();
}
