//! The built-in recipes.

use crate::{Desk, has_programs, repository};
use landform::{Channel, World};

pub fn world(name: &str) -> World {
    World::load(repository().join(format!("crates/landform/presets/{name}.ron"))).unwrap()
}

/// A preset that is eroded no finer than a test of its whole map can afford.
pub fn wide(name: &str) -> World {
    let world = world(name);
    world.coarse(world.recipe().map.extent / 600.0).unwrap()
}

pub fn names() -> Vec<String> {
    Desk::new()
        .run("landform presets")
        .lines()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn every_file_is_built_in_has_no_warning_and_shows_each_of_its_bands() {
    assert_eq!(
        names().len(),
        repository().join("crates/landform/presets").read_dir().unwrap().count()
    );
    for name in names() {
        assert_eq!(Desk::new().expect(0, &format!("landform check {name}"))[1], "");
        let world = wide(&name);
        let grid = world.recipe().map.clone().size(257).grid().unwrap();
        let mut bands = vec![0.0; grid.count()];
        world.sampler(&[Channel::Band]).unwrap().par_fill(&grid, &mut [&mut bands]).unwrap();
        for (index, band) in world.recipe().bands.iter().enumerate() {
            assert!(bands.contains(&(index as f32)), "{name} has no {}", band.name);
        }
        assert!(world.loop_warnings().is_empty(), "{name}");
    }
}

#[test]
fn for_100_seeds_the_island_has_land_and_sea_along_its_whole_border() {
    // A coarse world keeps this quick, and its fineness decides neither.
    let island = world("island").coarse(250.0).unwrap();
    let (grid, mut heights) =
        (island.recipe().map.clone().size(65).grid().unwrap(), vec![0.0; 65 * 65]);
    for seed in 0..100 {
        island.with_seed(seed).fill_heights(&grid, &mut heights).unwrap();
        assert!(heights.iter().filter(|&&height| height > 0.0).count() > 65 * 65 / 6, "{seed}");
        assert!(
            (0..65)
                .flat_map(|at| [at, at * 65, at * 65 + 64, 64 * 65 + at])
                .all(|at| heights[at] < 0.0),
            "{seed}"
        );
    }
}

#[test]
fn the_tiling_presets_meet_themselves() {
    for name in ["tileable", "clouds"] {
        let (world, extent) = (world(name), world(name).recipe().map.extent);
        assert!(
            (0..200)
                .map(|step| f64::from(step) * 7.0)
                .all(|at| world.color_at(at, 3.0) == world.color_at(at + extent, 3.0 - extent))
        );
    }
}

#[test]
fn glslang_accepts_every_preset_s_shader_as_330_and_es_300() {
    if !has_programs(&["glslangValidator"]) {
        return;
    }
    let desk = Desk::new();
    for name in names() {
        for flags in
            ["--glsl 330", "--glsl es300", "--glsl 330 --layer color", "--glsl es300 --layer color"]
        {
            desk.write("a.frag", desk.run(&format!("landform shader {name} {flags}")));
            desk.run("glslangValidator a.frag");
        }
    }
}
