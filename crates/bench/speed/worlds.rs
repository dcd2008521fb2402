//! The rows for real worlds.

use crate::rivals::process;
use crate::table::solo_row;
use crate::work::{CHUNKS, POINTS, SIDE, WINDOWS, stopwatch};

const WORLDS: [&str; 4] = ["island", "archipelago", "continents", "mountains"];
const SAMPLES: usize = WINDOWS * SIDE * SIDE;

/// A stopwatch that is set up only if its row is chosen.
fn ours(name: &str) -> impl FnMut() -> f64 {
    let mut watch = None;
    move || watch.get_or_insert_with(|| stopwatch(name))()
}

pub fn rows() {
    let row = |work: &str, samples: usize, name: &str| solo_row(work, samples, ours(name));
    for world in WORLDS {
        row(&format!("Heights and bands, `{world}`"), SAMPLES, &format!("bands {world}"));
    }
    for world in WORLDS {
        let samples = WINDOWS * CHUNKS * CHUNKS * 65 * 65;
        row(&format!("Drawable 65² chunks, `{world}`"), samples, &format!("chunks {world}"));
    }
    let names = [0, 1, 2].map(|index| format!("heights {}", WORLDS[index]));
    let mut watches = names.each_ref().map(|name| ours(name));
    solo_row("Heights alone, the mean of the first three", names.len() * SAMPLES, || {
        watches.iter_mut().map(|watch| watch()).sum()
    });
    row("`height_at`, `island`", WINDOWS * POINTS * POINTS, "points island");
    row("Scatter, for each m² of 1 km², `island`", WINDOWS * 1_000_000, "scatter island");
    row("An adaptive mesh of 512² at 2 m, to 1 m, `island`", SAMPLES, "mesh island");

    let folder = tempfile::tempdir().unwrap();
    let command = || env!("CARGO_BIN_EXE_landform").into();
    solo_row(
        "`island` from cold to a 1025² colour map, whole process",
        1025 * 1025,
        process(folder.path(), command, "export island -o ours.png --layer color --size 1025"),
    );
}
