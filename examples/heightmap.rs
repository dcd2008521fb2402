//! A first heightmap, drawn with characters: `cargo run --release --example heightmap`.

use landform::{Grid, World};

fn main() -> Result<(), landform::Error> {
    let world = World::preset("classic")?;

    // The north-west corner, the metres between samples, and how many there are across and down.
    let grid = Grid::new([-2000.0, -2000.0], 100.0, [41, 41])?;
    let mut heights = vec![0.0; grid.count()];
    world.fill_heights(&grid, &mut heights)?;

    for row in heights.chunks(41) {
        let symbol = |height: &f32| match height {
            ..0.0 => "  ",
            ..75.0 => "..",
            ..200.0 => "oo",
            _ => "##",
        };
        println!("{}", row.iter().map(symbol).collect::<String>());
    }
    // Any point can be asked for, and agrees with the grid to the last bit.
    println!("The middle is {} m high.", world.height_at(0.0, 0.0));
    Ok(())
}
