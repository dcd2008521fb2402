//! A grid and point queries through each native binding, beside the same in Rust. It needs `cc`, `mcs`, `mono` and `python3`.

#[allow(dead_code)]
#[path = "speed/rivals.rs"]
mod rivals;
#[allow(dead_code)]
mod timing;

use landform::{Grid, World};
use rivals::{Rival, built, run, source};
use std::path::PathBuf;
use std::process::Command;

const RECIPES: [(&str, &str); 2] = [
    ("Eight octaves", "World(height: [Noise(size: 900, octaves: 8)])"),
    (
        "Eroded, from nothing",
        "World(version: 3, height: [Noise(size: 1500, range: (0, 300)), Erode(cell: 16)])",
    ),
];
const ROUNDS: usize = 31;
const POINTS: u32 = 100_000;

/// The folder that holds the C library.
fn native() -> PathBuf {
    let target = built("").join("..");
    let mut cargo = rivals::cargo(env!("CARGO"), &source("Cargo.toml"), &target);
    run(cargo.args(["-p", "landform-c"]), "Rust");
    target.join("release")
}

fn c() -> Command {
    let program = built("bindings").join("grid");
    let mut cc = Command::new("cc");
    cc.arg(source("crates/bench/peers/grid.c")).arg(native().join("liblandform_c.a"));
    run(cc.args(["-lm", "-I"]).arg(source("crates/c/include")).arg("-o").arg(&program), "cc");
    Command::new(program)
}

fn csharp() -> Command {
    let program = built("bindings").join("grid.exe");
    let files = [source("crates/bench/peers/Grid.cs"), source("crates/csharp/Landform/*.cs")];
    run(
        Command::new("mcs")
            .arg("-langversion:7.2")
            .arg(format!("-out:{}", program.display()))
            .args(files),
        "mcs",
    );
    let mut mono = Command::new("mono");
    mono.arg(program).env("LD_LIBRARY_PATH", native());
    mono
}

fn python() -> Command {
    let home = built("bindings").join("python");
    run(Command::new("python3").args(["-m", "venv"]).arg(&home), "Python");
    run(
        Command::new(home.join("bin/pip")).args(["install", "-q"]).arg(source("crates/python")),
        "pip",
    );
    let mut python = Command::new(home.join("bin/python"));
    python.arg(source("crates/bench/peers/grid.py"));
    python
}

fn median(round: impl FnMut(usize) -> f64) -> f64 {
    let mut values: Vec<_> = (0..ROUNDS).map(round).collect();
    values.sort_by(f64::total_cmp);
    values[ROUNDS / 2]
}

/// The seconds of some work on a new world.
fn seconds(recipe: &str, work: impl FnOnce(&World)) -> f64 {
    let world = World::from_ron(recipe).unwrap();
    let start = std::time::Instant::now();
    work(&world);
    start.elapsed().as_secs_f64()
}

fn main() {
    let grid = Grid::new([0.0; 2], 1.0, [2048; 2]).unwrap();
    let mut heights = vec![0.0; grid.count()];
    println!("| Work | Through | Beside Rust |\n|---|---|--:|");
    for (language, command) in [("C", c as fn() -> Command), ("C#", csharp), ("Python", python)] {
        let rival = Rival::new(command);
        for (name, recipe) in RECIPES {
            let ratio = median(|_| {
                let theirs = rival.asked(recipe)();
                theirs
                    / seconds(recipe, |world| world.par_fill_heights(&grid, &mut heights).unwrap())
            });
            println!("| 2048² heights: {name} | {language} | {ratio:.2} times |");
        }
        let (name, recipe) = RECIPES[0];
        let points = |world: &World| {
            (0..POINTS).for_each(|x| _ = std::hint::black_box(world.height_at(x.into(), 0.0)));
        };
        let more = median(|_| rival.asked(&format!(".{recipe}"))() - seconds(recipe, points));
        println!(
            "| A point: {name} | {language} | {:.0} ns more |",
            1e9 * more / f64::from(POINTS)
        );
    }
}
