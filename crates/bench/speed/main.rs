//! Ours against the last release and against other libraries, taking turns.
//! `cargo bench --bench peers` prints the table.

mod noise;
mod rivals;
mod table;
#[path = "../timing.rs"]
mod timing;
mod work;
mod worlds;

fn main() {
    println!("| Work | Against | Ours, ns | Theirs, ns | Ratio |\n|---|---|--:|--:|--:|");
    worlds::rows();
    noise::rows();
}
