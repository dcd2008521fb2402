//! The shaders against the CPU, and the renderer.

use crate::{Desk, ISLET, has_gl, presets, reference};
use landform::recipe::Step;
use landform::{Channel, Grid, World};
use landform_export::Evaluator;
use landform_viewer::{Camera, Gpu, Mode, Quality, Renderer, Settings, Source, View};

/// The contract: 99.9% of the samples lie within 10⁻⁴ of the range.
pub fn compare(gpu: &mut Gpu, name: &str, world: &World, channel: Channel, grid: &Grid) {
    let (channels, [mut found, mut expected]) =
        ([channel], [(); 2].map(|()| vec![0.0; grid.count()]));
    let sampler = world.sampler(&channels).unwrap();
    sampler.fill(grid, &mut [&mut expected]).unwrap();
    gpu.fill(world, &channels, grid, &mut [&mut found]).unwrap();
    let [least, most] = sampler.bounds()[0];
    let close = found
        .iter()
        .zip(expected)
        .filter(|(found, expected)| (*found - expected).abs() <= 1e-4 * (most - least))
        .count();
    assert!(
        close * 1000 >= grid.count() * 999,
        "{name} at {:?}: {close} of {} are close",
        grid.origin(),
        grid.count()
    );
}

#[test]
fn every_step_s_shader_agrees_with_the_cpu_near_and_far() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    for step in Step::DESCRIPTIONS {
        for (corner, spacing) in [(-501.3, 7.9), (1e9, 7.9), (-1e9, 0.25)] {
            compare(
                &mut gpu,
                step.name,
                &reference::example(step),
                Channel::Height,
                &Grid::new([corner; 2], spacing, [128; 2]).unwrap(),
            );
        }
    }
    let islet = World::from_ron(ISLET).unwrap();
    for channel in [
        Channel::WaterDepth,
        Channel::Band,
        Channel::Field("wetness".into()),
        Channel::Field("discharge".into()),
    ] {
        compare(
            &mut gpu,
            &format!("{channel:?}"),
            &islet,
            channel,
            &islet.recipe().map.grid().unwrap(),
        );
    }
}

#[test]
fn every_preset_s_shader_agrees_with_the_cpu() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    for name in presets::names() {
        let [wide, exact] =
            [presets::wide, presets::world].map(|load| load(&name).at_time(0.7).unwrap());
        let map = exact.recipe().map.clone().size(200);
        for (world, map) in [(wide, map.clone()), (exact, map.center([1e9, -1e9]).extent(2000.0))] {
            compare(&mut gpu, &name, &world, Channel::Height, &map.grid().unwrap());
        }
    }
}

#[test]
fn the_water_of_a_world_with_a_period_agrees_with_the_cpu() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    let text = "World(version: 3, height: [Noise(size: 1500, period: (4000, 3100), range: (0, 400)), Erode(cell: 20, lakes: 1)])";
    let world = World::from_ron(text).unwrap();
    for name in ["height", "water_level", "wetness", "sediment", "discharge"] {
        let grid = Grid::new([-2500.0, 9000.0], 31.0, [200; 2]).unwrap();
        compare(&mut gpu, name, &world, Channel::Field(name.into()), &grid);
    }
}

#[test]
fn the_pads_and_roads_of_sites_agree_with_the_cpu() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    let world = World::from_ron(crate::design::VILLAGES).unwrap();
    let grid = Grid::new([-600.0, -100.0], 2.3, [520, 90]).unwrap();
    for name in ["height", "road", "site"] {
        compare(&mut gpu, name, &world, Channel::Field(name.into()), &grid);
    }
}

