//! The viewer's frame time, the time from an edit to its picture, its memory over a flight, and
//! how far its shaders are from the CPU. A word picks the parts.

mod frames;

use frames::{ISLAND, SIZE, VIEWS, median_seconds};
use landform::{Channel, World};
use landform_export::Evaluator;
use landform_viewer::{Camera, Gpu, Mode, Quality, Renderer, Settings};

const MOUNTAINS: &str = include_str!("../landform/presets/mountains.ron");

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// `None` except on Linux.
fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

fn main() -> Outcome {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts =
        [("qualities", qualities as fn() -> Outcome), ("parity", parity), ("flight", flight)];
    parts
        .iter()
        .filter(|(name, _)| words.is_empty() || words.iter().any(|word| word == name))
        .try_for_each(|(_, part)| part())
}

fn qualities() -> Outcome {
    let island = World::from_ron(ISLAND)?;
    let mut renderer = Renderer::new(&island)?;
    println!(
        "\n| `island` | Quality | Frame, ms | From an edit to its picture, ms |\n|---|---|--:|--:|"
    );
    for view in VIEWS {
        for quality in [Quality::Low, Quality::Medium, Quality::High] {
            let settings = Settings { quality: Some(quality), ..Settings::new(&island) };
            let camera = frames::camera(&island, view);
            renderer.set_world(&island);
            let frame = frames::turning(&mut renderer, camera, &settings);
            let edit = median_seconds(15, |index| {
                let text = ISLAND.replace("size: 3600", &format!("size: {}", 3601 + index));
                renderer.set_world(&island.loader().ron(&text).unwrap());
                renderer.frame(&camera, &settings, SIZE, true).unwrap();
            });
            println!("| {view} | {quality:?} | {:.1} | {:.1} |", 1e3 * frame, 1e3 * edit);
        }
    }
    Ok(())
}

fn parity() -> Outcome {
    let mut gpu = Gpu::new()?;
    println!("\n| Heights on the GPU | Off by, of their range: 99.9% | At most |\n|---|--:|--:|");
    for (name, _) in World::PRESETS {
        let world = World::preset(name)?;
        let grid = world.recipe().map.clone().size(512).grid()?;
        let world = world.coarse(grid.spacing())?;
        let [mut found, mut expected] = [(); 2].map(|()| vec![0.0; grid.count()]);
        world.par_fill_heights(&grid, &mut expected)?;
        gpu.fill(&world, &[Channel::Height], &grid, &mut [&mut found])?;
        let [low, high] = world.bounds();
        let mut off: Vec<_> =
            found.iter().zip(expected).map(|(a, b)| (a - b).abs() / (high - low)).collect();
        off.sort_by(f32::total_cmp);
        println!("| `{name}` | {:.0e} | {:.0e} |", off[off.len() * 999 / 1000], off[off.len() - 1]);
    }
    Ok(())
}

fn flight() -> Outcome {
    let mountains = World::from_ron(MOUNTAINS)?;
    let mut renderer = Renderer::new(&mountains)?;
    let (settings, mut megabytes) =
        (Settings { quality: Some(Quality::Low), ..Settings::new(&mountains) }, vec![]);
    for frame in 1..=500 {
        let x = f64::from(frame) * 200.0;
        let at = [x, f64::from(mountains.height_at(x, 0.0)) + 300.0, 0.0];
        renderer.frame(
            &Camera { mode: Mode::Fly, at, heading: 90.0, ..Camera::overview(&mountains) },
            &settings,
            SIZE,
            false,
        )?;
        megabytes.extend(resident_megabytes().filter(|_| frame % 100 == 0));
    }
    println!("\nResident MB after each 20 km over `mountains`: {megabytes:?}");
    Ok(())
}
