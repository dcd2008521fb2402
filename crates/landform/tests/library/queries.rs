//! Searches, and what every call does with bad arguments.

use crate::{HILLS, square, stack, world};
use landform::{
    Channel, ChunkId, ChunkOptions, Chunker, Error, Grid, Mesh, Site, StreamOptions, Streamer,
};

#[test]
fn a_ray_meets_a_plane_where_geometry_says() {
    let plane = stack("Plane(from: (-1000, 0), to: (1000, 0), range: (-500, 500))");
    let hit = plane.raycast([0.0, 30.0, 7.0], [1.0, -1.0, 0.0], f64::INFINITY).unwrap().unwrap();
    assert!(
        (hit.position[0] - 20.0).abs() < 1e-3
            && (hit.distance - 800f64.sqrt()).abs() < 1e-3
            && hit.normal[0] < -0.44
    );
    assert_eq!(plane.raycast([0.0, 30.0, 0.0], [1.0, -1.0, 0.0], 28.0).unwrap(), None);
    assert_eq!(plane.raycast([0.0, 30.0, 0.0], [-1.0, 0.0, 0.0], f64::INFINITY).unwrap(), None);
    assert_eq!(
        plane.raycast([0.0, -5.0, 0.0], [0.0, 1.0, 0.0], 9.0).unwrap().unwrap().distance,
        0.0
    );
    assert!(
        (plane.raycast([8.0, 900.0, 1e9], [0.0, -2.0, 0.0], 1e4).unwrap().unwrap().position[1]
            - 4.0)
            .abs()
            < 1e-3
    );
}

#[test]
fn a_site_is_flat_dry_and_near() {
    let world = world(HILLS);
    for start in (0..10).map(|index| f64::from(index) * 313.0) {
        let [x, y, z] = world.find_site(start, 0.0, &Site::new()).unwrap().unwrap();
        assert!(y >= 0.5 && world.slope_at(x, z) <= 10.0 && libm::hypot(x - start, z) < 500.0);
    }
    assert_eq!(
        stack("Constant(value: -1)").find_site(0.0, 0.0, &Site::new().within(200.0)).unwrap(),
        None
    );
}

#[test]
fn positions_outside_the_world_give_an_error_or_the_documented_value() {
    let world = world(HILLS);
    let chunker = Chunker::new(&world, ChunkOptions::new()).unwrap();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.1e10, f64::MIN] {
        assert!(
            world.height_at(bad, 0.0).is_nan()
                && world.slope_at(0.0, bad).is_nan()
                && world.normal_at(bad, bad)[1].is_nan()
        );
        assert!(
            world.band_at(bad, 0.0).is_none()
                && world.water_level_at(bad, 0.0).is_none()
                && world.color_at(bad, 0.0).0 == [0; 4]
        );
        let mut values = [0.0; 2];
        world
            .sampler(&[Channel::Height])
            .unwrap()
            .fill_points(&[[bad, 0.0], [1.0, 1.0]], &mut [&mut values])
            .unwrap();
        assert!(values[0].is_nan() && values[1] == world.height_at(1.0, 1.0));
        let errors = [
            Grid::new([bad, 0.0], 1.0, [2, 2]).is_err(),
            Grid::new([0.0; 2], bad, [2, 2]).is_err(),
            chunker.locate(bad, 0.0, 0).is_err(),
            world.scatter([0.0; 2], [bad; 2]).is_err(),
            world.rivers([bad; 2], [0.0; 2]).is_err(),
            world.raycast([0.0, bad, 0.0], [1.0; 3], 1.0).is_err(),
            world.find_site(bad, 0.0, &Site::new()).is_err(),
            world.find_site(0.0, 0.0, &Site::new().within(bad)).is_err(),
            Chunker::new(&world, ChunkOptions::new().spacing(bad)).is_err(),
            Streamer::new(chunker.clone(), StreamOptions::new().view_distance(bad)).is_err(),
            Streamer::new(chunker.clone(), StreamOptions::new())
                .unwrap()
                .update([0.0, 0.0, bad])
                .is_err(),
        ];
        assert_eq!(errors, [true; 11], "{bad}");
    }
    assert!(world.height_at(Grid::REACH, -Grid::REACH).is_finite());
}

