//! The rows for plain noise, against other libraries and against ourselves.

use crate::rivals::{self, Rival, process};
use crate::table::row;
use crate::timing::seconds;
use landform::{Grid, World};
use std::hint::black_box;
use std::process::Command;

/// The samples along a grid's side. The peers have the same.
const SIDE: usize = 640;
const NOISE: &str = "Noise(size: 256, octaves: 8)";
const SHAPE: &str = "Power(exponent: 3), Island(radius: 1900), Remap(from: (0, 1), to: (-30, 700))";

fn world(steps: &str) -> World {
    World::from_ron(&format!("World(version: 3, height: [{steps}])")).unwrap()
}

fn square(origin: f64, spacing: f64, side: usize) -> Grid {
    Grid::new([origin; 2], spacing, [side; 2]).unwrap()
}

/// Times one fill of a grid.
fn filling(world: &World, grid: Grid) -> impl FnMut() -> f64 {
    let mut heights = vec![0.0; grid.count()];
    move || seconds(|| world.fill_heights(&grid, black_box(&mut heights)).unwrap())
}

pub fn rows() {
    let peers = Rival::new(|| Command::new(rivals::peer("peers")));
    let peer = |name| peers.asked(name);
    let (noise, grid, count) = (world(NOISE), square(0.0, 1.0, SIDE), SIDE * SIDE);
    let plain = || filling(&noise, grid);
    row(["8 octaves, 640²", "quick-noise, batch simplex"], 3.0, count, plain(), peer("octaves"));
    row(
        ["The same at 10⁹ m", "ours at the origin"],
        0.95,
        count,
        filling(&noise, square(1e9, 1.0, SIDE)),
        plain(),
    );
    row(
        ["The same at spacing 0.1", "ours at spacing 1"],
        0.95,
        count,
        filling(&noise, square(0.0, 0.1, SIDE)),
        plain(),
    );
    let mut heights = vec![0.0; count];
    let chunks = || {
        let windows =
            (0..100).map(|index| grid.window([index % 10 * 64, index / 10 * 64], [65; 2]).unwrap());
        let each = || {
            windows.clone().for_each(|window| {
                noise.fill_heights(&window, black_box(&mut heights[..65 * 65])).unwrap()
            })
        };
        seconds(each) * count as f64 / (100.0 * 65.0 * 65.0)
    };
    row(["The same as 65² chunks", "ours on 640²"], 0.7, count, chunks, plain());
    let warped = world(&format!("{NOISE}, Warp(size: 256, distance: 40)"));
    row(
        ["One octave of warp, then 8", "quick-noise"],
        1.2,
        count,
        filling(&warped, grid),
        peer("warp"),
    );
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
    let ours = process(
        folder.path(),
        || env!("CARGO_BIN_EXE_landform").into(),
        "export island.ron -o ours.png --size 4097",
    );
    let theirs = process(folder.path(), || rivals::peer("plain"), "theirs.png");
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
    row(
        ["An eroded island at 1 m, with its tiles made", "ours, uneroded"],
        0.1,
        inland.count(),
        filling(&eroded, inland),
        filling(&uneroded, inland),
    );
    let islet = "World(version: 3, height: [Noise(size: 6000, range: (10, 900)), Erode(cell: 24, area: (extent: 6144))])";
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
    let erode = "Erode(cell: 24, area: (extent: 24576))";
    let hills = |erode: &str| {
        let world = world(&format!("Noise(size: 12000, octaves: 7, range: (100, 1800)), {erode}"));
        let mut heights = vec![0.0f32; 1024 * 1024];
        world.fill_heights(&square(-12288.0, 24.0, 1024), &mut heights).unwrap();
        heights
    };
    for (name, erode) in [("before", ""), ("after", erode)] {
        let bytes: Vec<_> = hills(erode).into_iter().flat_map(f32::to_le_bytes).collect();
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    row(
        ["Eroding 1024² nodes from cold", "fastscapelib, to the same mean cut"],
        10.0,
        1024 * 1024,
        || seconds(|| drop(one.install(|| hills(erode)))),
        Rival::new(rivals::fastscape).asked(folder.path().to_str().unwrap()),
    );
    let node = Rival::new(rivals::node);
    for library in ["simplex-noise", "fastnoise-lite"] {
        let against = format!("npm's `{library}`");
        row(
            ["8 octaves in WebAssembly, under Node", &against],
            5.0,
            count,
            node.asked("landform"),
            node.asked(library),
        );
    }
}
