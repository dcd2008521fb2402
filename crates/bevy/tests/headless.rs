//! The plugin with no window and no renderer.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_landform::landform::{Edit, Grid, Region, World as Land};
use bevy_landform::*;
use bevy_mesh::morph::MeshMorphWeights;
use std::path::Path;
use std::time::{Duration, Instant};

const HILLS: &str = r#"World(version: 2, scatter: [(name: "pine", spacing: 12)], height: [Noise(size: 600, range: (-30, 90))])"#;

struct Game {
    app: App,
    terrain: Entity,
    camera: Entity,
}

impl Game {
    fn new(folder: &Path, file: &str, more: impl FnOnce(&mut App)) -> Self {
        Self::with_plugin(LandformPlugin::new(), folder, file, more)
    }

    fn with_plugin(
        plugin: LandformPlugin,
        folder: &Path,
        file: &str,
        more: impl FnOnce(&mut App),
    ) -> Self {
        let mut app = App::new();
        let assets = AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() };
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, plugin)).init_asset::<Mesh>();
        more(&mut app);
        app.finish();
        let mut terrain = Terrain::new(app.world().resource::<AssetServer>().load(file.to_owned()));
        terrain.chunks.cells = 16;
        terrain.stream.view_distance = 400.0;
        let terrain = app.world_mut().spawn(terrain).id();
        let camera =
            app.world_mut().spawn((TerrainCamera, Transform::from_xyz(1.0, 40.0, 1.0))).id();
        Self { app, terrain, camera }
    }

    fn of(files: &[(&str, &[u8])], more: impl FnOnce(&mut App)) -> (tempfile::TempDir, Self) {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        let mut game = Self::new(folder.path(), files[0].0, more);
        game.settle();
        (folder, game)
    }

    fn state(&self) -> &TerrainState {
        self.app.world().get(self.terrain).unwrap()
    }

    fn terrain_mut(&mut self) -> Mut<'_, Terrain> {
        self.app.world_mut().get_mut(self.terrain).unwrap()
    }

    fn land(&self) -> Land {
        self.state().world().unwrap().clone()
    }

    #[track_caller]
    fn until(&mut self, is_there: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.app.update();
        while !is_there(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.app.update();
        }
    }

    fn settle(&mut self) {
        self.until(|game| game.state().is_settled());
    }

    fn move_to(&mut self, place: Vec3) {
        self.app.world_mut().get_mut::<Transform>(self.camera).unwrap().translation = place;
        self.settle();
    }

    fn count<Marker: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&Marker>().iter(self.app.world()).count()
    }

    /// How far each chunk's first vertex, as it is drawn at its own shape, is from the land.
    fn largest_error(&mut self) -> f32 {
        let land = self.land();
        let world = self.app.world_mut();
        let mut chunks = world.query_filtered::<(&Mesh3d, &GlobalTransform), With<TerrainChunk>>();
        let error = |(mesh, transform): (&Mesh3d, &GlobalTransform)| {
            let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
            let first = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap()[0];
            let [x, y, z] = world
                .resource::<FloatingOrigin>()
                .to_world(transform.transform_point(first.into()));
            (land.height_at(x, z) - y as f32).abs()
        };
        chunks.iter(world).map(error).reduce(f32::max).unwrap()
    }
}

fn fnv(words: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    words.into_iter().flat_map(u64::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, mix)
}

#[test]
fn assets_of_both_versions_have_their_frozen_hashes() {
    for (version, name) in [("version1", "island"), ("version2", "rivers")] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../landform/tests").join(version);
        let mut game = Game::new(&folder, &format!("{name}.ron"), |_| {});
        game.app.world_mut().despawn(game.camera);
        game.until(|game| game.state().world().is_some());
        let land = game.land();
        let map = &land.recipe().map;
        let near =
            Grid::new(map.center.map(|at| at - map.extent / 8.0), map.extent / 256.0, [65; 2]);
        let hash = fnv([near, Grid::new([1e9, -1e9], 0.37, [17; 2])].map(|grid| {
            let grid = grid.unwrap();
            let mut heights = vec![0.0; grid.count()];
            land.fill_heights(&grid, &mut heights).unwrap();
            fnv(heights.into_iter().map(|height| height.to_bits().into()))
        }));
        let frozen = std::fs::read_to_string(folder.join("hashes.txt")).unwrap();
        assert!(frozen.contains(&format!("{name:12} {hash:016x}")));
    }
}

