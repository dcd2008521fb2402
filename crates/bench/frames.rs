//! Timing the viewer's frames.

use landform::World;
use landform_viewer::{Camera, Mode, Renderer, Settings};
use std::time::Instant;

pub const SIZE: [u32; 2] = [1280, 720];
pub const ISLAND: &str = include_str!("../landform/presets/island.ron");
pub const VIEWS: [&str; 2] = ["Orbiting", "Turning on the ground"];

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn median_seconds(count: u32, mut work: impl FnMut(u32)) -> f64 {
    let timed = |index| {
        let start = Instant::now();
        work(index);
        start.elapsed().as_secs_f64()
    };
    median((0..count).map(timed).collect())
}

pub fn camera(world: &World, view: &str) -> Camera {
    let overview = Camera::overview(world);
    let ground = Camera { mode: Mode::Walk, at: [600.0, 0.0, 900.0], pitch: -5.0, ..overview };
    if view == VIEWS[0] { overview } else { ground }
}

/// The seconds of a frame while the camera turns, once the first picture is finished.
pub fn turning(renderer: &mut Renderer, camera: Camera, settings: &Settings) -> f64 {
    while !renderer.frame(&camera, settings, SIZE, false).unwrap() {}
    let turned = |index: u32| Camera { heading: camera.heading + f64::from(index + 1), ..camera };
    median_seconds(40, |index| _ = renderer.frame(&turned(index), settings, SIZE, false).unwrap())
}