#[test]
fn an_import_with_oblong_cells_agrees_with_the_cpu() {
    if !has_gl() {
        return;
    }
    let heights: String = (0..81).map(|index| format!("{} ", index * index % 53)).collect();
    let desk = Desk::with(r#"World(version: 3, height: [Heightmap(file: "a.asc", angle: 20)])"#);
    desk.write("a.asc", format!("ncols 9 nrows 9 dx 30 dy 70 {heights}"));
    let world = World::load(desk.path("w.ron")).unwrap();
    let grid = Grid::new([-400.0; 2], 6.3, [128; 2]).unwrap();
    compare(&mut Gpu::new().unwrap(), "oblong", &world, Channel::Height, &grid);
}

#[test]
fn drawn_land_its_masks_and_turned_patterns_agree_with_the_cpu() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    for at in [0.0, 1e9] {
        let place = |x: f64, z: f64| format!("({}, {})", at + x, z - at);
        let circles: String = (0..60)
            .map(|index| f64::from(index) * 17.0 - 500.0)
            .map(|x| {
                format!(
                    "Circle(center: {}, radius: 9, blend: 20, value: 6, ragged: 0.5),",
                    place(x, x / 3.0 + 200.0)
                )
            })
            .collect();
        let text = format!(
            r#"World(sea: false, fields: {{"coast": [Use(field: "shore")]}}, height: [
                Noise(size: (900, 400), octaves: 3, range: (-30, 40), angle: 25), {circles}
                Lake(center: {}, radius: 120, level: -3), River(points: [{}, {}], meander: 1), Road(points: [{}, {}])])"#,
            place(200.0, -200.0),
            place(-400.0, -300.0),
            place(150.0, -200.0),
            place(-300.0, 300.0),
            place(-200.0, -450.0)
        );
        let world = World::from_ron(&text).unwrap();
        let grid = Grid::new([at - 501.3, -at - 501.3], 7.9, [128; 2]).unwrap();
        for name in ["height", "water_level", "road", "shore"] {
            compare(&mut gpu, name, &world, Channel::Field(name.into()), &grid);
        }
    }
}

#[test]
fn forty_noise_steps_export_and_render_on_the_gpu_and_far_more_fall_back() {
    if !has_gl() {
        return;
    }
    let steps = |count: usize, octaves| {
        (0..count)
            .map(|at| format!("Noise(size: {}, octaves: {octaves}, range: (0, 9)),", 100 + at))
            .collect::<String>()
    };
    let desk = Desk::with(&format!("World(height: [{}])", steps(40, 6)));
    desk.run("landform export w.ron -o gpu.r32 --size 64 --gpu");
    desk.run("landform export w.ron -o cpu.r32 --size 64");
    assert!(
        desk.floats("gpu.r32")
            .iter()
            .zip(desk.floats("cpu.r32"))
            .all(|(gpu, cpu)| (gpu - cpu).abs() < 0.036)
    );
    let render =
        "landform render w.ron -o a.png --source gpu --quality low --resolution 96x54 --camera map";
    assert_eq!(desk.expect(0, render)[1], "");
    desk.write("w.ron", format!("World(height: [{}])", steps(200, 8)));
    assert!(desk.expect(0, render)[1].contains("The CPU draws it"));
    desk.refuses("landform export w.ron -o gpu.r32 --size 8 --gpu", "without --gpu");
}

const HILLS: &str =
    "World(height: [Noise(size: 900, octaves: 9, range: (-60, 420), period: 8192)])";

fn low(world: &World) -> Settings {
    Settings { quality: Some(Quality::Low), ..Settings::new(world) }
}