#[test]
fn chunks_have_water_and_trees_and_morph_with_the_distance() {
    fn plant(mut commands: Commands, mut news: MessageReader<Scattered>) {
        for Scattered { chunk, instances, .. } in news.read() {
            instances.iter().for_each(|(instance, place)| {
                _ = commands.spawn((ChildOf(*chunk), *place, Tree(instance.position)))
            });
        }
    }
    #[derive(Component)]
    struct Tree([f64; 3]);

    let (_folder, mut game) =
        Game::of(&[("w.ron", HILLS.as_bytes())], |app| _ = app.add_systems(Update, plant));
    game.app.update();
    assert!(game.largest_error() == 0.0 && game.count::<Water>() > 0 && game.count::<Tree>() > 50);
    let world = game.app.world_mut();
    for (tree, transform) in world.query::<(&Tree, &GlobalTransform)>().iter(world) {
        assert!(transform.translation().as_dvec3().distance(tree.0.into()) < 1e-3);
    }
    let mut weights = world.query::<(&TerrainChunk, &MeshMorphWeights)>();
    let finest =
        weights.iter(world).filter(|(chunk, _)| chunk.id.level == 0).map(|(chunk, weights)| {
            let MeshMorphWeights::Value { weights } = weights else { panic!() };
            (chunk.origin, weights[0])
        });
    let finest: Vec<_> = finest.collect();
    assert!(finest.contains(&([0.0; 2], 0.0)) && finest.iter().any(|(_, weight)| *weight > 0.5));

    game.move_to(vec3(0.0, 9000.0, 0.0));
    assert_eq!(game.count::<Tree>(), 0);
}

#[test]
fn it_follows_edits_and_its_files_and_keeps_the_last_good_world() {
    let text = r#"World(version: 2, height: [Heightmap(file: "a.r32", spacing: 9)])"#;
    let samples = |height: f32| height.to_le_bytes().repeat(4);
    let marked = [b"\xef\xbb\xbf", text.as_bytes()].concat();
    let (folder, mut game) = Game::of(&[("w.ron", &marked), ("a.r32", &samples(7.0))], |_| {});
    let edit = Edit::flatten(Region::circle([0.0; 2], 5.0), 20.0);
    game.app.world_mut().get_mut::<Terrain>(game.terrain).unwrap().edits.push(edit);

    std::fs::write(folder.path().join("a.r32"), samples(9.0)).unwrap();
    let server = game.app.world().resource::<AssetServer>().clone();
    server.reload("w.ron");
    game.until(|game| game.land().height_at(50.0, 0.0) == 9.0 && game.state().is_settled());
    assert!(game.largest_error() == 0.0 && game.land().height_at(0.0, 0.0) == 20.0);

    std::fs::write(folder.path().join("w.ron"), "World(height: [\nNois()])").unwrap();
    server.reload("w.ron");
    let recipe = game.app.world().get::<Terrain>(game.terrain).unwrap().recipe.id();
    game.until(|_| server.load_state(recipe).is_failed());
    assert!(format!("{:?}", server.load_state(recipe)).contains("w.ron:2:1"));
    assert!(game.count::<TerrainChunk>() > 10 && game.land().height_at(50.0, 0.0) == 9.0);
}

#[test]
fn a_seed_gives_other_land_and_a_focus_less_of_it() {
    let (_folder, mut game) = Game::of(&[("w.ron", HILLS.as_bytes())], |_| {});
    let (first, whole) = (game.land(), game.count::<TerrainChunk>());
    game.terrain_mut().seed = Some(7);
    game.app.world_mut().entity_mut(game.camera).insert(TerrainFocus::new(20.0));
    game.settle();
    assert_eq!(game.land().fingerprint(), first.with_seed(7).fingerprint());
    assert!(game.largest_error() == 0.0 && game.count::<TerrainChunk>() < whole);
}

