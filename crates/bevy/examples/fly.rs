//! Flies over `assets/world.ron`, and follows changes to it.
use bevy::prelude::*;
use bevy_landform::{LandformPlugin, Scattered, Terrain, TerrainCamera};

const SKY: Color = Color::srgb(0.66, 0.78, 0.92);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, LandformPlugin::new()))
        .insert_resource(ClearColor(SKY))
        .add_systems(Startup, setup)
        .add_systems(Update, (fly, plant))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Terrain::new(assets.load("world.ron")));
    let fog = DistanceFog { color: SKY, falloff: FogFalloff::from_visibility(24e3), ..default() };
    let above = Transform::from_xyz(0.0, 520.0, 0.0).looking_to(vec3(0.0, -0.2, -1.0), Vec3::Y);
    commands.spawn((Camera3d::default(), TerrainCamera, above, fog));
    let sun = Transform::default().looking_to(vec3(1.0, -0.7, -0.3), Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 4000.0, ..default() }, sun));
}

fn fly(time: Res<Time>, mut camera: Single<&mut Transform, With<TerrainCamera>>) {
    camera.translation.z -= 40.0 * time.delta_secs();
}

fn plant(mut commands: Commands, mut news: MessageReader<Scattered>, assets: Res<AssetServer>) {
    for Scattered { chunk, instances, .. } in news.read() {
        let cone = assets.add(Mesh::from(Cone::new(4.0, 18.0)).translated_by(Vec3::Y * 8.0));
        let green = assets.add(StandardMaterial::from(Color::srgb(0.1, 0.25, 0.1)));
        for &(_, place) in instances {
            let look = (Mesh3d(cone.clone()), MeshMaterial3d(green.clone()));
            commands.spawn((ChildOf(*chunk), place, look));
        }
    }
}