#[test]
fn no_magenta_shows_through_the_terrain_even_before_it_is_refined() {
    if !has_gl() {
        return;
    }
    let world = World::from_ron(HILLS).unwrap();
    let mut renderer = Renderer::new(&world).unwrap();
    renderer.backdrop = Some([1.0, 0.0, 1.0]);
    for (step, corner) in
        (0..12).map(|step| (f64::from(step), if step % 2 == 0 { 0.0 } else { 1e9 }))
    {
        let [x, z] = [corner + 333.0 * step, 170.0 * step];
        let at = [x, f64::from(world.height_at(x, z)) + 2.0 + 9.0 * step * step, z];
        let camera = Camera {
            mode: Mode::Fly,
            at,
            heading: 71.0 * step,
            pitch: 14.0,
            ..Camera::overview(&world)
        };
        renderer.frame(&camera, &low(&world), [480, 270], false).unwrap();
        for picture in
            [renderer.latest(), renderer.picture(&camera, &low(&world), [480, 270]).unwrap()]
        {
            // In each column the sky comes first, and never again.
            let column = |x| {
                (0..270).map(|y| picture.get_pixel(x, y).0 != [255, 0, 255]).collect::<Vec<_>>()
            };
            let holes = (0..480).map(column).filter(|land| {
                land.iter().skip_while(|is_land| !**is_land).skip(8).any(|is_land| !is_land)
                    || !land[269]
            });
            assert_eq!(holes.count(), 0, "view {step}");
        }
    }
}

#[test]
fn the_picture_is_the_same_far_out_and_from_either_source() {
    if !has_gl() {
        return;
    }
    let world = World::from_ron(HILLS).unwrap();
    let mut renderer = Renderer::new(&world).unwrap();
    let mut draw = |corner: f64, source| {
        let camera = Camera {
            mode: Mode::Walk,
            at: [corner + 5.3, 0.0, 7.1 - corner],
            ..Camera::overview(&world)
        };
        renderer
            .picture(
                &camera,
                &Settings { source: Some(source), clouds: 0.0, ..low(&world) },
                [320, 180],
            )
            .unwrap()
    };
    let (near, far) = (draw(0.0, Source::Cpu), 8192.0 * 131_072.0);
    for other in [draw(far, Source::Cpu), draw(far, Source::Gpu)] {
        assert!(
            near.iter().zip(other.iter()).filter(|(a, b)| a.abs_diff(**b) > 3).count()
                < near.len() / 200
        );
    }
    assert!(near != draw(40.0, Source::Cpu));
}

#[test]
fn dragging_a_value_changes_the_picture_and_compiles_no_shader() {
    if !has_gl() {
        return;
    }
    let world = World::from_ron(ISLET).unwrap();
    let (mut renderer, settings, mut pictures) = (
        Renderer::new(&world).unwrap(),
        Settings { source: Some(Source::Gpu), ..low(&world) },
        vec![],
    );
    for (from, to) in [
        ("", ""),
        ("size: 500", "size: 400, octaves: 9"),
        ("radius: 580", "radius: 450"),
        ("#4bba50", "#ff0000"),
        ("seed: 2", "seed: 3"),
    ] {
        renderer.set_world(&World::from_ron(&ISLET.replacen(from, to, 1)).unwrap());
        renderer.frame(&Camera::overview(&world), &settings, [160, 90], true).unwrap();
        assert!(!pictures.contains(&renderer.latest()) && renderer.shaders_compiled() == 2, "{to}");
        pictures.push(renderer.latest());
    }
}

#[test]
fn each_view_hour_and_turn_gives_its_own_picture_and_colours_stay_srgb() {
    if !has_gl() {
        return;
    }
    let (desk, mut pictures) = (Desk::with(ISLET), vec![]);
    let views = View::PLAIN
        .map(|(name, _)| name)
        .into_iter()
        .chain(["wetness", "height:1"])
        .map(|view| format!("--view {view}"));
    for flags in views
        .chain(["--hour 7", "--camera walk", "--quality medium", "--turntable 3"].map(String::from))
    {
        let quality = if flags.contains("quality") { "" } else { "--quality low" };
        let written = desk
            .run(&format!("landform render w.ron -o a.png --resolution 96x54 {quality} {flags}"));
        let picture = desk.picture(written.lines().last().unwrap());
        assert!(picture.width() == 96 && !pictures.contains(&picture), "{flags}");
        pictures.push(picture);
    }
    desk.write(
        "w.ron",
        r##"World(map: (flat: true), height: [], bands: [(name: "a", color: "#4080c0")])"##,
    );
    desk.run("landform render w.ron -o a.png --resolution 8");
    assert_eq!(desk.picture("a.png").into_rgb8().get_pixel(4, 4).0, [0x40, 0x80, 0xc0]);
}