#[test]
fn a_river_s_mesh_has_its_velocity() {
    let text = "World(version: 3, height: [Plane(from: (200, 0), to: (-200, 0), range: (20, 30)),
        River(points: [(-150, 0), (150, 0)], width: 12)])";
    let (_folder, mut game) = Game::of(&[("w.ron", text.as_bytes())], |_| {});
    let world = game.app.world_mut();
    let mut waters = world.query_filtered::<&Mesh3d, With<Water>>();
    let velocities = waters.iter(world).flat_map(|mesh| {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let Some(VertexAttributeValues::Float32x2(all)) = mesh.attribute(Mesh::ATTRIBUTE_UV_1)
        else {
            panic!()
        };
        all.iter().copied().map(Vec2::from)
    });
    let velocities: Vec<_> = velocities.collect();
    let mean = velocities.iter().sum::<Vec2>() / velocities.len() as f32;
    assert!(mean.x > 0.1 && mean.y.abs() < mean.x / 4.0, "{mean}");
}

#[test]
fn sites_enter_and_leave_with_the_camera() {
    #[derive(Resource, Default)]
    struct Villages(std::collections::BTreeSet<u64>);
    fn follow(
        mut villages: ResMut<Villages>,
        mut entered: MessageReader<SiteEntered>,
        mut left: MessageReader<SiteLeft>,
    ) {
        left.read().for_each(|news| assert!(villages.0.remove(&news.site.id)));
        entered.read().for_each(|news| assert!(villages.0.insert(news.site.id)));
    }

    let text = r#"World(version: 3, height: [Noise(size: 900, range: (20, 40))], sites: [(name: "village", spacing: 500)])"#;
    let (_folder, mut game) = Game::of(&[("w.ron", text.as_bytes())], |app| {
        app.init_resource::<Villages>().add_systems(Update, follow);
    });
    for east in [1.0, 900.0] {
        game.move_to(vec3(east as f32, 40.0, 1.0));
        let sites = game.land().sites([-2000.0; 2], [2000.0; 2]).unwrap().into_iter();
        let near =
            sites.filter(|site| (site.position[0] - east).hypot(site.position[2] - 1.0) <= 1000.0);
        let expected: std::collections::BTreeSet<_> = near.map(|site| site.id).collect();
        assert!(expected.len() > 3);
        game.until(|game| game.app.world().resource::<Villages>().0 == expected);
    }
}

#[test]
fn far_out_the_scene_stays_near_the_origin() {
    let (_folder, mut game) = Game::of(&[("w.ron", HILLS.as_bytes())], |_| {});
    let follower = game.app.world_mut().spawn(Transform::from_xyz(1e9, 5.0, 64.0)).id();
    game.move_to(vec3(1e9, 40.0, 0.0));
    assert_eq!(game.app.world().resource::<FloatingOrigin>().position, [1e9, 0.0]);
    assert_eq!(
        game.app.world().get::<Transform>(follower).unwrap().translation,
        vec3(0.0, 5.0, 64.0)
    );
    assert_eq!(game.largest_error(), 0.0);
}

#[test]
fn a_shift_moves_a_nested_terrain_and_the_props_under_it_once() {
    let (_folder, mut game) = Game::of(&[("w.ron", HILLS.as_bytes())], |_| {});
    let world = game.app.world_mut();
    let level = world.spawn(Transform::default()).add_child(game.terrain).id();
    let props = [level, game.terrain]
        .map(|parent| world.spawn((ChildOf(parent), Transform::from_xyz(30.0, 5.0, 64.0))).id());
    for east in [5000.0, 11_000.0] {
        game.move_to(game.app.world().resource::<FloatingOrigin>().to_scene([east, 40.0, 0.0]));
        let world = game.app.world();
        let origin = world.resource::<FloatingOrigin>();
        assert_eq!(origin.position, [east, 0.0]);
        for prop in props {
            let place = world.get::<GlobalTransform>(prop).unwrap().translation();
            assert_eq!(origin.to_world(place), [30.0, 5.0, 64.0]);
        }
        assert_eq!(game.largest_error(), 0.0);
    }
}

