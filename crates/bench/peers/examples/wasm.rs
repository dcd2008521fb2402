//! Our eight octaves, for `node.mjs`. Each call of `main` fills one grid.

use landform::{Grid, World};
use std::cell::RefCell;

const SIDE: usize = 640;

thread_local! {
    static WORLD: World = World::from_ron("World(height: [Noise(size: 256, octaves: 8)])").unwrap();
    static HEIGHTS: RefCell<Vec<f32>> = RefCell::new(vec![0.0; SIDE * SIDE]);
}

fn main() {
    let grid = Grid::new([0.0; 2], 1.0, [SIDE; 2]).unwrap();
    HEIGHTS.with_borrow_mut(|heights| {
        WORLD.with(|world| world.fill_heights(&grid, std::hint::black_box(heights))).unwrap();
    });
}