#[test]
fn level_ground_on_a_terrace_s_edge_is_on_the_same_step_on_the_gpu() {
    if !has_gl() {
        return;
    }
    let mut gpu = Gpu::new().unwrap();
    // Times its rounded reciprocal, each of these heights gives less than 1.
    for height in [41, 47, 55, 61, 82, 83, 94, 97] {
        let text = format!(
            "World(height: [Constant(value: {height}), Terrace(height: {height}, sharpness: 1), Noise(size: 90)])"
        );
        let grid = Grid::new([0.0; 2], 1.0, [8; 2]).unwrap();
        compare(&mut gpu, &text, &World::from_ron(&text).unwrap(), Channel::Height, &grid);
    }
}

/// The mean difference between two pictures' codes, over some of their rows.
fn difference(pictures: [&image::RgbImage; 2], rows: std::ops::Range<usize>) -> f64 {
    let stride = 3 * pictures[0].width() as usize;
    let [a, b] = pictures.map(|picture| &picture.as_raw()[rows.start * stride..rows.end * stride]);
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn a_sky_with_no_clouds_is_smooth() {
    if !has_gl() {
        return;
    }
    let world = World::from_ron(HILLS).unwrap();
    let mut renderer = Renderer::new(&world).unwrap();
    let camera =
        Camera { mode: Mode::Fly, at: [0.0, 900.0, 0.0], pitch: -30.0, ..Camera::overview(&world) };
    let mut sharpest = |clouds| {
        let picture =
            renderer.picture(&camera, &Settings { clouds, ..low(&world) }, [320, 180]).unwrap();
        picture
            .rows()
            .flat_map(|row| row.clone().zip(row.skip(1)).map(|(a, b)| a[0].abs_diff(b[0])))
            .max()
            .unwrap()
    };
    assert!(sharpest(0.0) <= 2 && sharpest(0.3) > 10);
}

#[test]
fn close_up_each_material_has_its_own_look_and_water_mirrors_the_land() {
    if !has_gl() {
        return;
    }
    let world = |material: &str, wall: &str| {
        let text = format!(
            r##"World(height: [Constant(value: 5), Circle(center: (0, -100), radius: 80, blend: 9, value: -9),
                Circle(center: (0, -300), radius: 70, blend: 30, value: 90)],
            bands: [(name: "a", color: "{wall}", above: 9), (name: "b", color: "#808060", material: {material})])"##
        );
        World::from_ron(&text).unwrap()
    };
    let mut renderer = Renderer::new(&world("Sand", "#ff0000")).unwrap();
    let mut draw = |world: World, z: f64, pitch: f64| {
        let camera = Camera {
            mode: Mode::Fly,
            at: [0.0, 7.0, z],
            heading: 0.0,
            pitch,
            ..Camera::overview(&world)
        };
        let settings = Settings { quality: Some(Quality::Medium), ..Settings::new(&world) };
        renderer.set_world(&world);
        renderer.picture(&camera, &settings, [160, 90]).unwrap()
    };
    let grounds = ["Grass", "Soil", "Sand", "Scree", "Rock", "Snow"]
        .map(|material| draw(world(material, "#ff0000"), 40.0, 60.0));
    for (index, ground) in grounds.iter().enumerate() {
        assert!(
            grounds[..index].iter().all(|other| difference([ground, other], 0..90) > 3.0),
            "material {index}"
        );
    }
    // These rows show water alone, a few degrees below the horizon.
    let [red, blue] = ["#ff0000", "#0000ff"].map(|wall| draw(world("Sand", wall), -25.0, 0.0));
    assert!(difference([&red, &blue], 54..62) > 5.0);
}