#[test]
fn empty_grids_wrong_buffers_and_absurd_requests_are_errors() {
    let (world, grid) = (world(HILLS), square([0.0; 2], 1.0, 3));
    assert!(matches!(
        world.fill_heights(&grid, &mut [0.0; 8]),
        Err(Error::BufferLength { expected: 9, actual: 8, .. })
    ));
    let chunker = Chunker::new(&world, ChunkOptions::new()).unwrap();
    let errors = [
        Grid::new([0.0; 2], 1.0, [0, 5]).is_err(),
        Grid::new([0.0; 2], 1e-4, [usize::MAX; 2]).is_err(),
        grid.window([i64::MAX; 2], [2; 2]).is_err(),
        world.par_fill_heights(&grid, &mut []).is_err(),
        world.sampler(&[Channel::Weight(4)]).is_err(),
        world.field_at("dump", 0.0, 0.0).unwrap_err().to_string().contains("`damp`"),
        world.scatter([-1e9; 2], [1e9; 2]).is_err(),
        world.raycast([0.0; 3], [0.0; 3], 1.0).is_err(),
        world.shader("a; discard", &[Channel::Height]).is_err(),
        chunker.chunk(ChunkId::new(i64::MIN, 0, 0)).is_err(),
        chunker.chunk(ChunkId::new(0, 0, 255)).is_err(),
        Chunker::new(&world, ChunkOptions::new().cells(0)).is_err(),
        Mesh::from_heights(&grid, &[f32::NAN; 9], None).is_err(),
    ];
    assert_eq!(errors, [true; 13]);
}

#[test]
fn channels_have_names_and_a_wrong_one_gets_the_nearest() {
    use landform::Channel;
    let world = landform::World::preset("classic").unwrap();
    let last = format!("weight:{}", world.bands().last().unwrap().name);
    let found = ["height", "slope", "green", &last].map(|name| world.channel(name).unwrap());
    assert_eq!(
        found,
        [
            Channel::Height,
            Channel::Field("slope".into()),
            Channel::Green,
            Channel::Weight(world.bands().len() - 1)
        ]
    );
    assert!(world.channel("rise_est").unwrap_err().to_string().contains("`rise_east`"));
}

#[test]
fn a_material_is_stated_or_guessed_and_weighs_as_much_as_its_bands() {
    use landform::recipe::Material::*;
    use landform::{Channel, World};
    let world = World::from_ron(
        r##"World(height: [Plane(from: (0, 0), to: (100, 0), range: (0, 100))], bands: [
                (name: "Meer", color: "#2060c0", below: 0),
                (name: "Forest Rocks", color: "#30c030", below: 20, blend: 10),
                (name: "Wiese", color: "#60a040", below: 22, blend: 10),
                (name: "Fels", color: "#808080", below: 24, blend: 10),
                (name: "snow", color: "#ffffff", material: Scree),
            ])"##,
    );
    let world = world.unwrap();
    assert_eq!(world.materials(), [Sand, Rock, Grass, Rock, Scree]);
    let channels =
        [Channel::Material(Rock), Channel::Weight(1), Channel::Weight(3), Channel::Material(Snow)];
    let mut values = [0.0; 4];
    world.sampler(&channels).unwrap().at(21.0, 0.0, &mut values).unwrap();
    let [rock, first, second, snow] = values;
    assert!(first > 0.0 && second > 0.0 && rock == first + second && snow == 0.0, "{values:?}");
}

#[test]
fn a_site_has_no_brook_between_its_centre_and_its_rim() {
    let world = crate::stack(
        "Constant(value: 9), River(points: [(3, -900), (3, 900)], width: 0.6, depth: 0.1, blend: 1, ragged: 0)",
    );
    let site = landform::Site::new().radius(10.0).max_slope(45.0);
    let [x, _, _] = world.find_site(0.0, 0.0, &site).unwrap().unwrap();
    assert!((10.3..20.0).contains(&(x - 3.0).abs()), "{x}");
}
