//! Our speed on real worlds, and on plain noise against other libraries.
//! `cargo bench --bench peers` prints both tables.

mod bases;
mod noise;
mod rivals;
mod table;
#[path = "../timing.rs"]
mod timing;
mod work;
mod worlds;

fn main() {
    println!("| Work | ns |\n|---|--:|");
    worlds::rows();
    println!("\n| Work | Against | Ours, ns | Theirs, ns | Ratio |\n|---|---|--:|--:|--:|");
    noise::rows();
    bases::rows();
}
