//! What games ask of real worlds.

use landform::{Channel, Chunk, ChunkOptions, Chunker, Grid, Mesh, World};
use std::hint::black_box;
use std::time::Instant;

/// The samples along a side of each window.
pub const SIDE: usize = 512;
/// The windows of a map: its middle, and the eight places a quarter of its width from that.
pub const WINDOWS: usize = 9;
/// The chunks along a side of each window that are made, and the single points.
pub const CHUNKS: usize = 4;
pub const POINTS: usize = 32;

type Part = Box<dyn FnMut()>;

/// Gives a stopwatch for some work, such as `bands island`. Each time, that goes through the windows,
/// and gives the sum of the best seconds that each has had. The first time also makes the tiles.
pub fn stopwatch(name: &str) -> impl FnMut() -> f64 + use<> {
    let (work, world) = name.split_once(' ').expect("name the work and the world");
    let world = World::preset(world).unwrap();
    let step = world.recipe().map.extent / 4.0;
    let middles =
        (0..WINDOWS).map(|index| [index % 3, index / 3].map(|at| (at as f64 - 1.0) * step));
    let mut parts: Vec<_> = middles.map(|middle| (part(work, &world, middle), f64::MAX)).collect();
    move || {
        for (part, best) in &mut parts {
            let start = Instant::now();
            part();
            *best = best.min(start.elapsed().as_secs_f64());
        }
        parts.iter().map(|(_, best)| best).sum()
    }
}

fn part(work: &str, world: &World, middle: [f64; 2]) -> Part {
    let world = world.clone();
    let window = |spacing: f64| {
        Grid::new(middle.map(|at| at - spacing * (SIDE / 2) as f64), spacing, [SIDE; 2]).unwrap()
    };
    let grid = window(1.0);
    let [mut heights, mut bands] = [(); 2].map(|()| vec![0.0; grid.count()]);
    match work {
        "heights" => Box::new(move || world.fill_heights(&grid, black_box(&mut heights)).unwrap()),
        "bands" => {
            let sampler = world.sampler(&[Channel::Height, Channel::Band]).unwrap();
            Box::new(move || {
                sampler.fill(&grid, black_box(&mut [&mut heights, &mut bands])).unwrap()
            })
        }
        "chunks" => {
            let chunker = Chunker::new(&world, ChunkOptions::drawable()).unwrap();
            let id = |[x, z]: [f64; 2]| chunker.locate(x, z, 0).unwrap().0;
            let ids: Vec<_> = spread(grid, CHUNKS).map(id).collect();
            let mut chunk = Chunk::default();
            Box::new(move || ids.iter().for_each(|&id| chunker.fill(id, &mut chunk).unwrap()))
        }
        "points" => {
            let points: Vec<_> = spread(grid, POINTS).collect();
            Box::new(move || points.iter().for_each(|&[x, z]| _ = black_box(world.height_at(x, z))))
        }
        "scatter" => {
            let [from, to] = [-500.0, 500.0].map(|by| middle.map(|at| at + by));
            Box::new(move || drop(black_box(world.scatter(from, to).unwrap())))
        }
        "mesh" => {
            let grid = window(2.0);
            world.fill_heights(&grid, &mut heights).unwrap();
            Box::new(move || {
                drop(black_box(Mesh::from_heights(&grid, &heights, Some(1.0)).unwrap()))
            })
        }
        other => panic!("no work is called {other}"),
    }
}

/// This many places along each side of a grid.
fn spread(grid: Grid, count: usize) -> impl Iterator<Item = [f64; 2]> {
    (0..count * count)
        .map(move |index| grid.position(index % count * SIDE / count, index / count * SIDE / count))
}