#[test]
fn a_recipe_is_confined_to_its_folder_unless_told_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    std::fs::create_dir_all(assets.join("level")).unwrap();
    for file in ["private.r32", "assets/shared.r32", "assets/level/own.r32"] {
        std::fs::write(folder.path().join(file), 7f32.to_le_bytes().repeat(4)).unwrap();
    }
    let wide = || LandformPlugin::new().confine_to("");
    for (plugin, file, is_allowed) in [
        (LandformPlugin::new(), "own.r32", true),
        (LandformPlugin::new(), "../shared.r32", false),
        (LandformPlugin::new(), "../../private.r32", false),
        (wide(), "../shared.r32", true),
        (wide(), "../../private.r32", false),
        (wide(), "embedded://shared.r32", false),
    ] {
        let text = format!("World(version: 2, height: [Heightmap(file: {file:?}, spacing: 9)])");
        std::fs::write(assets.join("level/w.ron"), text).unwrap();
        let mut game = Game::with_plugin(plugin, &assets, "level/w.ron", |_| {});
        let server = game.app.world().resource::<AssetServer>().clone();
        let recipe = game.app.world().get::<Terrain>(game.terrain).unwrap().recipe.id();
        game.until(|game| game.state().world().is_some() || server.load_state(recipe).is_failed());
        if is_allowed {
            assert_eq!(game.land().height_at(0.0, 0.0), 7.0);
        } else {
            assert!(
                format!("{:?}", server.load_state(recipe)).contains("its own folder"),
                "{file}"
            );
        }
    }
}

#[test]
fn a_recipe_s_warnings_are_logged_once() {
    let log = tempfile::NamedTempFile::new().unwrap();
    tracing_subscriber::fmt().with_writer(log.reopen().unwrap()).init();
    Game::of(&[("doubtful.ron", br#"World(height: [], fields: {"idle": []})"#)], |_| {});
    let log = std::fs::read_to_string(log).unwrap();
    let is_warning = |line: &&str| line.contains("WARN") && line.contains("doubtful.ron:1:");
    assert_eq!(log.lines().filter(is_warning).count(), 1, "{log}");
}

#[cfg(feature = "avian")]
#[test]
fn a_ray_meets_the_collider_where_the_ground_is_also_after_a_shift() {
    use avian3d::prelude::*;
    use bevy::ecs::system::RunSystemOnce;
    use bevy::time::TimeUpdateStrategy;

    let (_folder, mut game) = Game::of(&[("w.ron", HILLS.as_bytes())], |app| {
        app.add_plugins(PhysicsPlugins::default());
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        app.world_mut().resource_mut::<FloatingOrigin>().slack = 20.0;
    });
    for east in [0.0, 30.0] {
        game.move_to(vec3(east, 40.0, 0.0));
        (0..5).for_each(|_| game.app.update());
        let cast = |query: SpatialQuery| {
            query.cast_ray(vec3(6.1, 200.0, 20.1), Dir3::NEG_Y, 400.0, true, &default())
        };
        let hit = game.app.world_mut().run_system_once(cast).unwrap().unwrap();
        let ground = game.land().height_at(f64::from(east) + 6.1, 20.1);
        assert!((200.0 - hit.distance - ground).abs() < 0.1, "{hit:?} for {ground}");
    }

    game.terrain_mut().edits.push(Edit::hole(Region::circle([42.0, 10.0], 4.0)));
    game.settle();
    (0..5).for_each(|_| game.app.update());
    let depths = [12.1, 20.1].map(|east| {
        let cast = move |query: SpatialQuery| {
            query.cast_ray(vec3(east, 200.0, 10.1), Dir3::NEG_Y, 400.0, true, &default())
        };
        game.app.world_mut().run_system_once(cast).unwrap().map(|hit| hit.distance)
    });
    assert_eq!(depths[0], None);
    assert!((200.0 - depths[1].unwrap() - game.land().height_at(50.1, 10.1)).abs() < 0.1);
}
