//! The viewer's frame time, the time from an edit to its picture, and its memory over a flight.

use landform::World;
use landform_viewer::{Camera, Mode, Quality, Renderer, Settings, Source};
use std::time::Instant;

const SIZE: [u32; 2] = [1280, 720];
const ISLAND: &str = include_str!("../landform/tests/version1/island.ron");
const MOUNTAINS: &str = include_str!("../landform/tests/version1/mountains.ron");

fn median_ms(count: u32, mut work: impl FnMut(u32)) -> f64 {
    let timed = |index| {
        let start = Instant::now();
        work(index);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..count).map(timed).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// `None` except on Linux.
fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

fn main() -> Result<(), landform_viewer::Error> {
    let island = World::from_ron(ISLAND)?;
    let mut renderer = Renderer::new(&island)?;
    let overview = Camera::overview(&island);
    let ground = Camera { mode: Mode::Walk, at: [1300.0, 0.0, 1700.0], pitch: -5.0, ..overview };
    println!(
        "| `island`, low quality, 1280×720 | Source | Frame, ms | Frames a second | Edit, ms | Edit, in frames |\n|---|---|--:|--:|--:|--:|"
    );
    for source in [Source::Cpu, Source::Gpu] {
        for (name, camera) in [("Orbiting", overview), ("Turning on the ground", ground)] {
            let settings = Settings {
                quality: Some(Quality::Low),
                source: Some(source),
                ..Settings::new(&island)
            };
            renderer.set_world(&island);
            while !renderer.frame(&camera, &settings, SIZE, false)? {}
            let turned =
                |index: u32| Camera { heading: camera.heading + f64::from(index + 1), ..camera };
            let frame =
                median_ms(60, |index| drop(renderer.frame(&turned(index), &settings, SIZE, false)));
            let edit = median_ms(15, |index| {
                let text = ISLAND.replace("size: 3600", &format!("size: {}", 3601 + index));
                renderer.set_world(&island.loader().ron(&text).unwrap());
                renderer.frame(&camera, &settings, SIZE, true).unwrap();
            });
            println!(
                "| {name} | {source:?} | {frame:.0} | {:.1} | {edit:.0} | {:.1} |",
                1e3 / frame,
                edit / frame
            );
        }
    }

    let mountains = World::from_ron(MOUNTAINS)?;
    renderer.set_world(&mountains);
    let (settings, mut megabytes) =
        (Settings { quality: Some(Quality::Low), ..Settings::new(&mountains) }, vec![]);
    for frame in 1..=500 {
        let x = f64::from(frame) * 200.0;
        let at = [x, f64::from(mountains.height_at(x, 0.0)) + 300.0, 0.0];
        renderer.frame(
            &Camera { mode: Mode::Fly, at, heading: 90.0, ..overview },
            &settings,
            SIZE,
            false,
        )?;
        megabytes.extend(resident_megabytes().filter(|_| frame % 100 == 0));
    }
    println!("\nResident MB after each 20 km over `mountains`: {megabytes:?}");
    Ok(())
}
